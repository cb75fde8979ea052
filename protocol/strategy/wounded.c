#include "protocol/strategy/wounded.h"

enum { MOST_NODES = 4096, NO_GROUP = -1, NO_NODE = -1 };
enum { MOST_CHOICES = AXES * MOST_FLEET_SQUARES };
enum { TRIAL_WORK = 6, NODE_WORK = 70, SQUARE_WORK = 5 };

/* Products of many weights are kept as logarithms to base 2, in units of 1 / OCTAVE. */
enum { OCTAVE = 256, NO_ROOM = -32 * OCTAVE, NOT_A_LEAF = INT32_MIN };

/* When a wound is judged alone, each other wound that a position explains counts this much. */
enum { WOUND_WORTH = 4 * OCTAVE };

struct choice {
    struct berth berth;
    int group;
    int32_t weight; /* a logarithm, against the ship's being untouched */
};

/* One more ship on top of its parent's. A leaf is a whole arrangement. */
struct node {
    struct berth berth;
    int16_t group, parent;
    int32_t weight; /* a logarithm, or NOT_A_LEAF */
    uint32_t ways;
};

struct census {
    struct model *model;
    int work_limit;
    int left[MOST_SHIPS]; /* of each group, the ships that are not placed */
    int32_t log_room[MOST_SHIPS];
    int node_count, choice_count;
    struct node nodes[MOST_NODES];
    struct choice choices[2 * MOST_CHOICES]; /* a stack, with those of each level */
    bool gave_up;
};

/* Between powers of 2, a parabola is within 1% of the true curve. */
static int32_t bulge(uint32_t fraction)
{
    return (int32_t)(fraction * (OCTAVE - fraction) / (3 * OCTAVE));
}

static int32_t logarithm(uint32_t number)
{
    if (number == 0)
        return NO_ROOM;
    int whole = 31 - __builtin_clz(number);
    uint32_t fraction = (uint32_t)((uint64_t)number * OCTAVE >> (unsigned)whole) - OCTAVE;
    return whole * OCTAVE + (int32_t)fraction + bulge(fraction);
}

/* 2^19 for the heaviest, so that MOST_NODES of them can be added up, and never 0. */
static uint32_t ways_of(int32_t weight, int32_t heaviest)
{
    int32_t above_one = 19 * OCTAVE - (heaviest - weight);
    if (above_one <= 0)
        return 1;
    uint32_t fraction = (uint32_t)above_one % OCTAVE;
    return ((OCTAVE + fraction - (uint32_t)bulge(fraction)) << (uint32_t)above_one / OCTAVE) /
           OCTAVE;
}

/* The squares of a berth's own line, and of those on each side, where no other ship may be. */
static uint32_t kept_in_line(enum touch touch, uint32_t span)
{
    return touch == TOUCH_YES ? span : span | span << 1U | span >> 1U;
}

static uint32_t kept_alongside(enum touch touch, uint32_t span)
{
    return touch == TOUCH_YES ? 0 : touch == TOUCH_CORNERS ? span : kept_in_line(touch, span);
}

static bool can_lie(const struct model *model, const struct lines *taken, struct berth berth,
                    bool is_sunk)
{
    const struct rules *rules = model->clues->rules;
    const uint32_t *wounds = &model->wounds.on[berth.axis][berth.line + 1];
    uint32_t open = model->open.on[berth.axis][berth.line + 1];
    uint32_t span = span_bits(berth.start, berth.length);
    return (span & (~(open | wounds[0]) | taken->on[berth.axis][berth.line + 1])) == 0 &&
           (is_sunk || (span & open) != 0 || rules->tell == TELL_HIT) &&
           (kept_in_line(rules->touch, span) & ~span & wounds[0]) == 0 &&
           (kept_alongside(rules->touch, span) & (wounds[-1] | wounds[1])) == 0;
}

static void take_room(struct lines *taken, enum touch touch, struct berth berth)
{
    uint32_t span = span_bits(berth.start, berth.length), line = span_bits(berth.line, 1);
    uint32_t *along = &taken->on[berth.axis][berth.line + 1];
    uint32_t *athwart = &taken->on[!berth.axis][berth.start + 1];
    along[0] |= kept_in_line(touch, span);
    along[-1] |= kept_alongside(touch, span);
    along[1] |= kept_alongside(touch, span);
    for (int i = 0; i < berth.length; i++)
        athwart[i] |= kept_in_line(touch, line);
    athwart[-1] |= kept_alongside(touch, line);
    athwart[berth.length] |= kept_alongside(touch, line);
}

static void offer(struct census *census, struct berth berth, int group, int32_t weight)
{
    if (census->choice_count == 2 * MOST_CHOICES) {
        census->gave_up = true;
        return;
    }
    weight += logarithm(berth_weight(census->model, berth));
    census->choices[census->choice_count++] = (struct choice){berth, group, weight};
}

