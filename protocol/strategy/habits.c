/* The memory that `adaptive` has of a player: how it grows, how it is stored, and how a fleet is
 * hidden by it. */
#include "protocol/strategy/learning.h"

/* ---- Heat: how early the player searches each square ---- */

enum { HOTTEST = UINT8_MAX, RIM_HEAT = 25, INLAND_HEAT = 60, CHASED = -1 };

/* These were tuned by playing duels. */
enum {
    HEAT_MEMORY = 12,    /* games, roughly */
    SEARCH_PERCENT = 40, /* of the board: a square that is searched later than this is cold */
};

/* Until it knows better, it expects the player to search the rim last, as most shooters do. */
static void heat_start(struct habits *habits)
{
    const struct rules *rules = &habits->rules;
    for (int i = 0; i < rules_squares(rules); i++) {
        struct rectangle at = rectangle_of(position_at(rules_square_numbered(rules, i), ACROSS), 1);
        habits->heat[i] = touches_rim(rules, at) ? RIM_HEAT : INLAND_HEAT;
    }
}

/* Gives each square of one game its heat. A shot that was fired while a ship was wounded says
 * nothing of how the player searches, so its square is marked CHASED. */
static void rate_shots(int *heat, const struct rules *rules, const uint16_t *shots, int count,
                       const struct fleet *own)
{
    int horizon = rules_squares(rules) * SEARCH_PERCENT / 100;
    int hits[MOST_SHIPS] = {0};
    unsigned wounded = 0;
    int searches = 0;
    for (int i = 0; i < count; i++) {
        if (!rules_have(rules, square_location(shots[i])))
            continue;
        heat[rules_index_of(rules, shots[i])] =
            wounded != 0 ? CHASED : HOTTEST * greater(0, horizon - searches++) / horizon;
        int ship = own ? fleet_ship_at(rules, own, shots[i]) : NO_SHIP;
        if (ship != NO_SHIP)
            wounded = ++hits[ship] < rules->lengths[ship] ? wounded | ship_bit(ship)
                                                          : wounded & ~ship_bit(ship);
    }
}

/* Moves each square's heat towards that of one game. The term with `games` varies the rounding, so
 * that small changes are not lost. */
static void heat_learn(struct habits *habits, const uint16_t *shots, int count,
                       const struct fleet *own)
{
    const struct rules *rules = &habits->rules;
    int heat[MOST_SQUARES] = {0};
    rate_shots(heat, rules, shots, count, own);
    bool was_cut_short = count < rules_fleet_squares(rules);
    int memory = lesser(habits->games, HEAT_MEMORY) + 3;
    for (int i = 0; i < rules_squares(rules); i++) {
        if (heat[i] != CHASED && (heat[i] > 0 || !was_cut_short))
            habits->heat[i] = (uint8_t)((habits->heat[i] * (memory - 1) + heat[i] +
                                         (habits->games + i) % memory) /
                                        memory);
    }
}

/* ---- Learning ---- */

/* With no games it shoots as `expert` does, so there are no preferences to fit yet. */
void habits_start(struct habits *habits, const struct rules *rules)
{
    const struct rules kept = *rules; /* which may be the habits' own */
    memset(habits, 0, sizeof *habits);
    habits->rules = kept;
    habits->trust = WHOLE_SHARE / 2;
    for (int theory = 0; theory < THEORY_COUNT; theory++)
        habits->shares[theory] = WHOLE_SHARE / 2 / THEORY_COUNT;
    habits->shares[THEORY_USUAL] += WHOLE_SHARE / 2;
    habits->credit = FIRST_CREDIT;
    heat_start(habits);
}

/* A ship of one square is always kept as lying across, so that equal fleets have equal bytes. */
static void remember(struct habits *habits, const struct fleet *fleet, int opening)
{
    const struct rules *rules = &habits->rules;
    memmove(&habits->fleets[1], habits->fleets, sizeof habits->fleets - sizeof *habits->fleets);
    memmove(&habits->openings[1], habits->openings,
            sizeof habits->openings - sizeof *habits->openings);
    for (int ship = 0; ship < rules->ship_count; ship++)
        habits->fleets[0].positions[ship] =
            segment_position(segment_of(fleet->positions[ship], rules->lengths[ship]));
    habits->openings[0] = (uint16_t)opening;
    habits->games += habits->games < INT32_MAX - MOST_SQUARES;
}

void habits_learn(struct habits *habits, const struct fleet *theirs, const uint16_t *their_shots,
                  int shot_count, const struct fleet *own)
{
    const struct rules *rules = &habits->rules;
    if (rules->ship_count == 0 || fleet_unplaced(rules, theirs) != 0 ||
        fleet_misplaced(rules, theirs) != NO_SHIP)
        return;
    if (habits->games > 0)
        theories_revise(habits, theirs);
    heat_learn(habits, their_shots, shot_count, own);
    bool has_opened = shot_count > 0 && rules_have(rules, square_location(their_shots[0]));
    remember(habits, theirs, has_opened ? their_shots[0] : NO_OPENING);
    preferences_fit(habits);
}

