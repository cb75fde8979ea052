#include "protocol/strategy/strategy.h"

#include "protocol/rules/layout.h"
#include "protocol/strategy/classic/expert.h"
#include "protocol/strategy/classic/odds.h"
#include "protocol/strategy/classic/simple.h"
#include "protocol/strategy/hiding.h"

static void aim_anywhere(const struct knowledge *knowledge, struct rng stream, int count,
                         int *squares)
{
    const struct rules *rules = &knowledge->rules;
    struct squares taken = knowledge->fired;
    stream.drawn += (uint32_t)knowledge->shot_count;
    for (int i = 0; i < count; i++) {
        do
            squares[i] = rules_square_numbered(rules, rng_below(&stream, rules_squares(rules)));
        while (squares_has(&taken, squares[i]));
        squares_add(&taken, squares[i]);
    }
}

/* False unless the rules are the classic ones. */
static bool aim_classically(int (*aim)(const struct chart_of_shots *, struct rng),
                            const struct knowledge *knowledge, struct rng stream, int *square)
{
    if (!rules_are_equal(&knowledge->rules, &classic_rules))
        return false;
    struct chart_of_shots chart = chart_of(knowledge);
    *square = square_at(bit_location(aim(&chart, stream)));
    return true;
}

static void random_aim(const struct knowledge *knowledge, struct rng stream, int count,
                       int *squares)
{
    if (!aim_classically(classic_random_aim, knowledge, stream, squares))
        aim_anywhere(knowledge, stream, count, squares);
}

static void hunter_aim(const struct knowledge *knowledge, struct rng stream, int count,
                       int *squares)
{
    if (!aim_classically(classic_hunter_aim, knowledge, stream, squares))
        aim_anywhere(knowledge, stream, count, squares);
}

static void expert_aim(const struct knowledge *knowledge, struct rng stream, int count,
                       int *squares)
{
    if (!aim_classically(classic_expert_aim, knowledge, stream, squares))
        aim_anywhere(knowledge, stream, count, squares);
}

const struct strategy strategies[STRATEGY_COUNT] = {
    [STRATEGY_RANDOM] = {"random", random_aim, fleet_complete},
    [STRATEGY_HUNTER] = {"hunter", hunter_aim, fleet_complete},
    [STRATEGY_EXPERT] = {"expert", expert_aim, hide_fleet},
};

void odds_work_out(const struct knowledge *knowledge, struct odds *odds)
{
    *odds = (struct odds){0};
    if (!rules_are_equal(&knowledge->rules, &classic_rules))
        return;
    struct chart_of_shots chart = chart_of(knowledge);
    struct classic_odds classic;
    classic_odds_work_out(&chart, &classic);
    for (int bit = 0; bit < BOARD_SQUARES; bit++)
        odds->of_ship[square_at(bit_location(bit))] = classic.wounded[bit] + classic.unfound[bit];
    odds->chasing = classic.chasing;
}