static void offer_for_ship(struct census *census, const struct lines *taken, int ship)
{
    const struct clues *clues = census->model->clues;
    for (int axis = 0; axis < AXES; axis++) {
        struct bows bows = clues->bows[ship][axis];
        for (int start = bows.first; start <= bows.last; start++) {
            struct berth berth = {(uint8_t)axis, (uint8_t)bows.line, (uint8_t)start,
                                  clues->rules->lengths[ship]};
            census->model->work += TRIAL_WORK;
            if (can_lie(census->model, taken, berth, !(clues->afloat & ship_bit(ship))))
                offer(census, berth, NO_GROUP, 0);
        }
    }
}

static void offer_for_group(struct census *census, const struct lines *taken, int group, int wound)
{
    int length = census->model->groups[group].length;
    int32_t weight = logarithm((uint32_t)census->left[group]) - census->log_room[group];
    for (int axis = 0; axis < axes_of_length(length); axis++) {
        int offset = axis_offset(axis, wound);
        for (int start = offset < length ? 0 : offset - length + 1;
             start <= offset && start + length <= LARGEST_SIDE; start++) {
            struct berth berth = {(uint8_t)axis, (uint8_t)axis_line(axis, wound), (uint8_t)start,
                                  (uint8_t)length};
            census->model->work += TRIAL_WORK;
            if (can_lie(census->model, taken, berth, false))
                offer(census, berth, group, weight);
        }
    }
}

static void offer_for_wound(struct census *census, const struct lines *taken, int wound)
{
    for (int group = 0; group < census->model->group_count; group++) {
        if (census->left[group] > 0)
            offer_for_group(census, taken, group, wound);
    }
}

static int first_unexplained(const struct model *model, const struct lines *taken)
{
    for (int row = 0; row < model->clues->rules->rows; row++) {
        uint32_t rest = model->wounds.on[ALONG_ROW][row + 1] & ~taken->on[ALONG_ROW][row + 1];
        if (rest != 0)
            return square_at((struct location){row, __builtin_ctz(rest)});
    }
    return NO_SQUARE;
}

static bool arrange(struct census *census, const struct lines *taken, unsigned traced, int parent,
                    int32_t weight);

/* A node stays only if some arrangement goes through it. */
static void try_choice(struct census *census, struct lines taken, unsigned traced, int parent,
                       struct choice choice)
{
    census->model->work += NODE_WORK + SQUARE_WORK * choice.berth.length;
    census->gave_up |= census->node_count == MOST_NODES || census->model->work > census->work_limit;
    if (census->gave_up)
        return;
    int node = census->node_count++;
    census->nodes[node] =
        (struct node){choice.berth, (int16_t)choice.group, (int16_t)parent, NOT_A_LEAF, 0};
    take_room(&taken, census->model->clues->rules->touch, choice.berth);
    if (choice.group != NO_GROUP)
        census->left[choice.group]--;
    if (!arrange(census, &taken, traced, node, choice.weight))
        census->node_count = node;
    if (choice.group != NO_GROUP)
        census->left[choice.group]++;
}

/* Places the `traced` ships, and then one for each wound that is unexplained. False if it cannot.
 */
static bool arrange(struct census *census, const struct lines *taken, unsigned traced, int parent,
                    int32_t weight)
{
    int first = census->choice_count, nodes = census->node_count;
    int wound = traced != 0 ? NO_SQUARE : first_unexplained(census->model, taken);
    if (traced != 0) {
        offer_for_ship(census, taken, __builtin_ctz(traced));
    } else if (wound != NO_SQUARE) {
        offer_for_wound(census, taken, wound);
    } else {
        if (parent != NO_NODE)
            census->nodes[parent].weight = weight;
        return true;
    }
    for (int i = first; i < census->choice_count && !census->gave_up; i++) {
        census->choices[i].weight += weight;
        try_choice(census, *taken, traced & (traced - 1), parent, census->choices[i]);
    }
    census->choice_count = first;
    return census->node_count > nodes;
}

static void shade_line(struct model *model, int axis, int line, uint32_t offsets, int32_t chance)
{
    if (line < 0 || line >= LARGEST_SIDE)
        return;
    for (offsets &= model->clear.on[axis][line + 1]; offsets != 0; offsets &= offsets - 1)
        model->shaded[axis_square(axis, line, __builtin_ctz(offsets))] += chance;
}

