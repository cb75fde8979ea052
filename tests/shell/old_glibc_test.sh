#!/bin/sh
# The code asks no more of glibc than its version has.
. tests/support/lib.sh

test_closefrom_is_not_expected_before_it_came() {
    printf '#include <unistd.h>\n#undef __GLIBC_MINOR__\n#define __GLIBC_MINOR__ 33\n' >"$scratch/old.h"
    cc -D_GNU_SOURCE -I. -include "$scratch/old.h" -c -o "$scratch/old.o" clients/os/descriptors.c
    expect_exit 0 nm "$scratch/old.o"
    assert_contains descriptors_close_from "$out"
    assert_lacks closefrom "$out"
}

run_tests
