/* Leagues, where the server pairs the players. A league either goes on until it is closed, and is
 * ranked by rating, or it is a round robin, in which each pair meets a set number of times and
 * which is ranked by points. A file calls only those whose sections stand above its own. */
#ifndef SERVER_GAMES_LEAGUES_H
#define SERVER_GAMES_LEAGUES_H

#include "protocol/rating/rating.h"
#include "server/games/games.h"

/* ---- One league, its entrants and their results (league.c) ---- */

/* The time to work out the ratings grows as the cube of the number of entrants. */
enum { ENTRANT_LIMIT = 256, NO_ENTRANT = -1, DURATIONS_KEPT = 15 };

/* Neither of these limits holds for an admin. */
enum { LEAGUE_LIMIT = 1000, LEAGUES_A_FOUNDER = 5 };

enum league_state { LEAGUE_OPEN, LEAGUE_PAUSED, LEAGUE_CLOSED, LEAGUE_STATE_COUNT };

extern const char *const league_state_words[LEAGUE_STATE_COUNT];

struct score_line {
    uint32_t wins;
    uint32_t draws;
    uint32_t losses;
};

static inline uint64_t score_line_games(struct score_line line)
{
    return (uint64_t)line.wins + line.draws + line.losses;
}

/* The first player's result in a finished match. */
struct score_line score_line_of(const struct game *game);

/* A name that has been paired in a league, or has asked for a match in a round robin. */
struct entrant {
    struct name name;
    bool is_disqualified;
    bool is_barred;
    /* A round robin has sent it away, as it had finished or the league closed, and it has not come
     * back. It is then not to blame for being away. */
    bool is_excused;
    bool has_forfeited;      /* The log has said so since it last asked for a match. */
    struct score_line total; /* This includes its matches against those who are out. */
    struct seat *seat;       /* Its seat in a running match, or NULL. */
    /* When its latest match ended, or 0 if none has since the server started. */
    micros finished_at;
    micros waited_at;                    /* When a round robin last saw it waiting, or 0. */
    uint32_t half_points[ENTRANT_LIMIT]; /* What it has taken from each other entrant. */
    uint32_t draws[ENTRANT_LIMIT];
};

/* The matches of an entrant that is out count for nobody, and it is given no more. */
static inline bool entrant_is_out(const struct entrant *entrant)
{
    return entrant->is_disqualified || entrant->is_barred;
}

/* What an admin has laid down for a league. Each is 0 if it does not apply. */
struct league_terms {
    micros move_time;
    uint32_t each; /* How often each pair meets. This makes the league a round robin. */
    int64_t until; /* When it closes, in seconds since 1970. */
};

enum { MOST_MEETINGS = 10000, LONGEST_MOVE_SECONDS = 86400 };

/* The last second of the year 9999. */
#define LATEST_UNTIL INT64_C(253402300799)

/* Who began a league: an account, or else an address. */
struct founder {
    struct name account;
    struct client_address address;
};

struct league {
    struct list in_leagues;
    struct name name;
    enum league_state state;
    struct rules rules;
    bool has_set_rules; /* An admin or the data file has fixed its rules. */
    bool has_founder;   /* A league that an admin began, or that was in the data file, has none. */
    struct founder founder;
    struct league_terms terms;
    bool is_changed; /* The store has yet to write the members above, or the entrants. */

    struct entrant *entrants[ENTRANT_LIMIT];
    int entrant_count;
    uint64_t finished;   /* How many of its matches have ended with a result. */
    bool has_had_player; /* Someone has asked for a match since the server started. */
    /* These two are in play time. A restart counts as an opening. */
    micros opened_at;
    micros quiet_since; /* When the wait for the absent last began again. */

    struct list waiters;              /* The one who has waited longest comes first. */
    struct list running;              /* Its running matches, by rising number. */
    struct timed pairing;             /* When leagues_tick is next due for it, if at all. */
    micros durations[DURATIONS_KEPT]; /* How long the latest matches took, in no order. */
    unsigned durations_seen;

    struct standings *standings; /* They are as last worked out, or NULL. */
};

/* The rules of a league that names no others. */
static inline const struct rules *usual_league_rules(void)
{
    return game_kinds[0]->presets[0].rules;
}

