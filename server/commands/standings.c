/* How the leagues stand: LEAGUES and STANDINGS. */
#include "server/commands/internal.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* ---- What both say of a league ---- */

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

/* These keys say when the league will end. */
static void write_league_end(struct reply *reply, const struct league *league)
{
    if (league->terms.each)
        reply_number(reply, "each", league->terms.each);
    else
        reply_text(reply, "each", "");
    reply_text(reply, "until", league->terms.until ? moment_text(league->terms.until).text : "");
    if (league->terms.each)
        reply_number(reply, "left", league_left(league));
    else
        reply_text(reply, "left", "");
}

void write_league_terms(struct reply *reply, const struct leagues *leagues,
                        const struct league *league)
{
    write_league_rules(reply, league);
    reply_number(reply, "move_time", (uint64_t)(leagues_move_time(leagues, league) / SECOND));
    write_league_end(reply, league);
}

/* ---- LEAGUES ---- */

static void write_league(struct reply *reply, const struct leagues *leagues,
                         const struct league *league)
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
    write_league_terms(reply, leagues, league);
    reply_end(reply);
}

static void reply_leagues(struct reply *reply, const struct leagues *leagues)
{
    uint64_t count = 0;
    for (const struct list *node = leagues->all.next; node != &leagues->all; node = node->next) {
        if (league_is_unused(league_at(node)))
            continue;
        write_league(reply, leagues, league_at(node));
        count++;
    }
    reply_say(reply, "%sTo %s, type NEW %s league=NAME.",
              count == 0 ? "There is no league yet. " : "", count == 0 ? "start one" : "join one",
              usual_league_rules()->kind->name);
    reply_ok(reply, "leagues");
    reply_number(reply, "count", count);
    reply_end(reply);
}

bool on_leagues(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command, (void)why;
    session_hold_until_stored(session);
    reply_leagues(&session->reply, &session->referee->leagues);
    return true;
}

/* ---- The table, for programs ---- */

static const char *const mark_words[MARK_COUNT] = {"", "few-matches", "unlinked", "disqualified"};

struct figure {
    char text[32];
};

/* Such as "7" or "7.5". */
static struct figure points_of(struct score_line line)
{
    struct figure points;
    uint64_t halves = score_line_half_points(line);
    snprintf(points.text, sizeof points.text, "%" PRIu64 "%s", halves / 2, halves % 2 ? ".5" : "");
    return points;
}

/* A part of the row's rating. A player with no match that counts has none. */
static struct figure rated(const struct standing *row, double value)
{
    struct figure figure = {"-"};
    if (score_line_games(row->total) > 0)
        snprintf(figure.text, sizeof figure.text, "%ld", lround(value));
    return figure;
}

static void write_score_line(struct reply *reply, struct score_line line)
{
    reply_number(reply, "games", score_line_games(line));
    reply_number(reply, "wins", line.wins);
    reply_number(reply, "draws", line.draws);
    reply_number(reply, "losses", line.losses);
}

static void write_standing(struct reply *reply, const struct standing *row)
{
    reply_row(reply);
    reply_number(reply, "rank", (uint64_t)row->rank);
    reply_text(reply, "name", row->name.text);
    reply_text(reply, "rating", rated(row, row->rating.elo).text);
    reply_text(reply, "error", rated(row, row->rating.margin).text);
    write_score_line(reply, row->total);
    reply_text(reply, "points", points_of(row->total).text);
    reply_text(reply, "mark", mark_words[row->mark]);
    reply_end(reply);
}

static void write_outcome(struct reply *reply, const struct league *league,
                          const struct standings *standings, int count)
{
    reply_ok(reply, "standings");
    reply_number(reply, "count", (uint64_t)count);
    reply_text(reply, "league", league->name.text);
    reply_text(reply, "state", league_state_words[league->state]);
    reply_number(reply, "matches", standings->matches);
    write_league_rules(reply, league);
    reply_text(reply, "ranked_by", league->terms.each ? "points" : "rating");
    write_league_end(reply, league);
    reply_key(reply, "winner");
    for (int i = 0, winners = standings_count_winners(league, standings); i < winners; i++)
        reply_item(reply, standings->rows[i].name.text);
    reply_end_list(reply);
    reply_end(reply);
}

/* ---- The table, for people ---- */

/* The marked rows stand under a heading that says why, and are shown with no rank. */
static void draw_mark(struct reply *reply, const struct standings *standings, enum mark mark)
{
    if (mark == MARK_FEW_MATCHES)
        reply_say(reply, "  Not ranked, with fewer than %" PRIu64 " matches:", standings->enough);
    else if (mark == MARK_UNLINKED)
        reply_say(reply, "  Not ranked, as no match links them to the main group:");
    else
        reply_say(reply, "  Disqualified, so that their matches count for nobody:");
}

