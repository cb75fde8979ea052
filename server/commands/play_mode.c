/* Play mode's own conversation: its questions, and the prompt that ends each reply. */
#include "server/commands/internal.h"

#include <inttypes.h>

bool play_mode_enter(struct session *session, struct refusal *why)
{
    if (!session_extras(session, why))
        return false;
    bool is_new = !session->reply.play;
    reply_set_mode(&session->reply, MODE_PLAY);
    if (is_new && session_has_running_game(session))
        reply_status(session, "status");
    else
        menu_show(session);
    return true;
}

/* ---- Answers to its questions ----
 *
 * Each of these either deals with a line and is true, or leaves a command to be run. */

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

/* Makes the line the start of a command, which the answer to the question is to complete. */
static void ask_about(struct extras *extras, enum question question, struct text line)
{
    buffer_free(&extras->asked_about);
    buffer_append(&extras->asked_about, line.start, line.length);
    extras->question = question;
}

static void complete(struct extras *extras, struct text answer, struct buffer *command)
{
    struct text asked = buffer_text(&extras->asked_about);
    buffer_printf(command, "%.*s %.*s", (int)asked.length, asked.start, (int)answer.length,
                  answer.start);
}

static void stop_asking_for_key(struct session *session)
{
    reply_hide_typing(&session->reply, false);
    session->extras->question = QUESTION_NONE;
}

/* Whatever the line is, it is never run as a command of its own. */
static bool take_key(struct session *session, struct text line, struct buffer *command)
{
    stop_asking_for_key(session);
    if (key_is_well_formed(line)) {
        complete(session->extras, line, command);
        return false;
    }
    reply_say(&session->reply, "%s To try again, type login and your name.",
              line.length > 0 ? "That cannot be a key." : "You gave no key.");
    return true;
}

void play_mode_drop_line(struct session *session)
{
    if (session->reply.play && session->extras->question == QUESTION_KEY)
        stop_asking_for_key(session);
}

static bool is_login_without_key(struct text line)
{
    return text_is(text_take_word(&line), "login") && text_take_word(&line).length > 0 &&
           line.length == 0;
}

/* A move that lacks its direction is kept, and the next line may give that. */
static bool take_half_move(struct session *session, enum question question, struct text line,
                           struct buffer *command)
{
    if (!session_has_running_game(session) || session_is_waiting(session))
        return false;
    struct view view = session_view(session);
    const struct game_kind *kind = view.record->rules.kind;
    if (!kind->lacks_direction)
        return false;
    if (question == QUESTION_DIRECTION && kind->is_direction(line))
        complete(session->extras, line, command);
    else if (kind->lacks_direction(&view, line))
        ask_about(session->extras, QUESTION_DIRECTION, line);
    return session->extras->question == QUESTION_DIRECTION;
}

static bool take_line(struct session *session, struct text line, struct buffer *command)
{
    struct extras *extras = session->extras;
    enum question question = extras->question;
    struct text rest = line;
    struct text first = text_take_word(&rest);
    extras->question = QUESTION_NONE;
    extras->is_confirmed = false;
    if (question == QUESTION_ROOM)
        return take_room(session, line, command);
    if (question == QUESTION_DISCARD)
        take_answer(session, line, command);
    if (take_half_move(session, question, line, command))
        return true;
    if (text_is(line, "new"))
        buffer_add(command, "MODE play");
    if (command->length > 0)
        return false;
    if (is_login_without_key(line)) {
        ask_about(extras, QUESTION_KEY, line);
        return true;
    }
    if (text_is(first, "name")) {
        extras->question = question == QUESTION_MENU ? QUESTION_MENU : QUESTION_NONE;
        return take_name(session, rest);
    }
    /* In the middle of a game, a number alone is more likely half of a cell than a choice. */
    return !session_is_waiting(session) &&
           (question == QUESTION_MENU || !session_has_running_game(session)) &&
           menu_take_line(session, line, command);
}

