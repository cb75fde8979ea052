/* One side of a game in play. It stands between a bot and the referee, and decides which commands
 * are passed on, rewritten or refused, what the bot is told, and when its game is over. */
#include "clients/arena/playing.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* This stream of random numbers is beyond those that seed the bots. */
enum { LABEL_STREAM = 1001 };

/* How much a failure's evidence has at most. */
enum { EXCHANGED_LINES = 12, ERROR_LINES = 60 };

static int side_number(const struct arena_seat *seat)
{
    return (int)(seat->side - seat->fixture->sides);
}

static void PRINTF_LIKE(2, 3) stop_run(struct arena_seat *seat, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(seat->problem, sizeof seat->problem, format, arguments);
    va_end(arguments);
    seat->phase = SEAT_BROKEN;
    seat->owed = 0;
}

/* ---- What the arena sends to the referee ---- */

static void send_command(struct arena_seat *seat, struct text command)
{
    referee_link_send(seat->bot->link, command);
    seat->owed++;
}

/* With --fleets, a game's fleet is sent as a config. Returns false if the style has none. */
static bool send_fleet(struct arena_seat *seat)
{
    const struct tournament *tournament = seat->run->tournament;
    const struct rules *rules = &tournament->rules;
    const struct fixture *fixture = seat->fixture;
    struct fleet fleet;
    if (!fleet_in_style(tournament->fleets, rules, fixture->series_seed,
                        tournament_place_in_series(tournament, fixture), fixture->seed, &fleet))
        return false;
    struct buffer lines = {0};
    buffer_printf(&lines, "CONFIG clear\nCONFIG%s\n", tournament_rule_options(tournament).text);
    for (int ship = 0; ship < rules->ship_count; ship++) {
        buffer_printf(&lines, "CONFIG %c", ship_letters(rules)[ship]);
        for (int i = 0; i < rules->lengths[ship]; i++)
            buffer_printf(&lines, " %s",
                          square_name(position_square(fleet.positions[ship], i)).text);
        buffer_add(&lines, "\n");
    }
    for (struct text rest = buffer_text(&lines); rest.length > 0;)
        send_command(seat, text_take_line(&rest));
    buffer_free(&lines);
    return true;
}

static const char *solo_game(const struct tournament *tournament)
{
    if (tournament->robots)
        return "robots";
    return tournament->fleets ? "battleship config=sent" : "battleship opponent=practice";
}

static void send_new(struct arena_seat *seat)
{
    const struct tournament *tournament = seat->run->tournament;
    char command[LINE_LIMIT];
    struct rules_text rules = tournament_rule_options(tournament);
    if (tournament->duel)
        snprintf(command, sizeof command, "NEW battleship room=arena-%" PRIx64 "-%td wait=3600%s",
                 tournament->room_key, seat->fixture - tournament->fixtures, rules.text);
    else
        snprintf(command, sizeof command, "NEW %s seed=%" PRIu64 "%s", solo_game(tournament),
                 seat->fixture->seed, rules.text);
    if (tournament->fleets && !send_fleet(seat)) {
        stop_run(seat, "--fleets %s finds no fleet under these rules", tournament->fleets->name);
        return;
    }
    send_command(seat, text_of(command));
    if (tournament->fleets)
        send_command(seat, text_of("PLACE random"));
    seat->owed_setup = seat->owed;
    seat->phase = SEAT_IN_GAME;
}

static void send_first_fire(struct arena_seat *seat)
{
    const struct rules *rules = &seat->run->tournament->rules;
    char command[LINE_LIMIT] = "FIRE";
    for (int i = 0; i < tournament_first_shots(seat->run->tournament); i++)
        snprintf(command + strlen(command), sizeof " Z26", " %.3s",
                 square_name(rules_square_numbered(rules, i)).text);
    send_command(seat, text_of(command));
}

static json_t *tail_json(const struct tail *tail, int most_lines)
{
    struct buffer lines = {0};
    tail_show(&lines, tail, most_lines);
    json_t *string = json_of_text(buffer_text(&lines));
    buffer_free(&lines);
    return string;
}

static void note_failure(struct side_result *side, const struct hosted_bot *bot)
{
    side->result = RESULT_FAILED;
    side->failure = strdup(bot->failure);
    side->failure_kind = side->asked || bot->has_played ? bot->failure_kind : FAILURE_START;
    if (bot->setup->keeps_errors)
        side->evidence =
            json_pack("{s:o, s:o}", "lines", tail_json(&bot->exchange, EXCHANGED_LINES), "stderr",
                      tail_json(&bot->process.last_errors, ERROR_LINES));
}

/* The bot has failed. In a duel the arena first sees the other side through its NEW and its
 * placing, so that it hears of its win from a FIRE, as any bot expects, and not from a refused
 * PLACE. */
