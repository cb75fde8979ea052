/* ADMIN, the organiser's commands. None of them shows an id, a key or anything that is hidden. */
#include "server/commands/internal.h"

#include <stdlib.h>

/* ---- Listing connections and games ---- */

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
    end_row(reply);
}

static bool list_connections(struct session *session, const struct command_options *options,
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

static bool list_games(struct session *session, const struct command_options *options,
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

/* ---- Kicking, barring, and the state of a league ---- */

#include "server/os/os.h"
#include "server/store/store.h"

static void confirm(struct session *session, const char *word, const char *key, const char *value)
{
    log_line(LEVEL_INFO, "admin %s: %s %s", login_of(session)->text, word,
             value[0] != '\0' ? value : "a client");
    if (session->reply.play)
        reply_say(&session->reply, "Done: %s %s.", word, value);
    reply_ok(&session->reply, word);
    reply_text(&session->reply, key, value);
}

struct kicking {
    const struct session *admin;
    const struct command_options *whom; /* It has a name, or a client's number. */
    const char *sentence;
    uint64_t count;
};

static void kick_if_meant(void *context, struct session *session)
{
    struct kicking *kick = context;
    const struct name *name = &kick->whom->player;
    bool is_meant =
        kick->whom->given & OPTION_CLIENT
            ? session->number == kick->whom->client
            : names_match(login_of(session), name) || names_match(login_name_in_use(session), name);
    if (!is_meant || session == kick->admin)
        return;
    login_kick(session, kick->sentence);
    kick->count++;
}

static void kick_and_confirm(struct session *session, const struct command_options *whom,
                             const char *word, const char *sentence)
{
    const struct transport *transport = &session->referee->transport;
    struct kicking kick = {session, whom, sentence, 0};
    transport->each_session(transport->context, kick_if_meant, &kick);
    confirm(session, word, "name", whom->player.text);
    reply_number(&session->reply, "count", kick.count);
    reply_end(&session->reply);
}

static bool set_barred(struct session *session, const struct command_options *whom, bool barred,
                       struct refusal *why)
{
    struct accounts *accounts = &session->referee->accounts;
    const struct name *name = &whom->player;
    bool was_barred = accounts_is_barred(accounts, name);
    if (!was_barred && !accounts_find(accounts, name))
        return REFUSE(why, ERR_UNKNOWN_ID, "no player of that name is in the players file");
    if (names_match(name, login_of(session)))
        return REFUSE(why, ERR_DENIED, "that is your own name");
    if (!session_check_storage(session, why))
        return false;
    if (!accounts_set_barred(accounts, name, true))
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    bool stored = session_check_written(
        session, league_rows_set_barred(session->referee->saver.store, name, barred), why);
    accounts_set_barred(accounts, name, stored ? barred : was_barred);
    if (stored && barred) {
        kick_and_confirm(session, whom, "barred", "the organiser has barred you from this server");
    } else if (stored) {
        confirm(session, "unbarred", "name", name->text);
        reply_end(&session->reply);
    }
    return stored;
}

/* A league's rules can be changed until someone has been paired in it. */
static bool may_set_rules(const struct session *session, const struct command_options *options,
                          struct refusal *why)
{
    const struct league *league = leagues_find(&session->referee->leagues, &options->room);
    return rules_check(&options->rules.rules, why) &&
           (!league || league->entrant_count == 0 || league_check_rules(session, options, why));
}

/* Rules that a player has chosen merely by waiting give way to the admin's. */
static const struct rules *rules_to_fix(const struct league *league,
                                        const struct command_options *options)
{
    if (options->rules.spelling.keys != 0)
        return &options->rules.rules;
    return league->has_set_rules || league->entrant_count > 0 ? &league->rules
                                                              : usual_league_rules();
}

/* A pause begins a league that does not exist, so that its players can gather. For the other
 * states, an unknown name is more likely a slip. */
static bool set_state(struct session *session, const struct command_options *options,
                      enum league_state state, struct refusal *why)
{
    static const char *const words[LEAGUE_STATE_COUNT] = {"resumed", "paused", "closed"};
    struct referee *referee = session->referee;
    const struct name *name = &options->room;
    if (options->rules.spelling.keys != 0 && !may_set_rules(session, options, why))
        return false;
    struct league *league = state == LEAGUE_PAUSED ? leagues_find_or_add(&referee->leagues, name)
                                                   : leagues_find(&referee->leagues, name);
    if (!league && state == LEAGUE_PAUSED)
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    if (!league)
        return REFUSE(why, ERR_UNKNOWN_ID, "there is no such league; LEAGUES lists them");
    const struct rules *rules =
        state == LEAGUE_PAUSED || league->has_set_rules ? rules_to_fix(league, options) : NULL;
    if (!session_check_storage(session, why) ||
        !session_check_written(
            session, league_rows_set_state(referee->saver.store, name, state, rules), why))
        return false;
    if (rules)
        league_fix_rules(league, rules);
    leagues_set_state(&referee->leagues, league, state);
    if (state == LEAGUE_CLOSED)
        league_refuse_waiters(league);
    confirm(session, words[state], "league", name->text);
    reply_end(&session->reply);
    return true;
}

/* ---- The actions ---- */

static bool kick(struct session *session, const struct command_options *whom, struct refusal *why)
{
    (void)why;
    kick_and_confirm(session, whom, "kicked", "the organiser has closed this connection");
    return true;
}

static bool bar(struct session *session, const struct command_options *whom, struct refusal *why)
{
    return set_barred(session, whom, true, why);
}

static bool unbar(struct session *session, const struct command_options *whom, struct refusal *why)
{
    return set_barred(session, whom, false, why);
}

static bool pause_league(struct session *session, const struct command_options *options,
                         struct refusal *why)
{
    return set_state(session, options, LEAGUE_PAUSED, why);
}

static bool resume_league(struct session *session, const struct command_options *options,
                          struct refusal *why)
{
    return set_state(session, options, LEAGUE_OPEN, why);
}

static bool close_league(struct session *session, const struct command_options *options,
                         struct refusal *why)
{
    return set_state(session, options, LEAGUE_CLOSED, why);
}

struct admin_action {
    const char *word;
    bool (*run)(struct session *session, const struct command_options *options,
                struct refusal *why);
    enum option_flag subject; /* The option that it needs. An action that lists has none. */
};

static const struct admin_action actions[] = {
    {"connections", list_connections, 0},
    {"games", list_games, 0},
    {"kick", kick, OPTION_NAME},
    {"bar", bar, OPTION_NAME},
    {"unbar", unbar, OPTION_NAME},
    {"pause", pause_league, OPTION_LEAGUE},
    {"resume", resume_league, OPTION_LEAGUE},
    {"close", close_league, OPTION_LEAGUE},
};

bool parse_admin(struct text *rest, struct command *command, struct refusal *why)
{
    struct text word = text_take_word(rest);
    const struct admin_action *action = actions;
    while (!text_is(word, action->word)) {
        if (++action == actions + COUNT_OF(actions))
            return REFUSE(
                why, ERR_SYNTAX,
                "ADMIN takes connections, games, kick, bar, unbar, pause, resume or close");
    }
    command->action = action;
    if (!action->subject)
        return options_parse(rest, OPTION_LIMIT | OPTION_AFTER, NULL, &command->options, why);
    bool is_by_number = action->run == kick && text_starts_with(*rest, "client=");
    const struct game_kind *kind = action->run == pause_league ? usual_league_rules()->kind : NULL;
    return options_parse_about(rest, is_by_number ? OPTION_CLIENT : action->subject, 0, kind,
                               &command->options, why);
}

bool on_admin(struct session *session, const struct command *command, struct refusal *why)
{
    if (!login_is_admin(session))
        return REFUSE(why, ERR_DENIED, "that is for the organiser; first LOGIN as an admin");
    session->was_slow = true;
    return command->action->run(session, &command->options, why);
}
