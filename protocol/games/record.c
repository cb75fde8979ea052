/* What every game has in common: its list of moves, how it ends, and how it is brought back. */
#include "protocol/games/game.h"

#include <stdlib.h>

/* The room for moves goes 28, 92, 220: enough for a game that has just begun, for a usual one, and
 * for the longest of classic Battleship. */
enum { FIRST_CAPACITY = 28, GROWTH = 36 };

const char *const state_words[STATE_COUNT] = {
    [STATE_PLACING] = "placing", [STATE_PLAYING] = "playing", [STATE_WON] = "won",
    [STATE_LOST] = "lost",       [STATE_DRAW] = "draw",
};

const char *const ending_words[ENDING_COUNT] = {
    [ENDING_NONE] = "",           [ENDING_PLAYED_OUT] = "sunk", [ENDING_RESIGNED] = "resigned",
    [ENDING_TIMEOUT] = "timeout", [ENDING_FORFEIT] = "forfeit", [ENDING_ABORTED] = "aborted",
};

void record_start(struct record *record, const struct rules *rules, enum rival rival,
                  const uint64_t seeds[SIDE_COUNT], void *state)
{
    const struct game_kind *kind = rules->kind;
    *record = (struct record){
        .rules = *rules, .rival = (uint8_t)rival, .size = kind->size(rules), .state = state};
    for (int side = 0; side < SIDE_COUNT; side++)
        record->streams[side] = rng_start(seeds[side], kind->stream);
    memset(state, 0, record->size.state);
    kind->start(record);
}

void record_free(struct record *record)
{
    free(record->moves);
}

bool record_grow(struct record *record, size_t extra)
{
    size_t needed = record->move_count + extra;
    if (record->move_capacity == record->size.moves)
        return true;
    size_t capacity =
        record->move_capacity > 0 ? 2 * (size_t)record->move_capacity + GROWTH : FIRST_CAPACITY;
    if (capacity < needed)
        capacity = needed;
    if (capacity > record->size.moves)
        capacity = record->size.moves;
    struct move *moves = realloc(record->moves, capacity * sizeof *moves);
    if (!moves)
        return false;
    record->moves = moves;
    record->move_capacity = (uint16_t)capacity;
    return true;
}

void record_drop_oldest_move(struct record *record)
{
    record->rounds_lost += move_opens_round(record->moves[0]);
    memmove(record->moves, record->moves + 1, --record->move_count * sizeof *record->moves);
}

void record_call_off(struct record *record, unsigned at_fault, enum ending ending)
{
    record->at_fault = (uint8_t)at_fault;
    record->ending = (uint8_t)ending;
}

enum game_state record_state(const struct record *record, int side)
{
    if (!record_is_called_off(record))
        return record->rules.kind->state(record, side);
    if (!(record->at_fault & side_bit(side)))
        return STATE_WON;
    return record->at_fault & side_bit(!side) ? STATE_DRAW : STATE_LOST;
}

uint64_t record_score(const struct record *record)
{
    return record->rules.kind->score ? record->rules.kind->score(record) : record->rounds;
}

bool record_waits(const struct record *record, int side)
{
    int squares[LARGEST_SALVO];
    return record->rival == RIVAL_PLAYER &&
           record->rules.kind->waiting_shots(record, side, squares) > 0;
}

/* A game with one move a round may have dropped its early moves, but it has counted its rounds. */
static uint64_t shots_taken(const struct record *record, int side)
{
    if (record->size.round == 1)
        return record->rounds;
    uint64_t shots = 0;
    for (int i = 0; i < record->move_count; i++)
        shots += move_side(record->moves[i]) == side;
    return shots;
}

/* A salvo is all of a side's moves in one round. Any other FIRE is one move. */
struct latest_fire record_latest_fire(const struct record *record, int side)
{
    struct latest_fire latest = {0};
    int most = record->size.has_salvos ? LARGEST_SALVO : 1;
    for (int i = record->move_count - 1; i >= 0 && latest.count < most; i--) {
        struct move move = record->moves[i];
        if (move_side(move) == side) {
            memmove(latest.squares + 1, latest.squares, (size_t)latest.count++ * sizeof(int));
            latest.squares[0] = move_square(move);
        }
        if (latest.count > 0 && move_opens_round(move))
            break;
    }
    latest.first = shots_taken(record, side) + 1 - (uint64_t)latest.count;
    return latest;
}

void record_save(const struct record *record, struct stored_form *form)
{
    if (record->rules.kind->save)
        record->rules.kind->save(record, form);
}

static bool may_fire_again(const struct record *record, int side, int square)
{
    if (!rules_have(&record->rules, square_location(square)))
        return false;
    if (record->rules.kind->may_fire)
        return record->rules.kind->may_fire(record, side, square);
    struct targets targets = {1, {square_location(square)}};
    return side == FIRST_SIDE && !record_is_over(record) &&
           record_check_fire(record, side, &targets, &square, &(struct refusal){0});
}

bool record_fire_again(struct record *record, const struct move *moves, int count)
{
    for (int i = 0; i < count; i++) {
        if (!may_fire_again(record, move_side(moves[i]), move_square(moves[i])))
            return false;
        record_fire(record, move_side(moves[i]), move_square(moves[i]));
    }
    return true;
}

bool record_load(struct record *record, const struct stored_form *form, const struct move *moves,
                 int count, uint64_t rounds_lost)
{
    const struct game_kind *kind = record->rules.kind;
    if (count > record->size.moves || !record_reserve(record, (size_t)count))
        return false;
    record->rounds_lost = rounds_lost;
    if (kind->load ? !kind->load(record, form, moves, count)
                   : !record_fire_again(record, moves, count))
        return false;
    if (state_is_over(kind->state(record, FIRST_SIDE)))
        record->ending = ENDING_PLAYED_OUT;
    return rounds_lost <= record->rounds;
}
