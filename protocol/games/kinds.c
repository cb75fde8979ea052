/* The games that the server offers. A new game needs a declaration and a row here. */
#include "protocol/games/battleship/battleship.h"
#include "protocol/games/robots.h"

const struct game_kind *const game_kinds[MOST_KINDS + 1] = {
    &battleship_kind,
    &robots_kind,
    [MOST_KINDS] = NULL,
};
