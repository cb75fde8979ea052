#include "server/commands/league_commands.h"

#include "server/commands/answers.h"
#include "server/commands/deferred.h"
#include "server/views/league_replies.h"
#include "server/views/spectator.h"

#include <stdlib.h>

/* So that nobody is told of a result that a crash could still undo. */
static void hold_until_stored(struct session *session)
{
    session->unsaved |= session->referee->settings.data_path != NULL;
    session->was_slow = true;
}

/* Commits early if there are results that the reader would miss. */
static bool catch_up(struct session *session, struct refusal *why)
{
    hold_until_stored(session);
    if (!session->referee->saver.has_new_scores || referee_commit(session->referee))
        return true;
    session->unsaved = session->reply.out.length > 0;
    return REFUSE(why, ERR_STORAGE, "the server cannot save its matches just now; try again soon");
}

static bool refuse_unreadable(struct refusal *why)
{
    return REFUSE(why, ERR_STORAGE, "the server cannot read its matches just now; try again soon");
}

bool on_leagues(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command, (void)why;
    hold_until_stored(session);
    reply_leagues(&session->reply, &session->referee->leagues);
    return true;
}

static bool write_standings(struct session *session, const struct name *name, struct refusal *why)
{
    struct league *league = leagues_find(&session->referee->leagues, name);
    const struct standings *standings = league ? standings_of(league, session->referee->now) : NULL;
    if (league && !standings)
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    hold_until_stored(session);
    reply_standings(&session->reply, name, league, standings);
    return true;
}

static void answer_standings(struct session *session)
{
    struct refusal why;
    answers_finish(session, write_standings(session, &session->extras->league, &why) ? NULL : &why);
}

bool on_standings(struct session *session, const struct command *command, struct refusal *why)
{
    const struct name *name = &command->options.room;
    const struct league *league = leagues_find(&session->referee->leagues, name);
    if (!catch_up(session, why))
        return false;
    if (!league || standings_ready_at(league) <= session->referee->now)
        return write_standings(session, name, why);
    if (!session_extras(session, why))
        return false;
    session->extras->league = *name;
    defer_until(session, standings_ready_at(league), answer_standings);
    return true;
}

static int newest_first(const void *one, const void *other)
{
    uint64_t a = ((const struct match_summary *)one)->number;
    uint64_t b = ((const struct match_summary *)other)->number;
    return (a < b) - (a > b);
}

static int add_running(const struct league *league, uint64_t before, struct match_summary *matches)
{
    int count = 0;
    for (struct list *node = league->running.next;
         node != &league->running && count < ENTRANT_LIMIT; node = node->next) {
        if (running_match_at(node)->number < before)
            matches[count++] = match_summary_of(running_match_at(node)->game);
    }
    return count;
}

/* One more than the limit is looked for, to learn whether another page follows. */
static bool write_matches(struct session *session, const struct command_options *options,
                          struct match_summary *matches)
{
    struct referee *referee = session->referee;
    const struct league *league = leagues_find(&referee->leagues, &options->room);
    int limit = (int)options->limit;
    int count = options->given & OPTION_STATE
                    ? 0
                    : league_rows_list_matches(referee->saver.store, &options->room,
                                               options->before, limit + 1, matches);
    if (count < 0)
        return false;
    if (league)
        count += add_running(league, options->before, matches + count);
    qsort(matches, (size_t)count, sizeof *matches, newest_first);
    reply_matches(&session->reply, &options->room, matches, count < limit ? count : limit,
                  count > limit);
    return true;
}

bool on_matches(struct session *session, const struct command *command, struct refusal *why)
{
    if (!catch_up(session, why))
        return false;
    struct match_summary *matches =
        malloc(((size_t)command->options.limit + 1 + ENTRANT_LIMIT) * sizeof *matches);
    if (!matches)
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    bool listed = write_matches(session, &command->options, matches);
    free(matches);
    return listed || refuse_unreadable(why);
}

static bool show_finished(struct session *session, struct watching watching, struct refusal *why)
{
    struct game *game = NULL;
    if (!catch_up(session, why))
        return false;
    if (!league_rows_find_match(session->referee->saver.store, watching.match, &game))
        return refuse_unreadable(why);
    if (!game)
        return REFUSE(why, ERR_UNKNOWN_ID,
                      "no match has that number, or it is no longer kept; MATCHES league=NAME "
                      "lists them");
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
    uint64_t rounds = record_rounds(&game->record);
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
