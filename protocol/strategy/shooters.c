/* The table of strategies, the two that need no odds, `random` and `hunter`, and scripts. */
#include "protocol/strategy/engine.h"

/* The shots of one turn, as they are chosen. */
struct volley {
    struct squares untried;
    struct rng rng;
    int wanted, chosen;
    int *squares;
};

/* Each shot of a game draws from its own place in the stream. */
static struct volley volley_start(const struct knowledge *knowledge, struct rng stream, int count,
                                  int *squares)
{
    stream.drawn += 1 + (uint32_t)knowledge->shot_count;
    return (struct volley){squares_outside(&knowledge->rules, &knowledge->fired), stream, count, 0,
                           squares};
}

static bool is_full(const struct volley *volley)
{
    return volley->chosen == volley->wanted;
}

/* The square that has `number` others of the set before it, row by row. */
static int square_numbered(const struct squares *set, int number)
{
    int row = 0;
    while (number >= __builtin_popcount(set->rows[row]))
        number -= __builtin_popcount(set->rows[row++]);
    uint32_t columns = set->rows[row];
    for (; number > 0; number--)
        take_lowest(&columns);
    return square_at((struct location){row, take_lowest(&columns)});
}

/* Fills the volley at random, as far as it can, from the `choices` that are also `within`. */
static void take_from(struct volley *volley, struct squares choices, const struct squares *within)
{
    if (is_full(volley))
        return;
    squares_keep(&choices, within);
    squares_keep(&choices, &volley->untried);
    for (int left = squares_size(&choices); left > 0 && !is_full(volley); left--) {
        int square = square_numbered(&choices, rng_below(&volley->rng, left));
        volley->squares[volley->chosen++] = square;
        squares_remove(&choices, square);
        squares_remove(&volley->untried, square);
    }
}

static void random_aim(const struct knowledge *knowledge, struct rng stream, int count,
                       int *squares)
{
    struct volley volley = volley_start(knowledge, stream, count, squares);
    take_from(&volley, volley.untried, &volley.untried);
}

/* ---- `hunter`, which plays as a person does ----
 *
 * Teachers use it as a pass mark, so it should not be made any stronger. */

/* The squares that would lengthen a line of two or more wounds. */
static struct squares line_ends(const struct squares *wounds)
{
    struct squares ends = {{0}};
    for (int axis = 0; axis < AXES; axis++) {
        struct squares line = squares_along(wounds, axis);
        squares_keep(&line, wounds);
        line = squares_along(&line, axis);
        squares_join(&ends, &line);
    }
    return ends;
}

/* Tries the ends of the lines of wounds, and then the squares beside any wound. If sinkings are not
 * told, it takes a line that it has followed to both ends for a wreck, until too few of the fleet's
 * squares are left for a whole ship. */
static void finish_off(struct volley *volley, const struct knowledge *knowledge,
                       const struct clues *clues)
{
    const struct rules *rules = clues->rules;
    struct squares wounds = clues->wounds;
    squares_drop(&wounds, &clues->wrecks);
    take_from(volley, line_ends(&wounds), &clues->open);
    int intact = rules_fleet_squares(rules) - knowledge->hit_count;
    if (rules->tell == TELL_HIT && intact >= rules->lengths[rules->ship_count - 1]) {
        struct squares in_line = squares_beside(&wounds);
        squares_drop(&wounds, &in_line);
    }
    take_from(volley, squares_beside(&wounds), &clues->open);
}

/* When hits name their ships, it tries beside a wound where that ship has room. The ships whose
 * heading is known come first. */
static void finish_off_by_name(struct volley *volley, const struct clues *clues)
{
    struct squares heading_known = {{0}}, any = {{0}};
    for (uint32_t ships = clues->located & clues->afloat; ships != 0;) {
        int ship = take_lowest(&ships);
        const struct line_starts *locations = clues->locations[ship];
        struct squares reach = clues_reach(clues, ship), next = reach;
        squares_keep(&next, &clues->wounds);
        next = squares_beside(&next);
        squares_keep(&next, &reach);
        squares_join(&any, &next);
        if (locations[ALONG_ROW].starts == 0 || locations[ALONG_COLUMN].starts == 0)
            squares_join(&heading_known, &next);
    }
    take_from(volley, heading_known, &clues->open);
    take_from(volley, any, &clues->open);
}

