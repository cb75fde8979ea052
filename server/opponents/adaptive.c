#include "server/opponents/adaptive.h"

#include <stdlib.h>

struct opponent *adaptive_without_beliefs(void)
{
    static struct opponent blank = {1, OPPONENT_ADAPTIVE, {ADAPTIVE_NAME}, .beliefs = {"", 0}};
    return &blank;
}

struct opponent *adaptive_from_bytes(struct text packed, struct owner_tag owner)
{
    struct opponent *opponent = malloc(sizeof *opponent + packed.length);
    if (!opponent)
        return NULL;
    *opponent = *adaptive_without_beliefs();
    opponent->users = 1;
    opponent->owner = owner;
    opponent->beliefs =
        (struct text){memcpy(opponent + 1, packed.start, packed.length), packed.length};
    return opponent;
}

struct opponent *adaptive_new(const struct habits *habits, struct owner_tag owner)
{
    unsigned char packed[HABITS_PACKED_LIMIT];
    size_t length = habits_games(habits) > 0 ? habits_pack(habits, packed) : 0;
    return adaptive_from_bytes((struct text){(const char *)packed, length}, owner);
}

bool habits_learn_game(struct habits *habits, const struct record *record)
{
    const struct board *boards = record->battleship.boards;
    uint16_t shots[MOST_SQUARES];
    int count = 0;
    if (fleet_unplaced(record_rules(record), &boards[FIRST_SIDE].fleet) != 0)
        return false;
    for (int i = 0; i < record->move_count; i++) {
        if (move_side(record->moves[i]) == FIRST_SIDE)
            shots[count++] = (uint16_t)move_square(record->moves[i]);
    }
    habits_learn(habits, &boards[FIRST_SIDE].fleet, shots, count, &boards[SECOND_SIDE].fleet);
    return true;
}
