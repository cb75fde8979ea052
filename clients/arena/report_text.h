/* The verdict for people. */
#ifndef CLIENTS_ARENA_REPORT_TEXT_H
#define CLIENTS_ARENA_REPORT_TEXT_H

#include "clients/arena/verdict.h"

/* `stderr_folder` is that of --stderr, or NULL. */
void report_text(struct buffer *out, const struct verdict *verdict, const char *stderr_folder);

#endif