/* Until a league has its rules, the next player to come chooses them. */
static inline bool league_has_rules(const struct league *league)
{
    return league->has_set_rules || league->entrant_count > 0 || !list_is_empty(&league->waiters);
}

/* Makes an open league, or returns NULL if memory is short. Free it once nobody waits in it. */
struct league *league_new(const struct name *name);
void league_free(struct league *league);

/* Whether nothing would be lost if the league were deleted. */
bool league_is_unused(const struct league *league);

/* Returns NO_ENTRANT if the league has none of that name. */
int league_find_entrant(const struct league *league, const struct name *name);

/* Whether the league has an entrant of that name, who is out. */
bool league_has_put_out(const struct league *league, const struct name *name);

/* Finds or adds an entrant. It returns NO_ENTRANT if the league is full or memory is short. */
int league_enter(struct league *league, const struct name *name);

/* Whether it is too late to enter, as a round robin has sent away someone whom a newcomer would
 * have to meet. */
bool league_is_sealed(const struct league *league);

/* Whether the name could wait in the league, beside all that do. */
bool league_has_room(const struct league *league, const struct name *name);

/* The player that waits under that name, or NULL. */
struct player *league_find_waiting(const struct league *league, const struct name *name);

/* That name's seat in a running match, or NULL. */
struct seat *league_find_seat(const struct league *league, const struct name *name);

/* Counts matches between two entrants. The results are the first one's. */
void league_add_results(struct league *league, int first, int second, struct score_line results);

/* Whether they have had such a result. Either may be NO_ENTRANT. If so, it can be taken back. */
bool league_has_result(const struct league *league, int first, int second,
                       struct score_line result);
void league_remove_result(struct league *league, int first, int second, struct score_line result);

/* The results of one entrant against another, even if one of them is out. */
struct score_line league_results(const struct league *league, int own, int other);

/* How many finished matches two entrants, either of which may be NO_ENTRANT, have had. */
static inline uint32_t league_meetings(const struct league *league, int one, int other)
{
    if (one == NO_ENTRANT || other == NO_ENTRANT)
        return 0;
    return (league->entrants[one]->half_points[other] + league->entrants[other]->half_points[one]) /
           2;
}

/* How many matches of a round robin have yet to end: between two entrants, for one, and in all. In
 * any other league they are 0. */
uint32_t league_left_between(const struct league *league, int one, int other);
uint64_t league_left_for(const struct league *league, int entrant);
uint64_t league_left(const struct league *league);

/* Whether no result can change any more, unless an admin changes it. */
static inline bool league_is_over(const struct league *league)
{
    return league->state == LEAGUE_CLOSED && list_is_empty(&league->running);
}

/* ---- A league's table (standings.c) ---- */

/* Why a row stands below the others. The rows are in this order. */
enum mark { MARK_NONE, MARK_FEW_MATCHES, MARK_UNLINKED, MARK_DISQUALIFIED, MARK_COUNT };

/* A league's players, best first. They are worked out when someone asks, and kept until the next
 * result. */
struct standings {
    uint64_t finished; /* The league's own count, when they were worked out. */
    uint64_t matches;  /* How many of those count. */
    uint64_t enough;   /* A player with fewer matches than this has MARK_FEW_MATCHES. */
    micros rest_until; /* Those of a large league are not worked out again before this time. */
    int count;
    struct standing {
        struct name name;
        int entrant;
        int rank; /* Players whom nothing tells apart share one. */
        enum mark mark;
        struct score_line total;
        struct rating rating;
        int64_t merits[3]; /* They give the order. Each breaks the ties that the last has left. */
    } rows[];
};

static inline uint64_t score_line_half_points(struct score_line line)
{
    return 2 * (uint64_t)line.wins + line.draws;
}

/* When standings_of can next give standings that have every result so far. */
micros standings_ready_at(const struct league *league);

/* They last until the league next changes, or the next call. It returns NULL if memory is short. */
const struct standings *standings_of(struct league *league, micros now);

/* Call this after any change to the table other than a new result. */
void standings_discard(struct league *league);

/* How many of the first rows have won the league. That is none until it is over. */
int standings_count_winners(const struct league *league, const struct standings *standings);

/* ---- Who meets whom in a league (pairing.c) ---- */

