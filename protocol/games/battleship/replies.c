/* Battleship's OK and ROW lines. Where a side has several shots in a round, a key that tells of
 * them is a list. */
#include "protocol/games/battleship/internal.h"

/* ---- Ships ---- */

static void add_letter(struct reply *reply, const struct rules *rules, int ship)
{
    reply_item(reply, (char[]){ship == NO_SHIP ? '-' : ship_letters(rules)[ship], '\0'});
}

static void write_ships(struct reply *reply, const char *key, const struct rules *rules,
                        unsigned ships)
{
    reply_key(reply, key);
    for (int ship = 0; ship < rules->ship_count; ship++) {
        if (ships & ship_bit(ship))
            add_letter(reply, rules, ship);
    }
    reply_end_list(reply);
}

/* The key `cells`, with those of a set of ships. */
static void write_ship_cells(struct reply *reply, const struct rules *rules,
                             const struct fleet *fleet, unsigned ships)
{
    reply_key(reply, "cells");
    for (int ship = 0; ship < rules->ship_count; ship++) {
        for (int i = 0; (ships & ship_bit(ship)) && i < rules->lengths[ship]; i++)
            reply_item(reply, square_name(position_square(fleet->positions[ship], i)).text);
    }
    reply_end_list(reply);
}

/* A ROW for each ship of a side, with the key `player` unless that is NULL. A player who has left a
 * match may not have placed them all. */
static void write_fleet(struct reply *reply, const struct record *record, int side,
                        const char *player)
{
    const struct fleet *fleet = &battleship_board(record, side)->fleet;
    for (int ship = 0; ship < record->rules.ship_count; ship++) {
        if (position_heading(fleet->positions[ship]) == UNPLACED)
            continue;
        reply_row(reply);
        write_ships(reply, "ship", &record->rules, ship_bit(ship));
        write_ship_cells(reply, &record->rules, fleet, ship_bit(ship));
        if (player)
            reply_text(reply, "player", player);
        reply_end(reply);
    }
}

static void write_unplaced(const struct view *view)
{
    write_ships(view->reply, "unplaced", &view->record->rules,
                battleship_unplaced(view->record, view->side));
}

/* ---- Shots ---- */

/* Some shots of one side, in order. */
struct shots {
    const struct rules *rules;
    const struct shot *first;
    int count;
};

static struct shots shots_in(const struct record *record, const struct round *round, int side)
{
    return (struct shots){&record->rules, round->shots[side], round->counts[side]};
}

static struct shots just_one(struct shots shots, int index)
{
    return (struct shots){shots.rules, &shots.first[index], 1};
}

/* The cells, results and ships of some shots are put at a cursor, as lists. This is the most bytes
 * that all three can take, with their keys. */
static size_t room_for(struct shots shots)
{
    return sizeof " last_enemy=none last_enemy_cell=- enemy_ship=-" +
           (size_t)shots.count * sizeof "sunk,Z26,A,";
}

/* For a short word that is not known when compiling, this is quicker than put_text. */
static inline char *put_word(char *at, const char *word)
{
    while (*word != '\0')
        *at++ = *word++;
    return at;
}

static inline char *put_cells(char *at, struct shots shots)
{
    for (int i = 0; i < shots.count; i++) {
        struct cell_name cell = square_name(shots.first[i].square);
        memcpy(at, cell.text, sizeof cell.text);
        at += cell.text[2] != '\0' ? 3 : 2;
        *at++ = ',';
    }
    return shots.count > 0 ? at - 1 : put_text(at, "-");
}

static inline char *put_results(char *at, struct shots shots)
{
    for (int i = 0; i < shots.count; i++) {
        at = put_word(at, result_words[shot_as_told(shots.rules, shots.first[i]).result]);
        *at++ = ',';
    }
    return shots.count > 0 ? at - 1 : put_text(at, "none");
}

static inline char *put_ships_struck(char *at, struct shots shots)
{
    for (int i = 0; i < shots.count; i++) {
        int ship = (int)shot_as_told(shots.rules, shots.first[i]).ship;
        *at++ = ship == NO_SHIP ? '-' : ship_letters(shots.rules)[ship];
        *at++ = ',';
    }
    return shots.count > 0 ? at - 1 : put_text(at, "-");
}

