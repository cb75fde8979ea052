#include "clients/connect/remote.h"

#include "clients/common/printable.h"
#include "clients/common/reply_values.h"
#include "protocol/games/robots.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>

/* Before a command is sent again to a server that is busy. */
#define FIRST_PAUSE (50 * MILLISECOND)
#define LONGEST_PAUSE (2 * SECOND)

static const char *const remote_states[REMOTE_STATE_COUNT] = {"-",    "playing", "won",
                                                              "lost", "draw",    "draw"};

/* ---- The latest reply ---- */

const char *remote_state_word(const struct remote *remote)
{
    return remote_states[remote->state];
}

struct text remote_value(const struct remote *remote, const char *key)
{
    return answer_value(buffer_text(&remote->last), key);
}

static bool is_ok(const struct remote *remote)
{
    return answer_kind(buffer_text(&remote->last)) == ANSWER_OK;
}

bool remote_refused(const struct remote *remote, enum error_code code)
{
    struct text reply = buffer_text(&remote->last);
    return answer_kind(reply) == ANSWER_ERR && text_is(answer_word(reply), error_name(code));
}

static void set_reply(struct remote *remote, const char *line)
{
    remote->rows.length = remote->last.length = 0;
    buffer_add(&remote->last, line);
}

/* The latest reply is about this game. */
static void note_progress(struct remote *remote)
{
    struct text reply = buffer_text(&remote->last);
    struct text unplaced = answer_value(reply, "unplaced");
    if (remote->state != REMOTE_RUNNING || !is_ok(remote))
        return;
    if (answer_value(reply, "shots").length > 0)
        remote->shots = answer_number(reply, "shots");
    if (answer_value(reply, "due").length > 0)
        remote->due = (int)(answer_number(reply, "due") % (LARGEST_SALVO + 1));
    if (unplaced.length > 0)
        snprintf(remote->unplaced, sizeof remote->unplaced, "%.*s", TEXT_ARGUMENTS(unplaced));
    for (enum remote_state state = REMOTE_WON; state <= REMOTE_DRAW; state++) {
        if (text_is(answer_value(reply, "state"), remote_states[state]))
            remote->state = state;
    }
}

/* ---- The link ---- */

static void wait_unless_interrupted(struct remote *remote)
{
    host_wait(remote->host);
    if (host_interruption())
        exit(EXIT_FAILURE);
}

static void keep_reply(void *context, const struct gridfire_reply *reply)
{
    struct remote *remote = context;
    remote->heard = reply;
    connection_watcher_stop(&remote->watcher);
}

/* Waits for the next reply or change of the link, and makes that the latest reply. */
static enum gridfire_status hear(struct remote *remote)
{
    gridfire_flush(remote->server);
    remote->heard = gridfire_next(remote->server);
    if (!remote->heard)
        connection_watcher_start(&remote->watcher, remote->host->loop, remote->server, keep_reply,
                                 remote);
    while (!remote->heard)
        wait_unless_interrupted(remote);
    const struct gridfire_reply *reply = remote->heard;
    set_reply(remote, reply->line);
    for (size_t i = 0; i < reply->row_count; i++)
        buffer_printf(&remote->rows, "%s\n", reply->rows[i]);
    if (remote_refused(remote, ERR_KICKED) || remote_refused(remote, ERR_DENIED)) {
        printable_warn("the server turns you away: %s", reply->line);
        exit(EXIT_REFUSED);
    }
    if (reply->status > GRIDFIRE_LOST)
        exit(connection_report(reply));
    return reply->status;
}

void remote_open(struct remote *remote)
{
    if (hear(remote) != GRIDFIRE_CONNECTED)
        exit(connection_report(remote->heard));
    gridfire_set_timeout(remote->server, GRIDFIRE_FOREVER);
}