static void concede(struct arena_seat *seat)
{
    note_failure(seat->side, seat->bot->hosted);
    if (seat->run->tournament->duel && seat->phase == SEAT_BEFORE_NEW)
        send_new(seat);
    if (seat->run->tournament->duel && seat->side->shots == 0) {
        send_command(seat, text_of("PLACE random"));
        send_first_fire(seat);
    }
    send_command(seat, text_of("RESIGN"));
    seat->phase = SEAT_CONCEDING;
}

#define FAIL(seat, ...)                                                                            \
    (bot_fail((seat)->bot->hosted, FAILURE_UNFINISHED, __VA_ARGS__), concede(seat))

/* ---- The bot's commands ---- */

static void judge_new(struct arena_seat *seat, const struct bot_command *command)
{
    const char *game = tournament_game(seat->run->tournament);
    if (seat->phase == SEAT_IN_GAME) {
        FAIL(seat, "sent NEW before its game was over; play on until state is won, lost or draw");
    } else if (!text_is(command->game, game)) {
        FAIL(seat, "sent '%s', but the game is %s; see --game and $" GAME_VARIABLE,
             text_quote(command->line).text, game);
    } else {
        seat->side->asked = true;
        bot_begin_game(seat->bot->hosted);
        send_new(seat);
    }
}

/* Against practice there is nothing to place, but a bot that always does is none the worse. */
static bool needs_no_fleet(const struct arena_seat *seat)
{
    return !seat->run->tournament->duel && !seat->run->tournament->robots &&
           seat->phase == SEAT_IN_GAME && seat->side->shots == 0;
}

static void pass_over_placing(struct arena_seat *seat)
{
    const struct rules *rules = &seat->run->tournament->rules;
    char line[LINE_LIMIT] = "OK placed ship=- cells=- state=playing unplaced=-";
    if (rules->turn == TURN_SALVO)
        snprintf(line + strlen(line), sizeof " due=1000", " due=%hhu",
                 tournament_first_shots(seat->run->tournament));
    bot_reply(seat->bot->hosted, text_of(line), NULL);
}

static bool is_between_games_of_series(const struct arena_seat *seat)
{
    return seat->run->tournament->series > 0 && seat->phase == SEAT_BEFORE_NEW;
}

static void judge_command(struct arena_seat *seat, const struct bot_command *command)
{
    struct hosted_bot *bot = seat->bot->hosted;
    if (bot_command_is(command, "NEW"))
        judge_new(seat, command);
    else if (bot_command_is(command, "REVEAL") && !is_between_games_of_series(seat))
        bot_refuse(bot, ERR_HIDDEN,
                   "the arena refuses REVEAL, except between the games of a --series");
    else if (bot_command_is(command, "RESUME"))
        bot_refuse(bot, ERR_UNKNOWN_ID, "the arena refuses RESUME");
    else if (bot_command_is(command, "STATS"))
        bot_refuse(bot, ERR_DENIED, "the arena refuses STATS");
    else if (!command->is_for_play && !bot_command_is(command, "PING"))
        bot_refuse(bot, ERR_DENIED, "the arena has no reviews, memory or leagues");
    else if (bot_command_is(command, "HINT"))
        bot_refuse(bot, ERR_WRONG_GAME, "the arena refuses HINT");
    else if (bot_command_is(command, "PLACE") && needs_no_fleet(seat))
        pass_over_placing(seat);
    else if (bot_command_is(command, "RESIGN") && bot->setup->config)
        FAIL(seat, "ran out of shots; add the line 'then hunter' to its file");
    else if (bot_command_is(command, "RESIGN") && seat->phase == SEAT_IN_GAME)
        FAIL(seat, "resigned; every game must be played to its end");
    else
        send_command(seat, command->line);
}

/* ---- What the bot is told ---- */

/* No two processes get the same, even on the same fleets, so what one saves under it is of no use
 * to another. Only --seed repeats it. */
static uint32_t label_of(const struct tournament *tournament, const struct fixture *fixture,
                         int side)
{
    uint64_t pairing =
        (uint64_t)fixture->sides[side].bot * TURN_TAKERS + (uint64_t)fixture->sides[1 - side].bot;
    uint64_t run = tournament->seeded ? LABEL_STREAM : tournament->room_key;
    return (uint32_t)siphash(fixture->series_seed, run, pairing);
}

/* A game's seed would give away the rest of its series. And against a fleet of --fleets the arena
 * places for the bot, which so plays as it does against `practice`. */
