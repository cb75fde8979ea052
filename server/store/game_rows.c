#include "server/store/game_rows.h"

#include "server/store/columns.h"
#include "server/store/sql.h"

#include <inttypes.h>

#define COLUMNS                                                                                    \
    "number, id, game, seed, draws, name, ranked, called_off, verdict, robots, robot_shots, "      \
    "robot_last, opponent, script, fleet, enemy_fleet, shots, enemy_shots, room, enemy_name, "     \
    "rival, is_first, pending"

// clang-format off
enum {
    NUMBER, ID, GAME, SEED, DRAWS, NAME, RANKED, CALLED_OFF, VERDICT, ROBOTS, ROBOT_SHOTS,
    ROBOT_LAST, OPPONENT, SCRIPT, FLEET, ENEMY_FLEET, SHOTS, ENEMY_SHOTS, ROOM, ENEMY_NAME,
    RIVAL, IS_FIRST, PENDING
};
// clang-format on

/* The file has words, so that it does not depend on the numbers of any enum. */
static const char *const endings[] = {
    [ENDING_NONE] = "", [ENDING_RESIGNED] = "resigned", [ENDING_TIMEOUT] = "timeout"};
static const char *const verdicts[] = {
    [STATE_WON] = "won", [STATE_LOST] = "lost", [STATE_DRAW] = "draw"};
static const char *const outcomes[] = {[ROBOT_NO_SHOT] = "",
                                       [ROBOT_MISS] = "miss",
                                       [ROBOT_JUMPED] = "jumped",
                                       [ROBOT_TERMINATED] = "terminated",
                                       [ROBOT_COLLIDED] = "collided"};

/* What is bound must last until the statement has run. */
struct encoded {
    struct column fleets[2];
    struct column shots[2];
};

static void set_number(sqlite3_stmt *save, int column, int64_t number)
{
    sqlite3_bind_int64(save, column + 1, number);
}

static void set_text(sqlite3_stmt *save, int column, struct text text)
{
    if (text.length > 0)
        sqlite3_bind_text(save, column + 1, text.start, (int)text.length, SQLITE_STATIC);
}

static void set_blob(sqlite3_stmt *save, int column, struct text bytes)
{
    sqlite3_bind_blob(save, column + 1, bytes.start, (int)bytes.length, SQLITE_STATIC);
}

static struct text text_in(const struct column *column)
{
    return (struct text){column->bytes, column->length};
}

static void bind_robots(sqlite3_stmt *save, const struct robot_world *world, struct column *robots)
{
    write_robots(robots, world->robots);
    set_text(save, GAME, text_of("robots"));
    set_text(save, ROBOTS, text_in(robots));
    set_number(save, ROBOT_SHOTS, (int64_t)world->shots);
    set_text(save, ROBOT_LAST, text_of(outcomes[world->last]));
    if (world->resigned) {
        set_text(save, CALLED_OFF, text_of(endings[ENDING_RESIGNED]));
        set_text(save, VERDICT, text_of(verdicts[STATE_LOST]));
    }
}

static void bind_battleship(sqlite3_stmt *save, const struct game_row *row, struct encoded *encoded)
{
    const struct battleship *game = row->battleship;
    write_fleet(&encoded->fleets[0], &game->own.fleet);
    write_fleet(&encoded->fleets[1], &game->target.fleet);
    write_shots(&encoded->shots[0], &game->target);
    write_shots(&encoded->shots[1], &game->own);
    set_text(save, GAME, text_of("battleship"));
    set_text(save, OPPONENT, row->opponent);
    set_text(save, FLEET, text_in(&encoded->fleets[0]));
    set_text(save, ENEMY_FLEET, text_in(&encoded->fleets[1]));
    set_blob(save, SHOTS, text_in(&encoded->shots[0]));
    set_blob(save, ENEMY_SHOTS, text_in(&encoded->shots[1]));
    if (row->scripted)
        set_blob(save, SCRIPT, row->script);
    if (game->called_off) {
        set_text(save, CALLED_OFF, text_of(endings[game->called_off]));
        set_text(save, VERDICT, text_of(verdicts[game->verdict]));
    }
}

static void bind_seat(sqlite3_stmt *save, const struct game_row *row)
{
    set_text(save, ROOM, row->room);
    set_text(save, ENEMY_NAME, row->enemy);
    set_text(save, RIVAL, row->rival);
    set_number(save, IS_FIRST, row->is_first);
    if (row->pending != NO_SQUARE)
        set_number(save, PENDING, row->pending);
}

bool store_save_game(struct store *store, const struct game_row *row)
{
    sqlite3_stmt *save = sql_statement(store, SQL_SAVE_GAME,
                                       "REPLACE INTO games (" COLUMNS
                                       ") VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)");
    struct encoded encoded;
    set_number(save, NUMBER, row->number);
    set_text(save, ID, row->id);
    set_number(save, SEED, (int64_t)row->rng.seed);
    set_number(save, DRAWS, row->rng.drawn);
    set_text(save, NAME, row->player);
    set_number(save, RANKED, row->ranked);
    if (row->robots)
        bind_robots(save, row->robots, &encoded.fleets[0]);
    else
        bind_battleship(save, row, &encoded);
    if (row->room.length > 0)
        bind_seat(save, row);
    return sql_run(store, save);
}

