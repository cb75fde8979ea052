/* What people type in place of a command. Human and play modes run it, where its meaning is sure.
 * Otherwise the line is refused, with a guess at what was meant. */
#include "server/commands/internal.h"

#define TEXT(text) (int)(text).length, (text).start

/* Other words for the beginning of a command, which people bring from other games and servers. */
static const struct synonym {
    const char *words;
    const char *command; /* This is NULL for a word that only looks like a slip for some verb. */
    /* It is only suggested, or is run for people, or stands for another game like their last. */
    enum { GUESS, SURE, REMATCH } use;
} synonyms[] = {
    {"again", "NEW", REMATCH},     {"rematch", "NEW", REMATCH},  {"play again", "NEW", REMATCH},
    {"q", "QUIT", SURE},           {"exit", "QUIT", SURE},       {"bye", "QUIT", SURE},
    {"?", "HELP", SURE},           {"board", "STATUS", SURE},    {"give up", "RESIGN", SURE},
    {"surrender", "RESIGN", SURE}, {"shoot", "FIRE", SURE},      {"random", "PLACE random", SURE},
    {"play", "MODE play", SURE},   {"menu", "MODE play", SURE},  {"give", "RESIGN", GUESS},
    {"hit", "FIRE", GUESS},        {"attack", "FIRE", GUESS},    {"start", "NEW", GUESS},
    {"restart", "NEW", GUESS},     {"result", "RESULTS", GUESS}, {"move", NULL, GUESS},
    {"more", NULL, GUESS},         {"now", NULL, GUESS},
};

/* Consumes `words` if the line begins with them, however they are spaced. */
static bool take_words(struct text *line, const char *words)
{
    struct text ahead = *line;
    for (struct text wanted = text_of(words); wanted.length > 0;) {
        if (!text_is(text_take_word(&ahead), text_quote(text_take_word(&wanted)).text))
            return false;
    }
    *line = ahead;
    return true;
}

static bool is_just(struct text line, const char *words)
{
    return take_words(&line, words) && line.length == 0;
}

/* Consumes the synonym that the line begins with, or returns NULL. */
static const struct synonym *take_synonym(struct text *line)
{
    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        if (take_words(line, synonyms[i].words))
            return &synonyms[i];
    }
    return NULL;
}

/* ---- Phrases that are run ---- */

struct text phrase_meaning(struct text line)
{
    struct text rest = line;
    const struct synonym *synonym = take_synonym(&rest);
    return synonym && synonym->use == SURE && rest.length == 0 ? text_of(synonym->command) : line;
}

bool phrase_is_rematch(struct text line)
{
    const struct synonym *synonym = take_synonym(&line);
    return synonym && synonym->use == REMATCH && line.length == 0;
}

/* Writes the seat's game and its rules, as NEW and SCORES take them. */
static void add_game(struct buffer *out, const struct seat *seat)
{
    const struct rules *rules = &record_of(seat)->rules;
    buffer_printf(out, " %s%s", rules->kind->name,
                  rules_text(rules, game_of(seat)->spellings[seat->side]).text);
}

void phrase_spell_rematch(const struct seat *seat, struct buffer *command)
{
    const struct game *game = game_of(seat);
    buffer_add(command, "NEW");
    add_game(command, seat);
    if (seat->name.text[0] != '\0')
        buffer_printf(command, " name=%s", seat->name.text);
    if (game->opponent)
        buffer_printf(command, " opponent=%s", game->opponent->name.text);
    if (game->match)
        buffer_printf(command, " %s=%s", game_is_in_league(game) ? "league" : "room",
                      game->match->room.text);
    if (game->match && !game_is_in_league(game) && other_seat(seat)->name.text[0] != '\0')
        buffer_printf(command, " against=%s", other_seat(seat)->name.text);
}

/* A game's name without NEW must not cost anyone a running game, since "battleship" is also the
 * name of a ship. */
static bool spell_new(const struct session *session, struct text line, struct buffer *command)
{
    bool is_new = take_words(&line, "new") || take_words(&line, "play");
    const struct game_kind *kind = kind_find(text_take_word(&line));
    if (!kind || (!is_new && session_has_running_game(session)))
        return false;
    struct text ahead = line;
    struct text first = text_take_word(&ahead);
    bool names_opponent =
        kind->has_scripts && first.length > 0 && !memchr(first.start, '=', first.length);
    if (!is_new && cell_take(&first, &(struct location){0}))
        return false;
    buffer_printf(command, "NEW %s %s%.*s", kind->name, names_opponent ? "opponent=" : "",
                  TEXT(line));
    return true;
}

/* Every game is asked, so that a move of another game than the one being played is refused for that
 * reason. `view` is NULL if no game is being played. */
static bool spell_move(const struct view *view, struct text line, struct buffer *command)
{
    for (int i = 0; game_kinds[i]; i++) {
        bool is_played = view && view->record->rules.kind == game_kinds[i];
        if (game_kinds[i]->expand && game_kinds[i]->expand(is_played ? view : NULL, line, command))
            return true;
    }
    if (!cell_parse_alone(line, &(struct location){0}))
        return false;
    buffer_printf(command, "FIRE %.*s", TEXT(line));
    return true;
}

