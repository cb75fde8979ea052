#include "clients/arena/report_duel.h"

#include "clients/arena/report.h"
#include "clients/common/utf8.h"
#include "protocol/base/flags.h"
#include "protocol/rating/ratings.h"

#include <err.h>
#include <stdlib.h>

struct record {
    int wins;
    int draws;
    int losses;
};

struct standing {
    int bot;
    struct record record;
    struct rating rating;
};

static struct record record_against(const struct tournament *tournament, int own, int other)
{
    int side = own > other;
    const struct match *games =
        tournament_games_between(tournament, side ? other : own, side ? own : other);
    struct record record = {0};
    for (int i = 0; i < tournament->games; i++) {
        double points = match_points(&games[i], side);
        record.wins += points > 0.5;
        record.losses += points < 0.5;
    }
    record.draws = tournament->games - record.wins - record.losses;
    return record;
}

/* In the order given. */
static void work_out_standings(const struct tournament *tournament, struct standing *standings)
{
    double points[BOT_LIMIT * BOT_LIMIT];
    struct cross_table table = {tournament->bot_count, points};
    for (int own = 0; own < table.count; own++) {
        standings[own] = (struct standing){.bot = own};
        for (int other = 0; other < table.count; other++) {
            struct record record =
                own == other ? (struct record){0} : record_against(tournament, own, other);
            points[own * table.count + other] = record.wins + record.draws / 2.0;
            standings[own].record.wins += record.wins;
            standings[own].record.draws += record.draws;
            standings[own].record.losses += record.losses;
        }
    }
    struct rating ratings[BOT_LIMIT];
    if (!rate_entrants(&table, ratings))
        err(EXIT_USAGE, "cannot work out the ratings");
    for (int i = 0; i < tournament->bot_count; i++)
        standings[i].rating = ratings[i];
}

/* In a round robin, the order of points is the order of ratings. */
static int best_first(const void *left, const void *right)
{
    const struct standing *a = left;
    const struct standing *b = right;
    int lead = (b->record.wins - b->record.losses) - (a->record.wins - a->record.losses);
    return lead != 0 ? lead : a->bot - b->bot;
}

void report_duel(struct buffer *out, const struct tournament *tournament)
{
    struct standing standings[BOT_LIMIT];
    work_out_standings(tournament, standings);
    qsort(standings, (size_t)tournament->bot_count, sizeof *standings, best_first);
    buffer_printf(out,
                  "Battleship duels, %d for each pair. Ratings are Elo, with a 95%% error.\n\n"
                  "rank  rating   error    wins   draws  losses  failed  bot\n",
                  tournament->games);
    for (int i = 0; i < tournament->bot_count; i++) {
        const struct standing *row = &standings[i];
        buffer_printf(out, "%4d %7.0f  +/-%3.0f %7d %7d %7d %7d  ", i + 1, row->rating.elo,
                      row->rating.margin, row->record.wins, row->record.draws, row->record.losses,
                      tournament->bots[row->bot].failed);
        utf8_add_printable(out, tournament->bots[row->bot].name);
        buffer_add(out, "\n");
    }
    report_failures(out, tournament);
}

static json_t *record_json(struct record record)
{
    return json_pack("{s:i, s:i, s:i}", "wins", record.wins, "draws", record.draws, "losses",
                     record.losses);
}

static json_t *bot_json(const struct tournament *tournament, const struct standing *standing)
{
    json_t *bot = report_bot_json(tournament, standing->bot);
    json_object_set_new(bot, "rating", json_of_figure(standing->rating.elo));
    json_object_set_new(bot, "error", json_of_figure(standing->rating.margin));
    json_object_update_new(bot, record_json(standing->record));
    return bot;
}

static json_t *pair_json(const struct tournament *tournament, int first, int second)
{
    return record_json(record_against(tournament, first, second));
}

void report_duel_json(struct buffer *out, const struct tournament *tournament)
{
    struct standing standings[BOT_LIMIT];
    work_out_standings(tournament, standings);
    json_t *bots = json_array();
    for (int i = 0; i < tournament->bot_count; i++)
        json_array_append_new(bots, bot_json(tournament, &standings[i]));
    json_t *report = report_tournament_json(tournament);
    json_object_set_new(report, "bots", bots);
    json_object_set_new(report, "pairs", report_pairs_json(tournament, pair_json));
    json_add_line(out, report);
}
