#!/bin/sh
# gridfire.sh under the usual shells and netcat; extra/every_shell_test.sh names the others.
# Most of the cases are in library_cases.sh.
. tests/support/lib.sh

shells=${TEST_SHELLS:-dash bash}
netcats=${TEST_NETCATS:-nc.openbsd}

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
    TMPDIR=$scratch/tmp timeout 60 $shell tests/shell/library_cases.sh "$1"
}

# passes CASE SHELL NETCAT
passes() {
    choose "$2" "$3"
    start_server
    keep_port
    case $1 in
    closed_streams) (run_case "$1") <&- >&- 2>&- ;;
    *) run_case "$1" ;;
    esac || fail "exit code $?" "$(cat "$scratch/complaint" 2>/dev/null)"
    [ ! -e "$scratch/complaint" ] || fail "$(cat "$scratch/complaint")"
    [ -e "$scratch/finished" ] || fail 'it ended early'
    wait_until nothing_is_left
    case $1 in
    killed_*) wait "$server" 2>/dev/null || server='' ;;
    *) wait_until nobody_is_connected ;;
    esac
}

# gf_config_replaces_the_last_file SHELL
gf_config_replaces_the_last_file() {
    choose "$1" nc.openbsd
    start_server
    sniper=tests/opponents/sniper.conf
    printf 'J1 \377' | cat "$sniper" - >"$scratch/file"
    # shellcheck disable=SC2016,SC2086 # it expands its own; $shell may be two words
    expect_exit 2 $shell -c 'set -eu; . clients/gridfire.sh; gf_connect
        gf_config tests/opponents/broken.conf; gf_config "$1"
        gf_send NEW battleship config=sent; echo "$GF_REPLY"; gf_config "$2"' sh "$sniper" "$scratch/file"
    assert_contains ' opponent=sent' "$out"
    assert_contains 'file:8: the line has a control' "$err"
}

# logs_in_and_hears_a_kick SHELL: the key must not pass through a command line, where ps shows it.
logs_in_and_hears_a_kick() {
    choose "$1" nc.openbsd
    gridfire keys --admin boss >"$scratch/boss.key"
    export GRIDFIRE_NAME=ann GRIDFIRE_KEY='back\n%slash'
    printf 'ann %s\n' "$GRIDFIRE_KEY" | cat "$scratch/boss.key" - >"$scratch/players"
    start_server --players "$scratch/players" --require-login
    printf '#!/bin/sh\necho "$*" >>%s/printed\nexec /usr/bin/printf "$@"\n' "$scratch" >"$scratch/bin/printf"
    chmod +x "$scratch/bin/printf"
    cat >"$scratch/script" <<'END'
. clients/gridfire.sh
gf_connect && gf_login && gf_send NEW robots || exit 9
gridfire send --key-file "$1" 'ADMIN kick ann'
gf_send STATUS
END
    # shellcheck disable=SC2086 # $shell may be two words
    expect_exit 2 $shell "$scratch/script" "$scratch/boss.key"
    assert_contains 'closed: ERR kicked' "$err"
    touch "$scratch/printed"
    # mksh has no printf of its own, so it shows that the one above is used.
    [ "$1" != mksh ] || assert_contains 'NEW robots' "$(cat "$scratch/printed")"
    assert_lacks slash "$(cat "$scratch/printed")"
}

# takes_a_unix_socket NETCAT
takes_a_unix_socket() {
    choose sh "$1"
    socket="$scratch/a socket"
    start_server --unix "$socket"
    # Nothing is to be reached through the port.
    GRIDFIRE_PORT=none
    # shellcheck disable=SC2016 # for the inner shell
    expect_exit 0 sh -ec '. clients/gridfire.sh
        gf_connect --unix "$1"; gf_send PING; echo "$GF_WORD"
        GRIDFIRE_UNIX=$1; gf_connect; gf_send NEW robots; echo "$GF_WORD"
        gf_connect --unix "$1-not" || echo $?' sh "$socket"
    assert_equal 'pong new 2' "$(echo "$out" | xargs)"
    assert_contains "cannot talk to a server at $socket-not" "$err"
}

for shell in $shells; do
    report gf_config_replaces_the_last_file "$shell"
    report logs_in_and_hears_a_kick "$shell"
done
for netcat in $netcats; do
    # The other two cannot open one.
    case $netcat in nc.openbsd | ncat) report takes_a_unix_socket "$netcat" ;; esac
done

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
