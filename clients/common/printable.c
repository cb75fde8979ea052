#include "clients/common/printable.h"

#include <err.h>
#include <utf8proc.h>

static bool is_printable(int32_t code)
{
    const utf8proc_property_t *property = utf8proc_get_property(code);
    switch (property->bidi_class) {
    case UTF8PROC_BIDI_CLASS_LRE:
    case UTF8PROC_BIDI_CLASS_LRO:
    case UTF8PROC_BIDI_CLASS_LRI:
    case UTF8PROC_BIDI_CLASS_RLE:
    case UTF8PROC_BIDI_CLASS_RLO:
    case UTF8PROC_BIDI_CLASS_RLI:
    case UTF8PROC_BIDI_CLASS_FSI:
    case UTF8PROC_BIDI_CLASS_PDF:
    case UTF8PROC_BIDI_CLASS_PDI:
        return false;
    default:
        return property->category != UTF8PROC_CATEGORY_CC &&
               property->category != UTF8PROC_CATEGORY_CN &&
               property->category != UTF8PROC_CATEGORY_ZL &&
               property->category != UTF8PROC_CATEGORY_ZP;
    }
}

struct text printable_take(struct text *text, int32_t *code)
{
    int32_t found;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text->start,
                                               (utf8proc_ssize_t)text->length, &found);
    struct text bytes = {text->start, length > 0 ? (size_t)length : 1};
    text_skip(text, bytes.length);
    bool is_kept = length > 0 && is_printable(found);
    if (code)
        *code = is_kept ? found : '?';
    return is_kept ? bytes : text_of("?");
}

/* Consumes a run of printable ASCII, which is nearly all that there is, or else one character. */
static struct text take_run(struct text *text)
{
    struct text run = {text->start, 0};
    while (run.length < text->length && ascii_is_printable(run.start[run.length]))
        run.length++;
    text_skip(text, run.length);
    return run.length > 0 ? run : printable_take(text, NULL);
}

void printable_add(struct buffer *out, struct text text)
{
    while (text.length > 0) {
        struct text run = take_run(&text);
        buffer_append(out, run.start, run.length);
    }
}

void printable_copy(char *out, size_t size, struct text text)
{
    size_t length = 0;
    while (text.length > 0) {
        struct text bytes = printable_take(&text, NULL);
        if (length + bytes.length >= size)
            break;
        memcpy(out + length, bytes.start, bytes.length);
        length += bytes.length;
    }
    out[length] = '\0';
}

void printable_put_line(FILE *file, struct text text)
{
    while (text.length > 0) {
        struct text run = take_run(&text);
        fwrite(run.start, 1, run.length, file);
    }
    putc('\n', file);
}

void printable_warn(const char *format, ...)
{
    struct buffer raw = {0};
    struct buffer shown = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&raw, format, arguments);
    va_end(arguments);
    printable_add(&shown, buffer_text(&raw));
    warnx("%.*s", (int)shown.length, buffer_text(&shown).start);
    buffer_free(&raw);
    buffer_free(&shown);
}
