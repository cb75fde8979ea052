/* What shows a failure: the shortest exchange, in words and as a transcript. */
#include "clients/conform/internal.h"

#include "clients/common/printable.h"
#include "clients/common/whole_file.h"

#include <err.h>
#include <errno.h>

enum { MOST_REPLAYS = 200, SHOWN_EXCHANGES = 30, SHOWN_LINES = 12, SHOWN_BYTES = 480 };

/* ---- Shortening ---- */

/* Without a piece of a line, the rest would be another command, which the core may leave open. */
static bool can_leave_out(const struct step *steps, int from, int to)
{
    for (int i = from > 0 ? from - 1 : 0; i < to; i++)
        if ((steps[i].kind == STEP_PIECE && steps[i].bytes.length > 0) ||
            (i >= from && steps[i].pattern.length > 0))
            return false;
    return true;
}

/* Plays the steps again, but for those from `from` up to `to`. If that fails in the same way, it
 * takes the trial's place. */
static bool fails_without(struct trial *trial, int from, int to, bool one_by_one, micros *deadline)
{
    struct trial again;
    trial_open(&again, trial->subject, trial->minds_form);
    again.referee.minds_ids = trial->referee.minds_ids;
    for (int i = 0; i < ITEM_COUNT(struct step, trial->steps); i++) {
        struct step step = ITEMS(struct step, trial->steps)[i];
        if (one_by_one && step.kind == STEP_HOLD)
            step.kind = STEP_ASK;
        if (i < from || i >= to)
            trial_take(&again, &step);
    }
    trial_finish(&again);
    if (again.has_hung)
        *deadline = 0;
    bool is_same = again.verdict == TEST_FAILED && strcmp(again.message, trial->message) == 0;
    trial_free(is_same ? trial : &again);
    if (is_same)
        *trial = again;
    return is_same;
}

void evidence_shorten(struct trial *trial, micros deadline)
{
    if (clock_now() < deadline && !fails_without(trial, 0, 0, false, &deadline) && deadline != 0) {
        buffer_add(&trial->aftermath,
                   "note:     a second try went otherwise, so this rests on chance, on timing, or "
                   "on what an earlier check left in the server\n");
        return;
    }
    const struct step *steps = ITEMS(struct step, trial->steps);
    int count = ITEM_COUNT(struct step, trial->steps), replays = 0;
    /* Most faults are in the latest game, and a long trial has no time for many replays. */
    int start = count - 1;
    while (start > 0 && steps[start].label == 0)
        start--;
    if (start > 0 && clock_now() < deadline && trial->referee.config_number == 0 &&
        can_leave_out(steps, 0, start))
        fails_without(trial, 0, start, false, &deadline);
    if (trial->is_beyond_transcripts && clock_now() < deadline)
        fails_without(trial, 0, 0, true, &deadline);
    for (int size = ITEM_COUNT(struct step, trial->steps); size > 1;) {
        size = (size + 1) / 2;
        /* Going backwards, a command is dropped before those that it depends on are tried. */
        for (int to = ITEM_COUNT(struct step, trial->steps) - 1; to > 0; to -= size) {
            int from = to > size ? to - size : 0;
            if (clock_now() >= deadline || replays == MOST_REPLAYS)
                return;
            if (to >= ITEM_COUNT(struct step, trial->steps) ||
                !can_leave_out(ITEMS(struct step, trial->steps), from, to))
                continue;
            replays++;
            fails_without(trial, from, to, false, &deadline);
        }
    }
}

/* ---- In words ---- */

/* Bytes that cannot be seen are spelled out, as they may be the whole point. */
static void add_visibly(struct buffer *out, struct text line)
{
    size_t shown = line.length > LONGEST_COMMAND / 2 + SHOWN_BYTES ? 40 : SHOWN_BYTES;
    for (size_t i = 0; i < line.length && i < shown; i++) {
        char c = line.start[i];
        if (ascii_is_printable(c) && (c != ' ' || i + 1 < line.length))
            buffer_append(out, &c, 1);
        else if (c == '\t' || c == '\r')
            buffer_add(out, c == '\t' ? "\\t" : "\\r");
        else
            buffer_printf(out, "\\x%02x", (unsigned char)c);
    }
    if (line.length > shown)
        buffer_printf(out, "... (%zu bytes)", line.length);
}

