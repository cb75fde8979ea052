/* A config file of the user's, as the CONFIG commands that take it to a server. */
#ifndef CLIENTS_COMMON_SENT_CONFIG_H
#define CLIENTS_COMMON_SENT_CONFIG_H

#include "protocol/base/buffer.h"

/* The value of config=, and the name that the server gives this opponent. */
#define SENT_OPPONENT "sent"

/* Zeroed, it stands for no file. */
struct sent_config {
    const char *path;
    struct buffer commands; /* CONFIG clear, and then one for each line; all end in LF */
    int command_count;
};

/* Exits with a message if the file cannot be read, or would not arrive as it is written. Whether it
 * is a sound config is for the server to say. */
struct sent_config sent_config_read(const char *path);

/* Says on stderr that `reply`, an ERR, came while `unanswered` of the commands had no reply. */
void sent_config_report_refusal(const struct sent_config *config, int unanswered,
                                struct text reply);

void sent_config_free(struct sent_config *config);

#endif
