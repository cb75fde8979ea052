/* A build: one shell command, under the supervisor and in the sandbox that a bot has. */
#include "clients/host/internal.h"

#include <err.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

/* host_now must be read this often, or it takes the wait for a pause. */
enum { WAIT_MILLISECONDS = 20 };

enum { FIRST_LINES = 40, LAST_LINES = 15 };

void build_start(struct build *build, const char *command, const char *folder, const char *product,
                 struct bot_limits limits, const char *const *hidden)
{
    struct file_path line = path_format("exec </dev/null 2>&1; %s", command);
    build->setup = (struct bot_setup){.command = line.text,
                                      .given_folder = folder,
                                      .product = product,
                                      .limits = limits,
                                      .stderr_file = -1,
                                      .fails_alone = true};
    bot_setups_prepare(&build->setup, 1, hidden);
    if (!bot_process_start(&build->process, &build->setup, 0))
        err(EXIT_USAGE, "cannot start a build");
    build->deadline = host_now() + limits.timeout;
    /* The supervisor has its own copy of these, and the caller need not keep them. */
    build->setup.command = build->setup.given_folder = build->setup.product = NULL;
}

static void take_output(struct build *build)
{
    char block[1 << 16];
    for (ssize_t count; build->output.length <= BUILD_OUTPUT_LIMIT &&
                        (count = read(build->process.output, block, sizeof block)) > 0;)
        buffer_append(&build->output, block, (size_t)count);
}

#define SAY(build, ...) snprintf((build)->failure, sizeof(build)->failure, __VA_ARGS__)

static void explain(struct build *build)
{
    const struct bot_limits *limits = &build->setup.limits;
    if (build->setup.fault[0] != '\0')
        SAY(build, "could not start: %.400s", build->setup.fault);
    else if (build->code == BOT_OVER_MEMORY)
        SAY(build, "used over %d MB of memory", limits->memory_mb);
    else if (build->code == BOT_OVER_PROCESSES)
        SAY(build, "ran over %d processes", MOST_BOT_PROCESSES);
    else if (build->code == BOT_PRODUCT_NOT_KEPT)
        SAY(build, "made files that could not be kept: too many, too large, or the disk is full");
    else if (build->output.length > BUILD_OUTPUT_LIMIT)
        SAY(build, "printed over %d MiB", BUILD_OUTPUT_LIMIT >> 20);
    else if (build->code == BOT_WAS_STOPPED)
        SAY(build, "took over %g s", seconds_of(limits->timeout));
    else if (build->code != 0)
        SAY(build, "exited with %d", build->code);
}

static bool has_ended(struct build *build)
{
    bool is_over = bot_process_has_ended(&build->process);
    take_output(build);
    if (!is_over && build->output.length <= BUILD_OUTPUT_LIMIT && host_now() < build->deadline)
        return false;
    build->code = bot_process_stop(&build->process, 0);
    explain(build);
    return true;
}

struct build *builds_wait(struct build *builds, int count)
{
    for (;;) {
        const struct build *running = NULL;
        for (struct build *build = builds; build < builds + count; build++) {
            if (build->process.supervisor == 0)
                continue;
            if (has_ended(build))
                return build;
            running = build;
        }
        if (!running)
            return NULL;
        poll(&(struct pollfd){running->process.orders, POLLIN, 0}, 1, WAIT_MILLISECONDS);
    }
}

/* A compiler's first error matters most, and make's verdict comes last. */
void build_show_output(struct buffer *out, const struct build *build)
{
    struct tail first = {0};
    struct tail last = {0};
    struct text rest = buffer_text(&build->output);
    for (int lines = 0; lines < FIRST_LINES && rest.length > 0; lines++) {
        struct text after = rest;
        text_take_until(&after, '\n');
        struct text line = {rest.start, rest.length - after.length};
        if (first.total + line.length > TAIL_LIMIT)
            break;
        tail_add(&first, line);
        rest = after;
    }
    tail_add(&last, rest);
    tail_show(out, &first, FIRST_LINES);
    tail_show(out, &last, LAST_LINES);
}

void build_free(struct build *build)
{
    bot_setup_free(&build->setup);
    buffer_free(&build->output);
    *build = (struct build){0};
}
