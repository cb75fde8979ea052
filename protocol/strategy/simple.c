#include "protocol/strategy/simple.h"

static const struct location directions[] = {{0, 1}, {0, -1}, {1, 0}, {-1, 0}};
enum { DIRECTION_COUNT = 4 };

/* Each shot of a game draws from its own place in the stream. */
static int pick(struct squares choices, const struct knowledge *knowledge, struct rng stream)
{
    stream.drawn += 1 + (uint32_t)squares_count(knowledge->fired);
    for (int skip = rng_below(&stream, squares_count(choices)); skip > 0; skip--)
        squares_pop(&choices);
    return squares_pop(&choices);
}

int random_aim(const struct knowledge *knowledge, struct rng stream)
{
    return pick(knowledge_unknown(knowledge), knowledge, stream);
}

/* How many squares of `set` follow `square` in a row, in one direction. */
static int run_length(struct squares set, int square, struct location step)
{
    struct location at = square_location(square);
    for (int length = 0;; length++) {
        at = (struct location){at.row + step.row, at.column + step.column};
        if (!location_within(at, BOARD_SIDE) || !squares_has(set, square_at(at)))
            return length;
    }
}

/* The hits that were the ship, if they can be told from those of its neighbours. */
static struct squares sunk_squares(struct hit sinking, struct squares wounds)
{
    struct squares sunk = squares_from(sinking.square, 1);
    int length = ship_length(sinking.sank);
    int fits = 0;
    for (int step = ACROSS; step <= DOWN; step += DOWN - ACROSS) {
        int before = run_length(wounds, sinking.square, directions[step == ACROSS ? 1 : 3]);
        int after = run_length(wounds, sinking.square, directions[step == ACROSS ? 0 : 2]);
        for (int back = 0; back <= before && back < length; back++) {
            struct position position = {(uint8_t)(sinking.square - back * step), (uint8_t)step};
            if (length - 1 - back > after)
                continue;
            struct squares fit = position_squares(position, sinking.sank);
            sunk = fits++ == 0 ? fit : squares_common(sunk, fit);
        }
    }
    return sunk;
}

/* The hits that may belong to a ship that is still afloat. */
static struct squares open_hits(const struct knowledge *knowledge)
{
    struct squares wounds = {{0}};
    int unexplained = 0;
    for (int i = 0; i < knowledge->hit_count; i++) {
        struct hit hit = knowledge->hits[i];
        squares_add(&wounds, hit.square);
        unexplained++;
        if (hit.sank != NO_SHIP) {
            unexplained -= ship_length(hit.sank);
            wounds = squares_without(wounds, unexplained > 0 ? sunk_squares(hit, wounds) : wounds);
        }
    }
    return wounds;
}

/* The new squares that continue a line of at least `least` wounds. */
static struct squares line_ends(struct squares wounds, struct squares unknown, int least)
{
    struct squares ends = {{0}};
    while (!squares_are_none(unknown)) {
        int square = squares_pop(&unknown);
        for (int i = 0; i < DIRECTION_COUNT; i++) {
            if (run_length(wounds, square, directions[i]) >= least)
                squares_add(&ends, square);
        }
    }
    return ends;
}

static struct squares checkerboard(struct rng stream)
{
    int colour = rng_below(&stream, 2);
    struct squares squares = {{0}};
    for (int square = 0; square < BOARD_SQUARES; square++) {
        if ((square / BOARD_SIDE + square % BOARD_SIDE) % 2 == colour)
            squares_add(&squares, square);
    }
    return squares;
}

int hunter_aim(const struct knowledge *knowledge, struct rng stream)
{
    struct squares unknown = knowledge_unknown(knowledge);
    struct squares wounds = open_hits(knowledge);
    struct squares choices = {{0}};
    for (int least = 2; least > 0 && !squares_are_none(wounds) && squares_are_none(choices);
         least--)
        choices = line_ends(wounds, unknown, least);
    if (squares_are_none(choices))
        choices = squares_common(unknown, checkerboard(stream));
    return pick(squares_are_none(choices) ? unknown : choices, knowledge, stream);
}
