#include "clients/arena/game_log.h"

#include "clients/arena/log_line.h"

#include <errno.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define GIVE_UP(log, ...) (snprintf((log)->problem, sizeof(log)->problem, __VA_ARGS__), false)

struct reading {
    struct tournament *tournament;
    json_t *header;
    struct buffer opening; /* the header, as the arena writes it */
    struct text file;
    struct text rest;
    size_t keep;      /* up to the end of the last whole duel */
    const char *torn; /* where a line starts that is not whole */
};

bool game_log_add(struct game_log *log, const struct tournament *tournament,
                  const struct match *match)
{
    if (!log->file)
        return true;
    struct buffer line = {0};
    json_add_line(&line, log_line_of(tournament, match));
    bool written = !line.failed && fwrite(line.bytes, line.length, 1, log->file) == 1 &&
                   fflush(log->file) == 0;
    buffer_free(&line);
    return written || GIVE_UP(log, "cannot write the log: %s", strerror(errno));
}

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
        text_skip_byte_order_mark(rest);
    while (take_line_end(rest));
    return rest->length > 0;
}

/* What is not JSON is cut off only if it is surely a torn line of this log: it starts as the
 * arena's lines do, or, as a tool may have rewritten those, it is an object after a whole duel. */
static bool is_torn_line(const struct reading *reading, struct text line)
{
    if (reading->keep > 0 && text_peek(line) == '{')
        return true;
    size_t length = reading->opening.length - strlen("}\n");
    return memcmp(line.start, reading->opening.bytes,
                  line.length < length ? line.length : length) == 0;
}

/* The file is read as a series of JSON values, so a game may be spread over lines. */
static bool read_game(struct game_log *log, struct reading *reading)
{
    const char *start = reading->rest.start;
    bool duel = reading->tournament->duel;
    json_t *line = json_take(&reading->rest);
    bool belongs = line ? log_line_belongs(line, reading->header)
                        : is_torn_line(reading, text_trim(text_take_line(&reading->rest)));
    bool whole = belongs && duel && log_line_restore(line, reading->tournament);
    json_decref(line);
    if (reading->torn)
        return GIVE_UP(log, "line %zu is damaged; remove it to go on",
                       line_number(reading->file, reading->torn));
    if (!belongs)
        return GIVE_UP(
            log, "line %zu is not from %s; name another file", line_number(reading->file, start),
            duel ? "a tournament of these bots, in this order" : "an arena run without --duel");
    take_line_end(&reading->rest);
    if (whole)
        reading->keep = reading->file.length - reading->rest.length;
    else if (duel)
        reading->torn = start;
    return true;
}

/* Sets `keep` to the part of the file that ends with its last whole duel. */
static bool read_games(struct game_log *log, struct tournament *tournament, struct text file,
                       size_t *keep)
{
    struct reading reading = {tournament, log_line_header(tournament), .file = file, .rest = file};
    json_add_line(&reading.opening, json_incref(reading.header));
    bool fits = !reading.opening.failed || GIVE_UP(log, "%s", strerror(ENOMEM));
    while (fits && skip_blank_lines(&reading.rest))
        fits = read_game(log, &reading);
    *keep = reading.keep;
    json_decref(reading.header);
    buffer_free(&reading.opening);
    return fits;
}

/* An editor may have left the last line without its newline. */
static bool cut_after(struct game_log *log, struct text kept)
{
    bool unended = kept.length > 0 && kept.start[kept.length - 1] != '\n';
    if (ftruncate(fileno(log->file), (off_t)kept.length) != 0 ||
        (unended && (fputc('\n', log->file) == EOF || fflush(log->file) != 0)))
        return GIVE_UP(log, "%s", strerror(errno));
    return true;
}

static bool read_back(struct game_log *log, struct tournament *tournament)
{
    struct stat file;
    if (fstat(fileno(log->file), &file) != 0)
        return GIVE_UP(log, "%s", strerror(errno));
    size_t size = (size_t)file.st_size;
    if (size == 0)
        return true;
    char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fileno(log->file), 0);
    if (bytes == MAP_FAILED)
        return GIVE_UP(log, "%s", strerror(errno));
    size_t keep;
    bool usable = read_games(log, tournament, (struct text){bytes, size}, &keep) &&
                  cut_after(log, (struct text){bytes, keep});
    munmap(bytes, size);
    return usable;
}

bool game_log_open(struct game_log *log, const char *path, struct tournament *tournament)
{
    struct stat file;
    bool is_stream = stat(path, &file) == 0 && !S_ISREG(file.st_mode);
    log->file = fopen(path, is_stream ? "ae" : "a+e");
    if (!log->file)
        return GIVE_UP(log, "%s", strerror(errno));
    if (is_stream)
        return true;
    if (flock(fileno(log->file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return GIVE_UP(log, "another arena is writing to it");
    return read_back(log, tournament);
}

void game_log_close(struct game_log *log)
{
    if (log->file)
        fclose(log->file);
}
