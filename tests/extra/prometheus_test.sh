#!/bin/sh
# `gridfire stats --prometheus`, as Prometheus's own tool judges it.
. tests/support/lib.sh

test_promtool_finds_no_fault() {
    command -v promtool >/dev/null || skip 'it needs promtool, from Prometheus'
    start_server
    expect_exit 1 gridfire send 'NEW robots' 'FIRE Z1'
    expect_exit 0 gridfire stats --prometheus
    assert_contains gridfire_games "$out"
    promtool check metrics <"$scratch/out"
}

run_tests
