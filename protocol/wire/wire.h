/* The text of the protocol, apart from any game: how a cell is spelled, why a command is refused,
 * how the server writes a reply, and how a client reads one. framer.h cuts bytes into lines. */
#ifndef PROTOCOL_WIRE_WIRE_H
#define PROTOCOL_WIRE_WIRE_H

#include "protocol/base/base.h"

/* INFO and --version report these. */
#define GRIDFIRE_VERSION "2.0.0"
enum { PROTOCOL_VERSION = 1, DEFAULT_PORT = 7510 };

/* ---- Refusals (reply.c) ---- */

/* These are in order of precedence: where several fit a command, it gets the earliest. */
enum error_code {
    ERR_TOO_LONG,
    ERR_HTTP,
    ERR_UNKNOWN_COMMAND,
    ERR_SYNTAX,
    ERR_UNKNOWN_GAME,
    ERR_DENIED,
    ERR_UNKNOWN_OPPONENT,
    ERR_BAD_RULES,
    ERR_BAD_CONFIG,
    ERR_UNKNOWN_ID,
    ERR_WRONG_RULES,
    ERR_BUSY,
    ERR_CLOSED,
    ERR_NO_SHOW,
    ERR_REPLACED,
    ERR_NO_GAME,
    ERR_WRONG_GAME,
    ERR_WRONG_SHOT,
    ERR_GAME_OVER,
    ERR_NOT_READY,
    ERR_ALREADY_PLACED,
    ERR_HIDDEN,
    ERR_PENDING,
    ERR_UNKNOWN_SHIP,
    ERR_OFF_BOARD,
    ERR_DIAGONAL,
    ERR_WRONG_LENGTH,
    ERR_GAP,
    ERR_OVERLAP,
    ERR_TOUCHING,
    ERR_NO_ROOM,
    ERR_ALREADY_FIRED,
    ERR_STORAGE,
    ERR_FULL,
    ERR_IDLE,
    ERR_KICKED,
    ERR_SHUTDOWN,
};

enum { ERR_COUNT = ERR_SHUTDOWN + 1 };

#define SHORT_OF_MEMORY "the server is short of memory; try again later"
#define NOT_UTF8_SENTENCE                                                                          \
    "the input is not UTF-8, and may be UTF-16, as some Windows programs save text; "              \
    "save it as UTF-8, or pass it through 'iconv -f utf-16 -t utf-8'"

/* Why a command is refused, as a code for programs and a sentence for people. */
struct refusal {
    enum error_code code;
    char sentence[320];
    size_t quoted; /* How many bytes at the start of the sentence repeat the input. */
};

/* The word for the code in an ERR line, such as "off-board". */
const char *error_name(enum error_code code);

/* A sentence may repeat the input only at its start, with a format that begins '%s'. A reply says
 * "that" in its place, since any word that was typed may be a secret key. */
