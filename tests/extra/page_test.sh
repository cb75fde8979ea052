#!/bin/sh
# The page of `gridfire arena --html`, as headless Chromium draws it.
. tests/support/lib.sh

hostile='</script><!--<script><img src=x onerror=alert(1)>&amp;@data@'
long=$(printf 'Ж%.0s' $(seq 60))
widest=18446744073709551615

browse() {
    set -- --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --user-data-dir="$scratch/profile" \
        --dump-dom "file://$1"
    [ "$(id -u)" != 0 ] || set -- --no-sandbox "$@"
    timeout 60 chromium "$@" >"$scratch/dom" 2>"$scratch/browser" ||
        fail 'chromium failed:' "$(cat "$scratch/browser")"
}

# page EXIT_CODE OPTION...: leaves the page, the log and the JSON report in $scratch.
page() {
    code=$1
    shift
    expect_exit "$code" gridfire arena --json --html "$scratch/page.html" --log "$scratch/games" "$@"
    cp "$scratch/out" "$scratch/report"
}

# Loads the page in a frame as wide as a phone, and runs the script on stdin, whose calls of
# say(NAME, VALUE) are what `said NAME` prints. Whatever the page is, it must not scroll sideways.
on_a_phone() {
    {
        printf '<!DOCTYPE html><meta charset="utf-8"><iframe width="375" height="700" srcdoc="'
        sed 's/&/\&amp;/g; s/"/\&quot;/g' "$scratch/page.html"
        cat <<'END'
"></iframe><pre></pre><script>onload = () => {
const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];
const texts = selector => all(selector).map(found => found.textContent).join('|');
const say = (name, value) => document.querySelector('pre').append(`\nsaid ${name} ${value}\n`);
all('.bot').forEach(bot => { bot.open = true; bot.dispatchEvent(new Event('toggle')); });
say('overflow', page.documentElement.scrollWidth - page.documentElement.clientWidth);
END
        cat
        echo '}</script>'
    } >"$scratch/phone.html"
    browse "$scratch/phone.html"
    assert_equal 0 "$(said overflow)"
}

said() {
    sed -n "s/^said $1 //p" "$scratch/dom" | sed 's/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g'
}

reported() {
    jq -r "$1" "$scratch/report"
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
const press = key => game.dispatchEvent(new KeyboardEvent('keydown', {key}));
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

test_a_duel_has_a_cross_table_and_two_boards() {
    page 0 --duel --games 20 --seed 1 @random @expert
    on_a_phone <<'END'
say('names', texts('.ranking .name'));
say('cells', `${texts('td.better')} ${texts('td.worse')}`);
say('squares', all('.replay')[0].querySelectorAll('.board .square').length);
const [first, second] = all('.interval').map(bar => bar.getBoundingClientRect());
say('drawn', first.width > 0 && first.right > second.right);
END
    assert_equal '@expert|@random' "$(said names)"
    assert_equal "$(reported '.pairs[0] | "\(.losses)–\(.draws)–\(.wins) \(.wins)–\(.draws)–\(.losses)"')" \
        "$(said cells)"
    assert_equal 200 "$(said squares)"
    assert_equal true "$(said drawn)"
}

test_the_file_draws_itself_with_equal_bots_and_a_sequential_test() {
    page 0 --game robots --games 4 --sprt 1 @hunter @expert
    browse "$scratch/page.html"
    drawn=$(sed -n '/<main class=/,$p' "$scratch/dom")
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
    drawn=$(sed -n '/<main class=/,$p' "$scratch/dom")
    assert_contains 'in series of 3 · fleets in the style same' "$drawn"
    assert_contains 'title="Game 3: 17.' "$drawn"
    assert_lacks 'undefined' "$drawn"
}

# with_data FILTER: the page's JSON, as jq changes it.
with_data() {
    opening='<script type="application/json" id="report">'
    {
        sed '/^<script type=/,$d' "$scratch/page.html"
        printf %s "$opening"
        sed -n "s|^$opening||p" "$scratch/page.html" | jq -c "$1"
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
all('.bot details')[0].dispatchEvent(new Event('toggle'));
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
say('cramped', all('.board').filter(board => board.scrollWidth > board.clientWidth + 2).length);
END
    assert_equal '1352 14 14' "$(said squares)"
    assert_contains '7 shots: ' "$(said move)"
    assert_contains 'size=26 salvo=7' "$(said heading)"
    assert_equal 0 "$(said cramped)"
}

run_tests
