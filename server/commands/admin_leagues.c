/* What an admin does about leagues: making, starting and ending them, and overruling results.
 *
 * Most actions change the league in memory, as a move changes a game. The saver then stores that
 * along with any match that it has ended, and the reply waits for that commit. */
#include "server/commands/internal.h"

#include <inttypes.h>
#include <stdio.h>

/* If there is none, it refuses and returns NULL. */
static struct league *find_league(const struct session *session, const struct name *name,
                                  struct refusal *why)
{
    struct league *league = leagues_find(&session->referee->leagues, name);
    if (!league)
        refusal_set(why, ERR_UNKNOWN_ID, "there is no such league; LEAGUES lists them");
    return league;
}

/* If the league cannot be had, or nothing can be stored, it refuses and returns NULL. */
static struct league *find_or_add_league(const struct session *session, const struct name *name,
                                         struct refusal *why)
{
    if (!session_check_storage(session, why))
        return NULL;
    struct league *league = leagues_find_or_add(&session->referee->leagues, name);
    if (!league)
        refusal_set(why, ERR_BUSY, SHORT_OF_MEMORY);
    return league;
}

/* ---- Making a league, and changing its state ---- */

/* Leaves `*until` alone if the command has no until=. */
static bool read_until(const struct session *session, const struct command_options *options,
                       int64_t *until, struct refusal *why)
{
    int64_t now = session->referee->leagues.time_of_day(NULL);
    if (!(options->given & OPTION_UNTIL))
        return true;
    *until = options->until.seconds + (options->until.is_from_now ? now : 0);
    return *until > now || REFUSE(why, ERR_SYNTAX, "that time has passed; it is now %s, in UTC",
                                  moment_text(now).text);
}

bool admin_create(struct session *session, const struct command_options *options,
                  struct refusal *why)
{
    struct leagues *leagues = &session->referee->leagues;
    struct league_terms terms = {(micros)options->move_time * SECOND, (uint32_t)options->each, 0};
    if (!rules_check(&options->rules.rules, why) ||
        !read_until(session, options, &terms.until, why))
        return false;
    struct league *league = find_or_add_league(session, &options->room, why);
    if (!league)
        return false;
    if (league->finished > 0 || !list_is_empty(&league->running))
        return REFUSE(why, ERR_BUSY,
                      "league %s has matches already; ADMIN delete it, or use another name",
                      league->name.text);
    league_fix_rules(league, &options->rules.rules);
    leagues_set_terms(leagues, league, terms);
    session_hold_league_replies(session);
    reply_say(&session->reply, "It is paused while the players come. ADMIN resume starts it.");
    admin_confirm(session, "created", "league", league->name.text);
    write_league_terms(&session->reply, leagues, league);
    reply_end(&session->reply);
    return true;
}

static void set_state(struct session *session, struct league *league, enum league_state state)
{
    static const char *const words[LEAGUE_STATE_COUNT] = {"resumed", "paused", "closed"};
    leagues_set_state(&session->referee->leagues, league, state);
    session_hold_league_replies(session);
    admin_confirm(session, words[state], "league", league->name.text);
    reply_end(&session->reply);
}

/* A league's rules can be changed until someone has entered it. */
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

/* A pause begins a league that does not exist, so that its players can gather. */
bool admin_pause(struct session *session, const struct command_options *options,
                 struct refusal *why)
{
    if (options->rules.spelling.keys != 0 && !may_set_rules(session, options, why))
        return false;
    struct league *league = find_or_add_league(session, &options->room, why);
    if (!league)
        return false;
    league_fix_rules(league, rules_to_fix(league, options));
    set_state(session, league, LEAGUE_PAUSED);
    return true;
}

bool admin_resume(struct session *session, const struct command_options *options,
                  struct refusal *why)
{
    struct league *league = find_league(session, &options->room, why);
    if (!league)
        return false;
    int64_t until = league->terms.until;
    if (!read_until(session, options, &until, why) || !session_check_storage(session, why))
        return false;
    league->terms.until = until;
    league->has_set_rules |= until != 0;
    set_state(session, league, LEAGUE_OPEN);
    return true;
}

bool admin_close(struct session *session, const struct command_options *options,
                 struct refusal *why)
{
    struct league *league = find_league(session, &options->room, why);
    if (!league || !session_check_storage(session, why))
        return false;
    set_state(session, league, LEAGUE_CLOSED);
    return true;
}

