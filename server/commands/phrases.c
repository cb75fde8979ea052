#include "server/commands/phrases.h"

#include "protocol/wire/placing.h"
#include "protocol/wire/words.h"

#define TEXT(text) (int)(text).length, (text).start

/* Other words for a verb, or for the beginning of a command. */
static const struct {
    const char *words;
    const char *command;
} synonyms[] = {
    {"q", "QUIT"},           {"exit", "QUIT"},      {"bye", "QUIT"},
    {"?", "HELP"},           {"board", "STATUS"},   {"give up", "RESIGN"},
    {"surrender", "RESIGN"}, {"shoot", "FIRE"},     {"random", "PLACE random"},
    {"play", "MODE play"},   {"menu", "MODE play"},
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

static bool is_rematch(struct text line)
{
    return is_just(line, "again") || is_just(line, "rematch") || is_just(line, "play again");
}

static struct rules_text spelled_rules(const struct seat *seat)
{
    return rules_text(record_rules(record_of(seat)), game_of(seat)->spellings[seat->side]);
}

/* Those of the session's game of Battleship, or else the classic ones. */
static const struct rules *fleet_rules(const struct session *session)
{
    const struct seat *seat = session->player.seat;
    return seat && record_of(seat)->kind == KIND_BATTLESHIP ? record_rules(record_of(seat))
                                                            : &classic_rules;
}

static void spell_rematch(const struct seat *seat, struct buffer *out)
{
    const struct game *game = game_of(seat);
    buffer_printf(out, "NEW %s", kind_words[game->record.kind].text);
    buffer_add(out, spelled_rules(seat).text);
    if (seat->name.text[0] != '\0')
        buffer_printf(out, " name=%s", seat->name.text);
    if (game->match)
        buffer_printf(out, " %s=%s", game_is_in_league(game) ? "league" : "room",
                      game->match->room.text);
    else if (game->opponent)
        buffer_printf(out, " opponent=%s", game->opponent->name.text);
    if (game->match && !game_is_in_league(game) && other_seat(seat)->name.text[0] != '\0')
        buffer_printf(out, " against=%s", other_seat(seat)->name.text);
}

/* Without NEW, a game's name must not cost anyone a running game: it may be meant as a ship's. */
static bool spell_new(const struct session *session, struct text line, struct buffer *out)
{
    bool is_new = take_words(&line, "new") || take_words(&line, "play");
    struct text game = text_take_word(&line);
    if (kind_find(game) == KIND_COUNT || (!is_new && session_has_running_game(session)))
        return false;
    struct text ahead = line;
    struct text first = text_take_word(&ahead);
    struct cell cell;
    bool names_opponent = kind_find(game) == KIND_BATTLESHIP && first.length > 0 &&
                          !memchr(first.start, '=', first.length);
    if (!is_new && cell_take(&first, &cell))
        return false;
    buffer_printf(out, "NEW %.*s %s%.*s", TEXT(game), names_opponent ? "opponent=" : "",
                  TEXT(line));
    return true;
}

static int next_ship(const struct session *session)
{
    const struct seat *seat = session->player.seat;
    bool has_ships = seat && record_of(seat)->kind == KIND_BATTLESHIP;
    unsigned ships = has_ships ? battleship_unplaced(&record_of(seat)->battleship, seat->side) : 0;
    return ships != 0 ? __builtin_ctz(ships) : NO_SHIP;
}

/* A ship's name, or the next ship's if there is none, and where it lies. */
static bool spell_place(const struct session *session, struct text line, struct buffer *out)
{
    take_words(&line, "place");
    struct text ahead = line;
    struct cell cell;
    if (cell_take(&ahead, &cell)) {
        if (next_ship(session) == NO_SHIP)
            return false;
        buffer_printf(out, "PLACE %s %.*s", ship_keyword(fleet_rules(session), next_ship(session)),
                      TEXT(line));
        return true;
    }
    take_words(&ahead, "aircraft");
    if (ship_find(fleet_rules(session), text_take_word(&ahead)) == NO_SHIP ||
        !cell_take(&ahead, &cell))
        return false;
    buffer_printf(out, "PLACE %.*s", TEXT(line));
    return true;
}

static bool spell_synonym(struct text line, struct buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        if (take_words(&line, synonyms[i].words)) {
            buffer_printf(out, "%s %.*s", synonyms[i].command, TEXT(line));
            return true;
        }
    }
    return false;
}

/* For the verbs that are about the session's game unless they are told otherwise. */
static bool spell_for_own_game(const struct seat *seat, struct text line, struct buffer *out)
{
    if (seat && is_just(line, "export"))
        buffer_printf(out, "EXPORT %s", seat->id.text);
    else if (seat && is_just(line, "scores"))
        buffer_printf(out, "SCORES %s%s", kind_words[record_of(seat)->kind].text,
                      spelled_rules(seat).text);
    else if (seat && game_is_in_league(game_of(seat)) &&
             (is_just(line, "standings") || is_just(line, "matches")))
        buffer_printf(out, "%.*s league=%s", TEXT(line), game_of(seat)->match->room.text);
    return out->length > 0;
}

/* Where the prompt has asked for a ship, a cell is the start of that answer; and anywhere, it is
 * the whole of it for a ship of one cell. */
static bool spell_shot(const struct session *session, struct text line, struct buffer *out)
{
    struct cell cell;
    int ship = next_ship(session);
    bool is_salvo = fleet_rules(session)->turn == TURN_SALVO && ship == NO_SHIP &&
                    cell_take(&(struct text){line.start, line.length}, &cell);
    bool is_placing =
        ship != NO_SHIP && (session->reply.play || fleet_rules(session)->lengths[ship] == 1);
    if ((is_salvo || cell_parse_alone(line, &cell)) && !is_placing)
        buffer_printf(out, "FIRE %.*s", TEXT(line));
    return out->length > 0;
}

static bool parse_spelled(const struct buffer *spelled, struct command *command,
                          struct refusal *why)
{
    return spelled->failed ? REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY)
                           : command_parse(text_trim(buffer_text(spelled)), command, why);
}

static bool parse_rematch(const struct session *session, struct buffer *scratch,
                          struct command *command, struct refusal *why)
{
    if (!session_check_game(session, why))
        return false;
    spell_rematch(session->player.seat, scratch);
    if (!parse_spelled(scratch, command, why))
        return false;
    command->options.given |= OPTION_REMATCH;
    return true;
}

bool phrases_parse(const struct session *session, struct text line, struct buffer *scratch,
                   struct command *command, struct refusal *why)
{
    if (command_parse(line, command, why))
        return true;
    if (why->code == ERR_HTTP || memchr(line.start, '\x1b', line.length))
        return false;
    if (is_rematch(line))
        return parse_rematch(session, scratch, command, why);
    bool is_phrase = spell_shot(session, line, scratch) || spell_new(session, line, scratch) ||
                     spell_place(session, line, scratch) ||
                     spell_for_own_game(session->player.seat, line, scratch) ||
                     spell_synonym(line, scratch);
    return is_phrase && parse_spelled(scratch, command, why);
}