static void add_lines(struct buffer *out, const char *first, const char *later, struct text lines)
{
    for (int count = 0; lines.length > 0 && count <= SHOWN_LINES; count++) {
        struct text line = text_take_until(&lines, '\n');
        text_take(&line, '?');
        buffer_add(out, count == 0 ? first : later);
        add_visibly(out, count < SHOWN_LINES ? line : text_of("..."));
        buffer_add(out, "\n");
    }
}

static bool uses_several_links(const struct trial *trial)
{
    for (int i = 0; i < ITEM_COUNT(struct exchange, trial->exchanges); i++)
        if (ITEMS(struct exchange, trial->exchanges)[i].link != 0)
            return true;
    return false;
}

static bool has_step(const struct trial *trial, enum step_kind kind)
{
    for (int i = 0; i < ITEM_COUNT(struct step, trial->steps); i++)
        if (ITEMS(struct step, trial->steps)[i].kind == kind)
            return true;
    return false;
}

/* The patterns alone cannot show every fault, such as two robots on one square. */
static struct exchange compared_again(const struct exchange *exchange)
{
    struct exchange again = {
        .sent = exchange->sent, .got = exchange->got, .wanted = exchange->wanted};
    exchange_compare(&again);
    return again;
}

void evidence_describe(const struct trial *trial, struct buffer *out)
{
    const struct exchange *exchanges = ITEMS(struct exchange, trial->exchanges);
    int count = trial->is_statistical ? 0 : ITEM_COUNT(struct exchange, trial->exchanges);
    if (trial->is_about_last && count > 0) {
        const struct exchange *last = &exchanges[count - 1];
        struct text wanted = buffer_text(&last->wanted), got = buffer_text(&last->got);
        if (last->is_event)
            wanted = text_of("no reply");
        else if (got.length > 0 && !last->slip && compared_again(last).fault[0] == '\0')
            wanted = text_of("a reply of this form, without that fault");
        add_lines(out, "expected: ", "          ", wanted);
        add_lines(out, "got:      ", "          ", got.length > 0 ? got : text_of("no reply"));
    }
    int first = count > SHOWN_EXCHANGES ? count - SHOWN_EXCHANGES : 0;
    if (count > 0)
        buffer_printf(out, "exchange%s:\n",
                      has_step(trial, STEP_HOLD) ? ", with commands sent together" : "");
    if (first > 0)
        buffer_printf(out, "  # after %d earlier commands\n", first);
    for (int i = first, link = uses_several_links(trial) ? -1 : 0; i < count; i++) {
        const struct exchange *exchange = &exchanges[i];
        if (exchange->link != link)
            buffer_printf(out, "  @ %c\n", 'a' + exchange->link);
        link = exchange->link;
        const char *mark = exchange->is_event ? "  " : "  > ";
        if (exchange->sent.length == 0)
            buffer_add(out, "  >\n");
        add_lines(out, mark, mark, buffer_text(&exchange->sent));
        if (exchange->is_event)
            add_lines(out, "  #   ", "  #   ", buffer_text(&exchange->wanted));
        add_lines(out, "  < ", "  < ", buffer_text(&exchange->got));
    }
    buffer_append(out, buffer_text(&trial->aftermath).start, trial->aftermath.length);
}

/* ---- As a transcript ---- */

static bool is_luck(const struct exchange *exchange, struct text key)
{
    for (struct text keys = text_of(exchange->luck ? exchange->luck : ""); keys.length > 0;)
        if (texts_equal(text_take_word(&keys), key))
            return true;
    return false;
}

