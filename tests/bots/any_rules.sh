#!/bin/sh
# any_rules.sh LOG [N [FIRST]]: plays Battleship by any rules, row by row, and logs every line that
# it gets. Its first process exits with 3 after N FIREs, for which it goes backwards from square
# FIRST, counted from 0.
log=$1 fires_left=-1 start=0 step=1
if [ $# -gt 1 ] && mkdir "$log.once" 2>/dev/null; then
    fires_left=$2 start=${3:-0} step=-1 log=$log.first
fi

ask() {
    echo "$*"
    while read -r reply || exit 0; do
        echo "$reply" >>"$log"
        case $reply in OK*) return ;; ERR*) exit 1 ;; esac
    done
}

# find_value KEY DEFAULT: in the reply, as $value.
find_value() {
    value=$2
    case $reply in *" $1="*) value=${reply#*" $1="} && value=${value%% *} ;; esac
}

while :; do
    ask NEW "$GRIDFIRE_GAME"
    opening=$reply
    ask RULES
    find_value columns 10
    columns=$value square=$start reply=$opening
    case $reply in *state=placing*) ask PLACE random ;; esac
    while find_value state - && [ "$value" = playing ]; do
        [ "$fires_left" != 0 ] || exit 3
        fires_left=$((fires_left - 1)) cells=''
        find_value due 1
        while [ "$value" -gt 0 ]; do
            cells="$cells ($((square / columns + 1)),$((square % columns + 1)))"
            square=$((square + step)) value=$((value - 1))
        done
        ask "FIRE$cells"
    done
done
