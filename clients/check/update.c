/* gridfire check --update: writes the lines that expect a reply anew, and keeps what it can of the
 * old ones. Lines are paired with their patterns in the same way as words are within a line. */
#include "clients/check/internal.h"
#include "clients/common/printable.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <stdlib.h>

/* ---- Pairing patterns with what came ---- */

enum { UNPAIRED = -1, TABLE_LIMIT = 4 * 1024 * 1024 };

/* Starts zeroed. */
struct texts {
    struct text *items;
    size_t count, capacity;
};

static void *or_exit(void *memory)
{
    if (!memory)
        errx(EXIT_USAGE, "out of memory");
    return memory;
}

static void texts_add(struct texts *texts, struct text text)
{
    if (texts->count == texts->capacity) {
        texts->capacity = 2 * texts->capacity + 16;
        texts->items = or_exit(realloc(texts->items, texts->capacity * sizeof text));
    }
    texts->items[texts->count++] = text;
}

/* How well a pattern suits a text. With 0 the two are never paired. */
typedef unsigned likeness(const struct update *update, struct text pattern, struct text text);

static unsigned larger(unsigned a, unsigned b)
{
    return a > b ? a : b;
}

/* Pairs them in order, so that the sum of their likeness is greatest, as diff does. Returns the
 * index of each text's pattern, or UNPAIRED, for the caller to free. */
static int *pair_up(const struct update *update, const struct texts *patterns,
                    const struct texts *texts, likeness *like)
{
    size_t width = texts->count + 1;
    int *partners = or_exit(calloc(width, sizeof *partners));
    for (size_t t = 0; t < width; t++)
        partners[t] = UNPAIRED;
    if (patterns->count > TABLE_LIMIT / width) /* Then all is written anew. */
        return partners;
    /* This holds the best sum for the patterns from p on and the texts from t on. */
    unsigned *best = or_exit(calloc((patterns->count + 1) * width, sizeof *best));
    for (size_t p = patterns->count; p-- > 0;) {
        for (size_t t = texts->count; t-- > 0;) {
            unsigned *here = &best[p * width + t];
            *here = larger(like(update, patterns->items[p], texts->items[t]) + here[width + 1],
                           larger(here[1], here[width]));
        }
    }
    for (size_t p = 0, t = 0; p < patterns->count && t < texts->count;) {
        const unsigned *here = &best[p * width + t];
        unsigned gain = like(update, patterns->items[p], texts->items[t]);
        if (gain > 0 && *here == gain + here[width + 1])
            partners[t++] = (int)p++;
        else if (*here == here[1])
            t++;
        else
            p++;
    }
    free(best);
    return partners;
}

/* As pattern_match, but it captures nothing. */
static bool would_match(const struct update *update, struct text pattern, struct text text)
{
    int count = update->captures->count;
    bool matches = pattern_match(pattern, text, update->exact, update->captures);
    update->captures->count = count;
    return matches;
}

/* ---- The words of one line ---- */

static struct texts words_of(struct text line)
{
    struct texts words = {0};
    while (line.length > 0)
        texts_add(&words, text_take_word(&line));
    return words;
}

static unsigned word_likeness(const struct update *update, struct text pattern, struct text word)
{
    enum { STANDS_IN = 1, BY_WILDCARD = 4, SAME_KEY = 6, SAME = 8 };
    bool has_key = key_of(pattern).length > 0;
    if (would_match(update, pattern, word))
        return has_key || texts_equal(pattern, word) ? SAME : BY_WILDCARD;
    if (has_key)
        return texts_equal(key_of(pattern), key_of(word)) ? SAME_KEY : 0;
    return STANDS_IN;
}

/* A key that has moved keeps its pattern too. */
static struct text pattern_for(const struct texts *patterns, int partner, struct text word)
{
    for (size_t i = 0; key_of(word).length > 0 && i < patterns->count; i++) {
        if (texts_equal(key_of(patterns->items[i]), key_of(word)))
            return patterns->items[i];
    }
    return partner == UNPAIRED ? text_of("") : patterns->items[partner];
}

/* What may differ in another run is left open, unless the old pattern had pinned it. */
static void add_word(const struct update *update, struct text old, struct text word,
                     struct buffer *out)
{
    struct text key = key_of(word);
    size_t before_value = key.length > 0 ? key.length + 1 : 0;
    struct text value = {word.start + before_value, word.length - before_value};
    bool is_id = text_is(key, "id");
    const char *name = pattern_name_of(update->captures, value);
    if (old.length > 0 && pattern_match(old, word, true, update->captures))
        buffer_append(out, old.start, old.length);
    else if (name && (is_id || key.length == 0))
        buffer_printf(out, "%.*s{%s}", (int)before_value, word.start, name);
    else if (is_id || (key.length > 0 && old.length == 0 && value_may_change(update->word, key)))
        buffer_printf(out, "%.*s*", (int)before_value, word.start);
    else
        buffer_append(out, word.start, word.length);
}

