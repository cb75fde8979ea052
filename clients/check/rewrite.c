#include "clients/check/rewrite.h"

#include "clients/check/expectation.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/wire/framer.h"
#include "protocol/wire/wire.h"

static bool has_verb(struct text command, const char *verb)
{
    return text_is(text_take_word(&command), verb);
}

static struct text argument_of(struct text command)
{
    text_take_word(&command);
    return text_take_word(&command);
}

/* Human mode also takes a game's name without NEW, unless it is the ship and a cell. */
static bool starts_game(struct text command)
{
    if (has_verb(command, "NEW"))
        return argument_of(command).length > 0;
    if (has_verb(command, "play"))
        text_take_word(&command);
    struct location cell;
    return kind_find(text_take_word(&command)) != NULL && !cell_take(&command, &cell);
}

static bool has_option(struct text command, const char *key)
{
    return starts_game(command) && answer_value(command, key).length > 0;
}

/* The server would take these for editing keys, or for telnet's commands. */
static bool has_control_byte(struct text command)
{
    for (size_t i = 0; i < command.length; i++) {
        unsigned char byte = (unsigned char)command.start[i];
        if ((byte < ' ' && byte != '\t') || byte == '\177' || byte == IAC)
            return true;
    }
    return false;
}

bool rewrite_holds_key(struct text command)
{
    return text_starts_with(command, "LOGIN");
}

const char *rewrite_refusal(struct text command)
{
    if (rewrite_holds_key(command))
        return "a LOGIN would put its key into the transcript; write that by hand, with a test key";
    if (has_control_byte(command))
        return "it has a control character; use no arrow keys, and save a file as UTF-8";
    command = text_without_comment(command);
    if (text_is(command, "PLAY") || text_is(command, "menu") ||
        (has_verb(command, "MODE") && text_is(argument_of(command), "play")))
        return "play mode has no OK lines to expect; stay in human or script mode";
    if (has_option(command, "room"))
        return "a room waits for a second player; write that by hand, with '@' lines";
    return NULL;
}

static void add_naming_ids(const struct captures *ids, struct text command, struct buffer *out)
{
    while (command.length > 0) {
        int i = 0;
        while (i < ids->count && !text_starts_with(command, ids->items[i].value))
            i++;
        if (i < ids->count)
            buffer_printf(out, "{%s}", ids->items[i].name.text);
        else
            buffer_append(out, command.start, 1);
        text_skip(&command, i < ids->count ? strlen(ids->items[i].value) : 1);
    }
}

/* A rematch takes no seed, so it is spelled out as the NEW that it stands for. */
static bool is_rematch(const struct rewriter *rewriter, struct text command)
{
    return rewriter->current && !rewriter->script_mode &&
           (text_is(command, "again") || text_is(command, "rematch") ||
            (has_verb(command, "play") && text_is(argument_of(command), "again")));
}

void rewrite_command(struct rewriter *rewriter, struct text command, struct buffer *out)
{
    struct text bare = text_without_comment(command);
    if (is_rematch(rewriter, bare))
        bare = buffer_text(rewriter->current);
    bool needs_seed = starts_game(bare) && !has_option(bare, "seed");
    add_naming_ids(&rewriter->ids, needs_seed ? bare : command, out);
    if (needs_seed)
        buffer_printf(out, " seed=%u", ++rewriter->seeds);
}

static void keep_without_seed(struct buffer *start, struct text command)
{
    buffer_free(start);
    if (has_verb(command, "play"))
        text_take_word(&command);
    if (!has_verb(command, "NEW")) /* which a rematch in mid-game needs */
        buffer_add(start, "NEW");
    while (command.length > 0) {
        struct text word = text_take_word(&command);
        if (!text_starts_with(word, "seed="))
            buffer_printf(start, "%s%.*s", start->length > 0 ? " " : "", (int)word.length,
                          word.start);
    }
}

static void follow(struct rewriter *rewriter, struct text command, struct text ok)
{
    struct text word = answer_word(ok);
    if (text_is(word, "mode"))
        rewriter->script_mode = text_is(answer_value(ok, "mode"), "script");
    if (!text_is(word, "new") && !text_is(word, "resumed"))
        return;
    int index = expectation_find_id(&rewriter->ids, answer_value(ok, "id"));
    struct buffer *start = &rewriter->starts[index];
    if (text_is(word, "new"))
        keep_without_seed(start, command);
    rewriter->current = start;
}

static const char *why_unrepeatable(struct text command, struct text ok)
{
    struct text word = answer_word(ok);
    struct text argument = argument_of(command);
    if (text_is(word, "new") && !has_option(command, "seed"))
        return "it started a game with no seed; use NEW and the game's name";
    bool takes_id = text_is(word, "resumed") || text_is(word, "history") || text_is(word, "export");
    if (takes_id && argument.length > 0 && text_peek(argument) != '{')
        return "its game is not one of the first 64 that this recording started";
    return NULL;
}

const char *rewrite_reply(struct rewriter *rewriter, struct text command, struct text rows,
                          struct text last, struct buffer *out)
{
    expectation_add(&rewriter->ids, rows, last, out);
    if (answer_kind(last) != ANSWER_OK)
        return NULL;
    command = text_without_comment(command);
    follow(rewriter, command, last);
    return why_unrepeatable(command, last);
}

void rewrite_disconnect(struct rewriter *rewriter)
{
    rewriter->current = NULL;
    rewriter->script_mode = false;
}

void rewriter_free(struct rewriter *rewriter)
{
    for (size_t i = 0; i < COUNT_OF(rewriter->starts); i++)
        buffer_free(&rewriter->starts[i]);
}
