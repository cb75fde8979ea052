#include "protocol/strategy/adaptive/beliefs.h"

#include "protocol/strategy/adaptive/taste.h"

#include <string.h>

enum { SYMMETRIES = 8, FLIP_ROWS = 1, FLIP_COLUMNS = 2, TRANSPOSE = 4, SHARE_MEMORY = 12 };
enum { MOST_GAIN = 12, MOST_LOSS = 24, FORGIVENESS = 2, TOLL = 1 }; /* of credit, in one game */

static const double KEPT_IN_EDIT = 0.7; /* the chance that a ship stays where it was */
static const double KEPT_SHIPWISE = 0.8;
static const double LEAST_SHARE = 0.002, LEAST_TRUST = 0.02, MOST_TRUST = 0.99;

/* The chance that some ships lie where they could: clear of the focus, or with one of them on it.
 */
struct mass {
    double clear;
    double on_focus;
};

/* A theory is made of guesses, each of which places the ships independently. */
struct guess {
    enum theory theory;
    double prior;
    struct mass ships[MOST_SHIPS];
    /* What a position's chance is multiplied by, once the other ships are taken into account. */
    struct mass worth[MOST_SHIPS];
};

/* Goes through the guesses twice: to sum the evidence, and then to fill in `beliefs`. */
struct weighing {
    const struct habits *habits;
    const struct leeway *leeway;
    struct blended_beliefs *beliefs;
    double priors[THEORY_COUNT];
    double evidence[THEORY_COUNT]; /* each theory's chance of what is known, times its prior */
    double total;
    struct guess tastes[TASTE_COUNT + 1]; /* the last is uniform */
    double struck[TASTE_COUNT + 1];       /* how many ships each would expect on the hits */
    struct mass anywhere[MOST_SHIPS];     /* the worth of chances that are spread uniformly */
};

static struct mass mass_product(struct mass a, struct mass b)
{
    return (struct mass){a.clear * b.clear, a.clear * b.on_focus + a.on_focus * b.clear};
}

static void mass_add(struct mass *mass, struct position_state state, double chance)
{
    if (state.is_possible)
        *(state.covers_focus ? &mass->on_focus : &mass->clear) += chance;
}

static double mass_for(struct mass worth, struct position_state state)
{
    return !state.is_possible ? 0 : state.covers_focus ? worth.on_focus : worth.clear;
}

static double fitting_part(const struct weighing *weighing, struct mass mass)
{
    return weighing->leeway->focus == NO_SQUARE ? mass.clear : mass.on_focus;
}

static void work_out_worth(const struct weighing *weighing, struct guess *guess)
{
    int ships = weighing->habits->rules.ship_count;
    struct mass before[MOST_SHIPS + 1] = {{guess->prior / weighing->total, 0}};
    for (int ship = 0; ship < ships; ship++)
        before[ship + 1] = mass_product(before[ship], guess->ships[ship]);
    struct mass after = {1, 0};
    for (int ship = ships - 1; ship >= 0; ship--) {
        struct mass others = mass_product(before[ship], after);
        guess->worth[ship] = (struct mass){fitting_part(weighing, others), others.clear};
        after = mass_product(after, guess->ships[ship]);
    }
}

/* True on the second pass, when the guess has its worth and is to be added to the beliefs. */
static bool weigh(struct weighing *weighing, struct guess *guess)
{
    if (weighing->beliefs) {
        work_out_worth(weighing, guess);
        return true;
    }
    struct mass all = {guess->prior, 0};
    for (int ship = 0; ship < weighing->habits->rules.ship_count; ship++)
        all = mass_product(all, guess->ships[ship]);
    weighing->evidence[guess->theory] += fitting_part(weighing, all);
    return false;
}

static void spread_uniformly(struct weighing *weighing, int ship, struct mass worth, double part)
{
    weighing->anywhere[ship].clear += part * worth.clear;
    weighing->anywhere[ship].on_focus += part * worth.on_focus;
}

