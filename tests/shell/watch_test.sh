#!/bin/sh
# gridfire watch: in a real terminal, and as a page.
. tests/support/league.sh

# watch_screen [OPTION...], with the variables in $setting
watch_screen() {
    open_screen watch "env -u NO_COLOR TERM=xterm LC_ALL=C.UTF-8 ${setting:-} gridfire watch $*"
}

# enter NAME COMMAND...: joins $league with a fleet in the top left corner.
enter() {
    who=$1
    shift
    gridfire send "NEW battleship league=${league:-cup} name=$who" 'PLACE A A1 across' \
        'PLACE B B1 across' 'PLACE F C1 across' 'PLACE S D1 across' 'PLACE M E1 across' "$@" \
        >"$scratch/$who"
}

is_waiting() {
    gridfire send LEAGUES | grep "league=${league:-cup} .*waiting=1"
}

# two_rounds FIRST SECOND [COMMAND]: the first sinks a ship, and the second misses twice.
two_rounds() {
    enter "$1" 'FIRE E1' 'FIRE E2' &
    first=$!
    wait_until is_waiting
    enter "$2" 'FIRE J9' 'FIRE J10' "${3:-STATUS}"
    wait "$first"
}

has_colour() {
    terminal capture-pane -e -p -t "$screen" | grep -q "$(printf '\033')\[[34][0-7]m"
}

screen_shows_marked() {
    screen_text | grep ">   - $1  *few-matches  *1  *1  *0  *0"
}

page_has() {
    grep -F -- "$1" "$scratch/page.html"
}

test_it_finds_the_league_and_shows_a_match_to_its_end() {
    start_server
    watch_screen
    see 'There is no league on this server yet'
    two_rounds ann bob RESIGN
    see 'League cup'
    see 'Match 1: ann wins by resignation after 2 rounds'
    see 'open, 1 match'
    wait_until screen_shows_marked ann
    see 'Afloat: 4 of 5'
    see 'E2  sank M'
    screen_text | grep -q 'E  M M .* E  m m ' || fail 'the fleets are wrong:' "$(screen_text)"
    has_colour
    terminal resize-window -t watch -x 160 -y 45
    see 'm     m'
    terminal resize-window -t watch -x 60 -y 20
    see 'Window too small'
    press q
    see '[exit 0]'
}

# by_rules RULES NAME COMMAND...
by_rules() {
    rules=$1 who=$2
    shift 2
    gridfire send "NEW battleship league=cup name=$who $rules" 'PLACE A A1 across' \
        'PLACE B C1 across' "$@" >"$scratch/$who"
}

test_it_plays_back_salvos_on_the_largest_board() {
    start_server
    by_rules 'size=26 fleet=2,2 turn=salvo' ann 'FIRE A1 A2' 'FIRE C1 C2' &
    first=$!
    wait_until is_waiting
    by_rules 'size=26 fleet=2,2 turn=salvo' bob 'FIRE Z25 Z26' 'FIRE A26'
    wait "$first"
    watch_screen
    see 'ann wins after 2 rounds, with size=26 fleet=2,2 turn=salvo'
    see 'Afloat: 0 of 2'
    see 'A aa·'
    see '·oo'
    wait_until screen_shows_marked ann
}

test_it_plays_back_runs_of_hits() {
    start_server
    by_rules 'fleet=2,2 turn=again' ann 'FIRE J1' &
    first=$!
    wait_until is_waiting
    by_rules 'fleet=2,2 turn=again' bob 'FIRE A1' 'FIRE A2' 'FIRE J10'
    wait "$first"
    watch_screen --match 1
    see 'Match 1: round 1'
    see 'A1  hit'
    see 'A2  sank A'
    see 'J10 miss'
}

test_a_stalled_match_hides_its_fleets_and_gives_way() {
    start_server
    two_rounds ann bob RESIGN
    two_rounds cy di
    setting='NO_COLOR=1 LC_ALL=C' watch_screen --league CUP
    see 'Match 2: round 2'
    see 'X X . .'
    assert_lacks 'A A A' "$(screen_text)"
    if has_colour; then fail 'NO_COLOR was ignored'; fi
    see 'Match 1'
}

test_it_begins_with_a_given_match_and_skips() {
    start_server
    two_rounds ann bob
    two_rounds cy di RESIGN
    league=other two_rounds ed flo
    watch_screen --match 1
    see 'Match 1: round 2'
    see 'League cup'
    press n
    see 'Match 2: cy wins'
    open_screen missing 'gridfire watch --match 9'
    see '[exit 1]'
}

