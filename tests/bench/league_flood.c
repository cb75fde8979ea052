/* What a flood costs a bystander from the same address, on a fresh server at a loopback port. Each
 * connection of the flood sends CONFIG_BYTES of a config file and FIRST, and then COMMAND again and
 * again, two at a time. Meanwhile two bystanders play in a league, and newcomers start games.
 * Usage: league_flood PORT CONNECTIONS CONFIG_BYTES FIRST COMMAND */
#include "protocol/base/base.h"
#include "protocol/wire/wire.h"
#include "tests/support/daemon.h"

#include <inttypes.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FLOOD_LIMIT = 9000, WAIT_LIMIT = 10000 };

#define PHASE (10 * SECOND)
#define REST (10 * MILLISECOND)
#define FLEET                                                                                      \
    "CONFIG A A1 right\nCONFIG B B1 right\nCONFIG F C1 right\nCONFIG S D1 right\nCONFIG M E1 "     \
    "right"

static struct link flood[FLOOD_LIMIT];
static struct link players[2];

static void prepare(struct link *link, int config_bytes, const char *first)
{
    *link = connect_script();
    if (config_bytes > 0)
        link_send(link, FLEET);
    for (int bytes = 64; bytes + 900 <= config_bytes; bytes += 900) {
        buffer_add(&link->out, "CONFIG A1");
        for (int shot = 1; shot < 300; shot++)
            buffer_add(&link->out, " A1");
        buffer_add(&link->out, "\n");
    }
    link_send(link, "%s\nPING", first);
    while (strcmp(next_answer(link), "OK pong") != 0)
        continue;
}

/* COMMAND may have several lines, and is sent again once each of them has been answered. */
static void answer_with_more(int which, const char *command)
{
    static int answered[FLOOD_LIMIT];
    struct link *link = &flood[which];
    int lines = 1;
    for (const char *c = command; *c != '\0'; c++)
        lines += *c == '\n';
    struct text line;
    enum link_status status;
    while ((status = link_read(link, &line, 0)) == LINK_LINE) {
        if (answer_kind(line) != ANSWER_ROW && ++answered[which] % lines == 0)
            link_send(link, "%s", command);
    }
    if (status == LINK_CLOSED)
        link_close(link);
}

static void be_the_flood(int count, const char *command, micros end)
{
    static struct pollfd entries[FLOOD_LIMIT];
    for (int i = 0; i < count; i++)
        link_send(&flood[i], "%s\n%s", command, command);
    while (clock_now() < end) {
        for (int i = 0; i < count; i++)
            entries[i] = link_poll_entry(&flood[i]);
        poll(entries, (nfds_t)count, 10);
        for (int i = 0; i < count; i++) {
            if (entries[i].revents != 0)
                answer_with_more(i, command);
        }
        usleep(REST); /* so that the bystanders, on the same core, are not kept from it */
    }
    exit(EXIT_SUCCESS);
}

/* Whether the match goes on. */
static bool both_send(const char *first, const char *second)
{
    link_send(&players[0], "%s", first);
    link_send(&players[1], "%s", second);
    assert_starts(next_answer(&players[0]), "OK");
    const char *answer = next_answer(&players[1]);
    assert_lacks(answer, "forfeit");
    return strstr(answer, "state=playing") != NULL;
}

static void start_match(void)
{
    both_send("NEW battleship league=cup name=ann", "NEW battleship league=cup name=bob");
    both_send("PLACE random", "PLACE random");
}

static micros play_round(void)
{
    static int square;
    const char *shot = format("FIRE %s", classic_cell(square++));
    micros began = clock_now();
    if (!both_send(shot, shot)) {
        square = 0;
        start_match();
    }
    return clock_now() - began;
}

static micros visit(void)
{
    micros began = clock_now();
    struct link link = connect_raw();
    assert_starts(request(&link, "NEW robots"), "OK new");
    link_close(&link);
    return clock_now() - began;
}

static int shortest_first(const void *one, const void *other)
{
    return (*(const micros *)one > *(const micros *)other) -
           (*(const micros *)one < *(const micros *)other);
}

static void measure(const char *name, micros (*step)(void), micros end)
{
    static micros waits[WAIT_LIMIT];
    size_t count = 0;
    do {
        usleep(REST);
        waits[count++] = step();
    } while (clock_now() < end && count < WAIT_LIMIT);
    qsort(waits, count, sizeof *waits, shortest_first);
    printf("%s: p50_ms=%" PRId64 " p99_ms=%" PRId64 " max_ms=%" PRId64 "  ", name,
           waits[count / 2] / MILLISECOND, waits[count * 99 / 100] / MILLISECOND,
           waits[count - 1] / MILLISECOND);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 6);
    gridfired.address =
        (struct address){.host = "127.0.0.1", .port = (int)strtol(argv[1], NULL, 10)};
    int count = (int)strtol(argv[2], NULL, 10);
    struct rlimit files;
    REQUIRE(count <= FLOOD_LIMIT && getrlimit(RLIMIT_NOFILE, &files) == 0);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    for (int i = 0; i < count; i++)
        prepare(&flood[i], (int)strtol(argv[3], NULL, 10), argv[4]);
    players[0] = connect_script();
    players[1] = connect_script();
    start_match();
    micros start = clock_now();
    if (fork() == 0)
        be_the_flood(count, argv[5], start + 2 * PHASE);
    measure("players", play_round, start + PHASE);
    measure("newcomers", visit, start + 2 * PHASE);
    int status = 0;
    REQUIRE(wait(&status) > 0 && status == 0);
    printf("\n");
    return EXIT_SUCCESS;
}
