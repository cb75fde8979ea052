/* Battleship's commands: what is checked, and what then happens. */
#include "protocol/wire/placing.h"
#include "server/session/battleship_picture.h"
#include "server/session/battleship_replies.h"
#include "server/session/handlers.h"
#include "server/session/ledger.h"
#include "server/session/match.h"

static bool set_up(struct referee *referee, struct game *draft,
                   const struct command_options *options, struct refusal *why)
{
    draft->rng = rng_start(draft->rng.seed, STREAM_OWN_FLEET);
    draft->battleship = (struct battleship){0};
    if (!opponents_load(&referee->opponents, &options->opponent, draft->rng.seed, &draft->opponent,
                        &draft->battleship.target.fleet, why))
        return false;
    draft->battleship.practice = draft->opponent->kind == OPPONENT_PRACTICE;
    draft->ranked &= draft->opponent->kind != OPPONENT_SCRIPT; /* its fleet can be learned */
    return true;
}

static enum game_state state(const struct game *game)
{
    return battleship_state(&game->battleship);
}

static uint64_t shots(const struct game *game)
{
    return game->battleship.target.shot_count;
}

static void resign(struct referee *referee, struct game *game)
{
    if (game->seat)
        match_concede(referee, game, ENDING_RESIGNED);
    else
        battleship_call_off(&game->battleship, STATE_LOST, ENDING_RESIGNED);
}

static int pending_shot(const struct game *game)
{
    return game->seat ? game->seat->pending : NO_SQUARE;
}

static bool place(struct session *session, const struct command *command, struct refusal *why)
{
    struct game *game = session->game;
    if (game->battleship.practice)
        return REFUSE(why, ERR_ALREADY_PLACED, "practice needs no fleet of yours; just FIRE");
    if (!battleship_may_place(&game->battleship) || pending_shot(game) != NO_SQUARE)
        return REFUSE(why, ERR_ALREADY_PLACED,
                      "ships cannot move after the first shot; go on with FIRE");
    struct fleet fleet = game->battleship.own.fleet;
    if ((!command->at_random && !place_ship(&fleet, &command->placement, why)) ||
        !ledger_admit_change(session, why))
        return false;
    game->battleship.own.fleet = fleet;
    unsigned ships = command->at_random ? battleship_place_randomly(&game->battleship, &game->rng)
                                        : ship_bit(command->placement.ship);
    battleship_reply_placed(session, ships);
    return true;
}

static bool check_shot(const struct game *game, struct cell cell, int *square, struct refusal *why)
{
    if (state(game) == STATE_PLACING)
        return REFUSE(why, ERR_NOT_READY, PLACE_FIRST);
    bool on_board = aim_at(cell, square, why);
    int pending = pending_shot(game);
    if (pending != NO_SQUARE && (!on_board || *square != pending))
        return REFUSE(why, ERR_PENDING,
                      "your shot at %s still waits; FIRE there again to wait with it",
                      square_name(pending).text);
    if (!on_board)
        return false;
    if (squares_has(game->battleship.target.fired, *square))
        return REFUSE(why, ERR_ALREADY_FIRED, "you have fired at %s before; choose a new cell",
                      square_name(*square).text);
    return true;
}

static void fire_at_computer(struct session *session, int square)
{
    struct game *game = session->game;
    struct battleship *rules = &game->battleship;
    battleship_fire(rules, square);
    int answer = board_is_beaten(&rules->target)
                     ? NO_SQUARE
                     : opponent_aim(game->opponent, &rules->own, game->rng.seed);
    session->was_slow = game->opponent->strategy != NULL;
    if (answer != NO_SQUARE)
        battleship_take_fire(rules, answer);
    battleship_reply_round(session);
}

static bool fire(struct session *session, const struct command *command, struct refusal *why)
{
    const struct game *game = session->game;
    int square = 0;
    if (game->battleship.called_off)
        battleship_reply_round(session);
    else if (check_shot(game, command->target, &square, why) && ledger_admit_change(session, why))
        (game->seat ? match_fire : fire_at_computer)(session, square);
    else
        return false;
    return true;
}

const struct kind battleship_kind = {
    .name = "battleship",
    .title = "Battleship",
    .rules = "Battleship: each side hides five ships on a board of 10x10 cells.\n"
             "  A carrier (5 cells), B battleship (4), F frigate (3), S submarine (3),\n"
             "  M minesweeper (2). They lie across or down; they may touch, not overlap.\n"
             "1. Place yours, as in PLACE carrier A1 down, or all at once: PLACE random.\n"
             "2. FIRE at a cell, as in FIRE B3. You learn if it is a miss or a hit, and\n"
             "   which ship it was once all its cells are hit. Then the enemy fires back.\n"
             "3. Whoever first sinks all five ships wins.\n"
             "Type NEW battleship to begin. For a real fight add opponent=hunter or\n"
             "opponent=expert; OPPONENTS lists them all. HINT shows where to fire.\n"
             "To play a friend, you both type NEW battleship room=ANYWORD.\n",
    .to_compete = " opponent=hunter",
    .verbs = VERBS_OF_ANY_GAME | VERB_BIT(VERB_PLACE) | VERB_BIT(VERB_HINT) |
             VERB_BIT(VERB_OPPONENTS) | VERB_BIT(VERB_RESULTS),
    .set_up = set_up,
    .state = state,
    .shots = shots,
    .resign = resign,
    .place = place,
    .fire = fire,
    .write_new = battleship_write_new,
    .write_status = battleship_write_status,
    .reveal = battleship_reveal,
    .welcome = battleship_welcome,
    .draw = battleship_draw,
};
