/* A panel of habits in placing a fleet, for measuring how well a shooter learns them. */
#ifndef PROTOCOL_STRATEGY_STYLES_H
#define PROTOCOL_STRATEGY_STYLES_H

#include "protocol/games/battleship/battleship.h"

struct styled_game;

struct fleet_style {
    const char *name;
    const char *summary;
    bool (*deploy)(struct styled_game *game, struct fleet *fleet);
};

enum { FLEET_STYLE_COUNT = 11 };

/* The first is `uniform`, whose fleet is the one that `practice` has for the game's seed. */
extern const struct fleet_style fleet_styles[FLEET_STYLE_COUNT];

/* Makes the fleet for a game of a series, in which games count from 0. False if the style finds
 * none under these rules, within a bounded effort. */
bool fleet_in_style(const struct fleet_style *style, const struct rules *rules,
                    uint64_t series_seed, int game, uint64_t game_seed, struct fleet *fleet);

#endif
