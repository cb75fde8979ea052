/* What players and spectators see of leagues: joining one with NEW, and LEAGUES, STANDINGS, MATCHES
 * and WATCH. */
#include "server/commands/internal.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Joining a league ---- */

struct seat *league_seat_of(const struct session *session, const struct command_options *options)
{
    const struct league *league = leagues_find(&session->referee->leagues, &options->room);
    return league ? league_find_seat(league, &options->player) : NULL;
}

bool league_check_name(const struct session *session, const struct command_options *options,
                       struct refusal *why)
{
    const struct name *login = login_of(session);
    if (!session->referee->settings.players_path)
        return options->player.text[0] != '\0' ||
               REFUSE(why, ERR_SYNTAX, "a league needs your name; add name=WHO");
    if (login->text[0] == '\0')
        return REFUSE(why, ERR_DENIED,
                      "leagues are for this server's players; first LOGIN NAME KEY");
    return names_match(&options->player, login) ||
           REFUSE(why, ERR_DENIED, "in a league you play as %s; leave out name=", login->text);
}

static bool refuse_rules(const struct league *league, struct refusal *why)
{
    return REFUSE(why, ERR_WRONG_RULES, "league %s plays %s; add that to NEW %s league=%s",
                  league->name.text, rules_title(&league->rules).text, league->rules.kind->name,
                  league->name.text);
}

bool league_check_rules(const struct session *session, const struct command_options *options,
                        struct refusal *why)
{
    const struct league *league = leagues_find(&session->referee->leagues, &options->room);
    return !league || !league_has_rules(league) ||
           rules_are_equal(&league->rules, &options->rules.rules) || refuse_rules(league, why);
}

/* Without a players file anyone can type any name. The other player could then ask for this seat,
 * and see what it hides, so only the connection that has the seat may go on with it. */
bool league_rejoin(struct session *session, struct seat *seat, struct refusal *why)
{
    if (!session->referee->settings.players_path && seat != session->player.seat)
        return REFUSE(why, ERR_BUSY,
                      "%s is in a match of this league; RESUME it, or wait until it has ended",
                      seat->name.text);
    resume_seat(session, seat);
    reply_new(session, true);
    return true;
}

static bool refuse_closed(const struct league *league, struct refusal *why)
{
    return REFUSE(why, ERR_CLOSED, "league %s is closed; STANDINGS league=%s has its table",
                  league->name.text, league->name.text);
}

static void refuse_waiter(struct player *player, const struct refusal *why)
{
    rooms_leave(player);
    answers_finish(session_of(player), why);
}

static void refuse_all_waiters(struct league *league, const struct refusal *why)
{
    for (struct list *first; (first = list_first(&league->waiters));)
        refuse_waiter(waiter_at(first)->player, why);
}

void league_refuse_waiters(struct league *league)
{
    struct refusal why;
    refuse_closed(league, &why);
    refuse_all_waiters(league, &why);
}

void league_fix_rules(struct league *league, const struct rules *rules)
{
    if (!rules_are_equal(&league->rules, rules)) {
        struct refusal why;
        league->rules = *rules;
        refuse_rules(league, &why);
        refuse_all_waiters(league, &why);
    }
    league->has_set_rules = true;
}

/* The newer connection wins, since the older may be dead without our knowing. */
static void refuse_replaced(struct player *earlier_self)
{
    struct refusal why;
    refusal_set(&why, ERR_REPLACED, "another connection now waits in this league under your name");
    refuse_waiter(earlier_self, &why);
}

static struct founder founder_of(const struct session *session)
{
    struct founder founder = {.account = *login_of(session)};
    if (founder.account.text[0] == '\0' && session->player.quota)
        founder.address = session->player.quota->address;
    return founder;
}

static bool may_begin(const struct session *session, const struct founder *founder,
                      struct refusal *why)
{
    const struct leagues *leagues = &session->referee->leagues;
    if (leagues_count(leagues, founder) >= LEAGUES_A_FOUNDER)
        return REFUSE_AT_LIMIT(session, LIMIT_LEAGUES, why, ERR_BUSY,
                               "one %s can begin only %d leagues; join one that LEAGUES lists",
                               founder->account.text[0] != '\0' ? "player" : "address",
                               LEAGUES_A_FOUNDER);
    return leagues_count(leagues, NULL) < LEAGUE_LIMIT ||
           REFUSE_AT_LIMIT(
               session, LIMIT_LEAGUES, why, ERR_BUSY,
               "the server has no room for another league; join one that LEAGUES lists");
}

