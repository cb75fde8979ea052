/* The shot: from recall where that is likely, from the blended beliefs where those say something,
 * and else the expert's. */
#include "protocol/strategy/adaptive/habits.h"
#include "protocol/strategy/adaptive/prospects.h"
#include "protocol/strategy/adaptive/taste.h"
#include "protocol/strategy/classic/expert.h"
#include "protocol/strategy/expert.h"
#include "protocol/strategy/strategy.h"

enum { POSITIONS_IN_A_RUN = 16000, MEAN_PRIOR_WEIGHT = 256 };

static const double LEAST_RECALL = 0.4, LEAST_NOVELTY = 0.25;
static const double STRAY_HIT_WORTH = 0.6, LATTICE_LIKING = 1.3;

struct outlook {
    const struct knowledge *knowledge;
    struct leeway leeway;
    struct blended_beliefs beliefs;
    struct prospects prospects;
};

static struct extent extent_of_hits(const struct knowledge *knowledge)
{
    struct extent whole = {LARGEST_SIDE, LARGEST_SIDE, 0, 0};
    for (int i = 0; i < knowledge->hit_count; i++)
        whole = extent_around(whole, extent_of(position_at(knowledge->hits[i].square, ACROSS), 1));
    return whole;
}

static void apply_spacing(struct outlook *outlook, const struct spacing *spacing)
{
    const struct rules *rules = &outlook->knowledge->rules;
    struct extent hits = extent_of_hits(outlook->knowledge);
    for (int ship = 0; ship < rules->ship_count; ship++) {
        for (int number = position_count(rules, ship) - 1; number >= 0; number--) {
            struct position_state state = outlook->leeway.states[ship][number];
            if (!state.is_possible)
                continue;
            struct extent at =
                extent_of(position_numbered(rules, ship, number), rules->lengths[ship]);
            outlook->beliefs.weights[ship][number] *=
                spacing->by_contact[state.contact] *
                spacing->by_span[extent_span(extent_around(hits, at))];
        }
    }
}

/* Any chance at all stays above 0. */
static int32_t in_whole_numbers(double chance)
{
    return chance >= 1 ? CERTAIN : (int32_t)(chance * CERTAIN) + (chance > 0);
}

static void lean(struct classic_leaning *leaning, const struct outlook *outlook, int ship)
{
    const struct prospects *prospects = &outlook->prospects;
    int length = classic_length(ship);
    double of_length = 0;
    for (int other = 0; other < SHIP_COUNT; other++)
        of_length += classic_length(other) == length ? prospects->untouched[other] : 0;
    double scale = CERTAIN * prospects->untouched[ship] / of_length / prospects->clear[ship];
    int in_line = BOARD_SIDE - length + 1;
    for (int number = 0; number < LINES * in_line; number++) {
        if (outlook->leeway.states[ship][number].hits == 0)
            leaning->chances[length][number / in_line][number % in_line] +=
                (int32_t)(scale * outlook->beliefs.weights[ship][number]);
    }
}

/* The expert's planning, with these odds in place of its own. */
static int aim_as_planned(const struct outlook *outlook, struct rng stream)
{
    const struct prospects *prospects = &outlook->prospects;
    struct classic_odds odds = {0};
    struct classic_leaning leaning = {0};
    for (int bit = 0; bit < BOARD_SQUARES; bit++) {
        int square = square_at(bit_location(bit));
        odds.wounded[bit] = in_whole_numbers(prospects->wounded[square]);
        odds.unfound[bit] =
            in_whole_numbers(prospects->unfound[square] * (1 - prospects->wounded[square] * 0.999));
        odds.chasing |= prospects->wounded[square] > 0.05;
    }
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if (prospects->untouched[ship] < 1e-3)
            continue;
        odds.untouched[ship] = in_whole_numbers(prospects->untouched[ship]);
        lean(&leaning, outlook, ship);
    }
    struct chart_of_shots chart = chart_of(outlook->knowledge);
    return square_at(
        bit_location(classic_expert_choose(&odds, chart_unknown(&chart), &leaning, stream)));
}

/* Ties go to the first from `start` on. */
static int best_square(const struct outlook *outlook, const struct squares *taken, int start)
{
    const struct rules *rules = &outlook->knowledge->rules;
    int best = NO_SQUARE;
    double best_score = -1;
    for (int i = 0; i < rules_squares(rules); i++) {
        int square = rules_square_numbered(rules, (start + i) % rules_squares(rules));
        double score = outlook->prospects.wounded[square] +
                       STRAY_HIT_WORTH * outlook->prospects.unfound[square];
        if (score > best_score && !squares_has(taken, square)) {
            best = square;
            best_score = score;
        }
    }
    return best;
}

