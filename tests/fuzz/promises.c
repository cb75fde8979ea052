#include "tests/fuzz/promises.h"

bool has_word(struct text text, const char *word)
{
    return memmem(text.start, text.length, word, strlen(word)) != NULL;
}

bool is_harmless(struct text text)
{
    const unsigned char *bytes = (const unsigned char *)text.start;
    for (size_t i = 0; i < text.length; i++) {
        bool is_c1 = i > 0 && bytes[i - 1] == 0xC2 && bytes[i] >= 0x80 && bytes[i] < 0xA0;
        if ((bytes[i] < ' ' && bytes[i] != '\n' && bytes[i] != '\t') || bytes[i] == 0x7F || is_c1)
            return false;
    }
    return true;
}

bool is_name(const struct name *name)
{
    struct name again;
    return text_to_name(text_of(name->text), &again) && names_match(name, &again);
}

static void ignore(void *context, const struct config_note *note)
{
    (void)context;
    (void)note;
}

bool is_config(struct text text, struct config *config)
{
    return config_parse(text, config, &(struct config_listener){.hear = ignore});
}

bool configs_are_equal(const struct config *one, const struct config *other)
{
    return rules_are_equal(&one->rules.rules, &other->rules.rules) &&
           memcmp(&one->fleet, &other->fleet, sizeof one->fleet) == 0 &&
           one->style == other->style && one->on_hit == other->on_hit && one->then == other->then &&
           memcmp(&one->robots, &other->robots, sizeof one->robots) == 0 &&
           memcmp(&one->jumps, &other->jumps, sizeof one->jumps) == 0 &&
           one->shots.count == other->shots.count &&
           memcmp(one->shots.squares, other->shots.squares,
                  one->shots.count * sizeof *one->shots.squares) == 0;
}

void run_reader(const struct reader *readers, size_t count, struct text input)
{
    struct text heading = text_take_until(&input, '\n');
    struct text name = text_take_word(&heading);
    for (size_t i = 0; i < count; i++) {
        if (text_is(name, readers[i].name))
            readers[i].read(heading, input);
    }
}
