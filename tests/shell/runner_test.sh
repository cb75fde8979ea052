#!/bin/sh
# tests/run.sh and support/lib.sh, on which every other verdict rests.
# shellcheck disable=SC2016 # the sample tests expand their own
. tests/support/lib.sh

# sample BODY: a project whose only test file has one test that passes, and one with that body.
sample() {
    mkdir -p "$scratch/tests/shell" "$scratch/tests/support"
    cp tests/run.sh "$scratch/tests"
    cp tests/support/lib.sh "$scratch/tests/support"
    printf '%s\n' '. tests/support/lib.sh' 'test_good() { :; }' "test_tried() { $1; }" run_tests \
        >"$scratch/tests/shell/sample_test.sh"
}

# run_sample CODE COUNTS [VARIABLE=VALUE...]
run_sample() {
    code=$1 counts=$2
    shift 2
    expect_exit "$code" env CI= CASE= "$@" sh "$scratch/tests/run.sh" sample
    assert_contains "$counts, in " "$out"
}

test_a_file_has_a_line_with_its_time() {
    sample :
    run_sample 0 '2 passed, 0 failed, 0 skipped'
    echo "$out" | grep -qx 'ok  *[0-9]*\.[0-9] s  tests/shell/sample_test.sh (2 passed)' || fail "$out"
}

test_a_failure_counts_wherever_it_happens() {
    for body in 'false; :' 'printf no-newline; false' 'exit 77' 'assert_equal a b | cat' ': "$(assert_equal a b)"' \
        'assert_lacks a a & wait' 'assert_contains "" text'; do
        sample "$body"
        run_sample 1 '1 passed, 1 failed, 0 skipped'
        assert_contains 'not ok - test_tried' "$out"
    done
}

test_a_sanitizers_report_fails_a_file_whose_tests_pass() {
    sample 'echo overflow >"${UBSAN_OPTIONS##*log_path=}.123"'
    run_sample 1 '2 passed, 1 failed, 0 skipped'
    assert_contains overflow "$out"
}

test_a_file_that_ends_early_fails() {
    sample :
    for text in 'exit 0' 'echo ok - one; exit 3' 'echo 1..2; echo ok 1 - one'; do
        echo "$text" >"$scratch/tests/shell/sample_test.sh"
        run_sample 1 'passed, 1 failed, 0 skipped'
    done
}

test_a_skip_is_shown_and_fails_in_ci() {
    for body in 'skip "it needs a kettle" >/dev/null; false' ': "$(skip "it needs a kettle")"'; do
        sample "$body"
        run_sample 0 '1 passed, 0 failed, 1 skipped'
        assert_contains 'skipped test_tried: it needs a kettle' "$out"
        run_sample 1 '1 passed, 1 failed, 1 skipped' CI=true
    done
}

test_ci_may_skip_for_what_the_machine_lacks() {
    sample 'machine_lacks IPv6'
    run_sample 0 '1 passed, 0 failed, 1 skipped' CI=true
    assert_contains 'skipped test_tried: this machine lacks IPv6' "$out"
}

test_case_picks_tests_and_picking_none_fails() {
    sample false
    run_sample 0 '1 passed, 0 failed, 0 skipped' CASE=good
    run_sample 1 '0 passed, 0 failed, 0 skipped' CASE=other
    expect_exit 1 sh "$scratch/tests/run.sh" nothing
    assert_contains 'No test file' "$err"
}

run_tests
