#include "server/commands/commands.h"

#include "server/commands/admin.h"
#include "server/commands/answers.h"
#include "server/commands/deferred.h"
#include "server/commands/firing.h"
#include "server/commands/help.h"
#include "server/commands/league_commands.h"
#include "server/commands/login.h"
#include "server/commands/new_game.h"
#include "server/commands/phrases.h"
#include "server/commands/play_mode.h"
#include "server/commands/playing.h"
#include "server/commands/records.h"
#include "server/commands/remembering.h"
#include "server/commands/reviewing.h"
#include "server/commands/sent_config.h"
#include "server/commands/server_commands.h"
#include "server/commands/stats.h"
#include "server/os/os.h"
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
    [VERB_RULES] = {on_rules, NEEDS_NOTHING},
    [VERB_RESIGN] = {on_resign, NEEDS_UNFINISHED_GAME},
    [VERB_REVEAL] = {on_reveal, NEEDS_GAME},
    [VERB_RESUME] = {on_resume, NEEDS_NOTHING},
    [VERB_EXPORT] = {on_export, NEEDS_NOTHING},
    [VERB_OPPONENTS] = {on_opponents, NEEDS_NOTHING},
    [VERB_CONFIG] = {on_config, NEEDS_NOTHING},
    [VERB_SCORES] = {on_scores, NEEDS_NOTHING},
    [VERB_RESULTS] = {on_results, NEEDS_NOTHING},
    [VERB_MODE] = {on_mode, NEEDS_NOTHING},
    [VERB_HELP] = {on_help, NEEDS_NOTHING},
    [VERB_INFO] = {on_info, NEEDS_NOTHING},
    [VERB_QUIT] = {on_quit, NEEDS_NOTHING},
    [VERB_PING] = {on_ping, NEEDS_NOTHING},
    [VERB_STATS] = {on_stats, NEEDS_NOTHING},
    [VERB_REVIEW] = {on_review, NEEDS_GAME},
    [VERB_HABITS] = {on_habits, NEEDS_NOTHING},
    [VERB_FORGET] = {on_forget, NEEDS_NOTHING},
    [VERB_LOGIN] = {on_login, NEEDS_NOTHING},
    [VERB_LEAGUES] = {on_leagues, NEEDS_NOTHING},
    [VERB_STANDINGS] = {on_standings, NEEDS_NOTHING},
    [VERB_MATCHES] = {on_matches, NEEDS_NOTHING},
    [VERB_WATCH] = {on_watch, NEEDS_NOTHING},
    [VERB_ADMIN] = {on_admin, NEEDS_NOTHING},
};

void commands_attach(struct referee *referee, struct transport transport)
{
    referee->transport = transport;
    answers_listen(referee);
}

bool commands_read_players(struct referee *referee)
{
    return !referee->settings.players_path || login_read_players(referee);
}

void commands_tick(struct referee *referee)
{
    referee_tick(referee);
    deferred_tick(referee);
}

static bool check_game(const struct session *session, enum verb verb, struct refusal *why)
{
    if (!session_check_game(session, why))
        return false;
    const struct game *game = game_of(session->player.seat);
    if (!verb_has_use_in(verb, game->record.kind))
        return REFUSE(why, ERR_WRONG_GAME, "%s has no %s; HELP %s gives its rules",
                      kind_view(game->record.kind)->title, verb_help(verb)->name,
                      kind_words[game->record.kind].text);
    if (game->match && verb == VERB_HINT)
        return REFUSE(why, ERR_WRONG_GAME, "there are no hints against another player; just fire");
    /* A bot that only ever fires must still learn how its match ended. */
    if (game->match && verb == VERB_FIRE && game->record.battleship.called_off)
        return true;
    if (commands[verb].need == NEEDS_UNFINISHED_GAME && record_is_over(&game->record))
        return REFUSE(why, ERR_GAME_OVER, "the game is over; NEW %s starts another",
                      kind_words[game->record.kind].text);
    return true;
}

static inline bool check_needs(const struct session *session, const struct command *command,
                               struct refusal *why)
{
    enum verb verb = command->verb;
    if (verb == VERB_FIRE && command->target_count > 1 && !fire_check_form(session, command, why))
        return false;
    return commands[verb].need == NEEDS_NOTHING ||
           (verb == VERB_FIRE && session_has_running_game(session)) ||
           check_game(session, verb, why);
}

/* Only our own words are logged: even a mistyped line may hold a game's id. */
static inline void log_outcome(const struct session *session, enum verb verb,
                               const struct refusal *why)
{
    if (session->referee->settings.verbose)
        log_line(LEVEL_DEBUG, "client %u: %s: %s%s", session->number,
                 verb < VERB_COUNT ? verb_help(verb)->name : "?",
                 why                           ? "ERR "
                 : session_is_waiting(session) ? "waits"
                                               : "OK",
                 why ? error_name(why->code) : "");
}

static void refuse(struct session *session, enum verb verb, const struct refusal *why)
{
    session_refuse(session, why);
    log_outcome(session, verb, why);
    if (why->code == ERR_HTTP) {
        log_throttled(LEVEL_WARNING, "turned a client away: it sent an HTTP request");
        session_end(session);
    }
}

static inline void run(struct session *session, const struct command *command, bool is_parsed,
                       struct refusal *why)
{
    session->referee->counters.commands[command->verb]++;
    bool done = is_parsed && check_needs(session, command, why) &&
                commands[command->verb].run(session, command, why);
    session_hold_replies(session, session->player.seat);
    if (done) {
        log_outcome(session, command->verb, NULL);
        return;
    }
    command_explain_keys(text_without_comment(command->line), why);
    refuse(session, command->verb, why);
}

static void run_for_person(struct session *session, struct text line, struct command *command)
{
    struct buffer from_menu = {0};
    struct buffer spelled = {0};
    struct refusal why;
    bool is_play = session->reply.play;
    if (is_play ? !play_mode_take_line(session, &line, &from_menu) : line.length > 0) {
        bool is_parsed = phrases_parse(session, line, &spelled, command, &why);
        if (!is_play || !is_parsed || play_mode_allows(session, command, line))
            run(session, command, is_parsed, &why);
    }
    buffer_free(&from_menu);
    buffer_free(&spelled);
}

void commands_run(struct session *session, struct text line)
{
    struct command command;
    struct refusal why;
    command.verb = VERB_COUNT;
    command.line = line;
    line = text_without_comment(line);
    if (session->reply.human)
        run_for_person(session, line, &command);
    else if (line.length > 0)
        run(session, &command, command_parse(line, &command, &why), &why);
    if (session->reply.play)
        play_mode_prompt(session);
}

void commands_refuse_dropped_line(struct session *session, enum frame_kind kind, struct text start)
{
    if (verb_find(text_take_word(&start)) == VERB_CONFIG)
        sent_config_note_loss(session);
    struct refusal why;
    if (kind == FRAME_TOO_LONG)
        refusal_set(&why, ERR_TOO_LONG, "the line was dropped; keep a line within %d bytes",
                    LINE_LIMIT);
    else if (kind == FRAME_NOT_UTF8)
        refusal_set(&why, ERR_SYNTAX, NOT_UTF8_SENTENCE);
    else
        refusal_set(&why, ERR_SYNTAX,
                    "the line was dropped, as a telnet subnegotiation (IAC SB) in it had no end");
    session->referee->counters.commands[VERB_COUNT]++;
    if (kind == FRAME_TOO_LONG)
        session_count_refusal(session, LIMIT_LINE_LENGTH);
    refuse(session, VERB_COUNT, &why);
    play_mode_prompt(session);
}
