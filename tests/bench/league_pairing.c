/* How evenly and how fast a league pairs eight quick bots, on a server at a loopback port.
 * Usage: league_pairing PORT short|full|slow      (slow is full, with a ninth, slow bot) */
#include "protocol/base/base.h"
#include "protocol/wire/wire.h"
#include "tests/support/daemon.h"

enum { QUICK = 8, MATCHES = 2800 };

#define SLOW_SHOT (10 * MILLISECOND)
#define TIME_LIMIT (120 * SECOND)

static struct bot {
    struct link link;
    int square;
    micros fires_at; /* NEVER unless it is thinking */
} bots[QUICK + 1];

static const char *league;
static int meetings[QUICK + 1][QUICK + 1];
static int quick_matches;
static int slow_matches;

static void ask_for_match(int own)
{
    link_send(&bots[own].link, "NEW battleship league=%s name=%d", league, own);
}

static void begin_match(int own, int other)
{
    meetings[own][other]++;
    quick_matches += own < other && other < QUICK;
    slow_matches += own == QUICK;
    bots[own].square = 0;
    link_send(&bots[own].link, "%s", strcmp(league, "short") == 0 ? "RESIGN" : "PLACE random");
}

static void hear(int own, struct text line)
{
    struct text word = answer_word(line);
    if (answer_kind(line) == ANSWER_ROW)
        return;
    if (answer_kind(line) == ANSWER_ERR && !text_is(word, "game-over"))
        FAIL("%.*s", (int)line.length, line.start);
    if (text_is(word, "new"))
        begin_match(own, (int)answer_number(line, "against"));
    else if (text_is(word, "placed") || text_is(answer_value(line, "state"), "playing"))
        bots[own].fires_at = own == QUICK ? clock_now() + SLOW_SHOT : 0;
    else
        ask_for_match(own);
}

static void serve(int own, bool is_readable)
{
    struct bot *bot = &bots[own];
    struct text line;
    while (is_readable && link_read(&bot->link, &line, 0) == LINK_LINE)
        hear(own, line);
    if (bot->fires_at > clock_now())
        return;
    bot->fires_at = NEVER;
    link_send(&bot->link, "FIRE %s", classic_cell(bot->square++));
}

static void play(int count, micros deadline)
{
    struct pollfd entries[QUICK + 1];
    while (quick_matches < MATCHES) {
        REQUIRE(clock_now() < deadline);
        for (int i = 0; i < count; i++)
            entries[i] = link_poll_entry(&bots[i].link);
        poll(entries, (nfds_t)count, 1);
        for (int i = 0; i < count; i++)
            serve(i, entries[i].revents != 0);
    }
}

static void report(micros time)
{
    int least = MATCHES;
    int most = 0;
    for (int own = 0; own < QUICK; own++) {
        for (int other = own + 1; other < QUICK; other++) {
            least = meetings[own][other] < least ? meetings[own][other] : least;
            most = meetings[own][other] > most ? meetings[own][other] : most;
        }
    }
    printf("matches=%d per_second=%.0f least=%d most=%d with_slow_bot=%d\n", quick_matches,
           (double)quick_matches * SECOND / (double)time, least, most, slow_matches);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 3);
    gridfired.address =
        (struct address){.host = "127.0.0.1", .port = (int)strtol(argv[1], NULL, 10)};
    league = argv[2];
    int count = QUICK + (strcmp(league, "slow") == 0);
    for (int i = 0; i < count; i++)
        bots[i] = (struct bot){connect_script(), 0, NEVER};
    micros began = clock_now();
    for (int i = 0; i < count; i++)
        ask_for_match(i);
    play(count, began + TIME_LIMIT);
    report(clock_now() - began);
    return EXIT_SUCCESS;
}
