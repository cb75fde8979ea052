#include "server/strategy/strategy.h"

#include "server/strategy/expert.h"
#include "server/strategy/hiding.h"
#include "server/strategy/simple.h"

const struct strategy strategies[STRATEGY_COUNT] = {
    [STRATEGY_RANDOM] = {"random", random_aim, fleet_complete},
    [STRATEGY_HUNTER] = {"hunter", hunter_aim, fleet_complete},
    [STRATEGY_EXPERT] = {"expert", expert_aim, hide_fleet},
};

const struct strategy *strategy_find(struct text name)
{
    for (int i = 0; i < STRATEGY_COUNT; i++) {
        if (text_is(name, strategies[i].name))
            return &strategies[i];
    }
    return NULL;
}
