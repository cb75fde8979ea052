/* How `expert` chooses a shot, given the odds.
 *
 * Every ship has to be hit on each of its squares, so a game is short if it has few misses. Most
 * misses are spent in the search for untouched ships, and the likeliest square is often not the one
 * that makes the whole search shortest. So the planner first gives each square a value for the
 * search (start_search and the favour_ functions). It then plays the whole search through from as
 * many first shots as it has time for, and takes the cheapest (best_opening). When a ship is
 * wounded, it prefers the squares where a miss would serve the search too (chase_score). */
#include "protocol/games/rng.h"
#include "protocol/strategy/engine.h"

#include <float.h>

/* These were tuned by playing games, and none is critical. Each is explained where it is used. */
static const float URGENCY_OF_TWO = 2.4F, URGENCY_OF_THREE = 1.5F, URGENCY_OF_ONE_APART = 1.5F;
static const float MANY_POSITIONS = 100;
static const float AWKWARD_BONUS = 0.43F, DIAGONAL_FACTOR = 1.06F, SIDE_FACTOR = 0.915F;
static const float HASTE = 0.5F, CAUTION = 0.6F, UNLIKELY = 0.04F;
static const float CHASE_LEAN = 0.78F, NAMED_CHASE_LEAN = 1.5F, STRAY_HIT_WORTH = 0.6F;
static const float CHASE_PRIORITY = 3, SALVO_SEARCH_WORTH = 0.27F;

/* How much say the seed and the lattice have. A prior leaves no ties for the seed to break, and a
 * search that is the same in every game could be dodged, so with a prior the seed has much more. */
struct manner {
    float noise, lattice_factor;
};
static const struct manner without_prior = {0.01F, 1.24F}, with_prior = {0.3F, 1.12F};

/* What may be spent on trying openings. More was measured to gain nothing. */
enum { OPENINGS_WORK = 10000 };

/* Less cover than this is taken for none, since it may be only an error of rounding. */
static const float LEAST_COVER = 1e-5F;

/* A target is the untouched ships of one group. The cover of a square is the worth of all the
 * targets' positions over it: the chance of finding a ship there, weighted by how much that
 * matters. */
struct target {
    const struct ship_group *group;
    float worth; /* what a position adds to the cover of its squares, for each unit of its weight */
};

/* A search, as it stands after some imagined misses. */
struct search {
    struct lines starts[MOST_SHIPS]; /* of the positions that each target has left */
    float left[MOST_SHIPS];          /* the share of its weight that those have */
    float cover[SQUARE_LIMIT];
    int count;
    uint16_t squares[MOST_SQUARES]; /* those that may still have any cover */
};

struct plan {
    const struct rules *rules;
    const struct forecast *forecast;
    int target_count;
    struct target targets[MOST_SHIPS];
    int ships;       /* that may be untouched */
    float untouched; /* how many of them are expected to be */
    int shortest;    /* the length of the shortest, passing over ships of one square */
    struct search search;
    float liking[SQUARE_LIMIT]; /* a square's value for the search is its cover times this */
    int work;                   /* that has been spent on imagined searches */
};

/* ---- The value of each square for the search ---- */

/* How much it matters to find one of a group's ships. The last ship to be found decides how long
 * the search takes, and that is likely to be a short one with many positions left. But if ships may
 * not touch, any find clears the squares around it, and then all ships matter about alike. */
static float urgency_of(const struct rules *rules, const struct ship_group *group)
{
    float positions = (float)group->clear_count;
    if (rules->touch != TOUCH_YES)
        return group->length == 1 ? URGENCY_OF_ONE_APART : 1;
    float by_room = positions / (positions + MANY_POSITIONS);
    if (group->length > 3)
        return by_room;
    return by_room * (group->length == 3 ? URGENCY_OF_THREE : URGENCY_OF_TWO);
}

