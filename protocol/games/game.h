/* What a game is, for all the code that does not care which one it has.
 *
 * A `struct game_kind` is a table of operations: one for Battleship, one for Robot World. A
 * `struct record` is one game that is being played: its rules, its seeds and its moves in order,
 * with a block of state that only its kind looks into. The server reaches a game through these two
 * alone. tests/games/treasure.c is a whole game in one short file, to learn from and to copy.
 *
 * Nothing here reads a clock, a file or a socket. */
#ifndef PROTOCOL_GAMES_GAME_H
#define PROTOCOL_GAMES_GAME_H

#include "protocol/games/rng.h"
#include "protocol/wire/wire.h"

/* ---- Squares ----
 *
 * A square is a location as one number: its row times ROW_STRIDE, plus its column. So it has the
 * same number on a board of any size. */

enum { SMALLEST_SIDE = 5, LARGEST_SIDE = 26, MOST_SQUARES = LARGEST_SIDE * LARGEST_SIDE };
enum { ROW_STRIDE = 32, SQUARE_LIMIT = LARGEST_SIDE * ROW_STRIDE, NO_SQUARE = -1 };

static inline int square_at(struct location location)
{
    return location.row * ROW_STRIDE + location.column;
}

static inline struct location square_location(int square)
{
    return (struct location){(int)((unsigned)square / ROW_STRIDE),
                             (int)((unsigned)square % ROW_STRIDE)};
}

static inline struct cell_name square_name(int square)
{
    return cell_name(square_location(square));
}

/* A set of squares. Bit N of a row stands for column N. */
struct squares {
    uint32_t rows[LARGEST_SIDE];
};

static inline bool squares_has(const struct squares *set, int square)
{
    return set->rows[(unsigned)square / ROW_STRIDE] >> (unsigned)square % ROW_STRIDE & 1U;
}

static inline void squares_add(struct squares *set, int square)
{
    set->rows[(unsigned)square / ROW_STRIDE] |= UINT32_C(1) << (unsigned)square % ROW_STRIDE;
}

/* ---- Rules, and the options that give them (rules.c) ---- */

enum { MOST_SHIPS = 15, RULE_BYTES = 22 };

/* What does not apply to a game is zero, so equal rules have equal bytes. Zero must also stand for
 * the usual rule, since stored games do not name a rule that was added after them. */
struct rules {
    const struct game_kind *kind;
    uint8_t rows;
    uint8_t columns;
    union {
        struct {
            uint8_t robots; /* Robot World has this one. */
            uint8_t touch;  /* Battleship has the rest, and battleship.h explains them. */
            uint8_t turn;
            uint8_t tell;
            uint8_t salvo;
            uint8_t ship_count;
            uint8_t lengths[MOST_SHIPS];
        };
        uint8_t
            numbers[RULE_BYTES]; /* Any other game keeps its options here, and needs no field. */
    };
};

bool rules_are_equal(const struct rules *one, const struct rules *other);

static inline int rules_squares(const struct rules *rules)
{
    return rules->rows * rules->columns;
}

/* Whether the location is on the board. */
static inline bool rules_have(const struct rules *rules, struct location location)
{
    return (unsigned)location.row < rules->rows && (unsigned)location.column < rules->columns;
}

/* The squares of a board can also be counted row by row from 0, with no gaps. These two go from a
 * square to that index, and back. */
static inline int rules_index_of(const struct rules *rules, int square)
{
    struct location at = square_location(square);
    return at.row * rules->columns + at.column;
}

static inline int rules_square_numbered(const struct rules *rules, int index)
{
    return square_at((struct location){index / rules->columns, index % rules->columns});
}

/* Finds the square of a location, or refuses one that is not on the board with ERR_OFF_BOARD. */
bool aim_at(const struct rules *rules, struct location location, int *square, struct refusal *why);

/* Rules that have a name. Stored games give that name, so a preset must never change. */
struct preset {
    const char *name;
    const struct rules *rules;
};

