#include "server/session/scores.h"

#include "server/session/handlers.h"
#include "server/session/ledger.h"
#include "server/store/records.h"

#include <inttypes.h>

bool scores_count(const struct referee *referee, const struct game *game)
{
    return game->ranked && !referee->settings.debug && game_state(game) == STATE_WON;
}

static struct score score_of(const struct game *game)
{
    return (struct score){kind_of(game)->name, game->player.text, kind_of(game)->shots(game), NULL};
}

bool scores_store_record(struct store *store, const struct game *game)
{
    if (!game->seat) {
        struct score score = score_of(game);
        return store_add_score(store, &score);
    }
    enum game_state state = game_state(game);
    struct result result = {
        .room = game->seat->room.text,
        .first = game->player.text,
        .second = game->seat->enemy.text,
        .winner = state == STATE_WON    ? "first"
                  : state == STATE_LOST ? "second"
                                        : "",
        .shots = kind_of(game)->shots(game),
        .reason = ending_words[battleship_ending(&game->battleship)],
    };
    return store_add_result(store, &result);
}

void scores_tell_rank(struct session *session)
{
    if (!session->reply.human || !scores_count(session->referee, session->game))
        return;
    struct score score = score_of(session->game);
    int rank = store_rank(session->referee->store, &score);
    if (rank > 0)
        reply_say(&session->reply,
                  "A high score: you are number %d! To see the table, type SCORES %s.", rank,
                  score.game);
}

struct listing {
    struct reply *reply;
    uint64_t count;
};

static void draw_score(void *context, const struct score *score)
{
    struct listing *listing = context;
    if (listing->count++ == 0)
        reply_say(listing->reply, "  Rank  Shots  Date        Name");
    reply_say(listing->reply, "  %4" PRIu64 "  %5" PRIu64 "  %-10s  %s", listing->count,
              score->shots, score->date, score->name);
}

static void write_score(void *context, const struct score *score)
{
    struct listing *listing = context;
    reply_row(listing->reply);
    reply_number(listing->reply, "rank", ++listing->count);
    reply_text(listing->reply, "name", score->name);
    reply_number(listing->reply, "shots", score->shots);
    reply_text(listing->reply, "date", score->date);
    reply_end(listing->reply);
}

static void write_result(void *context, const struct result *result)
{
    struct listing *listing = context;
    listing->count++;
    reply_row(listing->reply);
    reply_text(listing->reply, "room", result->room);
    reply_text(listing->reply, "first", result->first);
    reply_text(listing->reply, "second", result->second);
    reply_text(listing->reply, "winner", result->winner);
    reply_number(listing->reply, "shots", result->shots);
    reply_text(listing->reply, "reason", result->reason);
    reply_text(listing->reply, "time", result->time);
    reply_end(listing->reply);
}

/* Returns where the list will begin in the output. */
static uint32_t begin_list(struct session *session)
{
    session->was_slow = true;
    ledger_commit_records(session->referee);
    return session->reply.out.length;
}

static bool end_list(const struct listing *listing, const char *word, bool listed, uint32_t begin,
                     struct refusal *why)
{
    if (!listed) {
        listing->reply->out.length = begin;
        return REFUSE(why, ERR_STORAGE, "the server cannot read its %s just now; try again soon",
                      word);
    }
    reply_ok(listing->reply, word);
    reply_number(listing->reply, "count", listing->count);
    reply_end(listing->reply);
    return true;
}

bool on_scores(struct session *session, const struct command *command, struct refusal *why)
{
    enum game_kind kind = kind_find(command->word);
    if (kind == KIND_COUNT)
        return REFUSE(why, ERR_UNKNOWN_GAME,
                      "there is no game '%s'; type SCORES battleship or SCORES robots",
                      text_quote(command->word).text);
    struct store *store = session->referee->store;
    const char *game = kinds[kind]->name;
    int limit = (int)command->options.limit;
    uint32_t begin = begin_list(session);
    struct listing rows = {&session->reply, 0};
    struct listing table = rows;
    bool listed = store_list_scores(store, game, limit, write_score, &rows);
    if (listed && session->reply.human) {
        reply_say(table.reply, "High scores at %s%s", kinds[kind]->title,
                  rows.count > 0 ? ":" : ": none yet.");
        listed = store_list_scores(store, game, limit, draw_score, &table);
        reply_say(table.reply, "To compete, type NEW %s name=WHO%s.", game,
                  kinds[kind]->to_compete);
    }
    return end_list(&rows, "scores", listed, begin, why);
}

bool on_results(struct session *session, const struct command *command, struct refusal *why)
{
    uint32_t begin = begin_list(session);
    struct listing rows = {&session->reply, 0};
    bool listed = store_list_results(session->referee->store, command->options.room.text,
                                     (int)command->options.limit, write_result, &rows);
    return end_list(&rows, "results", listed, begin, why);
}
