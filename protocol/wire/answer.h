/* Reads the server's lines, for clients. */
#ifndef PROTOCOL_WIRE_ANSWER_H
#define PROTOCOL_WIRE_ANSWER_H

#include "protocol/wire/cell.h"

enum answer_kind { ANSWER_OK, ANSWER_ERR, ANSWER_ROW, ANSWER_REMARK, ANSWER_FOREIGN };

/* `line` has no ending. ANSWER_FOREIGN is a line that no Gridfire server sends. */
enum answer_kind answer_kind(struct text line);

/* The word of an OK, or the code of an ERR. */
struct text answer_word(struct text line);

/* The sentence of an ERR. */
struct text answer_sentence(struct text line);

/* The value of a key in an OK or a ROW; empty if the key is not there. */
struct text answer_value(struct text line, const char *key);

/* The value of a key as a number; 0 if it is none. */
uint64_t answer_number(struct text line, const char *key);

/* Whether this is an ERR that no command asked for, sent just before the server closes. */
bool answer_is_farewell(struct text line);

#endif
