/* Values in the server's lines that take more than a word or a number to read. */
#ifndef CLIENTS_COMMON_REPLY_VALUES_H
#define CLIENTS_COMMON_REPLY_VALUES_H

#include "protocol/games/battleship/battleship.h"
#include "protocol/wire/wire.h"

/* The rules that a line names, or else the classic ones. False if they are not well formed. */
bool reply_values_rules(struct text line, const struct game_kind *kind, struct rule_options *rules);

/* Likewise where a picture is better than none: as much as is well formed. */
struct rules reply_values_rules_to_show(struct text line, const struct game_kind *kind);

/* The count of cells in a list such as A1,B2, or -1 if it is no such list of `limit` at most. */
int reply_values_cells(struct text list, struct location *cells, int limit);

#endif