/* One option of NEW that changes the rules, such as touch=no. This row is all that it takes to read
 * the option, write it, store it and list it in HELP. */
struct rule_option {
    const char *key;
    enum {
        RULE_PRESET, /* The name of a preset, which the other options then refine. */
        RULE_SIZE,   /* The columns and rows of the board, as 8 or 12x8. */
        RULE_NUMBER, /* A number from 1 to `most`. */
        RULE_WORD,   /* One of `words`, kept as its place among them. */
        RULE_LENGTHS /* Up to `most` lengths, kept as their count and then longest first. */
    } type;
    size_t field; /* For the last three types, the offset in struct rules of what it sets. */
    uint8_t most;
    const char *const *words; /* The last is NULL. */
    const char *example;      /* HELP shows this, and then what it means. */
    const char *meaning;
};

enum { MOST_RULE_OPTIONS = 16 };

/* Which options a player typed to get some rules. Replies repeat them, and the data file keeps them
 * for that. It is zero if they typed none. */
struct spelling {
    uint16_t keys; /* Bit N stands for the game's Nth option. */
    uint8_t preset;
};

/* Rules with their spelling. Start it zeroed, take each option, and then settle it. */
struct rule_options {
    struct rules rules;
    struct spelling spelling;
};

/* Returns NULL if the game has no option with that key. */
const struct rule_option *rule_option_find(const struct game_kind *kind, struct text key);

/* Takes the value of one of the game's options, or refuses with ERR_SYNTAX. */
bool rule_options_take(struct rule_options *options, const struct game_kind *kind,
                       const struct rule_option *option, struct text value, struct refusal *why);

/* Takes each option of a text, as people write them in a file or for --rules. There may be commas
 * between them, and blanks around an '=' or in a list. A preset's name will do without its key. */
bool rule_options_take_all(struct rule_options *options, const struct game_kind *kind,
                           struct text text, struct refusal *why);

/* Fills in all that was not given. Options that do not go together get ERR_SYNTAX. */
bool rule_options_settle(struct rule_options *options, const struct game_kind *kind,
                         struct refusal *why);

/* Takes all of a text and settles it. An empty text gives the game's usual rules. */
bool rule_options_parse(struct rule_options *options, const struct game_kind *kind,
                        struct text text, struct refusal *why);

/* Whether the option with that key was typed. */
bool rule_options_have(const struct rule_options *options, const char *key);

/* Refuses with ERR_BAD_RULES unless a game can be set up. It may take a few milliseconds. */
bool rules_check(const struct rules *rules, struct refusal *why);

/* The shortest spelling: the name of a preset, or else what differs from the usual rules. */
struct spelling rules_spelling(const struct rules *rules);

/* The longest spelling, which names no preset and leaves out no rule that applies. */
struct spelling rules_full_spelling(const struct rules *rules);

struct rules_text {
    char text[160];
};

/* The options of a spelling, each after a blank, as in " rules=russian size=12". */
struct rules_text rules_text(const struct rules *rules, struct spelling spelling);

/* The shortest spelling as it stands in a sentence. For the usual rules it is "rules=classic". */
struct rules_text rules_title(const struct rules *rules);

/* Each option of the game after a blank, as in " [size=N] [robots=N]". */
struct rules_text rule_options_usage(const struct game_kind *kind);

/* ---- The record of a game (record.c) ---- */

/* A lone player has the first side, and the computer has the second. */
enum side { FIRST_SIDE, SECOND_SIDE, SIDE_COUNT };

/* A set of sides has this bit for each. */
static inline unsigned side_bit(int side)
{
    return 1U << (unsigned)side;
}

/* Who plays the second side. A game with a player on each side is called a match. */
enum rival { RIVAL_NONE, RIVAL_COMPUTER, RIVAL_PLAYER };

