#!/bin/sh
# sweeper.sh LOG [N COMMAND]: places one ship itself and the rest at random, and fires row by row.
# It logs each reply, and runs COMMAND before shot N.
log=$1

ask() {
    echo "$*"
    read -r reply || { echo saved >"$log.saved" && exit 0; }
    echo "$reply" >>"$log"
    case $reply in ERR*) exit 1 ;; esac
}

reply_has() {
    case "$reply " in *" $1 "*) ;; *) return 1 ;; esac
}

while :; do
    ask NEW "$GRIDFIRE_GAME"
    side=10 shot=0
    if reply_has game=robots; then side=5; else ask PLACE A A1 down && ask PLACE random; fi
    while reply_has state=playing; do
        square=$shot shot=$((shot + 1))
        [ "$shot" != "${2:-}" ] || eval "$3"
        ask FIRE "$((square / side % side + 1)),$((square % side + 1))"
    done
done
