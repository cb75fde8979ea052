/* The folder of --out: the sheet, the pages, and what the teacher is told of them. */
#include "clients/grade/internal.h"

#include "clients/common/connection.h"
#include "clients/common/printable.h"
#include "clients/common/sheet.h"
#include "clients/common/whole_file.h"
#include "clients/view/view.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/file.h>

/* It shows that the folder's files are this program's to replace, and is locked during a run. */
#define CLAIM_FILE ".gridfire-grade"

static struct file_path path_in_results(const struct grading *grading, const char *name)
{
    return path_format("%s/%s", grading->out, name);
}

static void remove_stale(const char *folder, const char *pattern, const struct strings *current)
{
    struct strings names = {0};
    names_in(folder, &names);
    for (int i = 0; i < names.count; i++) {
        if (fnmatch(pattern, names.items[i], 0) == 0 && !strings_have(current, names.items[i]))
            remove_tree(path_format("%s/%s", folder, names.items[i]).text);
    }
    strings_free(&names);
}

/* A run that was killed may have left these. */
static void remove_drafts(const struct grading *grading)
{
    const struct strings none = {0};
    remove_stale(grading->out, LOG_FILE DRAFT_PATTERN, &none);
    remove_stale(grading->out, SHEET_FILE DRAFT_PATTERN, &none);
    remove_stale(path_in_results(grading, PAGES_FOLDER).text, "*.html" DRAFT_PATTERN, &none);
}

static void refuse_overlap(const struct grading *grading, const char *folder)
{
    struct file_path real = path_real(folder);
    if (path_lies_in(path_real(grading->out).text, real.text))
        grade_refuse("%s lies in %s, which is only to be read; give --out a folder beside it",
                     grading->out, folder);
    if (path_lies_in(real.text, path_real(path_in_results(grading, BUILDS_FOLDER).text).text) ||
        path_lies_in(real.text, path_real(path_in_results(grading, PAGES_FOLDER).text).text))
        grade_refuse("%s lies where the results go; give --out another folder", folder);
}

