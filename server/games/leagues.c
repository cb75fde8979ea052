/* Leagues: who has played in each and how that went, starting and numbering their matches, and
 * their standings. */
#include "server/games/games.h"

#include <stdlib.h>

/* ---- One league ---- */

const char *const league_state_words[LEAGUE_STATE_COUNT] = {"open", "paused", "closed"};

static struct league *league_new(const struct name *name)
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

static void league_free(struct league *league)
{
    list_remove(&league->in_leagues);
    list_remove(&league->pairing.node);
    for (int i = 0; i < league->entrant_count; i++)
        free(league->entrants[i]);
    free(league->standings);
    free(league);
}

static int league_find_entrant(const struct league *league, const struct name *name)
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

/* ---- All the leagues ---- */

/* While two players wait, time alone may change who should meet, so pairing is tried this often. */
#define PAIRING_INTERVAL (50 * MILLISECOND)

static micros now_of(const struct leagues *leagues)
{
    return *leagues->rooms->table->now;
}

bool league_is_unused(const struct league *league)
{
    return !league_has_rules(league) && league->state == LEAGUE_OPEN;
}

struct league *leagues_find(const struct leagues *leagues, const struct name *name)
{
    for (struct list *node = leagues->all.next; node != &leagues->all; node = node->next) {
        if (names_match(&league_at(node)->name, name))
            return league_at(node);
    }
    return NULL;
}

static bool was_begun_by(const struct league *league, const struct founder *founder)
{
    return league->has_founder && names_match(&league->founder.account, &founder->account) &&
           memcmp(&league->founder.address, &founder->address, sizeof founder->address) == 0;
}

int leagues_count(const struct leagues *leagues, const struct founder *founder)
{
    int count = 0;
    for (struct list *node = leagues->all.next; node != &leagues->all; node = node->next)
        count += !league_is_unused(league_at(node)) &&
                 (!founder || was_begun_by(league_at(node), founder));
    return count;
}

struct league *leagues_find_or_add(struct leagues *leagues, const struct name *name)
{
    struct league *found = leagues_find(leagues, name);
    if (found && !league_is_unused(found))
        return found;
    for (struct list *node = leagues->all.next; node != &leagues->all;) {
        struct league *league = league_at(node);
        node = node->next;
        if (league_is_unused(league))
            league_free(league);
    }
    struct league *added = league_new(name);
    if (added)
        list_append(&leagues->all, &added->in_leagues);
    return added;
}

static size_t hash_of_match(const struct hash_node *node)
{
    return (size_t)OWNER_OF(node, struct match, by_number)->number;
}

struct game *leagues_find_match(const struct leagues *leagues, uint64_t number)
{
    for (struct hash_node *node = hash_chain(&leagues->by_number, (size_t)number); node;
         node = node->next) {
        if (OWNER_OF(node, struct match, by_number)->number == number)
            return OWNER_OF(node, struct match, by_number)->game;
    }
    return NULL;
}

struct seat *leagues_find_abandoned(const struct leagues *leagues, const struct name *name)
{
    for (struct list *node = leagues->all.next; node != &leagues->all; node = node->next) {
        struct seat *seat = league_find_seat(league_at(node), name);
        if (seat && (!seat->holder || leagues->rooms->has_left(seat->holder)))
            return seat;
    }
    return NULL;
}

static bool two_wait(const struct league *league)
{
    return league->waiters.next != league->waiters.previous;
}

static void plan_pairing(struct leagues *leagues, struct league *league, micros delay)
{
    list_remove(&league->pairing.node);
    if (league->state == LEAGUE_OPEN && two_wait(league))
        timed_schedule(&leagues->to_pair, &league->pairing, now_of(leagues) + delay);
}

bool leagues_wait(struct leagues *leagues, struct league *league, struct player *player,
                  const struct room_request *request)
{
    if (!rooms_wait(leagues->rooms, player, request))
        return false;
    list_append(&league->waiters, &player->waiter->in_league);
    league->rules = request->rules.rules;
    player->waiter->entrant = league_find_entrant(league, &request->name);
    plan_pairing(leagues, league, 0);
    return true;
}

