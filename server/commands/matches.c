/* A league's matches as spectators see them: MATCHES and WATCH. */
#include "server/commands/internal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- The replies ---- */

static void write_match_summary(struct reply *reply, const struct match_summary *match)
{
    reply_text(reply, "state", match->reason.text[0] == '\0' ? "playing" : "over");
    reply_text(reply, "first", match->first.text);
    reply_text(reply, "second", match->second.text);
    reply_text(reply, "winner", match->winner.text);
    reply_number(reply, "shots", match->shots);
    reply_text(reply, "reason", match->reason.text);
}

struct match_sentence {
    char text[4 * NAME_LIMIT + 64];
};

static bool is_aborted(const struct match_summary *match)
{
    return strcmp(match->reason.text, ending_words[ENDING_ABORTED]) == 0;
}

/* Such as "ann beat bob, after 44 rounds (sunk)". */
static struct match_sentence match_sentence(const struct match_summary *match)
{
    struct match_sentence sentence;
    bool second_won = strcmp(match->winner.text, "second") == 0;
    bool is_over = match->reason.text[0] != '\0';
    const char *verb = !is_over                        ? "plays"
                       : is_aborted(match)             ? "met"
                       : match->winner.text[0] != '\0' ? "beat"
                                                       : "drew with";
    snprintf(sentence.text, sizeof sentence.text, "%s %s %s, after %" PRIu64 " round%s%s%s%s",
             (second_won ? &match->second : &match->first)->text, verb,
             (second_won ? &match->first : &match->second)->text, match->shots,
             match->shots == 1 ? "" : "s", is_over ? " (" : "", match->reason.text,
             is_over ? ")" : "");
    return sentence;
}

static bool counts(const struct league *league, const struct match_summary *match)
{
    return !is_aborted(match) && !(league && (league_has_put_out(league, &match->first) ||
                                              league_has_put_out(league, &match->second)));
}

static void write_match(struct reply *reply, const struct match_summary *match, bool is_counted)
{
    if (reply->play)
        reply_say(reply, "  %6" PRIu64 "  %s%s", match->number, match_sentence(match).text,
                  is_counted ? "" : "; void");
    reply_row(reply);
    reply_number(reply, "match", match->number);
    write_match_summary(reply, match);
    reply_text(reply, "time", match->time.text);
    reply_text(reply, "counts", is_counted ? "yes" : "no");
    reply_end(reply);
}

/* `next` is 0 on the last page. */
static void reply_matches(struct session *session, const struct name *name,
                          const struct match_summary *matches, int count, uint64_t next)
{
    struct reply *reply = &session->reply;
    const struct league *league = leagues_find(&session->referee->leagues, name);
    for (int i = 0; i < count; i++)
        write_match(reply, &matches[i], counts(league, &matches[i]));
    if (count == 0 && next == 0)
        reply_say(reply, "There is no such match in league %s.", name->text);
    if (count > 0)
        reply_say(reply, "To see one, type WATCH match=%" PRIu64 ".", matches[0].number);
    if (next != 0)
        reply_say(reply, "For older ones, add before=%" PRIu64 ".", next);
    reply_ok(reply, "matches");
    reply_number(reply, "count", (uint64_t)count);
    if (next != 0)
        reply_number(reply, "next", next);
    else
        reply_text(reply, "next", "");
    reply_end(reply);
}

static void reply_watch(struct reply *reply, const struct game *game, uint64_t after)
{
    const struct record *record = &game->record;
    struct match_summary match = match_summary_of(game);
    const char *const names[SIDE_COUNT] = {match.first.text, match.second.text};
    uint64_t count = record->rules.kind->watch(reply, record, names, after);
    if (reply->human)
        reply_say(reply, "Match %" PRIu64 ": %s.", match.number, match_sentence(&match).text);
    if (!record_is_over(record) && !reply->play)
        reply_say(reply, "For the next round, type WATCH match=%" PRIu64 " after=%" PRIu64 ".",
                  match.number, match.shots);
    reply_ok(reply, "watch");
    reply_number(reply, "match", match.number);
    write_match_summary(reply, &match);
    reply_text(reply, "league", game->match->room.text);
    reply_number(reply, "count", count);
    buffer_add(&reply->out, rules_text(&record->rules, rules_spelling(&record->rules)).text);
    reply_end(reply);
}

/* ---- MATCHES ---- */

static int newest_first(const void *one, const void *other)
{
    uint64_t a = ((const struct match_summary *)one)->number;
    uint64_t b = ((const struct match_summary *)other)->number;
    return (a < b) - (a > b);
}

