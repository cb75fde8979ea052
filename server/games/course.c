/* The course of a league: players come and are paired, and in the end it closes.
 *
 * The absent players of a round robin forfeit only when nothing else is left to play. So whoever
 * comes back before then loses nothing, and all who do not cost the others one wait together.
 * Whoever the league itself has sent away never forfeits. Only an admin can give such a player more
 * matches, and the league then stays open for them. */
#include "server/games/leagues.h"

/* Time alone may change who should meet, or end a league, so it is looked at this often. */
#define PAIRING_INTERVAL (50 * MILLISECOND)

enum { FORFEITS_AT_A_TIME = 64 };

static struct table *table_of(const struct leagues *leagues)
{
    return leagues->rooms->table;
}

static void note_change(struct leagues *leagues, struct league *league)
{
    league->is_changed = leagues->has_changes = true;
}

/* The absent have their whole time again from now. */
static void wait_afresh(const struct leagues *leagues, struct league *league)
{
    league->quiet_since = table_play_time(table_of(leagues));
}

static void set_excused(struct leagues *leagues, struct league *league, int entrant, bool excused)
{
    if (league->entrants[entrant]->is_excused != excused)
        note_change(leagues, league);
    league->entrants[entrant]->is_excused = excused;
}

static void set_all_excused(struct leagues *leagues, struct league *league, bool excused)
{
    for (int i = 0; i < league->entrant_count; i++)
        set_excused(leagues, league, i, excused);
}

static bool is_past_closing(const struct leagues *leagues, const struct league *league)
{
    return league->terms.until && leagues->time_of_day(NULL) >= league->terms.until;
}

/* ---- Entering ---- */

/* In a round robin, a player enters just by asking for a match. A program asks again when its wait
 * runs out, but a person would not notice, and would be taken for absent. */
static bool enter(struct leagues *leagues, struct league *league, struct waiter *waiter)
{
    if (league->terms.each && waiter->request.stays)
        list_remove(&waiter->patience.node);
    else if (list_is_empty(&waiter->patience.node))
        timed_schedule(&leagues->rooms->by_deadline, &waiter->patience,
                       waiter->since + waiter->request.patience);
    waiter->entrant = league_find_entrant(league, &waiter->request.name);
    if (waiter->entrant != NO_ENTRANT || !league->terms.each)
        return true;
    waiter->entrant = league_enter(league, &waiter->request.name);
    standings_discard(league);
    note_change(leagues, league);
    wait_afresh(leagues, league);
    return waiter->entrant != NO_ENTRANT;
}

bool leagues_wait(struct leagues *leagues, struct league *league, struct player *player,
                  const struct room_request *request)
{
    if (!rooms_wait(leagues->rooms, player, request))
        return false;
    if (!enter(leagues, league, player->waiter)) {
        rooms_leave(player);
        return false;
    }
    if (league->terms.each) {
        set_excused(leagues, league, player->waiter->entrant, false);
        league->entrants[player->waiter->entrant]->has_forfeited = false;
    }
    league->has_had_player = true;
    list_append(&league->waiters, &player->waiter->in_league);
    league->rules = request->rules.rules;
    leagues_plan(leagues, league, 0);
    return true;
}

/* ---- What an admin does ---- */

void leagues_set_terms(struct leagues *leagues, struct league *league, struct league_terms terms)
{
    league->terms = terms;
    set_all_excused(leagues, league, false);
    standings_discard(league);
    for (struct list *node = league->waiters.next; node != &league->waiters;) {
        struct waiter *waiter = waiter_at(node);
        node = node->next;
        if (!enter(leagues, league, waiter))
            rooms_give_up(leagues->rooms, waiter->player);
    }
    leagues_set_state(leagues, league, LEAGUE_PAUSED);
}

void leagues_set_state(struct leagues *leagues, struct league *league, enum league_state state)
{
    if (league->state != state) {
        league->opened_at = league->quiet_since = table_play_time(table_of(leagues));
        league->state = state;
        leagues_log_outcome(leagues, league);
    }
    if (state != LEAGUE_CLOSED && is_past_closing(leagues, league))
        league->terms.until = 0;
    if (state == LEAGUE_CLOSED && league->terms.each)
        set_all_excused(leagues, league, true);
    note_change(leagues, league);
    leagues_plan(leagues, league, 0);
    while (state == LEAGUE_CLOSED && !list_is_empty(&league->waiters))
        rooms_give_up(leagues->rooms, waiter_at(league->waiters.next)->player);
}

void leagues_revise(struct leagues *leagues, struct league *league)
{
    standings_discard(league);
    note_change(leagues, league);
    wait_afresh(leagues, league);
    leagues_log_outcome(leagues, league);
    for (int i = 0; i < league->entrant_count; i++) {
        const struct entrant *entrant = league->entrants[i];
        if (!entrant_is_out(entrant))
            continue;
        struct player *waiting = league_find_waiting(league, &entrant->name);
        if (waiting)
            rooms_give_up(leagues->rooms, waiting);
        if (entrant->seat)
            table_abort(table_of(leagues), game_of(entrant->seat));
    }
}

void leagues_set_barred(struct leagues *leagues, const struct name *name, bool barred)
{
    for (struct list *node = leagues->all.next; node != &leagues->all; node = node->next) {
        struct league *league = league_at(node);
        int entrant = league_find_entrant(league, name);
        if (entrant == NO_ENTRANT)
            continue;
        league->entrants[entrant]->is_barred = barred;
        leagues_revise(leagues, league);
    }
}

