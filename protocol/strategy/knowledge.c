/* What a player has been told, and the clues that plainly follow from it. */
#include "protocol/strategy/engine.h"

/* ---- Knowledge ---- */

void knowledge_start(struct knowledge *knowledge, const struct rules *rules)
{
    knowledge->rules = *rules;
    knowledge->fired = (struct squares){{0}};
    knowledge->sunk = (struct fleet){0};
    knowledge->shot_count = knowledge->run = knowledge->hit_count = 0;
}

void knowledge_add(struct knowledge *knowledge, struct shot shot)
{
    bool is_hit = shot.result != SHOT_MISS;
    squares_add(&knowledge->fired, shot.square);
    knowledge->shot_count++;
    knowledge->run = is_hit && knowledge->rules.turn == TURN_AGAIN ? knowledge->run + 1 : 0;
    if (is_hit && knowledge->hit_count < MOST_FLEET_SQUARES)
        knowledge->hits[knowledge->hit_count++] = shot;
}

void knowledge_learn(struct knowledge *knowledge, const struct board *board)
{
    struct shot shot = shot_as_told(&knowledge->rules, board->last);
    knowledge_add(knowledge, shot);
    if (shot.result == SHOT_SUNK && knowledge->rules.tell == TELL_CELLS)
        knowledge->sunk.positions[shot.ship] = board->fleet.positions[shot.ship];
}

void knowledge_of(struct knowledge *knowledge, const struct record *record, int side)
{
    const struct rules *rules = &record->rules;
    uint64_t words[BOARD_WORDS];
    struct board board;
    board_start(&board, rules, words);
    board.fleet = battleship_board(record, !side)->fleet;
    knowledge_start(knowledge, rules);
    for (int i = 0; i < record->move_count; i++) {
        if (move_side(record->moves[i]) != side || move_outcome(record->moves[i]) == SHOT_NONE)
            continue;
        board_fire(&board, rules, move_square(record->moves[i]));
        knowledge_learn(knowledge, &board);
    }
}

/* ---- Sets of squares ---- */

struct squares squares_outside(const struct rules *rules, const struct squares *set)
{
    struct squares rest = {{0}};
    for (int row = 0; row < rules->rows; row++)
        rest.rows[row] = offsets_from(0, rules->columns) & ~set->rows[row];
    return rest;
}

void squares_join(struct squares *set, const struct squares *other)
{
    for (int row = 0; row < LARGEST_SIDE; row++)
        set->rows[row] |= other->rows[row];
}

void squares_keep(struct squares *set, const struct squares *other)
{
    for (int row = 0; row < LARGEST_SIDE; row++)
        set->rows[row] &= other->rows[row];
}

void squares_drop(struct squares *set, const struct squares *other)
{
    for (int row = 0; row < LARGEST_SIDE; row++)
        set->rows[row] &= ~other->rows[row];
}

void squares_remove(struct squares *set, int square)
{
    struct location at = square_location(square);
    set->rows[at.row] &= ~offsets_from(at.column, 1);
}

void squares_add_segment(struct squares *set, struct segment segment)
{
    for (int i = 0; i < segment.length; i++)
        squares_add(set, line_square(segment.line, segment.start + i));
}

int squares_size(const struct squares *set)
{
    int size = 0;
    for (int row = 0; row < LARGEST_SIDE; row++)
        size += set->rows[row] != 0 ? __builtin_popcount(set->rows[row]) : 0;
    return size;
}

struct squares squares_along(const struct squares *set, int axis)
{
    struct squares next;
    for (int row = 0; row < LARGEST_SIDE; row++) {
        uint32_t above = row > 0 ? set->rows[row - 1] : 0;
        uint32_t below = row + 1 < LARGEST_SIDE ? set->rows[row + 1] : 0;
        uint32_t level = set->rows[row];
        next.rows[row] = axis == ALONG_ROW ? level << 1U | level >> 1U : above | below;
    }
    return next;
}

struct squares squares_beside(const struct squares *set)
{
    struct squares across = squares_along(set, ALONG_ROW), down = squares_along(set, ALONG_COLUMN);
    squares_join(&across, &down);
    return across;
}

struct lines squares_by_line(const struct squares *set)
{
    struct lines lines = {{0}};
    for (int row = 0; row < LARGEST_SIDE; row++) {
        lines.on[FIRST_ROW + row] = set->rows[row];
        for (uint32_t columns = set->rows[row]; columns != 0;)
            lines.on[FIRST_COLUMN + take_lowest(&columns)] |= offsets_from(row, 1);
    }
    return lines;
}

