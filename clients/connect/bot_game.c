#include "clients/connect/bot_game.h"

#include "clients/connect/placed_reply.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/wire/wire.h"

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

static const struct rules *rules_of(const struct bot_game *game)
{
    return &game->remote->rules;
}

/* `list` is the value of `pending`. */
static void settle_shots(struct bot_game *game, struct text list)
{
    struct buffer line = {0};
    buffer_add(&line, "FIRE");
    while (list.length > 0) {
        struct text cell = text_take_until(&list, ',');
        buffer_printf(&line, " %.*s", TEXT_ARGUMENTS(cell));
    }
    remote_game_fire(game->remote, buffer_text(&line), true);
    buffer_free(&line);
}

/* Leaves the server with no ship or all of them, and no shot that waits. */
static void settle_moves(struct bot_game *game)
{
    remote_game_ask(game->remote, text_of("STATUS"));
    struct text status = uplink_reply(uplink_of(game));
    struct text unplaced = answer_value(status, "unplaced");
    struct text pending = answer_value(status, "pending");
    bool is_whole = text_is(unplaced, "-");
    game->fleet_is_fixed = is_whole || (int)(unplaced.length + 1) / 2 != rules_of(game)->ship_count;
    if (still_runs(game) && pending.length > 0 && !text_is(pending, "-")) {
        settle_shots(game, pending);
    } else if (still_runs(game) && game->fleet_is_fixed && !is_whole) {
        remote_game_ask(game->remote, text_of("PLACE random"));
        if (uplink_refused(uplink_of(game), ERR_NO_ROOM))
            remote_game_ask(game->remote, text_of("PLACE random all"));
    }
}

static void learn_rows(struct bot_game *game)
{
    for (struct text rows = buffer_text(&uplink_of(game)->rows); rows.length > 0;)
        retelling_add(&game->retelling, text_take_line(&rows));
}

static void learn_rounds(struct bot_game *game)
{
    remote_game_ask(game->remote, text_of("HISTORY"));
    learn_rows(game);
    game->is_retold = game->retelling.count > 0;
}

static void reply_as_new(const struct bot_game *game)
{
    bool places =
        opened_with(game, "game", "battleship") && !opened_with(game, "opponent", "practice");
    struct buffer *reply = empty_reply(game);
    for (struct text rest = buffer_text(&game->remote->opening); rest.length > 0;) {
        struct text word = text_take_word(&rest);
        if (places && text_starts_with(word, "state=")) {
            buffer_add(reply, " state=placing");
        } else if (places && text_starts_with(word, "unplaced=")) {
            buffer_add(reply, " unplaced=");
            placed_reply_add_letters(reply, rules_of(game), rules_all_ships(rules_of(game)));
        } else if (text_starts_with(word, "due=")) {
            buffer_printf(reply, " due=%d", game->remote->due);
        } else if (!text_starts_with(word, "resumed=")) {
            buffer_printf(reply, "%s%.*s", reply->length > 0 ? " " : "", TEXT_ARGUMENTS(word));
        }
    }
}

bool bot_game_begin(struct bot_game *game, uint32_t alias, bool is_resumed)
{
    retelling_free(&game->retelling);
    *game = (struct bot_game){
        .remote = game->remote, .alias = alias, .retelling.rules = rules_of(game)};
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
    if (game->retelling.told_count == 0)
        ships = placed_reply_run(rules_of(game), &game->fleet, command, game->alias, &why);
    else
        refusal_set(&why, ERR_ALREADY_PLACED, "ships cannot move after the first shot");
    if (ships == 0)
        refuse(game, &why);
    else
        placed_reply_add(empty_reply(game), rules_of(game), &game->fleet, ships, game->remote->due);
}

/* Few bots expect an ERR here, so one whose game has ended learns of that at its first shot. */
static void place(struct bot_game *game, const struct command *command, struct text line)
{
    bool goes_to_server = still_runs(game) && !game->fleet_is_fixed;
    if (goes_to_server && command->at_random && !command->afresh && game->remote->shots == 0 &&
        opened_with(game, "game", "battleship") && !opened_with(game, "opponent", "practice"))
        remote_game_place_at_random(game->remote, fleet_unplaced(rules_of(game), &game->fleet));
    else if (goes_to_server)
        remote_game_ask(game->remote, line);
    if (!goes_to_server || !still_runs(game))
        place_locally(game, command);
    else if (uplink_is_ok(uplink_of(game)))
        placed_reply_run(rules_of(game), &game->fleet, command, game->alias, &(struct refusal){0});
}

