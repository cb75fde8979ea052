#include "server/strategy/sweep.h"

/* Tuned by playing games. A berth of a short ship appeals most, since that ship is likely to be
 * the last one found. It matters only a little how many berths its ship has left. */
static const int32_t appeal_by_length[] = {[2] = 54, [3] = 18, [4] = 14, [5] = 16};
enum { APPEAL_SCALE = 128, BERTH_DAMPING = 90, MINESWEEPER_HASTE_PERCENT = 75, STEP_WORK = 20 };

static int square_on_line(int line, int position)
{
    return line < BOARD_SIDE ? line * BOARD_SIDE + position
                             : position * BOARD_SIDE + line - BOARD_SIDE;
}

static void add_berths(struct sweep *sweep, struct quarry *quarry, struct squares bows,
                       enum heading heading)
{
    while (!squares_are_none(bows)) {
        int bow = squares_pop(&bows);
        struct location at = square_location(bow);
        int line = heading == ACROSS ? at.row : BOARD_SIDE + at.column;
        quarry->bows[line] |= (uint16_t)(1U << (unsigned)(heading == ACROSS ? at.column : at.row));
        for (int i = 0; i < quarry->length; i++)
            sweep->appeal[bow + i * (int)heading] += quarry->weight;
    }
}

static void add_quarry(struct sweep *sweep, int length, const struct odds *odds,
                       struct squares water)
{
    struct quarry quarry = {.length = length};
    int32_t untouched = 0;
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if (ship_length(ship) == length && odds->untouched[ship] > 0) {
            untouched += odds->untouched[ship];
            quarry.ships++;
        }
    }
    struct squares across = bows_within(water, length, ACROSS);
    struct squares down = bows_within(water, length, DOWN);
    quarry.berths = squares_count(across) + squares_count(down);
    if (quarry.ships == 0 || quarry.berths == 0)
        return;
    quarry.share = CERTAIN / quarry.berths;
    quarry.weight =
        1 + untouched / APPEAL_SCALE * appeal_by_length[length] / (quarry.berths + BERTH_DAMPING);
    add_berths(sweep, &quarry, across, ACROSS);
    add_berths(sweep, &quarry, down, DOWN);
    sweep->quarries[sweep->quarry_count++] = quarry;
    sweep->ships += quarry.ships;
}

void sweep_start(struct sweep *sweep, const struct odds *odds, struct squares water)
{
    *sweep = (struct sweep){0};
    for (int length = LONGEST_SHIP; length >= ship_length(MINESWEEPER); length--)
        add_quarry(sweep, length, odds, water);
}

struct run {
    struct quarry quarries[SHIP_COUNT];
    int32_t keys[PADDED_SQUARES];
    const struct taste *taste;
    int work;
};

/* Rules out the berths that cross `position` on a line, and returns their number. */
static int cut_line(struct run *run, struct quarry *quarry, int line, int position)
{
    unsigned length = (unsigned)quarry->length;
    unsigned cut =
        quarry->bows[line] & (((1U << length) - 1) << (unsigned)(position + 1) >> length);
    quarry->bows[line] ^= (uint16_t)cut;
    int step = line < BOARD_SIDE ? ACROSS : DOWN;
    int count = 0;
    for (; cut != 0; cut &= cut - 1, count++) {
        int square = square_on_line(line, __builtin_ctz(cut));
        for (unsigned i = 0; i < length; i++, square += step)
            run->keys[square] -= quarry->weight * run->taste->unit[square];
    }
    quarry->berths -= count;
    run->work += 1 + count * quarry->length;
    return count;
}

/* The misses that it takes to sink a lone ship after its first hit, summed over the berths that
 * it may have: following a line costs one miss for all but one of them, and trying the wrong
 * line first costs one more, or two if the ship could lie wholly to either side. */
static int finishing_misses(int across, int down, int length)
{
    int across_first = down * (1 + (across == length));
    int down_first = across * (1 + (down == length));
    return across - (across > 0) + down - (down > 0) +
           (across_first < down_first ? across_first : down_first);
}

static int32_t highest_key(const struct run *run)
{
    int32_t best = 0;
    for (int square = 0; square < PADDED_SQUARES; square++)
        best = run->keys[square] > best ? run->keys[square] : best;
    return best;
}

/* Fires at a square, and returns what that adds to the cost: chiefly the chance that a ship is
 * still unfound, so that another shot is needed. */
static int32_t step(struct run *run, const struct sweep *start, int square)
{
    struct location at = square_location(square);
    int64_t all_found = CERTAIN;
    int32_t extra = 0;
    for (int i = 0; i < start->quarry_count; i++) {
        struct quarry *quarry = &run->quarries[i];
        if (quarry->berths == 0)
            continue;
        int across = cut_line(run, quarry, at.row, at.column);
        int down = cut_line(run, quarry, BOARD_SIDE + at.column, at.row);
        int32_t unfound = quarry->berths * quarry->share;
        if (start->ships == 1)
            extra = finishing_misses(across, down, quarry->length) * quarry->share;
        else if (quarry->length == ship_length(MINESWEEPER))
            extra = unfound * MINESWEEPER_HASTE_PERCENT / 100;
        for (int ship = 0; ship < quarry->ships; ship++)
            all_found = all_found * (CERTAIN - unfound) / CERTAIN;
    }
    run->work += STEP_WORK;
    return CERTAIN - (int32_t)all_found + extra;
}

int32_t sweep_cost(const struct sweep *start, const struct taste *taste, int first, int *work)
{
    struct run run = {.taste = taste, .work = BOARD_SQUARES};
    for (int i = 0; i < start->quarry_count; i++)
        run.quarries[i] = start->quarries[i];
    for (int square = 0; square < BOARD_SQUARES; square++)
        run.keys[square] = sweep_key(start, taste, square);
    int32_t cost = step(&run, start, first);
    for (int32_t key = 0; (key = highest_key(&run)) >= 1 << RANK_BITS;)
        cost += step(&run, start, taste->square_of_rank[key % (1 << RANK_BITS)]);
    *work += run.work;
    return cost;
}
