/* One league: who has entered it, how their matches went, and which are left to play. */
#include "server/games/leagues.h"

#include <stdlib.h>

const char *const league_state_words[LEAGUE_STATE_COUNT] = {"open", "paused", "closed"};

struct league *league_new(const struct name *name)
{
    struct league *league = calloc(1, sizeof *league);
    if (!league)
        return NULL;
    league->name = *name;
    league->rules = *usual_league_rules();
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

bool league_is_unused(const struct league *league)
{
    return !league_has_rules(league) && league->state == LEAGUE_OPEN;
}

int league_find_entrant(const struct league *league, const struct name *name)
{
    for (int i = 0; i < league->entrant_count; i++) {
        if (names_match(&league->entrants[i]->name, name))
            return i;
    }
    return NO_ENTRANT;
}

bool league_has_put_out(const struct league *league, const struct name *name)
{
    int entrant = league_find_entrant(league, name);
    return entrant != NO_ENTRANT && entrant_is_out(league->entrants[entrant]);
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

bool league_is_sealed(const struct league *league)
{
    for (int i = 0; i < league->entrant_count; i++) {
        if (league->entrants[i]->is_excused)
            return true;
    }
    return false;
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

/* `times` is 1, or -1 to take the results back. */
static void credit(struct entrant *entrant, int other, struct score_line results, int times)
{
    entrant->total.wins += (uint32_t)times * results.wins;
    entrant->total.draws += (uint32_t)times * results.draws;
    entrant->total.losses += (uint32_t)times * results.losses;
    entrant->half_points[other] += (uint32_t)times * (2 * results.wins + results.draws);
    entrant->draws[other] += (uint32_t)times * results.draws;
}

static struct score_line reversed(struct score_line line)
{
    return (struct score_line){line.losses, line.draws, line.wins};
}

void league_add_results(struct league *league, int first, int second, struct score_line results)
{
    credit(league->entrants[first], second, results, 1);
    credit(league->entrants[second], first, reversed(results), 1);
    league->finished += score_line_games(results);
}

void league_remove_result(struct league *league, int first, int second, struct score_line result)
{
    credit(league->entrants[first], second, result, -1);
    credit(league->entrants[second], first, reversed(result), -1);
    league->finished--;
}

struct score_line league_results(const struct league *league, int own, int other)
{
    uint32_t draws = league->entrants[own]->draws[other];
    return (struct score_line){(league->entrants[own]->half_points[other] - draws) / 2, draws,
                               (league->entrants[other]->half_points[own] - draws) / 2};
}

bool league_has_result(const struct league *league, int first, int second, struct score_line result)
{
    if (league_meetings(league, first, second) == 0)
        return false;
    struct score_line all = league_results(league, first, second);
    return all.wins >= result.wins && all.draws >= result.draws && all.losses >= result.losses;
}

struct score_line score_line_of(const struct game *game)
{
    enum game_state state = record_state(&game->record, FIRST_SIDE);
    return (struct score_line){state == STATE_WON, state == STATE_DRAW, state == STATE_LOST};
}

uint32_t league_left_between(const struct league *league, int one, int other)
{
    if (one == other || entrant_is_out(league->entrants[one]) ||
        entrant_is_out(league->entrants[other]))
        return 0;
    uint32_t met = league_meetings(league, one, other);
    return met < league->terms.each ? league->terms.each - met : 0;
}

uint64_t league_left_for(const struct league *league, int entrant)
{
    uint64_t left = 0;
    for (int other = 0; league->terms.each && other < league->entrant_count; other++)
        left += league_left_between(league, entrant, other);
    return left;
}

uint64_t league_left(const struct league *league)
{
    uint64_t twice = 0;
    for (int i = 0; i < league->entrant_count; i++)
        twice += league_left_for(league, i);
    return twice / 2;
}
