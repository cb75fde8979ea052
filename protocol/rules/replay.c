#include "protocol/rules/replay.h"

void replay_start(struct replay *replay, const struct record *record)
{
    const struct battleship *played = &record->battleship;
    *replay = (struct replay){
        .record = record,
        .game = {.practice = played->practice, .simultaneous = played->simultaneous}};
    for (int side = 0; side < SIDE_COUNT; side++)
        replay->game.boards[side].fleet = played->boards[side].fleet;
    for (int round = 0; round < record->unordered_rounds; round++)
        replay_next_round(replay);
}

bool replay_next_round(struct replay *replay)
{
    const struct record *record = replay->record;
    if (replay->next_move == record->move_count)
        return false;
    do {
        struct move move = record->moves[replay->next_move++];
        battleship_fire(&replay->game, move_side(move), square_at(move_location(move)));
    } while (replay->next_move < record->move_count &&
             !move_opens_round(record->moves[replay->next_move]));
    return replay->game.waiting == 0;
}