void leagues_set_state(struct leagues *leagues, struct league *league, enum league_state state)
{
    league->state = state;
    plan_pairing(leagues, league, 0);
}

/* Counts a match as running in its league, where both of its names must be entrants. */
static void take_in(struct leagues *leagues, struct league *league, struct game *game)
{
    struct match *match = game->match;
    struct list *later = &league->running;
    while (later->previous != &league->running &&
           running_match_at(later->previous)->number > match->number)
        later = later->previous;
    list_append(later, &match->in_league);
    hash_add(&leagues->by_number, &match->by_number);
    match->started_at = now_of(leagues);
    for (struct seat *seat = game->seats; seat < game->seats + SIDE_COUNT; seat++)
        league->entrants[league_find_entrant(league, &seat->name)]->seat = seat;
    if (leagues->last_number < match->number)
        leagues->last_number = match->number;
}

static bool enter_if_free(struct league *league, const struct name *name)
{
    return name->text[0] != '\0' && !league_find_seat(league, name) &&
           league_enter(league, name) != NO_ENTRANT;
}

static bool adopt(struct leagues *leagues, struct game *game)
{
    struct league *league = leagues_find_or_add(leagues, &game->match->room);
    const struct name *first = &game->seats[FIRST_SIDE].name;
    const struct name *second = &game->seats[SECOND_SIDE].name;
    if (!league || leagues_find_match(leagues, game->match->number) || names_match(first, second) ||
        !enter_if_free(league, first) || !enter_if_free(league, second))
        return false;
    league->rules = game->record.rules;
    take_in(leagues, league, game);
    return true;
}

bool leagues_adopt_matches(struct leagues *leagues)
{
    const struct table *table = leagues->rooms->table;
    for (const struct list *clocks = table->clocks;
         clocks < table->clocks + COUNT_OF(table->clocks); clocks++) {
        for (struct list *node = clocks->next; node != clocks; node = node->next) {
            const struct match *match = OWNER_OF(node, struct match, clock.node);
            if (match->number != 0 && !adopt(leagues, match->game))
                return false;
        }
    }
    return true;
}

static bool is_still_there(struct rooms *rooms, struct player *player)
{
    if (rooms->has_left(player))
        rooms_give_up(rooms, player);
    return player->waiter != NULL;
}

static bool enter(struct league *league, struct waiter *waiter)
{
    waiter->entrant = league_enter(league, &waiter->request.name);
    return waiter->entrant != NO_ENTRANT;
}

/* If the match cannot be started, its players go on waiting. */
static void start_match(struct leagues *leagues, struct league *league,
                        struct player *const *players)
{
    struct table *table = leagues->rooms->table;
    if (!is_still_there(leagues->rooms, players[0]) ||
        !is_still_there(leagues->rooms, players[1]) ||
        !start_has_room(table, players[0], players[1]) || !enter(league, players[0]->waiter) ||
        !enter(league, players[1]->waiter))
        return;
    struct game *game =
        start_prepare_match(table, &players[0]->waiter->request, &players[1]->waiter->request);
    if (!game)
        return;
    game->match->number = leagues->last_number + 1;
    take_in(leagues, league, game);
    rooms_leave(players[0]);
    rooms_leave(players[1]);
    start_game(table, game, players, NULL);
}

micros leagues_deadline(const struct leagues *leagues)
{
    return timed_next_deadline(&leagues->to_pair);
}

void leagues_tick(struct leagues *leagues)
{
    if (leagues_deadline(leagues) > now_of(leagues))
        return;
    struct league *league = OWNER_OF(timed_first(&leagues->to_pair), struct league, pairing);
    struct pair_of_players pairs[ENTRANT_LIMIT / 2];
    bool can_start = leagues->rooms->table->paused_at == NEVER && two_wait(league);
    int count = can_start ? pairing_choose(league, now_of(leagues), pairs) : 0;
    for (int i = 0; i < count; i++)
        start_match(leagues, league, pairs[i].players);
    plan_pairing(leagues, league, PAIRING_INTERVAL);
}

