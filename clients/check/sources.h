/* The transcripts that a command line names: files, folders, and - for standard input. */
#ifndef CLIENTS_CHECK_SOURCES_H
#define CLIENTS_CHECK_SOURCES_H

#include "clients/check/outcome.h"

enum { TRANSCRIPT_LIMIT = 1024 * 1024 };

/* Starts zeroed. */
struct sources {
    size_t count;
    struct source {
        char *path;
        int error; /* the errno of a folder that could not be searched */
        bool is_empty_folder;
    } * items;
};

/* Adds `path`, or for a folder each *.txt below it that is not hidden, in the order of strcmp. */
void sources_add(struct sources *sources, char *path);

void sources_free(struct sources *sources);

bool source_is_named_as_transcript(const char *path);

/* The text, without a byte-order mark, lasts until the next call. */
bool source_read(const struct source *source, struct text *text, struct outcome *outcome);

#endif
