# shellcheck shell=sh
# Drives a Gridfire server from a POSIX shell, over one connection. It needs only nc,
# or openssl for TLS, and the standard utilities.
#
#     . ./gridfire.sh
#     gf_connect || exit
#     gf_send NEW robots
#     gf_send FIRE B3 && echo "$GF_WORD, with $(gf_get active) robots left"
#     gf_close
#
# A reply may take $GRIDFIRE_TIMEOUT seconds. Without that it may take 30, or any time if its
# command waits for another player.
#
# It uses descriptors 8 and 9, and names that start with gf_ or GF_.

GF_REPLY='' # the last OK or ERR line
GF_WORD=''  # its second word: miss, hit, already-fired...
GF_ROWS=''  # the ROW lines before it, each ending in a newline
gf_relay=''  # the process that runs nc, while there is a connection
gf_owner=''  # the shell or subshell that connected
gf_folder='' # the connection's pipes, and the files that gf_post and gf_probe share
gf_game=''   # the id of the connection's latest game
gf_named=''  # not empty once gf_login has worked on it
gf_late=' gridfire.sh has timed out' # how the line ends that gf_probe puts among the replies
gf_newline='
'
gf_return=$(printf '\r')

# gf_connect [--tls | --tls-ca FILE] [HOST [PORT]], or gf_connect --unix PATH: returns 0, or 2 if
# there is no server to talk to.
# shellcheck disable=SC2120 # the arguments are optional
gf_connect() {
    gf_tls='' gf_ca=${GRIDFIRE_TLS_CA:-}
    while :; do
        case ${1:-}:${2:+more} in
        --tls:*) gf_tls=1 && shift ;;
        --tls-ca:more) gf_tls=1 gf_ca=$2 && shift 2 ;;
        *) break ;;
        esac
    done
    case "$gf_tls ${1:-} ${2:-} ${3:-}" in *' --tls'* | '1 --unix '*)
        gf_close
        gf_complain 'gf_connect takes [--tls | --tls-ca FILE] [HOST [PORT]], or --unix PATH'
        return 2
        ;;
    esac
    [ -n "$gf_tls${1:-}${2:-}" ] || [ -z "${GRIDFIRE_UNIX:-}" ] || set -- --unix "$GRIDFIRE_UNIX"
    gf_host=${1:-${GRIDFIRE_HOST:-127.0.0.1}} gf_port=${2:-} gf_game='' gf_named=''
    [ "$gf_host" = --unix ] || gf_port=${2:-${GRIDFIRE_PORT:-7510}}
    gf_tls=${gf_tls:-${gf_ca:+1}}
    gf_tls=${gf_tls:-${GRIDFIRE_TLS:-0}}
    gf_dial
}

# Connects to $gf_host and $gf_port, which may also be --unix and a path.
gf_dial() {
    gf_close
    gf_find_limit MODE || return
    if [ "$gf_host" = --unix ]; then
        set -- -U -- "$gf_port"
        gf_tls=0
        gf_place=$3 gf_hint=" (that takes OpenBSD's nc, or ncat)"
    else
        set -- -- "$gf_host" "$gf_port"
        gf_place="$2 port $3" gf_hint=''
    fi
    case $gf_tls in
    0) ;;
    1) gf_hint=' by TLS (is that its --tls-port, and is its certificate trusted?)' ;;
    *) gf_complain "GRIDFIRE_TLS takes 1 or 0, not '$gf_tls'" && return 2 ;;
    esac
    gf_folder=$(mktemp -d) && mkfifo "$gf_folder/to" "$gf_folder/nc" "$gf_folder/from" || return 2
    gf_find_self
    gf_owner=$gf_self
    gf_run_relay "$@" &
    gf_relay=$!
    exec 8>"$gf_folder/to" 9<"$gf_folder/from"
    gf_send MODE script 2>/dev/null && return
    [ -z "$GF_REPLY" ] || gf_hint=": $GF_REPLY"
    [ "$GF_WORD" != timeout ] || gf_hint=": $gf_complaint"
    gf_complain "cannot talk to a server at $gf_place$gf_hint"
    gf_close
    return 2
}

