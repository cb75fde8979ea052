#include "clients/arena/built_in.h"

#include "clients/common/line_reader.h"
#include "protocol/wire/answer.h"
#include "protocol/wire/placing.h"
#include "protocol/wire/rule_options.h"
#include "protocol/wire/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct built_in {
    const struct strategy *strategy;
    struct line_reader input;
    struct text reply; /* empty once the input has closed */
    uint64_t seed;
    struct rules rules;
};

static void read_line(struct built_in *bot)
{
    bot->reply = text_of("");
    while (!line_reader_next(&bot->input, &bot->reply) &&
           line_reader_fill(&bot->input, STDIN_FILENO))
        continue;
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
    enum game_kind kind = kind_find(answer_value(bot->reply, "game"));
    struct rule_options options = {0};
    struct refusal why;
    for (struct text rest = bot->reply; rest.length > 0;) {
        struct text value = text_take_word(&rest);
        enum rule_key key = rule_key_find(kind, text_take_until(&value, '='));
        if (key != RULE_KEY_COUNT && !rule_options_take(&options, key, value, &why))
            return false;
    }
    bool settled = rule_options_settle(&options, kind, &why);
    bot->rules = options.rules;
    return settled;
}

static void place_fleet(struct built_in *bot)
{
    struct fleet fleet = {0};
    struct rng rng = rng_start(bot->seed, STREAM_OWN_FLEET);
    bot->strategy->deploy(&bot->rules, &fleet, &rng);
    for (int ship = 0; ship < bot->rules.ship_count; ship++) {
        struct position position = fleet.positions[ship];
        const char *heading = position_heading(position) == DOWN ? " down" : " across";
        ask(bot, "PLACE %c %s%s\n", ship_letters(&bot->rules)[ship],
            square_name(position_bow(position)).text, bot->rules.lengths[ship] > 1 ? heading : "");
    }
}

static void learn_cells(struct knowledge *knowledge, int ship, struct text names)
{
    struct location locations[LARGEST_SIDE];
    struct cell cell;
    int count = 0;
    while (count < LARGEST_SIDE && cell_parse_alone(text_take_until(&names, ','), &cell))
        locations[count++] = cell_location(cell);
    struct position position;
    if (count > 0 &&
        position_through(&knowledge->rules, ship, locations, count, &position) == POSITION_FINE)
        knowledge->sunk.positions[ship] = position;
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
        learn_cells(knowledge, ship, answer_value(line, "cells"));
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

static void play_battleship(struct built_in *bot)
{
    if (state_is(bot, "placing"))
        place_fleet(bot);
    struct knowledge knowledge;
    knowledge_start(&knowledge, &bot->rules);
    for (int count; state_is(bot, "playing") && (count = shots_due(bot, &knowledge)) > 0;) {
        int squares[LARGEST_SALVO];
        bot->strategy->aim(&knowledge, rng_start(bot->seed, STREAM_HINTS), count, squares);
        fire(bot, &knowledge, squares, count);
    }
}

static void play_robots(struct built_in *bot)
{
    struct rng rng = rng_start(bot->seed, STREAM_HINTS);
    bool at_random = bot->strategy == &strategies[STRATEGY_RANDOM];
    int squares = rules_squares(&bot->rules);
    for (int shot = 0; state_is(bot, "playing"); shot++) {
        int index = at_random ? rng_below(&rng, squares) : shot % squares;
        ask(bot, "FIRE %s\n", square_name(rules_square_numbered(&bot->rules, index)).text);
    }
}

const struct strategy *built_in_find(const char *name)
{
    return name[0] == '@' ? strategy_find(text_of(name + 1)) : NULL;
}

int built_in_play(const struct strategy *strategy)
{
    struct built_in bot = {.strategy = strategy};
    do {
        ask(&bot, "NEW %s\n", getenv(GAME_VARIABLE));
        bot.seed = answer_number(bot.reply, "id");
        if (answer_kind(bot.reply) != ANSWER_OK || !learn_rules(&bot))
            break;
        if (rules_kind(&bot.rules) == KIND_ROBOTS)
            play_robots(&bot);
        else
            play_battleship(&bot);
    } while (answer_kind(bot.reply) == ANSWER_OK);
    line_reader_free(&bot.input);
    return EXIT_SUCCESS;
}
