/* Which column of a class list or a roster says who each row is. A wrong column would hand out keys
 * or grades under the wrong names, so a sheet that leaves any doubt is refused. */
#ifndef CLIENTS_COMMON_NAME_COLUMN_H
#define CLIENTS_COMMON_NAME_COLUMN_H

#include "clients/common/sheet.h"

/* Whether the cell is one of the usual headings of such a column, such as "Username". */
bool name_column_is_usual(const char *cell);

/* Whether the cell is such a heading, or looks like one, as "github_id" does. */
bool name_column_is_possible(const char *cell);

/* Reads rows up to the one with that heading, and returns its column. Only titles, which have one
 * cell, may come before it. Like the next function, this exits with a message that lists the
 * headings if there is no answer. */
int name_column_seek(struct sheet *sheet, const char *heading);

/* Returns the column of the current row that has a usual heading, if no other is possible. The
 * column `taken` is for something else; it may be -1. */
int name_column_find(const struct sheet *headings, int taken);

/* Reads the next row that has something in the column. At the end it says on stderr how many rows
 * it passed over, and returns false. */
bool name_column_next(struct sheet *sheet, int column);

#endif
