/* The lines of a transcript that expect a reply, with all that may change left open. */
#ifndef CLIENTS_CHECK_EXPECTATION_H
#define CLIENTS_CHECK_EXPECTATION_H

#include "clients/check/pattern.h"

/* `rows` are the reply's ROW lines, and `last` its OK or ERR. A new id is captured in `ids`, as
 * {id}, {id2} and so on, while there is room. */
void expectation_add(struct captures *ids, struct text rows, struct text last, struct buffer *out);

/* Its index, or the count of `ids` if it is not there. */
int expectation_find_id(const struct captures *ids, struct text id);

#endif
