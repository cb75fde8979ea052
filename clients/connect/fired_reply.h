/* Replies to FIRE, at Battleship, that do not come from the server. */
#ifndef CLIENTS_CONNECT_FIRED_REPLY_H
#define CLIENTS_CONNECT_FIRED_REPLY_H

#include "clients/connect/uplink.h"
#include "protocol/games/battleship/battleship.h"

/* How the game stands after the FIRE. */
struct fired_standing {
    const char *state;
    uint64_t shots;
    int due;
};

/* Makes it the uplink's last reply. `rows` has a line for each shot of the FIRE, with the keys of
 * a ROW of HISTORY, and is not the uplink's own. With none, the reply is that of a forfeit. */
void fired_reply_set(struct uplink *uplink, const struct rules *rules, struct text rows,
                     struct fired_standing standing);

/* Adds the three keys of the enemy's shots from a line, each after a blank; none if it has none. */
void fired_reply_add_enemy(struct buffer *out, struct text line);

#endif
