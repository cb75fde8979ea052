/* Play mode's own conversation: the menu, its questions, and the prompt that ends each reply. */
#include "server/commands/internal.h"

/* ---- The menu, which has the items of each game in turn ---- */

struct choice {
    const struct game_kind *kind;
    const struct menu_item *item;
};

/* Items are numbered from 1. For any other number, the choice has no item. */
static struct choice choice_numbered(uint64_t number)
{
    for (int i = 0; game_kinds[i]; i++) {
        for (const struct menu_item *item = game_kinds[i]->menu; item->title; item++) {
            if (--number == 0)
                return (struct choice){game_kinds[i], item};
        }
    }
    return (struct choice){0};
}

static unsigned menu_length(void)
{
    unsigned length = 0;
    while (choice_numbered(length + 1).item)
        length++;
    return length;
}

int play_mode_room_choice(const struct game_kind *kind)
{
    for (unsigned number = 1; number <= menu_length(); number++) {
        struct choice choice = choice_numbered(number);
        if (choice.kind == kind && !choice.item->options)
            return (int)number;
    }
    return 0;
}

static void show_menu(struct session *session)
{
    struct reply *reply = &session->reply;
    reply_say(reply, "  %s  G R I D F I R E  %s", reply_style(reply, STYLE_MISS),
              reply_style(reply, STYLE_PLAIN));
    reply_say(reply, "%s", "");
    for (unsigned number = 1; number <= menu_length(); number++) {
        const struct menu_item *item = choice_numbered(number).item;
        reply_say(reply, "  %s%u  %-25s%s%s", reply_style(reply, STYLE_STRONG), number, item->title,
                  reply_style(reply, STYLE_PLAIN), item->remark);
    }
    reply_say(reply, "%s", "");
    reply_say(reply, "  Also: help, opponents, quit, and for the high scores: name YOURNAME");
    if (session->referee->settings.players_path)
        reply_say(reply, "  For this server's contests: login NAME KEY, and then leagues");
    if (session_has_running_game(session))
        reply_say(reply, "  To go back to your game: board");
    reply_say(reply, "%s", "");
    session->extras->question = QUESTION_MENU;
}

bool play_mode_enter(struct session *session, struct refusal *why)
{
    if (!session_extras(session, why))
        return false;
    bool is_new = !session->reply.play;
    reply_set_mode(&session->reply, MODE_PLAY);
    if (is_new && session_has_running_game(session))
        reply_status(session, "status");
    else
        show_menu(session);
    return true;
}

/* ---- Answers to its questions ----
 *
 * Each of these either deals with a line and is true, or leaves a command to be run. */

static bool take_choice(struct session *session, uint64_t number, struct buffer *command)
{
    struct choice choice = choice_numbered(number);
    if (!choice.item) {
        reply_say_in(&session->reply, STYLE_BAD, "The menu goes from 1 to %u.", menu_length());
        show_menu(session);
    } else if (!choice.item->options) {
        reply_say(&session->reply, "Agree on a word with your friend. You both type it here.");
        session->extras->question = QUESTION_ROOM;
        session->extras->room_game = choice.kind;
    } else {
        buffer_printf(command, "NEW %s %s", choice.kind->name, choice.item->options);
    }
    return command->length == 0;
}

static bool take_name(struct session *session, struct text name)
{
    if (text_to_name(name, &session->extras->name))
        reply_say(&session->reply, "Hello, %s. Your next games are played in your name.",
                  session->extras->name.text);
    else
        reply_say_in(&session->reply, STYLE_BAD,
                     "A name is one word of up to %d letters and digits, as in: name ann",
                     NAME_LIMIT);
    return true;
}

/* A line that is neither yes nor no is run as it stands, and the game goes on. */
static void take_answer(struct session *session, struct text line, struct buffer *command)
{
    struct extras *extras = session->extras;
    if (text_is(line, "y") || text_is(line, "yes")) {
        struct text asked = buffer_text(&extras->asked_about);
        buffer_append(command, asked.start, asked.length);
        extras->is_confirmed = true;
    }
    buffer_free(&extras->asked_about);
    if (text_is(line, "n") || text_is(line, "no"))
        buffer_add(command, "STATUS");
}

static bool take_room(struct session *session, struct text line, struct buffer *command)
{
    struct name room;
    static const char *const ways_out[] = {"QUIT", "MODE play", "HELP", "STATUS", "RESIGN"};
    if (word_find(phrase_meaning(line), ways_out, COUNT_OF(ways_out)) < (int)COUNT_OF(ways_out))
        return false;
    if (text_to_name(line, &room)) {
        buffer_printf(command, "NEW %s room=%s", session->extras->room_game->name, room.text);
        return false;
    }
    reply_say_in(&session->reply, STYLE_BAD,
                 "One word of letters and digits, please; or type menu.");
    session->extras->question = QUESTION_ROOM;
    return true;
}

static bool take_line(struct session *session, struct text line, struct buffer *command)
{
    struct extras *extras = session->extras;
    enum question question = extras->question;
    struct text rest = line;
    struct text first = text_take_word(&rest);
    uint64_t choice = 0;
    extras->question = QUESTION_NONE;
    extras->is_confirmed = false;
    if (question == QUESTION_ROOM)
        return take_room(session, line, command);
    if (question == QUESTION_DISCARD)
        take_answer(session, line, command);
    if (command->length > 0)
        return false;
    /* In the middle of a game, a number alone is more likely half of a cell than a choice. */
    if (!session_is_waiting(session) && text_to_number(line, &choice) &&
        (question == QUESTION_MENU || !session_has_running_game(session)))
        return take_choice(session, choice, command);
    if (text_is(line, "new"))
        buffer_add(command, "MODE play");
    if (!text_is(first, "name"))
        return false;
    extras->question = question == QUESTION_MENU ? QUESTION_MENU : QUESTION_NONE;
    return take_name(session, rest);
}

