#include "server/games/leagues.h"

#include "server/games/pairing.h"

/* While two wait, time alone may change who should meet. */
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

struct game *leagues_find_match(const struct leagues *leagues, uint64_t number)
{
    const struct list *bucket = &leagues->by_number[number % COUNT_OF(leagues->by_number)];
    for (struct list *node = bucket->next; node != bucket; node = node->next) {
        if (OWNER_OF(node, struct match, in_bucket)->number == number)
            return OWNER_OF(node, struct match, in_bucket)->game;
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
    if (!rooms_wait_in(leagues->rooms, &league->waiters, player, request))
        return false;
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

/* Both names must be entrants. */
static void take_in(struct leagues *leagues, struct league *league, struct game *game)
{
    struct match *match = game->match;
    struct list *later = &league->running;
    while (later->previous != &league->running &&
           running_match_at(later->previous)->number > match->number)
        later = later->previous;
    list_append(later, &match->in_league);
    list_append(&leagues->by_number[match->number % COUNT_OF(leagues->by_number)],
                &match->in_bucket);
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
    league->rules = *record_rules(&game->record);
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

/* If it cannot, they go on waiting. */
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
    list_remove(&match->in_bucket);
}

void leagues_open(struct leagues *leagues, struct rooms *rooms)
{
    leagues->rooms = rooms;
    list_init(&leagues->all);
    list_init(&leagues->to_pair);
    for (size_t i = 0; i < COUNT_OF(leagues->by_number); i++)
        list_init(&leagues->by_number[i]);
    leagues->listener = (struct listener){count_result, EVENT_BIT(EVENT_ENDED), NULL};
    listeners_add(&rooms->table->listeners, &leagues->listener);
}

void leagues_close(struct leagues *leagues)
{
    for (struct list *node = leagues->all.next; node && node != &leagues->all;) {
        struct league *league = league_at(node);
        node = node->next;
        league_free(league);
    }
}
