#include "clients/common/json.h"

#include "clients/common/old_logs.h"

#include <err.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

enum { FIGURE_DIGITS = 9 };

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

static void *allocate(size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        err(EXIT_USAGE, "cannot hold the JSON");
    return memory;
}

void json_exit_without_memory(void)
{
    json_set_alloc_funcs(allocate, free);
}

json_t *json_of_text(struct text text)
{
    struct buffer valid = {0};
    while (text.length > 0) {
        utf8proc_int32_t code;
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text.start,
                                                   (utf8proc_ssize_t)text.length, &code);
        if (length > 0)
            buffer_append(&valid, text.start, (size_t)length);
        else
            buffer_add(&valid, REPLACEMENT_CHARACTER);
        text_skip(&text, length > 0 ? (size_t)length : 1);
    }
    if (valid.failed)
        errx(EXIT_USAGE, "cannot hold the JSON");
    json_t *string = json_stringn(buffer_text(&valid).start, valid.length);
    buffer_free(&valid);
    return string;
}

/* Jansson would write a whole real as 52.0, which a reader that wants an integer refuses. */
json_t *json_of_figure(double value)
{
    if (!isfinite(value))
        return json_null();
    char digits[32];
    snprintf(digits, sizeof digits, "%.*g", FIGURE_DIGITS, value);
    return strpbrk(digits, ".e") ? json_real(value) : json_integer(llround(value));
}

json_t *json_of_digits(uint64_t number)
{
    return json_sprintf("%" PRIu64, number);
}

json_t *json_of_seed(uint64_t seed)
{
    return seed <= INT64_MAX ? json_integer((json_int_t)seed) : json_of_digits(seed);
}

/* Only ASCII is written, since a terminal would obey a raw C1 control in a bot's name. */
void json_add_line(struct buffer *out, json_t *value)
{
    char *line =
        json_dumps(value, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(FIGURE_DIGITS));
    if (line)
        buffer_add(out, line);
    else
        out->failed = true;
    buffer_add(out, "\n");
    free(line);
    json_decref(value);
}

json_t *json_take(struct text *rest)
{
    const size_t flags = JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL;
    json_error_t error;
    json_t *value = json_loadb(rest->start, rest->length, flags, &error);
    if (!value && json_error_code(&error) == json_error_numeric_overflow)
        value = old_log_load_wide_seed(*rest, flags, &error);
    if (value)
        text_skip(rest, (size_t)error.position);
    return value;
}

static bool is_whole_up_to(const json_t *value, double most)
{
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= most && number == floor(number);
}

/* A tool that holds numbers as doubles rounds the largest seeds up to 2^64. */
bool json_get_seed(const json_t *object, const char *key, uint64_t *seed)
{
    const json_t *value = json_object_get(object, key);
    if (json_is_string(value))
        return text_to_number(text_of(json_string_value(value)), seed);
    if (!is_whole_up_to(value, 0x1p64))
        return false;
    if (json_is_integer(value))
        *seed = (uint64_t)json_integer_value(value);
    else
        *seed = json_real_value(value) < 0x1p64 ? (uint64_t)json_real_value(value) : UINT64_MAX;
    return true;
}

const char *json_get_words(const json_t *object, const char *key)
{
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

bool json_get_count(const json_t *object, const char *key, int most, int *count)
{
    const json_t *value = json_object_get(object, key);
    if (!is_whole_up_to(value, most))
        return false;
    *count = (int)json_number_value(value);
    return true;
}
