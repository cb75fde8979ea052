#!/bin/sh
# stutterer.sh TIMES [PLACEMENT]: plays either game on a board of 5x5, row by row. It sends each FIRE
# that many times with shot=N, and exits with 1 on an ERR or if the replies differ.

ask() {
    echo "$*"
    reply=''
    while read -r line || exit 0; do
        reply="$reply$line "
        case $line in OK*) return ;; ERR*) exit 1 ;; esac
    done
}

while :; do
    ask NEW "$GRIDFIRE_GAME"
    shots=0
    case $reply in *state=placing*) ask PLACE "${2:-random}" ;; esac
    until [ "${reply#*state=playing}" = "$reply" ]; do
        due=1 cells='' number=$((shots + 1))
        case $reply in *' due='*) due=${reply#* due=} ;; esac
        for _ in $(seq "${due%% *}"); do
            cells="$cells ($((shots / 5 % 5 + 1)),$((shots % 5 + 1)))" shots=$((shots + 1))
        done
        ask "FIRE$cells shot=$number"
        first=$reply
        for _ in $(seq 2 "$1"); do
            ask "FIRE$cells shot=$number"
            [ "$reply" = "$first" ] || exit 1
        done
    done
done
