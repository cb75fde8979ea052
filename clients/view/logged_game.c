/* Plays a line of the arena's log again, and describes the game for whoever shows it. */
#include "clients/view/view.h"
#include "protocol/games/robots.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

/* ---- What one side fires at ---- */

/* The rules' own fleet or robots say what comes of each shot, and `known` keeps what they said.
 * It points into itself, so it must stay where it was started. */
struct logged_board {
    struct known_board known;
    bool unknown; /* The fleet that took the shots is not in the log. */
    struct board board;
    uint64_t words[BOARD_WORDS];
    struct robot robots[MOST_ROBOTS];
    struct rng rng;
    char marks[MOST_SQUARES + 1]; /* Those of the legend, row by row, as they were last told. */
};

static bool has_robots(const struct logged_board *target)
{
    return target->known.rules.kind == &robots_kind;
}

static char legend_mark(const struct logged_board *target, int square)
{
    char mark = known_board_mark(&target->known, square);
    if (has_robots(target) || target->known.marks.marks[square] == '.')
        return mark;
    if (target->unknown)
        return '?';
    if (mark == 'o')
        return mark;
    int ship = ship_find(&target->known.rules, (struct text){&mark, 1});
    return target->known.afloat & ship_bit(ship) ? 'x' : '#';
}

/* An active robot hides the remains of others on its square. */
static void reveal_robots(struct logged_board *target)
{
    struct grid *revealed = &target->known.revealed;
    grid_start(revealed, &target->known.rules);
    for (int i = 0; i < target->known.rules.robots; i++) {
        const struct robot *robot = &target->robots[i];
        char *mark = &revealed->marks[square_at(robot->location)];
        if (!robot->terminated)
            *mark = robot->protected ? 'R' : 'r';
        else if (*mark == '.')
            *mark = '#';
    }
}

/* Returns the changes. */
static json_t *redraw(struct logged_board *target)
{
    json_t *changes = json_array();
    for (int index = 0; index < rules_squares(&target->known.rules); index++) {
        int square = rules_square_numbered(&target->known.rules, index);
        char mark = legend_mark(target, square);
        if (mark != target->marks[index])
            json_array_append_new(changes, json_pack("[i, s#]", index, &mark, 1));
        target->marks[index] = mark;
    }
    return changes;
}

static void start_from_fleet(struct logged_board *target, const struct rules *rules,
                             struct fleet fleet, bool unknown)
{
    known_board_start(&target->known, rules);
    target->unknown = unknown;
    board_start(&target->board, rules, target->words);
    target->board.fleet = fleet;
    for (int index = 0; index < rules_squares(rules); index++) {
        int square = rules_square_numbered(rules, index);
        int ship = fleet_ship_at(rules, &fleet, square);
        if (ship != NO_SHIP)
            target->known.revealed.marks[square] = ship_letters(rules)[ship];
    }
    json_decref(redraw(target));
}

/* For rules that have a layout. */
static void start_from_seed(struct logged_board *target, const struct rules *rules, uint64_t seed)
{
    if (rules->kind == &battleship_kind) {
        struct rng rng = rng_start(seed, STREAM_ENEMY_FLEET);
        struct fleet fleet = {0};
        fleet_complete(rules, &fleet, &rng);
        start_from_fleet(target, rules, fleet, false);
        return;
    }
    known_board_start(&target->known, rules);
    target->rng = rng_start(seed, STREAM_ROBOTS);
    robots_deploy(rules, target->robots, &target->rng);
    reveal_robots(target);
    json_decref(redraw(target));
}

static bool logged_board_is_beaten(const struct logged_board *target)
{
    if (has_robots(target))
        return robots_operational(&target->known.rules, target->robots) == 0;
    return !target->unknown && board_is_beaten(&target->board);
}

static const char *logged_board_refusal(const struct logged_board *target, struct location at)
{
    if (!rules_have(&target->known.rules, at))
        return "is off the board";
    if (!has_robots(target) && target->known.marks.marks[square_at(at)] != '.')
        return "repeats an earlier shot";
    return NULL;
}

static json_t *fire_at_fleet(struct logged_board *target, struct location at, int round)
{
    board_fire(&target->board, &target->known.rules, square_at(at));
    struct shot shot = target->board.last;
    known_board_add_shot(&target->known, shot, round);
    if (target->unknown)
        return json_string("result unknown");
    if (shot.result == SHOT_SUNK)
        return json_sprintf("sunk the %s", ship_name(&target->known.rules, shot.ship));
    return json_string(result_words[shot.result]);
}

