#include "protocol/rules/layout_search.h"

#include "protocol/rules/water.h"

#include <stddef.h>

enum { PACKING_WORK = 110000, BACKTRACKING_WORK = 30000 };

struct listing {
    struct sketch trial;
    struct sketch *chosen;
    struct dice *dice; /* NULL to stop at the first layout */
    int steps_left;
    int found;
};

/* False if it stopped early. */
static bool list_from(struct listing *listing, const struct water *water, int ship)
{
    struct sketch *trial = &listing->trial;
    if (--listing->steps_left < 0)
        return false;
    if (ship == trial->count) {
        listing->found++;
        if (!listing->dice || dice_below(listing->dice, listing->found) == 0)
            *listing->chosen = *trial;
        return listing->dice != NULL;
    }
    struct openings openings;
    if (!water_openings(water, trial->lengths[ship], &openings) ||
        !water_may_hold(water, trial, ship))
        return true;
    int first =
        sketch_rank(trial, ship) > 1 ? openings_before(&openings, trial->spans[ship - 1]) : 0;
    for (int number = first; number < openings.count; number++) {
        struct water left = *water;
        trial->spans[ship] = opening_numbered(&openings, number);
        water_take(&left, trial->spans[ship]);
        if (!list_from(listing, &left, ship + 1))
            return false;
    }
    return true;
}

int layout_by_listing(struct sketch *sketch, struct dice *dice, int work)
{
    struct water water;
    water_start(&water, sketch);
    struct sketch chosen = *sketch;
    struct listing listing = {*sketch, &chosen, dice, water_steps(&water, work), 0};
    if (!list_from(&listing, &water, sketch->given))
        return TOO_MANY_LAYOUTS;
    *sketch = chosen;
    sketch_shuffle(sketch, dice);
    return listing.found;
}

/* An order in which to pack the ships, and for each the heading that it prefers. */
struct plan {
    int order[MOST_SHIPS];
    unsigned down;
};

/* The first opening with that heading, or else with the other; 0 if there is none. */
static uint64_t first_fit(const struct water *water, int length, bool down)
{
    struct openings openings;
    if (!water_openings(water, length, &openings))
        return 0;
    for (int line = 0; line < water->side; line++) {
        uint32_t bows = (uint32_t)(openings.lines[line] >> down * HALF_WORD);
        if (bows)
            return span_in_line(down, line, __builtin_ctz(bows), length);
    }
    return opening_numbered(&openings, 0);
}

/* Returns the total length of the ships that found no room. */
static int pack(struct sketch *sketch, struct water water, const struct plan *plan)
{
    int left_over = 0;
    for (int i = 0; i < sketch->count - sketch->given; i++) {
        int ship = plan->order[i];
        sketch->spans[ship] = first_fit(&water, sketch->lengths[ship], plan->down & ship_bit(ship));
        if (sketch->spans[ship])
            water_take(&water, sketch->spans[ship]);
        else
            left_over += sketch->lengths[ship];
    }
    return left_over;
}

static struct plan varied(struct plan plan, int ships, struct dice *dice)
{
    int one = dice_below(dice, ships);
    int other = dice_below(dice, ships);
    int ship = plan.order[one];
    plan.order[one] = plan.order[other];
    plan.order[other] = ship;
    if (dice_below(dice, 2))
        plan.down ^= ship_bit(ship);
    return plan;
}

/* Starts with the longest ships first, all one way, and keeps each change that does no harm. */
static bool improve_packing(struct sketch *sketch, const struct water *water, bool down, int work)
{
    int ships = sketch->count - sketch->given;
    struct plan best = {.down = down ? ~0U : 0};
    for (int i = 0; i < ships; i++)
        best.order[i] = sketch->given + i;
    struct dice dice = {down};
    int least = pack(sketch, *water, &best);
    for (int steps = water_steps(water, work); least > 0 && steps > 0; steps -= ships) {
        struct plan plan = varied(best, ships, &dice);
        int left_over = pack(sketch, *water, &plan);
        if (left_over <= least) {
            least = left_over;
            best = plan;
        }
    }
    return least == 0;
}

bool layout_by_search(struct sketch *sketch)
{
    struct water water;
    water_start(&water, sketch);
    if (!water_may_hold(&water, sketch, sketch->given))
        return false;
    if (improve_packing(sketch, &water, false, 0) || improve_packing(sketch, &water, true, 0))
        return true;
    struct listing listing = {*sketch, sketch, NULL, water_steps(&water, BACKTRACKING_WORK), 0};
    if (list_from(&listing, &water, sketch->given) || listing.found > 0)
        return listing.found > 0;
    return improve_packing(sketch, &water, false, PACKING_WORK / 2) ||
           improve_packing(sketch, &water, true, PACKING_WORK / 2);
}
