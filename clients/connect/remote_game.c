#include "clients/connect/remote_game.h"

#include "clients/common/reply_values.h"
#include "clients/connect/placed_reply.h"
#include "protocol/games/robots.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const state_names[REMOTE_STATE_COUNT] = {"-",    "playing", "won",
                                                            "lost", "draw",    "draw"};

const char *remote_game_state_word(const struct remote_game *game)
{
    return state_names[game->state];
}

struct fired_standing remote_game_standing(const struct remote_game *game)
{
    return (struct fired_standing){remote_game_state_word(game), game->shots,
                                   game->state == REMOTE_RUNNING ? game->due : 0};
}

static struct text value_of(const struct remote_game *game, const char *key)
{
    return answer_value(uplink_reply(game->uplink), key);
}

/* From an OK that is about this game. */
static void note_progress(struct remote_game *game)
{
    if (game->state != REMOTE_RUNNING || !uplink_is_ok(game->uplink))
        return;
    if (value_of(game, "shots").length > 0)
        game->shots = answer_number(uplink_reply(game->uplink), "shots");
    if (value_of(game, "due").length > 0)
        game->due = (int)(answer_number(uplink_reply(game->uplink), "due") % (LARGEST_SALVO + 1));
    for (enum remote_state state = REMOTE_WON; state <= REMOTE_DRAW; state++) {
        if (text_is(value_of(game, "state"), state_names[state]))
            game->state = state;
    }
}

static _Noreturn void give_way(void)
{
    errx(EXIT_REFUSED, "another connection now plays under this name, so this one stops");
}

static bool ask_with_id(struct remote_game *game, const char *verb)
{
    char line[sizeof "HISTORY " + NAME_LIMIT];
    snprintf(line, sizeof line, "%s %s", verb, game->id.text);
    return uplink_ask(game->uplink, text_of(line));
}

/* A game that ended meanwhile may be left only in the archive. */
static bool look_for_result(struct remote_game *game)
{
    if (!ask_with_id(game, "HISTORY"))
        return false;
    note_progress(game);
    if (game->state == REMOTE_RUNNING)
        game->state = REMOTE_GONE;
    game->id = (struct name){{0}};
    return true;
}

static bool resume(struct remote_game *game)
{
    return ask_with_id(game, "RESUME") && (uplink_is_ok(game->uplink) || look_for_result(game));
}

/* If the game still has its id afterwards, the last reply has the keys of STATUS. */
static void reconnect(struct remote_game *game)
{
    do
        uplink_reopen(game->uplink);
    while (game->id.text[0] != '\0' && !resume(game));
}

/* False if the link was lost, and has been made again. */
static bool ask_once(struct remote_game *game, struct text line)
{
    if (!uplink_ask(game->uplink, line)) {
        reconnect(game);
        return false;
    }
    if (game->state == REMOTE_RUNNING && uplink_refused(game->uplink, ERR_NO_GAME))
        give_way();
    return true;
}

static void ask_until_answered(struct remote_game *game, struct text line)
{
    bool was_running = game->state == REMOTE_RUNNING;
    while (!ask_once(game, line)) {
        if (was_running && game->id.text[0] == '\0') {
            uplink_set_reply(game->uplink, "ERR game-over the server no longer has this game");
            return;
        }
    }
}

static void note_reply(struct remote_game *game)
{
    if (game->state != REMOTE_RUNNING || !uplink_refused(game->uplink, ERR_GAME_OVER))
        return;
    ask_until_answered(game, text_of("STATUS"));
    note_progress(game);
    uplink_set_reply(game->uplink, "ERR game-over the game has ended; start a NEW one");
}

void remote_game_ask(struct remote_game *game, struct text line)
{
    ask_until_answered(game, line);
    struct text word = answer_word(uplink_reply(game->uplink));
    if (text_is(word, "status") || text_is(word, "history") || text_is(word, "resigned"))
        note_progress(game);
    note_reply(game);
}

static bool ask_for_game(struct remote_game *game, struct text line)
{
    if (!ask_once(game, line))
        return false;
    if (uplink_refused(game->uplink, ERR_REPLACED))
        give_way();
    return !uplink_refused(game->uplink, ERR_NO_SHOW);
}