/* Each ship lies as in one of the fleets with the chance `kept`, and else anywhere. */
static void weigh_fleets(struct weighing *weighing, struct guess *guess, const struct fleet *fleets,
                         int count, double kept)
{
    const struct rules *rules = &weighing->habits->rules;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        struct mass uniform = weighing->tastes[THEORY_UNIFORM].ships[ship];
        guess->ships[ship] = mass_product(uniform, (struct mass){1 - kept, 0});
        for (int i = 0; i < count; i++) {
            int number = number_of_position(rules, ship, fleets[i].positions[ship]);
            mass_add(&guess->ships[ship], weighing->leeway->states[ship][number], kept / count);
        }
    }
    if (!weigh(weighing, guess))
        return;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        spread_uniformly(weighing, ship, guess->worth[ship], 1 - kept);
        for (int i = 0; i < count; i++) {
            int number = number_of_position(rules, ship, fleets[i].positions[ship]);
            weighing->beliefs->weights[ship][number] +=
                (float)(kept / count *
                        mass_for(guess->worth[ship], weighing->leeway->states[ship][number]));
        }
    }
}

static void weigh_edits(struct weighing *weighing, enum theory theory, int games)
{
    struct guess guess = {.theory = theory, .prior = weighing->priors[theory] / games};
    for (int game = 0; game < games; game++)
        weigh_fleets(weighing, &guess, &weighing->habits->fleets[game], 1, KEPT_IN_EDIT);
}

static struct position mirrored(const struct rules *rules, const struct fleet *fleet, int ship,
                                unsigned symmetry)
{
    struct extent at = extent_of_ship(rules, fleet, ship);
    int row = symmetry & FLIP_ROWS ? rules->rows - 1 - at.bottom : at.top;
    int column = symmetry & FLIP_COLUMNS ? rules->columns - 1 - at.right : at.left;
    if (symmetry & TRANSPOSE)
        return position_at(square_at((struct location){column, row}),
                           at.right > at.left ? DOWN : ACROSS);
    return position_at(square_at((struct location){row, column}),
                       at.bottom > at.top ? DOWN : ACROSS);
}

static void add_recalled(struct weighing *weighing, const struct fleet *fleet, double chance)
{
    const struct rules *rules = &weighing->habits->rules;
    weighing->beliefs->recall += chance;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        struct position position = fleet->positions[ship];
        weighing->beliefs->weights[ship][number_of_position(rules, ship, position)] +=
            (float)chance;
        for (int i = 0; i < rules->lengths[ship]; i++)
            weighing->beliefs->recalled[position_square(position, i)] += (float)chance;
    }
}

/* That the fleet is an earlier one, exactly, as seen through a symmetry. */
static void weigh_recall(struct weighing *weighing, enum theory theory, int game, unsigned symmetry,
                         int alternatives)
{
    const struct rules *rules = &weighing->habits->rules;
    struct fleet fleet = {0};
    int hits = 0;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        fleet.positions[ship] = mirrored(rules, &weighing->habits->fleets[game], ship, symmetry);
        struct position_state state =
            weighing->leeway->states[ship][number_of_position(rules, ship, fleet.positions[ship])];
        if (!state.is_possible)
            return;
        hits += state.hits;
    }
    double prior =
        hits == weighing->leeway->hit_count ? weighing->priors[theory] / alternatives : 0;
    if (weighing->beliefs)
        add_recalled(weighing, &fleet, prior / weighing->total);
    else
        weighing->evidence[theory] += prior;
}

static void weigh_sequels(struct weighing *weighing, int games)
{
    const struct fleet *fleets = weighing->habits->fleets;
    int sequels[GAMES_REMEMBERED];
    int count = 0;
    for (int game = 1; game < games; game++) {
        if (fleets_lie_alike(&fleets[game], &fleets[0]))
            sequels[count++] = game - 1;
    }
    for (int i = 0; i < count; i++)
        weigh_recall(weighing, THEORY_SEQUEL, sequels[i], 0, count);
}

static void weigh_memories(struct weighing *weighing)
{
    const struct habits *habits = weighing->habits;
    int games = habits_remembered(habits);
    int symmetries = habits->rules.rows == habits->rules.columns ? SYMMETRIES : TRANSPOSE;
    if (games == 0)
        return;
    weigh_recall(weighing, THEORY_LAST, 0, 0, 1);
    for (int game = 0; game < games; game++) {
        weigh_recall(weighing, THEORY_ANY, game, 0, games);
        for (int symmetry = 1; symmetry < symmetries; symmetry++)
            weigh_recall(weighing, THEORY_MIRRORED, game, (unsigned)symmetry,
                         games * (symmetries - 1));
    }
    weigh_sequels(weighing, games);
    weigh_edits(weighing, THEORY_LAST_EDITED, 1);
    weigh_edits(weighing, THEORY_ANY_EDITED, games);
    struct guess shipwise = {.theory = THEORY_SHIPWISE, .prior = weighing->priors[THEORY_SHIPWISE]};
    weigh_fleets(weighing, &shipwise, habits->fleets, games, KEPT_SHIPWISE);
}

