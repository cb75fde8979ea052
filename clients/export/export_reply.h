/* Reads the reply to EXPORT into values, so that none of the server's own text reaches a file. */
#ifndef CLIENTS_EXPORT_EXPORT_REPLY_H
#define CLIENTS_EXPORT_EXPORT_REPLY_H

#include "protocol/games/battleship/battleship.h"

/* Starts zeroed. */
struct exported_player {
    struct config config;
    bool in_order; /* the server kept the order of the shots */
};

/* Takes the ROWs, each with its LF, and the OK. False, with the line at fault, unless they are well
 * formed and give a whole fleet that their rules allow. */
bool export_read(struct exported_player *player, struct text rows, struct text last,
                 struct text *at_fault);

#endif
