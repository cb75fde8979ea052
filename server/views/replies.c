#include "server/views/replies.h"

#include "server/store/scores.h"
#include "server/views/battleship_replies.h"
#include "server/views/robots_replies.h"
#include "server/views/rules_reply.h"

#include <inttypes.h>

const struct kind_view *kind_view(enum game_kind kind)
{
    static const struct kind_view *const views[KIND_COUNT] = {
        [KIND_BATTLESHIP] = &battleship_view,
        [KIND_ROBOTS] = &robots_view,
    };
    return views[kind];
}

static const struct kind_view *kind_of(const struct view *view)
{
    return kind_view(record_of(view->seat)->kind);
}

static const char *kind_name(const struct view *view)
{
    return kind_words[record_of(view->seat)->kind].text;
}

static void begin_overview(const struct view *view, const char *word)
{
    if (view->reply->human)
        kind_of(view)->draw(view);
    reply_ok(view->reply, word);
    reply_text(view->reply, "game", kind_name(view));
    reply_text(view->reply, "id", view->seat->id.text);
    write_state(view);
}

/* Play mode has no OK line to give the id, and after a crash nobody could ask for it. */
static void say_id(const struct view *view)
{
    if (view->reply->play)
        reply_say(view->reply, "This game's id, for RESUME within %s: %s",
                  time_to_resume(view).text, view->seat->id.text);
}

void reply_new(const struct view *view)
{
    say_id(view);
    if (view->reply->human)
        kind_of(view)->welcome(view);
    if (game_of(view->seat)->spellings[view->seat->side].keys != 0)
        describe_rules(view->reply, record_rules(record_of(view->seat)));
    begin_overview(view, "new");
    kind_of(view)->write_new(view);
    write_spelled_rules(view);
    reply_end(view->reply);
}

void reply_rejoined(const struct view *view)
{
    reply_say(view->reply, "Your match against %s is still on.", other_seat(view->seat)->name.text);
    begin_overview(view, "new");
    kind_of(view)->write_new(view);
    write_spelled_rules(view);
    reply_text(view->reply, "resumed", "yes");
    reply_end(view->reply);
}

struct time_span time_to_resume(const struct view *view)
{
    const struct game *game = game_of(view->seat);
    micros time = view->table->settings.game_ttl;
    if (game->match && !record_is_over(&game->record))
        time = earlier(time, table_time_left(view->table, game) * SECOND);
    return time_span_of(time);
}

void reply_status(const struct view *view, const char *word)
{
    say_id(view);
    begin_overview(view, word);
    kind_of(view)->write_status(view);
    write_spelled_rules(view);
    reply_end(view->reply);
}

void reply_round(const struct view *view, int rank, const struct noticed *noticed)
{
    if (view->reply->human) {
        kind_of(view)->draw_round(view);
        tell_noticed(view->reply, noticed);
    }
    if (rank > 0)
        reply_say(view->reply, "A high score: you are number %d! To see the table, type SCORES %s.",
                  rank, score_table_of(record_rules(record_of(view->seat))).name);
    kind_of(view)->write_round(view);
    reply_end(view->reply);
}

void reply_resigned(const struct view *view, const struct noticed *noticed)
{
    if (!view->reply->play)
        reply_say(view->reply, "You resigned. Type REVEAL to see what was hidden, or AGAIN.");
    else if (record_of(view->seat)->kind == KIND_ROBOTS)
        kind_of(view)->reveal(view);
    else
        kind_of(view)->draw(view);
    tell_noticed(view->reply, noticed);
    reply_ok(view->reply, "resigned");
    write_state(view);
    reply_end(view->reply);
}

void reply_revealed(const struct view *view)
{
    kind_of(view)->reveal(view);
    reply_ok(view->reply, "revealed");
    reply_number(view->reply, "seed", record_of(view->seat)->streams[view->seat->side].seed);
    reply_end(view->reply);
}

void reply_history(const struct view *view)
{
    struct reply *reply = view->reply;
    const struct record *record = record_of(view->seat);
    uint64_t lost = record_rounds_lost(record);
    uint64_t count = kind_of(view)->history(view);
    if (lost + count == 0)
        reply_say(reply, "No round has been played.");
    if (lost > 0)
        reply_say(reply, "The moves up to round %" PRIu64 " are not kept.", lost);
    reply_ok(reply, "history");
    reply_text(reply, "game", kind_name(view));
    write_state(view);
    reply_number(reply, "shots", lost + count);
    reply_number(reply, "count", count);
    reply_text(reply, "complete", lost == 0 ? "yes" : "no");
    write_spelled_rules(view);
    reply_end(reply);
}