static void draw_standings(struct reply *reply, const struct league *league,
                           const struct standings *standings)
{
    bool by_points = league->terms.each != 0;
    reply_say(reply, "  rank %s   wins  draws losses  name",
              by_points ? "points left" : "rating  +/-");
    for (int i = 0; i < standings->count; i++) {
        const struct standing *row = &standings->rows[i];
        struct figure rank = {"-"};
        struct figure left;
        if (row->mark != (i > 0 ? row[-1].mark : MARK_NONE))
            draw_mark(reply, standings, row->mark);
        if (row->mark == MARK_NONE)
            snprintf(rank.text, sizeof rank.text, "%d", row->rank);
        snprintf(left.text, sizeof left.text, "%" PRIu64, league_left_for(league, row->entrant));
        reply_say(reply, "  %4s %6s %4s %6u %6u %6u  %s", rank.text,
                  by_points ? points_of(row->total).text : rated(row, row->rating.elo).text,
                  by_points ? left.text : rated(row, row->rating.margin).text, row->total.wins,
                  row->total.draws, row->total.losses, row->name.text);
    }
}

static void tell_outcome(struct reply *reply, const struct league *league,
                         const struct standings *standings)
{
    int winners = standings_count_winners(league, standings);
    struct paragraph words = {.reply = reply};
    if (league->terms.each && standings->matches > 0)
        reply_say(reply, "Ties go by the points between those players, then by whom they beat.");
    if (league->terms.until && league->state != LEAGUE_CLOSED)
        reply_say(reply, "It closes at %s.", moment_text(league->terms.until).text);
    if (winners > 0)
        paragraph_add(&words, winners > 1 ? "It is over, and the win is shared by"
                                          : "It is over, and the winner is");
    else if (league_is_over(league))
        paragraph_add(&words, "It is over, with no winner.");
    for (int i = 0; i < winners; i++)
        paragraph_add(&words, "%s%c", standings->rows[i].name.text, i + 1 < winners ? ',' : '.');
    paragraph_end(&words);
}

static int write_table(struct reply *reply, const struct league *league,
                       const struct standings *standings)
{
    for (int i = 0; i < standings->count; i++)
        write_standing(reply, &standings->rows[i]);
    if (standings->count == 0) {
        reply_say(reply, "No match of league %s has ended. LEAGUES lists them all.",
                  league->name.text);
    } else if (reply->human) {
        draw_standings(reply, league, standings);
        tell_outcome(reply, league, standings);
    }
    return standings->count;
}

/* ---- One player's record ---- */

/* It has a row for each opponent in a match that counts, in the order of the table. */
static int write_record(struct reply *reply, const struct league *league,
                        const struct standings *standings, const struct name *name)
{
    int own = league_has_put_out(league, name) ? NO_ENTRANT : league_find_entrant(league, name);
    int count = 0;
    for (int i = 0; i < standings->count; i++) {
        const struct standing *other = &standings->rows[i];
        if (other->mark == MARK_DISQUALIFIED || league_meetings(league, own, other->entrant) == 0)
            continue;
        struct score_line results = league_results(league, own, other->entrant);
        if (reply->play && count == 0)
            reply_say(reply, "    wins  draws losses  against");
        if (reply->play)
            reply_say(reply, "  %6u %6u %6u  %s", results.wins, results.draws, results.losses,
                      other->name.text);
        reply_row(reply);
        reply_text(reply, "name", name->text);
        reply_text(reply, "against", other->name.text);
        write_score_line(reply, results);
        reply_end(reply);
        count++;
    }
    if (count == 0)
        reply_say(reply, "No match of %s's counts in this league.", name->text);
    return count;
}

/* ---- STANDINGS ---- */

/* A league that does not exist is shown as one that nobody has played in. */
static bool write_standings(struct session *session, const struct name *name,
                            const struct name *player, struct refusal *why)
{
    struct reply *reply = &session->reply;
    struct league *found = leagues_find(&session->referee->leagues, name);
    struct league *league = found ? found : league_new(name);
    const struct standings *standings = league ? standings_of(league, session->referee->now) : NULL;
    if (standings) {
        session_hold_until_stored(session);
        write_outcome(reply, league, standings,
                      player->text[0] != '\0' ? write_record(reply, league, standings, player)
                                              : write_table(reply, league, standings));
    }
    if (league && !found)
        league_free(league);
    return standings || REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
}

static void answer_standings(struct session *session)
{
    const struct extras *extras = session->extras;
    struct refusal why;
    bool done = write_standings(session, &extras->league, &extras->league_player, &why);
    answers_finish(session, done ? NULL : &why);
}

bool parse_standings(struct text *rest, struct command *command, struct refusal *why)
{
    return options_parse_about(rest, OPTION_LEAGUE, OPTION_NAME, NULL, &command->options, why);
}

bool on_standings(struct session *session, const struct command *command, struct refusal *why)
{
    const struct name *name = &command->options.room;
    const struct league *league = leagues_find(&session->referee->leagues, name);
    if (!session_catch_up(session, why))
        return false;
    if (!league || standings_ready_at(league) <= session->referee->now)
        return write_standings(session, name, &command->options.player, why);
    if (!session_extras(session, why))
        return false;
    session->extras->league = *name;
    session->extras->league_player = command->options.player;
    defer_until(session, standings_ready_at(league), answer_standings);
    return true;
}
