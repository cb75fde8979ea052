#include "clients/common/logged_board.h"

#include "protocol/games/battleship/battleship.h"
#include "protocol/games/robots.h"

static bool has_robots(const struct logged_board *target)
{
    return target->rules.kind == &robots_kind;
}

static char fleet_mark(const struct logged_board *target, int square)
{
    int ship = fleet_ship_at(&target->rules, &target->board.fleet, square);
    if (!squares_has(&target->fired, square))
        return ship == NO_SHIP ? '.' : ship_letters(&target->rules)[ship];
    if (target->unknown)
        return '?';
    if (ship == NO_SHIP)
        return 'o';
    return target->board.afloat & ship_bit(ship) ? 'x' : '#';
}

/* An active robot hides the remains of others on its square. */
static char robot_mark(const struct logged_board *target, int square)
{
    char mark = squares_has(&target->fired, square) ? 'o' : '.';
    for (int i = 0; i < target->rules.robots; i++) {
        const struct robot *robot = &target->robots[i];
        if (square_at(robot->location) != square)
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
    for (int index = 0; index < rules_squares(&target->rules); index++) {
        int square = rules_square_numbered(&target->rules, index);
        char mark = (has_robots(target) ? robot_mark : fleet_mark)(target, square);
        if (mark != target->marks[index])
            json_array_append_new(changes, json_pack("[i, s#]", index, &mark, 1));
        target->marks[index] = mark;
    }
    return changes;
}

void logged_board_start_from_fleet(struct logged_board *target, const struct rules *rules,
                                   struct fleet fleet, bool unknown)
{
    *target = (struct logged_board){.rules = *rules, .unknown = unknown};
    board_start(&target->board, rules, target->words);
    target->board.fleet = fleet;
    json_decref(redraw(target));
}

void logged_board_start_from_seed(struct logged_board *target, const struct rules *rules,
                                  uint64_t seed)
{
    if (rules->kind == &battleship_kind) {
        struct rng rng = rng_start(seed, STREAM_ENEMY_FLEET);
        struct fleet fleet = {0};
        fleet_complete(rules, &fleet, &rng);
        logged_board_start_from_fleet(target, rules, fleet, false);
        return;
    }
    *target = (struct logged_board){.rules = *rules, .rng = rng_start(seed, STREAM_ROBOTS)};
    robots_deploy(&target->rules, target->robots, &target->rng);
    json_decref(redraw(target));
}

bool logged_board_is_beaten(const struct logged_board *target)
{
    if (has_robots(target))
        return robots_operational(&target->rules, target->robots) == 0;
    return !target->unknown && board_is_beaten(&target->board);
}

const char *logged_board_refusal(const struct logged_board *target, struct location at)
{
    if (!rules_have(&target->rules, at))
        return "is off the board";
    if (!has_robots(target) && squares_has(&target->fired, square_at(at)))
        return "repeats an earlier shot";
    return NULL;
}

static json_t *fire_at_fleet(struct logged_board *target, struct location at)
{
    board_fire(&target->board, &target->rules, square_at(at));
    struct shot shot = target->board.last;
    if (target->unknown)
        return json_string("result unknown");
    if (shot.result == SHOT_SUNK)
        return json_sprintf("sunk the %s", ship_name(&target->rules, shot.ship));
    return json_string(result_words[shot.result]);
}

static json_t *fire_at_robots(struct logged_board *target, struct location at)
{
    return json_string(
        outcome_words[robots_fire(&target->rules, target->robots, at, &target->rng)]);
}

json_t *logged_board_fire(struct logged_board *target, struct location at, int round)
{
    squares_add(&target->fired, square_at(at));
    json_t *result = (has_robots(target) ? fire_at_robots : fire_at_fleet)(target, at);
    return json_pack("{s:s, s:i, s:o, s:o, s:i}", "cell", cell_name(at).text, "square",
                     rules_index_of(&target->rules, square_at(at)), "result", result, "changes",
                     redraw(target), "round", round);
}

static json_t *entry(const char *marks, const char *kind, const char *meaning)
{
    return json_pack("{s:s, s:s, s:s}", "marks", marks, "kind", kind, "meaning", meaning);
}

json_t *logged_board_legend(const struct rules *rules)
{
    if (rules->kind == &robots_kind)
        return json_pack("[o, o, o, o]", entry("R", "piece", "protected robot"),
                         entry("r", "exposed", "unprotected robot"),
                         entry("#", "gone", "terminated"), entry("o", "miss", "fired at"));
    char letters[MOST_SHIPS + 1] = "";
    memcpy(letters, ship_letters(rules), rules->ship_count);
    return json_pack("[o, o, o, o]", entry(letters, "piece", "ship"), entry("o", "miss", "miss"),
                     entry("x", "hit", "hit"), entry("#", "gone", "sunk"));
}