/* Another shot of the salvo in line with this one would try many of the same positions. */
static void discount_around(struct prospects *prospects, const struct rules *rules, int square)
{
    static const struct location steps[] = {{0, 1}, {0, -1}, {1, 0}, {-1, 0}};
    struct location from = square_location(square);
    int reach = rules->lengths[rules->ship_count / 2];
    for (int i = 0; i < 4; i++) {
        for (int far = 1; far < reach; far++) {
            struct location at = {from.row + far * steps[i].row,
                                  from.column + far * steps[i].column};
            if (rules_have(rules, at))
                prospects->unfound[square_at(at)] *= (reach + far) / (2.0 * reach);
        }
    }
}

/* Every Nth diagonal, which the shortest ship that is unfound cannot slip through. */
static void favour_lattice(struct prospects *prospects, const struct rules *rules, int start)
{
    int period = 1;
    for (int ship = 0; ship < rules->ship_count; ship++)
        period = prospects->untouched[ship] > 0.5 ? rules->lengths[ship] : period;
    for (int square = 0; square < rules->rows * ROW_STRIDE; square++) {
        struct location at = square_location(square);
        if ((at.row + at.column + start) % period == 0)
            prospects->unfound[square] *= LATTICE_LIKING;
    }
}

static void aim_greedily(struct outlook *outlook, struct rng stream, int count, int *squares)
{
    const struct rules *rules = &outlook->knowledge->rules;
    struct squares taken = outlook->knowledge->fired;
    int start = rng_below(&stream, rules_squares(rules));
    favour_lattice(&outlook->prospects, rules, start);
    for (int i = 0; i < count; i++) {
        squares[i] = best_square(outlook, &taken, start);
        squares_add(&taken, squares[i]);
        discount_around(&outlook->prospects, rules, squares[i]);
    }
}

static void expect_recalled(struct outlook *outlook)
{
    outlook->prospects = (struct prospects){0};
    for (int square = 0; square < SQUARE_LIMIT; square++)
        outlook->prospects.wounded[square] = outlook->beliefs.recalled[square];
}

static void list_prior_weights(uint16_t *weights, const struct habits *habits, int ship)
{
    const struct rules *rules = &habits->rules;
    int count = position_count(rules, ship);
    for (int number = 0; number < count; number++) {
        struct position_classes classes =
            position_classes_of(rules, ship, position_numbered(rules, ship, number));
        double weight =
            MEAN_PRIOR_WEIGHT * count * taste_chance(&habits->tastes[THEORY_USUAL], ship, &classes);
        weights[number] = weight < UINT16_MAX ? (uint16_t)weight : UINT16_MAX;
    }
}

/* The expert copes with any tangle of hits, and can be told of one taste. */
static void aim_by_usual_taste(const struct habits *habits, const struct knowledge *knowledge,
                               struct rng stream, int count, int *squares)
{
    uint16_t weights[MOST_SHIPS][POSITIONS_OF_A_SHIP];
    struct prior prior = {0};
    for (int ship = 0; ship < habits->rules.ship_count; ship++) {
        if (prior.weights[habits->rules.lengths[ship]] != NULL)
            continue;
        list_prior_weights(weights[ship], habits, ship);
        prior.weights[habits->rules.lengths[ship]] = weights[ship];
    }
    expert_aim_with_prior(knowledge, &prior, stream, count, squares);
}

/* False if it knows no better than the expert. */
static bool aim_by_habits(const struct habits *habits, const struct knowledge *knowledge,
                          struct rng stream, int count, int *squares)
{
    struct outlook outlook;
    outlook.knowledge = knowledge;
    leeway_from_shots(&outlook.leeway, knowledge);
    beliefs_blend(&outlook.beliefs, habits, &outlook.leeway);
    if (outlook.beliefs.recall >= LEAST_RECALL) {
        expect_recalled(&outlook);
        aim_greedily(&outlook, stream, count, squares);
        return true;
    }
    if (!habits->spacing.is_usual)
        apply_spacing(&outlook, &habits->spacing);
    else if (outlook.beliefs.novelty < LEAST_NOVELTY)
        return false;
    bool is_tangled =
        !prospects_work_out(&outlook.prospects, knowledge, &outlook.leeway, &outlook.beliefs);
    if (is_tangled && rules_are_equal(&knowledge->rules, &classic_rules))
        return false;
    if (is_tangled)
        aim_by_usual_taste(habits, knowledge, stream, count, squares);
    else if (count == 1 && rules_place_alike(&knowledge->rules, &classic_rules))
        squares[0] = aim_as_planned(&outlook, stream);
    else
        aim_greedily(&outlook, stream, count, squares);
    return true;
}

/* A run of hits is one turn, whose work is bounded as a whole. */
static bool has_time(const struct knowledge *knowledge)
{
    int positions = 0;
    for (int ship = 0; ship < knowledge->rules.ship_count; ship++)
        positions += position_count(&knowledge->rules, ship);
    return knowledge->run * positions < POSITIONS_IN_A_RUN;
}

void adaptive_aim(const struct habits *habits, const struct knowledge *knowledge, struct rng stream,
                  int count, int *squares)
{
    if (habits->games == 0 || !has_time(knowledge) ||
        !aim_by_habits(habits, knowledge, stream, count, squares))
        strategies[STRATEGY_EXPERT].aim(knowledge, stream, count, squares);
}
