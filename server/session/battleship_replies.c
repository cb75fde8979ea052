#include "server/session/battleship_replies.h"

#include "protocol/wire/placing.h"
#include "server/session/battleship_picture.h"
#include "server/session/grid.h"
#include "server/session/kind.h"
#include "server/session/scores.h"

static const struct word result_words[] = {[SHOT_NONE] = WORD("none"),
                                           [SHOT_MISS] = WORD("miss"),
                                           [SHOT_HIT] = WORD("hit"),
                                           [SHOT_SUNK] = WORD("sunk")};

enum { LONGEST_ROUND = 128, LONGEST_CELL = sizeof "J10," };

static char *put_square(char *cursor, int square)
{
    struct location location = square_location(square);
    bool is_tenth = location.column == 9;
    cursor[0] = (char)('A' + location.row);
    cursor[1] = (char)('1' + location.column % 9);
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

void battleship_write_new(struct reply *reply, const struct game *game)
{
    reply_text(reply, "opponent", game->opponent->name.text);
    write_ships(reply, "unplaced", battleship_unplaced(&game->battleship));
}

void battleship_write_status(struct reply *reply, const struct game *game)
{
    const struct board *own = &game->battleship.own;
    const struct board *target = &game->battleship.target;
    bool begun = target->shot_count > 0;
    reply_text(reply, "opponent", game->opponent->name.text);
    reply_number(reply, "shots", target->shot_count);
    reply_number(reply, "enemy_shots", own->shot_count);
    write_ships(reply, "unplaced", battleship_unplaced(&game->battleship));
    write_ships(reply, "afloat", board_afloat(own));
    write_ships(reply, "enemy_afloat", board_afloat(target));
    write_sinkings(reply, target);
    reply_text(reply, "last", begun ? result_words[target->last.result].text : "");
    write_shot_cell(reply, "last_cell", target->last);
    reply_text(reply, "last_enemy", begun ? result_words[own->last.result].text : "");
    write_shot_cell(reply, "last_enemy_cell", own->last);
    write_grid(reply, "own", grid_of(own, SHIPS_SHOWN));
    write_grid(reply, "target", grid_of(target, SHIPS_HIDDEN));
}

void battleship_reply_placed(struct session *session, unsigned ships)
{
    struct reply *reply = &session->reply;
    const struct game *game = session->game;
    if (reply->human)
        battleship_draw(session);
    reply_ok(reply, "placed");
    write_positions(reply, &game->battleship.own.fleet, ships);
    write_state(reply, battleship_state(&game->battleship));
    write_ships(reply, "unplaced", battleship_unplaced(&game->battleship));
    reply_end(reply);
}

static char *put_shot_cell(char *cursor, const struct shot *shot)
{
    return shot->result == SHOT_NONE ? put(cursor, "-") : put_square(cursor, shot->square);
}

static char *put_shot_ship(char *cursor, const struct shot *shot)
{
    *cursor = shot->result == SHOT_SUNK ? SHIP_LETTERS[shot->ship] : '-';
    return cursor + 1;
}

static char *put_count(char *cursor, int count)
{
    if (count >= 100)
        *cursor++ = (char)('0' + count / 100);
    if (count >= 10)
        *cursor++ = (char)('0' + count / 10 % 10);
    *cursor++ = (char)('0' + count % 10);
    return cursor;
}

static void write_forfeit(struct reply *reply, const struct battleship *game)
{
    reply_ok(reply, "forfeit cell=- ship=- enemy=none enemy_cell=- enemy_ship=-");
    write_state(reply, battleship_state(game));
    reply_number(reply, "shots", game->target.shot_count);
}

static void write_round(struct reply *reply, const struct battleship *game)
{
    const struct shot *ours = &game->target.last;
    const struct shot *theirs = &game->own.last;
    char *at = reply_claim(reply, LONGEST_ROUND);
    if (!at)
        return;
    at = put_word(put(at, "OK "), &result_words[ours->result]);
    at = put_shot_cell(put(at, " cell="), ours);
    at = put_shot_ship(put(at, " ship="), ours);
    at = put_word(put(at, " enemy="), &result_words[theirs->result]);
    at = put_shot_cell(put(at, " enemy_cell="), theirs);
    at = put_shot_ship(put(at, " enemy_ship="), theirs);
    at = put_word(put(at, " state="), &state_words[battleship_state(game)]);
    at = put_count(put(at, " shots="), game->target.shot_count);
    reply_commit(reply, at);
}

void battleship_reply_round(struct session *session)
{
    const struct battleship *game = &session->game->battleship;
    if (session->reply.human) {
        battleship_draw(session);
        scores_tell_rank(session);
    }
    (game->called_off ? write_forfeit : write_round)(&session->reply, game);
    reply_end(&session->reply);
}

void battleship_reveal(struct session *session)
{
    struct reply *reply = &session->reply;
    const struct game *game = session->game;
    if (reply->human)
        battleship_draw_revealed(session);
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if (fleet_unplaced(&game->battleship.target.fleet) & ship_bit(ship))
            continue; /* the other player left before placing it */
        reply_row(reply);
        write_positions(reply, &game->battleship.target.fleet, ship_bit(ship));
        reply_end(reply);
    }
}
