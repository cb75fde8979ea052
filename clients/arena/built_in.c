#include "clients/arena/built_in.h"

#include "clients/common/line_reader.h"
#include "protocol/rules/robots.h"
#include "protocol/wire/answer.h"
#include "protocol/wire/placing.h"
#include "protocol/wire/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct built_in {
    const struct strategy *strategy;
    struct line_reader input;
    struct text reply; /* empty once the input has closed */
    uint64_t seed;
};

static void PRINTF_LIKE(2, 3) ask(struct built_in *bot, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vdprintf(STDOUT_FILENO, format, arguments);
    va_end(arguments);
    bot->reply = text_of("");
    while (!line_reader_next(&bot->input, &bot->reply) &&
           line_reader_fill(&bot->input, STDIN_FILENO))
        continue;
}

static bool state_is(const struct built_in *bot, const char *state)
{
    return text_is(answer_value(bot->reply, "state"), state);
}

static void place_fleet(struct built_in *bot)
{
    struct fleet fleet = {0};
    struct rng rng = rng_start(bot->seed, STREAM_OWN_FLEET);
    bot->strategy->deploy(&fleet, &rng);
    for (int ship = 0; ship < SHIP_COUNT; ship++)
        ask(bot, "PLACE %c %s %s\n", SHIP_LETTERS[ship],
            square_name(fleet.positions[ship].bow).text,
            fleet.positions[ship].step == DOWN ? "down" : "across");
}

static void play_battleship(struct built_in *bot)
{
    if (state_is(bot, "placing"))
        place_fleet(bot);
    struct knowledge knowledge = {0};
    while (state_is(bot, "playing")) {
        int square = bot->strategy->aim(&knowledge, rng_start(bot->seed, STREAM_HINTS));
        ask(bot, "FIRE %s\n", square_name(square).text);
        if (text_is(answer_word(bot->reply), "miss"))
            knowledge_add_miss(&knowledge, square);
        else
            knowledge_add_hit(&knowledge, square, ship_find(answer_value(bot->reply, "ship")));
    }
}

static void play_robots(struct built_in *bot)
{
    struct rng rng = rng_start(bot->seed, STREAM_HINTS);
    bool at_random = bot->strategy == &strategies[STRATEGY_RANDOM];
    for (int shot = 0; state_is(bot, "playing"); shot++) {
        int square = at_random ? rng_below(&rng, FIELD_SQUARES) : shot % FIELD_SQUARES;
        ask(bot, "FIRE %s\n",
            cell_name((struct cell){square / FIELD_SIDE, square % FIELD_SIDE}).text);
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
        if (text_is(answer_value(bot.reply, "game"), "robots"))
            play_robots(&bot);
        else
            play_battleship(&bot);
    } while (answer_kind(bot.reply) == ANSWER_OK);
    line_reader_free(&bot.input);
    return EXIT_SUCCESS;
}
