/* How `adaptive` shoots. It has several theories of how the player's next fleet comes about. Before
 * each shot it weighs them by Bayes' rule, against the answers so far, and blends them into one
 * weight for each position of each ship. The engine takes those weights as its prior.
 *
 * To keep that cheap, the ships are taken one at a time, and only one hit has to be explained: the
 * oldest that is not on a sunk ship. It is called the focus. */
#include "protocol/strategy/learning.h"

/* ---- What is known of the fleet ---- */

struct evidence {
    struct lines possible[MOST_SHIPS]; /* where each ship could start, taken alone */
    struct lines hits;
    struct lines focus; /* one square, or none */
    bool has_focus;
    int hit_count;
};

static void gather_evidence(struct evidence *evidence, const struct knowledge *knowledge)
{
    struct clues clues;
    struct squares hits = {{0}}, maybe_sunk = {{0}}, focus = {{0}};
    clues_gather(&clues, knowledge);
    clues_list_positions(&clues, evidence->possible);
    for (uint32_t sunk = clues.located & ~clues.afloat; sunk != 0;) {
        struct squares reach = clues_reach(&clues, take_lowest(&sunk));
        squares_join(&maybe_sunk, &reach);
    }
    evidence->has_focus = false;
    for (int i = 0; i < knowledge->hit_count; i++) {
        int square = knowledge->hits[i].square;
        squares_add(&hits, square);
        if (!evidence->has_focus && !squares_has(&maybe_sunk, square)) {
            squares_add(&focus, square);
            evidence->has_focus = true;
        }
    }
    evidence->hits = squares_by_line(&hits);
    evidence->focus = squares_by_line(&focus);
    evidence->hit_count = knowledge->hit_count;
}

static struct segment segment_of_ship(const struct rules *rules, const struct fleet *fleet,
                                      int ship)
{
    return segment_of(fleet->positions[ship], rules->lengths[ship]);
}

static bool is_possible(const struct evidence *evidence, int ship, struct segment segment)
{
    return evidence->possible[ship].on[segment.line] & offsets_from(segment.start, 1);
}

/* The offsets at which a segment covers a set. */
static uint32_t covered(const struct lines *set, struct segment segment)
{
    return set->on[segment.line] & offsets_from(segment.start, segment.length);
}

/* ---- Weighing the theories ---- */

/* A chance in two parts: with no ship on the focus, and with one on it. */
struct split {
    double off_focus;
    double on_focus;
};

/* A theory is made of one or more guesses, each of which places the ships independently. */
struct guess {
    enum theory theory;
    double prior;
    struct split ships[MOST_SHIPS]; /* the chance that it puts each ship where that could be */
    /* What turns the chance that it gives a position into the chance that both the guess and the
     * position are right, given the evidence. */
    struct split factors[MOST_SHIPS];
};

/* What all the theories together say of the fleet. */
struct blend {
    struct prior prior;
    double novelty;               /* the chance of a theory that differs from the uniform one */
    double repeat;                /* the chance that it is an earlier fleet, perhaps mirrored */
    float repeated[SQUARE_LIMIT]; /* the chance that it is, and has a ship on each square */
};

/* The guesses are gone through twice. The first pass sums their support. The second has a `blend`,
 * and adds each guess to it. */
struct weighing {
    const struct habits *habits;
    const struct evidence *evidence;
    struct blend *blend;
    double priors[THEORY_COUNT];
    double support[THEORY_COUNT]; /* each theory's prior times its chance of giving the evidence */
    double total_support;
    struct guess preferences[PREFERENCE_COUNT + 1]; /* the last is the uniform theory */
    double ships_hit[PREFERENCE_COUNT + 1];         /* how many each of those puts on the hits */
    struct split anywhere[MOST_SHIPS]; /* the factors of all the chances that are spread evenly */
};

/* For two sets of ships together. Only one ship can be on the focus. */
static struct split split_product(struct split one, struct split other)
{
    return (struct split){one.off_focus * other.off_focus,
                          one.off_focus * other.on_focus + one.on_focus * other.off_focus};
}

/* The part of a split that a position belongs to. */
static double *part_for(struct split *split, const struct evidence *evidence,
                        struct segment segment)
{
    return covered(&evidence->focus, segment) ? &split->on_focus : &split->off_focus;
}