# gf_send WORD...: sends one command and reads its reply into GF_REPLY, GF_WORD and GF_ROWS.
# Returns 0 for OK, 1 for ERR, and 2 if it could not talk to the server. If that is because the
# reply was late, GF_WORD is timeout.
gf_send() {
    GF_REPLY='' GF_WORD='' GF_ROWS=''
    gf_line=$(IFS=' ' && printf '%s.' "$*")
    gf_line=${gf_line%.}
    # The server answers no blank line or comment, and answers two lines twice.
    case ${gf_line%%#*} in *[![:space:]]*) ;; *) gf_line=$gf_newline ;; esac
    case $gf_line in *"$gf_newline"* | *"$gf_return"*)
        gf_complain 'gf_send takes exactly one command'
        return 2
        ;;
    esac
    if [ -z "$gf_relay" ]; then
        gf_complain 'not connected; call gf_connect first'
        return 2
    fi
    gf_find_limit "$gf_line" || return
    # A line that is too long anyway is cut, so that a probe cannot land in the middle of it.
    gf_post printf '%.2000s\n' "$gf_line"
    gf_receive
}

# gf_split LINE: sets gf_verb to its first word, and gf_rest to what follows, up to any comment.
gf_split() {
    gf_rest=${1%%#*}
    gf_rest=${gf_rest#"${gf_rest%%[![:blank:]]*}"}
    gf_verb=${gf_rest%%[[:blank:]]*}
    gf_rest=${gf_rest#"$gf_verb"}
}

# gf_find_limit LINE: sets gf_limit to the seconds that the reply may take, or to "none". The rule is
# that of common/reply_limit.c.
gf_find_limit() {
    gf_limit=${GRIDFIRE_TIMEOUT:-30}
    case $gf_limit in *[!0-9]* | ??????*) gf_limit=0 ;; esac
    if [ "$gf_limit" -lt 1 ] || [ "$gf_limit" -gt 86400 ]; then
        gf_complain "GRIDFIRE_TIMEOUT takes whole seconds from 1 to 86400, not '$GRIDFIRE_TIMEOUT'"
        return 2
    fi
    [ -z "${GRIDFIRE_TIMEOUT:-}" ] || return 0
    gf_split "$1"
    case $gf_verb in
    [Ww][Aa][Tt][Cc][Hh]) gf_limit=none ;;
    [Ff][Ii][Rr][Ee]) [ ! -s "$gf_folder/match" ] || gf_limit=none ;;
    [Nn][Ee][Ww]) ! gf_asks_for_player || gf_limit=none ;;
    *) [ ! -s "$gf_folder/human" ] || ! gf_short_form_waits || gf_limit=none ;;
    esac
}

gf_asks_for_player() {
    case $gf_rest in
    *[[:blank:]][Rr][Oo][Oo][Mm]=* | *[[:blank:]][Ll][Ee][Aa][Gg][Uu][Ee]=*) ;;
    *) return 1 ;;
    esac
}

# MODE human has short forms of NEW and FIRE. What does not begin with two letters may be a cell.
gf_short_form_waits() {
    case $(printf %s "$gf_verb" | LC_ALL=C tr '[:upper:]' '[:lower:]') in
    battleship) gf_asks_for_player ;;
    play) gf_asks_for_player || [ -s "$gf_folder/match" ] ;;
    again | rematch | shoot | ? | [!a-z]* | ?[!a-z]*) [ -s "$gf_folder/match" ] ;;
    *) return 1 ;;
    esac
}

# gf_post COMMAND...: starts gf_probe's clock, and sends the line that COMMAND prints. The subshell
# takes the SIGPIPE if nc has gone, and then gf_is_posted is empty.
gf_post() {
    gf_is_posted=yes
    (
        true >|"$gf_folder/seen" || exit
        echo "$gf_limit" >|"$gf_folder/due" || : # a full disk costs only the clock
        "$@" >&8
    ) 2>/dev/null || gf_is_posted=''
}