static void add_edited_reply(struct buffer *out, const struct tournament *tournament,
                             const struct fixture *fixture, int side, struct text line)
{
    bool is_new = text_is(answer_word(line), "new");
    while (line.length > 0) {
        struct text word = text_take_until(&line, ' ');
        struct text value = word;
        struct text key = text_take_until(&value, '=');
        if (text_is(key, "seed"))
            word = text_of("seed=-");
        else if (tournament->fleets && text_is(word, "state=placing"))
            word = text_of("state=playing");
        else if (tournament->fleets && text_is(key, "unplaced"))
            word = text_of("unplaced=-");
        buffer_printf(out, "%.*s%s", (int)word.length, word.start, line.length > 0 ? " " : "");
    }
    if (is_new && tournament->series > 0)
        buffer_printf(out, " against=rival-%08" PRIx32, label_of(tournament, fixture, side));
}

/* A built-in bot gets an id to seed its choices with, so that its games can be repeated. */
static void pass_on(struct arena_seat *seat, struct text line)
{
    const struct tournament *tournament = seat->run->tournament;
    char alias[sizeof "18446744073709551615"] = "arena";
    if (bot_is_built_in(seat->bot->hosted->setup) && answer_value(line, "id").length > 0)
        snprintf(alias, sizeof alias, "%" PRIu64,
                 siphash(seat->fixture->seed, 0, 1 + (uint64_t)side_number(seat)));
    struct buffer edited = {0};
    if ((tournament->series > 0 || tournament->fleets) && answer_kind(line) == ANSWER_OK) {
        add_edited_reply(&edited, tournament, seat->fixture, side_number(seat), line);
        line = buffer_text(&edited);
    }
    bot_reply(seat->bot->hosted, line, alias);
    buffer_free(&edited);
}

/* ---- Following the game ---- */

/* Ship by ship, so that the log also tells what PLACE random chose. */
static void note_placing(struct buffer *moves, const struct rules *rules, struct text line)
{
    struct text ships = answer_value(line, "ship");
    struct text cells = answer_value(line, "cells");
    for (int ship; (ship = ship_find(rules, text_take_until(&ships, ','))) != NO_SHIP;) {
        buffer_printf(moves, "PLACE %c", ship_letters(rules)[ship]);
        for (int i = 0; i < rules->lengths[ship]; i++)
            buffer_printf(moves, " %s", text_quote(text_take_until(&cells, ',')).text);
        buffer_add(moves, "\n");
    }
}

static void note_row(struct arena_seat *seat, struct text line)
{
    struct text cell = answer_value(line, "cell");
    size_t length = strlen(seat->row_cells);
    if (ascii_is_letter(text_peek(cell)))
        snprintf(seat->row_cells + length, sizeof seat->row_cells - length, " %.*s",
                 (int)cell.length, cell.start);
}

static void note_salvo(struct side_result *side, const char *cells)
{
    buffer_printf(&side->moves, "FIRE%s\n", cells);
    for (; *cells != '\0'; cells++)
        side->shots += *cells == ' ';
}

/* Then the shots that conceded for it were the arena's, and may have sunk a small fleet. */
static bool has_walkover(const struct arena_seat *seat)
{
    const struct side_result *other = &seat->fixture->sides[seat->side == seat->fixture->sides];
    return other->failure && other->shots == 0;
}

/* A shot that is sent twice with shot=N is answered twice, but is played once. */
static bool is_new_shot(const struct arena_seat *seat, struct text line)
{
    return answer_number(line, "shots") > (uint64_t)seat->side->shots;
}

static void follow_game(struct arena_seat *seat, struct text line)
{
    struct side_result *side = seat->side;
    struct text cell = answer_value(line, "cell");
    if (seat->row_cells[0] != '\0' && text_is(answer_word(line), "salvo") &&
        is_new_shot(seat, line)) {
        note_salvo(side, seat->row_cells);
    } else if (ascii_is_letter(text_peek(cell)) && is_new_shot(seat, line)) {
        side->shots++;
        buffer_add(&side->moves, "FIRE ");
        buffer_append(&side->moves, cell.start, cell.length);
        buffer_add(&side->moves, "\n");
    } else if (text_is(answer_word(line), "placed")) {
        note_placing(&side->moves, &seat->run->tournament->rules, line);
    }
    if (memmem(line.start, line.length, " state=playing", strlen(" state=playing")))
        return; /* This is quicker than taking every reply apart. */
    struct text state = answer_value(line, "state");
    for (enum result result = RESULT_WON; result < RESULT_COUNT; result++) {
        if (text_is(state, result_name(result))) {
            side->result = has_walkover(seat) ? RESULT_WON : result;
            bot_end_game(seat->bot->hosted);
            seat->phase = SEAT_IDLE;
        }
    }
}

