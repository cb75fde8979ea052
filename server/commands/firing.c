#include "server/commands/firing.h"

#include "protocol/wire/placing.h"
#include "server/games/actions.h"
#include "server/views/battleship_picture.h"
#include "server/views/examples.h"
#include "server/views/replies.h"

bool fire_check_form(const struct session *session, const struct command *command,
                     struct refusal *why)
{
    const struct seat *seat = session->player.seat;
    return (seat && record_rules(record_of(seat))->turn == TURN_SALVO) ||
           refuse_as_target(command->word, why);
}

/* After a dropped connection, the same shots wait again, in any order. */
static bool check_pending(struct session *session, const struct command *command,
                          struct refusal *why)
{
    const struct seat *seat = session->player.seat;
    int pending[LARGEST_SALVO];
    int count = record_pending(record_of(seat), seat->side, pending);
    int named = 0;
    for (int i = 0; i < count; i++) {
        struct location at = square_location(pending[i]);
        bool is_named = false;
        for (int j = 0; j < command->target_count; j++)
            is_named |=
                command->targets[j].row == at.row && command->targets[j].column == at.column;
        named += is_named;
    }
    struct view view = session_view(session);
    return (named == count && command->target_count == count) ||
           REFUSE(why, ERR_PENDING, "your shot at %s still waits; FIRE there again to wait with it",
                  pending_shots(&view, ' ').text);
}

static inline bool check_is_new(const struct seat *seat, int square, struct refusal *why)
{
    return !record_has_fired(record_of(seat), seat->side, square) ||
           REFUSE(why, ERR_ALREADY_FIRED,
                  "you have fired at %s before (STATUS shows all); choose a new cell",
                  square_name(square).text);
}

OUT_OF_LINE static bool check_salvo(const struct seat *seat, const struct command *command,
                                    int *squares, struct refusal *why)
{
    const struct battleship *game = &record_of(seat)->battleship;
    int due = battleship_shots_due(game, seat->side);
    if (command->target_count != due)
        return REFUSE(why, ERR_SYNTAX,
                      "this salvo has %d shot%s, not %d; give them all in one FIRE", due,
                      due == 1 ? "" : "s", command->target_count);
    for (int i = 0; i < due; i++) {
        if (!aim_at(&game->rules, command->targets[i], &squares[i], why))
            return false;
    }
    struct squares named = {{0}};
    for (int i = 0; i < due; i++) {
        if (squares_has(&named, squares[i]))
            return REFUSE(why, ERR_ALREADY_FIRED, "%s is twice in this salvo; choose a new cell",
                          square_name(squares[i]).text);
        if (!check_is_new(seat, squares[i], why))
            return false;
        squares_add(&named, squares[i]);
    }
    return true;
}

static inline bool check_targets(const struct seat *seat, const struct command *command,
                                 int *squares, struct refusal *why)
{
    const struct record *record = record_of(seat);
    const struct rules *rules = record_rules(record);
    if (rules->turn == TURN_SALVO)
        return check_salvo(seat, command, squares, why);
    return aim_at(rules, command->targets[0], squares, why) &&
           (record->kind == KIND_ROBOTS || check_is_new(seat, *squares, why));
}

static bool fire(struct session *session, const struct command *command, struct refusal *why)
{
    struct seat *seat = session->player.seat;
    const struct game *game = game_of(seat);
    int squares[LARGEST_SALVO];
    if (game->opponent && battleship_is_placing(&game->record.battleship, seat->side))
        return REFUSE(why, ERR_NOT_READY, PLACE_FIRST);
    if (!check_targets(seat, command, squares, why))
        return false;
    if (!table_prepare_shots(seat))
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    if (!session_check_storage(session, why))
        return false;
    session->was_slow =
        game->opponent && (opponent_thinks(game->opponent) || game->spellings[seat->side].keys);
    session->awaits_round = true;
    table_fire(&session->referee->table, seat, squares, command->target_count);
    return true;
}

OUT_OF_LINE static bool wait_again(struct session *session, const struct command *command,
                                   struct refusal *why)
{
    session->awaits_round =
        check_pending(session, command, why) && session_check_storage(session, why);
    return session->awaits_round;
}

bool on_fire(struct session *session, const struct command *command, struct refusal *why)
{
    const struct seat *seat = session->player.seat;
    const struct game *game = game_of(seat);
    struct view view = session_view(session);
    if (game->match && game->record.battleship.called_off) {
        reply_round(&view, 0, NULL);
        return true;
    }
    bool is_pending = game->match && battleship_waits(&game->record.battleship, seat->side);
    if (!(is_pending ? wait_again(session, command, why) : fire(session, command, why)))
        return false;
    if (session->awaits_round)
        battleship_tell_wait(&view);
    return true;
}
