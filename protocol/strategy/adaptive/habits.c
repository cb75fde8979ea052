#include "protocol/strategy/adaptive/habits.h"

#include "protocol/strategy/adaptive/beliefs.h"
#include "protocol/strategy/adaptive/heat.h"
#include "protocol/strategy/adaptive/spacing.h"
#include "protocol/strategy/adaptive/taste.h"

#include <string.h>

/* With no games it shoots as the expert does, so nothing needs fitting yet. */
void habits_start(struct habits *habits, const struct rules *rules)
{
    const struct rules kept = *rules; /* which may be the habits' own */
    memset(habits, 0, sizeof *habits);
    habits->rules = kept;
    habits->trust = WHOLE_SHARE / 2;
    for (int theory = 0; theory < THEORY_COUNT; theory++)
        habits->shares[theory] = WHOLE_SHARE / 2 / THEORY_COUNT;
    habits->shares[THEORY_USUAL] += WHOLE_SHARE / 2;
    habits->credit = FIRST_CREDIT;
    heat_start(habits);
}

/* In the one form that each position has, so that equal fleets have equal bytes. */
static void remember(struct habits *habits, const struct fleet *fleet, int opening)
{
    const struct rules *rules = &habits->rules;
    memmove(&habits->fleets[1], habits->fleets, sizeof habits->fleets - sizeof *habits->fleets);
    memmove(&habits->openings[1], habits->openings,
            sizeof habits->openings - sizeof *habits->openings);
    for (int ship = 0; ship < rules->ship_count; ship++)
        habits->fleets[0].positions[ship] =
            position_numbered(rules, ship, number_of_position(rules, ship, fleet->positions[ship]));
    habits->openings[0] = (uint16_t)opening;
    habits->games += habits->games < INT32_MAX - MOST_SQUARES;
}

void habits_learn(struct habits *habits, const struct fleet *theirs, const uint16_t *their_shots,
                  int shot_count, const struct fleet *own)
{
    const struct rules *rules = &habits->rules;
    if (rules->ship_count == 0 || fleet_unplaced(rules, theirs) != 0 ||
        fleet_misplaced(rules, theirs) != NO_SHIP)
        return;
    if (habits->games > 0)
        beliefs_revise(habits, theirs);
    heat_learn(habits, their_shots, shot_count, own);
    bool has_opened = shot_count > 0 && rules_have(rules, square_location(their_shots[0]));
    remember(habits, theirs, has_opened ? their_shots[0] : NO_OPENING);
    tastes_fit(habits);
    spacing_fit(habits);
}

int habits_games(const struct habits *habits)
{
    return habits->games;
}
