#!/bin/sh
# gridfire.sh under each shell and netcat that its manual names.
export TEST_SHELLS='dash bash busybox ksh93 mksh yash zsh'
export TEST_NETCATS='nc.openbsd nc.traditional ncat busybox'
exec sh tests/shell/library_test.sh