/* The part of a whole fleet's chance that agrees with the evidence. */
static double agreeing_part(const struct weighing *weighing, struct split split)
{
    return weighing->evidence->has_focus ? split.on_focus : split.off_focus;
}

static void add_support(struct weighing *weighing, const struct guess *guess)
{
    struct split all = {guess->prior, 0};
    for (int ship = 0; ship < weighing->habits->rules.ship_count; ship++)
        all = split_product(all, guess->ships[ship]);
    weighing->support[guess->theory] += agreeing_part(weighing, all);
}

/* A ship's factors are the product over all the other ships: those before it, and those after. */
static void work_out_factors(const struct weighing *weighing, struct guess *guess)
{
    int ships = weighing->habits->rules.ship_count;
    struct split before[MOST_SHIPS + 1] = {{guess->prior / weighing->total_support, 0}};
    for (int ship = 0; ship < ships; ship++)
        before[ship + 1] = split_product(before[ship], guess->ships[ship]);
    struct split after = {1, 0};
    for (int ship = ships - 1; ship >= 0; ship--) {
        struct split others = split_product(before[ship], after);
        guess->factors[ship] = (struct split){agreeing_part(weighing, others), others.off_focus};
        after = split_product(after, guess->ships[ship]);
    }
}

static void spread_evenly(struct weighing *weighing, int ship, struct split factors, double chance)
{
    weighing->anywhere[ship].off_focus += chance * factors.off_focus;
    weighing->anywhere[ship].on_focus += chance * factors.on_focus;
}

static void add_weight(struct blend *blend, int ship, struct segment segment, double weight)
{
    blend->prior.weights[ship][segment.line][segment.start] += (float)weight;
}

/* ---- The theories that go by earlier fleets ---- */

/* The chance that a ship stays where it was, in an edited fleet and in THEORY_SHIPWISE. */
static const double KEPT_IN_EDIT = 0.7, KEPT_SHIPWISE = 0.8;

/* The guess that each ship lies as in one of `fleets` with the chance `kept`, and else anywhere. */
static void weigh_kept_ships(struct weighing *weighing, struct guess *guess,
                             const struct fleet *fleets, int count, double kept)
{
    const struct rules *rules = &weighing->habits->rules;
    const struct evidence *evidence = weighing->evidence;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        struct split uniform = weighing->preferences[THEORY_UNIFORM].ships[ship];
        guess->ships[ship] = split_product(uniform, (struct split){1 - kept, 0});
        for (int i = 0; i < count; i++) {
            struct segment segment = segment_of_ship(rules, &fleets[i], ship);
            if (is_possible(evidence, ship, segment))
                *part_for(&guess->ships[ship], evidence, segment) += kept / count;
        }
    }
    if (!weighing->blend) {
        add_support(weighing, guess);
        return;
    }
    work_out_factors(weighing, guess);
    for (int ship = 0; ship < rules->ship_count; ship++) {
        spread_evenly(weighing, ship, guess->factors[ship], 1 - kept);
        for (int i = 0; i < count; i++) {
            struct segment segment = segment_of_ship(rules, &fleets[i], ship);
            add_weight(weighing->blend, ship, segment,
                       kept / count * *part_for(&guess->factors[ship], evidence, segment));
        }
    }
}

static void weigh_edits(struct weighing *weighing, enum theory theory, int games)
{
    struct guess guess = {.theory = theory, .prior = weighing->priors[theory] / games};
    for (int game = 0; game < games; game++)
        weigh_kept_ships(weighing, &guess, &weighing->habits->fleets[game], 1, KEPT_IN_EDIT);
}

/* A symmetry of the board is a set of these. */
enum { FLIP_ROWS = 1, FLIP_COLUMNS = 2, TRANSPOSE = 4, SYMMETRIES = 8 };

static struct segment mirrored(const struct rules *rules, const struct fleet *fleet, int ship,
                               unsigned symmetry)
{
    struct rectangle at = rectangle_of_ship(rules, fleet, ship);
    int row = symmetry & FLIP_ROWS ? rules->rows - 1 - at.bottom : at.top;
    int column = symmetry & FLIP_COLUMNS ? rules->columns - 1 - at.right : at.left;
    bool is_down = symmetry & TRANSPOSE ? at.right > at.left : at.bottom > at.top;
    int bow = square_at(symmetry & TRANSPOSE ? (struct location){column, row}
                                             : (struct location){row, column});
    return segment_of(position_at(bow, is_down ? DOWN : ACROSS), rules->lengths[ship]);
}

