#include "server/store/game_rows.h"

#include "protocol/wire/words.h"
#include "server/opponents/adaptive.h"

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

static bool names_rules(const struct game *game)
{
    return game->spellings[FIRST_SIDE].keys != 0 || game->spellings[SECOND_SIDE].keys != 0;
}

static void fill_rules(struct row *row, const struct game *game, struct encoded *encoded)
{
    const struct rules *rules = record_rules(&game->record);
    struct rules_text first = rules_text(rules, game->spellings[FIRST_SIDE]);
    struct rules_text second = rules_text(rules, game->spellings[SECOND_SIDE]);
    bool differ = game->match && strcmp(first.text, second.text) != 0;
    snprintf(encoded->rules, sizeof encoded->rules, "%s%s%s", first.text, differ ? ";" : "",
             differ ? second.text : "");
    set_text(row, RULES, text_trim(text_of(encoded->rules)));
}

/* A rematch may need it; the archive does not. */
static void fill_script(struct row *row, const struct game *game, struct column *script)
{
    const struct opponent *opponent = game->opponent;
    size_t size = names_rules(game) ? MOVE_SIZE : 1;
    script->length = 0;
    for (int i = 0; i < opponent->shot_count && !game->seats[FIRST_SIDE].forgotten;
         i++, script->length += size) {
        int square = opponent->shots[i];
        put_number(script->bytes + script->length,
                   (uint64_t)(size == 1 ? rules_index_of(&classic_rules, square) : square), size);
    }
    set_blob(row, SCRIPT, script->bytes, script->length);
    if (opponent->is_from_file && strcmp(opponent->name.text, SENT_NAME) == 0)
        set_text(row, SNAPSHOT, text_of("file"));
}

/* They are of no use once the game cannot be resumed, but its id still leads to their owner. */
static void fill_beliefs(struct row *row, const struct game *game, struct column *column)
{
    struct text beliefs = game->opponent->beliefs;
    struct owner_tag owner = game->opponent->owner;
    size_t start = owner.kind == OWNER_GUEST ? 1 + sizeof owner.number : 1;
    column->bytes[0] = (char)owner.kind;
    put_number(column->bytes + 1, owner.number, start - 1);
    column->length = start + (game->seats[FIRST_SIDE].forgotten ? 0 : beliefs.length);
    memcpy(column->bytes + start, beliefs.start, column->length - start);
    set_blob(row, SNAPSHOT, column->bytes, column->length);
}

static void fill_battleship(struct row *row, const struct game *game, struct encoded *encoded)
{
    struct column *fleets = encoded->boards;
    const struct battleship *battleship = &game->record.battleship;
    for (int side = 0; side < SIDE_COUNT; side++) {
        write_fleet(&fleets[side], &battleship->rules, &battleship->boards[side].fleet);
        set_text(row, of_seat(side, FLEET), column_text(&fleets[side]));
    }
    set_text(row, OPPONENT, text_of(game->opponent->name.text));
    if (game->opponent->kind == OPPONENT_SCRIPT)
        fill_script(row, game, &encoded->script);
    else if (game->opponent->kind == OPPONENT_ADAPTIVE)
        fill_beliefs(row, game, &encoded->script);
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
    if (names_rules(game))
        fill_rules(row, game, encoded);
    if (game->match)
        fill_room(row, game->match, encoded);
    if (record->kind == KIND_ROBOTS)
        fill_robots(row, &record->robots, encoded->boards);
    else
        fill_battleship(row, game, encoded);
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
    for (; moves.length > 0; text_skip(&moves, MOVE_SIZE)) {
        struct move move = get_move(moves.start);
        if (!rules_have(&record->robots.rules, move_location(move)) ||
            move_outcome(move) == ROBOT_NO_SHOT || move_outcome(move) >= ROBOT_OUTCOME_COUNT)
            return false;
        record->moves[record->move_count++] = move;
    }
    record->robots.shots = number_in(row, ROUNDS_LOST) + record->move_count;
    return read_snapshot(sql_column(row, SNAPSHOT), &record->robots);
}

static bool read_script(struct text bytes, const struct game *game, struct shot_list *shots)
{
    size_t size = names_rules(game) ? MOVE_SIZE : 1;
    for (shots->count = 0; bytes.length >= size && shots->count < MOST_SQUARES;
         text_skip(&bytes, size)) {
        int number = (int)get_number(bytes.start, size);
        int square = size == 1 ? rules_square_numbered(&classic_rules, number) : number;
        if (!rules_have(record_rules(&game->record), square_location(square)))
            return false;
        shots->squares[shots->count++] = (uint16_t)square;
    }
    return bytes.length == 0;
}

static struct opponent *read_scripted(const struct name *name, const struct game *game,
                                      sqlite3_stmt *row)
{
    struct config config = {0}; /* the game has the rules and the fleet */
    struct opponent *opponent = read_script(sql_column(row, SCRIPT), game, &config.shots)
                                    ? opponent_new(name, &config)
                                    : NULL;
    if (opponent)
        opponent->is_from_file = text_is(sql_column(row, SNAPSHOT), "file");
    return opponent;
}

