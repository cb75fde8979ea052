#include "protocol/strategy/adaptive/taste.h"

/* The coarse features come first: those say whether two fleets resemble each other. */
enum { RIM, HEADING, ZONE, MARGINS, ROW, COLUMN, LINE, SHIP_HEADING, SHIP_QUARTER, DEPTH };
enum { COARSE_FEATURES = ZONE + 1, MOST_ROUNDS = 4, RECENT_GAMES = 6, BANDS = 26 };

static const int first_class[TASTE_FEATURES + 1] = {
    0, 4, 6, 15, 31, 31 + BANDS, 31 + 2 * BANDS, 135, 165, 225, TASTE_CLASSES};

/* A feature counts once its chi-square is this many standard deviations above chance, squared. */
static const double CLEARNESS = 10;

/* Squares further in than this are all alike. */
static int steps_inland(int place, int line)
{
    return lesser_of(lesser_of(place, line - 1 - place), 3);
}

struct position_classes position_classes_of(const struct rules *rules, int ship,
                                            struct position position)
{
    struct extent at = extent_of(position, rules->lengths[ship]);
    int down = position_heading(position) == DOWN;
    int row_margin = lesser_of(extent_row_margin(rules, at), 3);
    int column_margin = lesser_of(extent_column_margin(rules, at), 3);
    int twice_row = at.top + at.bottom + 1;
    int twice_column = at.left + at.right + 1;
    struct position_classes classes = {{
        [RIM] = lesser_of(row_margin, column_margin),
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
    for (int feature = 0; feature < TASTE_FEATURES; feature++)
        classes.of[feature] += first_class[feature];
    return classes;
}

/* Ships in each class. */
struct class_counts {
    double of[TASTE_CLASSES];
};

static void count_fleet(struct class_counts *counts, const struct habits *habits, int game)
{
    for (int ship = 0; ship < habits->rules.ship_count; ship++) {
        struct position_classes classes =
            position_classes_of(&habits->rules, ship, habits->fleets[game].positions[ship]);
        for (int feature = 0; feature < TASTE_FEATURES; feature++)
            counts->of[classes.of[feature]] += 1;
    }
}

/* Scales the ship's chances to add up to 1, and adds what they lead one to expect of some games. */
static void expect_ship(struct taste *taste, const struct rules *rules, int ship, int games,
                        struct class_counts *expected)
{
    struct class_counts sums = {{0}};
    double total = 0;
    taste->scales[ship] = 1;
    for (int number = position_count(rules, ship) - 1; number >= 0; number--) {
        struct position_classes classes =
            position_classes_of(rules, ship, position_numbered(rules, ship, number));
        double chance = taste_chance(taste, ship, &classes);
        total += chance;
        for (int feature = 0; feature < TASTE_FEATURES; feature++)
            sums.of[classes.of[feature]] += chance;
    }
    taste->scales[ship] = total > 0 ? (float)(1 / total) : 0;
    for (int i = 0; i < TASTE_CLASSES; i++)
        expected->of[i] += games * sums.of[i] * taste->scales[ship];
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

/* Corrects the feature that fits worst. False if chance would explain them all. */
static bool correct(struct taste *taste, const struct class_counts *seen,
                    const struct class_counts *expected)
{
    struct misfit worst = {0};
    for (int feature = 0; feature < TASTE_FEATURES; feature++) {
        struct misfit misfit = misfit_of(feature, seen, expected);
        worst = misfit.clearness > worst.clearness ? misfit : worst;
    }
    if (worst.clearness < CLEARNESS)
        return false;
    for (int i = first_class[worst.feature]; i < first_class[worst.feature + 1]; i++)
        taste->factors[i] *= (float)((seen->of[i] + worst.doubt) / (expected->of[i] + worst.doubt));
    taste->is_flat = false;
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

static void fit(struct taste *taste, const struct habits *habits, uint64_t games)
{
    struct class_counts seen = {{0}};
    int count = count_games(&seen, habits, games);
    taste->is_flat = true;
    for (int i = 0; i < TASTE_CLASSES; i++)
        taste->factors[i] = 1;
    for (int round = 0;; round++) {
        struct class_counts expected = {{0}};
        for (int ship = 0; ship < habits->rules.ship_count; ship++)
            expect_ship(taste, &habits->rules, ship, count, &expected);
        if (round == MOST_ROUNDS || !correct(taste, &seen, &expected))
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

void tastes_fit(struct habits *habits)
{
    uint64_t all = (UINT64_C(1) << (unsigned)habits_remembered(habits)) - 1;
    uint64_t like_last = games_resembling(habits, all, games_resembling(habits, all, all & 1U));
    fit(&habits->tastes[THEORY_USUAL], habits, all);
    fit(&habits->tastes[THEORY_RECENT], habits, all & ((1U << RECENT_GAMES) - 1));
    fit(&habits->tastes[THEORY_LIKE_LAST], habits, like_last);
    fit(&habits->tastes[THEORY_UNLIKE_LAST], habits, all & ~like_last);
}