void remote_game_new(struct remote_game *game, struct text line)
{
    buffer_free(&game->opening);
    *game = (struct remote_game){.uplink = game->uplink};
    while (!ask_for_game(game, line))
        continue;
    struct text reply = uplink_reply(game->uplink);
    if (!uplink_is_ok(game->uplink) || !text_to_name(value_of(game, "id"), &game->id))
        return;
    buffer_append(&game->opening, reply.start, reply.length);
    struct rule_options named;
    bool is_robots = text_is(value_of(game, "game"), "robots");
    if (!reply_values_rules(reply, is_robots ? &robots_kind : &battleship_kind, &named))
        errx(EXIT_REFUSED, "the server started a game under rules that this program does not know");
    game->rules = named.rules;
    game->state = REMOTE_RUNNING;
    note_progress(game);
}

/* Run twice, it would move the ships that the bot had placed by itself. */
void remote_game_place_at_random(struct remote_game *game, unsigned unplaced)
{
    while (!ask_once(game, text_of("PLACE random"))) {
        if (game->state != REMOTE_RUNNING) {
            uplink_set_reply(game->uplink, "ERR game-over the server no longer has this game");
            return;
        }
        if (unplaced != 0 && text_is(value_of(game, "unplaced"), "-")) {
            struct fleet fleet = placed_reply_fleet_of(&game->rules, value_of(game, "own"));
            game->uplink->last.length = 0;
            placed_reply_add(&game->uplink->last, &game->rules, &fleet, unplaced, game->due);
            return;
        }
    }
    note_reply(game);
}

static void recall_robots_shot(struct remote_game *game, struct text row, uint64_t active)
{
    uplink_set_reply(game->uplink, "OK %.*s cell=%.*s state=%s shots=%llu active=%llu",
                     TEXT_ARGUMENTS(answer_value(row, "result")),
                     TEXT_ARGUMENTS(answer_value(row, "cell")), remote_game_state_word(game),
                     (unsigned long long)game->shots, (unsigned long long)active);
}

static struct text last_lines(struct text lines, uint64_t count)
{
    size_t start = lines.length;
    for (; start > 0 && count > 0; count--) {
        do
            start--;
        while (start > 0 && lines.start[start - 1] != '\n');
    }
    text_skip(&lines, start);
    return lines;
}

/* HISTORY does not give `due`. */
static void recall_battleship_shots(struct remote_game *game, struct text rows)
{
    struct buffer kept = {0};
    buffer_append(&kept, rows.start, rows.length);
    if (game->rules.turn == TURN_SALVO && game->state == REMOTE_RUNNING)
        remote_game_ask(game, text_of("STATUS"));
    fired_reply_set(game->uplink, &game->rules, buffer_text(&kept), remote_game_standing(game));
    buffer_free(&kept);
}

/* If more than `shots` have fallen, makes the reply to their FIRE from the last one, a HISTORY. */
static bool recall_shot(struct remote_game *game, uint64_t shots, uint64_t active)
{
    note_progress(game);
    uint64_t now = answer_number(uplink_reply(game->uplink), "shots");
    if (now <= shots || game->uplink->rows.length == 0)
        return false;
    struct text rows = last_lines(buffer_text(&game->uplink->rows),
                                  game->rules.turn == TURN_SALVO ? now - shots : 1);
    if (game->rules.kind == &robots_kind)
        recall_robots_shot(game, text_take_line(&rows), active);
    else
        recall_battleship_shots(game, rows);
    return true;
}

/* Straight after a reconnection, or a refusal that leaves in doubt whether the shot was fired. */
static bool find_shot(struct remote_game *game, uint64_t shots)
{
    uint64_t active = 0;
    do
        active = answer_number(uplink_reply(game->uplink), "active");
    while (game->id.text[0] != '\0' && !ask_once(game, text_of("HISTORY")));
    return recall_shot(game, shots, active);
}

/* The other player may finish the round between our look at it and our second FIRE. */
static bool may_have_been_played(const struct remote_game *game)
{
    return uplink_refused(game->uplink, ERR_ALREADY_FIRED) ||
           uplink_refused(game->uplink, ERR_GAME_OVER);
}

void remote_game_fire(struct remote_game *game, struct text line, bool is_pending)
{
    uint64_t shots = game->shots;
    while (!ask_once(game, line) || (is_pending && may_have_been_played(game))) {
        is_pending = answer_kind(uplink_reply(game->uplink)) == ANSWER_OK;
        if (find_shot(game, shots))
            return;
        if (game->state != REMOTE_RUNNING) {
            uplink_set_reply(game->uplink, "ERR game-over the game has ended; start a NEW one");
            return;
        }
    }
    note_progress(game);
    note_reply(game);
}

void remote_game_resign(struct remote_game *game)
{
    remote_game_ask(game, text_of("RESIGN"));
    if (!uplink_is_ok(game->uplink))
        uplink_set_reply(game->uplink, "OK resigned state=%s", remote_game_state_word(game));
}
