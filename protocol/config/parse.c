/* Parses a whole config file. It looks ahead for the game and the rules, and for what the ships are
 * called, before it reads each line. So the order of most lines does not matter. */
#include "protocol/config/internal.h"

static bool is_for_robots(const struct parser *parser)
{
    return parser->rules->kind == &robots_kind;
}

static bool is_ellipsis(const struct config_line *line)
{
    return text_is(line->text, "...") || text_is(line->text, "\xE2\x80\xA6");
}

/* Excel may note its separator, as in "sep=;". Cleaning has removed the separator itself. */
static bool says_nothing(const struct config_line *line)
{
    return line->text.length == 0 || text_is(line->text, "sep=");
}

static bool has_rules(const struct config_line *line)
{
    struct text rest = line->text;
    struct text key = text_take_letters(&rest);
    return key.length > 0 && memchr(rest.start, '=', rest.length) &&
           (rule_option_find(&battleship_kind, key) || rule_option_find(&robots_kind, key));
}

static bool may_be_ship(const struct config_line *line)
{
    return line->keyword == KEYWORD_NONE && config_line_starts_with_word(line) &&
           !config_line_starts_with_run(line);
}

/* ---- Looking ahead ---- */

/* Finds the keywords, and returns the file's game. */
static const struct game_kind *survey_keywords(struct parser *parser, struct text text)
{
    struct config_line *line = &parser->line;
    bool has_robots = false, has_cell = false;
    for (line->number = 0; text.length > 0;) {
        config_line_take(&text, line);
        if (!says_nothing(line))
            parser->last_line = line->number;
        if (parser->keyword_lines[line->keyword] == 0)
            parser->keyword_lines[line->keyword] = line->number;
        if (!has_cell && has_rules(line))
            parser->last_rules_line = line->number;
        else if (!has_cell && line->keyword != KEYWORD_ABOUT)
            has_cell = config_line_has_cell(line);
        has_robots |= line->keyword == KEYWORD_ROBOT || line->keyword == KEYWORD_JUMP;
    }
    parser->is_column_first |= parser->keyword_lines[KEYWORD_LETTERS] != 0;
    return has_robots ? &robots_kind : &battleship_kind;
}

static void read_rules(struct parser *parser, struct text text, const struct game_kind *kind)
{
    struct rule_options *options = &parser->config->rules;
    struct config_line *line = &parser->line;
    struct refusal why;
    for (line->number = 0; line->number < parser->last_rules_line;) {
        config_line_take(&text, line);
        if (has_rules(line) && !rule_options_take_all(options, kind, line->text, &why))
            config_fault(parser, line->text.start, "%s", why.sentence);
    }
    if (!rule_options_settle(options, kind, &why))
        config_fault(parser, line->bytes, "%s", why.sentence);
}

/* Returns the grid. Only a file that has no ship's line is searched for one. */
static struct drawn_grid survey_fleet(struct parser *parser, struct text text)
{
    struct config_line *line = &parser->line;
    int lines_left = MOST_HEADINGS + MOST_SHIPS;
    line->number = 0;
    for (struct text rest = text; line->number < parser->last_line && lines_left > 0;) {
        config_line_take(&rest, line);
        if (may_be_ship(line) && !says_nothing(line) && !has_rules(line)) {
            config_survey_ship(parser);
            lines_left--;
        }
    }
    if (parser->first_ship_line != 0 || is_for_robots(parser))
        return (struct drawn_grid){0};
    struct drawn_grid grid = config_find_grid(parser, text);
    parser->first_ship_line = grid.first_line;
    return grid;
}

/* ---- Reading the lines ---- */

static void read_ellipsis(struct parser *parser, const char *at)
{
    if (parser->line.number == parser->last_line)
        config_warn(parser, at, "the closing '...' is ignored; it adds no shots");
    else
        config_fault(parser, at,
                     "'...' is not a cell, and may only be the last line; write out what it "
                     "stands for, or delete it");
}

/* Only the first stray line is reported, since the rest are likely to have the same cause. */
static void read_robot_world_line(struct parser *parser)
{
    const struct config_line *line = &parser->line;
    const int *lines = parser->keyword_lines;
    if (line->keyword == KEYWORD_ROBOT || line->keyword == KEYWORD_JUMP) {
        config_read_robot_line(parser);
    } else if (line->keyword == KEYWORD_LETTERS) {
        config_read_words(parser);
    } else if (!parser->has_mixed_games) {
        parser->has_mixed_games = true;
        config_fault(parser, line->text.start,
                     "'%s' is not for Robot World, as line %d is; a file is for one game, with "
                     "either ships and shots, or 'robot' and 'jump' lines",
                     text_quote(line->text).text,
                     lines[KEYWORD_ROBOT] ? lines[KEYWORD_ROBOT] : lines[KEYWORD_JUMP]);
    }
}

