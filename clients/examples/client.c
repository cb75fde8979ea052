/* Plays one game of Battleship, by firing wherever the server's HINT says.
 *
 *     cc -o client client.c $(pkg-config --cflags --libs gridfire)
 *     gridfire with -- ./client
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

int main(void)
{
    struct gridfire *server = gridfire_new(NULL);
    if (!server)
        errx(1, "out of memory");

    need_ok(gridfire_command(server, "NEW battleship opponent=hunter"));
    const struct gridfire_reply *reply = need_ok(gridfire_command(server, "PLACE random"));

    while (strcmp(gridfire_get(reply, "state"), "playing") == 0) {
        const struct gridfire_reply *hint = need_ok(gridfire_command(server, "HINT"));
        reply = need_ok(gridfire_command(server, "FIRE %s", gridfire_get(hint, "cell")));
        printf("%s: %s\n", gridfire_get(reply, "cell"), reply->word);
    }

    printf("%s after %lld shots\n", gridfire_get(reply, "state"), gridfire_number(reply, "shots"));
    gridfire_free(server);
    return 0;
}
