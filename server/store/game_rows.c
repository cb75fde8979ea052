/* A game as a row of the tables `games`, `archive` and `replays`. schema.sql describes the columns.
 * What is particular to a kind of game comes from its `struct stored_form`. */
#include "server/store/internal.h"

#include <inttypes.h>

/* This marks a game against the server's own sent.conf, and not against a sent script. */
#define FROM_FILE "file"

/* ---- Writing ---- */

/* The bytes that a row points to, apart from those in its game. */
struct encoded {
    struct stored_form form;
    struct buffer rules;
    struct buffer room;
    char moves[MOST_MOVES * MOVE_SIZE];
    char script[MOST_SQUARES * MOVE_SIZE];
};

/* The first two leave a column NULL for a zero or an empty text. */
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

/* Each player's replies repeat the rules as that player spelled them, so both spellings are kept.
 */
static void fill_rules(struct row *row, const struct game *game, struct buffer *out)
{
    struct rules_text first = rules_text(&game->record.rules, game->spellings[FIRST_SIDE]);
    struct rules_text second = rules_text(&game->record.rules, game->spellings[SECOND_SIDE]);
    if (game->match && strcmp(first.text, second.text) != 0)
        buffer_printf(out, "%s;%s", first.text, second.text);
    else if (first.text[0] != '\0')
        buffer_add(out, first.text);
    set_text(row, RULES, text_trim(buffer_text(out)));
}

static void fill_room(struct row *row, const struct match *match, struct buffer *out)
{
    buffer_add(out, match->room.text);
    if (match->number != 0)
        buffer_printf(out, "/%" PRIu64, match->number);
    set_text(row, ROOM, buffer_text(out));
}

static void write_note(struct buffer *snapshot, const char *key, const char *value)
{
    buffer_printf(snapshot, "%s%s%s", snapshot->length > 0 ? ";" : "", key, value);
}

/* What a script has besides its squares follows the game's own snapshot, if that has one. */
static void write_notes(struct buffer *snapshot, const struct opponent *opponent)
{
    const struct playbook *book = opponent->book;
    if (book->is_from_file && strcmp(opponent->name.text, SENT_NAME) == 0)
        write_note(snapshot, FROM_FILE, "");
    if (book->style)
        write_note(snapshot, "fleet=", book->style->name);
    if (book->script.on_hit)
        write_note(snapshot, "on_hit=", book->script.on_hit->name);
    if (book->script.then)
        write_note(snapshot, "then=", book->script.then->name);
}

/* A game that can no longer be resumed needs neither its opponent's script nor its memory. But its
 * id still leads to the owner of that memory. */
static void fill_opponent(struct row *row, const struct game *game, struct encoded *encoded)
{
    const struct opponent *opponent = game->opponent;
    struct buffer *snapshot = &encoded->form.snapshot;
    bool can_resume = !game->seats[FIRST_SIDE].forgotten;
    if (opponent->kind == OPPONENT_SCRIPT) {
        const struct script *script = &opponent->book->script;
        size_t count = can_resume ? (size_t)script->shot_count : 0;
        for (size_t i = 0; i < count; i++)
            put_number(encoded->script + i * MOVE_SIZE, script->shots[i], MOVE_SIZE);
        set_blob(row, SCRIPT, encoded->script, count * MOVE_SIZE);
        write_notes(snapshot, opponent);
        set_text(row, SNAPSHOT, buffer_text(snapshot));
    } else if (opponent->kind == OPPONENT_ADAPTIVE) {
        char owner[1 + sizeof opponent->owner.number] = {(char)opponent->owner.kind};
        put_number(owner + 1, opponent->owner.number, sizeof opponent->owner.number);
        buffer_append(snapshot, owner, opponent->owner.kind == OWNER_GUEST ? sizeof owner : 1);
        if (can_resume)
            buffer_append(snapshot, opponent->packed_habits.start, opponent->packed_habits.length);
        set_blob(row, SNAPSHOT, snapshot->bytes, snapshot->length);
    }
}

static void fill_record(struct row *row, const struct record *record, struct encoded *encoded)
{
    for (size_t i = 0; i < record->move_count; i++)
        put_number(encoded->moves + i * MOVE_SIZE, record->moves[i].bits, MOVE_SIZE);
    record_save(record, &encoded->form);
    set_text(row, GAME, text_of(record->rules.kind->name));
    set_blob(row, MOVES, encoded->moves, (size_t)record->move_count * MOVE_SIZE);
    set_number(row, ROUNDS_LOST, record->rounds_lost);
    set_text(row, SNAPSHOT, buffer_text(&encoded->form.snapshot));
    for (int side = 0; side < SIDE_COUNT; side++)
        set_text(row, of_seat(side, FLEET), buffer_text(&encoded->form.sides[side]));
    if (record_is_called_off(record)) {
        set_text(row, CALLED_OFF, text_of(ending_words[record->ending]));
        set_number(row, AT_FAULT, record->at_fault);
    }
}

