/* How a player joins a league with NEW, or goes on with a match of it. */
#include "server/commands/internal.h"

struct seat *league_seat_of(const struct session *session, const struct command_options *options)
{
    const struct league *league = leagues_find(&session->referee->leagues, &options->room);
    return league ? league_find_seat(league, &options->player) : NULL;
}

bool league_check_name(const struct session *session, const struct command_options *options,
                       struct refusal *why)
{
    const struct name *login = login_of(session);
    if (!session->referee->settings.players_path)
        return options->player.text[0] != '\0' ||
               REFUSE(why, ERR_SYNTAX, "a league needs your name; add name=WHO");
    if (login->text[0] == '\0')
        return REFUSE(why, ERR_DENIED,
                      "leagues are for this server's players; first LOGIN NAME KEY");
    return names_match(&options->player, login) ||
           REFUSE(why, ERR_DENIED, "in a league you play as %s; leave out name=", login->text);
}

static bool refuse_rules(const struct league *league, struct refusal *why)
{
    return REFUSE(why, ERR_WRONG_RULES, "league %s plays %s; add that to NEW %s league=%s",
                  league->name.text, rules_title(&league->rules).text, league->rules.kind->name,
                  league->name.text);
}

bool league_check_rules(const struct session *session, const struct command_options *options,
                        struct refusal *why)
{
    const struct league *league = leagues_find(&session->referee->leagues, &options->room);
    return !league || !league_has_rules(league) ||
           rules_are_equal(&league->rules, &options->rules.rules) || refuse_rules(league, why);
}

/* Without a players file anyone can type any name. The other player could then ask for this seat,
 * and see what it hides, so only the connection that has the seat may go on with it. */
bool league_rejoin(struct session *session, struct seat *seat, struct refusal *why)
{
    if (!session->referee->settings.players_path && seat != session->player.seat)
        return REFUSE(why, ERR_BUSY,
                      "%s is in a match of this league; RESUME it, or wait until it has ended",
                      seat->name.text);
    resume_seat(session, seat);
    reply_new(session, true);
    return true;
}

static void refuse_waiter(struct player *player, const struct refusal *why)
{
    rooms_leave(player);
    answers_finish(session_of(player), why);
}

void league_refuse_waiters(struct league *league, const struct refusal *why)
{
    for (struct list *first; (first = list_first(&league->waiters));)
        refuse_waiter(waiter_at(first)->player, why);
}

void league_fix_rules(struct league *league, const struct rules *rules)
{
    if (!rules_are_equal(&league->rules, rules)) {
        struct refusal why;
        league->rules = *rules;
        refuse_rules(league, &why);
        league_refuse_waiters(league, &why);
    }
    league->has_set_rules = true;
}

/* The newer connection wins, since the older may be dead without our knowing. */
static void refuse_replaced(struct player *earlier_self)
{
    struct refusal why;
    refusal_set(&why, ERR_REPLACED, "another connection now waits in this league under your name");
    refuse_waiter(earlier_self, &why);
}

static struct founder founder_of(const struct session *session)
{
    struct founder founder = {.account = *login_of(session)};
    if (founder.account.text[0] == '\0' && session->player.quota)
        founder.address = session->player.quota->address;
    return founder;
}

static bool may_begin(const struct session *session, const struct founder *founder,
                      struct refusal *why)
{
    const struct leagues *leagues = &session->referee->leagues;
    if (leagues_count(leagues, founder) >= LEAGUES_A_FOUNDER)
        return REFUSE_AT_LIMIT(session, LIMIT_LEAGUES, why, ERR_BUSY,
                               "one %s can begin only %d leagues; join one that LEAGUES lists",
                               founder->account.text[0] != '\0' ? "player" : "address",
                               LEAGUES_A_FOUNDER);
    return leagues_count(leagues, NULL) < LEAGUE_LIMIT ||
           REFUSE_AT_LIMIT(
               session, LIMIT_LEAGUES, why, ERR_BUSY,
               "the server has no room for another league; join one that LEAGUES lists");
}

/* Whether the session's last match was in a league of that name, which is no longer there. Its bot
 * would otherwise begin that league again, just by asking for the next match. */
static bool has_lost_league(const struct session *session, const struct name *name)
{
    const struct game *last = session->player.seat ? game_of(session->player.seat) : NULL;
    const struct league *league = leagues_find(&session->referee->leagues, name);
    return last && game_is_in_league(last) && names_match(&last->match->room, name) &&
           (!league || league_is_unused(league));
}

/* If the league cannot be had, it refuses and returns NULL. */
static struct league *find_or_begin(const struct session *session, const struct name *name,
                                    struct refusal *why)
{
    struct league *league = leagues_find_or_add(&session->referee->leagues, name);
    if (!league) {
        refusal_set(why, ERR_BUSY, SHORT_OF_MEMORY);
        return NULL;
    }
    if (!league_is_unused(league) || login_is_admin(session))
        return league;
    league->has_founder = true;
    league->founder = founder_of(session);
    return may_begin(session, &league->founder, why) ? league : NULL;
}

static void tell_wait(struct reply *reply, const struct league *league,
                      const struct room_request *request)
{
    const char *state = league->state == LEAGUE_PAUSED ? ", which is paused" : "";
    if (league->terms.each && request->stays)
        reply_say(reply, "Waiting for an opponent in league %s%s.", league->name.text, state);
    else
        reply_say(reply, "Waiting up to %u seconds for an opponent in league %s%s.",
                  (unsigned)(request->patience / SECOND), league->name.text, state);
    if (league->terms.each)
        reply_say(reply,
                  "Stay until you are told that you have finished, or you may forfeit matches.");
}

bool league_join(struct session *session, const struct command_options *options,
                 struct refusal *why)
{
    struct leagues *leagues = &session->referee->leagues;
    if (has_lost_league(session, &options->room))
        return REFUSE(why, ERR_CLOSED, LEAGUE_DELETED, options->room.text);
    struct league *league = find_or_begin(session, &options->room, why);
    if (!league)
        return false;
    if (!league_admits(league, &options->player, why)) {
        session_hold_league_replies(session);
        return false;
    }
    if (!league_has_room(league, &options->player))
        return REFUSE_AT_LIMIT(session, LIMIT_LEAGUE_PLAYERS, why, ERR_BUSY,
                               "league %s is full, with %d players", league->name.text,
                               ENTRANT_LIMIT);
    struct player *earlier_self = league_find_waiting(league, &options->player);
    struct room_request request = {.room = options->room,
                                   .name = options->player,
                                   .patience = (micros)options->wait * SECOND,
                                   .is_league = true,
                                   .rules = options->rules,
                                   .stays =
                                       session->reply.human && !(options->given & OPTION_WAIT)};
    if (!leagues_wait(leagues, league, &session->player, &request))
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    if (earlier_self)
        refuse_replaced(earlier_self);
    tell_wait(&session->reply, league, &request);
    return true;
}
