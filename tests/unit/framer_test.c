#include "protocol/base/base.h"
#include "protocol/wire/framer.h"
#include "tests/support/testing.h"

static bool wanted_crlf;

static void describe(struct buffer *out, struct frame frame)
{
    static const char *const marks[] = {"",          "[",         "<too long>", "<send ",
                                        "<hang up>", "<unended>", "<utf-16 "};
    buffer_add(out, marks[frame.kind]);
    for (size_t i = 0; i < frame.text.length; i++) {
        unsigned char byte = (unsigned char)frame.text.start[i];
        buffer_printf(out, byte >= ' ' && byte <= '~' ? "%c" : "%%%02X", byte);
    }
    buffer_add(out, frame.kind == FRAME_LINE ? "]" : frame.kind == FRAME_TELNET ? ">" : "");
}

static const char *frames_of(struct text input, size_t piece_size)
{
    struct framer framer = {0};
    char line[LINE_LIMIT];
    struct buffer out = {0};
    while (input.length > 0) {
        struct text piece = {input.start, piece_size < input.length ? piece_size : input.length};
        text_skip(&input, piece.length);
        while (piece.length > 0)
            describe(&out, framer_next(&framer, line, &piece));
    }
    describe(&out, framer_finish(&framer, line));
    wanted_crlf = framer.wants_crlf;
    static char frames[2 * LINE_LIMIT];
    snprintf(frames, sizeof frames, "%.*s", (int)out.length, buffer_text(&out).start);
    buffer_free(&out);
    return frames;
}

/* A byte at a time, and in pieces of every other size too. */
static void expect_frames(struct text input, const char *expected)
{
    for (size_t size = 1; size <= input.length; size += size < 20 ? 1 : 100)
        assert_string_equal(frames_of(input, size), expected);
    assert_string_equal(frames_of(input, input.length), expected);
}

#define EXPECT(literal, expected)                                                                  \
    expect_frames((struct text){literal, sizeof(literal) - 1}, expected)

TEST(eor_is_agreed_to_and_only_a_change_is_answered)
{
    EXPECT("\xFF\xFD\x19\xFF\xFD\x19", "<send %FF%FB%19><send >");
    EXPECT("\xFF\xFD\x19\xFF\xFE\x19\xFF\xFE\x19", "<send %FF%FB%19><send %FF%FC%19><send >");
}

TEST(every_ending_ends_a_line)
{
    EXPECT("a\nb\r\nc\r\0d\re", "[a][b][c][d][e]");
    EXPECT("\n\r\n\r\0\r", "");
}

TEST(a_nul_is_no_operation)
{
    EXPECT("a\0b\n\0c\0\n\0\n", "[ab][c]");
}

TEST(a_byte_order_mark_is_skipped_at_the_start_only)
{
    EXPECT("\xEF\xBB\xBFx\n\xEF\xBB\xBFy\n", "[x][%EF%BB%BFy]");
    EXPECT("\xEF\xBB\xBF\r\nx\n", "[x]");
}

TEST(the_limit_is_1024_bytes_and_a_longer_line_is_one_error)
{
    expect_frames(text_of(format("%1024s\r\n", "x")), format("[%1024s]", "x"));
    expect_frames(text_of(format("\xEF\xBB\xBF%1024s\n", "x")), format("[%1024s]", "x"));
    expect_frames(text_of(format("%1025s\r\nok\n", "x")), "<too long>[ok]");
    expect_frames(text_of(format("%4000s\nok\n", "x")), "<too long>[ok]");
    expect_frames(text_of(format("%4000s", "x")), "<too long>");
}

TEST(telnet_options_are_refused_and_refusals_are_not_answered)
{
    EXPECT("IN\xFF\xFD\x06\xFF\xFB\x1FXO\n", "<send %FF%FC%06><send %FF%FE%1F>[INXO]");
    EXPECT("\xFF\xFC\x03\xFF\xFE\x04x\n", "[x]");
    EXPECT("\xFF\xFD\nx\n", "<send %FF%FC%0A>[x]");
}

