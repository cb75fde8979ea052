/* Any bytes, such as a file's name, made fit for one line of a terminal, TAP or XML. */
#ifndef CLIENTS_CHECK_PRINTABLE_H
#define CLIENTS_CHECK_PRINTABLE_H

#include "protocol/base/base.h"

/* Appends `text` with '?' for each byte that is not part of a printable UTF-8 character. */
void printable_add(struct buffer *out, struct text text);

#endif