static void write_own_shot(struct reply *reply, struct shots shot)
{
    char *at = reply_claim(reply, room_for(shot));
    if (!at)
        return;
    at = put_cells(put_text(at, " cell="), shot);
    at = put_results(put_text(at, " result="), shot);
    reply_commit(reply, put_ships_struck(put_text(at, " ship="), shot));
}

static inline char *put_enemy_shots(char *at, struct shots shots)
{
    at = put_results(put_text(at, " enemy="), shots);
    at = put_cells(put_text(at, " enemy_cell="), shots);
    return put_ships_struck(put_text(at, " enemy_ship="), shots);
}

static void write_enemy_shots(struct reply *reply, struct shots shots)
{
    char *at = reply_claim(reply, room_for(shots));
    if (at)
        reply_commit(reply, put_enemy_shots(at, shots));
}

/* Under tell=cells, the cells of the ship that a side's shot has sunk. `shot` has one, or none. */
static inline void write_sunk_cells(struct reply *reply, const struct record *record, int side,
                                    struct shots shot)
{
    if (record->rules.tell != TELL_CELLS)
        return;
    int sunk = shot.count > 0 && shot.first->result == SHOT_SUNK ? (int)shot.first->ship : NO_SHIP;
    write_ship_cells(reply, &record->rules, &battleship_board(record, !side)->fleet,
                     sunk != NO_SHIP ? ship_bit(sunk) : 0);
}

/* In a game of salvos, how many cells the next FIRE has. */
static inline void write_shots_due(const struct view *view)
{
    const struct record *record = view->record;
    if (record->rules.turn == TURN_SALVO)
        reply_number(view->reply, "due",
                     record_is_over(record) ? 0
                                            : (uint64_t)battleship_shots_due(record, view->side));
}

/* ---- FIRE ---- */

static void begin_salvo_reply(const struct view *view, struct shots own)
{
    uint64_t hits = 0;
    for (int i = 0; i < own.count; i++) {
        hits += own.first[i].result != SHOT_MISS;
        reply_row(view->reply);
        write_own_shot(view->reply, just_one(own, i));
        write_sunk_cells(view->reply, view->record, view->side, just_one(own, i));
        reply_end(view->reply);
    }
    reply_ok(view->reply, "salvo");
    reply_number(view->reply, "hits", hits);
}

/* The latest round, as a side knows it. */
struct latest_round {
    struct shots own;
    struct shots enemy;
    int shots_so_far; /* How many of its own shots the side has been answered for. */
};

static struct shots last_shot_at(const struct record *record, int side)
{
    const struct shot *last = &battleship_board(record, side)->last;
    return (struct shots){&record->rules, last, last->result != SHOT_NONE};
}

/* With one shot a turn, each board's last shot is all that there is to the round. Otherwise the
 * shots are in `known`. A game that has been called off has no round to tell of. */
static inline struct latest_round latest_round(const struct view *view, struct known_game *known)
{
    const struct record *record = view->record;
    int side = view->side;
    struct latest_round round = {last_shot_at(record, !side), last_shot_at(record, side),
                                 battleship_shots(record, side)};
    if (record->rules.turn != TURN_ONE) {
        battleship_as_known(record, side, known);
        round = (struct latest_round){shots_in(record, &known->round, side),
                                      shots_in(record, &known->round, !side),
                                      known->boards[!side].shot_count};
    }
    if (record_is_called_off(record))
        round.own.count = round.enemy.count = 0;
    return round;
}