# gf_insist WORD...: as gf_send, but it tries up to ten times: after ERR busy or ERR storage, and on a
# new connection after a drop. The command may then run twice, so a FIRE needs its shot=N for that.
# A timeout ends the tries.
gf_insist() {
    gf_tries=0 gf_status=0 gf_may_redial=$gf_relay
    gf_split "$(IFS=' ' && printf %s "$*")"
    case $gf_verb:$gf_rest in
    *[[:blank:]][Ss][Hh][Oo][Tt]=*) ;;
    [Ff][Ii][Rr][Ee]:*) gf_may_redial='' ;;
    esac
    gf_is_quiet=$gf_may_redial
    gf_send "$@" || gf_status=$?
    while [ "$gf_tries" -lt 9 ] && gf_may_pass; do
        # POSIX promises only whole seconds.
        sleep "0.$gf_tries" 2>/dev/null || sleep 1
        gf_tries=$((gf_tries + 1)) gf_status=0
        { { [ -n "$gf_relay" ] || gf_redial; } && gf_send "$@"; } || gf_status=$?
    done
    if [ -n "$gf_is_quiet" ]; then
        gf_is_quiet=''
        [ "$gf_status" != 2 ] || gf_complain "$gf_complaint"
    fi
    return "$gf_status"
}

# Whether the last try of gf_insist met trouble that another may not.
gf_may_pass() {
    case $gf_status:$GF_WORD in
    1:busy | 1:storage) ;;
    2:kicked | 2:timeout) return 1 ;;
    2:*) [ -z "$gf_relay" ] && [ -n "$gf_may_redial" ] ;;
    *) return 1 ;;
    esac
}

# Makes a new connection with the login and the game of the last, or else leaves none.
gf_redial() {
    gf_dial && { [ -z "$gf_named" ] || gf_login; } &&
        { [ -z "$gf_game" ] || gf_send RESUME "$gf_game"; } && return
    set -- $?
    gf_close
    return "$1"
}

# gf_login: logs in with $GRIDFIRE_NAME and $GRIDFIRE_KEY. Returns as gf_send does.
gf_login() {
    GF_REPLY='' GF_WORD='' GF_ROWS=''
    case ${GRIDFIRE_NAME:-#}${GRIDFIRE_KEY:-#} in *'#'* | *' '* | *"$gf_newline"* | *"$gf_return"*)
        gf_complain 'gf_login needs one word, with no #, in each of GRIDFIRE_NAME and GRIDFIRE_KEY'
        return 2
        ;;
    esac
    case $gf_relay in '')
        gf_complain 'not connected; call gf_connect first'
        return 2
        ;;
    esac
    gf_find_limit LOGIN || return
    gf_post gf_print_login
    gf_receive && gf_named=yes
}

# With builtins only, or ps would show the key. In mksh, printf is none.
gf_print_login() {
    case ${KSH_VERSION:-} in
    '') printf 'LOGIN %s %s\n' "$GRIDFIRE_NAME" "$GRIDFIRE_KEY" ;;
    *) print -r -- "LOGIN $GRIDFIRE_NAME $GRIDFIRE_KEY" ;;
    esac
}

gf_receive() {
    while IFS= read -r gf_line <&9; do
        case $gf_line in
        *"$gf_late")
            gf_time_out
            return 2
            ;;
        'ROW '*) GF_ROWS=$GF_ROWS$gf_line$gf_newline ;;
        'OK '* | 'ERR '*)
            case $gf_line in 'ERR full '* | 'ERR idle '* | 'ERR kicked '* | 'ERR shutdown '*)
                gf_take_reply
                break
                ;;
            esac
            # Any other reply that a closed connection has left is to an earlier command.
            [ -n "$gf_is_posted" ] || break
            gf_take_reply
            case $gf_line in
            'OK bye'*) gf_close && return 0 ;;
            'OK '*) return 0 ;;
            *) return 1 ;;
            esac
            ;;
        '#'* | '') ;;
        *)
            GF_REPLY='the server sent a line that is not for programs, as after MODE play'
            break
            ;;
        esac
    done
    gf_complain "the connection is closed${GF_REPLY:+: $GF_REPLY}"
    gf_close
    return 2
}

# What gf_find_limit must know is kept in files, as a subshell may be the one that changes it.
gf_take_reply() {
    { true >|"$gf_folder/due"; } 2>/dev/null || :
    GF_REPLY=$gf_line
    GF_WORD=${gf_line#* }
    GF_WORD=${GF_WORD%% *}
    case $gf_line in
    'OK mode '*) gf_note human mode=human ;;
    'OK login '*) gf_note match login ;; # It may have taken up a match, and does not say.
    'OK new '*' id='* | 'OK resumed '*' id='* | 'OK status '*' id='*)
        gf_game=${gf_line#*' id='}
        gf_game=${gf_game%% *}
        gf_note match opponent=player
        ;;
    esac
}

