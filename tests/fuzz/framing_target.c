/* The frames do not depend on how the input is split, and no line holds a control key. A telnet
 * command that is marked as answered asks for no second answer. */
#include "protocol/base/base.h"
#include "protocol/wire/framer.h"
#include "tests/fuzz/promises.h"
#include "tests/fuzz/targets.h"

static void record(struct buffer *frames, struct frame frame)
{
    if (frame.kind == FRAME_NONE)
        return;
    HOLDS(frame.text.length <= LINE_LIMIT);
    for (size_t i = 0; frame.kind == FRAME_LINE && i < frame.text.length; i++)
        HOLDS(!strchr("\r\n\b\x7F\x03\x04", frame.text.start[i]));
    buffer_add_number(frames, frame.kind);
    buffer_append(frames, frame.text.start, frame.text.length);
    buffer_add(frames, "\n");
}

static struct buffer frames_of(struct text input, size_t piece_size)
{
    struct buffer frames = {0};
    struct framer framer = {.wants_empty_lines = input.length % 2 == 1};
    char line[LINE_LIMIT];
    while (input.length > 0) {
        struct text piece = {input.start, piece_size < input.length ? piece_size : input.length};
        text_skip(&input, piece.length);
        while (piece.length > 0)
            record(&frames, framer_next(&framer, line, &piece));
    }
    record(&frames, framer_finish(&framer, line));
    return frames;
}

static int mark_answers(struct buffer *input)
{
    int count = 0;
    struct framer framer = {0};
    char line[LINE_LIMIT];
    for (struct text rest = buffer_text(input); rest.length > 0;) {
        if (framer_next(&framer, line, &rest).kind != FRAME_TELNET)
            continue;
        framer_mark_answered(input->bytes + input->length - rest.length);
        count++;
    }
    return count;
}

void fuzz_framing(struct text input)
{
    struct buffer whole = frames_of(input, input.length);
    const size_t sizes[] = {1, 2 + input.length % 61};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct buffer split = frames_of(input, sizes[i]);
        HOLDS(split.length == whole.length);
        HOLDS(memcmp(buffer_text(&split).start, buffer_text(&whole).start, whole.length) == 0);
        buffer_free(&split);
    }
    buffer_free(&whole);

    struct buffer copy = {0};
    buffer_append(&copy, input.start, input.length);
    mark_answers(&copy);
    HOLDS(mark_answers(&copy) == 0);
    buffer_free(&copy);
}
