/* What one submission gets: its grade, its remark, and the report for its author. Nothing here
 * reads another submission's name or result, and a rank would be one. */
#include "clients/grade/internal.h"

#include "clients/common/printable.h"
#include "clients/view/view.h"

#include <math.h>

enum { LAST_WORDS_LIMIT = 120 };

/* ---- The grade and the remark ---- */

double score_of(const struct grading *grading, int bot)
{
    return rint(100 * arena_result(grading->arena, bot).score) / 100;
}

/* Why it has no grade, or NULL if it has one. */
static const char *obstacle_of(const struct grading *grading, int bot)
{
    const struct submission *submission = &grading->submissions[bot];
    struct arena_result result = arena_result(grading->arena, bot);
    if (submission->fault[0] != '\0')
        return submission->waits_for_teacher ? submission->fault : NULL;
    if (!result.started && result.failure_count > 0 &&
        tells_of_missing_program(result.failures[0].reason, result.failures[0].errors))
        return MISSING_PROGRAM;
    if (result.finished > 0 && !marks_give_a_line(grading->marks))
        return "the top mark is no better than the pass mark";
    return NULL;
}

/* Among robots the worst finish is so far off that poor bots would nearly pass. */
double hopeless_score(const struct grading *grading)
{
    return fmin(2 * grading->marks[PASS_MARK].score, arena_result(grading->arena, 0).worst_finish);
}

/* The line through the marks is steep. Going on below the pass mark, it would give a bot that works
 * the 0 of one that never plays. So a gentler one takes over there. */
int grade_of(const struct grading *grading, int bot)
{
    const struct mark *pass = &grading->marks[PASS_MARK];
    const struct mark *top = &grading->marks[TOP_MARK];
    if (obstacle_of(grading, bot))
        return NO_GRADE;
    if (arena_result(grading->arena, bot).finished == 0)
        return 0;
    double score = score_of(grading, bot);
    struct mark end = score <= pass->score ? *top : (struct mark){.score = hopeless_score(grading)};
    double share = fmin((pass->score - score) / (pass->score - end.score), 1);
    return (int)lround(pass->grade + share * (end.grade - pass->grade));
}

static void add_failures(struct buffer *out, const struct arena_result *result)
{
    buffer_printf(out, "failed %d of %d games (", result->failed, result->games);
    for (int i = 0; i < result->failure_count; i++)
        buffer_printf(out, "%s%s: %d", i > 0 ? ", " : "", result->failures[i].kind,
                      result->failures[i].count);
    buffer_add(out, ")");
    if (result->forfeited > 0)
        buffer_printf(out, " and forfeited %d", result->forfeited);
}

/* They may show the teacher which program or library this machine lacks. */
static void add_last_words(struct buffer *out, const struct arena_failure *failure)
{
    char last_words[LAST_WORDS_LIMIT] = "";
    for (struct text rest = text_of(failure->errors); rest.length > 0;)
        printable_copy(last_words, sizeof last_words, text_trim(text_take_line(&rest)));
    if (last_words[0] != '\0')
        buffer_printf(out, " (%s)", last_words);
}

void add_remark(struct buffer *out, const struct grading *grading, int bot)
{
    const char *fault = grading->submissions[bot].fault;
    const char *obstacle = obstacle_of(grading, bot);
    struct arena_result result = arena_result(grading->arena, bot);
    bool is_false_start = !result.started && fault[0] == '\0' && result.failure_count > 0;
    if (obstacle) {
        buffer_printf(out, "not graded: %s", obstacle);
    } else if (!result.started) {
        buffer_add(out, "did not start: ");
        printable_add(out, text_of(is_false_start ? result.failures[0].reason : fault));
    } else {
        buffer_add(out, result.remark);
        buffer_add(out, result.remark[0] != '\0' && result.failed > 0 ? ": " : "");
        if (result.failed > 0)
            add_failures(out, &result);
    }
    if (is_false_start)
        add_last_words(out, &result.failures[0]);
}

/* ---- The report ---- */

static json_t *json_of_buffer(struct buffer *words)
{
    json_t *string = json_of_text(buffer_text(words));
    buffer_free(words);
    return string;
}

/* With --seed, one game's seed would give those of all the later ones. */
static json_t *replay_of(const json_t *line)
{
    json_t *game = line ? logged_game_json(line) : json_null();
    json_object_del(game, "seed");
    return game;
}

static json_t *failures_of(const struct arena_result *result)
{
    json_t *failures = json_array();
    for (const struct arena_failure *failure = result->failures;
         failure < result->failures + result->failure_count; failure++) {
        bool has_shots = json_array_size(json_object_get(failure->game, "moves")) > 0;
        json_array_append_new(
            failures, json_pack("{s:s, s:i, s:i, s:s, s:s, s:s, s:o}", "kind", failure->kind,
                                "count", failure->count, "number", failure->number, "reason",
                                failure->reason, "lines", failure->lines, "errors", failure->errors,
                                "game", replay_of(has_shots ? failure->game : NULL)));
    }
    return failures;
}

/* A folder's path is the teacher's own business. */
static json_t *mark_of(const struct mark *mark)
{
    return json_pack("{s:s?, s:o, s:i}", "bot", built_in_find(mark->given) ? mark->given : NULL,
                     "score", json_of_figure(mark->score), "grade", mark->grade);
}

