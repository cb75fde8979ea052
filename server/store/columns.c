#include "server/store/columns.h"

#include "protocol/wire/cell.h"

static void add_byte(struct column *column, int byte)
{
    column->bytes[column->length++] = (char)byte;
}

static void add_cell(struct column *column, struct location location)
{
    struct cell_name name = cell_name((struct cell){location.row, location.column});
    for (const char *c = name.text; *c != '\0'; c++)
        add_byte(column, *c);
}

static bool take_cell(struct text *text, struct location *location)
{
    struct cell cell = {0, 0};
    bool found = cell_take(text, &cell);
    *location = (struct location){cell.row, cell.column};
    return found;
}

void write_fleet(struct column *column, const struct fleet *fleet)
{
    column->length = 0;
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        struct position position = fleet->positions[ship];
        if (ship > 0)
            add_byte(column, ',');
        if (position.step == UNPLACED) {
            add_byte(column, '-');
            continue;
        }
        add_cell(column, square_location(position.bow));
        add_byte(column, ':');
        add_cell(column, square_location(position_square(position, ship_length(ship) - 1)));
    }
}

bool read_fleet(struct text text, struct fleet *fleet)
{
    *fleet = (struct fleet){0};
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        struct location ends[2];
        if (ship > 0 && !text_take(&text, ','))
            return false;
        if (text_take(&text, '-'))
            continue;
        if (!take_cell(&text, &ends[0]) || !text_take(&text, ':') || !take_cell(&text, &ends[1]) ||
            position_through(ship, ends, 2, &fleet->positions[ship]) != POSITION_FINE ||
            fleet_obstacle(fleet, ship, fleet->positions[ship]) != NO_SHIP)
            return false;
    }
    return text.length == 0;
}

/* A board forgets the order of its misses, and which squares were fired at twice. Neither
 * matters, as long as the count is right and the latest shot comes last. */
void write_shots(struct column *column, const struct board *board)
{
    bool ends_in_miss = board->last.result == SHOT_MISS;
    struct squares misses = squares_without(board->fired, board->occupied);
    if (ends_in_miss)
        misses = squares_without(misses, squares_from(board->last.square, 1));
    column->length = 0;
    while (!squares_are_none(misses))
        add_byte(column, squares_pop(&misses));
    for (int i = 0; i < board->hit_count; i++)
        add_byte(column, board->hits[i]);
    size_t repeats = board->shot_count - column->length;
    if (ends_in_miss) {
        memset(column->bytes + column->length, board->last.square, repeats);
    } else if (repeats > 0) {
        memmove(column->bytes + repeats, column->bytes, column->length);
        memset(column->bytes, column->bytes[repeats], repeats);
    }
    column->length = board->shot_count;
}

bool are_squares(struct text text)
{
    for (size_t i = 0; i < text.length; i++) {
        if ((unsigned char)text.start[i] >= BOARD_SQUARES)
            return false;
    }
    return text.length <= BOARD_SQUARES;
}

bool read_shots(struct text text, struct board *board)
{
    if (!are_squares(text))
        return false;
    for (size_t i = 0; i < text.length; i++)
        board_fire(board, text.start[i]);
    return true;
}

void write_robots(struct column *column, const struct robot robots[ROBOT_COUNT])
{
    column->length = 0;
    for (const struct robot *robot = robots; robot < robots + ROBOT_COUNT; robot++) {
        if (robot > robots)
            add_byte(column, ',');
        if (robot->terminated)
            add_byte(column, '-');
        else
            add_cell(column, robot->location);
        if (robot->protected)
            add_byte(column, '+');
    }
}

bool read_robots(struct text text, struct robot robots[ROBOT_COUNT])
{
    for (struct robot *robot = robots; robot < robots + ROBOT_COUNT; robot++) {
        if (robot > robots && !text_take(&text, ','))
            return false;
        *robot = (struct robot){.terminated = text_take(&text, '-')};
        if (robot->terminated)
            continue;
        if (!take_cell(&text, &robot->location) || !location_within(robot->location, FIELD_SIDE))
            return false;
        robot->protected = text_take(&text, '+');
    }
    return text.length == 0;
}