static void reply_ended(const struct bot_game *game, struct location target)
{
    struct fired_standing standing = remote_game_standing(game->remote);
    if (opened_with(game, "game", "robots"))
        uplink_set_reply(uplink_of(game), "OK miss cell=%s state=%s shots=%llu active=0",
                         rules_have(rules_of(game), target) ? cell_name(target).text : "-",
                         standing.state, (unsigned long long)standing.shots);
    else
        fired_reply_set(uplink_of(game), rules_of(game), text_of(""), standing);
}

static void fire_on_server(struct bot_game *game, struct location target, struct text line)
{
    bool was_running = still_runs(game);
    if (was_running)
        remote_game_fire(game->remote, line, false);
    if (!was_running || (!still_runs(game) && !uplink_is_ok(uplink_of(game))))
        reply_ended(game, target);
}

/* False if this bot may not fire so, in which case the server refuses it too. */
static bool find_squares(const struct bot_game *game, const struct command *command, int *squares)
{
    struct squares taken = game->retelling.told;
    for (int i = 0; i < command->targets.count; i++) {
        if (!aim_at(rules_of(game), command->targets.cells[i], &squares[i], &(struct refusal){0}) ||
            squares_has(&taken, squares[i]))
            return false;
        squares_add(&taken, squares[i]);
    }
    return command->targets.count == (rules_of(game)->turn == TURN_SALVO ? game->remote->due : 1);
}

/* The FIRE for those of the squares that are not known yet; empty if all are. A salvo has to be
 * whole, so the board's first untried squares make it up. */
static void add_real_shots(const struct bot_game *game, const int *squares, int count,
                           struct buffer *line)
{
    const struct rules *rules = rules_of(game);
    struct squares chosen = {0};
    int added = 0;
    for (int i = 0; added < count && i < count + (added > 0 ? rules_squares(rules) : 0); i++) {
        int square = i < count ? squares[i] : rules_square_numbered(rules, i - count);
        if (retelling_knows(&game->retelling, square) || squares_has(&chosen, square))
            continue;
        squares_add(&chosen, square);
        buffer_printf(line, "%s %s", added++ == 0 ? "FIRE" : "", square_name(square).text);
    }
}

/* `last` is the reply to the real salvo, if there was one. */
static void tell(struct bot_game *game, const int *squares, int count, struct text last)
{
    struct buffer rows = {0};
    for (int i = 0; i < count; i++)
        retelling_tell(&game->retelling, squares[i],
                       rules_of(game)->turn == TURN_SALVO ? &last : NULL, &rows);
    struct fired_standing standing = remote_game_standing(game->remote);
    standing.shots = (uint64_t)game->retelling.told_count;
    fired_reply_set(uplink_of(game), rules_of(game), buffer_text(&rows), standing);
    buffer_free(&rows);
}

static void fire_retold(struct bot_game *game, const struct command *command, const int *squares)
{
    struct buffer line = {0};
    struct text last = text_of("");
    add_real_shots(game, squares, command->targets.count, &line);
    if (line.length > 0) {
        fire_on_server(game, command->targets.cells[0], buffer_text(&line));
        last = uplink_reply(uplink_of(game));
        learn_rows(game);
        retelling_add(&game->retelling, last);
    }
    buffer_free(&line);
    for (int i = 0; i < command->targets.count; i++) {
        if (!retelling_knows(&game->retelling, squares[i]))
            return;
    }
    tell(game, squares, command->targets.count, last);
}

static void fire(struct bot_game *game, const struct command *command, struct text line)
{
    int squares[LARGEST_SALVO] = {0};
    if (game->is_retold && still_runs(game) && find_squares(game, command, squares))
        fire_retold(game, command, squares);
    else
        fire_on_server(game, command->targets.cells[0], line);
}

void bot_game_run(struct bot_game *game, const struct command *command, struct text line)
{
    if (game->is_on && command_is(command, "PLACE"))
        place(game, command, line);
    else if (game->is_on && command_is(command, "FIRE"))
        fire(game, command, line);
    else if (game->is_on && command_is(command, "RESIGN"))
        remote_game_resign(game->remote);
    else
        remote_game_ask(game->remote, command_is(command, "HISTORY") ? text_of("HISTORY") : line);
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
