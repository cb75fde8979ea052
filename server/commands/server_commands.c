#include "server/commands/server_commands.h"

#include "protocol/wire/version.h"
#include "server/commands/answers.h"
#include "server/commands/play_mode.h"
#include "server/views/replies.h"

struct tally {
    struct reply *reply;
    uint64_t count;
};

static void write_opponent(void *context, const char *name, const char *kind)
{
    struct tally *tally = context;
    reply_row(tally->reply);
    reply_text(tally->reply, "name", name);
    reply_text(tally->reply, "kind", kind);
    reply_end(tally->reply);
    if (tally->reply->play)
        reply_say(tally->reply, "  %-33s%s", name, kind);
    tally->count++;
}

bool on_opponents(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command, (void)why;
    struct reply *reply = &session->reply;
    struct tally tally = {reply, 0};
    session->was_slow = true;
    opponents_list(&session->referee->opponents, write_opponent, &tally);
    reply_say(reply, "To play one of them, type NEW battleship and its name.");
    reply_ok(reply, "opponents");
    reply_number(reply, "count", tally.count);
    reply_text(reply, "default", opponents_default(&session->referee->opponents));
    reply_end(reply);
    return true;
}

bool on_mode(struct session *session, const struct command *command, struct refusal *why)
{
    if (command->mode == MODE_PLAY)
        return play_mode_enter(session, why);
    reply_set_mode(&session->reply, command->mode);
    reply_ok(&session->reply, "mode");
    reply_text(&session->reply, "mode", session->reply.human ? "human" : "script");
    reply_end(&session->reply);
    return true;
}

bool on_info(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command, (void)why;
    const struct referee *referee = session->referee;
    struct reply *reply = &session->reply;
    if (reply->play)
        reply_say(reply, "Gridfire " GRIDFIRE_VERSION ". Connections: %u. Games: %zu.",
                  referee->sessions, referee_game_count(referee));
    reply_ok(reply, "info");
    reply_number(reply, "protocol", PROTOCOL_VERSION);
    reply_text(reply, "version", GRIDFIRE_VERSION);
    reply_number(reply, "uptime", referee_uptime(referee));
    reply_number(reply, "connections", referee->sessions);
    reply_number(reply, "games", referee_game_count(referee));
    reply_number(reply, "commands", counters_sum(referee->counters.commands, VERB_COUNT + 1));
    reply_number(reply, "game_ttl", (uint64_t)(referee->settings.game_ttl / SECOND));
    reply_number(reply, "move_time", (uint64_t)(referee->settings.move_time / SECOND));
    reply_end(reply);
    return true;
}

bool on_ping(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command, (void)why;
    if (session->reply.play)
        reply_say(&session->reply, "Pong.");
    reply_ok(&session->reply, "pong");
    reply_end(&session->reply);
    return true;
}

bool on_quit(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command, (void)why;
    if (session_has_running_game(session)) {
        struct view view = session_view(session);
        reply_say(&session->reply, "To go on within %s, connect and type RESUME %s",
                  time_to_resume(&view).text, session->player.seat->id.text);
        answers_tell_other_player(session, "The other player has left. Unless they are back in "
                                           "time, you win on the clock, if you have fired.");
    }
    if (session->reply.play)
        reply_say(&session->reply, "Goodbye! If your nc stays open, press Ctrl-C.");
    reply_ok(&session->reply, "bye");
    reply_end(&session->reply);
    session_end(session);
    return true;
}