/* ---- The end of a round robin ---- */

/* An absent player is waited for as long as one who has yet to fire a first shot. */
static bool has_waited_since(const struct leagues *leagues, const struct league *league,
                             micros since)
{
    return table_play_time(table_of(leagues)) - since >=
           OPENING_ROUNDS * leagues_move_time(leagues, league);
}

/* Two quick bots could otherwise finish the league between them, while the rest are starting up. */
static bool expects_entrants(const struct leagues *leagues, const struct league *league)
{
    return league->entrant_count < 2 ||
           (!league_is_sealed(league) && league->entrant_count < leagues->listed_players &&
            !has_waited_since(leagues, league, league->opened_at));
}

/* A waiter whose hang-up has not been read yet is not present. */
static void note_who_waits(const struct leagues *leagues, struct league *league)
{
    for (struct list *node = league->waiters.next; node != &league->waiters; node = node->next) {
        const struct waiter *waiter = waiter_at(node);
        if (!leagues->rooms->has_left(waiter->player))
            league->entrants[waiter->entrant]->waited_at = *table_of(leagues)->now;
    }
}

static void send_away_finished(struct leagues *leagues, struct league *league)
{
    for (struct list *node = league->waiters.next; node != &league->waiters;) {
        const struct waiter *waiter = waiter_at(node);
        node = node->next;
        if (league_left_for(league, waiter->entrant) > 0)
            continue;
        set_excused(leagues, league, waiter->entrant, true);
        rooms_give_up(leagues->rooms, waiter->player);
    }
}

/* A player whose NEW has just run out has the time of a move in which to ask again. */
static bool is_absent(const struct leagues *leagues, const struct league *league, int index)
{
    const struct entrant *entrant = league->entrants[index];
    return !entrant->is_excused &&
           (entrant->waited_at == 0 ||
            *table_of(leagues)->now - entrant->waited_at >= leagues_move_time(leagues, league));
}

/* Gives those who are not absent some of their matches against those who are, and counts them. */
static int award_forfeits(struct leagues *leagues, struct league *league)
{
    int count = 0;
    for (int own = 0; own < league->entrant_count; own++) {
        if (is_absent(leagues, league, own))
            continue;
        for (int other = 0; other < league->entrant_count; other++) {
            while (league_left_between(league, own, other) > 0 &&
                   is_absent(leagues, league, other)) {
                if (!leagues_forfeit(leagues, league, own, other) || ++count == FORFEITS_AT_A_TIME)
                    return count;
            }
        }
    }
    return count;
}

/* Whether every match that is left is between two who are absent. */
static bool is_played_out(const struct leagues *leagues, const struct league *league)
{
    for (int i = 0; i < league->entrant_count; i++) {
        if (!is_absent(leagues, league, i) && league_left_for(league, i) > 0)
            return false;
    }
    return true;
}

/* If all have gone before any has finished, or none has come since a restart, the fault is more
 * likely the event's than the players', and nobody is being held up. */
static bool is_deserted(const struct leagues *leagues, const struct league *league)
{
    for (int i = 0; league->has_had_player && i < league->entrant_count; i++) {
        if (!entrant_is_out(league->entrants[i]) &&
            (!is_absent(leagues, league, i) || league_left_for(league, i) == 0))
            return false;
    }
    return true;
}

/* Returns whether there is more to do at once. */
static bool wind_up(struct leagues *leagues, struct league *league)
{
    note_who_waits(leagues, league);
    if (is_deserted(leagues, league))
        wait_afresh(leagues, league);
    if (!leagues->can_log_in || expects_entrants(leagues, league))
        return false;
    send_away_finished(leagues, league);
    if (!list_is_empty(&league->running) ||
        (!has_waited_since(leagues, league, league->quiet_since) && league_left(league) > 0))
        return false;
    if (award_forfeits(leagues, league) > 0)
        return true;
    if (is_played_out(leagues, league))
        leagues_set_state(leagues, league, LEAGUE_CLOSED);
    return false;
}

/* ---- As time passes ---- */

static void pair_waiters(struct leagues *leagues, struct league *league)
{
    struct pair_of_players pairs[ENTRANT_LIMIT / 2];
    bool two_wait = league->waiters.next != league->waiters.previous;
    int count = two_wait ? pairing_choose(league, *table_of(leagues)->now, pairs) : 0;
    for (int i = 0; i < count; i++)
        leagues_start_match(leagues, league, pairs[i].players);
    /* Two who are ready to play are not absent, even if the server has no room for their match. */
    if (count > 0)
        wait_afresh(leagues, league);
}

micros leagues_deadline(const struct leagues *leagues)
{
    return timed_next_deadline(&leagues->to_pair);
}

void leagues_tick(struct leagues *leagues)
{
    if (leagues_deadline(leagues) > *table_of(leagues)->now)
        return;
    struct league *league = OWNER_OF(timed_first(&leagues->to_pair), struct league, pairing);
    bool can_change = table_of(leagues)->paused_at == NEVER;
    bool has_more = false;
    if (can_change && is_past_closing(leagues, league)) {
        log_line(LEVEL_INFO, "league %s closes, as its time has come", league->name.text);
        leagues_set_state(leagues, league, LEAGUE_CLOSED);
    } else if (can_change && league->state == LEAGUE_OPEN) {
        pair_waiters(leagues, league);
        has_more = league->terms.each && wind_up(leagues, league);
    }
    leagues_plan(leagues, league, has_more ? 0 : PAIRING_INTERVAL);
}
