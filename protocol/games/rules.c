/* Reads and writes the rules of any game as options, such as "rules=russian size=12", by the rows
 * that the game has for them. NEW, config files, the data file and --rules all use these words. */
#include "protocol/games/game.h"

#include <stdio.h>
#include <stdlib.h>

_Static_assert(
    sizeof(struct rules) == offsetof(struct rules, numbers) + RULE_BYTES,
    "rules are compared as bytes, so a field needs room in RULE_BYTES, which grows by 8");
_Static_assert(MOST_RULE_OPTIONS <= 8 * sizeof((struct spelling){0}.keys),
               "a spelling needs a bit for each option");

bool rules_are_equal(const struct rules *one, const struct rules *other)
{
    return one->kind == other->kind && one->rows == other->rows && one->columns == other->columns &&
           memcmp(one->numbers, other->numbers, RULE_BYTES) == 0;
}

bool aim_at(const struct rules *rules, struct location location, int *square, struct refusal *why)
{
    *square = square_at(location);
    return rules_have(rules, location) ||
           REFUSE(why, ERR_OFF_BOARD, "that cell is off the board, which goes from A1 to %c%d",
                  'A' + rules->rows - 1, rules->columns);
}

bool rules_check(const struct rules *rules, struct refusal *why)
{
    return !rules->kind->check_rules || rules->kind->check_rules(rules, why);
}

int word_find(struct text text, const char *const *words, int count)
{
    int place = 0;
    while (place < count && !text_is(text, words[place]))
        place++;
    return place;
}

/* ---- The rows of a game's options ---- */

static int option_count(const struct game_kind *kind)
{
    int count = 0;
    while (count < MOST_RULE_OPTIONS && kind->options[count].key)
        count++;
    return count;
}

const struct rule_option *rule_option_find(const struct game_kind *kind, struct text key)
{
    for (int i = 0, count = option_count(kind); i < count; i++) {
        if (text_is(key, kind->options[i].key))
            return &kind->options[i];
    }
    return NULL;
}

static uint16_t bit_of(const struct game_kind *kind, const struct rule_option *option)
{
    return (uint16_t)(1U << (option - kind->options));
}

bool rule_options_have(const struct rule_options *options, const char *key)
{
    const struct game_kind *kind = options->rules.kind;
    return options->spelling.keys & bit_of(kind, rule_option_find(kind, text_of(key)));
}

/* These two say which bytes of the rules an option sets. */
static size_t field_offset(const struct rule_option *option)
{
    return option->type == RULE_SIZE ? offsetof(struct rules, rows) : option->field;
}

static size_t field_size(const struct rule_option *option)
{
    switch (option->type) {
    case RULE_PRESET:
        return 0;
    case RULE_SIZE:
        return 2;
    case RULE_LENGTHS:
        return 1 + (size_t)option->most;
    default:
        return 1;
    }
}

static const uint8_t *field_in(const struct rules *rules, const struct rule_option *option)
{
    return (const uint8_t *)rules + field_offset(option);
}

/* The words that a preset or a word option takes, by number. After the last comes NULL. */
static const char *choice(const struct game_kind *kind, const struct rule_option *option,
                          int number)
{
    return option->type == RULE_PRESET ? kind->presets[number].name : option->words[number];
}

static void PRINTF_LIKE(2, 3) append(struct rules_text *out, const char *format, ...)
{
    size_t length = strlen(out->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->text + length, sizeof out->text - length, format, arguments);
    va_end(arguments);
}

/* What an option takes, for a sentence that refuses another value. */
static struct rules_text values_of(const struct game_kind *kind, const struct rule_option *option)
{
    struct rules_text out = {""};
    if (option->type == RULE_SIZE)
        append(&out, "%d to %d, or columns by rows, as 12x8", SMALLEST_SIDE, LARGEST_SIDE);
    else if (option->type == RULE_NUMBER)
        append(&out, "a number from 1 to %d", option->most);
    else if (option->type == RULE_LENGTHS)
        append(&out, "up to %d lengths from 1 to %d, such as 4,3,3,2", option->most, LARGEST_SIDE);
    else
        for (int i = 0; choice(kind, option, i); i++)
            append(&out, "%s%s",
                   i == 0                        ? ""
                   : choice(kind, option, i + 1) ? ", "
                                                 : " or ",
                   choice(kind, option, i));
    return out;
}

