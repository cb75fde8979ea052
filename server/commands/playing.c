/* The commands for a game of any kind, other than FIRE: looking at it and at the scores, and giving
 * up. Each reply has its common part here, and the rest from the game's table of operations. */
#include "server/commands/internal.h"

#include <inttypes.h>

static const struct game_kind *kind_in(const struct view *view)
{
    return view->record->rules.kind;
}

void write_spelled_rules(const struct view *view)
{
    if (view->spelling.keys != 0)
        buffer_add(&view->reply->out, rules_text(&view->record->rules, view->spelling).text);
}

/* ---- NEW and STATUS ---- */

/* A person does not know what the id in an OK line is for, and play mode has no such line. Once the
 * link is lost, nobody can ask for it. It comes after the picture, which could push it off the
 * screen. */
static void say_id(struct session *session)
{
    const char *id = session->player.seat->id.text;
    if (session_has_running_game(session))
        reply_say(&session->reply, "To come back within %s, connect and type RESUME %s",
                  time_to_resume(session).text, id);
    else
        reply_say(&session->reply, "This game's id: %s", id);
}

void session_hang_up(struct session *session)
{
    if (session->reply.play && session_has_running_game(session))
        say_id(session);
    session_end(session);
}

static struct view begin_overview(struct session *session, enum occasion occasion, const char *word)
{
    struct view view = session_view(session);
    if (view.reply->human)
        kind_in(&view)->draw(&view, occasion);
    if (view.reply->play || (view.reply->human && occasion == DRAW_NEW))
        say_id(session);
    else if (strcmp(word, "resumed") == 0)
        reply_say(view.reply, "To go on with colours and prompts, type PLAY.");
    reply_ok(view.reply, word);
    reply_text(view.reply, "game", kind_in(&view)->name);
    reply_text(view.reply, "id", session->player.seat->id.text);
    write_state(&view);
    return view;
}

void reply_new(struct session *session, bool is_rejoined)
{
    if (is_rejoined)
        reply_say(&session->reply, "Your match against %s is still on.",
                  other_seat(session->player.seat)->name.text);
    session->reply.part_from = 0;
    struct view view = begin_overview(session, is_rejoined ? DRAW_STATUS : DRAW_NEW, "new");
    kind_in(&view)->write_new(&view);
    write_spelled_rules(&view);
    if (is_rejoined)
        reply_text(view.reply, "resumed", "yes");
    reply_end(view.reply);
}

void reply_status(struct session *session, const char *word)
{
    struct view view = begin_overview(session, DRAW_STATUS, word);
    kind_in(&view)->write_status(&view);
    write_spelled_rules(&view);
    reply_end(view.reply);
}

bool on_status(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command, (void)why;
    reply_status(session, "status");
    return true;
}

/* ---- RULES, RESIGN and REVEAL ---- */

/* The keys have every rule that applies, so they are also a NEW for the same game. */
bool on_rules(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command;
    struct reply *reply = &session->reply;
    if (!session->player.seat)
        return REFUSE(why, ERR_NO_GAME, "you have no game; for rules, type %s",
                      games_listed("HELP ", ", ", " or ").text);
    const struct rules *rules = &record_of(session->player.seat)->rules;
    rules->kind->describe(reply, rules);
    reply_say(reply, "For other rules, type HELP rules.");
    reply_ok(reply, "rules");
    reply_text(reply, "game", rules->kind->name);
    reply_number(reply, "rows", rules->rows);
    reply_number(reply, "columns", rules->columns);
    buffer_add(&reply->out, rules_text(rules, rules_full_spelling(rules)).text);
    reply_end(reply);
    return true;
}

bool on_resign(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command;
    if (!session_check_storage(session, why))
        return false;
    table_concede(&session->referee->table, session->player.seat, ENDING_RESIGNED);
    struct view view = session_view(session);
    if (view.reply->play)
        kind_in(&view)->draw(&view, DRAW_RESIGNED);
    else
        reply_say(view.reply, "You resigned. Type REVEAL to see what was hidden, or AGAIN.");
    memory_tell_noticed(session);
    reply_ok(view.reply, "resigned");
    write_state(&view);
    reply_end(view.reply);
    return true;
}

bool give_up_score(struct session *session, struct refusal *why)
{
    if (!game_of(session->player.seat)->ranked)
        return true;
    if (!session_check_storage(session, why))
        return false;
    table_unrank(&session->referee->table, session->player.seat);
    return true;
}

bool on_reveal(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command;
    const struct game *game = game_of(session->player.seat);
    bool is_over = record_is_over(&game->record);
    if (!is_over && (!session->referee->settings.debug || game->match))
        return REFUSE(why, ERR_HIDDEN, "that is secret until the game is over; play on, or RESIGN");
    if (!is_over && !give_up_score(session, why))
        return false;
    struct view view = session_view(session);
    kind_in(&view)->reveal(&view);
    reply_ok(view.reply, "revealed");
    reply_number(view.reply, "seed", view.record->streams[view.side].seed);
    reply_end(view.reply);
    return true;
}

