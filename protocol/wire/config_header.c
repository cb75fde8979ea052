#include "protocol/wire/config_header.h"

enum topic { FILLER = 1, SHIP = 2, PLACE = 4, ROW = 8, COLUMN = 16 };

static const struct header_word {
    const char *word;
    enum topic topic;
} words[] = {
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

/* Words may be run together, as in StartCell. */
static const struct header_word *longest_word_at(struct text rest)
{
    const struct header_word *found = NULL;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (text_starts_with(rest, words[i].word) &&
            (!found || strlen(words[i].word) > strlen(found->word)))
            found = &words[i];
    }
    return found;
}

static bool skip_to_word(struct text *rest)
{
    while (rest->length > 0 && strchr(" \t,_-/()", text_peek(*rest)))
        text_skip(rest, 1);
    return rest->length > 0;
}

enum config_header config_header_in(struct text line)
{
    if (text_is(line, "sep="))
        return HEADER_USUAL; /* Excel's hint, whose separator has been trimmed off */
    unsigned topics = 0;
    bool column_first = false;
    while (skip_to_word(&line)) {
        const struct header_word *found = longest_word_at(line);
        if (!found)
            return HEADER_NONE;
        column_first |= found->topic == COLUMN && !(topics & ROW);
        topics |= found->topic;
        text_skip(&line, strlen(found->word));
    }
    if (!(topics & SHIP) || !(topics & (PLACE | ROW)))
        return HEADER_NONE;
    return column_first ? HEADER_COLUMN_FIRST : HEADER_USUAL;
}