struct rules_text rule_options_usage(const struct game_kind *kind)
{
    static const char *const placeholders[] = {[RULE_PRESET] = "NAME",
                                               [RULE_SIZE] = "N",
                                               [RULE_NUMBER] = "N",
                                               [RULE_WORD] = "",
                                               [RULE_LENGTHS] = "N,N"};
    struct rules_text out = {""};
    for (int i = 0, count = option_count(kind); i < count; i++)
        append(&out, " [%s=%s]", kind->options[i].key, placeholders[kind->options[i].type]);
    return out;
}

/* ---- Reading ---- */

static bool read_number(struct text value, uint64_t least, uint64_t most, uint8_t *field)
{
    uint64_t number = 0;
    bool fits = text_to_number(value, &number) && number >= least && number <= most;
    *field = (uint8_t)number;
    return fits;
}

static bool read_size(struct text value, struct rules *rules)
{
    struct text rows = value;
    struct text columns =
        text_take_until(&rows, memchr(value.start, 'X', value.length) ? 'X' : 'x');
    bool is_square = columns.length == value.length;
    return read_number(columns, SMALLEST_SIDE, LARGEST_SIDE, &rules->columns) &&
           read_number(is_square ? columns : rows, SMALLEST_SIDE, LARGEST_SIDE, &rules->rows);
}

static int longest_first(const void *one, const void *other)
{
    return *(const uint8_t *)other - *(const uint8_t *)one;
}

static bool read_lengths(struct text value, uint8_t most, uint8_t *count, uint8_t *lengths)
{
    if (value.length == 0 || value.start[value.length - 1] == ',')
        return false;
    for (*count = 0; value.length > 0; ++*count) {
        if (*count == most ||
            !read_number(text_take_until(&value, ','), 1, LARGEST_SIDE, &lengths[*count]))
            return false;
    }
    qsort(lengths, *count, 1, longest_first);
    return true;
}

static bool read_choice(const struct game_kind *kind, const struct rule_option *option,
                        struct text value, uint8_t *place)
{
    for (*place = 0; choice(kind, option, *place); ++*place) {
        if (text_is(value, choice(kind, option, *place)))
            return true;
    }
    return false;
}

static bool read_value(struct rule_options *options, const struct rule_option *option,
                       struct text value)
{
    const struct game_kind *kind = options->rules.kind;
    uint8_t *field = (uint8_t *)&options->rules + field_offset(option);
    switch (option->type) {
    case RULE_PRESET:
        return read_choice(kind, option, value, &options->spelling.preset);
    case RULE_SIZE:
        return read_size(value, &options->rules);
    case RULE_NUMBER:
        return read_number(value, 1, option->most, field);
    case RULE_WORD:
        return read_choice(kind, option, value, field);
    case RULE_LENGTHS:
        break;
    }
    return read_lengths(value, option->most, field, field + 1);
}

bool rule_options_take(struct rule_options *options, const struct game_kind *kind,
                       const struct rule_option *option, struct text value, struct refusal *why)
{
    struct rule_options taken = *options;
    taken.rules.kind = kind;
    if (options->spelling.keys & bit_of(kind, option))
        return REFUSE(why, ERR_SYNTAX, "%s= is given twice; give it once", option->key);
    if (!read_value(&taken, option, value))
        return REFUSE(why, ERR_SYNTAX, "'%s' will not do for %s=; use %s", text_quote(value).text,
                      option->key, values_of(kind, option).text);
    taken.spelling.keys |= bit_of(kind, option);
    *options = taken;
    return true;
}

bool rule_options_settle(struct rule_options *options, const struct game_kind *kind,
                         struct refusal *why)
{
    struct rules rules = *kind->presets[options->spelling.preset].rules;
    const struct rule_option *option = kind->options;
    for (unsigned keys = options->spelling.keys; keys != 0; keys >>= 1U, option++) {
        if (keys & 1U)
            memcpy((uint8_t *)&rules + field_offset(option), field_in(&options->rules, option),
                   field_size(option));
    }
    options->rules = rules;
    return !kind->settle || kind->settle(options, why);
}

static void skip_separators(struct text *text)
{
    while (ascii_is_blank(text_peek(*text)) || text_peek(*text) == ',')
        text_skip(text, 1);
}

/* Consumes a word, or numbers with the commas or the 'x' between them. Numbers are copied without
 * their blanks, and end where two of them have only a blank between them. */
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

