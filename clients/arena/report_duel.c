#include "clients/arena/report_duel.h"

#include "clients/arena/quoting.h"
#include "clients/arena/report.h"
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
        quote_plain(out, tournament->bots[row->bot].name);
        buffer_add(out, "\n");
    }
    report_failures(out, tournament);
}

static void close_with_record(struct buffer *out, struct record record)
{
    buffer_printf(out, ",\"wins\":%d,\"draws\":%d,\"losses\":%d}", record.wins, record.draws,
                  record.losses);
}

void report_duel_json(struct buffer *out, const struct tournament *tournament)
{
    struct standing standings[BOT_LIMIT];
    work_out_standings(tournament, standings);
    report_tournament_json(out, tournament);
    buffer_add(out, ",\"bots\":[");
    for (int i = 0; i < tournament->bot_count; i++) {
        report_bot_json(out, tournament, i);
        quote_json_field(out, "rating", standings[i].rating.elo);
        quote_json_field(out, "error", standings[i].rating.margin);
        close_with_record(out, standings[i].record);
    }
    buffer_add(out, "],\"pairs\":[");
    for (int first = 0; first < tournament->bot_count; first++) {
        for (int second = first + 1; second < tournament->bot_count; second++) {
            buffer_printf(out, "%s{\"first\":%d,\"second\":%d", second > 1 ? "," : "", first,
                          second);
            close_with_record(out, record_against(tournament, first, second));
        }
    }
    buffer_add(out, "]}\n");
}
