#!/bin/sh
# The page of `gridfire arena --html`, as headless Chromium draws it.
. tests/support/browser.sh

hostile='</script><!--<script><img src=x onerror=alert(1)>&amp;@data@'
long=$(printf 'Ж%.0s' $(seq 60))
widest=18446744073709551615

# page EXIT_CODE OPTION...: leaves the page, the log and the JSON report in $scratch.
page() {
    code=$1
    shift
    expect_exit "$code" gridfire arena --json --html "$scratch/page.html" --log "$scratch/games" "$@"
    cp "$scratch/out" "$scratch/report"
}

reported() {
    jq -r "$1" "$scratch/report"
}

test_a_students_page_is_drawn_and_their_text_stays_text() {
    mkdir -p "$scratch/class/<i>ann"
    sed 's|^    play(start.*|&; sys.exit("</script><img src=x>")|' clients/bots/hunter.py >"$scratch/class/<i>ann/bot.py"
    expect_exit 0 gridfire grade "$scratch/class" --out "$scratch/graded" --games 3 --jobs 1 --pass-mark 100 --top-mark 50
    browse "$scratch/graded/feedback/i_ann.html"
    drawn=$(sed -n '/<main/,/<\/main>/p' "$scratch/dom")
    for words in 'Feedback for &lt;i&gt;ann' 'Failed 1 of 3 games' '&lt;/script&gt;&lt;img src=x&gt;' 'Pass mark' \
        'Best game' 'Worst game'; do
        assert_contains "$words" "$drawn"
    done
    assert_lacks seed "$drawn"
}

test_labels_and_reasons_stay_text_and_seeds_stay_whole() {
    echo sep=, >"$scratch/roster"
    printf '%s\n' "$hostile,@expert" "$long,@random" "rude,cd tests/bots; echo '</script><img src=x>'" >>"$scratch/roster"
    page 1 --games 20 --seed "$widest" --no-sandbox --roster "$scratch/roster"
    on_a_phone <<'END'
say('names', texts('.ranking .name'));
say('elements', `${all('script').length} ${all('img, [src], link').length}`);
say('heading', texts('header p'));
say('flags', texts('.ranking li:nth-child(3) .flag'));
unfold('.bot');
say('failure', texts('.failures li:first-child'));
const intruder = page.createElement('style');
intruder.textContent = 'body { display: none }';
page.head.append(intruder);
say('style', ['display', 'overflowWrap'].map(key => getComputedStyle(page.body)[key]));
END
    assert_equal "$hostile|$long|rude" "$(said names)"
    assert_equal '2 0' "$(said elements)"
    assert_contains "seed $widest" "$(said heading)"
    assert_equal 'did not start|3 failed' "$(said flags)"
    assert_contains '</script><img src=x>' "$(said failure)"
    assert_contains "Game 1, seed $widest" "$(said failure)"
    assert_equal block,anywhere "$(said style)"
}

test_a_game_is_stepped_by_buttons_slider_and_keys() {
    page 0 --games 10 --seed 1 @hunter
    on_a_phone <<'END'
const game = all('.replay')[0], slider = game.querySelector('input');
const count = kind => game.querySelectorAll(`.board ${kind}`).length;
const tell = name => say(name, [game.querySelector('output').textContent, count('.piece'), count('.gone')]);
game.focus();
tell('end');
game.querySelector('[title^=First]').click();
tell('start');
game.querySelector('[title^=Next]').click();
press('ArrowRight');
press('ArrowRight');
press('ArrowLeft');
say('second', game.querySelector('.move').textContent);
slider.value = slider.max;
slider.dispatchEvent(new Event('input'));
tell('slid');
say('charted', all('.histogram div').reduce((sum, bar) => sum + parseInt(bar.title.split(': ')[1]), 0));
END
    best=$(reported '.bots[0].best')
    assert_equal "Shot $best of $best,0,17" "$(said end)"
    assert_equal "Shot 0 of $best,17,0" "$(said start)"
    assert_contains "$(jq -rs 'min_by(.shots).moves[1][5:]' "$scratch/games"): " "$(said second)"
    assert_equal "$(said end)" "$(said slid)"
    assert_equal 10 "$(said charted)"
}

