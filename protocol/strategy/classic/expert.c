#include "protocol/strategy/classic/expert.h"

/* These were tuned by playing games; none is sharp. */
enum {
    PLAIN_UNIT = 16,
    LATTICE_UNIT = 23,   /* against PLAIN_UNIT, the liking for squares on the chosen lattice */
    WORK_LIMIT = 30000,  /* about 100 microseconds of sweeps */
    LOYALTY = 40 * 1024, /* added to the cost of a first shot with no appeal at all... */
    LOYALTY_PER_SHIP = 10 * 1024, /* ...and this for each further ship that is unfound */
    SCALE = 1024,
    USEFUL_MISS_BONUS = 700, /* of SCALE, for the square that the search would most like... */
    USEFUL_MISS_CURVE = 380, /* ...and this much more, falling off with the square */
    LARGEST_WHIM = 360,      /* of SCALE */
    STRAY_HIT_WORTH = 640,   /* of SCALE: hitting a new ship, against the one that is chased */
};

/* The cheapest sweep found so far. */
struct plan {
    struct sweep sweep;
    struct preference preference;
    int first;
    int32_t cost;
    int work;
    bool has_whims;
    int whims[BOARD_SQUARES]; /* of SCALE, added to each square's unit */
};

/* Ties go the same way all through a game, so that each move finds the last one's plan again. */
static void shuffle_ranks(struct preference *preference, struct rng stream)
{
    static const int last_digits[] = {1, 3, 7, 9}; /* which make a stride coprime to 100 */
    int stride = 10 * rng_below(&stream, 5);
    stride += last_digits[rng_below(&stream, 4)];
    int square = rng_below(&stream, BOARD_SQUARES);
    for (int rank = 0; rank < BOARD_SQUARES; rank++, square = (square + stride) % BOARD_SQUARES) {
        preference->rank[square] = (uint8_t)rank;
        preference->square_of_rank[rank] = (uint8_t)square;
    }
}

static int shortest_length(const struct sweep *sweep)
{
    return sweep->groups[sweep->group_count - 1].length;
}

/* A lattice is every Nth diagonal, which no ship of length N can slip through. Number 0 is no
 * lattice at all. For N = 2, both slopes give the same two checkerboards. */
static int lattice_count(const struct sweep *sweep)
{
    return 1 + (shortest_length(sweep) == 2 ? 2 : 2 * shortest_length(sweep));
}

static void favour_lattice(struct plan *plan, int lattice)
{
    int period = shortest_length(&plan->sweep);
    int slope = lattice <= period ? 1 : period - 1;
    for (int square = 0; square < BOARD_SQUARES; square++)
        plan->preference.unit[square] = PLAIN_UNIT << RANK_BITS;
    for (int row = 0; row < BOARD_SIDE && lattice > 0; row++) {
        for (int column = (lattice + slope * row) % period; column < BOARD_SIDE; column += period)
            plan->preference.unit[bit_at((struct location){row, column})] = LATTICE_UNIT
                                                                            << RANK_BITS;
    }
    for (int square = 0; square < BOARD_SQUARES && plan->has_whims; square++) {
        int32_t unit = plan->preference.unit[square] >> RANK_BITS;
        plan->preference.unit[square] = unit * (SCALE + plan->whims[square]) / (SCALE / 4)
                                        << RANK_BITS;
    }
}

static int64_t key_of(const struct plan *plan, int square)
{
    return sweep_key(&plan->sweep, &plan->preference, square);
}

/* NO_SQUARE if none of them can hold an unfound ship. */
static int most_appealing(const struct plan *plan, struct bits among)
{
    int best = NO_SQUARE;
    int64_t best_key = (1 << RANK_BITS) - 1;
    while (!bits_are_none(among)) {
        int square = bits_pop(&among);
        if (key_of(plan, square) > best_key) {
            best = square;
            best_key = key_of(plan, square);
        }
    }
    return best;
}

static bool consider(struct plan *plan, int first, int64_t penalty)
{
    int64_t cost = sweep_cost(&plan->sweep, &plan->preference, first, &plan->work) + penalty;
    if (cost >= plan->cost)
        return false;
    plan->cost = (int32_t)cost;
    plan->first = first;
    return true;
}

/* Unequal chances leave no ties for the seed to break, and a search that is the same in every game
 * can be dodged. So the seed makes each square appeal a little more or less. */
static void take_whims(struct plan *plan, struct rng stream)
{
    plan->has_whims = true;
    uint64_t noise = rng_next(&stream);
    for (int square = 0; square < BOARD_SQUARES; square++) {
        noise = noise * 6364136223846793005U + 1442695040888963407U;
        plan->whims[square] = (int)(noise >> 56U) * LARGEST_WHIM / 256;
    }
}

static void choose_lattice(struct plan *plan)
{
    int best = 0;
    for (int lattice = 0; lattice < lattice_count(&plan->sweep); lattice++) {
        favour_lattice(plan, lattice);
        if (consider(plan, most_appealing(plan, ALL_BITS), 0))
            best = lattice;
    }
    favour_lattice(plan, best);
}

/* A sweep's cost is exact for a lone ship. With more, it overlooks what finding one of them early
 * tells about the rest, so a less likely first shot has to be clearly cheaper. */
static void try_other_firsts(struct plan *plan)
{
    int others = plan->sweep.ships - 1;
    int64_t loyalty = others > 0 ? LOYALTY + others * LOYALTY_PER_SHIP : 0;
    int64_t top = key_of(plan, plan->first);
    struct bits untried = ALL_BITS;
    for (int first = plan->first; plan->work < WORK_LIMIT;) {
        untried = bits_without(untried, bits_from(first, 1));
        first = most_appealing(plan, untried);
        if (first == NO_SQUARE)
            break;
        consider(plan, first, loyalty * (top - key_of(plan, first)) / top);
    }
}

/* Goes for the likeliest hit, but leans to squares where a miss would serve the search too. */
static int chase(const struct plan *plan, const struct classic_odds *odds, struct bits unknown)
{
    int best = NO_SQUARE;
    int64_t best_score = -1;
    while (!bits_are_none(unknown)) {
        int square = bits_pop(&unknown);
        int64_t use =
            plan->sweep.ships > 0 ? SCALE * key_of(plan, square) / key_of(plan, plan->first) : 0;
        int64_t bonus = use * (USEFUL_MISS_BONUS + USEFUL_MISS_CURVE * use / SCALE) / SCALE;
        int64_t hit = odds->wounded[square] + odds->unfound[square] * STRAY_HIT_WORTH / SCALE;
        int64_t score = hit * (SCALE + bonus) * BOARD_SQUARES + plan->preference.rank[square];
        if (score > best_score) {
            best = square;
            best_score = score;
        }
    }
    return best;
}

int classic_expert_choose(const struct classic_odds *odds, struct bits unknown,
                          const struct classic_leaning *leaning, struct rng stream)
{
    struct plan plan = {.cost = INT32_MAX};
    shuffle_ranks(&plan.preference, stream);
    if (leaning)
        take_whims(&plan, stream);
    sweep_start(&plan.sweep, odds, unknown, leaning);
    if (plan.sweep.ships > 0)
        choose_lattice(&plan);
    if (odds->chasing || plan.sweep.ships == 0)
        return chase(&plan, odds, unknown);
    try_other_firsts(&plan);
    return plan.first;
}

int classic_expert_aim(const struct chart_of_shots *chart, struct rng stream)
{
    struct classic_odds odds;
    classic_odds_work_out(chart, &odds);
    return classic_expert_choose(&odds, chart_unknown(chart), NULL, stream);
}
