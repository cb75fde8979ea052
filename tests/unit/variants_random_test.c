/* Games of Battleship under seeded random rules, with each reply held against a naive referee's.
 * Connections drop and the server restarts at random moments. */
#include "tests/support/naive_replies.h"
#include "tests/support/sessions.h"

#define MOVE_TIME (10 * SECOND)

static struct naive game;
static struct rng rng;
static char path[256];
static struct session *players[2];
static struct game_id ids[2];
static bool is_human;
static const char *opponent;
static int script[NAIVE_CELLS], script_length;
static int match_number; /* 0 outside a league */
static int restarts;

/* Each side's latest FIRE, and the reply that it got, which is empty while it waits. */
static struct {
    int first; /* How many shots came before it. */
    int end;   /* How many there were with it. */
    char command[LINE_LIMIT];
    char reply[8192];
} latest[2];

static bool one_in(int odds)
{
    return rng_below(&rng, odds) == 0;
}

static int player_count(void)
{
    return game.is_match ? 2 : 1;
}

static const char *without_pictures(const char *reply)
{
    static char kept[256 * 1024];
    char *end = kept;
    for (struct text rest = text_of(reply); rest.length > 0;) {
        struct text line = text_take_line(&rest);
        if (text_peek(line) != '#')
            end += sprintf(end, "%.*s\n", (int)line.length, line.start);
        else if (strncmp(line.start, "#   NEW ", 8) != 0) /* a command to copy stays whole */
            assert_fits_80_columns(format("%.*s", (int)line.length, line.start));
    }
    *end = '\0';
    return kept;
}

static const char *say(int side, const char *line)
{
    seed_entropy(&rng);
    return without_pictures(ask(players[side], line));
}

static void expect(const char *reply, const char *wanted)
{
    if (strcmp(reply, wanted) != 0)
        FAIL("against %s under%s, in place of\n%s\ncame\n%s", opponent, game.rules.options, wanted,
             reply);
}

static void connect_player(int side)
{
    players[side] = is_human ? join_as_human() : join();
}

static void open_file(void)
{
    open_referee((struct referee_settings){
        .data_path = path, .debug = true, .move_time = MOVE_TIME, .archive_limit = 10});
}

static const char *match_keys(int side, const char *time_left)
{
    const char *enemy = side == 0 ? "bob" : "ann";
    if (!game.is_match)
        return "";
    const char *pending = naive_pending(&game, side);
    return format(" enemy_name=%s pending=%s time_left=%s reason=%s%s", enemy, pending,
                  game.reason ? "-" : time_left, game.reason ? game.reason : "-",
                  match_number ? format(" league=cup%d match=%d against=%s", match_number,
                                        match_number, enemy)
                               : "");
}

static void check_status(int side, const char *command, const char *word)
{
    char wanted[8192];
    const char *reply = say(side, command);
    int length =
        snprintf(wanted, sizeof wanted, "OK %s game=battleship id=%s state=%s opponent=%s%s", word,
                 ids[side].text, naive_state(&game, side), opponent, naive_status(&game, side));
    char time_left[16];
    snprintf(time_left, sizeof time_left, "%s", game.is_match ? value_in(reply, "time_left") : "");
    const char *keys = match_keys(side, time_left);
    snprintf(wanted + length, sizeof wanted - (size_t)length, "%s%s%s\n", keys,
             naive_due_key(&game, side), game.rules.options);
    expect(reply, wanted);
}

static void check_watch(void)
{
    if (!match_number || (game.rounds == 0 && !game.reason))
        return;
    int after = game.rounds > 0 ? rng_below(&rng, game.rounds) : 0;
    struct session *spectator = join_as_human();
    const char *reply =
        without_pictures(ask(spectator, format("WATCH match=%d after=%d", match_number, after)));
    assert_starts(reply, naive_watch(&game, after));
    assert_string_equal(value_in(reply, "shots"), format("%d", game.rounds));
    session_end(spectator);
}

/* Half of the shots are hits, so that there are long runs, and draws. */
static int choose_cell(int side)
{
    int cells = naive_cells(&game);
    int start = rng_below(&rng, cells);
    for (int i = one_in(2) ? 0 : cells; i < 2 * cells; i++) {
        int cell = (start + i) % cells;
        if ((i >= cells || game.sides[!side].ship_at[cell] != NAIVE_WATER) &&
            !naive_has_fired(&game, side, cell))
            return cell;
    }
    FAIL("no cell is left");
}