static void chase(struct volley *volley, const struct knowledge *knowledge,
                  const struct clues *clues)
{
    if (knowledge->rules.tell == TELL_SHIP)
        finish_off_by_name(volley, clues);
    else
        finish_off(volley, knowledge, clues);
}

/* The squares of one colour, which is the same all through a game. */
static struct squares checkerboard(struct rng stream)
{
    struct squares squares;
    int colour = rng_below(&stream, 2);
    for (int row = 0; row < LARGEST_SIDE; row++)
        squares.rows[row] = row % 2 == colour ? 0x55555555 : 0xaaaaaaaa;
    return squares;
}

static void hunter_aim(const struct knowledge *knowledge, struct rng stream, int count,
                       int *squares)
{
    struct volley volley = volley_start(knowledge, stream, count, squares);
    struct clues clues;
    clues_gather(&clues, knowledge);
    chase(&volley, knowledge, &clues);
    take_from(&volley, checkerboard(stream), &clues.open);
    take_from(&volley, squares_beside(&clues.wounds), &clues.open);
    take_from(&volley, clues.open, &clues.open);
    take_from(&volley, volley.untried, &volley.untried);
}

/* ---- `expert` ---- */

/* A run of hits is worked out within one command, so its work is limited as a whole. */
enum { RUN_WORK = 250000 };

static void expert_aim(const struct knowledge *knowledge, struct rng stream, int count,
                       int *squares)
{
    if (knowledge->run > RUN_WORK / forecast_least_work(&knowledge->rules))
        hunter_aim(knowledge, stream, count, squares);
    else
        planner_aim(knowledge, NULL, stream, count, squares);
}

const struct strategy strategies[STRATEGY_COUNT] = {
    [STRATEGY_RANDOM] = {"random", random_aim, fleet_complete},
    [STRATEGY_HUNTER] = {"hunter", hunter_aim, fleet_complete},
    [STRATEGY_EXPERT] = {"expert", expert_aim, deploy_near_rim},
};

/* ---- Scripts ---- */

static void take_if_untried(struct volley *volley, int square)
{
    if (is_full(volley) || !squares_has(&volley->untried, square))
        return;
    volley->squares[volley->chosen++] = square;
    squares_remove(&volley->untried, square);
}

/* A strategy does not know what the volley has already, so some of its choices may be dropped. */
static void take_advice(struct volley *volley, const struct strategy *strategy,
                        const struct knowledge *knowledge, struct rng stream, int count)
{
    int squares[LARGEST_SALVO];
    if (count == 0 || is_full(volley))
        return;
    strategy->aim(knowledge, stream, count, squares);
    for (int i = 0; i < count; i++)
        take_if_untried(volley, squares[i]);
}

static int recite(const struct script *script, const struct knowledge *knowledge, int count,
                  int *squares)
{
    int end = lesser(script->shot_count, rules_squares(&knowledge->rules));
    int chosen = 0;
    for (int next = knowledge->shot_count; next < end && chosen < count; next++)
        squares[chosen++] = script->shots[next];
    return chosen;
}

/* A script has no state of its own: its place in the list is the first square that is untried. So a
 * stored game goes on from its moves alone. */
int script_aim(const struct script *script, const struct knowledge *knowledge, struct rng stream,
               int count, int *squares)
{
    if (!script_thinks(script))
        return recite(script, knowledge, count, squares);
    struct volley volley = volley_start(knowledge, stream, count, squares);
    struct clues clues;
    if (script->on_hit) {
        /* It leaves the list for as many shots as `hunter` would spend on wounded ships. */
        struct volley trial = volley;
        clues_gather(&clues, knowledge);
        chase(&trial, knowledge, &clues);
        take_advice(&volley, script->on_hit, knowledge, stream, trial.chosen);
    }
    for (int i = 0; i < script->shot_count && !is_full(&volley); i++)
        take_if_untried(&volley, script->shots[i]);
    if (script->then)
        take_advice(&volley, script->then, knowledge, stream, count);
    else /* Where sinkings are not told, what looked like a wreck may be two wounded ships. */
        take_from(&volley, squares_beside(&clues.wounds), &clues.open);
    return volley.chosen;
}
