#include "server/views/lists.h"

#include "server/views/replies.h"

#include <inttypes.h>

struct listing {
    struct reply *reply;
    uint32_t begin; /* where in the output */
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

static void draw_result(struct reply *reply, const struct result *result)
{
    const char *first = result->first[0] != '\0' ? result->first : "someone";
    const char *second = result->second[0] != '\0' ? result->second : "someone";
    bool first_won = strcmp(result->winner, "second") != 0;
    reply_say(reply, "  %.10s  %s: %s %s %s in %" PRIu64 " rounds (%s)", result->time, result->room,
              first_won ? first : second, result->winner[0] != '\0' ? "beat" : "drew with",
              first_won ? second : first, result->shots, result->reason);
}

static void write_result(void *context, const struct result *result)
{
    struct listing *listing = context;
    listing->count++;
    if (listing->reply->play)
        draw_result(listing->reply, result);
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

static bool end_list(const struct listing *listing, const char *word, bool listed)
{
    if (!listed) {
        listing->reply->out.length = listing->begin;
        return false;
    }
    reply_ok(listing->reply, word);
    reply_number(listing->reply, "count", listing->count);
    reply_end(listing->reply);
    return true;
}

bool reply_scores(struct reply *reply, struct store *store, const struct rules *rules, int limit)
{
    enum game_kind kind = rules_kind(rules);
    struct score_table name = score_table_of(rules);
    const char *game = name.name;
    struct listing rows = {reply, reply->out.length, 0};
    struct listing table = rows;
    bool listed = store_list_scores(store, game, limit, write_score, &rows);
    if (listed && reply->human) {
        reply_say(reply, "High scores at %s%s%s", kind_view(kind)->title,
                  rules_text(rules, rules_spelling(rules)).text,
                  rows.count > 0 ? ":" : ": none yet.");
        listed = store_list_scores(store, game, limit, draw_score, &table);
        reply_say(reply, "To compete, type NEW %s name=WHO%s.", game, kind_view(kind)->to_compete);
    }
    return end_list(&rows, "scores", listed);
}

bool reply_results(struct reply *reply, struct store *store, const char *room, int limit)
{
    struct listing rows = {reply, reply->out.length, 0};
    bool listed = store_list_results(store, room, limit, write_result, &rows);
    if (reply->play && rows.count == 0)
        reply_say(reply, "No game between two players has ended yet.");
    return end_list(&rows, "results", listed);
}
