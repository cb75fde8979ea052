#include "server/views/battleship_replies.h"

#include "protocol/wire/placing.h"
#include "server/views/battleship_picture.h"
#include "server/views/examples.h"
#include "server/views/grid.h"
#include "server/views/round_replies.h"

static void write_ships(struct reply *reply, const char *key, const struct rules *rules,
                        unsigned ships)
{
    reply_key(reply, key);
    for (const char *letter = ship_letters(rules); ships != 0; ships >>= 1U, letter++) {
        if (ships & 1U)
            reply_item(reply, (char[]){*letter, '\0'});
    }
    reply_end_list(reply);
}

/* The keys `ship` and `cells`. */
static void write_positions(struct reply *reply, const struct rules *rules,
                            const struct fleet *fleet, unsigned ships)
{
    write_ships(reply, "ship", rules, ships);
    reply_key(reply, "cells");
    for (int ship = 0; ship < rules->ship_count; ship++) {
        if (ships & ship_bit(ship))
            add_ship_cells(reply, rules, fleet, ship);
    }
}

/* It plays the replay to its end. */
static void list_sinkings(struct reply *reply, struct replay *replay, int side)
{
    const struct rules *rules = &replay->game.rules;
    while (replay_next_round(replay)) {
        for (int i = 0; i < replay->round.counts[side]; i++) {
            struct shot shot = shot_as_told(rules, replay->round.shots[side][i]);
            if (shot.result != SHOT_SUNK)
                continue;
            reply_item(reply, (char[]){ship_letters(rules)[shot.ship], ':', '\0'});
            buffer_add(&reply->out, square_name(shot.square).text);
        }
    }
}

static void write_grid(struct reply *reply, const char *key, const struct rules *rules,
                       const struct board *board, enum ships_are ships)
{
    struct grid grid;
    grid_of(&grid, rules, board, ships);
    grid_write(reply, key, &grid);
}

static void write_unplaced(const struct view *view)
{
    const struct battleship *game = battleship_of(view);
    write_ships(view->reply, "unplaced", &game->rules, battleship_unplaced(game, view->seat->side));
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
    write_shots_due(view->reply, battleship_of(view), view->seat->side);
}

static void write_match_status(const struct view *view)
{
    struct reply *reply = view->reply;
    reply_text(reply, "enemy_name", other_seat(view->seat)->name.text);
    reply_text(reply, "pending", pending_shots(view, ',').text);
    if (battleship_is_over(battleship_of(view)))
        reply_text(reply, "time_left", "");
    else
        reply_number(reply, "time_left",
                     (uint64_t)table_time_left(view->table, game_of(view->seat)));
    reply_text(reply, "reason", ending_words[battleship_ending(battleship_of(view))].text);
    write_league(view);
}

static void write_status(const struct view *view)
{
    struct reply *reply = view->reply;
    int side = view->seat->side;
    struct replay replay;
    const struct battleship *known = replay_as_known(&replay, record_of(view->seat), side);
    const struct rules *rules = &known->rules;
    reply_text(reply, "opponent", game_of(view->seat)->opponent->name.text);
    reply_number(reply, "shots", (uint64_t)battleship_shots(known, side));
    reply_number(reply, "enemy_shots", (uint64_t)battleship_shots(known, !side));
    write_unplaced(view);
    write_ships(reply, "afloat", rules, known->boards[side].afloat);
    write_ships(reply, "enemy_afloat", rules, board_afloat_as_told(&known->boards[!side], rules));
    reply_key(reply, "sank");
    replay_start(&replay, record_of(view->seat), side);
    list_sinkings(reply, &replay, side);
    reply_end_list(reply);
    write_last_round(reply, &replay, side);
    write_grid(reply, "own", rules, &known->boards[side], SHIPS_SHOWN);
    write_grid(reply, "target", rules, &known->boards[!side], SHIPS_HIDDEN);
    if (game_of(view->seat)->match)
        write_match_status(view);
    write_shots_due(reply, battleship_of(view), side);
}

void battleship_reply_placed(const struct view *view, unsigned ships)
{
    struct reply *reply = view->reply;
    const struct battleship *game = battleship_of(view);
    if (reply->human)
        battleship_draw(view);
    reply_ok(reply, "placed");
    write_positions(reply, &game->rules, &game->boards[view->seat->side].fleet, ships);
    write_state(view);
    write_unplaced(view);
    write_shots_due(reply, game, view->seat->side);
    reply_end(reply);
}

static void write_round(const struct view *view)
{
    write_fire_reply(view->reply, record_of(view->seat), view->seat->side);
}

static uint64_t history(const struct view *view)
{
    const struct record *record = record_of(view->seat);
    struct replay replay;
    uint64_t count = 0;
    for (replay_start(&replay, record, view->seat->side); replay_next_round(&replay);) {
        if (replay.round.number > record->unordered_rounds)
            count += (uint64_t)write_round_rows(view->reply, &replay, view->seat->side);
    }
    if (view->reply->human && count > 0)
        battleship_draw_history(view);
    return count;
}

void battleship_write_fleet(struct reply *reply, const struct rules *rules,
                            const struct fleet *fleet, const char *player)
{
    for (int ship = 0; ship < rules->ship_count; ship++) {
        if (position_heading(fleet->positions[ship]) == UNPLACED)
            continue; /* the other player left before placing it */
        reply_row(reply);
        write_positions(reply, rules, fleet, ship_bit(ship));
        if (player)
            reply_text(reply, "player", player);
        reply_end(reply);
    }
}

static void reveal(const struct view *view)
{
    const struct battleship *game = battleship_of(view);
    if (view->reply->human)
        battleship_draw_revealed(view);
    battleship_write_fleet(view->reply, &game->rules, &game->boards[!view->seat->side].fleet, NULL);
}

void battleship_reply_export(const struct view *view)
{
    struct reply *reply = view->reply;
    const struct record *record = record_of(view->seat);
    const struct battleship *game = &record->battleship;
    int side = view->seat->side;
    battleship_write_fleet(reply, &game->rules, &game->boards[side].fleet, NULL);
    reply_say(reply, "In a shell, this makes a config file: gridfire export %s",
              view->seat->id.text);
    reply_ok(reply, "export");
    reply_key(reply, "shots");
    for (int i = 0, left = battleship_shots(game, side) + battleship_foretold(game, side); left > 0;
         i++) {
        if (move_side(record->moves[i]) == side) {
            reply_item(reply, square_name(move_square(record->moves[i])).text);
            left--;
        }
    }
    reply_end_list(reply);
    reply_text(reply, "complete", record_rounds_lost(record) == 0 ? "yes" : "no");
    write_spelled_rules(view);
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
             "opponent=expert; opponent=adaptive learns your habits, and OPPONENTS lists\n"
             "them all. HINT shows where to fire, and after a game REVIEW rates your shots.\n"
             "To play a friend, you both type NEW battleship room=ANYWORD.\n"
             "For other boards, fleets and turns, such as salvo, type HELP rules.\n",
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