test_a_given_match_may_not_have_begun() {
    start_server
    enter ann &
    wait_until is_waiting
    enter bob
    wait $!
    watch_screen --match 1
    see 'Waiting for the first round of match 1'
    gridfire send --resume "$(sed -n 's/^OK new.* id=\([^ ]*\).*/\1/p' "$scratch/bob")" RESIGN >/dev/null
    see 'Match 1: ann wins by resignation after 0 rounds'
}

test_long_standings_turn_their_page_and_matches_follow_each_other() {
    start_server
    for pair in 1 2 3 4 5; do two_rounds "a$pair" "b$pair" RESIGN; done
    watch_screen --league cup
    see 'Page 1 of 2'
    see 'Match 5: a5 wins'
    see 'Page 2 of 2'
    see 'Match 4'
}

test_the_screen_outlives_a_server_that_forgets() {
    start_server
    two_rounds ann bob RESIGN
    watch_screen --league cup
    see 'Match 1: ann wins'
    keep_port
    kill_server
    see 'Reconnecting'
    start_server --port "$GRIDFIRE_PORT"
    two_rounds cy di RESIGN
    see 'Match 1: cy wins'
    assert_lacks Reconnecting "$(screen_text)"
    kill -s STOP "$server"
    press n q
    see '[exit 0]'
    kill -s CONT "$server"
}

test_the_page_is_kept_up_to_date_across_a_restart() {
    start_server --data "$scratch/data"
    two_rounds ann bob RESIGN
    umask 022
    open_screen page "gridfire watch --league cup --html '$scratch/page.html' </dev/null"
    wait_until page_has '"state":"open","matches":1'
    page_data .live >/dev/null
    assert_equal 644 "$(stat -c %a "$scratch/page.html")"
    keep_port
    kill_server
    see 'trying again'
    wait_until page_data '.gone_since <= .written and .matches == 1'
    start_server --data "$scratch/data" --port "$GRIDFIRE_PORT"
    two_rounds cy di RESIGN
    wait_until page_has '"name":"cy"'
    see 'the server is back'
    assert_equal 'null 2' "$(page_data '"\(.gone_since) \(.pairs | length)"')"
}

test_once_writes_one_page() {
    start_server
    two_rounds ann bob RESIGN
    umask 027
    expect_exit 0 gridfire watch --html "$scratch/page.html" --once
    assert_contains '"league":"cup"' "$(page_has '"name":"ann","rank":1')"
    assert_equal 640 "$(stat -c %a "$scratch/page.html")"
    expect_exit 2 gridfire watch --html "$scratch/none/page.html"
    assert_contains 'cannot write' "$err"
}

test_what_cannot_work_is_refused() {
    start_server
    expect_exit 2 gridfire watch
    assert_contains '--html FILE' "$err"
    expect_exit 2 gridfire watch --once
    assert_contains '--once needs --html' "$err"
    expect_exit 2 gridfire watch --html "$scratch/both" --csv "$scratch/both"
    assert_contains 'a file each' "$err"
    expect_exit 2 gridfire watch --csv "$scratch/none/sheet.csv"
    assert_contains 'cannot write' "$err"
    expect_exit 2 gridfire watch --league 'a b' --html "$scratch/page.html"
    assert_contains '--league takes' "$err"
    expect_exit 1 gridfire watch --league typo --once --csv /dev/stdout
    assert_contains 'no league typo' "$err"
    keep_port
    stop_server
    expect_exit 2 gridfire watch --html "$scratch/page.html"
    assert_contains 'cannot connect' "$err"
}

test_the_sheet_of_a_rating_league_has_the_rating_first() {
    start_server
    play_an_uneven_league
    expect_exit 0 gridfire watch --once --csv /dev/stdout
    assert_contains name,rank,rating,error,points,games, "$out"
    assert_contains "\"ann\",1,$(echo "$table" | head -n 1 | cut -d ' ' -f 3,4 | tr ' ' ,),3.50,6," "$out"
}

table_without_games() {
    echo "$table" | cut -d ' ' -f 1-4,6-
}

test_the_screen_has_each_figure_of_the_standings_under_its_heading() {
    start_server
    play_an_uneven_league
    watch_screen --league cup
    wait_until screen_has_table 'Rank Name Rating +/- Games Wins Draws Losses' "$table"
}

