/* The end of what a bot has said and heard, which is kept to show why it has failed. */
#include "clients/common/printable.h"
#include "clients/host/internal.h"

void tail_add(struct tail *tail, struct text text)
{
    tail->total += text.length;
    if (text.length > TAIL_LIMIT)
        text_skip(&text, text.length - TAIL_LIMIT);
    size_t place = (size_t)((tail->total - text.length) % TAIL_LIMIT);
    size_t first = text.length < TAIL_LIMIT - place ? text.length : TAIL_LIMIT - place;
    memcpy(tail->ring + place, text.start, first);
    memcpy(tail->ring, text.start + first, text.length - first);
}

static void add_line(struct buffer *out, struct text line)
{
    if (line.length > 0 && line.start[line.length - 1] == '\r')
        line.length--;
    while (line.length > 0) {
        if (text_take(&line, '\t')) {
            buffer_add(out, "    ");
            continue;
        }
        struct text character = printable_take(&line, NULL);
        buffer_append(out, character.start, character.length);
    }
    buffer_add(out, "\n");
}

static int count_lines(struct text text)
{
    int count = 0;
    for (; text.length > 0; count++)
        text_take_until(&text, '\n');
    return count;
}

void tail_show(struct buffer *out, const struct tail *tail, int most_lines)
{
    char bytes[TAIL_LIMIT];
    uint64_t length = tail->total > tail->start ? tail->total - tail->start : 0;
    struct text rest = {bytes, length < TAIL_LIMIT ? (size_t)length : TAIL_LIMIT};
    for (size_t i = 0; i < rest.length; i++)
        bytes[i] = tail->ring[(tail->total - rest.length + i) % TAIL_LIMIT];
    int count = count_lines(rest);
    for (; count > most_lines; count--)
        text_take_until(&rest, '\n');
    if (rest.length < length)
        buffer_add(out, "...\n");
    while (rest.length > 0)
        add_line(out, text_take_until(&rest, '\n'));
}