/* `old` may be empty. If it left the end of the line open, so does the new pattern. */
static void add_pattern(const struct update *update, struct text old, struct text line,
                        struct buffer *out)
{
    enum answer_kind kind = answer_kind(line);
    if (answer_kind(old) != kind && answer_kind(old) != ANSWER_FOREIGN)
        old = text_of("");
    if (kind == ANSWER_ERR && answer_kind(old) != ANSWER_ERR)
        old = text_of("ERR code ...");
    struct texts patterns = words_of(old), words = words_of(line);
    bool has_dots = patterns.count > 0 && text_is(patterns.items[patterns.count - 1], "...");
    patterns.count -= has_dots;
    int *partners = pair_up(update, &patterns, &words, word_likeness);
    size_t named = 0;
    bool names_key = false;
    for (size_t i = 0; i < words.count; i++) {
        struct text pattern = pattern_for(&patterns, partners[i], words.items[i]);
        named = pattern.length > 0 ? i + 1 : named;
        names_key |= key_of(pattern).length > 0;
    }
    bool omits_keys = names_key && !update->exact && (kind == ANSWER_OK || kind == ANSWER_ROW);
    for (size_t i = 0; i < words.count; i++) {
        if (i >= named && (has_dots || (omits_keys && key_of(words.items[i]).length > 0)))
            continue;
        buffer_add(out, i > 0 ? " " : "");
        add_word(update, pattern_for(&patterns, partners[i], words.items[i]), words.items[i], out);
    }
    buffer_add(out, has_dots ? " ..." : "");
    free(partners);
    free(patterns.items);
    free(words.items);
}

/* ---- The lines of one reply ---- */

/* A pattern that starts with a wildcard is taken to be for the OK or ERR. */
static bool ends_reply(struct text pattern)
{
    return answer_kind(pattern) != ANSWER_ROW && answer_kind(pattern) != ANSWER_REMARK;
}

static unsigned line_likeness(const struct update *update, struct text pattern, struct text line)
{
    enum { MOST_WORDS = 32, SAME = 1000 };
    if (ends_reply(line) ? !ends_reply(pattern) : answer_kind(pattern) != answer_kind(line))
        return 0;
    if (would_match(update, pattern, line))
        return SAME;
    unsigned score = 1;
    for (int i = 0; i < MOST_WORDS && pattern.length > 0; i++) {
        struct text word = text_take_word(&pattern);
        score += memmem(line.start, line.length, word.start, word.length) != NULL;
    }
    return score;
}

static void note_change(struct update *update, int line, char sign, struct text pattern)
{
    update->is_unprintable |= sign == '+' && !lines_are_printable(pattern);
    buffer_printf(&update->changes, "  %d: %c ", line, sign);
    printable_add(&update->changes, pattern);
    buffer_add(&update->changes, "\n");
}

/* Copies the old transcript up to `end`, which is in it. */
static void copy_until(struct update *update, const char *end)
{
    while (update->rest.length > 0) {
        struct text ahead = update->rest;
        text_take_line(&ahead);
        if (ahead.start > end)
            return;
        update_copy_line(update);
    }
}

static void remove_line(struct update *update, struct text pattern)
{
    copy_until(update, pattern.start - 1);
    text_take_line(&update->rest);
    note_change(update, ++update->line, '-', pattern);
}

/* The old line keeps its indentation and its ending. */
static void revise_line(struct update *update, struct text pattern, struct text line)
{
    copy_until(update, pattern.start - 1);
    if (pattern_match(pattern, line, update->exact, update->captures)) {
        update_copy_line(update);
        return;
    }
    struct buffer *out = &update->text, revised = {0};
    add_pattern(update, pattern, line, &revised);
    const char *start = update->rest.start, *after = pattern.start + pattern.length;
    text_take_line(&update->rest);
    buffer_append(out, start, (size_t)(pattern.start - start));
    buffer_printf(out, "%s%.*s", pattern.length == 0 && after[-1] == '<' ? " " : "",
                  (int)revised.length, buffer_text(&revised).start);
    buffer_append(out, after, (size_t)(update->rest.start - after));
    note_change(update, ++update->line, '-', pattern);
    note_change(update, update->line, '+', buffer_text(&revised));
    buffer_free(&revised);
}

static void insert_line(struct update *update, struct text line)
{
    struct buffer *out = &update->text, pattern = {0};
    add_pattern(update, text_of(""), line, &pattern);
    bool is_unended =
        out->length > 0 && update->rest.length == 0 && !strchr("\r\n", out->bytes[out->length - 1]);
    buffer_printf(out, "%s< %.*s%s", is_unended ? update->ending : "", (int)pattern.length,
                  buffer_text(&pattern).start, is_unended ? "" : update->ending);
    note_change(update, update->line + 1, '+', buffer_text(&pattern));
    buffer_free(&pattern);
}

