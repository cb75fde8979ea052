#include "clients/arena/shell_words.h"

#include <stdlib.h>

static bool comes_next(struct text rest, const char *bytes)
{
    return text_peek(rest) != '\0' && strchr(bytes, text_peek(rest));
}

static struct file_path take_word(struct text *rest)
{
    const char *home = text_starts_with(*rest, "~/") ? getenv("HOME") : NULL;
    struct file_path word = path_printf("%s", home && text_take(rest, '~') ? home : "");
    size_t length = strlen(word.text);
    for (char quote = '\0'; rest->length > 0 && (quote || !comes_next(*rest, " \t\n;&|()<>"));) {
        char byte = text_peek(*rest);
        text_skip(rest, 1);
        if (quote ? byte == quote : byte == '\'' || byte == '"') {
            quote = quote ? '\0' : byte;
            continue;
        }
        if (byte == '\\' && quote != '\'' && (quote ? comes_next(*rest, "\"\\$`") : rest->length)) {
            byte = text_peek(*rest);
            text_skip(rest, 1);
        }
        if (length + 1 < sizeof word.text)
            word.text[length++] = byte;
    }
    word.text[length] = '\0';
    return word;
}

static bool skip_redirection(struct text *rest)
{
    struct text after = *rest;
    if (ascii_is_digit(text_peek(after)))
        text_skip(&after, 1);
    if (!comes_next(after, "<>"))
        return false;
    while (comes_next(after, "<>&| \t"))
        text_skip(&after, 1);
    take_word(&after);
    *rest = after;
    return true;
}

bool shell_next_word(struct text *rest, struct file_path *word)
{
    do
        text_skip_blanks(rest);
    while (skip_redirection(rest));
    if (text_peek(*rest) == '#')
        text_skip(rest, strcspn(rest->start, "\n"));
    if (rest->length == 0 || comes_next(*rest, "\n;&|()"))
        return false;
    *word = take_word(rest);
    return true;
}

bool shell_next_command(struct text *rest)
{
    for (struct file_path word; shell_next_word(rest, &word);)
        continue;
    if (rest->length > 0)
        text_skip(rest, 1);
    return rest->length > 0;
}
