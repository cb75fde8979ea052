#!/bin/sh
# How the server plays config files: those that think, those for Robot World, and their listing.
. tests/support/lib.sh

# opponent NAME LINE...
opponent() {
    mkdir -p "$scratch/opponents"
    opponent_file=$scratch/opponents/$1.conf
    shift
    printf '%s\n' "$@" >"$opponent_file"
}

serve() {
    mkdir -p "$scratch/opponents"
    start_server --opponents "$scratch/opponents" --data "$scratch/games.db" --no-sync "$@"
}

# values KEY: its values in the input, on one line.
values() {
    sed -n "s/.* $1=\([^ ]*\).*/\1/p" | paste -s -d ' ' -
}

# fire_at ROW...: a FIRE for each of their ten cells.
fire_at() {
    for row; do
        for column in 1 2 3 4 5 6 7 8 9 10; do
            echo "FIRE $row$column"
        done
    done
}

# battle OPTIONS: the replies to 30 shots, with the player's two ships at A1-A3 and B1-B3.
battle() {
    { printf '%s\n' "NEW battleship fleet=3,3 seed=1 $1" 'PLACE A A1 A3' 'PLACE B B1 B3'; fire_at H I J; } |
        gridfire send || true
}

# as_a_person LINE...
as_a_person() {
    printf '%s\n' "$@" QUIT | timeout 20 nc 127.0.0.1 "$GRIDFIRE_PORT"
}

test_a_file_with_only_a_strategy_plays_as_that_strategy() {
    opponent mine 'fleet random' 'then hunter'
    serve
    for rules in rules=classic rules=russian 'size=12 tell=hit'; do
        for name in hunter mine; do
            { printf '%s\n' "NEW battleship seed=5 $rules opponent=$name" 'PLACE random'; fire_at C D
                printf '%s\n' RESIGN REVEAL HISTORY; } | gridfire send | grep '^ROW' >"$scratch/$name"
        done
        assert_contains 'round=1 ' "$(cat "$scratch/mine")"
        assert_equal "$(cat "$scratch/hunter")" "$(cat "$scratch/mine")"
    done
}

test_on_hit_finishes_a_ship_and_goes_on_with_the_list() {
    opponent mine 'fleet random' 'E5 J1 E5 J1 J2 E6' 'on hit hunter'
    serve
    out=$({ printf '%s\n' 'NEW battleship fleet=2,2 seed=1 opponent=mine' 'PLACE A J1 J2' 'PLACE B A1 A2'
        fire_at A; } | gridfire send)
    case $(echo "$out" | values enemy_cell) in
    'E5 J1 J2 E6 - '* | 'E5 J1 I1 J2 E6 - '*) ;;
    *) fail "it fired otherwise: $out" ;;
    esac
}

test_on_hit_sinks_ships_that_touch_whatever_it_is_told() {
    opponent mine 'fleet random' 'A1 B1' 'on hit hunter'
    serve
    for rules in tell=sunk tell=hit tell=ship tell=cells turn=again; do
        assert_contains state=lost "$(battle "opponent=mine $rules")"
    done
}

test_only_a_file_that_thinks_passes_over_a_repeat() {
    opponent plain 'fleet random' 'E5 E5 E6'
    opponent thinking 'fleet random' 'E5 E5 E6' 'then random'
    serve
    assert_contains 'E5 E5 E6 - ' "$(battle opponent=plain | values enemy_cell)"
    assert_equal 'E5 E6' "$(battle opponent=thinking | values enemy_cell | cut -d ' ' -f 1,2)"
}

test_a_salvo_is_filled_from_the_list_and_then_by_the_strategy() {
    opponent mine 'size=5 fleet=2' 'A E4 E5' 'A1-A5 B1-B5 C1-C5 D1-D5' 'then expert'
    opponent short 'fleet random' 'E5 A1' 'on hit hunter'
    serve
    salvo='FIRE A1 A2 A3 A4 A5 B1 B2 B3 B4 B5 C1 C2 C3 C4 C5 D1 D2 D3 D4 D5 E1 E2 E3 E4'
    cells=$(gridfire send 'NEW battleship size=5 fleet=2 salvo=24 seed=1 opponent=mine' 'PLACE A A1 A2' "$salvo" |
        values enemy_cell | tr , '\n')
    assert_equal 24 "$(($(echo "$cells" | sort -u | wc -l)))"
    assert_equal D5 "$(echo "$cells" | sed -n 20p)"
    cells=$(gridfire send 'NEW battleship fleet=5 salvo=3 seed=1 opponent=short' 'PLACE A A1 A5' \
        'FIRE A1 B2 C3' | values enemy_cell)
    assert_equal E5,A1 "$cells"
}

test_a_style_lays_out_the_fleet_under_any_rules_that_have_the_shots() {
    opponent rim 'fleet edges' H8
    opponent middle 'fleet centre' A1
    serve
    ships=$(gridfire send 'NEW battleship opponent=rim' RESIGN REVEAL | grep '^ROW ship')
    assert_equal 5 "$(echo "$ships" | grep -c -E '[=,][AJ][0-9]|[A-J](1|10)(,| |$)')"
    expect_exit 0 gridfire send 'NEW battleship opponent=middle size=5 fleet=5,4'
    expect_exit 1 gridfire send 'NEW battleship opponent=rim size=7'
    assert_contains 'ERR bad-config rim: it does not fit these rules: its shot at H8' "$out"
}

