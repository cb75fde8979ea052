/* How long each command of a large league holds the loop. It fills the file through real commands,
 * with no socket, and then leaves it as kill -9 would.
 * Usage: league_stalls DATA_FILE PLAYERS_FILE MATCHES */
#include "server/store/internal.h"
#include "tests/support/leagues.h"

#include <sys/stat.h>
#include <unistd.h>

enum { PLAYERS = 200, ONLOOKERS = 1000, SAMPLES = 200, SQUARES = 100 };

enum work {
    STANDINGS,
    NEWEST,
    DEEP,
    OWN,
    WATCH,
    LOGIN,
    NEW,
    PAIRING,
    ADMIN,
    COMMIT,
    ENDS,
    WORK_COUNT
};

static const char *const titles[WORK_COUNT] = {
    [STANDINGS] = "STANDINGS after a result",   [NEWEST] = "MATCHES limit=1000, newest",
    [DEEP] = "MATCHES limit=1000, a deep page", [OWN] = "the same, with name=",
    [WATCH] = "WATCH of an old match",          [LOGIN] = "LOGIN",
    [NEW] = "NEW battleship league=",           [PAIRING] = "pairing 200 after a pause",
    [ADMIN] = "ADMIN connections limit=1000",   [COMMIT] = "a commit of 100 starts",
    [ENDS] = "a commit of 99 results"};

struct moment {
    micros wall;
    micros processor;
};

static struct samples {
    micros wall[SAMPLES];
    micros processor[SAMPLES];
} samples[WORK_COUNT];

static int sample;
static struct session *players[PLAYERS];
static struct session *boss;

static struct moment moment_now(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (struct moment){clock_now(), used.tv_sec * SECOND + used.tv_nsec / 1000};
}

static micros longer(micros one, micros other)
{
    return one > other ? one : other;
}

/* A sample is the longest of all that it has of that work. */
static void note(enum work work, struct moment began)
{
    struct moment now = moment_now();
    struct samples *of = &samples[work];
    of->wall[sample] = longer(of->wall[sample], now.wall - began.wall);
    of->processor[sample] = longer(of->processor[sample], now.processor - began.processor);
}

static void time_command(enum work work, struct session *session, const char *line,
                         const char *expected)
{
    struct moment began = moment_now();
    commands_run(session, text_of(line));
    note(work, began);
    assert_contains(heard(session), expected);
}

static void time_commit(enum work work)
{
    struct moment began = moment_now();
    REQUIRE(referee_commit(&referee));
    note(work, began);
}

static void open_league(const char *data_path, const char *players_path)
{
    FILE *file = fopen(players_path, "w");
    REQUIRE(file && fchmod(fileno(file), 0600) == 0);
    fputs("boss boss-key admin\n", file);
    for (int i = 0; i < PLAYERS; i++)
        fprintf(file, "player%d player%d-key\n", i, i);
    REQUIRE(fclose(file) == 0);
    open_referee((struct referee_settings){
        .data_path = data_path, .players_path = players_path, .archive_limit = 100000});
    boss = log_in("boss");
    for (int i = 0; i < PLAYERS; i++)
        players[i] = log_in(format("player%d", i));
    for (int i = 0; i < ONLOOKERS; i++)
        join();
}

static void run(struct session *session, const char *line)
{
    commands_run(session, text_of(line));
    session->reply.out.length = 0;
}

/* So that the ratings differ, a player with a higher number gives up more often. */
static void play_match(struct session *first, struct rng *rng, bool may_resign)
{
    static char shots[SQUARES][16];
    struct session *second =
        OWNER_OF(other_seat(first->player.seat)->holder, struct session, player);
    run(first, "PLACE random");
    run(second, "PLACE random");
    for (int square = 0; session_has_running_game(first); square++) {
        if (shots[square][0] == '\0')
            snprintf(shots[square], sizeof shots[square], "FIRE %s", classic_cell(square));
        run(first, shots[square]);
        run(second, shots[square]);
        if (may_resign && square == 50)
            run(rng_next(rng) % (first->number + second->number) < first->number ? first : second,
                "RESIGN");
    }
}