/* How a game stands, as one side sees it. */
enum game_state { STATE_PLACING, STATE_PLAYING, STATE_WON, STATE_LOST, STATE_DRAW };
enum { STATE_COUNT = STATE_DRAW + 1 };

static inline bool state_is_over(enum game_state state)
{
    return state >= STATE_WON;
}

/* Why a game is over. It is either played out, or called off in one of the ways that follow. */
enum ending {
    ENDING_NONE,
    ENDING_PLAYED_OUT,
    ENDING_RESIGNED,
    ENDING_TIMEOUT,
    ENDING_FORFEIT, /* A league's match never began, because a player was absent. */
    ENDING_ABORTED, /* The organiser has annulled a league's match. To its players it is a draw. */
    ENDING_COUNT
};

/* Replies have these words. So does the data file, which therefore depends on no enum's numbers. */
extern const char *const state_words[STATE_COUNT];
extern const char *const ending_words[ENDING_COUNT]; /* The word for ENDING_NONE is empty. */

/* The place of `text` among `words`, in any letter case, or `count` if it is none of them. */
int word_find(struct text text, const char *const *words, int count);

/* One shot, in 16 bits. The data file has moves as they are, so this layout must not change. */
struct move {
    uint16_t bits;
};

enum { MOVE_SIDE_AT = 10, MOVE_OPENS_AT = 11, MOVE_OUTCOME_AT = 12 };
enum { MOST_MOVES = SIDE_COUNT * MOST_SQUARES };

/* A round is the move that opens it and all that follow, up to the next that opens one. `outcome`
 * says what came of the shot, as a number below 16 that is the game's own to choose. */
static inline struct move move_of(int square, int side, bool opens_round, int outcome)
{
    return (struct move){(uint16_t)(square | side << MOVE_SIDE_AT | opens_round << MOVE_OPENS_AT |
                                    outcome << MOVE_OUTCOME_AT)};
}

static inline int move_square(struct move move)
{
    return move.bits & ((1 << MOVE_SIDE_AT) - 1);
}

static inline int move_side(struct move move)
{
    return move.bits >> MOVE_SIDE_AT & 1;
}

static inline bool move_opens_round(struct move move)
{
    return move.bits >> MOVE_OPENS_AT & 1;
}

static inline int move_outcome(struct move move)
{
    return move.bits >> MOVE_OUTCOME_AT;
}

/* How much room a game needs under some rules. */
struct game_size {
    uint16_t state;  /* The bytes of its own state. */
    uint16_t moves;  /* How many moves it keeps, up to MOST_MOVES. Beyond that the oldest go. */
    uint16_t round;  /* How many moves one round can have. */
    bool has_salvos; /* One FIRE may name several cells. */
};

struct record {
    struct rules rules;
    struct rng streams[SIDE_COUNT]; /* Each side has its own seed. */
    struct move *moves;             /* The oldest comes first. */
    uint16_t move_count;
    uint16_t move_capacity;
    uint8_t rival;    /* This is an enum rival. */
    uint8_t ending;   /* This is an enum ending. */
    uint8_t at_fault; /* The set of sides that resigned or ran out of time. */
    struct game_size size;
    uint64_t rounds;      /* How many have been played. The game's `fire` counts them. */
    uint64_t rounds_lost; /* How many of the earliest rounds HISTORY cannot list. */
    void *state;          /* The game's own, of `size.state` bytes. */
};

/* Starts a game. `state` must have as many bytes as the kind's `size` says, and last as long as the
 * record does. */
void record_start(struct record *record, const struct rules *rules, enum rival rival,
                  const uint64_t seeds[SIDE_COUNT], void *state);
void record_free(struct record *record);

/* record_reserve makes room for `extra` more moves, and is false if memory is short. */
bool record_grow(struct record *record, size_t extra);

static inline bool record_reserve(struct record *record, size_t extra)
{
    return record->move_count + extra <= record->move_capacity || record_grow(record, extra);
}

void record_drop_oldest_move(struct record *record);

