#!/bin/bash
# One connection of a proxy under socat, to the server at $1. It fails once, at the first command
# that starts with the words in the file $2: "before WORDS", "after WORDS" or "silent WORDS".
exec 3<>"/dev/tcp/127.0.0.1/$1" || exit

pass_reply() {
    while IFS= read -r reply <&3; do
        echo "$reply"
        case $reply in OK* | ERR*) return ;; esac
    done
    exit
}

while IFS= read -r command; do
    how=''
    if [ -s "$2" ] && read -r how words <"$2" && [[ $command == "$words"* ]]; then
        rm "$2"
    else
        how=''
    fi
    [ "$how" != before ] || exit
    echo "$command" >&3
    case $how in
    after) pass_reply >/dev/null && exit ;;
    silent) exec cat 4>&1 >/dev/null ;;
    *) pass_reply ;;
    esac
done