/* Returns false if the link was lost, and has been made again. */
static bool send_and_hear(struct remote *remote, struct text line)
{
    for (micros pause = FIRST_PAUSE;; pause = earlier(2 * pause, LONGEST_PAUSE)) {
        if (!gridfire_send(remote->server, "%.*s", TEXT_ARGUMENTS(line))) {
            set_reply(remote, "ERR syntax the line has a control character");
            return true;
        }
        if (hear(remote) == GRIDFIRE_LOST)
            break;
        if (!remote_refused(remote, ERR_BUSY) && !remote_refused(remote, ERR_STORAGE))
            return true;
        if (pause == FIRST_PAUSE)
            printable_warn("trying until this passes: %s", remote->heard->line);
        for (micros until = clock_now() + pause; clock_now() < until;)
            wait_unless_interrupted(remote);
    }
    warnx("the link to the server is lost; trying until it is back");
    while (hear(remote) != GRIDFIRE_CONNECTED)
        continue;
    warnx("connected again");
    return false;
}

/* A game that could not be taken up may have ended meanwhile, and be left only in the archive. */
static void look_for_result(struct remote *remote)
{
    char line[sizeof "HISTORY " + NAME_LIMIT];
    snprintf(line, sizeof line, "HISTORY %s", remote->id.text);
    while (!send_and_hear(remote, text_of(line)))
        continue;
    note_progress(remote);
    if (remote->state == REMOTE_RUNNING)
        remote->state = REMOTE_GONE;
    remote->id = (struct name){{0}};
}

static _Noreturn void give_way(void)
{
    errx(EXIT_REFUSED, "another connection now plays under this name, so this one stops");
}

/* Returns false if the link was lost. The latest reply then has the keys of STATUS if the game
 * still has its id, and is otherwise its HISTORY. */
static bool ask_once(struct remote *remote, struct text line)
{
    if (!send_and_hear(remote, line)) {
        if (remote->id.text[0] != '\0' && gridfire_game(remote->server)[0] == '\0')
            look_for_result(remote);
        return false;
    }
    if (remote->state == REMOTE_RUNNING && remote_refused(remote, ERR_NO_GAME))
        give_way();
    return true;
}

/* ---- Commands that may be sent again ---- */

static void ask_until_answered(struct remote *remote, struct text line)
{
    bool was_running = remote->state == REMOTE_RUNNING;
    while (!ask_once(remote, line)) {
        if (was_running && remote->id.text[0] == '\0') {
            set_reply(remote, "ERR game-over the server no longer has this game");
            return;
        }
    }
}

/* A refusal that says that the game is over does not say how it ended. */
static void learn_of_end(struct remote *remote)
{
    if (remote->state != REMOTE_RUNNING || !remote_refused(remote, ERR_GAME_OVER))
        return;
    ask_until_answered(remote, text_of("STATUS"));
    note_progress(remote);
    set_reply(remote, "ERR game-over the game has ended; start a NEW one");
}

void remote_ask(struct remote *remote, struct text line)
{
    ask_until_answered(remote, line);
    struct text word = answer_word(buffer_text(&remote->last));
    if (text_is(word, "status") || text_is(word, "history") || text_is(word, "resigned"))
        note_progress(remote);
    learn_of_end(remote);
}

void remote_new(struct remote *remote, struct text line)
{
    remote->state = REMOTE_NONE;
    remote->id = (struct name){{0}};
    remote->shots = remote->opening.length = 0;
    gridfire_set_game(remote->server, NULL);
    while (!ask_once(remote, line) || remote_refused(remote, ERR_NO_SHOW))
        continue;
    if (remote_refused(remote, ERR_REPLACED))
        give_way();
    if (!is_ok(remote) || !text_to_name(remote_value(remote, "id"), &remote->id))
        return;
    struct text reply = buffer_text(&remote->last);
    struct rule_options named;
    bool is_robots = text_is(remote_value(remote, "game"), "robots");
    if (!reply_values_rules(reply, is_robots ? &robots_kind : &battleship_kind, &named))
        errx(EXIT_REFUSED, "the server started a game under rules that this program does not know");
    buffer_append(&remote->opening, reply.start, reply.length);
    remote->rules = named.rules;
    remote->state = REMOTE_RUNNING;
    note_progress(remote);
}

void remote_resign(struct remote *remote)
{
    remote_ask(remote, text_of("RESIGN"));
    if (is_ok(remote))
        return;
    set_reply(remote, "OK resigned state=");
    buffer_add(&remote->last, remote_state_word(remote));
}

