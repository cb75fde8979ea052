/* What people type to change how things are shown: colour, and the part of a large board. These are
 * no commands, since a program has no use for them, but each gets its one reply all the same. */
#include "server/commands/internal.h"

static bool set_colour(struct reply *reply, struct text word, struct refusal *why)
{
    if (!text_is(word, "on") && !text_is(word, "off"))
        return REFUSE(why, ERR_SYNTAX, "type colour on, or colour off");
    reply->is_colourless = text_is(word, "off");
    reply_say(reply, "Colour is %s%s.", reply->is_colourless ? "off" : "on",
              reply->play ? "" : " for PLAY");
    return true;
}

/* STATUS will not do for this, since on a large board its OK line alone fills the screen. */
static bool show_part(struct session *session, struct text word, struct refusal *why)
{
    bool is_row = word.length == 1 && ascii_is_letter(word.start[0]);
    if (!is_row && !text_is(word, "all") && !text_is(word, "mine"))
        return REFUSE(why, ERR_SYNTAX,
                      "type board all, board mine, or board and a row, as in board n");
    if (!session_check_game(session, why))
        return false;
    if (!text_is(word, "mine"))
        session->reply.part_from = is_row ? (uint8_t)(ascii_upper(word.start[0]) - 'A' + 1) : 0;
    struct view view = session_view(session);
    view.record->rules.kind->draw(&view, text_is(word, "mine") ? DRAW_OWN_SIDE : DRAW_STATUS);
    session_hold_replies(session, session->player.seat);
    return true;
}

bool display_take_line(struct session *session, struct text line)
{
    struct refusal why;
    struct text first = text_take_word(&line);
    bool is_colour = text_is(first, "colour") || text_is(first, "color");
    if (!is_colour && !(text_is(first, "board") && line.length > 0))
        return false;
    if (is_colour ? set_colour(&session->reply, line, &why) : show_part(session, line, &why)) {
        reply_ok(&session->reply, "display");
        reply_end(&session->reply);
    } else {
        session_refuse(session, &why);
    }
    return true;
}
