/* Whatever happens in the table of games is announced here, once. The games do not know who
 * listens. */
#ifndef SERVER_GAMES_EVENTS_H
#define SERVER_GAMES_EVENTS_H

#include "server/games/game.h"

enum event_kind {
    EVENT_STARTED,
    EVENT_PLACED,
    EVENT_FIRED, /* there are new moves in the record */
    EVENT_ROUND, /* and they have fallen: against the computer always, in a match with their round
                  */
    EVENT_FORETOLD,  /* or have not, but a hit among them has earned another shot */
    EVENT_UNRANKED,  /* the player has taken help */
    EVENT_ENDED,     /* after its last round, or by a resignation or a timeout */
    EVENT_LET_GO,    /* a seat has lost its holder; the game does not change */
    EVENT_FORGOTTEN, /* a seat can no longer be resumed */
    EVENT_RETIRED,   /* nor can any other: retain the game if you still need it */
    EVENT_DISPLACED, /* `player` is about to lose its seat to another; the game does not change */
    EVENT_NO_SHOW,   /* `player` has waited in a room or a league in vain; there is no game */
};

#define EVENT_BIT(kind) (1U << (unsigned)(kind))

struct event {
    enum event_kind kind;
    struct game *game;
    struct player *player;              /* whose command brought it about; NULL if the time did */
    const struct room_request *request; /* for EVENT_NO_SHOW */
};

/* It must not change the games. */
struct listener {
    void (*hear)(struct listener *listener, const struct event *event);
    unsigned kinds; /* a set of EVENT_BITs */
    struct listener *next;
};

/* Starts zeroed. */
struct listeners {
    struct listener *first;
    unsigned kinds; /* that any of them wants */
};

/* Listeners hear an event in the order in which they were added. */
static inline void listeners_add(struct listeners *listeners, struct listener *listener)
{
    struct listener **link = &listeners->first;
    while (*link)
        link = &(*link)->next;
    listener->next = NULL;
    *link = listener;
    listeners->kinds |= listener->kinds;
}

static inline void listeners_tell(const struct listeners *listeners, const struct event *event)
{
    for (struct listener *listener = listeners->first; listener; listener = listener->next) {
        if (listener->kinds & EVENT_BIT(event->kind))
            listener->hear(listener, event);
    }
}

#endif
