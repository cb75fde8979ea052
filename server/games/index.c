#include "server/games/index.h"

#include <stdlib.h>

enum { FIRST_ROUND = 64 };

/* Ids are the server's own random choice, so nobody can aim them at one bucket. */
static size_t hash(const struct game_id *id)
{
    uint64_t word;
    memcpy(&word, id->text, sizeof word);
    return (size_t)(((word ^ word >> 29U) * UINT64_C(0x9E3779B97F4A7C15)) >> 32U);
}

static struct seat **bucket_of(const struct seat_index *index, const struct game_id *id)
{
    size_t bucket = hash(id) & (index->round - 1);
    if (bucket < index->split)
        bucket = hash(id) & (2 * index->round - 1);
    return &index->buckets[bucket];
}

static void link_seat(struct seat_index *index, struct seat *seat)
{
    struct seat **bucket = bucket_of(index, &seat->id);
    seat->next_in_bucket = *bucket;
    *bucket = seat;
}

static bool begin_round(struct seat_index *index, size_t round)
{
    struct seat **buckets = realloc(index->buckets, 2 * round * sizeof(struct seat *));
    if (!buckets)
        return false;
    *index = (struct seat_index){buckets, round, 0, index->count};
    return true;
}

static void split_one_bucket(struct seat_index *index)
{
    if (index->split == index->round && !begin_round(index, 2 * index->round))
        return; /* chains get longer, and all else works */
    struct seat *seat = index->buckets[index->split];
    index->buckets[index->split] = NULL;
    index->buckets[index->split + index->round] = NULL;
    index->split++;
    while (seat) {
        struct seat *next = seat->next_in_bucket;
        link_seat(index, seat);
        seat = next;
    }
}

bool index_open(struct seat_index *index)
{
    struct seat **buckets = calloc((size_t)2 * FIRST_ROUND, sizeof(struct seat *));
    *index = (struct seat_index){buckets, buckets ? FIRST_ROUND : 0, 0, 0};
    return buckets != NULL;
}

void index_add(struct seat_index *index, struct seat *seat)
{
    game_retain(game_of(seat));
    link_seat(index, seat);
    index->count++;
    /* Half the buckets stay empty, since each step along a chain is a cache miss. */
    for (int i = 0; i < 2 && 2 * index->count > index->round + index->split; i++)
        split_one_bucket(index);
}

void index_remove(struct seat_index *index, struct seat *seat)
{
    struct seat **link = bucket_of(index, &seat->id);
    while (*link != seat)
        link = &(*link)->next_in_bucket;
    *link = seat->next_in_bucket;
    index->count--;
    game_release(game_of(seat));
}

void index_prefetch(const struct seat_index *index, const struct seat *seat)
{
    __builtin_prefetch(bucket_of(index, &seat->id));
}

struct seat *index_find(const struct seat_index *index, const struct game_id *id)
{
    struct seat *seat = *bucket_of(index, id);
    while (seat && memcmp(seat->id.text, id->text, ID_LENGTH) != 0)
        seat = seat->next_in_bucket;
    return seat;
}

void index_close(struct seat_index *index)
{
    for (size_t i = 0; i < index->round + index->split; i++) {
        for (struct seat *seat = index->buckets[i], *next = NULL; seat; seat = next) {
            next = seat->next_in_bucket;
            game_release(game_of(seat));
        }
    }
    free(index->buckets);
    *index = (struct seat_index){0};
}
