/* Where the ships are likely to be, under any rules.
 *
 * The ships that have been hit are treated exactly: every arrangement of them that explains the
 * wounds is listed and weighed. The untouched ships have far too many arrangements for that. Each
 * is spread over its own positions, less thickly where other ships are likely to be in its way. */
#include "protocol/strategy/engine.h"

#include <string.h>

/* What the steps cost, in units of work. */
enum { START_WORK = 4000, SQUARE_WORK = 10, POSITION_WORK = 8, STEP_WORK = 60, PAIR_WORK = 5 };

/* An estimate must never rule out the truth, so weights and chances are kept above these. A
 * double can hold the product of a whole fleet's least weights, or of their inverses. */
static const float LEAST_WEIGHT = 1e-15F, LEAST_CHANCE = 1e-6F;

/* ---- Groups of ships, and their positions ---- */

static void sum_clear_weights(struct ship_group *group)
{
    float sum = LEAST_WEIGHT;
    group->clear_count = 0;
    for (int line = 0; line < LINE_COUNT; line++) {
        for (uint32_t starts = group->clear.on[line]; starts != 0; group->clear_count++)
            sum += group->weights[line][take_lowest(&starts)];
    }
    group->clear_weight = sum;
}

static void add_group(struct forecast *forecast, int ship, const struct lines *positions,
                      const struct lines *wounds, const struct prior *prior)
{
    struct ship_group *group = &forecast->groups[forecast->group_count++];
    group->first_ship = ship;
    group->ships = 0;
    group->length = forecast->clues->rules->lengths[ship];
    group->is_located = forecast->clues->located & ship_bit(ship);
    for (int line = 0; line < LINE_COUNT; line++) {
        uint32_t starts = positions->on[line];
        group->struck.on[line] = starts & starts_meeting(wounds->on[line], group->length);
        group->clear.on[line] = starts & ~group->struck.on[line];
        while (starts != 0) {
            int start = take_lowest(&starts);
            group->weights[line][start] =
                prior ? at_least(LEAST_WEIGHT, prior->weights[ship][line][start]) : 1;
        }
    }
    sum_clear_weights(group);
    forecast->work += group->clear_count * (POSITION_WORK + group->length);
}

static void sort_into_groups(struct forecast *forecast, const struct prior *prior)
{
    const struct clues *clues = forecast->clues;
    struct lines positions[MOST_SHIPS], wounds = squares_by_line(&clues->wounds);
    struct ship_group *shared = NULL; /* the latest group that another ship could join */
    clues_list_positions(clues, positions);
    forecast->group_count = 0;
    for (uint32_t ships = rules_all_ships(clues->rules) & ~clues->settled; ships != 0;) {
        int ship = take_lowest(&ships);
        bool is_alone = prior || (clues->located & ship_bit(ship));
        struct ship_group *group = shared;
        if (is_alone || !shared || shared->length != clues->rules->lengths[ship]) {
            add_group(forecast, ship, &positions[ship], &wounds, prior);
            group = &forecast->groups[forecast->group_count - 1];
        }
        group->untouched = (float)++group->ships;
        shared = is_alone ? shared : group;
    }
}

/* ---- Ships in each other's way ---- */

/* A rectangle of squares, seen along one axis. The bounds are included. */
struct block {
    int first_line, last_line, first_offset, last_offset;
};

/* A segment as it is seen along its own axis, and along the other. */
static struct block block_along(struct segment segment)
{
    return (struct block){segment.line, segment.line, segment.start,
                          segment.start + segment.length - 1};
}

static struct block block_across(struct segment segment)
{
    int other_axis = line_heading(segment.line) == ACROSS ? ALONG_COLUMN : ALONG_ROW;
    int bow = line_square(segment.line, segment.start);
    int line = line_through(bow, other_axis), offset = offset_along(bow, other_axis);
    return (struct block){line, line + segment.length - 1, offset, offset};
}

/* How many squares a ship keeps free beyond each end of its block, on a line through or beside it.
 */
static int margin_on(enum touch touch, struct block block, int line)
{
    return touch == TOUCH_NO ||
           (touch == TOUCH_CORNERS && line >= block.first_line && line <= block.last_line);
}

