# shellcheck shell=sh
# For the shell tests of the data file, which they keep at $data.
. tests/support/lib.sh

serve() {
    data=$scratch/folder/games.db
    mkdir -p "$scratch/folder"
    start_server --data "$data"
}

add_game() {
    gridfire send 'NEW robots' >/dev/null
}

has_games() {
    assert_contains " games=$1 " "$(gridfire send INFO)"
}

logs() {
    wait_until grep -q -e "$1" "$scratch/log"
}

# churn COUNT: that many commits, to one more game.
churn() (
    . clients/gridfire.sh
    gf_connect
    gf_send 'NEW robots seed=2' >/dev/null
    for _ in $(seq "$1"); do
        gf_send 'FIRE A1' >/dev/null
    done
    gf_close
)
