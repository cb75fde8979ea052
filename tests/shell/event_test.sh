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
    sh -ec "$(block 'ADMIN pause')" >/dev/null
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

    wait_until league_has matches -ge 60
    kill -s KILL "$doomed"
    wait_until league_has matches -ge 120
    told=$(gridfire send 'MATCHES league=cup limit=1000' | grep state=over)
    keep_port
    kill_server
    serve --port "$GRIDFIRE_PORT"
    assert_equal "$told" "$(gridfire send 'MATCHES league=cup limit=1000' | grep -Fx "$told")"
    wait_until league_has matches -ge 300

    start_player ann "$BUILD/bots/hunter"
    players="$players $!"
    sh -ec "$(block 'ADMIN close')" >/dev/null
    for player in $players; do wait "$player" || fail "a player exited with $?" "$(tail -n 3 ./*/out)"; done
    wait_until league_has playing = 0
    assert_equal 8 "$(from_standings | wc -l)"
    assert_equal "$(from_matches)" "$(from_standings)"
    total=$(gridfire send 'STANDINGS league=cup' | sed -n 's/.* matches=//p')
    wait_until grep -q "\"matches\":$total" standings.html
    cut -d ' ' -f 2 players.txt >keys
    expect_exit 1 grep -rlFf keys log event.db* standings.html ./*/out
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

# tunnel WORDS FROM TO: that socat, listening on a free port, which is left in $port.
tunnel() {
    : >"$2.log"
    in_background "$(block "$1" | sed "s/socat/& -d -d/; s/:$2,/:0,/; s/^\(.*OPENSSL-LISTEN:0\)/\1,bind=127.0.0.1/; $3") 2>$2.log"
    wait_until grep -q 'listening on' "$2.log"
    port=$(sed -n 's/.*listening on.*://p' "$2.log" | head -n 1)
}

test_the_recipe_for_tls_works_and_refuses_an_impostor() {
    prepare ann
    sh -ec "$(block 'openssl req')" 2>/dev/null
    tunnel OPENSSL-LISTEN 7511 "s/:7510/:$GRIDFIRE_PORT/"
    secure="s/\$server:7511/127.0.0.1:$port/"
    tunnel TCP-LISTEN 7512 "$secure"
    expect_exit 0 gridfire send --port "$port" --key-file organiser.key 'ADMIN connections'
    assert_contains login=organiser "$out"
    mkdir other
    cd other
    sh -ec "$(block 'openssl req')" 2>/dev/null
    tunnel TCP-LISTEN 7512 "$secure"
    expect_exit 2 gridfire send --port "$port" --key-file ../organiser.key 'ADMIN connections'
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
