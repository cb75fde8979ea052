#include "clients/arena/resume.h"

#include "clients/arena/log_line.h"
#include "clients/common/utf8.h"
#include "protocol/base/flags.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#define GIVE_UP(reading, ...)                                                                      \
    (snprintf((reading)->out->problem, sizeof(reading)->out->problem, __VA_ARGS__), false)

struct reading {
    struct resumption *out;
    struct tournament *tournament;
    struct seeds *seeds;
    struct buffer opening; /* the start of a line, as the arena writes it */
    struct text file;
    struct text rest;
    bool *is_logged;      /* with --series: of each game on the schedule */
    bool has_other_seeds; /* the latest game within --games had, so those beyond it have too */
};

static size_t line_number(struct text file, const char *place)
{
    size_t number = 0;
    for (; file.length > 0 && file.start <= place; number++)
        text_take_line(&file);
    return number;
}

/* Consumes what is left of a line, if that is blank. */
static bool take_line_end(struct text *rest)
{
    text_skip_blanks(rest);
    bool carriage_return = text_take(rest, '\r');
    return text_take(rest, '\n') || carriage_return;
}

/* False at the end of the file. */
static bool skip_blank_lines(struct text *rest)
{
    do
        *rest = text_without_bom(*rest);
    while (take_line_end(rest));
    return rest->length > 0;
}

/* What is not JSON is cut off only if it is surely a torn line of this log: it starts as the
 * arena's lines do, or, as a tool may have rewritten those, it is an object after a whole game. */
static bool is_torn_line(const struct reading *reading, struct text line)
{
    if (reading->out->kept_count + reading->out->set_aside_count > 0 && text_peek(line) == '{')
        return true;
    size_t length = reading->opening.length - strlen("}\n");
    return memcmp(line.start, reading->opening.bytes,
                  line.length < length ? line.length : length) == 0;
}

/* An editor may have left the last line without its newline. */
static void add_line(struct buffer *lines, struct text line)
{
    buffer_append(lines, line.start, line.length);
    if (line.start[line.length - 1] != '\n')
        buffer_add(lines, "\n");
}

/* Whether the game stays in the log. One that is outdated still gives its seed. */
static bool stays(struct reading *reading, enum line_fit fit, const struct fixture *game)
{
    if (fit < LINE_OUTDATED)
        return false;
    if (game->number <= reading->tournament->games)
        reading->has_other_seeds = !seeds_adopt(reading->seeds, reading->tournament, game);
    if (reading->has_other_seeds)
        return false;
    for (int side = 0; side < 2; side++)
        reading->out->replays[game->sides[side].bot] |= fit == LINE_OUTDATED;
    return fit != LINE_OUTDATED;
}

static struct fixture *find_scheduled(const struct tournament *tournament,
                                      const struct fixture *game)
{
    struct pairing pairing = {game->sides[0].bot, game->sides[1].bot};
    return tournament_find(tournament, pairing, game->number);
}

/* Leaves in `game` what is to be freed. One beyond --games only stays in the log. */
static void restore(struct tournament *tournament, struct fixture *game)
{
    struct fixture *scheduled = find_scheduled(tournament, game);
    if (!scheduled)
        return;
    struct fixture replaced = *scheduled;
    *scheduled = *game;
    *game = replaced;
}

/* Copies of a bot share a name, so with fewer of them two lines may claim one game. */
static bool is_taken(const struct tournament *tournament, const struct fixture *game)
{
    const struct fixture *scheduled = find_scheduled(tournament, game);
    return !tournament->duel && scheduled && scheduled->logged;
}

/* A series cannot go on without the process that played its start. */
static bool is_of_broken_series(const struct reading *reading, const struct fixture *game)
{
    const struct tournament *tournament = reading->tournament;
    const struct fixture *scheduled = find_scheduled(tournament, game);
    if (!reading->is_logged || !scheduled)
        return false;
    ptrdiff_t first =
        scheduled - tournament->fixtures - tournament_place_in_series(tournament, game);
    return memchr(reading->is_logged + first, false, (size_t)tournament->series) != NULL;
}

static void sort_game(struct reading *reading, enum line_fit fit, struct fixture *game,
                      struct text line)
{
    struct resumption *out = reading->out;
    if (!stays(reading, fit, game) || is_taken(reading->tournament, game) ||
        is_of_broken_series(reading, game)) {
        add_line(&out->set_aside, line);
        out->set_aside_count++;
        return;
    }
    if (fit == LINE_MOVED)
        json_add_line(&out->kept, log_line_of(reading->tournament, game));
    else
        add_line(&out->kept, line);
    out->kept_count++;
    restore(reading->tournament, game);
}

