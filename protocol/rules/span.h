/* A ship's position as one word, for quick comparison: its span. The low half has a bit for each of
 * its columns, and the high half one for each of its rows. */
#ifndef PROTOCOL_RULES_SPAN_H
#define PROTOCOL_RULES_SPAN_H

#include "protocol/rules/fleet.h"

enum { HALF_WORD = 32 };

static inline uint64_t span_run(int length)
{
    return (UINT64_C(1) << (unsigned)length) - 1;
}

/* `line` is the row of a ship that lies across, or the column of one that lies down. */
static inline uint64_t span_in_line(bool down, int line, int start, int length)
{
    int half = down * HALF_WORD;
    return span_run(length) << (start + half) | UINT64_C(1) << (line + HALF_WORD - half);
}

static inline uint64_t span_of(struct position position, int length)
{
    struct location bow = square_location(position_bow(position));
    uint64_t run = span_run(length) << (position_heading(position) == DOWN) * HALF_WORD;
    uint64_t at_origin = run | 1U | UINT64_C(1) << HALF_WORD;
    return (at_origin & UINT32_MAX) << bow.column | (at_origin & ~(uint64_t)UINT32_MAX) << bow.row;
}

static inline uint32_t span_columns(uint64_t span)
{
    return (uint32_t)span;
}

static inline uint32_t span_rows(uint64_t span)
{
    return (uint32_t)(span >> HALF_WORD);
}

static inline struct position span_position(uint64_t span)
{
    uint32_t rows = span_rows(span);
    struct location bow = {__builtin_ctz(rows), __builtin_ctz(span_columns(span))};
    return position_at(square_at(bow), rows & (rows - 1) ? DOWN : ACROSS);
}

/* With a line more on every side. Bit 31 may be set too, but no ship has that. */
static inline uint64_t span_widened(uint64_t span)
{
    return span | span << 1U | span >> 1U;
}

/* Whether a ship is too near any of `count` others. */
static inline bool span_clashes(int touch, uint64_t span, const uint64_t *others, int count)
{
    uint64_t near = touch == TOUCH_YES ? span : span_widened(span);
    uint64_t in_line = touch == TOUCH_CORNERS ? span : UINT64_MAX;
    bool clashes = false;
    for (int i = 0; i < count; i++) {
        uint64_t shared = near & others[i];
        clashes |= ((uint64_t)span_rows(shared) * span_columns(shared) != 0) &
                   ((in_line & others[i]) != 0);
    }
    return clashes;
}

#endif
