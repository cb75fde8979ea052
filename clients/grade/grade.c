/* gridfire grade: the steps, which are the same for a class and for a student's trial. */
#include "clients/grade/internal.h"

#include "clients/common/connection.h"
#include "clients/common/subcommands.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* The folder that stands in for --out during a trial. A process of its own removes it as soon as
 * the pipe closes, and so however this one ends. */
struct scratch {
    struct file_path path;
    pid_t sweeper;
    int pipe;
};

static void scratch_open(struct scratch *scratch)
{
    const char *base = getenv("TMPDIR");
    int ends[2];
    scratch->path = path_format("%s/gridfire-try.XXXXXX", base && base[0] != '\0' ? base : "/tmp");
    if (!mkdtemp(scratch->path.text) || pipe(ends) != 0 || (scratch->sweeper = fork()) < 0)
        err(EXIT_USAGE, "cannot make a temporary folder");
    if (scratch->sweeper == 0) {
        setsid(); /* Ctrl-C is not for it. */
        close(ends[1]);
        for (char byte; read(ends[0], &byte, 1) < 0 && errno == EINTR;)
            continue;
        remove_tree(scratch->path.text);
        _exit(EXIT_SUCCESS);
    }
    close(ends[0]);
    scratch->pipe = ends[1];
}

static void scratch_close(const struct scratch *scratch)
{
    close(scratch->pipe);
    waitpid(scratch->sweeper, NULL, 0);
}

static void hide_from_bots(struct grading *grading)
{
    const char **next = grading->settings.hidden;
    *next++ = grading->folder;
    *next++ = grading->out;
    for (const struct submission *mark = grading->submissions; mark->is_mark; mark++) {
        if (mark->sources)
            *next++ = mark->sources;
    }
}

static void play(struct grading *grading)
{
    struct file_path log = path_format("%s/" LOG_FILE, grading->out);
    struct arena_entry entries[BOT_LIMIT];
    for (int i = 0; i < grading->count; i++) {
        const struct submission *submission = &grading->submissions[i];
        entries[i] = (struct arena_entry){
            .label = submission->label,
            .command = json_string_value(json_object_get(submission->built, "command")),
            .folder = submission->folder,
            .fault = submission->fault[0] != '\0' ? submission->fault : NULL};
    }
    struct arena_settings settings = grading->settings;
    settings.log = log.text;
    grading->arena = arena_play(&settings, entries, grading->count);
}

static void score_marks(struct grading *grading)
{
    struct mark *marks = grading->marks;
    for (struct mark *mark = marks; mark < marks + MARK_COUNT; mark++) {
        if (mark->bot < 0)
            continue;
        if (arena_result(grading->arena, mark->bot).finished == 0)
            grade_refuse("the %s finished no game; --try %s says why",
                         grading->submissions[mark->bot].label, mark->given);
        mark->score = score_of(grading, mark->bot);
    }
    if (!marks_give_a_line(marks))
        warnx("the top mark, at %.2f shots, is no better than the pass mark, at %.2f; give other "
              "marks, or more --games",
              marks[TOP_MARK].score, marks[PASS_MARK].score);
}

static int tell_of_trial(const struct grading *grading)
{
    int bot = grading->count - 1;
    struct arena_result result = arena_result(grading->arena, bot);
    json_t *feedback = feedback_of(grading, bot);
    feedback_print(feedback);
    json_decref(feedback);
    return result.finished == result.games && grade_of(grading, bot) != NO_GRADE ? EXIT_SUCCESS
                                                                                 : EXIT_REFUSED;
}

static void grading_free(struct grading *grading)
{
    arena_free(grading->arena);
    for (int i = 0; i < grading->count; i++) {
        free(grading->submissions[i].sources);
        free(grading->submissions[i].folder);
        json_decref(grading->submissions[i].built);
    }
    free(grading->submissions);
}

int grade_main(int argc, char **argv)
{
    json_exit_without_memory();
    struct grading grading = grading_of_options(argc, argv);
    struct scratch scratch = {0};
    grading.submissions = calloc(BOT_LIMIT, sizeof *grading.submissions);
    if (!grading.submissions)
        err(EXIT_USAGE, "cannot hold the submissions");
    submissions_find(&grading);
    arena_check_settings(&grading.settings, grading.count);
    if (grading.is_trial) {
        scratch_open(&scratch);
        grading.out = scratch.path.text;
    } else {
        results_claim_folder(&grading);
    }
    hide_from_bots(&grading);
    submissions_build(&grading);
    play(&grading);
    score_marks(&grading);
    int code = grading.is_trial ? tell_of_trial(&grading) : results_write(&grading);
    if (grading.is_trial)
        scratch_close(&scratch);
    grading_free(&grading);
    return code;
}
