#include "clients/arena/house_rules.h"

#include "clients/arena/built_in.h"
#include "clients/common/outbox.h"
#include "protocol/wire/answer.h"
#include "protocol/wire/command.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

enum { COMMANDS_PER_GAME = 5000, REASON_LIMIT = 512 };

static void send_own(struct booth *booth, const char *command)
{
    link_send(&booth->link, "%s", command);
    booth->owed++;
}

static void send_new(struct booth *booth)
{
    const struct contest *contest = booth->contest;
    if (contest->duel)
        link_send(&booth->link, "NEW battleship room=arena-%" PRIx64 "-%td wait=3600",
                  contest->room_key, booth->fixture - contest->fixtures);
    else
        link_send(&booth->link, "NEW %s seed=%" PRIu64,
                  contest->robots ? "robots" : "battleship opponent=practice",
                  booth->fixture->seed);
    booth->owed++;
    booth->owed_new = true;
    booth->phase = BOOTH_IN_GAME;
}

/* In a duel the arena first sees the other side through its NEW and its placing, so that it
 * hears of its win from a FIRE, as any bot expects, and not from a refused PLACE. */
static void concede(struct booth *booth)
{
    if (booth->contest->duel && booth->phase == BOOTH_BEFORE_NEW)
        send_new(booth);
    if (booth->contest->duel && booth->performance->shots == 0) {
        send_own(booth, "PLACE random");
        send_own(booth, "FIRE A1");
    }
    send_own(booth, "RESIGN");
    booth->phase = BOOTH_CONCEDING;
}

