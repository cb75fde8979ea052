/* Reads the lines of a server, for clients. */
#include "protocol/wire/wire.h"

static bool starts_exactly_with(struct text line, const char *prefix)
{
    return line.length >= strlen(prefix) && memcmp(line.start, prefix, strlen(prefix)) == 0;
}

enum answer_kind answer_kind(struct text line)
{
    if (starts_exactly_with(line, "OK "))
        return ANSWER_OK;
    if (starts_exactly_with(line, "ERR "))
        return ANSWER_ERR;
    if (starts_exactly_with(line, "ROW "))
        return ANSWER_ROW;
    return text_peek(line) == '#' ? ANSWER_REMARK : ANSWER_FOREIGN;
}

struct text answer_word(struct text line)
{
    text_take_word(&line);
    return text_take_word(&line);
}

struct text answer_sentence(struct text line)
{
    text_take_word(&line);
    text_take_word(&line);
    return line;
}

struct text answer_value(struct text line, const char *key)
{
    while (line.length > 0) {
        struct text value = text_take_word(&line);
        if (text_is(text_take_until(&value, '='), key) && value.length > 0)
            return value;
    }
    return line;
}

uint64_t answer_number(struct text line, const char *key)
{
    uint64_t number;
    return text_to_number(answer_value(line, key), &number) ? number : 0;
}

bool answer_is_farewell(struct text line)
{
    struct text code = answer_word(line);
    return answer_kind(line) == ANSWER_ERR &&
           (text_is(code, error_name(ERR_FULL)) || text_is(code, error_name(ERR_IDLE)) ||
            text_is(code, error_name(ERR_KICKED)) || text_is(code, error_name(ERR_SHUTDOWN)));
}
