/* The format of --log. This turns a game into a line of JSON, and the lines of a whole log back
 * into games. It opens no file. */
#include "clients/arena/internal.h"

#include "clients/common/old_logs.h"
#include "clients/common/printable.h"
#include "clients/view/view.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>

/* ---- Writing a line ---- */

static json_t *name_of(const struct tournament *tournament, int bot)
{
    return json_of_text(text_of(tournament->bots[bot].name));
}

static json_t *program_of(const struct tournament *tournament, int bot)
{
    return json_sprintf("%016" PRIx64, tournament->bots[bot].program);
}

/* The clocks of single commands are given only if they may have decided the game. */
static json_t *limits_of(const struct tournament *tournament, const struct fixture *fixture)
{
    const struct limits *limits = &tournament->limits;
    struct buffer words = {0};
    if (fixture->sides[0].failure || fixture->sides[1].failure)
        buffer_printf(&words, " timeout=%g start-time=%g", (double)limits->timeout / SECOND,
                      (double)limits->start_time / SECOND);
    if (limits->game_time > 0)
        buffer_printf(&words, " game-time=%g", (double)limits->game_time / SECOND);
    if (limits->memory_mb > 0)
        buffer_printf(&words, " memory=%d", limits->memory_mb);
    if (limits->sandbox)
        buffer_add(&words, " sandbox");
    json_t *string = json_of_text(text_trim(buffer_text(&words)));
    buffer_free(&words);
    return string;
}

static json_t *log_line_header(const struct tournament *tournament)
{
    if (!tournament->duel)
        return json_pack("{s:s}", "kind", "solo");
    json_t *names = json_array();
    for (int i = 0; i < tournament->bot_count; i++)
        json_array_append_new(names, name_of(tournament, i));
    return json_pack("{s:s, s:o}", "kind", "duel", "bots", names);
}

static json_t *describe_side(const struct tournament *tournament, const struct side_result *side)
{
    json_t *moves = json_array();
    for (struct text rest = buffer_text(&side->moves); rest.length > 0;)
        json_array_append_new(moves, json_of_text(text_take_until(&rest, '\n')));
    json_t *failure = side->failure ? json_of_text(text_of(side->failure)) : json_null();
    json_t *object =
        json_pack("{s:o, s:i, s:s, s:i, s:o, s:o, s:o}", "bot", name_of(tournament, side->bot),
                  "index", side->bot, "result", result_name(side->result), "shots", side->shots,
                  "failure", failure, "moves", moves, "program", program_of(tournament, side->bot));
    if (side->failure)
        json_object_set_new(object, "failure_kind",
                            json_string(failure_kind_name(side->failure_kind)));
    if (side->evidence)
        json_object_set(object, "evidence", side->evidence);
    return object;
}

void log_line_name_options(json_t *object, const struct tournament *tournament)
{
    if (tournament->spelling.keys != 0)
        json_object_set_new(object, "rules", json_string(tournament_rules_named(tournament).text));
    if (tournament->series > 0)
        json_object_set_new(object, "series", json_integer(tournament->series));
    if (tournament->fleets)
        json_object_set_new(object, "fleets", json_string(tournament->fleets->name));
}

json_t *log_line_of(const struct tournament *tournament, const struct fixture *fixture)
{
    json_t *line = log_line_header(tournament);
    json_object_set_new(line, "game", json_string(tournament_game(tournament)));
    log_line_name_options(line, tournament);
    json_object_set_new(line, "number", json_integer(fixture->number));
    json_object_set_new(line, "seed", json_of_seed(fixture->seed));
    if (tournament->series > 0)
        json_object_set_new(line, "series_seed", json_of_digits(fixture->series_seed));
    json_t *first = describe_side(tournament, &fixture->sides[0]);
    if (tournament->duel)
        json_object_set_new(
            line, "sides",
            json_pack("[o, o]", first, describe_side(tournament, &fixture->sides[1])));
    else
        json_object_update_new(line, first);
    if (!tournament->duel && fixture->sides[0].bot_seed != 0)
        json_object_set_new(line, "bot_seed", json_integer(fixture->sides[0].bot_seed));
    json_object_set_new(line, "limits", limits_of(tournament, fixture));
    return line;
}

/* ---- Reading a line ---- */

enum { NO_BOT = -1 };

/* What a line of the log is to this run. */
enum line_fit {
    LINE_FOREIGN,  /* It is from another kind of run, or from a duel of other bots. */
    LINE_DAMAGED,  /* It is not a whole game. */
    LINE_STRANGER, /* It has other rules, or is a solo game of another bot or of another game. */
    LINE_OUTDATED, /* A bot's program, or a limit that mattered, has changed since. */
    LINE_CURRENT,
    LINE_MOVED, /* It is current, but its bot has another `index` now. */
};

