/* Plays one game of Battleship, by firing wherever the server's HINT says.
 *
 *     cc -o client client.c $(pkg-config --cflags --libs gridfire)
 *     gridfire with --faults all -- ./client [seed=N]
 *
 * It finds the server by GRIDFIRE_HOST and GRIDFIRE_PORT, or by GRIDFIRE_UNIX. */
#include <gridfire.h>

#include <err.h>
#include <stdio.h>
#include <string.h>

static const struct gridfire_reply *need_ok(const struct gridfire_reply *reply)
{
    if (reply->status != GRIDFIRE_OK)
        errx(1, "%s", reply->sentence);
    return reply;
}

int main(int argc, char **argv)
{
    /* With `reconnect`, gridfire_insist gets over a dropped link as well as a busy server. */
    struct gridfire *server = gridfire_new(&(struct gridfire_options){.reconnect = true});
    if (!server)
        errx(1, "out of memory");

    need_ok(gridfire_insist(server, "NEW battleship opponent=hunter %s", argc > 1 ? argv[1] : ""));
    const struct gridfire_reply *reply = need_ok(gridfire_insist(server, "PLACE random"));

    /* With its number, a shot is played only once, however often it is sent. */
    for (int shot = 1; strcmp(gridfire_get(reply, "state"), "playing") == 0; shot++) {
        const char *cell = gridfire_get(need_ok(gridfire_insist(server, "HINT")), "cell");
        reply = need_ok(gridfire_insist(server, "FIRE %s shot=%d", cell, shot));
        printf("%s: %s\n", gridfire_get(reply, "cell"), reply->word);
    }

    printf("%s after %lld shots\n", gridfire_get(reply, "state"), gridfire_number(reply, "shots"));
    gridfire_free(server);
    return 0;
}