static void credit(struct model *model, struct berth berth, int group, int32_t chance)
{
    enum touch touch = model->clues->rules->touch;
    uint32_t span = span_bits(berth.start, berth.length);
    for (int i = 0; i < berth.length; i++)
        model->wounded[berth_square(berth, i)] += chance;
    shade_line(model, berth.axis, berth.line, kept_in_line(touch, span), chance);
    shade_line(model, berth.axis, berth.line - 1, kept_alongside(touch, span), chance);
    shade_line(model, berth.axis, berth.line + 1, kept_alongside(touch, span), chance);
    if (group != NO_GROUP)
        model->groups[group].unfound -= chance;
}

/* Rounded up, so that any chance at all stays above 0. */
static int32_t chance_of(uint64_t ways, uint64_t total)
{
    return total == 0 ? 0 : (int32_t)((ways * CERTAIN + total - 1) / total);
}

static void credit_arrangements(struct census *census)
{
    int32_t heaviest = NOT_A_LEAF;
    uint64_t total = 0;
    for (int i = 0; i < census->node_count; i++)
        heaviest = census->nodes[i].weight > heaviest ? census->nodes[i].weight : heaviest;
    for (int i = census->node_count - 1; i >= 0; i--) {
        struct node *node = &census->nodes[i];
        if (node->weight != NOT_A_LEAF)
            total += node->ways = ways_of(node->weight, heaviest);
        if (node->parent != NO_NODE)
            census->nodes[node->parent].ways += node->ways;
    }
    for (int i = 0; i < census->node_count; i++) {
        const struct node *node = &census->nodes[i];
        credit(census->model, node->berth, node->group, chance_of(node->ways, total));
    }
}

static int wounds_under(const struct model *model, struct berth berth)
{
    return __builtin_popcount(span_bits(berth.start, berth.length) &
                              model->wounds.on[berth.axis][berth.line + 1]);
}

/* Shares `chance` out among the choices on offer, and clears them. */
static void credit_choices(struct census *census, int32_t chance)
{
    int32_t heaviest = NOT_A_LEAF;
    uint64_t total = 0;
    struct choice *choices = census->choices;
    for (int i = 0; i < census->choice_count; i++) {
        choices[i].weight += WOUND_WORTH * wounds_under(census->model, choices[i].berth);
        heaviest = choices[i].weight > heaviest ? choices[i].weight : heaviest;
        census->model->work += NODE_WORK + SQUARE_WORK * choices[i].berth.length;
    }
    for (int i = 0; i < census->choice_count; i++)
        total += ways_of(choices[i].weight, heaviest);
    for (int i = 0; i < census->choice_count; i++)
        credit(census->model, choices[i].berth, choices[i].group,
               chance_of((uint64_t)ways_of(choices[i].weight, heaviest) * (uint32_t)chance,
                         total * CERTAIN));
    census->choice_count = 0;
}

/* Each of `wounds` gets as much of a ship as it still lacks. */
static void explain_alone(struct census *census, const struct squares *wounds)
{
    static const struct lines nothing;
    struct model *model = census->model;
    for (int row = 0; row < LARGEST_SIDE; row++) {
        for (uint32_t rest = wounds->rows[row]; rest != 0; rest &= rest - 1) {
            int wound = square_at((struct location){row, __builtin_ctz(rest)});
            if (model->wounded[wound] >= CERTAIN - CERTAIN / 16 || model->work > census->work_limit)
                continue;
            offer_for_wound(census, &nothing, wound);
            credit_choices(census, CERTAIN - model->wounded[wound]);
        }
    }
}

/* An estimate passes some positions over, so it can rule nothing out. */
static void leave_doubt(struct model *model)
{
    for (int square = 0; square < model->clues->rules->rows * ROW_STRIDE; square++)
        model->unfound[square] += squares_has(&model->clues->open, square);
}

static void estimate(struct census *census)
{
    static const struct lines nothing;
    const struct clues *clues = census->model->clues;
    for (unsigned ships = clues->traced; ships != 0; ships &= ships - 1) {
        offer_for_ship(census, &nothing, __builtin_ctz(ships));
        credit_choices(census, CERTAIN);
    }
    struct squares wounds = squares_beside(&clues->open);
    squares_keep(&wounds, &clues->wounds);
    explain_alone(census, &wounds);
    explain_alone(census, &clues->wounds);
    leave_doubt(census->model);
}

void model_place_wounded(struct model *model, int effort)
{
    struct census census; /* too large to clear */
    census.model = model;
    census.work_limit = model->work + effort;
    census.node_count = census.choice_count = 0;
    census.gave_up = false;
    for (int i = 0; i < MOST_SHIPS; i++) {
        census.left[i] = model->groups[i].ships;
        census.log_room[i] = logarithm(model->groups[i].room);
    }
    if (arrange(&census, &(struct lines){{{0}}}, model->clues->traced, NO_NODE, 0) &&
        !census.gave_up) {
        credit_arrangements(&census);
        return;
    }
    census.work_limit = model->work + effort / 2;
    estimate(&census);
}