static json_t *conditions_of(const struct grading *grading, int games)
{
    const struct arena_settings *settings = &grading->settings;
    const struct limits *limits = &settings->limits;
    struct buffer words = {0};
    buffer_printf(&words, "%d game%s of %s", games, games == 1 ? "" : "s",
                  settings->robots ? "Robot World" : "Battleship");
    for (int i = 0; i < settings->rule_count; i++)
        buffer_printf(&words, " (%s)", settings->rules[i]);
    buffer_printf(&words,
                  ", %s the sandbox. Limits: %g s a command, %g s more to start, %g s a game",
                  limits->sandbox ? "in" : "outside", (double)limits->timeout / SECOND,
                  (double)limits->start_time / SECOND, (double)limits->game_time / SECOND);
    if (limits->memory_mb > 0)
        buffer_printf(&words, ", %d MB", limits->memory_mb);
    buffer_add(&words, ".");
    return json_of_buffer(&words);
}

static json_t *play_of(const struct grading *grading, int bot)
{
    struct arena_result result = arena_result(grading->arena, bot);
    return json_pack("{s:o, s:o, s:o, s:i, s:i, s:i, s:o, s:o}", "hopeless",
                     json_of_figure(hopeless_score(grading)), "score",
                     json_of_figure(score_of(grading, bot)), "margin",
                     json_of_figure(result.finished > 0 ? result.margin : NAN), "games",
                     result.games, "finished", result.finished, "worst_finish", result.worst_finish,
                     "best", replay_of(result.best), "worst", replay_of(result.worst));
}

json_t *feedback_of(const struct grading *grading, int bot)
{
    const struct submission *submission = &grading->submissions[bot];
    struct arena_result result = arena_result(grading->arena, bot);
    int grade = grade_of(grading, bot);
    struct buffer remark = {0};
    add_remark(&remark, grading, bot);
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:O?, s:o, s:o}", "kind", "feedback",
                     "name", submission->label, "file", submission->file, "grade",
                     grade == NO_GRADE ? json_null() : json_integer(grade), "remark",
                     json_of_buffer(&remark), "conditions", conditions_of(grading, result.games),
                     "pass", mark_of(&grading->marks[PASS_MARK]), "top",
                     mark_of(&grading->marks[TOP_MARK]), "build",
                     json_object_get(submission->built, "output"), "play",
                     result.started ? play_of(grading, bot) : json_null(), "failures",
                     submission->fault[0] != '\0' ? json_array() : failures_of(&result));
}

/* ---- The report as text ---- */

static double figure_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static void print_block(const char *title, const char *lines)
{
    if (lines[0] != '\0')
        printf("  %s:\n", title);
    for (struct text rest = text_of(lines); rest.length > 0;) {
        fputs("    ", stdout);
        printable_put_line(stdout, text_take_until(&rest, '\n'));
    }
}

static void print_mark(const char *title, const json_t *mark)
{
    printf("%-11s%.2f shots for the grade %.0f%s%s\n", title, figure_at(mark, "score"),
           figure_at(mark, "grade"), json_get_words(mark, "bot")[0] != '\0' ? ", by " : "",
           json_get_words(mark, "bot"));
}

static void print_score(const json_t *play)
{
    printf("Score      %.2f", figure_at(play, "score"));
    if (json_is_number(json_object_get(play, "margin")))
        printf(" +/- %.2f", figure_at(play, "margin"));
    printf(" shots a game; fewer is better, and a failed game counts as %.0f\n",
           figure_at(play, "worst_finish"));
    if (figure_at(play, "finished") > 0)
        printf("Best game  %s\nWorst game %s\n",
               json_get_words(json_object_get(play, "best"), "ending"),
               json_get_words(json_object_get(play, "worst"), "ending"));
}

static void print_failure(const json_t *failure)
{
    printf("\nFailure: %s, in %.0f game%s. The first was game %.0f.\n",
           json_get_words(failure, "kind"), figure_at(failure, "count"),
           figure_at(failure, "count") == 1 ? "" : "s", figure_at(failure, "number"));
    print_block("Why", json_get_words(failure, "reason"));
    print_block("The last lines (> is the bot's, < is a reply)", json_get_words(failure, "lines"));
    print_block("Its standard error in that game", json_get_words(failure, "errors"));
}

void feedback_print(const json_t *feedback)
{
    const char *file = json_get_words(feedback, "file");
    const json_t *failures = json_object_get(feedback, "failures");
    printf("%s%s%s\n%s\n\n", json_get_words(feedback, "name"), file[0] != '\0' ? ", by its " : "",
           file, json_get_words(feedback, "conditions"));
    if (json_is_number(json_object_get(feedback, "grade")))
        printf("Grade      %.0f of 100\n", figure_at(feedback, "grade"));
    if (json_is_object(json_object_get(feedback, "play")))
        print_score(json_object_get(feedback, "play"));
    print_mark("Pass mark", json_object_get(feedback, "pass"));
    print_mark("Top mark", json_object_get(feedback, "top"));
    if (json_get_words(feedback, "remark")[0] != '\0')
        printf("Remark     %s\n", json_get_words(feedback, "remark"));
    print_block("What the build printed", json_get_words(feedback, "build"));
    for (size_t i = 0; i < json_array_size(failures); i++)
        print_failure(json_array_get(failures, i));
}
