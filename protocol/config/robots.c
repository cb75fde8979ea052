/* Reads the lines that script Robot World: where the robots start, and where they jump. */
#include "protocol/config/internal.h"

#include <stdio.h>

static void add_robot(struct parser *parser, int square, const char *at)
{
    struct robot_squares *robots = &parser->config->robots;
    if (squares_has(&parser->aimed_at, square))
        config_fault(parser, at, "%s has a robot already; give each a square of its own",
                     config_name(parser, square).text);
    else if (robots->count == MOST_ROBOTS)
        config_fault(parser, at, "a game has %d robots at most", MOST_ROBOTS);
    else
        robots->squares[robots->count++] = (uint16_t)square;
    squares_add(&parser->aimed_at, square);
}

static void add_jump(struct parser *parser, int square)
{
    struct robot_squares *jumps = &parser->config->jumps;
    parser->jump_count++;
    if (jumps->count < MOST_ROBOTS)
        jumps->squares[jumps->count++] = (uint16_t)square;
}

void config_read_robot_line(struct parser *parser)
{
    const struct config_line *line = &parser->line;
    bool is_robot = line->keyword == KEYWORD_ROBOT;
    if (line->rest.length == 0)
        config_fault(parser, line->text.start, "say where, as in '%s B3'",
                     is_robot ? "robot" : "jump");
    for (struct text rest = line->rest; rest.length > 0; cell_skip_separator(&rest)) {
        const char *at = rest.start;
        int square = 0;
        if (!config_take_square(parser, &rest, &square))
            continue;
        if (is_robot)
            add_robot(parser, square, at);
        else
            add_jump(parser, square);
    }
}

/* The number goes in as if robots= had been written, so that replies tell of it. */
static bool set_count(struct rule_options *options, int count, struct refusal *why)
{
    if (count == options->rules.robots)
        return true;
    if (rule_options_have(options, "robots"))
        return REFUSE(why, ERR_BAD_RULES,
                      "the file places %d robot%s, but has robots=%d; leave "
                      "that rule out",
                      count, count == 1 ? "" : "s", options->rules.robots);
    char rule[32];
    snprintf(rule, sizeof rule, "robots=%d", count);
    return rule_options_take_all(options, &robots_kind, text_of(rule), why);
}

void config_count_robots(struct parser *parser)
{
    struct config *config = parser->config;
    int count = config->robots.count;
    const char *at = parser->line.bytes;
    struct refusal why;
    if (parser->faulty)
        return;
    parser->line.number = parser->last_line;
    if (count == 0) {
        config_fault(parser, at, "no robot is there to jump; give each a line, such as 'robot B3'");
    } else if (!set_count(&config->rules, count, &why)) {
        config_fault(parser, at, "%s", why.sentence);
    } else if (parser->jump_count > count) {
        config_warn(parser, at, "a robot jumps only once, so only %d of the %d jumps can be made",
                    count, parser->jump_count);
        config->jumps.count = (uint16_t)count;
    }
}
