#!/bin/sh
# A large field, and bots that must not spoil the run for the others.
# shellcheck disable=SC2016 # the bots' own shells expand these
. tests/support/lib.sh

hunter=$BUILD/bots/hunter
moody=$PWD/tests/bots/moody.sh

field() {
    jq -rc "$1" "$scratch/out"
}

# rows COUNT COMMAND: lines of a roster.
rows() {
    seq "$1" | while read -r number; do echo "bot $number,$2"; done
}

test_a_large_field_needs_few_processes_and_files() {
    cd "$scratch"
    rows 70 "wc -w </proc/\$ARENA/task/\$ARENA/children >>counts; exec $hunter" >roster
    expect_exit 0 prlimit --nofile=80 sh -c 'export ARENA=$$; exec "$@"' - \
        gridfire arena --json --games 2 --jobs 2 --roster roster --no-sandbox --stderr errors
    assert_equal '[70,[2]]' "$(field '[(.bots | length), ([.bots[].finished] | unique)]')"
    [ "$(sort -n counts | tail -n 1)" -le 12 ] || fail "$(sort -n counts | tail -n 1) bots were alive at once"
}

test_a_log_goes_on_when_the_field_grows_large() {
    cd "$scratch"
    expect_exit 0 gridfire arena --json --games 2 --log games @hunter
    score=$(field '.bots[0].score')
    { rows 64 @hunter; echo absent,./none; } >roster
    expect_exit 1 gridfire arena --json --games 2 --jobs 3 --log games --csv sheet --html page \
        --roster roster --no-sandbox @hunter
    assert_contains "going on from the log's 2 games" "$err"
    assert_equal "[$score]" "$(field '[.bots[:65][].score] | unique')"
    assert_equal '130 2' "$(jq -sr '"\(length) \(map(.seed) | unique | length)"' games)"
    assert_equal 67 "$(wc -l <sheet)"
    grep -qF '"pairs":[]' page
}

test_too_many_bots_are_refused() {
    rows 65 @hunter >"$scratch/roster"
    for kind in --duel --gauntlet; do
        expect_exit 2 gridfire arena "$kind" --roster "$scratch/roster"
        assert_contains 'a duel takes 64 bots at most' "$err"
    done
    rows 1001 @hunter >"$scratch/roster"
    expect_exit 2 gridfire arena --roster "$scratch/roster"
    assert_contains 'the arena takes 1000 bots at most' "$err"
}

test_nobody_is_better_than_a_bot_that_did_not_start_or_the_same() {
    for kind in --seed=1 --duel; do
        expect_exit 1 gridfire arena --json --games 12 "$kind" ./none false @expert @random
        assert_equal '[[2,3]]' "$(field '[.pairs[] | select(.significant or .low) | [.first, .second]]')"
        assert_equal '[]' "$(field '[.bots[].same_as[]]')"
    done
}

# A link into ann's folder must not get that part of it hidden from her.
test_a_refused_folder_fails_only_its_own_bot() {
    mkdir -p "$scratch/class/ann/lib" "$scratch/class/large"
    cd "$scratch/class"
    cp "$hunter" ann/lib/bot
    dd if=/dev/null of=large/film bs=1048576 seek=300 2>/dev/null
    ln -s ann/lib inward
    ln -s .. outward
    printf '%s\n' label,folder,command large,large,./bot inward,inward,./bot outward,outward,./bot \
        ann,ann,lib/bot >../roster
    expect_exit 1 gridfire arena --json --games 4 --start-time 60 --roster ../roster --log ../games
    assert_equal '[[false,0],[false,0],[false,0],[true,4]]' "$(field '[.bots[] | [.started, .finished]]')"
    assert_contains 'over 20000 files or 256 MiB' "$(field '.bots[0].failures[0].reason')"
    assert_contains "leads to another bot's folder" "$(field '.bots[1].failures[0].reason')"
    assert_contains 'would show it all of' "$(field '.bots[2].failures[0].reason')"
    expect_exit 1 gridfire arena --json --games 4 --roster ../roster --log ../games --no-sandbox
    assert_equal '[false,true]' "$(field '[.bots[0, 3].started]')"
}

# The script leaves "saw" only if the other bot gets as far as "mark" before its grace is over.
write_lingering() {
    echo ': >lingers; until [ -e mark ]; do sleep 0.02; done; : >saw' >linger
}

test_a_bot_that_is_slow_to_leave_between_games_holds_up_no_other_job() {
    cd "$scratch"
    write_lingering
    sed 's/^    done$/&; eval "$3"; exec sh linger >\&-/' "$moody" >once
    echo 'until [ -e lingers ]; do sleep 0.02; done; for _ in $(seq 20); do ask STATUS; done; : >mark' >late
    for farewell in : 'ask QUIT'; do
        rm -f lingers mark saw
        expect_exit 0 gridfire arena --json --games 2 --jobs 2 --timeout 60 \
            "sh once - - '$farewell'" "$moody 1 '. ./late'"
        assert_equal '[2,2]' "$(field '[.bots[].finished]')"
        [ -e saw ]
    done
}

test_a_bot_that_is_slow_to_exit_does_not_hold_up_a_large_field() {
    cd "$scratch"
    write_lingering
    { echo "slow,$hunter; sh linger"; rows 63 @random; } | sed "5a\\
later,: >mark; exec $hunter" >roster
    expect_exit 0 gridfire arena --games 1 --roster roster --no-sandbox
    [ -e saw ]
}

test_a_bot_that_closes_its_output_in_a_game_fails_it() {
    expect_exit 1 gridfire arena --json --games 1 --timeout 60 "exec $moody 1 'exec sleep 100 >&-'"
    assert_equal 'closed its stdout during the game' "$(field '.bots[0].failures[0].reason')"
}

run_tests
