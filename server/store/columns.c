/* Fleets, moves and robots in the forms that schema.sql gives for their columns. */
#include "server/store/internal.h"

#include "protocol/wire/placing.h"
#include "protocol/wire/words.h"

static void add_byte(struct column *column, int byte)
{
    column->bytes[column->length++] = (char)byte;
}

static void add_text(struct column *column, const char *text)
{
    for (; *text != '\0'; text++)
        add_byte(column, *text);
}

static void add_cell(struct column *column, struct location location)
{
    add_text(column, location_name(location).text);
}

/* Reads a cell only as add_cell spells it. That is several times quicker than the general parser,
 * which accepts all that people may type. */
static bool take_cell(struct text *text, struct location *location)
{
    if (text->length < 2 || !ascii_is_letter(text->start[0]) || !ascii_is_digit(text->start[1]))
        return false;
    bool is_long = text->length > 2 && ascii_is_digit(text->start[2]);
    int number =
        is_long ? 10 * (text->start[1] - '0') + text->start[2] - '0' : text->start[1] - '0';
    *location = (struct location){ascii_lower(text->start[0]) - 'a', number - 1};
    text_skip(text, 2 + is_long);
    return true;
}

void write_fleet(struct column *column, const struct rules *rules, const struct fleet *fleet)
{
    column->length = 0;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        struct position position = fleet->positions[ship];
        if (ship > 0)
            add_byte(column, ',');
        if (position_heading(position) == UNPLACED) {
            add_byte(column, '-');
            continue;
        }
        add_cell(column, square_location(position_bow(position)));
        add_byte(column, ':');
        add_cell(column, square_location(position_square(position, rules->lengths[ship] - 1)));
    }
}

bool read_fleet(struct text text, const struct rules *rules, struct fleet *fleet)
{
    *fleet = (struct fleet){0};
    for (int ship = 0; ship < rules->ship_count; ship++) {
        struct location ends[2];
        if (ship > 0 && !text_take(&text, ','))
            return false;
        if (text_take(&text, '-'))
            continue;
        if (!take_cell(&text, &ends[0]) || !text_take(&text, ':') || !take_cell(&text, &ends[1]) ||
            position_through(rules, ship, ends, 2, &fleet->positions[ship]) != POSITION_FINE)
            return false;
    }
    return text.length == 0 && fleet_misplaced(rules, fleet) == NO_SHIP;
}

void add_moves(struct column *column, const struct move *moves, size_t count)
{
    for (size_t i = 0; i < count; i++, column->length += MOVE_SIZE)
        put_number(column->bytes + column->length, moves[i].bits, MOVE_SIZE);
}

void write_snapshot(struct column *column, const struct robot_world *world)
{
    const struct robot *robots = world->robots;
    column->length = 0;
    for (const struct robot *robot = robots; robot < robots + world->rules.robots; robot++) {
        if (robot > robots)
            add_byte(column, ',');
        if (robot->terminated)
            add_byte(column, '-');
        else
            add_cell(column, robot->location);
        if (robot->protected)
            add_byte(column, '+');
    }
    add_byte(column, ' ');
    add_text(column, outcome_words[world->last].text);
}

bool read_snapshot(struct text text, struct robot_world *world)
{
    struct robot *robots = world->robots;
    for (struct robot *robot = robots; robot < robots + world->rules.robots; robot++) {
        if (robot > robots && !text_take(&text, ','))
            return false;
        *robot = (struct robot){.terminated = text_take(&text, '-')};
        if (robot->terminated)
            continue;
        if (!take_cell(&text, &robot->location) || !rules_have(&world->rules, robot->location))
            return false;
        robot->protected = text_take(&text, '+');
    }
    world->last =
        (enum robot_outcome)word_find(text_trim(text), outcome_words, ROBOT_OUTCOME_COUNT);
    return world->last != ROBOT_OUTCOME_COUNT;
}
