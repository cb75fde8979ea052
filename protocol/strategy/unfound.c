#include "protocol/strategy/unfound.h"

#include <string.h>

enum { BERTH_WORK = 20, SQUARE_WORK = 3, PAIR_WORK = 20, CROWDING_PASSES = 2 };

/* No ship is ever taken to be wholly absent, or wholly in another's way. */
enum { FAINT = 16 };

/* The positions that an untouched ship of one group can have. */
struct berths {
    int count;
    struct berth at[AXES * MOST_SQUARES];
    uint32_t chances[AXES * MOST_SQUARES];
};

/* For one ship, the chance that its bow is before a line and before an offset. */
struct bow_table {
    uint32_t before[AXES][LARGEST_SIDE + 1][LARGEST_SIDE + 1];
};

struct extent {
    int first, last;
};

static void list_berths(struct model *model, int length, struct berths *berths)
{
    berths->count = 0;
    for (int axis = 0; axis < axes_of_length(length); axis++) {
        for (int line = 0; line < LARGEST_SIDE; line++) {
            uint32_t starts = model->clear.on[axis][line + 1];
            for (int i = 1; i < length && starts != 0; i++)
                starts &= starts >> 1U;
            for (; starts != 0; starts &= starts - 1)
                berths->at[berths->count++] = (struct berth){
                    (uint8_t)axis, (uint8_t)line, (uint8_t)__builtin_ctz(starts), (uint8_t)length};
        }
    }
}

void model_measure_room(struct model *model)
{
    struct berths berths;
    for (int i = 0; i < model->group_count; i++) {
        list_berths(model, model->groups[i].length, &berths);
        for (int j = 0; j < berths.count; j++)
            model->groups[i].room += berth_weight(model, berths.at[j]);
    }
}

static int clamped(int value, int least, int most)
{
    return value < least ? least : value > most ? most : value;
}

static uint32_t chance_within(const struct bow_table *table, int axis, struct extent lines,
                              struct extent offsets)
{
    const uint32_t *low = table->before[axis][clamped(lines.first, 0, LARGEST_SIDE)];
    const uint32_t *high = table->before[axis][clamped(lines.last + 1, 0, LARGEST_SIDE)];
    int from = clamped(offsets.first, 0, LARGEST_SIDE);
    int to = clamped(offsets.last + 1, 0, LARGEST_SIDE);
    return high[to] - high[from] - low[to] + low[from];
}

/* The chance that a ship of `length` is in the way. It takes corners for touching. */
static int chance_in_way(const struct bow_table *table, int length, struct berth berth, int gap)
{
    struct extent wide = {berth.line - gap, berth.line + gap};
    struct extent along = {berth.start - gap, berth.start + berth.length - 1 + gap};
    return (int)(chance_within(table, berth.axis, wide,
                               (struct extent){along.first - length + 1, along.last}) +
                 chance_within(table, !berth.axis, along,
                               (struct extent){wide.first - length + 1, wide.last}));
}

/* `chance`, less that of an obstacle. */
static uint64_t unless(uint64_t chance, int obstacle)
{
    return chance * (uint64_t)clamped(CERTAIN - obstacle, FAINT, CERTAIN) / CERTAIN;
}

static uint64_t weight_among_others(const struct model *model, const struct bow_table *tables,
                                    struct berth berth, uint64_t weight)
{
    int gap = model->clues->rules->touch != TOUCH_YES;
    for (int i = 0; i < model->group_count; i++) {
        const struct group *group = &model->groups[i];
        int others = group->unfound - (group->length == berth.length ? CERTAIN : 0);
        int in_way = others > FAINT ? chance_in_way(&tables[i], group->length, berth, gap) : 0;
        for (; others >= CERTAIN; others -= CERTAIN)
            weight = unless(weight, in_way);
        weight = unless(weight, (int)((int64_t)in_way * others / CERTAIN));
    }
    return weight;
}

static uint64_t weight_among_wounded(const struct model *model, struct berth berth)
{
    int32_t shade = 0;
    for (int i = 0, square = berth_square(berth, 0); i < berth.length;
         i++, square += axis_step(berth.axis))
        shade = model->shaded[square] > shade ? model->shaded[square] : shade;
    return unless((uint64_t)berth_weight(model, berth) << 24U, shade);
}

/* Lists a group's berths, each with its chance for one ship. `tables` may be NULL. */
static void weigh(struct model *model, int length, const struct bow_table *tables,
                  struct berths *berths)
{
    uint64_t weights[AXES * MOST_SQUARES], total = 0;
    list_berths(model, length, berths);
    for (int i = 0; i < berths->count; i++) {
        weights[i] = weight_among_wounded(model, berths->at[i]);
        if (tables)
            weights[i] = weight_among_others(model, tables, berths->at[i], weights[i]);
        total += ++weights[i];
    }
    uint64_t scale = (UINT64_C(1) << 62U) / (total + 1);
    for (int i = 0; i < berths->count; i++)
        berths->chances[i] = (uint32_t)(weights[i] * scale / ((UINT64_C(1) << 62U) / CERTAIN));
    model->work += berths->count * (BERTH_WORK + SQUARE_WORK * length +
                                    (tables ? PAIR_WORK * model->group_count : 0));
}

static void tabulate(const struct berths *berths, struct bow_table *table)
{
    memset(table, 0, sizeof *table);
    for (int i = 0; i < berths->count; i++) {
        struct berth berth = berths->at[i];
        table->before[berth.axis][berth.line + 1][berth.start + 1] = berths->chances[i];
    }
    for (int axis = 0; axis < AXES; axis++) {
        for (int line = 1; line <= LARGEST_SIDE; line++) {
            uint32_t sum = 0;
            for (int offset = 1; offset <= LARGEST_SIDE; offset++) {
                sum += table->before[axis][line][offset];
                table->before[axis][line][offset] = sum + table->before[axis][line - 1][offset];
            }
        }
    }
}

static void spread(struct model *model, const struct group *group, const struct berths *berths)
{
    for (int i = 0; i < berths->count; i++) {
        struct berth berth = berths->at[i];
        int32_t share = 1 + (int32_t)((int64_t)berths->chances[i] * group->unfound / CERTAIN);
        for (int j = 0, square = berth_square(berth, 0); j < berth.length;
             j++, square += axis_step(berth.axis))
            model->unfound[square] += share;
    }
}

static int crowding_work(const struct model *model)
{
    int berths = AXES * squares_size(&model->clues->open) * model->group_count;
    return CROWDING_PASSES * berths * (BERTH_WORK + PAIR_WORK * model->group_count);
}

void model_place_unfound(struct model *model, int effort)
{
    struct bow_table tables[MOST_SHIPS];
    struct berths berths;
    int passes = crowding_work(model) <= effort ? CROWDING_PASSES : 0;
    for (int i = 0; i < model->group_count; i++)
        model->groups[i].unfound = clamped(model->groups[i].unfound, 1, INT32_MAX);
    for (int pass = 0; pass <= passes; pass++) {
        for (int i = 0; i < model->group_count; i++) {
            weigh(model, model->groups[i].length, pass > 0 ? tables : NULL, &berths);
            if (passes > 0)
                tabulate(&berths, &tables[i]);
            if (pass == passes)
                spread(model, &model->groups[i], &berths);
        }
    }
}

int unfound_least_work(const struct rules *rules)
{
    int work = 0;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        if (ship == 0 || rules->lengths[ship] != rules->lengths[ship - 1])
            work += position_count(rules, ship) * (BERTH_WORK + SQUARE_WORK * rules->lengths[ship]);
    }
    return work;
}
