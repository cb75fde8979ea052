#!/bin/sh
# gridfire check --update.
. tests/support/lib.sh

# given LINE...
given() {
    printf '%s\n' "$@" >"$scratch/a.txt"
}

# updates_to LINE...: with the options in $options. A second update must find nothing to do.
# shellcheck disable=SC2086 # a list of options
updates_to() {
    expect_exit 0 gridfire check --local --update ${options:-} "$scratch/a.txt"
    assert_equal "$(printf '%s\n' "$@")" "$(cat "$scratch/a.txt")"
    assert_contains '1 passed' "$(gridfire check --local --update ${options:-} "$scratch/a.txt")"
}

# is_left_alone CODE OPTION...
is_left_alone() {
    code=$1
    shift
    cp "$scratch/a.txt" "$scratch/before"
    expect_exit "$code" gridfire check --update "$@" "$scratch/a.txt"
    cmp "$scratch/before" "$scratch/a.txt"
}

test_only_the_words_that_differ_change() {
    given '# A game.' '> NEW robots seed=1' '< OK new game=* id={id} state=won active=5' '' \
        '> FIRE A1' '  <  OK hit * state=playing shots=7 ...' '> RESUME {id}' '# Again.' \
        '< OK resumed id={id} game=r* gone=1 state=*' '> FIRE Z9' '< ERR syntax ...'
    updates_to '# A game.' '> NEW robots seed=1' '< OK new game=* id={id} state=playing active=5' '' \
        '> FIRE A1' '  <  OK miss * state=playing shots=1 ...' '> RESUME {id}' '# Again.' \
        '< OK resumed game=r* id={id} state=*' '> FIRE Z9' '< ERR off-board ...'
    assert_contains 'a.txt: updated
  3: - OK new game=* id={id} state=won active=5
  3: + OK new game=* id={id} state=playing active=5' "$out"
    assert_contains '0 passed, 0 failed, 1 updated' "$out"
}

test_further_keys_are_added_only_with_exact() {
    given '> NEW robots' '< OK new game=robots'
    is_left_alone 0 --local
    options=--exact
    updates_to '> NEW robots' '< OK new game=robots id=* state=playing active=5'
}

test_rows_are_added_and_removed_around_those_that_match() {
    given '> OPPONENTS' '< ROW name=random kind=*' '# Mine.' '< ROW name=nobody kind=script' \
        '< ROW name=hunter kind=s*' '< ROW name=practice kind=script' '< ROW name=adaptive ...' \
        '< ROW name=more ...' '< OK opponents count=* ...'
    updates_to '> OPPONENTS' '< ROW name=* kind=* game=* state=* about=*' '< ROW name=random kind=*' '# Mine.' \
        '< ROW name=hunter kind=s*' '< ROW name=* kind=* game=* state=* about=*' '< ROW name=practice kind=strategy' \
        '< ROW name=adaptive ...' '< OK opponents count=* ...'
}

test_an_ok_may_become_an_error_and_back() {
    given '> REVEAL' '< ROW robot=1 ...' '< OK revealed seed=1' '> NEW robots' '< ERR busy ...' \
        '> HELP fire' '! rows' '<'
    updates_to '> REVEAL' '< ERR no-game ...' '> NEW robots' \
        '< OK new game=robots id=* state=playing active=5' '> HELP fire' '! rows' '< OK help'
}

test_sentences_are_reworded_or_dropped() {
    given '> NEW robots seed=1' '< # * robots are yet active. ...' '< OK new ...' \
        '> MODE script' '< OK mode ...' '> FIRE A1' '< # A miss.' '< OK miss ...'
    updates_to '> NEW robots seed=1' '< # * robots are still active. ...' '< OK new ...' \
        '> MODE script' '< OK mode ...' '> FIRE A1' '< OK miss ...'
}

test_a_new_command_gets_its_reply_and_shifts_no_other() {
    given '> NEW robots seed=1' '< OK new * id={game} ...' '> STATUS' '> FIRE A1' '< OK miss ...' \
        '> PING' '> PING' '< OK pong' '< OK pong' '> HELP' '! rows' '> QUIT' '! closed' '> PING'
    updates_to '> NEW robots seed=1' '< OK new * id={game} ...' '> STATUS' \
        '< OK status game=robots id={game} state=playing shots=0 active=5 last=-' '> FIRE A1' \
        '< OK miss ...' '> PING' '> PING' '< OK pong' '< OK pong' '> HELP' '! rows' '< OK help' \
        '> QUIT' '< OK bye' '! closed' '> PING' '< OK pong'
}

test_the_mode_the_line_endings_and_a_link_are_kept() {
    printf '\357\273\277> MODE script\r\n< OK mode\r\n> HELP fire\r\n< OK pong \r\n> PING' >"$scratch/real"
    chmod 640 "$scratch/real"
    ln -s real "$scratch/a.txt"
    expect_exit 0 gridfire check --local --update "$scratch/a.txt"
    printf '\357\273\277> MODE script\r\n< OK mode\r\n%b\r\n> PING\r\n< OK pong' \
        '> HELP fire\r\n< ROW command=FIRE\r\n< OK help ' | cmp - "$scratch/real"
    assert_equal "$scratch/real" "$(find "$scratch/real" -perm 640)"
}

test_a_transcript_that_passes_is_not_written() {
    mkdir "$scratch/tests"
    cp -r tests/transcripts tests/opponents "$scratch/tests"
    cd "$scratch/tests/transcripts"
    rm idle.txt
    before=$(ls -i)
    expect_exit 0 gridfire check --local --exact --update .
    assert_lacks updated "$out"
    assert_equal "$before" "$(ls -i)"
}

test_what_cannot_be_mended_changes_nothing() {
    given '> PING' '< OK wrong' '> NEW chess' '< OK new * id={id} ...' '> RESUME {id}' '< OK ...'
    is_left_alone 2 --local
    assert_contains 'a.txt:5: this uses a {name}' "$out"
    assert_contains 'the file is left as it was' "$out"
    given '> PING' '< OK wrong' '> QUIT' '< OK bye' '< OK more'
    is_left_alone 1 --local
    given '# server: --max-connections 1' '> PING' '< OK pong' '@ second' '> PING' '< OK pong'
    is_left_alone 1 --local
    assert_contains 'ERR full' "$out"
}

test_wrong_uses_are_refused() {
    given '> PING' '< OK wrong'
    for option in --record --tap; do
        is_left_alone 2 --local "$option"
    done
    expect_exit 2 gridfire check --local --update - <"$scratch/a.txt"
    assert_contains 'needs a file that it can rewrite' "$err"
}

run_tests