static void play_matches(struct rng *rng)
{
    for (int i = 0; i < PLAYERS; i++) {
        if (session_has_running_game(players[i]))
            play_match(players[i], rng, true);
    }
}

static void fill(uint64_t matches, struct rng *rng)
{
    while (referee.leagues.last_number < matches) {
        for (int i = 0; i < PLAYERS; i++) {
            if (!players[i]->player.waiter)
                run(players[i], "NEW battleship league=cup");
        }
        pass_time(SECOND);
        play_matches(rng);
        REQUIRE(referee_commit(&referee));
    }
}

static void time_start(void)
{
    ask(boss, "ADMIN pause cup");
    for (int i = 0; i < PLAYERS; i++) {
        if (!players[i]->player.waiter)
            time_command(NEW, players[i], "NEW battleship league=cup", "");
    }
    pass_time(5 * SECOND);
    ask(boss, "ADMIN resume cup");
    struct moment began = moment_now();
    commands_tick(&referee);
    note(PAIRING, began);
    for (int i = 0; i < PLAYERS; i++)
        assert_starts(heard(players[i]), "OK new");
    time_commit(COMMIT);
}

static void time_questions(struct rng *rng)
{
    unsigned old = 1 + (unsigned)(rng_next(rng) % (referee.leagues.last_number / 2));
    struct session *reader = join();
    play_match(players[0], rng, false);
    time_command(STANDINGS, reader, "STANDINGS cup", "OK standings count=200 ");
    time_command(NEWEST, reader, "MATCHES cup limit=1000", "OK matches count=1000 ");
    time_command(DEEP, reader, format("MATCHES cup limit=1000 before=%u", old + 1000),
                 "OK matches count=1000 ");
    time_command(OWN, reader, format("MATCHES cup name=player199 limit=1000 before=%u", old + 1000),
                 "OK matches ");
    time_command(WATCH, reader, format("WATCH %u", old), "state=over");
    time_command(LOGIN, reader, "LOGIN player199 player199-key", "OK login");
    time_command(ADMIN, boss, "ADMIN connections limit=1000", "OK connections count=1000 ");
    session_end(reader);
}

static int shortest_first(const void *one, const void *other)
{
    return (*(const micros *)one > *(const micros *)other) -
           (*(const micros *)one < *(const micros *)other);
}

static void print_times(micros *times)
{
    qsort(times, SAMPLES, sizeof *times, shortest_first);
    micros median = times[SAMPLES / 2];
    printf(" %11.2f %8.2f", (double)median / MILLISECOND, (double)times[SAMPLES - 1] / MILLISECOND);
}

static void print_samples(void)
{
    printf("  %-32s %11s %8s %11s %8s\n", "ms", "CPU: median", "longest", "wall: median",
           "longest");
    for (enum work work = 0; work < WORK_COUNT; work++) {
        printf("  %-32s", titles[work]);
        print_times(samples[work].processor);
        print_times(samples[work].wall);
        printf("\n");
    }
}

static void print_size(void)
{
    int bytes = 0;
    int rounds = 0;
    REQUIRE(sql_ask_number(referee.saver.store,
                           "SELECT sum(pgsize) / (SELECT count(*) FROM matches) FROM dbstat "
                           "WHERE name IN ('matches', 'matches_by_league', 'replays')",
                           &bytes));
    REQUIRE(sql_ask_number(referee.saver.store, "SELECT round(avg(shots)) FROM matches", &rounds));
    printf("  the file has %d bytes for a match of %d rounds\n", bytes, rounds);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 4);
    struct rng rng = rng_start(1, STREAM_HINTS);
    open_league(argv[1], argv[2]);
    fill(strtoull(argv[3], NULL, 10), &rng);
    for (sample = 0; sample < SAMPLES; sample++) {
        time_start();
        time_questions(&rng);
        play_matches(&rng);
        time_commit(ENDS);
    }
    print_samples();
    print_size();
    fflush(stdout);
    _exit(EXIT_SUCCESS);
}
