#include "clients/common/json.h"

#include "clients/common/utf8.h"
#include "protocol/base/base.h"

#include <err.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { FIGURE_DIGITS = 9 };

#define SEED_KEY "\"seed\":"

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
    for (uint32_t code; text.length > 0;) {
        struct text bytes = utf8_take(&text, &code);
        buffer_append(&valid, bytes.start, bytes.length);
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

/* Jansson's integers are signed, so a seed from 2^63 up is held as a negative one. */
json_t *json_of_seed(uint64_t seed)
{
    return json_integer((json_int_t)seed);
}

/* SEED_KEY cannot occur inside a string, where each quote has a backslash. */
static void respell_seed(struct buffer *out, struct text *rest)
{
    char *end;
    uint64_t seed = (uint64_t)strtoll(rest->start + strlen(SEED_KEY), &end, 10);
    buffer_printf(out, "%.*s%" PRIu64, (int)strlen(SEED_KEY), rest->start, seed);
    text_skip(rest, (size_t)(end - rest->start));
}

static void respell_escape(struct buffer *out, struct text *rest)
{
    static const char letters[] = "bfnrt";
    const char *letter = strchr(letters, rest->start[1]);
    size_t length = rest->start[1] == 'u' ? strlen("\\u0000") : strlen("\\n");
    if (letter)
        buffer_printf(out, "\\u%04x", (unsigned)"\b\f\n\r\t"[letter - letters]);
    for (size_t i = 0; !letter && i < length; i++)
        buffer_append(out, &(char){ascii_lower(rest->start[i])}, 1);
    text_skip(rest, length);
}

static void respell_character(struct buffer *out, struct text *rest)
{
    uint32_t code;
    struct text bytes = utf8_take(rest, &code);
    if (utf8_is_unprintable(code))
        buffer_printf(out, "\\u%04x", code);
    else
        buffer_append(out, bytes.start, bytes.length);
}

/* Jansson has no flag for these: unsigned seeds, and \u00xx in lower case for every control
 * character. It leaves DEL and the C1 controls raw, for a terminal to obey; and a line of the log
 * that is torn early can be known only by the spelling of the bots' names. */
static void respell(struct buffer *out, struct text rest)
{
    while (rest.length > 0) {
        if (text_peek(rest) == '\\')
            respell_escape(out, &rest);
        else if (text_peek(rest) == '"' && text_starts_with(rest, SEED_KEY "-"))
            respell_seed(out, &rest);
        else
            respell_character(out, &rest);
    }
}

void json_add_line(struct buffer *out, json_t *value)
{
    char *line = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(FIGURE_DIGITS));
    if (line)
        respell(out, text_of(line));
    else
        out->failed = true;
    buffer_add(out, "\n");
    free(line);
    json_decref(value);
}

static json_t *load(struct text text, size_t flags, json_error_t *error)
{
    return json_loadb(text.start, text.length, flags | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL,
                      error);
}

/* Jansson stopped at the end of an integer that is too large for it. As a real it fits, but is
 * rounded; so if it is the seed, its digits are kept as a string. */
static json_t *load_wide(struct text text, json_error_t *error)
{
    struct text digits = {text.start + error->position, 0};
    while (digits.start > text.start && ascii_is_digit(digits.start[-1]))
        digits = (struct text){digits.start - 1, digits.length + 1};
    json_t *value = load(text, JSON_DECODE_INT_AS_REAL, error);
    uint64_t seed;
    if (text_to_number(digits, &seed) &&
        (double)seed == json_real_value(json_object_get(value, "seed")))
        json_object_set_new(value, "seed", json_of_text(digits));
    return value;
}

json_t *json_take(struct text *rest)
{
    json_error_t error;
    json_t *value = load(*rest, 0, &error);
    if (!value && json_error_code(&error) == json_error_numeric_overflow)
        value = load_wide(*rest, &error);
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

bool json_get_count(const json_t *object, const char *key, int most, int *count)
{
    const json_t *value = json_object_get(object, key);
    if (!is_whole_up_to(value, most))
        return false;
    *count = (int)json_number_value(value);
    return true;
}
