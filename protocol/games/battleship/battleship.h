/* Battleship. The server's games and its store need only `battleship_kind`. The rest is for what is
 * particular to this game: PLACE and the other commands of its own, the computer's strategies, its
 * config files, and the clients that draw it. */
#ifndef PROTOCOL_GAMES_BATTLESHIP_BATTLESHIP_H
#define PROTOCOL_GAMES_BATTLESHIP_BATTLESHIP_H

#include "protocol/games/game.h"

/* ---- Its rules (kind.c) ----
 *
 * In `struct rules`, `lengths` has the fleet, longest first, and a ship is known by its place
 * there. `salvo` is the number of shots in a salvo, or 0 for one from each ship afloat. */

extern const struct game_kind battleship_kind;
extern const struct rules classic_rules;

/* Where two ships may touch. */
enum touch { TOUCH_YES, TOUCH_CORNERS, TOUCH_NO, TOUCH_COUNT };

/* A side's turn is one shot, a run of shots up to its first miss, or a salvo. */
enum turn { TURN_ONE, TURN_AGAIN, TURN_SALVO, TURN_COUNT };

/* What a shooter learns besides hit or miss. */
enum tell {
    TELL_SUNK,  /* They learn which ship has sunk. */
    TELL_SHIP,  /* They also learn which ship each hit has struck. */
    TELL_CELLS, /* They learn which ship has sunk, and its cells. */
    TELL_HIT,   /* They learn nothing more. */
    TELL_COUNT
};

/* ---- Ships and fleets (fleet.c) ---- */

enum { MOST_FLEET_SQUARES = MOST_SHIPS * LARGEST_SIDE };

/* The ships of the classic fleet. */
enum { NO_SHIP = -1, CARRIER, BATTLESHIP, FRIGATE, SUBMARINE, MINESWEEPER };

/* A set of ships has bit N for ship N. */
static inline unsigned ship_bit(int ship)
{
    return 1U << (unsigned)ship;
}

static inline unsigned rules_all_ships(const struct rules *rules)
{
    return ship_bit(rules->ship_count) - 1;
}

bool rules_have_same_fleet(const struct rules *one, const struct rules *other);
bool rules_have_classic_fleet(const struct rules *rules);

/* Whether two sets of rules allow the same fleets, however those are then fired at. */
bool rules_place_alike(const struct rules *one, const struct rules *other);

/* Whether the rules allow the same fleets as the classic ones. */
bool rules_place_classically(const struct rules *rules);

/* How many squares the whole fleet covers. */
int rules_fleet_squares(const struct rules *rules);

/* A capital for each ship, in their order. The classic fleet has A B F S M. Any other is lettered
 * from A, without the O that would read as a miss. There may be more letters than ships. */
const char *ship_letters(const struct rules *rules);

/* A ship's name in a sentence, such as "aircraft carrier", and as one word, such as "carrier". */
const char *ship_name(const struct rules *rules, int ship);
const char *ship_keyword(const struct rules *rules, int ship);

/* Finds a ship by its letter or its one word, or returns NO_SHIP. */
int ship_find(const struct rules *rules, struct text word);

/* A heading is also the distance to a ship's next square. A ship of one square lies across. */
enum heading { UNPLACED = 0, ACROSS = 1, DOWN = ROW_STRIDE };

/* Where a ship lies: the square of its bow, which is its top or left end, and its heading. */
struct position {
    uint16_t bits;
};

enum { HEADING_AT = 10 };

static inline struct position position_at(int bow, enum heading heading)
{
    return (struct position){(uint16_t)((unsigned)bow | (unsigned)heading << HEADING_AT)};
}

static inline int position_bow(struct position position)
{
    return position.bits & ((1 << HEADING_AT) - 1);
}

static inline enum heading position_heading(struct position position)
{
    return (enum heading)(position.bits >> HEADING_AT);
}

/* The square that is `index` steps from the bow. */
static inline int position_square(struct position position, int index)
{
    return position_bow(position) + index * (int)position_heading(position);
}

/* The positions that an empty board has for a ship can be counted, and picked by their number.
 * Those that lie across come first. */
int position_count(const struct rules *rules, int ship);
struct position position_numbered(const struct rules *rules, int ship, int number);

enum position_fault {
    POSITION_FINE,
    POSITION_OFF_BOARD,
    POSITION_DIAGONAL,
    POSITION_WRONG_LENGTH,
    POSITION_REPEATED_SQUARE,
    POSITION_GAP,
};

/* Finds the position that is given by its two ends or by all of its squares, in any order. */
enum position_fault position_through(const struct rules *rules, int ship,
                                     const struct location *locations, int count,
                                     struct position *position);

/* How near two ships are. */
enum contact { CONTACT_NONE, CONTACT_CORNER, CONTACT_SIDE, CONTACT_OVERLAP };

enum contact position_contact(struct position one, int one_length, struct position other,
                              int other_length);

