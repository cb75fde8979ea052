/* Who is graded: the folders that were handed in, their labels, and where each has its bot. */
#include "clients/grade/internal.h"

#include "clients/common/file_stem.h"
#include "clients/common/printable.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>

/* A build finds what it needs itself, but another file with a `main` may lie beside it. So the one
 * file is tried alone first. If the first rule of a Makefile is `run`, make has started the bot
 * with no input, and how that ended says nothing. With -B, no program that was handed in is
 * trusted. Java on Windows takes files in that system's own encoding, which is not UTF-8. */
const struct recipe recipes[RECIPE_COUNT] = {
    [MAKEFILE_RECIPE] = {"Makefile", NULL, "make",
                         "make -B || make -pq 2>/dev/null | grep -qx '.DEFAULT_GOAL := run'",
                         "make -s run"},
    [RUN_RECIPE] = {"run", "\\.sh$", "", NULL, "./run"},
    {"bot.py", "\\.py$", "python3", NULL, "python3 bot.py"},
    {"bot.js", "\\.js$", "node", NULL, "node bot.js"},
    {"bot.c", "\\.c$", "cc", "cc -O2 -o bot bot.c -lm 2>/dev/null || cc -O2 -o bot ./*.c -lm",
     "./bot"},
    {"Main.java", NULL, "javac java",
     "encoding=UTF-8; "
     "find . -name '[!.]*.java' -exec iconv -f UTF-8 -t UTF-8 {} + >/dev/null 2>&1 || "
     "encoding=ISO-8859-1; "
     "javac=\"javac -encoding $encoding -Xprefer:source -d .\"; "
     "$javac Main.java 2>/dev/null || $javac ./*.java 2>/dev/null || "
     "find . -name '[!.]*.java' -exec $javac {} +",
     "exec java \"$(sed -n 's/^ *package *\\([^ ;]*\\).*/\\1./p' Main.java)Main\""},
};

void submission_fail(struct submission *submission, const char *format, ...)
{
    struct buffer fault = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&fault, format, arguments);
    va_end(arguments);
    printable_copy(submission->fault, sizeof submission->fault, buffer_text(&fault));
    buffer_free(&fault);
    if (submission->is_mark)
        grade_refuse("the %s cannot play: %s", submission->label, submission->fault);
}

/* Where the first match begins, or -1. Letter case does not matter. */
static regoff_t find_pattern(const char *name, const char *pattern)
{
    regex_t compiled;
    regmatch_t match;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE) != 0)
        grade_refuse("cannot hold a pattern");
    bool is_found = regexec(&compiled, name, 1, &match, 0) == 0;
    regfree(&compiled);
    return is_found ? match.rm_so : -1;
}

static bool is_archive(const char *name)
{
    return find_pattern(name, "\\.(zip|tar|tgz|gz|bz2|xz|zst|7z|rar)$") >= 0;
}

/* What a desktop or a tool leaves in a folder. */
static bool is_litter(const char *name)
{
    struct text text = text_of(name);
    return name[0] == '.' || text_is(text, "__MACOSX") || text_is(text, "Thumbs.db") ||
           text_is(text, "desktop.ini");
}

/* ---- Finding the bot in a submission ---- */

/* Of the folders at one depth. */
struct search {
    struct submission *submission;
    size_t top_length;
    struct strings deeper;
    struct buffer first_names; /* Of what it does hold, for the message if there is no bot. */
    char archive[NAME_MAX + 1];
    int source_count; /* Of the files that match an alias. The next three tell of the last one. */
    struct file_path source_folder;
    char source_file[NAME_MAX + 1];
    const struct recipe *source_recipe;
};

enum { NAMES_SHOWN_LENGTH = 100 };

/* The table's own spelling is preferred. */
static const char *find_file(const char *folder, const struct strings *names, const char *wanted)
{
    const char *found = NULL;
    for (int i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (!text_is(text_of(name), wanted) || (found && strcmp(name, wanted) != 0))
            continue;
        mode_t mode = own_mode_of(path_format("%s/%s", folder, name).text);
        found = S_ISREG(mode) || S_ISLNK(mode) ? name : found;
    }
    return found;
}

static void adopt(struct search *search, const char *folder, const struct recipe *recipe,
                  const char *file)
{
    struct submission *submission = search->submission;
    if (submission->sources) {
        submission_defer(submission, "both %s and %s hold a bot; keep one",
                         submission->sources + search->top_length + 1,
                         folder + search->top_length + 1);
        return;
    }
    submission->sources = string_copy(folder);
    submission->recipe = recipe;
    snprintf(submission->file, sizeof submission->file, "%s", file);
    if (!path_lies_in(path_real(path_format("%s/%s", folder, file).text).text,
                      path_real(folder).text))
        submission_fail(submission, "%s is a link that leads out of its folder", file);
}

