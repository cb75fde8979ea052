#include "protocol/strategy/classic/odds.h"

#include <string.h>

/* Ships that are packed together can be arranged in very many ways. Past this many steps, the
 * arrangements found so far stand for all of them. */
enum { STEP_LIMIT = 60000, ARRANGEMENT_STEPS = 12, POSITIONS_THROUGH_A_SQUARE = 2 * LONGEST_SHIP };

struct choices {
    int count;
    struct bits positions[POSITIONS_THROUGH_A_SQUARE];
};

struct census {
    const struct chart_of_shots *chart;
    struct bits unknown;
    struct bits hits;
    struct choices through[FLEET_SQUARES]
                          [SHIP_COUNT]; /* the positions that could explain each hit */
    int sank_by[SHIP_COUNT];            /* the number of the hit, or -1 */
    int steps;
    uint64_t wounded[BOARD_SQUARES];
    uint64_t untouched[SHIP_COUNT];
};

struct bits bows_within(struct bits water, int length, enum bit_step heading)
{
    static const struct bits last_column = {{0x0802008020080200, 0x802008020}};
    struct bits bows = water;
    for (int i = 1; i < length; i++) {
        struct bits room = heading == RIGHT ? bits_without(water, last_column) : water;
        bows = bits_common(room, bits_back(bows, heading));
    }
    return bows;
}

static int positions_within(struct bits water, int ship)
{
    return bits_count(bows_within(water, classic_length(ship), RIGHT)) +
           bits_count(bows_within(water, classic_length(ship), BELOW));
}

/* The positions through `square` that lie within `water` and have a square in `must_meet`. */
static void list_positions(struct choices *choices, int ship, int square, struct bits water,
                           struct bits must_meet)
{
    choices->count = 0;
    for (enum bit_step heading = RIGHT; heading <= BELOW; heading += BELOW - RIGHT) {
        struct bits bows = bows_within(water, classic_length(ship), heading);
        for (int i = 0, bow = square; i < classic_length(ship) && bow >= 0;
             i++, bow -= (int)heading) {
            struct bits position = ship_bits(ship, bow, heading);
            if (bits_has(bows, bow) && bits_meet(position, must_meet))
                choices->positions[choices->count++] = position;
        }
    }
}

static void list_all_positions(struct census *census)
{
    const struct chart_of_shots *chart = census->chart;
    for (int i = 0; i < chart->hit_count; i++) {
        struct classic_hit hit = chart->hits[i];
        bits_add(&census->hits, hit.square);
        if (hit.sank == NO_SHIP)
            continue;
        census->sank_by[hit.sank] = i;
        list_positions(&census->through[i][hit.sank], hit.sank, hit.square, census->hits, ALL_BITS);
    }
    struct bits water = bits_union(census->hits, census->unknown);
    for (int i = 0; i < chart->hit_count; i++) {
        for (int ship = 0; ship < SHIP_COUNT && chart->hits[i].sank == NO_SHIP; ship++) {
            if (census->sank_by[ship] < 0)
                list_positions(&census->through[i][ship], ship, chart->hits[i].square, water,
                               census->unknown);
        }
    }
}

static uint64_t count_untouched(struct census *census, struct bits taken, unsigned ships)
{
    struct bits water = bits_without(census->unknown, taken);
    uint64_t ways = 1;
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if (ships & ship_bit(ship))
            ways *= (uint64_t)positions_within(water, ship);
    }
    for (int ship = 0; ship < SHIP_COUNT; ship++)
        census->untouched[ship] += ships & ship_bit(ship) ? ways : 0;
    census->steps += ARRANGEMENT_STEPS;
    return ways;
}

static uint64_t count_fleets(struct census *census, struct bits taken, unsigned ships);

static uint64_t try_positions(struct census *census, int hit, int ship, struct bits taken,
                              unsigned ships)
{
    const struct choices *choices = &census->through[hit][ship];
    uint64_t total = 0;
    for (int i = 0; i < choices->count && ++census->steps < STEP_LIMIT; i++) {
        struct bits position = choices->positions[i];
        if (bits_meet(position, taken))
            continue;
        uint64_t ways = count_fleets(census, bits_union(taken, position), ships & ~ship_bit(ship));
        struct bits intact = bits_common(position, census->unknown);
        while (ways > 0 && !bits_are_none(intact))
            census->wounded[bits_pop(&intact)] += ways;
        total += ways;
    }
    return total;
}

/* In how many ways `ships` can join those on `taken`: first the sunk ones, then one for each hit
 * that is still unexplained. */
static uint64_t count_fleets(struct census *census, struct bits taken, unsigned ships)
{
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if ((ships & ship_bit(ship)) && census->sank_by[ship] >= 0)
            return try_positions(census, census->sank_by[ship], ship, taken, ships);
    }
    const struct chart_of_shots *chart = census->chart;
    int hit = 0;
    while (hit < chart->hit_count && bits_has(taken, chart->hits[hit].square))
        hit++;
    if (hit == chart->hit_count)
        return count_untouched(census, taken, ships);
    uint64_t total = 0;
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if (ships & ship_bit(ship))
            total += try_positions(census, hit, ship, taken, ships);
    }
    return total;
}

static void spread_untouched(struct classic_odds *odds, int ship, struct bits water)
{
    int positions = positions_within(water, ship);
    int32_t share = positions > 0 ? odds->untouched[ship] / positions : 0;
    for (enum bit_step heading = RIGHT; share > 0 && heading <= BELOW; heading += BELOW - RIGHT) {
        struct bits bows = bows_within(water, classic_length(ship), heading);
        while (!bits_are_none(bows)) {
            int bow = bits_pop(&bows);
            for (int i = 0; i < classic_length(ship); i++)
                odds->unfound[bow + i * (int)heading] += share;
        }
    }
}

/* There are under 2^37 fleets, so this cannot overflow. Any chance at all stays above 0. */
static int32_t chance(uint64_t ways, uint64_t total)
{
    return total == 0 ? 0 : (int32_t)((ways * CERTAIN + total - 1) / total);
}

void classic_odds_work_out(const struct chart_of_shots *chart, struct classic_odds *odds)
{
    struct census census = {.chart = chart, .unknown = chart_unknown(chart)};
    memset(census.sank_by, -1, sizeof census.sank_by);
    list_all_positions(&census);
    uint64_t total = count_fleets(&census, (struct bits){{0}}, ALL_SHIPS);
    *odds = (struct classic_odds){0};
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        odds->untouched[ship] = chance(census.untouched[ship], total);
        spread_untouched(odds, ship, census.unknown);
    }
    for (int square = 0; square < BOARD_SQUARES; square++) {
        int32_t wounded = odds->wounded[square] = chance(census.wounded[square], total);
        /* Taken as independent, the untouched ships can add up to more than certainty. */
        int64_t unfound = odds->unfound[square] < CERTAIN ? odds->unfound[square] : CERTAIN;
        odds->unfound[square] = (int32_t)(unfound * (CERTAIN - wounded) / CERTAIN);
        odds->chasing |= wounded > 0;
    }
}
