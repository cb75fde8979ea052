#include "protocol/wire/words.h"

const struct strategy *strategy_find(struct text name)
{
    for (int i = 0; i < STRATEGY_COUNT; i++) {
        if (text_is(name, strategies[i].name))
            return &strategies[i];
    }
    return NULL;
}
