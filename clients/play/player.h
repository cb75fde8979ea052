/* The player's side of the protocol, with no terminal in it. Only last_game_check waits for the
 * network. */
#ifndef CLIENTS_PLAY_PLAYER_H
#define CLIENTS_PLAY_PLAYER_H

#include "clients/common/config_upload.h"
#include "clients/common/connection.h"
#include "clients/view/view.h"

/* ---- A game as the server last described it (game.c) ---- */

enum play_kind { PLAY_BATTLESHIP, PLAY_ROBOTS, PLAY_KINDS };

/* The protocol's words are kept as names, which are safe to show; '-' is an empty one. */
struct game_view {
    enum play_kind kind;
    enum game_state state;
    struct rules rules;
    int shots, enemy_shots;
    int due;    /* how many cells a salvo takes */
    int active; /* robots */
    struct name enemy;
    unsigned unplaced;              /* a set of ships */
    struct name last_at_robots;     /* the latest shot's result */
    struct known_board own, target; /* each lists the shots that it took in the latest round */
    bool in_room;
    struct targets pending;
    micros clock_ends;
    struct name reason;
    struct name league; /* empty outside one */
    uint64_t match;
};

/* Reads an OK status or OK resumed that arrived at `now`. */
struct game_view view_read(struct text status, micros now);

struct game_title {
    char text[2 * CANVAS_WIDTH];
};

/* Such as "Battleship against hunter". */
struct game_title game_title_of(const struct game_view *view);

/* The first ship of a set, or NO_SHIP. */
int first_ship_of(unsigned ships);

static inline bool rules_are_classic(const struct rules *rules)
{
    return rules_spelling(rules).keys == 0;
}

static inline bool same_cell(struct location a, struct location b)
{
    return a.row == b.row && a.column == b.column;
}

static inline bool name_is(const struct name *name, const char *word)
{
    return strcmp(name->text, word) == 0;
}

static inline bool is_match(const struct game_view *view)
{
    return !name_is(&view->league, "");
}

static inline bool is_aborted(const struct game_view *view)
{
    return name_is(&view->reason, "aborted");
}

static inline bool is_practice(const struct game_view *view)
{
    return view->kind == PLAY_BATTLESHIP && !view->in_room && name_is(&view->enemy, "practice");
}

/* ---- The log, which has the latest lines, wrapped to the screen (game.c) ---- */

enum { MESSAGE_WIDTH = 78, MESSAGE_LINES = 5 };

enum tone { TONE_PLAIN, TONE_GOOD, TONE_BAD, TONE_NOTICE };

struct message {
    enum tone tone;
    char text[MESSAGE_WIDTH + 1];
};

/* Starts zeroed. The newest line is the last. */
struct messages {
    struct message shown[MESSAGE_LINES];
    int count;
};

/* Any byte that is not printable ASCII becomes a '?'. */
void messages_add(struct messages *messages, enum tone tone, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* These put a game's first view, or what has changed between two, into words. A round is told from
 * STATUS and not from the reply to FIRE, so it is told once whether or not that reply arrived. */
void tell_first_view(struct messages *log, const struct game_view *now);
void tell_changes(struct messages *log, const struct game_view *before,
                  const struct game_view *now);

/* These put the replies to HABITS and REVIEW into words. */
void tell_habits(struct messages *log, const struct gridfire_reply *reply);
void tell_review(struct messages *log, const struct gridfire_reply *reply);

/* ---- A table of high scores (game.c) ---- */

enum { RANKING_SIZE = 10 };

struct ranking_row {
    struct name name;
    struct name date;
    int shots;
};

/* Starts zeroed. */
struct ranking {
    bool known;
    int count;
    struct ranking_row rows[RANKING_SIZE];
};

/* Reads the reply to SCORES. Rows past the table's size are dropped. */
struct ranking ranking_read(const struct gridfire_reply *reply);

/* The rank, from 1, that a win in `shots` has newly given `player`; 0 if it gave none. */
int ranking_entered(const struct ranking *before, const struct ranking *after,
                    const struct name *player, int shots);

/* ---- All that the client knows (commands.c) ---- */

enum { ID_LIMIT = 64, ASKED_LIMIT = 32, PHRASE_LIMIT = 320, ROOM_WAIT_SECONDS = 300 };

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
    ASK_MATCH,  /* a STATUS, to learn whether LOGIN has taken up a match */
    ASK_STANDINGS,
    ASK_INFO,
    ASK_OPPONENTS,
    ASK_ROBOT_OPPONENTS,
    ASK_BATTLESHIP_SCORES,
    ASK_ROBOT_SCORES,
};