static void note_source(struct search *search, const char *folder, const char *name)
{
    for (const struct recipe *recipe = recipes; recipe < recipes + RECIPE_COUNT; recipe++) {
        if (!recipe->alias || find_pattern(name, recipe->alias) < 0)
            continue;
        search->source_count++;
        search->source_folder = path_format("%s", folder);
        snprintf(search->source_file, sizeof search->source_file, "%s", name);
        search->source_recipe = recipe;
    }
}

static void note_entry(struct search *search, const char *folder, const char *name)
{
    struct file_path path = path_format("%s/%s", folder, name);
    struct buffer *shown = &search->first_names;
    if (S_ISDIR(own_mode_of(path.text))) {
        strings_add(&search->deeper, path.text);
        return;
    }
    note_source(search, folder, name);
    if (is_archive(name))
        snprintf(search->archive, sizeof search->archive, "%s", name);
    else if (shown->length < NAMES_SHOWN_LENGTH)
        buffer_printf(shown, "%s%s", shown->length > 0 ? ", " : ", but has ", name);
}

static void look_in(struct search *search, const char *folder)
{
    struct strings names = {0};
    if (!names_in(folder, &names))
        submission_defer(search->submission, "a folder cannot be read: %s", strerror(errno));
    const char *file = NULL;
    for (const struct recipe *recipe = recipes; !file && recipe < recipes + RECIPE_COUNT;
         recipe++) {
        if ((file = find_file(folder, &names, recipe->file)))
            adopt(search, folder, recipe, file);
    }
    for (int i = 0; !file && i < names.count; i++) {
        if (!is_litter(names.items[i]))
            note_entry(search, folder, names.items[i]);
    }
    strings_free(&names);
}

static bool is_still_sought(const struct submission *submission)
{
    return !submission->sources && submission->fault[0] == '\0';
}

/* The least deep one counts. No depth is too great, or a bot that its author could try would be
 * lost in the folders that an archive puts around it. */
static void find_bot(struct submission *submission, const char *top)
{
    struct search search = {submission, .top_length = strlen(top)};
    strings_add(&search.deeper, top);
    while (search.deeper.count > 0 && is_still_sought(submission)) {
        struct strings folders = search.deeper;
        search.deeper = (struct strings){0};
        for (int i = 0; i < folders.count; i++)
            look_in(&search, folders.items[i]);
        strings_free(&folders);
    }
    if (is_still_sought(submission) && search.archive[0] != '\0')
        submission_defer(submission, "%s is still packed; put its files in its place",
                         search.archive);
    else if (is_still_sought(submission) && search.source_count == 1)
        adopt(&search, search.source_folder.text, search.source_recipe, search.source_file);
    else if (is_still_sought(submission))
        submission_fail(submission,
                        "it has no Makefile, run, bot.py, bot.js, bot.c or Main.java%.*s",
                        TEXT_ARGUMENTS(buffer_text(&search.first_names)));
    strings_free(&search.deeper);
    buffer_free(&search.first_names);
}

/* ---- Labels ---- */

/* Moodle adds a number and the kind of submission to the student's name. */
static struct text without_suffix(const char *name)
{
    regoff_t suffix = find_pattern(name, "_[0-9]+_assignsubmission_");
    return suffix > 0 ? (struct text){name, (size_t)suffix} : text_of(name);
}

static struct submission *add_submission(struct grading *grading, const char *name)
{
    if (grading->count == BOT_LIMIT)
        grade_refuse("%s holds over %d submissions; grade it in parts", grading->folder,
                     BOT_LIMIT - MARK_COUNT);
    struct submission *submission = &grading->submissions[grading->count++];
    snprintf(submission->name, sizeof submission->name, "%s", name);
    printable_copy(submission->label, sizeof submission->label, without_suffix(name));
    return submission;
}

/* They may be two students or two attempts, which only the teacher knows. So both are graded. */
static void find_shared_names(struct submission *all, int count)
{
    for (struct submission *one = all; one < all + count; one++) {
        for (struct submission *other = all; other < one; other++) {
            if (text_is(text_of(one->label), other->label))
                one->shares_name = other->shares_name = true;
        }
    }
}

static bool is_taken(const char *word, const struct strings *taken)
{
    for (int i = 0; i < taken->count; i++) {
        if (text_is(text_of(word), taken->items[i]))
            return true;
    }
    return false;
}

