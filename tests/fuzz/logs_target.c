/* The arena's log, as JSON, as games to replay, and as a run to go on from and report on. */
#include "clients/arena/internal.h"
#include "clients/common/subcommands.h"
#include "clients/view/view.h"
#include "tests/fuzz/mock_process.h"
#include "tests/fuzz/promises.h"
#include "tests/fuzz/scratch.h"
#include "tests/fuzz/targets.h"

/* Jansson leaves DEL as it is, which terminals ignore. */
static void check_is_json_line(struct text line)
{
    for (size_t i = 0; i + 1 < line.length; i++)
        HOLDS(ascii_is_printable(line.start[i]) || line.start[i] == '\x7F');
    json_t *value = json_take(&line);
    HOLDS(value && texts_equal(line, text_of("\n")));
    json_decref(value);
}

static size_t count_tags(json_t *string)
{
    struct buffer page = {0};
    size_t count = 0;
    page_add(&page, json_pack("{s:o}", "bot", string));
    for (struct text rest = buffer_text(&page); rest.length > 0; count++)
        text_take_until(&rest, '<');
    buffer_free(&page);
    return count;
}

/* Any bytes and any seed come back from a line as they went in, and add no tag to a page. */
static void read_as_value(struct text heading, struct text body)
{
    uint64_t seed = 0;
    uint64_t again = 0;
    memcpy(&seed, heading.start, heading.length < sizeof seed ? heading.length : sizeof seed);
    json_t *string = json_of_text(body);
    struct buffer line = {0};
    json_add_line(&line, json_pack("{s:O, s:o}", "bot", string, "seed", json_of_seed(seed)));
    check_is_json_line(buffer_text(&line));
    struct text rest = buffer_text(&line);
    json_t *value = json_take(&rest);
    HOLDS(json_equal(json_object_get(value, "bot"), string));
    HOLDS(json_get_seed(value, "seed", &again) && again == seed);
    HOLDS(count_tags(string) == count_tags(json_string("")));
    json_decref(value);
    buffer_free(&line);
}

static void check_shots(const json_t *game, const json_t *side)
{
    json_int_t squares = json_integer_value(json_object_get(game, "rows")) *
                         json_integer_value(json_object_get(game, "columns"));
    HOLDS((json_int_t)json_string_length(json_object_get(side, "board")) == squares);
    const json_t *shots = json_object_get(side, "shots");
    json_int_t latest = 1;
    for (size_t i = 0; i < json_array_size(shots); i++) {
        const json_t *shot = json_array_get(shots, i);
        json_int_t square = json_integer_value(json_object_get(shot, "square"));
        json_int_t round = json_integer_value(json_object_get(shot, "round"));
        HOLDS(square >= 0 && square < squares);
        HOLDS(round >= latest && round <= json_integer_value(json_object_get(game, "rounds")));
        latest = round;
    }
}

static void check_games(struct text log)
{
    for (json_t *line; (line = json_take(&log)); json_decref(line)) {
        json_t *game = logged_game_json(line);
        const json_t *sides = json_object_get(game, "sides");
        HOLDS(!sides || json_array_size(sides) == 1 || json_array_size(sides) == 2);
        for (size_t i = 0; i < json_array_size(sides); i++)
            check_shots(game, json_array_get(sides, i));
        json_decref(game);
    }
}

static void replay(void *argument)
{
    struct arguments *arguments = argument;
    replay_main(arguments->count, arguments->values);
}

/* The heading is N [BOT [AGAINST]], where N is 1 or 2. */
static void read_to_replay(struct text heading, struct text body)
{
    check_games(body);
    struct arguments words;
    arguments_split(&words, heading, ' ');
    struct buffer line = {0};
    buffer_printf(&line, "%s %d", scratch_write("log", body).text,
                  text_peek(heading) == '2' ? 2 : 1);
    for (int i = 2; i < words.count && i < 4; i++)
        buffer_printf(&line, " --%s=%s", i == 2 ? "bot" : "against", words.values[i]);
    struct arguments arguments;
    arguments_split(&arguments, buffer_text(&line), ' ');
    buffer_free(&line);
    struct buffer shown = {0};
    process_run_with(text_of(""), &shown, replay, &arguments);
    HOLDS(is_harmless(buffer_text(&shown)));
    buffer_free(&shown);
}

/* Every bot's fingerprint is 0 here. */
static struct tournament *start_run(struct text heading)
{
    static const char *const runs[] = {
        "--games 3 --rules size=5,fleet=2,1 @hunter @random",
        "--games 4 --series 2 --fleets edges --seed 1 --rules size=5,fleet=2,1 @hunter @random",
        "--games 2 --duel --rules size=5,fleet=2,1,salvo=2 @hunter @random false",
        "--games 3 --game robots --rules size=5,robots=1 --seed 1 --sprt 5 @hunter @random",
    };
    static struct tournament tournament;
    struct arguments arguments;
    arguments_split(&arguments, text_of(runs[(unsigned char)text_peek(heading) % COUNT_OF(runs)]),
                    ' ');
    tournament = (struct tournament){0};
    arena_options_read(arguments.count, arguments.values, &tournament);
    tournament_schedule(&tournament);
    return &tournament;
}

static void check_reports(const struct tournament *tournament)
{
    struct results *results = results_of(tournament);
    struct buffer out = {0};
    report_json(&out, results);
    check_is_json_line(buffer_text(&out));
    buffer_free(&out);
    report_text(&out, results, NULL);
    HOLDS(is_harmless(buffer_text(&out)));
    report_csv(&out, results);
    buffer_free(&out);
    free(results);
}

static bool resume(struct text heading, struct text log, struct resumption *resumption, FILE *kept)
{
    struct tournament *tournament = start_run(heading);
    struct seeds seeds = seeds_plan(tournament);
    *resumption = (struct resumption){log, .tournament = tournament};
    bool is_usable = resume_from(resumption, &seeds);
    HOLDS(!is_usable || !kept || resumption_write_kept(kept, resumption));
    seeds_deal(&seeds, tournament);
    HOLDS(is_usable || (resumption->problem[0] && is_harmless(text_of(resumption->problem))));
    if (is_usable)
        tournament_settle(tournament);
    if (is_usable && tournament_played(tournament) > 0)
        check_reports(tournament);
    roster_free(tournament);
    tournament_free(tournament);
    return is_usable;
}

/* The log that a run leaves is one that the same run goes on from. The heading picks the run. */
static void read_to_resume(struct text heading, struct text body)
{
    struct resumption first = {0};
    struct resumption second = {0};
    char *bytes = NULL;
    size_t length = 0;
    FILE *kept = open_memstream(&bytes, &length);
    HOLDS(kept);
    bool is_usable = resume(heading, body, &first, kept);
    fclose(kept);
    if (is_usable) {
        HOLDS(resume(heading, (struct text){bytes, length}, &second, NULL));
        HOLDS(second.kept_count + second.set_aside_count == first.kept_count);
    }
    resumption_free(&first);
    resumption_free(&second);
    free(bytes);
}

void fuzz_logs(struct text input)
{
    static const struct reader readers[] = {
        {"value", read_as_value}, {"replay", read_to_replay}, {"resume", read_to_resume}};
    run_reader(readers, COUNT_OF(readers), input);
}
