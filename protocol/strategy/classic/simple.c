#include "protocol/strategy/classic/simple.h"

static const struct location directions[] = {{0, 1}, {0, -1}, {1, 0}, {-1, 0}};
enum { DIRECTION_COUNT = 4 };

/* Each shot of a game draws from its own place in the stream. */
static int pick(struct bits choices, const struct chart_of_shots *chart, struct rng stream)
{
    stream.drawn += 1 + (uint32_t)bits_count(chart->fired);
    for (int skip = rng_below(&stream, bits_count(choices)); skip > 0; skip--)
        bits_pop(&choices);
    return bits_pop(&choices);
}

int classic_random_aim(const struct chart_of_shots *chart, struct rng stream)
{
    return pick(chart_unknown(chart), chart, stream);
}

/* How many squares of `set` follow `square` in a row, in one direction. */
static int run_length(struct bits set, int square, struct location step)
{
    struct location at = bit_location(square);
    for (int length = 0;; length++) {
        at = (struct location){at.row + step.row, at.column + step.column};
        if (!rules_have(&classic_rules, at) || !bits_has(set, bit_at(at)))
            return length;
    }
}

/* The hits that were the ship, if they can be told from those of its neighbours. */
static struct bits sunk_squares(struct classic_hit sinking, struct bits wounds)
{
    struct bits sunk = bits_from(sinking.square, 1);
    int length = classic_length(sinking.sank);
    int fits = 0;
    for (int step = RIGHT; step <= BELOW; step += BELOW - RIGHT) {
        int before = run_length(wounds, sinking.square, directions[step == RIGHT ? 1 : 3]);
        int after = run_length(wounds, sinking.square, directions[step == RIGHT ? 0 : 2]);
        for (int back = 0; back <= before && back < length; back++) {
            if (length - 1 - back > after)
                continue;
            struct bits fit =
                ship_bits(sinking.sank, sinking.square - back * step, (enum bit_step)step);
            sunk = fits++ == 0 ? fit : bits_common(sunk, fit);
        }
    }
    return sunk;
}

/* The hits that may belong to a ship that is still afloat. */
static struct bits open_hits(const struct chart_of_shots *chart)
{
    struct bits wounds = {{0}};
    int unexplained = 0;
    for (int i = 0; i < chart->hit_count; i++) {
        struct classic_hit hit = chart->hits[i];
        bits_add(&wounds, hit.square);
        unexplained++;
        if (hit.sank != NO_SHIP) {
            unexplained -= classic_length(hit.sank);
            wounds = bits_without(wounds, unexplained > 0 ? sunk_squares(hit, wounds) : wounds);
        }
    }
    return wounds;
}

/* The new squares that continue a line of at least `least` wounds. */
static struct bits line_ends(struct bits wounds, struct bits unknown, int least)
{
    struct bits ends = {{0}};
    while (!bits_are_none(unknown)) {
        int square = bits_pop(&unknown);
        for (int i = 0; i < DIRECTION_COUNT; i++) {
            if (run_length(wounds, square, directions[i]) >= least)
                bits_add(&ends, square);
        }
    }
    return ends;
}

static struct bits checkerboard(struct rng stream)
{
    int colour = rng_below(&stream, 2);
    struct bits squares = {{0}};
    for (int square = 0; square < BOARD_SQUARES; square++) {
        if ((square / BOARD_SIDE + square % BOARD_SIDE) % 2 == colour)
            bits_add(&squares, square);
    }
    return squares;
}

int classic_hunter_aim(const struct chart_of_shots *chart, struct rng stream)
{
    struct bits unknown = chart_unknown(chart);
    struct bits wounds = open_hits(chart);
    struct bits choices = {{0}};
    for (int least = 2; least > 0 && !bits_are_none(wounds) && bits_are_none(choices); least--)
        choices = line_ends(wounds, unknown, least);
    if (bits_are_none(choices))
        choices = bits_common(unknown, checkerboard(stream));
    return pick(bits_are_none(choices) ? unknown : choices, chart, stream);
}
