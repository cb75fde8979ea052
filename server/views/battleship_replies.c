#include "server/views/battleship_replies.h"

#include "protocol/rules/replay.h"
#include "protocol/wire/placing.h"
#include "server/views/battleship_picture.h"
#include "server/views/grid.h"

enum { LONGEST_ROUND = 128, LONGEST_CELL = sizeof "J10," };

static inline char *put_square(char *cursor, int square)
{
    unsigned row = (unsigned)square / BOARD_SIDE;
    unsigned column = (unsigned)square % BOARD_SIDE;
    bool is_tenth = column == 9;
    cursor[0] = (char)('A' + row);
    cursor[1] = (char)('1' + (is_tenth ? 0 : column));
    cursor[2] = '0';
    return cursor + 2 + is_tenth;
}

static void write_ships(struct reply *reply, const char *key, unsigned ships)
{
    reply_key(reply, key);
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if (ships & ship_bit(ship))
            reply_item(reply, (char[]){SHIP_LETTERS[ship], '\0'});
    }
    reply_end_list(reply);
}

/* The keys `ship` and `cells`. */
static void write_positions(struct reply *reply, const struct fleet *fleet, unsigned ships)
{
    write_ships(reply, "ship", ships);
    reply_key(reply, "cells");
    char *cursor = reply_claim(reply, (size_t)FLEET_SQUARES * LONGEST_CELL);
    if (!cursor)
        return;
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        for (int i = 0; (ships & ship_bit(ship)) && i < ship_length(ship); i++)
            cursor = put(put_square(cursor, position_square(fleet->positions[ship], i)), ",");
    }
    reply_commit(reply, cursor - 1);
}

static void write_shot_cell(struct reply *reply, const char *key, struct shot shot)
{
    reply_text(reply, key, shot.result == SHOT_NONE ? "" : square_name(shot.square).text);
}

static void write_sinkings(struct reply *reply, const struct board *board)
{
    struct shot sinkings[SHIP_COUNT];
    int count = board_sinkings(board, sinkings);
    reply_key(reply, "sank");
    for (int i = 0; i < count; i++) {
        reply_item(reply, (char[]){SHIP_LETTERS[sinkings[i].ship], ':', '\0'});
        buffer_add(&reply->out, square_name(sinkings[i].square).text);
    }
    reply_end_list(reply);
}

static void write_grid(struct reply *reply, const char *key, struct grid grid)
{
    reply_key(reply, key);
    for (int first = 0; first < BOARD_SQUARES; first += BOARD_SIDE) {
        if (first > 0)
            buffer_add(&reply->out, "/");
        buffer_append(&reply->out, &grid.marks[first], BOARD_SIDE);
    }
}

static void write_unplaced(const struct view *view)
{
    write_ships(view->reply, "unplaced", battleship_unplaced(rules_of(view), view->seat->side));
}

static void write_league(const struct view *view)
{
    const struct game *game = game_of(view->seat);
    if (!game_is_in_league(game))
        return;
    reply_text(view->reply, "league", game->match->room.text);
    reply_number(view->reply, "match", game->match->number);
    reply_text(view->reply, "against", other_seat(view->seat)->name.text);
}

static void write_new(const struct view *view)
{
    reply_text(view->reply, "opponent", game_of(view->seat)->opponent->name.text);
    write_unplaced(view);
    write_league(view);
}

static void write_match_status(const struct view *view)
{
    struct reply *reply = view->reply;
    int pending = battleship_pending(rules_of(view), view->seat->side);
    reply_text(reply, "enemy_name", other_seat(view->seat)->name.text);
    reply_text(reply, "pending", pending == NO_SQUARE ? "" : square_name(pending).text);
    if (battleship_is_over(rules_of(view)))
        reply_text(reply, "time_left", "");
    else
        reply_number(reply, "time_left",
                     (uint64_t)table_time_left(view->table, game_of(view->seat)));
    reply_text(reply, "reason", ending_words[battleship_ending(rules_of(view))].text);
    write_league(view);
}

static void write_status(const struct view *view)
{
    struct reply *reply = view->reply;
    const struct game *game = game_of(view->seat);
    const struct board *own = &rules_of(view)->boards[view->seat->side];
    const struct board *target = &rules_of(view)->boards[!view->seat->side];
    bool begun = target->shot_count > 0;
    reply_text(reply, "opponent", game->opponent->name.text);
    reply_number(reply, "shots", target->shot_count);
    reply_number(reply, "enemy_shots", own->shot_count);
    write_unplaced(view);
    write_ships(reply, "afloat", board_afloat(own));
    write_ships(reply, "enemy_afloat", board_afloat(target));
    write_sinkings(reply, target);
    reply_text(reply, "last", begun ? result_words[target->last.result].text : "");
    write_shot_cell(reply, "last_cell", target->last);
    reply_text(reply, "last_enemy", begun ? result_words[own->last.result].text : "");
    write_shot_cell(reply, "last_enemy_cell", own->last);
    write_grid(reply, "own", grid_of(own, SHIPS_SHOWN));
    write_grid(reply, "target", grid_of(target, SHIPS_HIDDEN));
    if (game->match)
        write_match_status(view);
}

void battleship_reply_placed(const struct view *view, unsigned ships)
{
    struct reply *reply = view->reply;
    if (reply->human)
        battleship_draw(view);
    reply_ok(reply, "placed");
    write_positions(reply, &rules_of(view)->boards[view->seat->side].fleet, ships);
    write_state(view);
    write_unplaced(view);
    reply_end(reply);
}

