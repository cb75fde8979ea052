/* The name of a file that belongs to a label, without its ending. */
#ifndef CLIENTS_COMMON_FILE_STEM_H
#define CLIENTS_COMMON_FILE_STEM_H

enum { STEM_LIMIT = 60 };

struct stem {
    char text[STEM_LIMIT + 1];
};

/* A name that a shell takes as it is. It never starts with '.' or '-', and has no '+'. */
struct stem stem_of(const char *label);

#endif
