#!/bin/sh
# Plays Robot World to the end with the shell library, sweeping the field again and again.
# Usage: play-robots.sh [seed=N] [name=WHO]
# It plays at $GRIDFIRE_HOST and $GRIDFIRE_PORT. To give it a server of its own:
#     build/gridfire with -- scripts/play-robots.sh seed=1
set -eu
# shellcheck source=clients/gridfire.sh
. "$(dirname "$0")/../clients/gridfire.sh"

# gf_insist gets over a busy server and a dropped link. A shot with a number is played only once.
say() {
    gf_insist "$@" || { echo "$GF_REPLY" >&2 && exit 1; }
    echo "$GF_REPLY"
}

gf_connect
say NEW robots "$@"
square=0
while [ "$(gf_get state)" = playing ]; do
    say FIRE $((square / 5 % 5 + 1)),$((square % 5 + 1)) shot=$((square + 1))
    square=$((square + 1))
done
echo "Won in $(gf_get shots) shots."
gf_close