/* FIRE with the side's shots from `first` on. */
static const char *fire_command(int side, int first)
{
    const char *command = "FIRE";
    for (int i = first; i < game.sides[side].shot_count; i++)
        command = format("%s %s", command, naive_name(&game, game.sides[side].shots[i].cell));
    return command;
}

static const char *numbered(const char *command, int number)
{
    return format("%s shot=%d", command, number);
}

/* Checks the reply to the side's latest FIRE, which is empty if that has to wait, and keeps it. */
static void expect_answer(int side, const char *reply, bool is_due)
{
    expect(reply, is_due ? naive_fire_reply(&game, side) : "");
    if (is_due)
        snprintf(latest[side].reply, sizeof latest[side].reply, "%s", reply);
}

/* The checks of STATUS and HISTORY that follow show that this has changed nothing. */
static void check_repeat(int side)
{
    int first = latest[side].first;
    int shots = latest[side].end;
    assert_starts(say(side, numbered("FIRE A1", shots + 2)), "ERR wrong-shot ");
    if (shots == 0)
        return;
    assert_starts(say(side, numbered("FIRE A27", first + 1)), "ERR wrong-shot ");
    if (first > 0)
        assert_starts(say(side, numbered(latest[side].command, first)), "ERR wrong-shot ");
    if (naive_waits(&game, side))
        assert_starts(say(side, numbered(latest[side].command, shots + 1)), "ERR wrong-shot ");
    else
        expect(say(side, numbered(latest[side].command, first + 1)), latest[side].reply);
}

static void resume(int side)
{
    connect_player(side);
    check_status(side, format("RESUME %s", ids[side].text), "resumed");
    check_repeat(side);
    const char *history = say(side, "HISTORY");
    expect(history, naive_history(&game, side));
    if (!naive_waits(&game, side))
        return;
    assert_starts(say(side, "FIRE A27"), "ERR pending");
    const char *command = fire_command(side, naive_known(&game, side));
    expect(say(side, one_in(2) ? numbered(command, latest[side].first + 1) : command), "");
}

static void restart(void)
{
    assert_true(referee_commit(&referee));
    open_file();
    restarts++;
    for (int side = 0; side < player_count(); side++)
        resume(side);
}

static void disturb(void)
{
    int side = rng_below(&rng, player_count());
    if (one_in(3))
        assert_true(referee_commit(&referee));
    if (one_in(60)) {
        restart();
    } else if (one_in(12)) {
        session_end(players[side]);
        resume(side);
        check_watch();
    } else if (!naive_waits(&game, side) && one_in(2)) {
        check_repeat(side);
        check_status(side, "STATUS", "status");
    }
}

/* Takes the next ship off a list of cells, which must be legal. */
static void take_ship(int side, int ship, const char **cells)
{
    int bow = naive_take_cell(&game, cells);
    int last = bow;
    for (int i = 1; i < game.rules.lengths[ship]; i++)
        last = naive_take_cell(&game, cells);
    assert_null(naive_place(&game, side, ship, bow, last - bow >= game.rules.columns));
}

static void place_by_hand(int side)
{
    int ship = rng_below(&rng, game.rules.ship_count);
    int bow = rng_below(&rng, naive_cells(&game));
    bool down = one_in(2);
    const char *error = naive_place(&game, side, ship, bow, down);
    const char *reply = say(side, format("PLACE %c %s %s", game.rules.letters[ship],
                                         naive_name(&game, bow), down ? "down" : "across"));
    assert_starts(reply, error ? format("ERR %s ", error) : "OK placed ");
    check_status(side, "STATUS", "status");
}

static void place_fleet(int side)
{
    for (int tries = rng_below(&rng, 8); tries > 0; tries--)
        place_by_hand(side);
    if (naive_is(naive_state(&game, side), "playing"))
        return;
    const char *reply = say(side, "PLACE random");
    if (strncmp(reply, "ERR no-room", 11) == 0) {
        reply = say(side, "PLACE random all");
        for (int cell = 0; cell < NAIVE_CELLS; cell++)
            game.sides[side].ship_at[cell] = NAIVE_WATER;
    }
    const char *cells = value_in(reply, "cells");
    for (int ship = 0; ship < game.rules.ship_count; ship++) {
        if (!naive_is_placed(&game, side, ship))
            take_ship(side, ship, &cells);
    }
    assert_contains(reply, format(" state=playing unplaced=-%s\n", naive_due_key(&game, side)));
}

