# shellcheck shell=sh
# For the shell tests, which run from the top of the project. A test is a function named
# test_*. It runs under `set -e`, with a scratch folder in $scratch. End the file with run_tests.

BUILD=${BUILD:-$PWD/build}
PATH=$BUILD:$PATH

# The mark fails the test even from a subshell or a pipeline whose exit code nothing looks at.
fail() {
    printf '%s\n' "$@" >&2
    : >"$scratch/.failed"
    exit 1
}

# skip REASON: ends the test with no verdict, which CI takes for a failure.
skip() {
    echo "$1" >"$scratch/.skipped"
    exit
}

# machine_lacks THING: the one kind of skip that CI allows, for what no package can supply.
machine_lacks() {
    skip "this machine lacks $1"
}

need_ipv6() {
    grep -q '^0*1 ' /proc/net/if_inet6 2>/dev/null || machine_lacks IPv6
}

# assert_equal EXPECTED GOT
assert_equal() {
    [ "$1" = "$2" ] || fail "expected: $1" "got:      $2"
}

# assert_contains PART TEXT
assert_contains() {
    [ -n "$1" ] || fail 'there is nothing to look for, in:' "$2"
    case $2 in *"$1"*) ;; *) fail "expected to find: $1" "in: $2" ;; esac
}

# assert_lacks PART TEXT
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
# It looks often at first, and gives up after about a minute.
wait_until() {
    looks=0
    until "$@" >/dev/null 2>&1; do
        looks=$((looks + 1))
        [ "$looks" -lt 600 ] || fail "gave up waiting for: $*" "$(screen_text 2>/dev/null)"
        if [ "$looks" -lt 10 ]; then sleep 0.02; else sleep 0.1; fi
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

# start_on_socket [OPTION...]: on $socket alone, unless the options add TCP.
# shellcheck disable=SC2120 # the options are optional
start_on_socket() {
    socket=${socket:-$scratch/socket}
    : >"$scratch/log"
    gridfired --unix "$socket" "$@" 2>"$scratch/log" &
    server=$!
    wait_until grep -q '^to play' "$scratch/log"
}

# Call this before the server stops, if the test uses its port afterwards. A connection that the
# server closes lingers for a minute, and meanwhile no other test is given that port.
keep_port() {
    echo QUIT | nc.openbsd 127.0.0.1 "$GRIDFIRE_PORT" >/dev/null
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

# see TEXT: waits until the screen shows it.
see() {
    wait_until screen_shows "$1"
}

# press KEY...: by tmux's names, such as Enter or C-c.
press() {
    terminal send-keys -t "$screen" "$@"
}

type_line() {
    press -l -- "$1"
    press Enter
}

# A test adds to $started the processes that it leaves in the background.
clean_up() {
    close_screens
    for job in ${started:-} ${server:-}; do
        kill -s KILL "$job" 2>/dev/null || :
    done
}

close_screens() {
    [ ! -e "$scratch/tmux" ] || terminal kill-server 2>/dev/null || :
}

# run_test TEST [ARGUMENT...]: in a subshell, with a folder in $scratch.
run_test() {
    set -eu
    export XDG_STATE_HOME="$scratch/state"
    trap clean_up EXIT
    trap 'exit 1' HUP INT TERM
    [ -z "${TRACE:-}" ] || set -x
    "$@"
    close_screens
    stop_server
    [ ! -e "$scratch/.failed" ]
}

# report TEST [ARGUMENT...]: runs it, if $CASE is in its name, and prints the result as TAP.
# The test is not run in an `if`, where the shell would ignore set -e.
report() {
    case $* in *"${CASE:-}"*) ;; *) return 0 ;; esac
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"; exit 1' HUP INT TERM
    (run_test "$@")
    status=$? verdict="ok - $*"
    if [ "$status" != 0 ]; then
        verdict="not ok - $*"
        [ -e "$scratch/.failed" ] || echo "a command in it exited with $status; TRACE=1 shows which"
    fi
    if [ -e "$scratch/.skipped" ] && [ ! -e "$scratch/.failed" ]; then
        verdict="ok - $* # SKIP $(cat "$scratch/.skipped")"
    fi
    rm -rf "$scratch"
    # The test's last output may have no newline, and the verdict must start a line.
    printf '\n%s\n' "$verdict"
}

# tests_in FILE: the names of its tests.
tests_in() {
    sed -n 's/^\(test_[A-Za-z0-9_]*\) *().*/\1/p' "$1"
}

run_tests() {
    for name in $(tests_in "$0"); do
        report "$name"
    done
}
