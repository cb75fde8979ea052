#!/bin/sh
# gridfire check in a CI: private servers, folders, standard input, TAP and JUnit.
. tests/support/lib.sh

# passing FILE [FIRST LINE]
passing() {
    printf '%s\n' "${2:-}" '> INFO' '< OK info ...' >"$1"
}

failing() {
    printf '%s\n' '> NEW robots seed=1' '> # no reply' '> RESIGN' '> INFO' '< OK new ...' \
        '< OK resigned state=won' >"$1"
}

assert_shows_the_failure() {
    assert_contains 'bad.txt:6: mismatch' "$1"
    assert_contains 'expected: OK resigned state=won' "$1"
    assert_contains 'got:      OK resigned state=lost' "$1"
    assert_contains 'command:  RESIGN' "$1"
}

xpath() {
    xmllint --xpath "string($1)" "$scratch/report.xml"
}

test_a_failure_shows_its_command_in_every_form() {
    failing "$scratch/bad.txt"
    expect_exit 1 gridfire check --local --junit "$scratch/report.xml" "$scratch/bad.txt"
    assert_shows_the_failure "$out"
    assert_shows_the_failure "$(xpath //failure)"
    expect_exit 1 gridfire check --local --tap "$scratch/bad.txt"
    assert_shows_the_failure "$out"
    expect_exit 1 prove -e 'gridfire check --local --tap' "$scratch/bad.txt"
    assert_shows_the_failure "$err"
}

# hints_at HINT LINE...
hints_at() {
    hint=$1
    shift
    printf '%s\n' "$@" >"$scratch/slip.txt"
    expect_exit 1 gridfire check --local --timeout 1 "$scratch/slip.txt"
    assert_contains "$hint" "$out"
}

test_the_usual_slips_get_a_hint() {
    hints_at 'nothing has been sent' '< PING' '> OK pong'
    hints_at "put '! rows'" '> OPPONENTS' '< OK opponents'
    hints_at "put '...' after its code" '> STATUS' '< ERR no-game'
    hints_at 'on:       other' '> NEW robots' '< OK new' '@ other' '> STATUS' '< OK status'
    hints_at 'must be the last word' '> NEW robots' '< OK new ... # a comment'
    expect_exit 1 gridfire check --local --update "$scratch/slip.txt"
    assert_contains 'must be the last word' "$out"
    printf '%s\n' '> NEW robots' '> FIRE B3' >"$scratch/slip.txt"
    expect_exit 0 gridfire check --local --update "$scratch/slip.txt"
    assert_contains '1: this NEW has no seed=' "$out"
}

test_each_transcript_has_its_own_server() {
    printf '%s\n' '> INFO' '< OK info * * * * games=0 ...' '> NEW robots' '< OK new ...' >"$scratch/a"
    expect_exit 0 env GRIDFIRE_PORT=none gridfire check --local "$scratch/a" "$scratch/a"
    expect_exit 2 gridfire check --local --port 1 "$scratch/a"
    assert_contains 'none of --host, --port, --unix and --tls' "$err"
}

test_server_options_are_words_and_nothing_is_expanded() {
    # shellcheck disable=SC2016 # it must stay as it is
    folder='a $(b) *;~'
    cp -r tests/opponents "$scratch/$folder"
    cd "$scratch"
    mkdir below
    printf '\357\273\277#Server:  --opponents "%s"\r\n' "$folder" >below/a.txt
    printf '%s\r\n' "# server: --move-time='7'" '> NEW battleship opponent=sniper' '< OK new ...' \
        '> INFO' '< OK info * * * * * * * move_time=7 ...' >>below/a.txt
    expect_exit 0 gridfire check --local below/a.txt
}

refuses_options() {
    passing "$scratch/a.txt" "# server: $1"
    expect_exit 2 gridfire check --local "$scratch/a.txt"
    assert_contains "a.txt:1: '# server:' $2" "$out"
}

test_unusable_server_options_are_refused_only_with_local() {
    refuses_options '--bind 127.0.0.1' 'cannot have --bind'
    refuses_options '--po=0' 'cannot have --bind or --port'
    refuses_options "$(seq -s ' ' 25)" 'can have 24 words'
    refuses_options "$(printf '%09000d' 0)" 'can have 8 KiB'
    refuses_options '--config "a' 'has a quote that is not closed'
    start_server
    expect_exit 0 gridfire check --timeout 5 "$scratch/a.txt"
}

test_a_server_that_does_not_start_fails_only_its_transcript() {
    passing "$scratch/a.txt" '# server: --nonsense'
    passing "$scratch/b.txt" '# server: --help'
    passing "$scratch/c.txt"
    expect_exit 2 gridfire check --local --tap "$scratch"
    assert_contains 'a.txt:1: the server did not start' "$out"
    assert_contains nonsense "$out"
    assert_contains '1 passed, 2 failed' "$out"
    assert_equal '' "$err$(grep -v '^#\|^ok \|^not ok \|^1\.\.3$' "$scratch/out")"
}

