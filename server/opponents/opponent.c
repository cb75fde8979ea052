/* The computer players as a game has them: how each is shared, sets its side up, and takes its
 * turn. */
#include "server/opponents/opponents.h"

#include <stdlib.h>

/* ---- Any opponent ---- */

struct opponent *opponent_share(struct opponent *opponent)
{
    opponent->references++;
    return opponent;
}

void opponent_release(struct opponent *opponent)
{
    if (opponent && --opponent->references == 0)
        free(opponent);
}

struct opponent *opponent_built_in(int number)
{
    static struct opponent all[] = {
        {1,
         OPPONENT_STRATEGY,
         {"random"},
         "Easy: fires at random",
         .strategy = &strategies[STRATEGY_RANDOM]},
        {1,
         OPPONENT_STRATEGY,
         {"hunter"},
         "Medium: searches, and finishes each ship that it hits",
         .strategy = &strategies[STRATEGY_HUNTER]},
        {1,
         OPPONENT_STRATEGY,
         {"expert"},
         "Hard: fires where a ship is most likely",
         .strategy = &strategies[STRATEGY_EXPERT]},
        {1,
         OPPONENT_PRACTICE,
         {"practice"},
         "Never fires back, and you place no ships",
         .strategy = NULL},
    };
    return number < (int)COUNT_OF(all) ? &all[number] : NULL;
}

struct opponent *opponent_find_built_in(const struct name *name)
{
    int number = 0;
    while (opponent_built_in(number) &&
           strcmp(opponent_built_in(number)->name.text, name->text) != 0)
        number++;
    return opponent_built_in(number);
}

size_t opponent_weight(const struct opponent *opponent)
{
    if (opponent->book)
        return sizeof *opponent + sizeof *opponent->book +
               (size_t)opponent->book->script.shot_count * sizeof(uint16_t);
    return opponent->kind == OPPONENT_ADAPTIVE ? sizeof *opponent + opponent->packed_habits.length
                                               : 0;
}

/* The script that is compiled in is only for the usual board and fleet. */
struct opponent *opponent_stand_in(const struct opponent *opponent, const struct rules *rules)
{
    if (strcmp(opponent->name.text, "classic") != 0 || rules_place_classically(rules))
        return NULL;
    return opponent_find_built_in(&(struct name){"hunter"});
}

/* The robots' own squares come first in the list. */
static void plan_jump(const struct script *script, struct record *record)
{
    int next = record->rules.robots + robots_jumps_made(record);
    robots_plan_jump(record, next < script->shot_count ? script->shots[next] : NO_SQUARE);
}

static void deploy_fleet(const struct opponent *opponent, struct record *record)
{
    const struct rules *rules = &record->rules;
    struct fleet *fleet = &battleship_board(record, SECOND_SIDE)->fleet;
    struct rng rng = rng_start(record->streams[FIRST_SIDE].seed, STREAM_ENEMY_FLEET);
    switch (opponent->kind) {
    case OPPONENT_SCRIPT:
        *fleet = opponent->book->fleet;
        if (opponent->book->style)
            script_deploy(opponent->book->style, rules, rng.seed, fleet);
        break;
    case OPPONENT_STRATEGY:
        opponent->strategy->deploy(rules, fleet, &rng);
        break;
    case OPPONENT_ADAPTIVE:
        adaptive_deploy(habits_unpacked(rules, opponent->packed_habits), fleet, &rng);
        break;
    case OPPONENT_PRACTICE:
        fleet_complete(rules, fleet, &rng);
        break;
    }
}

void opponent_set_up(const struct opponent *opponent, struct record *record)
{
    if (record->rules.kind != &robots_kind) {
        deploy_fleet(opponent, record);
        return;
    }
    robots_station(record, opponent->book->script.shots);
    plan_jump(&opponent->book->script, record);
}

static bool has_turn_left(const struct record *record)
{
    return !battleship_of(record)->turns[SECOND_SIDE].is_complete;
}

/* Returns how many squares it chose. Only a script may choose fewer than are due. */
static int aim(const struct opponent *opponent, const struct knowledge *knowledge,
               struct rng stream, int due, int *squares)
{
    if (opponent->book)
        return script_aim(&opponent->book->script, knowledge, stream, due, squares);
    if (opponent->strategy)
        opponent->strategy->aim(knowledge, stream, due, squares);
    else
        adaptive_aim(habits_unpacked(&knowledge->rules, opponent->packed_habits), knowledge, stream,
                     due, squares);
    return due;
}