struct pair_of_players {
    struct player *players[SIDE_COUNT];
};

/* Fills in the pairs that should start now, of which no two share a player, and counts them. */
int pairing_choose(const struct league *league, micros now,
                   struct pair_of_players pairs[ENTRANT_LIMIT / 2]);

/* ---- All the leagues, and their running matches (all_leagues.c) ---- */

struct leagues {
    struct rooms *rooms;
    struct listener listener;
    struct list all;             /* The oldest comes first. */
    struct list to_pair;         /* They are in order of their `pairing`. */
    struct hash_table by_number; /* It has the running matches of all leagues. */
    uint64_t last_number;
    bool has_changes; /* Some league `is_changed`. */

    /* The owner sets these. The first is time(), or a test's stand-in for it. */
    time_t (*time_of_day)(time_t *unused);
    bool can_log_in;    /* Without the players file, nobody is to blame for being absent. */
    int listed_players; /* How many that file has, apart from the admins. */
};

/* It is false if memory is short. Close the leagues either way, once nobody waits. */
bool leagues_open(struct leagues *leagues, struct rooms *rooms);
void leagues_close(struct leagues *leagues);

/* Takes over the matches that the table was loaded with. It is false if they do not fit, or if
 * pairing could not have made them. */
bool leagues_adopt_matches(struct leagues *leagues);

static inline struct league *league_at(const struct list *node)
{
    return OWNER_OF(node, struct league, in_leagues);
}

static inline struct match *running_match_at(const struct list *node)
{
    return OWNER_OF(node, struct match, in_league);
}

/* Returns NULL if there is no league of that name. */
struct league *leagues_find(const struct leagues *leagues, const struct name *name);

/* It returns NULL if memory is short. It first frees the leagues that are unused, so an unused one
 * of that name starts afresh. */
struct league *leagues_find_or_add(struct leagues *leagues, const struct name *name);

/* Counts the leagues in use that `founder` began, or all of them if that is NULL. */
int leagues_count(const struct leagues *leagues, const struct founder *founder);

/* The match of that number if it is running, or else NULL. */
struct game *leagues_find_match(const struct leagues *leagues, uint64_t number);

/* A seat of that name in a running match whose player has gone, or NULL. */
struct seat *leagues_find_abandoned(const struct leagues *leagues, const struct name *name);

/* A league's time for a move. */
micros leagues_move_time(const struct leagues *leagues, const struct league *league);

/* Call this when something has happened in a league that leagues_tick may have to act on. It will
 * then look at the league after `delay`, unless there can be nothing to do. */
void leagues_plan(struct leagues *leagues, struct league *league, micros delay);

/* If the league is over, it tells the log who has won. */
void leagues_log_outcome(const struct leagues *leagues, struct league *league);

/* Starts the match of two players who wait. If it cannot, they go on waiting. */
void leagues_start_match(struct leagues *leagues, struct league *league,
                         struct player *const *players);

/* Records a match that was not played. Neither entrant may be in a running one. It is false if
 * memory is short. */
bool leagues_forfeit(struct leagues *leagues, struct league *league, int winner, int absent);

/* ---- The course of a league, from its first player to its close (course.c) ---- */

/* Makes the player wait to be paired. The league must have room, and the name must neither wait nor
 * play in it already. It is false if memory is short. */
bool leagues_wait(struct leagues *leagues, struct league *league, struct player *player,
                  const struct room_request *request);

/* Pauses a league that has had no match, and gives it those terms. */
void leagues_set_terms(struct leagues *leagues, struct league *league, struct league_terms terms);

/* Closing a league sends away those who wait in it. Any other state lifts a closing time that has
 * passed, or the league would close again at once. */
void leagues_set_state(struct leagues *leagues, struct league *league, enum league_state state);

/* Call this after an admin has changed who is out, or which results count. It ends the matches and
 * the waits of those who are out, and gives the absent their whole time again. */
void leagues_revise(struct leagues *leagues, struct league *league);

/* Notes in each league whether the player of that name is barred from the server. */
void leagues_set_barred(struct leagues *leagues, const struct name *name, bool barred);

micros leagues_deadline(const struct leagues *leagues);

/* Does what is due in one league: it pairs players, records forfeits, or closes the league. */
void leagues_tick(struct leagues *leagues);

#endif
