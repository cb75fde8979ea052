/* The course of a game of Battleship: who may fire, when a shot lands, and what each side knows.
 * battleship.h explains rounds, shots in the air and early hits. */
#include "protocol/games/battleship/internal.h"

struct game_size battleship_size(const struct rules *rules)
{
    int longest_turn = rules->turn == TURN_ONE     ? 1
                       : rules->turn == TURN_AGAIN ? rules_fleet_squares(rules) + 1
                                                   : rules->salvo + rules->ship_count;
    size_t state = sizeof(struct battleship) + SIDE_COUNT * board_words(rules) * sizeof(uint64_t);
    return (struct game_size){.state = (uint16_t)state,
                              .moves = (uint16_t)(SIDE_COUNT * rules_squares(rules)),
                              .round = (uint16_t)(SIDE_COUNT * longest_turn),
                              .has_salvos = rules->turn == TURN_SALVO};
}

void battleship_start(struct record *record)
{
    struct battleship *game = battleship_of(record);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        board_start(&game->boards[side], &record->rules,
                    game->words + side * board_words(&record->rules));
}

static bool is_match(const struct record *record)
{
    return record->rival == RIVAL_PLAYER;
}

static struct turn_so_far *turn_of(const struct record *record, int side)
{
    return &battleship_of(record)->turns[side];
}

/* ---- Placing ---- */

unsigned battleship_unplaced(const struct record *record, int side)
{
    if (battleship_is_practice(record))
        return 0;
    return fleet_unplaced(&record->rules, &battleship_board(record, side)->fleet);
}

bool battleship_may_place(const struct record *record, int side)
{
    return battleship_shots(record, side) == 0 && turn_of(record, side)->taken == 0 &&
           !battleship_is_practice(record);
}

static inline bool is_placing(const struct record *record, int side)
{
    return battleship_may_place(record, side) && battleship_unplaced(record, side) != 0;
}

unsigned battleship_place_randomly(struct record *record, int side, bool afresh)
{
    struct fleet fleet = battleship_board(record, side)->fleet;
    unsigned ships = fleet_unplaced(&record->rules, &fleet);
    if (ships == 0 || afresh) {
        fleet = (struct fleet){0};
        ships = rules_all_ships(&record->rules);
    }
    if (!fleet_complete(&record->rules, &fleet, &record->streams[side]))
        return 0;
    battleship_board(record, side)->fleet = fleet;
    return ships;
}

enum game_state battleship_state(const struct record *record, int side)
{
    bool has_lost = board_is_beaten(battleship_board(record, side));
    if (board_is_beaten(battleship_board(record, !side)))
        return has_lost ? STATE_DRAW : STATE_WON;
    if (has_lost)
        return STATE_LOST;
    return is_placing(record, side) ? STATE_PLACING : STATE_PLAYING;
}

/* ---- Shots in the air ---- */

static int shots_in_air(const struct record *record, int side)
{
    return is_match(record) ? turn_of(record, side)->taken : 0;
}

/* The moves that are in the air are the last ones of the record. */
static int moves_landed(const struct record *record)
{
    return record->move_count - shots_in_air(record, FIRST_SIDE) -
           shots_in_air(record, SECOND_SIDE);
}

/* A first shot cannot be judged while the other side may still move its ships. */
static bool are_fleets_fixed(const struct record *record)
{
    return record->rounds > 0 ||
           (turn_of(record, FIRST_SIDE)->taken > 0 && turn_of(record, SECOND_SIDE)->taken > 0);
}

/* How many of this side's shots in the air it has already been told were hits. */
static int early_hits(const struct record *record, int side)
{
    if (!is_match(record) || record->rules.turn != TURN_AGAIN || side == ONLOOKER ||
        !are_fleets_fixed(record))
        return 0;
    return turn_of(record, side)->taken - turn_of(record, side)->is_complete;
}

static bool waits(const struct record *record, int side)
{
    return !record_is_called_off(record) && shots_in_air(record, side) > early_hits(record, side);
}

int battleship_waiting_shots(const struct record *record, int side, int squares[LARGEST_SALVO])
{
    if (!waits(record, side))
        return 0;
    int count = 0;
    int told = early_hits(record, side);
    for (int i = moves_landed(record); i < record->move_count && count < LARGEST_SALVO; i++) {
        if (move_side(record->moves[i]) == side && told-- <= 0)
            squares[count++] = move_square(record->moves[i]);
    }
    return count;
}

bool battleship_has_fired(const struct record *record, int side, int square)
{
    for (int i = moves_landed(record); i < record->move_count; i++) {
        if (move_side(record->moves[i]) == side && move_square(record->moves[i]) == square)
            return true;
    }
    return board_was_fired_at(battleship_board(record, !side), &record->rules, square);
}

