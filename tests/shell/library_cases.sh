#!/bin/sh
# library_cases.sh CASE: one use of gridfire.sh, for library_test.sh to run under each shell and
# netcat. It expects a server of its own, whose process is $server, and a folder in $scratch.
set -eu
: "${server:?}" "${scratch:?}"
. clients/gridfire.sh

fail() {
    echo "$*" >>"$scratch/complaint"
    exit 1
}

returns() {
    wanted=$1 got=0
    shift
    : >"$scratch/err" # and then appended to, since the nc of an earlier call may still write there
    "$@" 2>>"$scratch/err" || got=$?
    [ "$got" = "$wanted" ] || fail "'$*' returned $got, not $wanted: $GF_REPLY $(cat "$scratch/err")"
}

start_game() {
    returns 0 gf_connect
    returns 0 gf_send NEW robots
    id=$(gf_get id)
}

still_has_its_game() {
    returns 0 gf_send STATUS
    [ "$(gf_get id)" = "$id" ] || fail "another game: $GF_REPLY"
}

# Not counting the one that asks. The caller's timeout ends a wait in vain.
await_connections() {
    until gridfire send INFO | grep -q " connections=$(($1 + 1)) "; do sleep 0.02; done
}

finds_it_closed() {
    returns 2 gf_send "$@"
    grep -q 'connection is closed' "$scratch/err" || fail "it said: $(cat "$scratch/err")"
    returns 2 gf_send INFO
}

case_rows_of_rules_and_salvos() {
    returns 0 gf_connect
    returns 0 gf_send NEW battleship opponent=practice fleet=3,2 salvo=3
    returns 0 gf_send RULES
    [ "$GF_ROWS" = 'ROW ship=A name=carrier length=3
ROW ship=B name=battleship length=2
' ] || fail "RULES gave: $GF_ROWS"
    returns 0 gf_send FIRE A1 B2 C3
    cells=$(printf %s "$GF_ROWS" | while read -r row; do gf_get cell "$row"; done | tr '\n' ' ')
    [ "$GF_WORD $cells$(gf_get due)" = 'salvo A1 B2 C3 3' ] || fail "it gave: $GF_ROWS$GF_REPLY"
}

case_subshells() {
    start_game
    (gf_connect && gf_send NEW battleship && gf_close) || fail 'no second connection'
    still_has_its_game
    word=$(exec 2>&1 && gf_connect && gf_send INFO && echo "$GF_WORD")
    [ "$word" = info ] || fail "a substitution gave: $word"
    echo | { returns 0 gf_connect; returns 0 gf_send INFO; exit; } | cat
    (gf_close && returns 2 gf_send INFO) || fail 'gf_close left the subshell connected'
    (gf_send FIRE A1 && exit) || fail 'a subshell cannot use the connection'
    still_has_its_game
    await_connections 1
    (gf_send QUIT) || fail 'a subshell cannot quit'
    finds_it_closed INFO
}

case_close_while_a_child_has_the_descriptors() {
    start_game
    sleep 120 >/dev/null 2>&1 &
    child=$!
    still_has_its_game
    [ "$!" = "$child" ] || fail 'gf_send changed $!'
    gf_close
    await_connections 0
    kill "$child"
}

case_exit_without_close() {
    start_game
}

case_closed_streams() {
    start_game
    (gf_get id) || :
    returns 1 gf_send "$(printf '%09000d' 0)"
    gf_send '' || [ $? = 2 ] || fail 'a complaint that could not be printed changed the code'
    (gf_connect && gf_send INFO) || fail 'no second connection'
    still_has_its_game
    gf_close
}

case_long_wait() {
    returns 0 gf_connect
    returns 1 gf_send NEW battleship room=den wait=2
    [ "$GF_WORD" = no-show ] || fail "$GF_REPLY"
    returns 0 gf_send INFO
    gf_close
}

times_out() {
    returns 2 "$@"
    [ "$GF_WORD" = timeout ] || fail "'$*' left the word: $GF_WORD"
    grep -q 'timed out' "$scratch/err" || fail "it said: $(cat "$scratch/err")"
}

# The late reply to a subshell's command must not reach the parent either.
case_stopped_server() {
    start_game
    kill -s STOP "$server"
    GRIDFIRE_TIMEOUT=1
    (times_out gf_insist FIRE A1 shot=1) || fail 'the subshell failed'
    kill -s CONT "$server"
    unset GRIDFIRE_TIMEOUT
    finds_it_closed INFO
    [ -z "$GF_REPLY" ] || fail "it took: $GF_REPLY"
}

case_killed_before() {
    kill -s KILL "$server"
    while gridfire send INFO >/dev/null 2>&1; do :; done
    returns 2 gf_connect
    grep -q 'cannot talk to a server' "$scratch/err" || fail "it said: $(cat "$scratch/err")"
}

case_killed_between() {
    start_game
    kill -s KILL "$server"
    while gridfire send INFO >/dev/null 2>&1; do :; done
    finds_it_closed STATUS
}

# The shot waits for the other player, who kills the server instead of moving.
case_killed_during() {
    returns 0 gf_connect
    (
        gf_connect
        gf_send NEW battleship room=den
        until [ -e "$scratch/firing" ] || [ ! -d "$scratch" ]; do sleep 0.02; done
        [ -d "$scratch" ] || exit
        gf_send INFO
        gf_send INFO
        kill -s KILL "$server"
    ) &
    returns 0 gf_send NEW battleship room=den
    returns 0 gf_send PLACE random
    : >"$scratch/firing"
    finds_it_closed FIRE A1
    wait
}

"case_$1"
: >"$scratch/finished"
