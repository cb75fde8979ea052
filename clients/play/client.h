/* The player's side of the protocol, with no terminal in it. No call waits for the network.
 * client.c keeps the connection, orders.c words the player's commands, replies.c reads answers. */
#ifndef CLIENTS_PLAY_CLIENT_H
#define CLIENTS_PLAY_CLIENT_H

#include "clients/play/dialer.h"
#include "clients/play/messages.h"
#include "clients/play/ranking.h"
#include "clients/play/view.h"

enum { ID_LIMIT = 64, ASKED_LIMIT = 32, OFFER_LIMIT = 256, ROOM_WAIT_SECONDS = 300 };

enum request {
    ASK_NOTHING,
    ASK_NEW,
    ASK_PLACE, /* from here to ASK_REVEAL, they are about the current game */
    ASK_FIRE,
    ASK_HINT,
    ASK_RESIGN,
    ASK_RESUME,
    ASK_STATUS,
    ASK_NEWS, /* a STATUS that the player does not wait for */
    ASK_REVEAL,
    ASK_INFO,
    ASK_OPPONENTS,
    ASK_BATTLESHIP_SCORES,
    ASK_ROBOT_SCORES,
};

/* What the player has chosen for the next game. Any name may be empty. */
struct wishes {
    struct name player, opponent, room;
    bool seeded;
    uint64_t seed;
};

/* An opponent that the server has. */
struct offer {
    struct name name;
    bool scripted;
};

struct current_game {
    char id[ID_LIMIT + 1]; /* empty if there is no game */
    bool known;            /* `view` has been filled in */
    struct view view;
    bool outdated;     /* a move has been answered, but not the STATUS behind it */
    struct cell aimed; /* the latest FIRE */
    struct cell hint;
    int hints, placements; /* how many the server has granted */
    bool revealed;
    struct chart secrets;
    const char *unranked; /* why a win will not count, or NULL */
    bool judged;          /* the high scores have been read since the win */
};

struct client {
    struct dialer dialer;
    struct link link;
    bool attached; /* connected, and any RESUME has been answered */
    bool lost;     /* the player has been told of a drop */
    micros redial_at, redial_delay, heard_at, ordered_at;
    enum request asked[ASKED_LIMIT]; /* unanswered, oldest first */
    int asked_count;

    /* The player's command is kept until it is answered, so that it outlives a connection. */
    enum request order;
    char order_line[160];
    bool order_is_for_room;

    struct wishes wishes;
    struct current_game game;
    struct messages log;
    struct offer offers[OFFER_LIMIT];
    int offer_count;
    int move_time;
    struct ranking rankings[PLAY_KINDS], incoming;
};

/* Starts on a client whose `link` is open, whose `dialer` has the address, and whose game has
 * an id if one is to be resumed. */
void client_begin(struct client *client);

/* Reads what has come, and reconnects if need be. To be called several times a second. */
void client_serve(struct client *client);

void client_close(struct client *client);

/* Whether the player's last command, or the STATUS after it, is still unanswered. */
bool client_is_busy(const struct client *client);

/* Whether the player's command waits for another player. */
bool client_awaits_player(const struct client *client);

/* The player's commands. One given while reconnecting is sent afterwards. */
void order_game(struct client *client, enum play_kind kind);
void order_room(struct client *client);
void order_ship(struct client *client, int ship, struct cell bow, bool down);
void order_random_fleet(struct client *client);
void order_shot(struct client *client, struct cell cell);
void order_hint(struct client *client);

/* These two also work while another command waits. Leaving forgets the game, or the room. */
void order_resignation(struct client *client);
void order_leave(struct client *client);

/* Reads a high-score table afresh. */
void client_ask_scores(struct client *client, enum play_kind kind);

/* Between the three files. */
void client_ask(struct client *client, enum request request, const char *line);
void client_send_order(struct client *client);
void client_redial(struct client *client);
void client_take_row(struct client *client, enum request request, struct text row);
void client_take_reply(struct client *client, enum request request, struct text reply);

/* Keeps `id` if it has the form of one. */
bool client_set_id(struct client *client, struct text id);

#endif