/* Adds the name that a transcript has for this id, if it is a game's. */
static bool add_id(const struct trial *trial, struct text id, struct buffer *out)
{
    const struct refereed_game *games = ITEMS(struct refereed_game, trial->referee.games);
    for (int i = 0; i < ITEM_COUNT(struct refereed_game, trial->referee.games); i++) {
        if (id.length == 0 || !texts_equal(games[i].id, id))
            continue;
        buffer_printf(out, "{id%d}", i + 1);
        return true;
    }
    return false;
}

/* What is a matter of luck is left open, unless `is_exact`. A drawn seed always is. */
static void add_pattern(const struct trial *trial, const struct exchange *exchange,
                        struct text line, bool is_exact, struct buffer *out)
{
    bool is_ok = text_starts_with(line, "OK");
    buffer_add(out, "<");
    for (int i = 0; line.length > 0; i++) {
        struct text word = text_take_word(&line), value = word, key = text_take_until(&value, '=');
        buffer_add(out, " ");
        if (text_is(key, "id")) {
            buffer_add(out, "id=");
            if (text_is(value, "*"))
                value = line_value(last_line(buffer_text(&exchange->got)), "id");
            if (!add_id(trial, value, out))
                buffer_add(out, "*");
        } else if (is_ok && i == 1 && !is_exact && is_luck(exchange, text_of("word")))
            buffer_add(out, "*");
        else if (value.length > 0 && (!is_exact || text_is(key, "seed")) && is_luck(exchange, key))
            buffer_printf(out, "%.*s=*", (int)key.length, key.start);
        else
            buffer_append(out, word.start, word.length);
    }
    buffer_add(out, "\n");
}

static void add_command(const struct trial *trial, struct text line, struct buffer *out)
{
    buffer_add(out, "> ");
    if (text_starts_with(line, "RESUME ")) {
        buffer_add(out, "RESUME ");
        text_skip(&line, strlen("RESUME "));
        if (add_id(trial, line, out))
            line.length = 0;
    }
    printable_add(out, line);
    buffer_add(out, "\n");
}

static bool has_odd_bytes(struct text line)
{
    for (size_t i = 0; i < line.length; i++)
        if (!ascii_is_printable(line.start[i]) && line.start[i] != '\n')
            return true;
    return false;
}

/* Whether a game is played against the config file that a server of ours has between checks. */
static bool needs_usual_config(const struct trial *trial)
{
    const struct refereed_game *games = ITEMS(struct refereed_game, trial->referee.games);
    for (int i = 0; i < ITEM_COUNT(struct refereed_game, trial->referee.games); i++)
        if (!games[i].is_robots && games[i].config_number == 0)
            return trial->subject->command != NULL;
    return false;
}

/* What a transcript can do for a failure. */
enum reach { HOLDS_NOWHERE, HOLDS_WITH_THIS_LUCK, HOLDS_ANYWHERE };

/* `is_exact` is set if the fault lies in a value that another right server may give otherwise. */
static enum reach reach_of(const struct trial *trial, bool *is_exact)
{
    const struct exchange *exchanges = ITEMS(struct exchange, trial->exchanges);
    int count = ITEM_COUNT(struct exchange, trial->exchanges);
    if (count == 0 || trial->is_statistical || trial->is_beyond_transcripts ||
        has_step(trial, STEP_NO_CONFIG) ||
        (trial->subject->command && trial->referee.config_number + needs_usual_config(trial) > 1))
        return HOLDS_NOWHERE;
    for (int i = 0; i < count; i++)
        if (has_odd_bytes(buffer_text(&exchanges[i].sent)))
            return HOLDS_NOWHERE;
    const struct exchange *last = &exchanges[count - 1];
    if (!last->is_event && last->got.length > 0) {
        struct exchange again = compared_again(last);
        struct text wanted = buffer_text(&last->wanted);
        /* No pattern says "one of these words", or that two robots must stand apart. */
        if (again.fault[0] == '\0' || memchr(wanted.start, '|', wanted.length))
            return HOLDS_NOWHERE;
        *is_exact = is_luck(last, text_of(again.wrong_key));
    }
    return *is_exact || trial->referee.went_by_luck ? HOLDS_WITH_THIS_LUCK : HOLDS_ANYWHERE;
}