/* The running matches are aborted and stored first, so that none is left without its league. */
bool admin_delete(struct session *session, const struct command_options *options,
                  struct refusal *why)
{
    struct referee *referee = session->referee;
    struct league *league = find_league(session, &options->room, why);
    if (!league || !session_check_storage(session, why))
        return false;
    while (!list_is_empty(&league->running))
        table_abort(&referee->table, running_match_at(league->running.next)->game);
    bool is_deleted =
        referee_commit(referee) &&
        league_rows_delete(referee->saver.store, &league->name, referee->leagues.last_number);
    if (!session_check_written(session, is_deleted, why))
        return false;
    struct refusal farewell;
    refusal_set(&farewell, ERR_CLOSED, LEAGUE_DELETED, league->name.text);
    league_refuse_waiters(league, &farewell);
    league_free(league);
    admin_confirm(session, "deleted", "league", options->room.text);
    reply_end(&session->reply);
    return true;
}

/* ---- Overruling results ---- */

static bool set_disqualified(struct session *session, const struct command_options *options,
                             bool is_disqualified, struct refusal *why)
{
    const struct name *name = &options->player;
    struct league *league = find_league(session, &options->room, why);
    if (!league)
        return false;
    if (league_find_entrant(league, name) == NO_ENTRANT && !league_find_waiting(league, name))
        return REFUSE(why, ERR_UNKNOWN_ID, "no player of that name has come to league %s",
                      league->name.text);
    if (!is_disqualified && accounts_is_barred(&session->referee->accounts, name))
        return REFUSE(why, ERR_DENIED, "%s is barred; first ADMIN unbar %s", name->text,
                      name->text);
    if (!session_check_storage(session, why))
        return false;
    int entrant = league_enter(league, name);
    if (entrant == NO_ENTRANT)
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    league->entrants[entrant]->is_disqualified = is_disqualified;
    leagues_revise(&session->referee->leagues, league);
    session_hold_league_replies(session);
    admin_confirm_in(session, league, is_disqualified ? "disqualified" : "reinstated", "name",
                     name->text);
    reply_text(&session->reply, "league", league->name.text);
    reply_end(&session->reply);
    return true;
}

bool admin_disqualify(struct session *session, const struct command_options *options,
                      struct refusal *why)
{
    return set_disqualified(session, options, true, why);
}

bool admin_reinstate(struct session *session, const struct command_options *options,
                     struct refusal *why)
{
    return set_disqualified(session, options, false, why);
}

/* Its players may still be looking at the result, and think that they have finished. */
static void tell_if_player_of(void *match, struct session *session)
{
    const struct game *last = session->player.seat ? game_of(session->player.seat) : NULL;
    if (last && last->match && last->match->number == ((struct match *)match)->number)
        news_for_player(&session->player, NEWS_OF_ABORT);
}

/* `game` is a finished match as the store has it. Aborting one again changes nothing. */
static bool take_back(struct session *session, struct game *game, struct refusal *why)
{
    struct referee *referee = session->referee;
    if (game->record.ending == ENDING_ABORTED)
        return true;
    struct league *league = leagues_find(&referee->leagues, &game->match->room);
    int first = league ? league_find_entrant(league, &game->seats[FIRST_SIDE].name) : NO_ENTRANT;
    int second = league ? league_find_entrant(league, &game->seats[SECOND_SIDE].name) : NO_ENTRANT;
    struct score_line result = score_line_of(game);
    if (!league || !league_has_result(league, first, second, result))
        return REFUSE(why, ERR_STORAGE, "the standings do not have that match; restore a backup");
    if (!session_check_written(session, match_rows_abort(referee->saver.store, game), why))
        return false;
    league_remove_result(league, first, second, result);
    leagues_revise(&referee->leagues, league);
    referee->transport.each_session(referee->transport.context, tell_if_player_of, game->match);
    return true;
}

static bool abort_finished(struct session *session, uint64_t number, struct refusal *why)
{
    struct game *game = NULL;
    if (!session_catch_up(session, why))
        return false;
    if (!match_rows_find(session->referee->saver.store, number, &game))
        return refuse_unreadable("matches", why);
    if (!game)
        return REFUSE(why, ERR_UNKNOWN_ID, NO_SUCH_MATCH);
    bool done = take_back(session, game, why);
    game_release(game);
    return done;
}

bool admin_abort(struct session *session, const struct command_options *options,
                 struct refusal *why)
{
    struct game *running = leagues_find_match(&session->referee->leagues, options->match);
    if (!session_check_storage(session, why) ||
        (!running && !abort_finished(session, options->match, why)))
        return false;
    if (running)
        table_abort(&session->referee->table, running);
    struct name number;
    snprintf(number.text, sizeof number.text, "%" PRIu64, options->match);
    session_hold_until_stored(session);
    admin_confirm(session, "aborted", "match", number.text);
    reply_end(&session->reply);
    return true;
}
