/* The format of --log. This turns a game into a line of JSON, and back. */
#include "clients/arena/internal.h"

#include "clients/common/old_logs.h"
#include "clients/view/view.h"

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
    if (tournament->bots[bot].fault)
        return LINE_DORMANT;
    fixture->sides[0].bot = fixture->sides[1].bot = bot;
    if (!has_program(line, tournament, bot) ||
        !is_same(json_object_get(line, "limits"), limits_of(tournament, fixture)))
        return LINE_OUTDATED;
    return bot == index ? LINE_CURRENT : LINE_MOVED;
}

enum line_fit log_line_read(json_t *line, const struct tournament *tournament,
                            struct fixture *fixture)
{
    *fixture = (struct fixture){.state = FIXTURE_PLAYED, .logged = true};
    return tournament->duel ? read_duel(line, tournament, fixture)
                            : read_solo(line, tournament, fixture);
}
