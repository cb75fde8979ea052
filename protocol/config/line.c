/* Cleans a line of a config file, reads its cells, and tells the listener of its faults. */
#include "protocol/config/internal.h"

#include <stdio.h>

/* ---- Cleaning a line ---- */

/* Only an `about` has other bytes above ASCII than odd spaces and an ellipsis, and that is read
 * from the line as written. So there is no need to track where each character starts. */
static void copy_with_plain_blanks(struct text from, char *to)
{
    memcpy(to, from.start, from.length);
    for (size_t i = 0; i < from.length; i++) {
        struct text rest = {from.start + i, from.length - i};
        if (from.start[i] == '"')
            to[i] = ' ';
        else if ((unsigned char)from.start[i] > '~')
            memset(to + i, ' ', odd_space_length(rest));
    }
}

/* The first separator after a field becomes a comma. The others mark empty fields, and become
 * blanks. */
static void merge_separators(char *bytes, size_t length)
{
    bool after_field = false;
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == ',' || bytes[i] == ';') {
            bytes[i] = after_field ? ',' : ' ';
            after_field = false;
        } else if (!ascii_is_blank(bytes[i])) {
            after_field = true;
        }
    }
}

static struct text without_last_comma(struct text text)
{
    if (text.length > 0 && text.start[text.length - 1] == ',')
        text.length--;
    return text_trim(text);
}

void config_skip_separators(struct text *rest)
{
    while (ascii_is_blank(text_peek(*rest)) || text_peek(*rest) == ',')
        text_skip(rest, 1);
}

struct text config_take_word(struct text *rest)
{
    struct text word = {rest->start, 0};
    for (; rest->length > 0 && text_peek(*rest) != ',' && !ascii_is_blank(text_peek(*rest));
         word.length++)
        text_skip(rest, 1);
    config_skip_separators(rest);
    return word;
}

/* The line "fleet = 4,3" sets a rule, and has no keyword. */
static void find_keyword(struct config_line *line)
{
    static const char *const words[KEYWORD_COUNT] = {
        [KEYWORD_ABOUT] = "about", [KEYWORD_FLEET] = "fleet",     [KEYWORD_ON] = "on",
        [KEYWORD_THEN] = "then",   [KEYWORD_LETTERS] = "letters", [KEYWORD_ROBOT] = "robot",
        [KEYWORD_JUMP] = "jump"};
    line->rest = line->text;
    struct text word = text_take_letters(&line->rest);
    text_take(&line->rest, ':');
    config_skip_separators(&line->rest);
    line->keyword = KEYWORD_NONE;
    for (int keyword = KEYWORD_ABOUT; keyword < KEYWORD_COUNT && word.length > 1; keyword++) {
        if (text_is(word, words[keyword]))
            line->keyword = (enum keyword)keyword;
    }
    if (line->keyword == KEYWORD_FLEET && memchr(line->rest.start, '=', line->rest.length))
        line->keyword = KEYWORD_NONE;
}

void config_line_take(struct text *rest, struct config_line *line)
{
    line->number++;
    line->written = text_take_line(rest);
    /* Any line can start with a byte-order mark, if files were joined end to end. */
    struct text said = text_without_comment(text_without_bom(line->written));
    char *copy = line->bytes + (said.start - line->written.start);
    copy_with_plain_blanks(said, copy);
    merge_separators(copy, said.length);
    line->text = without_last_comma(text_trim((struct text){copy, said.length}));
    find_keyword(line);
}

/* ---- Notes ---- */

PRINTF_LIKE(4, 0)
static void tell(struct parser *parser, bool is_warning, const char *at, const char *format,
                 va_list arguments)
{
    if (!parser->listener->thorough && (is_warning || parser->faulty))
        return;
    char cause[sizeof(struct refusal)], sentence[2 * sizeof cause];
    vsnprintf(cause, sizeof cause, format, arguments);
    bool has_advice = parser->may_be_turned && !is_warning && !parser->faulty;
    snprintf(sentence, sizeof sentence, "%s%s",
             has_advice ? "if letters are columns in this file, " TURN_ADVICE "; as it stands, "
                        : "",
             cause);
    parser->faulty |= !is_warning;
    struct config_note note = {is_warning, parser->line.number, (int)(at - parser->line.bytes) + 1,
                               sentence};
    parser->listener->hear(parser->listener->context, &note);
}

void config_fault(struct parser *parser, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell(parser, false, at, format, arguments);
    va_end(arguments);
}

void config_warn(struct parser *parser, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell(parser, true, at, format, arguments);
    va_end(arguments);
}

/* ---- Cells ---- */

/* Returns the alphabet of the UTF-8 character that the text starts with, if it is one of the two
 * that have letters like ours. They lie from U+0380 to U+04FF. Otherwise it returns NULL. */
static const char *foreign_alphabet(struct text text)
{
    const unsigned char *bytes = (const unsigned char *)text.start;
    if (text.length < 2 || bytes[0] < 0xCE || bytes[0] > 0xD3 || (bytes[1] & 0xC0U) != 0x80)
        return NULL;
    return bytes[0] < 0xD0 ? "Greek" : "Cyrillic";
}

bool config_check_latin(struct parser *parser)
{
    const struct config_line *line = &parser->line;
    for (struct text rest = text_without_comment(line->written); rest.length > 0;
         text_skip(&rest, 1)) {
        if (foreign_alphabet(rest)) {
            config_fault(parser, line->bytes + (rest.start - line->written.start),
                         "this letter is %s, not Latin, though it may look the same; retype it "
                         "with one of A to Z",
                         foreign_alphabet(rest));
            return false;
        }
    }
    return true;
}

bool config_line_has_cell(const struct config_line *line)
{
    char before = ' ';
    for (struct text rest = line->text; rest.length > 0; text_skip(&rest, 1)) {
        struct text ahead = rest;
        char c = text_peek(rest);
        bool starts_word = !ascii_is_letter(before) && !ascii_is_digit(before);
        if ((starts_word && cell_take(&ahead, &(struct location){0})) ||
            ((unsigned char)before > '~' && ascii_is_digit(c)))
            return true;
        before = c;
    }
    return false;
}

/* Limits the text that is examined to explain a fault. Searching to the end of the line for each
 * fault would take quadratic time. */
static struct text near_fault(struct text rest)
{
    enum { REACH = 128 };
    return (struct text){rest.start, rest.length < REACH ? rest.length : REACH};
}

bool config_take_square(struct parser *parser, struct text *rest, int *square)
{
    const struct rules *rules = parser->rules;
    const char *at = rest->start;
    struct refusal why;
    struct location cell;
    if (!cell_take(rest, &cell)) {
        refuse_as_cell(near_fault(*rest), &why);
        text_take_word(rest);
    } else if (aim_at(rules, config_turn(parser, cell), square, &why)) {
        return true;
    } else if (parser->is_column_first) {
        refusal_set(&why, ERR_OFF_BOARD,
                    "that is off the board; columns go from A to %c, and rows from 1 to %d",
                    'A' + rules->columns - 1, rules->rows);
    }
    config_fault(parser, at, "%s", why.sentence);
    return false;
}
