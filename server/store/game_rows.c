#include "server/store/game_rows.h"

#include "protocol/wire/words.h"

#include <inttypes.h>
#include <stdio.h>

/* The first two leave NULL for nothing. */
static void set_number(struct row *row, int column, uint64_t number)
{
    if (number != 0)
        row->values[column] = (struct value){VALUE_NUMBER, .number = (int64_t)number};
}

static void set_text(struct row *row, int column, struct text text)
{
    if (text.length > 0)
        row->values[column] = (struct value){VALUE_TEXT, .bytes = text};
}

static void set_blob(struct row *row, int column, const void *bytes, size_t length)
{
    row->values[column] = (struct value){VALUE_BLOB, .bytes = {bytes, length}};
}

static void fill_seats(struct row *row, const struct game *game)
{
    unsigned forgotten = 0;
    for (int side = 0; side < game_seat_count(game); side++) {
        const struct seat *seat = &game->seats[side];
        const struct rng *stream = &game->record.streams[side];
        set_text(row, of_seat(side, ID), text_of(seat->id.text));
        set_text(row, of_seat(side, NAME), text_of(seat->name.text));
        row->values[of_seat(side, SEED)] =
            (struct value){VALUE_NUMBER, .number = (int64_t)stream->seed};
        set_number(row, of_seat(side, DRAWS), stream->drawn);
        forgotten |= seat->forgotten ? side_bit(side) : 0;
    }
    set_number(row, FORGOTTEN, forgotten);
}

static void fill_room(struct row *row, const struct match *match, struct encoded *encoded)
{
    if (match->number != 0)
        snprintf(encoded->room, sizeof encoded->room, "%s/%" PRIu64, match->room.text,
                 match->number);
    set_text(row, ROOM, text_of(match->number != 0 ? encoded->room : match->room.text));
}

static void fill_ending(struct row *row, enum ending ending, unsigned at_fault)
{
    set_text(row, CALLED_OFF, text_of(ending_words[ending].text));
    set_number(row, AT_FAULT, at_fault);
}

static void fill_robots(struct row *row, const struct robot_world *world, struct column *snapshot)
{
    write_snapshot(snapshot, world);
    set_text(row, SNAPSHOT, column_text(snapshot));
    if (world->resigned)
        fill_ending(row, ENDING_RESIGNED, side_bit(FIRST_SIDE));
}

static void fill_battleship(struct row *row, const struct game *game, struct column *fleets)
{
    const struct battleship *battleship = &game->record.battleship;
    const struct shot_list *script = &game->opponent->config.shots;
    for (int side = 0; side < SIDE_COUNT; side++) {
        write_fleet(&fleets[side], &battleship->boards[side].fleet);
        set_text(row, of_seat(side, FLEET), column_text(&fleets[side]));
    }
    set_text(row, OPPONENT, text_of(game->opponent->name.text));
    if (game->opponent->kind == OPPONENT_SCRIPT) /* a rematch may need it; the archive does not */
        set_blob(row, SCRIPT, script->squares,
                 game->seats[FIRST_SIDE].forgotten ? 0 : script->count);
    fill_ending(row, battleship->called_off, battleship->at_fault);
}

void game_row_fill(struct row *row, struct encoded *encoded, int64_t number,
                   const struct game *game)
{
    const struct record *record = &game->record;
    encoded->moves.length = 0;
    add_moves(&encoded->moves, record->moves, record->move_count);
    *row = (struct row){.values[NUMBER] = {VALUE_NUMBER, .number = number}};
    set_text(row, GAME, text_of(kind_words[record->kind].text));
    set_number(row, RANKED, game->ranked);
    set_blob(row, MOVES, encoded->moves.bytes, encoded->moves.length);
    set_number(row, ROUNDS_LOST, record_rounds_lost(record));
    fill_seats(row, game);
    if (game->match)
        fill_room(row, game->match, encoded);
    if (record->kind == KIND_ROBOTS)
        fill_robots(row, &record->robots, encoded->boards);
    else
        fill_battleship(row, game, encoded->boards);
}

static uint64_t number_in(sqlite3_stmt *row, int column)
{
    return (uint64_t)sqlite3_column_int64(row, column);
}

static bool read_name(sqlite3_stmt *row, int column, struct name *name)
{
    struct text text = sql_column(row, column);
    return text.length == 0 || text_to_name(text, name);
}

static bool read_robots(sqlite3_stmt *row, struct record *record, struct text moves)
{
    record->streams[FIRST_SIDE].stream = STREAM_ROBOTS;
    for (; moves.length > 0; text_skip(&moves, MOVE_SIZE)) {
        struct move move = get_move(moves.start);
        if (!location_within(move_location(move), FIELD_SIDE) ||
            move_outcome(move) == ROBOT_NO_SHOT || move_outcome(move) >= ROBOT_OUTCOME_COUNT)
            return false;
        record->moves[record->move_count++] = move;
    }
    record->robots =
        (struct robot_world){.shots = number_in(row, ROUNDS_LOST) + record->move_count};
    return read_snapshot(sql_column(row, SNAPSHOT), &record->robots);
}

