#include "protocol/strategy/adaptive/habits.h"

#include "protocol/strategy/strategy.h"

void habits_start(struct habits *habits, const struct rules *rules)
{
    *habits = (struct habits){.rules = *rules};
}

void habits_learn(struct habits *habits, const struct fleet *theirs, const uint16_t *their_shots,
                  int shot_count, const struct fleet *own)
{
    (void)theirs, (void)their_shots, (void)shot_count, (void)own;
    habits->games++;
}

int habits_games(const struct habits *habits)
{
    return habits->games;
}

size_t habits_pack(const struct habits *habits, unsigned char *bytes)
{
    bytes[0] = (unsigned char)habits->games;
    return 1;
}

bool habits_unpack(struct habits *habits, const struct rules *rules, const unsigned char *bytes,
                   size_t length)
{
    habits_start(habits, rules);
    habits->games = length == 1 ? bytes[0] : 0;
    return length == 1;
}

void adaptive_aim(const struct habits *habits, const struct knowledge *knowledge, struct rng stream,
                  int count, int *squares)
{
    (void)habits;
    strategies[STRATEGY_EXPERT].aim(knowledge, stream, count, squares);
}

bool adaptive_deploy(const struct habits *habits, struct fleet *fleet, struct rng *rng)
{
    return strategies[STRATEGY_EXPERT].deploy(&habits->rules, fleet, rng);
}

int habits_notice(const struct habits *habits, struct observation found[2])
{
    (void)habits, (void)found;
    return 0;
}