/* The guess that the fleet is exactly that of an earlier game, seen through a symmetry. It is one
 * of so many equally likely `guesses` of its theory. */
static void weigh_repeat(struct weighing *weighing, enum theory theory, int game, unsigned symmetry,
                         int guesses)
{
    const struct rules *rules = &weighing->habits->rules;
    struct segment segments[MOST_SHIPS];
    int ships = rules->ship_count, hits = 0;
    for (int ship = 0; ship < ships; ship++) {
        segments[ship] = mirrored(rules, &weighing->habits->fleets[game], ship, symmetry);
        if (!is_possible(weighing->evidence, ship, segments[ship]))
            return;
        hits += __builtin_popcount(covered(&weighing->evidence->hits, segments[ship]));
    }
    if (hits != weighing->evidence->hit_count)
        return;
    if (!weighing->blend) {
        weighing->support[theory] += weighing->priors[theory] / guesses;
        return;
    }
    double chance = weighing->priors[theory] / guesses / weighing->total_support;
    weighing->blend->repeat += chance;
    for (int ship = 0; ship < ships; ship++) {
        add_weight(weighing->blend, ship, segments[ship], chance);
        add_along(weighing->blend->repeated, segments[ship], (float)chance);
    }
}

static void weigh_sequels(struct weighing *weighing, int games)
{
    const struct fleet *fleets = weighing->habits->fleets;
    int sequels[GAMES_REMEMBERED];
    int count = 0;
    for (int game = 1; game < games; game++) {
        if (fleets_are_equal(&fleets[game], &fleets[0]))
            sequels[count++] = game - 1;
    }
    for (int i = 0; i < count; i++)
        weigh_repeat(weighing, THEORY_SEQUEL, sequels[i], 0, count);
}

static void weigh_earlier_fleets(struct weighing *weighing)
{
    const struct habits *habits = weighing->habits;
    int games = habits_remembered(habits);
    int symmetries = habits->rules.rows == habits->rules.columns ? SYMMETRIES : TRANSPOSE;
    weigh_repeat(weighing, THEORY_LAST, 0, 0, 1);
    for (int game = 0; game < games; game++) {
        weigh_repeat(weighing, THEORY_ANY, game, 0, games);
        for (int symmetry = 1; symmetry < symmetries; symmetry++)
            weigh_repeat(weighing, THEORY_MIRRORED, game, (unsigned)symmetry,
                         games * (symmetries - 1));
    }
    weigh_sequels(weighing, games);
    weigh_edits(weighing, THEORY_LAST_EDITED, 1);
    weigh_edits(weighing, THEORY_ANY_EDITED, games);
    struct guess shipwise = {.theory = THEORY_SHIPWISE, .prior = weighing->priors[THEORY_SHIPWISE]};
    weigh_kept_ships(weighing, &shipwise, habits->fleets, games, KEPT_SHIPWISE);
}

/* ---- The theories that go by preferences ---- */

/* Fills in the chance that each preference gives a position. */
static void chances_by_preference(const struct habits *habits, int ship, struct segment segment,
                                  double chances[PREFERENCE_COUNT])
{
    struct position_classes classes =
        position_classes_of(&habits->rules, ship, segment_position(segment));
    for (int i = 0; i < PREFERENCE_COUNT; i++)
        chances[i] = preference_chance(&habits->preferences[i], ship, &classes);
}

/* Sums what each preference, and the uniform theory, gives the positions that a ship could have. */
static void sum_preferences(struct weighing *weighing, int ship)
{
    const struct evidence *evidence = weighing->evidence;
    const struct rules *rules = &weighing->habits->rules;
    double chances[PREFERENCE_COUNT + 1], on_hits[PREFERENCE_COUNT + 1] = {0};
    chances[THEORY_UNIFORM] = 1.0 / position_count(rules, ship);
    for (int line = 0; line < LINE_COUNT; line++) {
        for (uint32_t starts = evidence->possible[ship].on[line]; starts != 0;) {
            struct segment segment = {line, take_lowest(&starts), rules->lengths[ship]};
            chances_by_preference(weighing->habits, ship, segment, chances);
            for (int i = 0; i <= THEORY_UNIFORM; i++) {
                *part_for(&weighing->preferences[i].ships[ship], evidence, segment) += chances[i];
                on_hits[i] += covered(&evidence->hits, segment) ? chances[i] : 0;
            }
        }
    }
    for (int i = 0; i <= THEORY_UNIFORM; i++) {
        struct split sum = weighing->preferences[i].ships[ship];
        weighing->ships_hit[i] += on_hits[i] > 0 ? on_hits[i] / (sum.off_focus + sum.on_focus) : 0;
    }
}