static int add_running(const struct league *league, struct match_filter filter,
                       struct match_summary *matches)
{
    int count = 0;
    for (struct list *node = league->running.next;
         node != &league->running && count < ENTRANT_LIMIT; node = node->next) {
        struct match_summary match = match_summary_of(running_match_at(node)->game);
        if (match.number < filter.before &&
            (filter.player->text[0] == '\0' || names_match(filter.player, &match.first) ||
             names_match(filter.player, &match.second)))
            matches[count++] = match;
    }
    return count;
}

/* One more than the limit is looked for, to learn whether another page follows. */
static bool write_matches(struct session *session, const struct command_options *options,
                          struct match_summary *matches)
{
    struct referee *referee = session->referee;
    const struct league *league = leagues_find(&referee->leagues, &options->room);
    struct match_filter filter = {&options->room, &options->player, options->before};
    int limit = (int)options->limit;
    uint64_t next = 0;
    int count = options->given & OPTION_STATE
                    ? 0
                    : match_rows_list(referee->saver.store, filter, limit + 1, matches, &next);
    if (count < 0)
        return false;
    if (league)
        count += add_running(league, filter, matches + count);
    qsort(matches, (size_t)count, sizeof *matches, newest_first);
    /* A running match that is older than the search has gone belongs on a later page. */
    while (count > 0 && matches[count - 1].number < next)
        count--;
    if (count > limit) {
        count = limit;
        next = matches[count - 1].number;
    }
    reply_matches(session, &options->room, matches, count, next);
    return true;
}

bool parse_matches(struct text *rest, struct command *command, struct refusal *why)
{
    return options_parse_about(rest, OPTION_LEAGUE,
                               OPTION_NAME | OPTION_LIMIT | OPTION_BEFORE | OPTION_STATE, NULL,
                               &command->options, why);
}

bool on_matches(struct session *session, const struct command *command, struct refusal *why)
{
    if (!session_catch_up(session, why))
        return false;
    struct match_summary *matches =
        malloc(((size_t)command->options.limit + 1 + ENTRANT_LIMIT) * sizeof *matches);
    if (!matches)
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    bool listed = write_matches(session, &command->options, matches);
    free(matches);
    return listed || refuse_unreadable("matches", why);
}

/* ---- WATCH ---- */

static bool show_finished(struct session *session, struct watching watching, struct refusal *why)
{
    struct game *game = NULL;
    if (!session_catch_up(session, why))
        return false;
    if (!match_rows_find(session->referee->saver.store, watching.match, &game))
        return refuse_unreadable("matches", why);
    if (!game)
        return REFUSE(why, ERR_UNKNOWN_ID, NO_SUCH_MATCH);
    reply_watch(&session->reply, game, watching.after);
    game_release(game);
    return true;
}

static void answer_watch(struct session *session);

/* Play mode follows the match to its end, or until the next line. */
static bool watch(struct session *session, struct refusal *why)
{
    struct watching *watching = &session->extras->watching;
    struct game *game = leagues_find_match(&session->referee->leagues, watching->match);
    if (!game)
        return show_finished(session, *watching, why);
    uint64_t rounds = game->record.rounds;
    bool has_news = rounds > watching->after;
    if (has_news) {
        reply_watch(&session->reply, game, watching->after);
        session_hold_replies(session, game->seats);
        watching->after = rounds;
    }
    if (!has_news || session->reply.play)
        defer_until_round(session, game->match, answer_watch);
    return true;
}

static void answer_watch(struct session *session)
{
    struct refusal why;
    uint32_t written = session->reply.out.length;
    bool done = watch(session, &why);
    if (!done || session->reply.out.length > written)
        answers_finish(session, done ? NULL : &why);
}

void watch_answer_now(struct session *session)
{
    struct refusal why;
    struct watching watching = session->extras->watching;
    struct game *game = leagues_find_match(&session->referee->leagues, watching.match);
    session_stop_deferring(session);
    if (game) {
        reply_watch(&session->reply, game, watching.after);
        session_hold_replies(session, game->seats);
    } else if (!show_finished(session, watching, &why)) {
        session_refuse(session, &why);
    }
}

bool parse_watch(struct text *rest, struct command *command, struct refusal *why)
{
    return options_parse_about(rest, OPTION_MATCH, OPTION_AFTER, NULL, &command->options, why);
}

bool on_watch(struct session *session, const struct command *command, struct refusal *why)
{
    if (!session_extras(session, why))
        return false;
    session->extras->watching = (struct watching){command->options.match, command->options.after};
    if (!watch(session, why))
        return false;
    if (session->is_deferred)
        reply_say(&session->reply, "Waiting for the next round.");
    return true;
}