/* Frees `expected`. */
static bool is_same(const json_t *value, json_t *expected)
{
    bool same = json_equal(value, expected);
    json_decref(expected);
    return same;
}

static bool has_string(const json_t *object, const char *key, const char *string)
{
    return is_same(json_object_get(object, key), json_string(string));
}

/* The first bot of that name from `start` on. Only a name that was not UTF-8 is logged otherwise
 * than it is, and only for such a one is it worth converting each bot's. */
static int find_bot(const struct tournament *tournament, const json_t *name, int start)
{
    const char *string = json_string_value(name);
    bool was_mended = string && strstr(string, "\xEF\xBF\xBD");
    for (int bot = start; string && bot < tournament->bot_count; bot++) {
        if (was_mended ? is_same(name, name_of(tournament, bot))
                       : strcmp(string, tournament->bots[bot].name) == 0)
            return bot;
    }
    return NO_BOT;
}

static void read_failure(const json_t *object, struct side_result *side)
{
    const char *failure = json_string_value(json_object_get(object, "failure"));
    side->failure = strdup(failure ? failure : "the log gives no reason");
    side->evidence = json_incref(json_object_get(object, "evidence"));
    for (enum failure_kind kind = 0; kind < FAILURE_KIND_COUNT; kind++) {
        if (has_string(object, "failure_kind", failure_kind_name(kind)))
            side->failure_kind = kind;
    }
}

static bool read_side(const json_t *object, int last_index, struct side_result *side)
{
    const json_t *moves = json_object_get(object, "moves");
    while (side->result < RESULT_COUNT && !has_string(object, "result", result_name(side->result)))
        side->result++;
    if (side->result == RESULT_FAILED)
        read_failure(object, side);
    for (size_t i = 0; json_is_string(json_array_get(moves, i)); i++) {
        buffer_add(&side->moves, json_string_value(json_array_get(moves, i)));
        buffer_add(&side->moves, "\n");
    }
    side->asked = true;
    side->bot_seed = (uint32_t)json_integer_value(json_object_get(object, "bot_seed"));
    return side->result < RESULT_COUNT && json_is_array(moves) &&
           json_get_count(object, "index", last_index, &side->bot) &&
           json_get_count(object, "shots", COMMANDS_PER_GAME, &side->shots);
}

static bool read_heading(const json_t *line, struct fixture *fixture)
{
    return json_get_count(line, "number", INT_MAX, &fixture->number) && fixture->number > 0 &&
           logged_game_seeds(line, &fixture->seed, &fixture->series_seed);
}

static bool has_program(const json_t *side, const struct tournament *tournament, int bot)
{
    return is_same(json_object_get(side, "program"), program_of(tournament, bot));
}

/* Rules are the same however they are spelled, and classic in a line that names none. */
static bool has_options(const json_t *line, const struct tournament *tournament)
{
    struct rule_options logged;
    return logged_game_rules(line, tournament->rules.kind, &logged) &&
           rules_are_equal(&logged.rules, &tournament->rules) &&
           json_number_value(json_object_get(line, "series")) == tournament->series &&
           (tournament->fleets ? has_string(line, "fleets", tournament->fleets->name)
                               : !json_object_get(line, "fleets"));
}

/* Where each of the line's bots stands now. Bots may have been added, but none taken or moved. */
static bool find_bots(const json_t *names, const struct tournament *tournament, int *places)
{
    int next = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        int place = find_bot(tournament, json_array_get(names, i), next);
        if (place == NO_BOT)
            return false;
        places[i] = place;
        next = place + 1;
    }
    return next > 0;
}

static bool is_duel_current(json_t *line, const struct tournament *tournament,
                            const struct fixture *fixture)
{
    json_t *limits = limits_of(tournament, fixture);
    json_t *programs = json_pack("[o, o]", program_of(tournament, fixture->sides[0].bot),
                                 program_of(tournament, fixture->sides[1].bot));
    old_log_complete_duel(line, limits, programs);
    json_decref(programs);
    const json_t *sides = json_object_get(line, "sides");
    return is_same(json_object_get(line, "limits"), limits) &&
           has_program(json_array_get(sides, 0), tournament, fixture->sides[0].bot) &&
           has_program(json_array_get(sides, 1), tournament, fixture->sides[1].bot);
}