test_a_server_that_exits_badly_fails_its_transcript() {
    cp "$BUILD/gridfire" "$scratch"
    cat >"$scratch/gridfired" <<'END'
#!/bin/sh
trap 'kill $!; wait $!; echo "a leak was found" >&2; exit 23' TERM
gridfired "$@" &
wait
END
    chmod +x "$scratch/gridfired"
    passing "$scratch/good.txt"
    failing "$scratch/bad.txt"
    expect_exit 2 "$scratch/gridfire" check --local "$scratch"
    assert_contains 'good.txt:1: the server exited with 23' "$out"
    assert_contains 'server:   a leak was found' "$out"
    assert_shows_the_failure "$out"
    assert_contains 'also:     the server exited with 23' "$out"
}

test_folders_are_searched_in_order() {
    cd "$scratch"
    mkdir -p all/b all/.hidden none
    ln -s .. all/b/loop
    for name in c.TXT b/z.txt a.txt notes.md .hidden/x.txt; do passing "all/$name"; done
    expect_exit 0 gridfire check --local all/
    assert_equal "$(printf 'all/%s: ok\n' a.txt b/z.txt c.TXT && echo 3 passed, 0 failed)" "$out"
    expect_exit 2 gridfire check --local none all
    assert_contains 'none: this folder has no transcript' "$err"
}

test_a_dash_is_standard_input() {
    passing "$scratch/a.txt"
    expect_exit 0 gridfire check --local - <"$scratch/a.txt"
    assert_contains '-: ok' "$out"
}

test_rows_are_passed_over_for_one_reply() {
    printf '%s\n' '> OPPONENTS' '! rows' '< OK opponents ...' '> OPPONENTS' '< OK opponents ...' \
        >"$scratch/a.txt"
    expect_exit 1 gridfire check --local "$scratch/a.txt"
    assert_contains 'a.txt:5: mismatch' "$out"
}

test_rows_are_passed_over_on_one_connection() {
    printf '%s\n' '@ a' '> OPPONENTS' '! rows' '@ b' '> PING' '< OK pong' '@ a' '< OK opponents' \
        '! rows' '@ b' '> OPPONENTS' '< OK opponents' >"$scratch/a.txt"
    expect_exit 1 gridfire check --local "$scratch/a.txt"
    assert_contains 'a.txt:12: mismatch' "$out"
}

test_a_config_file_gets_a_pointer_to_gridfired() {
    expect_exit 2 gridfire check --local scripts/opponents/classic.conf
    assert_contains 'use gridfired --check' "$out"
    expect_exit 2 gridfire --check scripts/opponents/classic.conf
    assert_contains "'gridfired --check FILE'" "$err"
}

test_prove_accepts_the_tap_whatever_the_name() {
    expect_exit 0 prove -e 'gridfire check --local --tap' tests/transcripts/robots.txt \
        tests/transcripts/scripted.txt
    assert_contains 'Result: PASS' "$out"
    mkdir "$scratch/odd"
    failing "$scratch/odd/$(printf 'a \\# TODO # TODO\nok 2.txt')"
    gridfire check --local --tap "$scratch/odd" >"$scratch/tap" || :
    expect_exit 1 prove -e cat "$scratch/tap"
    assert_contains 'Tests: 1 Failed: 1' "$out"
}

test_junit_is_well_formed_whatever_the_bytes() {
    odd=$(printf '<&"]]>\001\033\377\355\240\200\357\277\276\364\220\200\200\303')
    printf '> %s\n< %s\n' 'x<&]]>' "$odd" >"$scratch/a$odd.txt"
    passing "$scratch/é.txt"
    expect_exit 2 gridfire check --local --junit "$scratch/report.xml" "$scratch" "no$odd"
    xmllint --noout "$scratch/report.xml"
    assert_equal '3 1 1' "$(xpath //@tests) $(xpath //@failures) $(xpath //@errors)"
    assert_equal "$scratch/é.txt" "$(xpath '//testcase[2]/@name')"
    assert_contains 'command:  x<&]]>' "$(xpath //failure)"
    assert_contains 'No such file' "$(xpath //error/@message)"
}

test_a_report_that_cannot_be_written_is_an_error() {
    passing "$scratch/a.txt"
    for report in "$scratch/no/report.xml" /dev/full "$scratch/a.txt"; do
        expect_exit 2 gridfire check --local --junit "$report" "$scratch/a.txt"
    done
    expect_exit 0 gridfire check --local "$scratch/a.txt"
}

test_in_a_long_line_the_word_that_differs_is_shown() {
    printf '%s\n' '> NEW battleship' '< OK new ...' '> STATUS' \
        '< OK status game=* id={id} state=playing ...' >"$scratch/long.txt"
    expect_exit 1 gridfire check --local "$scratch/long.txt"
    assert_contains "$(printf 'wanted:   state=playing\n  found:    state=placing')" "$out"
}

