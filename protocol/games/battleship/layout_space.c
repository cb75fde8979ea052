/* Keeps track of the squares that are still free while a fleet is laid out, and finds the positions
 * that they offer to the next ship. */
#include "protocol/games/battleship/layout_space.h"

/* __builtin_popcountll would call a library function, unless the compiler is told that the
 * processor has an instruction for it. */
static inline int count_bits(uint64_t word)
{
    word -= word >> 1U & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + (word >> 2U & 0x3333333333333333U);
    return (int)(((word + (word >> 4U)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56U);
}

void free_space_start(struct free_space *space, const struct layout *layout)
{
    int rows = layout->rules->rows;
    int columns = layout->rules->columns;
    int side = rows > columns ? rows : columns;
    *space = (struct free_space){.touch = layout->rules->touch, .side = side};
    for (int row = 0; row < rows; row++)
        space->lines[row] = lowest_bits(columns);
    for (int column = 0; column < columns; column++)
        space->lines[column] |= lowest_bits(rows) << HALF_WORD;
    for (int ship = 0; ship < layout->fixed; ship++)
        free_space_take(space, layout->footprints[ship]);
}

static inline void take_rectangle(struct free_space *space, uint32_t rows, uint32_t columns)
{
    uint32_t lines = (uint32_t)lowest_bits(space->side);
    for (uint32_t left = rows & lines; left; left &= left - 1)
        space->lines[__builtin_ctz(left)] &= ~(uint64_t)columns;
    for (uint32_t left = columns & lines; left; left &= left - 1)
        space->lines[__builtin_ctz(left)] &= ~((uint64_t)rows << HALF_WORD);
}

void free_space_take(struct free_space *space, uint64_t footprint)
{
    uint64_t near = space->touch == TOUCH_YES ? footprint : footprint_widened(footprint);
    if (space->touch == TOUCH_CORNERS) {
        /* The two rectangles form a cross, which leaves the four corners free. */
        take_rectangle(space, footprint_rows(near), footprint_columns(footprint));
        take_rectangle(space, footprint_rows(footprint), footprint_columns(near));
    } else {
        take_rectangle(space, footprint_rows(near), footprint_columns(near));
    }
}

/* Measures the free space in a unit that no two ships can share. Where ships may touch, the unit is
 * a square. Where they may touch only at corners, it is a side of a square, and where they may not
 * touch at all, it is a corner of a square. */
static int area_left(const struct free_space *space)
{
    int area = 0;
    uint64_t above = 0;
    for (int line = 0; line <= space->side; line++) {
        uint64_t row = line < space->side ? space->lines[line] & UINT32_MAX : 0;
        uint64_t both = row | above;
        area += count_bits(space->touch == TOUCH_YES  ? row
                           : space->touch == TOUCH_NO ? both | both << 1U
                                                      : both << HALF_WORD | row | row << 1U);
        above = row;
    }
    return area;
}

bool free_space_may_hold(const struct free_space *space, const struct layout *layout, int first)
{
    /* A ship of length N has N squares, which have 3N + 1 sides and 2N + 2 corners. */
    static const struct {
        int each_square, each_ship;
    } areas[TOUCH_COUNT] = {[TOUCH_YES] = {1, 0}, [TOUCH_CORNERS] = {3, 1}, [TOUCH_NO] = {2, 2}};
    int needed = 0;
    for (int ship = first; ship < layout->count; ship++)
        needed +=
            areas[space->touch].each_square * layout->lengths[ship] + areas[space->touch].each_ship;
    return needed <= area_left(space);
}

int free_positions_find(const struct free_space *space, int length,
                        struct free_positions *positions)
{
    /* A ship of one square always lies across, or each of its positions would count twice. */
    uint64_t headings = length == 1 ? UINT32_MAX : UINT64_MAX;
    int count = 0;
    for (int line = 0; line < space->side; line++) {
        /* A bit stays set while `run` free squares start at it. Each pass doubles the run. */
        uint64_t bows = space->lines[line] & headings;
        int run = 1;
        for (; 2 * run < length; run *= 2)
            bows &= bows >> run;
        bows &= bows >> (length - run);
        positions->lines[line] = bows;
        positions->before[line] = count;
        count += count_bits(bows);
    }
    positions->length = length;
    positions->side = space->side;
    positions->count = count;
    return count;
}

uint64_t free_position_numbered(const struct free_positions *positions, int number)
{
    int line = 0;
    for (int later = 1; later < positions->side; later++)
        line += positions->before[later] <= number;
    uint64_t bows = positions->lines[line];
    for (int skipped = positions->before[line]; skipped < number; skipped++)
        bows &= bows - 1;
    int bit = __builtin_ctzll(bows);
    return footprint_in_line(bit >= HALF_WORD, line, bit % HALF_WORD, positions->length);
}

uint64_t free_position_at_random(const struct free_positions *positions, struct dice *dice)
{
    return free_position_numbered(positions, dice_below(dice, positions->count));
}

int free_positions_before(const struct free_positions *positions, uint64_t footprint)
{
    struct position position = footprint_position(footprint);
    struct location bow = square_location(position_bow(position));
    bool down = position_heading(position) == DOWN;
    int line = down ? bow.column : bow.row;
    uint64_t earlier = lowest_bits(down ? HALF_WORD + bow.row : bow.column);
    return positions->before[line] + count_bits(positions->lines[line] & earlier);
}
