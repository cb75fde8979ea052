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

/* A number that changes whenever the log starts over; 0 for an empty log. */
uint64_t raw_log_salt(int log);

/* Whether `mark` is `earlier`, give or take an operator's changes to the schema since. */
bool raw_mark_follows(uint32_t mark, uint32_t earlier);

enum kinship {
    LOG_IS_EMPTY,
    LOG_IS_UNMARKED,
    LOG_IS_OWN,
    LOG_IS_FOREIGN, /* it was written for another file, or for another state of this one */
};

enum kinship raw_log_kinship(int log, int file);

#endif
