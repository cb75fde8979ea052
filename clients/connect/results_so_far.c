#include "clients/connect/results_so_far.h"

#include "protocol/base/base.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <stdio.h>
#include <unistd.h>

static void print_name(const struct remote_game *game, const char *key)
{
    struct name value;
    if (text_to_name(answer_value(buffer_text(&game->opening), key), &value))
        printf(" %s=%s", key, value.text);
}

void results_so_far_add(struct results_so_far *results, const struct remote_game *game)
{
    if (game->state == REMOTE_GONE) {
        warnx("the server no longer has the game that was running; it does not count");
        return;
    }
    results->games++;
    results->by_state[game->state]++;
    snprintf(results->total, sizeof results->total,
             "total games=%llu wins=%llu draws=%llu losses=%llu\n", results->games,
             results->by_state[REMOTE_WON], results->by_state[REMOTE_DRAW],
             results->by_state[REMOTE_LOST]);
    printf("game=%llu result=%s shots=%llu", results->games, remote_game_state_word(game),
           (unsigned long long)game->shots);
    print_name(game, "opponent");
    print_name(game, "match");
    print_name(game, "against");
    if (putchar('\n') == EOF || fflush(stdout) != 0)
        err(EXIT_USAGE, "cannot write the results");
}

bool results_so_far_print_total(const struct results_so_far *results)
{
    const char *line =
        results->games > 0 ? results->total : "total games=0 wins=0 draws=0 losses=0\n";
    return write(STDOUT_FILENO, line, strlen(line)) > 0;
}