/* A zeroed fleet has no ship placed. */
struct fleet {
    struct position positions[MOST_SHIPS];
};

/* The ship on a square, or NO_SHIP. */
int fleet_ship_at(const struct rules *rules, const struct fleet *fleet, int square);

/* The nearest ship that is too near for `ship` to lie at `position`, or NO_SHIP. */
int fleet_obstacle(const struct rules *rules, const struct fleet *fleet, int ship,
                   struct position position);

/* The set of ships that are not placed yet. */
unsigned fleet_unplaced(const struct rules *rules, const struct fleet *fleet);

/* The first ship that lies off the board or too near another, or NO_SHIP. */
int fleet_misplaced(const struct rules *rules, const struct fleet *fleet);

/* ---- A fleet under fire (fleet.c) ---- */

/* A move has this as its outcome. It is SHOT_NONE until the shot has landed. */
enum shot_result { SHOT_NONE, SHOT_MISS, SHOT_HIT, SHOT_SUNK };

extern const char *const result_words[];

struct shot {
    uint16_t square;
    uint8_t result; /* This is an enum shot_result. For SHOT_NONE the rest means nothing. */
    int8_t ship;    /* The ship that it struck, or NO_SHIP. */
};

#define NO_SHOT ((struct shot){0, SHOT_NONE, NO_SHIP})

/* A shot, with no more than the rules tell of it. */
static inline struct shot shot_as_told(const struct rules *rules, struct shot shot)
{
    if (rules->tell == TELL_HIT && shot.result == SHOT_SUNK)
        shot.result = SHOT_HIT;
    if (shot.result != SHOT_SUNK && rules->tell != TELL_SHIP)
        shot.ship = NO_SHIP;
    return shot;
}

struct board {
    uint64_t *fired; /* A bit for each square of the board, in memory that its owner provides. */
    struct fleet fleet;
    uint16_t afloat; /* The set of ships that have not sunk. */
    uint16_t intact; /* How many of the fleet's squares have not been hit. */
    uint16_t shot_count;
    struct shot last;
};

/* How many words `fired` needs: under any rules, and under these. */
enum { BOARD_WORDS = (MOST_SQUARES + 63) / 64 };

static inline size_t board_words(const struct rules *rules)
{
    return ((size_t)rules_squares(rules) + 63) / 64;
}

/* Starts a board with no ships and no shots. `words` becomes its `fired`. */
void board_start(struct board *board, const struct rules *rules, uint64_t *words);

/* Takes a shot, and sets `last`. A square that was fired at before counts as a miss. */
void board_fire(struct board *board, const struct rules *rules, int square);

static inline bool board_was_fired_at(const struct board *board, const struct rules *rules,
                                      int square)
{
    unsigned index = (unsigned)rules_index_of(rules, square);
    return board->fired[index / 64] >> index % 64 & 1U;
}

static inline bool board_is_beaten(const struct board *board)
{
    return board->intact == 0;
}

/* The set of ships that the shooter has not been told are sunk. */
static inline unsigned board_afloat_as_told(const struct board *board, const struct rules *rules)
{
    return rules->tell == TELL_HIT && !board_is_beaten(board) ? rules_all_ships(rules)
                                                              : board->afloat;
}

/* ---- Placing a ship in words (placing.c) ----
 *
 * PLACE and the lines of a config file share these, so both follow the same rules and get the same
 * explanations. */

/* Cells beyond this limit are counted but not kept, since no ship is that long. */
enum { PLACEMENT_CELL_LIMIT = 27 };

/* A ship and where it is to lie, as they were written. */
struct placement {
    struct text ship_word;
    struct location cells[PLACEMENT_CELL_LIMIT];
    const char *written_at[PLACEMENT_CELL_LIMIT]; /* A message can point at a cell by these. */
    int cell_count;
    struct location heading; /* One step in the direction that was given, or {0, 0} if none was. */
};

/* Consumes all of `rest`, or refuses with ERR_SYNTAX and leaves `rest` at the fault. */
bool placement_parse(struct text *rest, struct placement *placement, struct refusal *why);

/* Places or moves `ship`, which is NO_SHIP if the placement's word names none. A refusal leaves the
 * fleet as it was. */
bool place_ship(const struct rules *rules, struct fleet *fleet, int ship,
                const struct placement *placement, struct refusal *why);

/* Refuses a fleet that was placed under other rules, unless these allow it too. */
bool check_fleet_fits(const struct rules *rules, const struct fleet *fleet, struct refusal *why);

/* ---- Random fleets (layout.c) ----
 *
 * Lays out fleets at random, and decides whether a fleet fits its board. README.md describes the
 * methods and how uniform they are.
 *
 * The work is bounded by counting steps and never by a clock, so a seed gives the same fleet on
 * every machine. */

/* Says whether a legal layout can be found with the effort that starting a game may take. If it
 * can, fleet_complete never fails on an empty fleet under these rules. */
bool rules_have_layout(const struct rules *rules);

