#include "server/session/game_row.h"

#include "server/session/games.h"
#include "server/session/match.h"

#include <err.h>

struct game_row game_row_of(const struct game *game)
{
    struct game_row row = {.number = game->filing->number,
                           .id = {game->id.text, ID_LENGTH},
                           .rng = game->rng,
                           .player = text_of(game->player.text),
                           .ranked = game->ranked};
    if (game->kind == KIND_ROBOTS) {
        row.robots = &game->robots;
        return row;
    }
    const struct opponent *opponent = game->opponent;
    row.battleship = &game->battleship;
    row.opponent = text_of(opponent->name.text);
    row.scripted = opponent->kind == OPPONENT_SCRIPT;
    row.script = (struct text){(const char *)opponent->script.squares, opponent->script.count};
    if (game->seat) {
        row.room = text_of(game->seat->room.text);
        row.enemy = text_of(game->seat->enemy.text);
        row.rival = text_of(game->seat->rival ? game->seat->rival->id.text : "");
        row.is_first = game->seat->is_first;
        row.pending = game->seat->pending;
    }
    return row;
}

struct restoration {
    struct referee *referee;
    struct opponent *last_script; /* games that follow each other mostly share theirs */
    int unpaired;                 /* sides of matches whose rivals have not come yet */
};

static bool to_optional_name(struct text text, struct name *name)
{
    *name = (struct name){{0}};
    return text.length == 0 || text_to_name(text, name);
}

static struct opponent *restore_script(struct restoration *restoration, const struct name *name,
                                       struct text squares)
{
    struct shot_list script = {.count = (uint8_t)squares.length};
    memcpy(script.squares, squares.start, squares.length);
    const struct opponent *last = restoration->last_script;
    if (!last || strcmp(last->name.text, name->text) != 0 ||
        memcmp(&last->script, &script, sizeof script) != 0) {
        opponent_release(restoration->last_script);
        restoration->last_script = opponent_new(name, &script);
    }
    return restoration->last_script;
}

static bool restore_opponent(struct restoration *restoration, const struct game_row *row,
                             struct game *draft)
{
    struct name name;
    struct name enemy;
    struct opponent *opponent = NULL;
    if (row->room.length > 0) {
        if (!text_to_name(row->room, &name) || !to_optional_name(row->enemy, &enemy) ||
            !(draft->seat = seat_new(&name, &enemy)))
            return false;
        draft->seat->is_first = row->is_first;
        draft->seat->pending = row->pending;
        opponent = opponent_player();
    } else if (text_to_name(row->opponent, &name)) {
        opponent = row->scripted ? restore_script(restoration, &name, row->script)
                                 : opponent_find_built_in(&name);
    }
    draft->opponent = opponent ? opponent_share(opponent) : NULL;
    return opponent != NULL;
}

static bool is_half_a_match(const struct game *game)
{
    return game->seat && !game->seat->rival && !state_is_over(battleship_state(&game->battleship));
}

static bool pair_up(struct restoration *restoration, struct game *game, struct text rival_id)
{
    if (!is_half_a_match(game))
        return true;
    struct game *rival = games_find_any(restoration->referee, rival_id);
    restoration->unpaired += rival ? -1 : 1;
    if (!rival)
        return true;
    if (!is_half_a_match(rival) || rival->seat->is_first == game->seat->is_first)
        return false;
    match_join(restoration->referee, game, rival);
    return true;
}

static bool is_new_id(const struct referee *referee, struct text id)
{
    for (size_t i = 0; i < id.length; i++) {
        if (!ascii_is_digit(id.start[i]) && (id.start[i] < 'a' || id.start[i] > 'z'))
            return false;
    }
    return id.length == ID_LENGTH && !games_find_any(referee, id);
}

static bool restore_game(void *context, const struct game_row *row)
{
    struct restoration *restoration = context;
    struct game draft = {.kind = row->robots ? KIND_ROBOTS : KIND_BATTLESHIP,
                         .rng = row->rng,
                         .ranked = row->ranked};
    if (!is_new_id(restoration->referee, row->id) ||
        !to_optional_name(row->player, &draft.player) ||
        (row->battleship && !restore_opponent(restoration, row, &draft)))
        return false;
    memcpy(draft.id.text, row->id.start, ID_LENGTH);
    if (row->robots)
        draft.robots = *row->robots;
    if (row->battleship)
        draft.battleship = *row->battleship;
    struct game *game = games_restore(restoration->referee, &draft, row->number);
    return game && pair_up(restoration, game, row->rival);
}

bool games_restore_all(struct referee *referee)
{
    struct restoration restoration = {.referee = referee};
    bool loaded = store_load_games(referee->store, restore_game, &restoration);
    opponent_release(restoration.last_script);
    if (loaded && restoration.unpaired == 0 && store_accept(referee->store))
        return true;
    warnx("cannot use %s: %s", referee->settings.data_path,
          loaded && restoration.unpaired != 0
              ? "it is damaged (half of a match is missing); restore a backup"
              : store_problem(referee->store));
    return false;
}
