#include "clients/common/file_stem.h"

#include "clients/common/printable.h"

/* Beyond ASCII, all but what cannot be seen. What is not printable has become a '?' by now. */
static bool suits_a_file_name(int32_t code, bool is_first)
{
    if (code < 0x80)
        return ascii_is_letter((char)code) || ascii_is_digit((char)code) ||
               (!is_first && (code == '.' || code == '-'));
    return code != 0xA0 && code != 0xAD && code != 0x61C && (code < 0x2000 || code > 0x206F) &&
           code != 0x3000 && code != 0xFEFF;
}

struct stem stem_of(const char *label)
{
    struct stem stem = {{0}};
    size_t length = 0;
    for (struct text rest = text_of(label); rest.length > 0;) {
        int32_t code;
        struct text bytes = printable_take(&rest, &code);
        if (!suits_a_file_name(code, length == 0))
            bytes = text_of(length > 0 && stem.text[length - 1] != '_' ? "_" : "");
        if (length + bytes.length > STEM_LIMIT)
            break;
        memcpy(stem.text + length, bytes.start, bytes.length);
        length += bytes.length;
    }
    return length > 0 ? stem : (struct stem){"bot"};
}
