#include "clients/check/server_options.h"

#include "protocol/base/base.h"

static bool take_label(struct text *line)
{
    *line = text_trim(*line);
    if (!text_take(line, '#'))
        return false;
    text_skip_blanks(line);
    if (!text_is(text_take_letters(line), "server"))
        return false;
    text_skip_blanks(line);
    return text_take(line, ':');
}

bool server_options_are_on(struct text line)
{
    return take_label(&line);
}

/* False if a quote is left open. There is room for all of `rest`. */
static bool take_word(struct server_options *options, struct text *rest)
{
    char quote = '\0';
    options->words[options->count++] = options->bytes + options->length;
    for (; rest->length > 0 && (quote || !ascii_is_blank(*rest->start)); text_skip(rest, 1)) {
        char next = *rest->start;
        if (quote && next == quote)
            quote = '\0';
        else if (!quote && (next == '"' || next == '\''))
            quote = next;
        else
            options->bytes[options->length++] = next;
    }
    options->bytes[options->length++] = '\0';
    return !quote;
}

/* getopt takes any start of an option's name for the whole. */
static bool sets_address(const char *word)
{
    size_t length = strcspn(word, "=");
    return length > strlen("--") &&
           (strncmp(word, "--bind", length) == 0 || strncmp(word, "--port", length) == 0);
}

/* NULL, or what is wrong. */
static const char *add_words(struct server_options *options, struct text rest)
{
    if (options->length + rest.length >= SERVER_BYTE_LIMIT)
        return "can have 8 KiB at most";
    for (text_skip_blanks(&rest); rest.length > 0; text_skip_blanks(&rest)) {
        if (options->count == SERVER_WORD_LIMIT)
            return "can have 24 words at most";
        if (!take_word(options, &rest))
            return "has a quote that is not closed";
        if (sets_address(options->words[options->count - 1]))
            return "cannot have --bind or --port, as the server is a private one";
    }
    return NULL;
}

bool server_options_add(struct server_options *options, struct text line, int number,
                        struct outcome *outcome)
{
    if (!take_label(&line))
        return true;
    options->line = number;
    const char *problem = add_words(options, line);
    return !problem || outcome_fail(outcome, EXIT_USAGE, number, "'# server:' %s", problem);
}
