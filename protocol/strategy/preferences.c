/* What the remembered fleets show of a player: which kinds of position they like, such as near the
 * rim or lying across, and how closely they set their ships. */
#include "protocol/strategy/learning.h"

/* ---- The features of a position ---- */

/* The first three are coarse, and only those decide whether two fleets resemble each other. */
enum {
    RIM,          /* how far it is from the rim */
    HEADING,      /* across or down */
    ZONE,         /* the ninth of the board that its middle is in */
    MARGINS,      /* how far its side and its end are from the rim */
    ROW,          /* the row of its end that is nearer the middle of the board */
    COLUMN,       /* the column of that end */
    LINE,         /* the row or column that it lies along */
    SHIP_HEADING, /* the heading, for each ship apart */
    SHIP_QUARTER, /* the quarter of the board, for each ship apart */
    DEPTH,        /* how far inland its two ends are, together */
};
enum { COARSE_FEATURES = ZONE + 1, MOST_ROUNDS = 4, RECENT_GAMES = 6, BANDS = 26 };

/* The classes of all the features are numbered in one run. */
static const int first_class[POSITION_FEATURES + 1] = {
    0, 4, 6, 15, 31, 31 + BANDS, 31 + 2 * BANDS, 135, 165, 225, POSITION_CLASSES};

/* Squares that are three or more steps from the rim count alike. */
static int steps_inland(int place, int line)
{
    return lesser(lesser(place, line - 1 - place), 3);
}

struct position_classes position_classes_of(const struct rules *rules, int ship,
                                            struct position position)
{
    struct rectangle at = rectangle_of(position, rules->lengths[ship]);
    int down = position_heading(position) == DOWN;
    int row_margin = lesser(rows_from_rim(rules, at), 3);
    int column_margin = lesser(columns_from_rim(rules, at), 3);
    int twice_row = at.top + at.bottom + 1;
    int twice_column = at.left + at.right + 1;
    struct position_classes classes = {{
        [RIM] = lesser(row_margin, column_margin),
        [HEADING] = down,
        [ZONE] = 3 * (3 * twice_row / (2 * rules->rows)) + 3 * twice_column / (2 * rules->columns),
        [MARGINS] = down ? 4 * column_margin + row_margin : 4 * row_margin + column_margin,
        [ROW] = twice_row > rules->rows ? at.top : at.bottom,
        [COLUMN] = twice_column > rules->columns ? at.left : at.right,
        [LINE] = down ? LARGEST_SIDE + at.left : at.top,
        [SHIP_HEADING] = 2 * ship + down,
        [SHIP_QUARTER] = 4 * ship + 2 * (twice_row > rules->rows) + (twice_column > rules->columns),
        [DEPTH] = steps_inland(at.top, rules->rows) + steps_inland(at.bottom, rules->rows) +
                  steps_inland(at.left, rules->columns) + steps_inland(at.right, rules->columns),
    }};
    for (int feature = 0; feature < POSITION_FEATURES; feature++)
        classes.of[feature] += first_class[feature];
    return classes;
}

/* ---- Fitting a preference ----
 *
 * A preference starts flat. In each round, the feature whose counts differ most clearly from what
 * the preference expects is corrected, until chance could explain what differences are left. */

/* A feature is corrected if its chi-square is more standard deviations above chance than the square
 * root of this. */
static const double CLEARNESS = 10;

/* How many ships are in each class. */
struct class_counts {
    double of[POSITION_CLASSES];
};

static void count_fleet(struct class_counts *counts, const struct habits *habits, int game)
{
    for (int ship = 0; ship < habits->rules.ship_count; ship++) {
        struct position_classes classes =
            position_classes_of(&habits->rules, ship, habits->fleets[game].positions[ship]);
        for (int feature = 0; feature < POSITION_FEATURES; feature++)
            counts->of[classes.of[feature]] += 1;
    }
}

/* Scales one ship's chances so that they add up to 1, and adds to `expected` how often the ship
 * should then be in each class in so many games. */
