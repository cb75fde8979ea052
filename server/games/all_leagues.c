/* All the leagues: finding them, and starting, numbering and counting their matches. */
#include "server/games/leagues.h"

static micros now_of(const struct leagues *leagues)
{
    return *leagues->rooms->table->now;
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

static bool can_be_freed(const struct league *league)
{
    return league_is_unused(league) && !league->is_changed;
}

struct league *leagues_find_or_add(struct leagues *leagues, const struct name *name)
{
    struct league *found = leagues_find(leagues, name);
    if (found && !can_be_freed(found))
        return found;
    for (struct list *node = leagues->all.next; node != &leagues->all;) {
        struct league *league = league_at(node);
        node = node->next;
        if (can_be_freed(league))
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

micros leagues_move_time(const struct leagues *leagues, const struct league *league)
{
    return league->terms.move_time ? league->terms.move_time
                                   : leagues->rooms->table->settings.move_time;
}

void leagues_plan(struct leagues *leagues, struct league *league, micros delay)
{
    bool two_wait = league->waiters.next != league->waiters.previous;
    list_remove(&league->pairing.node);
    if ((league->state == LEAGUE_OPEN && (two_wait || league->terms.each)) ||
        (league->state != LEAGUE_CLOSED && league->terms.until))
        timed_schedule(&leagues->to_pair, &league->pairing, now_of(leagues) + delay);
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
    match->move_time = league->terms.move_time;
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
    if (game->match->move_time)
        table_start_clock(leagues->rooms->table, game);
    return true;
}

/* No match has a move time of its own until it is adopted, which then moves it to another queue. */
bool leagues_adopt_matches(struct leagues *leagues)
{
    const struct table *table = leagues->rooms->table;
    for (const struct list *clocks = table->clocks; clocks < table->clocks + USUAL_CLOCK_QUEUES;
         clocks++) {
        for (struct list *node = clocks->next; node != clocks;) {
            const struct match *match = OWNER_OF(node, struct match, clock.node);
            node = node->next;
            if (match->number != 0 && !adopt(leagues, match->game))
                return false;
        }
    }
    for (struct list *node = leagues->all.next; node != &leagues->all; node = node->next) {
        league_at(node)->opened_at = league_at(node)->quiet_since = table_play_time(table);
        leagues_plan(leagues, league_at(node), 0);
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

void leagues_start_match(struct leagues *leagues, struct league *league,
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

/* The match goes through the table like any other, so that it is counted and stored as they are. */
bool leagues_forfeit(struct leagues *leagues, struct league *league, int winner, int absent)
{
    struct table *table = leagues->rooms->table;
    struct room_request first = {.room = league->name,
                                 .name = league->entrants[winner]->name,
                                 .rules = {league->rules, rules_spelling(&league->rules)}};
    struct room_request second = first;
    second.name = league->entrants[absent]->name;
    struct game *game = start_prepare_match(table, &first, &second);
    if (!game)
        return false;
    if (!league->entrants[absent]->has_forfeited)
        log_line(LEVEL_INFO, "league %s: %s is absent, and forfeits", league->name.text,
                 second.name.text);
    league->entrants[absent]->has_forfeited = true;
    game->match->number = leagues->last_number + 1;
    take_in(leagues, league, game);
    table_add(table, game);
    table_announce(table, &(struct event){.kind = EVENT_STARTED, .game = game});
    table_forget(table, &game->seats[SECOND_SIDE], ENDING_FORFEIT);
    table_forget(table, &game->seats[FIRST_SIDE], ENDING_NONE);
    return true;
}

void leagues_log_outcome(const struct leagues *leagues, struct league *league)
{
    if (!league_is_over(league))
        return;
    standings_discard(league);
    const struct standings *standings = standings_of(league, now_of(leagues));
    if (!standings)
        return;
    int winners = standings_count_winners(league, standings);
    struct buffer names = {0};
    buffer_add(&names, winners > 0 ? "" : "nobody");
    for (int i = 0; i < winners; i++)
        buffer_printf(&names, "%s%s", i > 0 ? ", " : "", standings->rows[i].name.text);
    log_line(LEVEL_INFO, "league %s is over, and won by %.*s", league->name.text, (int)names.length,
             buffer_text(&names).start);
    buffer_free(&names);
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
    if (event->game->record.ending != ENDING_ABORTED)
        league_add_results(league, entrants[0], entrants[1], score_line_of(event->game));
    if (event->game->record.ending != ENDING_FORFEIT) {
        league->durations[league->durations_seen++ % DURATIONS_KEPT] =
            now_of(leagues) - match->started_at;
        league->quiet_since = table_play_time(leagues->rooms->table);
    }
    if (league->terms.each)
        leagues_plan(leagues, league, 0);
    list_remove(&match->in_league);
    hash_remove(&leagues->by_number, &match->by_number);
    leagues_log_outcome(leagues, league);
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
