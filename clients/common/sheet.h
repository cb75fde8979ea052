/* Reads a small table, as a spreadsheet saves it or a person types it, and writes cells of one.
 * libcsv deals with the cells and their quotes.
 *
 * A first line such as "sep=;" names the separator. Otherwise the first row decides: it is a tab if
 * that row has one outside quotes, or else its comma or its semicolon. If it has both of those, one
 * that a blank follows is taken for text, and if that does not settle it the sheet is refused. If
 * it has none, each line is a word and then the rest. */
#ifndef CLIENTS_COMMON_SHEET_H
#define CLIENTS_COMMON_SHEET_H

#include "protocol/base/base.h"

enum { SHEET_COLUMNS = 256 };

struct sheet {
    const char *path;
    struct buffer content;
    struct text rest;
    char separator; /* This is a blank if the sheet has none. */
    bool separator_is_named;
    int line; /* The line of the row that was read last. */
    char *cells[SHEET_COLUMNS];
    int count;                          /* Empty cells at the end of the row do not count. */
    int passed_over, first_passed_over; /* name_column_next counts rows, and keeps a line. */
};

/* The path "-" is the standard input. Like sheet_next, this exits with a message if the file will
 * not do. */
void sheet_open(struct sheet *sheet, const char *path);

/* Reads the next row that is neither empty nor a "# comment". Its cells are trimmed, and last until
 * the next call. Returns false at the end. */
bool sheet_next(struct sheet *sheet);

/* As sheet_next, but this row decides the separator, as the first does, since a title may have had
 * none. If this row has none either, it is one cell, whatever blanks it has. */
bool sheet_next_as_first(struct sheet *sheet);

/* Returns the column in which the row has one of the words, or -1. The words end in NULL, and
 * earlier ones are preferred. */
int sheet_find_column(const struct sheet *sheet, const char *const *words);

/* Exits with a sentence about the row that was read last. */
_Noreturn void sheet_refuse(const struct sheet *sheet, const char *format, ...) PRINTF_LIKE(2, 3);

void sheet_close(struct sheet *sheet);

/* Adds the text as one cell, in quotes. */
void sheet_add_cell(struct buffer *out, struct text cell);

#endif