static void expect_ship(struct preference *preference, const struct rules *rules, int ship,
                        int games, struct class_counts *expected)
{
    struct class_counts sums = {{0}};
    double total = 0;
    preference->scales[ship] = 1;
    for (int number = position_count(rules, ship) - 1; number >= 0; number--) {
        struct position_classes classes =
            position_classes_of(rules, ship, position_numbered(rules, ship, number));
        double chance = preference_chance(preference, ship, &classes);
        total += chance;
        for (int feature = 0; feature < POSITION_FEATURES; feature++)
            sums.of[classes.of[feature]] += chance;
    }
    preference->scales[ship] = total > 0 ? (float)(1 / total) : 0;
    for (int i = 0; i < POSITION_CLASSES; i++)
        expected->of[i] += games * sums.of[i] * preference->scales[ship];
}

struct misfit {
    int feature;
    double clearness;
    double doubt; /* ships to add to each class, seen and expected, so as not to fit noise */
};

static struct misfit misfit_of(int feature, const struct class_counts *seen,
                               const struct class_counts *expected)
{
    double chi_square = 0;
    double ships = 0;
    int freedom = -1;
    for (int i = first_class[feature]; i < first_class[feature + 1]; i++) {
        double gap = seen->of[i] - expected->of[i];
        chi_square += gap * gap / (expected->of[i] + 0.25);
        ships += seen->of[i];
        freedom += expected->of[i] > 0;
    }
    double excess = chi_square - freedom;
    if (freedom < 1 || excess <= 0)
        return (struct misfit){feature, 0, 0};
    return (struct misfit){feature, excess * excess / (2 * freedom),
                           ships / (freedom + 1) * freedom / excess};
}

/* Corrects the feature that fits worst. Returns false if chance could explain even that one. */
static bool correct(struct preference *preference, const struct class_counts *seen,
                    const struct class_counts *expected)
{
    struct misfit worst = {0};
    for (int feature = 0; feature < POSITION_FEATURES; feature++) {
        struct misfit misfit = misfit_of(feature, seen, expected);
        worst = misfit.clearness > worst.clearness ? misfit : worst;
    }
    if (worst.clearness < CLEARNESS)
        return false;
    for (int i = first_class[worst.feature]; i < first_class[worst.feature + 1]; i++)
        preference->factors[i] *=
            (float)((seen->of[i] + worst.doubt) / (expected->of[i] + worst.doubt));
    preference->is_flat = false;
    return true;
}

/* A set of games has bit N for the Nth latest. */
static int count_games(struct class_counts *counts, const struct habits *habits, uint64_t games)
{
    int count = 0;
    for (; games != 0; games &= games - 1, count++)
        count_fleet(counts, habits, __builtin_ctzll(games));
    return count;
}

static void fit(struct preference *preference, const struct habits *habits, uint64_t games)
{
    struct class_counts seen = {{0}};
    int count = count_games(&seen, habits, games);
    preference->is_flat = true;
    for (int i = 0; i < POSITION_CLASSES; i++)
        preference->factors[i] = 1;
    for (int round = 0;; round++) {
        struct class_counts expected = {{0}};
        for (int ship = 0; ship < habits->rules.ship_count; ship++)
            expect_ship(preference, &habits->rules, ship, count, &expected);
        if (round == MOST_ROUNDS || !correct(preference, &seen, &expected))
            return;
    }
}

/* The games that differ from the mean of `all` in the same direction as `some` do. */
static uint64_t games_resembling(const struct habits *habits, uint64_t all, uint64_t some)
{
    struct class_counts whole = {{0}};
    struct class_counts part = {{0}};
    int whole_count = count_games(&whole, habits, all);
    int part_count = count_games(&part, habits, some);
    uint64_t resembling = some & 1U;
    for (int game = 1; game < whole_count; game++) {
        struct class_counts one = {{0}};
        count_fleet(&one, habits, game);
        double likeness = 0;
        for (int i = 0; i < first_class[COARSE_FEATURES]; i++) {
            double mean = whole.of[i] / whole_count;
            likeness += (one.of[i] - mean) * (part.of[i] / part_count - mean) / (mean + 0.25);
        }
        resembling |= (uint64_t)(likeness > 0) << (unsigned)game;
    }
    return resembling;
}

