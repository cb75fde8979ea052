/* Reads the reply to EXPORT into values, so that none of the server's own text reaches a file. */
#ifndef CLIENTS_EXPORT_EXPORT_REPLY_H
#define CLIENTS_EXPORT_EXPORT_REPLY_H

#include "protocol/wire/config.h"

/* Starts zeroed. */
struct exported_player {
    struct config config;
    bool in_order; /* the server kept the order of the shots */
};

/* Takes a ROW. False unless it is a further ship, in a place that the rules allow. */
bool export_read_row(struct exported_player *player, struct text row);

/* Takes the OK. False unless it is well formed, and the rows gave a whole fleet. */
bool export_read_end(struct exported_player *player, struct text line);

#endif
