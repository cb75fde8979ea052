/* The referee reads each command as the core of the protocol does, and holds the reply against what
 * it knows of the games so far. It has no socket, and shares no rule with Gridfire's server. As it
 * can judge any series of commands, a check is only a list of them, and any can be left out. */
#ifndef CLIENTS_CONFORM_JUDGING_H
#define CLIENTS_CONFORM_JUDGING_H

#include "protocol/wire/wire.h"

/* A buffer serves as a growing array. */
#define ITEMS(type, buffer) ((type *)(void *)(buffer).bytes)
#define ITEM_COUNT(type, buffer) ((int)((buffer).length / sizeof(type)))
void items_add(struct buffer *items, const void *item, size_t size);

enum { LINKS = 12, LONGEST_COMMAND = 1024, MESSAGE_SIZE = 240 };
enum { ROBOTS = 5, FIELD_SIDE = 5, SQUARES = 25, SHIPS = 5, SEA_SIDE = 10, SEA_CELLS = 100 };

/* A command and its reply. With no command, it is an event such as "! eof", in `sent`. */
struct exchange {
    int link;
    bool is_event;
    struct buffer sent;
    struct buffer got;    /* the ROW lines and the last line, each with an LF */
    struct buffer wanted; /* the same as patterns: * is any word or value, and ... any more */
    const char *luck;     /* the keys that another right server may give otherwise, or NULL */
    char wrong_key[32];   /* where the reply first differs; "word" stands for the second word */
    char fault[MESSAGE_SIZE];
    const char *slip; /* a fault of form, in spite of which the game can go on; or NULL */
};

/* ---- patterns.c ---- */

struct text last_line(struct text lines);

/* It is empty if the line lacks the key. */
struct text line_value(struct text line, const char *key);

/* Says what is wrong with the form of an OK, ROW or ERR line, or returns NULL. */
const char *form_fault(struct text line);

void exchange_want(struct exchange *exchange, const char *format, ...) PRINTF_LIKE(2, 3);

/* Notes a fault, unless there is one already. */
void exchange_fault(struct exchange *exchange, const char *format, ...) PRINTF_LIKE(2, 3);

/* Notes a fault if what came is not what was wanted. */
void exchange_compare(struct exchange *exchange);

/* ---- field.c: what can be known of a game of Robot World ---- */

/* A set of squares has a bit for each, row by row. A bare robot is one with no protection. */
struct field {
    uint32_t may_be_protected, may_be_bare, surely_protected, surely_bare;
    int fewest_protected, most_protected, active;
    const char *last;
};

struct field field_start(void);
struct cell_name field_cell_name(int square);

/* Returns false if the shot cannot have had that result. */
bool field_shoot(struct field *field, int square, struct text word);
void field_want_possible(const struct field *field, int square, struct exchange *exchange);
void field_reveal(struct field *field, struct exchange *exchange);

/* ---- sea.c: the same for Battleship ---- */

extern const char core_ships[SHIPS + 1];

/* Each cell has the letter of its ship, or 0. */
struct waters {
    char ship[SEA_CELLS];
    bool shot[SEA_CELLS];
};

/* The computer's fleet and shots. */
struct enemy_plan {
    bool is_sound;
    struct waters fleet;
    int shot_count;
    uint8_t shots[2 * SEA_CELLS];
};

struct round_told {
    const char *word;
    int cell; /* or -1 */
    char ship;
};

struct sea {
    struct waters own;
    struct enemy_plan enemy;
    bool knows_fleet, knows_shots, enemy_has_stopped, placed_at_random;
    int shots, enemy_shots;
    struct round_told told[SEA_CELLS], last_enemy;
};

struct berth {
    char ship; /* or 0 if there is none of that name */
    int count;
    struct location cells[SEA_SIDE];
};

struct cell_name sea_cell_name(int cell);

/* Returns false unless the word is one cell, which may be off the board. */
bool word_to_cell(struct text word, struct location *cell);

/* Reads the arguments of PLACE. Returns false if they are malformed. */
bool berth_read(struct text words, struct berth *berth);

/* Places or moves the ship, or returns the code that refuses it. */
const char *waters_place(struct waters *waters, const struct berth *berth);

struct enemy_plan enemy_plan_read(struct text file);
bool sea_is_ready(const struct sea *sea);
void sea_want_placed(const struct sea *sea, const char *letters, struct exchange *exchange);
void sea_place_at_random(struct sea *sea, struct exchange *exchange);

/* Returns "won" or "lost" if the round ends the game, and else NULL. */
const char *sea_fire(struct sea *sea, int cell, struct exchange *exchange);
void sea_want_status(const struct sea *sea, struct exchange *exchange);
void sea_reveal(struct sea *sea, struct exchange *exchange);

/* ---- referee.c ---- */

struct refereed_game {
    int label; /* the N of {idN} */
    bool is_robots, is_gone, has_seed;
    struct text id, opponent; /* in the exchange of its NEW */
    const char *end;          /* "won" or "lost", or NULL */
    uint64_t seed;
    int config_number;
    int origin;       /* the first game that had this seed */
    uint64_t history; /* a hash of the origin and the moves, which is the same for the same game */
    int robot_shots;
    struct field field;
    struct sea sea;
};

/* Starts zeroed. */
struct core_referee {
    bool minds_ids; /* Only a check that resumes fails for two games with one id. */
    struct buffer games, lessons;
    int held[LINKS]; /* 1 more than the index of each connection's game, or 0 */
    bool in_script_mode[LINKS];
    int config_number; /* It is 0 while the config file is unknown. */
    struct enemy_plan config;
    bool went_by_luck; /* On another right server, these commands might take another course. */
};

/* Fills in what was wanted, and any fault. A game that the command starts gets `label`. The
 * exchange's buffers must last as long as the referee. */
void core_referee_judge(struct core_referee *referee, struct exchange *exchange, int label);

/* Each returns NULL if there is no such game. The pointer lasts until the next NEW. */
struct refereed_game *core_referee_held(const struct core_referee *referee, int link);
struct refereed_game *core_referee_labelled(const struct core_referee *referee, int label);

void core_referee_free(struct core_referee *referee);

#endif
