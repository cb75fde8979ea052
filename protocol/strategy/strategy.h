/* The computer players of Battleship: what they are told, how they shoot and place their fleets,
 * and what `adaptive` remembers. HINT and REVIEW take their odds from here too.
 *
 * A shot depends only on the knowledge and the stream that are given, and its work is bounded by
 * counts. Of floating point only the four operations are used. So a seed gives the same game on
 * every machine, though another release may shoot elsewhere. */
#ifndef PROTOCOL_STRATEGY_STRATEGY_H
#define PROTOCOL_STRATEGY_STRATEGY_H

#include "protocol/games/battleship/battleship.h"

#include <stddef.h>

/* ---- What a player knows ---- */

/* All that a strategy is given. It holds no pointer, and no position that the player was not told,
 * so a strategy cannot look at the fleet that it fires at. */
struct knowledge {
    struct rules rules;
    struct squares fired;
    struct fleet sunk; /* the ships whose cells were told */
    int shot_count;
    int run; /* under TURN_AGAIN, the hits since the latest miss */
    int hit_count;
    struct shot hits[MOST_FLEET_SQUARES]; /* as told, in the order fired */
};

void knowledge_start(struct knowledge *knowledge, const struct rules *rules);

/* Adds a shot as it was told. If a ship's cells were told too, the caller puts them in `sunk`. */
void knowledge_add(struct knowledge *knowledge, struct shot shot);

/* Adds what the rules tell of a board's last shot. */
void knowledge_learn(struct knowledge *knowledge, const struct board *board);

/* Starts the knowledge with all that a side has been told of its shots that have fallen. */
void knowledge_of(struct knowledge *knowledge, const struct record *record, int side);

/* ---- The strategies that remember nothing ---- */

/* Fills in `count` different squares that were not fired at. The board must have that many.
 * `stream` is at its start, and is the same for each shot of a game. */
typedef void aimer(const struct knowledge *knowledge, struct rng stream, int count, int *squares);

struct strategy {
    const char *name;
    aimer *aim;
    /* Fills an empty fleet. It never fails under rules that have a layout. */
    bool (*deploy)(const struct rules *rules, struct fleet *fleet, struct rng *rng);
};

enum { STRATEGY_RANDOM, STRATEGY_HUNTER, STRATEGY_EXPERT, STRATEGY_COUNT };

extern const struct strategy strategies[STRATEGY_COUNT];

/* ---- Scripts: how a config file shoots ---- */

struct script {
    const uint16_t *shots; /* They are all on the board. */
    int shot_count;
    const struct strategy *on_hit; /* It finishes a ship that has been hit, or is NULL. */
    const struct strategy *then;   /* It takes over when the list runs out, or is NULL. */
};

/* A script that does not think fires its list just as it stands, repeats and all. */
static inline bool script_thinks(const struct script *script)
{
    return script->on_hit || script->then;
}

/* Chooses shots as an `aimer` does, and returns how many. If they are fewer than `count`, the
 * script's turn ends with them. If there are none, it will never fire again. */
int script_aim(const struct script *script, const struct knowledge *knowledge, struct rng stream,
               int count, int *squares);

/* ---- The odds ---- */

/* Chances go from 0 to this. */
enum { CERTAIN = 1 << 16 };

struct odds {
    int32_t of_ship[SQUARE_LIMIT]; /* 0 only where a shot has fallen or no ship can be */
    bool chasing;                  /* some ship may have been hit and still be afloat */
};

/* An estimate, which assumes that every legal fleet was equally likely at the start. */
void odds_work_out(const struct knowledge *knowledge, struct odds *odds);

/* ---- Reviews ----
 *
 * A review goes through one side's shots, and sets each beside the best that the odds offered at
 * that moment. It works a shot at a time, since the odds take a while. */

enum { WORST_SHOTS = 3 };

struct reviewed_shot {
    struct shot shot; /* as told */
    int known;        /* how many shots had been answered when it was chosen */
    int32_t chance;   /* from 0 to CERTAIN */
    int32_t best_chance;
    int best_square;
};

