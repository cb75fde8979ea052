/* The commands of the core, and which game each connection holds. Each judge_ function returns the
 * code of the ERR that is due, in the order of the core's table, or else says what OK is wanted. */
#include "clients/conform/judging.h"

#include "protocol/games/rng.h"

#include <inttypes.h>
#include <strings.h>

/* What a game showed after certain moves, which any game with the same history must show too. */
struct lesson {
    uint64_t history;
    struct text wanted;
    struct field field;
};

/* These stand in a history beside the cells that were fired at. */
enum { MOVE_REVEAL = SEA_CELLS, MOVE_RANDOM, MOVE_PLACE };

struct hearing {
    struct core_referee *referee;
    struct exchange *exchange;
    struct refereed_game *game; /* or NULL */
    struct text arguments, reply;
    int label;
};

struct refereed_game *core_referee_held(const struct core_referee *referee, int link)
{
    int held = referee->held[link];
    return held > 0 ? &ITEMS(struct refereed_game, referee->games)[held - 1] : NULL;
}

struct refereed_game *core_referee_labelled(const struct core_referee *referee, int label)
{
    struct refereed_game *games = ITEMS(struct refereed_game, referee->games);
    for (int i = ITEM_COUNT(struct refereed_game, referee->games) - 1; i >= 0; i--)
        if (games[i].label == label)
            return &games[i];
    return NULL;
}

void core_referee_free(struct core_referee *referee)
{
    buffer_free(&referee->games);
    buffer_free(&referee->lessons);
}

/* ---- The same seed and the same moves give the same game ---- */

static uint64_t history_after(uint64_t history, int move)
{
    return siphash(history, 0, (uint64_t)move);
}

static const struct lesson *lesson_for(const struct core_referee *referee, uint64_t history)
{
    const struct lesson *lessons = ITEMS(struct lesson, referee->lessons);
    for (int i = ITEM_COUNT(struct lesson, referee->lessons) - 1; i >= 0; i--)
        if (lessons[i].history == history)
            return &lessons[i];
    return NULL;
}

/* Call this when all that is wanted has been said. */
static void hold_to_history(struct hearing *hearing, uint64_t history)
{
    struct exchange *exchange = hearing->exchange;
    const struct lesson *earlier_one = lesson_for(hearing->referee, history);
    struct lesson lesson = {history, buffer_text(&exchange->wanted), hearing->game->field};
    exchange_compare(exchange);
    if (!earlier_one)
        items_add(&hearing->referee->lessons, &lesson, sizeof lesson);
    else if (exchange->fault[0] == '\0' && !texts_equal(earlier_one->wanted, lesson.wanted)) {
        exchange->wanted.length = 0;
        buffer_append(&exchange->wanted, earlier_one->wanted.start, earlier_one->wanted.length);
        exchange_fault(exchange, "the same seed and the same moves gave another game");
        hearing->referee->went_by_luck = true;
    }
}

/* If REVEAL has shown this very position in an earlier game, every robot's square is known. */
static void recall_field(const struct core_referee *referee, struct refereed_game *game)
{
    const struct lesson *lesson = lesson_for(referee, history_after(game->history, MOVE_REVEAL));
    if (lesson)
        game->field = lesson->field;
}

static void find_origin(struct hearing *hearing, struct refereed_game *game)
{
    struct core_referee *referee = hearing->referee;
    const struct refereed_game *games = ITEMS(struct refereed_game, referee->games);
    int count = ITEM_COUNT(struct refereed_game, referee->games);
    game->origin = count;
    for (int i = 0; i < count; i++) {
        if (texts_equal(games[i].id, game->id)) {
            if (referee->minds_ids)
                exchange_fault(hearing->exchange, "two games have the same id");
            else /* A transcript would have one name for both ids. */
                referee->went_by_luck = true;
        }
        if (!game->has_seed || !games[i].has_seed || games[i].seed != game->seed ||
            games[i].is_robots != game->is_robots || games[i].config_number != game->config_number)
            continue;
        game->origin = games[i].origin;
        if (games[i].sea.knows_fleet) {
            memcpy(game->sea.enemy.fleet.ship, games[i].sea.enemy.fleet.ship, SEA_CELLS);
            game->sea.knows_fleet = true;
        }
    }
    game->history = history_after(0, game->origin);
    recall_field(referee, game);
}