/* Adds a move to the list. A game's `fire` calls this once for each shot. */
static inline void record_add_move(struct record *record, struct move move)
{
    if (record->move_count == record->size.moves)
        record_drop_oldest_move(record);
    record->moves[record->move_count++] = move;
}

/* Ends the game early. The sides in `at_fault` lose, and if both are in it they draw. */
void record_call_off(struct record *record, unsigned at_fault, enum ending ending);

static inline void record_abort(struct record *record)
{
    record_call_off(record, side_bit(FIRST_SIDE) | side_bit(SECOND_SIDE), ENDING_ABORTED);
}

static inline bool record_is_over(const struct record *record)
{
    return record->ending != ENDING_NONE;
}

static inline bool record_is_called_off(const struct record *record)
{
    return record->ending > ENDING_PLAYED_OUT;
}

enum game_state record_state(const struct record *record, int side);

uint64_t record_score(const struct record *record);

/* Whether the side has fired in a match, and now has to wait for the other side. */
bool record_waits(const struct record *record, int side);

/* A side's latest FIRE, even if it has not landed. A side's shots are numbered from 1. */
struct latest_fire {
    uint64_t first; /* The number of its first shot. The next FIRE begins at `first + count`. */
    int count;      /* This is 0 if the record has none. */
    int squares[LARGEST_SALVO];
};

struct latest_fire record_latest_fire(const struct record *record, int side);

/* What the data file keeps of a game besides its rules, seeds and moves, in the game's own words.
 */
struct stored_form {
    struct buffer sides[SIDE_COUNT]; /* What each side has set up, such as its fleet. */
    struct buffer snapshot;          /* Whatever else the moves alone cannot bring back. */
};

void record_save(const struct record *record, struct stored_form *form);

/* Brings a record that has just been started to where it was saved. It is false if no game could
 * have been saved like that, or if memory is short. */
bool record_load(struct record *record, const struct stored_form *form, const struct move *moves,
                 int count, uint64_t rounds_lost);

/* Fires stored moves again. The caller must have reserved room for them. It returns false at the
 * first move that the rules do not allow. */
bool record_fire_again(struct record *record, const struct move *moves, int count);

/* ---- Showing a game (grid.c) ---- */

/* All that a reply about a game is made from. It shows only what `side` may know. */
struct view {
    struct reply *reply;
    const struct record *record;
    int side;
    struct spelling spelling; /* How this side's player named the rules. */
    const char *opponent;     /* Its name in OPPONENTS, or "player" in a match. */
    const char *enemy_name;   /* The other player's name in a match, which may be empty. */
    const char *league;       /* NULL unless it is a league's match. */
    uint64_t match_number;
    int seconds_left; /* The time on the clock of a running match. */
};

/* Writes the key `state`. */
static inline void write_state(const struct view *view)
{
    reply_text(view->reply, "state", state_words[record_state(view->record, view->side)]);
}

/* What to call the other side in a sentence, such as "the computer". */
const char *view_enemy(const struct view *view);

/* The names of some cells, joined by a separator, such as "A1,B2". */
struct cell_list {
    char text[LARGEST_SALVO * sizeof "Z26"];
};

struct cell_list cell_list(const int *squares, int count, char separator);

/* A board as characters. By custom '.' is untouched, 'o' a miss and 'x' a hit. */
struct grid {
    int rows;
    int columns;
    int marked; /* The square to draw in brackets, or NO_SQUARE. */
    char marks[SQUARE_LIMIT];
};

/* Fills a grid with '.'. */
void grid_start(struct grid *grid, const struct rules *rules);

/* Writes the grid as a key, with a '/' between its rows. */
void grid_write(struct reply *reply, const char *key, const struct grid *grid);

typedef enum style mark_style(char mark);

/* The usual colours: a capital letter is a ship, and any other letter but 'o' is a hit. */
mark_style grid_style;

