/* Ships: what they are called, where they may lie, and what a shot does to them. A ship lies along
 * a row or a column, and as near to another as the rules say. */
#include "protocol/games/battleship/battleship.h"

/* ---- The fleet that the rules ask for ---- */

bool rules_have_same_fleet(const struct rules *one, const struct rules *other)
{
    return memcmp(one->lengths, other->lengths, sizeof one->lengths) == 0;
}

bool rules_have_classic_fleet(const struct rules *rules)
{
    static const uint8_t classic[MOST_SHIPS] = {5, 4, 3, 3, 2};
    return memcmp(rules->lengths, classic, sizeof classic) == 0;
}

bool rules_place_alike(const struct rules *one, const struct rules *other)
{
    return one->rows == other->rows && one->columns == other->columns &&
           one->touch == other->touch && rules_have_same_fleet(one, other);
}

bool rules_place_classically(const struct rules *rules)
{
    return rules->rows == 10 && rules->columns == 10 && rules->touch == TOUCH_YES &&
           rules_have_classic_fleet(rules);
}

int rules_fleet_squares(const struct rules *rules)
{
    int squares = 0;
    for (int ship = 0; ship < rules->ship_count; ship++)
        squares += rules->lengths[ship];
    return squares;
}

const char *ship_letters(const struct rules *rules)
{
    return rules_have_classic_fleet(rules) ? "ABFSM" : "ABCDEFGHIJKLMNP";
}

const char *ship_keyword(const struct rules *rules, int ship)
{
    static const char *const by_letter[] = {
        "carrier",   "battleship", "cruiser", "destroyer", "escort",   "frigate",     "gunboat",
        "hydrofoil", "icebreaker", "junk",    "ketch",     "launch",   "minesweeper", "netlayer",
        "",          "pinnace",    "",        "",          "submarine"};
    return by_letter[ship_letters(rules)[ship] - 'A'];
}

const char *ship_name(const struct rules *rules, int ship)
{
    return ship == CARRIER ? "aircraft carrier" : ship_keyword(rules, ship);
}

int ship_find(const struct rules *rules, struct text word)
{
    for (int ship = 0; ship < rules->ship_count; ship++) {
        const char letter[] = {ship_letters(rules)[ship], '\0'};
        if (text_is(word, letter) || text_is(word, ship_keyword(rules, ship)))
            return ship;
    }
    return NO_SHIP;
}

/* ---- Positions ---- */

static int bows_in_line(int line, int length)
{
    return line >= length ? line - length + 1 : 0;
}

int position_count(const struct rules *rules, int ship)
{
    int length = rules->lengths[ship];
    int across = rules->rows * bows_in_line(rules->columns, length);
    return length == 1 ? across : across + rules->columns * bows_in_line(rules->rows, length);
}

struct position position_numbered(const struct rules *rules, int ship, int number)
{
    int in_row = bows_in_line(rules->columns, rules->lengths[ship]);
    if (in_row > 0 && number < rules->rows * in_row)
        return position_at(square_at((struct location){number / in_row, number % in_row}), ACROSS);
    int in_column = rules->rows - rules->lengths[ship] + 1;
    number -= rules->rows * in_row;
    return position_at(square_at((struct location){number % in_column, number / in_column}), DOWN);
}

/* What a list of locations on the board has in common. */
struct outline {
    int first;
    int last;
    bool one_row;
    bool one_column;
    bool repeats;
};

static struct outline outline_of(const struct location *locations, int count)
{
    struct outline outline = {SQUARE_LIMIT, 0, true, true, false};
    struct squares seen = {{0}};
    for (int i = 0; i < count; i++) {
        int square = square_at(locations[i]);
        outline.first = square < outline.first ? square : outline.first;
        outline.last = square > outline.last ? square : outline.last;
        outline.one_row &= locations[i].row == locations[0].row;
        outline.one_column &= locations[i].column == locations[0].column;
        outline.repeats |= squares_has(&seen, square);
        squares_add(&seen, square);
    }
    return outline;
}

