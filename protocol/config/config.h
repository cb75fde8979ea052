/* Parses the text of a config file, which scripts the computer's side of a game: the fleet and the
 * shots for Battleship, or the robots and their jumps for Robot World. server/OPPONENTS.md
 * describes the format. Nothing here opens a file. */
#ifndef PROTOCOL_CONFIG_CONFIG_H
#define PROTOCOL_CONFIG_CONFIG_H

#include "protocol/games/battleship/battleship.h"
#include "protocol/games/robots.h"
#include "protocol/strategy/strategy.h"

/* The most bytes that a config file may have, and that its description may have. */
enum { CONFIG_SIZE_LIMIT = 64 * 1024, ABOUT_LIMIT = 120 };

/* No side has more shots than the board has squares, so later shots are checked but not kept. */
struct shot_list {
    uint16_t count;
    uint16_t squares[MOST_SQUARES];
};

/* A robot jumps only once, so jumps beyond the number of robots are checked but not kept. */
struct robot_squares {
    uint16_t count;
    uint16_t squares[MOST_ROBOTS];
};

/* What does not apply to the file's game is zero. Squares are as the protocol has them, whichever
 * way the file spells its cells. */
struct config {
    /* These are the game's usual rules, unless the file gives others. Their `kind` is the game. */
    struct rule_options rules;
    char about[ABOUT_LIMIT + 1]; /* UTF-8 with no control character; it may be empty */

    /* Battleship */
    struct fleet fleet;              /* empty if there is a style */
    const struct fleet_style *style; /* NULL if the file places its ships; `random` is the first */
    struct shot_list shots;          /* with `on_hit` or `then`, it has no square twice */
    const struct strategy *on_hit;   /* finishes a ship that was hit; or NULL */
    const struct strategy *then;     /* fires when the list has run out; or NULL */

    /* Robot World */
    struct robot_squares robots; /* as many as the rules have, all different */
    struct robot_squares jumps;  /* where the robots land, in the order of their jumps */
};

/* A fault or a warning, and its place in the file. */
struct config_note {
    bool is_warning; /* a file that has only warnings can be played */
    int line;        /* counted from 1 */
    int column;      /* counted in bytes, from 1 */
    const char *sentence;
};

/* Receives the notes on a file. A note lasts only until `hear` returns. */
struct config_listener {
    void (*hear)(void *context, const struct config_note *note);
    void *context;
    bool thorough; /* true to hear every fault and warning, false to hear only the first fault */
};

/* Fills in `config`, and returns true if the text has no fault. Otherwise the listener has heard of
 * at least one fault, and of `config` only the game, which is `rules.rules.kind`, may be used. */
bool config_parse(struct text text, struct config *config, const struct config_listener *listener);

/* Checks that a config that was written for the rules `own`, with this fleet and these `count`
 * shots, can be played under `rules`. If not, it refuses with ERR_BAD_CONFIG and a sentence that is
 * meant to follow the opponent's name. */
bool config_check_fit(const struct rules *own, const struct fleet *fleet, const uint16_t *shots,
                      int count, const struct rules *rules, struct refusal *why);

#endif
