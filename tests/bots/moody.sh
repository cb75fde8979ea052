#!/bin/sh
# moody.sh SHOT CODE: sweeps a Battleship board, but runs CODE before that shot of each game.

ask() {
    echo "$*"
    read -r reply || exit 0
}

while :; do
    ask NEW battleship
    ask PLACE random
    shot=0
    while case $reply in *state=playing*) ;; *) false ;; esac; do
        [ "$shot" != "$1" ] || eval "$2"
        ask FIRE "$((shot / 10 + 1)),$((shot % 10 + 1))"
        shot=$((shot + 1))
    done
done
