/* A whole game in one file, to learn from and to copy: dig for a treasure, and be told whether you
 * are near it. With its row in kinds.c, it works through every command, in every mode, with high
 * scores and across a restart. protocol/games/game.h says what each operation has to do. */
#include "protocol/games/game.h"

#include <stdlib.h>

extern const struct game_kind treasure_kind;

/* ---- The rules ---- */

/* The option near=N is kept in the first of the rules' numbers. */
static const struct rules usual_rules = {&treasure_kind, .rows = 6, .columns = 6, .numbers = {2}};

enum { MOST_DIGS = 12 };

enum outcome { FAR, NEAR, FOUND };

static const char *const outcome_words[] = {"far", "near", "found"};

/* This is all the state that the game has, besides the moves in its record. */
struct island {
    struct location treasure;
    bool is_found;
};

static struct island *island_of(const struct record *record)
{
    return record->state;
}

static struct game_size size(const struct rules *rules)
{
    (void)rules;
    return (struct game_size){.state = sizeof(struct island), .moves = MOST_DIGS, .round = 1};
}

/* The place comes from the seed, so a stored game comes back by firing its moves again. */
static void start(struct record *record)
{
    int index = rng_below(&record->streams[FIRST_SIDE], rules_squares(&record->rules));
    island_of(record)->treasure = square_location(rules_square_numbered(&record->rules, index));
}

static enum game_state state(const struct record *record, int side)
{
    (void)side;
    if (island_of(record)->is_found)
        return STATE_WON;
    return record->rounds == MOST_DIGS ? STATE_LOST : STATE_PLAYING;
}

/* Without this operation, any cell of the board could be dug again. */
static bool check_fire(const struct record *record, int side, const struct targets *targets,
                       int *squares, struct refusal *why)
{
    (void)side;
    if (!aim_at(&record->rules, targets->cells[0], squares, why))
        return false;
    for (int i = 0; i < record->move_count; i++) {
        if (move_square(record->moves[i]) == *squares)
            return REFUSE(why, ERR_ALREADY_FIRED, "you have dug there before; choose a new cell");
    }
    return true;
}

static bool fire(struct record *record, int side, int square)
{
    struct island *island = island_of(record);
    struct location at = square_location(square);
    int steps = abs(at.row - island->treasure.row) + abs(at.column - island->treasure.column);
    enum outcome outcome = steps == 0 ? FOUND : steps <= record->rules.numbers[0] ? NEAR : FAR;
    island->is_found = outcome == FOUND;
    record_add_move(record, move_of(square, side, true, (int)outcome));
    record->rounds++;
    return state_is_over(state(record, side));
}

/* ---- Its replies ---- */

static struct move last_move(const struct record *record)
{
    return record->moves[record->move_count - 1];
}

static void write_shots(const struct view *view)
{
    reply_number(view->reply, "shots", view->record->rounds);
}

static void write_round(const struct view *view)
{
    struct move move = last_move(view->record);
    reply_ok(view->reply, outcome_words[move_outcome(move)]);
    reply_text(view->reply, "cell", square_name(move_square(move)).text);
    write_state(view);
    write_shots(view);
}

static void reveal(const struct view *view)
{
    struct cell_name cell = cell_name(island_of(view->record)->treasure);
    reply_say(view->reply, "The treasure was at %s.", cell.text);
    reply_row(view->reply);
    reply_text(view->reply, "cell", cell.text);
    reply_end(view->reply);
}

static uint64_t history(const struct view *view)
{
    for (int i = 0; i < view->record->move_count; i++) {
        struct cell_name cell = square_name(move_square(view->record->moves[i]));
        const char *outcome = outcome_words[move_outcome(view->record->moves[i])];
        reply_say(view->reply, "  %2d  %-3s  %s", i + 1, cell.text, outcome);
        reply_row(view->reply);
        reply_number(view->reply, "round", (uint64_t)i + 1);
        reply_text(view->reply, "cell", cell.text);
        reply_text(view->reply, "result", outcome);
        reply_end(view->reply);
    }
    return view->record->move_count;
}

static void describe(struct reply *reply, const struct rules *rules)
{
    reply_say(reply, "A dig is near if it is within %d steps of the treasure.", rules->numbers[0]);
}

/* ---- For people ---- */

static void draw(const struct view *view, enum occasion occasion)
{
    const struct record *record = view->record;
    struct grid grid;
    if (occasion == DRAW_NEW)
        describe(view->reply, &record->rules);
    grid_start(&grid, &record->rules);
    for (int i = 0; i < record->move_count; i++)
        grid.marks[move_square(record->moves[i])] = "onx"[move_outcome(record->moves[i])];
    grid_draw(view->reply, &grid, grid_style);
    reply_say(view->reply, "  o far   n near   x the treasure");
    if (occasion == DRAW_ROUND)
        reply_say(view->reply, "That dig: %s.", outcome_words[move_outcome(last_move(record))]);
    if (record_is_called_off(record))
        reply_say(view->reply, "You resigned.");
    else if (record_is_over(record))
        reply_say(view->reply, "You %s.", state_words[record_state(record, view->side)]);
    else if (!view->reply->play) /* Play mode asks with `prompt`. */
        reply_say(view->reply, "Type FIRE and a cell, such as FIRE C3.");
}

static void prompt(const struct view *view)
{
    reply_prompt(view->reply, "Where to dig (such as C3)");
}

const struct game_kind treasure_kind = {
    .name = "treasure",
    .title = "Treasure Island",
    .summary = "dig up a treasure in twelve tries.",
    .help = "Treasure Island: FIRE at a cell to dig there, and learn whether you are near.\n",
    .usage = "  NEW treasure [seed=N] [name=WHO]\n",
    .menu = (const struct menu_item[]){{"Treasure Island", "near or far?", ""}, {0}},

    .presets = (const struct preset[]){{"classic", &usual_rules}, {0}},
    .options =
        {
            {"size", RULE_SIZE, .example = "size=8", .meaning = "columns and rows"},
            {"near", RULE_NUMBER, offsetof(struct rules, numbers), 9, .example = "near=1",
             .meaning = "how many steps count as near"},
        },

    .size = size,
    .stream = STREAM_ENEMY_FLEET,
    .start = start,
    .state = state,
    .check_fire = check_fire,
    .fire = fire,

    .write_new = write_shots,
    .write_status = write_shots,
    .write_round = write_round,
    .reveal = reveal,
    .history = history,
    .describe = describe,
    .draw = draw,
    .prompt = prompt,
};
