/* A person who waits for another player, and the way out of that wait.
 *
 * In human mode the lines behind a waiting command wait too, which a piped script relies on. But a
 * person must be able to leave. The two are told apart by time alone: what is typed comes a line at
 * a time, after a pause, and what is sent together does not.
 *
 * A line is told what it waits behind only when the next pause has come. So a QUIT that answers
 * those words always follows a pause, even if a program sends it. */
#include "server/commands/internal.h"

/* A script's lines come closer together than this, even if each has a write of its own. A person
 * does not notice it. */
#define TYPING_PAUSE (SECOND / 20)

/* Only after this long can a wait be ended. */
#define SHORTEST_WAIT SECOND

enum { TOLD_AT_A_TIME = 32 };

/* The other waits are short, and one of them is the delay after a wrong key, which must stay. */
static bool waits_for_player(const struct session *session)
{
    return session->player.waiter || session->awaits_round || session_is_watching(session);
}

/* ---- Beginning to wait ---- */

/* A game is replaced only when the new one starts. Until then its other player would wait for a
 * shot, and this one for a partner. Play mode has asked, so there the match ends now. */
static void leave_match(struct session *session)
{
    if (session->reply.play) {
        table_concede(&session->referee->table, session->player.seat, ENDING_RESIGNED);
        reply_say(&session->reply, "You have resigned your last game.");
    } else {
        reply_say(&session->reply, "Your match is still on, and its clock runs. A new game will "
                                   "resign it.");
        reply_say(&session->reply, "To stop waiting and go back to it, type RESIGN once.");
    }
}

static void note_wait_for_partner(struct session *session)
{
    struct player *player = &session->player;
    if (session_has_running_game(session) && game_of(player->seat)->match)
        leave_match(session);
    news_for_partner(player->seat, NEWS_OF_PARTNER);
    if (player->waiter->request.is_league)
        return;
    news_afresh(session);
    struct player *other = rooms_find_other(&session->referee->rooms, player);
    if (other) {
        news_for_player(player, NEWS_OF_NAMES);
        news_for_player(other, NEWS_OF_NAMES);
    }
}

void waits_begin(struct session *session)
{
    micros now = session->referee->now;
    if (session->player.waiter)
        note_wait_for_partner(session);
    if (!session->reply.human || !session_extras(session, &(struct refusal){0}))
        return;
    struct typing *typing = &session->extras->typing;
    list_remove(&typing->untold.node);
    typing->session = session;
    typing->waits_since = typing->heard_at = now;
    typing->follows_pause = false;
}

/* ---- Lines that come meanwhile ---- */

/* Returns NULL unless a person's lines are being held up by a wait for another player. */
static struct typing *typing_of(const struct session *session)
{
    bool is_held_up = session->reply.human && !session->reply.play && waits_for_player(session);
    return is_held_up && session->extras ? &session->extras->typing : NULL;
}

static void tell_at_next_pause(struct typing *typing)
{
    timed_schedule(&typing->session->referee->untold, &typing->untold,
                   typing->heard_at + TYPING_PAUSE);
}

void waits_note_bytes(struct session *session, bool begin_a_line)
{
    struct typing *typing = typing_of(session);
    if (!typing)
        return;
    if (begin_a_line)
        typing->follows_pause = session->referee->now - typing->heard_at >= TYPING_PAUSE;
    typing->heard_at = session->referee->now;
    if (!list_is_empty(&typing->untold.node))
        tell_at_next_pause(typing);
}

static void tell_what_waits(struct session *session)
{
    struct reply *reply = &session->reply;
    const struct waiter *waiter = session->player.waiter;
    if (waiter)
        reply_say(reply, "That waits behind your NEW: nobody has joined you in %s %s yet.",
                  waiter->request.is_league ? "league" : "room", waiter->request.room.text);
    else if (session->awaits_round)
        reply_say(reply, "That waits behind your FIRE: the other player has %d seconds to fire.",
                  session_view(session).seconds_left);
    else
        reply_say(reply, "That waits behind your WATCH, until the next round is played.");
    reply_say(reply, "Type RESIGN to %s, or QUIT to leave.",
              session->awaits_round ? "give the game up" : "stop waiting");
}

void waits_tick(struct referee *referee)
{
    for (int i = 0; i < TOLD_AT_A_TIME && timed_next_deadline(&referee->untold) <= referee->now;
         i++) {
        struct typing *typing = OWNER_OF(timed_first(&referee->untold), struct typing, untold);
        list_remove(&typing->untold.node);
        if (typing_of(typing->session)) {
            tell_what_waits(typing->session);
            answers_finish(typing->session, NULL);
        }
    }
}

/* Gives the waiting command its reply. A shot stays in the air, as it does when a link drops. */
static void cut_short(struct session *session)
{
    struct refusal why;
    if (session_is_watching(session)) {
        watch_answer_now(session);
        return;
    }
    if (session->awaits_round) {
        refusal_set(&why, ERR_PENDING, "you have stopped waiting; your shot stays in the air");
        session->awaits_round = false;
    } else {
        refusal_set(&why, ERR_NO_SHOW, "you have stopped waiting for a player in %s %s",
                    session->player.waiter->request.is_league ? "league" : "room",
                    session->player.waiter->request.room.text);
        rooms_leave(&session->player);
        news_for_partner(session->player.seat, NEWS_OF_PARTNER);
    }
    session_refuse(session, &why);
}

bool waits_hear_line(struct session *session, struct text line, bool is_alone)
{
    struct typing *typing = typing_of(session);
    if (!typing || !typing->follows_pause)
        return false;
    struct text meaning = phrase_meaning(text_without_comment(line));
    typing->follows_pause = false;
    if (!is_alone || session->referee->now - typing->waits_since < SHORTEST_WAIT ||
        !(text_is(meaning, "QUIT") || text_is(meaning, "RESIGN"))) {
        tell_at_next_pause(typing);
        return false;
    }
    session->spares_game = !session->awaits_round;
    cut_short(session);
    return true;
}

void waits_hurry(struct session *session, bool has_arrived)
{
    if (!session->reply.play && waits_for_player(session))
        cut_short(session);
    if (has_arrived)
        session->spares_game = false;
}

void waits_note_drop(struct session *session)
{
    if (!session->has_dropped)
        news_for_partner(session->player.seat, NEWS_OF_PARTNER);
    session->has_dropped = true;
}

/* ---- Words that must not cost a game by surprise ---- */

bool waits_allow(struct session *session, const struct command *command, struct refusal *why)
{
    const struct seat *seat = session->player.seat;
    if (!session_has_running_game(session))
        return true;
    if (session->spares_game && command_is(command, "RESIGN"))
        return REFUSE(why, ERR_WRONG_GAME,
                      "that only ended the wait; your game is still on, and another RESIGN gives "
                      "it up");
    /* Play mode has asked already, and in a league "again" goes on with the match. */
    if (!command_is(command, "NEW") || !(command->options.given & OPTION_REMATCH) ||
        session->reply.play || game_is_in_league(game_of(seat)))
        return true;
    bool is_awaited = game_of(seat)->match && record_waits(record_of(seat), !seat->side);
    return REFUSE(why, ERR_NOT_READY, "%s; play on, or type RESIGN and then AGAIN",
                  is_awaited ? "the other player waits for your shot" : "your game is still on");
}