static struct opponent *share_script(struct row_reader *reader, const struct name *name,
                                     struct text squares)
{
    struct opponent *last = reader->last_script;
    if (last && strcmp(last->name.text, name->text) == 0 &&
        last->config.shots.count == squares.length &&
        memcmp(last->config.shots.squares, squares.start, squares.length) == 0)
        return last;
    struct config config = {.shots.count = (uint8_t)squares.length};
    for (size_t i = 0; i < squares.length; i++) {
        if (i == BOARD_SQUARES || (uint8_t)squares.start[i] >= BOARD_SQUARES)
            return NULL;
        config.shots.squares[i] = (uint8_t)squares.start[i];
    }
    opponent_release(last);
    return reader->last_script = opponent_new(name, &config);
}

static struct opponent *find_opponent(struct row_reader *reader, sqlite3_stmt *row)
{
    struct name name;
    if (!text_to_name(sql_column(row, OPPONENT), &name))
        return NULL;
    return sqlite3_column_type(row, SCRIPT) == SQLITE_NULL
               ? opponent_find_built_in(&name)
               : share_script(reader, &name, sql_column(row, SCRIPT));
}

static bool read_battleship(struct row_reader *reader, sqlite3_stmt *row, struct game *game,
                            struct text moves)
{
    struct record *record = &game->record;
    struct battleship *battleship = &record->battleship;
    struct opponent *opponent = game->match ? opponent_player() : find_opponent(reader, row);
    if (!opponent)
        return false;
    game->opponent = opponent_share(opponent);
    battleship->practice = opponent->kind == OPPONENT_PRACTICE;
    battleship->simultaneous = game->match != NULL;
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!read_fleet(sql_column(row, of_seat(side, FLEET)), &battleship->boards[side].fleet))
            return false;
    }
    for (; moves.length > 0; text_skip(&moves, MOVE_SIZE)) {
        if (!record_fire_again(record, get_move(moves.start)))
            return false;
    }
    uint64_t lost = number_in(row, ROUNDS_LOST);
    record->unordered_rounds = (uint16_t)lost;
    return lost <= record_rounds(record) &&
           (game->match || fleet_unplaced(&battleship->boards[SECOND_SIDE].fleet) == 0);
}

static bool read_ending(sqlite3_stmt *row, struct record *record)
{
    int ending = word_find(sql_column(row, CALLED_OFF), ending_words, ENDING_COUNT);
    if (ending == ENDING_NONE)
        return true;
    uint64_t at_fault = number_in(row, AT_FAULT);
    if (ending == ENDING_COUNT || at_fault == 0 || at_fault >= side_bit(SIDE_COUNT))
        return false;
    record_call_off(record, (unsigned)at_fault, (enum ending)ending);
    return true;
}

static bool read_record(struct row_reader *reader, sqlite3_stmt *row, struct game *game)
{
    struct record *record = &game->record;
    struct text moves = sql_column(row, MOVES);
    record_start_battleship(record, 0, 0);
    record->kind = (uint8_t)kind_find(sql_column(row, GAME));
    if (sqlite3_column_type(row, RULES) != SQLITE_NULL || moves.length % MOVE_SIZE != 0 ||
        moves.length / MOVE_SIZE > MOVES_KEPT || !record_reserve(record, moves.length / MOVE_SIZE))
        return false;
    if (record->kind == KIND_ROBOTS)
        return !game->match && read_robots(row, record, moves) && read_ending(row, record);
    return record->kind == KIND_BATTLESHIP && read_battleship(reader, row, game, moves) &&
           read_ending(row, record);
}

static bool read_seat(sqlite3_stmt *row, struct seat *seat)
{
    struct record *record = record_of(seat);
    struct text id = sql_column(row, of_seat(seat->side, ID));
    record->streams[seat->side].seed = number_in(row, of_seat(seat->side, SEED));
    record->streams[seat->side].drawn = (uint32_t)number_in(row, of_seat(seat->side, DRAWS));
    seat->forgotten = number_in(row, FORGOTTEN) & side_bit(seat->side);
    return read_name(row, of_seat(seat->side, NAME), &seat->name) &&
           (game_id_parse(id, &seat->id) || (id.length == 0 && seat->forgotten)) &&
           (!seat->forgotten || record_is_over(record));
}

/* NULL if its room is damaged, or memory is short. */
static struct game *new_game_of(const struct row_reader *reader, sqlite3_stmt *row)
{
    struct text rest = sql_column(row, ROOM);
    if (rest.length == 0)
        return game_new(NULL, reader->prefix_size);
    struct name room;
    uint64_t number = 0;
    if (!text_to_name(text_take_until(&rest, '/'), &room) ||
        (rest.length > 0 && (!text_to_number(rest, &number) || number > INT64_MAX)))
        return NULL;
    struct game *game = game_new(&room, reader->prefix_size);
    if (game)
        game->match->number = number;
    return game;
}

struct game *game_row_read(struct row_reader *reader, sqlite3_stmt *row)
{
    struct game *game = new_game_of(reader, row);
    if (!game)
        return NULL;
    game->ranked = number_in(row, RANKED) != 0;
    if (read_record(reader, row, game) && read_seat(row, &game->seats[FIRST_SIDE]) &&
        (!game->match || read_seat(row, &game->seats[SECOND_SIDE])))
        return game;
    game_release(game);
    return NULL;
}
