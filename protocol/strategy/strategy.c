#include "protocol/strategy/strategy.h"

#include "protocol/strategy/expert.h"
#include "protocol/strategy/hiding.h"
#include "protocol/strategy/simple.h"

const struct strategy strategies[STRATEGY_COUNT] = {
    [STRATEGY_RANDOM] = {"random", random_aim, fleet_complete},
    [STRATEGY_HUNTER] = {"hunter", hunter_aim, fleet_complete},
    [STRATEGY_EXPERT] = {"expert", expert_aim, hide_fleet},
};

int strategy_aim_at(const struct strategy *strategy, const struct board *board, struct rng stream)
{
    struct knowledge knowledge = knowledge_of(board);
    return strategy->aim(&knowledge, stream);
}
