/* A small table as a spreadsheet saves it or a person types it: cells between commas, semicolons
 * or tabs, with or without quotes. */
#ifndef CLIENTS_COMMON_SHEET_H
#define CLIENTS_COMMON_SHEET_H

#include "protocol/base/base.h"

enum { SHEET_COLUMNS = 32 };

struct sheet {
    const char *path;
    struct buffer content;
    struct text rest;
    char separator; /* a blank if there is none: the first word of a line is then a cell */
    int line;       /* of the row that was read last */
    char *cells[SHEET_COLUMNS];
    int count; /* without the empty cells at its end */
};

/* "-" is the standard input. Like sheet_next, it exits with a message if the file will not do. */
void sheet_open(struct sheet *sheet, const char *path);

/* Reads the next row that is neither empty nor a "# comment". Its cells are trimmed, and last until
 * the next call. */
bool sheet_next(struct sheet *sheet);

/* The column of the row that has one of those words, which end in NULL; -1 if none does. */
int sheet_find_column(const struct sheet *sheet, const char *const *words);

/* Exits with a sentence about the row that was read last. */
_Noreturn void sheet_refuse(const struct sheet *sheet, const char *format, ...) PRINTF_LIKE(2, 3);

void sheet_close(struct sheet *sheet);

#endif
