/* FIRE, in a game of any kind. With shot=N it is safe to send twice: a shot that has been played
 * gets its reply again, which is written from the game's record as it was the first time. */
#include "server/commands/internal.h"

#include <inttypes.h>

void reply_round(struct session *session, int rank)
{
    struct view view = session_view(session);
    if (view.reply->human) {
        view.record->rules.kind->draw(&view, DRAW_ROUND);
        memory_tell_noticed(session);
    }
    if (rank > 0)
        reply_say(view.reply, "A high score: you are number %d! To see the table, type SCORES %s.",
                  rank, score_table_of(&view.record->rules).name);
    view.record->rules.kind->write_round(&view);
    reply_end(view.reply);
}

/* The options begin with the word that has the first '=', since no cell has one. If there are none,
 * `why` is left as it is. */
static bool parse_with_options(struct command *command, struct refusal *why)
{
    struct text rest = command->word;
    const char *equals = memchr(rest.start, '=', rest.length);
    if (!equals)
        return false;
    struct text cells = {rest.start, (size_t)(equals - rest.start)};
    while (cells.length > 0 && !ascii_is_blank(cells.start[cells.length - 1]))
        cells.length--;
    text_skip(&rest, cells.length);
    struct command_options options;
    if (!options_parse(&rest, OPTION_SHOT, NULL, &options, why))
        return false;
    command->word = text_trim(cells);
    command->shot = options.shot;
    return targets_parse(command->word, &command->targets, why);
}

/* Most lines have only cells, and are not searched for options. */
bool parse_fire(struct text *rest, struct command *command, struct refusal *why)
{
    command->shot = 0;
    return parse_all(rest, command, why) && (targets_parse(command->word, &command->targets, why) ||
                                             parse_with_options(command, why));
}

/* ---- Taking a shot ---- */

static bool is_among(const struct targets *targets, int square)
{
    struct location at = square_location(square);
    for (int i = 0; i < targets->count; i++) {
        if (targets->cells[i].row == at.row && targets->cells[i].column == at.column)
            return true;
    }
    return false;
}

/* Whether the targets are those squares, in any order. */
static bool are_same(const struct targets *targets, const int *squares, int count)
{
    bool is_same = targets->count == count;
    for (int i = 0; i < count; i++)
        is_same &= is_among(targets, squares[i]);
    return is_same;
}

/* After a dropped connection, a FIRE with the same shots waits with them again. */
static bool wait_again(struct session *session, const struct targets *targets, struct refusal *why)
{
    const struct seat *seat = session->player.seat;
    const struct record *record = record_of(seat);
    int waiting[LARGEST_SALVO];
    int count = record->rules.kind->waiting_shots(record, seat->side, waiting);
    if (!are_same(targets, waiting, count))
        return REFUSE(why, ERR_PENDING,
                      "your shot at %s still waits; FIRE there again to wait with it",
                      cell_list(waiting, count, ' ').text);
    session->awaits_round = session_check_storage(session, why);
    return session->awaits_round;
}

/* The reply comes from answers.c, when the games announce the round. */
static bool fire(struct session *session, const struct targets *targets, struct refusal *why)
{
    struct seat *seat = session->player.seat;
    struct game *game = game_of(seat);
    int squares[LARGEST_SALVO];
    if (!record_check_fire(&game->record, seat->side, targets, squares, why))
        return false;
    if (!record_reserve(&game->record, game->record.size.round))
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    if (!session_check_storage(session, why))
        return false;
    session->was_slow = game->opponent && opponent_thinks(game->opponent);
    session->awaits_round = true;
    table_fire(&session->referee->table, seat, squares, targets->count);
    return true;
}