test_a_copied_address_opens_that_move_in_any_order_of_the_roster() {
    odd='bob & co #2 = 100% Ж+'
    printf '%s\n' "$odd,@hunter" ann,@expert cy,@random >"$scratch/roster"
    sort "$scratch/roster" >"$scratch/sorted"
    page 0 --games 4 --seed 1 --no-sandbox --roster "$scratch/sorted"
    mv "$scratch/page.html" "$scratch/sorted.html"
    page 0 --games 4 --seed 1 --no-sandbox --roster "$scratch/roster"
    on_a_phone <<'END'
await follow(all('.ranking a').find(link => link.textContent.startsWith('bob')));
page.activeElement.parentNode.querySelectorAll('.replay')[1].focus();
const entries = view.history.length;
press('Home');
for (let move = 0; move < 38; move++) press('ArrowRight');
await written();
const copied = view.location.hash;
say('entries', view.history.length - entries);
await back();
say('back', `<${view.location.hash}>`);
await load('sorted.html', copied);
say('opened', where());
for (const [name, fragment] of [['stranger', '#bot=dan'], ['lost', '#bot=ann&game=99'], ['broken', '#%E0%&move=x']]) {
    await after(() => view.location.hash = fragment, view, 'hashchange');
    say(name, `<${texts('.missing')}>`);
}
END
    worst=$(jq -s 'map(select(.index == 0)) | sort_by(-.shots)[0].number' "$scratch/games")
    assert_equal "$odd,Game $worst,Shot 38,true" "$(said opened)"
    assert_equal '0 <>' "$(said entries) $(said back)"
    assert_equal '<Nobody on this page has the name in the address.>' "$(said stranger)"
    assert_equal '<This page has no replay of that game.>' "$(said lost)"
    assert_equal '<>' "$(said broken)"
}

test_each_cell_of_a_cross_table_leads_to_its_games() {
    prefix=submissions/of_the_second_week
    printf '%s\n' "$prefix/cy,@random" "$prefix/bob,@hunter" "$prefix/ann,@expert" >"$scratch/roster"
    page 0 --duel --games 6 --seed 1 --no-sandbox --roster "$scratch/roster"
    with_data '.pairs[2] += {wins: 3, draws: 0, losses: 3, better: 2}'
    on_a_phone <<'END'
say('cells', all('.pairs td').map(cell => `${cell.className} ${cell.textContent}`).slice(0, 3));
const [first, , last] = all('.interval').map(bar => bar.getBoundingClientRect());
say('drawn', first.width > 0 && first.left > last.left);
const led = [];
for (const cell of all('.pairs a')) {
    await follow(cell);
    const [own, sides] = ['.pair > h3 bdi', '.pair .boards bdi'].map(found => texts(found).split('|').sort().join());
    led.push(own === sides && all('.outcomes a.better').length);
}
say('led', led);
await follow(all('.outcomes a')[3]);
say('fits', inSight(page.activeElement) && all('.pair .board .square').length);
press('Home');
press('ArrowRight');
await follow(all('.pairs a')[0]);
await back();
say('back', where());
await load('page.html', view.location.hash);
say('opened', where());
END
    assert_equal 'faint ·, 3–0–3,better 6–0–0' "$(said cells)"
    assert_equal true "$(said drawn)"
    wins='.pairs | [.[2].losses, .[1].losses, .[2].wins, .[0].losses, .[1].wins, .[0].wins] | join(",")'
    assert_equal "$(reported "$wins")" "$(said led)"
    assert_equal 200 "$(said fits)"
    assert_equal "$prefix/cy,Game 4,Round 1,true" "$(said back)"
    assert_equal "$(said back)" "$(said opened)"
}