test_the_page_has_each_figure_of_the_standings_under_its_name() {
    start_server
    play_an_uneven_league
    expect_exit 0 gridfire watch --league cup --html "$scratch/page.html" --once
    assert_equal "$(table_without_games)" \
        "$(page_data '.bots[] | "\(.rank) \(.name) \(.rating) \(.error) \(.wins) \(.draws) \(.losses)"')"
}

test_the_screen_follows_a_round_robin_to_its_winner() {
    begin_a_round_robin
    watch_screen --league cup
    see '1 match is left. It closes on 2099-05-17 at 18:00:00 UTC.'
    wait_until screen_has_table 'Rank Name Points Left Games Wins Draws Losses' '1 ann 1.0 1 1 1 0 0
1 cy 1.0 1 1 1 0 0
3 bob 0.0 0 2 0 0 2'
    see 'Match 2: cy wins'
    organise 'abort match=2'
    see 'Match 2: aborted after 1 round'
    assert_lacks REPLAY "$(screen_text)"
    organise 'disqualify cup cy' 'close cup'
    see 'The winner is ann.'
    see 'League cup  REPLAY'
    see ' disqualified '
}

publish_once() {
    expect_exit 0 gridfire watch --league cup --once --html "$scratch/page.html" "$@"
}

# shellcheck disable=SC2016 # $all is a variable of jq
cross_table() {
    page_data '.bots as $all | [.pairs[] |
        "\($all[.first].name)-\($all[.second].name) \(.wins)\(.draws)\(.losses)"] | join(" ")'
}

test_the_page_and_the_sheet_have_the_whole_event() {
    begin_a_round_robin
    short_match A1 A1 ann cy
    organise 'close cup'
    publish_once --csv "$scratch/sheet.csv"
    assert_equal 'The winners are ann and cy.' "$(page_data .outlook)"
    assert_equal 'ann-cy 010 ann-bob 100 cy-bob 100' "$(cross_table)"
    assert_equal 'a draw after 1 round.|cy wins after 1 round.|ann wins after 1 round.' \
        "$(page_data '[.latest[].game.ending] | join("|")')"
    assert_equal 'name,rank,points,games,wins,draws,losses,left,remark
"ann",1,1.50,2,1,1,0,0,winner
"cy",1,1.50,2,1,1,0,0,winner
"bob",3,0.00,2,0,0,2,0,' "$(tr -d '\r' <"$scratch/sheet.csv" | cut -d , -f 1-3,6-)"
    organise 'disqualify cup cy'
    expect_exit 0 gridfire watch --once --csv /dev/stdout
    assert_contains '"cy",3,0.00,,,0,0,0,0,0,disqualified' "$out"
}

test_a_replay_has_each_shot_in_its_round_under_any_rules() {
    start_server
    for rules in classic russian salvo; do
        gridfire connect --league "$rules" --rules "$rules" --name ann --games 1 -- @hunter >/dev/null &
        gridfire connect --league "$rules" --rules "$rules" --name bob --games 1 -- @random >/dev/null
        wait $!
        publish_once --league "$rules"
        gridfire send "WATCH $(page_data '.latest[0].number')" >"$scratch/told"
        assert_equal "$(sed -n 's/^ROW round=\([0-9]*\) cell=\([^ ]*\) result=\([a-z]*\).*/\1 \2 \3/p' "$scratch/told")" \
            "$(page_data '.latest[0].game.sides[0].shots[] | "\(.round) \(.cell) \(.result)"' | cut -d ' ' -f 1-3)"
        assert_equal "$(grep -o 'enemy_cell=[A-Z][^ ]*' "$scratch/told" | cut -d = -f 2 | paste -s -d , -)" \
            "$(page_data '[.latest[0].game.sides[1].shots[].cell] | join(",")')"
    done
}

# relay FILTER: starts a relay on $relay. What clients send goes to $scratch/sent, and replies go through sed.
relay() {
    printf 'tee -a "%s" | socat - TCP:127.0.0.1:%s | sed -u "%s"\n' "$scratch/sent" "$GRIDFIRE_PORT" "$1" \
        >"$scratch/relay"
    socat -d -d TCP-LISTEN:0,bind=127.0.0.1,nodelay "EXEC:sh $scratch/relay" 2>"$scratch/relay.log" &
    started="${started:-} $!"
    wait_until grep -q 'listening on' "$scratch/relay.log"
    relay=$(sed -n 's/.*listening on.*://p' "$scratch/relay.log")
}