/* Adds the squares where a ship leaves no room for another. */
static void reserve_block(struct lines *reserved, enum touch touch, struct block block)
{
    int gap = touch != TOUCH_YES;
    uint32_t own = offsets_from(block.first_offset, block.last_offset - block.first_offset + 1);
    for (int line = block.first_line - gap; line <= block.last_line + gap; line++)
        reserved->on[line] |= margin_on(touch, block, line) ? own | own << 1U | own >> 1U : own;
}

/* On each line that it reaches, a ship keeps one stretch of squares from the others. This holds the
 * chance that such a stretch begins at each offset, and that one has just ended there. Once these
 * are summed along the lines, one subtraction gives the chance that a position is obstructed. */
struct obstacles {
    float begun[LINE_COUNT][LARGEST_SIDE + 2];
    float ended[LINE_COUNT][LARGEST_SIDE + 2];
};

static void obstruct_block(struct obstacles *obstacles, enum touch touch, struct block block,
                           float chance)
{
    int gap = touch != TOUCH_YES;
    for (int line = block.first_line - gap; line <= block.last_line + gap; line++) {
        int margin = margin_on(touch, block, line);
        obstacles->begun[line][greater(0, block.first_offset - margin)] += chance;
        obstacles->ended[line][block.last_offset + margin + 1] += chance;
    }
}

static void add_obstacle(struct obstacles *obstacles, enum touch touch, struct segment segment,
                         float chance)
{
    obstruct_block(obstacles, touch, block_along(segment), chance);
    obstruct_block(obstacles, touch, block_across(segment), chance);
}

static void sum_obstacles(struct obstacles *obstacles, const struct rules *rules)
{
    int side = greater(rules->rows, rules->columns);
    for (int offset = 1; offset < side; offset++) {
        for (int i = 0; i < AXES * side; i++) {
            int line = i < side ? FIRST_ROW + i : FIRST_COLUMN + i - side;
            obstacles->begun[line][offset] += obstacles->begun[line][offset - 1];
            obstacles->ended[line][offset] += obstacles->ended[line][offset - 1];
        }
    }
}

/* Weighs some of a group's positions by the chance that none of `ships` ships is in their way, if
 * each of those lies as `obstacles` says. The number of ships need not be whole. */
static void give_way(struct ship_group *group, const struct lines *positions,
                     const struct obstacles *obstacles, float ships)
{
    int whole = (int)ships;
    for (int line = 0; line < LINE_COUNT && ships > 0; line++) {
        for (uint32_t starts = positions->on[line]; starts != 0;) {
            int start = take_lowest(&starts);
            float in_way = at_most(0.999F, obstacles->begun[line][start + group->length - 1] -
                                               obstacles->ended[line][start]);
            float free = 1 - (ships - (float)whole) * in_way;
            for (int i = 0; i < whole; i++)
                free *= 1 - in_way;
            group->weights[line][start] =
                at_least(LEAST_WEIGHT, group->weights[line][start] * free);
        }
    }
}

/* Makes every ship give way to the untouched ships of one group. */
static void make_way_for(struct forecast *forecast, struct ship_group *group,
                         struct obstacles *obstacles, float crowding)
{
    const struct rules *rules = forecast->clues->rules;
    memset(obstacles, 0, sizeof *obstacles);
    sum_clear_weights(group);
    for (int line = 0; line < LINE_COUNT; line++) {
        for (uint32_t starts = group->clear.on[line]; starts != 0;) {
            struct segment segment = {line, take_lowest(&starts), group->length};
            add_obstacle(obstacles, rules->touch, segment,
                         group->weights[line][segment.start] / group->clear_weight);
        }
    }
    sum_obstacles(obstacles, rules);
    for (int i = 0; i < forecast->group_count; i++) {
        struct ship_group *other = &forecast->groups[i];
        float in_way = other == group ? group->untouched - 1 : group->untouched;
        give_way(other, &other->clear, obstacles, crowding * in_way);
        give_way(other, &other->struck, obstacles, crowding * group->untouched);
    }
}

