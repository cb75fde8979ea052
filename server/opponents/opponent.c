#include "server/opponents/opponent.h"

#include <stdlib.h>

struct opponent *opponent_new(const struct name *name, const struct config *config)
{
    struct opponent *opponent = malloc(sizeof *opponent);
    if (opponent)
        *opponent = (struct opponent){.users = 1, .name = *name, .config = *config};
    return opponent;
}

struct complaint {
    const char *opponent;
    struct refusal *why;
};

static void complain(void *context, const struct config_note *note)
{
    const struct complaint *complaint = context;
    refusal_set(complaint->why, ERR_BAD_CONFIG, "%s:%d:%d: %s", complaint->opponent, note->line,
                note->column, note->sentence);
}

struct opponent *opponent_parse(const struct name *name, struct text text, struct refusal *why)
{
    struct config config;
    struct complaint complaint = {name->text, why};
    if (!config_parse(text, &config, &(struct config_listener){complain, &complaint, false}))
        return NULL;
    struct opponent *opponent = opponent_new(name, &config);
    if (!opponent)
        refusal_set(why, ERR_BUSY, SHORT_OF_MEMORY);
    return opponent;
}

struct opponent *opponent_share(struct opponent *opponent)
{
    opponent->users++;
    return opponent;
}

void opponent_release(struct opponent *opponent)
{
    if (opponent && --opponent->users == 0)
        free(opponent);
}

struct opponent *opponent_built_in(int number)
{
    static struct opponent all[] = {
        {1, OPPONENT_STRATEGY, {"random"}, .strategy = &strategies[STRATEGY_RANDOM]},
        {1, OPPONENT_STRATEGY, {"hunter"}, .strategy = &strategies[STRATEGY_HUNTER]},
        {1, OPPONENT_STRATEGY, {"expert"}, .strategy = &strategies[STRATEGY_EXPERT]},
        {1, OPPONENT_PRACTICE, {"practice"}, .strategy = NULL},
    };
    return number < (int)COUNT_OF(all) ? &all[number] : NULL;
}

struct opponent *opponent_find_built_in(const struct name *name)
{
    int number = 0;
    while (opponent_built_in(number) &&
           strcmp(opponent_built_in(number)->name.text, name->text) != 0)
        number++;
    return opponent_built_in(number);
}

struct opponent *opponent_player(void)
{
    static struct opponent player = {1, OPPONENT_PLAYER, {"player"}, .strategy = NULL};
    return &player;
}

struct fleet opponent_deploy(const struct opponent *opponent, uint64_t seed)
{
    if (opponent->kind == OPPONENT_SCRIPT)
        return opponent->config.fleet;
    struct fleet fleet = {0};
    struct rng rng = rng_start(seed, STREAM_ENEMY_FLEET);
    (opponent->strategy ? opponent->strategy->deploy : fleet_complete)(&fleet, &rng);
    return fleet;
}

int opponent_aim(const struct opponent *opponent, const struct board *board, uint64_t seed)
{
    if (opponent->strategy)
        return strategy_aim_at(opponent->strategy, board, rng_start(seed, STREAM_ENEMY_SHOTS));
    const struct shot_list *script = &opponent->config.shots;
    return board->shot_count < script->count ? script->squares[board->shot_count] : NO_SQUARE;
}
