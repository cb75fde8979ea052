/* The table of a round robin. */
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
    int entrant;
    struct record record;
    struct rating rating;
};

static struct record record_against(const struct contest *contest, int own, int other)
{
    int side = own > other;
    const struct fixture *games =
        contest_games_between(contest, side ? other : own, side ? own : other);
    struct record record = {0};
    for (int i = 0; i < contest->games; i++) {
        double points = fixture_points(&games[i], side);
        record.wins += points > 0.5;
        record.losses += points < 0.5;
    }
    record.draws = contest->games - record.wins - record.losses;
    return record;
}

/* In the order given. */
static void work_out_standings(const struct contest *contest, struct standing *standings)
{
    double points[ENTRANT_LIMIT * ENTRANT_LIMIT];
    struct cross_table table = {contest->entrant_count, points};
    for (int own = 0; own < table.count; own++) {
        standings[own] = (struct standing){.entrant = own};
        for (int other = 0; other < table.count; other++) {
            struct record record =
                own == other ? (struct record){0} : record_against(contest, own, other);
            points[own * table.count + other] = record.wins + record.draws / 2.0;
            standings[own].record.wins += record.wins;
            standings[own].record.draws += record.draws;
            standings[own].record.losses += record.losses;
        }
    }
    struct rating ratings[ENTRANT_LIMIT];
    if (!rate_entrants(&table, ratings))
        err(EXIT_USAGE, "cannot work out the ratings");
    for (int i = 0; i < contest->entrant_count; i++)
        standings[i].rating = ratings[i];
}

/* In a round robin, the order of points is the order of ratings. */
static int best_first(const void *left, const void *right)
{
    const struct standing *a = left;
    const struct standing *b = right;
    int lead = (b->record.wins - b->record.losses) - (a->record.wins - a->record.losses);
    return lead != 0 ? lead : a->entrant - b->entrant;
}

void report_duel(struct buffer *out, const struct contest *contest)
{
    struct standing standings[ENTRANT_LIMIT];
    work_out_standings(contest, standings);
    qsort(standings, (size_t)contest->entrant_count, sizeof *standings, best_first);
    buffer_printf(out,
                  "Battleship duels, %d for each pair. Ratings are Elo, with a 95%% error.\n\n"
                  "rank  rating   error    wins   draws  losses  failed  bot\n",
                  contest->games);
    for (int i = 0; i < contest->entrant_count; i++) {
        const struct standing *row = &standings[i];
        buffer_printf(out, "%4d %7.0f  +/-%3.0f %7d %7d %7d %7d  ", i + 1, row->rating.elo,
                      row->rating.margin, row->record.wins, row->record.draws, row->record.losses,
                      contest->entrants[row->entrant].failed);
        quote_plain(out, contest->entrants[row->entrant].name);
        buffer_add(out, "\n");
    }
    report_failures(out, contest);
}

static void close_with_record(struct buffer *out, struct record record)
{
    buffer_printf(out, ",\"wins\":%d,\"draws\":%d,\"losses\":%d}", record.wins, record.draws,
                  record.losses);
}

void report_duel_json(struct buffer *out, const struct contest *contest)
{
    struct standing standings[ENTRANT_LIMIT];
    work_out_standings(contest, standings);
    report_contest_json(out, contest);
    buffer_add(out, ",\"bots\":[");
    for (int i = 0; i < contest->entrant_count; i++) {
        report_entrant_json(out, contest, i);
        quote_json_field(out, "rating", standings[i].rating.elo);
        quote_json_field(out, "error", standings[i].rating.margin);
        close_with_record(out, standings[i].record);
    }
    buffer_add(out, "],\"pairs\":[");
    for (int first = 0; first < contest->entrant_count; first++) {
        for (int second = first + 1; second < contest->entrant_count; second++) {
            buffer_printf(out, "%s{\"first\":%d,\"second\":%d", second > 1 ? "," : "", first,
                          second);
            close_with_record(out, record_against(contest, first, second));
        }
    }
    buffer_add(out, "]}\n");
}
