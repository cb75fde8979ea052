#!/bin/sh
# gridfire keys, and the use of a key by send and check.
. tests/support/lib.sh

# names_from CODE FORMAT [OPTION...]: of the class list that printf makes of FORMAT.
names_from() {
    # shellcheck disable=SC2059 # the list has escapes
    printf "$2" >"$scratch/class"
    code=$1
    shift 2
    expect_exit "$code" gridfire keys "$@" - <"$scratch/class"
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

test_a_column_is_never_guessed() {
    for heading in 'identifier,github_username,github_id,name' 'Last Name,First Name,Username' 'Student,ID' \
        'First name,Surname,Email address' 'Matrikel,Gruppe' 'No,github_username'; do
        names_from 2 "$heading\\nann,a,b,c\\n"
        assert_equal '' "$out"
        assert_contains "$(echo "$heading" | tr , '\n' | sed 's/^/  /')" "$err"
        assert_contains --column "$err"
    done
    names_from 2 'github_username\nann\n'
    assert_contains 'could be a heading or a name' "$err"
    names_from 2 'Class 3b\nName,Group\nann,a\n'
    assert_contains 'if line 1 is a title' "$err"
    names_from 2 'Class3b,\nName,Group\nann,a\n'
    assert_contains 'stdin:2: this line has 2 cells' "$err"
    names_from 0 'Matrikel\nann\n'
    assert_contains "'matrikel' on line 1 is taken for a name" "$err"
}

test_a_column_is_picked_by_its_heading() {
    for list in 'Student,Login ID\n"Lee, Ann",ann\n"Ray, Bob",bob\n' 'login id\nann\nbob\n' \
        'Notes,Login ID\n"late,\r\n\r\n# said ""ill""",ann\n,bob\n' \
        'Class 3b\n\nAutumn;;\nNo;Login ID;Name\r\n1;ann;\r\n2;bob;Bob Ray\r\n'; do
        names_from 0 "$list" --column 'Login ID'
        assert_equal ann,bob "$names"
        assert_equal '' "$err"
    done
    names_from 2 'Student,ID\nann,1\n' --column Login
    assert_contains '  Student' "$err"
    names_from 2 'ID,Name,id\n1,ann,2\n' --column ID
    assert_contains 'columns 1 and 3 have the same heading' "$err"
    expect_exit 2 gridfire keys --column Name ann
}

test_rows_with_no_name_are_counted() {
    names_from 0 'Student,Login,Points\n,,Manual\n  Points Possible,,100\n"Lee, Ann",ann,\n,,\nTest\n' --column login
    assert_equal ann "$names"
    assert_contains 'passed over 3 rows with nothing in the column of names, the first on line 2' "$err"
}

run_tests
