#include "clients/arena/game_log.h"

#include "clients/arena/quoting.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define GIVE_UP(log, ...) (snprintf((log)->problem, sizeof(log)->problem, __VA_ARGS__), false)

static void describe_tournament(struct buffer *out, const struct tournament *tournament)
{
    buffer_printf(out, "{\"kind\":\"%s\",", tournament->duel ? "duel" : "solo");
    for (int i = 0; tournament->duel && i < tournament->bot_count; i++) {
        buffer_add(out, i == 0 ? "\"bots\":[" : "");
        quote_json(out, text_of(tournament->bots[i].name));
        buffer_add(out, i == tournament->bot_count - 1 ? "]," : ",");
    }
}

static void describe_side(struct buffer *out, const struct tournament *tournament,
                          const struct player *side)
{
    buffer_add(out, "\"bot\":");
    quote_json(out, text_of(tournament->bots[side->bot].name));
    buffer_printf(out, ",\"index\":%d,\"result\":\"%s\",\"shots\":%d,\"failure\":", side->bot,
                  result_name(side->result), side->shots);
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

bool game_log_add(struct game_log *log, const struct tournament *tournament,
                  const struct match *match)
{
    if (!log->file)
        return true;
    struct buffer line = {0};
    describe_tournament(&line, tournament);
    buffer_printf(&line, "\"game\":\"%s\",\"number\":%d,\"seed\":%" PRIu64 ",",
                  tournament_game(tournament), match->number, match->seed);
    buffer_add(&line, tournament->duel ? "\"sides\":[{" : "");
    describe_side(&line, tournament, &match->sides[0]);
    if (tournament->duel) {
        buffer_add(&line, ",{");
        describe_side(&line, tournament, &match->sides[1]);
    }
    buffer_add(&line, tournament->duel ? "]}\n" : "\n");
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

static bool read_side(struct text *rest, struct player *side)
{
    uint64_t bot;
    if (!read_number(rest, "\"index\":", &bot) || bot >= BOT_LIMIT ||
        !skip_past(rest, "\"result\":\""))
        return false;
    side->bot = (int)bot;
    struct text result = text_take_until(rest, '"');
    while (side->result < RESULT_COUNT && !text_is(result, result_name(side->result)))
        side->result++;
    if (side->result == RESULT_FAILED && skip_past(rest, "\"failure\":\""))
        side->failure = read_reason(*rest);
    return side->result < RESULT_COUNT && skip_past(rest, "\"moves\":[") && skip_past(rest, "]}");
}

/* A game beyond --games stays in the log, and is not counted. */
static bool restore(struct tournament *tournament, struct text line)
{
    struct match read = {.state = MATCH_PLAYED, .logged = true};
    uint64_t number = 0;
    bool whole = read_number(&line, "\"number\":", &number) && number > 0 &&
                 read_number(&line, "\"seed\":", &read.seed) && read_side(&line, &read.sides[0]) &&
                 read_side(&line, &read.sides[1]) && text_is(line, "]}") &&
                 read.sides[0].bot < read.sides[1].bot && read.sides[1].bot < tournament->bot_count;
    if (whole && number <= (uint64_t)tournament->games) {
        struct match *slot =
            tournament_games_between(tournament, read.sides[0].bot, read.sides[1].bot) + number - 1;
        struct match replaced = *slot;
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
static bool read_back(struct game_log *log, struct tournament *tournament, off_t *keep)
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
                           tournament->duel ? "a tournament of these bots, in this order"
                                            : "an arena run without --duel");
        else if (torn_line > 0)
            fits = GIVE_UP(log, "line %d is damaged; remove it to go on", torn_line);
        else if (tournament->duel && bytes[length - 1] == '\n' && restore(tournament, line))
            *keep = ftello(log->file);
        else if (tournament->duel)
            torn_line = number;
    }
    free(bytes);
    return fits;
}

bool game_log_open(struct game_log *log, const char *path, struct tournament *tournament)
{
    describe_tournament(&log->opening, tournament);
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
    if (!read_back(log, tournament, &keep))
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
