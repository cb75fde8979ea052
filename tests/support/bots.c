#include "tests/support/bots.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

int enter_new_folder(void **state)
{
    (void)state;
    static int made;
    const char *folder = scratch_path(format("bots%d", made++));
    return mkdir(folder, 0755) == 0 ? chdir(folder) : -1;
}

void write_program(const char *path, const char *content)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        mkdir(format("%.*s", (int)(slash - path), path), 0755);
    write_file(path, content);
    REQUIRE(chmod(path, 0755) == 0);
}

struct bot_setup *prepare_bots(const char *const *commands, const char *const *outputs,
                               bool sandbox)
{
    static struct bot_setup setups[8];
    static int count;
    while (count > 0)
        bot_setup_free(&setups[--count]);
    for (; commands[count]; count++)
        setups[count] = (struct bot_setup){
            .command = commands[count], .limits.sandbox = sandbox, .stderr_file = -1};
    bot_setups_prepare(setups, count, outputs ? outputs : (const char *const[]){NULL});
    return setups;
}

static const char *read_until(const struct bot_process *process, char last)
{
    char text[4096];
    size_t length = 0;
    struct pollfd output = {.fd = process->output, .events = POLLIN};
    for (; length < sizeof text; length++) {
        REQUIRE(poll(&output, 1, BOT_PATIENCE / MILLISECOND) == 1);
        if (read(process->output, text + length, 1) != 1 || text[length] == last)
            break;
    }
    return format("%.*s", (int)length, text);
}

const char *line_from_bot(const struct bot_process *process)
{
    return read_until(process, '\n');
}

const char *output_of_bot(const struct bot_process *process)
{
    return read_until(process, '\0');
}

const char *run_bot_to_end(const struct bot_setup *setup, int code)
{
    struct bot_process process;
    REQUIRE(bot_process_start(&process, setup, UINT32_MAX));
    const char *output = output_of_bot(&process);
    assert_int_equal(bot_process_stop(&process, BOT_PATIENCE), code);
    return output;
}
