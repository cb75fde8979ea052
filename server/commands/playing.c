#include "server/commands/playing.h"

#include "protocol/wire/placing.h"
#include "server/games/actions.h"
#include "server/views/battleship_picture.h"
#include "server/views/battleship_replies.h"
#include "server/views/hint_picture.h"
#include "server/views/replies.h"

#define PLACE_FIRST "place all five ships first, as in PLACE carrier A1 down, or PLACE random"

bool on_place(struct session *session, const struct command *command, struct refusal *why)
{
    struct table *table = &session->referee->table;
    struct seat *seat = session->player.seat;
    const struct battleship *game = &record_of(seat)->battleship;
    if (game->practice)
        return REFUSE(why, ERR_ALREADY_PLACED, "practice needs no fleet of yours; just FIRE");
    if (!battleship_may_place(game, seat->side))
        return REFUSE(why, ERR_ALREADY_PLACED,
                      "ships cannot move after the first shot; go on with FIRE");
    struct fleet fleet = game->boards[seat->side].fleet;
    if ((!command->at_random && !place_ship(&fleet, &command->placement, why)) ||
        !session_check_storage(session, why))
        return false;
    if (!command->at_random)
        table_place(table, seat, &fleet);
    struct view view = session_view(session);
    battleship_reply_placed(&view, command->at_random ? table_place_randomly(table, seat)
                                                      : ship_bit(command->placement.ship));
    return true;
}

static bool check_shot_at_ships(const struct seat *seat, struct cell cell, struct refusal *why)
{
    const struct battleship *game = &record_of(seat)->battleship;
    if (battleship_is_placing(game, seat->side))
        return REFUSE(why, ERR_NOT_READY, PLACE_FIRST);
    int square = 0;
    bool on_board = aim_at(cell, &square, why);
    int pending = battleship_pending(game, seat->side);
    if (pending != NO_SQUARE && (!on_board || square != pending))
        return REFUSE(why, ERR_PENDING,
                      "your shot at %s still waits; FIRE there again to wait with it",
                      square_name(pending).text);
    if (on_board && squares_has(game->boards[!seat->side].fired, square))
        return REFUSE(why, ERR_ALREADY_FIRED,
                      "you have fired at %s before (STATUS shows all); choose a new cell",
                      square_name(square).text);
    return on_board;
}

static bool check_shot_at_robots(struct cell cell, struct refusal *why)
{
    return location_within(cell_location(cell), FIELD_SIDE) ||
           REFUSE(why, ERR_OFF_BOARD,
                  "that cell is off the field; rows go from A to E (or 1 to 5), and columns from 1 "
                  "to 5");
}

static bool check_shot(struct session *session, struct cell cell, struct refusal *why)
{
    struct seat *seat = session->player.seat;
    return (record_of(seat)->kind == KIND_ROBOTS ? check_shot_at_robots(cell, why)
                                                 : check_shot_at_ships(seat, cell, why)) &&
           (table_prepare_shot(seat) || REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY)) &&
           session_check_storage(session, why);
}

bool on_fire(struct session *session, const struct command *command, struct refusal *why)
{
    struct seat *seat = session->player.seat;
    const struct game *game = game_of(seat);
    struct view view = session_view(session);
    if (game->match && game->record.battleship.called_off) {
        reply_round(&view, 0);
        return true;
    }
    if (!check_shot(session, command->target, why))
        return false;
    session->was_slow = game->opponent && game->opponent->strategy;
    session->awaits_round = true;
    if (!game->match || battleship_pending(&game->record.battleship, seat->side) == NO_SQUARE)
        table_fire(&session->referee->table, seat, cell_location(command->target));
    if (session->awaits_round)
        battleship_tell_wait(&view);
    return true;
}

/* The player is about to get help, so a win will not count. */
static bool give_up_score(struct session *session, struct refusal *why)
{
    if (!game_of(session->player.seat)->ranked)
        return true;
    if (!session_check_storage(session, why))
        return false;
    table_unrank(&session->referee->table, session->player.seat);
    return true;
}

bool on_hint(struct session *session, const struct command *command, struct refusal *why)
{
    const struct game *game = game_of(session->player.seat);
    const struct strategy *strategy =
        command->word.length > 0 ? strategy_find(command->word) : &strategies[STRATEGY_EXPERT];
    if (seat_state(session->player.seat) == STATE_PLACING)
        return REFUSE(why, ERR_NOT_READY, PLACE_FIRST);
    bool was_ranked = game->ranked;
    if (!give_up_score(session, why))
        return false;
    if (was_ranked)
        reply_say(&session->reply, "With a hint, this game no longer counts for the high scores.");
    const struct board *target = &game->record.battleship.boards[SECOND_SIDE];
    struct rng stream = rng_start(game->record.streams[FIRST_SIDE].seed, STREAM_HINTS);
    int choice = strategy_aim_at(strategy, target, stream);
    session->was_slow = true;
    if (session->reply.human)
        hint_draw(&session->reply, target, strategy, choice);
    reply_ok(&session->reply, "hint");
    reply_text(&session->reply, "cell", square_name(choice).text);
    reply_end(&session->reply);
    return true;
}

bool on_status(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command, (void)why;
    struct view view = session_view(session);
    reply_status(&view, "status");
    return true;
}

bool on_resign(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command;
    if (!session_check_storage(session, why))
        return false;
    table_concede(&session->referee->table, session->player.seat, ENDING_RESIGNED);
    struct view view = session_view(session);
    reply_resigned(&view);
    return true;
}

bool on_reveal(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command;
    const struct game *game = game_of(session->player.seat);
    bool is_over = record_is_over(&game->record);
    if (!is_over && (!session->referee->settings.debug || game->match))
        return REFUSE(why, ERR_HIDDEN, "that is secret until the game is over; play on, or RESIGN");
    if (!is_over && !give_up_score(session, why))
        return false;
    struct view view = session_view(session);
    reply_revealed(&view);
    return true;
}