/* The offsets of the squares of `set` on one line. */
static uint32_t squares_on_line(const struct squares *set, int line)
{
    if (line_heading(line) == ACROSS)
        return set->rows[line - FIRST_ROW];
    uint32_t offsets = 0;
    for (int row = 0; row < LARGEST_SIDE; row++)
        offsets |= (uint32_t)squares_has(set, line_square(line, row)) << (unsigned)row;
    return offsets;
}

/* ---- Clues ---- */

/* Where a ship can start if it is to lie wholly on `offsets`. */
static uint32_t starts_within(uint32_t offsets, int length)
{
    for (int i = 1; i < length && offsets != 0; i++)
        offsets &= offsets >> 1U;
    return offsets;
}

/* Notes that a ship lies within `room`, and covers the squares `one` and `other`. */
static void locate(struct clues *clues, int ship, const struct squares *room, int one, int other)
{
    int length = clues->rules->lengths[ship];
    clues->located |= ship_bit(ship);
    for (int axis = 0; axis < AXES; axis++) {
        int line = line_through(one, axis);
        uint32_t starts = 0;
        if (line == line_through(other, axis) && (length > 1 || axis == ALONG_ROW))
            starts = starts_within(squares_on_line(room, line), length) &
                     starts_covering(offset_along(one, axis), length) &
                     starts_covering(offset_along(other, axis), length);
        clues->locations[ship][axis] = (struct line_starts){line, starts};
    }
}

static void keep_to_told_position(struct line_starts locations[AXES], struct segment told)
{
    for (int axis = 0; axis < AXES; axis++)
        locations[axis].starts &=
            locations[axis].line == told.line ? offsets_from(told.start, 1) : 0;
}

/* The squares that a ship covers wherever on its line it starts. */
static struct segment always_covered(struct line_starts location, int length)
{
    int first = __builtin_ctz(location.starts), last = 31 - __builtin_clz(location.starts);
    return (struct segment){location.line, last, first + length - last};
}

/* A ship sinks by its last square, so it lies within the wounds that there are by then. `told` is
 * its position, if the rules tell that. */
static void follow_sinking(struct clues *clues, struct shot hit, struct position told)
{
    int length = clues->rules->lengths[hit.ship];
    struct line_starts *locations = clues->locations[hit.ship];
    struct squares room = clues->wounds, wreck = {{0}};
    squares_drop(&room, &clues->wrecks);
    locate(clues, hit.ship, &room, hit.square, hit.square);
    if (position_heading(told) != UNPLACED)
        keep_to_told_position(locations, segment_of(told, length));
    int across = __builtin_popcount(locations[ALONG_ROW].starts);
    int down = __builtin_popcount(locations[ALONG_COLUMN].starts);
    squares_add(&wreck, hit.square);
    if ((across > 0) != (down > 0))
        squares_add_segment(&wreck,
                            always_covered(locations[down > 0 ? ALONG_COLUMN : ALONG_ROW], length));
    squares_join(&clues->wrecks, &wreck);
    clues->afloat &= ~ship_bit(hit.ship);
    if (across + down <= 1) {
        clues->settled |= ship_bit(hit.ship);
        squares_drop(&clues->wounds, &wreck);
    }
}

static bool is_on_board(const struct rules *rules, struct shot hit)
{
    return rules_have(rules, square_location(hit.square));
}

static bool names_a_ship(const struct rules *rules, struct shot hit)
{
    return hit.ship >= 0 && hit.ship < rules->ship_count;
}

/* For rules under which a hit names its ship only if it sinks it, or never does. Whenever the sunk
 * ships account for all the hits, it no longer matters which of them lies where. */
static void follow_hits_in_order(struct clues *clues, const struct knowledge *knowledge)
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
        follow_sinking(clues, hit, knowledge->sunk.positions[hit.ship]);
        unexplained -= clues->rules->lengths[hit.ship];
        if (unexplained == 0) {
            squares_join(&clues->wrecks, &clues->wounds);
            clues->wounds = (struct squares){{0}};
            clues->settled = clues->located;
        }
    }
}

