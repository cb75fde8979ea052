#include "protocol/wire/suggest.h"

#include "protocol/wire/cell.h"
#include "protocol/wire/ship_names.h"

enum { WORD_LIMIT = 12, SHORTEST_GUESS = 3, LONG_WORD = 7 };

/* Words that people bring from other games and servers. NULL is for those that merely look like a
 * verb. */
static const struct {
    const char *word;
    const char *meaning;
} synonyms[] = {
    {"exit", "QUIT"},
    {"bye", "QUIT"},
    {"q", "QUIT"},
    {"?", "HELP"},
    {"shoot", "FIRE"},
    {"start", "NEW"},
    {"play", "MODE play"},
    {"hit", "FIRE"},
    {"attack", "FIRE"},
    {"move", NULL},
    {"more", NULL},
    {"now", NULL},
    {"result", "RESULTS"},
    {"surrender", "RESIGN"},
    {"give", "RESIGN"},
    {"restart", "NEW"},
    {"board", "STATUS"},
    {"robots", "NEW robots"},
    {"battleship", "NEW battleship"},
    {"random", "PLACE random"},
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return ascii_lower(a) == ascii_lower(b);
}

/* Counts insertions, deletions, changes and swaps of neighbours. */
static size_t edit_distance(struct text a, struct text b)
{
    size_t cost[WORD_LIMIT + 1][WORD_LIMIT + 1] = {{0}};
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t change = cost[i - 1][j - 1] + !same_letter(a.start[i - 1], b.start[j - 1]);
            cost[i][j] = smaller(change, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a.start[i - 1], b.start[j - 2]) &&
                same_letter(a.start[i - 2], b.start[j - 1]))
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a.length][b.length];
}

/* The verb cut short, or with one slip of the fingers; two in a long word. */
static bool is_slip_for(struct text word, struct text verb)
{
    bool starts_alike =
        same_letter(word.start[0], verb.start[0]) ||
        (same_letter(word.start[0], verb.start[1]) && word.length >= verb.length - 1);
    bool is_cut_short = word.length < verb.length && text_starts_with(verb, text_quote(word).text);
    return is_cut_short ||
           (starts_alike && edit_distance(word, verb) <= 1U + (word.length >= LONG_WORD));
}

static const char *nearest_verb(struct text word, const char *const *verbs)
{
    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        if (text_is(word, synonyms[i].word))
            return synonyms[i].meaning;
    }
    const char *guess = NULL;
    for (; *verbs && word.length >= SHORTEST_GUESS && word.length <= WORD_LIMIT; verbs++) {
        if (!is_slip_for(word, text_of(*verbs)))
            continue;
        if (guess)
            return NULL; /* either would be a toss-up */
        guess = *verbs;
    }
    return guess;
}

bool refuse_unknown_command(struct text line, const char *const *verbs, struct refusal *why)
{
    struct cell cell;
    if (cell_parse_alone(line, &cell))
        return REFUSE(why, ERR_UNKNOWN_COMMAND,
                      "a cell alone is not a command; put FIRE before it");
    struct text ahead = line;
    if (cell_take(&ahead, &cell) && ascii_is_blank(text_peek(ahead)))
        return REFUSE(why, ERR_UNKNOWN_COMMAND, "'%s' is more than a cell; fire at one at a time",
                      text_quote(line).text);
    struct text word = text_take_word(&line);
    if (ship_find(&classic_rules, word) != NO_SHIP && cell_take(&line, &cell))
        return REFUSE(why, ERR_UNKNOWN_COMMAND, "'%s' is a ship; to place it, put PLACE before it",
                      text_quote(word).text);
    const char *nearest = nearest_verb(word, verbs);
    if (nearest)
        return REFUSE(why, ERR_UNKNOWN_COMMAND, "'%s' is not a command; did you mean %s?",
                      text_quote(word).text, nearest);
    return REFUSE(why, ERR_UNKNOWN_COMMAND, "'%s' is not a command; HELP lists them",
                  text_quote(word).text);
}