static void leave_out_secrets(struct row *row)
{
    for (int side = 0; side < SIDE_COUNT; side++) {
        row->values[of_seat(side, ID)] = (struct value){0};
        row->values[of_seat(side, SEED)] = row->values[of_seat(side, DRAWS)] = (struct value){0};
    }
    set_number(row, FORGOTTEN, side_bit(FIRST_SIDE) | side_bit(SECOND_SIDE));
}

static bool is_whole(const struct stored_form *form)
{
    return !form->sides[FIRST_SIDE].failed && !form->sides[SECOND_SIDE].failed &&
           !form->snapshot.failed;
}

static void free_form(struct stored_form *form)
{
    buffer_free(&form->sides[FIRST_SIDE]);
    buffer_free(&form->sides[SECOND_SIDE]);
    buffer_free(&form->snapshot);
}

bool game_row_write(struct store *store, sqlite3_stmt *change, int64_t number,
                    const struct game *game, enum row_secrets secrets)
{
    struct row row = {0};
    struct encoded encoded;
    encoded.form = (struct stored_form){0};
    encoded.rules = encoded.room = (struct buffer){0};
    set_number(&row, NUMBER, (uint64_t)number);
    set_number(&row, RANKED, game->ranked);
    set_text(&row, OPPONENT, text_of(game_opponent_name(game)));
    fill_record(&row, &game->record, &encoded);
    fill_rules(&row, game, &encoded.rules);
    fill_seats(&row, game);
    if (game->match)
        fill_room(&row, game->match, &encoded.room);
    if (game->opponent)
        fill_opponent(&row, game, &encoded);
    if (secrets == WITHOUT_SECRETS)
        leave_out_secrets(&row);
    bool written = is_whole(&encoded.form) && !encoded.rules.failed && !encoded.room.failed
                       ? row_write(store, change, &row)
                       : store_fail(store, "no memory is left");
    free_form(&encoded.form);
    buffer_free(&encoded.rules);
    buffer_free(&encoded.room);
    return written;
}

/* ---- Reading ----
 *
 * Each of these is false, or returns NULL, for anything that no game could hold. */

static uint64_t number_in(sqlite3_stmt *row, int column)
{
    return (uint64_t)sqlite3_column_int64(row, column);
}

static bool read_rules(sqlite3_stmt *row, struct rule_options sides[SIDE_COUNT])
{
    const struct game_kind *kind = kind_find(sql_column(row, GAME));
    struct text whole = sql_column(row, RULES);
    struct text rest = whole;
    struct text first = text_take_until(&rest, ';');
    struct refusal why;
    return kind && rule_options_parse(&sides[FIRST_SIDE], kind, first, &why) &&
           rule_options_parse(&sides[SECOND_SIDE], kind,
                              first.length == whole.length ? first : rest, &why) &&
           rules_are_equal(&sides[FIRST_SIDE].rules, &sides[SECOND_SIDE].rules);
}

static bool read_note(struct text note, struct playbook *book)
{
    struct text key = text_take_until(&note, '=');
    if (text_is(key, "fleet"))
        return (book->style = fleet_style_find(note)) != NULL;
    if (text_is(key, "on_hit"))
        return (book->script.on_hit = strategy_find(note)) != NULL;
    if (text_is(key, "then"))
        return (book->script.then = strategy_find(note)) != NULL;
    return book->is_from_file = text_is(key, FROM_FILE);
}

/* In Robot World the game's own snapshot comes before the notes. A game that can be resumed has a
 * square for each robot, from which a rematch starts. */
static bool read_notes(sqlite3_stmt *row, struct playbook *book)
{
    const struct rules *rules = &book->rules.rules;
    struct text notes = sql_column(row, SNAPSHOT);
    if (rules->kind == &robots_kind) {
        text_take_until(&notes, ';');
        if (book->script.shot_count < rules->robots && number_in(row, FORGOTTEN) == 0)
            return false;
    }
    while (notes.length > 0) {
        if (!read_note(text_take_until(&notes, ';'), book))
            return false;
    }
    return true;
}

static struct opponent *read_script(sqlite3_stmt *row, const struct name *name,
                                    const struct rules *rules)
{
    uint16_t shots[MOST_SQUARES];
    struct text bytes = sql_column(row, SCRIPT);
    size_t count = bytes.length / MOVE_SIZE;
    if (bytes.length % MOVE_SIZE != 0 || count > MOST_SQUARES)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        shots[i] = (uint16_t)get_number(bytes.start + i * MOVE_SIZE, MOVE_SIZE);
        if (!rules_have(rules, square_location(shots[i])))
            return NULL;
    }
    struct playbook book = {.rules.rules = *rules, .script = {shots, (int)count, NULL, NULL}};
    return read_notes(row, &book) ? opponent_from_playbook(name, &book) : NULL;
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

/* The caller must release it. */
static struct opponent *read_opponent(sqlite3_stmt *row, const struct rules *rules)
{
    struct name name;
    if (!text_to_name(sql_column(row, OPPONENT), &name))
        return NULL;
    if (sqlite3_column_type(row, SCRIPT) != SQLITE_NULL)
        return read_script(row, &name, rules);
    if (strcmp(name.text, ADAPTIVE_NAME) == 0)
        return read_adaptive(sql_column(row, SNAPSHOT));
    struct opponent *built_in = opponent_find_built_in(&name);
    return built_in ? opponent_share(built_in) : NULL;
}