test_every_failed_game_has_a_replay_also_from_an_earlier_run() {
    echo "crasher,tests/bots/moody.sh 12 'exit 3'" >"$scratch/roster"
    page 1 --games 7 --no-sandbox --roster "$scratch/roster"
    page 1 --games 8 --no-sandbox --roster "$scratch/roster"
    on_a_phone '#bot=crasher&game=7&move=5' <<'END'
const game = page.activeElement;
say('game', game.closest('li').querySelector('.faint').textContent);
say('shown', [game.querySelector('output').textContent, game.querySelector('.move').textContent.slice(0, 2)]);
say('ending', game.querySelector('.ending').textContent);
say('replays', all('.failures .folded').length);
END
    assert_contains 'Game 7, ' "$(said game)"
    assert_equal 'Shot 5 of 12,A5' "$(said shown)"
    assert_contains 'crasher failed after 12 shots: exited with 3' "$(said ending)"
    assert_equal 8 "$(said replays)"
}

test_twins_have_their_own_addresses_and_rounds_are_told_from_shots() {
    page 0 --games 1 --seed 1 --rules salvo=3 @hunter @hunter
    on_a_phone '#bot=@hunter+(2)&game=1&move=2' <<'END'
say('where', where());
say('counter', page.activeElement.querySelector('output').textContent);
END
    shots=$(reported '.bots[1].best')
    assert_equal '@hunter (2),Game 1,Round 2,true' "$(said where)"
    assert_equal "Round 2 of $(((shots + 2) / 3)), shot 6 of $shots" "$(said counter)"
}

test_the_file_draws_itself_with_equal_bots_and_a_sequential_test() {
    page 0 --game robots --games 4 --sprt 1 @hunter @expert
    browse "$scratch/page.html"
    drawn=$(grep '<main class=' "$scratch/dom")
    assert_contains '<h1>Robot World arena</h1>' "$drawn"
    assert_contains 'cannot be told from rank 1' "$drawn"
    assert_contains 'Sequential test' "$drawn"
    assert_contains 'seed drawn by itself' "$drawn"
    assert_contains 'repeat(5, ' "$drawn"
    assert_lacks 'Partial' "$drawn"
    assert_lacks 'undefined' "$drawn"
}

test_a_series_has_a_learning_curve() {
    page 0 --series 3 --games 6 --fleets same --seed 1 @adaptive
    browse "$scratch/page.html"
    drawn=$(grep '<main class=' "$scratch/dom")
    top=$(reported '.bots[0].curve | max / 10 | ceil * 10')
    assert_contains "<span>$top</span><span>$((top / 2))</span><span>0</span>" "$drawn"
    assert_contains 'in series of 3 · fleets in the style same' "$drawn"
    assert_contains 'title="Game 3: 17.' "$drawn"
    assert_lacks 'undefined' "$drawn"
}

test_no_interval_reaches_past_the_possible_results() {
    page 0 --series 2 --games 4 --fleets same --seed 1 @adaptive
    on_a_phone <<'END'
say('stage', texts('.facts dd .faint').split('|')[0]);
say('ranking', `${texts('.ranking .axis span')} ${all('.track')[0].title} ${texts('.figure .faint')}`);
END
    assert_equal true "$(reported '.bots[0] | .stages[0].low < 0 and .score_low < 0')"
    assert_equal '0.00 to 100.00' "$(said stage)"
    assert_equal "0|100 95%: 0.00 to 100.00  ±$(printf %.2f "$(reported '.bots[0] | .score_high - .score')")" "$(said ranking)"
    rm "$scratch/games"
    page 0 --duel --series 2 --games 4 --seed 1 @hunter @expert
    on_a_phone <<'END'
say('stages', texts('.facts dd .faint'));
END
    assert_contains '0.0% to 100.0%' "$(said stages)"
    assert_lacks - "$(said stages)"
}

opening='<script type="application/json" id="report">'

# data FILTER: what jq makes of the page's JSON.
data() {
    sed -n "s|^$opening||p" "$scratch/page.html" | jq -c "$1"
}

test_every_pair_of_a_large_field_has_a_replay() {
    seq 30 | sed 's/.*/bot &,@hunter/' >"$scratch/roster"
    page 0 --duel --games 1 --rules 'size=5 fleet=5,5' --no-sandbox --roster "$scratch/roster"
    assert_equal 435 "$(data '[.replays[].bots] | unique | length')"
}