static void PRINTF_LIKE(2, 3) fail(struct booth *booth, const char *format, ...)
{
    char reason[REASON_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    size_t length = strlen(reason);
    if (booth->last_error[0] != '\0')
        snprintf(reason + length, sizeof reason - length, " (its last refusal: %s)",
                 booth->last_error);
    booth->performance->verdict = VERDICT_FAILED;
    booth->performance->failure = strdup(reason);
    bot_process_stop(&booth->bot, false);
    buffer_free(&booth->to_bot);
    concede(booth);
}

/* The real id would let a bot take its game to another connection. A built-in entrant gets a
 * number to seed its choices with, so that its games can be replayed. */
static void pass_on(struct booth *booth, struct text line)
{
    const char *id = memmem(line.start, line.length, " id=", strlen(" id="));
    if (id) {
        buffer_append(&booth->to_bot, line.start, (size_t)(id - line.start));
        text_skip(&line, (size_t)(id - line.start));
        text_take_word(&line);
        uint64_t side = (uint64_t)(booth->performance - booth->fixture->sides);
        if (built_in_find(booth->contest->entrants[booth->entrant].name))
            buffer_printf(&booth->to_bot, " id=%" PRIu64 " ",
                          siphash(booth->fixture->seed, 0, 1 + side));
        else
            buffer_add(&booth->to_bot, " id=arena ");
    }
    buffer_append(&booth->to_bot, line.start, line.length);
    buffer_add(&booth->to_bot, "\n");
    if (answer_kind(line) == ANSWER_ERR)
        snprintf(booth->last_error, sizeof booth->last_error, "%.*s", (int)line.length, line.start);
    booth_begin_turn(booth);
}

static void refuse(struct booth *booth, enum error_code code, const char *sentence)
{
    char line[REASON_LIMIT];
    snprintf(line, sizeof line, "ERR %s %s", error_name(code), sentence);
    pass_on(booth, text_of(line));
}

static void rule_on_new(struct booth *booth, struct text line)
{
    const char *game = contest_game(booth->contest);
    struct text rest = line;
    text_take_word(&rest);
    if (booth->phase == BOOTH_IN_GAME)
        fail(booth, "sent NEW before its game was over; play on until state is won, lost or draw");
    else if (!text_is(text_take_word(&rest), game))
        fail(booth, "sent '%s', but the game is %s; see --game and $" GAME_VARIABLE,
             text_quote(line).text, game);
    else
        send_new(booth);
}

static void rule_on_quit(struct booth *booth)
{
    if (booth->phase == BOOTH_IN_GAME || !booth->has_played) {
        fail(booth, "sent QUIT before its game was over");
        return;
    }
    dprintf(booth->bot.input, "OK bye\n");
    booth_restart(booth);
}

/* Against practice there is nothing to place, but a bot that always does is none the worse. */
static bool needs_no_fleet(const struct booth *booth)
{
    return !booth->contest->duel && !booth->contest->robots && booth->phase == BOOTH_IN_GAME &&
           booth->performance->shots == 0;
}

static void rule_on_command(struct booth *booth, enum verb verb, struct frame frame)
{
    if (verb == VERB_REVEAL) {
        refuse(booth, ERR_HIDDEN, "the arena refuses REVEAL");
    } else if (verb == VERB_RESUME) {
        refuse(booth, ERR_UNKNOWN_ID, "the arena refuses RESUME");
    } else if (verb == VERB_HINT) {
        refuse(booth, ERR_WRONG_GAME, "the arena refuses HINT");
    } else if (verb == VERB_MODE) {
        pass_on(booth, text_of("OK mode mode=script"));
    } else if (verb == VERB_PLACE && needs_no_fleet(booth)) {
        pass_on(booth, text_of("OK placed ship=- cells=- state=playing unplaced=-"));
    } else if (verb == VERB_QUIT) {
        rule_on_quit(booth);
    } else if (verb == VERB_RESIGN && booth->phase == BOOTH_IN_GAME) {
        fail(booth, "resigned; every game must be played to its end");
    } else {
        booth->owed += outbox_add(&booth->link.out, frame);
        link_flush(&booth->link);
    }
}

static void rule_on_line(struct booth *booth, struct text line)
{
    struct text rest = line;
    struct command command;
    struct refusal why;
    if (verb_find(text_take_word(&rest)) == VERB_NEW)
        rule_on_new(booth, line);
    else if (command_parse(line, &command, &why))
        rule_on_command(booth, command.verb, (struct frame){FRAME_LINE, line});
    else if (why.code == ERR_SYNTAX)
        refuse(booth, why.code, why.sentence);
    else
        fail(booth, "printed '%s', which is no command; print all else to stderr",
             text_quote(line).text);
}

void house_rule_on_frame(struct booth *booth, struct frame frame)
{
    if (frame.kind == FRAME_TOO_LONG)
        fail(booth, "printed a line of over %d bytes; print all but commands to stderr",
             LINE_LIMIT);
    else if (frame.kind == FRAME_TELNET || frame.kind == FRAME_HANG_UP)
        fail(booth, "printed binary data; print all but commands to stderr");
    if (frame.kind != FRAME_LINE || text_without_comment(frame.text).length == 0)
        return;
    if (booth->phase == BOOTH_IN_GAME)
        booth->performance->thinking += clock_now() - booth->turn_began;
    if (++booth->commands <= COMMANDS_PER_GAME)
        rule_on_line(booth, text_without_comment(frame.text));
    else
        fail(booth, "sent %d commands and never %s", COMMANDS_PER_GAME,
             booth->phase == BOOTH_IN_GAME ? "ended the game" : "began a game with NEW");
}

/* Ship by ship, so that the log also tells what PLACE random chose. */
static void note_placing(struct buffer *moves, struct text line)
{
    struct text ships = answer_value(line, "ship");
    struct text cells = answer_value(line, "cells");
    for (int ship; (ship = ship_find(text_take_until(&ships, ','))) != UNKNOWN_SHIP;) {
        buffer_printf(moves, "PLACE %c", SHIP_LETTERS[ship]);
        for (int i = 0; i < ship_length(ship); i++)
            buffer_printf(moves, " %s", text_quote(text_take_until(&cells, ',')).text);
        buffer_add(moves, "\n");
    }
}

static void follow_game(struct booth *booth, struct text line)
{
    struct performance *performance = booth->performance;
    struct text cell = answer_value(line, "cell");
    if (ascii_is_letter(text_peek(cell))) {
        performance->shots++;
        buffer_printf(&performance->moves, "FIRE %.*s\n", (int)cell.length, cell.start);
    } else if (text_is(answer_word(line), "placed")) {
        note_placing(&performance->moves, line);
    }
    struct text state = answer_value(line, "state");
    for (enum verdict verdict = VERDICT_WON; verdict < VERDICT_COUNT; verdict++) {
        if (text_is(state, verdict_name(verdict))) {
            performance->verdict = verdict;
            booth->has_played = true;
            booth->phase = BOOTH_IDLE;
        }
    }
}

void house_rule_on_reply(struct booth *booth, struct text line)
{
    booth->owed -= answer_kind(line) != ANSWER_ROW;
    bool denied = booth->owed_new && answer_kind(line) == ANSWER_ERR;
    booth->owed_new = false;
    if (denied) {
        snprintf(booth->link.problem, sizeof booth->link.problem, "the server gives no game: %.*s",
                 (int)line.length, line.start);
        booth->owed = 0;
        booth->phase = BOOTH_BROKEN;
    } else if (booth->phase == BOOTH_CONCEDING) {
        booth->phase = booth->owed > 0 ? BOOTH_CONCEDING : BOOTH_IDLE;
    } else {
        pass_on(booth, line);
        if (booth->phase == BOOTH_IN_GAME && answer_kind(line) == ANSWER_OK)
            follow_game(booth, line);
    }
}

void house_rule_on_exit(struct booth *booth, int code)
{
    const char *when = booth->phase == BOOTH_IN_GAME ? "during the game" : "before it sent NEW";
    if (code == 0 && booth->has_played && booth->phase == BOOTH_BEFORE_NEW)
        booth_restart(booth);
    else if (code == BOT_WAS_STOPPED)
        fail(booth, "closed its stdout %s", when);
    else if (code == BOT_NOT_FOUND)
        fail(booth, "exited with 127, command not found; check its path and its #! line");
    else if (code == BOT_NOT_EXECUTABLE)
        fail(booth, "exited with 126, cannot be run; try chmod +x, or name its interpreter");
    else if (code > BOT_SIGNALLED && code - BOT_SIGNALLED < SIGSYS)
        fail(booth, "crashed %s: %s", when, strsignal(code - BOT_SIGNALLED));
    else
        fail(booth, "exited with %d %s", code, when);
}

void house_rule_on_timeout(struct booth *booth)
{
    const char *cause =
        "it hangs, needs a longer --timeout, or does not flush stdout after each line";
    if (booth->to_bot.length > 0)
        cause = "it does not read its replies";
    else if (booth->framer.length > 0)
        cause = "its last line has no newline, or is not flushed";
    else if (booth->commands == 0)
        cause = "it must speak first, with NEW, and flush stdout after each line";
    fail(booth, "timed out, with no command in %g s: %s", (double)booth->contest->timeout / SECOND,
         cause);
}
