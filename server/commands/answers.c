/* NEW and FIRE are answered when the games announce how they went. For two players, that may be
 * during the other one's command, or when a clock runs out. */
#include "server/commands/internal.h"

static void wake(struct session *session)
{
    const struct transport *transport = &session->referee->transport;
    play_mode_prompt(session);
    session_hold_replies(session, session->player.seat);
    transport->wake(transport->context, session);
}

/* Only a person is told of a high score, which takes a query. */
static void answer_fire(struct session *session, const struct game *game)
{
    session->awaits_round = false;
    reply_round(session, session->reply.human ? saver_rank_of(&session->referee->saver, game) : 0);
}

/* Whether someone else, or the clock, has called off the player's match. */
static bool is_surprise_end(const struct event *event, const struct player *player)
{
    return event->kind == EVENT_ENDED && event->game->match && player != event->player &&
           record_is_called_off(&event->game->record);
}

/* Says whether the event has given the player of that seat anything to read. */
static bool answer_player(const struct event *event, const struct seat *seat)
{
    struct session *session = session_of(seat->holder);
    bool waits_on = event->kind == EVENT_EARLY_HIT && record_waits(record_of(seat), seat->side);
    if (event->kind == EVENT_STARTED) {
        reply_new(session, false);
    } else if (session->awaits_round && !waits_on) {
        answer_fire(session, event->game);
    } else if (!is_surprise_end(event, seat->holder)) {
        return false;
    } else if (session->reply.play) {
        reply_round(session, 0);
    } else {
        news_for_player(seat->holder, NEWS_OF_END);
        return false;
    }
    return true;
}

static void answer_players(const struct event *event)
{
    for (int side = 0; side < game_seat_count(event->game); side++) {
        const struct seat *seat = &event->game->seats[side];
        if (seat->holder && answer_player(event, seat) && seat->holder != event->player)
            wake(session_of(seat->holder));
    }
}

void answers_finish(struct session *session, const struct refusal *why)
{
    if (why)
        session_refuse(session, why);
    wake(session);
}

bool league_admits(const struct league *league, const struct name *name, struct refusal *why)
{
    const char *own = league->name.text;
    int entrant = league_find_entrant(league, name);
    if (league_has_put_out(league, name))
        return REFUSE(why, ERR_DENIED, "the organiser has disqualified you from league %s", own);
    if (league->state == LEAGUE_CLOSED)
        return REFUSE(why, ERR_CLOSED, "league %s is closed; STANDINGS league=%s has its table",
                      own, own);
    if (league->state == LEAGUE_PAUSED)
        return true;
    if (entrant == NO_ENTRANT)
        return !league_is_sealed(league) ||
               REFUSE(why, ERR_DENIED,
                      "league %s takes no new players, as some have finished; ask the organiser",
                      own);
    return !league->entrants[entrant]->is_excused || league_left_for(league, entrant) > 0 ||
           REFUSE(why, ERR_CLOSED,
                  "you have played all your matches; STANDINGS league=%s has the table", own);
}

/* A wait in a league has either run out, or the league has sent the player away. */
static void explain_no_match(struct session *session, const struct room_request *request,
                             struct refusal *why)
{
    session_hold_league_replies(session);
    if (league_admits(leagues_find(&session->referee->leagues, &request->room), &request->name,
                      why))
        refusal_set(why, ERR_NO_SHOW, "league %s had no opponent for you in time; ask again",
                    request->room.text);
}

static void refuse_no_show(struct session *session, const struct room_request *request)
{
    struct refusal why;
    if (request->is_league)
        explain_no_match(session, request, &why);
    else
        refusal_set(&why, ERR_NO_SHOW,
                    "nobody came to room %s in time; agree on the room's name, and stay connected",
                    request->room.text);
    news_for_partner(session->player.seat, NEWS_OF_PARTNER);
    answers_finish(session, &why);
}

static void tell_displaced(struct session *session)
{
    if (!session->awaits_round) {
        news_for_player(&session->player, NEWS_OF_TAKEOVER);
        return;
    }
    struct refusal why;
    refusal_set(&why, ERR_NO_GAME, "another connection has taken this game; RESUME takes it back");
    session->awaits_round = false;
    answers_finish(session, &why);
}

static void note_leaving(const struct game *game)
{
    for (int side = 0; side < game_seat_count(game); side++) {
        if (!game->seats[side].holder)
            news_for_partner(&game->seats[side], NEWS_OF_PARTNER);
    }
}

static void hear(struct listener *listener, const struct event *event)
{
    if (event->kind == EVENT_NO_SHOW)
        refuse_no_show(session_of(event->player), event->request);
    else if (event->kind == EVENT_LET_GO || event->kind == EVENT_FORGOTTEN)
        note_leaving(event->game);
    else if (event->kind == EVENT_DISPLACED)
        tell_displaced(session_of(event->player));
    else
        answer_players(event);
    if (event->kind == EVENT_ENDED && event->player)
        memory_note_end(session_of(event->player));
    if ((event->kind == EVENT_ROUND || event->kind == EVENT_ENDED) && event->game->match)
        list_append_all(&OWNER_OF(listener, struct referee, answerer)->spectators,
                        &event->game->match->spectators);
}

static bool has_left(struct player *player)
{
    return session_of(player)->referee->transport.has_left(session_of(player));
}

void answers_listen(struct referee *referee)
{
    referee->answerer = (struct listener){
        .hear = hear,
        .kinds = EVENT_BIT(EVENT_STARTED) | EVENT_BIT(EVENT_ROUND) | EVENT_BIT(EVENT_EARLY_HIT) |
                 EVENT_BIT(EVENT_ENDED) | EVENT_BIT(EVENT_DISPLACED) | EVENT_BIT(EVENT_NO_SHOW) |
                 EVENT_BIT(EVENT_LET_GO) | EVENT_BIT(EVENT_FORGOTTEN)};
    table_listen(&referee->table, &referee->answerer);
    referee->rooms.has_left = has_left;
}