static void measure_tastes(struct weighing *weighing, int ship)
{
    const struct habits *habits = weighing->habits;
    int count = position_count(&habits->rules, ship);
    double on_hits[TASTE_COUNT + 1] = {0};
    for (int number = 0; number < count; number++) {
        struct position_state state = weighing->leeway->states[ship][number];
        if (!state.is_possible)
            continue;
        struct position_classes classes = position_classes_of(
            &habits->rules, ship, position_numbered(&habits->rules, ship, number));
        for (int i = 0; i <= THEORY_UNIFORM; i++) {
            double chance =
                i < TASTE_COUNT ? taste_chance(&habits->tastes[i], ship, &classes) : 1.0 / count;
            mass_add(&weighing->tastes[i].ships[ship], state, chance);
            on_hits[i] += state.hits > 0 ? chance : 0;
        }
    }
    for (int i = 0; i <= THEORY_UNIFORM; i++) {
        struct mass mass = weighing->tastes[i].ships[ship];
        weighing->struck[i] += on_hits[i] > 0 ? on_hits[i] / (mass.clear + mass.on_focus) : 0;
    }
}

/* Also scales the weights clear of the focus to add up to 1, so that those on it say which ship is
 * there. None is left at 0 that is possible. */
static void blend_tastes(struct weighing *weighing, int ship)
{
    const struct habits *habits = weighing->habits;
    const struct position_state *states = weighing->leeway->states[ship];
    float *weights = weighing->beliefs->weights[ship];
    int count = position_count(&habits->rules, ship);
    struct mass sum = {0};
    for (int number = 0; number < count; number++) {
        if (!states[number].is_possible)
            continue;
        struct position_classes classes = position_classes_of(
            &habits->rules, ship, position_numbered(&habits->rules, ship, number));
        double weight = 1e-12 + mass_for(weighing->anywhere[ship], states[number]) / count;
        for (int i = 0; i < TASTE_COUNT; i++)
            weight += taste_chance(&habits->tastes[i], ship, &classes) *
                      mass_for(weighing->tastes[i].worth[ship], states[number]);
        weights[number] += (float)weight;
        mass_add(&sum, states[number], weights[number]);
    }
    for (int number = 0; number < count; number++) {
        if (states[number].is_possible && !states[number].covers_focus)
            weights[number] = (float)(weights[number] / sum.clear);
    }
}

/* Where no sinking is told, all but the focus would go uncounted, and the misses around them would
 * refute the very taste that found them. So each ship's worth of hits counts once more. */
static double credit_for_hits(const struct weighing *weighing, int taste)
{
    const struct rules *rules = &weighing->habits->rules;
    int ships = weighing->leeway->hit_count * rules->ship_count / rules_fleet_squares(rules);
    double factor = 1;
    for (int i = 0; i < ships && rules->tell == TELL_HIT && weighing->struck[THEORY_UNIFORM] > 0;
         i++)
        factor *= weighing->struck[taste] / weighing->struck[THEORY_UNIFORM];
    return factor;
}

/* What is not trusted goes to the uniform theory. */
static void sum_evidence(struct weighing *weighing, double trust)
{
    const struct habits *habits = weighing->habits;
    for (int theory = 0; theory < THEORY_COUNT; theory++)
        weighing->priors[theory] =
            trust * (LEAST_SHARE / THEORY_COUNT + (double)habits->shares[theory] / WHOLE_SHARE);
    weighing->priors[THEORY_UNIFORM] += 1 - trust;
    for (int ship = 0; ship < habits->rules.ship_count; ship++)
        measure_tastes(weighing, ship);
    for (int i = 0; i <= THEORY_UNIFORM; i++) {
        weighing->tastes[i].theory = (enum theory)i;
        weighing->tastes[i].prior = weighing->priors[i] * credit_for_hits(weighing, i);
        weigh(weighing, &weighing->tastes[i]);
    }
    weigh_memories(weighing);
    for (int theory = 0; theory < THEORY_COUNT; theory++)
        weighing->total += weighing->evidence[theory];
}