static struct game *new_match(sqlite3_stmt *row, struct game_setup setup)
{
    struct text rest = sql_column(row, ROOM);
    struct name room;
    uint64_t number = 0;
    if (!text_to_name(text_take_until(&rest, '/'), &room) ||
        (rest.length > 0 && (!text_to_number(rest, &number) || number > INT64_MAX)))
        return NULL;
    setup.room = &room;
    struct game *game = game_new(&setup);
    if (game)
        game->match->number = number;
    return game;
}

/* Makes the game as it was before its first move. A game with one side places its pieces as it
 * starts, which could loop for ever under impossible rules, so those are checked first. */
static struct game *new_game(sqlite3_stmt *row, const struct rules *rules, size_t prefix_size)
{
    struct game_setup setup = {rules, .prefix_size = prefix_size};
    bool has_room = sql_column(row, ROOM).length > 0;
    for (int side = 0; side < SIDE_COUNT; side++)
        setup.seeds[side] = number_in(row, of_seat(side, SEED));
    if (!kind_has_two_sides(rules->kind)) {
        if (has_room || !rules_check(rules, &(struct refusal){0}))
            return NULL;
        if (sqlite3_column_type(row, SCRIPT) == SQLITE_NULL)
            return game_new(&setup);
    }
    if (has_room)
        return new_match(row, setup);
    setup.opponent = rules->kind->has_scripts ? read_opponent(row, rules) : NULL;
    struct game *game = setup.opponent ? game_new(&setup) : NULL;
    opponent_release(setup.opponent);
    return game;
}

static void copy_text(struct text text, struct buffer *copy)
{
    if (text.length > 0)
        buffer_append(copy, text.start, text.length);
}

static bool read_moves(sqlite3_stmt *row, struct record *record)
{
    struct move moves[MOST_MOVES];
    struct text bytes = sql_column(row, MOVES);
    size_t count = bytes.length / MOVE_SIZE;
    if (bytes.length % MOVE_SIZE != 0 || count > MOST_MOVES)
        return false;
    for (size_t i = 0; i < count; i++)
        moves[i] = get_move(bytes.start + i * MOVE_SIZE);
    struct stored_form form = {0};
    struct text snapshot = sql_column(row, SNAPSHOT);
    bool has_notes = record->rival == RIVAL_COMPUTER;
    copy_text(has_notes ? text_take_until(&snapshot, ';') : snapshot, &form.snapshot);
    for (int side = 0; side < SIDE_COUNT; side++)
        copy_text(sql_column(row, of_seat(side, FLEET)), &form.sides[side]);
    bool is_read = is_whole(&form) &&
                   record_load(record, &form, moves, (int)count, number_in(row, ROUNDS_LOST));
    free_form(&form);
    return is_read;
}

static bool read_ending(sqlite3_stmt *row, struct record *record)
{
    int ending = word_find(sql_column(row, CALLED_OFF), ending_words, ENDING_COUNT);
    if (ending == ENDING_NONE)
        return true;
    uint64_t at_fault = number_in(row, AT_FAULT);
    if (ending == ENDING_PLAYED_OUT || ending == ENDING_COUNT || at_fault == 0 ||
        at_fault >= side_bit(SIDE_COUNT))
        return false;
    record_call_off(record, (unsigned)at_fault, (enum ending)ending);
    return true;
}

/* The seats of a replay have no ids. They count as forgotten, and never enter the table. */
static bool read_seat(sqlite3_stmt *row, struct seat *seat)
{
    struct record *record = record_of(seat);
    struct text id = sql_column(row, of_seat(seat->side, ID));
    struct text name = sql_column(row, of_seat(seat->side, NAME));
    record->streams[seat->side].drawn = (uint32_t)number_in(row, of_seat(seat->side, DRAWS));
    seat->forgotten = number_in(row, FORGOTTEN) & side_bit(seat->side);
    return (name.length == 0 || text_to_name(name, &seat->name)) &&
           (game_id_parse(id, &seat->id) || (id.length == 0 && seat->forgotten)) &&
           (!seat->forgotten || record_is_over(record));
}

struct game *game_row_read(sqlite3_stmt *row, size_t prefix_size)
{
    struct rule_options sides[SIDE_COUNT];
    struct game *game =
        read_rules(row, sides) ? new_game(row, &sides[FIRST_SIDE].rules, prefix_size) : NULL;
    if (!game)
        return NULL;
    bool is_sound = read_moves(row, &game->record) && read_ending(row, &game->record);
    for (int side = 0; is_sound && side < game_seat_count(game); side++) {
        game->spellings[side] = sides[side].spelling;
        is_sound = read_seat(row, &game->seats[side]);
    }
    game->ranked = number_in(row, RANKED) != 0;
    if (is_sound)
        return game;
    game_release(game);
    return NULL;
}