static enum line_fit read_duel(json_t *line, const struct tournament *tournament,
                               struct fixture *fixture)
{
    int places[TURN_TAKERS] = {0};
    const json_t *names = json_object_get(line, "bots");
    const json_t *sides = json_object_get(line, "sides");
    if (!has_string(line, "kind", "duel") || !find_bots(names, tournament, places))
        return LINE_FOREIGN;
    int last = (int)json_array_size(names) - 1;
    if (!read_heading(line, fixture) || json_array_size(sides) != 2 ||
        !read_side(json_array_get(sides, 0), last, &fixture->sides[0]) ||
        !read_side(json_array_get(sides, 1), last, &fixture->sides[1]) ||
        fixture->sides[0].bot >= fixture->sides[1].bot)
        return LINE_DAMAGED;
    if (!has_options(line, tournament))
        return LINE_STRANGER;
    for (int side = 0; side < 2; side++)
        fixture->sides[side].bot = places[fixture->sides[side].bot];
    return is_duel_current(line, tournament, fixture) ? LINE_CURRENT : LINE_OUTDATED;
}

/* Copies of one bot have the same name, and are known apart only by their indexes. */
static int find_solo_bot(const struct tournament *tournament, const json_t *name, int index)
{
    if (find_bot(tournament, name, index) == index)
        return index;
    int bot = find_bot(tournament, name, 0);
    return bot != NO_BOT && find_bot(tournament, name, bot + 1) == NO_BOT ? bot : NO_BOT;
}

static enum line_fit read_solo(const json_t *line, const struct tournament *tournament,
                               struct fixture *fixture)
{
    if (!has_string(line, "kind", "solo"))
        return LINE_FOREIGN;
    if (!read_heading(line, fixture) || !read_side(line, BOT_LIMIT - 1, &fixture->sides[0]))
        return LINE_DAMAGED;
    int index = fixture->sides[0].bot;
    int bot = find_solo_bot(tournament, json_object_get(line, "bot"), index);
    if (bot == NO_BOT || !has_string(line, "game", tournament_game(tournament)) ||
        !has_options(line, tournament) || old_log_is_unusable(line))
        return LINE_STRANGER;
    fixture->sides[0].bot = fixture->sides[1].bot = bot;
    if (!has_program(line, tournament, bot) ||
        !is_same(json_object_get(line, "limits"), limits_of(tournament, fixture)))
        return LINE_OUTDATED;
    return bot == index ? LINE_CURRENT : LINE_MOVED;
}

/* From LINE_OUTDATED on, `fixture` is the game, with this run's indexes. Free it in any case. */
static enum line_fit read_line(json_t *line, const struct tournament *tournament,
                               struct fixture *fixture)
{
    *fixture = (struct fixture){.state = FIXTURE_PLAYED, .logged = true};
    return tournament->duel ? read_duel(line, tournament, fixture)
                            : read_solo(line, tournament, fixture);
}

/* ---- Reading a whole log ---- */

#define GIVE_UP(reading, ...)                                                                      \
    (snprintf((reading)->out->problem, sizeof(reading)->out->problem, __VA_ARGS__), false)

struct reading {
    struct resumption *out;
    struct tournament *tournament;
    struct seeds *seeds;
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
    const char *opening =
        reading->tournament->duel ? "{\"kind\":\"duel\",\"bots\":[" : "{\"kind\":\"solo\"";
    size_t length = strlen(opening);
    return memcmp(line.start, opening, line.length < length ? line.length : length) == 0;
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
    game->logged_at = out->kept.length;
    if (fit == LINE_MOVED)
        json_add_line(&out->kept, log_line_of(reading->tournament, game));
    else
        add_line(&out->kept, line);
    game->logged_length = out->kept.length - game->logged_at;
    buffer_free(&game->sides[0].moves);
    buffer_free(&game->sides[1].moves);
    out->kept_count++;
    restore(reading->tournament, game);
}

static enum line_fit take_game(struct reading *reading, struct fixture *game)
{
    json_t *value = json_take(&reading->rest);
    if (!value)
        return is_torn_line(reading, text_trim(text_take_line(&reading->rest))) ? LINE_DAMAGED
                                                                                : LINE_FOREIGN;
    enum line_fit fit = read_line(value, reading->tournament, game);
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
    while (skip_blank_lines(&ahead.rest)) {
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
    reading.is_logged = tournament->series > 0 ? find_logged(reading) : NULL;
    bool usable = true;
    for (const char *after = file.start; usable && skip_blank_lines(&reading.rest);
         after = reading.rest.start)
        usable = read_game(&reading, after);
    if (resumption->kept.failed || resumption->set_aside.failed)
        usable = GIVE_UP(&reading, "it is too large to hold");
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
    buffer_free(&resumption->kept);
    buffer_free(&resumption->set_aside);
}