static inline char *put_shot_cell(char *cursor, const struct shot *shot)
{
    return shot->result == SHOT_NONE ? put(cursor, "-") : put_square(cursor, shot->square);
}

static char *put_shot_ship(char *cursor, const struct shot *shot)
{
    *cursor = shot->result == SHOT_SUNK ? SHIP_LETTERS[shot->ship] : '-';
    return cursor + 1;
}

static char *put_count(char *cursor, unsigned count)
{
    if (count >= 100)
        *cursor++ = (char)('0' + count / 100);
    if (count >= 10)
        *cursor++ = (char)('0' + count / 10 % 10);
    *cursor++ = (char)('0' + count % 10);
    return cursor;
}

static inline char *put_enemy_shot(char *cursor, const struct shot *shot)
{
    cursor = put_word(put(cursor, " enemy="), &result_words[shot->result]);
    cursor = put_shot_cell(put(cursor, " enemy_cell="), shot);
    return put_shot_ship(put(cursor, " enemy_ship="), shot);
}

static void write_round(const struct view *view)
{
    static const struct shot no_shot = {SHOT_NONE, 0, 0};
    static const struct word forfeit = WORD("forfeit");
    const struct battleship *game = rules_of(view);
    int side = view->seat->side;
    const struct shot *ours = game->called_off ? &no_shot : &game->boards[!side].last;
    reply_begin(view->reply);
    char *at = reply_claim(view->reply, LONGEST_ROUND);
    if (!at)
        return;
    at = put_word(put(at, "OK "), game->called_off ? &forfeit : &result_words[ours->result]);
    at = put_shot_cell(put(at, " cell="), ours);
    at = put_shot_ship(put(at, " ship="), ours);
    at = put_enemy_shot(at, game->called_off ? &no_shot : &game->boards[side].last);
    at = put_word(put(at, " state="), &state_words[battleship_state(game, side)]);
    at = put_count(put(at, " shots="), (unsigned)battleship_shots(game, side));
    reply_commit(view->reply, at);
}

void battleship_write_past_round(struct reply *reply, const struct battleship *game, int side)
{
    const struct shot *ours = &game->boards[!side].last;
    reply_begin(reply);
    char *at = reply_claim(reply, LONGEST_ROUND);
    if (!at)
        return;
    at = put_count(put(at, "ROW round="), (unsigned)battleship_shots(game, side));
    at = put_shot_cell(put(at, " cell="), ours);
    at = put_word(put(at, " result="), &result_words[ours->result]);
    at = put_shot_ship(put(at, " ship="), ours);
    reply_commit(reply, put_enemy_shot(at, &game->boards[side].last));
    reply_end(reply);
}

static void history(const struct view *view)
{
    struct replay replay;
    for (replay_start(&replay, record_of(view->seat)); replay_next_round(&replay);)
        battleship_write_past_round(view->reply, &replay.game, view->seat->side);
    if (view->reply->human)
        battleship_draw_history(view);
}

void battleship_write_fleet(struct reply *reply, const struct fleet *fleet, const char *player)
{
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if (fleet_unplaced(fleet) & ship_bit(ship))
            continue; /* the other player left before placing it */
        reply_row(reply);
        write_positions(reply, fleet, ship_bit(ship));
        if (player)
            reply_text(reply, "player", player);
        reply_end(reply);
    }
}

static void reveal(const struct view *view)
{
    if (view->reply->human)
        battleship_draw_revealed(view);
    battleship_write_fleet(view->reply, &rules_of(view)->boards[!view->seat->side].fleet, NULL);
}

void battleship_reply_export(const struct view *view)
{
    struct reply *reply = view->reply;
    const struct record *record = record_of(view->seat);
    int side = view->seat->side;
    battleship_write_fleet(reply, &record->battleship.boards[side].fleet, NULL);
    reply_say(reply, "In a shell, this makes a config file: gridfire export %s",
              view->seat->id.text);
    reply_ok(reply, "export");
    reply_key(reply, "shots");
    for (int i = 0, left = battleship_shots(&record->battleship, side); left > 0; i++) {
        if (move_side(record->moves[i]) == side) {
            reply_item(reply, location_name(move_location(record->moves[i])).text);
            left--;
        }
    }
    reply_end_list(reply);
    reply_text(reply, "complete", record_rounds_lost(record) == 0 ? "yes" : "no");
    reply_end(reply);
}

const struct kind_view battleship_view = {
    .title = "Battleship",
    .rules = "Battleship: each side hides five ships on a board of 10x10 cells.\n"
             "  A carrier (5 cells), B battleship (4), F frigate (3), S submarine (3),\n"
             "  M minesweeper (2). They lie across or down; they may touch, not overlap.\n"
             "1. Place yours, as in PLACE carrier A1 down, or all at once: PLACE random.\n"
             "2. FIRE at a cell, as in FIRE B3. You learn if it is a miss or a hit, and\n"
             "   which ship it was once all its cells are hit. Then the enemy fires back.\n"
             "3. Whoever first sinks all five ships wins.\n"
             "Type NEW battleship to begin. For a real fight add opponent=hunter or\n"
             "opponent=expert; OPPONENTS lists them all. HINT shows where to fire.\n"
             "To play a friend, you both type NEW battleship room=ANYWORD.\n",
    .to_compete = " opponent=hunter",
    .write_new = write_new,
    .write_status = write_status,
    .write_round = write_round,
    .reveal = reveal,
    .history = history,
    .welcome = battleship_welcome,
    .draw = battleship_draw,
    .draw_round = battleship_draw,
};
