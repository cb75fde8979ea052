/* The expected lines of a transcript, and the values that they capture.
 *
 * Lines are compared word by word. In a word, * stands for any characters, and {name} for a
 * value that is captured where it first appears and must be the same after that. A last word
 * of ... stands for the rest of the line. */
#ifndef CLIENTS_CHECK_PATTERN_H
#define CLIENTS_CHECK_PATTERN_H

#include "protocol/base/base.h"

enum { CAPTURE_LIMIT = 64, VALUE_LIMIT = 255 };

/* Starts zeroed. */
struct captures {
    int count;
    struct capture {
        struct name name;
        char value[VALUE_LIMIT + 1];
    } items[CAPTURE_LIMIT];
};

/* A line that does not match captures nothing. */
bool pattern_match(struct text pattern, struct text line, struct captures *captures);

/* Appends `text` with each {name} filled in. False if one of them has not been captured. */
bool pattern_expand(struct text text, const struct captures *captures, struct buffer *out);

#endif
