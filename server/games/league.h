/* One league: who has played in it and how that went, who waits, and which matches are on. */
#ifndef SERVER_GAMES_LEAGUE_H
#define SERVER_GAMES_LEAGUE_H

#include "server/games/game.h"

/* The ratings' time grows as the cube of this, and they are worked out on the loop. */
enum { ENTRANT_LIMIT = 256, NO_ENTRANT = -1, DURATIONS_KEPT = 15 };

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

/* A name that has been paired. */
struct entrant {
    struct name name;
    struct score_line total;
    struct seat *seat;                   /* in its running match, or NULL */
    micros finished_at;                  /* its latest match; 0 if none since the server started */
    uint32_t half_points[ENTRANT_LIMIT]; /* that it has taken from each other entrant */
};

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
    bool has_set_rules; /* from an admin, or the data file */
    bool has_founder;   /* unless an admin began it, or it was in the data file */
    struct founder founder;
    struct entrant *entrants[ENTRANT_LIMIT];
    int entrant_count;
    uint64_t finished;                /* matches, in all */
    struct list waiters;              /* longest first */
    struct list running;              /* matches, by rising number */
    struct timed pairing;             /* while an attempt is due */
    micros durations[DURATIONS_KEPT]; /* of the latest matches, in no order */
    unsigned durations_seen;
    struct standings *standings; /* as last worked out, or NULL; one block of memory */
};

/* NULL if memory is short. */
struct league *league_new(const struct name *name);
void league_free(struct league *league);

/* Until it has, the next player to come chooses them. */
static inline bool league_has_rules(const struct league *league)
{
    return league->has_set_rules || league->entrant_count > 0 || !list_is_empty(&league->waiters);
}

int league_find_entrant(const struct league *league, const struct name *name);

/* Finds or adds it. NO_ENTRANT if the league is full, or memory is short. */
int league_enter(struct league *league, const struct name *name);

/* Whether the name could wait here, beside all that do. */
bool league_has_room(const struct league *league, const struct name *name);

/* The player that waits under that name, or NULL. */
struct player *league_find_waiting(const struct league *league, const struct name *name);

/* That name's seat in a running match, or NULL. */
struct seat *league_find_seat(const struct league *league, const struct name *name);

/* Counts matches between two entrants; `results` are the first's. */
void league_add_results(struct league *league, int first, int second, struct score_line results);

/* How many finished matches two entrants, either of which may be NO_ENTRANT, have had. */
static inline uint32_t league_meetings(const struct league *league, int one, int other)
{
    if (one == NO_ENTRANT || other == NO_ENTRANT)
        return 0;
    return (league->entrants[one]->half_points[other] + league->entrants[other]->half_points[one]) /
           2;
}

/* The first player's, of a finished match. */
struct score_line score_line_of(const struct game *game);

#endif