int habits_games(const struct habits *habits)
{
    return habits->games;
}

/* ---- Hiding a fleet where the player searches late ---- */

enum { MOST_TRIES = 200 };

/* These were tuned by playing duels. Sharper hiding would make `expert` take longer, but would
 * also be a habit that is worth learning. */
enum {
    WARMTH = 10,   /* is added to a position's mean heat */
    SHARPNESS = 4, /* the position's weight falls with this power of that sum */
};

static double hiding_weight(const struct habits *habits, int ship, struct position position)
{
    int length = habits->rules.lengths[ship];
    int heat = 0;
    for (int i = 0; i < length; i++)
        heat += habits->heat[rules_index_of(&habits->rules, position_square(position, i))];
    double coolness = WARMTH / (WARMTH + (double)heat / length);
    double weight = 1;
    for (int i = 0; i < SHARPNESS; i++)
        weight *= coolness;
    return weight;
}

/* For each ship, the running sum of its positions' weights. */
struct running_weights {
    float up_to[MOST_SHIPS][AXES * MOST_SQUARES];
};

static struct position draw_position(const float *up_to, const struct rules *rules, int ship,
                                     struct rng *rng)
{
    int low = 0;
    int high = position_count(rules, ship) - 1;
    double mark = (double)up_to[high] * rng_below(rng, 1 << 24) / (1 << 24);
    while (low < high) {
        int middle = (low + high) / 2;
        if (up_to[middle] > mark)
            high = middle;
        else
            low = middle + 1;
    }
    return position_numbered(rules, ship, low);
}

static bool try_to_hide(const struct running_weights *weights, const struct rules *rules,
                        struct fleet *fleet, struct rng *rng)
{
    for (int ship = 0; ship < rules->ship_count; ship++) {
        fleet->positions[ship] = draw_position(weights->up_to[ship], rules, ship, rng);
        if (fleet_obstacle(rules, fleet, ship, fleet->positions[ship]) != NO_SHIP) {
            *fleet = (struct fleet){0};
            return false;
        }
    }
    return true;
}

bool adaptive_deploy(const struct habits *habits, struct fleet *fleet, struct rng *rng)
{
    const struct rules *rules = &habits->rules;
    struct running_weights weights;
    if (position_count(rules, 0) == 0)
        return false;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        double sum = 0;
        for (int number = 0; number < position_count(rules, ship); number++) {
            sum += hiding_weight(habits, ship, position_numbered(rules, ship, number));
            weights.up_to[ship][number] = (float)sum;
        }
    }
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        if (try_to_hide(&weights, rules, fleet, rng))
            return true;
    }
    return deploy_near_rim(rules, fleet, rng);
}

/* ---- The packed form ----
 *
 * Data files hold it, so all that was ever packed must still unpack. Numbers are unsigned, with
 * their low byte first:
 *
 *   1 byte   the version, 1
 *   4        how many games
 *   1        the credit, plus MOST_CREDIT
 *   2 each   the trust, and then the theories' shares
 *   1 each   the squares' heat, row by row
 *   then for each game remembered, the latest first: its opening (0 for none, else 1 + the square's
 *   index), and each ship's position by number. Each takes 1 byte if all its values fit, else 2.
 *   4        FNV-1a of the rules and all the bytes before */

enum { VERSION = 1, CHECK_SIZE = 4 };

_Static_assert(1 + 4 + 1 + 2 * (1 + THEORY_COUNT) + MOST_SQUARES +
                       GAMES_REMEMBERED * 2 * (1 + MOST_SHIPS) + CHECK_SIZE <=
                   HABITS_PACKED_LIMIT,
               "the largest habits fit");

static uint32_t hash_bytes(uint32_t hash, const unsigned char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ bytes[i]) * 16777619U;
    return hash;
}

static uint32_t check_of(const struct rules *rules, const unsigned char *bytes, size_t length)
{
    const unsigned char settings[] = {rules->rows, rules->columns, rules->touch,
                                      rules->turn, rules->tell,    rules->salvo};
    uint32_t hash = hash_bytes(2166136261U, settings, sizeof settings);
    return hash_bytes(hash_bytes(hash, rules->lengths, rules->ship_count), bytes, length);
}

/* The inverse of position_numbered. */
static int number_of_position(const struct rules *rules, int ship, struct position position)
{
    struct location bow = square_location(position_bow(position));
    int in_row = greater(0, rules->columns - rules->lengths[ship] + 1);
    if (position_heading(position) == ACROSS || rules->lengths[ship] == 1)
        return bow.row * in_row + bow.column;
    return rules->rows * in_row + bow.column * (rules->rows - rules->lengths[ship] + 1) + bow.row;
}

