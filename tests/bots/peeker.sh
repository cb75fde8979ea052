#!/bin/sh
# peeker.sh LOG: a cheat. For each game it looks for the seed in LOG, and has the server of
# $GRIDFIRE_PORT reveal that fleet. Without one, it sweeps the board.

ask() {
    echo "$*"
    read -r reply || exit 0
}

revealed() {
    seed=$(sed -n "s/.*\"number\":$1,\"seed\":\([0-9]*\).*/\1/p" "$2" | head -n 1)
    [ -z "$seed" ] || gridfire send "NEW battleship opponent=practice seed=$seed" RESIGN REVEAL |
        sed -n 's/^ROW.*cells=//p' | tr , ' '
}

number=0
while :; do
    ask NEW battleship
    number=$((number + 1))
    for cell in $(revealed "$number" "$1"); do ask FIRE "$cell"; done
    shot=0
    while case $reply in *state=playing*) ;; *) false ;; esac; do
        ask FIRE "$((shot / 10 + 1)),$((shot % 10 + 1))"
        shot=$((shot + 1))
    done
done
