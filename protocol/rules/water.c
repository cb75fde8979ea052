#include "protocol/rules/water.h"

/* The builtin would call a library, on processors that are not known to have the instruction. */
static inline int count_bits(uint64_t word)
{
    word -= word >> 1U & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + (word >> 2U & 0x3333333333333333U);
    return (int)(((word + (word >> 4U)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56U);
}

void water_start(struct water *water, const struct sketch *sketch)
{
    int rows = sketch->rules->rows;
    int columns = sketch->rules->columns;
    *water = (struct water){.touch = sketch->rules->touch, .side = rows > columns ? rows : columns};
    for (int row = 0; row < rows; row++)
        water->lines[row] = span_run(columns);
    for (int column = 0; column < columns; column++)
        water->lines[column] |= span_run(rows) << HALF_WORD;
    for (int ship = 0; ship < sketch->given; ship++)
        water_take(water, sketch->spans[ship]);
}

static inline void take_rectangle(struct water *water, uint32_t rows, uint32_t columns)
{
    uint32_t lines = (uint32_t)span_run(water->side);
    for (uint32_t left = rows & lines; left; left &= left - 1)
        water->lines[__builtin_ctz(left)] &= ~(uint64_t)columns;
    for (uint32_t left = columns & lines; left; left &= left - 1)
        water->lines[__builtin_ctz(left)] &= ~((uint64_t)rows << HALF_WORD);
}

void water_take(struct water *water, uint64_t span)
{
    uint64_t near = water->touch == TOUCH_YES ? span : span_widened(span);
    if (water->touch == TOUCH_CORNERS) {
        take_rectangle(water, span_rows(near), span_columns(span));
        take_rectangle(water, span_rows(span), span_columns(near));
    } else {
        take_rectangle(water, span_rows(near), span_columns(near));
    }
}

int water_openings(const struct water *water, int length, struct openings *openings)
{
    /* Each pass doubles the run of free squares that a bit stands for. */
    uint64_t headings = length == 1 ? UINT32_MAX : UINT64_MAX;
    int count = 0;
    for (int line = 0; line < water->side; line++) {
        uint64_t bows = water->lines[line] & headings;
        int run = 1;
        for (; 2 * run < length; run *= 2)
            bows &= bows >> run;
        bows &= bows >> (length - run);
        openings->lines[line] = bows;
        openings->before[line] = count;
        count += count_bits(bows);
    }
    openings->length = length;
    openings->side = water->side;
    return openings->count = count;
}

uint64_t opening_numbered(const struct openings *openings, int number)
{
    int line = 0;
    for (int later = 1; later < openings->side; later++)
        line += openings->before[later] <= number;
    uint64_t bows = openings->lines[line];
    for (int skipped = openings->before[line]; skipped < number; skipped++)
        bows &= bows - 1;
    int bit = __builtin_ctzll(bows);
    return span_in_line(bit >= HALF_WORD, line, bit % HALF_WORD, openings->length);
}

int openings_before(const struct openings *openings, uint64_t span)
{
    struct position position = span_position(span);
    struct location bow = square_location(position_bow(position));
    bool down = position_heading(position) == DOWN;
    int line = down ? bow.column : bow.row;
    uint64_t earlier = span_run(down ? HALF_WORD + bow.row : bow.column);
    return openings->before[line] + count_bits(openings->lines[line] & earlier);
}

/* What two ships cannot share: under touch=yes a square, under `corners` a square's side, and under
 * `no` a square's corner. This counts those of the free squares. */
static int area_left(const struct water *water)
{
    int area = 0;
    uint64_t above = 0;
    for (int line = 0; line <= water->side; line++) {
        uint64_t row = line < water->side ? water->lines[line] & UINT32_MAX : 0;
        uint64_t both = row | above;
        area += count_bits(water->touch == TOUCH_YES  ? row
                           : water->touch == TOUCH_NO ? both | both << 1U
                                                      : both << HALF_WORD | row | row << 1U);
        above = row;
    }
    return area;
}

bool water_may_hold(const struct water *water, const struct sketch *sketch, int first)
{
    static const struct {
        int each_square, each_ship;
    } areas[TOUCH_COUNT] = {[TOUCH_YES] = {1, 0}, [TOUCH_CORNERS] = {3, 1}, [TOUCH_NO] = {2, 2}};
    int needed = 0;
    for (int ship = first; ship < sketch->count; ship++)
        needed +=
            areas[water->touch].each_square * sketch->lengths[ship] + areas[water->touch].each_ship;
    return needed <= area_left(water);
}
