/* gridfire bench: one load generator for Gridfire and for the servers it is compared with. */
#include "clients/bench/load.h"
#include "clients/common/subcommands.h"
#include "protocol/base/base.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

/* ---- The figures ---- */

static micros percentile(const struct tally *tally, unsigned thousandths)
{
    uint64_t seen = 0;
    for (int bucket = 0; bucket < LATENCY_BUCKETS - 1; bucket++) {
        seen += tally->latencies[bucket];
        if (seen * 1000 >= tally->batches * thousandths)
            return bucket;
    }
    return tally->worst;
}

static double per_second(const struct tally *tally, uint64_t count)
{
    return (double)count * SECOND / (double)tally->elapsed;
}

/* One line of key=value words. */
static void tally_print(const struct tally *tally, bool with_tail)
{
    printf("commands=%" PRIu64 " per_second=%.0f p50_us=%" PRId64 " p99_us=%" PRId64
           " max_us=%" PRId64 " errors=%" PRIu64 " flood_per_second=%.0f rounds_per_second=%.0f",
           tally->commands, per_second(tally, tally->commands), percentile(tally, 500),
           percentile(tally, 990), tally->worst, tally->errors, per_second(tally, tally->flooded),
           per_second(tally, tally->shots / 2));
    if (with_tail)
        printf(" p999_us=%" PRId64, percentile(tally, 999));
    putchar('\n');
}

/* ---- The command ---- */

static const char usage[] =
    "Usage: gridfire bench [OPTION...]\n"
    "Puts a server of yours under load, and prints one line of figures. The load is\n"
    "NEW battleship, PLACE random and 40 shots, again and again.\n\n" ADDRESS_USAGE
    "  --connections N        (50)\n"
    "  --pipeline N           commands that each sends before it waits (1)\n"
    "  --seconds S            (2)\n"
    "  --rooms                each two connections play each other\n"
    "  --flood N              add connections that pipeline without pause (0)\n"
    "  --flood-opponent NAME  whom those play (the server's default)\n"
    "  --beside 'A;B;...'     add a connection that repeats those commands\n"
    "  --tail                 also print the 99.9th percentile\n"
    "  --leave-games N        instead, start N games and leave them on the server\n"
    "  --target NAME          gridfire, redis (INCR), memcached (incr) or echo\n";

static const struct option options[] = {
    COMMON_OPTIONS,
    {"connections", required_argument, NULL, 'c'},
    {"pipeline", required_argument, NULL, 'p'},
    {"seconds", required_argument, NULL, 's'},
    {"rooms", no_argument, NULL, 'r'},
    {"flood", required_argument, NULL, 'f'},
    {"flood-opponent", required_argument, NULL, 'o'},
    {"beside", required_argument, NULL, 'b'},
    {"tail", no_argument, NULL, 'T'},
    {"leave-games", required_argument, NULL, 'l'},
    {"target", required_argument, NULL, 't'},
    {0},
};

struct plan {
    struct load load;
    const struct target *target;
    char flood_options[64];
    uint64_t games_to_leave;
    bool with_tail;
};

static void add_beside(struct load *load, const char *commands)
{
    if (load->beside_count == BESIDE_LIMIT)
        errx(EXIT_USAGE, "--beside can be given %d times", BESIDE_LIMIT);
    if (!workload_init_from(&load->beside[load->beside_count++], text_of(commands)))
        errx(EXIT_USAGE, "--beside takes 1 to %d commands of up to %d bytes, with ; between them",
             CYCLE_LIMIT, COMMAND_LIMIT);
}

static void apply_option(struct plan *plan, int option)
{
    struct name name;
    switch (option) {
    case 'c':
        plan->load.connections = (int)flag_number("--connections", optarg, 1, 1000000);
        break;
    case 'p':
        plan->load.pipeline = (int)flag_number("--pipeline", optarg, 1, 100000);
        break;
    case 's':
        plan->load.duration = (micros)flag_number("--seconds", optarg, 1, 3600) * SECOND;
        break;
    case 'r':
        plan->load.in_rooms = true;
        break;
    case 'f':
        plan->load.flooders = (int)flag_number("--flood", optarg, 0, 1000);
        break;
    case 'o':
        if (!text_to_name(text_of(optarg), &name))
            errx(EXIT_USAGE, "--flood-opponent takes a name that OPPONENTS lists");
        snprintf(plan->flood_options, sizeof plan->flood_options, " opponent=%s", name.text);
        break;
    case 'b':
        add_beside(&plan->load, optarg);
        break;
    case 'T':
        plan->with_tail = true;
        break;
    case 'l':
        plan->games_to_leave = flag_number("--leave-games", optarg, 1, INT32_MAX);
        break;
    default:
        plan->target = target_find(optarg);
        if (!plan->target)
            errx(EXIT_USAGE, "--target takes gridfire, redis, memcached or echo");
    }
}

static void allow_many_descriptors(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

int bench_main(int argc, char **argv)
{
    static struct tally tally;
    struct plan plan = {.load = {.connections = 50, .pipeline = 1, .duration = 2 * SECOND},
                        .target = target_find("gridfire")};
    struct load *load = &plan.load;
    for (int option = 0; (option = next_option(argc, argv, options, usage, &load->address)) != -1;)
        apply_option(&plan, option);
    if (optind < argc)
        errx(EXIT_USAGE, "bench takes only options; --help lists them");
    if (load->in_rooms && load->connections % 2 != 0)
        errx(EXIT_USAGE, "--rooms needs an even number of --connections");
    if ((plan.games_to_leave > 0 || load->in_rooms || load->beside_count > 0) &&
        !plan.target->is_gridfire)
        errx(EXIT_USAGE, "only Gridfire has games; leave out --target");
    address_complete(&load->address);
    workload_init(&load->workload, plan.target, "");
    workload_init(&load->flood_workload, plan.target, plan.flood_options);
    allow_many_descriptors();
    if (plan.games_to_leave > 0)
        load_leave_games(load, plan.games_to_leave, &tally);
    else
        load_run(load, &tally);
    tally_print(&tally, plan.with_tail);
    return EXIT_SUCCESS;
}
