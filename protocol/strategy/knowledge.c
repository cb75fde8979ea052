#include "protocol/strategy/knowledge.h"

struct knowledge knowledge_of(const struct board *board)
{
    struct knowledge knowledge = {.fired = board->fired};
    struct shot sinkings[SHIP_COUNT];
    int count = board_sinkings(board, sinkings);
    for (int i = 0, sunk = 0; i < board->hit_count; i++) {
        bool sinks = sunk < count && sinkings[sunk].square == board->hits[i];
        knowledge_add_hit(&knowledge, board->hits[i], sinks ? sinkings[sunk++].ship : NO_SHIP);
    }
    return knowledge;
}
