#!/usr/bin/env bash
# Plays Robot World to the end with nothing but bash: no nc, and no library.
# Usage: dev-tcp.bash [seed=N] [name=WHO]
# It plays at $GRIDFIRE_HOST and $GRIDFIRE_PORT. To give it a server of its own:
#     build/gridfire with -- scripts/dev-tcp.bash seed=1
set -eu
trap '' PIPE # writing to a link that has dropped is to fail, and not to end the script
[[ ${GRIDFIRE_TLS:-0}${GRIDFIRE_TLS_CA:-} == 0 ]] || { echo '/dev/tcp cannot speak TLS' >&2 && exit 2; }
id='' limit=${GRIDFIRE_TIMEOUT:-30}

# Each command gets exactly one line that starts with OK or ERR. If none comes, $reply is empty.
exchange() {
    printf '%s\n' "$*" >&3 || :
    local status=0
    while read -r -t "$limit" reply <&3 || { status=$? && false; }; do
        case $reply in OK*) return 0 ;; ERR*) return 1 ;; esac
    done
    ((status <= 128)) || { echo "timed out: no reply within $limit s" >&2 && exit 2; }
    reply=''
    return 1
}

connect() {
    exec 3<>"/dev/tcp/${GRIDFIRE_HOST:-127.0.0.1}/${GRIDFIRE_PORT:-7510}" &&
        exchange MODE script && { [[ -z $id ]] || exchange RESUME "$id"; }
}

# If the link has dropped or the server was busy, it tries again on a new connection.
ask() {
    exchange "$@" || for pause in 0.{0..8}; do
        case $reply in '' | 'ERR busy '* | 'ERR storage '*) sleep "$pause" ;; *) break ;; esac
        if connect; then exchange "$@" || :; fi
    done
    [[ $reply == OK* ]] || { echo "${reply:-the server closed the connection}" >&2 && exit 1; }
    echo "$reply"
}

connect
ask NEW robots "$@"
id=${reply#* id=}
id=${id%% *}
cells=({A..E}{1..5})
shots=0
while [[ $reply == *state=playing* ]]; do
    # With its number, a shot is played only once, however often it is sent.
    ask FIRE "${cells[shots % 25]}" shot=$((++shots))
done
echo "Won in $shots shots."