/* A grid with more rows than this may not fit a screen of 24 lines, with all that goes with it. Its
 * columns are numbered below it too, and a person can ask to see only so many of its rows. */
enum { ROWS_IN_PART = 13 };

/* The rows to draw, from `first` up to but not including `end`. */
struct grid_part {
    int first;
    int end;
    bool is_tall; /* It has over ROWS_IN_PART rows. */
};

struct grid_part grid_part(const struct reply *reply, int rows);

/* Below a grid that may not fit the screen, says how to see another part of it. */
void grid_say_parts(struct reply *reply, int rows);

/* Draws the grid for people, within 80 columns. */
void grid_draw(struct reply *reply, const struct grid *grid, mark_style *style_of);

/* One line of a drawn grid, for a picture that has more beside it. */
struct grid_line {
    char text[LARGEST_SIDE * 24];
    int width; /* On the screen, where the codes of its colours take no room. */
};

/* A grid that is too wide for three characters a cell has two, and no brackets. It then needs an
 * extra line for the tens of its columns' numbers. For any other grid, that line is empty. */
struct grid_line grid_numbers(const struct grid *grid, bool tens);
struct grid_line grid_row(const struct reply *reply, const struct grid *grid, int row,
                          mark_style *style_of);

/* ---- A kind of game ---- */

/* A line of PLAY's menu. */
struct menu_item {
    const char *title;
    const char *remark;
    const char *options; /* What follows NEW and the game's name, or NULL to ask for a room. */
};

/* What has just happened, when a game is drawn. DRAW_RESIGNED is only for play mode.
 * DRAW_OWN_SIDE is as DRAW_STATUS, for a player who has asked to see their own side. */
enum occasion { DRAW_NEW, DRAW_STATUS, DRAW_ROUND, DRAW_RESIGNED, DRAW_OWN_SIDE };

/* A member that is marked as optional may be left out. */
struct game_kind {
    /* Its words. `name` is what follows NEW, and the data file has it too. */
    const char *name;
    const char *title;
    const char *summary; /* One sentence, for HELP. */
    const char *help;    /* What HELP prints when it is asked about this game. */
    const char *usage;   /* Its lines in HELP new. */
    /* Optional: its lines in the help of play mode, beyond firing at a cell. */
    const char *shorthand;
    const char *to_compete;       /* Optional: the options that NEW needs for a high score. */
    const struct menu_item *menu; /* The last has no title. */

    /* Its rules. The first preset is the usual game, and the last has no name. */
    const struct preset *presets;
    struct rule_option options[MOST_RULE_OPTIONS];
    /* Optional: lets one option imply another, or refuses two that do not go together. */
    bool (*settle)(struct rule_options *options, struct refusal *why);
    /* Optional: refuses with ERR_BAD_RULES if no game can be set up. */
    bool (*check_rules)(const struct rules *rules, struct refusal *why);

    /* Playing it. `start` is given zeroed state, and the seeds. */
    struct game_size (*size)(const struct rules *rules);
    enum stream stream; /* The stream of each side's seed that the game draws from. */
    void (*start)(struct record *record);
    /* How a game stands that has not been called off. */
    enum game_state (*state)(const struct record *record, int side);
    /* Optional, as record_check_fire. Without it, any cell of the board will do. */
    bool (*check_fire)(const struct record *record, int side, const struct targets *targets,
                       int *squares, struct refusal *why);
    /* Takes one shot: it adds the move, and counts the round. It returns whether that has ended the
     * game. */
    bool (*fire)(struct record *record, int side, int square);

    /* Optional: a lone player's score, where that is not the number of rounds. Fewer is better. */
    uint64_t (*score)(const struct record *record);

