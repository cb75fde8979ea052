/* Tells the headings above a fleet from the lines that are meant to say something. */
#include "protocol/config/internal.h"

/* Cleaning has made commas of any semicolons. */
static bool has_fields(struct text text)
{
    return memchr(text.start, ',', text.length) || memchr(text.start, '\t', text.length);
}

/* A mistyped line must not pass for a heading, or the game would silently be another. Such a line
 * still starts or ends as the right one does: "touch no", "rows C", "them expert", "flet edges". */
static bool seems_mistyped(struct text text)
{
    struct text rest = text, first = config_take_word(&rest), last = first;
    int words = 1;
    for (; rest.length > 0; words++)
        last = config_take_word(&rest);
    if (strategy_find(last) || (!has_fields(text) && memchr(text.start, '=', text.length)))
        return true;
    bool is_run = (text_starts_with(first, "row") || text_starts_with(first, "col")) &&
                  (words == 1 || last.length <= 3);
    return words <= 2 && (is_run || rule_option_find(&battleship_kind, first) ||
                          text_starts_with(last, "column") || fleet_style_find(last));
}

/* "Fleet" and "Battleship" start many a title, though each also starts a line of the format. */
static bool is_heading(const struct parser *parser)
{
    const struct config_line *line = &parser->line;
    return line->number < parser->first_ship_line && parser->heading_count < MOST_HEADINGS &&
           (line->keyword == KEYWORD_NONE || line->keyword == KEYWORD_FLEET) &&
           (!config_starts_with_ship(parser) || text_starts_with(line->text, "battleship")) &&
           !config_line_has_cell(line) && !config_line_starts_with_run(line) &&
           !seems_mistyped(line->text);
}

/* Returns where the text first has `word` at the start or the end of a word, as "col" is in Column
 * and in StartCol, but not in Colour. If it has none, it returns the text's length. */
static size_t place_of_word(struct text text, const char *word)
{
    size_t at = 0;
    for (struct text rest = text; rest.length > 0; text_skip(&rest, 1), at++) {
        size_t end = at + strlen(word);
        if (text_starts_with(rest, word) && !text_starts_with(rest, "colo") &&
            (at == 0 || end == text.length || !ascii_is_letter(text.start[at - 1]) ||
             !ascii_is_letter(text.start[end])))
            break;
    }
    return at;
}

static bool has_in_order(struct text text, const char *first, const char *second)
{
    size_t later = place_of_word(text, second);
    return place_of_word(text, first) < later && later < text.length;
}

bool config_skip_heading(struct parser *parser)
{
    struct text text = parser->line.text;
    if (!is_heading(parser))
        return false;
    parser->heading_line = parser->line.number;
    parser->heading_count++;
    if (!parser->is_column_first &&
        (has_in_order(text, "col", "row") || has_in_order(text, "x", "y"))) {
        parser->may_be_turned = false; /* This message has the advice already. */
        config_fault(parser, text.start,
                     "the heading puts the column before the row; write the row first, as in "
                     "Carrier,B3,H, or " TURN_ADVICE);
    } else if (!has_fields(text)) {
        config_warn(parser, text.start,
                    "'%s' is skipped as a heading; if it is a comment, start it with '#'",
                    text_quote(text).text);
    }
    return true;
}