enum position_fault position_through(const struct rules *rules, int ship,
                                     const struct location *locations, int count,
                                     struct position *position)
{
    int length = rules->lengths[ship];
    for (int i = 0; i < count; i++) {
        if (!rules_have(rules, locations[i]))
            return POSITION_OFF_BOARD;
    }
    struct outline outline = outline_of(locations, count);
    if (!outline.one_row && !outline.one_column)
        return POSITION_DIAGONAL;
    if (outline.repeats && !(count == 2 && length == 1))
        return POSITION_REPEATED_SQUARE;
    enum heading heading = outline.one_row ? ACROSS : DOWN;
    int span = (outline.last - outline.first) / (int)heading + 1;
    if ((count == 2 ? span : count) != length)
        return POSITION_WRONG_LENGTH;
    if (span != length)
        return POSITION_GAP;
    *position = position_at(outline.first, heading);
    return POSITION_FINE;
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

enum contact position_contact(struct position one, int one_length, struct position other,
                              int other_length)
{
    struct location bows[] = {square_location(position_bow(one)),
                              square_location(position_bow(other))};
    struct location sterns[] = {square_location(position_square(one, one_length - 1)),
                                square_location(position_square(other, other_length - 1))};
    int rows_apart = larger(bows[0].row - sterns[1].row, bows[1].row - sterns[0].row);
    int columns_apart =
        larger(bows[0].column - sterns[1].column, bows[1].column - sterns[0].column);
    if (larger(rows_apart, columns_apart) > 1)
        return CONTACT_NONE;
    return (enum contact)(CONTACT_OVERLAP - (rows_apart == 1) - (columns_apart == 1));
}

/* Tries eight ships at once, from `first` on, in the lanes of a vector. With a plain loop,
 * pipelined play takes over 5% longer. */
static int ship_among_eight(const struct rules *rules, const struct fleet *fleet, int first,
                            int square)
{
    typedef uint16_t lanes __attribute__((vector_size(16)));
    typedef uint8_t narrow_lanes __attribute__((vector_size(8)));
    lanes bits;
    narrow_lanes lengths;
    __builtin_memcpy(&bits, &fleet->positions[first], sizeof bits);
    __builtin_memcpy(&lengths, &rules->lengths[first], sizeof lengths);
    lanes across = (uint16_t)square - (bits & ((1 << HEADING_AT) - 1));
    /* Rotating the distance puts any other column far out of range. */
    lanes down = across / ROW_STRIDE | across << 11;
    lanes limit = __builtin_convertvector(lengths, lanes);
    lanes heading = bits >> HEADING_AT;
    lanes covers =
        (lanes)(((heading == ACROSS) & (across < limit)) | ((heading == DOWN) & (down < limit)));
    covers &= (lanes){1, 2, 3, 4, 5, 6, 7, 8};
    uint64_t halves[2];
    __builtin_memcpy(halves, &covers, sizeof halves);
    uint64_t sum = (halves[0] | halves[1]) * UINT64_C(0x0001000100010001) >> 48U;
    return sum == 0 ? NO_SHIP : first + (int)sum - 1;
}

int fleet_ship_at(const struct rules *rules, const struct fleet *fleet, int square)
{
    int ship = ship_among_eight(rules, fleet, 0, square);
    if (ship == NO_SHIP && rules->ship_count > 8)
        ship = ship_among_eight(rules, fleet, MOST_SHIPS - 8, square);
    return ship;
}

int fleet_obstacle(const struct rules *rules, const struct fleet *fleet, int ship,
                   struct position position)
{
    static const enum contact nearest_allowed[TOUCH_COUNT] = {
        [TOUCH_YES] = CONTACT_SIDE, [TOUCH_CORNERS] = CONTACT_CORNER, [TOUCH_NO] = CONTACT_NONE};
    enum contact nearest = nearest_allowed[rules->touch];
    int obstacle = NO_SHIP;
    for (int other = 0; other < rules->ship_count; other++) {
        if (other == ship || position_heading(fleet->positions[other]) == UNPLACED)
            continue;
        enum contact contact = position_contact(position, rules->lengths[ship],
                                                fleet->positions[other], rules->lengths[other]);
        if (contact > nearest) {
            nearest = contact;
            obstacle = other;
        }
    }
    return obstacle;
}

unsigned fleet_unplaced(const struct rules *rules, const struct fleet *fleet)
{
    unsigned ships = 0;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        if (position_heading(fleet->positions[ship]) == UNPLACED)
            ships |= ship_bit(ship);
    }
    return ships;
}

int fleet_misplaced(const struct rules *rules, const struct fleet *fleet)
{
    for (int ship = 0; ship < rules->ship_count; ship++) {
        struct position position = fleet->positions[ship];
        if (position_heading(position) != UNPLACED &&
            (!rules_have(rules,
                         square_location(position_square(position, rules->lengths[ship] - 1))) ||
             fleet_obstacle(rules, fleet, ship, position) != NO_SHIP))
            return ship;
    }
    return NO_SHIP;
}

/* ---- A fleet under fire ---- */

const char *const result_words[] = {
    [SHOT_NONE] = "none", [SHOT_MISS] = "miss", [SHOT_HIT] = "hit", [SHOT_SUNK] = "sunk"};

void board_start(struct board *board, const struct rules *rules, uint64_t *words)
{
    *board = (struct board){.fired = words,
                            .afloat = (uint16_t)rules_all_ships(rules),
                            .intact = (uint16_t)rules_fleet_squares(rules),
                            .last = NO_SHOT};
    for (size_t i = 0; i < board_words(rules); i++)
        words[i] = 0;
}

static void take_hit(struct board *board, const struct rules *rules, int ship)
{
    board->intact--;
    board->last.result = SHOT_HIT;
    board->last.ship = (int8_t)ship;
    for (int i = 0; i < rules->lengths[ship]; i++) {
        if (!board_was_fired_at(board, rules, position_square(board->fleet.positions[ship], i)))
            return;
    }
    board->last.result = SHOT_SUNK;
    board->afloat &= (uint16_t)~ship_bit(ship);
}

void board_fire(struct board *board, const struct rules *rules, int square)
{
    unsigned index = (unsigned)rules_index_of(rules, square);
    bool is_new = !board_was_fired_at(board, rules, square);
    board->fired[index / 64] |= UINT64_C(1) << index % 64;
    board->shot_count++;
    board->last = (struct shot){(uint16_t)square, SHOT_MISS, NO_SHIP};
    int ship = is_new ? fleet_ship_at(rules, &board->fleet, square) : NO_SHIP;
    if (ship != NO_SHIP)
        take_hit(board, rules, ship);
}
