#include "protocol/config/internal.h"

#include "protocol/config/config.h"

/* Cleaning a line */

/* Outside comments a valid file has no other bytes above ASCII than odd spaces and an ellipsis, so
 * there is no need to track where each character starts. */
static void copy_with_plain_blanks(struct text from, char *to)
{
    memcpy(to, from.start, from.length);
    for (size_t i = 0; i < from.length; i++) {
        struct text rest = {from.start + i, from.length - i};
        memset(to + i, ' ', from.start[i] == '"' ? 1 : odd_space_length(rest));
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

void config_line_take(struct text *rest, struct config_line *line)
{
    struct text whole = text_take_line(rest);
    /* Any line can start with a byte-order mark, if files were joined end to end. */
    struct text said = text_without_comment(text_without_bom(whole));
    char *copy = line->bytes + (said.start - whole.start);
    copy_with_plain_blanks(said, copy);
    merge_separators(copy, said.length);
    line->text = without_last_comma(text_trim((struct text){copy, said.length}));
}

bool config_line_is_ellipsis(const struct config_line *line)
{
    return text_is(line->text, "...") || text_is(line->text, "\xE2\x80\xA6");
}

bool config_line_is_excel_hint(const struct config_line *line)
{
    return text_is(line->text, "sep="); /* Cleaning has removed the separator itself. */
}

bool config_line_has_rules(const struct config_line *line)
{
    struct text rest = line->text;
    struct text key = text_take_letters(&rest);
    return rule_option_find(&battleship_kind, key) && memchr(rest.start, '=', rest.length);
}

/* Header rows */

/* What a word of a header is about. A filler may appear, as in "Dir (H or V)", but proves nothing.
 */
enum topic { FILLER = 1, SHIP = 2, PLACE = 4, ROW = 8, COLUMN = 16 };

static const struct header_word {
    const char *word;
    enum topic topic;
} header_words[] = {
    {"ship", SHIP},       {"name", SHIP},        {"type", SHIP},         {"class", SHIP},
    {"vessel", SHIP},     {"boat", SHIP},        {"piece", SHIP},        {"cell", PLACE},
    {"square", PLACE},    {"position", PLACE},   {"pos", PLACE},         {"location", PLACE},
    {"coord", PLACE},     {"coordinate", PLACE}, {"start", PLACE},       {"starting", PLACE},
    {"first", PLACE},     {"origin", PLACE},     {"from", PLACE},        {"bow", PLACE},
    {"end", PLACE},       {"last", PLACE},       {"to", PLACE},          {"stern", PLACE},
    {"direction", PLACE}, {"dir", PLACE},        {"orientation", PLACE}, {"heading", PLACE},
    {"alignment", PLACE}, {"placement", PLACE},  {"horizontal", PLACE},  {"vertical", PLACE},
    {"row", ROW},         {"column", COLUMN},    {"col", COLUMN},        {"x", COLUMN},
    {"y", ROW},           {"point", FILLER},     {"h", FILLER},          {"v", FILLER},
    {"or", FILLER},       {"s", FILLER},
};

/* Words may be run together, as in StartCell, so this matches a prefix. It returns NULL if no word
 * matches. */
static const struct header_word *longest_word_at(struct text rest)
{
    const struct header_word *found = NULL;
    for (size_t i = 0; i < COUNT_OF(header_words); i++) {
        if (text_starts_with(rest, header_words[i].word) &&
            (!found || strlen(header_words[i].word) > strlen(found->word)))
            found = &header_words[i];
    }
    return found;
}

static bool skip_to_word(struct text *rest)
{
    while (rest->length > 0 && strchr(" \t,_-/()", text_peek(*rest)))
        text_skip(rest, 1);
    return rest->length > 0;
}

enum config_header config_line_header(const struct config_line *line)
{
    if (config_line_is_excel_hint(line))
        return HEADER_USUAL;
    struct text rest = line->text;
    unsigned topics = 0;
    bool column_first = false;
    while (skip_to_word(&rest)) {
        const struct header_word *found = longest_word_at(rest);
        if (!found)
            return HEADER_NONE;
        column_first |= found->topic == COLUMN && !(topics & ROW);
        topics |= found->topic;
        text_skip(&rest, strlen(found->word));
    }
    if (!(topics & SHIP) || !(topics & (PLACE | ROW)))
        return HEADER_NONE;
    return column_first ? HEADER_COLUMN_FIRST : HEADER_USUAL;
}

/* Ships */

/* The first name that matches wins, so "patrol boat" must come before "patrol". The destroyer is a
 * different ship in different editions, and config.c decides which. */
static const struct other_name {
    const char *words;
    int ship;
} other_names[] = {
    {"aircraft carrier", CARRIER}, {"battle ship", BATTLESHIP},
    {"cruiser", FRIGATE},          {"sub", SUBMARINE},
    {"patrol boat", MINESWEEPER},  {"patrol ship", MINESWEEPER},
    {"patrol", MINESWEEPER},       {"pt boat", MINESWEEPER},
    {"mine sweeper", MINESWEEPER}, {"destroyer", NO_SHIP},
};

bool config_line_is_ship(const struct config_line *line)
{
    struct text ahead = line->text;
    struct location cell;
    return ascii_is_letter(text_peek(ahead)) && !cell_take(&ahead, &cell);
}

static void skip_joiners(struct text *rest)
{
    while (ascii_is_blank(text_peek(*rest)) || text_peek(*rest) == '-' || text_peek(*rest) == '_')
        text_skip(rest, 1);
}

/* Consumes `words` if they come next, whether they are apart, joined by '-' or '_', or run
 * together. */
static bool take_words(struct text *rest, const char *words)
{
    struct text ahead = *rest;
    for (; *words != '\0'; words++) {
        if (*words == ' ')
            skip_joiners(&ahead);
        else if (ascii_lower(text_peek(ahead)) == *words)
            text_skip(&ahead, 1);
        else
            return false;
    }
    if (ascii_is_letter(text_peek(ahead)))
        return false;
    *rest = ahead;
    return true;
}

/* Consumes the ship's name. Returns its row in other_names, or NULL if it has none. */
static const struct other_name *take_name(struct text *rest)
{
    for (size_t i = 0; i < COUNT_OF(other_names); i++) {
        if (take_words(rest, other_names[i].words))
            return &other_names[i];
    }
    text_take_letters(rest);
    return NULL;
}

/* Rewrites a table's row so that the parser of PLACE takes it. The comma after the name goes, and a
 * row and a column in separate fields, as in "E 10", get a comma between them. */
static void separate_as_for_place(struct config_line *line, struct text after_name)
{
    struct text rest = text_trim(after_name);
    if (text_take(&rest, ','))
        line->bytes[rest.start - 1 - line->bytes] = ' ';
    text_skip_blanks(&rest);
    bool has_row = text_take_letters(&rest).length == 1;
    if (has_row && ascii_is_blank(text_peek(rest)) && ascii_is_digit(text_peek(text_trim(rest))))
        line->bytes[rest.start - line->bytes] = ',';
}

/* Drops all but the last word of the name, because placement_parse expects a name of one word. */
static struct text from_last_word(struct text line, size_t name_length)
{
    size_t start = name_length;
    while (start > 0 && ascii_is_letter(line.start[start - 1]))
        start--;
    text_skip(&line, start);
    return line;
}

void config_line_parse_ship(struct config_line *line, const struct rules *rules,
                            struct ship_line *ship)
{
    *ship = (struct ship_line){.number = NO_SHIP};
    struct text rest = line->text;
    const struct other_name *other = take_name(&rest);
    struct text name = {line->text.start, line->text.length - rest.length};
    separate_as_for_place(line, rest);
    rest = from_last_word(line->text, name.length);
    if (!placement_parse(&rest, &ship->placement, &ship->why))
        ship->fault_at = rest.start;
    ship->number = ship_find(rules, ship->placement.ship_word);
    if (other && ship->number == NO_SHIP && rules_have_same_fleet(rules, &classic_rules)) {
        ship->number = other->ship;
        ship->other_name = name;
        ship->is_destroyer = other->ship == NO_SHIP;
    }
}