void results_claim_folder(const struct grading *grading)
{
    static const char *const names[] = {SHEET_FILE, LOG_FILE, PAGES_FOLDER, BUILDS_FOLDER};
    struct file_path claim = path_in_results(grading, CLAIM_FILE);
    refuse_overlap(grading, grading->folder);
    for (const struct submission *mark = grading->submissions; mark->is_mark; mark++) {
        if (mark->sources)
            refuse_overlap(grading, mark->sources);
    }
    for (size_t i = 0; i < COUNT_OF(names) && own_mode_of(claim.text) == 0; i++) {
        if (own_mode_of(path_in_results(grading, names[i]).text) != 0)
            grade_refuse("%s/%s was not made by gridfire grade; give --out a new folder",
                         grading->out, names[i]);
    }
    if (mkdir(grading->out, S_IRWXU) != 0 && errno != EEXIST)
        grade_refuse("cannot make the folder %s: %s", grading->out, strerror(errno));
    int file = open(claim.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        grade_refuse("cannot write in %s: %s", grading->out, strerror(errno));
    if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        grade_refuse("another gridfire grade is writing to %s", grading->out);
    remove_drafts(grading);
}

/* ---- The sheet ---- */

static void add_teachers_remark(struct buffer *out, const struct grading *grading, int bot)
{
    add_remark(out, grading, bot);
    if (grading->submissions[bot].shares_name)
        buffer_printf(out, "%sanother submission has the same name", out->length > 0 ? "; " : "");
}

/* A remark begins with our own words, so it is no formula. But it may quote a student's, and a
 * spreadsheet that splits at semicolons would begin a cell in the middle of those. */
static void add_remark_cell(struct buffer *sheet, const struct grading *grading, int bot)
{
    struct buffer remark = {0};
    add_teachers_remark(&remark, grading, bot);
    for (size_t i = 0; i < remark.length; i++) {
        if (remark.bytes[i] == ';')
            remark.bytes[i] = ',';
    }
    if (remark.length > 0)
        sheet_add_cell(sheet, buffer_text(&remark));
    buffer_free(&remark);
}

static void add_row(struct buffer *sheet, const struct grading *grading, int bot)
{
    const struct submission *submission = &grading->submissions[bot];
    int grade = grade_of(grading, bot);
    arena_add_sheet_cells(sheet, grading->arena, bot);
    buffer_add(sheet, ",");
    if (grade != NO_GRADE)
        buffer_printf(sheet, "%d", grade);
    buffer_add(sheet, ",");
    if (!submission->is_mark)
        buffer_printf(sheet, PAGES_FOLDER "/%s.html", submission->stem);
    buffer_add(sheet, ",");
    add_remark_cell(sheet, grading, bot);
    buffer_add(sheet, "\r\n");
}

static void write_sheet(const struct grading *grading)
{
    struct buffer sheet = {0};
    arena_add_sheet_heading(&sheet, grading->arena);
    buffer_add(&sheet, ",grade,page,remark\r\n");
    for (int place = 0; place < grading->count; place++)
        add_row(&sheet, grading, arena_bot_at(grading->arena, place));
    save_file(path_in_results(grading, SHEET_FILE).text, &sheet);
}

/* ---- The pages ---- */

static void write_pages(const struct grading *grading)
{
    struct file_path folder = path_in_results(grading, PAGES_FOLDER);
    struct strings pages = {0};
    struct strings builds = {0};
    make_folder(folder.text);
    for (int i = 0; i < grading->count; i++) {
        const struct submission *submission = &grading->submissions[i];
        struct file_path name = path_format("%s.html", submission->stem);
        struct buffer page = {0};
        strings_add(&builds, submission->stem);
        if (submission->is_mark)
            continue;
        strings_add(&pages, name.text);
        page_add(&page, feedback_of(grading, i));
        save_file(path_format("%s/%s", folder.text, name.text).text, &page);
    }
    remove_stale(folder.text, "*.html", &pages);
    remove_stale(path_in_results(grading, BUILDS_FOLDER).text, "*", &builds);
    strings_free(&pages);
    strings_free(&builds);
}

/* ---- What the teacher is told ---- */

/* Prints those that have a remark, and either a grade or none. Returns how many there are. */
static int print_remarks(const struct grading *grading, bool are_graded, const char *title)
{
    int count = 0;
    for (int i = 0; i < grading->count; i++) {
        struct buffer remark = {0};
        add_teachers_remark(&remark, grading, i);
        if (remark.length > 0 && (grade_of(grading, i) != NO_GRADE) == are_graded)
            printf("%s  %s: %.*s\n", count++ == 0 ? title : "", grading->submissions[i].label,
                   TEXT_ARGUMENTS(buffer_text(&remark)));
        buffer_free(&remark);
    }
    return count;
}

static void print_line_of_grades(const struct grading *grading)
{
    const struct mark *pass = &grading->marks[PASS_MARK];
    const struct mark *top = &grading->marks[TOP_MARK];
    printf("The grade runs straight from %d at %.2f shots to %d at %.2f", top->grade, top->score,
           pass->grade, pass->score);
    if (pass->score < hopeless_score(grading))
        printf(", and on to 0 at %.2f", hopeless_score(grading));
    puts(".");
}

static void print_summary(const struct grading *grading)
{
    int students = 0;
    int graded = 0;
    for (int i = 0; i < grading->count; i++) {
        students += !grading->submissions[i].is_mark;
        graded += !grading->submissions[i].is_mark && grade_of(grading, i) != NO_GRADE;
    }
    struct file_path line = path_format("Graded %d of %d: see %s and %s/", graded, students,
                                        path_in_results(grading, SHEET_FILE).text,
                                        path_in_results(grading, PAGES_FOLDER).text);
    printable_put_line(stdout, text_of(line.text));
    if (marks_give_a_line(grading->marks))
        print_line_of_grades(grading);
}

int results_write(const struct grading *grading)
{
    write_pages(grading);
    write_sheet(grading);
    print_remarks(grading, true, "With a remark:\n");
    int waiting = print_remarks(grading, false, "Waiting for you, with no grade:\n");
    print_summary(grading);
    return waiting > 0 ? EXIT_REFUSED : EXIT_SUCCESS;
}
