/* This is protocol/games/kinds.c with one more row. The server of third_game_test.sh is linked with
 * it in place of that file, and is otherwise the usual server. */
#include "protocol/games/battleship/battleship.h"
#include "protocol/games/robots.h"

extern const struct game_kind treasure_kind;

const struct game_kind *const game_kinds[MOST_KINDS + 1] = {
    &battleship_kind,
    &robots_kind,
    &treasure_kind,
    [MOST_KINDS] = NULL,
};