/* It must not be copied, since its board points into it. */
struct review {
    struct rules rules;
    struct fleet fleet; /* that was fired at */
    int count;
    int done;
    struct reviewed_shot shots[MOST_SQUARES];

    struct knowledge knowledge;
    struct board board;
    uint64_t words[BOARD_WORDS];
    struct odds odds;
};

/* Copies the side's shots from the record, which the review then needs no more. */
void review_start(struct review *review, const struct record *record, int side);

/* Reviews the next shot. Call it while `done` is below `count`. */
void review_step(struct review *review);

struct review_summary {
    int hits;
    int64_t expected; /* the sum of the chances of the shots that were taken */
    int64_t best;     /* the sum of the best chances that there were */
    int worst_count;
    int worst[WORST_SHOTS]; /* the shots that gave up the most, if that was a percent or more */
};

struct review_summary review_summarize(const struct review *review);

/* Makes the board as it was when a shot was chosen. `words` has room for BOARD_WORDS. */
void review_board_before(const struct review *review, int shot, struct board *board,
                         uint64_t *words);

/* ---- Styles of placing a fleet ----
 *
 * These are habits that a player might have, for measuring how well a shooter learns them. */

struct styled_game;

struct fleet_style {
    const char *name;
    const char *summary;
    bool (*deploy)(struct styled_game *game, struct fleet *fleet);
};

enum { FLEET_STYLE_COUNT = 11 };

/* The first is `uniform`, whose fleet is the one that `practice` has for the game's seed. */
extern const struct fleet_style fleet_styles[FLEET_STYLE_COUNT];

/* Makes the fleet for a game of a series, in which games count from 0. Returns false if the style
 * finds no fleet under these rules within a bounded effort. */
bool fleet_in_style(const struct fleet_style *style, const struct rules *rules,
                    uint64_t series_seed, int game, uint64_t game_seed, struct fleet *fleet);

/* Makes the fleet of a config file that names a style, from the game's seed alone. Its effort is
 * small enough for a server. If the style finds no fleet with that, the fleet is `uniform`'s, so
 * this never fails under rules that have a layout. */
void script_deploy(const struct fleet_style *style, const struct rules *rules, uint64_t game_seed,
                   struct fleet *fleet);

/* ---- The strategy that learns: `adaptive` ---- */

enum { GAMES_REMEMBERED = 50, NO_OPENING = UINT16_MAX, WHOLE_SHARE = UINT16_MAX };

/* Ways in which a player's next fleet may come about. The packed form depends on their order. */
enum theory {
    THEORY_USUAL,       /* by the preferences that all the games show */
    THEORY_RECENT,      /* by those of the last few games */
    THEORY_LIKE_LAST,   /* by those of the games that resemble the last */
    THEORY_UNLIKE_LAST, /* by those of the other games */
    THEORY_UNIFORM,     /* at random */
    THEORY_LAST,        /* the last fleet again */
    THEORY_ANY,         /* any earlier fleet again */
    THEORY_SEQUEL,      /* a fleet that has followed the last one before */
    THEORY_MIRRORED,    /* an earlier fleet, turned or reflected */
    THEORY_LAST_EDITED, /* the last fleet with some ships moved */
    THEORY_ANY_EDITED,  /* any earlier fleet with some ships moved */
    THEORY_SHIPWISE,    /* each ship where it has been in some game */
    THEORY_COUNT,
    PREFERENCE_COUNT = THEORY_UNIFORM,
};

enum { POSITION_FEATURES = 10, POSITION_CLASSES = 238 };

/* Which kinds of position a player likes. Each feature, such as the heading or the distance from
 * the rim, sorts the positions into classes. A position's chance is its ship's scale times the
 * factor of its class in each feature. */
struct preference {
    bool is_flat; /* every factor is 1 */
    float factors[POSITION_CLASSES];
    float scales[MOST_SHIPS];
};

/* How much likelier than by chance it is that two of a player's ships touch, and that a fleet spans
 * at least so many squares. */
struct spacing {
    bool is_usual; /* every factor is 1 */
    float by_contact[CONTACT_OVERLAP];
    float by_span[LARGEST_SIDE + 1];
};

