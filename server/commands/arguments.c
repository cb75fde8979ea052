/* The parts of a command's form that many verbs share: a game's name, and KEY=VALUE options. */
#include "server/commands/internal.h"

#include <inttypes.h>
#include <stdio.h>

/* Verbs are all capital letters, and clearing one bit makes a capital of a small letter. */
static bool is_verb(struct text word, const char *name)
{
    size_t i = 0;
    while (i < word.length && name[i] != '\0' && (word.start[i] & ~0x20) == name[i])
        i++;
    return i == word.length && name[i] == '\0';
}

const struct verb *verb_find(const struct verb *verbs, struct text word)
{
    int initial = text_peek(word) & ~0x20;
    while (verbs->name && (verbs->name[0] != initial || !is_verb(word, verbs->name)))
        verbs++;
    return verbs->name ? verbs : NULL;
}

struct game_list games_listed(const char *before, const char *separator, const char *last_separator)
{
    struct game_list list = {""};
    for (int i = 0; game_kinds[i]; i++) {
        size_t length = strlen(list.text);
        const char *between = game_kinds[i + 1] ? separator : last_separator;
        snprintf(list.text + length, sizeof list.text - length, "%s%s%s", i > 0 ? between : "",
                 before, game_kinds[i]->name);
    }
    return list;
}

struct game_list verb_usage(const struct verb *verb)
{
    struct game_list usage;
    if (verb->usage)
        snprintf(usage.text, sizeof usage.text, "%s", verb->usage);
    else
        snprintf(usage.text, sizeof usage.text, "%s %.400s", verb->name,
                 games_listed("", "|", "|").text);
    return usage;
}

bool parse_word(struct text *rest, struct command *command, struct refusal *why)
{
    (void)why;
    command->word = text_take_word(rest);
    return true;
}

bool parse_all(struct text *rest, struct command *command, struct refusal *why)
{
    (void)why;
    command->word = *rest;
    text_skip(rest, rest->length);
    return true;
}

/* ---- Moments ---- */

struct name moment_text(int64_t seconds)
{
    struct name text = {{0}};
    struct tm parts;
    if (gmtime_r(&(time_t){(time_t)seconds}, &parts))
        strftime(text.text, sizeof text.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return text;
}

/* Even this many days end before LATEST_UNTIL. */
enum { LONGEST_SPAN = 1000000 };

static bool parse_span(struct text text, struct given_time *moment)
{
    static const struct {
        char letter;
        int seconds;
    } units[] = {{'s', 1}, {'m', 60}, {'h', 3600}, {'d', 86400}};
    uint64_t count = 0;
    if (text.length < 2 || !text_to_number((struct text){text.start, text.length - 1}, &count) ||
        count > LONGEST_SPAN)
        return false;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (ascii_lower(text.start[text.length - 1]) == units[i].letter)
            *moment = (struct given_time){(int64_t)count * units[i].seconds, true};
    }
    return moment->is_from_now;
}

/* The seconds may be left out. Since timegm takes 30 February for a day in March, a time is good
 * only if it is written the same way again. */
static bool parse_date(struct text text, struct given_time *moment)
{
    struct name whole;
    struct tm parts = {0};
    bool has_seconds = text.length == strlen("2030-05-17T18:00:00Z");
    if ((!has_seconds && text.length != strlen("2030-05-17T18:00Z")) ||
        ascii_lower(text.start[text.length - 1]) != 'z')
        return false;
    snprintf(whole.text, sizeof whole.text, "%.*s%sZ", (int)text.length - 1, text.start,
             has_seconds ? "" : ":00");
    whole.text[strlen("2030-05-17")] &= ~0x20; /* The T may be a small letter. */
    if (!strptime(whole.text, "%Y-%m-%dT%H:%M:%SZ", &parts))
        return false;
    *moment = (struct given_time){timegm(&parts), false};
    return strcmp(moment_text(moment->seconds).text, whole.text) == 0;
}

static bool moment_parse(struct text text, struct given_time *moment)
{
    return parse_span(text, moment) || parse_date(text, moment);
}

/* ---- Options ---- */

enum { DEFAULT_WAIT = 300, LONGEST_WAIT = 3600, DEFAULT_LIMIT = 10, LARGEST_LIMIT = 1000 };