test_a_transcript_that_needs_a_private_server_is_skipped_on_another() {
    passing "$scratch/a.txt" '! needs --local for <its> # files'
    passing "$scratch/b.txt" '# server: --debug'
    start_server
    expect_exit 0 gridfire check --junit "$scratch/report.xml" "$scratch"
    assert_contains 'a.txt: skipped: needs --local for <its> # files' "$out"
    assert_contains '1 passed, 0 failed, 1 skipped' "$out"
    assert_equal '1 needs --local for <its> # files' "$(xpath //@skipped) $(xpath //skipped/@message)"
    expect_exit 0 prove -v -e 'gridfire check --tap' "$scratch/a.txt"
    assert_contains 'a.txt # SKIP needs --local for <its>' "$out"
    expect_exit 0 gridfire check --local "$scratch"
    assert_contains '2 passed' "$out"
}

test_a_path_is_from_the_current_folder_or_else_from_the_transcript() {
    mkdir "$scratch/below"
    cp tests/opponents/sniper.conf "$scratch/below/enemy.conf"
    cd "$scratch"
    for option in '--config enemy.conf' '--conf=enemy.conf'; do
        passing below/a.txt "# server: $option"
        expect_exit 0 gridfire check --local below/a.txt
    done
    echo nonsense >enemy.conf
    printf '%s\n' '> NEW battleship' '< OK new ...' >>below/a.txt
    gridfire check --local below/a.txt >result || :
    assert_contains '0 passed, 1 failed' "$(cat result)"
}

test_further_keys_are_passed_over_unless_exact() {
    printf '%s\n' '> NEW robots' '< OK new game=robots id=*' >"$scratch/a.txt"
    expect_exit 0 gridfire check --local "$scratch/a.txt"
    expect_exit 1 gridfire check --local --exact "$scratch/a.txt"
}

# names FORMAT NOTE: a transcript that printf makes of FORMAT fails with that note.
names() {
    # shellcheck disable=SC2059 # it has escapes
    printf "$1" >"$scratch/a.txt"
    assert_contains "$2" "$(gridfire check --unix "$socket" "$scratch/a.txt")"
}

# start_mock FORMAT: a server on $socket that says this on each connection.
start_mock() {
    socket=$scratch/socket
    # shellcheck disable=SC2059 # it has escapes
    printf "$1" >"$socket.lines"
    socat -d -d "UNIX-LISTEN:$socket,fork" "SYSTEM:cat $socket.lines; cat >/dev/null" 2>"$socket.log" &
    started=$!
    wait_until grep -q 'listening on' "$socket.log"
}

test_an_invisible_character_in_a_transcript_is_named() {
    start_on_socket
    names '> PING\n< OK\302\240pong\n' 'a no-break space (U+00A0) at character 3'
    names '> PING\n< OK pong\342\200\213\n' 'a zero-width space (U+200B) at character 8'
    names '> PING\n< OK \303\251\303\274\303\261\342\200\213\n' 'a zero-width space (U+200B) at character 7'
    names '> PING\n< OK p\320\276ng\n' 'a Cyrillic letter (U+043E) at character 5'
    names '> PING\n< OK\240pong\n' 'the byte 0xA0, which is not UTF-8'
    names '> PI\302\255NG\n< OK pong\n' 'a soft hyphen (U+00AD)'
    names '> PING\n\357\273\277< OK pong\n' 'a byte-order mark (U+FEFF) at character 1'
}

test_an_invisible_character_in_a_reply_is_named() {
    start_mock 'OK\tpong\r\r\n'
    names '< OK pong\n' 'a tab (U+0009) at character 3'
    names '< OK pong\n' 'a carriage return (U+000D) at character 8'
}

test_another_greeting_is_shown() {
    start_mock '# Hello.\n# Have fun.\n'
    echo '< # Welcome ...' >"$scratch/a.txt"
    expect_exit 1 gridfire check --unix "$socket" --timeout 1 "$scratch/a.txt"
    assert_contains "$(printf 'got:      # Hello.\n  got:      # Have fun.')" "$out"
    assert_lacks 'does not answer' "$out"
}

test_a_server_with_no_greeting_and_short_ids_can_be_recorded() {
    start_mock 'OK new game=robots id=1\nOK miss cell=A1\nOK resumed id=1\n'
    printf '%s\n' 'NEW robots' 'FIRE A 1' 'RESUME 1' >"$scratch/commands"
    gridfire check --unix "$socket" --record "$scratch/commands" >"$scratch/a.txt"
    assert_equal "$(printf '> %s\n' 'NEW robots seed=1' 'FIRE A 1' 'RESUME {id}')" \
        "$(grep '^>' "$scratch/a.txt")"
    expect_exit 0 gridfire check --unix "$socket" "$scratch/a.txt"
}

run_tests