/* What the player has chosen for the next game. Any name may be empty. */
struct choices {
    struct name player, room, league;
    struct name opponents[PLAY_KINDS];
    bool seeded;
    uint64_t seed;
    struct rule_options rules[PLAY_KINDS]; /* zeroed if none were chosen */
};

/* An opponent that the server has. */
struct listed_opponent {
    struct name name;
    enum play_kind kind;
    bool scripted, broken;
    char about[PHRASE_LIMIT]; /* its description or its fault, which may have any bytes */
};

struct opponent_list {
    struct listed_opponent *rows;
    int count;
};

struct current_game {
    char id[ID_LIMIT + 1]; /* empty if there is no game */
    bool known;            /* `view` has been filled in */
    struct game_view view;
    bool outdated;        /* a move has been answered, but not the STATUS behind it */
    struct targets fired; /* the latest FIRE */
    struct targets hint;
    int hints, placements; /* how many the server has granted */
    bool revealed;
    const char *unranked; /* why a win will not count, or NULL */
    bool rank_checked;    /* the high scores have been read since the win */
    int matches_left;     /* in a round robin, as the player was last told */
};

struct client {
    struct address address;
    struct gridfire *server;
    bool connected;     /* the library has set a link up */
    bool attached;      /* and it is known which game that link holds */
    bool resumes;       /* the library is to take up the game on the next link */
    bool hung_up;       /* the client has dropped the link itself, so the player need not be told */
    bool lost;          /* the player has been told of a drop */
    bool shares_server; /* that of --local, which drops us whenever it changes hands */
    micros heard_at, acted_at;
    enum request asked[ASKED_LIMIT]; /* unanswered, oldest first */
    int asked_count;

    /* The player's command is kept until it is answered, so that it outlives a connection. */
    enum request action;
    char action_line[160 + sizeof(struct rules_text)];
    bool action_is_for_room, action_is_for_league;

    struct credentials credentials; /* with a key, each connection logs in */
    struct messages dismissal; /* why the server will not have us; the client is then at its end */

    struct config_upload config; /* once the server has taken it, the library repeats it */
    enum play_kind config_kind;
    bool config_is_taken;
    int config_unanswered;
    struct buffer config_refusal; /* the ERR, after which the client must not be served again */

