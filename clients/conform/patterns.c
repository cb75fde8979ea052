/* The form of a reply's lines, and how they are held against the lines that were wanted. */
#include "clients/conform/judging.h"

#include <err.h>
#include <stdio.h>

void items_add(struct buffer *items, const void *item, size_t size)
{
    buffer_append(items, item, size);
    if (items->failed)
        errx(EXIT_USAGE, "out of memory");
}

struct text last_line(struct text lines)
{
    struct text line = lines;
    while (lines.length > 0)
        line = text_take_until(&lines, '\n');
    return line;
}

struct text line_value(struct text line, const char *key)
{
    while (line.length > 0) {
        struct text word = text_take_word(&line);
        if (texts_equal(text_take_until(&word, '='), text_of(key)) && word.length > 0)
            return word;
    }
    return text_of("");
}

static bool is_key_and_value(struct text word)
{
    struct text key = text_take_until(&word, '=');
    for (size_t i = 0; i < key.length; i++)
        if (key.start[i] != '_' && (key.start[i] < 'a' || key.start[i] > 'z'))
            return false;
    for (size_t i = 0; i < word.length; i++) {
        char c = word.start[i];
        if (!ascii_is_letter(c) && !ascii_is_digit(c) && (c == '\0' || !strchr("_.,/:-", c)))
            return false;
    }
    return key.length > 0 && word.length > 0;
}

const char *form_fault(struct text line)
{
    static const char spacing[] = "the words of a reply are not separated by just one space";
    bool ends_in_space = line.length > 0 && line.start[line.length - 1] == ' ';
    struct text kind = text_take_until(&line, ' ');
    if (!text_is(kind, "ROW") && text_take_until(&line, ' ').length == 0)
        return spacing;
    if (text_is(kind, "ERR"))
        return text_trim(line).length > 0 ? NULL : "an ERR has no sentence after its code";
    if (ends_in_space)
        return "a reply ends in a space";
    while (line.length > 0) {
        struct text word = text_take_until(&line, ' ');
        if (word.length == 0)
            return spacing;
        if (!is_key_and_value(word))
            return "a reply has a word that is not key=value in the characters allowed";
    }
    return NULL;
}

void exchange_want(struct exchange *exchange, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&exchange->wanted, format, arguments);
    va_end(arguments);
}

void exchange_fault(struct exchange *exchange, const char *format, ...)
{
    if (exchange->fault[0] != '\0')
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(exchange->fault, sizeof exchange->fault, format, arguments);
    va_end(arguments);
}

static struct quote verb_of(const struct exchange *exchange)
{
    struct text sent = text_without_comment(buffer_text(&exchange->sent));
    struct quote verb = text_quote(text_take_word(&sent));
    for (char *c = verb.text; *c != '\0'; c++)
        *c = ascii_upper(*c);
    return verb;
}

/* The first two words of a line, which say what kind of reply it is. */
static struct quote heading_of(struct text line)
{
    struct text word = answer_word(line);
    if (word.length > 0)
        line.length = (size_t)(word.start - line.start) + word.length;
    return text_quote(line);
}

static void compare_line(struct exchange *exchange, struct text wanted, struct text got)
{
    while (wanted.length > 0 && exchange->fault[0] == '\0') {
        struct text value = text_take_word(&wanted), got_value = text_take_word(&got);
        if (text_is(value, "..."))
            return;
        if (text_is(value, "*") || texts_equal(value, got_value))
            continue;
        struct text key = text_take_until(&value, '=');
        bool has_key = texts_equal(key, text_take_until(&got_value, '='));
        if (has_key && text_is(value, "*"))
            continue;
        if (!has_key)
            exchange_fault(exchange, "the reply to %s lacks %s=, or has it out of order",
                           verb_of(exchange).text, text_quote(key).text);
        else {
            snprintf(exchange->wrong_key, sizeof exchange->wrong_key, "%s", text_quote(key).text);
            exchange_fault(exchange, "the reply to %s has the wrong %s=", verb_of(exchange).text,
                           exchange->wrong_key);
        }
    }
}

void exchange_compare(struct exchange *exchange)
{
    if (exchange->fault[0] != '\0')
        return;
    struct text wanted = buffer_text(&exchange->wanted), got = buffer_text(&exchange->got);
    struct text wanted_end = last_line(wanted), got_end = last_line(got);
    bool same_kind = text_peek(wanted_end) == text_peek(got_end);
    struct text word = answer_word(wanted_end);
    if (!same_kind || (!text_is(word, "*") && !texts_equal(word, answer_word(got_end)))) {
        if (same_kind)
            strcpy(exchange->wrong_key, "word");
        exchange_fault(exchange, "%s got %s in place of %s", verb_of(exchange).text,
                       heading_of(got_end).text, heading_of(wanted_end).text);
    }
    while (wanted.length > 0 && got.length > 0) {
        struct text wanted_line = text_take_until(&wanted, '\n');
        struct text got_line = text_take_until(&got, '\n');
        if ((wanted.length == 0) != (got.length == 0))
            exchange_fault(exchange, "the reply to %s has too %s ROW lines before it",
                           verb_of(exchange).text, got.length == 0 ? "few" : "many");
        compare_line(exchange, wanted_line, got_line);
    }
}
