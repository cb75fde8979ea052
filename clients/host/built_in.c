/* @random, @hunter, @expert, @adaptive and config files: the server's opponents, as bots that use
 * the public protocol. */
#include "clients/common/reply_values.h"
#include "clients/host/host.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/games/robots.h"
#include "protocol/strategy/strategy.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct built_in {
    const struct strategy *strategy; /* NULL for a config file */
    struct config_bot *file;
    FILE *input;
    char *line;
    size_t line_size;
    struct text reply; /* empty once the input has closed */
    uint64_t seed;
    struct rules rules;
    struct habits *habits; /* of this game's opponent, for @adaptive; else NULL */
};

/* It has no moves of its own, since they depend on the habits. */
static const struct strategy adaptive = {.name = "adaptive"};

/* As many as a league has players. */
enum { MOST_OPPONENTS = 256 };

/* What this process remembers of an opponent. It is blank for a label, or rules, that are new. */
static struct habits *habits_of(struct text label, const struct rules *rules)
{
    static struct name names[MOST_OPPONENTS];
    static struct habits habits[MOST_OPPONENTS];
    static size_t met;
    struct name name = {{0}};
    text_to_name(label, &name);
    for (size_t i = 0; i < met && i < MOST_OPPONENTS; i++) {
        if (strcmp(names[i].text, name.text) == 0 && rules_are_equal(&habits[i].rules, rules))
            return &habits[i];
    }
    size_t oldest = met++ % MOST_OPPONENTS;
    names[oldest] = name;
    habits_start(&habits[oldest], rules);
    return &habits[oldest];
}

static void read_line(struct built_in *bot)
{
    ssize_t length = getline(&bot->line, &bot->line_size, bot->input);
    bot->reply = length > 0 ? (struct text){bot->line, (size_t)length - 1} : text_of("");
}

static void PRINTF_LIKE(2, 3) ask(struct built_in *bot, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vdprintf(STDOUT_FILENO, format, arguments);
    va_end(arguments);
    read_line(bot);
}

static bool state_is(const struct built_in *bot, const char *state)
{
    return text_is(answer_value(bot->reply, "state"), state);
}

/* The reply to NEW has each option that makes the rules other than classic. */
static bool learn_rules(struct built_in *bot)
{
    struct rule_options options = {0};
    bool is_known =
        reply_values_rules(bot->reply, kind_find(answer_value(bot->reply, "game")), &options);
    bot->rules = options.rules;
    return is_known;
}

static void place_fleet(struct built_in *bot, struct fleet *fleet)
{
    struct rng rng = rng_start(bot->seed, STREAM_OWN_FLEET);
    if (bot->file && bot->file->config.style)
        script_deploy(bot->file->config.style, &bot->rules, bot->seed, fleet);
    else if (bot->file)
        *fleet = bot->file->config.fleet;
    else if (bot->habits)
        adaptive_deploy(bot->habits, fleet, &rng);
    else
        bot->strategy->deploy(&bot->rules, fleet, &rng);
    for (int ship = 0; ship < bot->rules.ship_count; ship++) {
        struct position position = fleet->positions[ship];
        const char *heading = position_heading(position) == DOWN ? " down" : " across";
        ask(bot, "PLACE %c %s%s\n", ship_letters(&bot->rules)[ship],
            square_name(position_bow(position)).text, bot->rules.lengths[ship] > 1 ? heading : "");
    }
}

/* Of a line that names a ship and lists its cells. */
static void learn_cells(const struct rules *rules, struct fleet *fleet, struct text line)
{
    struct placement placement = {.ship_word = answer_value(line, "ship")};
    placement.cell_count =
        reply_values_cells(answer_value(line, "cells"), placement.cells, LARGEST_SIDE);
    if (placement.cell_count > 0)
        place_ship(rules, fleet, ship_find(rules, placement.ship_word), &placement,
                   &(struct refusal){0});
}

static void learn_shot(struct knowledge *knowledge, int square, struct text result,
                       struct text line)
{
    int ship = ship_find(&knowledge->rules, answer_value(line, "ship"));
    struct shot shot = {(uint16_t)square, SHOT_HIT, (int8_t)ship};
    if (text_is(result, "miss"))
        shot.result = SHOT_MISS;
    else if (text_is(result, "sunk") && ship != NO_SHIP)
        shot.result = SHOT_SUNK;
    knowledge_add(knowledge, shot);
    if (shot.result == SHOT_SUNK)
        learn_cells(&knowledge->rules, &knowledge->sunk, line);
}

/* A salvo's rows are in the order of its cells. */
static void fire(struct built_in *bot, struct knowledge *knowledge, const int *squares, int count)
{
    char cells[LARGEST_SALVO * sizeof " Z26"] = "";
    for (int i = 0; i < count; i++)
        snprintf(cells + strlen(cells), sizeof " Z26", " %.3s", square_name(squares[i]).text);
    ask(bot, "FIRE%s\n", cells);
    if (bot->rules.turn != TURN_SALVO)
        learn_shot(knowledge, squares[0], answer_word(bot->reply), bot->reply);
    for (int i = 0; i < count && answer_kind(bot->reply) == ANSWER_ROW; i++) {
        learn_shot(knowledge, squares[i], answer_value(bot->reply, "result"), bot->reply);
        read_line(bot);
    }
}