/* A robot that is hit leaves its square or dies there, so every shot leaves the mark of a miss. */
static json_t *fire_at_robots(struct logged_board *target, struct location at, int round)
{
    const char *outcome = outcome_words[robots_fire(&target->known.rules, target->robots, at,
                                                    NO_SQUARE, &target->rng)];
    known_board_add_shot(&target->known, (struct shot){(uint16_t)square_at(at), SHOT_MISS, NO_SHIP},
                         round);
    reveal_robots(target);
    return json_string(outcome);
}

static json_t *logged_board_fire(struct logged_board *target, struct location at, int round)
{
    json_t *result = (has_robots(target) ? fire_at_robots : fire_at_fleet)(target, at, round);
    return json_pack("{s:s, s:i, s:o, s:o, s:i}", "cell", cell_name(at).text, "square",
                     rules_index_of(&target->known.rules, square_at(at)), "result", result,
                     "changes", redraw(target), "round", round);
}

static json_t *entry(const char *marks, const char *kind, const char *meaning)
{
    return json_pack("{s:s, s:s, s:s}", "marks", marks, "kind", kind, "meaning", meaning);
}

static json_t *logged_board_legend(const struct rules *rules)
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

/* ---- Reading a line ---- */

struct logged_side {
    const char *bot;
    const char *result;
    const char *failure; /* NULL unless it failed */
    const json_t *moves;
    size_t first_shot; /* the moves before it place ships */
    int shots;
    int rounds;
    bool fires_again; /* in the same round */
    struct fleet fleet;
    struct logged_board target;
};

struct reading {
    bool duel;
    struct rule_options options;
    int number;
    uint64_t seed;
    uint64_t series_seed;
    int side_count;
    struct logged_side sides[SIDE_COUNT];
    struct logged_game_problem *problem;
};

static bool PRINTF_LIKE(2, 3) damaged(struct reading *game, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(game->problem->text, sizeof game->problem->text, format, arguments);
    va_end(arguments);
    return false;
}

/* Empty if the value is no string. */
static struct text text_in(const json_t *value)
{
    return json_is_string(value)
               ? (struct text){json_string_value(value), json_string_length(value)}
               : text_of("");
}

static bool bad_move(struct reading *game, const struct logged_side *side, size_t index,
                     const char *why)
{
    return damaged(game, "move %zu of '%s', '%s', %s", index + 1,
                   text_quote(text_of(side->bot)).text,
                   text_quote(text_in(json_array_get(side->moves, index))).text, why);
}

/* Whether the move has that verb. If so, `arguments` has the rest of it. */
static bool is_move(const json_t *move, const char *verb, struct text *arguments)
{
    *arguments = text_without_comment(text_in(move));
    return text_is(text_take_word(arguments), verb);
}

static bool has_fired(const struct logged_side *side)
{
    return json_array_size(side->moves) > side->first_shot;
}

static bool read_fleet(struct reading *game, struct logged_side *side)
{
    const struct rules *rules = &game->options.rules;
    struct text arguments;
    struct placement placement;
    struct refusal why;
    for (; is_move(json_array_get(side->moves, side->first_shot), "PLACE", &arguments);
         side->first_shot++) {
        if (!placement_parse(&arguments, &placement, &why) ||
            !place_ship(rules, &side->fleet, ship_find(rules, placement.ship_word), &placement,
                        &why))
            return bad_move(game, side, side->first_shot, "is no place for a ship");
    }
    if (has_fired(side) && fleet_unplaced(rules, &side->fleet) != 0)
        return bad_move(game, side, side->first_shot, "comes before all its ships are placed");
    return true;
}

static bool read_side(struct reading *game, const json_t *object, struct logged_side *side)
{
    side->bot = json_string_value(json_object_get(object, "bot"));
    side->result = json_string_value(json_object_get(object, "result"));
    side->moves = json_object_get(object, "moves");
    if (!side->bot || !side->result || !json_is_array(side->moves))
        return damaged(game, "it lacks a bot's name, its result or its moves");
    int state = word_find(text_of(side->result), state_words, STATE_DRAW + 1);
    if (text_is(text_of(side->result), "failed")) {
        struct text reason = text_in(json_object_get(object, "failure"));
        side->failure = reason.length > 0 ? reason.start : "no reason was logged";
    } else if (state < STATE_WON || state > STATE_DRAW) {
        return damaged(game, "'%s' is no result", text_quote(text_of(side->result)).text);
    }
    return !game->duel || read_fleet(game, side);
}

