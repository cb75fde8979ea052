#include "server/commands/stats.h"

#include "protocol/wire/version.h"
#include "protocol/wire/words.h"
#include "server/os/os.h"
#include "server/store/store.h"

#include <inttypes.h>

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

/* A monitor needs a count's zero to see its first rise; for a person, the zeros fill the screen. */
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

static void write_games(struct reply *reply, const struct referee *referee)
{
    for (enum game_kind kind = 0; kind < KIND_COUNT; kind++) {
        for (int state = 0; state < STATE_COUNT; state++) {
            if (kind == KIND_BATTLESHIP || (state != STATE_PLACING && state != STATE_DRAW))
                write_row(reply, "game", kind_words[kind].text, state_words[state].text,
                          referee->table.seats_by_state[kind][state] +
                              referee->saver.unloaded.counts.seats_by_state[kind][state]);
        }
    }
}

static void write_counts(struct reply *reply, const struct counters *counters)
{
    for (enum verb verb = 0; verb <= VERB_COUNT; verb++)
        write_row(reply, "command", verb < VERB_COUNT ? verb_help(verb)->name : "unknown", NULL,
                  counters->commands[verb]);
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
    reply_number(reply, "uptime", referee_uptime(referee));
    reply_number(reply, "connections", referee->sessions);
    reply_number(reply, "connections_total", referee->sessions_ever);
    reply_number(reply, "games", referee_game_count(referee));
    reply_number(reply, "commands", counters_sum(counters->commands, VERB_COUNT + 1));
    reply_number(reply, "errors", counters_sum(counters->errors, ERR_COUNT));
    reply_number(reply, "refusals", counters_sum(counters->refusals, LIMIT_COUNT));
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
                  referee_uptime(referee), referee->sessions, referee_game_count(referee));
    write_games(reply, referee);
    write_counts(reply, &referee->counters);
    write_totals(reply, referee, read_memory(&referee->opponents.spare));
    return true;
}