/* The game's option for choosing a preset, or NULL if it has only its usual rules. */
static const struct rule_option *preset_option(const struct game_kind *kind)
{
    for (int i = 0, count = option_count(kind); i < count; i++) {
        if (kind->options[i].type == RULE_PRESET)
            return &kind->options[i];
    }
    return NULL;
}

static bool take_option(struct rule_options *options, const struct game_kind *kind,
                        struct text *rest, struct refusal *why)
{
    struct quote whole = text_quote(*rest);
    struct text word = text_take_letters(rest);
    text_skip_blanks(rest);
    bool has_value = text_take(rest, '=');
    const struct rule_option *option =
        has_value ? rule_option_find(kind, word) : preset_option(kind);
    if (!option || (!has_value && !read_choice(kind, option, word, &(uint8_t){0})))
        return REFUSE(why, ERR_SYNTAX, "'%s' is not a rule; the rules are%s", whole.text,
                      rule_options_usage(kind).text);
    char copy[128];
    struct text value = has_value ? take_value(rest, copy, sizeof copy) : word;
    return rule_options_take(options, kind, option, value, why);
}

bool rule_options_take_all(struct rule_options *options, const struct game_kind *kind,
                           struct text text, struct refusal *why)
{
    for (skip_separators(&text); text.length > 0; skip_separators(&text)) {
        if (!take_option(options, kind, &text, why))
            return false;
    }
    return true;
}

bool rule_options_parse(struct rule_options *options, const struct game_kind *kind,
                        struct text text, struct refusal *why)
{
    *options = (struct rule_options){0};
    return rule_options_take_all(options, kind, text, why) &&
           rule_options_settle(options, kind, why);
}

/* ---- Writing ---- */

struct spelling rules_spelling(const struct rules *rules)
{
    const struct game_kind *kind = rules->kind;
    for (uint8_t preset = 0; kind->presets[preset].name; preset++) {
        if (rules_are_equal(rules, kind->presets[preset].rules))
            return (struct spelling){preset > 0 ? bit_of(kind, preset_option(kind)) : 0, preset};
    }
    struct spelling spelling = {0};
    for (int i = 0, count = option_count(kind); i < count; i++) {
        const struct rule_option *option = &kind->options[i];
        if (memcmp(field_in(rules, option), field_in(kind->presets[0].rules, option),
                   field_size(option)) != 0)
            spelling.keys |= bit_of(kind, option);
    }
    return spelling;
}

struct spelling rules_full_spelling(const struct rules *rules)
{
    struct spelling spelling = {0};
    for (int i = 0, count = option_count(rules->kind); i < count; i++) {
        const struct rule_option *option = &rules->kind->options[i];
        bool is_unset = option->type == RULE_NUMBER && *field_in(rules, option) == 0;
        if (option->type != RULE_PRESET && !is_unset)
            spelling.keys |= bit_of(rules->kind, option);
    }
    return spelling;
}

static void append_value(struct rules_text *out, const struct rules *rules,
                         const struct rule_option *option, int preset)
{
    const uint8_t *field = field_in(rules, option);
    switch (option->type) {
    case RULE_PRESET:
    case RULE_WORD:
        append(out, "%s", choice(rules->kind, option, option->type == RULE_WORD ? *field : preset));
        break;
    case RULE_SIZE:
        append(out, "%d", rules->columns);
        if (rules->rows != rules->columns)
            append(out, "x%d", rules->rows);
        break;
    case RULE_NUMBER:
        append(out, "%d", *field);
        break;
    case RULE_LENGTHS:
        for (int i = 1; i <= *field; i++)
            append(out, "%s%d", i > 1 ? "," : "", field[i]);
        break;
    }
}

struct rules_text rules_text(const struct rules *rules, struct spelling spelling)
{
    struct rules_text out = {""};
    for (unsigned keys = spelling.keys, i = 0; keys != 0; keys >>= 1U, i++) {
        if (!(keys & 1U))
            continue;
        append(&out, " %s=", rules->kind->options[i].key);
        append_value(&out, rules, &rules->kind->options[i], spelling.preset);
    }
    return out;
}

struct rules_text rules_title(const struct rules *rules)
{
    struct rules_text spelled = rules_text(rules, rules_spelling(rules));
    struct rules_text title = {""};
    if (spelled.text[0] != '\0')
        append(&title, "%s", spelled.text + 1);
    else
        append(&title, "rules=%s", rules->kind->presets[0].name);
    return title;
}
