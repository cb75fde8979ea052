#!/bin/sh
# The page of `gridfire watch --html` in headless Chromium, while its league goes on.
. tests/support/browser.sh
. tests/support/league.sh

publish() {
    gridfire watch --league cup --html "$scratch/page.html" 2>"$scratch/watch.log" &
    started="${started:-} $!"
    python3 tests/support/web_server.py "$scratch" >"$scratch/web" 2>"$scratch/requests" &
    started="$started $!"
    wait_until grep -q http "$scratch/web"
    wait_until page_data .live
    web=$(cat "$scratch/web")
}

# visit [FRAGMENT]: as on_a_phone, but in the background, and with no long pauses between the page's
# requests. The script can wait for the page with `until`, and tell the web server things with `tell`.
visit() {
    {
        echo "const tell = path => fetch('$web/' + path, {mode: 'no-cors'});"
        cat <<'END'
const timer = view.setTimeout;
view.setTimeout = (act, pause) => timer.call(view, act, pause === 5000 ? 200 : pause);
const until = (selector, pattern) => new Promise(done => {
    const look = () => pattern.test(texts(selector)) && done(texts(selector));
    new MutationObserver(look).observe(page, {childList: true, subtree: true});
    look();
});
END
        cat
    } >"$scratch/script"
    on_a_phone "$@" <"$scratch/script" &
    visitor=$!
}

await_cue() {
    wait_until grep -q "GET /cue/$1" "$scratch/requests"
}

test_it_tells_who_has_gone_silent_and_goes_on_when_they_are_back() {
    begin_a_round_robin --data "$scratch/data"
    publish
    site=$web
    visit '#anything' <<'END'
say('first', `${texts('header p')}|${texts('.note')}`);
await tell('status/502');
say('refused', await until('.trouble', /web server/));
await tell('status/200');
await until('.trouble', /^$/);
await tell('ahead/600');
say('stale', await until('.trouble', /./));
await tell('ahead/0');
await until('.trouble', /^$/);
await tell('cue/stop');
say('gone', `${await until('.trouble', /game server/)}|${texts('header p')}`);
await tell('cue/start');
say('back', `${await until('header p', /3 matches/)}|${texts('.trouble')}`);
END
    await_cue stop
    keep_port
    stop_server
    wait_until page_data .gone_since
    since=$(date -d "@$(page_data .gone_since)" +%T)
    await_cue start
    start_server --players "$scratch/players" --data "$scratch/data" --port "$GRIDFIRE_PORT"
    short_match A1 B2 ann cy
    wait "$visitor"
    assert_contains '3 players · 2 matches · fleet=1 · open · as of ' "$(said first)"
    assert_contains '|1 match is left. It closes on 2099-05-17' "$(said first)"
    assert_contains 'It has failed since ' "$(said refused)"
    assert_contains 'The game server is gone. It has not answered since ' "$(said gone)"
    assert_contains "$since" "$(said gone)"
    assert_lacks open "$(said gone)"
    assert_equal '' "$(said back | cut -d '|' -f 2)"
    assert_contains 'no longer kept up to date. gridfire watch last wrote it at ' "$(said stale)"
}

test_links_lead_to_a_move_which_stays_on_show_when_its_match_has_left_the_list() {
    begin_a_round_robin
    publish
    site=$web
    visit '#game=2&move=0' <<'END'
const replayed = () => `${texts('.pair h3')}, ${texts('.replay output')}`;
say('linked', replayed());
await follow(all('.pairs a').find(cell => cell.title.startsWith('bob against ann')));
say('pair', `${view.location.hash} ${texts('.pair .matches a')}`);
await follow(all('.pair .matches a')[0]);
const box = page.activeElement;
press('ArrowLeft');
await written();
await tell('cue/delete');
await until('header p', /0 matches/);
say('kept', `${replayed()} ${view.location.hash} ${box === page.activeElement}`);
press('ArrowRight');
say('stepped', `${replayed()}, ${texts('.ending')}`);
await load('page.html', view.location.hash);
say('missing', texts('.missing'));
END
    await_cue delete
    organise 'delete cup'
    wait "$visitor"
    assert_contains 'Match 2: ' "$(said linked)"
    assert_contains 'Round 0 of 1' "$(said linked)"
    assert_equal '#pair=bob&against=ann Match 1' "$(said pair)"
    assert_contains 'Round 0 of 1 #game=1&move=0 true' "$(said kept)"
    assert_contains 'Round 1 of 1, ann wins after 1 round.' "$(said stepped)"
    assert_contains 'no replay' "$(said missing)"
}

test_a_page_on_the_disk_follows_the_league_to_its_winner() {
    begin_a_round_robin
    publish
    visit '#pair=ann&against=bob' <<'END'
await tell('cue/rule');
say('outlook', await until('.outlook', /winner/));
say('ranks', `${texts('.rank')} ${texts('.ranking .figure')} ${texts('.ranking .flag')} ${texts('.pairs .flag')}`);
say('void', all('.matches .flag').length);
say('pair', texts('.pair h3'));
END
    await_cue rule
    organise 'disqualify cup cy' 'close cup'
    wait "$visitor"
    assert_equal 'The winner is ann.' "$(said outlook)"
    assert_equal '1|2|– 1 point|0 points winner|disqualified disqualified' "$(said ranks)"
    assert_equal 1 "$(said void)"
    assert_contains 'ann against bob1 won' "$(said pair)"
}

test_a_league_that_has_its_winner_needs_neither_server_nor_watch() {
    begin_a_round_robin
    organise 'close cup'
    publish
    stop_server
    wait_until page_data .gone_since
    site=$web
    visit <<'END'
say('first', `${texts('.note')}|${texts('header p')}`);
await tell('ahead/600');
for (let reading = 0; reading < 2; reading++)
    await new Promise(done => new MutationObserver(done).observe(all('header')[0].parentNode, {childList: true}));
say('later', texts('.note'));
say('row', texts('.ranking li:first-child'));
END
    wait "$visitor"
    assert_equal 'The winners are ann and cy. 1 match is unplayed.' "$(said later)"
    assert_contains "$(said later)|3 players · 2 matches · fleet=1 · closed" "$(said first)"
    assert_contains '0 lost, 1 unplayed' "$(said row)"
}

test_a_rating_that_would_mislead_gives_way_to_its_mark() {
    start_server
    play_an_uneven_league
    short_match A1 B2 cy di
    short_match A1 B2 ed ann
    expect_exit 0 gridfire watch --html "$scratch/page.html" --once
    on_a_phone <<'END'
say('rows', `${texts('.ranking .name')} ${texts('.rank')} ${texts('.ranking .flag')} ${all('.interval').length}`);
say('figure', texts('.ranking li:first-child .figure'));
END
    assert_equal 'ann|bob|ed|cy|di 1|2|–|–|– few-matches|unlinked|unlinked 2' "$(said rows)"
    assert_equal "$(page_data '.bots[0] | "\(.rating) ±\(.error)"')" "$(said figure)"
}

run_tests
