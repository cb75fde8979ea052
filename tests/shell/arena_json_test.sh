#!/bin/sh
# The arena's JSON: logs of the release, logs that a tool has rewritten, and the widest seeds.
. tests/support/lib.sh

# Release e83135a wrote these two, as the log and the report of `cup`.
released_log=$PWD/tests/formats/arena-duel.jsonl
released_report=$PWD/tests/formats/arena-duel-report.json
widest=18446744073709551615

# The third bot always fails, and its name has all that JSON must escape or cannot hold.
cup() {
    cd "$scratch" # which is then its folder, as its command has no path
    expect_exit "${1:-1}" gridfire arena --duel --json --games 2 --seed "${2:-$widest}" --log "$scratch/log" \
        @hunter @expert "$(printf 'echo \\"seed\\":-1\t# "seed":-1 é/😀\033\177\302\233\377')"
}

# What the release reported, but for the ratings, which have been corrected.
facts() {
    jq -c 'walk(if type == "object" and has("seed") then .seed |= tonumber else . end) |
        [.kind, .game, .games, .seed, (.bots[] | .name, .finished, .failed, .wins, .draws, .losses,
        (.failures | sort_by(.against, .number))), (.pairs[] | .first, .second, .wins, .draws, .losses)]' "$1"
}

resumes_with_nothing_to_play() {
    cp "$scratch/log" "$scratch/before"
    cup
    cmp "$scratch/before" "$scratch/log"
    assert_equal "$(facts "$released_report")" "$(facts "$scratch/out")"
}

# Each line's keys and values in order, but for the two new keys. Python keeps the widest seed exact.
as_values() {
    python3 -c 'import json, sys
def kept(pairs):
    return {key: int(value) if key == "seed" else value for key, value in pairs if key not in ("program", "limits")}
for line in sys.stdin:
    print(json.dumps(json.loads(line, object_pairs_hook=kept), separators=(",", ":")))'
}

# A strategy may shoot differently in each release, so this leaves only the form of its shots.
without_shots() {
    sed -E 's/(,"FIRE [A-J][0-9]+")+/,"FIRE"/g; s/"shots":[0-9]+/"shots":0/g; s/"result":"(won|lost|draw)"/"result":""/g'
}

# Only the first two lines are of games that can still be played: the third bot does not start.
assert_log_is_as_released() {
    assert_equal "$(head -n 2 "$released_log" | as_values | without_shots)" \
        "$(as_values <"$scratch/log" | without_shots)"
}

test_the_log_is_written_as_released_with_two_more_keys() {
    cup
    assert_log_is_as_released
}

test_a_released_log_resumes_with_its_exact_seeds() {
    cp "$released_log" "$scratch/log"
    resumes_with_nothing_to_play
    for seed in 9007199254740993 9223372036854775807 '"9223372036854775808"' '"18446744073709551614"'; do
        sed "s/$widest/$(echo "$seed" | tr -d '"')/" "$released_log" >"$scratch/log"
        cup 1 7
        assert_contains "{\"number\":1,\"seed\":$seed," "$out"
    done
}

test_equivalent_json_resumes() {
    for options in -c -cSa -S; do
        jq "$options" . "$released_log" >"$scratch/log"
        resumes_with_nothing_to_play
    done
    for change in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/.*/\n\r\n \t& /' 's/,"/ , "/g' 's,/,\\/,g' \
        's/"kind"/"\\u006bind"/' 's/"number":./&.0/' 's/^{/{"note":{"number":9},/'; do
        LC_ALL=C sed "$change" "$released_log" >"$scratch/log"
        resumes_with_nothing_to_play
    done
}

test_a_torn_last_line_is_played_again() {
    for torn in 1 30 75 200; do
        head -c "$torn" "$released_log" >"$scratch/log"
        cup
        assert_log_is_as_released
    done
    head -n 2 "$released_log" | jq -cSa . | head -c -40 >"$scratch/log"
    cup
    assert_equal "$(head -n 2 "$released_log" | jq -c '.sides[].moves' | without_shots)" \
        "$(jq -c '.sides[].moves' "$scratch/log" | without_shots)"
}

test_a_last_line_without_its_newline_is_kept() {
    head -n 1 "$released_log" | head -c -1 >"$scratch/log"
    cup
    assert_log_is_as_released
}

is_refused() {
    cp "$scratch/log" "$scratch/before"
    cup 2
    assert_contains "$1" "$err"
    cmp "$scratch/before" "$scratch/log"
}

test_other_json_is_refused_untouched() {
    for text in '{"notes":1}' '{"notes":' '[1]' 7; do
        echo "$text" >"$scratch/log"
        is_refused 'line 1 is not from'
    done
    for change in 's/"index":1/"index":3/' 's/"number":2/"number":0/' 's/"number":2/&.5/' \
        's/"seed":\([0-9]\)/"seed":-\1/' 's/"seed":[0-9]*,/"seed":1e20,/' 's/"result":"/&x/'; do
        sed "2$change" "$released_log" >"$scratch/log"
        is_refused 'line 2 is damaged'
    done
}

test_a_solo_run_keeps_the_widest_seed_and_replaces_a_rewritten_log() {
    echo '{ "game": "robots", "kind": "solo" }' >"$scratch/log"
    for _ in 1 2; do
        expect_exit 0 gridfire arena --json --games 1 --seed "$widest" --log "$scratch/log" @hunter
        assert_contains "\"seed\":\"$widest\"," "$out"
        assert_equal "1 1" "$(grep -c "\"seed\":\"$widest\"," "$scratch/log") $(wc -l <"$scratch/log")"
    done
}

test_a_page_has_its_seeds_as_strings_and_json_has_no_raw_control() {
    expect_exit 1 gridfire arena --json --games 1 --seed 9007199254740993 --html "$scratch/page" "$(printf 'false \302\233</script>')"
    assert_contains '"seed":9007199254740993,' "$out"
    assert_contains 'false \u009B</script>' "$out"
    assert_equal 2 "$(grep -o '"seed":"9007199254740993"' "$scratch/page" | wc -l)"
    assert_contains 'false \u009B\u003c/script>' "$(cat "$scratch/page")"
}

test_the_server_does_not_link_jansson() {
    expect_exit 0 grep -q json_load "$BUILD/gridfire"
    expect_exit 1 grep -q json_load "$BUILD/gridfired"
}

run_tests
