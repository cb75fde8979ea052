/* What a person is told, unasked, about the other player. It is only ever sentences, never a reply.
 *
 * News is noted when something happens, and put into words at the next tick, from how things stand
 * then. So nothing piles up: however often a partner comes and goes, a person hears of it a few
 * times at once, then once in each NEWS_GAP, and always learns how it has ended. */
#include "server/commands/internal.h"

#define NEWS_GAP (10 * SECOND)

enum { NEWS_AT_ONCE = 8, LISTENERS_AT_A_TIME = 32 };

/* ---- Noting news ---- */

/* Returns the session's news, or NULL if it gets none. What is noted there is about one game. */
static struct news *post(struct session *session, unsigned topics)
{
    struct referee *referee = session->referee;
    if (!session->reply.human || !session_extras(session, &(struct refusal){0}))
        return NULL;
    struct news *news = &session->extras->news;
    struct game_id id = session->player.seat ? session->player.seat->id : (struct game_id){{0}};
    if (strcmp(news->game.text, id.text) != 0) {
        news->game = id;
        news->told = PARTNER_HERE;
        news->topics = 0;
        news->has_quit = false;
    }
    news->session = session;
    news->topics |= topics;
    micros allowed_at = news->paid_until - (NEWS_AT_ONCE - 1) * NEWS_GAP;
    if (allowed_at > referee->now)
        timed_schedule(&referee->held_news, &news->timed, allowed_at);
    else
        list_append(&referee->news, &news->timed.node);
    return news;
}

static struct news *post_to_partner(const struct seat *seat, unsigned topics)
{
    struct player *other = seat && game_of(seat)->match ? other_seat(seat)->holder : NULL;
    return other ? post(session_of(other), topics) : NULL;
}

void news_for_partner(const struct seat *seat, enum news_topic topic)
{
    struct news *news = post_to_partner(seat, topic);
    if (news && seat->holder)
        news->has_quit = false;
}

void news_of_quitting(const struct session *session)
{
    struct news *news = post_to_partner(session->player.seat, NEWS_OF_PARTNER);
    if (news)
        news->has_quit = true;
}

void news_afresh(struct session *session)
{
    const struct seat *seat = session->player.seat;
    struct news *news = seat && game_of(seat)->match ? post(session, NEWS_OF_PARTNER) : NULL;
    if (news)
        news->told = PARTNER_HERE;
}

void news_for_player(struct player *player, enum news_topic topic)
{
    post(session_of(player), topic);
}

/* ---- Putting it into words ---- */

static bool waits_in_room_of(const struct player *player, const struct game *game)
{
    return player->waiter && !player->waiter->request.is_league && game->match &&
           !game_is_in_league(game) &&
           names_match(&player->waiter->request.room, &game->match->room);
}

static enum whereabouts whereabouts_of(const struct seat *seat)
{
    if (seat->forgotten)
        return PARTNER_MOVED_ON;
    if (!seat->holder || session_of(seat->holder)->has_dropped)
        return PARTNER_AWAY;
    if (!seat->holder->waiter)
        return PARTNER_HERE;
    return waits_in_room_of(seat->holder, game_of(seat)) ? PARTNER_WANTS_REMATCH
                                                         : PARTNER_WAITS_ELSEWHERE;
}

#define TELL(session, ...) reply_say_in(&(session)->reply, STYLE_STRONG, __VA_ARGS__)

static void tell_during_match(struct session *session, enum whereabouts now)
{
    const struct seat *seat = session->player.seat;
    const char *what = "is back";
    if (now == PARTNER_AWAY)
        what = session->extras->news.has_quit ? "has left" : "has lost the connection";
    else if (now != PARTNER_HERE)
        what = "has asked for a new game";
    TELL(session, "The other player %s. The clock has %d seconds left.", what,
         table_time_left(&session->referee->table, game_of(seat)));
    if (now == PARTNER_WANTS_REMATCH)
        TELL(session, "To give this game up and play that one, type resign, and then again.");
    else if (now != PARTNER_HERE)
        TELL(session, "%s you win unless they are back in time.",
             record_waits(record_of(seat), seat->side) ? "You have fired, so" : "Fire now, and");
}

/* The other player can no longer accept a rematch with "again". */
static void tell_how_to_join(struct session *session)
{
    const struct room_request *request = &session->player.waiter->request;
    TELL(session, "To stop waiting, type resign. Or ask them to type:");
    reply_say(&session->reply, "  NEW %s room=%s%s%s%s", request->rules.rules.kind->name,
              request->room.text, request->against.text[0] != '\0' ? " name=" : "",
              request->against.text,
              rules_text(&request->rules.rules, request->rules.spelling).text);
}

