#include "protocol/strategy/clues.h"

/* The hits that have named one ship. */
struct named_hits {
    struct squares squares;
    int count, lowest, highest;
};

static int lesser(int one, int other)
{
    return one < other ? one : other;
}

static int greater(int one, int other)
{
    return one > other ? one : other;
}

/* For a ship within `room` that covers both squares, of which `low` is not the later. */
static struct bows bows_covering(const struct squares *room, int length, int axis, int low,
                                 int high)
{
    int line = axis_line(axis, low), from = axis_offset(axis, low);
    if (axis >= axes_of_length(length) || axis_line(axis, high) != line)
        return (struct bows){line, 0, -1};
    return (struct bows){
        line,
        greater(from - squares_run(room, low, axis, -1), axis_offset(axis, high) - length + 1),
        lesser(from, from + squares_run(room, low, axis, 1) - length + 1)};
}

/* The squares that the ship covers wherever on that line it is. */
static struct squares always_covered(struct bows bows, int length, int axis)
{
    struct squares covered = {{0}};
    for (int offset = bows.last; offset < bows.first + length; offset++)
        squares_add(&covered, axis_square(axis, bows.line, offset));
    return covered;
}

static int bow_count(struct bows bows)
{
    return greater(0, bows.last - bows.first + 1);
}

static void keep_to_position(struct bows *bows, int axis, struct position told)
{
    int offset = axis_offset(axis, position_bow(told));
    bows->first = greater(bows->first, offset);
    bows->last = (int)position_heading(told) == axis_step(axis) ? lesser(bows->last, offset) : -1;
}

/* A ship sinks by its last square, so it lies within the wounds that there are by then. */
static void trace_sinking(struct clues *clues, struct shot hit, struct position told)
{
    int length = clues->rules->lengths[hit.ship];
    struct bows *bows = clues->bows[hit.ship];
    struct squares room = clues->wounds, wreck = {{0}};
    squares_drop(&room, &clues->spent);
    for (int axis = 0; axis < AXES; axis++) {
        bows[axis] = bows_covering(&room, length, axis, hit.square, hit.square);
        if (position_heading(told) != UNPLACED)
            keep_to_position(&bows[axis], axis, told);
    }
    int across = bow_count(bows[ALONG_ROW]), down = bow_count(bows[ALONG_COLUMN]);
    if ((across > 0) != (down > 0))
        wreck = always_covered(bows[down > 0], length, down > 0);
    squares_add(&wreck, hit.square);
    squares_join(&clues->spent, &wreck);
    if (across + down > 1)
        clues->traced |= ship_bit(hit.ship);
    else
        squares_drop(&clues->wounds, &wreck);
}

static bool is_on_board(const struct rules *rules, struct shot hit)
{
    return rules_have(rules, square_location(hit.square));
}

static bool names_a_ship(const struct rules *rules, struct shot hit)
{
    return hit.ship >= 0 && hit.ship < rules->ship_count;
}

static void follow_sinkings(struct clues *clues, const struct knowledge *knowledge)
{
    int unexplained = 0;
    for (int i = 0; i < knowledge->hit_count; i++) {
        struct shot hit = knowledge->hits[i];
        if (!is_on_board(clues->rules, hit))
            continue;
        squares_add(&clues->wounds, hit.square);
        unexplained++;
        if (hit.result != SHOT_SUNK || !names_a_ship(clues->rules, hit))
            continue;
        clues->afloat &= ~ship_bit(hit.ship);
        trace_sinking(clues, hit, knowledge->sunk.positions[hit.ship]);
        unexplained -= clues->rules->lengths[hit.ship];
        if (unexplained == 0) {
            squares_join(&clues->spent, &clues->wounds);
            clues->wounds = (struct squares){{0}};
            clues->traced = 0;
        }
    }
}

static void sort_by_name(struct clues *clues, const struct knowledge *knowledge,
                         struct named_hits *named)
{
    for (int i = 0; i < knowledge->hit_count; i++) {
        struct shot hit = knowledge->hits[i];
        if (!is_on_board(clues->rules, hit) || !names_a_ship(clues->rules, hit))
            continue;
        struct named_hits *own = &named[hit.ship];
        squares_add(&own->squares, hit.square);
        own->lowest = own->count++ == 0 ? hit.square : lesser(own->lowest, hit.square);
        own->highest = greater(own->highest, hit.square);
        if (hit.result == SHOT_SUNK)
            clues->afloat &= ~ship_bit(hit.ship);
    }
}

static void follow_names(struct clues *clues, const struct knowledge *knowledge)
{
    struct named_hits named[MOST_SHIPS] = {0};
    sort_by_name(clues, knowledge, named);
    for (int ship = 0; ship < clues->rules->ship_count; ship++) {
        struct named_hits *own = &named[ship];
        bool is_afloat = clues->afloat & ship_bit(ship);
        squares_join(is_afloat ? &clues->wounds : &clues->spent, &own->squares);
        if (!is_afloat || own->count == 0)
            continue;
        clues->traced |= ship_bit(ship);
        squares_join(&own->squares, &clues->open);
        for (int axis = 0; axis < AXES; axis++)
            clues->bows[ship][axis] = bows_covering(&own->squares, clues->rules->lengths[ship],
                                                    axis, own->lowest, own->highest);
    }
}

/* Nothing lies beside a wreck, or alongside a line of hits; or, if corners count, diagonally from
 * any hit. */
static void keep_distance(struct clues *clues)
{
    struct squares hits = clues->wounds, near = squares_beside(&clues->spent);
    squares_join(&hits, &clues->spent);
    squares_drop(&clues->open, &near);
    for (int axis = 0; axis < AXES; axis++) {
        near = squares_along(&hits, axis);
        if (clues->rules->touch == TOUCH_CORNERS)
            squares_keep(&near, &hits);
        near = squares_along(&near, !axis);
        squares_drop(&clues->open, &near);
    }
}

void clues_gather(struct clues *clues, const struct knowledge *knowledge)
{
    const struct rules *rules = &knowledge->rules;
    *clues = (struct clues){.rules = rules,
                            .open = squares_outside(rules, &knowledge->fired),
                            .afloat = rules_all_ships(rules)};
    if (rules->tell == TELL_SHIP)
        follow_names(clues, knowledge);
    else
        follow_sinkings(clues, knowledge);
    clues->settled = rules_all_ships(rules) & ~clues->afloat & ~clues->traced;
    if (rules->touch != TOUCH_YES)
        keep_distance(clues);
}

int length_to_search_for(const struct rules *rules, unsigned ships)
{
    for (int ship = rules->ship_count - 1; ship >= 0; ship--) {
        if ((ships & ship_bit(ship)) && rules->lengths[ship] > 1)
            return rules->lengths[ship];
    }
    return 1;
}
