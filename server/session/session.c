#include "server/session/session.h"

#include "protocol/wire/framer.h"
#include "server/os/log.h"
#include "server/session/games.h"
#include "server/session/handlers.h"
#include "server/session/ledger.h"
#include "server/session/lobby.h"

enum need { NEEDS_NOTHING, NEEDS_GAME, NEEDS_UNFINISHED_GAME };

static const struct {
    handler *run;
    enum need need;
} commands[VERB_COUNT] = {
    [VERB_NEW] = {on_new, NEEDS_NOTHING},
    [VERB_PLACE] = {on_place, NEEDS_UNFINISHED_GAME},
    [VERB_FIRE] = {on_fire, NEEDS_UNFINISHED_GAME},
    [VERB_HINT] = {on_hint, NEEDS_UNFINISHED_GAME},
    [VERB_STATUS] = {on_status, NEEDS_GAME},
    [VERB_RESIGN] = {on_resign, NEEDS_UNFINISHED_GAME},
    [VERB_REVEAL] = {on_reveal, NEEDS_GAME},
    [VERB_RESUME] = {on_resume, NEEDS_NOTHING},
    [VERB_OPPONENTS] = {on_opponents, NEEDS_NOTHING},
    [VERB_SCORES] = {on_scores, NEEDS_NOTHING},
    [VERB_RESULTS] = {on_results, NEEDS_NOTHING},
    [VERB_MODE] = {on_mode, NEEDS_NOTHING},
    [VERB_HELP] = {on_help, NEEDS_NOTHING},
    [VERB_INFO] = {on_info, NEEDS_NOTHING},
    [VERB_QUIT] = {on_quit, NEEDS_NOTHING},
};

void session_start(struct session *session, struct referee *referee)
{
    *session = (struct session){.referee = referee, .reply.human = true};
    session->number = ++referee->sessions_ever;
    referee->sessions++;
    reply_say(&session->reply, "Welcome to Gridfire. Type NEW battleship, NEW robots or HELP.");
}

static bool check_needs(const struct session *session, enum verb verb, struct refusal *why)
{
    const struct game *game = session->game;
    if (commands[verb].need == NEEDS_NOTHING)
        return true;
    if (!game)
        return REFUSE(why, ERR_NO_GAME,
                      "this connection has no game; type NEW battleship, NEW robots or RESUME ID");
    if (!(kind_of(game)->verbs & VERB_BIT(verb)))
        return REFUSE(why, ERR_WRONG_GAME, "%s has no %s; HELP %s gives its rules",
                      kind_of(game)->title, verb_help(verb)->name, kind_of(game)->name);
    if (game->seat && verb == VERB_HINT)
        return REFUSE(why, ERR_WRONG_GAME, "there are no hints against another player; just FIRE");
    /* A bot that only ever fires must still learn how its match ended. */
    if (game->seat && verb == VERB_FIRE && game->battleship.called_off)
        return true;
    if (commands[verb].need == NEEDS_UNFINISHED_GAME && state_is_over(game_state(game)))
        return REFUSE(why, ERR_GAME_OVER, "the game is over; NEW %s starts another",
                      kind_of(game)->name);
    return true;
}

/* Only our own words are logged: even a mistyped line may hold a game's id. */
static void log_outcome(const struct session *session, enum verb verb, const struct refusal *why)
{
    if (session->referee->settings.verbose)
        log_line("client %u: %s: %s%s", session->number,
                 verb < VERB_COUNT ? verb_help(verb)->name : "?",
                 why                           ? "ERR "
                 : session_is_waiting(session) ? "waits"
                                               : "OK",
                 why ? error_name(why->code) : "");
}

static void refuse(struct session *session, enum verb verb, const struct refusal *why)
{
    reply_error(&session->reply, why);
    log_outcome(session, verb, why);
}

void session_run(struct session *session, struct text line)
{
    line = text_without_comment(line);
    if (line.length == 0)
        return;
    session->referee->commands++;
    struct command command;
    struct refusal why;
    command.verb = VERB_COUNT;
    bool done = command_parse(line, &command, &why) && check_needs(session, command.verb, &why) &&
                commands[command.verb].run(session, &command, &why);
    ledger_mark_replies(session);
    if (done) {
        log_outcome(session, command.verb, NULL);
        return;
    }
    refuse(session, command.verb, &why);
    if (why.code == ERR_HTTP) {
        log_throttled("turned a client away: it sent an HTTP request");
        session_end(session);
    }
}

void session_refuse_long_line(struct session *session)
{
    struct refusal why;
    refusal_set(&why, ERR_TOO_LONG, "the line was dropped; keep a line within %d bytes",
                LINE_LIMIT);
    session->referee->commands++;
    refuse(session, VERB_COUNT, &why);
}

void session_wake(struct session *session)
{
    ledger_mark_replies(session);
    session->referee->wake(session->referee->wake_context, session);
}

void session_note_eof(struct session *session)
{
    if (session->waiter)
        lobby_give_up(session);
}

void session_end(struct session *session)
{
    if (session->ended)
        return;
    lobby_leave(session);
    session->awaits_round = false;
    games_let_go(session);
    quota_give_back(&session->quota, RESOURCE_CONNECTIONS);
    session->referee->sessions--;
    session->ended = true;
}

void session_dismiss(struct session *session, const struct refusal *why)
{
    if (!session->ended)
        reply_error(&session->reply, why);
    session_end(session);
}

void session_say_goodbye(struct session *session, enum error_code code)
{
    const struct game *game = session->game;
    const char *cause = code == ERR_IDLE ? "nothing came for too long" : "the server is stopping";
    struct refusal why;
    if (!game || state_is_over(game_state(game)))
        refusal_set(&why, code, "%s; connect again %s", cause,
                    code == ERR_IDLE ? "to play" : "later");
    else if (code == ERR_SHUTDOWN && !ledger_is_durable(session->referee))
        refusal_set(&why, code, "%s, and keeps no games; connect again later for a new one", cause);
    else
        refusal_set(&why, code, "%s; to go on, connect again and type RESUME %s", cause,
                    game->id.text);
    session_dismiss(session, &why);
}

void session_refuse_subnegotiation(struct session *session)
{
    struct refusal why;
    refusal_set(&why, ERR_SYNTAX,
                "the line was dropped, as a telnet subnegotiation (IAC SB) in it had no end");
    session->referee->commands++;
    refuse(session, VERB_COUNT, &why);
}