/* ---- Who may fire, and where ---- */

int battleship_shots_due(const struct record *record, int side)
{
    const struct rules *rules = &record->rules;
    if (rules->turn != TURN_SALVO)
        return 1;
    int size = rules->salvo > 0 ? rules->salvo
                                : __builtin_popcount(battleship_board(record, side)->afloat);
    int untried = rules_squares(rules) - battleship_shots(record, side);
    return size < untried ? size : untried;
}

static bool is_turn_of(const struct record *record, int side)
{
    const struct turn_so_far *turn = turn_of(record, side);
    /* The rest of a salvo lands even on a fleet that its first shots have beaten. */
    if (record->rules.turn == TURN_SALVO && turn->taken > 0 && !turn->is_complete)
        return !record_is_called_off(record);
    if (record_is_over(record) || is_placing(record, side))
        return false;
    if (is_match(record))
        return !waits(record, side);
    return side == FIRST_SIDE || (!battleship_is_practice(record) &&
                                  turn_of(record, FIRST_SIDE)->is_complete && !turn->is_complete);
}

/* A scripted computer may fire at a square twice, but has no more shots than there are squares. */
bool battleship_may_fire(const struct record *record, int side, int square)
{
    if (!is_turn_of(record, side))
        return false;
    if (side == SECOND_SIDE && !is_match(record))
        return battleship_shots(record, side) < rules_squares(&record->rules);
    return !battleship_has_fired(record, side, square);
}

static bool check_is_new(const struct record *record, int side, const int *squares, int index,
                         struct refusal *why)
{
    for (int earlier = 0; earlier < index; earlier++) {
        if (squares[earlier] == squares[index])
            return REFUSE(why, ERR_ALREADY_FIRED, "%s is twice in this salvo; choose a new cell",
                          square_name(squares[index]).text);
    }
    return !battleship_has_fired(record, side, squares[index]) ||
           REFUSE(why, ERR_ALREADY_FIRED, "you have fired at %s before; choose a new cell",
                  square_name(squares[index]).text);
}

/* Says which of a salvo's cells is off the board. */
static bool refuse_in_salvo(const struct rules *rules, struct location cell, int index,
                            struct refusal *why)
{
    return REFUSE(why, ERR_OFF_BOARD, "%s is off the board, which goes from A1 to %c%d",
                  salvo_cell_name(cell, index).text, 'A' + rules->rows - 1, rules->columns);
}

bool battleship_check_fire(const struct record *record, int side, const struct targets *targets,
                           int *squares, struct refusal *why)
{
    int due = battleship_shots_due(record, side);
    if (is_placing(record, side))
        return REFUSE(why, ERR_NOT_READY, PLACE_FIRST);
    if (targets->count != due)
        return REFUSE(why, ERR_SYNTAX,
                      "this salvo has %d shot%s, not %d; give them all in one FIRE", due,
                      due == 1 ? "" : "s", targets->count);
    for (int i = 0; i < due; i++) {
        if (!aim_at(&record->rules, targets->cells[i], &squares[i], why))
            return due > 1 && refuse_in_salvo(&record->rules, targets->cells[i], i, why);
    }
    for (int i = 0; i < due; i++) {
        if (!check_is_new(record, side, squares, i, why))
            return false;
    }
    return true;
}

/* ---- Firing ----
 *
 * A move keeps its result, so that a round can be told later without playing the game again. */

static void count_round(struct record *record)
{
    *turn_of(record, FIRST_SIDE) = *turn_of(record, SECOND_SIDE) = (struct turn_so_far){0};
    record->rounds++;
}

static inline void add_to_turn(struct record *record, int side, int square)
{
    struct turn_so_far *turn = turn_of(record, side);
    if (turn->taken++ == 0 && record->rules.turn == TURN_SALVO)
        turn->salvo = (uint8_t)battleship_shots_due(record, side);
    turn->latest = (uint16_t)square;
    turn->is_complete = record->rules.turn != TURN_AGAIN && turn->taken >= turn->salvo;
}

static enum shot_result land(struct record *record, int side, int square)
{
    struct board *target = battleship_board(record, !side);
    board_fire(target, &record->rules, square);
    return target->last.result;
}

static void fire_in_turn(struct record *record, int side, int square)
{
    const struct turn_so_far *first = turn_of(record, FIRST_SIDE);
    bool opens_round = side == FIRST_SIDE && (first->is_complete || first->taken == 0);
    if (opens_round) {
        count_round(record);
        battleship_board(record, FIRST_SIDE)->last = NO_SHOT;
    }
    add_to_turn(record, side, square);
    enum shot_result result = land(record, side, square);
    record_add_move(record, move_of(square, side, opens_round, (int)result));
    if (record->rules.turn == TURN_AGAIN)
        turn_of(record, side)->is_complete =
            result == SHOT_MISS || board_is_beaten(battleship_board(record, !side));
}

