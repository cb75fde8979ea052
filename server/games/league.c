#include "server/games/league.h"

#include "server/games/rooms.h"

#include <stdlib.h>

const char *const league_state_words[LEAGUE_STATE_COUNT] = {"open", "paused", "closed"};

struct league *league_new(const struct name *name)
{
    struct league *league = calloc(1, sizeof *league);
    if (!league)
        return NULL;
    league->name = *name;
    league->rules = classic_rules;
    list_init(&league->in_leagues);
    list_init(&league->waiters);
    list_init(&league->running);
    list_init(&league->pairing.node);
    return league;
}

void league_free(struct league *league)
{
    list_remove(&league->in_leagues);
    list_remove(&league->pairing.node);
    for (int i = 0; i < league->entrant_count; i++)
        free(league->entrants[i]);
    free(league->standings);
    free(league);
}

int league_find_entrant(const struct league *league, const struct name *name)
{
    for (int i = 0; i < league->entrant_count; i++) {
        if (names_match(&league->entrants[i]->name, name))
            return i;
    }
    return NO_ENTRANT;
}

int league_enter(struct league *league, const struct name *name)
{
    int known = league_find_entrant(league, name);
    if (known != NO_ENTRANT || league->entrant_count == ENTRANT_LIMIT)
        return known;
    struct entrant *entrant = calloc(1, sizeof *entrant);
    if (!entrant)
        return NO_ENTRANT;
    entrant->name = *name;
    league->entrants[league->entrant_count] = entrant;
    return league->entrant_count++;
}

bool league_has_room(const struct league *league, const struct name *name)
{
    if (league_find_entrant(league, name) != NO_ENTRANT)
        return true;
    int taken = league->entrant_count;
    for (struct list *node = league->waiters.next; node != &league->waiters; node = node->next)
        taken += waiter_at(node)->entrant == NO_ENTRANT &&
                 !names_match(&waiter_at(node)->request.name, name);
    return taken < ENTRANT_LIMIT;
}

struct player *league_find_waiting(const struct league *league, const struct name *name)
{
    for (struct list *node = league->waiters.next; node != &league->waiters; node = node->next) {
        if (names_match(&waiter_at(node)->request.name, name))
            return waiter_at(node)->player;
    }
    return NULL;
}

struct seat *league_find_seat(const struct league *league, const struct name *name)
{
    int entrant = list_is_empty(&league->running) ? NO_ENTRANT : league_find_entrant(league, name);
    return entrant == NO_ENTRANT ? NULL : league->entrants[entrant]->seat;
}

static void credit(struct entrant *entrant, int other, struct score_line results)
{
    entrant->total.wins += results.wins;
    entrant->total.draws += results.draws;
    entrant->total.losses += results.losses;
    entrant->half_points[other] += 2 * results.wins + results.draws;
}

void league_add_results(struct league *league, int first, int second, struct score_line results)
{
    credit(league->entrants[first], second, results);
    credit(league->entrants[second], first,
           (struct score_line){results.losses, results.draws, results.wins});
    league->finished += score_line_games(results);
}

struct score_line score_line_of(const struct game *game)
{
    enum game_state state = record_state(&game->record, FIRST_SIDE);
    return (struct score_line){state == STATE_WON, state == STATE_DRAW, state == STATE_LOST};
}
