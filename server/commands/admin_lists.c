#include "server/commands/admin_lists.h"

#include "server/commands/login.h"

#include <stdlib.h>

/* Only some of a list's items are written. */
struct page_of_rows {
    struct reply *reply;
    const struct command_options *options;
    uint64_t total;
    uint64_t count;
};

static bool is_on_page(struct page_of_rows *page)
{
    if (page->total++ < page->options->after || page->count == page->options->limit)
        return false;
    page->count++;
    reply_row(page->reply);
    return true;
}

/* Play mode has no rows, and an organiser there still needs what they say. */
static void end_row(struct reply *reply)
{
    struct buffer keys = {0};
    size_t start = reply->line_start + strlen("ROW");
    if (reply->play && !reply->out.failed)
        buffer_append(&keys, reply->out.bytes + start, reply->out.length - start);
    reply_end(reply);
    if (keys.length > 0)
        reply_say(reply, "%.*s", (int)keys.length, keys.bytes);
    buffer_free(&keys);
}

static void end_page(const struct page_of_rows *page, const char *word)
{
    reply_ok(page->reply, word);
    reply_number(page->reply, "count", page->count);
    reply_number(page->reply, "total", page->total);
    reply_end(page->reply);
}

struct gathering {
    struct session **sessions;
    size_t count;
};

static void gather(void *context, struct session *session)
{
    struct gathering *gathering = context;
    gathering->sessions[gathering->count++] = session;
}

static int oldest_first(const void *one, const void *other)
{
    uint32_t a = (*(struct session *const *)one)->number;
    uint32_t b = (*(struct session *const *)other)->number;
    return (a > b) - (a < b);
}

/* Free its sessions, which are NULL if memory is short. */
static struct gathering all_sessions(const struct referee *referee)
{
    struct gathering all = {(struct session **)calloc(referee->sessions, sizeof(void *)), 0};
    if (!all.sessions)
        return all;
    referee->transport.each_session(referee->transport.context, gather, &all);
    qsort((void *)all.sessions, all.count, sizeof(void *), oldest_first);
    return all;
}

static const char *activity_of(const struct session *session)
{
    if (session->player.waiter)
        return "waiting";
    if (session_has_running_game(session))
        return "playing";
    return session_is_watching(session) ? "watching" : "idle";
}

static void write_connection(struct reply *reply, struct session *session)
{
    const struct seat *seat = session_has_running_game(session) ? session->player.seat : NULL;
    reply_number(reply, "client", session->number);
    reply_key(reply, "address");
    session->referee->transport.add_address(session, &reply->out);
    reply_text(reply, "login", login_of(session)->text);
    reply_text(reply, "name", login_name_in_use(session)->text);
    reply_text(reply, "state", activity_of(session));
    reply_text(reply, "game", seat ? kind_words[record_of(seat)->kind].text : "");
    end_row(reply);
}

bool admin_list_connections(struct session *session, const struct command_options *options,
                            struct refusal *why)
{
    struct page_of_rows page = {.reply = &session->reply, .options = options};
    struct gathering all = all_sessions(session->referee);
    if (!all.sessions)
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    for (size_t i = 0; i < all.count; i++) {
        if (is_on_page(&page))
            write_connection(page.reply, all.sessions[i]);
    }
    free((void *)all.sessions);
    end_page(&page, "connections");
    return true;
}

static void write_game(struct reply *reply, const struct game *game)
{
    const char *place = game->match ? game->match->room.text : "";
    uint64_t connected = 0;
    for (int side = 0; side < game_seat_count(game); side++)
        connected += game->seats[side].holder != NULL;
    reply_text(reply, "game", kind_words[game->record.kind].text);
    reply_text(reply, "first", game->seats[FIRST_SIDE].name.text);
    reply_text(reply, "second", game->match ? game->seats[SECOND_SIDE].name.text : "");
    reply_text(reply, "opponent", game->opponent ? game->opponent->name.text : "");
    reply_number(reply, "shots", record_rounds(&game->record));
    reply_number(reply, "connected", connected);
    reply_text(reply, game_is_in_league(game) ? "league" : "room", place);
    if (game_is_in_league(game))
        reply_number(reply, "match", game->match->number);
    end_row(reply);
}

bool admin_list_games(struct session *session, const struct command_options *options,
                      struct refusal *why)
{
    const struct table *table = &session->referee->table;
    struct page_of_rows page = {.reply = &session->reply, .options = options};
    struct gathering all = all_sessions(session->referee);
    if (!all.sessions)
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    for (size_t i = 0; i < COUNT_OF(table->clocks); i++) {
        for (struct list *node = table->clocks[i].next; node != &table->clocks[i];
             node = node->next) {
            if (is_on_page(&page))
                write_game(page.reply, OWNER_OF(node, struct match, clock.node)->game);
        }
    }
    for (size_t i = 0; i < all.count; i++) {
        const struct seat *seat = all.sessions[i]->player.seat;
        if (session_has_running_game(all.sessions[i]) && !game_of(seat)->match && is_on_page(&page))
            write_game(page.reply, game_of(seat));
    }
    free((void *)all.sessions);
    end_page(&page, "games");
    return true;
}