/* Places the ships that are not placed yet. Every way of doing so is equally likely, or very nearly
 * so on a crowded board. If no way is found, it returns false and changes neither the fleet nor the
 * random stream. */
bool fleet_complete(const struct rules *rules, struct fleet *fleet, struct rng *rng);

/* Draws one of the positions that the ship has on an empty board, each with the same chance. */
struct position position_at_random(const struct rules *rules, int ship, struct rng *rng);

typedef struct position position_drawer(const struct rules *rules, int ship, struct rng *rng);

/* Places the ships that are not placed yet, for a caller who prefers some positions to others. Each
 * position comes from `draw`, and the whole fleet is drawn again whenever two ships clash, so a
 * fleet's chance is proportional to the product of its positions' chances. After `tries` failed
 * fleets it returns false, and leaves the fleet as it was. */
bool fleet_complete_with(const struct rules *rules, struct fleet *fleet, struct rng *rng,
                         position_drawer *draw, int tries);

/* ---- Taking turns (turns.c) ----
 *
 * A round is a turn of each side. Against the computer each shot lands as it is fired, and the
 * computer's turn follows the player's. In a match the shots of a round stay in the air until both
 * turns are complete, and then land together. But where a hit earns another shot, the shooter has
 * to know of it before it lands: this is called an early hit. */

enum { LONGEST_TURN = MOST_FLEET_SQUARES + 1 };

/* A side's turn in the latest round that was begun. */
struct turn_so_far {
    uint16_t taken;  /* How many shots it has had. */
    uint16_t latest; /* The square of the latest. */
    uint8_t salvo;   /* How many shots it has in all, if it is a salvo. */
    bool is_complete;
};

/* The state in a record of Battleship. */
struct battleship {
    struct turn_so_far turns[SIDE_COUNT];
    struct board boards[SIDE_COUNT]; /* Each has that side's fleet, under the other side's shots. */
    uint64_t words[];                /* The boards' `fired` point here. */
};

static inline struct battleship *battleship_of(const struct record *record)
{
    return record->state;
}

static inline struct board *battleship_board(const struct record *record, int side)
{
    return &battleship_of(record)->boards[side];
}

/* How many of a side's shots have landed. */
static inline int battleship_shots(const struct record *record, int side)
{
    return battleship_board(record, !side)->shot_count;
}

/* In practice the player has no fleet, and nobody fires back. */
static inline bool battleship_is_practice(const struct record *record)
{
    return record->rival == RIVAL_NONE;
}

/* The set of ships that the side must still place. */
unsigned battleship_unplaced(const struct record *record, int side);

/* A side's ships can be placed and moved until its first shot. */
bool battleship_may_place(const struct record *record, int side);

#define PLACE_FIRST "place all your ships first, as in PLACE carrier A1 down, or PLACE random"

/* Places the side's unplaced ships at random. If there are none, or with `afresh`, it lays out a
 * whole new fleet. It returns the set of ships placed, which is empty if they found no room. */
unsigned battleship_place_randomly(struct record *record, int side, bool afresh);

/* How many cells the side's next FIRE has. */
int battleship_shots_due(const struct record *record, int side);

/* Whether the side has fired there, even if that shot has not landed. */
bool battleship_has_fired(const struct record *record, int side, int square);

/* In place of a side, this stands for a spectator, who knows of no early hits. */
enum { ONLOOKER = SIDE_COUNT };

/* The shots of one round that someone knows of, in the order in which each side fired them. */
struct round {
    int number;    /* It is 0 before the first round. */
    int next_move; /* Where the following round begins in the record. */
    int counts[SIDE_COUNT];
    struct shot shots[SIDE_COUNT][LONGEST_TURN];
};

/* These two go through the rounds that a side knows of. The second is false if none is left. */
void battleship_before_first_round(struct round *round);
bool battleship_next_round(const struct record *record, int side, struct round *round);

/* A game as one side knows it, with its early hits on the board. It must not be copied. */
struct known_game {
    struct board boards[SIDE_COUNT];
    struct round round; /* This is the latest. */
    uint64_t words[BOARD_WORDS];
};

/* Its work depends on the length of the latest round, and not on the length of the game. */
void battleship_as_known(const struct record *record, int side, struct known_game *known);

/* ---- Showing it (pictures.c and replies.c) ---- */

/* Hidden ships are still shown as far as the rules tell of them. */
enum ships_are { SHIPS_HIDDEN, SHIPS_SHOWN };

/* A hit on a ship that is known is its letter in lower case, and an intact part of a ship that is
 * shown is its capital. */
void grid_of(struct grid *grid, const struct rules *rules, const struct board *board,
             enum ships_are ships);

/* The whole reply to PLACE, which has just placed that set of ships. */
void battleship_reply_placed(const struct view *view, unsigned ships);

/* The rows and the keys of EXPORT: the side's fleet, which must be whole, and its shots. */
void battleship_write_export(const struct view *view);

#endif
