#!/bin/sh
# `gridfire conform` in both directions: it passes a server that shares no code with gridfired,
# and catches each fault that is planted in that server with the check that names it.
. tests/support/lib.sh

folder=tests/second_server
# Python starts once for each fault, and a version manager's python3 is slow to start.
python=/usr/bin/python3

test_the_second_server_passes_every_check() {
    checks=$(gridfire conform --list | grep -c .)
    expect_exit 0 gridfire conform --timeout 60 -- "$python" "$folder/server.py"
    assert_equal "total $checks of $checks 100%" "$(echo "$out" | tail -n 1 | tr -s ' ')"
}

test_there_are_faults_for_every_part() {
    expect_exit 0 "$python" "$folder/faulty.py" --list
    assert_equal 'firing lines placing resume robots scripted' \
        "$(echo "$out" | sed 's/.* //; s,/.*,,' | sort -u | xargs)"
}

# fails FAULT CHECK SECONDS
fails() {
    code=0
    gridfire conform --tap --only "$2" --timeout "$3" -- "$python" -S "$folder/faulty.py" "$1" \
        >"$scratch/out" 2>&1 || code=$?
    [ "$code" = 1 ] || return 1
    grep -qx "not ok 1 - $2" "$scratch/out"
}

# is_caught FAULT CHECK
is_caught() {
    case $1 in
    # These show as silence, which lasts for as long as anyone waits.
    half-close-stays-open | one-client-at-a-time | hangs-on-unknown-command | quit-stays-open | \
        first-line-only)
        fails "$1" "$2" 1 || fail "$(cat "$scratch/out")"
        ;;
    # A busy machine can hide these for one run, as they depend on when the server gets its turn.
    one-recv-one-line | tail-dropped | buffer-shared | long-line-many-errors | \
        half-close-loses-replies | dies-on-reset | drop-ends-game | config-by-the-second | \
        seed-from-clock | plays-after-quit)
        wait_until fails "$1" "$2" 2
        ;;
    *)
        fails "$1" "$2" 60 || fail "$(cat "$scratch/out")"
        ;;
    esac
}

"$python" "$folder/faulty.py" --list | while read -r fault check; do
    report is_caught "$fault" "$check" </dev/null
done

run_tests