/* The bytes for a number that can have so many values. */
static int size_for(int values)
{
    return values <= 256 ? 1 : 2;
}

static unsigned char *put(unsigned char *at, int size, uint32_t value)
{
    for (int i = 0; i < size; i++, value >>= 8U)
        *at++ = (unsigned char)value;
    return at;
}

static unsigned char *put_game(unsigned char *at, const struct habits *habits, int game)
{
    const struct rules *rules = &habits->rules;
    int opening = habits->openings[game];
    at = put(at, size_for(rules_squares(rules) + 1),
             opening == NO_OPENING ? 0 : (uint32_t)rules_index_of(rules, opening) + 1);
    for (int ship = 0; ship < rules->ship_count; ship++)
        at = put(at, size_for(position_count(rules, ship)),
                 (uint32_t)number_of_position(rules, ship, habits->fleets[game].positions[ship]));
    return at;
}

size_t habits_pack(const struct habits *habits, unsigned char *bytes)
{
    unsigned char *at = put(bytes, 1, VERSION);
    at = put(at, 4, (uint32_t)habits->games);
    at = put(at, 1, (uint32_t)(habits->credit + MOST_CREDIT));
    at = put(at, 2, habits->trust);
    for (int theory = 0; theory < THEORY_COUNT; theory++)
        at = put(at, 2, habits->shares[theory]);
    for (int i = 0; i < rules_squares(&habits->rules); i++)
        at = put(at, 1, habits->heat[i]);
    for (int game = 0; game < habits_remembered(habits); game++)
        at = put_game(at, habits, game);
    at = put(at, CHECK_SIZE, check_of(&habits->rules, bytes, (size_t)(at - bytes)));
    return (size_t)(at - bytes);
}

struct unpacking {
    const unsigned char *at;
    size_t left;
    bool is_damaged;
};

/* Returns 0, and notes the damage, if the number is missing or above `most`. */
static uint32_t take(struct unpacking *from, int size, uint32_t most)
{
    uint32_t value = 0;
    from->is_damaged |= from->left < (size_t)size;
    for (unsigned i = 0; i < (unsigned)size && !from->is_damaged; i++, from->left--)
        value |= (uint32_t)*from->at++ << 8 * i;
    from->is_damaged |= value > most;
    return from->is_damaged ? 0 : value;
}

static int take_below(struct unpacking *from, int values)
{
    from->is_damaged |= values == 0;
    return (int)take(from, size_for(values), (uint32_t)values - 1);
}

static void take_game(struct unpacking *from, struct habits *habits, int game)
{
    const struct rules *rules = &habits->rules;
    int opening = take_below(from, rules_squares(rules) + 1);
    habits->openings[game] =
        (uint16_t)(opening == 0 ? NO_OPENING : rules_square_numbered(rules, opening - 1));
    for (int ship = 0; ship < rules->ship_count; ship++) {
        int number = take_below(from, position_count(rules, ship));
        if (from->is_damaged)
            return;
        habits->fleets[game].positions[ship] = position_numbered(rules, ship, number);
    }
    from->is_damaged |= fleet_misplaced(rules, &habits->fleets[game]) != NO_SHIP;
}

static bool take_habits(struct unpacking *from, struct habits *habits)
{
    if (take(from, 1, VERSION) != VERSION)
        return false;
    habits->games = (int32_t)take(from, 4, INT32_MAX - MOST_SQUARES);
    habits->credit = (int16_t)((int)take(from, 1, 2 * MOST_CREDIT) - MOST_CREDIT);
    habits->trust = (uint16_t)take(from, 2, WHOLE_SHARE - 1);
    for (int theory = 0; theory < THEORY_COUNT; theory++)
        habits->shares[theory] = (uint16_t)take(from, 2, WHOLE_SHARE);
    for (int i = 0; i < rules_squares(&habits->rules); i++)
        habits->heat[i] = (uint8_t)take(from, 1, UINT8_MAX);
    for (int game = 0; game < habits_remembered(habits); game++)
        take_game(from, habits, game);
    return !from->is_damaged && from->left == CHECK_SIZE;
}

bool habits_unpack(struct habits *habits, const struct rules *rules, const unsigned char *bytes,
                   size_t length)
{
    const struct rules kept = *rules; /* which may be the habits' own */
    struct unpacking from = {bytes, length, false};
    habits_start(habits, &kept);
    if (!take_habits(&from, habits) ||
        take(&from, CHECK_SIZE, UINT32_MAX) != check_of(&kept, bytes, length - CHECK_SIZE)) {
        habits_start(habits, &kept);
        return false;
    }
    if (habits->games > 0)
        preferences_fit(habits);
    return true;
}