static void count_result(struct listener *listener, const struct event *event)
{
    struct leagues *leagues = OWNER_OF(listener, struct leagues, listener);
    if (!game_is_in_league(event->game))
        return;
    struct match *match = event->game->match;
    struct league *league = leagues_find(leagues, &match->room);
    int entrants[SIDE_COUNT];
    for (int side = 0; side < SIDE_COUNT; side++) {
        entrants[side] = league_find_entrant(league, &event->game->seats[side].name);
        league->entrants[entrants[side]]->seat = NULL;
        league->entrants[entrants[side]]->finished_at = now_of(leagues);
    }
    league_add_results(league, entrants[0], entrants[1], score_line_of(event->game));
    league->durations[league->durations_seen++ % DURATIONS_KEPT] =
        now_of(leagues) - match->started_at;
    list_remove(&match->in_league);
    hash_remove(&leagues->by_number, &match->by_number);
}

bool leagues_open(struct leagues *leagues, struct rooms *rooms)
{
    leagues->rooms = rooms;
    list_init(&leagues->all);
    list_init(&leagues->to_pair);
    leagues->listener = (struct listener){count_result, EVENT_BIT(EVENT_ENDED), NULL};
    table_listen(rooms->table, &leagues->listener);
    return hash_open(&leagues->by_number, hash_of_match);
}

void leagues_close(struct leagues *leagues)
{
    hash_close(&leagues->by_number, NULL);
    for (struct list *node = leagues->all.next; node != &leagues->all;) {
        struct league *league = league_at(node);
        node = node->next;
        league_free(league);
    }
}

/* ---- Standings ---- */

/* Up to this many players, working out the ratings costs about as much as writing them out. */
enum { SMALL_LEAGUE = 32 };

micros standings_ready_at(const struct league *league)
{
    const struct standings *kept = league->standings;
    return kept && kept->matches != league->finished ? kept->rest_until : 0;
}

static int best_first(const void *left, const void *right)
{
    const struct standing *a = left;
    const struct standing *b = right;
    int64_t lead = (int64_t)(b->rating.elo * 1000 + 0.5) - (int64_t)(a->rating.elo * 1000 + 0.5);
    return lead != 0 ? (lead > 0) - (lead < 0) : strcmp(a->name.text, b->name.text);
}

static bool rate(const struct league *league, struct rating *ratings)
{
    int count = league->entrant_count;
    double *points = malloc(sizeof *points * (size_t)(count * count + 1));
    for (int own = 0; points && own < count; own++) {
        for (int other = 0; other < count; other++)
            points[own * count + other] = league->entrants[own]->half_points[other] / 2.0;
    }
    bool rated = points && rate_entrants(&(struct cross_table){count, points}, ratings, NULL);
    free(points);
    return rated;
}

/* The standings of a large league then rest, for 40 ms if it has 200 players. That keeps the
 * ratings to a small share of the loop's time. */
static struct standings *work_out(const struct league *league, micros now)
{
    int count = league->entrant_count;
    struct rating ratings[ENTRANT_LIMIT];
    struct standings *standings =
        rate(league, ratings) ? malloc(sizeof *standings + (size_t)count * sizeof(struct standing))
                              : NULL;
    if (!standings)
        return NULL;
    *standings = (struct standings){league->finished,
                                    count > SMALL_LEAGUE ? now + (micros)count * count : 0, 0};
    for (int i = 0; i < count; i++) {
        const struct entrant *entrant = league->entrants[i];
        if (score_line_games(entrant->total) > 0)
            standings->rows[standings->count++] =
                (struct standing){entrant->name, entrant->total, ratings[i]};
    }
    qsort(standings->rows, (size_t)standings->count, sizeof *standings->rows, best_first);
    return standings;
}

const struct standings *standings_of(struct league *league, micros now)
{
    const struct standings *kept = league->standings;
    if (kept && (kept->matches == league->finished || now < kept->rest_until))
        return kept;
    free(league->standings);
    return league->standings = work_out(league, now);
}