static void read_battleship_line(struct parser *parser)
{
    const struct config_line *line = &parser->line;
    struct text rest = line->text;
    if (line->keyword != KEYWORD_NONE)
        config_read_words(parser);
    else if (text_is(text_take_letters(&rest), "fire"))
        config_fault(parser, line->text.start,
                     "shots need no 'fire'; write the cells alone, as in E5 F6");
    else if (may_be_ship(line))
        config_read_ship(parser);
    else
        config_read_shots(parser);
}

static void read_line(struct parser *parser)
{
    const struct config_line *line = &parser->line;
    if (line->keyword == KEYWORD_ABOUT) {
        config_read_words(parser);
    } else if (is_ellipsis(line)) {
        read_ellipsis(parser, line->text.start);
    } else if (has_rules(line)) {
        if (line->number > parser->last_rules_line)
            config_fault(
                parser, line->text.start,
                "the rules must come before every ship, shot and robot; move this line up");
    } else if (is_for_robots(parser)) {
        if (config_check_latin(parser))
            read_robot_world_line(parser);
    } else if (!config_skip_heading(parser) && config_check_latin(parser)) {
        read_battleship_line(parser);
    }
}

static void read_lines(struct parser *parser, struct text text, const struct drawn_grid *grid)
{
    struct config_line *line = &parser->line;
    for (line->number = 0; text.length > 0 && (!parser->faulty || parser->listener->thorough);) {
        if (line->number + 1 == grid->first_line) {
            /* The rest of a misshapen grid would only give more faults with the same cause. */
            if (!config_read_grid(parser, grid, &text))
                return;
            continue;
        }
        config_line_take(&text, line);
        if (!says_nothing(line) && line->number != grid->label_line)
            read_line(parser);
    }
}

/* ---- The file as a whole ---- */

/* The parser has looked ahead. It is a copy, so that the lines can be read more than once. */
static bool read_file(struct parser parser, struct text text, const struct drawn_grid *grid,
                      const struct config_listener *listener, struct config *config)
{
    *config = (struct config){.rules = parser.config->rules};
    parser.config = config;
    parser.listener = listener;
    read_lines(&parser, text, grid);
    if (is_for_robots(&parser)) {
        config_count_robots(&parser);
        return !parser.faulty;
    }
    if (!parser.has_fleet_line && grid->first_line == 0)
        config_check_fleet_is_whole(&parser);
    if (!parser.faulty)
        config_check_shots_last(&parser);
    return !parser.faulty;
}

/* Text has no NUL bytes, and the other encodings that editors offer, such as UTF-16, are full of
 * them. */
static const char *why_unreadable(struct text text)
{
    if (text.length > CONFIG_SIZE_LIMIT)
        return "the file is larger than 64 KiB";
    if (memchr(text.start, '\0', text.length))
        return "the file is not UTF-8 text; save it as UTF-8";
    return NULL;
}

static void ignore(void *context, const struct config_note *note)
{
    (void)context;
    (void)note;
}

bool config_parse(struct text text, struct config *config, const struct config_listener *listener)
{
    text = text_without_bom(text);
    const char *problem = why_unreadable(text);
    if (problem) {
        *config = (struct config){.rules.rules = classic_rules};
        listener->hear(listener->context, &(struct config_note){false, 1, 1, problem});
        return false;
    }
    char line_bytes[CONFIG_SIZE_LIMIT];
    struct config ahead = {0};
    struct parser parser = {.config = &ahead,
                            .rules = &ahead.rules.rules,
                            .listener = listener,
                            .line.bytes = line_bytes};
    const struct game_kind *kind = survey_keywords(&parser, text);
    read_rules(&parser, text, kind);
    if (parser.faulty) {
        *config = (struct config){.rules.rules.kind = kind};
        return false;
    }
    struct drawn_grid grid = survey_fleet(&parser, text);
    const struct config_listener nobody = {.hear = ignore};
    bool is_sound = read_file(parser, text, &grid, &nobody, config);
    if (is_sound && !listener->thorough)
        return true;
    /* A file is never read the other way round unasked, but its first fault tells of that way. */
    struct parser turned = parser;
    turned.is_column_first = true;
    parser.may_be_turned = !is_sound && read_file(turned, text, &grid, &nobody, config);
    return read_file(parser, text, &grid, listener, config);
}

bool config_check_fit(const struct rules *own, const struct fleet *fleet, const uint16_t *shots,
                      int count, const struct rules *rules, struct refusal *why)
{
    struct refusal cause;
    if (!rules_have_same_fleet(own, rules))
        return REFUSE(why, ERR_BAD_CONFIG, "it has another fleet, being for %s",
                      rules_title(own).text);
    if (!check_fleet_fits(rules, fleet, &cause))
        return REFUSE(why, ERR_BAD_CONFIG, "%s", cause.sentence);
    for (int i = 0; i < count; i++) {
        if (!rules_have(rules, square_location(shots[i])))
            return REFUSE(why, ERR_BAD_CONFIG, "its shot at %s is off the board",
                          square_name(shots[i]).text);
    }
    return true;
}