static void add_target(struct plan *plan, const struct ship_group *group)
{
    float worth = urgency_of(plan->rules, group) * group->untouched / group->clear_weight;
    plan->search.starts[plan->target_count] = group->clear;
    plan->search.left[plan->target_count] = 1;
    plan->targets[plan->target_count++] = (struct target){group, worth};
    plan->ships += group->ships;
    plan->untouched += group->untouched;
    if (group->length > 1 && (group->untouched > 0.5F || plan->shortest == 1))
        plan->shortest = group->length;
    for (int line = 0; line < LINE_COUNT; line++) {
        for (uint32_t starts = group->clear.on[line]; starts != 0;) {
            struct segment segment = {line, take_lowest(&starts), group->length};
            add_along(plan->search.cover, segment, worth * group->weights[line][segment.start]);
        }
    }
}

/* Each square starts with a liking of 1 and up to `noise` more. That part is the same all through a
 * game, so that each move goes on with the search that the last one began. */
static void start_search(struct plan *plan, const struct forecast *forecast, float noise,
                         struct rng stream)
{
    *plan = (struct plan){.rules = forecast->clues->rules, .forecast = forecast, .shortest = 1};
    for (int i = 0; i < forecast->group_count; i++) {
        if (forecast->groups[i].untouched > 0.001F && forecast->groups[i].clear_count > 0)
            add_target(plan, &forecast->groups[i]);
    }
    struct dice dice = {rng_next(&stream)};
    for (int row = 0; row < plan->rules->rows; row++) {
        for (int column = 0; column < plan->rules->columns; column++) {
            int square = square_at((struct location){row, column});
            plan->liking[square] = 1 + noise * (float)dice_below(&dice, 1024) / 1024;
            if (plan->search.cover[square] > LEAST_COVER)
                plan->search.squares[plan->search.count++] = (uint16_t)square;
        }
    }
}

static float value_of(const struct plan *plan, int square)
{
    return plan->search.cover[square] * plan->liking[square];
}

/* How good a square is for the search, from 0 up to 1 for the favourite, which is the best. */
static float use_to_search(const struct plan *plan, int square, int favourite)
{
    return favourite == NO_SQUARE ? 0 : value_of(plan, square) / value_of(plan, favourite);
}

/* A position whose squares all have little cover will be expensive to rule out later, by a shot
 * that rules out little else. So a square is liked for the positions of that kind that it covers.
 * This is what draws the search to the rim and into gaps before it is forced there. */
static void favour_awkward_positions(struct plan *plan)
{
    float awkward[SQUARE_LIMIT] = {0};
    for (const struct target *target = plan->targets; target < plan->targets + plan->target_count;
         target++) {
        const struct ship_group *group = target->group;
        for (int line = 0; line < LINE_COUNT; line++) {
            for (uint32_t starts = group->clear.on[line]; starts != 0;) {
                struct segment segment = {line, take_lowest(&starts), group->length};
                float mean_cover = sum_along(plan->search.cover, segment) / (float)group->length;
                float worth = target->worth * group->weights[line][segment.start];
                add_along(awkward, segment, worth / (mean_cover + LEAST_COVER));
            }
        }
    }
    for (int i = 0; i < plan->search.count; i++)
        plan->liking[plan->search.squares[i]] *=
            1 + AWKWARD_BONUS * (awkward[plan->search.squares[i]] - 1);
}

/* Shots that lie diagonally from each other leave the fewest gaps, and shots side by side leave
 * the most. So a square is judged by which of its neighbours are already ruled out. */
static void favour_diagonal_neighbours(struct plan *plan)
{
    for (int i = 0; i < plan->search.count; i++) {
        int square = plan->search.squares[i];
        struct location at = square_location(square);
        for (int row = at.row - 1; row <= at.row + 1; row++) {
            for (int column = at.column - 1; column <= at.column + 1; column++) {
                struct location near = {row, column};
                if (rules_have(plan->rules, near) &&
                    plan->search.cover[square_at(near)] <= LEAST_COVER)
                    plan->liking[square] *=
                        row != at.row && column != at.column ? DIAGONAL_FACTOR : SIDE_FACTOR;
            }
        }
    }
}