/* Some verbs that are typed alone are taken to be about the player's own game. */
static bool spell_for_own_game(const struct seat *seat, struct text line, struct buffer *command)
{
    if (is_just(line, "export")) {
        buffer_printf(command, "EXPORT %s", seat->id.text);
    } else if (is_just(line, "scores")) {
        buffer_add(command, "SCORES");
        add_game(command, seat);
    } else if (game_is_in_league(game_of(seat)) &&
               (is_just(line, "standings") || is_just(line, "matches"))) {
        buffer_printf(command, "%.*s league=%s", TEXT(line), game_of(seat)->match->room.text);
    } else {
        return false;
    }
    return true;
}

static bool spell_synonym(struct text line, struct buffer *command)
{
    const struct synonym *synonym = take_synonym(&line);
    if (!synonym || synonym->use != SURE)
        return false;
    buffer_printf(command, "%s %.*s", synonym->command, TEXT(line));
    return true;
}

bool phrase_spell(struct session *session, struct text line, struct buffer *command)
{
    const struct seat *seat = session->player.seat;
    struct view view = seat ? session_view(session) : (struct view){0};
    return spell_new(session, line, command) || spell_move(seat ? &view : NULL, line, command) ||
           (seat && spell_for_own_game(seat, line, command)) || spell_synonym(line, command);
}

/* ---- Guesses ---- */

enum { WORD_LIMIT = 12, SHORTEST_GUESS = 3, LONG_WORD = 7 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return ascii_lower(a) == ascii_lower(b);
}

/* Counts the insertions, deletions, changes and swaps of neighbours that turn `a` into `b`. */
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

/* Whether the word is the verb cut short, or has one slip of the fingers, or two if it is long. */
static bool is_slip_for(struct text word, struct text verb)
{
    bool starts_alike =
        same_letter(word.start[0], verb.start[0]) ||
        (same_letter(word.start[0], verb.start[1]) && word.length >= verb.length - 1);
    bool is_cut_short = word.length < verb.length && text_starts_with(verb, text_quote(word).text);
    return is_cut_short ||
           (starts_alike && edit_distance(word, verb) <= 1U + (word.length >= LONG_WORD));
}

/* It returns NULL if the word is a slip for no verb, or for two. But a slip for STATS is taken as
 * one for STATUS, which is just as near, and which far more people mean. */
static const char *nearest_verb(const struct verb *verbs, struct text word)
{
    const char *guess = NULL;
    if (word.length < SHORTEST_GUESS || word.length > WORD_LIMIT)
        return NULL;
    for (const struct verb *verb = verbs; verb->name; verb++) {
        if (strcmp(verb->name, "STATS") == 0 || !is_slip_for(word, text_of(verb->name)))
            continue;
        if (guess)
            return NULL;
        guess = verb->name;
    }
    return guess;
}

/* Refuses a line that is a move without its verb, and says whether it has. */
static bool refuse_as_move(struct text line, struct refusal *why)
{
    struct buffer move = {0};
    bool is_move = spell_move(NULL, line, &move);
    struct text spelled = buffer_text(&move);
    struct text verb = text_take_word(&spelled);
    if (is_move)
        refusal_set(why, ERR_UNKNOWN_COMMAND,
                    "'%s' is a move, and not a command; put %.*s before it", text_quote(line).text,
                    TEXT(verb));
    buffer_free(&move);
    return is_move;
}

bool refuse_unknown_command(const struct verb *verbs, struct text line, struct refusal *why)
{
    if (cell_parse_alone(line, &(struct location){0}))
        return REFUSE(why, ERR_UNKNOWN_COMMAND,
                      "a cell alone is not a command; put FIRE before it");
    if (refuse_as_move(line, why))
        return false;
    struct text rest = line;
    if (cell_take(&rest, &(struct location){0}) && ascii_is_blank(text_peek(rest)))
        return REFUSE(why, ERR_UNKNOWN_COMMAND, "'%s' is more than a cell; fire at one at a time",
                      text_quote(line).text);
    rest = line;
    struct text word = text_take_word(&rest);
    const struct game_kind *kind = kind_find(word);
    if (kind)
        return REFUSE(why, ERR_UNKNOWN_COMMAND, "'%s' is not a command; did you mean NEW %s?",
                      text_quote(word).text, kind->name);
    const struct synonym *synonym = take_synonym(&line);
    const char *guess = synonym ? synonym->command : nearest_verb(verbs, word);
    if (guess)
        return REFUSE(why, ERR_UNKNOWN_COMMAND, "'%s' is not a command; did you mean %s?",
                      text_quote(word).text, guess);
    return REFUSE(why, ERR_UNKNOWN_COMMAND, "'%s' is not a command; HELP lists them",
                  text_quote(word).text);
}