bool logged_game_rules(const json_t *line, const struct game_kind *kind,
                       struct rule_options *options)
{
    const json_t *rules = json_object_get(line, "rules");
    struct refusal why;
    return (!rules || json_is_string(rules)) &&
           rule_options_parse(options, kind, text_in(rules), &why);
}

bool logged_game_seeds(const json_t *line, uint64_t *seed, uint64_t *series_seed)
{
    return json_get_seed(line, "seed", seed) &&
           json_get_seed(line, json_object_get(line, "series") ? "series_seed" : "seed",
                         series_seed);
}

static bool read_heading(struct reading *game, const json_t *line)
{
    struct text kind = text_in(json_object_get(line, "kind"));
    const struct game_kind *played = kind_find(text_in(json_object_get(line, "game")));
    game->duel = text_is(kind, "duel");
    game->side_count = game->duel ? SIDE_COUNT : 1;
    if (!game->duel && !text_is(kind, "solo"))
        return damaged(game, "its kind is neither solo nor duel");
    if (played == NULL || (game->duel && played == &robots_kind))
        return damaged(game, "its game is none that the arena plays");
    struct refusal why;
    if (!logged_game_rules(line, played, &game->options) ||
        !rules_check(&game->options.rules, &why))
        return damaged(game, "its rules are none that can be played");
    if (!json_get_count(line, "number", INT_MAX, &game->number))
        return damaged(game, "it has no number");
    return logged_game_seeds(line, &game->seed, &game->series_seed) ||
           damaged(game, "it has no seed");
}

/* For a bot that fails before its first shot, the arena may place a fleet that is not logged. */
static void aim_at_fleet(struct logged_board *target, const struct rules *rules,
                         const struct logged_side *owner)
{
    bool unknown =
        fleet_unplaced(rules, &owner->fleet) != 0 || (owner->failure && !has_fired(owner));
    start_from_fleet(target, rules, owner->fleet, unknown);
}

static bool aim_at_style(struct reading *game, const json_t *line)
{
    const struct rules *rules = &game->options.rules;
    const struct fleet_style *style = fleet_style_find(text_in(json_object_get(line, "fleets")));
    int length = 1;
    struct fleet fleet;
    if (!style || rules->kind == &robots_kind || game->number == 0 ||
        (json_object_get(line, "series") && !json_get_count(line, "series", INT_MAX, &length)) ||
        length == 0 ||
        !fleet_in_style(style, rules, game->series_seed, (game->number - 1) % length, game->seed,
                        &fleet))
        return damaged(game, "its fleets are in no style that the arena has");
    start_from_fleet(&game->sides[0].target, rules, fleet, false);
    return true;
}

static bool read_sides(struct reading *game, const json_t *line)
{
    if (!game->duel && json_object_get(line, "fleets"))
        return aim_at_style(game, line) && read_side(game, line, &game->sides[0]);
    if (!game->duel) {
        start_from_seed(&game->sides[0].target, &game->options.rules, game->seed);
        return read_side(game, line, &game->sides[0]);
    }
    const json_t *sides = json_object_get(line, "sides");
    if (json_array_size(sides) != SIDE_COUNT)
        return damaged(game, "it is a duel without two sides");
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        if (!read_side(game, json_array_get(sides, i), &game->sides[i]))
            return false;
        aim_at_fleet(&game->sides[!i].target, &game->options.rules, &game->sides[i]);
    }
    return true;
}

static bool has_won(const struct logged_side *side)
{
    return text_is(text_of(side->result), "won");
}

/* Returns why the rules do not allow it, or NULL. All of a salvo falls, even on a beaten fleet. */
static const char *fire(struct logged_side *side, const struct targets *targets, json_t *shots)
{
    struct logged_board *target = &side->target;
    if (logged_board_is_beaten(target))
        return "comes after the end of the game";
    side->rounds += !side->fires_again;
    for (int i = 0; i < targets->count; i++, side->shots++) {
        struct location at = targets->cells[i];
        const char *refusal = logged_board_refusal(target, at);
        if (refusal)
            return refusal;
        json_array_append_new(shots, logged_board_fire(target, at, side->rounds));
    }
    side->fires_again = target->known.rules.turn == TURN_AGAIN && !target->unknown &&
                        target->board.last.result != SHOT_MISS;
    return NULL;
}