# gf_note FILE WORD: leaves FILE empty unless the reply has that word.
gf_note() {
    case "$GF_REPLY " in
    *" $2 "*) { echo >|"$gf_folder/$1"; } 2>/dev/null || : ;;
    *) { true >|"$gf_folder/$1"; } 2>/dev/null || : ;;
    esac
}

# Without the folder gf_post fails, so no shell that shares the connection takes the late reply.
gf_time_out() {
    GF_WORD=timeout GF_ROWS=''
    rm -rf "$gf_folder" 2>/dev/null || :
    gf_complain "timed out: the server does not answer within $gf_limit s; GRIDFIRE_TIMEOUT sets the limit"
    gf_close
}

# gf_config FILE: sends a config file, for a NEW with config=sent. Returns 0, 1 if the server
# refused it, and 2 if the file cannot be sent or it could not talk to the server.
gf_config() {
    GF_REPLY='' GF_WORD='' GF_ROWS=''
    if [ $# -ne 1 ] || [ ! -r "$1" ] || [ -d "$1" ]; then
        gf_complain "gf_config takes one file that it can read${1:+, not $1}"
        return 2
    fi
    if ! gf_commands=$(od -An -v -tu1 -N 65537 <"$1" | gf_config_commands); then
        gf_complain "$1:${gf_commands##*"$gf_newline"}"
        return 2
    fi
    gf_number=0
    while IFS= read -r gf_command; do
        gf_send "$gf_command" || { gf_config_failed "$1" $? && return 1 || return 2; }
        gf_number=$((gf_number + 1))
    done <<END
$gf_commands
END
}

# gf_config_failed FILE STATUS: true if gf_send's STATUS was a refusal, which it reports.
gf_config_failed() {
    [ "$2" = 1 ] || return
    case $gf_number in
    0) gf_complain "$1: the server takes no config files: $GF_REPLY" ;;
    *) gf_complain "$1:$gf_number: the server refused this line: $GF_REPLY" ;;
    esac
}

# Turns a file's bytes, as numbers since a shell cannot hold them all, into CONFIG commands. If it
# fails, its last line is "LINE: why". The rules and words are those of common/config_upload.c.
gf_config_commands() {
    LC_ALL=C awk '
    function refuse(why) { print line ": " why; exit 1 }
    function take_line(    text, in_comment, control, has_nul, c) {
        for (text = ""; at < size && (c = byte[at]) != 10 && c != 13; at++) {
            if (c == 0) has_nul = 1
            if (c == 35) in_comment = 1
            if (in_comment) continue
            if ((c < 32 && c != 9) || c == 127 || c == 255) control = 1
            else text = text sprintf("%c", c)
        }
        if (byte[at] == 13) at++
        if (byte[at] == 10) at++
        sub(/ +$/, "", text)
        if (has_nul) refuse("the text is not UTF-8; save it as UTF-8")
        if (size > 65536 && at == size) refuse("the file passes its limit of 64 KiB here")
        if (control) refuse("the line has a control character or byte 255; remove it")
        if (length("CONFIG " text) > 1024)
            refuse("the line is too long for a command of 1024 bytes; split it")
        if (tolower(text) ~ /^[ \t]*clear[ \t]*$/)
            refuse("\047clear\047 is neither a ship nor a shot; remove it")
        print (text == "" ? "CONFIG" : "CONFIG " text)
    }
    { for (i = 1; i <= NF; i++) byte[size++] = $i + 0 }
    END {
        print "CONFIG clear"
        at = byte[0] == 239 && byte[1] == 187 && byte[2] == 191 ? 3 : 0
        for (line = 1; at < size; line++) take_line()
    }'
}

# gf_get KEY [LINE]: prints the value of KEY in LINE, or in the last reply. Returns 1 if none.
gf_get() {
    gf_line=" ${2-$GF_REPLY}"
    case $gf_line in *" $1="*) ;; *) return 1 ;; esac
    gf_line=${gf_line#*" $1="}
    printf '%s\n' "${gf_line%% *}"
}

