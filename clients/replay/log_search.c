#include "clients/replay/log_search.h"

#include "clients/common/logged_game.h"
#include "clients/common/utf8.h"
#include "protocol/base/flags.h"

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

struct log_scan {
    const struct log_search *search;
    struct text rest;
    int count;        /* of the values so far */
    int damaged_line; /* where the scan had to stop, or 0 */
    bool torn;        /* that line is the last */
    bool bot_seen;
    bool ambiguous; /* games against several bots match */
    json_t *found;
};

static void PRINTF_LIKE(2, 3) refuse(const struct log_search *search, const char *format, ...)
{
    struct buffer message = {0};
    struct buffer shown = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_printf(&message, "%s: ", search->path);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    buffer_append(&message, "", 1);
    utf8_add_printable(&shown, message.failed ? "out of memory" : message.bytes);
    warnx("%.*s", (int)shown.length, buffer_text(&shown).start);
    buffer_free(&message);
    buffer_free(&shown);
}

static bool read_log(const char *path, struct buffer *log)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    char block[BUFSIZ];
    for (size_t count; !log->failed && (count = fread(block, 1, sizeof block, file)) > 0;)
        buffer_append(log, block, count);
    bool whole = !ferror(file);
    fclose(file);
    return whole;
}

static bool skip_space(struct text *rest)
{
    while (text_take(rest, ' ') || text_take(rest, '\t') || text_take(rest, '\r') ||
           text_take(rest, '\n'))
        continue;
    return rest->length > 0;
}

/* The log has a name as JSON can hold it. */
static bool is_named(const json_t *side, const char *name)
{
    json_t *wanted = json_of_text(text_of(name));
    bool same = json_equal(json_object_get(side, "bot"), wanted);
    json_decref(wanted);
    return same;
}

/* Whom the bot played in this game: another side, null if it played alone, or NULL if not at all.
 */
static const json_t *opponent_in(const json_t *line, const char *bot)
{
    const json_t *sides = json_object_get(line, "sides");
    for (size_t i = 0; i < 2; i++) {
        if (is_named(json_array_get(sides, i), bot))
            return json_array_get(sides, !i);
    }
    return is_named(line, bot) ? json_null() : NULL;
}

/* A game that was played again is in the log twice, and the later one counts. */
static void consider(struct log_scan *scan, json_t *line)
{
    const struct log_search *search = scan->search;
    const json_t *opponent = opponent_in(line, search->bot);
    int number;
    scan->bot_seen |= opponent != NULL;
    if (!opponent || !json_get_count(line, "number", INT_MAX, &number) ||
        number != search->number || (search->against && !is_named(opponent, search->against)))
        return;
    const json_t *earlier = json_object_get(opponent_in(scan->found, search->bot), "bot");
    scan->ambiguous |= earlier && !json_equal(earlier, json_object_get(opponent, "bot"));
    json_decref(scan->found);
    scan->found = json_incref(line);
}

static void note_damage(struct log_scan *scan, struct text log)
{
    struct text before = {log.start, log.length - scan->rest.length + 1};
    for (; before.length > 0; text_take_line(&before))
        scan->damaged_line++;
    text_take_line(&scan->rest);
    scan->torn = scan->count > 0 && !skip_space(&scan->rest);
}

static void scan_log(struct log_scan *scan, struct text log)
{
    scan->rest = text_without_bom(log);
    while ((scan->search->bot || !scan->found) && skip_space(&scan->rest)) {
        json_t *line = json_take(&scan->rest);
        if (!line) {
            note_damage(scan, log);
            return;
        }
        scan->count++;
        if (scan->search->bot)
            consider(scan, line);
        else if (scan->count == scan->search->number)
            scan->found = json_incref(line);
        json_decref(line);
    }
}

static void explain_absence(const struct log_scan *scan)
{
    const struct log_search *search = scan->search;
    const char *torn = scan->torn ? ", and its last line is torn" : "";
    if (scan->damaged_line > 0 && !scan->torn)
        refuse(search, "line %d is damaged, or this is no log of the arena", scan->damaged_line);
    else if (!search->bot)
        refuse(search, "there is no game %d: the log has %d%s", search->number, scan->count, torn);
    else if (!scan->bot_seen)
        refuse(search, "the log has no bot named '%s'%s; bots that did not start are not logged",
               search->bot, torn);
    else if (search->against)
        refuse(search, "the log has no game %d of '%s' against '%s'%s", search->number, search->bot,
               search->against, torn);
    else
        refuse(search, "the log has no game %d of '%s'%s", search->number, search->bot, torn);
}

static json_t *game_of(const struct log_scan *scan)
{
    const struct log_search *search = scan->search;
    struct logged_game_problem problem;
    json_t *game = NULL;
    if (!scan->found)
        explain_absence(scan);
    else if (scan->ambiguous)
        refuse(search, "'%s' played a game %d against several bots; name one with --against",
               search->bot, search->number);
    else if (game = logged_game_read(scan->found, &problem), !game)
        refuse(search, "game %d cannot be replayed: %s", search->number, problem.text);
    return game;
}

json_t *log_search_game(const struct log_search *search)
{
    struct buffer log = {0};
    if (!read_log(search->path, &log))
        err(EXIT_USAGE, "cannot read %s", search->path);
    if (log.failed)
        errx(EXIT_USAGE, "%s is too large to hold", search->path);
    struct log_scan scan = {.search = search};
    scan_log(&scan, buffer_text(&log));
    buffer_free(&log);
    json_t *game = game_of(&scan);
    json_decref(scan.found);
    if (!game)
        exit(EXIT_USAGE);
    return game;
}
