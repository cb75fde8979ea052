/* The stored form of habits. Numbers are unsigned, with their low byte first:
 *
 *   1 byte   the version, 1
 *   4        how many games
 *   1        the credit, plus MOST_CREDIT
 *   2 each   the trust, and then the theories' shares
 *   1 each   the squares' heat, row by row
 *   then for each game remembered, the latest first: its opening (0 for none, else 1 + the square's
 *   index), and each ship's position by number. Each takes 1 byte if all its values fit, else 2.
 *   4        FNV-1a of the rules and all the bytes before */
#include "protocol/strategy/adaptive/habits.h"
#include "protocol/strategy/adaptive/spacing.h"
#include "protocol/strategy/adaptive/taste.h"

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

/* 0 if the number is missing or above `most`. */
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
    if (habits->games > 0) {
        tastes_fit(habits);
        spacing_fit(habits);
    }
    return true;
}
