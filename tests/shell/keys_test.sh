#!/bin/sh
# gridfire keys, and the use of a key by send and check.
. tests/support/lib.sh

# names_from CODE FORMAT: of the class list that printf makes of FORMAT.
names_from() {
    # shellcheck disable=SC2059 # the list has escapes
    printf "$2" >"$scratch/class"
    expect_exit "$1" gridfire keys - <"$scratch/class"
    names=$(echo "$out" | cut -d ' ' -f 1 | paste -sd , -)
}

start_with_players() {
    { gridfire keys --admin boss; printf '%s\n' 'ann back\n%slash'; } >"$scratch/players"
    head -n 1 "$scratch/players" >"$scratch/boss.key"
    start_server --players "$scratch/players" --require-login
    export GRIDFIRE_NAME=ann GRIDFIRE_KEY='back\n%slash'
}

test_keys_are_long_and_all_differ() {
    seq 200 | gridfire keys - | cut -d ' ' -f 2 >"$scratch/keys"
    assert_equal 200 "$(sort -u "$scratch/keys" | grep -c '^[0-9a-hjkmnp-tv-z]\{26\}$')"
    assert_equal 32 "$(fold -w 1 "$scratch/keys" | sort -u | wc -l)"
    assert_equal 'ann admin' "$(gridfire keys --admin Ann | cut -d ' ' -f 1,3)"
}

test_a_file_of_keys_is_made_private() {
    umask 022
    gridfire keys ann >"$scratch/new"
    echo '# the class' >"$scratch/old"
    gridfire keys bob >>"$scratch/old"
    assert_equal '600 600' "$(stat -c %a "$scratch/new" "$scratch/old" | paste -sd ' ' -)"
    assert_equal 2 "$(wc -l <"$scratch/old")"
}

test_what_is_no_file_keeps_its_mode() {
    mkfifo -m 644 "$scratch/fifo"
    gridfire keys ann 1<>"$scratch/fifo"
    assert_equal 644 "$(stat -c %a "$scratch/fifo")"
}

test_a_class_list_is_read_as_it_was_saved() {
    for list in 'ann\nbob' '\357\273\277Name\r\n\r\n"Ann"\r\n  bob \r\n' 'Student name\rann\rbob\r' \
        'No;Name;Group\n1;ann;a\n2;"bob";b\n;;\n' '"Full name",\nann,\nbob,\n'; do
        names_from 0 "$list"
        assert_equal ann,bob "$names"
    done
}

test_every_bad_name_is_told_and_nothing_is_printed() {
    names_from 2 'bob\nAnn Lee\n\nZo\303\253\nBOB\n'
    assert_equal '' "$out"
    assert_contains "line 2: 'Ann Lee' cannot be a name" "$err"
    assert_contains 'try ann_lee' "$err"
    assert_contains 'try zoe' "$err"
    assert_contains "line 5: 'BOB' is also line 1" "$err"
    assert_contains 'try bob2' "$err"
    names_from 2 'Name\n'
    assert_contains 'no names' "$err"
}

test_send_logs_in_silently_before_it_resumes() {
    start_with_players
    expect_exit 0 gridfire send 'NEW robots'
    id=$(echo "$out" | sed 's/.* id=\([a-z0-9]*\).*/\1/')
    expect_exit 0 gridfire send --resume "$id" STATUS
    assert_equal 'OK status' "$(echo "$out" | cut -d ' ' -f 1,2)"
    expect_exit 0 gridfire send --key-file "$scratch/boss.key" 'ADMIN pause cup'
    expect_exit 1 env GRIDFIRE_KEY=wrong gridfire send INFO
    assert_equal '' "$out"
    assert_contains 'ERR denied' "$err"
}

test_a_key_is_not_recorded() {
    start_server
    printf 'NEW robots\n  login ann sesame\n' >"$scratch/commands"
    expect_exit 2 gridfire check --record "$scratch/commands"
    assert_contains LOGIN "$err"
    assert_lacks sesame "$out$err"
}

test_a_sheet_without_a_known_heading_is_told_so() {
    printf 'Nickname\nann\n' | gridfire keys - | cut -d ' ' -f 1 >"$scratch/names"
    assert_equal ann "$(cat "$scratch/names")"
    printf 'Class 3b,autumn\nJ\303\266rg,1\n' >"$scratch/sheet"
    expect_exit 2 gridfire keys - <"$scratch/sheet"
    assert_contains 'has no heading such as Name' "$err"
    assert_contains "'Jörg 1' cannot" "$err"
}

run_tests
