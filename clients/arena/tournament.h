/* Who plays which games, and how those went. A solo game has one side, and a duel has two. The
 * bots take turns: every bot, or pair, plays series 1, then every one plays series 2, and so on.
 * Without --series, each game is a series of its own. A large field would need too many processes
 * for that, and so its bots play one by one, each all of its games. */
#ifndef CLIENTS_ARENA_TOURNAMENT_H
#define CLIENTS_ARENA_TOURNAMENT_H

#include "clients/arena/arena.h"
#include "clients/arena/statistics.h"
#include "protocol/base/base.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/rating/rating.h"
#include "protocol/strategy/strategy.h"

/* So many bots can take turns, as those of a duel must. */
enum { TURN_TAKERS = 64, PAIR_LIMIT = TURN_TAKERS * (TURN_TAKERS - 1) / 2 };
_Static_assert((int)BOT_LIMIT <= (int)PAIR_LIMIT, "a solo run has a pairing for each bot");

enum { FALSE_STARTS_TO_DROP = 3, FIRST_FAILURES_TO_DROP = 20 };
enum { COMMANDS_PER_GAME = 5000, LONGEST_SERIES = 1000 };

enum result { RESULT_FAILED, RESULT_WON, RESULT_DRAW, RESULT_LOST, RESULT_COUNT };

struct bot {
    char *name; /* its label in the roster, or else its command */
    char *command;
    char *folder;              /* From the roster, or NULL. */
    char *fault;               /* As in an arena_entry. */
    bool fails_alone;          /* A folder that will not do does not stop the run. */
    struct config_bot *config; /* NULL unless the command is a config file. */
    uint64_t program;          /* its fingerprint */
    int failures_in_a_row;
    int false_starts;  /* games of this run that it failed before it had started in one */
    bool has_finished; /* a game, against a bot that came to it */
    bool started;      /* it has got as far as NEW in a game that is counted */
    bool started_now;  /* likewise, in a game that this run played */
    bool dropped;
    int dropped_after; /* that many failures in a row */
};

/* It has had its tries, and did not start. */
static inline bool bot_is_left_out(const struct bot *bot)
{
    return bot->dropped && !bot->started;
}

/* How one bot did in one match. */
struct side_result {
    int bot; /* an index into the tournament's */
    enum result result;
    int shots;
    bool asked;      /* for the game, with NEW */
    bool forfeited;  /* the bot had been dropped */
    micros thinking; /* in this run; the log does not keep it */
    char *failure;   /* the reason; NULL unless it failed */
    enum failure_kind failure_kind;
    json_t *evidence; /* Of a failure, as the log has it, or NULL. It is kept as long as `moves`. */
    uint32_t bot_seed; /* Its process had this as $GRIDFIRE_BOT_SEED. It is 0 for a built-in bot. */
    struct buffer moves; /* a command on each line; kept until it is logged */
};

enum fixture_state { FIXTURE_OPEN, FIXTURE_PLAYED, FIXTURE_COUNTED, FIXTURE_FORFEITED };

/* A game that the page may replay keeps its moves once it is logged. */
enum replay_need { REPLAY_NEVER, REPLAY_IF_ROOM, REPLAY_FIRST };

/* One game on the schedule. */
struct fixture {
    enum fixture_state state;
    enum replay_need replay;
    bool logged;        /* by an earlier run */
    int number;         /* from 1, among the games of its bot or pair */
    uint64_t logged_at; /* Then its line, which has its moves, starts at this byte of the log. */
    uint32_t logged_length;
    uint64_t seed;
    uint64_t series_seed; /* that of the first game of its series */
    struct side_result sides[2];
};

/* In a solo run, `first` and `second` are the same. */
struct pairing {
    int first;
    int second;
};

/* The test of --sprt, over the games so far. */
struct early_stop {
    double delta;       /* 0 if there is none */
    struct sample lead; /* the first bot's in each series: shots saved, or points above a draw */
    struct sprt test;
};

struct tournament {
    bool duel;
    bool gauntlet;
    bool robots;
    bool one_by_one;                  /* The bots do not take turns. */
    bool seeded;                      /* by --seed */
    bool seeds_known;                 /* not `seeded`, but it goes on from a solo log that was */
    bool fresh_seeds;                 /* the log's seeds are not dealt again */
    bool interrupted;                 /* by a signal */
    int games;                        /* for each bot, or each pair */
    int series;                       /* games in each; 0 without --series */
    const struct fleet_style *fleets; /* NULL for the uniform ones of `practice` */
    int jobs;
    int drop_after; /* This many failures in a row drop a bot. With 0, nothing does. */
    bool drop_after_given;
    uint64_t seed;         /* of the first game */
    uint64_t room_key;     /* keeps this run's rooms apart from all others on the server */
    const char *arguments; /* Of the command line, each after a blank, if --again can follow it. */
    struct rules rules;
    struct spelling spelling; /* of --rules */
    struct limits limits;
    struct early_stop sprt;
    struct bot bots[BOT_LIMIT];
    int bot_count;
    struct pairing pairings[PAIR_LIMIT];
    int pairing_count;
    struct fixture *fixtures; /* by series, then by pairing, then by number; or one by one */
    int fixture_count;        /* that are to be played, which --sprt cuts short */
    int settled;              /* all before this one are counted or forfeited */
};

