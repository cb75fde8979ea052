# shellcheck shell=sh
# For the shell tests of the clients that show a league's standings.
. tests/support/lib.sh

# short_match ANNS-SHOT BOBS-SHOT [ANN BOB]: each has one ship, which a shot at A1 sinks.
short_match() {
    as_player "${3:-ann}" 'NEW battleship league=cup fleet=1' 'PLACE A A1' "FIRE $1" &
    as_player "${4:-bob}" 'NEW battleship league=cup fleet=1' 'PLACE A A1' "FIRE $2"
    wait $!
}

# as_player NAME NEW COMMAND...: logs in if there is a key for that name.
as_player() {
    key=$scratch/$1.key new="$2 name=$1"
    shift 2
    set -- "$new" "$@"
    [ ! -e "$key" ] || set -- --key-file "$key" "$@"
    gridfire send "$@" >/dev/null
}

# start_league 'NAME...' [OPTION...]: a server with those players, and an admin for `organise`.
start_league() {
    for who in $1; do gridfire keys "$who" >"$scratch/$who.key"; done
    gridfire keys --admin boss >"$scratch/boss.key"
    cat "$scratch"/*.key >"$scratch/players"
    shift
    start_server --players "$scratch/players" "$@"
}

# organise ACTION...
organise() {
    for action; do gridfire send --key-file "$scratch/boss.key" "ADMIN $action" >/dev/null; done
}

# Ann and cy have each beaten bob, and have yet to meet.
# shellcheck disable=SC2120 # the server's options are optional
begin_a_round_robin() {
    start_league 'ann bob cy' "$@"
    organise 'create cup fleet=1 each=1 until=2099-05-17T18:00Z' 'resume cup'
    short_match A1 B2 ann bob
    short_match A1 B2 cy bob
}

# page_data FILTER [PAGE]: what jq finds in the report of $scratch/page.html.
page_data() {
    sed -n 's/.*<script type="application\/json"[^>]*>\([^<]*\).*/\1/p' "${2:-$scratch/page.html}" |
        jq -ner "input | ($1)"
}

# Ann wins three, draws one and loses two, so that no column can pass for another. Each player's
# rank, name, rating, error, games, wins, draws and losses are left in $table.
play_an_uneven_league() {
    for _ in 1 2 3; do short_match A1 B2; done
    short_match A1 A1
    for _ in 1 2; do short_match B2 A1; done
    table=$(gridfire send 'STANDINGS cup' | sed -n 's/ points=.*//; s/[a-z]*=//g; s/^ROW //p')
    assert_equal '1 ann 6 3 1 2 2 bob 6 2 1 3' "$(echo "$table" | cut -d ' ' -f 1,2,5- | xargs)"
}

# screen_has_table HEADING ROWS: the rows, with their columns one blank apart.
screen_has_table() {
    [ "$(screen_text | tr -d '>' | awk -v count="$(echo "$2" | wc -l)" \
        '{ $1 = $1 } /^Rank / { rows = count + 1 } rows-- > 0')" = "$1
$2" ]
}