/* If sinkings are not told, the focus never moves on. The later hits would then count for nothing,
 * while the misses around them would count against the very preference that found them. To make up
 * for that, each ship's worth of hits counts for a preference as much as it foresaw the hits. */
static double bonus_for_hits(const struct weighing *weighing, int preference)
{
    const struct rules *rules = &weighing->habits->rules;
    int ships = weighing->evidence->hit_count * rules->ship_count / rules_fleet_squares(rules);
    double bonus = 1, by_chance = weighing->ships_hit[THEORY_UNIFORM];
    for (int i = 0; i < ships && rules->tell == TELL_HIT && by_chance > 0; i++)
        bonus *= weighing->ships_hit[preference] / by_chance;
    return bonus;
}

/* Adds the preferences, and all that is spread evenly, to a ship's weights. Returns the sum of the
 * weights that are then off the focus. */
static double blend_preferences(struct weighing *weighing, int ship)
{
    const struct evidence *evidence = weighing->evidence;
    const struct rules *rules = &weighing->habits->rules;
    double chances[PREFERENCE_COUNT], evenly = 1.0 / position_count(rules, ship);
    struct split sum = {0};
    for (int line = 0; line < LINE_COUNT; line++) {
        for (uint32_t starts = evidence->possible[ship].on[line]; starts != 0;) {
            struct segment segment = {line, take_lowest(&starts), rules->lengths[ship]};
            double weight =
                1e-12 + evenly * *part_for(&weighing->anywhere[ship], evidence, segment);
            chances_by_preference(weighing->habits, ship, segment, chances);
            for (int i = 0; i < PREFERENCE_COUNT; i++)
                weight += chances[i] *
                          *part_for(&weighing->preferences[i].factors[ship], evidence, segment);
            add_weight(weighing->blend, ship, segment, weight);
            *part_for(&sum, evidence, segment) +=
                weighing->blend->prior.weights[ship][line][segment.start];
        }
    }
    return sum.off_focus;
}

/* ---- All the theories together ---- */

static const double LEAST_SHARE = 0.002, LEAST_TRUST = 0.02, MOST_TRUST = 0.99;

/* The first pass. The part of the prior that is not trusted goes to the uniform theory. */
static void sum_support(struct weighing *weighing, double trust)
{
    const struct habits *habits = weighing->habits;
    for (int theory = 0; theory < THEORY_COUNT; theory++)
        weighing->priors[theory] =
            trust * (LEAST_SHARE / THEORY_COUNT + (double)habits->shares[theory] / WHOLE_SHARE);
    weighing->priors[THEORY_UNIFORM] += 1 - trust;
    for (int ship = 0; ship < habits->rules.ship_count; ship++)
        sum_preferences(weighing, ship);
    for (int i = 0; i <= THEORY_UNIFORM; i++) {
        weighing->preferences[i].theory = (enum theory)i;
        weighing->preferences[i].prior = weighing->priors[i] * bonus_for_hits(weighing, i);
        add_support(weighing, &weighing->preferences[i]);
    }
    weigh_earlier_fleets(weighing);
    for (int theory = 0; theory < THEORY_COUNT; theory++)
        weighing->total_support += weighing->support[theory];
}

/* The engine weighs each wounded ship against its being untouched. So with a ship's weights off the
 * focus scaled to add up to 1, those on the focus tell it which ship is likely to be there. */
static void scale_off_focus(struct blend *blend, const struct evidence *evidence, int ship,
                            int length, double sum)
{
    for (int line = 0; line < LINE_COUNT; line++) {
        uint32_t on_focus = starts_meeting(evidence->focus.on[line], length);
        for (uint32_t starts = evidence->possible[ship].on[line] & ~on_focus; starts != 0;)
            blend->prior.weights[ship][line][take_lowest(&starts)] /= (float)sum;
    }
}