struct option_form {
    const char *key;
    const char *placeholder;
    enum option_flag flag;
    /* A fixed value has to be the placeholder itself, and sets no field. */
    enum { A_NAME, A_NUMBER, A_MOMENT, A_FIXED_VALUE } type;
    size_t field;
    uint64_t least;
    uint64_t most;
    const char *advice; /* What to say of a wrong value, unless it is a name or a number. */
};

#define FIELD(name) offsetof(struct command_options, name)

static const struct option_form forms[] = {
    {"opponent", "NAME", OPTION_OPPONENT, A_NAME, .field = FIELD(opponent)},
    {"seed", "N", OPTION_SEED, A_NUMBER, FIELD(seed), .most = UINT64_MAX},
    {"league", "NAME", OPTION_LEAGUE, A_NAME, .field = FIELD(room)},
    {"name", "WHO", OPTION_NAME, A_NAME, .field = FIELD(player)},
    {"room", "NAME", OPTION_ROOM, A_NAME, .field = FIELD(room)},
    {"against", "WHO", OPTION_AGAINST, A_NAME, .field = FIELD(against)},
    {"wait", "S", OPTION_WAIT, A_NUMBER, FIELD(wait), .most = LONGEST_WAIT},
    {"limit", "N", OPTION_LIMIT, A_NUMBER, FIELD(limit), .least = 1, .most = LARGEST_LIMIT},
    {"config", "sent", OPTION_CONFIG, A_FIXED_VALUE,
     .advice = "send the file's lines with CONFIG, and use config=sent"},
    {"match", "N", OPTION_MATCH, A_NUMBER, FIELD(match), .most = INT64_MAX},
    {"after", "N", OPTION_AFTER, A_NUMBER, FIELD(after), .most = INT64_MAX},
    {"before", "N", OPTION_BEFORE, A_NUMBER, FIELD(before), .most = INT64_MAX},
    {"state", "playing", OPTION_STATE, A_FIXED_VALUE, .advice = "it can only be playing"},
    {"client", "N", OPTION_CLIENT, A_NUMBER, FIELD(client), .most = INT64_MAX},
    {"shot", "N", OPTION_SHOT, A_NUMBER, FIELD(shot), .least = 1, .most = UINT64_MAX},
    {"move_time", "S", OPTION_MOVE_TIME, A_NUMBER, FIELD(move_time), .least = 1,
     .most = LONGEST_MOVE_SECONDS},
    {"each", "N", OPTION_EACH, A_NUMBER, FIELD(each), .least = 1, .most = MOST_MEETINGS},
    {"until", "TIME", OPTION_UNTIL, A_MOMENT, FIELD(until),
     .advice = "use a time in UTC such as 2030-05-17T18:00Z, or a span such as 90m or 2h"},
};

static const struct command_options defaults = {
    .wait = DEFAULT_WAIT, .limit = DEFAULT_LIMIT, .before = INT64_MAX};

static bool read_value(const struct option_form *form, struct text value,
                       struct command_options *options, struct refusal *why)
{
    void *field = (char *)options + form->field;
    uint64_t *number = field;
    options->given |= form->flag;
    if (form->type == A_NAME)
        return text_to_name(value, field) ||
               REFUSE(why, ERR_SYNTAX,
                      "'%s' will not do for %s=; use 1 to %d letters, digits, '_', '.' or '-', and "
                      "start with neither '.' nor '-'",
                      text_quote(value).text, form->key, NAME_LIMIT);
    if (form->type == A_NUMBER)
        return (text_to_number(value, number) && *number >= form->least && *number <= form->most) ||
               REFUSE(why, ERR_SYNTAX,
                      "'%s' will not do for %s=; use a whole number from %" PRIu64 " to %" PRIu64,
                      text_quote(value).text, form->key, form->least, form->most);
    return (form->type == A_MOMENT ? moment_parse(value, field)
                                   : text_is(value, form->placeholder)) ||
           REFUSE(why, ERR_SYNTAX, "'%s' will not do for %s=; %s", text_quote(value).text,
                  form->key, form->advice);
}