static void tell_after_match(struct session *session, enum whereabouts now, enum whereabouts told)
{
    static const char *const words[] = {
        [PARTNER_HERE] = "is back",
        [PARTNER_AWAY] = "has left",
        [PARTNER_MOVED_ON] = "has gone on to another game",
        [PARTNER_WAITS_ELSEWHERE] = "waits for a game somewhere else",
        [PARTNER_WANTS_REMATCH] = "wants a rematch. To accept, type again",
    };
    bool wants_rematch = waits_in_room_of(&session->player, game_of(session->player.seat));
    /* If both wait in the room and have not been paired, tell_of_room says why. */
    if (session->player.waiter && (!wants_rematch || now == PARTNER_WANTS_REMATCH))
        return;
    TELL(session, "The other player %s.",
         now == PARTNER_HERE && told != PARTNER_AWAY ? "has stopped waiting" : words[now]);
    if (wants_rematch && now != PARTNER_HERE)
        tell_how_to_join(session);
}

static void tell_of_partner(struct session *session, struct news *news)
{
    const struct seat *seat = session->player.seat;
    enum whereabouts now = whereabouts_of(other_seat(seat));
    if (now == news->told)
        return;
    if (!record_is_over(record_of(seat)))
        tell_during_match(session, now);
    else if (!game_is_in_league(game_of(seat)))
        tell_after_match(session, now, news->told);
    news->told = now;
}

static void tell_of_end(struct session *session)
{
    const struct seat *seat = session->player.seat;
    const char *what = "The other player has resigned. You won!";
    if (record_of(seat)->ending == ENDING_TIMEOUT)
        what = seat_state(seat) == STATE_WON ? "The other player has run out of time. You won!"
                                             : "Your time has run out, and the game is over.";
    else if (record_of(seat)->ending == ENDING_ABORTED)
        what = "The organiser has stopped this match.";
    TELL(session, "%s Type STATUS, or AGAIN.", what);
}

/* The name that another player waits for is not told, since it is what keeps strangers out. */
static void tell_of_room(struct session *session, unsigned topics)
{
    const struct room_request *own = &session->player.waiter->request;
    const struct player *other = rooms_find_other(&session->referee->rooms, &session->player);
    if (topics & NEWS_OF_RULES)
        TELL(session, "Someone came with other rules, and has been told how to join you.");
    if (!(topics & NEWS_OF_NAMES) || !other)
        return;
    if (own->against.text[0] == '\0' || names_match(&own->against, &other->waiter->request.name)) {
        TELL(session, "Someone else waits in this room, but for a player of another name.");
        TELL(session,
             "If it is your friend, type resign, and come again with the name= they expect.");
        return;
    }
    TELL(session, "Someone else waits in this room, but not under the name %s.", own->against.text);
    TELL(session, "To play them, type resign, and then:");
    reply_say(&session->reply, "  NEW %s room=%s%s%s%s", own->rules.rules.kind->name,
              own->room.text, own->name.text[0] != '\0' ? " name=" : "", own->name.text,
              rules_text(&own->rules.rules, own->rules.spelling).text);
}

static void tell_of_takeover(struct session *session, const struct game_id *id)
{
    TELL(session, "Another connection has taken your game.");
    TELL(session, "To take it back, type RESUME %s", id->text);
}

static void tell(struct news *news)
{
    struct session *session = news->session;
    struct referee *referee = session->referee;
    const struct seat *seat = session->player.seat;
    bool is_same_game = seat && strcmp(seat->id.text, news->game.text) == 0;
    uint32_t written = session->reply.out.length;
    unsigned topics = session->reply.human ? news->topics : 0;
    list_remove(&news->timed.node);
    news->topics = 0;
    if (!seat && (topics & NEWS_OF_TAKEOVER))
        tell_of_takeover(session, &news->game);
    if (is_same_game && (topics & NEWS_OF_END))
        tell_of_end(session);
    if (is_same_game && (topics & NEWS_OF_ABORT))
        TELL(session, "The organiser has aborted your last match, so it counts for nobody.");
    if (is_same_game && (topics & NEWS_OF_PARTNER))
        tell_of_partner(session, news);
    if (session->player.waiter && !session->player.waiter->request.is_league &&
        (topics & (NEWS_OF_RULES | NEWS_OF_NAMES)))
        tell_of_room(session, topics);
    if (session->reply.out.length == written)
        return;
    news->paid_until =
        (news->paid_until > referee->now ? news->paid_until : referee->now) + NEWS_GAP;
    play_mode_prompt(session);
    session_hold_replies(session, seat);
    referee->transport.wake(referee->transport.context, session);
}

void news_tick(struct referee *referee)
{
    while (timed_next_deadline(&referee->held_news) <= referee->now)
        list_append(&referee->news, list_first(&referee->held_news));
    for (int i = 0; i < LISTENERS_AT_A_TIME && !list_is_empty(&referee->news); i++)
        tell(OWNER_OF(timed_first(&referee->news), struct news, timed));
}
