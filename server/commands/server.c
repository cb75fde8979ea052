/* The commands that are about the server or the connection, and not about a game. */
#include "server/commands/internal.h"

#include <inttypes.h>

bool parse_mode(struct text *rest, struct command *command, struct refusal *why)
{
    static const char *const words[] = {
        [MODE_HUMAN] = "human", [MODE_SCRIPT] = "script", [MODE_PLAY] = "play"};
    struct text word = text_take_word(rest);
    command->mode = (enum mode)word_find(word, words, COUNT_OF(words));
    return command->mode < COUNT_OF(words) ||
           REFUSE(why, ERR_SYNTAX, "'%s' is not a mode; use MODE human, MODE play or MODE script",
                  text_quote(word).text);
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
    if (session_has_running_game(session))
        reply_say(&session->reply, "To go on within %s, connect and type RESUME %s",
                  time_to_resume(session).text, session->player.seat->id.text);
    news_of_quitting(session);
    if (session->reply.play)
        reply_say(&session->reply, "Goodbye! If your nc stays open, press Ctrl-C.");
    reply_ok(&session->reply, "bye");
    reply_end(&session->reply);
    session_end(session);
    return true;
}

/* ---- INFO and STATS ---- */

static uint64_t uptime_of(const struct referee *referee)
{
    return (uint64_t)((referee->now - referee->started_at) / SECOND);
}

static uint64_t sum_of(const uint64_t *counts, size_t length)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < length; i++)
        sum += counts[i];
    return sum;
}

static uint64_t commands_in(const struct counters *counters)
{
    return sum_of(counters->commands, MOST_VERBS) + counters->unknown_commands;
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
    reply_number(reply, "uptime", uptime_of(referee));
    reply_number(reply, "connections", referee->sessions);
    reply_number(reply, "games", referee_game_count(referee));
    reply_number(reply, "commands", commands_in(&referee->counters));
    reply_number(reply, "game_ttl", (uint64_t)(referee->settings.game_ttl / SECOND));
    reply_number(reply, "move_time", (uint64_t)(referee->settings.move_time / SECOND));
    if (referee->settings.debug)
        reply_text(reply, "debug", "yes");
    reply_end(reply);
    return true;
}

static const char *const limit_names[LIMIT_COUNT] = {
    [LIMIT_CONNECTIONS] = "max-connections",
    [LIMIT_CONNECTIONS_PER_ADDRESS] = "max-connections-per-address",
    [LIMIT_GAMES] = "max-games",
    [LIMIT_GAMES_PER_ADDRESS] = "max-games-per-address",
    [LIMIT_IDLE_TIME] = "idle-timeout",
    [LIMIT_STALL_TIME] = "stall-timeout",
    [LIMIT_LINE_LENGTH] = "line-length",
    [LIMIT_OPEN_FILES] = "open-files",
    [LIMIT_LEAGUES] = "leagues",
    [LIMIT_LEAGUE_PLAYERS] = "league-players",
};

/* A monitor needs to see a count at zero, to notice its first rise. A person is spared the zeros.
 */
static void write_row(struct reply *reply, const char *key, const char *name, const char *state,
                      uint64_t count)
{
    if (count == 0 && reply->human)
        return;
    reply_row(reply);
    reply_text(reply, key, name);
    if (state)
        reply_text(reply, "state", state);
    reply_number(reply, "count", count);
    reply_end(reply);
}

/* Only a game with two sides can be placing, or end in a draw. */
static void write_games(struct reply *reply, const struct referee *referee)
{
    for (int kind = 0; game_kinds[kind]; kind++) {
        for (int state = 0; state < STATE_COUNT; state++) {
            if (kind_has_two_sides(game_kinds[kind]) ||
                (state != STATE_PLACING && state != STATE_DRAW))
                write_row(reply, "game", game_kinds[kind]->name, state_words[state],
                          referee->table.census.seats_by_state[kind][state] +
                              referee->saver.unloaded.counts.seats_by_state[kind][state]);
        }
    }
}

static void write_counts(struct reply *reply, const struct referee *referee)
{
    const struct counters *counters = &referee->counters;
    for (int i = 0; referee->verbs[i].name; i++)
        write_row(reply, "command", referee->verbs[i].name, NULL, counters->commands[i]);
    write_row(reply, "command", "unknown", NULL, counters->unknown_commands);
    for (int code = 0; code < ERR_COUNT; code++)
        write_row(reply, "error", error_name((enum error_code)code), NULL, counters->errors[code]);
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        write_row(reply, "limit", limit_names[limit], NULL, counters->refusals[limit]);
}

static void write_totals(struct reply *reply, const struct referee *referee, uint64_t memory)
{
    const struct counters *counters = &referee->counters;
    const struct store *store = referee->saver.store;
    reply_ok(reply, "stats");
    reply_text(reply, "version", GRIDFIRE_VERSION);
    reply_number(reply, "uptime", uptime_of(referee));
    reply_number(reply, "connections", referee->sessions);
    reply_number(reply, "connections_total", referee->sessions_ever);
    reply_number(reply, "games", referee_game_count(referee));
    reply_number(reply, "commands", commands_in(counters));
    reply_number(reply, "errors", sum_of(counters->errors, ERR_COUNT));
    reply_number(reply, "refusals", sum_of(counters->refusals, LIMIT_COUNT));
    reply_number(reply, "bytes_in", counters->bytes_in);
    reply_number(reply, "bytes_out", counters->bytes_out);
    reply_number(reply, "commits", store_commit_times(store)->count);
    reply_number(reply, "commit_us", (uint64_t)store_commit_times(store)->total);
    reply_number(reply, "longest_commit_us", (uint64_t)store_commit_times(store)->longest);
    reply_number(reply, "storage_failing", referee->saver.is_failing);
    reply_number(reply, "turns", counters->turns.count);
    reply_number(reply, "turn_us", (uint64_t)counters->turns.total);
    reply_number(reply, "longest_turn_us", (uint64_t)counters->turns.longest);
    reply_number(reply, "memory", memory);
    reply_end(reply);
}

/* With no descriptor left, an operator wants the figures all the more. */
static uint64_t read_memory(struct spare_fd *spare)
{
    uint64_t memory = memory_resident();
    if (memory == 0 && spare_fd_release_for_retry(spare)) {
        memory = memory_resident();
        spare_fd_hold(spare);
    }
    return memory;
}

bool on_stats(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command, (void)why;
    struct referee *referee = session->referee;
    struct reply *reply = &session->reply;
    session->was_slow = true;
    if (reply->play)
        reply_say(reply,
                  "The server has been up for %" PRIu64 " s. Connections: %u. Games: %zu. For "
                  "your own game, type board; for the best wins, scores.",
                  uptime_of(referee), referee->sessions, referee_game_count(referee));
    write_games(reply, referee);
    write_counts(reply, referee);
    write_totals(reply, referee, read_memory(&referee->opponents.spare));
    return true;
}
