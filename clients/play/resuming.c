#include "clients/play/resuming.h"

#include "clients/common/local_server.h"
#include "clients/common/shell_quote.h"
#include "protocol/base/base.h"
#include "protocol/strategy/strategy.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static void print_quoted(const char *before, const char *word)
{
    struct buffer quoted = {0};
    shell_quote(&quoted, word);
    printf("%s%.*s", before, (int)quoted.length, buffer_text(&quoted).start);
    buffer_free(&quoted);
}

/* Whether a shell takes the word `gridfire` for this program. After `make play` it may not. */
static bool is_on_path(const char *program)
{
    const char *folders = getenv("PATH");
    for (struct text rest = text_of(folders ? folders : ""); rest.length > 0;) {
        struct text folder = text_take_until(&rest, ':');
        char path[PATH_MAX];
        struct stat found, ours;
        snprintf(path, sizeof path, "%.*s/gridfire", (int)folder.length, folder.start);
        if (stat(path, &found) == 0)
            return stat(program, &ours) == 0 && file_is_same(&found, &ours);
    }
    return false;
}

static void print_command(const struct client *client, const char *opponents)
{
    const char *program = beside_this_program("gridfire");
    if (is_on_path(program))
        printf("  gridfire");
    else
        print_quoted("  ", program);
    printf(" play ");
    if (client->shares_server)
        printf("--local");
    else
        address_print_options(&client->connector.address);
    printf(" --resume %s", client->game.id);
    if (!name_is(&client->choices.player, ""))
        printf(" --name %s", client->choices.player.text);
    if (opponents)
        print_quoted(" --opponents ", opponents);
    putchar('\n');
}

void say_how_to_resume(const struct client *client, const char *opponents)
{
    const struct game_view *view = &client->game.view;
    micros time = client->game_ttl;
    if (view->in_room)
        time = earlier(time, view->clock_ends - clock_now());
    if (client->game.id[0] == '\0' || time <= 0)
        return;
    if (state_is_over(view->state)) {
        /* A guest's name opens no memory; only the id of a game does. */
        if (view->in_room || !name_is(&view->enemy, ADAPTIVE_NAME) ||
            name_is(&client->choices.player, "") || client_has_key(client) || time == NEVER)
            return;
        printf("To go on with what adaptive has learned of you, within %s:\n",
               time_span_of(time).text);
        print_command(client, opponents);
        return;
    }
    printf("Your game is not over%s. To go on", view->in_room ? ", and its clock is running" : "");
    if (time != NEVER)
        printf(" within %s", time_span_of(time).text);
    puts(":");
    print_command(client, opponents);
    if (client_has_key(client))
        puts("Log in as you did this time, with --key-file or $GRIDFIRE_KEY.");
}
