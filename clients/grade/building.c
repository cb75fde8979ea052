/* Turns submissions into bots. Each has a folder under builds/, with `bot`, the mended and built
 * copy that plays, and a record of how that came out. The record is written last, so a build that
 * was cut short is done again. */
#include "clients/grade/internal.h"

#include "clients/common/printable.h"
#include "clients/common/whole_file.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* A compiler may need more than a bot has. */
enum { BUILD_MEGABYTES = 1024 };

enum { LARGEST_TEXT = 4 << 20 };

enum presence { NOT_ASKED, PRESENT, MISSING };

struct builder {
    const struct grading *grading;
    struct bot_limits limits;
    const char *hidden[MOST_HIDDEN_PATHS + 1];
    enum presence tools[RECIPE_COUNT];
    struct build *builds; /* One for each job. */
    struct submission *building[JOB_LIMIT];
    uint64_t fingerprints[BOT_LIMIT];
    int running;
};

static struct file_path path_in_build(const struct builder *builder,
                                      const struct submission *submission, const char *name)
{
    return path_format("%s/" BUILDS_FOLDER "/%s/%s", builder->grading->out, submission->stem, name);
}

/* ---- The tools ---- */

/* It asks in the sandbox, which does not show a program in a home folder. */
static bool has_tools(struct builder *builder, const struct recipe *recipe)
{
    enum presence *presence = &builder->tools[recipe - recipes];
    if (*presence != NOT_ASKED || recipe->tools[0] == '\0')
        return *presence != MISSING;
    struct file_path empty = path_format("%s/" BUILDS_FOLDER "/.empty", builder->grading->out);
    struct build trial = {0};
    make_folder(empty.text);
    build_start(
        &trial,
        path_format("for tool in %s; do command -v $tool || exit; done", recipe->tools).text,
        empty.text, NULL, builder->limits, builder->hidden);
    *presence = builds_wait(&trial, 1)->code == 0 ? PRESENT : MISSING;
    build_free(&trial);
    remove_tree(empty.text);
    return *presence == PRESENT;
}

/* The shell exits with 127 then, and make ends a line with that code, in any language. */
bool tells_of_missing_program(const char *reason, const char *output)
{
    return strstr(reason, "exited with 127") ||
           (strstr(output, ": *** [") && strstr(output, " 127\n"));
}

/* ---- Mending the copy ---- */

static bool is_script(const char *name, struct text content)
{
    return strcmp(name, "run") == 0 || fnmatch("*.sh", name, 0) == 0 ||
           text_starts_with(content, "#!");
}

/* A shell stumbles on the CR LF and the byte-order mark of Windows, and javac on the mark. */
static void mend_text(const char *path, const char *name)
{
    struct buffer saved = {0};
    struct buffer mended = {0};
    bool is_read = whole_file_read(path, LARGEST_TEXT, &saved);
    struct text rest = text_without_bom(buffer_text(&saved));
    if (is_read && !memchr(rest.start, '\0', rest.length) &&
        (is_script(name, rest) || fnmatch("*.java", name, 0) == 0)) {
        while (rest.length > 0) {
            struct text line = text_take_line(&rest);
            buffer_printf(&mended, "%.*s\n", TEXT_ARGUMENTS(line));
        }
        if (!texts_equal(buffer_text(&saved), buffer_text(&mended)))
            save_file(path, &mended);
    }
    buffer_free(&saved);
    buffer_free(&mended);
}

/* An archive may lose the right to execute, of `run` and of whatever that calls. */
static void mend_copy(const struct submission *submission, const struct strings *contents)
{
    const char *folder = submission->folder;
    for (int i = 0; i < contents->count; i++) {
        const char *name = contents->items[i];
        if (S_ISDIR(own_mode_of(path_format("%s/%s", folder, name).text)))
            continue;
        if (strcmp(name, submission->file) == 0 || text_is(text_of(name), "run")) {
            name = text_is(text_of(name), "run") ? "run" : submission->recipe->file;
            struct file_path proper = path_format("%s/%s", folder, name);
            if (own_mode_of(proper.text) == 0)
                rename(path_format("%s/%s", folder, contents->items[i]).text, proper.text);
        }
        struct file_path path = path_format("%s/%s", folder, name);
        if (S_ISREG(own_mode_of(path.text)) && chmod(path.text, S_IRWXU) == 0)
            mend_text(path.text, name);
    }
}

