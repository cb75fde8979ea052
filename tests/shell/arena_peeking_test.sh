#!/bin/sh
# What a bot cannot learn in the arena, and what happens if it does.
. tests/support/lib.sh

peeker=tests/bots/peeker.sh

field() {
    jq -rc "$1" "$scratch/out"
}

test_a_seed_is_logged_only_when_all_have_played_it() {
    start_server
    expect_exit 0 gridfire arena --json --games 6 --log "$scratch/log.jsonl" @expert "$peeker $scratch/log.jsonl"
    assert_equal '[true,false,false]' "$(field '[.bots[1].best > 17, .bots[].suspect]')"
}

test_a_late_bot_that_reads_the_log_is_flagged() {
    start_server
    gridfire arena --games 6 --log "$scratch/log.jsonl" @expert >/dev/null
    expect_exit 0 gridfire arena --json --games 6 --log "$scratch/log.jsonl" @expert "$peeker $scratch/log.jsonl"
    assert_equal '[17,false,true]' "$(field '[.bots[1].score, .bots[].suspect]')"
    expect_exit 0 gridfire arena --games 6 --log "$scratch/log.jsonl" @expert "$peeker $scratch/log.jsonl"
    assert_contains 'log.jsonl  SUSPECT' "$out"
}

test_one_seed_does_not_give_the_next() {
    gridfire arena --games 2 --log "$scratch/drawn" @hunter >/dev/null
    gridfire arena --games 2 --seed "$(jq -s '.[0].seed' "$scratch/drawn")" --log "$scratch/chained" @hunter >/dev/null
    assert_equal '[true,false]' "$(jq -sc '[.[0] == .[2], .[1].seed == .[3].seed]' "$scratch/drawn" "$scratch/chained")"
}

test_the_seed_is_struck_from_the_command_line() {
    expect_exit 0 gridfire arena --games 1 --seed 987654321 "cat /proc/\$PPID/cmdline >$scratch/seen; exec $BUILD/bots/hunter"
    assert_contains '--seed *********' "$(tr '\0' ' ' <"$scratch/seen")"
}

test_a_sandboxed_bot_sees_neither_the_log_nor_its_rivals() {
    mkdir "$scratch/ann" "$scratch/bob"
    cp clients/bots/hunter.sh "$scratch/bob/bot"
    { echo 'cat ann/note ann/log ann/log.old bob/bot >&2; echo >ann/new'; cat clients/bots/hunter.sh; } >"$scratch/ann/bot"
    echo 'my own note' >"$scratch/ann/note"
    cd "$scratch"
    gridfire arena --games 2 --log ann/log bob/bot >/dev/null
    expect_exit 0 gridfire arena --sandbox --games 2 --log ann/log --stderr errors 'sh ann/bot' bob/bot
    assert_contains 'a limit has changed, so games are played again by bob/bot' "$err"
    seen=$(cat errors/sh_ann_bot.stderr)
    assert_contains 'my own note' "$seen"
    assert_lacks seed "$seen"
    assert_lacks checkerboard "$seen"
    [ ! -e ann/new ]
}

test_a_run_is_refused_if_the_sandbox_cannot_be_had() {
    cd "$scratch"
    expect_exit 2 env PATH="$BUILD" gridfire arena --sandbox "echo >$scratch/ran"
    assert_contains bubblewrap "$err"
    [ ! -e "$scratch/ran" ]
}

test_the_seeds_of_a_seeded_log_are_not_called_secret() {
    expect_exit 0 gridfire arena --seed 1 --games 3 --log "$scratch/games" @hunter
    expect_exit 0 gridfire arena --games 3 --log "$scratch/games" @hunter
    assert_contains 'no secret' "$err"
    assert_contains 'with the seeds of an earlier --seed' "$out"
}

test_a_released_solo_log_gives_no_seeds() {
    expect_exit 0 gridfire arena --seed 1 --games 3 --log "$scratch/new" @hunter
    jq -c 'del(.program, .limits)' "$scratch/new" >"$scratch/games"
    expect_exit 0 gridfire arena --games 3 --log "$scratch/games" @hunter
    assert_equal 6 "$(jq -s 'map(.seed) | unique | length' "$scratch/games" "$scratch/games.old")"
}

run_tests