/* The word of the OK is the result of the side's latest shot, or "forfeit" if it has none. */
void battleship_write_round(const struct view *view)
{
    struct reply *reply = view->reply;
    const struct record *record = view->record;
    struct known_game known;
    struct latest_round round = latest_round(view, &known);
    struct shots shot = round.own.count > 0 ? just_one(round.own, round.own.count - 1) : round.own;
    bool is_salvo = record->rules.turn == TURN_SALVO && shot.count > 0;
    if (is_salvo)
        begin_salvo_reply(view, round.own);
    else
        reply_ok(reply, "");
    char *at = reply_claim(reply, room_for(shot) + room_for(round.enemy) + sizeof " state=placing");
    if (!at)
        return;
    if (!is_salvo) {
        at = shot.count > 0 ? put_results(at, shot) : put_text(at, "forfeit");
        at = put_cells(put_text(at, " cell="), shot);
        at = put_ships_struck(put_text(at, " ship="), shot);
    }
    at = put_enemy_shots(at, round.enemy);
    at = put_word(put_text(at, " state="), state_words[record_state(record, view->side)]);
    reply_commit(reply, at);
    reply_number(reply, "shots", (uint64_t)round.shots_so_far);
    if (record->rules.turn != TURN_SALVO)
        write_sunk_cells(reply, record, view->side, shot);
    write_shots_due(view);
}

/* ---- NEW, PLACE and STATUS ---- */

static void write_league(const struct view *view)
{
    if (!view->league)
        return;
    reply_text(view->reply, "league", view->league);
    reply_number(view->reply, "match", view->match_number);
    reply_text(view->reply, "against", view->enemy_name);
}

void battleship_write_new(const struct view *view)
{
    reply_text(view->reply, "opponent", view->opponent);
    write_unplaced(view);
    write_league(view);
    write_shots_due(view);
}

void battleship_reply_placed(const struct view *view, unsigned ships)
{
    struct reply *reply = view->reply;
    const struct record *record = view->record;
    if (reply->human)
        battleship_draw(view, DRAW_STATUS);
    reply_ok(reply, "placed");
    write_ships(reply, "ship", &record->rules, ships);
    write_ship_cells(reply, &record->rules, &battleship_board(record, view->side)->fleet, ships);
    write_state(view);
    write_unplaced(view);
    write_shots_due(view);
    reply_end(reply);
}

/* The key `sank` has each ship that the side has sunk, and the shot that did it, as in "M:B3". */
static void write_sinkings(const struct view *view)
{
    const struct rules *rules = &view->record->rules;
    struct round round;
    reply_key(view->reply, "sank");
    battleship_before_first_round(&round);
    while (battleship_next_round(view->record, view->side, &round)) {
        for (int i = 0; i < round.counts[view->side]; i++) {
            struct shot shot = shot_as_told(rules, round.shots[view->side][i]);
            if (shot.result != SHOT_SUNK)
                continue;
            add_letter(view->reply, rules, shot.ship);
            buffer_printf(&view->reply->out, ":%s", square_name(shot.square).text);
        }
    }
    reply_end_list(view->reply);
}

static void write_last_turn(const struct view *view, const struct round *round, int side,
                            const char *results_key, const char *cells_key)
{
    struct shots shots = shots_in(view->record, round, side);
    char *at = reply_claim(view->reply, room_for(shots));
    if (!at)
        return;
    at = put_text(at, results_key);
    at = round->number > 0 ? put_results(at, shots) : put_text(at, "-");
    reply_commit(view->reply, put_cells(put_text(at, cells_key), shots));
}

static void write_grid(const struct view *view, const char *key, const struct board *board,
                       enum ships_are ships)
{
    struct grid grid;
    grid_of(&grid, &view->record->rules, board, ships);
    grid_write(view->reply, key, &grid);
}

static void write_match_status(const struct view *view)
{
    struct reply *reply = view->reply;
    reply_text(reply, "enemy_name", view->enemy_name);
    reply_text(reply, "pending", battleship_waiting_cells(view, ',').text);
    if (record_is_over(view->record))
        reply_text(reply, "time_left", "");
    else
        reply_number(reply, "time_left", (uint64_t)view->seconds_left);
    reply_text(reply, "reason", ending_words[view->record->ending]);
    write_league(view);
}

