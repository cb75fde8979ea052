/* Reads a database and its write-ahead log as bytes, by SQLite's documented file format. SQLite
 * itself may write to a file merely to open it, and applies any log that it finds beside one. */
#ifndef SERVER_STORE_RAW_H
#define SERVER_STORE_RAW_H

#include <stdbool.h>
#include <stdint.h>

struct file_header {
    bool is_empty;
    bool is_ours;
    bool uses_log;
    uint32_t mark; /* the schema cookie; see marks.h */
};

struct file_header raw_header(int file);

bool raw_write_mark(int file, uint32_t mark);

/* A mark is a tag, with or without NEEDS_LOG added. SQLite's own cookies lie below all tags, and
 * the marks of format 4 below NEEDS_LOG. */
enum { LEAST_TAG = 1 << 20, TAG_RANGE = 0x30000000, NEEDS_LOG = 0x48000000 };

static inline bool raw_mark_needs_log(uint32_t mark)
{
    return mark >= NEEDS_LOG;
}

/* Whether `mark` has the tag of `earlier`, but for an operator's later changes to the schema. */
bool raw_mark_follows(uint32_t mark, uint32_t earlier);

enum kinship {
    LOG_IS_EMPTY,
    LOG_IS_UNMARKED,
    LOG_IS_OWN,
    LOG_IS_FOREIGN, /* it was written for another file, or for another state of this one */
};

enum kinship raw_log_kinship(int log, int file);

#endif
