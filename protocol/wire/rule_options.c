#include "protocol/wire/rule_options.h"

#include "protocol/rules/layout.h"

#include <stdio.h>
#include <stdlib.h>

#define CLASSIC_FLEET .rows = 10, .columns = 10, .ship_count = 5, .lengths = {5, 4, 3, 3, 2}

/* Stored games name these, so none may ever change. */
const struct preset presets[PRESET_COUNT] = {
    {"classic", {CLASSIC_FLEET}},
    {"hasbro", {CLASSIC_FLEET, .tell = TELL_SHIP}},
    {"salvo", {CLASSIC_FLEET, .turn = TURN_SALVO, .tell = TELL_SHIP}},
    {"russian",
     {.rows = 10,
      .columns = 10,
      .touch = TOUCH_NO,
      .turn = TURN_AGAIN,
      .ship_count = 10,
      .lengths = {4, 3, 3, 2, 2, 2, 1, 1, 1, 1}}},
    {"german",
     {.rows = 10,
      .columns = 10,
      .touch = TOUCH_NO,
      .ship_count = 10,
      .lengths = {5, 4, 4, 3, 3, 3, 2, 2, 2, 2}}},
};

static const char *const touch_words[] = {"yes", "corners", "no", NULL};
static const char *const turn_words[] = {"one", "again", "salvo", NULL};
static const char *const tell_words[] = {"sunk", "ship", "cells", "hit", NULL};

static const struct {
    const char *word;
    const char *values; /* for a refusal */
} keys[RULE_KEY_COUNT] = {
    [RULE_PRESET] = {"rules", "classic, hasbro, salvo, russian or german"},
    [RULE_SIZE] = {"size", "a side from 5 to 26, such as 8, or columns and rows, such as 12x8"},
    [RULE_FLEET] = {"fleet", "up to 15 lengths from 1 to 26, such as 4,3,3,2"},
    [RULE_TOUCH] = {"touch", "yes, corners or no"},
    [RULE_TURN] = {"turn", "one, again or salvo"},
    [RULE_SALVO] = {"salvo", "a number of shots from 1 to 50"},
    [RULE_TELL] = {"tell", "sunk, ship, cells or hit"},
    [RULE_ROBOTS] = {"robots", "a number from 1 to 50"},
};

static bool has(struct spelling spelling, enum rule_key key)
{
    return (unsigned)spelling.keys >> key & 1U;
}

static void add(struct spelling *spelling, enum rule_key key, bool is_wanted)
{
    spelling->keys |= (uint8_t)((unsigned)is_wanted << key);
}

enum rule_key rule_key_find(enum game_kind kind, struct text key)
{
    enum rule_key found = 0;
    while (found < RULE_KEY_COUNT && !text_is(key, keys[found].word))
        found++;
    return found == RULE_SIZE || (found == RULE_ROBOTS) == (kind == KIND_ROBOTS) ? found
                                                                                 : RULE_KEY_COUNT;
}

const char *rule_keys_usage(enum game_kind kind)
{
    return kind == KIND_ROBOTS
               ? " [size=N] [robots=N]"
               : " [rules=NAME] [size=N] [fleet=N,N] [touch=] [turn=] [salvo=N] [tell=]";
}

static bool read_count(struct text value, uint64_t least, uint64_t most, uint8_t *count)
{
    uint64_t number = 0;
    bool fits = text_to_number(value, &number) && number >= least && number <= most;
    *count = (uint8_t)number;
    return fits;
}

static bool read_size(struct text value, struct rules *rules)
{
    struct text rows = value;
    struct text columns =
        text_take_until(&rows, memchr(value.start, 'X', value.length) ? 'X' : 'x');
    return read_count(columns, SMALLEST_SIDE, LARGEST_SIDE, &rules->columns) &&
           read_count(columns.length == value.length ? columns : rows, SMALLEST_SIDE, LARGEST_SIDE,
                      &rules->rows);
}

static int longest_first(const void *one, const void *other)
{
    return *(const uint8_t *)other - *(const uint8_t *)one;
}

static bool read_fleet_option(struct text value, struct rules *rules)
{
    if (value.length == 0 || value.start[value.length - 1] == ',')
        return false;
    for (; value.length > 0; rules->ship_count++) {
        if (rules->ship_count == MOST_SHIPS ||
            !read_count(text_take_until(&value, ','), 1, LARGEST_SIDE,
                        &rules->lengths[rules->ship_count]))
            return false;
    }
    qsort(rules->lengths, rules->ship_count, 1, longest_first);
    return true;
}

static bool read_word(struct text value, const char *const *words, uint8_t *place)
{
    for (*place = 0; words[*place] && !text_is(value, words[*place]);)
        ++*place;
    return words[*place] != NULL;
}

