#include "clients/common/logged_board.h"

#include "protocol/wire/placing.h"
#include "protocol/wire/words.h"

static char fleet_mark(const struct logged_board *target, int square)
{
    int ship = fleet_ship_at(&target->board.fleet, square);
    if (!squares_has(target->board.fired, square))
        return ship == NO_SHIP ? '.' : SHIP_LETTERS[ship];
    if (target->unknown)
        return '?';
    if (ship == NO_SHIP)
        return 'o';
    return board_afloat(&target->board) & ship_bit(ship) ? 'x' : '#';
}

/* An active robot hides the remains of others on its square. */
static char robot_mark(const struct logged_board *target, int square)
{
    char mark = squares_has(target->board.fired, square) ? 'o' : '.';
    for (int i = 0; i < ROBOT_COUNT; i++) {
        const struct robot *robot = &target->world.robots[i];
        if (robot->location.row * target->columns + robot->location.column != square)
            continue;
        if (!robot->terminated)
            return robot->protected ? 'R' : 'r';
        mark = '#';
    }
    return mark;
}

/* Returns the changes. */
static json_t *redraw(struct logged_board *target)
{
    json_t *changes = json_array();
    for (int square = 0; square < target->rows * target->columns; square++) {
        char mark = (target->robots ? robot_mark : fleet_mark)(target, square);
        if (mark != target->marks[square])
            json_array_append_new(changes, json_pack("[i, s#]", square, &mark, 1));
        target->marks[square] = mark;
    }
    return changes;
}

struct logged_board logged_board_of_fleet(struct fleet fleet, bool unknown)
{
    struct logged_board target = {
        .unknown = unknown, .rows = BOARD_SIDE, .columns = BOARD_SIDE, .board = {.fleet = fleet}};
    json_decref(redraw(&target));
    return target;
}

struct logged_board logged_board_of_seed(bool robots, uint64_t seed)
{
    struct rng rng = rng_start(seed, robots ? STREAM_ROBOTS : STREAM_ENEMY_FLEET);
    if (!robots) {
        struct fleet fleet = {0};
        fleet_complete(&fleet, &rng);
        return logged_board_of_fleet(fleet, false);
    }
    struct logged_board target = {
        .robots = true, .rows = FIELD_SIDE, .columns = FIELD_SIDE, .rng = rng};
    robots_deploy(&target.world, &target.rng);
    json_decref(redraw(&target));
    return target;
}

bool logged_board_is_beaten(const struct logged_board *target)
{
    if (target->robots)
        return robots_operational(&target->world) == 0;
    return !target->unknown && board_is_beaten(&target->board);
}

const char *logged_board_refusal(const struct logged_board *target, struct location at)
{
    if (!location_within(at, target->robots ? FIELD_SIDE : BOARD_SIDE))
        return "is off the board";
    if (logged_board_is_beaten(target))
        return "comes after the end of the game";
    if (!target->robots && squares_has(target->board.fired, square_at(at)))
        return "repeats an earlier shot";
    return NULL;
}

static json_t *fire_at_fleet(struct logged_board *target, int square)
{
    board_fire(&target->board, square);
    struct shot shot = target->board.last;
    if (target->unknown)
        return json_string("result unknown");
    if (shot.result == SHOT_SUNK)
        return json_sprintf("sunk the %s", ship_name(shot.ship));
    return json_string(result_words[shot.result].text);
}

static json_t *fire_at_robots(struct logged_board *target, struct location at, int square)
{
    squares_add(&target->board.fired, square);
    return json_string(outcome_words[robots_fire(&target->world, at, &target->rng)].text);
}

json_t *logged_board_fire(struct logged_board *target, struct location at)
{
    int square = at.row * target->columns + at.column;
    json_t *result =
        target->robots ? fire_at_robots(target, at, square) : fire_at_fleet(target, square);
    return json_pack("{s:s, s:i, s:o, s:o}", "cell", location_name(at).text, "square", square,
                     "result", result, "changes", redraw(target));
}

static json_t *entry(const char *marks, const char *kind, const char *meaning)
{
    return json_pack("{s:s, s:s, s:s}", "marks", marks, "kind", kind, "meaning", meaning);
}

json_t *logged_board_legend(bool robots)
{
    if (robots)
        return json_pack("[o, o, o, o]", entry("R", "piece", "protected robot"),
                         entry("r", "exposed", "unprotected robot"),
                         entry("#", "gone", "terminated"), entry("o", "miss", "fired at"));
    return json_pack("[o, o, o, o]", entry(SHIP_LETTERS, "piece", "ship"),
                     entry("o", "miss", "miss"), entry("x", "hit", "hit"),
                     entry("#", "gone", "sunk"));
}
