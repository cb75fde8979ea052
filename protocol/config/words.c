/* Reads the lines that have words and no cells: about, fleet, on hit, then and letters. */
#include "protocol/config/internal.h"

/* ---- about ---- */

/* Returns the length of the UTF-8 character that the text starts with, or 0 if it is ill formed, or
 * is one that controls a terminal or the direction of writing. */
static size_t length_of_plain_character(struct text text)
{
    static const uint32_t least[] = {0, 0, 0xA0, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.start;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return ascii_is_printable(text.start[0]) || text.start[0] == '\t';
    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t code = bytes[0] & 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if (i == text.length || (bytes[i] & 0xC0U) != 0x80)
            return 0;
        code = code << 6U | (bytes[i] & 0x3FU);
    }
    bool is_character =
        code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    bool controls = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return is_character && !controls ? length : 0;
}

static bool is_separator(char c)
{
    return ascii_is_blank(c) || c == ',' || c == ';';
}

/* The description is taken from the line as written, since cleaning drops quotes and changes
 * semicolons. It loses only the quotes that a spreadsheet puts around it, or around the line. */
static struct text description(const struct config_line *line)
{
    size_t start = (size_t)(line->text.start - line->bytes);
    bool is_line_quoted = memchr(line->written.start, '"', start);
    struct text text = line->written;
    text_skip(&text, start + strlen("about"));
    text = text_without_comment(text);
    if (is_line_quoted && text_take(&text, '"'))
        is_line_quoted = false;
    text_take(&text, ':');
    while (is_separator(text_peek(text)) || odd_space_length(text) > 0)
        text_skip(&text, is_separator(text_peek(text)) ? 1 : odd_space_length(text));
    while (text.length > 0 && is_separator(text.start[text.length - 1]))
        text.length--;
    if (text.length < 2 || text.start[text.length - 1] != '"')
        return text;
    if (is_line_quoted || (text.start[0] == '"' && !memchr(text.start + 1, '"', text.length - 2))) {
        text.length--;
        text_take(&text, '"');
    }
    return text;
}

static void read_about(struct parser *parser)
{
    const struct config_line *line = &parser->line;
    struct text text = description(line);
    if (text.length == 0 || text.length > ABOUT_LIMIT) {
        config_fault(parser, line->text.start,
                     "'about' needs a description of 1 to %d bytes, and this one has %zu",
                     ABOUT_LIMIT, text.length);
        return;
    }
    for (struct text rest = text; rest.length > 0;) {
        size_t length = length_of_plain_character(rest);
        if (length == 0) {
            config_fault(parser, line->bytes + (rest.start - line->written.start),
                         "the description has a control character here, or is not UTF-8; retype "
                         "it, and save the file as UTF-8");
            return;
        }
        text_skip(&rest, length);
    }
    for (size_t i = 0; i < text.length; i++)
        parser->config->about[i] = text.start[i] == '\t' ? ' ' : text.start[i];
}

/* ---- fleet ---- */

#define STYLES "random, edges, centre, hiding, apart, packed or human"

/* The other styles are habits over a series of games, and mean nothing for one game. */
static const struct fleet_style *find_style(struct text name)
{
    static const char *const names[] = {"uniform", "edges",  "centre", "hiding",
                                        "apart",   "packed", "human"};
    if (text_is(name, "random"))
        return &fleet_styles[0];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (text_is(name, names[i]))
            return fleet_style_find(name);
    }
    return NULL;
}

static void read_fleet(struct parser *parser)
{
    const struct config_line *line = &parser->line;
    const struct fleet_style *style = find_style(line->rest);
    struct refusal why;
    if (!style)
        config_fault(parser, line->rest.start,
                     "'%s' is not a style of fleet; use " STYLES
                     ", or give the ships' lengths as in fleet=4,3",
                     text_quote(line->rest).text);
    else if (parser->first_ship_line != 0)
        config_fault(parser, line->text.start,
                     "'fleet' lays out every ship, but line %d places one; keep one or the other",
                     parser->first_ship_line);
    else if (!rules_check(parser->rules, &why))
        config_fault(parser, line->text.start, "%s", why.sentence);
    parser->config->style = style;
    parser->has_fleet_line = true;
}

/* ---- on hit, then and letters ---- */

static void read_on_hit(struct parser *parser)
{
    struct text rest = parser->line.rest;
    bool has_hit = text_is(text_take_letters(&rest), "hit");
    config_skip_separators(&rest);
    const struct strategy *strategy = strategy_find(rest);
    if (!has_hit || !strategy || strategy == &strategies[STRATEGY_RANDOM])
        config_fault(parser, parser->line.text.start,
                     "'%s' will not do; write 'on hit hunter' or 'on hit expert'",
                     text_quote(parser->line.text).text);
    parser->config->on_hit = strategy;
}

static void read_then(struct parser *parser)
{
    parser->config->then = strategy_find(parser->line.rest);
    if (!parser->config->then)
        config_fault(parser, parser->line.text.start,
                     "'%s' will not do; write 'then random', 'then hunter' or 'then expert'",
                     text_quote(parser->line.text).text);
}

/* The line has had its effect already, since it holds for the lines above it too. */
static void read_letters(struct parser *parser)
{
    if (!text_is(parser->line.rest, "columns"))
        config_fault(parser, parser->line.text.start,
                     "'%s' will not do; write 'letters columns', or leave the line out if letters "
                     "are rows",
                     text_quote(parser->line.text).text);
}

void config_read_words(struct parser *parser)
{
    static void (*const readers[KEYWORD_COUNT])(struct parser *
                                                parser) = {[KEYWORD_ABOUT] = read_about,
                                                           [KEYWORD_FLEET] = read_fleet,
                                                           [KEYWORD_ON] = read_on_hit,
                                                           [KEYWORD_THEN] = read_then,
                                                           [KEYWORD_LETTERS] = read_letters};
    const struct config_line *line = &parser->line;
    int first = parser->keyword_lines[line->keyword];
    if (first != 0 && first < line->number)
        config_fault(parser, line->text.start, "a file has one such line, and line %d is another",
                     first);
    else
        readers[line->keyword](parser);
}
