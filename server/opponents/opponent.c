#include "server/opponents/opponent.h"

#include "protocol/rules/layout.h"
#include "server/opponents/beliefs.h"

#include <stdlib.h>

struct opponent *opponent_new(const struct name *name, const struct config *config)
{
    size_t size = config->shots.count * sizeof *config->shots.squares;
    struct opponent *opponent = malloc(sizeof *opponent + size);
    if (!opponent)
        return NULL;
    *opponent = (struct opponent){.users = 1,
                                  .name = *name,
                                  .rules = config->rules,
                                  .fleet = config->fleet,
                                  .shot_count = config->shots.count,
                                  .shots = (uint16_t *)(opponent + 1)};
    memcpy(opponent->shots, config->shots.squares, size);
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

bool opponent_check_fit(const struct opponent *opponent, const struct rules *rules,
                        struct refusal *why)
{
    const struct rules *own = &opponent->rules.rules;
    struct refusal cause;
    if (opponent->kind != OPPONENT_SCRIPT || rules_place_alike(own, rules) ||
        config_check_fit(own, &opponent->fleet, opponent->shots, opponent->shot_count, rules,
                         &cause))
        return true;
    return REFUSE(why, ERR_BAD_CONFIG,
                  "%s: it does not fit these rules: %s. opponent=hunter plays any",
                  opponent->name.text, cause.sentence);
}

struct fleet opponent_deploy(const struct opponent *opponent, const struct rules *rules,
                             uint64_t seed)
{
    if (opponent->kind == OPPONENT_SCRIPT)
        return opponent->fleet;
    struct fleet fleet = {0};
    struct rng rng = rng_start(seed, STREAM_ENEMY_FLEET);
    if (opponent->kind == OPPONENT_ADAPTIVE)
        adaptive_deploy(beliefs_unpacked(rules, opponent->beliefs), &fleet, &rng);
    else
        (opponent->strategy ? opponent->strategy->deploy : fleet_complete)(rules, &fleet, &rng);
    return fleet;
}

OUT_OF_LINE static void think_through_turn(const struct opponent *opponent, struct record *record)
{
    const struct battleship *game = &record->battleship;
    struct rng stream = rng_start(record->streams[FIRST_SIDE].seed, STREAM_ENEMY_SHOTS);
    struct knowledge knowledge;
    knowledge_of(&knowledge, record, SECOND_SIDE);
    const struct habits *habits =
        opponent->strategy ? NULL : beliefs_unpacked(&game->rules, opponent->beliefs);
    for (int due; !game->turns[SECOND_SIDE].is_complete &&
                  (due = battleship_shots_due(game, SECOND_SIDE)) > 0;) {
        int squares[LARGEST_SALVO];
        if (opponent->strategy)
            opponent->strategy->aim(&knowledge, stream, due, squares);
        else
            adaptive_aim(habits, &knowledge, stream, due, squares);
        for (int i = 0; i < due; i++) {
            record_fire(record, SECOND_SIDE, squares[i]);
            knowledge_learn(&knowledge, &game->boards[FIRST_SIDE]);
        }
    }
}

void opponent_take_turn(const struct opponent *opponent, struct record *record)
{
    const struct battleship *game = &record->battleship;
    if (opponent_thinks(opponent)) {
        think_through_turn(opponent, record);
        return;
    }
    for (int next = battleship_shots(game, SECOND_SIDE);
         !game->turns[SECOND_SIDE].is_complete && next < opponent->shot_count &&
         next < rules_squares(&game->rules);
         next++)
        record_fire(record, SECOND_SIDE, opponent->shots[next]);
}
