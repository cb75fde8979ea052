#include "server/commands/join_league.h"

#include "server/commands/answers.h"
#include "server/commands/login.h"
#include "server/views/replies.h"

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

bool league_check_rules(const struct session *session, const struct command_options *options,
                        struct refusal *why)
{
    const struct league *league = leagues_find(&session->referee->leagues, &options->room);
    return !league || !league_has_rules(league) ||
           rules_are_equal(&league->rules, &options->rules.rules) ||
           REFUSE(why, ERR_WRONG_RULES, "league %s plays %s; add that to NEW battleship league=%s",
                  league->name.text, rules_title(&league->rules).text, league->name.text);
}

/* Where names are only labels, the other player could ask for this seat, and see its fleet. */
bool league_rejoin(struct session *session, struct seat *seat, struct refusal *why)
{
    if (!session->referee->settings.players_path && seat != session->player.seat)
        return REFUSE(why, ERR_BUSY,
                      "%s is in a match of this league; RESUME it, or wait until it has ended",
                      seat->name.text);
    table_hold(&session->referee->table, &session->player, seat);
    struct view view = session_view(session);
    reply_rejoined(&view);
    return true;
}

static bool refuse_closed(const struct league *league, struct refusal *why)
{
    return REFUSE(why, ERR_CLOSED, "league %s is closed; STANDINGS league=%s has its table",
                  league->name.text, league->name.text);
}

static void send_away(struct player *player, const struct refusal *why)
{
    rooms_leave(player);
    answers_finish(session_of(player), why);
}

void league_send_home(struct league *league)
{
    struct refusal why;
    refuse_closed(league, &why);
    for (struct list *first; (first = list_first(&league->waiters));)
        send_away(waiter_at(first)->player, &why);
}

/* The newer connection wins, since the older may be dead without our knowing. */
static void replace(struct player *earlier_self)
{
    struct refusal why;
    refusal_set(&why, ERR_REPLACED, "another connection now waits in this league under your name");
    send_away(earlier_self, &why);
}

bool league_join(struct session *session, const struct command_options *options,
                 struct refusal *why)
{
    struct leagues *leagues = &session->referee->leagues;
    struct league *league = leagues_find_or_add(leagues, &options->room);
    if (!league)
        return REFUSE_AT_LIMIT(session, LIMIT_LEAGUES, why, ERR_BUSY,
                               "the server has no room for another league");
    if (league->state == LEAGUE_CLOSED)
        return refuse_closed(league, why);
    if (!league_has_room(league, &options->player))
        return REFUSE_AT_LIMIT(session, LIMIT_LEAGUE_PLAYERS, why, ERR_BUSY,
                               "league %s is full, with %d players", league->name.text,
                               ENTRANT_LIMIT);
    struct player *earlier_self = league_find_waiting(league, &options->player);
    struct room_request request = {.room = options->room,
                                   .name = options->player,
                                   .patience = (micros)options->wait * SECOND,
                                   .is_league = true,
                                   .rules = options->rules};
    if (!leagues_wait(leagues, league, &session->player, &request))
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    if (earlier_self)
        replace(earlier_self);
    reply_say(&session->reply, "Waiting up to %u seconds for an opponent in league %s%s.",
              (unsigned)options->wait, league->name.text,
              league->state == LEAGUE_PAUSED ? ", which is paused" : "");
    return true;
}
