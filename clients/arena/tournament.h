/* Who plays which games, and how those went. A solo game has one side, and a duel has two. */
#ifndef CLIENTS_ARENA_TOURNAMENT_H
#define CLIENTS_ARENA_TOURNAMENT_H

#include "protocol/base/buffer.h"
#include "protocol/base/clock.h"

enum { BOT_LIMIT = 64, JOB_LIMIT = 128, FAILURES_TO_DROP = 3 };

/* Seeds that the arena draws are this narrow, so that JSON readers do not round them. */
#define SEED_MASK ((UINT64_C(1) << 53U) - 1)

enum result { RESULT_FAILED, RESULT_WON, RESULT_DRAW, RESULT_LOST, RESULT_COUNT };

struct bot {
    const char *name; /* the argument, as given */
    int finished;
    int failed;
    int failures_in_a_row;
    bool dropped;
};

/* How one bot did in one match. */
struct player {
    int bot; /* an index into the tournament's */
    enum result result;
    int shots;
    micros thinking;
    char *failure;       /* the reason, in printable ASCII; NULL unless it failed */
    struct buffer moves; /* a command on each line; kept until it is logged */
};

enum match_state { MATCH_OPEN, MATCH_PLAYED, MATCH_COUNTED };

/* One game on the schedule. */
struct match {
    enum match_state state;
    bool logged; /* by an earlier run */
    int number;  /* from 1, among the games of its bot or pair */
    uint64_t seed;
    struct player sides[2];
};

struct tournament {
    bool duel;
    bool robots;
    int games; /* for each bot, or each pair */
    int jobs;
    uint64_t seed;
    uint64_t room_key; /* keeps this run's rooms apart from all others on the server */
    micros timeout;
    struct bot bots[BOT_LIMIT];
    int bot_count;
    struct match *matches; /* bot by bot, or pair by pair */
    int match_count;
    int settled; /* all matches before this one are counted, or never will be */
};

static inline int tournament_sides(const struct tournament *tournament)
{
    return tournament->duel ? 2 : 1;
}

static inline const char *tournament_game(const struct tournament *tournament)
{
    return tournament->robots ? "robots" : "battleship";
}

/* Draws up the matches from the settings, or exits if they are too many. */
void tournament_schedule(struct tournament *tournament);

/* The `games` matches of one bot, or of a pair in which `first` < `second`. */
struct match *tournament_games_of(const struct tournament *tournament, int bot);
struct match *tournament_games_between(const struct tournament *tournament, int first, int second);

/* Whether the match's bot has been dropped. */
bool tournament_is_cancelled(const struct tournament *tournament, const struct match *match);

/* Counts the next match and returns it, or NULL if that is still to be played. Counting in
 * order keeps "three in a row", the log and the report the same for any number of jobs. */
struct match *tournament_count_next(struct tournament *tournament);

/* A side's share of a duel: 1, 0.5 or 0. If both sides failed, it is a draw. */
double match_points(const struct match *match, int side);

/* The side of a counted match on which `bot` failed, or NULL. */
const struct player *match_failure_of(const struct match *match, int bot);

const char *result_name(enum result result);

void tournament_free(struct tournament *tournament);

#endif