void refusal_set(struct refusal *refusal, enum error_code code, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Fills in a refusal and is false, so that a check can end in `return REFUSE(...)`. */
#define REFUSE(...) (refusal_set(__VA_ARGS__), false)

/* ---- Cells (cell.c) ---- */

/* A row and a column, counted from 0, so B3 is {1, 2}. One that was typed may be off the board. */
struct location {
    int row;
    int column;
};

struct cell_name {
    char text[4];
};

/* Spells a location that is on a board, as in "B3". */
static inline struct cell_name cell_name(struct location location)
{
    char row = (char)('A' + location.row);
    int column = location.column + 1;
    if (column < 10)
        return (struct cell_name){{row, (char)('0' + column)}};
    return (struct cell_name){{row, (char)('0' + column / 10), (char)('0' + column % 10)}};
}

/* Consumes one of B3, B,3, 2,3, (B,3) or (B, 3), and nothing if none of them comes next. A number
 * that is too large for any board is capped. */
bool cell_take(struct text *rest, struct location *location);

/* Consumes what may stand between two cells of a list: blanks, and one comma. */
void cell_skip_separator(struct text *rest);

/* Reads a text that is just one cell. There, B 3, 2 3 and 3B are clear too. */
bool cell_parse_alone(struct text text, struct location *location);

/* Refuses what stands at the start of `rest`, where a cell was expected. */
bool refuse_as_cell(struct text rest, struct refusal *why);

enum { LARGEST_SALVO = 50 };

/* The cells of one FIRE. */
struct targets {
    int count;
    struct location cells[LARGEST_SALVO];
};

struct salvo_cell_name {
    char text[32];
};

/* What a refusal calls one of a salvo's cells: "K3", or "cell number 3" if no board could have it.
 */
struct salvo_cell_name salvo_cell_name(struct location cell, int index);

/* Reads the arguments of FIRE, or refuses them with ERR_SYNTAX. */
bool targets_parse(struct text text, struct targets *targets, struct refusal *why);

/* Refuses the arguments of FIRE, where they should have been one cell. */
bool refuse_as_target(struct text text, struct refusal *why);

/* ---- Writing a reply (reply.c) ----
 *
 * An OK or a ROW is begun, given its keys, and ended:
 *
 *     reply_ok(reply, "hit");
 *     reply_text(reply, "cell", "B3");
 *     reply_end(reply);
 *
 * A writer need not ask which mode the client is in. Script mode drops the sentences, and play mode
 * drops the OK and ROW lines. */

enum mode { MODE_HUMAN, MODE_SCRIPT, MODE_PLAY };

/* Only play mode shows colours. The styles from STYLE_WATER on are for the cells of a board. */
enum style {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_GOOD,
    STYLE_BAD,
    STYLE_WATER,
    STYLE_MISS,
    STYLE_SHIP,
    STYLE_HIT,
    STYLE_POSSIBLE,
    STYLE_LIKELY,
};

struct reply {
    struct buffer out;
    uint32_t line_start; /* Where the OK or ROW that is being written begins. */
    bool human;          /* Sentences and pictures are wanted, as in human and play modes. */
    bool play;           /* Nothing else is wanted, and they have no '#' before them. */
    bool at_prompt : 1;  /* The last thing written was a prompt, with no line ending. */
    /* The client has sent a CR or a telnet command, and so is taken to speak telnet. Script mode
     * ends its lines with LF all the same. */
    bool wants_crlf : 1;
    bool wants_eor : 1;     /* Its prompts end in telnet's EOR, and not in GA. */
    bool hides_typing : 1;  /* It has been told to turn its echo off. */
    bool is_colourless : 1; /* The person has turned colour off. */
    uint8_t part_from; /* Of a tall board, they see the part from this row, counted from 1. For 0
                          they see all. */
};

void reply_set_mode(struct reply *reply, enum mode mode);

/* The writers of keys are inline so that the lengths of their names are known when compiling. */
static inline void reply_ok(struct reply *reply, const char *word)
{
    reply->line_start = reply->out.length;
    buffer_add(&reply->out, "OK ");
    buffer_add(&reply->out, word);
}

static inline void reply_row(struct reply *reply)
{
    reply->line_start = reply->out.length;
    buffer_add(&reply->out, "ROW");
}

/* Begins a key. The caller appends its value, or its list of items. */
static inline void reply_key(struct reply *reply, const char *key)
{
    buffer_add(&reply->out, " ");
    buffer_add(&reply->out, key);
    buffer_add(&reply->out, "=");
}

/* An empty value is written as "-". */
static inline void reply_text(struct reply *reply, const char *key, const char *value)
{
    reply_key(reply, key);
    buffer_add(&reply->out, value[0] != '\0' ? value : "-");
}

static inline void reply_number(struct reply *reply, const char *key, uint64_t value)
{
    reply_key(reply, key);
    buffer_add_number(&reply->out, value);
}

/* The keys of a round are most of what a busy server writes, so they go through a cursor, with one
 * check for room. reply_claim makes room for `most` bytes, and returns NULL if memory is short.
 * reply_commit adds all that has been put before the cursor. */
static inline char *reply_claim(struct reply *reply, size_t most)
{
    struct buffer *out = &reply->out;
    bool fits = out->capacity - out->length > most || buffer_reserve(out, most);
    return fits ? out->bytes + out->length : NULL;
}

/* Puts a string at the cursor, and returns where it ends. */
static inline char *put_text(char *cursor, const char *string)
{
    size_t length = strlen(string);
    memcpy(cursor, string, length); // NOLINT(bugprone-not-null-terminated-result): in mid-line
    return cursor + length;
}

static inline void reply_commit(struct reply *reply, const char *cursor)
{
    reply->out.length = (uint32_t)(cursor - reply->out.bytes);
}

/* Appends one item to the list that reply_key began. */
void reply_item(struct reply *reply, const char *item);

/* Writes "-" if the list has got no item. */
void reply_end_list(struct reply *reply);

/* Ends an OK or a ROW. */
void reply_end(struct reply *reply);

/* Writes a whole ERR line, or in play mode just its sentence. */
void reply_error(struct reply *reply, const struct refusal *refusal);

/* Writes one '#' line for people. Play mode wraps it to fit the screen. */
void reply_say(struct reply *reply, const char *format, ...) PRINTF_LIKE(2, 3);
void reply_say_in(struct reply *reply, enum style style, const char *format, ...) PRINTF_LIKE(3, 4);

/* Writes a '#' line for each line of `lines`. */
void reply_say_lines(struct reply *reply, const char *lines);

/* The code that switches to a style within a line. That line must end in STYLE_PLAIN. */
const char *reply_style(const struct reply *reply, enum style style);

/* Asks a question, with no line ending. Only play mode has prompts. For a client that speaks
 * telnet, it ends in GA or EOR, by which a MUD client knows a prompt from half a line. */
void reply_prompt(struct reply *reply, const char *format, ...) PRINTF_LIKE(2, 3);

/* Turns the echo of a client that speaks telnet off, or on again. Other clients are sent nothing.
 */
void reply_hide_typing(struct reply *reply, bool hides);

/* Pieces of a sentence, put on as many lines as 80 columns need. Start it with just `reply`. */
struct paragraph {
    struct reply *reply;
    int length;
    char line[80];
};

/* A piece is never split between lines, and follows the one before it after a blank. */
void paragraph_add(struct paragraph *paragraph, const char *format, ...) PRINTF_LIKE(2, 3);
void paragraph_end(struct paragraph *paragraph);

/* Says a sentence whose length is not known, on as many lines as it needs. */
void reply_say_wrapped(struct reply *reply, const char *format, ...) PRINTF_LIKE(2, 3);

/* ---- Reading a reply (answer.c) ----
 *
 * Each of these takes one line of the server's, without its ending. */

/* ANSWER_FOREIGN is a line that no Gridfire server sends. */
enum answer_kind { ANSWER_OK, ANSWER_ERR, ANSWER_ROW, ANSWER_REMARK, ANSWER_FOREIGN };

enum answer_kind answer_kind(struct text line);

/* The word of an OK, or the code of an ERR. */
struct text answer_word(struct text line);

/* The sentence of an ERR. */
struct text answer_sentence(struct text line);

/* The value of a key in an OK or a ROW. It is empty if the key is not there. */
struct text answer_value(struct text line, const char *key);

/* The value of a key as a number, or 0 if it is not a number. */
uint64_t answer_number(struct text line, const char *key);

/* Whether this is an ERR that no command asked for, which the server sends just before it closes.
 */
bool answer_is_farewell(struct text line);

/* ---- Free text as the value of a key (phrase.c) ----
 *
 * A value has no blanks, and few other signs. So a space is written as '_', and any other byte
 * outside [A-Za-z0-9.,/-] as ':' and two hexadecimal digits. An empty text is "-". */

void reply_phrase(struct reply *reply, const char *key, const char *phrase);

/* Decodes the value of a key into a string, cut short if `size` bytes do not hold it. It is empty
 * if the key is not there. It may have any byte but NUL, so make it safe before showing it. */
void answer_phrase(struct text line, const char *key, char *phrase, size_t size);

/* ---- The key that LOGIN takes ---- */

enum { KEY_LIMIT = 128 };

#define KEY_FORM "1 to 128 characters of printable ASCII, with no blank or '#'"

static inline bool key_is_well_formed(struct text key)
{
    for (size_t i = 0; i < key.length; i++) {
        if (!ascii_is_printable(key.start[i]) || key.start[i] == ' ' || key.start[i] == '#')
            return false;
    }
    return key.length > 0 && key.length <= KEY_LIMIT;
}

#endif
