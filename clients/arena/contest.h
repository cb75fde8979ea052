/* Who plays which games, and how those went. A solo game has one side, and a duel has two. */
#ifndef CLIENTS_ARENA_CONTEST_H
#define CLIENTS_ARENA_CONTEST_H

#include "clients/common/address.h"
#include "protocol/base/buffer.h"
#include "protocol/base/clock.h"

enum { ENTRANT_LIMIT = 64, JOB_LIMIT = 128, FAILURES_TO_DROP = 3 };

/* Seeds that the arena draws are this narrow, so that JSON readers do not round them. */
#define SEED_MASK ((UINT64_C(1) << 53U) - 1)

enum verdict { VERDICT_FAILED, VERDICT_WON, VERDICT_DRAW, VERDICT_LOST, VERDICT_COUNT };

struct entrant {
    const char *name; /* the argument, as given */
    int finished;
    int failed;
    int failures_in_a_row;
    bool dropped;
};

struct performance {
    int entrant;
    enum verdict verdict;
    int shots;
    micros thinking;
    char *failure;       /* the reason, in printable ASCII; NULL unless it failed */
    struct buffer moves; /* a command on each line; kept until it is logged */
};

enum fixture_state { FIXTURE_OPEN, FIXTURE_PLAYED, FIXTURE_COUNTED };

struct fixture {
    enum fixture_state state;
    bool logged; /* by an earlier run */
    int number;  /* from 1, among the games of its bot or pair */
    uint64_t seed;
    struct performance sides[2];
};

struct contest {
    bool duel;
    bool robots;
    int games; /* for each bot, or each pair */
    int jobs;
    uint64_t seed;
    uint64_t room_key; /* keeps this run's rooms apart from all others on the server */
    micros timeout;
    struct address address;
    struct entrant entrants[ENTRANT_LIMIT];
    int entrant_count;
    struct fixture *fixtures; /* bot by bot, or pair by pair */
    int fixture_count;
    int settled; /* all fixtures before this one are counted, or never will be */
};

static inline int contest_sides(const struct contest *contest)
{
    return contest->duel ? 2 : 1;
}

static inline const char *contest_game(const struct contest *contest)
{
    return contest->robots ? "robots" : "battleship";
}

/* Draws up the fixtures from the settings, or exits if they are too many. */
void contest_schedule(struct contest *contest);

/* The `games` fixtures of one bot, or of a pair in which `first` < `second`. */
struct fixture *contest_games_of(const struct contest *contest, int entrant);
struct fixture *contest_games_between(const struct contest *contest, int first, int second);

/* Whether the fixture's bot has been dropped. */
bool contest_is_cancelled(const struct contest *contest, const struct fixture *fixture);

/* Counts the next fixture and returns it, or NULL if that is still to be played. Counting in
 * order keeps "three in a row", the log and the report the same for any number of jobs. */
struct fixture *contest_count_next(struct contest *contest);

/* A side's share of a duel: 1, 0.5 or 0. If both sides failed, it is a draw. */
double fixture_points(const struct fixture *fixture, int side);

/* The side of a counted fixture on which `entrant` failed, or NULL. */
const struct performance *fixture_failure_of(const struct fixture *fixture, int entrant);

const char *verdict_name(enum verdict verdict);

void contest_free(struct contest *contest);

#endif
