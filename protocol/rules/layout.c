#include "protocol/rules/layout.h"

#include "protocol/rules/layout_chain.h"
#include "protocol/rules/layout_restarts.h"
#include "protocol/rules/layout_search.h"
#include "protocol/rules/water.h"

/* More than one try in five succeeds, wherever the other classic ships lie. */
enum { CLASSIC_TRIES = 2000 };

enum { FIRST_RESTARTS_WORK = 4000, RESTARTS_WORK = 1000000, LISTING_WORK = 40000 };
enum { PROBES = 24, HOPELESS_TRIES = 30000, FEW_LAYOUTS = 1000 };

#define CERTAIN (UINT64_C(1) << 48U)

struct position position_at_random(const struct rules *rules, int ship, struct rng *rng)
{
    return position_numbered(rules, ship, rng_below(rng, position_count(rules, ship)));
}

static bool every_ship_fits(const struct rules *rules)
{
    return position_count(rules, 0) > 0;
}

static bool try_to_complete(struct sketch *sketch, struct rng *rng, position_drawer *draw)
{
    for (int ship = sketch->given; ship < sketch->count; ship++) {
        uint64_t span =
            span_of(draw(sketch->rules, sketch->ships[ship], rng), sketch->lengths[ship]);
        if (span_clashes(sketch->rules->touch, span, sketch->spans, ship))
            return false;
        sketch->spans[ship] = span;
    }
    return true;
}

bool fleet_complete_with(const struct rules *rules, struct fleet *fleet, struct rng *rng,
                         position_drawer *draw, int tries)
{
    if (!every_ship_fits(rules))
        return false;
    struct sketch sketch;
    sketch_start(&sketch, rules, fleet);
    /* Drawing only the ship that clashed again would favour crowded fleets. */
    for (; tries > 0; tries--) {
        if (try_to_complete(&sketch, rng, draw)) {
            sketch_finish(&sketch, fleet);
            return true;
        }
    }
    return false;
}

/* Sums over PROBES probes, as in Knuth's estimate of the size of a search. */
struct survey {
    uint64_t chance;  /* that a restart succeeds, out of CERTAIN */
    uint64_t layouts; /* the estimate stops growing at CERTAIN */
};

/* Puts each ship in a random opening. If all find one, they are left in the sketch. */
static void probe(struct sketch *sketch, struct water water, struct dice *dice,
                  struct survey *survey)
{
    struct sketch trial = *sketch;
    uint64_t chance = CERTAIN;
    uint64_t layouts = 1;
    for (int ship = trial.given; ship < trial.count; ship++) {
        struct openings openings;
        uint64_t count = (uint64_t)water_openings(&water, trial.lengths[ship], &openings);
        if (count == 0)
            return;
        trial.spans[ship] = opening_numbered(&openings, dice_below(dice, openings.count));
        water_take(&water, trial.spans[ship]);
        chance = chance * count / (uint64_t)position_count(trial.rules, trial.ships[ship]);
        if (layouts < CERTAIN)
            layouts = (layouts * count - 1) / (uint64_t)sketch_rank(&trial, ship) + 1;
    }
    survey->chance += chance;
    survey->layouts += layouts;
    *sketch = trial;
}

/* The survey only picks the method, so it cannot bias one that is exact. */
static bool lay_out_crowded(struct sketch *sketch, struct dice *dice)
{
    struct water water;
    water_start(&water, sketch);
    if (!water_may_hold(&water, sketch, sketch->given))
        return false;
    struct survey survey = {0};
    for (int i = 0; i < PROBES; i++)
        probe(sketch, water, dice, &survey);
    int listed = survey.layouts / PROBES < FEW_LAYOUTS
                     ? layout_by_listing(sketch, dice, LISTING_WORK)
                     : TOO_MANY_LAYOUTS;
    if (listed != TOO_MANY_LAYOUTS)
        return listed > 0;
    if (survey.chance / PROBES > CERTAIN / HOPELESS_TRIES &&
        layout_by_restarts(sketch, dice, RESTARTS_WORK))
        return true;
    if (survey.layouts == 0 && !layout_by_search(sketch))
        return false;
    layout_mix(sketch, dice);
    return true;
}

static bool complete_any(const struct rules *rules, struct fleet *fleet, struct dice dice)
{
    struct sketch sketch;
    sketch_start(&sketch, rules, fleet);
    if (!every_ship_fits(rules) || !(layout_by_restarts(&sketch, &dice, FIRST_RESTARTS_WORK) ||
                                     lay_out_crowded(&sketch, &dice)))
        return false;
    sketch_finish(&sketch, fleet);
    return true;
}

bool fleet_complete(const struct rules *rules, struct fleet *fleet, struct rng *rng)
{
    struct rng drawing = *rng;
    bool found =
        rules_place_alike(rules, &classic_rules)
            ? fleet_complete_with(rules, fleet, &drawing, position_at_random, CLASSIC_TRIES)
            : complete_any(rules, fleet, (struct dice){rng_next(&drawing)});
    if (found)
        *rng = drawing;
    return found;
}

bool rules_have_layout(const struct rules *rules)
{
    struct sketch sketch;
    sketch_start(&sketch, rules, &(struct fleet){0});
    return every_ship_fits(rules) && layout_by_search(&sketch);
}
