/* A config file of the user's, as the CONFIG commands that take it to a server. */
#ifndef CLIENTS_COMMON_CONFIG_UPLOAD_H
#define CLIENTS_COMMON_CONFIG_UPLOAD_H

#include "protocol/base/base.h"

/* The value of config=, and the name that the server gives this opponent. */
#define SENT_OPPONENT "sent"

struct game_kind;

/* Zeroed, it stands for no file. */
struct config_upload {
    const char *path;
    struct buffer commands; /* CONFIG clear, and then one for each line; all end in LF */
    int command_count;
    const struct game_kind *game; /* that the file is for, even if it has a fault */
};

/* Exits with a message if the file cannot be read, or would not arrive as it is written. Whether it
 * is a sound config is for the server to say. */
struct config_upload config_upload_read(const char *path);

/* Says on stderr that `reply`, an ERR, came while `unanswered` of the commands had no reply. */
void config_upload_report_refusal(const struct config_upload *config, int unanswered,
                                  struct text reply);

void config_upload_free(struct config_upload *config);

#endif
