#!/bin/sh
# Holds an event with the commands of server/EVENTS.md, but on free ports.
. tests/support/lib.sh

page=$PWD/server/EVENTS.md
bots=$PWD/clients/bots

# block WORDS: the page's block of shell that has those words.
block() {
    awk -v words="$1" '/^```sh$/ { text = ""; inside = 1; next }
        /^```$/ && inside && index(text, words) { printf "%s", text; found = 1; exit }
        /^```$/ { inside = 0 } { text = text $0 "\n" } END { exit !found }' "$page"
}

# in_background COMMAND: its pid is left in $!, and it ends with the test.
in_background() {
    sh -c "exec $1" &
    started="${started:-} $!"
}

serve() {
    # shellcheck disable=SC2046 # a list of options
    start_server $(block --require-login | cut -d ' ' -f 2-) "$@"
}

prepare() {
    cd "$scratch"
    printf '%s\r\n' "$@" >class.txt
    sh -ec "$(block 'gridfire keys')"
    serve
    assert_lacks warning "$(cat log)"
}

# start_player NAME BOT
start_player() {
    mkdir -p "$1"
    grep -i "^$1 " players.txt >"$1/my.key"
    ln -sf "$2" "$1/bot"
    in_background "env -C $1 $(block 'gridfire connect') >>$1/out 2>&1"
}

league_has() {
    test "$(gridfire send LEAGUES | sed -n "1s/.* $1=\([0-9]*\).*/\1/p")" "$2" "$3"
}

# The table that the matches give, and the one that the server gives.
from_matches() {
    before=''
    while [ "$before" != ' before=-' ]; do
        gridfire send "MATCHES league=cup limit=100$before" >page
        cat page
        before=" before=$(sed -n 's/^OK.* next=//p' page)"
    done | awk -F '[ =]' '$1 == "ROW" {
            won[$7] += $11 == "first"; lost[$7] += $11 == "second"; drew[$7] += $11 == "-"
            won[$9] += $11 == "second"; lost[$9] += $11 == "first"; drew[$9] += $11 == "-" }
        END { for (name in won) print name, won[name], drew[name], lost[name] }' | sort
}

from_standings() {
    sh -c "$(block STANDINGS)" | awk -F '[ =]' '$1 == "ROW" { print $5, $13, $15, $17 }' | sort
}

test_an_event_survives_a_dead_bot_and_a_dead_server() {
    prepare Ann bob cy dee eve fay gus hal
    sh -ec "$(block 'ADMIN create')" >/dev/null
    players=''
    for name in bob cy dee eve fay; do
        start_player "$name" "$BUILD/bots/hunter"
        players="$players $!"
    done
    start_player gus "$bots/hunter.sh"
    players="$players $!"
    start_player hal "$bots/hunter.py"
    players="$players $!"
    start_player ann "$BUILD/bots/hunter"
    doomed=$!
    in_background "$(block 'gridfire watch')"
    wait_until league_has waiting = 8
    sh -ec "$(block 'ADMIN resume')" >/dev/null
    assert_contains 'OK watch match=1 ' "$(gridfire send 'WATCH match=1')"

    # While ann is stopped the league cannot end, however quick the others are.
    wait_until league_has matches -ge 20
    kill -s KILL "$doomed"
    wait_until league_has matches -ge 60
    told=$(gridfire send 'MATCHES league=cup limit=1000' | grep state=over)
    keep_port
    kill_server
    serve --port "$GRIDFIRE_PORT"
    start_player ann "$BUILD/bots/hunter"
    players="$players $!"
    assert_equal "$told" "$(gridfire send 'MATCHES league=cup limit=1000' | grep -Fx "$told")"

    for player in $players; do wait "$player" || fail "a player exited with $?" "$(tail -n 3 ./*/out)"; done
    wait_until league_has left = 0
    sh -c "$(block STANDINGS)" >table
    assert_equal 8 "$(grep -c ' games=70 ' table)"
    assert_equal "$(from_matches)" "$(from_standings)"
    assert_contains " state=closed matches=280 ranked_by=points each=10 until=- left=0 winner=$(
        sed -n 's/^ROW rank=1 name=\([a-z]*\) .*/\1/p' table | paste -s -d , -)" "$(cat table)"
    wait_until grep -q '"matches":280' standings.html
    cut -d ' ' -f 2 players.txt >keys
    expect_exit 1 grep -rlFf keys log event.db* standings.* ./*/out
}

test_the_log_has_the_forfeits_the_rulings_and_the_winner() {
    prepare ann bob cy
    gridfire send --key-file organiser.key 'ADMIN create cup move_time=1 each=3'
    for name in bob cy; do
        expect_exit 1 gridfire send "LOGIN $(grep "^$name " players.txt)" 'NEW battleship league=cup wait=0'
    done
    start_player ann "$BUILD/bots/hunter"
    gridfire send --key-file organiser.key 'ADMIN disqualify cup cy' 'ADMIN resume cup'
    wait_until grep -q ' is over' log
    assert_equal 'admin organiser: disqualified cy in league cup
league cup: bob is absent, and forfeits
league cup is over, and won by ann' "$(grep 'league cup' log | cut -d ' ' -f 3-)"
    gridfire send --key-file organiser.key 'ADMIN disqualify cup ann'
    wait_until grep -q 'league cup is over, and won by nobody' log
}

# In that table, a connection whose timer is of kind 02 has keep-alive probes.
test_the_link_of_a_player_who_waits_is_probed() {
    [ -r /proc/net/tcp ] || machine_lacks /proc/net/tcp
    prepare ann bob
    gridfire send --key-file organiser.key 'ADMIN create cup each=1'
    start_player ann "$BUILD/bots/hunter"
    wait_until grep -Eq "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$GRIDFIRE_PORT") [^ ]+ 01 [^ ]+ 02:" /proc/net/tcp /proc/net/tcp6
}

test_a_search_for_a_players_matches_goes_on_from_page_to_page() {
    prepare ann
    expect_exit 0 gridfire send --key-file organiser.key 'ADMIN create cup'
    stop_server
    sqlite3 event.db "INSERT INTO matches SELECT value, 'cup', 'a', iif(value IN (7, 7001), 'ann', 'b'),
        NULL, 0, 'sunk', '' FROM generate_series(1, 12000)"
    serve
    expect_exit 0 gridfire send 'MATCHES cup name=ann' 'MATCHES cup name=ann before=7001' \
        'MATCHES cup name=ann before=2001'
    assert_equal 'ROW match=7001
OK matches count=1 next=7001
OK matches count=0 next=2001
ROW match=7
OK matches count=1 next=-' "$(echo "$out" | sed 's/ state=.*//')"
}