static double trust_in_play(const struct habits *habits)
{
    return habits->credit < 0 ? LEAST_TRUST : (double)habits->trust / WHOLE_SHARE;
}

void beliefs_blend(struct blended_beliefs *beliefs, const struct habits *habits,
                   const struct leeway *leeway)
{
    const struct rules *rules = &habits->rules;
    struct weighing weighing = {.habits = habits, .leeway = leeway};
    sum_evidence(&weighing, trust_in_play(habits));
    for (int ship = 0; ship < rules->ship_count; ship++)
        memset(beliefs->weights[ship], 0, (size_t)position_count(rules, ship) * sizeof(float));
    memset(beliefs->recalled, 0, sizeof beliefs->recalled);
    beliefs->recall = beliefs->novelty = 0;
    if (weighing.total <= 0)
        return;
    weighing.beliefs = beliefs;
    for (int i = 0; i < THEORY_COUNT; i++) {
        if (i < TASTE_COUNT ? !habits->tastes[i].is_flat : i != THEORY_UNIFORM)
            beliefs->novelty += weighing.evidence[i] / weighing.total;
    }
    for (int i = 0; i <= THEORY_UNIFORM; i++)
        work_out_worth(&weighing, &weighing.tastes[i]);
    weigh_memories(&weighing);
    for (int ship = 0; ship < rules->ship_count; ship++) {
        spread_uniformly(&weighing, ship, weighing.tastes[THEORY_UNIFORM].worth[ship], 1);
        blend_tastes(&weighing, ship);
    }
}

static uint16_t as_share(double part)
{
    return (uint16_t)(part * WHOLE_SHARE + 0.5);
}

/* By Bayes' rule, but never so sure that a change of ways would go unnoticed. */
static void revise_trust(struct habits *habits, double likelihood_ratio)
{
    double trusting = habits->trust * likelihood_ratio;
    double trust = trusting / (trusting + WHOLE_SHARE - habits->trust + 1e-9);
    habits->trust = as_share(LEAST_TRUST + (MOST_TRUST - LEAST_TRUST) * trust);
}

/* Its logarithm, within what one game may gain or lose. */
static int in_quarter_bits(double ratio)
{
    int quarters = -MOST_LOSS;
    double mark = 1.09 / (1U << MOST_LOSS / 4);
    for (; quarters < MOST_GAIN && ratio > mark; quarters++)
        mark *= 1.1892;
    return quarters;
}

/* Trust alone can be played with: shown a habit until it believes, and then struck. So only the
 * games that were played in trust earn credit, less a toll for being the more predictable, and a
 * debt is forgiven slowly. */
static void revise_credit(struct habits *habits, double likelihood_ratio)
{
    int gain = in_quarter_bits(likelihood_ratio);
    if (habits->credit < 0)
        gain = gain > 0 ? FORGIVENESS : 0;
    else if (habits->trust < WHOLE_SHARE / 4)
        gain = 0;
    else
        gain -= TOLL;
    habits->credit = (int16_t)lesser_of(habits->credit + gain, MOST_CREDIT);
}

void beliefs_revise(struct habits *habits, const struct fleet *fleet)
{
    struct leeway leeway;
    leeway_from_fleet(&leeway, &habits->rules, fleet);
    struct weighing weighing = {.habits = habits, .leeway = &leeway};
    sum_evidence(&weighing, 1);
    double uniform = weighing.evidence[THEORY_UNIFORM] / weighing.priors[THEORY_UNIFORM];
    revise_credit(habits, weighing.total / uniform);
    revise_trust(habits, weighing.total / uniform);
    double rate = 1.0 / (lesser_of(habits->games, SHARE_MEMORY) / 2.0 + 2);
    for (int i = 0; i < THEORY_COUNT; i++)
        habits->shares[i] = as_share((1 - rate) * habits->shares[i] / WHOLE_SHARE +
                                     rate * weighing.evidence[i] / weighing.total);
}
