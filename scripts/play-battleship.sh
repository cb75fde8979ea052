#!/bin/sh
# Plays Battleship to the end with the shell library: it searches on a checkerboard, and
# fires around each hit.
# Usage: play-battleship.sh [opponent=NAME | room=NAME] [seed=N] [name=WHO]
# It plays at $GRIDFIRE_HOST and $GRIDFIRE_PORT. To give it a server of its own:
#     build/gridfire with -- scripts/play-battleship.sh seed=1
set -eu
# shellcheck source=clients/gridfire.sh
. "$(dirname "$0")/../clients/gridfire.sh"

# gf_insist gets over a busy server and a dropped link. A shot with a number is played only once.
gf_connect
if ! gf_insist NEW battleship "$@"; then
    echo "$GF_REPLY" >&2
    exit 1
fi
echo "$GF_REPLY"
if [ "$(gf_get state)" = placing ]; then
    gf_insist PLACE random
    echo "$GF_REPLY"
fi

# The arguments become the queue of cells to try, as ROW,COLUMN.
set --
for row in 1 2 3 4 5 6 7 8 9 10; do
    for step in 1 2 3 4 5; do
        set -- "$@" "$row,$((2 * step - row % 2))"
    done
done

shot=1
while :; do
    row=${1%,*} column=${1#*,}
    shift
    # A cell that is off the board or was tried before gets an ERR, which costs no shot.
    if ! gf_insist FIRE "$row,$column" shot=$shot; then
        case $GF_WORD in off-board | already-fired) continue ;; *) exit 1 ;; esac
    fi
    echo "$GF_REPLY"
    shot=$((shot + 1))
    [ "$(gf_get state)" = playing ] || break
    if [ "$GF_WORD" != miss ]; then
        set -- "$row,$((column + 1))" "$row,$((column - 1))" \
            "$((row + 1)),$column" "$((row - 1)),$column" "$@"
    fi
done
echo "Game over after $(gf_get shots) shots: $(gf_get state)."
gf_close