static bool make_copy(const struct builder *builder, struct submission *submission,
                      const struct bot_setup *sources)
{
    remove_tree(path_in_build(builder, submission, "").text);
    make_folder(path_in_build(builder, submission, "").text);
    make_folder(submission->folder);
    int target = open(submission->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool is_copied = target >= 0 && folder_copy(sources, target);
    if (is_copied)
        mend_copy(submission, &sources->contents);
    else
        submission_defer(submission, "its files cannot be copied: %s", strerror(errno));
    close(target);
    return is_copied;
}

/* ---- The record ---- */

/* A build that failed might not with other limits. */
static json_t *conditions_of(const struct builder *builder, const struct submission *submission,
                             bool has_failed)
{
    const struct bot_limits *limits = &builder->limits;
    return json_sprintf("%016" PRIx64 " %d %" PRId64 " %d",
                        builder->fingerprints[submission - builder->grading->submissions],
                        limits->sandbox, has_failed ? limits->timeout : 0,
                        has_failed ? limits->memory_mb : 0);
}

static void take_record(struct submission *submission, json_t *record)
{
    const char *fault = json_string_value(json_object_get(record, "fault"));
    submission->built = record;
    if (fault)
        submission_fail(submission, "%s", fault);
}

static bool take_earlier_record(const struct builder *builder, struct submission *submission)
{
    json_t *record =
        json_load_file(path_in_build(builder, submission, "record.json").text, 0, NULL);
    bool has_failed = !json_is_string(json_object_get(record, "command"));
    json_t *conditions = conditions_of(builder, submission, has_failed);
    bool holds = json_equal(json_object_get(record, "conditions"), conditions) &&
                 S_ISDIR(own_mode_of(submission->folder));
    json_decref(conditions);
    if (holds)
        take_record(submission, record);
    else
        json_decref(record);
    return holds;
}

static void save_record(const struct builder *builder, struct submission *submission,
                        json_t *record)
{
    bool has_failed = !json_object_get(record, "command");
    json_object_set_new(record, "conditions", conditions_of(builder, submission, has_failed));
    struct buffer line = {0};
    json_add_line(&line, json_incref(record));
    save_file(path_in_build(builder, submission, "record.json").text, &line);
    take_record(submission, record);
}

/* ---- Building ---- */

static bool has_file(const struct submission *submission, const char *name)
{
    mode_t mode = own_mode_of(path_format("%s/%s", submission->folder, name).text);
    return mode != 0 && !S_ISDIR(mode);
}

static bool has_rule_for_run(const struct submission *submission)
{
    struct file_path path = path_format("%s/Makefile", submission->folder);
    struct buffer makefile = {0};
    bool has_rule = false;
    if (S_ISREG(own_mode_of(path.text)))
        whole_file_read(path.text, LARGEST_TEXT, &makefile);
    for (struct text rest = text_without_bom(buffer_text(&makefile)); rest.length > 0;) {
        struct text line = text_take_line(&rest);
        has_rule |= texts_equal(text_trim(text_take_until(&line, ':')), text_of("run"));
    }
    buffer_free(&makefile);
    return has_rule;
}

/* A Makefile says how to build, and what is there afterwards says how to run. NULL if nothing does.
 */
static const char *command_of(const struct submission *submission)
{
    if (submission->recipe != &recipes[MAKEFILE_RECIPE])
        return submission->recipe->command;
    if (has_file(submission, "run"))
        return "chmod +x run 2>/dev/null; exec ./run";
    if (has_rule_for_run(submission))
        return recipes[MAKEFILE_RECIPE].command;
    if (has_file(submission, "bot"))
        return "./bot";
    for (const struct recipe *recipe = &recipes[RUN_RECIPE]; recipe < recipes + RECIPE_COUNT;
         recipe++) {
        if (has_file(submission, recipe->file) && strcmp(recipe->command, "./bot") != 0)
            return recipe->command;
    }
    return NULL;
}

static json_t *record_of(const struct submission *submission, const struct build *build)
{
    const char *command = build->failure[0] == '\0' ? command_of(submission) : NULL;
    if (command)
        return json_pack("{s:s}", "command", command);
    struct buffer output = {0};
    build_show_output(&output, build);
    const char *failure = build->failure[0] != '\0'
                              ? build->failure
                              : "made no file `bot` or `run`, and its Makefile has no rule `run`";
    json_t *record = json_pack("{s:o, s:o}", "fault",
                               json_of_text(text_of(path_format("its build %s", failure).text)),
                               "output", json_of_text(buffer_text(&output)));
    buffer_free(&output);
    return record;
}

static void take_product(const struct builder *builder, const struct submission *submission)
{
    remove_tree(submission->folder);
    if (rename(path_in_build(builder, submission, "new").text, submission->folder) != 0)
        grade_refuse("cannot make %s: %s", submission->folder, strerror(errno));
}

/* What the teacher may put right is not recorded, so that the next run tries it again. */
static void finish_build(struct builder *builder)
{
    struct build *build = builds_wait(builder->builds, builder->grading->settings.jobs);
    struct submission *submission = builder->building[build - builder->builds];
    if (build->failure[0] == '\0' && builder->limits.sandbox)
        take_product(builder, submission);
    json_t *record = record_of(submission, build);
    const char *output = json_string_value(json_object_get(record, "output"));
    if (output && tells_of_missing_program(build->failure, output)) {
        submission->built = record;
        submission_defer(submission, MISSING_PROGRAM);
    } else if (build->code == BOT_PRODUCT_NOT_KEPT) {
        submission->built = record;
        submission_defer(submission, "its build %s", build->failure);
    } else {
        save_record(builder, submission, record);
    }
    build_free(build);
    builder->running--;
}

static void start_build(struct builder *builder, struct submission *submission)
{
    int job = 0;
    while (builder->builds[job].process.supervisor != 0)
        job++;
    struct file_path product = path_in_build(builder, submission, "new");
    make_folder(product.text);
    if (!builder->grading->is_trial)
        printable_warn("building %s", submission->label);
    build_start(&builder->builds[job], submission->recipe->build, submission->folder, product.text,
                builder->limits, builder->hidden);
    builder->building[job] = submission;
    if (++builder->running == builder->grading->settings.jobs)
        finish_build(builder);
}

static void prepare(struct builder *builder, struct submission *submission)
{
    const struct recipe *recipe = submission->recipe;
    struct bot_setup sources = {.command = recipe->file,
                                .limits.sandbox = true, /* So no link to a folder is followed. */
                                .fails_alone = true,
                                .folder = string_copy(submission->sources)};
    builder->fingerprints[submission - builder->grading->submissions] = bot_fingerprint(&sources);
    submission->folder = string_copy(path_in_build(builder, submission, "bot").text);
    if (sources.fault[0] != '\0') {
        submission_defer(submission, "it holds over %d files or %d MiB, or cannot be listed",
                         MOST_FOLDER_ENTRIES, MOST_FOLDER_MEGABYTES);
    } else if (!has_tools(builder, recipe)) {
        submission_defer(submission, "%s needs '%s', which is not installed%s", recipe->file,
                         recipe->tools, builder->limits.sandbox ? " under /usr or /opt" : "");
    } else if (!take_earlier_record(builder, submission) &&
               make_copy(builder, submission, &sources)) {
        if (recipe->build)
            start_build(builder, submission);
        else
            save_record(builder, submission, json_pack("{s:s}", "command", recipe->command));
    }
    bot_setup_free(&sources);
}

void submissions_build(struct grading *grading)
{
    const struct limits *limits = &grading->settings.limits;
    bool needs_more = limits->memory_mb > 0 && limits->memory_mb < BUILD_MEGABYTES;
    struct builder builder = {
        grading,
        .limits = {.timeout = grading->build_time,
                   .memory_mb = needs_more ? BUILD_MEGABYTES : limits->memory_mb,
                   .sandbox = limits->sandbox},
        .builds = calloc((size_t)grading->settings.jobs, sizeof *builder.builds)};
    if (!builder.builds)
        err(EXIT_USAGE, "cannot hold the builds");
    memcpy(builder.hidden, grading->settings.hidden, sizeof grading->settings.hidden);
    make_folder(path_format("%s/" BUILDS_FOLDER, grading->out).text);
    for (int i = 0; i < grading->count; i++) {
        if (grading->submissions[i].sources && grading->submissions[i].fault[0] == '\0')
            prepare(&builder, &grading->submissions[i]);
    }
    while (builder.running > 0)
        finish_build(&builder);
    free(builder.builds);
}