/* Bounded, since a strategy searches until it has found that many. */
static int shots_due(const struct built_in *bot, const struct knowledge *knowledge)
{
    uint64_t due = bot->rules.turn == TURN_SALVO ? answer_number(bot->reply, "due") : 1;
    int untried = rules_squares(&bot->rules) - knowledge->shot_count;
    return due <= LARGEST_SALVO && (int)due <= untried ? (int)due : 0;
}

/* Returns how many there were. */
static int ask_for_enemy_shots(struct built_in *bot, uint16_t shots[MOST_SQUARES])
{
    int count = 0;
    for (ask(bot, "HISTORY\n"); answer_kind(bot->reply) == ANSWER_ROW; read_line(bot)) {
        struct location cells[LONGEST_TURN + LARGEST_SALVO];
        int listed =
            reply_values_cells(answer_value(bot->reply, "enemy_cell"), cells, COUNT_OF(cells));
        for (int i = 0; i < listed && count < MOST_SQUARES; i++) {
            if (rules_have(&bot->rules, cells[i]))
                shots[count++] = (uint16_t)square_at(cells[i]);
        }
    }
    return count;
}

/* It learns nothing where REVEAL is refused. `own` is NULL if it placed no fleet. */
static void learn_from_game(struct built_in *bot, const struct fleet *own)
{
    struct fleet theirs = {0};
    for (ask(bot, "REVEAL\n"); answer_kind(bot->reply) == ANSWER_ROW; read_line(bot))
        learn_cells(&bot->rules, &theirs, bot->reply);
    if (fleet_unplaced(&bot->rules, &theirs) != 0)
        return;
    uint16_t shots[MOST_SQUARES];
    int count = own ? ask_for_enemy_shots(bot, shots) : 0;
    habits_learn(bot->habits, &theirs, shots, count, own);
}

/* False if a config file has fewer than `count` shots left. A player cannot fire a short salvo. */
static bool aim(const struct built_in *bot, const struct knowledge *knowledge, int count,
                int *squares)
{
    struct rng stream = rng_start(bot->seed, STREAM_HINTS);
    if (bot->file)
        return script_aim(&bot->file->script, knowledge, stream, count, squares) == count;
    if (bot->habits)
        adaptive_aim(bot->habits, knowledge, stream, count, squares);
    else
        bot->strategy->aim(knowledge, stream, count, squares);
    return true;
}

static void fire_until_over(struct built_in *bot)
{
    struct knowledge knowledge;
    knowledge_start(&knowledge, &bot->rules);
    for (int count; state_is(bot, "playing") && (count = shots_due(bot, &knowledge)) > 0;) {
        int squares[LARGEST_SALVO];
        if (aim(bot, &knowledge, count, squares))
            fire(bot, &knowledge, squares, count);
        else
            ask(bot, "RESIGN\n");
    }
}

/* False if a command was refused, or not answered. */
static bool play_battleship(struct built_in *bot)
{
    struct fleet own = {0};
    bool places = state_is(bot, "placing");
    if (bot->strategy == &adaptive)
        bot->habits = habits_of(answer_value(bot->reply, "against"), &bot->rules);
    if (places)
        place_fleet(bot, &own);
    fire_until_over(bot);
    if (answer_kind(bot->reply) != ANSWER_OK)
        return false;
    if (bot->habits)
        learn_from_game(bot, places ? &own : NULL);
    return true;
}

static bool play_robots(struct built_in *bot)
{
    struct rng rng = rng_start(bot->seed, STREAM_HINTS);
    bool at_random = bot->strategy == &strategies[STRATEGY_RANDOM];
    int squares = rules_squares(&bot->rules);
    for (int shot = 0; state_is(bot, "playing"); shot++) {
        int index = at_random ? rng_below(&rng, squares) : shot % squares;
        ask(bot, "FIRE %s\n", square_name(rules_square_numbered(&bot->rules, index)).text);
    }
    return answer_kind(bot->reply) == ANSWER_OK;
}

const struct strategy *built_in_find(const char *name)
{
    if (name[0] != '@')
        return NULL;
    return text_is(text_of(name + 1), adaptive.name) ? &adaptive : strategy_find(text_of(name + 1));
}

bool bot_is_built_in(const struct bot_setup *setup)
{
    return setup->config || built_in_find(setup->command);
}

static bool play_game(struct built_in *bot)
{
    ask(bot, "NEW %s\n", getenv(GAME_VARIABLE));
    bot->seed = answer_number(bot->reply, "id");
    if (answer_kind(bot->reply) != ANSWER_OK || !learn_rules(bot))
        return false;
    /* Under `connect`, a league's rules are known only now. */
    if (bot->file && !config_bot_check(bot->file, &bot->rules, state_is(bot, "placing"))) {
        warnx("%s", bot->file->fault);
        _exit(EXIT_FAILURE);
    }
    return (bot->rules.kind == &robots_kind ? play_robots : play_battleship)(bot);
}

int built_in_play(const struct strategy *strategy, struct config_bot *file)
{
    if (file && file->fault[0] != '\0')
        return EXIT_FAILURE; /* The host tells of the fault. */
    struct built_in bot = {
        .strategy = strategy, .file = file, .input = fdopen(dup(STDIN_FILENO), "r")};
    if (!bot.input)
        return EXIT_FAILURE;
    while (play_game(&bot))
        continue;
    fclose(bot.input);
    free(bot.line);
    return EXIT_SUCCESS;
}