static bool fire_all(struct reading *game, struct logged_side *side, json_t *shots)
{
    for (size_t i = side->first_shot; i < json_array_size(side->moves); i++) {
        struct text arguments;
        struct targets targets;
        if (!is_move(json_array_get(side->moves, i), "FIRE", &arguments) ||
            !targets_parse(arguments, &targets, &(struct refusal){0}) ||
            (targets.count != 1 && game->options.rules.turn != TURN_SALVO))
            return bad_move(game, side, i, "is no shot");
        const char *refusal = fire(side, &targets, shots);
        if (refusal)
            return bad_move(game, side, i, refusal);
    }
    if (!game->duel && has_won(side) && !logged_board_is_beaten(&side->target))
        return damaged(game, "its moves do not win the game of its seed; a tool that rewrote the "
                             "log may have rounded the seed");
    return true;
}

static bool play_side(struct reading *game, struct logged_side *side, json_t *sides)
{
    json_t *shots = json_array();
    json_array_append_new(sides, json_pack("{s:s, s:s, s:s?, s:s, s:o}", "bot", side->bot, "result",
                                           side->result, "failure", side->failure, "board",
                                           side->target.marks, "shots", shots));
    return fire_all(game, side, shots);
}

static int round_count(const struct reading *game)
{
    int first = game->sides[0].rounds;
    int second = game->sides[1].rounds;
    return first > second ? first : second;
}

static json_t *solo_ending(const struct logged_side *side)
{
    int shots = side->shots;
    return json_sprintf("%s %s %s %d shot%s%s%s", side->bot, side->result,
                        has_won(side) ? "in" : "after", shots, shots == 1 ? "" : "s",
                        side->failure ? ": " : ".", side->failure ? side->failure : "");
}

static json_t *duel_ending(const struct reading *game)
{
    bool second_won = has_won(&game->sides[1]);
    const struct logged_side *one = &game->sides[second_won];
    const struct logged_side *other = &game->sides[!second_won];
    if (one->failure && other->failure)
        return json_sprintf("A draw, as both failed. %s: %s; %s: %s", one->bot, one->failure,
                            other->bot, other->failure);
    const struct logged_side *failed = one->failure ? one : other;
    const struct logged_side *rest = one->failure ? other : one;
    if (failed->failure)
        return json_sprintf("%s %s, as %s failed: %s", rest->bot,
                            has_won(rest) ? "won" : "did not win", failed->bot, failed->failure);
    if (!has_won(one))
        return json_sprintf("A draw, in round %d.", round_count(game));
    return json_sprintf("%s won in round %d%s.", one->bot, round_count(game),
                        logged_board_is_beaten(&one->target) ? "" : ", with both fleets afloat");
}

static json_t *describe(const struct reading *game, json_t *sides)
{
    const struct rules *rules = &game->options.rules;
    json_t *described =
        json_pack("{s:s, s:i, s:o, s:i, s:i, s:i, s:o, s:o, s:o}", "game", rules->kind->name,
                  "number", game->number, "seed", json_sprintf("%" PRIu64, game->seed), "rows",
                  rules->rows, "columns", rules->columns, "rounds", round_count(game), "ending",
                  game->duel ? duel_ending(game) : solo_ending(&game->sides[0]), "legend",
                  logged_board_legend(rules), "sides", sides);
    if (game->options.spelling.keys != 0)
        json_object_set_new(described, "rules",
                            json_string(rules_text(rules, game->options.spelling).text + 1));
    return described;
}

json_t *logged_game_read(const json_t *line, struct logged_game_problem *problem)
{
    struct reading game = {.problem = problem};
    if (!read_heading(&game, line) || !read_sides(&game, line))
        return NULL;
    json_t *sides = json_array();
    for (int i = 0; i < game.side_count; i++) {
        if (!play_side(&game, &game.sides[i], sides)) {
            json_decref(sides);
            return NULL;
        }
    }
    return describe(&game, sides);
}

json_t *logged_game_json(const json_t *line)
{
    struct logged_game_problem problem;
    json_t *game = logged_game_read(line, &problem);
    return game ? game : json_pack("{s:s}", "problem", problem.text);
}
