#include "protocol/strategy/simple.h"

#include "protocol/strategy/clues.h"

/* The shots of one turn, as they are chosen. */
struct volley {
    struct squares untried;
    struct rng rng;
    int count, chosen;
    int squares[LARGEST_SALVO];
};

/* Each shot of a game draws from its own place in the stream. */
static struct volley volley_start(const struct knowledge *knowledge, struct rng stream, int count)
{
    stream.drawn += 1 + (uint32_t)knowledge->shot_count;
    return (struct volley){.untried = squares_outside(&knowledge->rules, &knowledge->fired),
                           .rng = stream,
                           .count = count};
}

static bool is_full(const struct volley *volley)
{
    return volley->chosen == volley->count;
}

static void take_from(struct volley *volley, struct squares choices, const struct squares *within)
{
    squares_keep(&choices, within);
    squares_keep(&choices, &volley->untried);
    for (int left = squares_size(&choices); left > 0 && !is_full(volley); left--) {
        struct squares one = {{0}};
        int square = volley->squares[volley->chosen++] = squares_draw(&choices, &volley->rng);
        squares_add(&one, square);
        squares_drop(&choices, &one);
        squares_drop(&volley->untried, &one);
    }
}

static void finish_anywhere(struct volley *volley, int *squares)
{
    take_from(volley, volley->untried, &volley->untried);
    for (int i = 0; i < volley->chosen; i++)
        squares[i] = volley->squares[i];
}

void general_random_aim(const struct knowledge *knowledge, struct rng stream, int count,
                        int *squares)
{
    struct volley volley = volley_start(knowledge, stream, count);
    finish_anywhere(&volley, squares);
}

/* The squares in line with two or more wounds, and next to them. */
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

/* The named ships that have room on one line only. */
static unsigned lined_up(const struct clues *clues)
{
    unsigned found = 0;
    for (unsigned ships = clues->traced; ships != 0; ships &= ships - 1) {
        const struct bows *bows = clues->bows[__builtin_ctz(ships)];
        if (bows[ALONG_ROW].first > bows[ALONG_ROW].last ||
            bows[ALONG_COLUMN].first > bows[ALONG_COLUMN].last)
            found |= ship_bit(__builtin_ctz(ships));
    }
    return found;
}

/* Next to a wound, on a line where one of the `named` ships has room. */
static struct squares beside_named(const struct clues *clues, unsigned named)
{
    struct squares found = {{0}};
    for (int axis = 0; axis < AXES; axis++) {
        struct squares reach = {{0}}, next = squares_along(&clues->wounds, axis);
        for (unsigned ships = named; ships != 0; ships &= ships - 1) {
            int ship = __builtin_ctz(ships);
            struct bows bows = clues->bows[ship][axis];
            int end = bows.first <= bows.last ? bows.last + clues->rules->lengths[ship] : 0;
            for (int offset = bows.first; offset < end; offset++)
                squares_add(&reach, axis_square(axis, bows.line, offset));
        }
        squares_keep(&reach, &next);
        squares_join(&found, &reach);
    }
    return found;
}

/* With no word of sinkings, a line that has been followed to both ends is taken for a wreck, until
 * too few squares are left for a whole ship. */
static struct squares worth_circling(const struct knowledge *knowledge, struct squares wounds)
{
    const struct rules *rules = &knowledge->rules;
    int intact = rules_fleet_squares(rules) - knowledge->hit_count;
    if (rules->tell == TELL_HIT && intact >= rules->lengths[rules->ship_count - 1]) {
        struct squares in_line = squares_beside(&wounds);
        squares_drop(&wounds, &in_line);
    }
    return wounds;
}

static void finish_off(struct volley *volley, const struct knowledge *knowledge,
                       const struct clues *clues)
{
    if (knowledge->rules.tell == TELL_SHIP) {
        take_from(volley, beside_named(clues, lined_up(clues)), &clues->open);
        take_from(volley, beside_named(clues, clues->traced), &clues->open);
        return;
    }
    struct squares wounds = clues->wounds;
    squares_drop(&wounds, &clues->spent);
    take_from(volley, line_ends(&wounds), &clues->open);
    if (is_full(volley))
        return;
    wounds = worth_circling(knowledge, wounds);
    take_from(volley, squares_beside(&wounds), &clues->open);
}

static void search(struct volley *volley, const struct clues *clues, struct rng stream)
{
    int length = length_to_search_for(clues->rules, clues->afloat & ~clues->traced);
    struct squares room = squares_with_room(&clues->open, length);
    take_from(volley, squares_on_lattice(&room, length, stream), &room);
    take_from(volley, squares_beside(&clues->wounds), &clues->open);
    take_from(volley, clues->open, &clues->open);
}

void general_hunter_aim(const struct knowledge *knowledge, struct rng stream, int count,
                        int *squares)
{
    struct volley volley = volley_start(knowledge, stream, count);
    struct clues clues;
    clues_gather(&clues, knowledge);
    finish_off(&volley, knowledge, &clues);
    if (!is_full(&volley))
        search(&volley, &clues, stream);
    finish_anywhere(&volley, squares);
}
