/* What an admin can list: the connections, the running games, and who is barred. */
#include "server/commands/internal.h"

#include <stdlib.h>

/* Only the items of a list that limit= and after= ask for are written. */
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

/* The caller must free the list of sessions, which is NULL if memory is short. */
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

/* No name can look like this. It stands for anyone, for a nameless player, or for the rest. */
#define UNNAMED "..."

/* In a round robin, these are the first few whom the waiter has yet to meet. */
static void write_awaited_in_league(struct reply *reply, const struct league *league, int own)
{
    enum { MOST_NAMED = 8 };
    for (int other = 0, count = 0; other < league->entrant_count && count <= MOST_NAMED; other++) {
        if (league_left_between(league, own, other) > 0)
            reply_item(reply, count++ < MOST_NAMED ? league->entrants[other]->name.text : UNNAMED);
    }
}

static void write_awaited(struct reply *reply, const struct session *session)
{
    const struct waiter *waiter = session->player.waiter;
    const struct league *league =
        waiter && waiter->request.is_league
            ? leagues_find(&session->referee->leagues, &waiter->request.room)
            : NULL;
    reply_key(reply, "waits_for");
    if (league && league->terms.each) {
        write_awaited_in_league(reply, league, waiter->entrant);
    } else if (waiter || session->awaits_round) {
        const struct name *name =
            waiter ? &waiter->request.against : &other_seat(session->player.seat)->name;
        reply_item(reply, name->text[0] != '\0' ? name->text : UNNAMED);
    }
    reply_end_list(reply);
}

/* The room or the league in which the session waits or plays, if there is one. */
static void write_place(struct reply *reply, const struct session *session, const struct seat *seat)
{
    const struct waiter *waiter = session->player.waiter;
    const struct game *game = seat ? game_of(seat) : NULL;
    if (waiter)
        reply_text(reply, waiter->request.is_league ? "league" : "room", waiter->request.room.text);
    else if (game && game->match)
        reply_text(reply, game_is_in_league(game) ? "league" : "room", game->match->room.text);
    if (!waiter && game && game_is_in_league(game))
        reply_number(reply, "match", game->match->number);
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
    reply_text(reply, "game", seat ? record_of(seat)->rules.kind->name : "");
    write_awaited(reply, session);
    write_place(reply, session, seat);
    end_row(reply);
}

bool admin_connections(struct session *session, const struct command_options *options,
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
    reply_text(reply, "game", game->record.rules.kind->name);
    reply_text(reply, "first", game->seats[FIRST_SIDE].name.text);
    reply_text(reply, "second", game->match ? game->seats[SECOND_SIDE].name.text : "");
    reply_text(reply, "opponent", game_opponent_name(game));
    reply_number(reply, "shots", game->record.rounds);
    reply_number(reply, "connected", connected);
    reply_text(reply, game_is_in_league(game) ? "league" : "room", place);
    if (game_is_in_league(game))
        reply_number(reply, "match", game->match->number);
    end_row(reply);
}

bool admin_games(struct session *session, const struct command_options *options,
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

bool admin_bars(struct session *session, const struct command_options *options, struct refusal *why)
{
    (void)why;
    const struct accounts *accounts = &session->referee->accounts;
    struct page_of_rows page = {.reply = &session->reply, .options = options};
    for (size_t i = 0; i < accounts->barred_count; i++) {
        if (!is_on_page(&page))
            continue;
        reply_text(page.reply, "name", accounts->barred[i].text);
        end_row(page.reply);
    }
    if (page.total == 0)
        reply_say(page.reply, "Nobody is barred.");
    end_page(&page, "bars");
    return true;
}
