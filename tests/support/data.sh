# shellcheck shell=sh
# For the shell tests of the data file, which they keep at $data.
. tests/support/lib.sh

# No test cuts the power, and some commit thousands of times.
serve() {
    data=$scratch/folder/games.db
    mkdir -p "$scratch/folder"
    start_server --data "$data" --no-sync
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

# churn COUNT: that many commits, to one more game. A transcript waits for each reply, so no two
# moves share a commit.
churn() {
    {
        printf '> MODE script\n< OK mode ...\n> NEW robots seed=2\n< OK new ...\n'
        yes '> FIRE A1
< OK ...' | head -n $((2 * $1))
    } >"$scratch/churn"
    gridfire check "$scratch/churn" >&2
}