    /* Only a game with two sides has these three. It can then be played in a room.
     *
     * `waiting_shots` lists the side's shots that wait for the other player's, and counts them.
     * `may_fire` says whether a stored move is allowed, when the game is loaded. A game with one
     * side needs it too if it has salvos, since stored moves come one at a time. `watch` writes the
     * rows of WATCH for the rounds that follow `after`, and counts them. It also draws the match
     * for people, with the players' names. Only a league's matches are watched. */
    int (*waiting_shots)(const struct record *record, int side, int squares[LARGEST_SALVO]);
    bool (*may_fire)(const struct record *record, int side, int square);
    uint64_t (*watch)(struct reply *reply, const struct record *record,
                      const char *const names[SIDE_COUNT], uint64_t after);

    /* The server's computer opponents and its leagues are for this game. They know only Battleship,
     * so no other game may set this. */
    bool has_opponents;
    /* A config file can play its other side. Those are for Battleship and Robot World alone. */
    bool has_scripts;

    /* Optional: storing it. A game that follows from its seeds and all its moves needs neither,
     * since its moves are then fired again. `load` is as record_load, with room for the moves. */
    void (*save)(const struct record *record, struct stored_form *form);
    bool (*load)(struct record *record, const struct stored_form *form, const struct move *moves,
                 int count);

    /* Its replies. The first two write the keys that follow game=, id= and state=. `write_round`
     * writes the whole reply to FIRE, except for its last line ending. */
    void (*write_new)(const struct view *view);
    void (*write_status)(const struct view *view);
    void (*write_round)(const struct view *view);
    /* These write the ROWs of REVEAL, HISTORY and RULES, with a picture or sentences for people.
     * `history` returns how many it wrote. */
    void (*reveal)(const struct view *view);
    uint64_t (*history)(const struct view *view);
    void (*describe)(struct reply *reply, const struct rules *rules);

    /* For people. `draw` shows the game, and outside play mode ends with what to type next.
     * `prompt` asks for the next move in play mode. */
    void (*draw)(const struct view *view, enum occasion occasion);
    void (*prompt)(const struct view *view);
    /* Optional: turns shorthand such as "A1 down" into a whole command, and returns whether it has.
     * `view` is NULL unless they are playing this kind of game. */
    bool (*expand)(const struct view *view, struct text line, struct buffer *command);
    /* Optional, both or neither: whether a line would be a move if a direction followed it, and
     * whether a word is a direction. Play mode then asks for one. */
    bool (*lacks_direction)(const struct view *view, struct text line);
    bool (*is_direction)(struct text word);
};

/* Whether the side may fire at these cells now. If so, it fills in their squares. */
static inline bool record_check_fire(const struct record *record, int side,
                                     const struct targets *targets, int *squares,
                                     struct refusal *why)
{
    const struct game_kind *kind = record->rules.kind;
    if (kind->check_fire)
        return kind->check_fire(record, side, targets, squares, why);
    for (int i = 0; i < targets->count; i++) {
        if (!aim_at(&record->rules, targets->cells[i], &squares[i], why))
            return false;
    }
    return true;
}

/* Takes a shot that the rules allow, and for which room has been reserved. */
static inline void record_fire(struct record *record, int side, int square)
{
    if (record->rules.kind->fire(record, side, square))
        record->ending = ENDING_PLAYED_OUT;
}

static inline bool kind_has_two_sides(const struct game_kind *kind)
{
    return kind->waiting_shots != NULL;
}

/* ---- The games that there are (kinds.c) ---- */

enum { MOST_KINDS = 8 };

/* The places after the last game are NULL. The first is the game that leagues play. */
extern const struct game_kind *const game_kinds[MOST_KINDS + 1];

/* Returns NULL if no game has that name. */
static inline const struct game_kind *kind_find(struct text name)
{
    const struct game_kind *const *kind = game_kinds;
    while (*kind && !text_is(name, (*kind)->name))
        kind++;
    return *kind;
}

/* The place of a game in game_kinds. */
static inline int kind_number(const struct game_kind *kind)
{
    int number = 0;
    while (game_kinds[number] != kind)
        number++;
    return number;
}

#endif
