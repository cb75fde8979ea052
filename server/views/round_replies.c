#include "server/views/round_replies.h"

#include "protocol/wire/placing.h"
#include "protocol/wire/words.h"

enum { LONGEST_ROUND = 128, LONGEST_CELL = sizeof "Z26," };

static inline char *put_square(char *cursor, int square)
{
    static const char numbers[LARGEST_SIDE][2] = {
        "1",  "2",  "3",  "4",  "5",  "6",  "7",  "8",  "9",  "10", "11", "12", "13",
        "14", "15", "16", "17", "18", "19", "20", "21", "22", "23", "24", "25", "26"};
    struct location at = square_location(square);
    cursor[0] = (char)('A' + at.row);
    memcpy(cursor + 1, numbers[at.column], 2);
    return cursor + 2 + (at.column >= 9);
}

void add_ship_cells(struct reply *reply, const struct rules *rules, const struct fleet *fleet,
                    int ship)
{
    char *cursor = reply_claim(reply, (size_t)LARGEST_SIDE * LONGEST_CELL);
    if (!cursor)
        return;
    for (int i = 0; i < rules->lengths[ship]; i++) {
        if (cursor[-1] != '=')
            *cursor++ = ',';
        cursor = put_square(cursor, position_square(fleet->positions[ship], i));
    }
    reply_commit(reply, cursor);
}

/* Some shots of one side, in order. */
struct shots {
    const struct rules *rules;
    const struct shot *first;
    int count;
};

static struct shots shots_of(const struct replay *replay, int side)
{
    return (struct shots){&replay->game.rules, replay->round.shots[side],
                          replay->round.counts[side]};
}

static void write_cells(struct reply *reply, const char *key, struct shots shots)
{
    reply_key(reply, key);
    for (int i = 0; i < shots.count; i++)
        reply_item(reply, square_name(shots.first[i].square).text);
    reply_end_list(reply);
}

static void write_results(struct reply *reply, const char *key, struct shots shots)
{
    reply_key(reply, key);
    for (int i = 0; i < shots.count; i++)
        reply_item(reply, result_words[shot_as_told(shots.rules, shots.first[i]).result].text);
    if (shots.count == 0)
        reply_item(reply, result_words[SHOT_NONE].text);
}

static void write_struck(struct reply *reply, const char *key, struct shots shots)
{
    reply_key(reply, key);
    for (int i = 0; i < shots.count; i++) {
        int ship = (int)shot_as_told(shots.rules, shots.first[i]).ship;
        reply_item(reply, (char[]){ship == NO_SHIP ? '-' : ship_letters(shots.rules)[ship], '\0'});
    }
    reply_end_list(reply);
}

static void write_enemy_shots(struct reply *reply, struct shots shots)
{
    write_results(reply, "enemy", shots);
    write_cells(reply, "enemy_cell", shots);
    write_struck(reply, "enemy_ship", shots);
}

/* Each ends its line, so that the released keys keep their places. */
static void write_sunk_cells(struct reply *reply, const struct battleship *game, int side,
                             const struct shot *shot)
{
    if (game->rules.tell != TELL_CELLS)
        return;
    reply_key(reply, "cells");
    if (shot && shot->result == SHOT_SUNK)
        add_ship_cells(reply, &game->rules, &game->boards[!side].fleet, shot->ship);
    reply_end_list(reply);
}

void write_shots_due(struct reply *reply, const struct battleship *game, int side)
{
    if (game->rules.turn == TURN_SALVO)
        reply_number(reply, "due",
                     battleship_is_over(game) ? 0 : (uint64_t)battleship_shots_due(game, side));
}

static void write_own_shot(struct reply *reply, const struct rules *rules, const struct shot *shot)
{
    struct shots one = {rules, shot, 1};
    write_cells(reply, "cell", one);
    write_results(reply, "result", one);
    write_struck(reply, "ship", one);
}

int write_round_rows(struct reply *reply, const struct replay *replay, int side)
{
    struct shots own = shots_of(replay, side);
    for (int i = 0; i < own.count; i++) {
        reply_row(reply);
        reply_number(reply, "round", (uint64_t)replay->round.number);
        write_own_shot(reply, own.rules, &own.first[i]);
        write_enemy_shots(reply, i + 1 == own.count ? shots_of(replay, !side) : (struct shots){0});
        write_sunk_cells(reply, &replay->game, side, &own.first[i]);
        reply_end(reply);
    }
    return own.count;
}