/* If the league cannot be had, it refuses and returns NULL. */
static struct league *find_or_begin(const struct session *session, const struct name *name,
                                    struct refusal *why)
{
    struct league *league = leagues_find_or_add(&session->referee->leagues, name);
    if (!league) {
        refusal_set(why, ERR_BUSY, SHORT_OF_MEMORY);
        return NULL;
    }
    if (!league_is_unused(league) || login_is_admin(session))
        return league;
    league->has_founder = true;
    league->founder = founder_of(session);
    return may_begin(session, &league->founder, why) ? league : NULL;
}

bool league_join(struct session *session, const struct command_options *options,
                 struct refusal *why)
{
    struct leagues *leagues = &session->referee->leagues;
    struct league *league = find_or_begin(session, &options->room, why);
    if (!league)
        return false;
    if (league->state == LEAGUE_CLOSED)
        return refuse_closed(league, why);
    if (!league_has_room(league, &options->player))
        return REFUSE_AT_LIMIT(session, LIMIT_LEAGUE_PLAYERS, why, ERR_BUSY,
                               "league %s is full, with %d players", league->name.text,
                               ENTRANT_LIMIT);
    struct player *earlier_self = league_find_waiting(league, &options->player);
    struct room_request request = {.room = options->room,
                                   .name = options->player,
                                   .patience = (micros)options->wait * SECOND,
                                   .is_league = true,
                                   .rules = options->rules};
    if (!leagues_wait(leagues, league, &session->player, &request))
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    if (earlier_self)
        refuse_replaced(earlier_self);
    reply_say(&session->reply, "Waiting up to %u seconds for an opponent in league %s%s.",
              (unsigned)options->wait, league->name.text,
              league->state == LEAGUE_PAUSED ? ", which is paused" : "");
    return true;
}

/* ---- The replies, in which people get a table in place of the rows ---- */

static uint64_t length_of(const struct list *list)
{
    uint64_t length = 0;
    for (const struct list *node = list->next; node != list; node = node->next)
        length++;
    return length;
}

static void write_league_rules(struct reply *reply, const struct league *league)
{
    if (league_has_rules(league))
        buffer_add(&reply->out, rules_text(&league->rules, rules_spelling(&league->rules)).text);
}

static void write_league(struct reply *reply, const struct league *league)
{
    uint64_t playing = length_of(&league->running);
    uint64_t waiting = length_of(&league->waiters);
    if (reply->play)
        reply_say(reply, "  %s (%s, %s): %d players, %" PRIu64 " matches played, %" PRIu64 " on",
                  league->name.text, league_state_words[league->state],
                  rules_title(&league->rules).text, league->entrant_count, league->finished,
                  playing);
    reply_row(reply);
    reply_text(reply, "league", league->name.text);
    reply_text(reply, "state", league_state_words[league->state]);
    reply_number(reply, "players", (uint64_t)league->entrant_count);
    reply_number(reply, "matches", league->finished);
    reply_number(reply, "playing", playing);
    reply_number(reply, "waiting", waiting);
    write_league_rules(reply, league);
    reply_end(reply);
}

static void reply_leagues(struct reply *reply, const struct leagues *leagues)
{
    uint64_t count = 0;
    for (const struct list *node = leagues->all.next; node != &leagues->all; node = node->next) {
        if (league_is_unused(league_at(node)))
            continue;
        write_league(reply, league_at(node));
        count++;
    }
    reply_say(reply, "%sTo %s, type NEW %s league=NAME.",
              count == 0 ? "There is no league yet. " : "", count == 0 ? "start one" : "join one",
              usual_league_rules()->kind->name);
    reply_ok(reply, "leagues");
    reply_number(reply, "count", count);
    reply_end(reply);
}

static void write_standing(struct reply *reply, int rank, const struct standing *row)
{
    reply_row(reply);
    reply_number(reply, "rank", (uint64_t)rank);
    reply_text(reply, "name", row->name.text);
    buffer_printf(&reply->out, " rating=%ld error=%ld", lround(row->rating.elo),
                  lround(row->rating.margin));
    reply_number(reply, "games", score_line_games(row->total));
    reply_number(reply, "wins", row->total.wins);
    reply_number(reply, "draws", row->total.draws);
    reply_number(reply, "losses", row->total.losses);
    reply_end(reply);
}

