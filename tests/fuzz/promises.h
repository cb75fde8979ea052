/* What the targets check with, and how one that has several readers picks among them. */
#ifndef TESTS_FUZZ_PROMISES_H
#define TESTS_FUZZ_PROMISES_H

#include "protocol/config/config.h"
#include "protocol/games/battleship/battleship.h"

#include <stdio.h>
#include <stdlib.h>

#define HOLDS(promise)                                                                             \
    ((promise) ? (void)0                                                                           \
               : (fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #promise), abort()))

bool texts_are_equal(struct text one, struct text other);

bool has_word(struct text text, const char *word);

/* Whether a terminal would only show it: it has no control character but LF and tab. */
bool is_harmless(struct text text);

/* Whether it is one that text_to_name gives. */
bool is_name(const struct name *name);

/* As config_parse, with nobody to hear of the faults. */
bool is_config(struct text text, struct config *config);

bool configs_are_equal(const struct config *one, const struct config *other);

/* The first word of an input names its reader, which gets the rest of that line and all after. */
struct reader {
    const char *name;
    void (*read)(struct text heading, struct text body);
};

void run_reader(const struct reader *readers, size_t count, struct text input);

#endif