/* ---- Commands ---- */

static const char *judge_mode(struct hearing *hearing)
{
    bool script = text_is(hearing->arguments, "script");
    if (!script && !text_is(hearing->arguments, "human"))
        return "syntax";
    hearing->referee->in_script_mode[hearing->exchange->link] = script;
    exchange_want(hearing->exchange, "OK mode mode=%s\n", script ? "script" : "human");
    return NULL;
}

static void begin_game(struct hearing *hearing, struct refereed_game *game)
{
    struct core_referee *referee = hearing->referee;
    struct exchange *exchange = hearing->exchange;
    const char *kind = game->is_robots ? "robots" : "battleship";
    game->id = line_value(hearing->reply, "id");
    game->opponent = line_value(hearing->reply, "opponent");
    exchange_want(exchange, "OK new game=%s id=* %s\n", kind,
                  game->is_robots ? "state=playing active=5"
                                  : "state=placing opponent=* unplaced=A,B,F,S,M");
    if (text_starts_with(hearing->reply, "ERR")) {
        exchange_fault(exchange, "NEW %s was refused with ERR %s", kind,
                       text_quote(answer_word(hearing->reply)).text);
        return;
    }
    exchange_compare(exchange);
    for (size_t i = 0; i < game->id.length; i++)
        if (!ascii_is_digit(game->id.start[i]) &&
            (game->id.start[i] < 'a' || game->id.start[i] > 'z'))
            exchange->slip = "an id does not match [a-z0-9]+";
    if (!game->is_robots && referee->config_number > 0) {
        game->config_number = referee->config_number;
        game->sea.enemy = referee->config;
        game->sea.knows_fleet = game->sea.knows_shots = true;
    }
    find_origin(hearing, game);
    if (hearing->game)
        hearing->game->is_gone = true;
    items_add(&referee->games, game, sizeof *game);
    referee->held[exchange->link] = ITEM_COUNT(struct refereed_game, referee->games);
}

static const char *judge_new(struct hearing *hearing)
{
    struct text rest = hearing->arguments, kind = text_take_word(&rest);
    struct refereed_game game = {
        .label = hearing->label, .is_robots = text_is(kind, "robots"), .field = field_start()};
    while (rest.length > 0) {
        struct text option = text_take_word(&rest);
        if (text_is(option, "config=sent"))
            continue;
        if (!text_is(text_take_until(&option, '='), "seed") || !text_to_number(option, &game.seed))
            return "syntax";
        game.has_seed = true;
    }
    if (kind.length == 0)
        return "syntax";
    if (!game.is_robots && !text_is(kind, "battleship"))
        return "unknown-game";
    if (!game.is_robots && hearing->referee->config_number > 0 &&
        !hearing->referee->config.is_sound)
        return "bad-config";
    begin_game(hearing, &game);
    return NULL;
}

static const char *judge_place(struct hearing *hearing)
{
    struct refereed_game *game = hearing->game;
    struct berth berth;
    bool at_random = text_is(hearing->arguments, "random");
    if (!at_random && !berth_read(hearing->arguments, &berth))
        return "syntax";
    if (!game)
        return "no-game";
    if (game->is_robots)
        return "wrong-game";
    if (game->end)
        return "game-over";
    if (game->sea.shots > 0)
        return "already-placed";
    if (at_random) {
        hearing->exchange->luck = "cells";
        sea_place_at_random(&game->sea, hearing->exchange);
        game->history = history_after(game->history, MOVE_RANDOM);
        hold_to_history(hearing, game->history);
        return NULL;
    }
    hearing->referee->went_by_luck |= game->sea.placed_at_random;
    const char *refusal = waters_place(&game->sea.own, &berth);
    if (refusal)
        return refusal;
    for (size_t i = 0; i < hearing->arguments.length; i++)
        game->history =
            history_after(game->history, MOVE_PLACE + (unsigned char)hearing->arguments.start[i]);
    sea_want_placed(&game->sea, (char[]){berth.ship, '\0'}, hearing->exchange);
    return NULL;
}

