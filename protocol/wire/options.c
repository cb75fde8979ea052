#include "protocol/wire/options.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEFAULT_WAIT = 300, LONGEST_WAIT = 3600, DEFAULT_LIMIT = 10, LARGEST_LIMIT = 1000 };

struct option_form {
    enum option_flag flag;
    const char *key;
    const char *placeholder;
};

static const struct option_form forms[] = {
    {OPTION_OPPONENT, "opponent", "NAME"}, {OPTION_SEED, "seed", "N"},
    {OPTION_NAME, "name", "WHO"},          {OPTION_ROOM, "room", "NAME"},
    {OPTION_AGAINST, "against", "WHO"},    {OPTION_WAIT, "wait", "S"},
    {OPTION_LIMIT, "limit", "N"},          {OPTION_CONFIG, "config", "sent"},
    {OPTION_LEAGUE, "league", "NAME"},     {OPTION_MATCH, "match", "N"},
    {OPTION_AFTER, "after", "N"},          {OPTION_BEFORE, "before", "N"},
    {OPTION_STATE, "state", "playing"},    {OPTION_CLIENT, "client", "N"},
};

static bool read_name(const char *key, struct text value, struct name *name, struct refusal *why)
{
    if (text_to_name(value, name))
        return true;
    return REFUSE(why, ERR_SYNTAX,
                  "'%s' will not do for %s=; use 1 to %d letters, digits, '_', '.' or '-', and "
                  "start with neither '.' nor '-'",
                  text_quote(value).text, key, NAME_LIMIT);
}

static bool read_number(const char *key, struct text value, uint64_t least, uint64_t most,
                        uint64_t *number, struct refusal *why)
{
    if (text_to_number(value, number) && *number >= least && *number <= most)
        return true;
    return REFUSE(why, ERR_SYNTAX,
                  "'%s' will not do for %s=; use a whole number from %" PRIu64 " to %" PRIu64,
                  text_quote(value).text, key, least, most);
}

static bool read_value(const struct option_form *form, struct text value,
                       struct command_options *options, struct refusal *why)
{
    switch (form->flag) {
    case OPTION_OPPONENT:
        return read_name(form->key, value, &options->opponent, why);
    case OPTION_NAME:
        return read_name(form->key, value, &options->player, why);
    case OPTION_ROOM:
    case OPTION_LEAGUE:
        return read_name(form->key, value, &options->room, why);
    case OPTION_AGAINST:
        return read_name(form->key, value, &options->against, why);
    case OPTION_WAIT:
        return read_number(form->key, value, 0, LONGEST_WAIT, &options->wait, why);
    case OPTION_LIMIT:
        return read_number(form->key, value, 1, LARGEST_LIMIT, &options->limit, why);
    case OPTION_MATCH:
        return read_number(form->key, value, 0, INT64_MAX, &options->match, why);
    case OPTION_AFTER:
        return read_number(form->key, value, 0, INT64_MAX, &options->after, why);
    case OPTION_BEFORE:
        return read_number(form->key, value, 0, INT64_MAX, &options->before, why);
    case OPTION_CLIENT:
        return read_number(form->key, value, 0, INT64_MAX, &options->client, why);
    case OPTION_STATE:
        return text_is(value, "playing") || REFUSE(why, ERR_SYNTAX, "state= can only be playing");
    case OPTION_CONFIG:
        return text_is(value, "sent") ||
               REFUSE(why, ERR_SYNTAX,
                      "'%s' will not do for config=; send the file's lines with CONFIG, "
                      "and use config=sent",
                      text_quote(value).text);
    case OPTION_RULES:
    case OPTION_ROBOT_RULES:
    case OPTION_REMATCH:
    case OPTION_SEED:
        break;
    }
    return read_number(form->key, value, 0, UINT64_MAX, &options->seed, why);
}

static enum game_kind kind_of(unsigned allowed)
{
    return allowed & OPTION_ROBOT_RULES ? KIND_ROBOTS : KIND_BATTLESHIP;
}

static bool refuse_unknown_option(struct text word, unsigned allowed, struct refusal *why)
{
    char list[128] = "";
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (allowed & forms[i].flag)
            length += (size_t)snprintf(list + length, sizeof list - length, " [%s=%s]",
                                       forms[i].key, forms[i].placeholder);
    }
    return REFUSE(why, ERR_SYNTAX, "'%s' is not an option here; the options are%s%s",
                  text_quote(word).text, list,
                  allowed & OPTION_RULES ? rule_keys_usage(kind_of(allowed)) : "");
}

static const struct option_form *find_form(struct text key, unsigned allowed)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if ((allowed & forms[i].flag) && text_is(key, forms[i].key))
            return &forms[i];
    }
    return NULL;
}

static bool read_option(struct text word, unsigned allowed, struct command_options *options,
                        struct refusal *why)
{
    struct text value = word;
    struct text key = text_take_until(&value, '=');
    const struct option_form *form = find_form(key, allowed);
    enum rule_key rule =
        !form && (allowed & OPTION_RULES) ? rule_key_find(kind_of(allowed), key) : RULE_KEY_COUNT;
    if ((!form && rule == RULE_KEY_COUNT) || key.length == word.length)
        return refuse_unknown_option(word, allowed, why);
    if (!form)
        return rule_options_take(&options->rules, rule, value, why);
    if (options->given & form->flag)
        return REFUSE(why, ERR_SYNTAX, "%s= is given twice; give it once", form->key);
    options->given |= form->flag;
    return read_value(form, value, options, why);
}

static bool read_options(struct text *rest, unsigned allowed, struct command_options *options,
                         struct refusal *why)
{
    while (rest->length > 0) {
        if (!read_option(text_take_word(rest), allowed, options, why))
            return false;
    }
    return !(allowed & OPTION_RULES) || rule_options_settle(&options->rules, kind_of(allowed), why);
}

static const struct command_options defaults = {
    .wait = DEFAULT_WAIT, .limit = DEFAULT_LIMIT, .before = INT64_MAX};

bool options_parse(struct text *rest, unsigned allowed, struct command_options *options,
                   struct refusal *why)
{
    *options = defaults;
    return read_options(rest, allowed, options, why);
}

bool options_parse_about(struct text *rest, enum option_flag subject, unsigned allowed,
                         struct command_options *options, struct refusal *why)
{
    const struct option_form *form = forms;
    while (form->flag != subject)
        form++;
    *options = defaults;
    struct text ahead = *rest;
    struct text first = text_take_word(&ahead);
    if (first.length > 0 && !memchr(first.start, '=', first.length)) {
        if (!read_value(form, first, options, why))
            return false;
        options->given = subject;
        *rest = ahead;
    }
    return read_options(rest, allowed | subject, options, why) &&
           ((options->given & subject) ||
            REFUSE(why, ERR_SYNTAX, "that needs %s=%s", form->key, form->placeholder));
}