static void make_way_for_untouched(struct forecast *forecast, struct obstacles *obstacles,
                                   float crowding)
{
    for (int i = 0; i < forecast->group_count; i++) {
        if (forecast->groups[i].untouched > 0.01F)
            make_way_for(forecast, &forecast->groups[i], obstacles, crowding);
    }
    for (int i = 0; i < forecast->group_count; i++)
        sum_clear_weights(&forecast->groups[i]);
}

static int crowding_work(const struct forecast *forecast)
{
    int work = 0;
    for (int i = 0; i < forecast->group_count; i++) {
        const struct ship_group *group = &forecast->groups[i];
        work += group->clear_count * PAIR_WORK * (forecast->group_count + group->length);
    }
    return work;
}

/* ---- The ships that have been hit ---- */

/* A walk through the arrangements that explain the wounds. */
struct walk {
    struct forecast *forecast;
    struct obstacles *obstacles;
    int unplaced[MOST_SHIPS]; /* how many ships of each group */
    double total;             /* the weight of all arrangements; 0 until it is known */
    int work_limit;
};

/* Records the chance that one of a group's ships is wounded and lies on a segment. */
static void credit(struct walk *walk, struct ship_group *group, struct segment segment,
                   float chance)
{
    add_along(walk->forecast->wounded, segment, chance);
    add_obstacle(walk->obstacles, walk->forecast->clues->rules->touch, segment, chance);
    group->untouched -= chance;
}

static double arrange(struct walk *walk, const struct lines *reserved, double weight);

/* Tries a ship of one group at each of some starts on a line. A position is weighed against the
 * ship's being untouched, which is what the ships that an arrangement leaves out are. */
static double arrange_with(struct walk *walk, const struct lines *reserved, double weight,
                           int index, struct line_starts choices)
{
    struct forecast *forecast = walk->forecast;
    struct ship_group *group = &forecast->groups[index];
    uint32_t starts = choices.starts & group->struck.on[choices.line] &
                      ~starts_meeting(reserved->on[choices.line], group->length);
    double sum = 0;
    forecast->work += POSITION_WORK;
    weight *= walk->unplaced[index]-- / (double)group->clear_weight;
    while (starts != 0 && forecast->work < walk->work_limit) {
        struct segment segment = {choices.line, take_lowest(&starts), group->length};
        struct lines next = *reserved;
        reserve_block(&next, forecast->clues->rules->touch, block_along(segment));
        reserve_block(&next, forecast->clues->rules->touch, block_across(segment));
        forecast->work += STEP_WORK + 2 * group->length;
        double ways = arrange(walk, &next, weight * group->weights[segment.line][segment.start]);
        if (walk->total > 0 && ways > 0)
            credit(walk, group, segment, (float)(ways / walk->total));
        sum += ways;
    }
    walk->unplaced[index]++;
    return sum;
}

static int first_unexplained(const struct clues *clues, const struct lines *reserved)
{
    for (int row = 0; row < clues->rules->rows; row++) {
        uint32_t columns = clues->wounds.rows[row] & ~reserved->on[FIRST_ROW + row];
        if (columns != 0)
            return square_at((struct location){row, take_lowest(&columns)});
    }
    return NO_SQUARE;
}

static struct line_starts starts_through(int square, int axis, int length)
{
    return (struct line_starts){line_through(square, axis),
                                starts_covering(offset_along(square, axis), length)};
}

/* Returns the weight of all the ways to complete an arrangement that has `weight` so far. It places
 * the located ships first, and then a ship on each wound that is still unexplained. */
static double arrange(struct walk *walk, const struct lines *reserved, double weight)
{
    const struct forecast *forecast = walk->forecast;
    for (int i = 0; i < forecast->group_count; i++) {
        if (!forecast->groups[i].is_located || walk->unplaced[i] == 0)
            continue;
        const struct line_starts *at = forecast->clues->locations[forecast->groups[i].first_ship];
        double across = arrange_with(walk, reserved, weight, i, at[ALONG_ROW]);
        return across + arrange_with(walk, reserved, weight, i, at[ALONG_COLUMN]);
    }
    int wound = first_unexplained(forecast->clues, reserved);
    if (wound == NO_SQUARE)
        return weight;
    double sum = 0;
    for (int i = 0; i < forecast->group_count; i++) {
        for (int axis = 0; axis < AXES && walk->unplaced[i] > 0; axis++)
            sum += arrange_with(walk, reserved, weight, i,
                                starts_through(wound, axis, forecast->groups[i].length));
    }
    return sum;
}

