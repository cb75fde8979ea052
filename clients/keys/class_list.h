/* Players' names, each one allowed by the protocol and unlike the others. */
#ifndef CLIENTS_KEYS_CLASS_LIST_H
#define CLIENTS_KEYS_CLASS_LIST_H

#include "protocol/base/base.h"

/* That many of the longest lines still fit a players file. */
enum { CLASS_LIMIT = 10000 };

/* Starts zeroed. */
struct class_list {
    struct class_entry {
        struct name name;
        const char *unit; /* where it came from: "line" or "argument", and which */
        int number;
    } entries[CLASS_LIMIT];
    int count;
    bool has_faults;
};

/* A name that will not do is reported on stderr, with one that would, and sets `has_faults`. */
void class_list_add(struct class_list *list, struct text written, const char *unit, int number);

/* Adds a name from each row of a sheet: the whole row, or the column that a heading calls so. */
void class_list_read_stdin(struct class_list *list);

#endif
