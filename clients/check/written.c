/* What --record and --update agree on when they write a pattern. */
#include "clients/check/internal.h"
#include "clients/common/printable.h"
#include "protocol/wire/wire.h"

static bool is_among(struct text word, const char *list)
{
    for (struct text rest = text_of(list); rest.length > 0;) {
        if (texts_equal(text_take_word(&rest), word))
            return true;
    }
    return false;
}

bool reply_is_about_server(struct text reply_word)
{
    return is_among(reply_word, "info scores results opponents stats");
}

bool reply_ends_connection(struct text line)
{
    return is_among(answer_word(line), "bye http");
}

bool value_may_change(struct text reply_word, struct text key)
{
    return is_among(key, "id time_left date time") ||
           (reply_is_about_server(reply_word) && !text_is(key, "protocol"));
}

bool lines_are_printable(struct text lines)
{
    while (lines.length > 0) {
        char first = text_peek(lines);
        if (printable_take(&lines, NULL).start[0] != first && first != '\n')
            return false;
    }
    return true;
}