static void draw_standings(struct reply *reply, const struct standings *standings)
{
    reply_say(reply, "  rank rating  +/-   wins  draws losses  name");
    for (int i = 0; i < standings->count; i++) {
        const struct standing *row = &standings->rows[i];
        reply_say(reply, "  %4d %6.0f %4.0f %6u %6u %6u  %s%s", i + 1, row->rating.elo,
                  row->rating.margin, row->total.wins, row->total.draws, row->total.losses,
                  row->name.text, row->rating.margin > WIDEST_SURE_MARGIN ? " (provisional)" : "");
    }
}

static void reply_standings(struct reply *reply, const struct name *name,
                            const struct league *league, const struct standings *standings)
{
    int count = standings ? standings->count : 0;
    for (int i = 0; i < count; i++)
        write_standing(reply, i + 1, &standings->rows[i]);
    if (count == 0)
        reply_say(reply, "No match of league %s has ended. LEAGUES lists them all.", name->text);
    else if (reply->human)
        draw_standings(reply, standings);
    reply_ok(reply, "standings");
    reply_number(reply, "count", (uint64_t)count);
    reply_text(reply, "league", name->text);
    reply_text(reply, "state", league_state_words[league ? league->state : LEAGUE_OPEN]);
    reply_number(reply, "matches", standings ? standings->matches : 0);
    if (league)
        write_league_rules(reply, league);
    reply_end(reply);
}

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

/* Such as "ann beat bob, after 44 rounds (sunk)". */
static struct match_sentence match_sentence(const struct match_summary *match)
{
    struct match_sentence sentence;
    bool second_won = strcmp(match->winner.text, "second") == 0;
    bool is_over = match->reason.text[0] != '\0';
    const char *verb = !is_over ? "plays" : match->winner.text[0] != '\0' ? "beat" : "drew with";
    snprintf(sentence.text, sizeof sentence.text, "%s %s %s, after %" PRIu64 " round%s%s%s%s",
             (second_won ? &match->second : &match->first)->text, verb,
             (second_won ? &match->first : &match->second)->text, match->shots,
             match->shots == 1 ? "" : "s", is_over ? " (" : "", match->reason.text,
             is_over ? ")" : "");
    return sentence;
}

static void write_match(struct reply *reply, const struct match_summary *match)
{
    if (reply->play)
        reply_say(reply, "  %6" PRIu64 "  %s", match->number, match_sentence(match).text);
    reply_row(reply);
    reply_number(reply, "match", match->number);
    write_match_summary(reply, match);
    reply_text(reply, "time", match->time.text);
    reply_end(reply);
}

static void reply_matches(struct reply *reply, const struct name *league,
                          const struct match_summary *matches, int count, bool has_more)
{
    for (int i = 0; i < count; i++)
        write_match(reply, &matches[i]);
    if (count == 0)
        reply_say(reply, "There is no such match in league %s.", league->text);
    else
        reply_say(reply, "To see one, type WATCH match=%" PRIu64 ".", matches[0].number);
    if (has_more)
        reply_say(reply, "For older ones, add before=%" PRIu64 ".", matches[count - 1].number);
    reply_ok(reply, "matches");
    reply_number(reply, "count", (uint64_t)count);
    if (has_more)
        reply_number(reply, "next", matches[count - 1].number);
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

/* ---- The commands ---- */

/* The reply waits for the next commit, so that nobody is told of a result that a crash could undo.
 */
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

bool parse_standings(struct text *rest, struct command *command, struct refusal *why)
{
    return options_parse_about(rest, OPTION_LEAGUE, 0, NULL, &command->options, why);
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

bool parse_matches(struct text *rest, struct command *command, struct refusal *why)
{
    return options_parse_about(rest, OPTION_LEAGUE, OPTION_LIMIT | OPTION_BEFORE | OPTION_STATE,
                               NULL, &command->options, why);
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
    return listed || refuse_unreadable("matches", why);
}

static bool show_finished(struct session *session, struct watching watching, struct refusal *why)
{
    struct game *game = NULL;
    if (!catch_up(session, why))
        return false;
    if (!league_rows_find_match(session->referee->saver.store, watching.match, &game))
        return refuse_unreadable("matches", why);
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
