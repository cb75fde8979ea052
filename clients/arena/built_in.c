#include "clients/arena/built_in.h"

#include "clients/common/line_reader.h"
#include "protocol/rules/robots.h"
#include "protocol/wire/answer.h"
#include "protocol/wire/placing.h"
#include "protocol/wire/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct player {
    const struct strategy *strategy;
    struct line_reader input;
    struct text reply; /* empty once the input has closed */
    uint64_t seed;
};

static void PRINTF_LIKE(2, 3) ask(struct player *player, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vdprintf(STDOUT_FILENO, format, arguments);
    va_end(arguments);
    player->reply = text_of("");
    while (!line_reader_next(&player->input, &player->reply) &&
           line_reader_fill(&player->input, STDIN_FILENO))
        continue;
}

static bool state_is(const struct player *player, const char *state)
{
    return text_is(answer_value(player->reply, "state"), state);
}

static void place_fleet(struct player *player)
{
    struct fleet fleet = {0};
    struct rng rng = rng_start(player->seed, STREAM_OWN_FLEET);
    player->strategy->deploy(&fleet, &rng);
    for (int ship = 0; ship < SHIP_COUNT; ship++)
        ask(player, "PLACE %c %s %s\n", SHIP_LETTERS[ship],
            square_name(fleet.positions[ship].bow).text,
            fleet.positions[ship].step == DOWN ? "down" : "across");
}

static void play_battleship(struct player *player)
{
    if (state_is(player, "placing"))
        place_fleet(player);
    struct knowledge knowledge = {0};
    while (state_is(player, "playing")) {
        int square = player->strategy->aim(&knowledge, rng_start(player->seed, STREAM_HINTS));
        ask(player, "FIRE %s\n", square_name(square).text);
        if (text_is(answer_word(player->reply), "miss"))
            knowledge_add_miss(&knowledge, square);
        else
            knowledge_add_hit(&knowledge, square, ship_find(answer_value(player->reply, "ship")));
    }
}

static void play_robots(struct player *player)
{
    struct rng rng = rng_start(player->seed, STREAM_HINTS);
    bool at_random = player->strategy == &strategies[STRATEGY_RANDOM];
    for (int shot = 0; state_is(player, "playing"); shot++) {
        int square = at_random ? rng_below(&rng, FIELD_SQUARES) : shot % FIELD_SQUARES;
        ask(player, "FIRE %s\n",
            cell_name((struct cell){square / FIELD_SIDE, square % FIELD_SIDE}).text);
    }
}

const struct strategy *built_in_find(const char *name)
{
    return name[0] == '@' ? strategy_find(text_of(name + 1)) : NULL;
}

int built_in_play(const struct strategy *strategy)
{
    struct player player = {.strategy = strategy};
    do {
        ask(&player, "NEW %s\n", getenv(GAME_VARIABLE));
        player.seed = answer_number(player.reply, "id");
        if (text_is(answer_value(player.reply, "game"), "robots"))
            play_robots(&player);
        else
            play_battleship(&player);
    } while (answer_kind(player.reply) == ANSWER_OK);
    line_reader_free(&player.input);
    return EXIT_SUCCESS;
}
