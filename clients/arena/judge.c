#include "clients/arena/judge.h"

#include "clients/arena/built_in.h"
#include "clients/arena/play_clock.h"
#include "clients/arena/rival.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/wire/wire.h"
#include "server/commands/commands.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

enum { REASON_LIMIT = 512 };

static void send_command(struct arena_seat *seat, struct text command)
{
    server_link_send(&seat->bot->link, command);
    seat->owed++;
}

static bool send_fleet(struct arena_seat *seat)
{
    struct buffer commands = {0};
    bool is_found = rival_add_fleet(&commands, seat->venue->tournament, seat->fixture);
    for (struct text rest = buffer_text(&commands); rest.length > 0;)
        send_command(seat, text_take_line(&rest));
    buffer_free(&commands);
    return is_found;
}

static const char *solo_game(const struct tournament *tournament)
{
    if (tournament->robots)
        return "robots";
    return tournament->fleets ? "battleship config=sent" : "battleship opponent=practice";
}

static void send_new(struct arena_seat *seat)
{
    const struct tournament *tournament = seat->venue->tournament;
    char command[LINE_LIMIT];
    struct rules_text rules = tournament_rule_options(tournament);
    if (tournament->duel)
        snprintf(command, sizeof command, "NEW battleship room=arena-%" PRIx64 "-%td wait=3600%s",
                 tournament->room_key, seat->fixture - tournament->fixtures, rules.text);
    else
        snprintf(command, sizeof command, "NEW %s seed=%" PRIu64 "%s", solo_game(tournament),
                 seat->fixture->seed, rules.text);
    if (tournament->fleets && !send_fleet(seat)) {
        seat_stop_run(seat, "--fleets %s finds no fleet under these rules",
                      tournament->fleets->name);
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
    const struct rules *rules = &seat->venue->tournament->rules;
    char command[LINE_LIMIT] = "FIRE";
    for (int i = 0; i < tournament_first_shots(seat->venue->tournament); i++)
        snprintf(command + strlen(command), sizeof " Z26", " %.3s",
                 square_name(rules_square_numbered(rules, i)).text);
    send_command(seat, text_of(command));
}

/* In a duel the arena first sees the other side through its NEW and its placing, so that it
 * hears of its win from a FIRE, as any bot expects, and not from a refused PLACE. */
static void concede(struct arena_seat *seat)
{
    if (seat->venue->tournament->duel && seat->phase == SEAT_BEFORE_NEW)
        send_new(seat);
    if (seat->venue->tournament->duel && seat->side->shots == 0) {
        send_command(seat, text_of("PLACE random"));
        send_first_fire(seat);
    }
    send_command(seat, text_of("RESIGN"));
    seat->phase = SEAT_CONCEDING;
}

static void PRINTF_LIKE(2, 3) fail(struct arena_seat *seat, const char *format, ...)
{
    char reason[REASON_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    size_t length = strlen(reason);
    if (seat->last_error[0] != '\0')
        snprintf(reason + length, sizeof reason - length, " (its last refusal: %s)",
                 seat->last_error);
    seat->side->result = RESULT_FAILED;
    seat->side->failure = strdup(reason);
    bot_process_stop(&seat->bot->process, 0);
    buffer_free(&seat->bot->to_bot);
    concede(seat);
}

/* The real id would let a bot take its game to another connection. A built-in bot gets a
 * number to seed its choices with, so that its games can be replayed. */
static void pass_on(struct arena_seat *seat, struct text line)
{
    const char *id = memmem(line.start, line.length, " id=", strlen(" id="));
    if (id) {
        buffer_append(&seat->bot->to_bot, line.start, (size_t)(id - line.start));
        text_skip(&line, (size_t)(id - line.start));
        text_take_word(&line);
        uint64_t side = (uint64_t)(seat->side - seat->fixture->sides);
        if (built_in_find(seat->venue->tournament->bots[seat->side->bot].command))
            buffer_printf(&seat->bot->to_bot, " id=%" PRIu64 " ",
                          siphash(seat->fixture->seed, 0, 1 + side));
        else
            buffer_add(&seat->bot->to_bot, " id=arena ");
    }
    buffer_append(&seat->bot->to_bot, line.start, line.length);
    buffer_add(&seat->bot->to_bot, "\n");
    if (answer_kind(line) == ANSWER_ERR)
        snprintf(seat->last_error, sizeof seat->last_error, "%.*s", (int)line.length, line.start);
    seat_begin_turn(seat);
}

static void pass_reply_on(struct arena_seat *seat, struct text line)
{
    const struct tournament *tournament = seat->venue->tournament;
    struct buffer edited = {0};
    if (answer_kind(line) == ANSWER_OK && (tournament->series > 0 || tournament->fleets)) {
        rival_add_reply(&edited, tournament, seat->fixture,
                        (int)(seat->side - seat->fixture->sides), line);
        line = buffer_text(&edited);
    }
    pass_on(seat, line);
    buffer_free(&edited);
}

static void refuse(struct arena_seat *seat, enum error_code code, const char *sentence)
{
    char line[REASON_LIMIT];
    snprintf(line, sizeof line, "ERR %s %s", error_name(code), sentence);
    pass_on(seat, text_of(line));
}

static void begin_game(struct arena_seat *seat)
{
    seat->side->asked = true;
    send_new(seat);
}

static void judge_new(struct arena_seat *seat, struct text line)
{
    const char *game = tournament_game(seat->venue->tournament);
    struct text rest = line;
    text_take_word(&rest);
    if (seat->phase == SEAT_IN_GAME)
        fail(seat, "sent NEW before its game was over; play on until state is won, lost or draw");
    else if (!text_is(text_take_word(&rest), game))
        fail(seat, "sent '%s', but the game is %s; see --game and $" GAME_VARIABLE,
             text_quote(line).text, game);
    else
        begin_game(seat);
}

static void judge_quit(struct arena_seat *seat)
{
    if (seat->phase == SEAT_IN_GAME || !seat->bot->has_played) {
        fail(seat, "sent QUIT before its game was over");
        return;
    }
    dprintf(seat->bot->process.input, "OK bye\n");
    seat_restart(seat);
}

/* Against practice there is nothing to place, but a bot that always does is none the worse. */
static bool needs_no_fleet(const struct arena_seat *seat)
{
    return !seat->venue->tournament->duel && !seat->venue->tournament->robots &&
           seat->phase == SEAT_IN_GAME && seat->side->shots == 0;
}

static void pass_over_placing(struct arena_seat *seat)
{
    const struct rules *rules = &seat->venue->tournament->rules;
    char line[REASON_LIMIT] = "OK placed ship=- cells=- state=playing unplaced=-";
    if (rules->turn == TURN_SALVO)
        snprintf(line + strlen(line), sizeof " due=1000", " due=%hhu",
                 tournament_first_shots(seat->venue->tournament));
    pass_on(seat, text_of(line));
}

static bool is_between_games_of_series(const struct arena_seat *seat)
{
    return seat->venue->tournament->series > 0 && seat->phase == SEAT_BEFORE_NEW;
}

static void judge_command(struct arena_seat *seat, const struct command *command, struct text line)
{
    if (command_is(command, "REVEAL") && !is_between_games_of_series(seat)) {
        refuse(seat, ERR_HIDDEN,
               "the arena refuses REVEAL, except between the games of a --series");
    } else if (command_is(command, "RESUME")) {
        refuse(seat, ERR_UNKNOWN_ID, "the arena refuses RESUME");
    } else if (command_is(command, "STATS")) {
        refuse(seat, ERR_DENIED, "the arena refuses STATS");
    } else if (command->verb->group >= FOR_EXPERTS && !command_is(command, "PING")) {
        refuse(seat, ERR_DENIED, "the arena has no reviews, memory or leagues");
    } else if (command_is(command, "HINT")) {
        refuse(seat, ERR_WRONG_GAME, "the arena refuses HINT");
    } else if (command_is(command, "MODE")) {
        pass_on(seat, text_of("OK mode mode=script"));
    } else if (command_is(command, "PLACE") && needs_no_fleet(seat)) {
        pass_over_placing(seat);
    } else if (command_is(command, "QUIT")) {
        judge_quit(seat);
    } else if (command_is(command, "RESIGN") && seat->phase == SEAT_IN_GAME) {
        fail(seat, "resigned; every game must be played to its end");
    } else {
        send_command(seat, line);
    }
}

static void judge_line(struct arena_seat *seat, struct text line)
{
    struct text rest = line;
    struct command command;
    struct refusal why;
    if (text_is(text_take_word(&rest), "NEW"))
        judge_new(seat, line);
    else if (command_parse(line, &command, &why))
        judge_command(seat, &command, line);
    else if (why.code == ERR_SYNTAX)
        refuse(seat, why.code, why.sentence);
    else
        fail(seat, "printed '%s', which is no command; print all else to stderr",
             text_quote(line).text);
}

void judge_frame(struct arena_seat *seat, struct frame frame)
{
    if (frame.kind == FRAME_TOO_LONG)
        fail(seat, "printed a line of over %d bytes; print all but commands to stderr", LINE_LIMIT);
    else if (frame.kind != FRAME_LINE && frame.kind != FRAME_NONE)
        fail(seat, "printed binary data; print all but commands to stderr");
    if (frame.kind != FRAME_LINE || text_without_comment(frame.text).length == 0)
        return;
    if (seat->phase == SEAT_IN_GAME)
        seat->side->thinking += play_clock_now() - seat->turn_began;
    seat->bot->has_spoken = true;
    if (seat->deadline < seat->turn_began)
        judge_timeout(seat); /* its earlier moves were each in time, but not their sum */
    else if (++seat->commands <= COMMANDS_PER_GAME)
        judge_line(seat, text_without_comment(frame.text));
    else
        fail(seat, "sent %d commands and never %s", COMMANDS_PER_GAME,
             seat->phase == SEAT_IN_GAME ? "ended the game" : "began a game with NEW");
}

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

static void follow_game(struct arena_seat *seat, struct text line)
{
    struct side_result *side = seat->side;
    struct text cell = answer_value(line, "cell");
    if (text_is(answer_word(line), "salvo") && seat->row_cells[0] != '\0') {
        note_salvo(side, seat->row_cells);
    } else if (ascii_is_letter(text_peek(cell))) {
        side->shots++;
        buffer_printf(&side->moves, "FIRE %.*s\n", (int)cell.length, cell.start);
    } else if (text_is(answer_word(line), "placed")) {
        note_placing(&side->moves, &seat->venue->tournament->rules, line);
    }
    struct text state = answer_value(line, "state");
    for (enum result result = RESULT_WON; result < RESULT_COUNT; result++) {
        if (text_is(state, result_name(result))) {
            side->result = has_walkover(seat) ? RESULT_WON : result;
            seat->bot->has_played = true;
            seat->phase = SEAT_IDLE;
        }
    }
}

void judge_reply(struct arena_seat *seat, struct text line)
{
    seat->owed -= answer_kind(line) != ANSWER_ROW;
    bool is_setup = seat->owed_setup > 0;
    seat->owed_setup -= is_setup;
    if (is_setup && answer_kind(line) == ANSWER_ERR) {
        seat_stop_run(seat, "the server gives no game: %.*s", (int)line.length, line.start);
        seat->owed = 0;
    } else if (seat->phase == SEAT_CONCEDING) {
        seat->phase = seat->owed > 0 ? SEAT_CONCEDING : SEAT_IDLE;
    } else if (!is_setup || text_is(answer_word(line), "new")) {
        pass_reply_on(seat, line);
        if (seat->phase == SEAT_IN_GAME && answer_kind(line) == ANSWER_OK)
            follow_game(seat, line);
    }
    if (answer_kind(line) == ANSWER_ROW)
        note_row(seat, line);
    else
        seat->row_cells[0] = '\0';
}

void judge_exit(struct arena_seat *seat, int code)
{
    const char *when = seat->phase == SEAT_IN_GAME ? "during the game" : "before it sent NEW";
    if (code == 0 && seat->bot->has_played && seat->phase == SEAT_BEFORE_NEW)
        seat_restart(seat);
    else if (code == BOT_OVER_MEMORY)
        fail(seat, "used over %d MB of memory %s; see --memory",
             seat->venue->tournament->limits.memory_mb, when);
    else if (code == BOT_NOT_FOUND && seat->venue->tournament->limits.sandbox)
        fail(seat, "exited with 127, command not found; check its path and its #! line, and "
                   "that its interpreter is under /usr or /opt, where the sandbox shows it");
    else if (code == BOT_WAS_STOPPED)
        fail(seat, "closed its stdout %s", when);
    else if (code == BOT_NOT_FOUND)
        fail(seat, "exited with 127, command not found; check its path and its #! line");
    else if (code == BOT_NOT_EXECUTABLE)
        fail(seat, "exited with 126, cannot be run; try chmod +x, or name its interpreter");
    else if (code > BOT_SIGNALLED && code - BOT_SIGNALLED < SIGSYS)
        fail(seat, "crashed %s: %s", when, strsignal(code - BOT_SIGNALLED));
    else
        fail(seat, "exited with %d %s", code, when);
}

static const char *cause_of_silence(const struct arena_seat *seat)
{
    if (seat->bot->to_bot.length > 0)
        return "it does not read its replies";
    if (seat->bot->framer.length > 0)
        return "its last line has no newline, or is not flushed";
    if (!seat->bot->has_spoken)
        return "if it is slow to start, give it a longer --start-time; if not, it must speak "
               "first, with NEW, and flush stdout after each line";
    if (seat->commands == 0)
        return "it must ask for each game with NEW, and flush stdout after each line";
    return "it hangs, needs a longer --timeout, or does not flush stdout after each line";
}

void judge_timeout(struct arena_seat *seat)
{
    if (seat_is_short_of_game_time(seat))
        fail(seat, "timed out, having thought for all %g s of its --game-time",
             (double)seat->venue->tournament->limits.game_time / SECOND);
    else
        fail(seat, "timed out, with no command in %g s: %s",
             (double)(seat->deadline - seat->turn_began) / SECOND, cause_of_silence(seat));
}
