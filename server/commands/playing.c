#include "server/commands/playing.h"

#include "protocol/wire/placing.h"
#include "server/commands/firing.h"
#include "server/commands/remembering.h"
#include "server/games/actions.h"
#include "server/views/battleship_replies.h"
#include "server/views/hint_picture.h"
#include "server/views/replies.h"
#include "server/views/rules_reply.h"

/* Both return the set of ships placed, which is empty for a refusal. */
static unsigned place_one(struct session *session, const struct placement *placement,
                          struct refusal *why)
{
    struct seat *seat = session->player.seat;
    const struct battleship *game = &record_of(seat)->battleship;
    struct fleet fleet = game->boards[seat->side].fleet;
    int ship = ship_find(&game->rules, placement->ship_word);
    if (!place_ship(&game->rules, &fleet, ship, placement, why) ||
        !session_check_storage(session, why))
        return 0;
    table_place(&session->referee->table, seat, &fleet);
    return ship_bit(ship);
}

static unsigned place_at_random(struct session *session, bool afresh, struct refusal *why)
{
    struct seat *seat = session->player.seat;
    if (!session_check_storage(session, why))
        return 0;
    session->was_slow = game_of(seat)->spellings[seat->side].keys != 0;
    unsigned ships = table_place_randomly(&session->referee->table, seat, afresh);
    if (ships == 0)
        refusal_set(why, ERR_NO_ROOM,
                    "no room was found for the other ships beside those that you have placed; move "
                    "some, or start over with PLACE random all");
    return ships;
}

bool on_place(struct session *session, const struct command *command, struct refusal *why)
{
    const struct seat *seat = session->player.seat;
    const struct battleship *game = &record_of(seat)->battleship;
    if (game->practice)
        return REFUSE(why, ERR_ALREADY_PLACED, "practice needs no fleet of yours; just FIRE");
    if (!battleship_may_place(game, seat->side))
        return REFUSE(why, ERR_ALREADY_PLACED,
                      "ships cannot move after the first shot; go on with FIRE");
    unsigned ships = command->at_random ? place_at_random(session, command->afresh, why)
                                        : place_one(session, &command->placement, why);
    struct view view = session_view(session);
    if (ships != 0)
        battleship_reply_placed(&view, ships);
    return ships != 0;
}

bool on_rules(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command;
    const struct seat *seat = session->player.seat;
    if (!seat)
        return REFUSE(
            why, ERR_NO_GAME,
            "this connection has no game; HELP battleship and HELP robots give the usual rules");
    reply_rules(&session->reply, record_rules(record_of(seat)));
    return true;
}

static void give_hint(struct reply *reply, const struct record *record,
                      const struct strategy *strategy)
{
    struct knowledge knowledge;
    int choices[LARGEST_SALVO];
    int count = battleship_shots_due(&record->battleship, FIRST_SIDE);
    knowledge_of(&knowledge, record, FIRST_SIDE);
    strategy->aim(&knowledge, rng_start(record->streams[FIRST_SIDE].seed, STREAM_HINTS), count,
                  choices);
    if (reply->human)
        hint_draw(reply, &record->battleship.boards[SECOND_SIDE], &knowledge, strategy, choices,
                  count);
    reply_ok(reply, "hint");
    reply_key(reply, "cell");
    for (int i = 0; i < count; i++)
        reply_item(reply, square_name(choices[i]).text);
    reply_end(reply);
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
    session->was_slow = true;
    give_hint(&session->reply, &game->record, strategy);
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
    struct noticed noticed;
    reply_resigned(&view, remembering_notice(session, &noticed));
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