# gf_close: ends the connection. RESUME finds the game for the game_ttl seconds that INFO gives.
# A subshell only lets go of a connection that it inherited.
gf_close() {
    [ -n "$gf_relay" ] || return 0
    gf_find_self
    if [ "$gf_self" = "$gf_owner" ]; then
        kill -s TERM "$gf_relay" 2>/dev/null || :
    fi
    exec 8>&- 9<&-
    if [ "$gf_self" = "$gf_owner" ]; then
        wait "$gf_relay" 2>/dev/null || :
        rm -rf "$gf_folder"
    fi
    gf_relay=''
}

# In a subshell, as zsh ends a script that has written to a closed stream. gf_insist keeps back all
# complaints but the last.
gf_complain() {
    gf_complaint=$1
    [ -z "${gf_is_quiet:-}" ] || return 0
    (printf 'gridfire.sh: %s\n' "$1" >&2) || :
}

# Sets gf_self to this process's id, which in a subshell $$ is not.
gf_find_self() {
    # ksh93 gives a subshell a process of its own only when it must, as when a limit is set.
    # shellcheck disable=SC3045 # only a ksh gets there
    [ -z "${KSH_VERSION:-}" ] || ulimit -S -c "$(ulimit -S -c)"
    gf_self=$(exec sh -c 'echo "$PPID"')
}

# gf_run_relay ARGUMENT...: runs nc until that ends, gf_close says so, or no process has descriptor 8
# open any more. Left alone, most netcats would outlive a shell that exits without gf_close.
gf_run_relay() {
    set +e
    true 8>&2 || exec 2>/dev/null # or nc's socket would become its stderr
    exec 8<"$gf_folder/to" 9>"$gf_folder/from" </dev/null >/dev/null
    gf_become_nc "$@" <"$gf_folder/nc" >&9 8<&- 9>&- &
    gf_nc=$!
    exec 9>"$gf_folder/nc" 2>/dev/null
    trap 'kill -s KILL "$gf_nc"' HUP INT TERM # some netcats print a line on SIGTERM
    gf_probe &
    gf_prober=$!
    { cat <&8 >&9 && kill -s KILL "$gf_nc"; } &
    gf_copier=$!
    exec 8<&- 9>&-
    wait "$gf_nc"
    trap '' HUP INT TERM
    kill -s KILL "$gf_prober" "$gf_copier"
    wait "$gf_nc" "$gf_prober" "$gf_copier"
    rm -rf "$gf_folder"
}

# Without exec, yash would run nc as a child, out of reach of a kill.
gf_become_nc() {
    [ "$gf_tls" = 0 ] || gf_become_openssl
    [ "$(command -v nc)" = nc ] || exec nc "$@"
    nc "$@" # the caller's own function
}

# Takes the place of nc for TLS. Unless it is told to, s_client checks neither the certificate nor
# the host. With -quiet it takes no line for a command of its own.
gf_become_openssl() {
    case $gf_host in
    *:*) set -- -connect "[$gf_host]:$gf_port" -verify_ip "$gf_host" -noservername ;;
    *[!0-9.]*) set -- -connect "$gf_host:$gf_port" -verify_hostname "$gf_host" ;;
    *) set -- -connect "$gf_host:$gf_port" -verify_ip "$gf_host" -noservername ;;
    esac
    [ -z "$gf_ca" ] || set -- "$@" -CAfile "$gf_ca" -no-CApath -no-CAstore -partial_chain
    exec openssl s_client -quiet -verify_quiet -verify_return_error -min_protocol TLSv1.2 "$@"
}

# OpenBSD's nc notices a close only when it next writes, so this sends a blank line each second,
# which gets no reply. It does so only while a reply is due, to leave the idle timeout in force.
# It is also the clock, since a POSIX read has no timeout. The file "due" has the limit while a reply
# is due, and "seen" is emptied for each command, so that the count starts again.
gf_probe() {
    exec 8<&-
    while sleep 1 9>&- && [ -d "$gf_folder" ]; do
        read -r gf_limit <"$gf_folder/due" || continue
        [ -s "$gf_folder/seen" ] || { gf_waited=-1 && echo >|"$gf_folder/seen"; }
        gf_waited=$((gf_waited + 1))
        if [ "$gf_limit" != none ] && [ "$gf_waited" -ge "$gf_limit" ]; then
            echo "$gf_late" >"$gf_folder/from"
            break
        fi
        echo >&9
    done
    kill -s KILL "$gf_nc"
}