/* The patterns of the '<' lines that come next, up to the one for the OK or ERR. */
static struct texts patterns_ahead(struct text rest)
{
    struct texts patterns = {0};
    while (rest.length > 0) {
        struct step step = step_of(text_take_line(&rest));
        if (step.mark == '<')
            texts_add(&patterns, step.text);
        if (step.mark == '<' ? ends_reply(step.text) : step.mark != '#')
            break;
    }
    return patterns;
}

/* The lines of the reply that patterns may stand for. */
static struct texts lines_of(struct text reply, bool with_rows, bool with_end)
{
    struct texts lines = {0};
    while (reply.length > 0) {
        struct text line = text_take_until(&reply, '\n');
        if (ends_reply(line) ? with_end : with_rows || answer_kind(line) != ANSWER_ROW)
            texts_add(&lines, line);
    }
    return lines;
}

static void merge(struct update *update, const struct texts *patterns, const struct texts *lines,
                  bool is_whole)
{
    int *partners = pair_up(update, patterns, lines, line_likeness);
    size_t count = lines->count, next = 0;
    while (!is_whole && count > 0 && partners[count - 1] == UNPAIRED)
        count--; /* Later lines of the transcript may expect these. */
    for (size_t i = 0; i < count; i++) {
        if (partners[i] != UNPAIRED) {
            while (next < (size_t)partners[i])
                remove_line(update, patterns->items[next++]);
            revise_line(update, patterns->items[next++], lines->items[i]);
        } else if (answer_kind(lines->items[i]) != ANSWER_REMARK) {
            insert_line(update, lines->items[i]);
        }
    }
    while (next < patterns->count)
        remove_line(update, patterns->items[next++]);
    free(partners);
}

static struct text last_line_of(struct text lines)
{
    struct text line = text_of("#");
    while (lines.length > 0)
        line = text_take_until(&lines, '\n');
    return line;
}

/* A server that is full or going down says nothing about what a command should get. */
static bool is_usable_end(struct text line, struct text pattern)
{
    enum answer_kind kind = answer_kind(line);
    return (kind == ANSWER_OK || kind == ANSWER_ERR) &&
           (!answer_is_farewell(line) || answer_is_farewell(pattern));
}

bool update_reply(struct update *update, struct text reply, bool is_expected, bool with_rows)
{
    struct texts patterns = is_expected ? patterns_ahead(update->rest) : (struct texts){0};
    struct text last_pattern = patterns.count ? patterns.items[patterns.count - 1] : text_of("");
    struct text last = last_line_of(reply);
    bool is_whole = ends_reply(last_pattern);
    bool is_usable = !is_whole || is_usable_end(last, last_pattern);
    if (is_usable) {
        struct texts lines = lines_of(reply, with_rows, is_whole);
        int count = update->captures->count;
        update->word = answer_word(last);
        merge(update, &patterns, &lines, is_whole);
        update->captures->count = count;
        free(lines.items);
    }
    free(patterns.items);
    return is_usable;
}

/* ---- The transcript as a whole ---- */

void update_start(struct update *update, struct text transcript)
{
    update->rest = text_without_bom(transcript);
    buffer_append(&update->text, transcript.start, transcript.length - update->rest.length);
    /* A new line gets the ending that the first one has. */
    struct text rest = transcript;
    text_skip(&transcript, text_take_line(&rest).length);
    update->ending = text_peek(transcript) == '\r' ? "\r" : "\n";
    if (text_starts_with(transcript, "\r\n"))
        update->ending = "\r\n";
}

struct step update_next_step(const struct update *update)
{
    struct text ahead = update->rest;
    return step_of(text_take_line(&ahead));
}

struct text update_copy_line(struct update *update)
{
    struct text line = text_take_line(&update->rest);
    buffer_append(&update->text, line.start, (size_t)(update->rest.start - line.start));
    update->line++;
    return line;
}

/* Each reply that the transcript expects is set against the latest command that has none yet, as a
 * closing bracket is. So commands that are sent ahead of their replies are all accounted for. */
bool update_lacks_reply(const struct update *update, const struct name *connection)
{
    bool is_ours = true;
    size_t waiting = 1;
    for (struct text rest = update->rest; rest.length > 0 && waiting > 0;) {
        struct step step = step_of(text_take_line(&rest));
        if (step.mark == '@')
            is_ours = text_is(step.text, connection->text);
        else if (is_ours && step.mark == '>')
            waiting += text_without_comment(step.text).length > 0;
        else if (is_ours && step.mark == '<')
            waiting -= ends_reply(step.text) && !answer_is_farewell(step.text);
        else if (is_ours && step.mark == '!' && text_is(step.text, "closed"))
            break;
    }
    return waiting > 0;
}

void update_free(struct update *update)
{
    buffer_free(&update->text);
    buffer_free(&update->changes);
}