void write_last_round(struct reply *reply, const struct replay *replay, int side)
{
    bool has_begun = replay->round.number > 0;
    for (int i = 0; i < SIDE_COUNT; i++) {
        struct shots shots = shots_of(replay, i == 0 ? side : !side);
        if (has_begun)
            write_results(reply, i == 0 ? "last" : "last_enemy", shots);
        else
            reply_text(reply, i == 0 ? "last" : "last_enemy", "");
        write_cells(reply, i == 0 ? "last_cell" : "last_enemy_cell", shots);
    }
}

static void begin_salvo_reply(struct reply *reply, const struct replay *replay, int side)
{
    struct shots own = shots_of(replay, side);
    uint64_t hits = 0;
    for (int i = 0; i < own.count; i++) {
        hits += own.first[i].result != SHOT_MISS;
        reply_row(reply);
        write_own_shot(reply, own.rules, &own.first[i]);
        write_sunk_cells(reply, &replay->game, side, &own.first[i]);
        reply_end(reply);
    }
    reply_ok(reply, "salvo");
    reply_number(reply, "hits", hits);
}

OUT_OF_LINE static void write_any_round(struct reply *reply, const struct record *record, int side)
{
    const struct battleship *game = &record->battleship;
    struct replay replay;
    replay_all(&replay, record, side);
    struct shots own = shots_of(&replay, side);
    bool is_forfeit = game->called_off || own.count == 0;
    bool is_salvo = game->rules.turn == TURN_SALVO && !is_forfeit;
    struct shots latest = {own.rules, is_forfeit ? NULL : own.first + own.count - 1, !is_forfeit};
    if (is_salvo) {
        begin_salvo_reply(reply, &replay, side);
    } else {
        reply_ok(reply, is_forfeit
                            ? "forfeit"
                            : result_words[shot_as_told(own.rules, *latest.first).result].text);
        write_cells(reply, "cell", latest);
        write_struck(reply, "ship", latest);
    }
    write_enemy_shots(reply, is_forfeit ? (struct shots){0} : shots_of(&replay, !side));
    reply_text(reply, "state", state_words[battleship_state(game, side)].text);
    reply_number(reply, "shots", (uint64_t)battleship_shots(&replay.game, side));
    if (game->rules.turn != TURN_SALVO)
        write_sunk_cells(reply, game, side, latest.first);
    write_shots_due(reply, game, side);
}

static inline char *put_ship(char *cursor, const struct rules *rules, const struct shot *shot)
{
    *cursor = shot->result == SHOT_SUNK ? ship_letters(rules)[shot->ship] : '-';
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

/* The same line for a shot each, told as usual. It is most of what a busy server says. */
static void write_usual_round(struct reply *reply, const struct battleship *game, int side)
{
    const struct shot *ours = &game->boards[!side].last;
    const struct shot *theirs = &game->boards[side].last;
    reply_begin(reply);
    char *at = reply_claim(reply, LONGEST_ROUND);
    if (!at)
        return;
    at = put_word(put(at, "OK "), &result_words[ours->result]);
    at = put_square(put(at, " cell="), ours->square);
    at = put_ship(put(at, " ship="), &game->rules, ours);
    at = put(put_word(put(at, " enemy="), &result_words[theirs->result]), " enemy_cell=");
    at = theirs->result == SHOT_NONE ? put(at, "-") : put_square(at, theirs->square);
    at = put_ship(put(at, " enemy_ship="), &game->rules, theirs);
    at = put_word(put(at, " state="), &state_words[battleship_state(game, side)]);
    at = put_count(put(at, " shots="), (unsigned)battleship_shots(game, side));
    reply_commit(reply, at);
}

void write_fire_reply(struct reply *reply, const struct record *record, int side)
{
    const struct battleship *game = &record->battleship;
    if (game->rules.turn == TURN_ONE && game->rules.tell == TELL_SUNK && !game->called_off)
        write_usual_round(reply, game, side);
    else
        write_any_round(reply, record, side);
}