static bool refuse_unknown_option(struct text word, unsigned allowed, const struct game_kind *kind,
                                  struct refusal *why)
{
    /* Only NEW takes a seed, and it has more options than a line can list. */
    if (allowed & OPTION_SEED)
        return REFUSE(why, ERR_SYNTAX,
                      "'%s' is not an option here; HELP new and HELP rules list them",
                      text_quote(word).text);
    char list[128] = "";
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (allowed & forms[i].flag)
            length += (size_t)snprintf(list + length, sizeof list - length, " [%s=%s]",
                                       forms[i].key, forms[i].placeholder);
    }
    return REFUSE(why, ERR_SYNTAX, "'%s' is not an option here; the options are%s%s",
                  text_quote(word).text, list, kind ? rule_options_usage(kind).text : "");
}

static const struct option_form *find_form(struct text key, unsigned allowed)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if ((allowed & forms[i].flag) && text_is(key, forms[i].key))
            return &forms[i];
    }
    return NULL;
}

static bool read_option(struct text word, unsigned allowed, const struct game_kind *kind,
                        struct command_options *options, struct refusal *why)
{
    struct text value = word;
    struct text key = text_take_until(&value, '=');
    const struct option_form *form = find_form(key, allowed);
    const struct rule_option *rule = !form && kind ? rule_option_find(kind, key) : NULL;
    if ((!form && !rule) || key.length == word.length)
        return refuse_unknown_option(word, allowed, kind, why);
    if (!form)
        return rule_options_take(&options->rules, kind, rule, value, why);
    if (options->given & form->flag)
        return REFUSE(why, ERR_SYNTAX, "%s= is given twice; give it once", form->key);
    return read_value(form, value, options, why);
}

static bool read_options(struct text *rest, unsigned allowed, const struct game_kind *kind,
                         struct command_options *options, struct refusal *why)
{
    while (rest->length > 0) {
        if (!read_option(text_take_word(rest), allowed, kind, options, why))
            return false;
    }
    return !kind || rule_options_settle(&options->rules, kind, why);
}

bool options_parse(struct text *rest, unsigned allowed, const struct game_kind *kind,
                   struct command_options *options, struct refusal *why)
{
    *options = defaults;
    return read_options(rest, allowed, kind, options, why);
}

/* Takes the next word as the form's value, if it has no key. */
static bool read_bare_value(struct text *rest, const struct option_form *form,
                            struct command_options *options, struct refusal *why)
{
    struct text ahead = *rest;
    struct text word = text_take_word(&ahead);
    if (word.length == 0 || memchr(word.start, '=', word.length))
        return true;
    *rest = ahead;
    return read_value(form, word, options, why);
}

bool options_parse_about(struct text *rest, unsigned subjects, unsigned allowed,
                         const struct game_kind *kind, struct command_options *options,
                         struct refusal *why)
{
    *options = defaults;
    for (const struct option_form *form = forms; form < forms + COUNT_OF(forms); form++) {
        if ((subjects & form->flag) && !read_bare_value(rest, form, options, why))
            return false;
    }
    if (!read_options(rest, allowed | subjects, kind, options, why))
        return false;
    for (const struct option_form *form = forms; form < forms + COUNT_OF(forms); form++) {
        if (subjects & form->flag & ~options->given)
            return REFUSE(why, ERR_SYNTAX, "that needs %s=%s", form->key, form->placeholder);
    }
    return true;
}

/* The verb with each game, as in "NEW battleship or NEW robots". */
static struct game_list with_each_game(const struct verb *verb)
{
    char before[NAME_LIMIT];
    snprintf(before, sizeof before, "%s ", verb->name);
    return games_listed(before, ", ", " or ");
}

bool parse_game_and_options(struct text *rest, unsigned (*options_of)(const struct game_kind *kind),
                            struct command *command, struct refusal *why)
{
    const struct verb *verb = command->verb;
    struct text name = command->word = text_take_word(rest);
    if (name.length == 0)
        return REFUSE(why, ERR_SYNTAX, "%s needs more; try %s", verb->name,
                      with_each_game(verb).text);
    if (memchr(name.start, '=', name.length))
        return REFUSE(why, ERR_SYNTAX, "name the game first: %s", with_each_game(verb).text);
    const struct game_kind *found = kind_find(name);
    const struct game_kind *kind = found ? found : game_kinds[0];
    return options_parse(rest, options_of(kind), kind, &command->options, why);
}

bool check_game_exists(const struct command *command, struct refusal *why)
{
    return text_is(command->word, command->options.rules.rules.kind->name) ||
           REFUSE(why, ERR_UNKNOWN_GAME, "'%s' is not a game; type %s",
                  text_quote(command->word).text, with_each_game(command->verb).text);
}