/* Returns false if no theory can explain the evidence. */
static bool blend_theories(struct blend *blend, const struct habits *habits,
                           const struct evidence *evidence)
{
    const struct rules *rules = &habits->rules;
    struct weighing weighing = {.habits = habits, .evidence = evidence};
    sum_support(&weighing, habits->credit < 0 ? LEAST_TRUST : (double)habits->trust / WHOLE_SHARE);
    if (weighing.total_support <= 0)
        return false;
    memset(blend->prior.weights, 0, rules->ship_count * sizeof *blend->prior.weights);
    memset(blend->repeated, 0, sizeof blend->repeated);
    blend->repeat = blend->novelty = 0;
    weighing.blend = blend;
    for (int i = 0; i < THEORY_COUNT; i++) {
        if (i < PREFERENCE_COUNT ? !habits->preferences[i].is_flat : i != THEORY_UNIFORM)
            blend->novelty += weighing.support[i] / weighing.total_support;
    }
    for (int i = 0; i <= THEORY_UNIFORM; i++)
        work_out_factors(&weighing, &weighing.preferences[i]);
    weigh_earlier_fleets(&weighing);
    for (int ship = 0; ship < rules->ship_count; ship++) {
        spread_evenly(&weighing, ship, weighing.preferences[THEORY_UNIFORM].factors[ship], 1);
        double sum = blend_preferences(&weighing, ship);
        scale_off_focus(blend, evidence, ship, rules->lengths[ship], sum);
    }
    return true;
}

/* ---- Shooting ---- */

/* How near a position comes to the hits that it does not cover. */
static enum contact contact_with_hits(const struct lines *hits, struct segment segment)
{
    uint32_t own = offsets_from(segment.start, segment.length);
    uint32_t ends = (own << 1U | own >> 1U) & ~own;
    uint32_t alongside = hits->on[segment.line - 1] | hits->on[segment.line + 1];
    if ((hits->on[segment.line] & ends) | (alongside & own))
        return CONTACT_SIDE;
    return alongside & ends ? CONTACT_CORNER : CONTACT_NONE;
}

/* Weighs each position by how it lies to the hits so far, as the player's spacing suggests. */
static void apply_spacing(struct prior *prior, const struct spacing *spacing,
                          const struct knowledge *knowledge, const struct evidence *evidence)
{
    struct rectangle hits = {LARGEST_SIDE, LARGEST_SIDE, 0, 0};
    for (int i = 0; i < knowledge->hit_count; i++)
        hits =
            rectangle_around(hits, rectangle_of(position_at(knowledge->hits[i].square, ACROSS), 1));
    for (int ship = 0; ship < knowledge->rules.ship_count; ship++) {
        for (int line = 0; line < LINE_COUNT; line++) {
            for (uint32_t starts = evidence->possible[ship].on[line]; starts != 0;) {
                struct segment segment = {line, take_lowest(&starts),
                                          knowledge->rules.lengths[ship]};
                struct rectangle at = rectangle_of(segment_position(segment), segment.length);
                prior->weights[ship][line][segment.start] *=
                    spacing->by_contact[contact_with_hits(&evidence->hits, segment)] *
                    spacing->by_span[rectangle_span(rectangle_around(hits, at))];
            }
        }
    }
}

/* Takes the squares where a repeated fleet is likeliest to have a ship. The seed decides ties. */
static void aim_at_repeat(const struct blend *blend, const struct knowledge *knowledge,
                          struct rng stream, int count, int *squares)
{
    const struct rules *rules = &knowledge->rules;
    struct squares taken = knowledge->fired;
    int first = rng_below(&stream, rules_squares(rules));
    for (int shot = 0; shot < count; shot++) {
        int best = NO_SQUARE;
        for (int i = 0; i < rules_squares(rules); i++) {
            int square = rules_square_numbered(rules, (first + i) % rules_squares(rules));
            if (!squares_has(&taken, square) &&
                (best == NO_SQUARE || blend->repeated[square] > blend->repeated[best]))
                best = square;
        }
        squares[shot] = best;
        squares_add(&taken, best);
    }
}

