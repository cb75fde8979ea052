#include "protocol/strategy/knowledge.h"

void knowledge_start(struct knowledge *knowledge, const struct rules *rules)
{
    knowledge->rules = *rules;
    knowledge->fired = (struct squares){{0}};
    knowledge->sunk = (struct fleet){0};
    knowledge->shot_count = knowledge->run = knowledge->hit_count = 0;
}

void knowledge_add(struct knowledge *knowledge, struct shot shot)
{
    bool is_hit = shot.result != SHOT_MISS;
    squares_add(&knowledge->fired, shot.square);
    knowledge->shot_count++;
    knowledge->run = is_hit && knowledge->rules.turn == TURN_AGAIN ? knowledge->run + 1 : 0;
    if (is_hit && knowledge->hit_count < MOST_FLEET_SQUARES)
        knowledge->hits[knowledge->hit_count++] = shot;
}

void knowledge_learn(struct knowledge *knowledge, const struct board *board)
{
    struct shot shot = shot_as_told(&knowledge->rules, board->last);
    knowledge_add(knowledge, shot);
    if (shot.result == SHOT_SUNK && knowledge->rules.tell == TELL_CELLS)
        knowledge->sunk.positions[shot.ship] = board->fleet.positions[shot.ship];
}

void knowledge_of(struct knowledge *knowledge, const struct record *record, int side)
{
    const struct rules *rules = &record->rules;
    uint64_t words[BOARD_WORDS];
    struct board board;
    board_start(&board, rules, words);
    board.fleet = battleship_board(record, !side)->fleet;
    knowledge_start(knowledge, rules);
    for (int i = 0; i < record->move_count; i++) {
        if (move_side(record->moves[i]) != side || move_outcome(record->moves[i]) == SHOT_NONE)
            continue;
        board_fire(&board, rules, move_square(record->moves[i]));
        knowledge_learn(knowledge, &board);
    }
}