test_a_deleted_leagues_matches_leave_the_file() {
    prepare ann
    expect_exit 0 gridfire send --key-file organiser.key 'ADMIN create cup'
    stop_server
    sqlite3 event.db "INSERT INTO matches SELECT value, iif(value % 3, 'cup', 'other'), 'a', 'b',
        NULL, 0, 'sunk', '' FROM generate_series(1, 3000)" \
        "INSERT INTO replays (number, game) SELECT number, 'battleship' FROM matches"
    serve
    expect_exit 0 gridfire send --key-file organiser.key 'ADMIN delete cup' 'MATCHES cup'
    assert_contains 'OK matches count=0 ' "$out"
    kill_server
    serve
    wait_until sh -c "sqlite3 event.db 'SELECT count(*) FROM replays' | grep -x 1000"
    assert_equal 'other|1000' "$(sqlite3 event.db 'SELECT league, count(*) FROM matches GROUP BY 1')"
}

test_admin_reload_reads_the_players_again() {
    prepare ann
    gridfire keys late | tee -a players.txt >late.key
    expect_exit 0 gridfire send --key-file organiser.key 'ADMIN reload'
    assert_contains 'OK reloaded players=3' "$out"
    expect_exit 0 gridfire send --key-file late.key 'NEW robots'
    gridfire keys --admin organiser >players.txt
    gridfire send --key-file organiser.key 'ADMIN reload' >answer 2>&1 || :
    assert_contains 'ERR kicked' "$(cat answer)"
    expect_exit 0 gridfire send --key-file players.txt 'ADMIN bars'
}

test_sighup_reads_the_players_again() {
    prepare ann
    gridfire keys late | tee -a players.txt >late.key
    expect_exit 1 gridfire send --key-file late.key 'NEW robots'
    kill -s HUP "$server"
    wait_until gridfire send --key-file late.key 'NEW robots'
    echo 'no-key' >>players.txt
    kill -s HUP "$server"
    wait_until grep -q ' error players.txt:4: the key is missing' log
    expect_exit 0 gridfire send --key-file late.key 'NEW robots'
    expect_exit 1 gridfired --port 0 --players players.txt
    chmod 640 late.key
    stop_server
    start_server --players late.key
    assert_contains ' warning others can read the keys' "$(cat log)"
}

test_a_bar_outlives_a_restart_and_so_does_lifting_one() {
    prepare ann bob
    expect_exit 0 gridfire send --key-file organiser.key 'ADMIN bar ann' 'ADMIN bar bob' 'ADMIN unbar bob'
    kill_server
    serve
    expect_exit 1 gridfire send "LOGIN $(grep '^ann ' players.txt)"
    assert_contains 'ERR denied ' "$out"
    expect_exit 0 gridfire send "LOGIN $(grep '^bob ' players.txt)"
}

run_tests