/* For rules under which every hit names its ship. */
static void follow_hits_by_name(struct clues *clues, const struct knowledge *knowledge)
{
    struct {
        struct squares squares;
        int count, lowest, highest;
    } named[MOST_SHIPS] = {0};
    for (int i = 0; i < knowledge->hit_count; i++) {
        struct shot hit = knowledge->hits[i];
        if (!is_on_board(clues->rules, hit) || !names_a_ship(clues->rules, hit))
            continue;
        squares_add(&named[hit.ship].squares, hit.square);
        if (named[hit.ship].count++ == 0 || hit.square < named[hit.ship].lowest)
            named[hit.ship].lowest = hit.square;
        named[hit.ship].highest = greater(named[hit.ship].highest, hit.square);
        if (hit.result == SHOT_SUNK)
            clues->settled |= ship_bit(hit.ship);
    }
    clues->afloat &= ~clues->settled;
    for (int ship = 0; ship < clues->rules->ship_count; ship++) {
        if (named[ship].count == 0)
            continue;
        struct squares *room = &named[ship].squares;
        bool is_afloat = clues->afloat & ship_bit(ship);
        squares_join(is_afloat ? &clues->wounds : &clues->wrecks, room);
        if (is_afloat)
            squares_join(room, &clues->open);
        locate(clues, ship, room, named[ship].lowest, named[ship].highest);
    }
}

/* If ships may not share a side, nothing lies beside a wreck or alongside a line of hits. If they
 * may not share a corner either, nothing lies diagonally from any hit. */
static void close_squares_near_ships(struct clues *clues)
{
    struct squares hits = clues->wounds, near = squares_beside(&clues->wrecks);
    squares_join(&hits, &clues->wrecks);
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
        follow_hits_by_name(clues, knowledge);
    else
        follow_hits_in_order(clues, knowledge);
    if (rules->touch != TOUCH_YES)
        close_squares_near_ships(clues);
}

struct squares clues_reach(const struct clues *clues, int ship)
{
    struct squares reach = {{0}};
    for (int axis = 0; axis < AXES; axis++) {
        struct line_starts location = clues->locations[ship][axis];
        while (location.starts != 0)
            squares_add_segment(&reach,
                                (struct segment){location.line, take_lowest(&location.starts),
                                                 clues->rules->lengths[ship]});
    }
    return reach;
}

/* The starts at which a ship would touch a wound that is not its own, if the rules forbid that. */
static uint32_t starts_too_near(enum touch touch, const struct lines *wounds, int line, int length)
{
    if (touch == TOUCH_YES)
        return 0;
    uint32_t alongside = wounds->on[line - 1] | wounds->on[line + 1];
    if (touch == TOUCH_NO)
        alongside |= alongside << 1U | alongside >> 1U;
    return wounds->on[line] << 1U | wounds->on[line] >> (unsigned)length |
           starts_meeting(alongside, length);
}

/* `room` is the squares that may hold a ship that is afloat. */
static struct lines positions_of(const struct clues *clues, const struct lines *room,
                                 const struct lines *wounds, int ship)
{
    const struct rules *rules = clues->rules;
    int length = rules->lengths[ship];
    bool is_located = clues->located & ship_bit(ship);
    bool is_known_afloat = (clues->afloat & ship_bit(ship)) && rules->tell != TELL_HIT;
    struct lines starts = {{0}};
    for (int axis = 0; axis < AXES && is_located; axis++)
        starts.on[clues->locations[ship][axis].line] = clues->locations[ship][axis].starts;
    for (int line = FIRST_ROW; line < (length > 1 ? LINE_COUNT : FIRST_COLUMN); line++) {
        if (room->on[line] == 0)
            continue;
        if (!is_located || (clues->afloat & ship_bit(ship)))
            starts.on[line] =
                starts_within(room->on[line], length) & (is_located ? starts.on[line] : UINT32_MAX);
        if (is_known_afloat)
            starts.on[line] &= ~starts_within(wounds->on[line], length);
        starts.on[line] &= ~starts_too_near(rules->touch, wounds, line, length);
        if (!is_located && rules->tell == TELL_SHIP)
            starts.on[line] &= ~starts_meeting(wounds->on[line], length);
    }
    return starts;
}

void clues_list_positions(const struct clues *clues, struct lines *starts)
{
    struct squares usable = clues->wounds;
    squares_drop(&usable, &clues->wrecks);
    squares_join(&usable, &clues->open);
    struct lines room = squares_by_line(&usable), wounds = squares_by_line(&clues->wounds);
    for (int ship = 0; ship < clues->rules->ship_count; ship++)
        starts[ship] = positions_of(clues, &room, &wounds, ship);
}
