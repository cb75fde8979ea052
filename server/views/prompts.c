#include "server/views/prompts.h"

#include "protocol/wire/placing.h"
#include "server/views/battleship_picture.h"
#include "server/views/examples.h"

#include <stdio.h>

static void prompt_for_ship(const struct view *view, const char *clock)
{
    const struct rules *rules = &battleship_of(view)->rules;
    int ship = example_ship(view);
    struct example where = example_position(view, ship, "across");
    if (where.text[0] == '\0')
        reply_prompt(view->reply, "%sYour %s has no room (move a ship; or random all)", clock,
                     ship_keyword(rules, ship));
    else
        reply_prompt(view->reply, "%sYour %s, %d long (such as %s; or random)", clock,
                     ship_keyword(rules, ship), rules->lengths[ship], where.text);
}

static void prompt_at_battleship(const struct view *view)
{
    const struct game *game = game_of(view->seat);
    struct example pending = pending_shots(view, ' ');
    int due = battleship_shots_due(battleship_of(view), view->seat->side);
    char clock[32] = "";
    if (game->match)
        snprintf(clock, sizeof clock, "[%d s] ", table_time_left(view->table, game));
    if (seat_state(view->seat) == STATE_PLACING)
        prompt_for_ship(view, clock);
    else if (pending.text[0] != '\0')
        reply_prompt(view->reply, "%sTo wait with your shot, type %s", clock, pending.text);
    else if (due > 1)
        reply_prompt(view->reply, "%sYour %d shots, on one line (such as %s)", clock, due,
                     example_shortened(example_shots(view)).text);
    else
        reply_prompt(view->reply, "%sYour shot (such as %s; or %shelp)", clock,
                     example_shots(view).text, game->match ? "" : "hint, ");
}

static struct cell_name next_in_sweep(const struct record *record)
{
    const struct rules *rules = record_rules(record);
    int last = record->move_count > 0
                   ? rules_index_of(rules, move_square(record->moves[record->move_count - 1]))
                   : -1;
    return square_name(rules_square_numbered(rules, (last + 1) % rules_squares(rules)));
}

void prompt_for_move(const struct view *view)
{
    if (record_of(view->seat)->kind == KIND_BATTLESHIP)
        prompt_at_battleship(view);
    else
        reply_prompt(view->reply, "Your shot (such as %s; or help)",
                     next_in_sweep(record_of(view->seat)).text);
}
