/* Going on from the log of an earlier run: which of its lines are games of this one, and which are
 * set aside. It opens no file. */
#include "clients/arena/internal.h"

#include "clients/common/printable.h"

#include <err.h>
#include <stdlib.h>
#include <sys/mman.h>

/* ---- Reading it ---- */

#define GIVE_UP(reading, ...)                                                                      \
    (snprintf((reading)->out->problem, sizeof(reading)->out->problem, __VA_ARGS__), false)

enum line_fate { LINE_IS_KEPT, LINE_IS_RENUMBERED, LINE_IS_SET_ASIDE };

struct logged_line {
    struct text text;
    enum line_fate fate;
    struct fixture *restored; /* It may be NULL. */
};

enum { LINES_IN_A_BATCH = 4096 };

/* Without this, all that has been read of a mapped file would count as this program's memory. */
static void release_pages(const struct resumption *resumption, int lines_read)
{
    if (resumption->is_mapped && lines_read % LINES_IN_A_BATCH == 0)
        madvise((void *)resumption->file.start, resumption->file.length, MADV_DONTNEED);
}

static int line_count(const struct resumption *resumption)
{
    return resumption->kept_count + resumption->set_aside_count;
}

struct reading {
    struct resumption *out;
    struct tournament *tournament;
    struct seeds *seeds;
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
    if (line_count(reading->out) > 0 && text_peek(line) == '{')
        return true;
    const char *opening =
        reading->tournament->duel ? "{\"kind\":\"duel\",\"bots\":[" : "{\"kind\":\"solo\"";
    size_t length = strlen(opening);
    return memcmp(line.start, opening, line.length < length ? line.length : length) == 0;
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

/* Leaves in `game` what is to be freed, and returns its place on the schedule. One beyond --games
 * has none, and only stays in the log. */
static struct fixture *restore(struct tournament *tournament, struct fixture *game)
{
    struct fixture *scheduled = find_scheduled(tournament, game);
    if (!scheduled)
        return NULL;
    buffer_free(&game->sides[0].moves);
    buffer_free(&game->sides[1].moves);
    struct fixture replaced = *scheduled;
    *scheduled = *game;
    *game = replaced;
    return scheduled;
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

static void note_line(struct resumption *out, struct logged_line line)
{
    int count = line_count(out);
    if (count % LINES_IN_A_BATCH == 0)
        out->lines = realloc(out->lines, ((size_t)count + LINES_IN_A_BATCH) * sizeof *out->lines);
    if (!out->lines)
        err(EXIT_USAGE, "cannot hold the log");
    out->lines[count] = line;
    out->whole_length += line.text.length;
    out->needs_rewriting |= line.fate != LINE_IS_KEPT;
    out->set_aside_count += line.fate == LINE_IS_SET_ASIDE;
    out->kept_count += line.fate != LINE_IS_SET_ASIDE;
    release_pages(out, count);
}

static void sort_game(struct reading *reading, enum line_fit fit, struct fixture *game,
                      struct text text)
{
    struct logged_line line = {text, fit == LINE_MOVED ? LINE_IS_RENUMBERED : LINE_IS_KEPT, NULL};
    game->logged_at = reading->out->whole_length;
    game->logged_length = (uint32_t)text.length;
    if (stays(reading, fit, game) && !is_taken(reading->tournament, game) &&
        !is_of_broken_series(reading, game))
        line.restored = restore(reading->tournament, game);
    else if (fit != LINE_DORMANT)
        line.fate = LINE_IS_SET_ASIDE;
    note_line(reading->out, line);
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
 * end of the one before. A solo run sets a damaged line aside, where a duel refuses the log. */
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
                       line_number(reading->out->file, start));
    return GIVE_UP(reading, "line %zu is not from %s; name another file",
                   line_number(reading->out->file, start),
                   duel ? "a tournament of these bots, in this order"
                        : "an arena run without --duel");
}

/* Which games of the schedule the file has. Its faults are left to the reading proper. */
static bool *find_logged(struct reading ahead)
{
    bool *is_logged = calloc((size_t)ahead.tournament->fixture_count, sizeof *is_logged);
    if (!is_logged)
        err(EXIT_USAGE, "cannot hold the log");
    for (int count = 0; skip_blank_lines(&ahead.rest); count++) {
        release_pages(ahead.out, count);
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

bool resume_from(struct resumption *resumption, struct seeds *seeds)
{
    struct reading reading = {resumption, resumption->tournament, seeds, .rest = resumption->file};
    reading.is_logged = reading.tournament->series > 0 ? find_logged(reading) : NULL;
    bool usable = true;
    for (const char *after = reading.rest.start; usable && skip_blank_lines(&reading.rest);
         after = reading.rest.start)
        usable = read_game(&reading, after);
    free(reading.is_logged);
    return usable;
}

/* ---- Writing its lines again ---- */

/* An editor may have left the last line without its newline. */
static void add_line(struct buffer *out, const struct logged_line *line,
                     const struct tournament *tournament)
{
    struct text text = line->text;
    if (line->fate != LINE_IS_RENUMBERED) {
        buffer_append(out, text.start, text.length);
        buffer_add(out, text.start[text.length - 1] == '\n' ? "" : "\n");
        return;
    }
    struct fixture game;
    skip_blank_lines(&text);
    json_t *value = json_take(&text);
    log_line_read(value, tournament, &game);
    json_decref(value);
    json_add_line(out, log_line_of(tournament, &game));
    fixture_free(&game);
}

static bool write_lines(FILE *file, const struct resumption *resumption, bool are_set_aside)
{
    struct buffer bytes = {0};
    uint64_t place = 0;
    bool is_written = true;
    for (int i = 0; is_written && i < line_count(resumption); i++) {
        const struct logged_line *line = &resumption->lines[i];
        release_pages(resumption, i);
        if ((line->fate == LINE_IS_SET_ASIDE) != are_set_aside)
            continue;
        bytes.length = 0;
        add_line(&bytes, line, resumption->tournament);
        is_written = !bytes.failed && fwrite(bytes.bytes, 1, bytes.length, file) == bytes.length;
        if (line->restored) {
            line->restored->logged_at = place;
            line->restored->logged_length = bytes.length;
        }
        place += bytes.length;
    }
    buffer_free(&bytes);
    return is_written;
}

bool resumption_write_set_aside(FILE *file, const struct resumption *resumption)
{
    return write_lines(file, resumption, true);
}

bool resumption_write_kept(FILE *file, void *context)
{
    return write_lines(file, context, false);
}

void resumption_tell(const struct resumption *resumption, const char *old_path)
{
    const struct tournament *tournament = resumption->tournament;
    struct buffer names = {0};
    for (int i = 0; i < tournament->bot_count; i++) {
        if (!resumption->replays[i])
            continue;
        buffer_add(&names, names.length > 0 ? ", " : "");
        printable_add(&names, text_of(tournament->bots[i].name));
    }
    if (resumption->kept_count > 0)
        warnx("going on from the log's %d games", resumption->kept_count);
    if (names.length > 0)
        warnx("a bot's folder or a limit has changed, so games are played again by %.*s",
              (int)names.length, names.bytes);
    if (resumption->set_aside_count > 0)
        warnx("moved %d games that are not of this run to %s", resumption->set_aside_count,
              old_path);
    buffer_free(&names);
}

void resumption_free(struct resumption *resumption)
{
    free(resumption->lines);
}