static void learn_enemy_fleet(void)
{
    const char *reply = say(0, "REVEAL");
    const char *cells = reply;
    for (int ship = 0; ship < game.rules.ship_count; ship++) {
        REQUIRE(cells = strstr(cells, "cells="));
        cells += strlen("cells=");
        take_ship(1, ship, &cells);
    }
    assert_starts(reply, naive_fleet(&game, 1));
}

/* Starts with rules that have a layout, and a game against practice. */
static void draw_game(void)
{
    is_human = one_in(3);
    connect_player(0);
    const char *reply = NULL;
    do {
        struct naive_rules rules = naive_draw_rules(&rng);
        naive_start(&game, &rules);
        reply = say(0, format("NEW battleship opponent=practice%s", rules.options));
    } while (strncmp(reply, "ERR bad-rules", 13) == 0);
    assert_starts(reply, "OK new");
    match_number = 0;
    memset(latest, 0, sizeof latest);
}

/* It has the fleet of the current game, and may run out, or repeat a shot. */
static void send_script(void)
{
    learn_enemy_fleet();
    say(0, format("CONFIG %s", game.rules.options));
    for (struct text rest = text_of(naive_fleet(&game, 1)); rest.length > 0;) {
        const char *row = text_take_line(&rest).start;
        const char *cells = strstr(row, "cells=") + strlen("cells=");
        say(0,
            format("CONFIG %c %.*s", row[strlen("ROW ship=")], (int)strcspn(cells, "\n"), cells));
    }
    script_length = rng_below(&rng, naive_cells(&game) + 1);
    for (int i = 0; i < script_length; i++) {
        script[i] = one_in(8) ? rng_below(&rng, naive_cells(&game)) : i;
        say(0, format("CONFIG %s", naive_name(&game, script[i])));
    }
}

static void take_enemy_turn(const char *reply)
{
    char list[4096];
    const char *cells = list;
    const int *count = &game.sides[1].shot_count;
    snprintf(list, sizeof list, "%s", value_in(reply, "enemy_cell"));
    while (!game.is_practice && !naive_has_sunk_all(&game, 0) && !naive_turn_is_over(&game, 1)) {
        bool is_script = naive_is(opponent, "sent");
        if (is_script && *count == script_length)
            return;
        int cell = is_script ? script[*count] : naive_take_cell(&game, &cells);
        assert_true(is_script || !naive_has_fired(&game, 1, cell));
        naive_fire(&game, 1, cell);
    }
}

static void check_hint(void)
{
    char list[4096];
    const char *cells = list;
    snprintf(list, sizeof list, "%s", value_in(say(0, "HINT"), "cell"));
    for (int due = naive_due(&game, 0); due > 0; due--)
        assert_false(naive_has_fired(&game, 0, naive_take_cell(&game, &cells)));
    assert_string_equal(cells, "");
}

static const char *fire(int side)
{
    int first = game.sides[side].shot_count;
    for (int due = naive_due(&game, side); due > 0; due--)
        naive_fire(&game, side, choose_cell(side));
    char *command = latest[side].command;
    snprintf(command, sizeof latest[side].command, "%s", fire_command(side, first));
    latest[side].first = first;
    latest[side].end = game.sides[side].shot_count;
    return say(side, one_in(2) ? numbered(command, first + 1) : command);
}

static void check_end(void)
{
    if (one_in(4))
        restart();
    check_watch();
    for (int side = 0; side < player_count(); side++) {
        check_repeat(side);
        check_status(side, "STATUS", "status");
        expect(say(side, "HISTORY"), naive_history(&game, side));
        assert_starts(say(side, "REVEAL"), naive_fleet(&game, !side));
        if (!game.is_practice)
            expect(say(side, format("EXPORT %s", ids[side].text)), naive_export(&game, side));
    }
    for (int side = 0; side < player_count(); side++) {
        say(side, "NEW robots");
        assert_true(referee_commit(&referee));
        expect(say(side, format("HISTORY %s", ids[side].text)), naive_history(&game, side));
        session_end(players[side]);
    }
}

