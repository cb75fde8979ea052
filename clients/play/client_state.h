/* All that the client knows: its connection, its unanswered requests, and the game. */
#ifndef CLIENTS_PLAY_CLIENT_STATE_H
#define CLIENTS_PLAY_CLIENT_STATE_H

#include "clients/common/config_upload.h"
#include "clients/common/credentials.h"
#include "clients/common/link.h"
#include "clients/play/connector.h"
#include "clients/play/messages.h"
#include "clients/play/ranking.h"
#include "clients/play/standings.h"
#include "clients/play/view.h"

enum { ID_LIMIT = 64, ASKED_LIMIT = 32, OPPONENT_LIMIT = 256, ROOM_WAIT_SECONDS = 300 };

enum request {
    ASK_NOTHING,
    ASK_NEW,
    ASK_PLACE, /* from here to ASK_REVEAL, they are about the current game */
    ASK_FIRE,
    ASK_HINT,
    ASK_RESIGN,
    ASK_RESUME,
    ASK_STATUS,
    ASK_POLL, /* a STATUS that the player does not wait for */
    ASK_HABITS,
    ASK_REVIEW,
    ASK_REVEAL,
    ASK_CONFIG, /* all of a file's commands, as one request */
    ASK_LOGIN,
    ASK_MATCH, /* a STATUS, to learn whether LOGIN has taken up a match */
    ASK_STANDINGS,
    ASK_INFO,
    ASK_OPPONENTS,
    ASK_BATTLESHIP_SCORES,
    ASK_ROBOT_SCORES,
};

/* What the player has chosen for the next game. Any name may be empty. */
struct choices {
    struct name player, opponent, room, league;
    bool seeded;
    uint64_t seed;
    struct rule_options rules[PLAY_KINDS]; /* zeroed if none were chosen */
};

/* An opponent that the server has. */
struct listed_opponent {
    struct name name;
    bool scripted;
};

struct current_game {
    char id[ID_LIMIT + 1]; /* empty if there is no game */
    bool known;            /* `view` has been filled in */
    struct game_view view;
    bool outdated;    /* a move has been answered, but not the STATUS behind it */
    struct aim aimed; /* the latest FIRE */
    struct aim hint;
    int hints, placements; /* how many the server has granted */
    bool revealed;
    struct chart revealed_cells;
    const char *unranked; /* why a win will not count, or NULL */
    bool rank_checked;    /* the high scores have been read since the win */
};

struct client {
    struct connector connector;
    struct link link;
    bool attached;      /* connected, and any LOGIN and RESUME have been answered */
    bool lost;          /* the player has been told of a drop */
    bool shares_server; /* that of --local, which drops us whenever it changes hands */
    micros reconnect_at, reconnect_delay, heard_at, acted_at;
    enum request asked[ASKED_LIMIT]; /* unanswered, oldest first */
    int asked_count;

    /* The player's command is kept until it is answered, so that it outlives a connection. */
    enum request action;
    char action_line[160 + sizeof(struct rules_text)];
    bool action_is_for_room, action_is_for_league;

    struct credentials credentials; /* with a key, each connection logs in */
    struct messages dismissal; /* why the server will not have us; the client is then at its end */

    struct config_upload config; /* each connection is sent it anew */
    int config_unanswered;
    struct buffer config_refusal; /* the ERR, after which the client must not be served again */

    struct choices choices;
    struct current_game game;
    struct messages log;
    struct listed_opponent opponents[OPPONENT_LIMIT];
    int opponent_count;
    int move_time;
    micros game_ttl; /* how long a game that is left can be resumed; NEVER until INFO has said */
    struct ranking rankings[PLAY_KINDS], incoming;
    struct rules_text ranked_rules[PLAY_KINDS]; /* the options of the latest SCORES */
    struct league_table standings, incoming_standings;
};

bool client_has_key(const struct client *client);

/* Whether the player's command waits for a match in a league. */
bool client_awaits_league(const struct client *client);

/* Whether the player's last command, or the STATUS after it, is still unanswered. */
bool client_is_busy(const struct client *client);

/* Whether the player's command waits for another player. */
bool client_awaits_player(const struct client *client);

/* Whether `opponent` stands for the player's own config file. */
bool client_is_own_config(const struct client *client, const struct name *opponent);

/* The chosen rules as options of NEW, each after a blank. */
struct rules_text client_chosen_rules(const struct client *client, enum play_kind kind);

/* Takes `hunter` in place of the script `classic`, if the chosen rules have no room for that. */
void client_fit_opponent(struct client *client);

/* Starts on a new game with this id. False, with nothing changed, if it has not the form of one. */
bool client_set_id(struct client *client, struct text id);

#endif