TEST(other_telnet_commands_are_stripped)
{
    EXPECT("x\xFF\xF1\xFF\xF2y\n", "[xy]");
    EXPECT("x\xFF\xFA\x1F\0\n\x03\xFF\xFF\r\xFF\xF0y\n", "[xy]");
    EXPECT("x\xFF\xFFy\n", "[x%FFy]");
    EXPECT("x\xFF\ny\n", "[x][y]");
}

TEST(erasing)
{
    EXPECT("FIRX\bE\x7F\x7FRE\n", "[FIRE]");
    EXPECT("\b\bx\xC3\xA9\b\n", "[x]");
    EXPECT("xy\xFF\xF7\nwrong\xFF\xF8right\n", "[x][right]");
    EXPECT("x\n\by\n", "[x][y]");
}

TEST(ctrl_c_and_ctrl_d_hang_up)
{
    EXPECT("\x03\x04\xFF\xF4\xFF\xEC", "<hang up><hang up><hang up><hang up>");
}

TEST(a_cr_or_a_telnet_command_asks_for_crlf)
{
    EXPECT("x\n", "[x]");
    assert_false(wanted_crlf);
    EXPECT("x\r\n", "[x]");
    assert_true(wanted_crlf);
    EXPECT("\xFF\xF1x\n", "[x]");
    assert_true(wanted_crlf);
}

TEST(are_you_there_is_answered_in_mid_line)
{
    EXPECT("x\xFF\xF6y\n", "<send # Yes, Gridfire is here.%0D%0A>[xy]");
}

TEST(a_subnegotiation_with_no_end_costs_one_line)
{
    EXPECT("x\xFF\xFA\x18y\r\nz\n", "<unended>[z]");
    EXPECT("\xFF\xFA\nz\n", "<unended>[z]");
    EXPECT("\xFF\xFA\x18\xFF\nz\n", "<unended>[z]");
    EXPECT("\xFF\xFA\x1F\0\n\0\rINFO\nz\n", "<unended>[z]");
    EXPECT("\xFF\xFA\x18\xFF\xF4", "<hang up>");
    expect_frames(text_of(format("%2000s\xFF\xFA\x18\nz\n", "x")), "<too long>[z]");
}

TEST(a_no_break_space_is_a_space)
{
    EXPECT("x\xC2\xA0y\xE2\x80\xAFz\xA0\n", "[x y z ]");
    EXPECT("x\xE2\x80\x87y\n", "[x y]");
    EXPECT("\xC3\xA0\n", "[%C3%A0]");
}

TEST(each_line_of_utf16_is_marked_but_telnets_dont_is_not)
{
    EXPECT("\xFF\xFEx\0y\0\r\0\n\0z\0", "<utf-16 y<utf-16 z");
    EXPECT("\xFE\xFF\0x\0\n", "<utf-16 %FEx");
    EXPECT("\xFF\xFE\r\0\n\0z\0", "<utf-16 z");
    EXPECT("\xFF\xFE\x01x\n", "[x]");
    EXPECT("\xFF\xFE\x01\r\0x\n", "[x]");
    EXPECT("\0x\n", "[x]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eor_is_agreed_to_and_only_a_change_is_answered),
        cmocka_unit_test(every_ending_ends_a_line),
        cmocka_unit_test(a_nul_is_no_operation),
        cmocka_unit_test(a_byte_order_mark_is_skipped_at_the_start_only),
        cmocka_unit_test(the_limit_is_1024_bytes_and_a_longer_line_is_one_error),
        cmocka_unit_test(telnet_options_are_refused_and_refusals_are_not_answered),
        cmocka_unit_test(other_telnet_commands_are_stripped),
        cmocka_unit_test(erasing),
        cmocka_unit_test(ctrl_c_and_ctrl_d_hang_up),
        cmocka_unit_test(a_cr_or_a_telnet_command_asks_for_crlf),
        cmocka_unit_test(are_you_there_is_answered_in_mid_line),
        cmocka_unit_test(a_subnegotiation_with_no_end_costs_one_line),
        cmocka_unit_test(a_no_break_space_is_a_space),
        cmocka_unit_test(each_line_of_utf16_is_marked_but_telnets_dont_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
