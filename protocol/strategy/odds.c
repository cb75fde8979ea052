#include "protocol/strategy/odds.h"

#include "protocol/strategy/unfound.h"
#include "protocol/strategy/wounded.h"

#include <string.h>

enum { START_WORK = 10000, SQUARE_WORK = 25 };

static void set_lines(struct lines *lines, const struct squares *set)
{
    for (int row = 0; row < LARGEST_SIDE; row++) {
        lines->on[ALONG_ROW][row + 1] = set->rows[row];
        for (uint32_t rest = set->rows[row]; rest != 0; rest &= rest - 1)
            lines->on[ALONG_COLUMN][__builtin_ctz(rest) + 1] |= span_bits(row, 1);
    }
}

static void sort_into_groups(struct model *model)
{
    const struct clues *clues = model->clues;
    for (unsigned ships = clues->afloat & ~clues->traced; ships != 0; ships &= ships - 1) {
        int length = clues->rules->lengths[__builtin_ctz(ships)];
        if (model->group_count == 0 || model->groups[model->group_count - 1].length != length)
            model->groups[model->group_count++].length = length;
        model->groups[model->group_count - 1].ships++;
        model->groups[model->group_count - 1].unfound += CERTAIN;
    }
}

static void start(struct model *model, const struct clues *clues, const struct prior *prior)
{
    struct squares clear = clues->open, near = squares_beside(&clues->wounds);
    if (clues->rules->touch != TOUCH_YES)
        squares_drop(&clear, &near);
    memset(model, 0, sizeof *model);
    model->clues = clues;
    model->prior = prior;
    model->work = START_WORK + SQUARE_WORK * rules_squares(clues->rules);
    set_lines(&model->open, &clues->open);
    set_lines(&model->wounds, &clues->wounds);
    set_lines(&model->clear, &clear);
    sort_into_groups(model);
}

/* Ships that are taken as independent can add up to more than certainty. */
static void trim(struct model *model)
{
    const struct rules *rules = model->clues->rules;
    for (int row = 0; row < rules->rows; row++) {
        for (int square = row * ROW_STRIDE; square < row * ROW_STRIDE + rules->columns; square++) {
            int32_t *wounded = &model->wounded[square], *unfound = &model->unfound[square];
            if (!squares_has(&model->clues->open, square))
                *wounded = 0;
            *wounded = *wounded < CERTAIN ? *wounded : CERTAIN;
            *unfound = *unfound < CERTAIN - *wounded ? *unfound : CERTAIN - *wounded;
        }
    }
}

void model_work_out(struct model *model, const struct clues *clues, const struct prior *prior,
                    int effort)
{
    start(model, clues, prior);
    if (squares_size(&clues->wounds) > 0) {
        model_measure_room(model);
        model_place_wounded(model, effort);
    }
    model_place_unfound(model, 2 * effort - model->work);
    trim(model);
}

int model_least_work(const struct rules *rules)
{
    return START_WORK + SQUARE_WORK * rules_squares(rules) + unfound_least_work(rules);
}
