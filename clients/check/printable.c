#include "clients/check/printable.h"

#include <locale.h>
#include <wchar.h>
#include <wctype.h>

/* 0 if what comes next is not printable. */
static size_t character_length(struct text text)
{
    wchar_t character = 0;
    size_t length = mbrtowc(&character, text.start, text.length, &(mbstate_t){0});
    return length <= text.length && iswprint((wint_t)character) ? length : 0;
}

void printable_add(struct buffer *out, struct text text)
{
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    while (text.length > 0) {
        size_t length = character_length(text);
        size_t taken = length > 0 ? length : 1;
        buffer_append(out, length > 0 ? text.start : "?", taken);
        text_skip(&text, taken);
    }
    uselocale(before);
}
