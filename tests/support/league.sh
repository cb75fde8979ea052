# shellcheck shell=sh
# For the shell tests of the clients that show a league's standings.
. tests/support/lib.sh

# short_match ANNS-SHOT BOBS-SHOT: each has one ship, which a shot at A1 sinks.
short_match() {
    gridfire send 'NEW battleship league=cup name=ann fleet=1' 'PLACE A A1' "FIRE $1" >/dev/null &
    gridfire send 'NEW battleship league=cup name=bob fleet=1' 'PLACE A A1' "FIRE $2" >/dev/null
    wait $!
}

# Ann wins three, draws one and loses two, so that no column can pass for another. Each player's
# rank, name, rating, error, games, wins, draws and losses are left in $table.
play_an_uneven_league() {
    for _ in 1 2 3; do short_match A1 B2; done
    short_match A1 A1
    for _ in 1 2; do short_match B2 A1; done
    table=$(gridfire send 'STANDINGS cup' | sed -n 's/[a-z]*=//g; s/^ROW //p')
    assert_equal '1 ann 6 3 1 2 2 bob 6 2 1 3' "$(echo "$table" | cut -d ' ' -f 1,2,5- | xargs)"
}

# screen_has_table HEADING ROWS: the two rows, with their columns one blank apart.
screen_has_table() {
    [ "$(screen_text | tr -d '>' | awk '{ $1 = $1 } /^Rank / { rows = 3 } rows-- > 0')" = "$1
$2" ]
}
