/* --again: runs one logged game once more. A bot seeds itself once, when its process starts, so
 * what it does in a game depends on all that the process played before. The log says which games
 * those were, and they are played first. The log itself is only read. */
#include "clients/arena/playing.h"
#include "clients/common/connection.h"
#include "clients/common/printable.h"
#include "clients/common/whole_file.h"
#include "clients/view/view.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

/* The logged games of one bot, by their numbers. Each is a line of the log, or NULL. */
struct logged_games {
    int bot;
    int wanted;
    json_t **lines;
};

/* Reads "GAME" or "GAME:BOT", where BOT is a place in the list, from 1. */
static struct logged_games read_choice(const struct tournament *tournament, const char *which)
{
    struct text rest = text_of(which);
    uint64_t game = 0;
    uint64_t place = 1;
    if (!text_to_number(text_take_until(&rest, ':'), &game) ||
        (rest.length > 0 && !text_to_number(rest, &place)) || game < 1 || place < 1 ||
        game > (uint64_t)tournament->games || place > (uint64_t)tournament->bot_count)
        errx(EXIT_USAGE, "--again takes a game from 1 to %d, then ':' and a bot from 1 to %d",
             tournament->games, tournament->bot_count);
    struct logged_games games = {(int)place - 1, (int)game,
                                 calloc((size_t)game + 1, sizeof(json_t *))};
    if (!games.lines)
        err(EXIT_USAGE, "cannot hold the log");
    return games;
}

/* Copies of one bot have the same name, so a line with the right index is preferred. */
static void read_log(struct logged_games *games, const char *path, const char *name)
{
    struct buffer file = {0};
    if (!whole_file_read(path, INT32_MAX, &file))
        err(EXIT_USAGE, "cannot read %s", path);
    json_t *own_name = json_of_text(text_of(name));
    struct text rest = text_without_bom(buffer_text(&file));
    for (json_t *line; (line = json_take(&rest)); json_decref(line)) {
        int number = 0;
        int index = -1;
        json_get_count(line, "index", BOT_LIMIT, &index);
        if (!json_equal(json_object_get(line, "bot"), own_name) ||
            !json_get_count(line, "number", games->wanted, &number) ||
            (games->lines[number] && index != games->bot))
            continue;
        json_decref(games->lines[number]);
        games->lines[number] = json_incref(line);
    }
    json_decref(own_name);
    buffer_free(&file);
    if (games->lines[games->wanted])
        return;
    printable_warn("%s has no game %d of %s; a game is not logged if its bot did not start", path,
                   games->wanted, name);
    exit(EXIT_USAGE);
}

static bool agree_on(const json_t *one, const json_t *other, const char *key)
{
    const json_t *value = json_object_get(one, key);
    return value ? json_equal(value, json_object_get(other, key)) : !json_object_get(other, key);
}

/* Drops the games of other processes, and returns how many came before the one that is wanted. A
 * failure ends a process, which is all that can be told from a log with no `bot_seed`. */
static int keep_one_process(struct logged_games *games)
{
    const json_t *last = games->lines[games->wanted];
    bool has_ended = false;
    int count = 0;
    for (int number = games->wanted - 1; number >= 0; number--) {
        json_t *line = games->lines[number];
        bool is_same =
            line && agree_on(line, last, "bot_seed") && agree_on(line, last, "series_seed");
        has_ended |= is_same && json_is_string(json_object_get(line, "failure"));
        if (is_same && !has_ended) {
            count++;
        } else {
            json_decref(line);
            games->lines[number] = NULL;
        }
    }
    return count;
}

static bool went_as_logged(const struct side_result *side, const json_t *line)
{
    json_t *moves = json_array();
    for (struct text rest = buffer_text(&side->moves); rest.length > 0;)
        json_array_append_new(moves, json_of_text(text_take_until(&rest, '\n')));
    bool is_same = json_equal(moves, json_object_get(line, "moves")) &&
                   json_is_string(json_object_get(line, "failure")) == (side->failure != NULL);
    json_decref(moves);
    return is_same;
}

/* Returns false if the game could not be played to its end. */
static bool play(struct arena_seat *seat, struct fixture *game, const json_t *line)
{
    const char *problem = NULL;
    if (!logged_game_seeds(line, &game->seed, &game->series_seed))
        problem = "a game in the log has no seed";
    else
        seat_begin(seat, game, 0);
    while (!problem && seat->phase != SEAT_IDLE && !host_interruption()) {
        if (!seat_advance(seat))
            host_wait(&seat->run->host);
        problem = seats_problem(seat, 1);
    }
    if (problem)
        printable_warn("%s", problem);
    return !problem && !host_interruption();
}

static int tell(const struct tournament *tournament, const struct fixture *game, int before,
                int first_other)
{
    const struct side_result *side = &game->sides[0];
    char shown[FAILURE_LIMIT];
    printable_copy(shown, sizeof shown, text_of(tournament->bots[side->bot].name));
    printf("Game %d of %s", game->number, shown);
    if (before > 0)
        printf(", after the %d that its process had played before it", before);
    puts(":");
    printable_copy(shown, sizeof shown, text_of(side->failure ? side->failure : ""));
    if (side->failure)
        printf("  FAILED after %d shots: %s\n", side->shots, shown);
    else
        printf("  %s in %d shots\n", result_name(side->result), side->shots);
    if (first_other == 0)
        puts("Every move was the one in the log.");
    else
        printf(
            "Game %d was the first to go otherwise than in the log. The bot has changed, or has\n"
            "randomness that does not come from $GRIDFIRE_BOT_SEED.\n",
            first_other);
    return side->failure ? EXIT_REFUSED : EXIT_SUCCESS;
}

int run_game_again(struct arena_run *run, const char *path, const char *which)
{
    const struct tournament *tournament = run->tournament;
    if (!path || tournament->duel)
        errx(EXIT_USAGE, "--again needs the --log of a run without --duel");
    struct logged_games games = read_choice(tournament, which);
    read_log(&games, path, tournament->bots[games.bot].name);
    int before = keep_one_process(&games);
    struct arena_seat seat = {.run = run};
    int code = EXIT_NO_SERVER;
    int first_other = 0;
    bool goes_on = true;
    host_open(&run->host);
    for (int number = 1; number <= games.wanted; number++) {
        json_t *line = games.lines[number];
        struct fixture game = {.number = number, .sides = {{.bot = games.bot}, {.bot = games.bot}}};
        goes_on = goes_on && (!line || play(&seat, &game, line));
        if (goes_on && line && first_other == 0 && !went_as_logged(&game.sides[0], line))
            first_other = number;
        if (goes_on && number == games.wanted)
            code = tell(tournament, &game, before, first_other);
        fixture_free(&game);
        json_decref(line);
    }
    running_bot_close(seat.bot, INTERRUPTED_GRACE);
    host_close(&run->host);
    free(games.lines);
    return code;
}