static void fire_at_robots(struct hearing *hearing, int square)
{
    struct refereed_game *game = hearing->game;
    struct exchange *exchange = hearing->exchange;
    exchange->luck = "word state active";
    if (!text_starts_with(hearing->reply, "OK")) {
        exchange_want(exchange, "OK * cell=%s ...\n", field_cell_name(square).text);
        return;
    }
    if (!field_shoot(&game->field, square, answer_word(hearing->reply))) {
        field_want_possible(&game->field, square, exchange);
        exchange_fault(exchange, "FIRE got OK %s, which the seed and the shots so far rule out",
                       text_quote(answer_word(hearing->reply)).text);
        return;
    }
    game->end = game->field.active == 0 ? "won" : NULL;
    exchange_want(exchange, "OK %s cell=%s state=%s shots=%d active=%d\n", game->field.last,
                  field_cell_name(square).text, game->end ? game->end : "playing",
                  ++game->robot_shots, game->field.active);
}

static const char *judge_fire(struct hearing *hearing)
{
    struct refereed_game *game = hearing->game;
    struct location at;
    if (!word_to_cell(hearing->arguments, &at))
        return "syntax";
    if (!game)
        return "no-game";
    if (game->end)
        return "game-over";
    if (!game->is_robots && !sea_is_ready(&game->sea))
        return "not-ready";
    int side = game->is_robots ? FIELD_SIDE : SEA_SIDE;
    if (at.row < 0 || at.row >= side || at.column < 0 || at.column >= side)
        return "off-board";
    int cell = at.row * side + at.column;
    if (game->is_robots)
        fire_at_robots(hearing, cell);
    else if (game->sea.enemy.fleet.shot[cell])
        return "already-fired";
    else {
        if (!game->sea.knows_shots || game->sea.placed_at_random)
            hearing->exchange->luck = "word ship enemy enemy_cell enemy_ship state";
        game->end = sea_fire(&game->sea, cell, hearing->exchange);
    }
    hearing->referee->went_by_luck |= game->end && hearing->exchange->luck;
    game->history = history_after(game->history, cell);
    hold_to_history(hearing, game->history);
    recall_field(hearing->referee, game);
    return NULL;
}

static void want_status(struct exchange *exchange, const char *word,
                        const struct refereed_game *game)
{
    const char *state = game->is_robots || sea_is_ready(&game->sea) ? "playing" : "placing";
    exchange_want(exchange, "OK %s game=%s id=%.*s state=%s", word,
                  game->is_robots ? "robots" : "battleship", (int)game->id.length, game->id.start,
                  game->end ? game->end : state);
    if (game->is_robots) {
        exchange_want(exchange, " shots=%d active=%d last=%s\n", game->robot_shots,
                      game->field.active, game->field.last);
        exchange->luck = game->robot_shots > 0 ? "active last" : NULL;
        return;
    }
    exchange_want(exchange, " opponent=%.*s", (int)game->opponent.length, game->opponent.start);
    sea_want_status(&game->sea, exchange);
    exchange_want(exchange, "\n");
    if (game->sea.shots > 0 && (!game->sea.knows_shots || game->sea.placed_at_random))
        exchange->luck = "opponent enemy_shots afloat enemy_afloat sank last last_enemy "
                         "last_enemy_cell own target";
    else
        exchange->luck = game->sea.placed_at_random ? "opponent own" : "opponent";
}

static const char *judge_status(struct hearing *hearing)
{
    if (!hearing->game)
        return "no-game";
    want_status(hearing->exchange, "status", hearing->game);
    return NULL;
}