static bool read_preset(struct text value, uint8_t *preset)
{
    for (*preset = 0; *preset < PRESET_COUNT && !text_is(value, presets[*preset].name);)
        ++*preset;
    return *preset < PRESET_COUNT;
}

static bool read_rule(struct rule_options *options, enum rule_key key, struct text value)
{
    struct rules *rules = &options->rules;
    switch (key) {
    case RULE_PRESET:
        return read_preset(value, &options->spelling.preset);
    case RULE_SIZE:
        return read_size(value, rules);
    case RULE_FLEET:
        return read_fleet_option(value, rules);
    case RULE_TOUCH:
        return read_word(value, touch_words, &rules->touch);
    case RULE_TURN:
        return read_word(value, turn_words, &rules->turn);
    case RULE_SALVO:
        return read_count(value, 1, LARGEST_SALVO, &rules->salvo);
    case RULE_TELL:
        return read_word(value, tell_words, &rules->tell);
    default:
        return read_count(value, 1, MOST_ROBOTS, &rules->robots);
    }
}

bool rule_options_take(struct rule_options *options, enum rule_key key, struct text value,
                       struct refusal *why)
{
    struct rule_options taken = *options;
    if (has(options->spelling, key))
        return REFUSE(why, ERR_SYNTAX, "%s= is given twice; give it once", keys[key].word);
    if (!read_rule(&taken, key, value))
        return REFUSE(why, ERR_SYNTAX, "'%s' will not do for %s=; use %s", text_quote(value).text,
                      keys[key].word, keys[key].values);
    add(&taken.spelling, key, true);
    *options = taken;
    return true;
}

static void refine(struct rules *rules, const struct rules *given, struct spelling spelling)
{
    if (has(spelling, RULE_SIZE)) {
        rules->rows = given->rows;
        rules->columns = given->columns;
    }
    if (has(spelling, RULE_FLEET)) {
        rules->ship_count = given->ship_count;
        memcpy(rules->lengths, given->lengths, sizeof rules->lengths);
    }
    rules->touch = has(spelling, RULE_TOUCH) ? given->touch : rules->touch;
    rules->tell = has(spelling, RULE_TELL) ? given->tell : rules->tell;
    rules->robots = has(spelling, RULE_ROBOTS) ? given->robots : rules->robots;
    rules->salvo = given->salvo;
    if (has(spelling, RULE_TURN))
        rules->turn = given->turn;
    else if (has(spelling, RULE_SALVO))
        rules->turn = TURN_SALVO;
}

bool rule_options_settle(struct rule_options *options, enum game_kind kind, struct refusal *why)
{
    struct rules rules =
        kind == KIND_ROBOTS ? classic_robot_rules : presets[options->spelling.preset].rules;
    if (options->spelling.keys != 0)
        refine(&rules, &options->rules, options->spelling);
    options->rules = rules;
    return rules.salvo == 0 || rules.turn == TURN_SALVO ||
           REFUSE(why, ERR_SYNTAX, "salvo= goes only with turn=salvo");
}

static void skip_separators(struct text *text)
{
    while (ascii_is_blank(text_peek(*text)) || text_peek(*text) == ',')
        text_skip(text, 1);
}

/* A word, or numbers with their commas and an 'x'. It leaves the blanks out. */
static struct text take_value(struct text *rest, char *copy, size_t size)
{
    text_skip_blanks(rest);
    if (ascii_is_letter(text_peek(*rest)))
        return text_take_letters(rest);
    size_t length = 0;
    for (struct text ahead = *rest; ahead.length > 0 && length < size;) {
        char c = text_peek(ahead);
        bool joins = length > 0 && ascii_is_digit(c) && ascii_is_digit(copy[length - 1]) &&
                     ahead.start != rest->start;
        if (joins || (ascii_is_letter(c) && ascii_lower(c) != 'x'))
            break;
        copy[length++] = c;
        text_skip(&ahead, 1);
        *rest = ahead;
        text_skip_blanks(&ahead);
    }
    return (struct text){copy, length > 0 && copy[length - 1] == ',' ? length - 1 : length};
}

static bool take_option(struct rule_options *options, enum game_kind kind, struct text *rest,
                        struct refusal *why)
{
    struct quote whole = text_quote(*rest);
    struct text word = text_take_letters(rest);
    text_skip_blanks(rest);
    bool has_value = text_take(rest, '=');
    if (!has_value && kind == KIND_BATTLESHIP && read_preset(word, &(uint8_t){0}))
        return rule_options_take(options, RULE_PRESET, word, why);
    enum rule_key key = rule_key_find(kind, word);
    if (!has_value || key == RULE_KEY_COUNT)
        return REFUSE(why, ERR_SYNTAX, "'%s' is not a rule; the rules are%s", whole.text,
                      rule_keys_usage(kind));
    char copy[128];
    return rule_options_take(options, key, take_value(rest, copy, sizeof copy), why);
}

