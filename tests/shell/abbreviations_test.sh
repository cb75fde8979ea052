#!/bin/sh
# getopt_long takes any unambiguous start of an option, so a new option can break an old script.
. tests/support/lib.sh

# What COMMAND makes of OPTION. A value is refused in the option's full name, if it is checked.
answer() {
    # shellcheck disable=SC2086 # a program and its subcommand
    $1 "--$2" --help 2>&1 </dev/null || echo "exit $?"
}

# keeps_abbreviations COMMAND OPTION...: all its options in 1.0.0, with =x if they take a value.
keeps_abbreviations() {
    command=$1
    shift
    for option; do
        name=${option%=x}
        value=${option#"$name"}
        expected=$(answer "$command" "$option")
        assert_lacks unrecognized "$expected"
        start=${name%?}
        while [ "$(printf '%s\n' "$@" | grep -c "^$start")" = 1 ]; do
            assert_equal "$expected" "$(answer "$command" "$start$value")"
            start=${start%?}
        done
    done
}

test_the_server_keeps_its_abbreviations() {
    keeps_abbreviations gridfired bind=x port=x config=x opponents=x check data=x sync debug \
        game-ttl=x move-time=x max-games=x max-connections=x idle-timeout=x stall-timeout=x \
        verbose help version
}

client_keeps_abbreviations() {
    subcommand=$1
    shift
    keeps_abbreviations "gridfire $subcommand" host=x port=x help "$@"
}

test_the_clients_keep_their_abbreviations() {
    client_keeps_abbreviations arena game=x duel games=x seed=x timeout=x jobs=x json log=x
    client_keeps_abbreviations bench connections=x pipeline=x seconds=x rooms flood=x \
        flood-opponent=x leave-games=x target=x
    client_keeps_abbreviations check timeout=x
    client_keeps_abbreviations play local opponents=x name=x seed=x opponent=x room=x resume=x
    client_keeps_abbreviations send resume=x
}

run_tests