static void start_alone(void)
{
    draw_game();
    game.is_practice = naive_is(opponent, "practice");
    bool is_script = naive_is(opponent, "sent");
    if (is_script)
        send_script();
    const char *options = is_script && one_in(2) ? "" : game.rules.options;
    assert_starts(say(0, format("NEW battleship %s=%s%s", is_script ? "config" : "opponent",
                                opponent, options)),
                  "OK new");
    ids[0] = players[0]->player.seat->id;
    learn_enemy_fleet();
    if (!game.is_practice)
        place_fleet(0);
}

static void play_alone(void)
{
    for (start_alone(); !game.reason; disturb()) {
        if (one_in(30))
            check_hint();
        const char *reply = fire(0);
        if (naive_turn_is_over(&game, 0)) {
            take_enemy_turn(reply);
            naive_end_round(&game);
        }
        expect_answer(0, reply, true);
    }
    check_end();
}

static void start_match(int number)
{
    const char *place = number ? "league=cup" : "room=den";
    draw_game();
    game.is_match = true;
    match_number = number;
    connect_player(1);
    for (int side = 0; side < 2; side++)
        say(side, format("NEW battleship %s%d name=%s%s", place, number, side ? "bob" : "ann",
                         game.rules.options));
    if (number) /* these two begin more leagues than one address may */
        leagues_find(&referee.leagues, &players[0]->player.waiter->request.room)->has_founder =
            false;
    pass_time(SECOND);
    for (int side = 0; side < 2; side++) {
        heard(players[side]);
        ids[side] = players[side]->player.seat->id;
        place_fleet(side);
    }
}

static void fire_in_match(int side)
{
    bool other_waited = naive_waits(&game, !side);
    const char *reply = fire(side);
    if (naive_turn_is_over(&game, 0) && naive_turn_is_over(&game, 1))
        naive_end_round(&game);
    expect_answer(side, reply, !naive_waits(&game, side));
    reply = without_pictures(heard(players[!side]));
    expect_answer(!side, reply, other_waited && !naive_waits(&game, !side));
}

static void end_early(int side)
{
    bool waited[] = {naive_waits(&game, 0), naive_waits(&game, 1)};
    if (one_in(2)) {
        expect(say(side, "RESIGN"), "OK resigned state=lost\n");
        naive_call_off(&game, side == 0, side == 1, "resigned");
    } else {
        pass_time(5 * MOVE_TIME);
        naive_call_off(&game, !waited[0], !waited[1], "timeout");
    }
    for (int each = 0; each < 2; each++) {
        expect_answer(each, without_pictures(heard(players[each])), waited[each]);
        expect(say(each, "FIRE A1"), naive_fire_reply(&game, each));
    }
}

static void play_match(int number)
{
    int patience = one_in(2) ? 1 + rng_below(&rng, 20) : NAIVE_CELLS * 2;
    for (start_match(number); !game.reason; disturb()) {
        int side = rng_below(&rng, 2);
        side = naive_waits(&game, side) ? !side : side;
        if (patience-- == 0)
            end_early(side);
        else
            fire_in_match(side);
    }
    check_end();
}

static void begin(const char *against, uint64_t seed)
{
    opponent = against;
    rng = rng_start(seed, STREAM_HINTS);
    snprintf(path, sizeof path, "%s", scratch_path(format("%d.db", (int)seed)));
    open_file();
    restarts = 0;
}

TEST(games_against_the_computer_follow_the_manual)
{
    static const char *const opponents[] = {"practice", "random", "hunter", "expert", "sent"};
    for (size_t i = 0; i < COUNT_OF(opponents); i++) {
        begin(opponents[i], i);
        for (int games = 0; games < 40; games++)
            play_alone();
        assert_true(restarts > 5);
    }
}

TEST(matches_in_rooms_follow_the_manual)
{
    int draws = 0;
    begin("player", 10);
    for (int games = 0; games < 150; games++) {
        play_match(0);
        draws += naive_is(game.reason, "sunk") && naive_is(game.sides[0].state, "draw");
    }
    assert_true(draws > 3 && restarts > 20);
}

TEST(matches_in_leagues_and_their_spectators_follow_the_manual)
{
    begin("player", 11);
    for (int number = 1; number <= 60; number++)
        play_match(number);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(games_against_the_computer_follow_the_manual),
        cmocka_unit_test(matches_in_rooms_follow_the_manual),
        cmocka_unit_test(matches_in_leagues_and_their_spectators_follow_the_manual),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    close_referee();
    return failed;
}
