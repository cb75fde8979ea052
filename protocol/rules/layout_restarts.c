#include "protocol/rules/layout_restarts.h"

/* A draw takes about as long as comparing a ship with this many others. */
enum { DRAW_WORK = 8, RECIPROCAL_BITS = 20 };

/* One ship's positions, by heading: across, and then down. */
struct choices {
    int length;
    int count;
    int across;
    int in_line[2];
    int reciprocals[2]; /* of those, to spare a division for each draw */
};

static struct choices choices_of(const struct rules *rules, int ship)
{
    struct choices choices = {.length = rules->lengths[ship], .count = position_count(rules, ship)};
    for (int down = 0; down < 2; down++) {
        int in_line = (down ? rules->rows : rules->columns) - choices.length + 1;
        if (in_line > 0) {
            choices.in_line[down] = in_line;
            choices.reciprocals[down] = (1 << RECIPROCAL_BITS) / in_line + 1;
        }
    }
    choices.across = rules->rows * choices.in_line[0];
    return choices;
}

static inline uint64_t draw(const struct choices *choices, struct dice *dice)
{
    int number = dice_below(dice, choices->count);
    bool down = number >= choices->across;
    number -= down * choices->across;
    int line = number * choices->reciprocals[down] >> RECIPROCAL_BITS;
    return span_in_line(down, line, number - line * choices->in_line[down], choices->length);
}

bool layout_by_restarts(struct sketch *sketch, struct dice *dice, int work)
{
    struct choices choices[MOST_SHIPS] = {{0}};
    for (int ship = sketch->given; ship < sketch->count; ship++)
        choices[ship] = choices_of(sketch->rules, sketch->ships[ship]);
    struct dice own = {dice_next(dice)}; /* which can stay in a register */
    struct sketch trial = *sketch;
    for (int ship = trial.given; ship < trial.count; work -= DRAW_WORK + ship) {
        if (work <= 0)
            return false;
        trial.spans[ship] = draw(&choices[ship], &own);
        bool clashes = span_clashes(trial.rules->touch, trial.spans[ship], trial.spans, ship);
        ship = clashes ? trial.given : ship + 1;
    }
    *sketch = trial;
    return true;
}
