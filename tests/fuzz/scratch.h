/* A private folder for the files that a reader wants. It is removed at exit. */
#ifndef TESTS_FUZZ_SCRATCH_H
#define TESTS_FUZZ_SCRATCH_H

#include "clients/host/internal.h"
#include "protocol/base/base.h"

/* An absolute path with no links. */
const char *scratch_folder(void);

struct file_path scratch_file(const char *name);

/* Returns its path. */
struct file_path scratch_write(const char *name, struct text content);

/* To be freed. */
struct buffer scratch_read(const char *name);

/* Removes every file. */
void scratch_clear(void);

#endif
