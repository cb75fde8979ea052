/* Chooses who meets whom in a league.
 *
 * Pairing whoever is free would pair the two who have just finished, again and again. Pairing in
 * rounds would make everyone wait for the slowest. So two players who wait are paired at once,
 * unless one of them has met the other too often, compared with the players who are within reach.
 * Those are the ones who wait, who have just finished, or whose match has not yet run long.
 *
 * Even two who have met too often are paired once both have waited as long as a long match takes,
 * and at least half a second. In a round robin they are also paired if no match runs, and never
 * once they have had all their meetings. */
#include "server/games/leagues.h"

#include <stdlib.h>

/* How long a player that has finished is expected back. */
#define TIME_TO_ASK_AGAIN (SECOND / 2)
/* This is short, since quick bots may all be waiting for the players of one match until that match
 * counts as long. */
#define SHORTEST_LONG_MATCH (SECOND / 50)
#define LEAST_PATIENCE (SECOND / 2)
#define MOST_PATIENCE (120 * SECOND)

/* One pair may have met this many times more than another. */
enum { LONGEST_LEAD = 2 };

struct candidate {
    const struct waiter *waiter; /* This becomes NULL once it is paired. */
    uint32_t most_meetings;      /* How often it may already have met its next opponent. */
    bool has_waited_enough;
};

struct field {
    const struct league *league;
    struct candidate candidates[ENTRANT_LIMIT];
    int candidate_count;
    int in_reach[ENTRANT_LIMIT]; /* The entrants within reach, with the candidates first. */
    int reach_count;
};

static int shortest_first(const void *one, const void *other)
{
    return (*(const micros *)one > *(const micros *)other) -
           (*(const micros *)one < *(const micros *)other);
}

/* A match is long once it has taken twice the median, which a few slow ones do not change. */
static micros long_match_of(const struct league *league)
{
    micros durations[DURATIONS_KEPT];
    size_t count =
        league->durations_seen < DURATIONS_KEPT ? league->durations_seen : DURATIONS_KEPT;
    memcpy(durations, league->durations, sizeof durations);
    qsort(durations, count, sizeof *durations, shortest_first);
    micros twice = count > 0 ? 2 * durations[(count - 1) / 2] : LEAST_PATIENCE;
    return twice < SHORTEST_LONG_MATCH ? SHORTEST_LONG_MATCH : earlier(twice, MOST_PATIENCE);
}

static bool is_coming(const struct entrant *entrant, micros now, micros long_match)
{
    if (entrant->seat)
        return now - game_of(entrant->seat)->match->started_at < long_match;
    return entrant->finished_at != 0 && now - entrant->finished_at < TIME_TO_ASK_AGAIN;
}

static void survey(struct field *field, micros now)
{
    const struct league *league = field->league;
    micros long_match = long_match_of(league);
    micros patience = long_match < LEAST_PATIENCE ? LEAST_PATIENCE : long_match;
    if (league->terms.each && list_is_empty(&league->running))
        patience = 0;
    bool waits[ENTRANT_LIMIT] = {false};
    for (struct list *node = league->waiters.next; node != &league->waiters; node = node->next) {
        const struct waiter *waiter = waiter_at(node);
        field->candidates[field->candidate_count++] =
            (struct candidate){waiter, .has_waited_enough = now - waiter->since >= patience};
        field->in_reach[field->reach_count++] = waiter->entrant;
        if (waiter->entrant != NO_ENTRANT)
            waits[waiter->entrant] = true;
    }
    for (int i = 0; i < league->entrant_count && field->reach_count < ENTRANT_LIMIT; i++) {
        if (!waits[i] && is_coming(league->entrants[i], now, long_match))
            field->in_reach[field->reach_count++] = i;
    }
}

/* Finds the lower median by halving the range of the values. That range is narrow, so this is much
 * quicker than a sort. */
static uint32_t median_of(const uint32_t *values, int count)
{
    uint32_t low = UINT32_MAX;
    uint32_t high = 0;
    for (int i = 0; i < count; i++) {
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        int within = 0;
        for (int i = 0; i < count; i++)
            within += values[i] <= middle;
        if (2 * within >= count)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static uint64_t games_of(const struct field *field, int place)
{
    int entrant = field->in_reach[place];
    return entrant == NO_ENTRANT ? 0 : score_line_games(field->league->entrants[entrant]->total);
}

/* A candidate may meet an opponent that it has met no more often than the median of those in reach.
 * That rule alone would let some pairs never meet, so it also may not get more than LONGEST_LEAD
 * ahead of the opponent that it has met least. For this second rule, only players count who have
 * played about as much as the candidate, or everyone would wait for a slow or a late player. */
static uint32_t most_meetings_of(const struct field *field, int candidate)
{
    uint32_t meetings[ENTRANT_LIMIT];
    uint32_t most = UINT32_MAX;
    int count = 0;
    for (int other = 0; other < field->reach_count; other++) {
        if (other == candidate)
            continue;
        uint32_t met =
            league_meetings(field->league, field->in_reach[candidate], field->in_reach[other]);
        bool has_played_as_much = 10 * games_of(field, other) >= 8 * games_of(field, candidate);
        if (has_played_as_much && met + LONGEST_LEAD < most)
            most = met + LONGEST_LEAD;
        meetings[count++] = met;
    }
    uint32_t median = median_of(meetings, count);
    return median < most ? median : most;
}

/* Of those that a candidate may meet now, finds the one that it has met least, or returns NULL. */
static struct candidate *find_opponent(struct field *field, struct candidate *own)
{
    struct candidate *best = NULL;
    uint32_t fewest = field->league->terms.each ? field->league->terms.each : UINT32_MAX;
    for (struct candidate *other = own + 1; other < field->candidates + field->candidate_count;
         other++) {
        if (!other->waiter)
            continue;
        uint32_t met = league_meetings(field->league, own->waiter->entrant, other->waiter->entrant);
        bool is_due = met <= own->most_meetings && met <= other->most_meetings;
        if (met < fewest && (is_due || (own->has_waited_enough && other->has_waited_enough))) {
            best = other;
            fewest = met;
        }
    }
    return best;
}

int pairing_choose(const struct league *league, micros now,
                   struct pair_of_players pairs[ENTRANT_LIMIT / 2])
{
    struct field field = {.league = league};
    survey(&field, now);
    for (int i = 0; i < field.candidate_count; i++)
        field.candidates[i].most_meetings = most_meetings_of(&field, i);
    int count = 0;
    for (struct candidate *own = field.candidates; own < field.candidates + field.candidate_count;
         own++) {
        struct candidate *other = own->waiter ? find_opponent(&field, own) : NULL;
        if (!other)
            continue;
        pairs[count++] = (struct pair_of_players){{own->waiter->player, other->waiter->player}};
        other->waiter = NULL;
    }
    return count;
}
