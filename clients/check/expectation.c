#include "clients/check/expectation.h"

#include "protocol/wire/wire.h"

#include <stdio.h>

static bool is_among(struct text word, const char *list)
{
    for (struct text rest = text_of(list); rest.length > 0;) {
        struct text item = text_take_word(&rest);
        if (item.length == word.length && memcmp(item.start, word.start, word.length) == 0)
            return true;
    }
    return false;
}

/* These tell of the server and of other people's games, not of what the transcript did. */
static bool is_about_server(struct text reply_word)
{
    return is_among(reply_word, "info scores results opponents");
}

static bool changes(struct text reply_word, struct text key)
{
    return is_among(key, "id time_left date time") ||
           (is_about_server(reply_word) && !text_is(key, "protocol"));
}

int expectation_find_id(const struct captures *ids, struct text id)
{
    int i = 0;
    while (i < ids->count && !text_is(id, ids->items[i].value))
        i++;
    return i;
}

/* NULL if it cannot be captured. */
static const char *name_for(struct captures *ids, struct text id)
{
    int index = expectation_find_id(ids, id);
    if (index == CAPTURE_LIMIT || id.length > VALUE_LIMIT || memchr(id.start, '\0', id.length))
        return NULL;
    struct capture *capture = &ids->items[index];
    if (index == ids->count) {
        *capture = (struct capture){.name = {"id"}};
        if (++ids->count > 1)
            snprintf(capture->name.text, sizeof capture->name.text, "id%d", ids->count);
        memcpy(capture->value, id.start, id.length);
    }
    return capture->name.text;
}

static void add_word(struct captures *ids, struct text reply_word, struct text word,
                     struct buffer *out)
{
    struct text value = word;
    struct text key = text_take_until(&value, '=');
    const char *name = value.length > 0 && text_is(key, "id") ? name_for(ids, value) : NULL;
    if (name)
        buffer_printf(out, " id={%s}", name);
    else if (value.length > 0 && changes(reply_word, key))
        buffer_printf(out, " %.*s=*", (int)key.length, key.start);
    else
        buffer_printf(out, " %.*s", (int)word.length, word.start);
}

static void add_line(struct captures *ids, struct text reply_word, struct text line,
                     struct buffer *out)
{
    buffer_add(out, "<");
    while (line.length > 0)
        add_word(ids, reply_word, text_take_word(&line), out);
    buffer_add(out, "\n");
}

void expectation_add(struct captures *ids, struct text rows, struct text last, struct buffer *out)
{
    struct text word = answer_word(last);
    bool any_rows = is_about_server(word) && !text_is(word, "info");
    if (any_rows)
        buffer_add(out, "! rows\n");
    while (!any_rows && rows.length > 0)
        add_line(ids, word, text_take_line(&rows), out);
    if (answer_kind(last) == ANSWER_ERR)
        buffer_printf(out, "< ERR %.*s ...\n", (int)word.length, word.start);
    else
        add_line(ids, word, last, out);
}
