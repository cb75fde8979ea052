#!/usr/bin/env bash
# Plays Robot World to the end with nothing but bash: no nc, and no library.
# Usage: dev-tcp.bash [seed=N] [name=WHO]
# It plays at $GRIDFIRE_HOST and $GRIDFIRE_PORT. To give it a server of its own:
#     build/gridfire with -- scripts/dev-tcp.bash seed=1
set -eu
exec 3<>"/dev/tcp/${GRIDFIRE_HOST:-127.0.0.1}/${GRIDFIRE_PORT:-7510}"

# Each command gets exactly one line that starts with OK or ERR.
ask() {
    printf '%s\n' "$*" >&3
    while read -r reply <&3; do
        case $reply in
        OK*)
            echo "$reply"
            return
            ;;
        ERR*) break ;;
        esac
    done
    echo "${reply:-the server closed the connection}" >&2
    exit 1
}

ask MODE script
ask NEW robots "$@"
cells=({A..E}{1..5})
shots=0
while [[ $reply == *state=playing* ]]; do
    ask FIRE "${cells[shots++ % 25]}"
done
echo "Won in $shots shots."
