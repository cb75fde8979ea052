/* gridfire replay: a game from the arena's log, board by board. */
#include "clients/common/address.h"
#include "clients/common/printable.h"
#include "clients/common/subcommands.h"
#include "clients/view/view.h"

#include <err.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static _Noreturn void PRINTF_LIKE(2, 3) refuse(const char *path, const char *format, ...)
{
    struct buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    printable_warn("%s: %.*s", path, (int)message.length, buffer_text(&message).start);
    buffer_free(&message);
    exit(EXIT_USAGE);
}

/* ---- Reading the log, a part at a time ----
 *
 * The arena writes a game as one line, but a tool such as jq may have spread it over many. */

/* No line of the arena's is longer. Its moves take 2 MiB at most. The rest is the bots' names,
 * which come from a roster of 1 MiB or a command line of 6 MiB, and which JSON can make six times
 * as long. */
enum { LONGEST_LINE_MIB = 64, LONGEST_LINE = LONGEST_LINE_MIB << 20, READ_SIZE = 64 * 1024 };

struct log_file {
    const char *path;
    FILE *file;
    struct buffer bytes;
    struct text rest; /* The end of `bytes`, which has not been consumed. */
    int line_number;  /* Of the line that `rest` starts in. */
    size_t column;    /* How much of that line has been consumed. */
};

static _Noreturn void give_up_reading(struct log_file *log, const char *why)
{
    if (log->file)
        fclose(log->file);
    printable_warn("cannot read %s: %s", log->path, why);
    exit(EXIT_USAGE);
}

/* Doubles what is at hand, so that a long value is parsed only a few times. Returns false at the
 * end of the file, or if more than the longest line is at hand already. */
static bool read_more(struct log_file *log)
{
    size_t had = log->rest.length;
    if (had > LONGEST_LINE || feof(log->file))
        return false;
    size_t wanted = had < READ_SIZE ? READ_SIZE : had;
    if (had + wanted > LONGEST_LINE)
        wanted = LONGEST_LINE + 1 - had;
    if (log->bytes.length > had)
        buffer_consume(&log->bytes, log->bytes.length - had);
    if (!buffer_reserve(&log->bytes, wanted))
        give_up_reading(log, "out of memory");
    size_t count = fread(log->bytes.bytes + had, 1, wanted, log->file);
    if (ferror(log->file))
        give_up_reading(log, strerror(errno));
    log->bytes.length += (uint32_t)count;
    log->rest = buffer_text(&log->bytes);
    return count > 0;
}

static struct log_file open_log(const char *path)
{
    struct log_file log = {.path = path, .file = fopen(path, "r"), .line_number = 1};
    if (!log.file)
        give_up_reading(&log, strerror(errno));
    read_more(&log);
    log.rest = text_without_bom(log.rest);
    return log;
}

static void close_log(struct log_file *log)
{
    fclose(log->file);
    buffer_free(&log->bytes);
}

/* Reads on to the end of the current line, and returns how much of it is left. */
static size_t first_line_length(struct log_file *log)
{
    const char *end;
    while (!(end = memchr(log->rest.start, '\n', log->rest.length)) && read_more(log))
        continue;
    size_t length = end ? (size_t)(end - log->rest.start) : log->rest.length;
    if (log->column + length > LONGEST_LINE) {
        close_log(log);
        refuse(log->path, "line %d is longer than %d MiB, so this is no log of the arena",
               log->line_number, LONGEST_LINE_MIB);
    }
    return length;
}

static void consume(struct log_file *log, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bool ends_line = log->rest.start[i] == '\n';
        log->line_number += ends_line && log->line_number < INT_MAX;
        log->column = ends_line ? 0 : log->column + 1;
    }
    text_skip(&log->rest, count);
}

