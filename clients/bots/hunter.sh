#!/bin/sh
# A bot to copy from: gridfire arena clients/bots/hunter.sh
# Commands go to stdout and replies come on stdin; print anything else to stderr.
# At Battleship it searches a checkerboard, and tries the neighbours of each hit.
# It plays only the classic rules; hunter.py plays any.

# Sends a command, and leaves the reply in $reply. Ends the bot when its input closes.
ask() {
    echo "$*" || exit 1
    read -r reply || exit 0
    case $reply in ERR*) echo "hunter.sh: $*: $reply" >&2 && exit 1 ;; esac
}

reply_has() {
    case "$reply " in *" $1 "*) ;; *) return 1 ;; esac
}

# A square is 10 * row + column, both from 0. The positional parameters are those still to try.
play_battleship() {
    if reply_has state=placing; then ask PLACE random; fi
    fired=' '
    # shellcheck disable=SC2086 # a list of numbers
    set -- $search_order
    while reply_has state=playing; do
        square=$1 row=$(($1 / 10)) column=$(($1 % 10))
        shift
        case $fired in *" $square "*) continue ;; esac
        fired="$fired$square "
        ask FIRE "$((row + 1)),$((column + 1))"
        reply_has hit || continue
        [ "$row" = 0 ] || set -- $((square - 10)) "$@"
        [ "$row" = 9 ] || set -- $((square + 10)) "$@"
        [ "$column" = 0 ] || set -- $((square - 1)) "$@"
        [ "$column" = 9 ] || set -- $((square + 1)) "$@"
    done
}

# Sweeps the field, which is par.
play_robots() {
    shot=0
    while reply_has state=playing; do
        ask FIRE "$((shot / 5 % 5 + 1)),$((shot % 5 + 1))"
        shot=$((shot + 1))
    done
}

dark='' light='' square=0
while [ "$square" -lt 100 ]; do
    case $(((square / 10 + square) % 2)) in 0) dark="$dark $square" ;; *) light="$light $square" ;; esac
    square=$((square + 1))
done
search_order="$dark $light"

while :; do
    ask NEW "${GRIDFIRE_GAME:-battleship}"
    if reply_has game=robots; then play_robots; else play_battleship; fi
done