/* Returns the config file that the transcript needs, or NULL. */
static const struct buffer *add_transcript(const struct trial *trial, bool is_exact,
                                           struct buffer *out)
{
    const struct exchange *exchanges = ITEMS(struct exchange, trial->exchanges);
    int count = ITEM_COUNT(struct exchange, trial->exchanges);
    const struct buffer *config = NULL;
    for (int i = 0, link = uses_several_links(trial) ? -1 : 0; i < count; i++) {
        const struct exchange *exchange = &exchanges[i];
        struct text wanted = buffer_text(&exchange->wanted);
        if (exchange->link != link)
            buffer_printf(out, "@ %c\n", 'a' + exchange->link);
        link = exchange->link;
        if (exchange->is_event) {
            add_lines(out, "", "", buffer_text(&exchange->sent));
            add_lines(out, "#   ", "#   ", wanted);
            config = wanted.length > 0 ? &exchange->wanted : config;
            continue;
        }
        add_command(trial, buffer_text(&exchange->sent), out);
        while (wanted.length > 0)
            add_pattern(trial, exchange, text_take_until(&wanted, '\n'), is_exact && i == count - 1,
                        out);
    }
    /* A reply that nobody asked for shows itself at the end, as one that is left over. */
    if (exchanges[count - 1].is_event && text_peek(buffer_text(&exchanges[count - 1].sent)) == '#')
        buffer_add(out, "> QUIT\n< OK bye\n! closed\n");
    return config;
}

static bool save_file(const char *folder, const char *name, const char *ending, struct text content)
{
    char path[PATH_MAX];
    int start = snprintf(path, sizeof path, "%s/", folder);
    bool fits = snprintf(path, sizeof path, "%s/%s%s", folder, name, ending) < (int)sizeof path;
    if (fits)
        *strchr(path + start, '/') = '-';
    else
        errno = ENAMETOOLONG;
    if (fits && whole_file_replace(path, content))
        return true;
    warn("cannot write %s", path);
    return false;
}

bool evidence_save(const struct trial *trial, const char *folder, const char *name,
                   const char *sentence)
{
    struct buffer out = {0};
    buffer_printf(&out, "# %s: %s\n# It failed: %s.\n", name, sentence, trial->message);
    bool is_exact = false;
    enum reach reach = reach_of(trial, &is_exact);
    const struct buffer *config = NULL;
    if (reach == HOLDS_WITH_THIS_LUCK)
        buffer_add(&out, "# This rests on what the seed gives, so it is for this server only.\n");
    if (reach == HOLDS_NOWHERE)
        evidence_describe(trial, &out);
    else
        config = add_transcript(trial, is_exact, &out);
    struct buffer usual = {0};
    if (reach != HOLDS_NOWHERE && needs_usual_config(trial)) {
        subject_add_usual_config(&usual);
        config = &usual;
    }
    struct text rest = text_of(name), part = text_take_until(&rest, '/');
    /* Gridfire does not start with a faulty file, so that one gets no line for --local. */
    if (config)
        buffer_printf(&out, "%s %.*s-%s.conf\n",
                      config == &usual || trial->referee.config.is_sound
                          ? "# server: --config"
                          : "# Once the server runs, its config file must become",
                      (int)part.length, part.start, rest.start);
    bool saved =
        save_file(folder, name, reach == HOLDS_NOWHERE ? ".log" : ".txt", buffer_text(&out)) &&
        (!config || save_file(folder, name, ".conf", buffer_text(config)));
    buffer_free(&usual);
    buffer_free(&out);
    return saved;
}
