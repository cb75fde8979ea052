#include "server/views/league_replies.h"

#include <inttypes.h>
#include <math.h>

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

void reply_leagues(struct reply *reply, const struct leagues *leagues)
{
    uint64_t count = 0;
    for (const struct list *node = leagues->all.next; node != &leagues->all; node = node->next) {
        if (league_is_unused(league_at(node)))
            continue;
        write_league(reply, league_at(node));
        count++;
    }
    reply_say(reply, "%sTo %s, type NEW battleship league=NAME.",
              count == 0 ? "There is no league yet. " : "", count == 0 ? "start one" : "join one");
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

void reply_standings(struct reply *reply, const struct name *name, const struct league *league,
                     const struct standings *standings)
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

void write_match_summary(struct reply *reply, const struct match_summary *match)
{
    reply_text(reply, "state", match->reason.text[0] == '\0' ? "playing" : "over");
    reply_text(reply, "first", match->first.text);
    reply_text(reply, "second", match->second.text);
    reply_text(reply, "winner", match->winner.text);
    reply_number(reply, "shots", match->shots);
    reply_text(reply, "reason", match->reason.text);
}

void add_match_sentence(struct buffer *out, const struct match_summary *match)
{
    bool second_won = strcmp(match->winner.text, "second") == 0;
    bool is_over = match->reason.text[0] != '\0';
    const char *verb = !is_over ? "plays" : match->winner.text[0] != '\0' ? "beat" : "drew with";
    buffer_printf(out, "%s %s %s, after %" PRIu64 " round%s",
                  (second_won ? &match->second : &match->first)->text, verb,
                  (second_won ? &match->first : &match->second)->text, match->shots,
                  match->shots == 1 ? "" : "s");
    if (is_over)
        buffer_printf(out, " (%s)", match->reason.text);
}

static void write_match(struct reply *reply, const struct match_summary *match)
{
    struct buffer sentence = {0};
    if (reply->play)
        add_match_sentence(&sentence, match);
    if (sentence.length > 0)
        reply_say(reply, "  %6" PRIu64 "  %.*s", match->number, (int)sentence.length,
                  sentence.bytes);
    buffer_free(&sentence);
    reply_row(reply);
    reply_number(reply, "match", match->number);
    write_match_summary(reply, match);
    reply_text(reply, "time", match->time.text);
    reply_end(reply);
}

void reply_matches(struct reply *reply, const struct name *league,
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
