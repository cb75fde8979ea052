#include "protocol/strategy/classic/sweep.h"

/* Tuned by playing games. A position of a short ship appeals most, since that ship is likely to be
 * the last one found. It matters only a little how many positions its ship has left. */
static const int32_t appeal_by_length[] = {[2] = 54, [3] = 18, [4] = 14, [5] = 16};
enum { APPEAL_SCALE = 128, POSITION_DAMPING = 90, MINESWEEPER_HASTE_PERCENT = 75, STEP_WORK = 20 };

static int square_on_line(int line, int position)
{
    return line < BOARD_SIDE ? line * BOARD_SIDE + position
                             : position * BOARD_SIDE + line - BOARD_SIDE;
}

static int32_t chance_at(const struct ship_group *group, int line, int bow)
{
    return group->chances ? group->chances[line][bow] : group->share;
}

static int32_t appeal_at(const struct ship_group *group, int line, int bow)
{
    return group->chances
               ? 1 + (int32_t)((int64_t)group->spread * group->chances[line][bow] / CERTAIN)
               : group->weight;
}

static void add_positions(struct sweep *sweep, struct ship_group *group, struct bits bows,
                          enum bit_step heading)
{
    while (!bits_are_none(bows)) {
        int bow = bits_pop(&bows);
        struct location at = bit_location(bow);
        int line = heading == RIGHT ? at.row : BOARD_SIDE + at.column;
        int along = heading == RIGHT ? at.column : at.row;
        int32_t appeal = appeal_at(group, line, along);
        group->bows[line] |= (uint16_t)(1U << (unsigned)along);
        group->unfound += chance_at(group, line, along);
        for (int i = 0; i < group->length; i++)
            sweep->appeal[bow + i * (int)heading] += appeal;
    }
}

static void add_group(struct sweep *sweep, int length, const struct classic_odds *odds,
                      struct bits water, const struct classic_leaning *leaning)
{
    struct ship_group group = {.length = length,
                               .chances = leaning ? leaning->chances[length] : NULL};
    int32_t untouched = 0;
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if (classic_length(ship) == length && odds->untouched[ship] > 0) {
            untouched += odds->untouched[ship];
            group.ships++;
        }
    }
    struct bits across = bows_within(water, length, RIGHT);
    struct bits down = bows_within(water, length, BELOW);
    group.positions = bits_count(across) + bits_count(down);
    if (group.ships == 0 || group.positions == 0)
        return;
    group.share = CERTAIN / group.positions;
    group.weight = 1 + untouched / APPEAL_SCALE * appeal_by_length[length] /
                           (group.positions + POSITION_DAMPING);
    group.spread = group.weight * group.positions;
    add_positions(sweep, &group, across, RIGHT);
    add_positions(sweep, &group, down, BELOW);
    sweep->groups[sweep->group_count++] = group;
    sweep->ships += group.ships;
}

void sweep_start(struct sweep *sweep, const struct classic_odds *odds, struct bits water,
                 const struct classic_leaning *leaning)
{
    *sweep = (struct sweep){0};
    for (int length = LONGEST_SHIP; length >= classic_length(MINESWEEPER); length--)
        add_group(sweep, length, odds, water, leaning);
}

struct run {
    struct ship_group groups[SHIP_COUNT];
    int32_t keys[PADDED_SQUARES];
    const struct preference *preference;
    int work;
};

/* Rules out the positions that cross `position` on a line, and returns their number. */
static int cut_line(struct run *run, struct ship_group *group, int line, int position)
{
    unsigned length = (unsigned)group->length;
    unsigned cut = group->bows[line] & (((1U << length) - 1) << (unsigned)(position + 1) >> length);
    group->bows[line] ^= (uint16_t)cut;
    int step = line < BOARD_SIDE ? RIGHT : BELOW;
    int count = 0;
    for (; cut != 0; cut &= cut - 1, count++) {
        int bow = __builtin_ctz(cut);
        int square = square_on_line(line, bow);
        int32_t appeal = appeal_at(group, line, bow);
        group->unfound -= chance_at(group, line, bow);
        for (unsigned i = 0; i < length; i++, square += step)
            run->keys[square] -= appeal * run->preference->unit[square];
    }
    group->positions -= count;
    run->work += 1 + count * group->length;
    return count;
}

/* The misses that it takes to sink a lone ship after its first hit, summed over the positions that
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
    struct location at = bit_location(square);
    int64_t all_found = CERTAIN;
    int32_t extra = 0;
    for (int i = 0; i < start->group_count; i++) {
        struct ship_group *group = &run->groups[i];
        if (group->positions == 0)
            continue;
        int32_t before = group->unfound;
        int across = cut_line(run, group, at.row, at.column);
        int down = cut_line(run, group, BOARD_SIDE + at.column, at.row);
        int32_t unfound = group->unfound;
        if (start->ships == 1)
            extra = finishing_misses(across, down, group->length) * (before - unfound) /
                    (across + down > 0 ? across + down : 1);
        else if (group->length == classic_length(MINESWEEPER))
            extra = unfound * MINESWEEPER_HASTE_PERCENT / 100;
        for (int ship = 0; ship < group->ships; ship++)
            all_found = all_found * (CERTAIN - unfound) / CERTAIN;
    }
    run->work += STEP_WORK;
    return CERTAIN - (int32_t)all_found + extra;
}

int32_t sweep_cost(const struct sweep *start, const struct preference *preference, int first,
                   int *work)
{
    struct run run = {.preference = preference, .work = BOARD_SQUARES};
    for (int i = 0; i < start->group_count; i++)
        run.groups[i] = start->groups[i];
    for (int square = 0; square < BOARD_SQUARES; square++)
        run.keys[square] = sweep_key(start, preference, square);
    int32_t cost = step(&run, start, first);
    for (int32_t key = 0; (key = highest_key(&run)) >= 1 << RANK_BITS;)
        cost += step(&run, start, preference->square_of_rank[key % (1 << RANK_BITS)]);
    *work += run.work;
    return cost;
}