static inline int tournament_sides(const struct tournament *tournament)
{
    return tournament->duel ? 2 : 1;
}

static inline const char *tournament_game(const struct tournament *tournament)
{
    return tournament->robots ? "robots" : "battleship";
}

/* The options of --rules, each after a blank. */
static inline struct rules_text tournament_rule_options(const struct tournament *tournament)
{
    return rules_text(&tournament->rules, tournament->spelling);
}

/* Likewise without the first blank; empty if none was given. */
struct rules_text tournament_rules_named(const struct tournament *tournament);

static inline int tournament_series_length(const struct tournament *tournament)
{
    return tournament->series > 0 ? tournament->series : 1;
}

/* How many series are settled for every bot, or pair. Only these are reported. */
static inline int tournament_series_played(const struct tournament *tournament)
{
    int before_last_bot = (tournament->pairing_count - 1) * tournament->games;
    int games = !tournament->one_by_one ? tournament->settled / tournament->pairing_count
                : tournament->settled > before_last_bot ? tournament->settled - before_last_bot
                                                        : 0;
    return games / tournament_series_length(tournament);
}

/* Their games, for each bot or pair. */
static inline int tournament_played(const struct tournament *tournament)
{
    return tournament_series_played(tournament) * tournament_series_length(tournament);
}

/* The first game of a series, which its others follow. Both count from 0. */
static inline struct fixture *tournament_series(const struct tournament *tournament, int series,
                                                int pairing)
{
    ptrdiff_t length = tournament_series_length(tournament);
    if (tournament->one_by_one)
        return tournament->fixtures + (ptrdiff_t)pairing * tournament->games + series * length;
    return tournament->fixtures +
           ((ptrdiff_t)series * tournament->pairing_count + pairing) * length;
}

/* How many games of its series come before it. */
static inline int tournament_place_in_series(const struct tournament *tournament,
                                             const struct fixture *fixture)
{
    return (fixture->number - 1) % tournament_series_length(tournament);
}

/* Exits if that is more than a run can have. */
void tournament_check_size(size_t games);

/* Draws up the games, without their seeds, or exits if they are too many. */
void tournament_schedule(struct tournament *tournament);

/* NULL if no such game is on the schedule. */
struct fixture *tournament_find(const struct tournament *tournament, struct pairing pairing,
                                int number);

bool tournament_has_dropped(const struct tournament *tournament, const struct fixture *fixture);

/* A game of a bot that has never started is not logged, and gives its opponent nothing. */
bool tournament_all_started(const struct tournament *tournament, const struct fixture *fixture);

/* Settles the games that can be, in order. That keeps drops, --sprt, the log and the
 * report the same for any number of jobs. */
void tournament_settle(struct tournament *tournament);

/* The most shots that a finished game can take, which is what a failure is charged. */
int tournament_worst_finish(const struct tournament *tournament);

/* How many cells the first FIRE of a game has. */
uint8_t tournament_first_shots(const struct tournament *tournament);

/* Of a settled solo game. */
int tournament_score(const struct tournament *tournament, const struct fixture *fixture);

/* A side's share of a settled duel: 1, 0.5 or 0. If both sides failed, it is a draw. */
double fixture_points(const struct fixture *fixture, int side);

/* The mean of `count` settled games from `games` on: of the score, or in a duel of the side's
 * points. NAN if none of them was played by anybody. */
double tournament_mean(const struct tournament *tournament, const struct fixture *games, int count,
                       int side);

/* Two bots that have both been dropped did not draw: they did not play. */
static inline bool fixture_is_void(const struct fixture *fixture)
{
    return fixture->sides[0].forfeited && fixture->sides[1].forfeited;
}

const char *result_name(enum result result);

const char *failure_kind_name(enum failure_kind kind);

/* Frees the moves and the evidence, which only the log and the highlights need. */
void fixture_free_details(struct fixture *fixture);
void fixture_free(struct fixture *fixture);
void tournament_free(struct tournament *tournament);

/* ---- Seeds ----
 *
 * All games with the same number have the same seed. With --seed, each seed follows from the one
 * before. Without it, each is drawn by itself, so that knowing one tells nothing of the others. */

struct seeds {
    uint64_t *by_number; /* Games are numbered from 1. */
    bool *logged;        /* Whether the log gave the seed of that number. */
};

/* Draws a seed from the system. It is below 2^53, so that JSON readers do not round it. */
uint64_t seed_draw(void);

struct seeds seeds_plan(const struct tournament *tournament);

/* Takes over the seed of a logged game whose number is within --games. Returns false if games of
 * that number must have another seed. */
bool seeds_adopt(struct seeds *seeds, const struct tournament *tournament,
                 const struct fixture *logged);

/* Gives each game that is still to be played its seed, and frees `seeds`. */
void seeds_deal(struct seeds *seeds, struct tournament *tournament);

/* Returns the value of $GRIDFIRE_BOT_SEED. It is 31 bits of a one-way hash, which fit an int in any
 * language. */
uint32_t seed_for_bot(const struct tournament *tournament, const struct fixture *fixture, int side);

#endif