static struct opponent *read_adaptive(struct text bytes)
{
    struct owner_tag owner = {.kind = (unsigned char)text_peek(bytes)};
    size_t start = owner.kind == OWNER_GUEST ? 1 + sizeof owner.number : 1;
    if (owner.kind > OWNER_GUEST || bytes.length < start ||
        bytes.length - start > HABITS_PACKED_LIMIT)
        return NULL;
    owner.number = get_number(bytes.start + 1, start - 1);
    text_skip(&bytes, start);
    return adaptive_from_bytes(bytes, owner);
}

/* Release it. */
static struct opponent *find_opponent(sqlite3_stmt *row, const struct game *game)
{
    struct name name;
    if (!text_to_name(sql_column(row, OPPONENT), &name))
        return NULL;
    if (sqlite3_column_type(row, SCRIPT) != SQLITE_NULL)
        return read_scripted(&name, game, row);
    if (strcmp(name.text, ADAPTIVE_NAME) == 0)
        return read_adaptive(sql_column(row, SNAPSHOT));
    struct opponent *built_in = opponent_find_built_in(&name);
    return built_in ? opponent_share(built_in) : NULL;
}

static bool read_battleship(sqlite3_stmt *row, struct game *game, struct text moves)
{
    struct record *record = &game->record;
    struct battleship *battleship = &record->battleship;
    struct opponent *opponent =
        game->match ? opponent_share(opponent_player()) : find_opponent(row, game);
    if (!opponent)
        return false;
    game->opponent = opponent;
    battleship->practice = opponent->kind == OPPONENT_PRACTICE;
    battleship->simultaneous = game->match != NULL;
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!read_fleet(sql_column(row, of_seat(side, FLEET)), &battleship->rules,
                        &battleship->boards[side].fleet))
            return false;
    }
    for (; moves.length > 0; text_skip(&moves, MOVE_SIZE)) {
        if (!record_fire_again(record, get_move(moves.start)))
            return false;
    }
    uint64_t lost = number_in(row, ROUNDS_LOST);
    record->unordered_rounds = (uint16_t)lost;
    return lost <= record_rounds(record) &&
           (game->match ||
            fleet_unplaced(&battleship->rules, &battleship->boards[SECOND_SIDE].fleet) == 0);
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

static bool read_record(sqlite3_stmt *row, struct game *game)
{
    struct record *record = &game->record;
    struct text moves = sql_column(row, MOVES);
    size_t count = moves.length / MOVE_SIZE;
    if (moves.length % MOVE_SIZE != 0 ||
        count > (record->kind == KIND_ROBOTS ? MOVES_KEPT : MOST_MOVES) ||
        !record_reserve(record, count))
        return false;
    if (record->kind == KIND_ROBOTS)
        return !game->match && read_robots(row, record, moves) && read_ending(row, record);
    return read_battleship(row, game, moves) && read_ending(row, record);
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
static struct game *new_game_of(size_t prefix_size, sqlite3_stmt *row, const struct rules *rules)
{
    struct text rest = sql_column(row, ROOM);
    if (rest.length == 0)
        return game_new(rules, NULL, prefix_size);
    struct name room;
    uint64_t number = 0;
    if (!text_to_name(text_take_until(&rest, '/'), &room) ||
        (rest.length > 0 && (!text_to_number(rest, &number) || number > INT64_MAX)))
        return NULL;
    struct game *game = game_new(rules, &room, prefix_size);
    if (game)
        game->match->number = number;
    return game;
}

static bool read_rules(sqlite3_stmt *row, struct rule_options *sides)
{
    enum game_kind kind = kind_find(sql_column(row, GAME));
    struct text whole = sql_column(row, RULES);
    struct text rest = whole;
    struct text first = text_take_until(&rest, ';');
    struct refusal why;
    return kind != KIND_COUNT && rule_options_parse(&sides[FIRST_SIDE], kind, first, &why) &&
           rule_options_parse(&sides[SECOND_SIDE], kind,
                              first.length == whole.length ? first : rest, &why) &&
           rules_are_equal(&sides[FIRST_SIDE].rules, &sides[SECOND_SIDE].rules);
}

struct game *game_row_read(sqlite3_stmt *row, size_t prefix_size)
{
    struct rule_options sides[SIDE_COUNT];
    struct game *game =
        read_rules(row, sides) ? new_game_of(prefix_size, row, &sides[FIRST_SIDE].rules) : NULL;
    if (!game)
        return NULL;
    for (int side = 0; side < game_seat_count(game); side++)
        game->spellings[side] = sides[side].spelling;
    game->ranked = number_in(row, RANKED) != 0;
    if (read_record(row, game) && read_seat(row, &game->seats[FIRST_SIDE]) &&
        (!game->match || read_seat(row, &game->seats[SECOND_SIDE])))
        return game;
    game_release(game);
    return NULL;
}
