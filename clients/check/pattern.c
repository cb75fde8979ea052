/* Matches a line against the pattern that a transcript expects. */
#include "clients/check/internal.h"

/* Consumes a {name} if one comes next. */
static bool take_name(struct text *pattern, struct name *name)
{
    struct text ahead = *pattern;
    if (!text_take(&ahead, '{') || !memchr(ahead.start, '}', ahead.length) ||
        !text_to_name(text_take_until(&ahead, '}'), name))
        return false;
    *pattern = ahead;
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

static bool match_word(struct text pattern, struct text word, struct captures *captures);

/* Tries each length for a * or, with `name`, for a new capture. */
static bool match_run(struct text rest, struct text word, const struct name *name,
                      struct captures *captures)
{
    int count = captures->count;
    for (size_t length = name ? 1 : 0; length <= word.length; length++) {
        if (name && (count == CAPTURE_LIMIT || length > VALUE_LIMIT))
            return false;
        if (name) {
            captures->items[count] = (struct capture){.name = *name};
            memcpy(captures->items[count].value, word.start, length);
            captures->count = count + 1;
        }
        if (match_word(rest, (struct text){word.start + length, word.length - length}, captures))
            return true;
        captures->count = count;
    }
    return false;
}

static bool take_value(struct text *word, const char *value)
{
    while (*value != '\0' && text_take(word, *value))
        value++;
    return *value == '\0';
}

static bool match_word(struct text pattern, struct text word, struct captures *captures)
{
    while (pattern.length > 0) {
        struct name name;
        if (text_take(&pattern, '*'))
            return match_run(pattern, word, NULL, captures);
        if (take_name(&pattern, &name)) {
            const char *value = value_of(captures, &name);
            if (!value)
                return match_run(pattern, word, &name, captures);
            if (!take_value(&word, value))
                return false;
        } else if (text_take(&word, pattern.start[0])) {
            text_skip(&pattern, 1);
        } else {
            return false;
        }
    }
    return word.length == 0;
}

static bool match_words(struct text pattern, struct text line, struct captures *captures)
{
    while (pattern.length > 0 && !text_is(pattern, "...")) {
        if (line.length == 0 ||
            !match_word(text_take_word(&pattern), text_take_word(&line), captures))
            return false;
    }
    return pattern.length > 0 || line.length == 0;
}

bool pattern_match(struct text pattern, struct text line, struct captures *captures)
{
    int count = captures->count;
    if (match_words(text_trim(pattern), text_trim(line), captures))
        return true;
    captures->count = count;
    return false;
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
