# shellcheck shell=sh
# For the shell tests, which run from the top of the project. A test is a function named
# test_*. It runs under `set -e`, with a scratch folder in $scratch. End the file with run_tests.

BUILD=${BUILD:-$PWD/build}
PATH=$BUILD:$PATH

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

assert_equal() {
    [ "$1" = "$2" ] || fail "expected: $1" "got:      $2"
}

assert_contains() {
    case $2 in *"$1"*) ;; *) fail "expected to find: $1" "in: $2" ;; esac
}

assert_lacks() {
    case $2 in *"$1"*) fail "did not expect: $1" "in: $2" ;; esac
}

# expect_exit CODE COMMAND...: leaves its stdout in $out and its stderr in $err.
# shellcheck disable=SC2034 # the tests read them
expect_exit() {
    wanted=$1 got=0
    shift
    "$@" >"$scratch/out" 2>"$scratch/err" || got=$?
    out=$(cat "$scratch/out") err=$(cat "$scratch/err")
    [ "$got" = "$wanted" ] || fail "'$*' exited with $got, not $wanted" "$out" "$err"
}

# wait_until COMMAND...: for what gives no signal of its own, such as a screen or a log.
wait_until() {
    patience=1000
    until "$@" >/dev/null 2>&1; do
        patience=$((patience - 1))
        [ "$patience" -gt 0 ] || fail "gave up waiting for: $*" "$(screen_text 2>/dev/null)"
        sleep 0.02
    done
}

# start_server [OPTION...]: on a free port, which goes into GRIDFIRE_PORT; logs to $scratch/log.
# shellcheck disable=SC2120 # the options are optional
start_server() {
    : >"$scratch/log"
    gridfired --port 0 "$@" 2>"$scratch/log" &
    server=$!
    wait_until grep -q '^to play' "$scratch/log"
    GRIDFIRE_PORT=$(sed -n 's/^listening on .*://p' "$scratch/log" | head -n 1)
    export GRIDFIRE_PORT
}

# The exit code also shows what a sanitizer found.
stop_server() {
    [ -n "${server:-}" ] || return 0
    stopping=$server server=''
    kill -s TERM "$stopping"
    wait "$stopping" || fail "the server exited with $?" "$(cat "$scratch/log")"
}

kill_server() {
    kill -s KILL "$server"
    wait "$server" 2>/dev/null || :
    server=''
}

terminal() {
    tmux -u -f /dev/null -S "$scratch/tmux" "$@"
}

# open_screen NAME COMMAND: an 80x24 terminal, which later calls use until $screen is changed.
open_screen() {
    screen=$1
    terminal new-session -d -s "$screen" -x 80 -y 24 "$2; echo \"[exit \$?]\"; exec cat"
}

# play SCREEN [OPTION...], with the variables in $setting
play() {
    player=$1
    shift
    open_screen "$player" "env -u NO_COLOR LC_ALL=C.UTF-8 ${setting:-} gridfire play $*"
}

screen_text() {
    terminal capture-pane -p -J -t "${screen:-}"
}

screen_shows() {
    screen_text | grep -qF -- "$1"
}

see() {
    wait_until screen_shows "$1"
}

press() {
    terminal send-keys -t "$screen" "$@"
}

type_line() {
    press -l -- "$1"
    press Enter
}

clean_up() {
    terminal kill-server 2>/dev/null || :
    [ -z "${server:-}" ] || kill -s KILL "$server" 2>/dev/null || :
    rm -rf "$scratch"
}

run_test() {
    set -eu
    scratch=$(mktemp -d)
    trap clean_up EXIT
    trap "exit 1" INT TERM
    "$@"
    terminal kill-server 2>/dev/null || :
    stop_server
}

# report TEST [ARGUMENT...]: not in an `if`, where the shell would ignore set -e.
report() {
    (run_test "$@")
    case $? in 0) echo "ok - $*" ;; *) echo "not ok - $*" ;; esac
}

run_tests() {
    # shellcheck disable=SC2013 # names have no blanks
    for name in $(sed -n 's/^\(test_[a-z0-9_]*\)() {$/\1/p' "$0"); do
        report "$name"
    done
}
