#include "server/commands/play_mode.h"

#include "server/commands/remembering.h"
#include "server/views/prompts.h"
#include "server/views/replies.h"

static const struct {
    const char *title;
    const char *remark;
    const char *game; /* the arguments of NEW; NULL if a room has to be named */
} menu[] = {
    {"Battleship, easy", "the computer fires anywhere", "battleship opponent=random"},
    {"Battleship, medium", "it hunts as people do", "battleship opponent=hunter"},
    {"Battleship, hard", "it works out the odds", "battleship opponent=expert"},
    {"Battleship, scripted", "its fleet and shots are the same each time", "battleship"},
    {"Battleship, practice", "nobody fires back", "battleship opponent=practice"},
    {"Battleship, two players", "against a friend on this server", NULL},
    {"Robot World", "five hidden robots that jump when hit", "robots"},
};

static void show_menu(struct session *session)
{
    struct reply *reply = &session->reply;
    reply_say(reply, "  %s  G R I D F I R E  %s", reply_style(reply, STYLE_MISS),
              reply_style(reply, STYLE_PLAIN));
    reply_say(reply, "%s", "");
    for (size_t i = 0; i < COUNT_OF(menu); i++)
        reply_say(reply, "  %s%zu  %-25s%s%s", reply_style(reply, STYLE_STRONG), i + 1,
                  menu[i].title, reply_style(reply, STYLE_PLAIN), menu[i].remark);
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
    struct view view = session_view(session);
    if (is_new && session_has_running_game(session))
        reply_status(&view, "status");
    else
        show_menu(session);
    return true;
}

static bool take_choice(struct session *session, uint64_t choice, struct buffer *command)
{
    if (choice < 1 || choice > COUNT_OF(menu)) {
        reply_say_in(&session->reply, STYLE_BAD, "The menu goes from 1 to %zu.", COUNT_OF(menu));
        show_menu(session);
    } else if (!menu[choice - 1].game) {
        reply_say(&session->reply, "Agree on a word with your friend. You both type it here.");
        session->extras->question = QUESTION_ROOM;
    } else {
        buffer_printf(command, "NEW %s", menu[choice - 1].game);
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

/* Anything but yes or no is taken for what it is, and the game goes on. */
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
    static const char *const ways_out[] = {"quit", "q",     "exit",   "menu",  "help",
                                           "?",    "board", "status", "resign"};
    for (size_t i = 0; i < COUNT_OF(ways_out); i++) {
        if (text_is(line, ways_out[i]))
            return false;
    }
    if (text_to_name(line, &room)) {
        buffer_printf(command, "NEW battleship room=%s", room.text);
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
    /* In mid-game a lone number is more likely half a cell. */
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
        *line = buffer_text(scratch);
    return false;
}

/* The other modes answer each command in its turn, so no wait may follow the player there. A shot
 * that waits stays pending. */
static bool allows_while_waiting(struct session *session, const struct command *command)
{
    struct reply *reply = &session->reply;
    enum verb verb = command->verb;
    bool in_room = session->player.waiter != NULL;
    bool leaves_mode = verb == VERB_MODE && command->mode != MODE_PLAY;
    if (in_room && (verb == VERB_RESIGN || leaves_mode)) {
        rooms_leave(&session->player);
        reply_say(reply, "You have stopped waiting.");
        return leaves_mode;
    }
    if (leaves_mode || (verb == VERB_RESIGN && !session->referee->saver.is_failing))
        session->awaits_round = false;
    if (verb == VERB_QUIT || verb == VERB_HELP || verb == VERB_RESIGN || leaves_mode ||
        (!in_room && (verb == VERB_STATUS || verb == VERB_HISTORY || verb == VERB_RULES)))
        return true;
    if (in_room)
        reply_say(reply, "Nobody has come to %s %s yet. To stop waiting, type resign.",
                  session->player.waiter->request.is_league ? "league" : "room",
                  session->player.waiter->request.room.text);
    else
        reply_say(reply, "The other player has not fired yet. To give the game up, type resign.");
    return false;
}

/* In a rematch in a room, the other player waits for the old name. */
static bool takes_players_name(const struct command_options *options)
{
    return !(options->given & OPTION_NAME) ||
           (options->given & (OPTION_REMATCH | OPTION_ROOM)) == OPTION_REMATCH;
}

bool play_mode_allows(struct session *session, struct command *command, struct text line)
{
    struct extras *extras = session->extras;
    if (command->verb == VERB_NEW && takes_players_name(&command->options) &&
        extras->name.text[0] != '\0') {
        command->options.player = extras->name;
        command->options.given |= OPTION_NAME;
    }
    if (session->is_deferred && command->verb != VERB_QUIT) {
        reply_say(&session->reply, "One moment, please; then type that again.");
        return false;
    }
    if (session_is_waiting(session))
        return allows_while_waiting(session, command);
    if (command->verb != VERB_NEW || !session_has_running_game(session) || extras->is_confirmed)
        return true;
    buffer_free(&extras->asked_about);
    buffer_append(&extras->asked_about, line.start, line.length);
    extras->question = QUESTION_DISCARD;
    reply_say(&session->reply, "Your game is still on, and a new one would resign it.");
    return false;
}

/* Each game counts once, when its end is first shown. */
static void tell_tally(struct session *session)
{
    struct extras *extras = session->extras;
    const struct seat *seat = session->player.seat;
    if (strcmp(extras->counted.text, seat->id.text) == 0)
        return;
    extras->counted = seat->id;
    extras->won += seat_state(seat) == STATE_WON;
    extras->lost += seat_state(seat) == STATE_LOST;
    if (extras->won + extras->lost > 1)
        reply_say(&session->reply, "So far you have won %u and lost %u.", extras->won,
                  extras->lost);
    if (remembering_is_of_guest(seat))
        reply_say(&session->reply, "To be remembered on another day, first type: habits %s",
                  seat->id.text);
}

static void prompt_for_game(struct session *session)
{
    struct view view = session_view(session);
    if (session_has_running_game(session)) {
        prompt_for_move(&view);
        return;
    }
    tell_tally(session);
    bool has_review = record_of(session->player.seat)->kind == KIND_BATTLESHIP;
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
        reply_prompt(reply, "Choose a game, 1 to %zu%s", COUNT_OF(menu),
                     question == QUESTION_MENU ? "" : " (menu lists them)");
    else
        prompt_for_game(session);
}
