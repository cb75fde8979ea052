#include "clients/arena/game_log.h"

#include "clients/arena/quoting.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define GIVE_UP(log, ...) (snprintf((log)->problem, sizeof(log)->problem, __VA_ARGS__), false)

static void describe_contest(struct buffer *out, const struct contest *contest)
{
    buffer_printf(out, "{\"kind\":\"%s\",", contest->duel ? "duel" : "solo");
    for (int i = 0; contest->duel && i < contest->entrant_count; i++) {
        buffer_add(out, i == 0 ? "\"bots\":[" : "");
        quote_json(out, text_of(contest->entrants[i].name));
        buffer_add(out, i == contest->entrant_count - 1 ? "]," : ",");
    }
}

static void describe_side(struct buffer *out, const struct contest *contest,
                          const struct performance *side)
{
    buffer_add(out, "\"bot\":");
    quote_json(out, text_of(contest->entrants[side->entrant].name));
    buffer_printf(out, ",\"index\":%d,\"result\":\"%s\",\"shots\":%d,\"failure\":", side->entrant,
                  verdict_name(side->verdict), side->shots);
    if (side->failure)
        quote_json(out, text_of(side->failure));
    else
        buffer_add(out, "null");
    buffer_add(out, ",\"moves\":[");
    for (struct text moves = buffer_text(&side->moves); moves.length > 0;) {
        quote_json(out, text_take_until(&moves, '\n'));
        buffer_add(out, moves.length > 0 ? "," : "");
    }
    buffer_add(out, "]}");
}

bool game_log_add(struct game_log *log, const struct contest *contest,
                  const struct fixture *fixture)
{
    if (!log->file)
        return true;
    struct buffer line = {0};
    describe_contest(&line, contest);
    buffer_printf(&line, "\"game\":\"%s\",\"number\":%d,\"seed\":%" PRIu64 ",",
                  contest_game(contest), fixture->number, fixture->seed);
    buffer_add(&line, contest->duel ? "\"sides\":[{" : "");
    describe_side(&line, contest, &fixture->sides[0]);
    if (contest->duel) {
        buffer_add(&line, ",{");
        describe_side(&line, contest, &fixture->sides[1]);
    }
    buffer_add(&line, contest->duel ? "]}\n" : "\n");
    bool written = !line.failed && fwrite(line.bytes, line.length, 1, log->file) == 1 &&
                   fflush(log->file) == 0;
    buffer_free(&line);
    return written || GIVE_UP(log, "cannot write the log: %s", strerror(errno));
}

/* A key with its quotes cannot occur inside a string, where each quote has a backslash. */
static bool skip_past(struct text *rest, const char *marker)
{
    const char *found = memmem(rest->start, rest->length, marker, strlen(marker));
    if (found)
        text_skip(rest, (size_t)(found - rest->start) + strlen(marker));
    return found != NULL;
}

static bool read_number(struct text *rest, const char *marker, uint64_t *number)
{
    return skip_past(rest, marker) && text_to_number(text_take_until(rest, ','), number);
}

static char *read_reason(struct text rest)
{
    char *reason = calloc(rest.length + 1, 1);
    for (size_t length = 0; reason && rest.length > 1 && text_peek(rest) != '"'; length++) {
        text_take(&rest, '\\');
        reason[length] = text_quote((struct text){rest.start, 1}).text[0];
        text_skip(&rest, 1);
    }
    return reason;
}

static bool read_side(struct text *rest, struct performance *side)
{
    uint64_t entrant;
    if (!read_number(rest, "\"index\":", &entrant) || entrant >= ENTRANT_LIMIT ||
        !skip_past(rest, "\"result\":\""))
        return false;
    side->entrant = (int)entrant;
    struct text result = text_take_until(rest, '"');
    while (side->verdict < VERDICT_COUNT && !text_is(result, verdict_name(side->verdict)))
        side->verdict++;
    if (side->verdict == VERDICT_FAILED && skip_past(rest, "\"failure\":\""))
        side->failure = read_reason(*rest);
    return side->verdict < VERDICT_COUNT && skip_past(rest, "\"moves\":[") && skip_past(rest, "]}");
}

/* A game beyond --games stays in the log, and is not counted. */
static bool restore(struct contest *contest, struct text line)
{
    struct fixture read = {.state = FIXTURE_PLAYED, .logged = true};
    uint64_t number = 0;
    bool whole = read_number(&line, "\"number\":", &number) && number > 0 &&
                 read_number(&line, "\"seed\":", &read.seed) && read_side(&line, &read.sides[0]) &&
                 read_side(&line, &read.sides[1]) && text_is(line, "]}") &&
                 read.sides[0].entrant < read.sides[1].entrant &&
                 read.sides[1].entrant < contest->entrant_count;
    if (whole && number <= (uint64_t)contest->games) {
        struct fixture *slot =
            contest_games_between(contest, read.sides[0].entrant, read.sides[1].entrant) + number -
            1;
        struct fixture replaced = *slot;
        read.number = (int)number;
        *slot = read;
        read = replaced;
    }
    free(read.sides[0].failure);
    free(read.sides[1].failure);
    return whole;
}

/* A line that was torn may end within the opening. */
static bool belongs(const struct game_log *log, struct text line)
{
    size_t length = line.length < log->opening.length ? line.length : log->opening.length;
    return memcmp(line.start, log->opening.bytes, length) == 0;
}

/* Reads the file through, and sets `keep` to the end of its last whole game. */
static bool read_back(struct game_log *log, struct contest *contest, off_t *keep)
{
    char *bytes = NULL;
    size_t capacity = 0;
    int torn_line = 0;
    bool fits = true;
    ssize_t length;
    for (int number = 1; fits && (length = getline(&bytes, &capacity, log->file)) > 0; number++) {
        struct text rest = {bytes, (size_t)length};
        text_skip_byte_order_mark(&rest);
        struct text line = text_trim(text_take_line(&rest));
        if (line.length == 0)
            continue;
        if (!belongs(log, line))
            fits = GIVE_UP(log, "line %d is not from %s; name another file", number,
                           contest->duel ? "a tournament of these bots, in this order"
                                         : "an arena run without --duel");
        else if (torn_line > 0)
            fits = GIVE_UP(log, "line %d is damaged; remove it to go on", torn_line);
        else if (contest->duel && bytes[length - 1] == '\n' && restore(contest, line))
            *keep = ftello(log->file);
        else if (contest->duel)
            torn_line = number;
    }
    free(bytes);
    return fits;
}

bool game_log_open(struct game_log *log, const char *path, struct contest *contest)
{
    describe_contest(&log->opening, contest);
    struct stat file;
    bool is_stream = stat(path, &file) == 0 && !S_ISREG(file.st_mode);
    log->file = fopen(path, is_stream ? "ae" : "a+e");
    if (!log->file)
        return GIVE_UP(log, "%s", strerror(errno));
    if (is_stream)
        return true;
    if (flock(fileno(log->file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return GIVE_UP(log, "another arena is writing to it");
    off_t keep = 0;
    if (!read_back(log, contest, &keep))
        return false;
    if (ferror(log->file) || ftruncate(fileno(log->file), keep) != 0)
        return GIVE_UP(log, "%s", strerror(errno));
    fseeko(log->file, 0, SEEK_END);
    return true;
}

void game_log_close(struct game_log *log)
{
    if (log->file)
        fclose(log->file);
    buffer_free(&log->opening);
}