bool play_mode_take_line(struct session *session, struct text *line, struct buffer *scratch)
{
    if (session_is_watching(session))
        session_stop_deferring(session);
    if (line->length == 0 || take_line(session, *line, scratch))
        return true;
    if (scratch->length > 0)
        *line = text_trim(buffer_text(scratch));
    return false;
}

/* ---- Which commands may run ---- */

/* In play mode a player who waits can still type some commands. The other modes answer commands
 * strictly in order, so a player who leaves for one of them stops waiting. A shot that they have
 * fired stays in the air. */
static bool allows_while_waiting(struct session *session, const struct command *command)
{
    struct reply *reply = &session->reply;
    bool in_room = session->player.waiter != NULL;
    bool leaves_mode = command_is(command, "MODE") && command->mode != MODE_PLAY;
    if (in_room && (command_is(command, "RESIGN") || leaves_mode)) {
        rooms_leave(&session->player);
        reply_say(reply, "You have stopped waiting.");
        return leaves_mode;
    }
    if (leaves_mode || (command_is(command, "RESIGN") && !session->referee->saver.is_failing))
        session->awaits_round = false;
    if (command_is(command, "QUIT") || command_is(command, "HELP") ||
        command_is(command, "RESIGN") || leaves_mode ||
        (!in_room && (command_is(command, "STATUS") || command_is(command, "HISTORY") ||
                      command_is(command, "RULES"))))
        return true;
    if (in_room)
        reply_say(reply, "Nobody has come to %s %s yet. To stop waiting, type resign.",
                  session->player.waiter->request.is_league ? "league" : "room",
                  session->player.waiter->request.room.text);
    else
        reply_say(reply, "The other player has not fired yet, so that was not done. To give the "
                         "game up, type resign.");
    return false;
}

/* A rematch takes the name that the player has now, except in a room, where the other player waits
 * for the old name. */
static bool takes_players_name(const struct command_options *options)
{
    return !(options->given & OPTION_NAME) ||
           (options->given & (OPTION_REMATCH | OPTION_ROOM)) == OPTION_REMATCH;
}

bool play_mode_allows(struct session *session, struct command *command, struct text line)
{
    struct extras *extras = session->extras;
    if (command_is(command, "NEW") && takes_players_name(&command->options) &&
        extras->name.text[0] != '\0') {
        command->options.player = extras->name;
        command->options.given |= OPTION_NAME;
    }
    if (session->is_deferred && !command_is(command, "QUIT")) {
        reply_say(&session->reply, "One moment, please; then type that again.");
        return false;
    }
    if (session_is_waiting(session))
        return allows_while_waiting(session, command);
    if (!command_is(command, "NEW") || !session_has_running_game(session) || extras->is_confirmed)
        return true;
    buffer_free(&extras->asked_about);
    buffer_append(&extras->asked_about, line.start, line.length);
    extras->question = QUESTION_DISCARD;
    reply_say(&session->reply, "Your game is still on, and a new one would resign it.");
    return false;
}

/* ---- The prompt ---- */

/* Each game counts once, when its end is first shown. */
static void tell_tally(struct session *session, const struct seat *seat)
{
    struct extras *extras = session->extras;
    if (strcmp(extras->counted.text, seat->id.text) == 0)
        return;
    extras->counted = seat->id;
    extras->won += seat_state(seat) == STATE_WON;
    extras->lost += seat_state(seat) == STATE_LOST;
    if (extras->won + extras->lost > 1)
        reply_say(&session->reply, "So far you have won %u and lost %u.", extras->won,
                  extras->lost);
    if (memory_is_of_guest(seat))
        reply_say(&session->reply, "To be remembered on another day, first type: habits %s",
                  seat->id.text);
}

static void prompt_for_game(struct session *session, const struct seat *seat)
{
    struct view view = view_of(session, seat);
    const struct game_kind *kind = view.record->rules.kind;
    if (!record_is_over(view.record)) {
        kind->prompt(&view);
        return;
    }
    tell_tally(session, seat);
    bool has_review = verb_serves(verb_find(session->referee->verbs, text_of("REVIEW")), kind);
    reply_prompt(&session->reply, "Type again, menu, history%s or quit",
                 has_review ? ", review" : "");
}

void play_mode_prompt(struct session *session)
{
    struct reply *reply = &session->reply;
    if (!reply->play || session->ended)
        return;
    enum question question = session->extras->question;
    if (question == QUESTION_DISCARD && !session_has_running_game(session))
        question = session->extras->question = QUESTION_NONE;
    if (session->is_deferred)
        reply_prompt(reply, session_is_watching(session) ? "Watching (Enter stops)" : "Waiting");
    else if (session_is_waiting(session))
        reply_prompt(reply, "Waiting (status, help, resign or quit)");
    else if (question == QUESTION_DISCARD)
        reply_prompt(reply, "Start a new game? Type yes or no");
    else if (question == QUESTION_ROOM)
        reply_prompt(reply, "The word");
    else if (question == QUESTION_MENU || !session->player.seat)
        reply_prompt(reply, "Choose a game, 1 to %u%s", menu_length(),
                     question == QUESTION_MENU ? "" : " (menu lists them)");
    else
        prompt_for_game(session, session->player.seat);
}