/* A lattice is every Nth diagonal, which no ship of length N can slip through. There are N that
 * rise and N that fall, and a square is on one of each. */
static int lattice_through(int square, int period, bool falls)
{
    struct location at = square_location(square);
    return falls ? period + (at.column + LARGEST_SIDE - at.row) % period
                 : (at.column + at.row) % period;
}

/* All the lattices for the shortest ship would find it. The best is the one whose value is gathered
 * in few squares, which the sum of the cubes of their values measures. */
static void favour_best_lattice(struct plan *plan, float factor)
{
    float merits[2 * LARGEST_SIDE] = {0};
    int period = plan->shortest, best = 0;
    for (int i = 0; i < plan->search.count; i++) {
        int square = plan->search.squares[i];
        float value = value_of(plan, square);
        merits[lattice_through(square, period, false)] += value * value * value;
        merits[lattice_through(square, period, true)] += value * value * value;
    }
    for (int lattice = 1; lattice < 2 * period; lattice++)
        best = merits[lattice] > merits[best] ? lattice : best;
    for (int i = 0; i < plan->search.count; i++) {
        if (lattice_through(plan->search.squares[i], period, best >= period) == best)
            plan->liking[plan->search.squares[i]] *= factor;
    }
}

/* The square of the highest value, or NO_SQUARE. It drops those that have none left. */
static int best_to_search(struct plan *plan, struct search *search)
{
    int best = NO_SQUARE, kept = 0;
    float best_value = LEAST_COVER;
    for (int i = 0; i < search->count; i++) {
        int square = search->squares[i];
        float value = search->cover[square] * plan->liking[square];
        search->squares[kept] = (uint16_t)square;
        kept += value > LEAST_COVER;
        best = value > best_value ? square : best;
        best_value = value > best_value ? value : best_value;
    }
    plan->work += search->count;
    search->count = kept;
    return best;
}

/* ---- Playing a search through ---- */

/* Rules out the positions of one target that cross a square along one axis, and counts them. */
static int rule_out(struct plan *plan, struct search *search, int index, int square, int axis)
{
    const struct ship_group *group = plan->targets[index].group;
    int line = line_through(square, axis), count = 0;
    uint32_t starts =
        search->starts[index].on[line] & starts_covering(offset_along(square, axis), group->length);
    search->starts[index].on[line] &= ~starts;
    for (; starts != 0; count++) {
        struct segment segment = {line, take_lowest(&starts), group->length};
        float weight = group->weights[line][segment.start];
        add_along(search->cover, segment, -weight * plan->targets[index].worth);
        search->left[index] -= weight / group->clear_weight;
    }
    plan->work += 10 + count * (2 + group->length);
    return count;
}

/* The misses that it takes, on average, to sink a lone ship after a hit that so many positions
 * could explain. Following a line costs one miss for all of its positions but one. Trying the wrong
 * line first costs one more, or two if the ship could lie wholly to either side. */
static float misses_to_sink(int across, int down, int length)
{
    int across_first = down * (1 + (across == length));
    int down_first = across * (1 + (down == length));
    int misses = across - (across > 0) + down - (down > 0) + lesser(across_first, down_first);
    return (float)misses / (float)greater(1, across + down);
}

/* Goes on with a search as if a shot had missed, and returns what the shot adds to the cost besides
 * itself. For a lone ship that is the misses in sinking it, should the shot hit after all. With
 * more ships it is a charge for a ship of two squares that is still unfound, because the search for
 * the others could take wider steps without it. */
static float imagine_miss(struct plan *plan, struct search *search, int square)
{
    float cost = 0;
    for (int i = 0; i < plan->target_count; i++) {
        int length = plan->targets[i].group->length;
        float before = search->left[i];
        int across = rule_out(plan, search, i, square, ALONG_ROW);
        int down = rule_out(plan, search, i, square, ALONG_COLUMN);
        if (plan->ships == 1)
            cost += (before - search->left[i]) * misses_to_sink(across, down, length);
        else if (length == 2)
            cost += HASTE * search->left[i];
    }
    search->cover[square] = 0; /* even if rounding has left some */
    return cost;
}

