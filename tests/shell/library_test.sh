#!/bin/sh
# gridfire.sh under each shell and netcat that its manual names; the cases are in library_cases.sh.
. tests/support/lib.sh

shells='dash bash busybox ksh93 mksh yash zsh'
netcats='nc.openbsd nc.traditional ncat busybox'

# BusyBox goes by the name that it is called with.
choose() {
    mkdir "$scratch/bin" "$scratch/tmp"
    for program in "$1" "$2"; do
        command -v "$program" >/dev/null || fail "$program is not installed"
    done
    ln -s "$(command -v "$2")" "$scratch/bin/nc"
    PATH=$scratch/bin:$PATH shell=$1
    [ "$1" != busybox ] || shell='busybox sh'
}

nothing_is_left() {
    [ -z "$(ls -A "$scratch/tmp")" ]
}

nobody_is_connected() {
    gridfire send INFO | grep ' connections=1 '
}

# shellcheck disable=SC2086 # $shell may be two words
run_case() {
    export scratch server
    TMPDIR=$scratch/tmp timeout 30 $shell tests/shell/library_cases.sh "$1"
}

# passes CASE SHELL NETCAT
passes() {
    choose "$2" "$3"
    start_server
    case $1 in
    closed_streams) (run_case "$1") <&- >&- 2>&- ;;
    *) run_case "$1" ;;
    esac || fail "exit code $?" "$(cat "$scratch/complaint" 2>/dev/null)"
    [ -e "$scratch/finished" ] || fail 'it ended early'
    wait_until nothing_is_left
    case $1 in
    killed_*) wait "$server" 2>/dev/null || server='' ;;
    *) wait_until nobody_is_connected ;;
    esac
}

# Side by side, as most of the time goes on waiting.
# shellcheck disable=SC2013 # names have no blanks
for name in $(sed -n 's/^case_\([a-z_]*\)() {$/\1/p' tests/shell/library_cases.sh); do
    for shell in $shells; do
        for netcat in $netcats; do
            report passes "$name" "$shell" "$netcat" &
        done
    done
    wait
done
