/* NEW forgets a connection's game, and only a close or a RESUME lets go of one. So several
 * connections start games, and one more takes each from them and drops it for the next. */
#include "clients/bench/load.h"
#include "protocol/wire/wire.h"

#include <err.h>

/* Each game is played for a while, so that it is as large as a real one. */
enum { MAKERS = 16, COMMANDS_IN_A_GAME = 22 };

static struct text await_reply(struct link *link, struct tally *tally)
{
    struct text line;
    if (link_read_answer(link, &line, reply_milliseconds()) != LINK_LINE)
        errx(EXIT_NO_SERVER, "%s", link->problem);
    if (answer_kind(line) != ANSWER_OK)
        errx(EXIT_REFUSED, "%.*s", (int)line.length, line.start);
    tally->commands++;
    return line;
}

static void leave_some(const struct load *load, struct link *makers, int count, struct link *taker,
                       struct tally *tally)
{
    micros start = clock_now();
    for (int i = 0; i < count; i++) {
        for (int step = 0; step < COMMANDS_IN_A_GAME; step++)
            buffer_add(&makers[i].out, load->workload.commands[step]);
        link_flush(&makers[i]);
    }
    for (int i = 0; i < count; i++) {
        struct text id = answer_value(await_reply(&makers[i], tally), "id");
        buffer_printf(&taker->out, "RESUME %.*s\n", (int)id.length, id.start);
        for (int step = 1; step < COMMANDS_IN_A_GAME; step++)
            await_reply(&makers[i], tally);
    }
    for (int i = 0; i < count; i++)
        await_reply(taker, tally);
    tally_batch(tally, clock_now() - start);
}

void load_leave_games(const struct load *load, uint64_t games, struct tally *tally)
{
    struct link links[MAKERS + 1];
    for (size_t i = 0; i < COUNT_OF(links); i++)
        workload_connect(load->workload.target, &links[i], &load->address);
    micros start = clock_now();
    for (uint64_t done = 0; done < games; done += MAKERS)
        leave_some(load, links, games - done < MAKERS ? (int)(games - done) : MAKERS,
                   &links[MAKERS], tally);
    tally->elapsed = clock_now() - start;
    for (size_t i = 0; i < COUNT_OF(links); i++)
        link_close(&links[i]);
}
