/* A shell command line, cut into words with their quotes removed. Nothing is expanded but `~/`. */
#ifndef CLIENTS_ARENA_SHELL_WORDS_H
#define CLIENTS_ARENA_SHELL_WORDS_H

#include "clients/arena/path_list.h"

/* `rest` is the tail of a C string.
 * Consumes the next word, passing over redirections. False at the end of a simple command. */
bool shell_next_word(struct text *rest, struct file_path *word);

/* Consumes what remains of this simple command. False if nothing follows it. */
bool shell_next_command(struct text *rest);

#endif