/* ---- HISTORY ---- */

static void reply_history(const struct view *view)
{
    struct reply *reply = view->reply;
    uint64_t lost = view->record->rounds_lost;
    uint64_t count = kind_in(view)->history(view);
    if (lost + count == 0)
        reply_say(reply, "No round has been played.");
    if (lost > 0)
        reply_say(reply, "The moves up to round %" PRIu64 " are not kept.", lost);
    reply_ok(reply, "history");
    reply_text(reply, "game", kind_in(view)->name);
    write_state(view);
    reply_number(reply, "shots", lost + count);
    reply_number(reply, "count", count);
    reply_text(reply, "complete", lost == 0 ? "yes" : "no");
    write_spelled_rules(view);
    reply_end(reply);
}

bool on_history(struct session *session, const struct command *command, struct refusal *why)
{
    struct seat *seat = session->player.seat;
    bool has_id = command->word.length > 0;
    session->was_slow = true;
    if (has_id ? !(seat = session_find_seat(session, command->word, why))
               : !session_check_game(session, why))
        return false;
    struct view view = view_of(session, seat);
    reply_history(&view);
    if (has_id)
        game_release(game_of(seat));
    return true;
}

/* ---- SCORES and RESULTS ---- */

struct listing {
    struct reply *reply;
    uint32_t begin; /* Where the rows begin in the output, so that a failure can take them back. */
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

static void draw_result(struct reply *reply, const struct room_result *result)
{
    const char *first = result->first[0] != '\0' ? result->first : "someone";
    const char *second = result->second[0] != '\0' ? result->second : "someone";
    bool first_won = strcmp(result->winner, "second") != 0;
    reply_say(reply, "  %.10s  %s: %s %s %s in %" PRIu64 " round%s (%s)", result->time,
              result->room, first_won ? first : second,
              result->winner[0] != '\0' ? "beat" : "drew with", first_won ? second : first,
              result->shots, result->shots == 1 ? "" : "s", result->reason);
}

static void write_result(void *context, const struct room_result *result)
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

static bool end_list(const struct listing *listing, const char *word, bool listed,
                     struct refusal *why)
{
    if (!listed) {
        listing->reply->out.length = listing->begin;
        return refuse_unreadable(word, why);
    }
    reply_ok(listing->reply, word);
    reply_number(listing->reply, "count", listing->count);
    reply_end(listing->reply);
    return true;
}

/* Commits early if there are scores or results that the reader would otherwise miss. */
static struct store *store_to_list(struct session *session)
{
    session->was_slow = true;
    if (session->referee->saver.has_new_scores)
        referee_commit(session->referee);
    return session->referee->saver.store;
}

static unsigned options_of_scores(const struct game_kind *kind)
{
    (void)kind;
    return OPTION_LIMIT;
}

bool parse_scores(struct text *rest, struct command *command, struct refusal *why)
{
    return parse_game_and_options(rest, options_of_scores, command, why) &&
           check_game_exists(command, why);
}

/* Play mode is told a name once, and gives it to each game. */
static void say_how_to_compete(struct session *session, const char *game, const char *options)
{
    struct reply *reply = &session->reply;
    bool needs_name = reply->play && session->extras->name.text[0] == '\0';
    reply_say(reply, "To compete, type %sNEW %s%s%s%s.", needs_name ? "name WHO, and then " : "",
              game, reply->play ? "" : " name=WHO", options ? " " : "", options ? options : "");
}

bool on_scores(struct session *session, const struct command *command, struct refusal *why)
{
    struct reply *reply = &session->reply;
    struct store *store = store_to_list(session);
    const struct rules *rules = &command->options.rules.rules;
    struct score_table table = score_table_of(rules);
    int limit = (int)command->options.limit;
    struct listing rows = {reply, reply->out.length, 0};
    bool listed = store_list_scores(store, table.name, limit, write_score, &rows);
    if (listed && reply->human) {
        reply_say(reply, "High scores at %s%s%s", rules->kind->title,
                  rules_text(rules, rules_spelling(rules)).text,
                  rows.count > 0 ? ":" : ": none yet.");
        listed = store_list_scores(store, table.name, limit, draw_score,
                                   &(struct listing){.reply = reply});
        say_how_to_compete(session, table.name, rules->kind->to_compete);
    }
    return end_list(&rows, "scores", listed, why);
}

bool parse_results(struct text *rest, struct command *command, struct refusal *why)
{
    return options_parse(rest, OPTION_ROOM | OPTION_LIMIT, NULL, &command->options, why);
}

bool on_results(struct session *session, const struct command *command, struct refusal *why)
{
    struct reply *reply = &session->reply;
    struct store *store = store_to_list(session);
    struct listing rows = {reply, reply->out.length, 0};
    bool listed = store_list_results(store, command->options.room.text, (int)command->options.limit,
                                     write_result, &rows);
    if (reply->play && rows.count == 0)
        reply_say(reply, "No game between two players has ended yet.");
    return end_list(&rows, "results", listed, why);
}