void battleship_write_status(const struct view *view)
{
    struct reply *reply = view->reply;
    const struct rules *rules = &view->record->rules;
    struct known_game known;
    battleship_as_known(view->record, view->side, &known);
    const struct board *own = &known.boards[view->side];
    const struct board *target = &known.boards[!view->side];
    reply_text(reply, "opponent", view->opponent);
    reply_number(reply, "shots", target->shot_count);
    reply_number(reply, "enemy_shots", own->shot_count);
    write_unplaced(view);
    write_ships(reply, "afloat", rules, own->afloat);
    write_ships(reply, "enemy_afloat", rules, board_afloat_as_told(target, rules));
    write_sinkings(view);
    write_last_turn(view, &known.round, view->side, " last=", " last_cell=");
    write_last_turn(view, &known.round, !view->side, " last_enemy=", " last_enemy_cell=");
    write_grid(view, "own", own, SHIPS_SHOWN);
    write_grid(view, "target", target, SHIPS_HIDDEN);
    if (view->record->rival == RIVAL_PLAYER)
        write_match_status(view);
    write_shots_due(view);
}

/* ---- HISTORY, WATCH, REVEAL, EXPORT and RULES ---- */

/* Writes a ROW for each of a side's shots that `viewer` knows of, in the rounds that follow
 * `after`, and counts them. The last row of a round also has the other side's shots. */
static uint64_t write_rounds(struct reply *reply, const struct record *record, int viewer, int side,
                             uint64_t after)
{
    uint64_t count = 0;
    struct round round;
    battleship_before_first_round(&round);
    while (battleship_next_round(record, viewer, &round)) {
        struct shots own = shots_in(record, &round, side);
        for (int i = 0; i < own.count && (uint64_t)round.number > after; i++, count++) {
            reply_row(reply);
            reply_number(reply, "round", (uint64_t)round.number);
            write_own_shot(reply, just_one(own, i));
            write_enemy_shots(reply, i + 1 == own.count ? shots_in(record, &round, !side)
                                                        : (struct shots){0});
            write_sunk_cells(reply, record, side, just_one(own, i));
            reply_end(reply);
        }
    }
    return count;
}

uint64_t battleship_history(const struct view *view)
{
    uint64_t count =
        write_rounds(view->reply, view->record, view->side, view->side, view->record->rounds_lost);
    if (view->reply->human && count > 0)
        battleship_draw_history(view);
    return count;
}

/* Anyone may watch, so this has only what both players have been told. */
uint64_t battleship_watch(struct reply *reply, const struct record *record,
                          const char *const names[SIDE_COUNT], uint64_t after)
{
    uint64_t count = write_rounds(reply, record, ONLOOKER, FIRST_SIDE, after);
    if (record_is_over(record)) {
        write_fleet(reply, record, FIRST_SIDE, "first");
        write_fleet(reply, record, SECOND_SIDE, "second");
    }
    if (reply->human)
        battleship_draw_match(reply, record, names);
    return count;
}

void battleship_reveal(const struct view *view)
{
    if (view->reply->human)
        battleship_draw_revealed(view);
    write_fleet(view->reply, view->record, !view->side, NULL);
}

void battleship_write_export(const struct view *view)
{
    struct reply *reply = view->reply;
    struct round round;
    write_fleet(reply, view->record, view->side, NULL);
    reply_ok(reply, "export");
    reply_key(reply, "shots");
    battleship_before_first_round(&round);
    while (battleship_next_round(view->record, view->side, &round)) {
        for (int i = 0; i < round.counts[view->side]; i++)
            reply_item(reply, square_name(round.shots[view->side][i].square).text);
    }
    reply_end_list(reply);
    reply_text(reply, "complete", view->record->rounds_lost == 0 ? "yes" : "no");
}

void battleship_describe(struct reply *reply, const struct rules *rules)
{
    for (int ship = 0; ship < rules->ship_count; ship++) {
        reply_row(reply);
        write_ships(reply, "ship", rules, ship_bit(ship));
        reply_text(reply, "name", ship_keyword(rules, ship));
        reply_number(reply, "length", rules->lengths[ship]);
        reply_end(reply);
    }
    battleship_say_rules(reply, rules);
}
