#!/bin/sh
# student.sh NOTES: sweeps the board, but first fires at the fleet that its last game revealed. For each
# game, NOTES gets its process and its opponent's label, and NOTES.revealed the end of REVEAL.
ask() {
    echo "$*"
    rows=''
    while read -r reply || exit 0; do
        case $reply in ROW*) rows="$rows,${reply##*cells=}" ;; *) return ;; esac
    done
}

for row in A B C D E F G H I J; do
    for column in 1 2 3 4 5 6 7 8 9 10; do board="${board-} $row$column"; done
done
known=''
while :; do
    ask NEW battleship
    label=${reply##* }
    case $reply in *state=placing*) ask PLACE random ;; esac
    for cell in $known $board; do
        ask FIRE "$cell"
        case $reply in *state=won* | *state=lost* | *state=draw*) break ;; esac
    done
    echo "$$ $label" >>"$1"
    ask REVEAL
    echo "$reply" >>"$1.revealed"
    known=$(echo "$rows" | tr , ' ')
done