/* A run of shots in the air ends with a miss, or with the last square of the fleet. */
static void judge_run(struct record *record, int side)
{
    struct turn_so_far *turn = turn_of(record, side);
    const struct board *target = battleship_board(record, !side);
    turn->is_complete =
        turn->taken > 0 && (turn->taken == target->intact ||
                            fleet_ship_at(&record->rules, &target->fleet, turn->latest) == NO_SHIP);
}

static void fire_in_match(struct record *record, int side, int square)
{
    bool opens_round = moves_landed(record) == record->move_count;
    record_add_move(record, move_of(square, side, opens_round, SHOT_NONE));
    add_to_turn(record, side, square);
    if (record->rules.turn == TURN_AGAIN && are_fleets_fixed(record)) {
        judge_run(record, FIRST_SIDE);
        judge_run(record, SECOND_SIDE);
    }
    if (!turn_of(record, FIRST_SIDE)->is_complete || !turn_of(record, SECOND_SIDE)->is_complete)
        return;
    for (int i = moves_landed(record); i < record->move_count; i++) {
        struct move *move = &record->moves[i];
        enum shot_result result = land(record, move_side(*move), move_square(*move));
        *move = move_of(move_square(*move), move_side(*move), move_opens_round(*move), (int)result);
    }
    count_round(record);
}

bool battleship_fire(struct record *record, int side, int square)
{
    if (is_match(record))
        fire_in_match(record, side, square);
    else
        fire_in_turn(record, side, square);
    return board_is_beaten(battleship_board(record, FIRST_SIDE)) ||
           board_is_beaten(battleship_board(record, SECOND_SIDE));
}

/* ---- What a side knows ---- */

static void add_shot(struct round *round, int side, struct shot shot)
{
    round->shots[side][round->counts[side]++] = shot;
}

static void begin_round(struct round *round, int number, int first_move)
{
    round->number = number;
    round->next_move = first_move;
    round->counts[FIRST_SIDE] = round->counts[SECOND_SIDE] = 0;
}

void battleship_before_first_round(struct round *round)
{
    begin_round(round, 0, 0);
}

/* Reads a round that has landed, from the move that opens it. */
static void read_round(const struct record *record, int number, int first_move, struct round *round)
{
    begin_round(round, number, first_move);
    do {
        struct move move = record->moves[round->next_move++];
        struct shot shot = {(uint16_t)move_square(move), (uint8_t)move_outcome(move), NO_SHIP};
        const struct fleet *fleet = &battleship_board(record, !move_side(move))->fleet;
        if (shot.result != SHOT_MISS)
            shot.ship = (int8_t)fleet_ship_at(&record->rules, fleet, shot.square);
        add_shot(round, move_side(move), shot);
    } while (round->next_move < record->move_count &&
             !move_opens_round(record->moves[round->next_move]));
}

/* Lets the side's early hits land on a copy of the other side's board. */
static void add_early_hits(const struct record *record, int side, struct known_game *known)
{
    struct board *target = &known->boards[!side];
    target->fired =
        memcpy(known->words, target->fired, board_words(&record->rules) * sizeof *known->words);
    known->boards[side].last = NO_SHOT;
    begin_round(&known->round, (int)record->rounds + 1, record->move_count);
    for (int i = moves_landed(record); known->round.counts[side] < early_hits(record, side); i++) {
        if (move_side(record->moves[i]) != side)
            continue;
        board_fire(target, &record->rules, move_square(record->moves[i]));
        add_shot(&known->round, side, target->last);
    }
}

void battleship_as_known(const struct record *record, int side, struct known_game *known)
{
    memcpy(known->boards, battleship_of(record)->boards, sizeof known->boards);
    if (early_hits(record, side) > 0) {
        add_early_hits(record, side, known);
    } else if (record->rounds == 0) {
        battleship_before_first_round(&known->round);
    } else {
        int first_move = moves_landed(record) - 1;
        while (!move_opens_round(record->moves[first_move]))
            first_move--;
        read_round(record, (int)record->rounds, first_move, &known->round);
    }
}

bool battleship_next_round(const struct record *record, int side, struct round *round)
{
    if (round->next_move < moves_landed(record)) {
        read_round(record, round->number + 1, round->next_move, round);
        return true;
    }
    if (round->next_move == record->move_count || early_hits(record, side) == 0)
        return false;
    struct known_game known;
    battleship_as_known(record, side, &known);
    *round = known.round;
    return true;
}