/* What is remembered of one player under one set of rules. It is plain data, which may be copied.
 * Code outside this folder reads only `rules`. */
struct habits {
    struct rules rules;
    int32_t games;
    struct fleet fleets[GAMES_REMEMBERED]; /* the latest first */
    uint16_t openings[GAMES_REMEMBERED];   /* the first shot of each game, or NO_OPENING */
    uint16_t shares[THEORY_COUNT]; /* how much of the recent fleets each theory has explained */
    uint16_t trust;                /* the chance that the theories beat a uniform guess */
    int16_t credit; /* what trusting them has gained of late; below 0, it suspects a bait */
    uint8_t heat[MOST_SQUARES]; /* how early the player's search reaches each square, row by row */
    /* These follow from the fleets, and are not packed. */
    struct preference preferences[PREFERENCE_COUNT];
    struct spacing spacing;
};

void habits_start(struct habits *habits, const struct rules *rules);

/* Adds a finished game, unless `theirs` is not a whole, legal fleet. Their shots are in order, and
 * may be few or none. `own` is the fleet that they were firing at, or NULL. */
void habits_learn(struct habits *habits, const struct fleet *theirs, const uint16_t *their_shots,
                  int shot_count, const struct fleet *own);

/* How many games it has learned from. */
int habits_games(const struct habits *habits);

enum { HABITS_PACKED_LIMIT = 2600 };

/* Returns how many bytes it wrote. Their format is the same on every machine, and loses nothing. */
size_t habits_pack(const struct habits *habits, unsigned char *bytes);

/* Returns false, and leaves the habits as habits_start does, if the bytes are damaged or were
 * packed under other rules. */
bool habits_unpack(struct habits *habits, const struct rules *rules, const unsigned char *bytes,
                   size_t length);

/* Shoots as an `aimer` does. The knowledge must be under the habits' rules. */
void adaptive_aim(const struct habits *habits, const struct knowledge *knowledge, struct rng stream,
                  int count, int *squares);

/* Fills an empty fleet. It never fails under rules that have a layout. */
bool adaptive_deploy(const struct habits *habits, struct fleet *fleet, struct rng *rng);

/* Something that was `seen` so many times `out_of` so many, in the games that are remembered. */
struct observation {
    enum observation_kind {
        OBSERVED_REPEATS,  /* games, after the first, whose whole fleet had been used before */
        OBSERVED_EDGE,     /* ships that touch the edge */
        OBSERVED_INLAND,   /* ships that do not */
        OBSERVED_APART,    /* games in which no two ships share a side */
        OBSERVED_TOGETHER, /* games in which some do */
        OBSERVED_ACROSS,   /* ships that lie across, out of those longer than a square */
        OBSERVED_DOWN,     /* ships that lie down, out of the same */
        OBSERVED_QUARTER,  /* ships whose middle is in the quarter that has the corner `square` */
        OBSERVED_OPENING,  /* games whose first shot was at `square`, out of those with a shot */
    } kind;
    int seen;
    int out_of;
    int square; /* NO_SQUARE for the kinds that have none */
};

/* Finds up to two habits that are clear enough to tell the player of, the clearer first, and
 * returns how many. Random play shows one in well under 1 series in 20. */
int habits_notice(const struct habits *habits, struct observation found[2]);

/* ---- Words (words.c) ---- */

/* These find a strategy or a style by its name, in any letter case, or return NULL. */
const struct strategy *strategy_find(struct text name);
const struct fleet_style *fleet_style_find(struct text name);

#define ADAPTIVE_NAME "adaptive"
#define NO_HABIT_YET "Adaptive has no habit of yours to tell of yet."

/* The word that a reply has for a kind of habit. habit_find is false if no habit has that word. */
const char *habit_name(enum observation_kind kind);
bool habit_find(struct text name, enum observation_kind *kind);

struct habit_sentence {
    char text[96];
};

/* What `adaptive` has noticed, as a sentence for people. */
struct habit_sentence habit_sentence(const struct observation *observation);

#endif