static bool fire_or_wait(struct session *session, const struct targets *targets,
                         struct refusal *why)
{
    const struct seat *seat = session->player.seat;
    /* A bot that only ever fires must still learn that its match has been called off. */
    if (seat && game_of(seat)->match && record_is_called_off(record_of(seat))) {
        reply_round(session, 0);
        return true;
    }
    if (!seat || record_is_over(record_of(seat)))
        return session_check_running(session, why);
    bool is_waiting = game_of(seat)->match && record_waits(record_of(seat), seat->side);
    if (!(is_waiting ? wait_again : fire)(session, targets, why))
        return false;
    if (session->awaits_round) {
        struct view view = session_view(session);
        reply_say(view.reply, "Waiting for %s's shot, up to %d seconds.", view_enemy(&view),
                  view.seconds_left);
    }
    return true;
}

/* ---- A shot with a number ---- */

/* Nothing but a resignation or the clock can change what a side is told between two of its shots.
 * So without those, the record is as it was when the side's latest shot was answered. The copy
 * shares the record's moves and state, and is only to be read. */
static struct record before_calling_off(const struct record *record)
{
    struct record before = *record;
    if (record_is_called_off(record))
        before.ending = ENDING_NONE;
    return before;
}

static void reply_again(struct session *session, const struct record *before, uint64_t shot)
{
    struct view view = session_view(session);
    bool has_ended_since = record_is_called_off(view.record);
    view.record = before;
    reply_say(view.reply, "Shot %" PRIu64 " was played before. This is its earlier answer.", shot);
    if (view.reply->human)
        before->rules.kind->draw(&view, DRAW_ROUND);
    if (has_ended_since)
        reply_say(view.reply, "Since then the game has ended. STATUS shows how.");
    before->rules.kind->write_round(&view);
    reply_end(view.reply);
}

static bool refuse_number(const struct record *record, const struct latest_fire *latest,
                          bool has_landed, struct refusal *why)
{
    uint64_t next = latest->first + (uint64_t)latest->count;
    struct cell_list cells = cell_list(latest->squares, latest->count, ' ');
    if (latest->count == 0 && record_is_over(record))
        return REFUSE(why, ERR_WRONG_SHOT, "the game is over, and has no shot to repeat");
    if (latest->count == 0)
        return REFUSE(why, ERR_WRONG_SHOT, "your next is shot=%" PRIu64, next);
    if (record_is_over(record) || !has_landed)
        return REFUSE(why, ERR_WRONG_SHOT, "%s; to repeat your latest, FIRE %s shot=%" PRIu64,
                      record_is_over(record) ? "the game is over" : "a shot still waits",
                      cells.text, latest->first);
    return REFUSE(why, ERR_WRONG_SHOT,
                  "your next is shot=%" PRIu64 "; to repeat your latest, FIRE %s shot=%" PRIu64,
                  next, cells.text, latest->first);
}

/* A shot that has not landed has had no reply of its own. Sent again, it is like any other FIRE at
 * its cells: it waits, or learns that the match has been called off. */
static bool fire_numbered(struct session *session, const struct command *command,
                          struct refusal *why)
{
    const struct seat *seat = session->player.seat;
    struct record before = before_calling_off(record_of(seat));
    struct latest_fire latest = record_latest_fire(&before, seat->side);
    bool has_landed = !record_waits(&before, seat->side);
    bool is_next = has_landed && command->shot == latest.first + (uint64_t)latest.count;
    bool is_repeat =
        command->shot == latest.first && are_same(&command->targets, latest.squares, latest.count);
    if (!is_next && !is_repeat)
        return refuse_number(record_of(seat), &latest, has_landed, why);
    if (is_next || !has_landed)
        return fire_or_wait(session, &command->targets, why);
    reply_again(session, &before, command->shot);
    return true;
}

bool on_fire(struct session *session, const struct command *command, struct refusal *why)
{
    const struct seat *seat = session->player.seat;
    if (command->targets.count > 1 && !(seat && record_of(seat)->size.has_salvos))
        return refuse_as_target(command->word, why);
    if (seat && command->shot != 0)
        return fire_numbered(session, command, why);
    return fire_or_wait(session, &command->targets, why);
}