bool store_delete_game(struct store *store, int64_t number)
{
    sqlite3_stmt *delete =
        sql_statement(store, SQL_DELETE_GAME, "DELETE FROM games WHERE number = ?");
    sqlite3_bind_int64(delete, 1, number);
    return sql_run(store, delete);
}

/* The place of a column's word among `words`, or -1. */
static int find_word(sqlite3_stmt *load, int column, const char *const *words, size_t count)
{
    struct text word = sql_column(load, column);
    for (size_t i = 0; i < count; i++) {
        if (words[i] && text_is(word, words[i]))
            return (int)i;
    }
    return -1;
}

static bool load_robots(sqlite3_stmt *load, struct robot_world *world)
{
    int last = find_word(load, ROBOT_LAST, outcomes, COUNT_OF(outcomes));
    *world = (struct robot_world){.shots = (uint64_t)sqlite3_column_int64(load, ROBOT_SHOTS),
                                  .last = last < 0 ? ROBOT_NO_SHOT : (enum robot_outcome)last,
                                  .resigned = sql_column(load, CALLED_OFF).length > 0};
    return last >= 0 && read_robots(sql_column(load, ROBOTS), world->robots);
}

static bool load_battleship(sqlite3_stmt *load, struct battleship *game)
{
    *game = (struct battleship){.practice = text_is(sql_column(load, OPPONENT), "practice")};
    int ending = find_word(load, CALLED_OFF, endings, COUNT_OF(endings));
    int verdict = find_word(load, VERDICT, verdicts, COUNT_OF(verdicts));
    if (ending < 0 || (ending != ENDING_NONE) != (verdict >= 0) ||
        !read_fleet(sql_column(load, FLEET), &game->own.fleet) ||
        !read_fleet(sql_column(load, ENEMY_FLEET), &game->target.fleet) ||
        !read_shots(sql_column(load, SHOTS), &game->target) ||
        !read_shots(sql_column(load, ENEMY_SHOTS), &game->own))
        return false;
    if (ending != ENDING_NONE)
        battleship_call_off(game, (enum game_state)verdict, (enum ending)ending);
    if (game->own.shot_count < game->target.shot_count) /* the enemy has stopped firing */
        game->own.last = (struct shot){SHOT_NONE, 0, 0};
    return squares_count(game->target.fired) == game->target.shot_count &&
           game->own.shot_count <= game->target.shot_count;
}

static struct game_row load_common(sqlite3_stmt *load)
{
    bool has_pending = sqlite3_column_type(load, PENDING) != SQLITE_NULL;
    bool scripted = sqlite3_column_type(load, SCRIPT) != SQLITE_NULL;
    return (struct game_row){
        .number = sqlite3_column_int64(load, NUMBER),
        .id = sql_column(load, ID),
        .rng = {.seed = (uint64_t)sqlite3_column_int64(load, SEED),
                .drawn = (uint32_t)sqlite3_column_int64(load, DRAWS)},
        .player = sql_column(load, NAME),
        .ranked = sqlite3_column_int(load, RANKED),
        .opponent = sql_column(load, OPPONENT),
        .scripted = scripted,
        .script = sql_column(load, SCRIPT),
        .room = sql_column(load, ROOM),
        .enemy = sql_column(load, ENEMY_NAME),
        .rival = sql_column(load, RIVAL),
        .is_first = sqlite3_column_int(load, IS_FIRST),
        .pending = has_pending ? sqlite3_column_int(load, PENDING) : NO_SQUARE,
    };
}

static bool load_game(sqlite3_stmt *load, bool (*take)(void *, const struct game_row *),
                      void *context)
{
    struct game_row row = load_common(load);
    struct robot_world robots;
    struct battleship battleship;
    if (text_is(sql_column(load, GAME), "robots") && load_robots(load, &robots))
        row.robots = &robots;
    else if (text_is(sql_column(load, GAME), "battleship") && load_battleship(load, &battleship))
        row.battleship = &battleship;
    else
        return false;
    row.rng.stream = row.robots ? STREAM_ROBOTS : STREAM_OWN_FLEET;
    return are_squares(row.script) && row.pending >= NO_SQUARE && row.pending < BOARD_SQUARES &&
           take(context, &row);
}

bool store_load_games(struct store *store, bool (*take)(void *context, const struct game_row *row),
                      void *context)
{
    sqlite3_stmt *load =
        sql_statement(store, SQL_LOAD_GAMES, "SELECT " COLUMNS " FROM games ORDER BY number");
    int status = sqlite3_step(load);
    while (status == SQLITE_ROW && load_game(load, take, context))
        status = sqlite3_step(load);
    if (status == SQLITE_ROW)
        store_fail(store,
                   "game number %" PRId64 " in it is damaged; restore a backup, or delete that row",
                   (int64_t)sqlite3_column_int64(load, NUMBER));
    return sql_finish(store, load, status) && status == SQLITE_DONE;
}