static enum line_fit take_game(struct reading *reading, struct fixture *game)
{
    json_t *value = json_take(&reading->rest);
    if (!value)
        return is_torn_line(reading, text_trim(text_take_line(&reading->rest))) ? LINE_DAMAGED
                                                                                : LINE_FOREIGN;
    enum line_fit fit = log_line_read(value, reading->tournament, game);
    json_decref(value);
    take_line_end(&reading->rest);
    return fit;
}

static bool is_at_end(struct text rest)
{
    return !skip_blank_lines(&rest);
}

/* The file is read as a series of JSON values, so a game may be spread over lines. `after` is the
 * end of the one before. A solo run refuses no solo log, since release 1.0.0 did not. */
static bool read_game(struct reading *reading, const char *after)
{
    const char *start = reading->rest.start;
    bool duel = reading->tournament->duel;
    struct fixture game = {0};
    enum line_fit fit = take_game(reading, &game);
    bool is_torn = fit == LINE_DAMAGED && is_at_end(reading->rest);
    bool is_refused = fit == LINE_FOREIGN || (duel && fit == LINE_DAMAGED && !is_torn);
    if (!is_torn && !is_refused)
        sort_game(reading, fit, &game, (struct text){after, (size_t)(reading->rest.start - after)});
    fixture_free(&game);
    if (!is_refused)
        return true;
    if (fit == LINE_DAMAGED)
        return GIVE_UP(reading, "line %zu is damaged; remove it to go on",
                       line_number(reading->file, start));
    return GIVE_UP(
        reading, "line %zu is not from %s; name another file", line_number(reading->file, start),
        duel ? "a tournament of these bots, in this order" : "an arena run without --duel");
}

/* Which games of the schedule the file has. Its faults are left to the reading proper. */
static bool *find_logged(struct reading ahead)
{
    bool *is_logged = calloc((size_t)ahead.tournament->fixture_count, sizeof *is_logged);
    if (!is_logged)
        err(EXIT_USAGE, "cannot hold the log");
    while (!ahead.opening.failed && skip_blank_lines(&ahead.rest)) {
        struct fixture game = {0};
        const struct fixture *scheduled = take_game(&ahead, &game) >= LINE_CURRENT
                                              ? find_scheduled(ahead.tournament, &game)
                                              : NULL;
        if (scheduled)
            is_logged[scheduled - ahead.tournament->fixtures] = true;
        fixture_free(&game);
    }
    return is_logged;
}

bool resume_from(struct resumption *resumption, struct text file, struct tournament *tournament,
                 struct seeds *seeds)
{
    struct reading reading = {resumption, tournament, seeds, .file = file, .rest = file};
    json_add_line(&reading.opening, log_line_header(tournament));
    reading.is_logged = tournament->series > 0 ? find_logged(reading) : NULL;
    bool usable = true;
    for (const char *after = file.start;
         usable && !reading.opening.failed && skip_blank_lines(&reading.rest);
         after = reading.rest.start)
        usable = read_game(&reading, after);
    if (reading.opening.failed || resumption->kept.failed || resumption->set_aside.failed)
        usable = GIVE_UP(&reading, "it is too large to hold");
    buffer_free(&reading.opening);
    free(reading.is_logged);
    return usable;
}

void resumption_tell(const struct resumption *resumption, const struct tournament *tournament,
                     const char *old_path)
{
    struct buffer names = {0};
    for (int i = 0; i < tournament->bot_count; i++) {
        if (!resumption->replays[i])
            continue;
        buffer_add(&names, names.length > 0 ? ", " : "");
        utf8_add_printable(&names, tournament->bots[i].name);
    }
    if (resumption->kept_count > 0)
        warnx("going on from the log's %d games", resumption->kept_count);
    if (names.length > 0)
        warnx("a program or a limit has changed, so games are played again by %.*s",
              (int)names.length, names.bytes);
    if (resumption->set_aside_count > 0)
        warnx("moved %d games that are not of this run to %s", resumption->set_aside_count,
              old_path);
    buffer_free(&names);
}

void resumption_free(struct resumption *resumption)
{
    buffer_free(&resumption->kept);
    buffer_free(&resumption->set_aside);
}