bool rule_options_take_all(struct rule_options *options, enum game_kind kind, struct text text,
                           struct refusal *why)
{
    for (skip_separators(&text); text.length > 0; skip_separators(&text)) {
        if (!take_option(options, kind, &text, why))
            return false;
    }
    return true;
}

bool rule_options_parse(struct rule_options *options, enum game_kind kind, struct text text,
                        struct refusal *why)
{
    *options = (struct rule_options){0};
    return rule_options_take_all(options, kind, text, why) &&
           rule_options_settle(options, kind, why);
}

bool rules_check_layout(const struct rules *rules, struct refusal *why)
{
    if (rules_kind(rules) == KIND_ROBOTS)
        return rules->robots <= rules_squares(rules) ||
               REFUSE(why, ERR_BAD_RULES, "%d robots do not fit on %d squares", rules->robots,
                      rules_squares(rules));
    for (int preset = 0; preset < PRESET_COUNT; preset++) {
        if (rules_place_alike(rules, &presets[preset].rules))
            return true;
    }
    if (position_count(rules, 0) == 0)
        return REFUSE(why, ERR_BAD_RULES, "a ship of length %d does not fit on a board of %dx%d",
                      rules->lengths[0], rules->columns, rules->rows);
    return rules_have_layout(rules) ||
           REFUSE(why, ERR_BAD_RULES,
                  "no way was found to fit that fleet on a board of %dx%d%s; take fewer or shorter "
                  "ships, or a larger size",
                  rules->columns, rules->rows,
                  rules->touch != TOUCH_YES ? " with its ships apart" : "");
}

struct spelling rules_spelling(const struct rules *rules)
{
    for (int preset = 0; preset < PRESET_COUNT; preset++) {
        if (rules_are_equal(rules, &presets[preset].rules))
            return (struct spelling){preset > 0 ? 1U << RULE_PRESET : 0, (uint8_t)preset};
    }
    const struct rules *usual = rules->robots > 0 ? &classic_robot_rules : &classic_rules;
    struct spelling spelling = {0};
    add(&spelling, RULE_SIZE, rules->rows != usual->rows || rules->columns != usual->columns);
    add(&spelling, RULE_FLEET, !rules_have_same_fleet(rules, usual));
    add(&spelling, RULE_TOUCH, rules->touch != usual->touch);
    add(&spelling, RULE_TURN, rules->turn != usual->turn);
    add(&spelling, RULE_SALVO, rules->salvo != usual->salvo);
    add(&spelling, RULE_TELL, rules->tell != usual->tell);
    add(&spelling, RULE_ROBOTS, rules->robots != usual->robots);
    return spelling;
}

static void PRINTF_LIKE(2, 3) append(struct rules_text *out, const char *format, ...)
{
    size_t length = strlen(out->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->text + length, sizeof out->text - length, format, arguments);
    va_end(arguments);
}

static void append_value(struct rules_text *out, const struct rules *rules, enum rule_key key,
                         int preset)
{
    const char *const words[RULE_KEY_COUNT] = {[RULE_PRESET] = presets[preset].name,
                                               [RULE_TOUCH] = touch_words[rules->touch],
                                               [RULE_TURN] = turn_words[rules->turn],
                                               [RULE_TELL] = tell_words[rules->tell]};
    const int numbers[RULE_KEY_COUNT] = {[RULE_SIZE] = rules->columns,
                                         [RULE_FLEET] = rules->lengths[0],
                                         [RULE_SALVO] = rules->salvo,
                                         [RULE_ROBOTS] = rules->robots};
    if (words[key])
        append(out, "%s", words[key]);
    else
        append(out, "%d", numbers[key]);
    if (key == RULE_SIZE && rules->rows != rules->columns)
        append(out, "x%d", rules->rows);
    for (int ship = 1; key == RULE_FLEET && ship < rules->ship_count; ship++)
        append(out, ",%d", rules->lengths[ship]);
}

struct rules_text rules_text(const struct rules *rules, struct spelling spelling)
{
    struct rules_text out = {""};
    for (enum rule_key key = 0; key < RULE_KEY_COUNT; key++) {
        if (!has(spelling, key))
            continue;
        append(&out, " %s=", keys[key].word);
        append_value(&out, rules, key, spelling.preset);
    }
    return out;
}

struct rules_text rules_title(const struct rules *rules)
{
    struct rules_text spelled = rules_text(rules, rules_spelling(rules));
    struct rules_text title = {""};
    append(&title, "%s", spelled.text[0] != '\0' ? spelled.text + 1 : "rules=classic");
    return title;
}
