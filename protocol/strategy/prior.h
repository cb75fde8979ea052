/* What a shooter believes of the enemy's habits before its first shot. */
#ifndef PROTOCOL_STRATEGY_PRIOR_H
#define PROTOCOL_STRATEGY_PRIOR_H

#include "protocol/games/battleship/battleship.h"

#include <stddef.h>

/* A fleet is as likely as the product of its positions' weights. Only the ratios within a length
 * matter, and 0 counts as 1, so nothing is ruled out. */
struct prior {
    /* By length, an array in the order of position_numbered; NULL if all weigh the same. */
    const uint16_t *weights[LARGEST_SIDE + 1];
};

/* `prior` may be NULL. */
static inline uint32_t prior_weight(const struct prior *prior, const struct rules *rules,
                                    int length, struct position position)
{
    if (prior == NULL || prior->weights[length] == NULL)
        return 1;
    struct location bow = square_location(position_bow(position));
    int in_a_row = length <= rules->columns ? rules->columns - length + 1 : 0;
    int number = position_heading(position) == ACROSS
                     ? bow.row * in_a_row + bow.column
                     : rules->rows * in_a_row + bow.column * (rules->rows - length + 1) + bow.row;
    return prior->weights[length][number] > 0 ? prior->weights[length][number] : 1;
}

#endif