/* Returns whether anything else follows. */
static bool skip_space(struct log_file *log)
{
    while (log->rest.length > 0 || read_more(log)) {
        if (log->column == 0)
            first_line_length(log);
        char next = text_peek(log->rest);
        if (next != ' ' && next != '\t' && next != '\r' && next != '\n')
            return true;
        consume(log, 1);
    }
    return false;
}

/* Returns NULL if what comes next is no JSON value, or is larger than the longest line. */
static json_t *take_value(struct log_file *log)
{
    do {
        struct text after = log->rest;
        json_t *value = json_take(&after);
        if (value) {
            consume(log, log->rest.length - after.length);
            return value;
        }
    } while (read_more(log));
    return NULL;
}

/* ---- Finding the game ---- */

struct log_search {
    const char *path;
    int number;          /* the place in the log, from 1; with `bot`, the game's own number */
    const char *bot;     /* or NULL */
    const char *against; /* or NULL */
};

struct log_scan {
    const struct log_search *search;
    int count;        /* of the values so far */
    int damaged_line; /* where the scan had to stop, or 0 */
    bool torn;        /* that line is the last */
    bool bot_seen;
    bool ambiguous; /* games against several bots match */
    json_t *found;
};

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

static void scan_log(struct log_scan *scan, struct log_file *log)
{
    while ((scan->search->bot || !scan->found) && skip_space(log)) {
        json_t *line = take_value(log);
        if (!line) {
            scan->damaged_line = log->line_number;
            consume(log, first_line_length(log));
            scan->torn = scan->count > 0 && !skip_space(log);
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

static _Noreturn void explain_absence(const struct log_scan *scan)
{
    const struct log_search *search = scan->search;
    const char *torn = scan->torn ? ", and its last line is torn" : "";
    if (scan->damaged_line > 0 && !scan->torn)
        refuse(search->path, "line %d is damaged, or this is no log of the arena",
               scan->damaged_line);
    else if (!search->bot)
        refuse(search->path, "there is no game %d: the log has %d%s", search->number, scan->count,
               torn);
    else if (!scan->bot_seen)
        refuse(search->path,
               "the log has no bot named '%s'%s; bots that did not start are not logged",
               search->bot, torn);
    else if (search->against)
        refuse(search->path, "the log has no game %d of '%s' against '%s'%s", search->number,
               search->bot, search->against, torn);
    else
        refuse(search->path, "the log has no game %d of '%s'%s", search->number, search->bot, torn);
}

/* Returns the game as logged_game_read describes it, or exits. */
static json_t *find_game(const struct log_search *search)
{
    struct log_file log = open_log(search->path);
    struct log_scan scan = {.search = search};
    scan_log(&scan, &log);
    close_log(&log);
    if (!scan.found)
        explain_absence(&scan);
    struct logged_game_problem problem;
    json_t *game = scan.ambiguous ? NULL : logged_game_read(scan.found, &problem);
    json_decref(scan.found);
    if (scan.ambiguous)
        refuse(search->path, "'%s' played a game %d against several bots; name one with --against",
               search->bot, search->number);
    if (!game)
        refuse(search->path, "game %d cannot be replayed: %s", search->number, problem.text);
    return game;
}

/* ---- A game as text, for a terminal of 80 columns ---- */

enum { SIDE_WIDTH = 40 };

static const char *string_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static int number_at(const json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

static const json_t *item_at(const json_t *object, const char *key, int index)
{
    return index < 0 ? NULL : json_array_get(json_object_get(object, key), (size_t)index);
}

static bool is_duel(const json_t *game)
{
    return item_at(game, "sides", 1) != NULL;
}

/* Two boards that do not fit side by side go one above the other. */
static bool is_wide(const json_t *game)
{
    return LETTERS_WIDTH + TEXT_CELL_WIDTH * number_at(game, "columns") >= SIDE_WIDTH;
}

static void add_line(struct buffer *out, const char *prefix, const char *text)
{
    buffer_add(out, prefix);
    printable_add(out, text_of(text));
    buffer_add(out, "\n");
}

static void add_heading(struct buffer *out, const json_t *game)
{
    const json_t *second = item_at(game, "sides", 1);
    bool robots = strcmp(string_at(game, "game"), "robots") == 0;
    buffer_printf(out, "%s, game %d, seed %s\n", robots ? "Robot World" : "Battleship",
                  number_at(game, "number"), string_at(game, "seed"));
    if (string_at(game, "rules"))
        add_line(out, "Rules: ", string_at(game, "rules"));
    const char *first = is_wide(game) ? "Above, the shots of: " : "Left, the shots of:  ";
    add_line(out, second ? first : "Bot: ", string_at(item_at(game, "sides", 0), "bot"));
    if (second)
        add_line(out, is_wide(game) ? "Below, the shots of: " : "Right, the shots of: ",
                 string_at(second, "bot"));
    const json_t *entry;
    for (int i = 0; (entry = item_at(game, "legend", i)); i++)
        buffer_printf(out, "%s %s, ", string_at(entry, "marks"), string_at(entry, "meaning"));
    buffer_add(out, "[ ] last shot\n");
}

/* A description counts the squares of a board row by row, with no gaps. */
static struct glyph *cell_numbered(struct picture *picture, json_int_t index)
{
    struct location cell = {(int)index / picture->columns, (int)index % picture->columns};
    return &picture->cells[square_at(cell)];
}

static void show_changes(struct picture *picture, const json_t *shot)
{
    const json_t *change;
    for (int i = 0; (change = item_at(shot, "changes", i)); i++)
        cell_numbered(picture, json_integer_value(json_array_get(change, 0)))->mark =
            *json_string_value(json_array_get(change, 1));
}

/* On as many lines as it takes. */
static void add_shot(struct buffer *out, const json_t *shot, size_t width)
{
    const char *cell = string_at(shot, "cell");
    const char *result = string_at(shot, "result");
    size_t used = 0;
    while (used < out->length && out->bytes[out->length - 1 - used] != '\n')
        used++;
    if (used > 0)
        buffer_add(out,
                   used + strlen(", : ,") + strlen(cell) + strlen(result) < width ? ", " : ",\n");
    buffer_printf(out, "%s: %s", cell, result);
}

/* One side's part of a round. */
struct panel {
    struct buffer shots;
    struct buffer grid;
};

static struct panel draw_panel(const json_t *game, const json_t *side, int round)
{
    struct panel panel = {0};
    struct picture picture = {.rows = number_at(game, "rows"),
                              .columns = number_at(game, "columns")};
    for (int index = 0; index < picture.rows * picture.columns; index++)
        cell_numbered(&picture, index)->mark = string_at(side, "board")[index];
    const json_t *shot;
    for (int i = 0; (shot = item_at(side, "shots", i)) && number_at(shot, "round") <= round; i++) {
        show_changes(&picture, shot);
        if (number_at(shot, "round") < round)
            continue;
        add_shot(&panel.shots, shot, is_duel(game) && !is_wide(game) ? SIDE_WIDTH : 2 * SIDE_WIDTH);
        cell_numbered(&picture, number_at(shot, "square"))->brackets = SQUARE_BRACKETS;
    }
    if (round > 0 && panel.shots.length == 0)
        buffer_add(&panel.shots, "no shot");
    picture_add_text(&panel.grid, &picture);
    return panel;
}

/* Frees both. */
static void add_side_by_side(struct buffer *out, struct buffer *left, struct buffer *right)
{
    struct text rest[] = {buffer_text(left), buffer_text(right)};
    while (rest[0].length > 0 || rest[1].length > 0) {
        struct text first = text_take_line(&rest[0]);
        struct text second = text_take_line(&rest[1]);
        buffer_printf(out, "%-*.*s%.*s", SIDE_WIDTH, (int)first.length, first.start,
                      (int)second.length, second.start);
        while (out->length > 0 && out->bytes[out->length - 1] == ' ')
            out->length--;
        buffer_add(out, "\n");
    }
    out->failed |= left->failed || right->failed;
    buffer_free(left);
    buffer_free(right);
}

static void add_panels(struct buffer *out, struct panel left, struct panel right)
{
    add_side_by_side(out, &left.shots, &right.shots);
    add_side_by_side(out, &left.grid, &right.grid);
}

static void add_round(struct buffer *out, const json_t *game, int round)
{
    if (round == 0)
        buffer_add(out, "\nStart\n");
    else
        buffer_printf(out, "\nRound %d of %d\n", round, number_at(game, "rounds"));
    struct panel none = {0};
    struct panel first = draw_panel(game, item_at(game, "sides", 0), round);
    struct panel second = is_duel(game) ? draw_panel(game, item_at(game, "sides", 1), round) : none;
    if (!is_duel(game) || !is_wide(game)) {
        add_panels(out, first, second);
        return;
    }
    add_panels(out, first, none);
    buffer_add(out, "\n");
    add_panels(out, second, none);
}

/* ---- The command ---- */

static const char usage[] =
    "Usage: gridfire replay [--all] [--bot NAME [--against NAME]] LOG N\n"
    "Shows the Nth game of a log from 'gridfire arena --log', board by board. At a\n"
    "terminal, Enter shows the next round and q stops. Exits 2 if it cannot show it.\n\n"
    "  --all           print every round without waiting, as it does to a pipe\n"
    "  --bot NAME      show that bot's game number N, as the arena's report counts\n"
    "  --against NAME  in a duel, the other bot\n";

static void read_arguments(int argc, char **argv, struct log_search *search, bool *all)
{
    static const struct option options[] = {{"all", no_argument, NULL, 'a'},
                                            {"bot", required_argument, NULL, 'b'},
                                            {"against", required_argument, NULL, 'g'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    for (int option; (option = next_option(argc, argv, options, usage, NULL)) != -1;) {
        if (option == 'a')
            *all = true;
        else if (option == 'b')
            search->bot = optarg;
        else
            search->against = optarg;
    }
    if (argc - optind != 2)
        errx(EXIT_USAGE, "replay takes a log and a game's number; --help says more");
    if (search->against && !search->bot)
        errx(EXIT_USAGE, "--against needs --bot");
    search->path = argv[optind];
    search->number = (int)flag_number("N", argv[optind + 1], 1, INT_MAX);
}

static void print(struct buffer *text)
{
    if (text->failed)
        errx(EXIT_USAGE, "cannot hold the boards");
    fwrite(buffer_text(text).start, 1, text->length, stdout);
    if (fflush(stdout) != 0 || ferror(stdout))
        err(EXIT_USAGE, "cannot write the boards");
    buffer_free(text);
}

static bool wants_more(void)
{
    fputs("Enter for the next round, or q and Enter to stop: ", stdout);
    fflush(stdout);
    bool more = true;
    for (int key; (key = getchar()) != '\n';) {
        if (key == EOF) {
            putchar('\n');
            return false;
        }
        more &= ascii_lower((char)key) != 'q';
    }
    return more;
}

static void show(const json_t *game, bool stepping)
{
    struct buffer text = {0};
    add_heading(&text, game);
    for (int round = 0; round <= number_at(game, "rounds"); round++) {
        if (stepping && round > 0 && !wants_more())
            return;
        add_round(&text, game, round);
        print(&text);
    }
    add_line(&text, "\n", string_at(game, "ending"));
    print(&text);
}

int replay_main(int argc, char **argv)
{
    struct log_search search = {0};
    bool all = false;
    read_arguments(argc, argv, &search, &all);
    json_exit_without_memory();
    json_t *game = find_game(&search);
    show(game, !all && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO));
    json_decref(game);
    return EXIT_SUCCESS;
}