/* Only STATUS tells an aborted match from a draw. */
bool remote_was_aborted(struct remote *remote)
{
    if (remote->state != REMOTE_DRAW || answer_number(buffer_text(&remote->opening), "match") == 0)
        return false;
    struct buffer rows = remote->rows, last = remote->last;
    remote->rows = remote->last = (struct buffer){0};
    ask_until_answered(remote, text_of("STATUS"));
    bool was_aborted = text_is(remote_value(remote, "reason"), "aborted");
    buffer_free(&remote->rows);
    buffer_free(&remote->last);
    remote->rows = rows;
    remote->last = last;
    return was_aborted;
}

/* ---- PLACE ---- */

/* `own` is the picture of STATUS, with a '/' after each row, and `ships` a list of letters. */
static void set_placed_reply(struct remote *remote, const char *ships, struct text own)
{
    struct buffer cells = {0};
    int width = remote->rules.columns + 1;
    for (const char *ship = ships; *ship != '\0'; ship++) {
        for (int at = 0; at < (int)own.length && at / width < remote->rules.rows; at++) {
            if (own.start[at] == *ship && at % width < remote->rules.columns)
                buffer_printf(&cells, "%s%s", cells.length > 0 ? "," : "",
                              cell_name((struct location){at / width, at % width}).text);
        }
    }
    buffer_add(&cells, cells.length == 0 ? "-" : "");
    set_reply(remote, "OK placed");
    buffer_printf(&remote->last, " ship=%s cells=%.*s state=playing unplaced=-", ships,
                  TEXT_ARGUMENTS(buffer_text(&cells)));
    if (remote->rules.turn == TURN_SALVO)
        buffer_printf(&remote->last, " due=%d", remote->due);
    buffer_free(&cells);
}

/* A PLACE that completed the fleet is not sent again: PLACE random would then move every ship. */
void remote_place(struct remote *remote, struct text line)
{
    if (remote->rules.kind == &robots_kind) {
        set_reply(remote, "ERR wrong-game Robot World has no PLACE");
        return;
    }
    bool was_whole = !ascii_is_letter(remote->unplaced[0]);
    while (remote->state == REMOTE_RUNNING && !ask_once(remote, line)) {
        if (!was_whole && text_is(remote_value(remote, "unplaced"), "-")) {
            set_placed_reply(remote, remote->unplaced, remote_value(remote, "own"));
            break;
        }
    }
    note_progress(remote);
    learn_of_end(remote);
    if (remote->state != REMOTE_RUNNING)
        set_placed_reply(remote, "-", text_of(""));
}

/* ---- FIRE ---- */

/* The reply to a FIRE in a game that ended without it, or that the server no longer has. */
static void set_ended_reply(struct remote *remote)
{
    struct buffer *out = &remote->last;
    bool is_robots = remote->rules.kind == &robots_kind;
    set_reply(remote, is_robots ? "OK miss cell=-"
                                : "OK forfeit cell=- ship=- enemy=none enemy_cell=- enemy_ship=-");
    buffer_printf(out, " state=%s shots=%" PRIu64, remote_state_word(remote), remote->shots);
    if (is_robots)
        buffer_add(out, " active=0");
    else if (remote->rules.turn == TURN_SALVO)
        buffer_add(out, " due=0");
    else if (remote->rules.tell == TELL_CELLS)
        buffer_add(out, " cells=-");
}

/* A FIRE whose reply was lost is sent again with its number, so that it is played only once. The
 * first try has none, since a server need not know shot=. It is the only option of FIRE, so a line
 * with a '=' has the bot's own number. Returns false if the game is gone. */
static bool fire_until_answered(struct remote *remote, struct text line)
{
    if (ask_once(remote, line))
        return true;
    struct buffer again = {0};
    buffer_append(&again, line.start, line.length);
    if (!memchr(line.start, '=', line.length))
        buffer_printf(&again, " shot=%" PRIu64, remote->shots + 1);
    while (remote->state == REMOTE_RUNNING && !ask_once(remote, buffer_text(&again)))
        continue;
    buffer_free(&again);
    return remote->state == REMOTE_RUNNING;
}

void remote_fire(struct remote *remote, struct text line)
{
    if (remote->state == REMOTE_RUNNING && fire_until_answered(remote, line)) {
        note_progress(remote);
        learn_of_end(remote);
        if (remote->state == REMOTE_RUNNING || is_ok(remote))
            return;
    }
    set_ended_reply(remote);
}