static void think_through_turn(const struct opponent *opponent, struct record *record)
{
    struct rng stream = rng_start(record->streams[FIRST_SIDE].seed, STREAM_ENEMY_SHOTS);
    struct knowledge knowledge;
    knowledge_of(&knowledge, record, SECOND_SIDE);
    for (int due; has_turn_left(record) && (due = battleship_shots_due(record, SECOND_SIDE)) > 0;) {
        int squares[LARGEST_SALVO];
        int count = aim(opponent, &knowledge, stream, due, squares);
        for (int i = 0; i < count; i++) {
            record_fire(record, SECOND_SIDE, squares[i]);
            knowledge_learn(&knowledge, battleship_board(record, FIRST_SIDE));
        }
        if (count < due)
            break;
    }
}

/* This fires what script_aim would choose, without the cost of gathering what is known. */
static void follow_script(const struct script *script, struct record *record)
{
    int next = battleship_shots(record, SECOND_SIDE);
    while (has_turn_left(record) && next < script->shot_count &&
           next < rules_squares(&record->rules))
        record_fire(record, SECOND_SIDE, script->shots[next++]);
}

void opponent_answer(const struct opponent *opponent, struct record *record)
{
    if (record_is_over(record))
        return;
    if (record->rules.kind == &robots_kind)
        plan_jump(&opponent->book->script, record);
    else if (!battleship_of(record)->turns[FIRST_SIDE].is_complete)
        return;
    else if (opponent_thinks(opponent))
        think_through_turn(opponent, record);
    else
        follow_script(&opponent->book->script, record);
}

/* ---- The opponent that learns ---- */

struct opponent *adaptive_without_memory(void)
{
    static struct opponent blank = {1,
                                    OPPONENT_ADAPTIVE,
                                    {ADAPTIVE_NAME},
                                    "Hardest: learns your habits from game to game",
                                    .packed_habits = {"", 0}};
    return &blank;
}

struct opponent *adaptive_from_bytes(struct text packed, struct owner_tag owner)
{
    struct opponent *opponent = malloc(sizeof *opponent + packed.length);
    if (!opponent)
        return NULL;
    *opponent = *adaptive_without_memory();
    opponent->references = 1;
    opponent->owner = owner;
    opponent->packed_habits =
        (struct text){memcpy(opponent + 1, packed.start, packed.length), packed.length};
    return opponent;
}

struct opponent *adaptive_new(const struct habits *habits, struct owner_tag owner)
{
    unsigned char packed[HABITS_PACKED_LIMIT];
    size_t length = habits_games(habits) > 0 ? habits_pack(habits, packed) : 0;
    return adaptive_from_bytes((struct text){(const char *)packed, length}, owner);
}

bool habits_learn_game(struct habits *habits, const struct record *record)
{
    const struct board *boards = battleship_of(record)->boards;
    uint16_t shots[MOST_SQUARES];
    int count = 0;
    if (fleet_unplaced(&record->rules, &boards[FIRST_SIDE].fleet) != 0)
        return false;
    for (int i = 0; i < record->move_count; i++) {
        if (move_side(record->moves[i]) == FIRST_SIDE)
            shots[count++] = (uint16_t)move_square(record->moves[i]);
    }
    habits_learn(habits, &boards[FIRST_SIDE].fleet, shots, count, &boards[SECOND_SIDE].fleet);
    return true;
}

/* Unpacking takes longer than a move, so the latest habits are kept unpacked. They take about 2 MB,
 * none of which is touched until somebody plays `adaptive`. */
enum { HABITS_KEPT = 256 };

struct kept_habits {
    size_t length;
    char packed[HABITS_PACKED_LIMIT];
    struct habits habits;
};

static bool holds(const struct kept_habits *kept, const struct rules *rules, struct text packed)
{
    return kept->length == packed.length &&
           memcmp(kept->packed, packed.start, packed.length) == 0 &&
           rules_are_equal(&kept->habits.rules, rules);
}

const struct habits *habits_unpacked(const struct rules *rules, struct text packed)
{
    static struct kept_habits all[HABITS_KEPT];
    static size_t unpacked;
    if (packed.length > HABITS_PACKED_LIMIT)
        packed.length = 0;
    for (size_t i = 0; i < unpacked && i < HABITS_KEPT; i++) {
        if (holds(&all[i], rules, packed))
            return &all[i].habits;
    }
    struct kept_habits *oldest = &all[unpacked++ % HABITS_KEPT];
    oldest->length = packed.length;
    memcpy(oldest->packed, packed.start, packed.length);
    habits_unpack(&oldest->habits, rules, (const unsigned char *)packed.start, packed.length);
    return &oldest->habits;
}