/* When a wound is judged alone, each wound that a position covers makes it this much likelier. */
static const double WOUND_FACTOR = 16;

/* Returns the weight of some of a group's positions, and credits each with `scale` times its own.
 */
static double judge_positions(struct walk *walk, struct ship_group *group,
                              struct line_starts choices, double scale)
{
    const struct squares *wounds = &walk->forecast->clues->wounds;
    double sum = 0;
    for (uint32_t starts = choices.starts & group->struck.on[choices.line]; starts != 0;) {
        struct segment segment = {choices.line, take_lowest(&starts), group->length};
        double weight = (double)group->weights[segment.line][segment.start] * group->ships /
                        group->clear_weight;
        for (int i = 0; i < segment.length; i++)
            weight *= squares_has(wounds, line_square(segment.line, segment.start + i))
                          ? WOUND_FACTOR
                          : 1;
        if (scale > 0)
            credit(walk, group, segment, (float)(scale * weight));
        walk->forecast->work += POSITION_WORK + 4 * segment.length;
        sum += weight;
    }
    return sum;
}

static double judge_wound(struct walk *walk, int wound, double scale)
{
    double sum = 0;
    for (int i = 0; i < walk->forecast->group_count; i++) {
        struct ship_group *group = &walk->forecast->groups[i];
        for (int axis = 0; axis < AXES && !group->is_located; axis++)
            sum += judge_positions(walk, group, starts_through(wound, axis, group->length), scale);
    }
    return sum;
}

/* Gives each of `wounds` as much of a ship as it still lacks. */
static void judge_wounds(struct walk *walk, const struct squares *wounds)
{
    for (int row = 0; row < LARGEST_SIDE; row++) {
        for (uint32_t columns = wounds->rows[row]; columns != 0;) {
            int wound = square_at((struct location){row, take_lowest(&columns)});
            double lacking = 1 - walk->forecast->wounded[wound];
            if (lacking < 0.06 || walk->forecast->work > walk->work_limit)
                continue;
            double total = judge_wound(walk, wound, 0);
            if (total > 0)
                judge_wound(walk, wound, lacking / total);
        }
    }
}

/* The estimate for wounds that have too many arrangements, or none. It judges each located ship
 * alone and then each wound, beginning with those that have an open square beside them. */
static void estimate_wounded(struct walk *walk)
{
    struct forecast *forecast = walk->forecast;
    const struct clues *clues = forecast->clues;
    for (int i = 0; i < forecast->group_count; i++) {
        struct ship_group *group = &forecast->groups[i];
        const struct line_starts *at = clues->locations[group->first_ship];
        double total = 0;
        for (int axis = 0; axis < AXES && group->is_located; axis++)
            total += judge_positions(walk, group, at[axis], 0);
        for (int axis = 0; axis < AXES && total > 0; axis++)
            judge_positions(walk, group, at[axis], 1 / total);
    }
    struct squares exposed = squares_beside(&clues->open);
    squares_keep(&exposed, &clues->wounds);
    judge_wounds(walk, &exposed);
    judge_wounds(walk, &clues->wounds);
    /* An estimate passes some positions over, so it must leave every square a chance. */
    for (int square = 0; square < clues->rules->rows * ROW_STRIDE; square++)
        forecast->untouched[square] = LEAST_CHANCE;
}

/* Sets `wounded`, how many ships of each group are untouched, and the obstacles that the wounded
 * ships make. It walks twice: once to find the total weight, and once to share it out. */
