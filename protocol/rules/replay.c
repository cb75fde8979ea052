#include "protocol/rules/replay.h"

static void clear_round(struct replay *replay)
{
    replay->round.counts[FIRST_SIDE] = replay->round.counts[SECOND_SIDE] = 0;
}

void replay_start(struct replay *replay, const struct record *record, int side)
{
    const struct battleship *played = &record->battleship;
    replay->record = record;
    replay->side = side;
    replay->next_move = 0;
    replay->round.number = 0;
    clear_round(replay);
    battleship_start(&replay->game, &played->rules, replay->words);
    replay->game.practice = played->practice;
    replay->game.simultaneous = played->simultaneous;
    for (int i = 0; i < SIDE_COUNT; i++)
        replay->game.boards[i].fleet = played->boards[i].fleet;
}

static bool foretell(struct replay *replay)
{
    const struct record *record = replay->record;
    int side = replay->side;
    int count = side == ONLOOKER ? 0 : battleship_foretold(&record->battleship, side);
    if (count == 0)
        return false;
    clear_round(replay);
    replay->round.number++;
    replay->game.boards[side].last = NO_SHOT;
    for (const struct move *move = record->moves + replay->next_move;
         replay->round.counts[side] < count; move++) {
        if (move_side(*move) == side)
            battleship_let_fall(&replay->game, side, move_square(*move), &replay->round);
    }
    replay->next_move = record->move_count;
    return true;
}

bool replay_next_round(struct replay *replay)
{
    const struct record *record = replay->record;
    if (replay->next_move == record->move_count)
        return false;
    if (replay->next_move == record_moves_fallen(record))
        return foretell(replay);
    clear_round(replay);
    replay->round.number++;
    do
        battleship_take(&replay->game, &record->moves[replay->next_move++], &replay->round);
    while (replay->next_move < record->move_count &&
           !move_opens_round(record->moves[replay->next_move]));
    return true;
}

void replay_all(struct replay *replay, const struct record *record, int side)
{
    replay_start(replay, record, side);
    while (replay_next_round(replay))
        continue;
}

const struct battleship *replay_as_known(struct replay *scratch, const struct record *record,
                                         int side)
{
    if (battleship_foretold(&record->battleship, side) == 0)
        return &record->battleship;
    replay_all(scratch, record, side);
    return &scratch->game;
}