/* Adds "+2", "+3" and so on to `word`, until none in `taken` is the same in any letter case. */
static void make_unique(char word[LABEL_LIMIT], struct strings *taken)
{
    size_t length = strlen(word);
    for (int number = 2; is_taken(word, taken); number++)
        snprintf(word + length, LABEL_LIMIT - length, "+%d", number);
    strings_add(taken, word);
}

static void settle_labels(struct submission *all, int count)
{
    struct strings labels = {0};
    struct strings stems = {0};
    find_shared_names(all, count);
    for (struct submission *one = all; one < all + count; one++) {
        if (one->shares_name)
            printable_copy(one->label, sizeof one->label, text_of(one->name));
        make_unique(one->label, &labels);
        snprintf(one->stem, sizeof one->stem, "%s", stem_of(one->label).text);
        make_unique(one->stem, &stems);
    }
    strings_free(&labels);
    strings_free(&stems);
}

/* ---- The class ---- */

static bool is_folder(const char *path)
{
    return S_ISDIR(own_mode_of(path_real(path).text));
}

static void add_mark(struct grading *grading, struct mark *mark, const char *label)
{
    char *end;
    mark->bot = -1;
    mark->score = strtod(mark->given, &end);
    if (*end == '\0' && isfinite(mark->score) && mark->score > 0)
        return;
    mark->bot = grading->count;
    bool is_built_in = built_in_find(mark->given) != NULL;
    /* The log knows a bot by its label, and so keeps the games of each mark apart. */
    struct file_path real = path_real(mark->given);
    struct submission *bot = add_submission(
        grading, path_format("%s %s", label, is_built_in ? mark->given : basename(real.text)).text);
    bot->is_mark = true;
    if (is_built_in)
        bot->built = json_pack("{s:s}", "command", mark->given);
    else if (mark->given[0] != '\0' && is_folder(mark->given))
        find_bot(bot, mark->given);
    else
        grade_refuse("the %s '%s' is no built-in bot such as @hunter, no folder, and no number of "
                     "shots such as 54.5",
                     label, mark->given);
}

/* Returns whether it is a folder. Whatever else may be somebody's work gets a row too. */
static bool add_entry(struct grading *grading, const char *name)
{
    struct file_path path = path_format("%s/%s", grading->folder, name);
    mode_t mode = own_mode_of(path.text);
    if (name[0] == '.' && S_ISDIR(mode))
        printable_warn("passed over %s, as its name starts with a dot", path.text);
    if (is_litter(name))
        return false;
    struct submission *submission = add_submission(grading, name);
    if (S_ISDIR(mode))
        find_bot(submission, path.text);
    else if (S_ISLNK(mode))
        submission_defer(submission, "it is a link; put the folder itself in its place");
    else if (is_archive(name))
        submission_defer(submission, "it is still packed; put a folder of its files in its place");
    else
        submission_defer(submission, "it is a loose file; move it into its author's folder");
    return S_ISDIR(mode);
}

/* Moodle puts what a student typed into a folder of its own, beside the one with their files. */
static bool is_covering_note(const char *name, const struct strings *names)
{
    regoff_t kind = find_pattern(name, "_assignsubmission_onlinetext_?$");
    struct file_path files = path_format("%.*s_assignsubmission_file", (int)kind, name);
    return kind > 0 && (strings_have(names, files.text) ||
                        strings_have(names, path_format("%s_", files.text).text));
}

static void add_class(struct grading *grading)
{
    struct strings names = {0};
    if (!names_in(grading->folder, &names))
        grade_refuse("cannot read %s: %s", grading->folder, strerror(errno));
    bool has_folders = false;
    for (int i = 0; i < names.count; i++) {
        if (!is_covering_note(names.items[i], &names))
            has_folders |= add_entry(grading, names.items[i]);
    }
    strings_free(&names);
    if (!has_folders)
        grade_refuse("%s holds no folder. Unpack each submission into a folder of its own there, "
                     "or give --try if it is one submission",
                     grading->folder);
}

void submissions_find(struct grading *grading)
{
    struct file_path real = path_real(grading->folder);
    if (!is_folder(real.text))
        grade_refuse("%s is no folder%s", grading->folder,
                     is_archive(grading->folder) ? "; unpack it first" : "");
    add_mark(grading, &grading->marks[PASS_MARK], "pass mark");
    add_mark(grading, &grading->marks[TOP_MARK], "top mark");
    if (grading->count == 0 && !marks_give_a_line(grading->marks))
        grade_refuse("fewer shots are better, so the top mark must be less than the pass mark");
    if (grading->is_trial)
        find_bot(add_submission(grading, basename(real.text)), grading->folder);
    else
        add_class(grading);
    settle_labels(grading->submissions, grading->count);
}
