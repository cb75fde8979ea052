#include "protocol/strategy/adaptive/leeway.h"

#include <string.h>

struct clues {
    const struct knowledge *knowledge;
    struct squares hits;
    struct squares blocked; /* misses, and what is surely a sunk ship */
    struct squares maybe_sunk;
    int16_t order[SQUARE_LIMIT]; /* of a square that was hit, its place among the hits */
    int sinking[MOST_SHIPS];     /* likewise for the hit that sank it, or -1 */
    int named[MOST_SHIPS];       /* how many hits were told to be on it */
};

static void gather(struct clues *clues, const struct knowledge *knowledge)
{
    *clues = (struct clues){.knowledge = knowledge};
    memset(clues->sinking, -1, sizeof clues->sinking);
    for (int i = 0; i < knowledge->hit_count; i++) {
        struct shot hit = knowledge->hits[i];
        squares_add(&clues->hits, hit.square);
        clues->order[hit.square] = (int16_t)i;
        if (hit.ship == NO_SHIP)
            continue;
        clues->named[hit.ship]++;
        if (hit.result == SHOT_SUNK)
            clues->sinking[hit.ship] = i;
    }
    for (int row = 0; row < LARGEST_SIDE; row++)
        clues->blocked.rows[row] = knowledge->fired.rows[row] & ~clues->hits.rows[row];
}

static enum contact contact_with_hits(const struct clues *clues, struct extent at)
{
    uint32_t own = (2U << (unsigned)at.right) - (1U << (unsigned)at.left);
    uint32_t flanks = (own << 1U | own >> 1U) & ~own;
    uint32_t level = 0;
    for (int row = at.top; row <= at.bottom; row++)
        level |= clues->hits.rows[row];
    uint32_t beyond = (at.top > 0 ? clues->hits.rows[at.top - 1] : 0) |
                      (at.bottom + 1 < LARGEST_SIDE ? clues->hits.rows[at.bottom + 1] : 0);
    if ((level & flanks) | (beyond & own))
        return CONTACT_SIDE;
    return beyond & flanks ? CONTACT_CORNER : CONTACT_NONE;
}

/* How many hits the position covers, or -1 if what was told of its squares rules it out. */
static int hits_covered(const struct clues *clues, int ship, struct position position)
{
    int hits = 0;
    int named = 0;
    for (int i = 0; i < clues->knowledge->rules.lengths[ship]; i++) {
        int square = position_square(position, i);
        if (squares_has(&clues->blocked, square))
            return -1;
        if (!squares_has(&clues->hits, square))
            continue;
        struct shot hit = clues->knowledge->hits[clues->order[square]];
        if ((hit.ship != NO_SHIP && hit.ship != ship) ||
            (clues->sinking[ship] >= 0 && clues->order[square] > clues->sinking[ship]))
            return -1;
        hits++;
        named += hit.ship == ship;
    }
    return named == clues->named[ship] ? hits : -1;
}

static struct position_state state_of(const struct clues *clues, int ship, struct position position,
                                      int focus)
{
    const struct rules *rules = &clues->knowledge->rules;
    struct position told = clues->knowledge->sunk.positions[ship];
    int hits = hits_covered(clues, ship, position);
    bool fits_sinking =
        rules->tell == TELL_HIT || (hits == rules->lengths[ship]) == (clues->sinking[ship] >= 0);
    if (hits < 0 || !fits_sinking || (told.bits != 0 && told.bits != position.bits))
        return (struct position_state){0};
    struct extent at = extent_of(position, rules->lengths[ship]);
    enum contact contact = contact_with_hits(clues, at);
    struct position_state state = {.is_possible = (int)contact + rules->touch < CONTACT_OVERLAP,
                                   .contact = contact & 3U,
                                   .hits = (uint8_t)hits};
    for (int i = 0; i < rules->lengths[ship] && hits > 0; i++)
        state.covers_focus |= position_square(position, i) == focus;
    return state;
}

static void list_states(struct leeway *leeway, const struct clues *clues, int ship)
{
    const struct rules *rules = &clues->knowledge->rules;
    for (int number = position_count(rules, ship) - 1; number >= 0; number--)
        leeway->states[ship][number] =
            state_of(clues, ship, position_numbered(rules, ship, number), leeway->focus);
}

/* Blocks the squares that all of a sunk ship's positions share. */
static void settle_sunk(struct clues *clues, const struct leeway *leeway, int ship)
{
    const struct rules *rules = &clues->knowledge->rules;
    uint8_t covering[SQUARE_LIMIT] = {0};
    int positions = 0;
    for (int number = position_count(rules, ship) - 1; number >= 0; number--) {
        if (!leeway->states[ship][number].is_possible)
            continue;
        positions++;
        for (int i = 0; i < rules->lengths[ship]; i++)
            covering[position_square(position_numbered(rules, ship, number), i)]++;
    }
    for (int i = 0; i < clues->knowledge->hit_count; i++) {
        int square = clues->knowledge->hits[i].square;
        if (covering[square] > 0)
            squares_add(covering[square] == positions ? &clues->blocked : &clues->maybe_sunk,
                        square);
    }
}

void leeway_from_shots(struct leeway *leeway, const struct knowledge *knowledge)
{
    struct clues clues;
    gather(&clues, knowledge);
    leeway->hit_count = knowledge->hit_count;
    leeway->focus = NO_SQUARE;
    for (int i = 0; i < knowledge->hit_count; i++) {
        if (knowledge->hits[i].result == SHOT_SUNK && knowledge->hits[i].ship != NO_SHIP) {
            list_states(leeway, &clues, knowledge->hits[i].ship);
            settle_sunk(&clues, leeway, knowledge->hits[i].ship);
        }
    }
    for (int i = knowledge->hit_count - 1; i >= 0; i--) {
        int square = knowledge->hits[i].square;
        if (!squares_has(&clues.blocked, square) && !squares_has(&clues.maybe_sunk, square))
            leeway->focus = square;
    }
    for (int ship = 0; ship < knowledge->rules.ship_count; ship++) {
        if (clues.sinking[ship] < 0)
            list_states(leeway, &clues, ship);
    }
}

void leeway_from_fleet(struct leeway *leeway, const struct rules *rules, const struct fleet *fleet)
{
    *leeway = (struct leeway){.focus = NO_SQUARE};
    for (int ship = 0; ship < rules->ship_count; ship++)
        leeway->states[ship][number_of_position(rules, ship, fleet->positions[ship])].is_possible =
            true;
}