/* How sure it must be to fire at a repeated fleet, and to leave `expert`'s way at all. */
static const double LEAST_REPEAT = 0.4, LEAST_NOVELTY = 0.25;

/* Returns false, and chooses nothing, if it knows no better than `expert`. But a player who has
 * been placing against it could dodge `expert`'s search too. So while its credit is negative it
 * always gives the planner a prior, however flat, because the search is then harder to predict. */
static bool aim_by_habits(const struct habits *habits, const struct knowledge *knowledge,
                          struct rng stream, int count, int *squares)
{
    struct evidence evidence;
    struct blend blend;
    gather_evidence(&evidence, knowledge);
    if (!blend_theories(&blend, habits, &evidence))
        return false;
    if (blend.repeat >= LEAST_REPEAT) {
        aim_at_repeat(&blend, knowledge, stream, count, squares);
        return true;
    }
    if (!habits->spacing.is_usual)
        apply_spacing(&blend.prior, &habits->spacing, knowledge, &evidence);
    else if (blend.novelty < LEAST_NOVELTY && habits->credit >= 0)
        return false;
    planner_aim(knowledge, &blend.prior, stream, count, squares);
    return true;
}

/* A run of hits is worked out within one command, so it may weigh only so many positions in all. */
enum { POSITIONS_IN_A_RUN = 16000 };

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

/* ---- Learning from a finished game ---- */

/* The shares follow about this many of the latest games. */
enum { SHARE_MEMORY = 12 };

/* Amounts of credit, for one game. */
enum { MOST_GAIN = 12, MOST_LOSS = 24, FORGIVENESS = 2, TOLL = 1 };

static uint16_t as_share(double part)
{
    return (uint16_t)(part * WHOLE_SHARE + 0.5);
}

/* Trust moves by Bayes' rule, but is never so sure that a change of habit would go unnoticed. */
static void revise_trust(struct habits *habits, double likelihood_ratio)
{
    double trusting = habits->trust * likelihood_ratio;
    double trust = trusting / (trusting + WHOLE_SHARE - habits->trust + 1e-9);
    habits->trust = as_share(LEAST_TRUST + (MOST_TRUST - LEAST_TRUST) * trust);
}

/* The logarithm of a ratio, limited to what one game may gain or lose. */
static int in_quarter_bits(double ratio)
{
    int quarters = -MOST_LOSS;
    double mark = 1.09 / (1U << MOST_LOSS / 4);
    for (; quarters < MOST_GAIN && ratio > mark; quarters++)
        mark *= 1.1892;
    return quarters;
}

/* A player could show a habit until it is trusted, and then place against it. So the games that
 * were played in trust also gain or lose credit, by how well the theories did, less a toll because
 * trust makes the search easier to predict. While the credit is negative, the theories are hardly
 * trusted in play, and each game that they would have got right forgives a little of the debt. */
static void revise_credit(struct habits *habits, double likelihood_ratio)
{
    int gain = in_quarter_bits(likelihood_ratio);
    if (habits->credit < 0)
        gain = gain > 0 ? FORGIVENESS : 0;
    else if (habits->trust < WHOLE_SHARE / 4)
        gain = 0;
    else
        gain -= TOLL;
    habits->credit = (int16_t)lesser(habits->credit + gain, MOST_CREDIT);
}

void theories_revise(struct habits *habits, const struct fleet *fleet)
{
    struct evidence evidence = {0};
    for (int ship = 0; ship < habits->rules.ship_count; ship++) {
        struct segment segment = segment_of_ship(&habits->rules, fleet, ship);
        evidence.possible[ship].on[segment.line] = offsets_from(segment.start, 1);
    }
    struct weighing weighing = {.habits = habits, .evidence = &evidence};
    sum_support(&weighing, 1);
    double by_chance = weighing.support[THEORY_UNIFORM] / weighing.priors[THEORY_UNIFORM];
    revise_credit(habits, weighing.total_support / by_chance);
    revise_trust(habits, weighing.total_support / by_chance);
    double rate = 1.0 / (lesser(habits->games, SHARE_MEMORY) / 2.0 + 2);
    for (int i = 0; i < THEORY_COUNT; i++)
        habits->shares[i] = as_share((1 - rate) * habits->shares[i] / WHOLE_SHARE +
                                     rate * weighing.support[i] / weighing.total_support);
}