static void place_wounded(struct forecast *forecast, struct obstacles *obstacles, int effort)
{
    static const struct lines nothing;
    struct walk walk = {
        .forecast = forecast, .obstacles = obstacles, .work_limit = forecast->work + effort};
    memset(obstacles, 0, sizeof *obstacles);
    memset(forecast->wounded, 0, sizeof forecast->wounded);
    for (int i = 0; i < forecast->group_count; i++) {
        walk.unplaced[i] = forecast->groups[i].ships;
        forecast->groups[i].untouched = (float)forecast->groups[i].ships;
    }
    double total = arrange(&walk, &nothing, 1);
    if (total > 0 && forecast->work < walk.work_limit) {
        walk.total = total;
        walk.work_limit = INT32_MAX;
        arrange(&walk, &nothing, 1);
    } else {
        walk.work_limit = forecast->work + effort / 2;
        estimate_wounded(&walk);
    }
    for (int i = 0; i < forecast->group_count; i++)
        forecast->groups[i].untouched = at_least(LEAST_CHANCE, forecast->groups[i].untouched);
    sum_obstacles(obstacles, forecast->clues->rules);
}

/* ---- The whole forecast ---- */

static void spread_untouched(struct forecast *forecast, const struct ship_group *group)
{
    float scale = group->untouched / group->clear_weight;
    for (int line = 0; line < LINE_COUNT; line++) {
        for (uint32_t starts = group->clear.on[line]; starts != 0;) {
            struct segment segment = {line, take_lowest(&starts), group->length};
            add_along(forecast->untouched, segment, scale * group->weights[line][segment.start]);
        }
    }
}

/* Ships that are spread one at a time can add up to more than certainty. */
static void trim(struct forecast *forecast)
{
    const struct rules *rules = forecast->clues->rules;
    for (int row = 0; row < rules->rows; row++) {
        for (int square = row * ROW_STRIDE; square < row * ROW_STRIDE + rules->columns; square++) {
            float most = squares_has(&forecast->clues->open, square);
            forecast->wounded[square] = at_most(most, forecast->wounded[square]);
            forecast->untouched[square] =
                at_most(most - forecast->wounded[square], forecast->untouched[square]);
        }
    }
}

void forecast_work_out(struct forecast *forecast, const struct clues *clues,
                       const struct prior *prior, float crowding, int effort)
{
    struct obstacles obstacles;
    bool has_wounds = squares_size(&clues->wounds) > 0;
    forecast->clues = clues;
    forecast->work = START_WORK + SQUARE_WORK * rules_squares(clues->rules);
    memset(forecast->wounded, 0, sizeof forecast->wounded);
    memset(forecast->untouched, 0, sizeof forecast->untouched);
    sort_into_groups(forecast, prior);
    if (has_wounds)
        place_wounded(forecast, &obstacles, effort);
    /* This changes the weights, so the wounded ships have to be placed again afterwards. */
    if (crowding > 0 && 2 * forecast->work + crowding_work(forecast) <= effort) {
        forecast->work += crowding_work(forecast);
        make_way_for_untouched(forecast, &obstacles, crowding);
        if (has_wounds)
            place_wounded(forecast, &obstacles, effort);
    }
    for (int i = 0; i < forecast->group_count; i++) {
        struct ship_group *group = &forecast->groups[i];
        if (has_wounds) {
            give_way(group, &group->clear, &obstacles, 1);
            sum_clear_weights(group);
        }
        spread_untouched(forecast, group);
    }
    trim(forecast);
}

int forecast_least_work(const struct rules *rules)
{
    int work = START_WORK + SQUARE_WORK * rules_squares(rules);
    for (int ship = 0; ship < rules->ship_count; ship++) {
        if (ship == 0 || rules->lengths[ship] != rules->lengths[ship - 1])
            work += position_count(rules, ship) * (POSITION_WORK + rules->lengths[ship]);
    }
    return work;
}

void odds_work_out(const struct knowledge *knowledge, struct odds *odds)
{
    struct clues clues;
    struct forecast forecast;
    clues_gather(&clues, knowledge);
    forecast_work_out(&forecast, &clues, NULL, clues.rules->touch == TOUCH_YES ? 1 : 1.2F,
                      FULL_EFFORT);
    *odds = (struct odds){0};
    for (int i = 0; i < rules_squares(clues.rules); i++) {
        int square = rules_square_numbered(clues.rules, i);
        float chance = forecast.wounded[square] + forecast.untouched[square];
        odds->of_ship[square] = chance > 0 ? greater(1, (int)(chance * CERTAIN + 0.5F)) : 0;
        odds->chasing |= forecast.wounded[square] > 0;
    }
}