    struct choices choices;
    struct current_game game;
    struct messages log;
    struct opponent_list opponents[PLAY_KINDS];
    struct name default_opponent;
    bool awaits_opponents; /* the lists will tell which game --opponent asks for */
    int move_time;
    micros game_ttl; /* how long a game that is left can be resumed; NEVER until INFO has said */
    struct ranking rankings[PLAY_KINDS];
    struct rules_text ranked_rules[PLAY_KINDS]; /* the options of the latest SCORES */
    struct standings_table standings;
    struct name given_league; /* that of --league */
    struct messages farewell; /* why it has no more matches; the client ends with its standings */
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

/* NULL unless the server has listed it for that game. */
const struct listed_opponent *client_find_opponent(const struct client *client, enum play_kind kind,
                                                   const struct name *name);

/* The chosen rules as options of NEW, each after a blank. */
struct rules_text client_chosen_rules(const struct client *client, enum play_kind kind);

/* Takes `hunter` in place of the script `classic`, if the chosen rules have no room for that. */
void client_fit_opponent(struct client *client);

bool is_game_id(struct text id);

/* Starts on a new game with this id. False, with nothing changed, if it has not the form of one. */
bool client_set_id(struct client *client, struct text id);

/* ---- Requests, each noted so that its reply can be understood (commands.c) ---- */

/* Does nothing while there is no connection, or while ASKED_LIMIT requests are unanswered. */
void client_ask(struct client *client, enum request request, const char *line);

/* Sends the player's config file, at the start of a connection. */
void client_send_config(struct client *client);

/* Reads a high-score table afresh: that of the game's rules, or else of the chosen ones. */
void client_ask_scores(struct client *client, enum play_kind kind);

/* Reads both games' lists of opponents afresh. */
void client_ask_opponents(struct client *client);

/* Reads the standings afresh, if a league has been chosen. */
void client_ask_standings(struct client *client);

/* Sends the player's command, if there is one and the client is attached, and any STATUS it needs.
 */
void client_send_action(struct client *client);

/* Forgets the oldest request, which has been answered, and returns it. */
enum request client_take_request(struct client *client);

/* Forgets the requests of a link that is gone, and says which game the next is to take up. */
void client_forget_link(struct client *client);

/* Drops the link, which the library then makes again. */
void client_hang_up(struct client *client);

/* ---- The player's commands. Whether one is allowed is for the server to say (commands.c) ---- */

/* A command given while reconnecting is sent afterwards. */
void action_new_game(struct client *client, enum play_kind kind);
void action_resume(struct client *client, const char *id);
void action_join_room(struct client *client);
void action_join_league(struct client *client);
void action_place_ship(struct client *client, int ship, struct location bow, bool down);
void action_place_random(struct client *client);
void action_fire(struct client *client, struct location cell);
void action_fire_all(struct client *client, const struct targets *targets);
void action_hint(struct client *client);
void action_review(struct client *client);

/* These two also work while another command waits. Leaving forgets the game, or the room. */
void action_resign(struct client *client);
void action_leave(struct client *client);

/* ---- The connection, and its replies (replies.c) ---- */

/* Makes the connection, for a client that has its address and credentials, and the id of any game
 * that is to be resumed. It is opened when it is first used. */
void client_open(struct client *client);

/* Takes whatever the connection returns. It may send further requests. */
void client_take(struct client *client, const struct gridfire_reply *reply);

/* Takes the server's OK or ERR for a request. */
void client_take_reply(struct client *client, enum request request,
                       const struct gridfire_reply *reply);

/* Asks how a match stands, if that is due. Call it several times a second. */
void client_poll(struct client *client);

void client_close(struct client *client);

/* ---- The game to go on with at the next start (last_game.c) ---- */

enum { OWNER_LIMIT = PATH_MAX + 2 * NAME_LIMIT };

struct left_game {
    char id[ID_LIMIT + 1]; /* empty if there is no game */
    struct game_title title;
};

/* With a `file` of -1 and the rest zeroed, it keeps nothing. */
struct last_game {
    bool is_kept;
    char owner[OWNER_LIMIT]; /* the server and the login, on a line each */
    char stem[PATH_MAX];     /* of the files' paths */
    int file;                /* locked, or -1 */
    struct left_game game;
    bool is_in_play;
    bool is_offered;
    int shots; /* of the game on offer, or -1 if the server has not said */
};

/* Finds the latest game of the client's server and login that no running program has. */
void last_game_open(struct last_game *last, const struct client *client);

/* Waits for the server to say how the game stands, and then offers or forgets it. */
void last_game_check(struct last_game *last, const struct client *client);

/* Notes that a game has begun, or ended. Call it before the game is shown. */
void last_game_follow(struct last_game *last, struct client *client);

void last_game_close(struct last_game *last);

#endif