bool play_mode_take_line(struct session *session, struct text *line, struct buffer *scratch)
{
    if (session_is_watching(session))
        session_stop_deferring(session);
    if (session->extras->question == QUESTION_KEY
            ? take_key(session, *line, scratch)
            : line->length == 0 || take_line(session, *line, scratch))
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
    /* Whoever has dropped out of a match often tries its room again before they think of RESUME. */
    if (in_room &&
        (command_is(command, "RESIGN") || command_is(command, "RESUME") || leaves_mode)) {
        rooms_leave(&session->player);
        reply_say(reply, "You have stopped waiting.");
        return !command_is(command, "RESIGN");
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

/* Such a NEW goes on with the match, and so resigns nothing. */
static bool asks_for_own_match(const struct seat *seat, const struct command_options *options)
{
    return (options->given & OPTION_LEAGUE) && game_is_in_league(game_of(seat)) &&
           names_match(&options->room, &game_of(seat)->match->room) &&
           names_match(&options->player, &seat->name);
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
    if (!command_is(command, "NEW") || !session_has_running_game(session) || extras->is_confirmed ||
        asks_for_own_match(session->player.seat, &command->options))
        return true;
    ask_about(extras, QUESTION_DISCARD, line);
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
        reply_say(&session->reply, "Since you connected, you have won %u and lost %u.", extras->won,
                  extras->lost);
    if (memory_is_of_guest(seat))
        reply_say(&session->reply, "To be remembered on another day, first type: habits %s",
                  seat->id.text);
}

/* A round robin takes a player who does not ask for the next match to be absent. */
static void tell_matches_left(struct session *session, const struct seat *seat)
{
    const struct game *game = game_of(seat);
    const struct league *league = game_is_in_league(game)
                                      ? leagues_find(&session->referee->leagues, &game->match->room)
                                      : NULL;
    int entrant = league ? league_find_entrant(league, &seat->name) : NO_ENTRANT;
    uint64_t left = entrant == NO_ENTRANT ? 0 : league_left_for(league, entrant);
    if (left > 0 && league->state != LEAGUE_CLOSED)
        reply_say_in(&session->reply, STYLE_STRONG,
                     "You have %" PRIu64 " match%s left. Type again, or you may forfeit %s.", left,
                     left == 1 ? "" : "es", left == 1 ? "it" : "them");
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
    tell_matches_left(session, seat);
    bool has_review = verb_serves(verb_find(session->referee->verbs, text_of("REVIEW")), kind);
    reply_prompt(&session->reply, "Type again, menu, history%s or quit",
                 has_review ? ", review" : "");
}

static void prompt_for_key(struct reply *reply)
{
    reply_hide_typing(reply, true);
    reply_prompt(reply, "Your key%s",
                 reply->hides_typing ? "" : " (it will show; telnet hides it)");
}

void play_mode_prompt(struct session *session)
{
    struct reply *reply = &session->reply;
    if (!reply->play || session->ended)
        return;
    enum question question = session->extras->question;
    if ((question == QUESTION_DISCARD || question == QUESTION_DIRECTION) &&
        !session_has_running_game(session))
        question = session->extras->question = QUESTION_NONE;
    /* The answer that is being worked out will bring its own prompt. */
    if (session->is_deferred && !session_is_watching(session) && question != QUESTION_KEY)
        return;
    if (question == QUESTION_KEY)
        prompt_for_key(reply);
    else if (session->is_deferred)
        reply_prompt(reply, "Watching (Enter stops)");
    else if (session_is_waiting(session))
        reply_prompt(reply, "Waiting (status, help, resign or quit)");
    else if (question == QUESTION_DISCARD)
        reply_prompt(reply, "Start a new game? Type yes or no");
    else if (question == QUESTION_DIRECTION)
        reply_prompt(reply, "Which way from there? (across, down, left or up)");
    else if (question == QUESTION_ROOM)
        reply_prompt(reply, "The word");
    else if (question == QUESTION_MENU || !session->player.seat)
        reply_prompt(reply, "Choose a game, 1 to %u%s", menu_length(),
                     question == QUESTION_MENU ? "" : " (menu lists them)");
    else
        prompt_for_game(session, session->player.seat);
}
