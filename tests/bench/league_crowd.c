/* What spectators cost two players, on a fresh server at a loopback port. A tenth of them ask for
 * replays and never read; the others follow the newest match, from a process of their own.
 * Usage: league_crowd PORT SPECTATORS MILLISECONDS_BETWEEN_ROUNDS */
#include "protocol/base/base.h"
#include "protocol/wire/wire.h"
#include "tests/support/daemon.h"

#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CROWD_LIMIT = 1000, UNREAD_REPLAYS = 1000, ROUND_LIMIT = 1000000 };

#define WARM_UP (3 * SECOND)
#define MEASURED (5 * SECOND)
#define FIND_NEWEST "MATCHES cup limit=1"

static struct link players[2];
static struct link crowd[CROWD_LIMIT];
static micros round_trips[ROUND_LIMIT];

static const char *next_reply(struct link *link)
{
    const char *line = next_answer(link);
    while (answer_kind(text_of(line)) == ANSWER_ROW)
        line = next_answer(link);
    assert_starts(line, "OK");
    return line;
}

/* Whether the match goes on. */
static bool both_send(const char *first, const char *second)
{
    link_send(&players[0], "%s", first);
    link_send(&players[1], "%s", second);
    next_reply(&players[0]);
    return strstr(next_reply(&players[1]), "state=playing") != NULL;
}

/* Returns the round trip of both shots. */
static micros play_round(void)
{
    static int square;
    if (square == 0) {
        both_send("NEW battleship league=cup name=ann", "NEW battleship league=cup name=bob");
        both_send("PLACE random", "PLACE random");
    }
    const char *shot = format("FIRE %s", classic_cell(square));
    micros began = clock_now();
    square = both_send(shot, shot) ? square + 1 : 0;
    return clock_now() - began;
}

static size_t play_until(micros end, micros pause)
{
    size_t rounds = 0;
    while (clock_now() < end && rounds < ROUND_LIMIT) {
        round_trips[rounds++] = play_round();
        if (pause > 0)
            usleep((useconds_t)pause);
    }
    return rounds;
}

/* Whether the line ended a reply to WATCH. */
static bool follow(struct link *link, struct text line)
{
    REQUIRE(answer_kind(line) != ANSWER_ERR);
    uint64_t match = answer_number(line, "match");
    bool is_watch = text_starts_with(line, "OK watch");
    if (is_watch && text_is(answer_value(line, "state"), "over"))
        link_send(link, FIND_NEWEST);
    else if (match != 0)
        link_send(link, "WATCH match=%" PRIu64 " after=%" PRIu64, match,
                  is_watch ? answer_number(line, "shots") : 0);
    return is_watch;
}

static uint64_t watch_until(micros end, int readers)
{
    static struct pollfd entries[CROWD_LIMIT];
    uint64_t replies = 0;
    struct text line;
    while (clock_now() < end) {
        for (int i = 0; i < readers; i++)
            entries[i] = link_poll_entry(&crowd[i]);
        poll(entries, (nfds_t)readers, 10);
        for (int i = 0; i < readers; i++) {
            while (entries[i].revents != 0 && link_read(&crowd[i], &line, 0) == LINK_LINE)
                replies += follow(&crowd[i], line);
        }
    }
    return replies;
}

static void be_the_crowd(int count, micros start)
{
    int readers = count - count / 10;
    for (int i = 0; i < readers; i++)
        link_send(&crowd[i], FIND_NEWEST);
    for (int i = readers; i < count; i++) {
        for (int replay = 0; replay < UNREAD_REPLAYS; replay++)
            buffer_add(&crowd[i].out, "WATCH match=1\n");
        link_flush(&crowd[i]);
    }
    watch_until(start, readers);
    printf("watch_replies_per_second=%" PRIu64 " ",
           watch_until(start + MEASURED, readers) / (MEASURED / SECOND));
    exit(EXIT_SUCCESS);
}

static int shortest_first(const void *one, const void *other)
{
    return (*(const micros *)one > *(const micros *)other) -
           (*(const micros *)one < *(const micros *)other);
}

static void report(size_t rounds)
{
    qsort(round_trips, rounds, sizeof *round_trips, shortest_first);
    printf("rounds_per_second=%zu p50_us=%" PRId64 " p99_us=%" PRId64 "\n",
           rounds / (size_t)(MEASURED / SECOND), round_trips[rounds / 2],
           round_trips[rounds * 99 / 100]);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 4);
    gridfired.address =
        (struct address){.host = "127.0.0.1", .port = (int)strtol(argv[1], NULL, 10)};
    int count = (int)strtol(argv[2], NULL, 10);
    micros pause = strtol(argv[3], NULL, 10) * MILLISECOND;
    REQUIRE(count <= CROWD_LIMIT);
    players[0] = connect_script();
    players[1] = connect_script();
    for (int i = 0; i < count; i++)
        crowd[i] = connect_script();
    play_until(clock_now() + SECOND / 2, 0); /* so that there is a match to replay */
    micros start = clock_now() + WARM_UP;
    if (fork() == 0)
        be_the_crowd(count, start);
    play_until(start, pause);
    size_t rounds = play_until(start + MEASURED, pause);
    int status = 0;
    REQUIRE(wait(&status) > 0 && status == 0);
    report(rounds);
    return EXIT_SUCCESS;
}
