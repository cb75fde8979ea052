/* Matches a line against the pattern that a transcript expects. */
#include "clients/check/internal.h"
#include "protocol/wire/wire.h"

/* Consumes a {name} if one comes next. */
static bool take_name(struct text *pattern, struct name *name)
{
    if (text_peek(*pattern) != '{')
        return false;
    /* It looks no further than a name can reach, or a row of braces would take quadratic time. */
    size_t reach = NAME_LIMIT + strlen("{}");
    const char *end =
        memchr(pattern->start, '}', pattern->length < reach ? pattern->length : reach);
    if (!end)
        return false;
    struct text inside = {pattern->start + 1, (size_t)(end - pattern->start) - 1};
    if (!text_to_name(inside, name))
        return false;
    text_skip(pattern, inside.length + strlen("{}"));
    return true;
}

static const char *value_of(const struct captures *captures, const struct name *name)
{
    for (int i = 0; i < captures->count; i++) {
        if (strcmp(captures->items[i].name.text, name->text) == 0)
            return captures->items[i].value;
    }
    return NULL;
}

const char *pattern_name_of(const struct captures *captures, struct text value)
{
    for (int i = 0; i < captures->count; i++) {
        if (text_is(value, captures->items[i].value))
            return captures->items[i].name.text;
    }
    return NULL;
}

/* Consumes the pattern up to its next * or new {name}, and gives the text that this part stands
 * for. It stops early once that is longer than `most`. */
static struct text take_fixed(struct text *pattern, const struct captures *captures, size_t most,
                              struct buffer *fixed)
{
    fixed->length = 0;
    while (pattern->length > 0 && pattern->start[0] != '*' && fixed->length <= most) {
        struct text ahead = *pattern;
        struct name name;
        if (!take_name(&ahead, &name)) {
            buffer_append(fixed, ahead.start, 1);
            text_skip(&ahead, 1);
        } else if (value_of(captures, &name)) {
            buffer_add(fixed, value_of(captures, &name));
        } else {
            break;
        }
        *pattern = ahead;
    }
    return buffer_text(fixed);
}

/* Where `fixed` first stands in `word`, but not before `least`. NULL if it does not. */
static const char *find(struct text word, size_t least, struct text fixed, bool ends_word)
{
    if (word.length < least + fixed.length)
        return NULL;
    text_skip(&word, ends_word ? word.length - fixed.length : least);
    return fixed.length == 0 ? word.start
                             : memmem(word.start, word.length, fixed.start, fixed.length);
}

static bool capture(struct captures *captures, const struct name *name, struct text value)
{
    if (captures->count == CAPTURE_LIMIT || value.length > VALUE_LIMIT)
        return false;
    struct capture *item = &captures->items[captures->count++];
    item->name = *name;
    memcpy(item->value, value.start, value.length);
    item->value[value.length] = '\0';
    return true;
}

/* Each round takes a wildcard, if there is one, and the fixed text after it. The earliest place for
 * that text leaves the most for the rest, so no choice is ever taken back. */
static bool match_word(struct text pattern, struct text word, struct captures *captures,
                       struct buffer *scratch)
{
    while (pattern.length > 0) {
        struct name name;
        struct text ahead = pattern;
        bool is_capture = take_name(&ahead, &name) && !value_of(captures, &name);
        if (is_capture)
            pattern = ahead;
        bool is_wild = is_capture || text_take(&pattern, '*');
        struct text fixed = take_fixed(&pattern, captures, word.length, scratch);
        const char *place = find(word, is_capture, fixed, pattern.length == 0);
        if (!place || scratch->failed || (!is_wild && place != word.start))
            return false;
        struct text value = {word.start, (size_t)(place - word.start)};
        if (is_capture && !capture(captures, &name, value))
            return false;
        text_skip(&word, value.length + fixed.length);
    }
    return word.length == 0;
}

struct text key_of(struct text word)
{
    size_t length = 0;
    while (length < word.length &&
           (ascii_is_letter(word.start[length]) || word.start[length] == '_' ||
            ascii_is_digit(word.start[length])))
        length++;
    return (struct text){word.start,
                         length < word.length && word.start[length] == '=' ? length : 0};
}

static bool match_words(struct text pattern, struct text line, bool takes_more_keys,
                        struct captures *captures, struct buffer *scratch)
{
    while (pattern.length > 0 && !text_is(pattern, "...")) {
        if (line.length == 0 ||
            !match_word(text_take_word(&pattern), text_take_word(&line), captures, scratch))
            return false;
    }
    while (takes_more_keys && key_of(line).length > 0)
        text_take_word(&line);
    return pattern.length > 0 || line.length == 0;
}

bool pattern_match(struct text pattern, struct text line, bool exact, struct captures *captures)
{
    int count = captures->count;
    bool has_keys = answer_kind(line) == ANSWER_OK || answer_kind(line) == ANSWER_ROW;
    struct buffer scratch = {0};
    bool matches =
        match_words(text_trim(pattern), text_trim(line), has_keys && !exact, captures, &scratch);
    buffer_free(&scratch);
    if (!matches)
        captures->count = count;
    return matches;
}

bool pattern_expand(struct text text, const struct captures *captures, struct buffer *out)
{
    bool all_known = true;
    while (text.length > 0) {
        struct name name;
        if (!take_name(&text, &name)) {
            buffer_append(out, text.start, 1);
            text_skip(&text, 1);
        } else if (value_of(captures, &name)) {
            buffer_add(out, value_of(captures, &name));
        } else {
            buffer_printf(out, "{%s}", name.text);
            all_known = false;
        }
    }
    return all_known;
}
