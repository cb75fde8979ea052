#include "clients/connect/bot_game.h"

#include "clients/connect/placed_reply.h"
#include "protocol/wire/answer.h"
#include "protocol/wire/placing.h"

#include <stdio.h>

static struct uplink *uplink_of(const struct bot_game *game)
{
    return game->remote->uplink;
}

static bool still_runs(const struct bot_game *game)
{
    return game->remote->state == REMOTE_RUNNING;
}

static bool opened_with(const struct bot_game *game, const char *key, const char *value)
{
    return text_is(answer_value(buffer_text(&game->remote->opening), key), value);
}

static struct buffer *empty_reply(const struct bot_game *game)
{
    uplink_set_reply(uplink_of(game), "%s", "");
    return &uplink_of(game)->last;
}

/* Leaves the server with no ship or all five, and no shot that waits. */
static void settle_moves(struct bot_game *game)
{
    remote_game_ask(game->remote, text_of("STATUS"));
    struct text status = uplink_reply(uplink_of(game));
    struct text unplaced = answer_value(status, "unplaced");
    struct cell pending;
    game->fleet_is_fixed = !text_is(unplaced, "A,B,F,S,M");
    if (still_runs(game) && cell_parse_alone(answer_value(status, "pending"), &pending)) {
        char line[sizeof "FIRE A10"];
        snprintf(line, sizeof line, "FIRE %s", cell_name(pending).text);
        remote_game_fire(game->remote, text_of(line), true);
    } else if (still_runs(game) && game->fleet_is_fixed && !text_is(unplaced, "-")) {
        remote_game_ask(game->remote, text_of("PLACE random"));
    }
}

static void learn_rounds(struct bot_game *game)
{
    remote_game_ask(game->remote, text_of("HISTORY"));
    for (struct text rows = buffer_text(&uplink_of(game)->rows); rows.length > 0;)
        retelling_add(&game->retelling, text_take_line(&rows));
    game->is_retold = game->retelling.count > 0;
}

static void reply_as_new(const struct bot_game *game)
{
    bool places =
        opened_with(game, "game", "battleship") && !opened_with(game, "opponent", "practice");
    struct buffer *reply = empty_reply(game);
    for (struct text rest = buffer_text(&game->remote->opening); rest.length > 0;) {
        struct text word = text_take_word(&rest);
        if (places && text_starts_with(word, "state="))
            word = text_of("state=placing");
        if (places && text_starts_with(word, "unplaced="))
            word = text_of("unplaced=A,B,F,S,M");
        if (!text_starts_with(word, "resumed="))
            buffer_printf(reply, "%s%.*s", reply->length > 0 ? " " : "", TEXT_ARGUMENTS(word));
    }
}

bool bot_game_begin(struct bot_game *game, uint32_t alias, bool is_resumed)
{
    *game = (struct bot_game){.remote = game->remote, .alias = alias};
    if (is_resumed)
        settle_moves(game);
    if (is_resumed && still_runs(game) && opened_with(game, "game", "battleship"))
        learn_rounds(game);
    game->is_on = still_runs(game);
    if (game->is_on)
        reply_as_new(game);
    return game->is_on;
}

static void refuse(const struct bot_game *game, const struct refusal *why)
{
    uplink_set_reply(uplink_of(game), "ERR %s %s", error_name(why->code), why->sentence);
}

static void place_locally(struct bot_game *game, const struct command *command)
{
    struct refusal why;
    unsigned ships = 0;
    if (squares_are_none(game->retelling.told))
        ships = placed_reply_run(&game->fleet, command, game->alias, &why);
    else
        refusal_set(&why, ERR_ALREADY_PLACED, "ships cannot move after the first shot");
    if (ships == 0)
        refuse(game, &why);
    else
        placed_reply_add(empty_reply(game), &game->fleet, ships);
}

/* Few bots expect an ERR here, so one whose game has ended learns of that at its first shot. */
static void place(struct bot_game *game, const struct command *command, struct text line)
{
    bool goes_to_server = still_runs(game) && !game->fleet_is_fixed;
    if (goes_to_server && command->at_random && game->remote->shots == 0 &&
        opened_with(game, "game", "battleship") && !opened_with(game, "opponent", "practice"))
        remote_game_place_at_random(game->remote, fleet_unplaced(&game->fleet));
    else if (goes_to_server)
        remote_game_ask(game->remote, line);
    if (!goes_to_server || !still_runs(game))
        place_locally(game, command);
    else if (uplink_is_ok(uplink_of(game)))
        placed_reply_run(&game->fleet, command, game->alias, &(struct refusal){0});
}

static void reply_ended(const struct bot_game *game, struct cell target)
{
    const char *state = remote_game_state_word(game->remote);
    unsigned long long shots = game->remote->shots;
    if (opened_with(game, "game", "robots"))
        uplink_set_reply(uplink_of(game), "OK miss cell=%s state=%s shots=%llu active=0",
                         aim_at(target, &(int){0}, &(struct refusal){0}) ? cell_name(target).text
                                                                         : "-",
                         state, shots);
    else
        uplink_set_reply(uplink_of(game),
                         "OK forfeit cell=- ship=- enemy=none enemy_cell=- enemy_ship=- "
                         "state=%s shots=%llu",
                         state, shots);
}

static void fire_on_server(struct bot_game *game, struct cell target, struct text line)
{
    bool was_running = still_runs(game);
    if (was_running)
        remote_game_fire(game->remote, line, false);
    if (!was_running || (!still_runs(game) && !uplink_is_ok(uplink_of(game))))
        reply_ended(game, target);
}

/* The server refuses a shot that is off the board, or that this bot has fired before. */
static void fire(struct bot_game *game, struct cell target, struct text line)
{
    struct retelling *retelling = &game->retelling;
    int square = 0;
    bool is_retold = game->is_retold && still_runs(game) &&
                     aim_at(target, &square, &(struct refusal){0}) &&
                     !squares_has(retelling->told, square);
    if (!is_retold || retelling->rounds[square].number == 0) {
        fire_on_server(game, target, line);
        if (is_retold)
            retelling_add(retelling, uplink_reply(uplink_of(game)));
    }
    if (is_retold && retelling->rounds[square].number > 0)
        retelling_tell(retelling, square, remote_game_state_word(game->remote), empty_reply(game));
}

void bot_game_run(struct bot_game *game, const struct command *command, struct text line)
{
    if (game->is_on && command->verb == VERB_PLACE)
        place(game, command, line);
    else if (game->is_on && command->verb == VERB_FIRE)
        fire(game, command->target, line);
    else if (game->is_on && command->verb == VERB_RESIGN)
        remote_game_resign(game->remote);
    else
        remote_game_ask(game->remote, command->verb == VERB_HISTORY ? text_of("HISTORY") : line);
    struct text state = answer_value(uplink_reply(uplink_of(game)), "state");
    if (!still_runs(game) && text_is(state, remote_game_state_word(game->remote)))
        game->is_on = false;
}

void bot_game_add_reply(const struct bot_game *game, struct buffer *out)
{
    struct text rows = buffer_text(&uplink_of(game)->rows);
    struct text reply = uplink_reply(uplink_of(game));
    struct text id = answer_value(reply, "id");
    buffer_append(out, rows.start, rows.length);
    if (id.length > 0) {
        size_t before = (size_t)(id.start - reply.start);
        buffer_append(out, reply.start, before);
        buffer_add_number(out, game->alias);
        text_skip(&reply, before + id.length);
    }
    buffer_printf(out, "%.*s\n", TEXT_ARGUMENTS(reply));
}
