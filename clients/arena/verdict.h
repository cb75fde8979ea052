/* What the settled games say: each bot's figures and rank, and which bots can be told apart. Every
 * report shows this, and works out nothing itself. A figure that too few games cannot tell is NAN.
 */
#ifndef CLIENTS_ARENA_VERDICT_H
#define CLIENTS_ARENA_VERDICT_H

#include "clients/arena/curve.h"
#include "protocol/games/robots.h"
#include "protocol/rating/rating.h"

#define ROBOTS_PAR 35.893

/* No other rules have one. */
static inline bool tournament_has_par(const struct tournament *tournament)
{
    return rules_are_equal(&tournament->rules, &classic_robot_rules);
}

struct tally_of_duels {
    int wins;
    int draws;
    int losses;
};

struct bot_standing {
    int rank; /* from 1; equal figures share one */
    int finished;
    int failed;
    int forfeited;
    int failed_uncounted;                      /* against bots that did not start */
    int games_by_shots[COMMANDS_PER_GAME + 1]; /* finished games; in a duel, wins by sinking */

    struct sample score; /* each solo series' mean, with the worst finish for a failure */
    struct sample shots; /* likewise, of its finished games */
    double median, best, worst;
    double move_milliseconds;
    bool suspect;

    struct tally_of_duels duels;
    struct rating rating;

    struct curve curve; /* with --series */
};

/* Of the first bot less the second: in score, or in a duel in rating. */
struct comparison {
    struct pairing bots;
    double difference;
    double margin;               /* of its own 95% interval */
    double p;                    /* with Holm's correction for all comparisons */
    int better;                  /* a bot, or NOBODY if they cannot be told apart */
    struct tally_of_duels duels; /* the first's */
};

enum { NOBODY = -1 };

struct verdict {
    const struct tournament *tournament;
    struct bot_standing bots[BOT_LIMIT];
    int best_first[BOT_LIMIT];
    struct comparison comparisons[PAIR_LIMIT];
    int comparison_count;
    bool alike[BOT_LIMIT][BOT_LIMIT]; /* they were compared, and cannot be told apart */
};

/* To be freed. It exits if memory is short. */
struct verdict *verdict_of(const struct tournament *tournament);

/* The next game after `previous` (or NULL) that `bot` failed and that counts; or NULL. */
const struct fixture *verdict_next_failure(const struct verdict *verdict, int bot,
                                           const struct fixture *previous);

static inline const struct side_result *side_of(const struct fixture *fixture, int bot)
{
    return &fixture->sides[fixture->sides[0].bot != bot];
}

static inline int rival_of(const struct fixture *fixture, int bot)
{
    return fixture->sides[fixture->sides[0].bot == bot].bot;
}

#endif
