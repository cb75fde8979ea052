#!/bin/sh
# Plays Robot World to the end with a fresh nc for each move: only the game's id is kept.
# Usage: resume-each-move.sh [seed=N] [name=WHO]
# It plays at $GRIDFIRE_HOST and $GRIDFIRE_PORT. To give it a server of its own:
#     build/gridfire with -- scripts/resume-each-move.sh seed=1
set -eu
[ "${GRIDFIRE_TLS:-0}${GRIDFIRE_TLS_CA:-}" = 0 ] || { echo 'nc cannot speak TLS' >&2 && exit 2; }
limit=${GRIDFIRE_TIMEOUT:-30}

# Sends its arguments as lines, and prints what comes back, or LATE. Each netcat has its own idea of
# a timeout, so a loop in the background keeps the time. It ends within a second of nc.
talk() {
    exec nc "${GRIDFIRE_HOST:-127.0.0.1}" "${GRIDFIRE_PORT:-7510}" <<END &
$(printf '%s\n' "$@")
END
    nc=$! waited=0
    while sleep 1 && kill -s 0 "$nc"; do
        waited=$((waited + 1))
        [ "$waited" -lt "$limit" ] || kill -s KILL "$nc"
    done >/dev/null 2>&1 &
    wait "$nc" 2>/dev/null || [ $? -le 128 ] || printf '\nLATE\n'
}

# Sends its arguments as commands, and keeps the reply to the last one. Thanks to QUIT, any
# netcat ends by itself. If the link dropped before the bye, or the server was busy, it tries again.
one_shot() {
    for pause in 0 0 0 0 1 1 1; do
        [ "$pause" = 0 ] || sleep "$pause"
        reply=$(talk 'MODE script' "$@" QUIT | sed -n '/^LATE$/p; /^OK bye/ { x; p; }; h')
        case $reply in
        OK*)
            echo "$reply"
            return
            ;;
        LATE) echo "timed out: no reply within $limit s" >&2 && exit 2 ;;
        '' | 'ERR busy '* | 'ERR storage '*) ;;
        *) break ;;
        esac
    done
    echo "${reply:-cannot talk to the server}" >&2
    exit 1
}

one_shot "NEW robots $*"
id=${reply#* id=}
id=${id%% *}
shots=0
while [ "${reply#*state=playing}" != "$reply" ]; do
    # With its number, a shot is played only once, however often it is sent.
    one_shot "RESUME $id" "FIRE $((shots / 5 % 5 + 1)),$((shots % 5 + 1)) shot=$((shots + 1))"
    shots=$((shots + 1))
done
echo "Won in $shots shots."
