/* The words for the strategies, and for what `adaptive` has noticed. */
#include "protocol/strategy/strategy.h"

#include <stdio.h>

const struct strategy *strategy_find(struct text name)
{
    for (int i = 0; i < STRATEGY_COUNT; i++) {
        if (text_is(name, strategies[i].name))
            return &strategies[i];
    }
    return NULL;
}

const struct fleet_style *fleet_style_find(struct text name)
{
    for (int i = 0; i < FLEET_STYLE_COUNT; i++) {
        if (text_is(name, fleet_styles[i].name))
            return &fleet_styles[i];
    }
    return NULL;
}

/* The sentence is `lead`, any cell, and then so many out of so many `units`. */
static const struct {
    const char *name;
    const char *lead;
    const char *units;
} wordings[] = {
    [OBSERVED_REPEATS] = {"repeats", "you come back to an earlier fleet", "games"},
    [OBSERVED_EDGE] = {"edge", "your ships touch the edge", "ships"},
    [OBSERVED_INLAND] = {"inland", "your ships keep off the edge", "ships"},
    [OBSERVED_APART] = {"apart", "you keep your ships apart", "games"},
    [OBSERVED_TOGETHER] = {"together", "you put ships side by side", "games"},
    [OBSERVED_ACROSS] = {"across", "you lay your ships across", "ships"},
    [OBSERVED_DOWN] = {"down", "you lay your ships down the board", "ships"},
    [OBSERVED_QUARTER] = {"quarter", "you favour the corner at ", "ships"},
    [OBSERVED_OPENING] = {"opening", "you open fire at ", "games"},
};

const char *habit_name(enum observation_kind kind)
{
    return wordings[kind].name;
}

bool habit_find(struct text name, enum observation_kind *kind)
{
    for (*kind = 0; *kind < COUNT_OF(wordings); ++*kind) {
        if (text_is(name, wordings[*kind].name))
            return true;
    }
    return false;
}

struct habit_sentence habit_sentence(const struct observation *observation)
{
    struct habit_sentence sentence;
    snprintf(sentence.text, sizeof sentence.text, "Adaptive noticed that %s%s: %d of %d %s.",
             wordings[observation->kind].lead,
             observation->square == NO_SQUARE ? "" : square_name(observation->square).text,
             observation->seen, observation->out_of, wordings[observation->kind].units);
    return sentence;
}
