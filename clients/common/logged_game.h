/* Plays a line of the arena's log again, so that whoever shows the game needs no rules.
 *
 * The result has "game", "number", "seed" (its digits, as a string), "rows", "columns", "rounds",
 * "ending" (a sentence), "legend", one or two "sides", and "rules" if the line names any.
 *   A side has "bot", "result", "failure" (or null), "shots", and "board": what it fires at, before
 *   the first shot, as a mark for each square, row by row.
 *   A shot has "cell", "square" (its place in the board), "result" in words, "changes": a
 *   [square, mark] for each mark that it changed, and "round", from 1, which several may share.
 *   An entry of the legend has "marks", their "kind" in one word, and their "meaning". */
#ifndef CLIENTS_COMMON_LOGGED_GAME_H
#define CLIENTS_COMMON_LOGGED_GAME_H

#include "clients/common/json.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/strategy/strategy.h"

struct logged_game_problem {
    char text[200]; /* printable ASCII, such as "it has no seed" */
};

/* The rules that a line names, or the classic ones if it names none. False if they make no sense.
 */
bool logged_game_rules(const json_t *line, const struct game_kind *kind,
                       struct rule_options *options);

/* A new reference; or NULL, and what is wrong with the line. */
json_t *logged_game_read(const json_t *line, struct logged_game_problem *problem);

/* Likewise, but a damaged line gives an object that has only "problem". */
json_t *logged_game_json(const json_t *line);

/* A game that is of no series stands for its own. False if either is missing. */
bool logged_game_seeds(const json_t *line, uint64_t *seed, uint64_t *series_seed);

/* NULL if none has that name. */
const struct fleet_style *logged_game_style(struct text name);

#endif