static const char *judge_resign(struct hearing *hearing)
{
    if (!hearing->game)
        return "no-game";
    if (hearing->game->end)
        return "game-over";
    hearing->game->end = "lost";
    exchange_want(hearing->exchange, "OK resigned state=lost\n");
    return NULL;
}

static const char *judge_reveal(struct hearing *hearing)
{
    struct refereed_game *game = hearing->game;
    struct exchange *exchange = hearing->exchange;
    if (!game)
        return "no-game";
    if (!game->end)
        return "hidden";
    if (game->is_robots) {
        exchange->luck =
            game->has_seed ? "cell protected terminated" : "cell protected terminated seed";
        field_reveal(&game->field, exchange);
    } else {
        if (game->sea.knows_shots)
            exchange->luck = game->has_seed ? NULL : "seed";
        else
            exchange->luck = game->has_seed ? "cells" : "cells seed";
        sea_reveal(&game->sea, exchange);
    }
    if (!game->has_seed)
        game->has_seed = text_to_number(line_value(hearing->reply, "seed"), &game->seed);
    if (game->has_seed)
        exchange_want(exchange, "OK revealed seed=%" PRIu64 "\n", game->seed);
    else
        exchange_want(exchange, "OK revealed seed=N\n");
    hold_to_history(hearing, history_after(game->history, MOVE_REVEAL));
    return NULL;
}

static const char *judge_resume(struct hearing *hearing)
{
    struct core_referee *referee = hearing->referee;
    struct text rest = hearing->arguments, id = text_take_word(&rest);
    if (id.length == 0 || rest.length > 0)
        return "syntax";
    const struct refereed_game *games = ITEMS(struct refereed_game, referee->games);
    for (int i = 0; i < ITEM_COUNT(struct refereed_game, referee->games); i++) {
        if (games[i].is_gone || games[i].id.length != id.length ||
            strncasecmp(games[i].id.start, id.start, id.length) != 0)
            continue;
        for (int link = 0; link < LINKS; link++)
            if (referee->held[link] == i + 1)
                referee->held[link] = 0;
        referee->held[hearing->exchange->link] = i + 1;
        want_status(hearing->exchange, "resumed", &games[i]);
        return NULL;
    }
    return "unknown-id";
}

static const char *judge_quit(struct hearing *hearing)
{
    exchange_want(hearing->exchange, "OK bye\n");
    return NULL;
}

static const char *judge_command(struct hearing *hearing)
{
    static const struct {
        const char *verb;
        const char *(*judge)(struct hearing *hearing);
        bool has_arguments;
    } commands[] = {
        {"MODE", judge_mode, true},      {"NEW", judge_new, true},
        {"PLACE", judge_place, true},    {"FIRE", judge_fire, true},
        {"STATUS", judge_status, false}, {"RESIGN", judge_resign, false},
        {"REVEAL", judge_reveal, false}, {"RESUME", judge_resume, true},
        {"QUIT", judge_quit, false},
    };
    struct text line = buffer_text(&hearing->exchange->sent);
    if (line.length > LONGEST_COMMAND)
        return "too-long";
    hearing->arguments = text_without_comment(line);
    struct text verb = text_take_word(&hearing->arguments);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (text_is(verb, commands[i].verb))
            return commands[i].has_arguments || hearing->arguments.length == 0
                       ? commands[i].judge(hearing)
                       : "syntax";
    return "unknown-command";
}

void core_referee_judge(struct core_referee *referee, struct exchange *exchange, int label)
{
    struct hearing hearing = {.referee = referee,
                              .exchange = exchange,
                              .game = core_referee_held(referee, exchange->link),
                              .reply = last_line(buffer_text(&exchange->got)),
                              .label = label};
    const char *code = judge_command(&hearing);
    if (code)
        exchange_want(exchange, "ERR %s ...\n", code);
    exchange_compare(exchange);
}