test_only_what_has_changed_is_asked_for_again() {
    start_league 'ann bob cy di'
    short_match A1 B2 ann bob
    short_match A1 B2 cy di
    relay ''
    gridfire watch --port "$relay" --league cup --html "$scratch/page.html" &
    started="$started $!"
    wait_until page_data '.matches == 2'
    organise 'abort match=2'
    wait_until page_data '.matches == 1 and .latest[0].game.ending == "aborted after 1 round."'
    assert_equal 'ann-bob 100' "$(cross_table)"
    wait_until awk '/match=2/ { count++ } END { exit count < 2 }' "$scratch/sent"
    assert_equal '1 1 2' "$(for asked in name=ann match=1 match=2; do grep -c "$asked" "$scratch/sent"; done | xargs)"
}

test_a_deleted_league_is_not_called_open() {
    begin_a_round_robin
    watch_screen --league cup
    see 'open, 2 matches'
    organise 'delete cup'
    see 'There is no such league: it has been deleted, or has not begun.'
    assert_lacks open "$(screen_text)"
    expect_exit 1 gridfire watch --league cup --once --html "$scratch/page.html"
    assert_contains 'There is no such league' "$(page_data .outlook)"
    assert_equal '' "$(page_data .state)"
    organise 'create cup' 'resume cup'
    see 'open, 0 matches'
    assert_lacks 'no such league' "$(screen_text)"
}

keep_publishing() {
    gridfire watch --league cup --html "$scratch/page.html" &
    publisher=$!
    started="${started:-} $!"
    wait_until page_data .live
}

test_the_cross_table_follows_a_league_that_is_played_again_to_the_same_totals() {
    start_league 'ann bob cy di'
    short_match A1 B2 ann bob
    short_match A1 B2 cy di
    keep_publishing
    kill -s STOP "$publisher"
    organise 'delete cup'
    short_match A1 B2 ann di
    short_match A1 B2 cy bob
    kill -s CONT "$publisher"
    wait_until page_data '.latest[0].number == "4"'
    assert_equal 'ann-di 100 cy-bob 100' "$(cross_table)"
}

test_nothing_is_kept_of_a_server_that_comes_back_with_another_data_file() {
    start_server --data "$scratch/other"
    short_match A1 C3 ann di
    short_match A1 C3 cy bob
    keep_port
    stop_server
    start_server --data "$scratch/data" --port "$GRIDFIRE_PORT"
    short_match A1 B2 ann bob
    short_match A1 B2 cy di
    keep_publishing
    stop_server
    start_server --data "$scratch/other" --port "$GRIDFIRE_PORT"
    wait_until page_data '.latest[0].players | index("bob")'
    assert_equal 'ann-di 100 cy-bob 100' "$(cross_table)"
    assert_equal 'A1 C3' "$(page_data '[.latest[].game.sides[].shots[].cell] | unique | join(" ")')"
}

test_a_stalled_match_far_down_the_list_is_seen_to_be_aborted() {
    start_league 'ann bob cy di'
    as_player cy 'NEW battleship league=cup fleet=1' &
    as_player di 'NEW battleship league=cup fleet=1'
    wait $!
    for _ in $(seq 19); do short_match A1 B2; done
    as_player ann 'NEW battleship league=cup fleet=1' &
    as_player bob 'NEW battleship league=cup fleet=1'
    wait $!
    keep_publishing
    assert_equal 'being played' "$(page_data '.latest[20].result')"
    organise 'abort match=1'
    wait_until page_data '.latest[20].result == "aborted after 0 rounds"'
}

test_a_large_league_has_a_bounded_page_whose_replays_are_not_crowded_out() {
    start_server
    for first in $(seq 1 2 66); do short_match A1 B2 "p$first" "p$((first + 1))"; done
    for _ in $(seq 21); do
        as_player p1 'NEW battleship league=cup fleet=1' &
        as_player p2 'NEW battleship league=cup fleet=1' RESIGN
        wait $!
    done
    publish_once
    assert_equal '66 64 30 20' \
        "$(page_data '[(.bots | length), .crossed, (.latest | length), ([.latest[].game.rounds | values] | length)] | join(" ")')"
}

test_a_server_without_the_newer_keys_gets_a_page_with_no_cross_table() {
    start_server
    play_an_uneven_league
    relay 's/ points=.*//; s/ ranked_by=.*//; s/ counts=.*//'
    publish_once --port "$relay"
    assert_equal 'ann bob|0|6' \
        "$(page_data '"\([.bots[].name] | join(" "))|\(.crossed)|\([.latest[] | select(.counts and .game.rounds)] | length)"')"
    assert_lacks name= "$(cat "$scratch/sent")"
}

run_tests