test_a_game_has_the_same_future_after_a_kill_and_an_edit() {
    opponent mine 'fleet edges' 'row E' 'on hit hunter' 'then expert'
    serve
    for game in whole cut; do
        out=$({ printf '%s\n' 'NEW battleship seed=3 opponent=mine' 'PLACE random'; fire_at E; } | gridfire send)
        id=$(echo "$out" | values id)
        if [ $game = cut ]; then
            kill_server
            opponent mine 'fleet random' A1
            serve
        fi
        { echo "RESUME $id"; fire_at F G; printf '%s\n' RESIGN REVEAL 'NEW robots' "HISTORY $id" "EXPORT $id"; } |
            gridfire send | grep '^ROW' >"$scratch/$game"
    done
    assert_contains 'round=30 ' "$(cat "$scratch/cut")"
    assert_equal "$(cat "$scratch/whole")" "$(cat "$scratch/cut")"
}

test_robots_stand_and_jump_where_the_file_says() {
    opponent trio 'robot A1' 'robot B2' 'robot C3' 'jump E5' 'jump E5'
    serve
    expect_exit 0 gridfire send 'NEW robots opponent=trio name=ann' 'FIRE A1' 'FIRE B2' RESIGN REVEAL
    assert_contains ' active=3 opponent=trio' "$out"
    assert_contains 'OK collided cell=B2 state=playing shots=2 active=1' "$out"
    assert_contains 'ROW robot=3 cell=C3 protected=yes' "$out"
}

test_a_jump_to_the_robots_own_square_is_at_random_and_uses_up_its_line() {
    opponent pair 'robot A1' 'robot B2' 'jump A1' 'jump D4'
    serve
    expect_exit 0 gridfire send 'NEW robots opponent=pair seed=1' 'FIRE A1' 'FIRE A1' 'FIRE B2' 'FIRE D4'
    assert_equal 'new jumped miss jumped terminated' "$(echo "$out" | cut -d ' ' -f 2 | paste -s -d ' ' -)"
}

test_scripted_robots_are_no_high_score() {
    opponent pair 'robot A1' 'robot B2' 'jump B2'
    serve
    expect_exit 0 gridfire send 'NEW robots opponent=pair name=ann' 'FIRE A1' 'SCORES robots robots=2'
    assert_contains state=won "$out"
    assert_contains 'OK scores count=0' "$out"
}

test_a_sent_script_outlives_a_thousand_moves_a_kill_and_a_rematch() {
    serve
    id=$({ printf '%s\n' 'CONFIG robot A1' 'CONFIG robot B2' 'CONFIG jump C3' 'CONFIG jump C3' \
        'NEW robots config=sent size=6' 'FIRE A1'; yes 'FIRE F6' | head -n 1010; } | gridfire send | values id)
    kill_server
    serve
    out=$(as_a_person "RESUME $id" 'FIRE B2' again 'FIRE B2' 'FIRE A1')
    assert_contains 'OK collided cell=B2 state=won shots=1012' "$out"
    assert_contains 'OK collided cell=A1 state=won shots=2' "$out"
    assert_contains 'OK history game=robots state=won shots=1012' "$(gridfire send "HISTORY $id")"
}

test_a_file_plays_only_its_own_game() {
    opponent pair 'robot A1' 'robot B2'
    serve --config "$opponent_file"
    for wrong in 'battleship opponent=pair' 'robots opponent=classic' 'robots opponent=adaptive'; do
        expect_exit 1 gridfire send "NEW $wrong"
        assert_contains "ERR bad-config ${wrong#*=}: it is for " "$out"
    done
    for misfit in robots=3 'size=5 robots=5'; do
        expect_exit 1 gridfire send "NEW robots opponent=pair $misfit"
        assert_contains 'it has robots=2' "$out"
    done
    expect_exit 0 gridfire send 'NEW battleship' 'NEW robots' 'NEW robots opponent=config' OPPONENTS
    assert_equal 'classic config' "$(echo "$out" | values opponent)"
    assert_equal '5 2' "$(echo "$out" | values active)"
    assert_contains default=classic "$out"
    assert_equal 'config pair' "$(gridfire send 'OPPONENTS robots' | values name)"
}

test_the_list_describes_each_file_as_it_is_now() {
    opponent mine 'about Café: a_b' 'fleet random' A1
    serve
    assert_contains 'ROW name=mine kind=script game=battleship state=ok about=Caf:C3:A9:3A_a:5Fb' \
        "$(gridfire send OPPONENTS)"
    assert_contains '#   mine         Café: a_b' "$(as_a_person OPPONENTS)"
    opponent mine 'fleet random' 'then nobody at all, which takes a long message to explain'
    assert_contains 'name=mine kind=script game=battleship state=broken about=mine:3A2' "$(gridfire send OPPONENTS)"
    out=$(as_a_person OPPONENTS | grep '^#')
    assert_contains 'mine         BROKEN: mine:2:' "$out"
    assert_equal '' "$(echo "$out" | awk 'length > 80')"
}

test_the_list_reads_only_so_many_files() {
    serve
    for number in $(seq 100 200); do
        echo broken >"$scratch/opponents/$number.conf"
    done
    expect_exit 0 gridfire send OPPONENTS
    assert_contains 'name=100 kind=script game=battleship state=broken' "$out"
    assert_contains 'name=200 kind=script game=- state=unread about=-' "$out"
}

run_tests