static float chance_of_more_to_find(const struct plan *plan, const struct search *search)
{
    float all_found = 1;
    for (int i = 0; i < plan->target_count; i++) {
        const struct ship_group *group = plan->targets[i].group;
        for (int ship = 0; ship < group->ships; ship++)
            all_found *= 1 - search->left[i] * group->untouched / (float)group->ships;
    }
    return 1 - all_found;
}

/* The shots that a search is expected to take, if it opens on `square` and then always takes the
 * best square. Each shot counts by the chance that it is needed. The unlikely end is left out. */
static float cost_of_search(struct plan *plan, int square)
{
    struct search search = plan->search;
    float cost = 0;
    plan->work += 150;
    for (float needed = 1; square != NO_SQUARE && needed > UNLIKELY;
         square = best_to_search(plan, &search)) {
        cost += imagine_miss(plan, &search, square);
        needed = chance_of_more_to_find(plan, &search);
        cost += needed;
    }
    return cost;
}

/* The square whose value is the next below that of `square`, or NO_SQUARE. */
static int next_best(struct plan *plan, int square)
{
    int best = NO_SQUARE;
    float limit = value_of(plan, square), best_value = 0;
    for (int i = 0; i < plan->search.count; i++) {
        float value = value_of(plan, plan->search.squares[i]);
        if (value < limit && value > best_value) {
            best = plan->search.squares[i];
            best_value = value;
        }
    }
    plan->work += plan->search.count;
    return best;
}

/* Tries the squares as openings in the order of their value, for as long as the work allows. A
 * search's cost is exact for a lone ship. With more it overlooks what finding one of them tells of
 * the rest, so then a square of less value has to be clearly cheaper. If ships may not touch, it
 * overlooks too much to be of use. */
static int best_opening(struct plan *plan, int favourite)
{
    if (plan->search.count * plan->search.count > OPENINGS_WORK || plan->rules->touch != TOUCH_YES)
        return favourite;

    int best = favourite;
    float least = FLT_MAX, caution = plan->ships > 1 ? CAUTION : 0;
    for (int square = favourite; square != NO_SQUARE && plan->work < OPENINGS_WORK;
         square = next_best(plan, square)) {
        float cost =
            cost_of_search(plan, square) - caution * use_to_search(plan, square, favourite);
        if (cost < least) {
            least = cost;
            best = square;
        }
    }
    return best;
}

/* ---- Choosing the shots ---- */

/* How far a chase leans to the squares that the search wants too, where a miss is less of a waste.
 * It leans further if hits name their ships, since a hit away from the wound then cannot mislead.
 * It does not lean if ships may not touch, since a sinking then clears the squares around the ship
 * anyway, nor if sinkings are not told. */
static float chase_lean(const struct rules *rules)
{
    if (rules->touch != TOUCH_YES || rules->tell == TELL_HIT)
        return 0;
    return rules->tell == TELL_SHIP ? NAMED_CHASE_LEAN : CHASE_LEAN;
}

/* How good a square is for finishing off a wounded ship. To hit another there is worth less. */
static float chase_score(const struct plan *plan, int square, int favourite)
{
    float wounded = plan->forecast->wounded[square];
    if (wounded <= 0)
        return 0;
    float bonus = 1 + chase_lean(plan->rules) * use_to_search(plan, square, favourite);
    return (wounded + STRAY_HIT_WORTH * plan->forecast->untouched[square]) * bonus * bonus;
}

/* A salvo chases and searches at once. Searching still more would sink the fleet in fewer salvos,
 * but would sink each ship later, and that loses games in which every ship afloat fires a shot. */
