#include "protocol/wire/config_lines.h"

/* The length of the mark at the start of `rest` that counts as a blank, or 0. */
static size_t length_of_blank(struct text rest)
{
    /* The no-break space in UTF-8, its narrow form, and as a Windows spreadsheet saves it. */
    static const char *const marks[] = {"\"", "\xC2\xA0", "\xE2\x80\xAF", "\xA0"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (text_starts_with(rest, marks[i]))
            return strlen(marks[i]);
    }
    return 0;
}

static void copy_with_plain_blanks(struct text from, char *to)
{
    memcpy(to, from.start, from.length);
    for (size_t i = 0; i < from.length; i++)
        memset(to + i, ' ', length_of_blank((struct text){from.start + i, from.length - i}));
}

static void merge_separators(char *bytes, size_t length)
{
    bool after_field = false;
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == ',' || bytes[i] == ';') {
            bytes[i] = after_field ? ',' : ' ';
            after_field = false;
        } else if (!ascii_is_blank(bytes[i])) {
            after_field = true;
        }
    }
}

static struct text without_last_comma(struct text text)
{
    if (text.length > 0 && text.start[text.length - 1] == ',')
        text.length--;
    return text_trim(text);
}

void config_line_take(struct text *rest, struct config_line *line)
{
    struct text whole = text_take_line(rest);
    struct text said = whole;
    text_skip_byte_order_mark(&said); /* files that were joined end to end have several */
    said = text_without_comment(said);
    char *copy = line->bytes + (said.start - whole.start);
    copy_with_plain_blanks(said, copy);
    merge_separators(copy, said.length);
    line->text = without_last_comma(text_trim((struct text){copy, said.length}));
}

bool config_line_is_ellipsis(const struct config_line *line)
{
    return text_is(line->text, "...") || text_is(line->text, "\xE2\x80\xA6");
}