static void fit_preferences(struct habits *habits)
{
    uint64_t all = (UINT64_C(1) << (unsigned)habits_remembered(habits)) - 1;
    uint64_t like_last = games_resembling(habits, all, games_resembling(habits, all, all & 1U));
    fit(&habits->preferences[THEORY_USUAL], habits, all);
    fit(&habits->preferences[THEORY_RECENT], habits, all & ((1U << RECENT_GAMES) - 1));
    fit(&habits->preferences[THEORY_LIKE_LAST], habits, like_last);
    fit(&habits->preferences[THEORY_UNLIKE_LAST], habits, all & ~like_last);
}

/* ---- Spacing ----
 *
 * A player may also keep ships apart or pack them, beyond what the liking for positions explains.
 * To see that, the real fleets are compared with mixed ones, which take each ship from another
 * game. */

enum { MIXES = 3 };

struct spacing_counts {
    double pairs; /* of ships that the rules allow together */
    double contacts[CONTACT_OVERLAP];
    double spanning[LARGEST_SIDE + 1]; /* fleets that span so many squares or more */
};

static void count_contacts(struct spacing_counts *counts, const struct rules *rules,
                           const struct fleet *fleet)
{
    for (int ship = 0; ship < rules->ship_count; ship++) {
        for (int other = 0; other < ship; other++) {
            enum contact contact = position_contact(fleet->positions[ship], rules->lengths[ship],
                                                    fleet->positions[other], rules->lengths[other]);
            if ((int)contact + rules->touch >= CONTACT_OVERLAP)
                continue;
            counts->pairs++;
            counts->contacts[contact]++;
        }
    }
}

static void count_span(struct spacing_counts *counts, const struct rules *rules,
                       const struct fleet *fleet)
{
    struct rectangle whole = rectangle_of_ship(rules, fleet, 0);
    for (int ship = 1; ship < rules->ship_count; ship++)
        whole = rectangle_around(whole, rectangle_of_ship(rules, fleet, ship));
    for (int span = rectangle_span(whole); span >= 0; span--)
        counts->spanning[span]++;
}

/* Each ship is taken from `stride` games before the last ship's, so 0 counts the real fleets. */
static void count_fleets(struct spacing_counts *counts, const struct habits *habits, int stride)
{
    int games = habits_remembered(habits);
    for (int game = 0; game < games; game++) {
        struct fleet fleet = {0};
        for (int ship = 0; ship < habits->rules.ship_count; ship++)
            fleet.positions[ship] = habits->fleets[(game + ship * stride) % games].positions[ship];
        count_contacts(counts, &habits->rules, &fleet);
        count_span(counts, &habits->rules, &fleet);
    }
}

/* The ratio of the two counts if they clearly differ, and otherwise 1. */
static float factor_for(struct spacing *spacing, double seen, double expected)
{
    double gap = seen - expected;
    if (gap * gap <= 5 * (seen + expected))
        return 1;
    spacing->is_usual = false;
    return (float)((seen + 0.3) / (expected + 0.3));
}

static void fit_spacing(struct habits *habits)
{
    struct spacing_counts real = {0};
    struct spacing_counts mixed = {0};
    count_fleets(&real, habits, 0);
    for (int stride = 1; stride <= MIXES; stride++)
        count_fleets(&mixed, habits, stride);
    struct spacing *spacing = &habits->spacing;
    *spacing = (struct spacing){.is_usual = true, .by_contact = {[CONTACT_NONE] = 1}};
    double per_pair = mixed.pairs > 0 ? real.pairs / mixed.pairs : 0;
    for (int contact = CONTACT_CORNER; contact < CONTACT_OVERLAP; contact++)
        spacing->by_contact[contact] =
            factor_for(spacing, real.contacts[contact], mixed.contacts[contact] * per_pair);
    for (int span = 0; span <= LARGEST_SIDE; span++)
        spacing->by_span[span] =
            factor_for(spacing, real.spanning[span], mixed.spanning[span] / MIXES);
}

void preferences_fit(struct habits *habits)
{
    fit_preferences(habits);
    fit_spacing(habits);
}