static float salvo_score(const struct plan *plan, int square, int favourite)
{
    float use = use_to_search(plan, square, favourite);
    return plan->forecast->wounded[square] * (1 + use) +
           SALVO_SEARCH_WORTH * at_most(1, plan->untouched) * use;
}

typedef float scorer(const struct plan *plan, int square, int favourite);

/* The odds and then the liking break ties, which matters when no square has any score. */
static int best_untried(const struct plan *plan, const struct squares *untried, scorer *score_of,
                        int favourite)
{
    int best = NO_SQUARE;
    float best_score = 0;
    for (int row = 0; row < LARGEST_SIDE; row++) {
        for (uint32_t columns = untried->rows[row]; columns != 0;) {
            int square = square_at((struct location){row, take_lowest(&columns)});
            float score =
                score_of(plan, square, favourite) + plan->forecast->untouched[square] / 1000;
            score *= 1 + plan->liking[square] / 1000;
            if (best == NO_SQUARE || score > best_score) {
                best = square;
                best_score = score;
            }
        }
    }
    return best;
}

/* Whether a ship is wounded surely enough to leave the search. If sinkings are not told, the
 * squares around any old wreck keep a small chance. */
static bool should_chase(const struct plan *plan, int favourite)
{
    const struct forecast *forecast = plan->forecast;
    for (int square = 0; square < plan->rules->rows * ROW_STRIDE; square++) {
        if (CHASE_PRIORITY * forecast->wounded[square] > forecast->untouched[favourite])
            return true;
    }
    return false;
}

static int choose_shot(struct plan *plan, const struct squares *untried)
{
    int favourite = best_to_search(plan, &plan->search);
    if (favourite == NO_SQUARE || should_chase(plan, favourite))
        return best_untried(plan, untried, chase_score, favourite);
    return best_opening(plan, favourite);
}

/* For the search, each shot is chosen as if those before it had missed. */
static void choose_salvo(struct plan *plan, struct squares untried, int count, int *squares)
{
    for (int i = 0; i < count; i++) {
        squares[i] = best_untried(plan, &untried, salvo_score, best_to_search(plan, &plan->search));
        squares_remove(&untried, squares[i]);
        imagine_miss(plan, &plan->search, squares[i]);
    }
}

/* This is out of line so that the plan shares its stack with the work on the forecast. */
__attribute__((noinline)) static void choose_shots(const struct forecast *forecast,
                                                   const struct squares *untried,
                                                   struct manner manner, struct rng stream,
                                                   int count, int *squares)
{
    struct plan plan;
    start_search(&plan, forecast, manner.noise, stream);
    favour_awkward_positions(&plan);
    favour_diagonal_neighbours(&plan);
    favour_best_lattice(&plan, manner.lattice_factor);
    if (count == 1)
        squares[0] = choose_shot(&plan, untried);
    else
        choose_salvo(&plan, *untried, count, squares);
}

/* If ships may not touch, the planner does best by overstating how they crowd each other. On a
 * roomy board where they may, it plays as well without the time that crowding takes to work out. */
static float crowding_for(const struct rules *rules)
{
    if (rules->touch != TOUCH_YES)
        return 1.6F;
    return 4 * rules_fleet_squares(rules) > rules_squares(rules) ? 1 : 0;
}

void planner_aim(const struct knowledge *knowledge, const struct prior *prior, struct rng stream,
                 int count, int *squares)
{
    const struct rules *rules = &knowledge->rules;
    struct squares untried = squares_outside(rules, &knowledge->fired);
    struct clues clues;
    struct forecast forecast;
    clues_gather(&clues, knowledge);
    /* A prior tells equal ships apart, which gives them more arrangements. A run of hits is one
     * turn, so each further shot of it is allowed less. */
    int effort = (prior ? 2 : 1) * FULL_EFFORT / (1 + knowledge->run);
    forecast_work_out(&forecast, &clues, prior, crowding_for(rules), effort);
    choose_shots(&forecast, &untried, prior ? with_prior : without_prior, stream, count, squares);
}
