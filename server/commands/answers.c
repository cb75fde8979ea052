#include "server/commands/answers.h"

#include "server/commands/deferred.h"
#include "server/commands/play_mode.h"
#include "server/commands/remembering.h"
#include "server/views/replies.h"

static void wake(struct session *session)
{
    const struct transport *transport = &session->referee->transport;
    play_mode_prompt(session);
    session_hold_replies(session, session->player.seat);
    transport->wake(transport->context, session);
}

static void answer_new(struct session *session)
{
    struct view view = session_view(session);
    reply_new(&view);
}

OUT_OF_LINE static void answer_person(struct session *session, const struct game *game)
{
    struct view view = session_view(session);
    struct noticed noticed;
    reply_round(&view, saver_rank_of(&session->referee->saver, game),
                remembering_notice(session, &noticed));
}

static void answer_fire(struct session *session, const struct game *game)
{
    struct view view = session_view(session);
    session->awaits_round = false;
    if (session->reply.human)
        answer_person(session, game);
    else
        reply_round(&view, 0, NULL);
}

/* Only play mode speaks unasked: of a match that has been called off by someone else. */
static bool is_news_in_play_mode(const struct event *event, struct player *player)
{
    return event->kind == EVENT_ENDED && event->game->match && player != event->player &&
           event->game->record.battleship.called_off && session_of(player)->reply.play;
}

static void tell_news(struct session *session)
{
    struct view view = session_view(session);
    reply_round(&view, 0, NULL);
}

static void answer_players(const struct event *event)
{
    for (int side = 0; side < game_seat_count(event->game); side++) {
        struct player *player = event->game->seats[side].holder;
        if (player && event->kind == EVENT_STARTED)
            answer_new(session_of(player));
        else if (player && session_of(player)->awaits_round &&
                 (event->kind != EVENT_FORETOLD ||
                  !battleship_waits(&event->game->record.battleship, side)))
            answer_fire(session_of(player), event->game);
        else if (player && is_news_in_play_mode(event, player))
            tell_news(session_of(player));
        else
            continue;
        if (player != event->player)
            wake(session_of(player));
    }
}

void answers_finish(struct session *session, const struct refusal *why)
{
    if (why)
        session_refuse(session, why);
    wake(session);
}

OUT_OF_LINE static void refuse_no_show(struct session *session, const struct room_request *request)
{
    struct refusal why;
    if (request->is_league)
        refusal_set(&why, ERR_NO_SHOW, "league %s had no opponent for you in time; ask again",
                    request->room.text);
    else
        refusal_set(&why, ERR_NO_SHOW,
                    "nobody came to room %s in time; agree on the room's name, and stay connected",
                    request->room.text);
    answers_finish(session, &why);
}

OUT_OF_LINE static void refuse_displaced(struct session *session)
{
    struct refusal why;
    refusal_set(&why, ERR_NO_GAME, "another connection has taken this game; RESUME takes it back");
    session->awaits_round = false;
    answers_finish(session, &why);
}

static void hear(struct listener *listener, const struct event *event)
{
    if (event->kind == EVENT_NO_SHOW)
        refuse_no_show(session_of(event->player), event->request);
    else if (event->kind != EVENT_DISPLACED)
        answer_players(event);
    else if (session_of(event->player)->awaits_round)
        refuse_displaced(session_of(event->player));
    if (event->kind == EVENT_ENDED && event->player)
        remembering_note_end(session_of(event->player));
    if ((event->kind == EVENT_ROUND || event->kind == EVENT_ENDED) && event->game->match)
        deferred_note_round(OWNER_OF(listener, struct referee, answerer), event->game->match);
}

void answers_tell_other_player(const struct session *session, const char *news)
{
    const struct seat *seat = session->player.seat;
    struct player *other = seat && game_of(seat)->match ? other_seat(seat)->holder : NULL;
    if (!other || !session_of(other)->reply.play)
        return;
    reply_say_in(&session_of(other)->reply, STYLE_STRONG, "%s", news);
    wake(session_of(other));
}

static bool has_left(struct player *player)
{
    return session_of(player)->referee->transport.has_left(session_of(player));
}

void answers_listen(struct referee *referee)
{
    referee->answerer = (struct listener){
        .hear = hear,
        .kinds = EVENT_BIT(EVENT_STARTED) | EVENT_BIT(EVENT_ROUND) | EVENT_BIT(EVENT_FORETOLD) |
                 EVENT_BIT(EVENT_ENDED) | EVENT_BIT(EVENT_DISPLACED) | EVENT_BIT(EVENT_NO_SHOW)};
    listeners_add(&referee->table.listeners, &referee->answerer);
    referee->rooms.has_left = has_left;
}
