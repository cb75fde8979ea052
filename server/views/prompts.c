#include "server/views/prompts.h"

#include "protocol/wire/placing.h"
#include "server/views/battleship_picture.h"

#include <stdio.h>

static void prompt_for_ship(const struct view *view, const char *clock)
{
    int ship = battleship_next_ship(view);
    struct position position = battleship_free_position(view, ship);
    reply_prompt(view->reply, "%sYour %s, %d long (such as %s %s; or random)", clock,
                 ship_keyword(ship), ship_length(ship), square_name(position.bow).text,
                 position.step == ACROSS ? "across" : "down");
}

static void prompt_at_battleship(const struct view *view)
{
    const struct game *game = game_of(view->seat);
    int pending = battleship_pending(rules_of(view), view->seat->side);
    char clock[32] = "";
    if (game->match)
        snprintf(clock, sizeof clock, "[%d s] ", table_time_left(view->table, game));
    if (seat_state(view->seat) == STATE_PLACING)
        prompt_for_ship(view, clock);
    else if (pending != NO_SQUARE)
        reply_prompt(view->reply, "%sTo wait with your shot, type %s", clock,
                     square_name(pending).text);
    else
        reply_prompt(view->reply, "%sYour shot (such as %s; or %shelp)", clock,
                     square_name(battleship_fresh_square(view)).text, game->match ? "" : "hint, ");
}

static struct cell_name next_in_sweep(const struct record *record)
{
    if (record->move_count == 0)
        return location_name((struct location){0, 0});
    struct location last = move_location(record->moves[record->move_count - 1]);
    int square = (last.row * FIELD_SIDE + last.column + 1) % FIELD_SQUARES;
    return location_name((struct location){square / FIELD_SIDE, square % FIELD_SIDE});
}

void prompt_for_move(const struct view *view)
{
    if (record_of(view->seat)->kind == KIND_BATTLESHIP)
        prompt_at_battleship(view);
    else
        reply_prompt(view->reply, "Your shot (such as %s; or help)",
                     next_in_sweep(record_of(view->seat)).text);
}
