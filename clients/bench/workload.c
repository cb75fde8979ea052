#include "clients/bench/workload.h"

#include "protocol/games/battleship/battleship.h"

#include <err.h>
#include <stdio.h>

static const struct target targets[] = {
    {"gridfire", true, NULL, NULL, "E"},
    {"echo", false, NULL, NULL, ""},
    {"redis", false, NULL, "*2\r\n$4\r\nINCR\r\n$7\r\ncounter\r\n", "-"},
    {"memcached", false, "set counter 0 0 1\r\n0\r", "incr counter 1\r\n", "CENS"},
};

const struct target *target_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(name, targets[i].name) == 0)
            return &targets[i];
    }
    return NULL;
}

PRINTF_LIKE(2, 3) static void add(struct workload *workload, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(workload->commands[workload->length++], sizeof workload->commands[0], format,
              arguments);
    va_end(arguments);
}

void workload_init(struct workload *workload, const struct target *target, const char *options)
{
    *workload = (struct workload){.target = target};
    if (target->command) {
        add(workload, "%s", target->command);
        return;
    }
    add(workload, "NEW battleship%s\n", options);
    add(workload, "PLACE random\n");
    for (int shot = 0; shot < SHOTS_IN_A_GAME; shot++)
        add(workload, "FIRE %s\n",
            square_name(
                rules_square_numbered(&classic_rules, shot * 37 % rules_squares(&classic_rules)))
                .text);
}

bool workload_init_from(struct workload *workload, struct text commands)
{
    *workload = (struct workload){.target = target_find("gridfire")};
    while (commands.length > 0) {
        for (struct text line = text_take_line(&commands); line.length > 0;) {
            struct text command = text_without_comment(text_take_until(&line, ';'));
            if (command.length == 0)
                continue; /* it would get no reply */
            if (workload->length == CYCLE_LIMIT || command.length > COMMAND_LIMIT)
                return false;
            add(workload, "%.*s\n", (int)command.length, command.start);
        }
    }
    return workload->length > 0;
}

void workload_connect(const struct target *target, struct link *link, const struct address *address)
{
    bool ready = target->is_gridfire ? link_open_script(link, address) : link_open(link, address);
    if (ready && target->setup) {
        struct text reply;
        link_send(link, "%s", target->setup);
        ready = link_read(link, &reply, reply_milliseconds()) == LINK_LINE;
    }
    if (!ready)
        errx(EXIT_NO_SERVER, "%s", link->problem);
}
