#include "clients/common/old_logs.h"

/* Releases up to 1.1.0 wrote a seed from 2^63 up as a number, which is too large for Jansson's
 * integers. The line can be read with reals, but that rounds the seed. So its digits, at whose end
 * Jansson stopped, are put back as the string that is written today. */
json_t *old_log_load_wide_seed(struct text text, size_t flags, json_error_t *error)
{
    struct text digits = {text.start + error->position, 0};
    while (digits.start > text.start && ascii_is_digit(digits.start[-1]))
        digits = (struct text){digits.start - 1, digits.length + 1};
    json_t *line = json_loadb(text.start, text.length, flags | JSON_DECODE_INT_AS_REAL, error);
    uint64_t seed;
    if (text_to_number(digits, &seed) &&
        (double)seed == json_real_value(json_object_get(line, "seed")))
        json_object_set_new(line, "seed", json_stringn(digits.start, digits.length));
    return line;
}

/* Release 1.0.0 logged no program, and each of its seeds gives the next away. */
bool old_log_is_unusable(const json_t *solo)
{
    return !json_object_get(solo, "program");
}

/* Release 1.0.0 went on from its duels whatever had changed, so they still count. But it had no
 * sandbox, and a run that wants one must not trust them. */
void old_log_complete_duel(json_t *duel, json_t *limits, const json_t *programs)
{
    if (json_object_get(duel, "limits") || strstr(json_string_value(limits), "sandbox"))
        return;
    json_object_set(duel, "limits", limits);
    for (size_t i = 0; i < json_array_size(programs); i++)
        json_object_set(json_array_get(json_object_get(duel, "sides"), i), "program",
                        json_array_get(programs, i));
}