# On the largest board, some ninety replays fill their 5 MB.
test_replays_stop_at_their_size_and_the_page_says_so() {
    page 0 --duel --games 34 --seed 1 --rules 'size=26 salvo=20' @random @random @random
    assert_equal '[[0,1],[0,2],[1,2]]' "$(data '[.replays[] | select(.number == 1).bots] | sort')"
    assert_equal '[true,true]' "$(data '[.replays[] | tojson | length] | [add - last < 5e6, add >= 5e6]')"
    on_a_phone '#pair=@random&against=@random+(2)&game=34' <<'END'
say('marks', `${all('.outcomes > *').length} ${all('.outcomes a').length}`);
say('words', texts('.pair p'));
END
    assert_equal "34 $(data '[.replays[] | select(.bots == [0, 1])] | length')" "$(said marks)"
    assert_contains 'This page has no replay of that game.|The underlined games have a replay.' "$(said words)"
}

# with_data FILTER: the page's JSON, as jq changes it.
with_data() {
    {
        sed '/^<script type=/,$d' "$scratch/page.html"
        printf %s "$opening"
        data "$1"
        sed '1,/^<script type=/d' "$scratch/page.html"
    } >"$scratch/changed"
    mv "$scratch/changed" "$scratch/page.html"
}

test_a_partial_run_is_noted_and_many_failures_are_folded() {
    page 0 --games 2 @hunter
    with_data '.interrupted = true | .played = 1 | .bots[0].suspect = true |
        .bots[0].failures = [range(3000) | {number: ., seed: "1", reason: "slow"}]'
    on_a_phone <<'END'
say('notes', `${texts('.note')} ${texts('.ranking .flag')}`);
say('folded', all('.failures li').length);
unfold('.more');
say('unfolded', all('.failures li').length);
END
    assert_equal 'Partial results. The run was interrupted. Games that count: 1 of 2. suspect' "$(said notes)"
    assert_equal '5 3000' "$(said folded) $(said unfolded)"
}

test_the_page_and_the_sheet_give_the_same_ranks() {
    for copy in 1 2 3 4 5; do
        echo "copy $copy,GRIDFIRE_BOT_SEED=$copy python3 -S clients/bots/hunter.py"
    done >"$scratch/roster"
    echo "quitter,tests/bots/moody.sh 0 '[ ! -e $scratch/once ] || exit 1; : >$scratch/once'" >>"$scratch/roster"
    page 1 --games 8 --seed 1 --drop-after 3 --no-sandbox --roster "$scratch/roster" --csv "$scratch/sheet"
    on_a_phone <<'END'
say('ranks', texts('.ranking .faint div').match(/rank [-,0-9]+/g).join(' '));
say('last', texts('.ranking li:nth-child(6)'));
END
    assert_contains 'rank 1-5' "$(said ranks)"
    assert_equal "$(grep -o 'rank [-,0-9]*' "$scratch/sheet" | xargs)" "$(said ranks)"
    assert_contains 'count 4 forfeits as games' "$(said last)"
}

test_salvos_on_the_largest_board_fit_a_phone() {
    page 0 --duel --games 1 --rules 'size=26 salvo=7' clients/bots/hunter.py @random
    on_a_phone <<'END'
const game = all('.replay')[0], count = selector => game.querySelectorAll(selector).length;
const [first, , , next] = game.querySelectorAll('button');
first.click();
next.click();
say('squares', `${count('.board .square')} ${count('.latest')} ${count('.board .miss, .board .hit, .board .gone')}`);
say('move', game.querySelector('.move').textContent);
say('heading', texts('header p'));
say('counter', game.querySelector('output').textContent);
say('cramped', all('.board').filter(board => board.scrollWidth > board.clientWidth + 2).length);
END
    assert_equal '1352 14 14' "$(said squares)"
    assert_equal 7 "$(said move | tr , '\n' | grep -cE 'miss|hit|sunk')"
    assert_contains 'Round 1 of ' "$(said counter)"
    assert_contains 'size=26 salvo=7' "$(said heading)"
    assert_equal 0 "$(said cramped)"
}

run_tests
