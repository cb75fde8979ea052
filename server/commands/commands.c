#include "server/commands/commands.h"

#include "protocol/wire/framer.h"
#include "server/commands/answers.h"
#include "server/commands/help.h"
#include "server/commands/new_game.h"
#include "server/commands/playing.h"
#include "server/commands/records.h"
#include "server/commands/server_commands.h"
#include "server/os/log.h"
#include "server/views/replies.h"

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
    [VERB_HISTORY] = {on_history, NEEDS_NOTHING},
    [VERB_RESIGN] = {on_resign, NEEDS_UNFINISHED_GAME},
    [VERB_REVEAL] = {on_reveal, NEEDS_GAME},
    [VERB_RESUME] = {on_resume, NEEDS_NOTHING},
    [VERB_EXPORT] = {on_export, NEEDS_NOTHING},
    [VERB_OPPONENTS] = {on_opponents, NEEDS_NOTHING},
    [VERB_SCORES] = {on_scores, NEEDS_NOTHING},
    [VERB_RESULTS] = {on_results, NEEDS_NOTHING},
    [VERB_MODE] = {on_mode, NEEDS_NOTHING},
    [VERB_HELP] = {on_help, NEEDS_NOTHING},
    [VERB_INFO] = {on_info, NEEDS_NOTHING},
    [VERB_QUIT] = {on_quit, NEEDS_NOTHING},
};

void commands_attach(struct referee *referee, struct transport transport)
{
    referee->transport = transport;
    answers_listen(referee);
}

static bool check_needs(const struct session *session, enum verb verb, struct refusal *why)
{
    if (commands[verb].need == NEEDS_NOTHING)
        return true;
    if (!session_check_game(session, why))
        return false;
    const struct game *game = game_of(session->player.seat);
    if (!verb_has_use_in(verb, game->record.kind))
        return REFUSE(why, ERR_WRONG_GAME, "%s has no %s; HELP %s gives its rules",
                      kind_view(game->record.kind)->title, verb_help(verb)->name,
                      kind_words[game->record.kind].text);
    if (game->match && verb == VERB_HINT)
        return REFUSE(why, ERR_WRONG_GAME, "there are no hints against another player; just FIRE");
    /* A bot that only ever fires must still learn how its match ended. */
    if (game->match && verb == VERB_FIRE && game->record.battleship.called_off)
        return true;
    if (commands[verb].need == NEEDS_UNFINISHED_GAME && record_is_over(&game->record))
        return REFUSE(why, ERR_GAME_OVER, "the game is over; NEW %s starts another",
                      kind_words[game->record.kind].text);
    return true;
}

/* Only our own words are logged: even a mistyped line may hold a game's id. */
static inline void log_outcome(const struct session *session, enum verb verb,
                               const struct refusal *why)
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
    if (why->code == ERR_HTTP) {
        log_throttled("turned a client away: it sent an HTTP request");
        session_end(session);
    }
}

void commands_run(struct session *session, struct text line)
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
    session_hold_replies(session, session->player.seat);
    if (done)
        log_outcome(session, command.verb, NULL);
    else
        refuse(session, command.verb, &why);
}

void commands_refuse_long_line(struct session *session)
{
    struct refusal why;
    refusal_set(&why, ERR_TOO_LONG, "the line was dropped; keep a line within %d bytes",
                LINE_LIMIT);
    session->referee->commands++;
    refuse(session, VERB_COUNT, &why);
}

void commands_refuse_subnegotiation(struct session *session)
{
    struct refusal why;
    refusal_set(&why, ERR_SYNTAX,
                "the line was dropped, as a telnet subnegotiation (IAC SB) in it had no end");
    session->referee->commands++;
    refuse(session, VERB_COUNT, &why);
}
