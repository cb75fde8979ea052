#include "protocol/strategy/strategy.h"

#include "protocol/games/battleship/battleship.h"
#include "protocol/strategy/classic/expert.h"
#include "protocol/strategy/classic/odds.h"
#include "protocol/strategy/classic/simple.h"
#include "protocol/strategy/expert.h"
#include "protocol/strategy/hiding.h"
#include "protocol/strategy/odds.h"
#include "protocol/strategy/simple.h"

/* Another shot after a hit changes nothing about where to aim. */
static bool is_classic(const struct rules *rules)
{
    return rules_place_alike(rules, &classic_rules) && rules->tell == TELL_SUNK &&
           rules->turn != TURN_SALVO;
}

/* False unless the rules are the classic ones. */
static bool aim_classically(int (*aim)(const struct chart_of_shots *, struct rng),
                            const struct knowledge *knowledge, struct rng stream, int *square)
{
    if (!is_classic(&knowledge->rules))
        return false;
    struct chart_of_shots chart = chart_of(knowledge);
    *square = square_at(bit_location(aim(&chart, stream)));
    return true;
}

static void random_aim(const struct knowledge *knowledge, struct rng stream, int count,
                       int *squares)
{
    if (!aim_classically(classic_random_aim, knowledge, stream, squares))
        general_random_aim(knowledge, stream, count, squares);
}

static void hunter_aim(const struct knowledge *knowledge, struct rng stream, int count,
                       int *squares)
{
    if (!aim_classically(classic_hunter_aim, knowledge, stream, squares))
        general_hunter_aim(knowledge, stream, count, squares);
}

static void expert_aim(const struct knowledge *knowledge, struct rng stream, int count,
                       int *squares)
{
    if (!aim_classically(classic_expert_aim, knowledge, stream, squares))
        expert_aim_with_prior(knowledge, NULL, stream, count, squares);
}

const struct strategy strategies[STRATEGY_COUNT] = {
    [STRATEGY_RANDOM] = {"random", random_aim, fleet_complete},
    [STRATEGY_HUNTER] = {"hunter", hunter_aim, fleet_complete},
    [STRATEGY_EXPERT] = {"expert", expert_aim, hide_fleet},
};

void odds_with_prior(const struct knowledge *knowledge, const struct prior *prior,
                     struct odds *odds)
{
    struct clues clues;
    struct model model;
    clues_gather(&clues, knowledge);
    model_work_out(&model, &clues, prior, FULL_EFFORT);
    odds->chasing = false;
    for (int square = 0; square < SQUARE_LIMIT; square++) {
        odds->of_ship[square] = model.wounded[square] + model.unfound[square];
        odds->chasing |= model.wounded[square] > 0;
    }
}

void odds_work_out(const struct knowledge *knowledge, struct odds *odds)
{
    if (!is_classic(&knowledge->rules)) {
        odds_with_prior(knowledge, NULL, odds);
        return;
    }
    *odds = (struct odds){0};
    struct chart_of_shots chart = chart_of(knowledge);
    struct classic_odds classic;
    classic_odds_work_out(&chart, &classic);
    for (int bit = 0; bit < BOARD_SQUARES; bit++)
        odds->of_ship[square_at(bit_location(bit))] = classic.wounded[bit] + classic.unfound[bit];
    odds->chasing = classic.chasing;
}
