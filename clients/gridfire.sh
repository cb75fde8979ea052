# shellcheck shell=sh
# Drives a Gridfire server from a POSIX shell, over one connection. It needs only nc.
#
#     . ./gridfire.sh
#     gf_connect || exit
#     gf_send NEW robots
#     gf_send FIRE B3 && echo "$GF_WORD, with $(gf_get active) robots left"
#     gf_close
#
# It uses descriptors 8 and 9, and names that start with gf_ or GF_.

GF_REPLY='' # the last OK or ERR line
GF_WORD=''  # its second word: miss, hit, already-fired...
GF_ROWS=''  # the ROW lines before it, each ending in a newline
gf_nc=''
gf_newline='
'
gf_return=$(printf '\r')

# gf_connect [HOST [PORT]]: returns 0, or 2 if there is no server to talk to.
# shellcheck disable=SC2120 # the arguments are optional
gf_connect() {
    gf_close
    set -- "${1:-${GRIDFIRE_HOST:-127.0.0.1}}" "${2:-${GRIDFIRE_PORT:-7510}}"
    gf_pipes=$(mktemp -d) && mkfifo "$gf_pipes/to" "$gf_pipes/from" || return 2
    nc -- "$1" "$2" <"$gf_pipes/to" >"$gf_pipes/from" &
    gf_nc=$!
    exec 8>"$gf_pipes/to" 9<"$gf_pipes/from"
    rm -r "$gf_pipes"
    gf_send MODE script 2>/dev/null && return
    printf 'gridfire.sh: cannot talk to a server at %s port %s%s\n' "$1" "$2" \
        "${GF_REPLY:+: $GF_REPLY}" >&2
    gf_close
    return 2
}

# gf_send WORD...: sends one command and reads its reply into GF_REPLY, GF_WORD and GF_ROWS.
# Returns 0 for OK, 1 for ERR, and 2 if it could not talk to the server.
gf_send() {
    GF_REPLY='' GF_WORD='' GF_ROWS=''
    gf_line=$(IFS=' ' && printf '%s.' "$*")
    gf_line=${gf_line%.}
    # The server answers no blank line or comment, and answers two lines twice.
    case ${gf_line%%#*} in *[![:space:]]*) ;; *) gf_line=$gf_newline ;; esac
    case $gf_line in *"$gf_newline"* | *"$gf_return"*)
        echo 'gridfire.sh: gf_send takes exactly one command' >&2
        return 2
        ;;
    esac
    if [ -z "$gf_nc" ]; then
        echo 'gridfire.sh: not connected; call gf_connect first' >&2
        return 2
    fi
    # The subshell takes the SIGPIPE if nc has gone; its last words may still be there to read.
    (printf '%s\n' "$gf_line" >&8) 2>/dev/null || :
    gf_receive
}

gf_receive() {
    while IFS= read -r gf_line <&9; do
        case $gf_line in
        'ROW '*) GF_ROWS=$GF_ROWS$gf_line$gf_newline ;;
        'OK '* | 'ERR '*)
            GF_REPLY=$gf_line
            GF_WORD=${gf_line#* }
            GF_WORD=${GF_WORD%% *}
            case $gf_line in
            'OK bye'* ) gf_close && return 0 ;;
            'OK '*) return 0 ;;
            'ERR full '* | 'ERR idle '* | 'ERR shutdown '*) break ;;
            *) return 1 ;;
            esac
            ;;
        esac
    done
    echo "gridfire.sh: the connection is closed${GF_REPLY:+: $GF_REPLY}" >&2
    gf_close
    return 2
}

# gf_get KEY [LINE]: prints the value of KEY in LINE, or in the last reply. Returns 1 if none.
gf_get() {
    gf_line=" ${2-$GF_REPLY}"
    case $gf_line in *" $1="*) ;; *) return 1 ;; esac
    gf_line=${gf_line#*" $1="}
    printf '%s\n' "${gf_line%% *}"
}

# gf_close: ends the connection. The game stays on the server, for RESUME.
gf_close() {
    [ -n "$gf_nc" ] || return 0
    exec 8>&- 9<&-
    kill -s KILL "$gf_nc" 2>/dev/null || : # some netcats print a line on SIGTERM
    wait "$gf_nc" 2>/dev/null || :
    gf_nc=''
}
