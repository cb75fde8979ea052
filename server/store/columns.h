/* Fleets, moves and robots as the columns of schema.sql. Readers refuse what no game could hold. */
#ifndef SERVER_STORE_COLUMNS_H
#define SERVER_STORE_COLUMNS_H

#include "protocol/base/base.h"
#include "protocol/rules/record.h"

enum { MOVE_SIZE = 2 };

struct column {
    size_t length;
    char bytes[MOST_MOVES * MOVE_SIZE];
};

static inline struct text column_text(const struct column *column)
{
    return (struct text){column->bytes, column->length};
}

/* Numbers of `size` bytes, the lowest first. */
static inline void put_number(char *bytes, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)(number >> 8 * i);
}

static inline uint64_t get_number(const char *bytes, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number |= (uint64_t)(unsigned char)bytes[i] << 8 * i;
    return number;
}

static inline struct move get_move(const char *bytes)
{
    return (struct move){(uint16_t)get_number(bytes, MOVE_SIZE)};
}

void add_moves(struct column *column, const struct move *moves, size_t count);

void write_fleet(struct column *column, const struct rules *rules, const struct fleet *fleet);
bool read_fleet(struct text text, const struct rules *rules, struct fleet *fleet);

/* The robots, and the last outcome. */
void write_snapshot(struct column *column, const struct robot_world *world);
bool read_snapshot(struct text text, struct robot_world *world);

#endif
