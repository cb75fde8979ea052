/* A report as one web page. */
#include "clients/view/view.h"

/* The Makefile turns the page's files, and the hashes by which its Content-Security-Policy allows
 * just this style and this script, into these lists of bytes. */
static const unsigned char skeleton[] = {
#include "clients/view/page/report.html.inc"
    0};
static const unsigned char style[] = {
#include "clients/view/page/report.css.inc"
    0};
static const unsigned char style_hash[] = {
#include "clients/view/page/report.css.sha256.inc"
    0};
static const unsigned char script[] = {
#include "clients/view/page/report.js.inc"
    0};
static const unsigned char script_hash[] = {
#include "clients/view/page/report.js.sha256.inc"
    0};

/* Only a '<' can end a script element or change how it is read, and JSON has one only inside a
 * string. */
static void add_data(struct buffer *out, json_t *report)
{
    struct buffer line = {0};
    json_add_line(&line, json_incref(report));
    out->failed |= line.failed;
    for (struct text rest = buffer_text(&line); rest.length > 0;) {
        if (text_take(&rest, '<')) {
            buffer_add(out, "\\u003c");
        } else {
            buffer_append(out, rest.start, 1);
            text_skip(&rest, 1);
        }
    }
    buffer_free(&line);
}

/* Only a page that is kept up to date may load anything: itself, from a web server or a disk. */
static void allow_own_address(struct buffer *out, const json_t *report)
{
    if (json_is_true(json_object_get(report, "live")))
        buffer_add(out, " connect-src 'self'; frame-src file:;");
}

static void add_part(struct buffer *out, struct text name, json_t *report)
{
    static const struct {
        const char *name;
        const unsigned char *bytes;
    } files[] = {{"style", style},
                 {"style_hash", style_hash},
                 {"script", script},
                 {"script_hash", script_hash}};
    if (text_is(name, "data"))
        add_data(out, report);
    if (text_is(name, "own_address"))
        allow_own_address(out, report);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (text_is(name, files[i].name))
            buffer_add(out, (const char *)files[i].bytes);
    }
}

/* In the skeleton, @name@ stands for a part. */
void page_add(struct buffer *out, json_t *report)
{
    for (struct text rest = text_of((const char *)skeleton); rest.length > 0;) {
        struct text literal = text_take_until(&rest, '@');
        buffer_append(out, literal.start, literal.length);
        add_part(out, text_take_until(&rest, '@'), report);
    }
    json_decref(report);
}