static void take_reply(struct arena_seat *seat, struct text line)
{
    seat->owed -= answer_kind(line) != ANSWER_ROW;
    bool is_setup = seat->owed_setup > 0;
    seat->owed_setup -= is_setup;
    if (is_setup && answer_kind(line) == ANSWER_ERR) {
        stop_run(seat, "the server gives no game: %.*s", (int)line.length, line.start);
    } else if (seat->phase == SEAT_CONCEDING) {
        seat->phase = seat->owed > 0 ? SEAT_CONCEDING : SEAT_IDLE;
    } else if (!is_setup || text_is(answer_word(line), "new")) {
        if (seat->phase == SEAT_IN_GAME && answer_kind(line) == ANSWER_OK)
            follow_game(seat, line);
        pass_on(seat, line);
    }
    if (answer_kind(line) == ANSWER_ROW)
        note_row(seat, line);
    else
        seat->row_cells[0] = '\0';
}

/* ---- Moving on ---- */

/* A new process gets a new link, or STATUS would show what the last one found. */
static void renew_link(struct arena_seat *seat)
{
    referee_link_close(seat->bot->link);
    seat->bot->link = referee_link_open(&seat->run->referee, seat->run->host.loop);
    if (referee_link_problem(seat->bot->link))
        stop_run(seat, "%s", referee_link_problem(seat->bot->link));
}

void running_bot_close(struct running_bot *bot, micros grace)
{
    if (!bot)
        return;
    bot_close(bot->hosted, grace);
    referee_link_close(bot->link);
    if (bot->setup.stderr_file >= 0)
        close(bot->setup.stderr_file);
    free(bot);
}

void seat_begin(struct arena_seat *seat, struct fixture *fixture, int side)
{
    struct arena_run *run = seat->run;
    seat->fixture = fixture;
    seat->side = &fixture->sides[side];
    seat->phase = SEAT_BEFORE_NEW;
    if (!seat->bot) {
        seat->bot = calloc(1, sizeof *seat->bot);
        if (!seat->bot)
            err(EXIT_USAGE, "cannot start a bot");
        seat->bot->index = seat->side->bot;
        seat->bot->setup = lineup_open(&run->lineup, run->tournament, seat->side->bot);
        seat->bot->hosted = bot_open(&run->host, &seat->bot->setup);
    }
    /* A bot may have waited for its turn for longer than the server's --idle-timeout. */
    if (seat->bot->hosted->process.supervisor == 0 || referee_link_has_lapsed(seat->bot->link))
        renew_link(seat);
    if (seat->phase != SEAT_BROKEN)
        bot_expect_game(seat->bot->hosted, seed_for_bot(run->tournament, fixture, side));
}

static bool waits_for_bot(const struct arena_seat *seat)
{
    return seat->owed == 0 && (seat->phase == SEAT_BEFORE_NEW || seat->phase == SEAT_IN_GAME);
}

static bool hear_referee(struct arena_seat *seat)
{
    struct text line;
    if (!referee_link_read(seat->bot->link, &line)) {
        if (referee_link_problem(seat->bot->link))
            stop_run(seat, "%s", referee_link_problem(seat->bot->link));
        return false;
    }
    take_reply(seat, line);
    if (seat->owed > 0 && answer_kind(line) != ANSWER_ROW)
        seat->progressed_at = host_now();
    return true;
}

static bool hear_bot(struct arena_seat *seat)
{
    struct bot_command command;
    struct hosted_bot *bot = seat->bot->hosted;
    enum bot_event event = bot_next(bot, &command);
    if (event == BOT_IS_SILENT)
        return false;
    seat->progressed_at = seat->run->referee.own ? 0 : host_now();
    seat->side->thinking = bot->thinking;
    seat->side->bot_seed = bot_is_built_in(bot->setup) ? 0 : bot->seed;
    if (event == BOT_HAS_COMMAND)
        judge_command(seat, &command);
    else if (event == BOT_IS_NEW)
        renew_link(seat);
    else
        concede(seat);
    return true;
}

bool seat_advance(struct arena_seat *seat)
{
    bool has_moved = false;
    while (seat->owed > 0 ? hear_referee(seat) : waits_for_bot(seat) && hear_bot(seat))
        has_moved = true;
    return has_moved;
}

/* The server is not late while a seat waits for its bot, as the reply may depend on that move. */
const char *seats_problem(const struct arena_seat *seats, int sides)
{
    micros latest = 0;
    bool is_owed = false;
    bool is_a_bots_turn = false;
    for (const struct arena_seat *seat = seats; seat < seats + sides; seat++) {
        if (seat->phase == SEAT_BROKEN)
            return seat->problem;
        is_owed |= seat->owed > 0;
        is_a_bots_turn |= waits_for_bot(seat);
        latest = seat->progressed_at > latest ? seat->progressed_at : latest;
    }
    const struct arena_run *run = seats->run;
    bool is_late = !run->referee.own && is_owed && !is_a_bots_turn &&
                   latest + run->referee.patience <= run->host.waited_at;
    return is_late ? "the server does not answer" : NULL;
}
