#include "server/session/game_index.h"

#include <stdlib.h>

enum { FIRST_ROUND = 64 };

/* Ids are the server's own random choice, so nobody can aim them at one bucket. */
static size_t hash(const struct game_id *id)
{
    uint64_t word;
    memcpy(&word, id->text, sizeof word);
    return (size_t)(((word ^ word >> 29U) * UINT64_C(0x9E3779B97F4A7C15)) >> 32U);
}

static struct game **bucket_of(const struct game_index *index, const struct game_id *id)
{
    size_t bucket = hash(id) & (index->round - 1);
    if (bucket < index->split)
        bucket = hash(id) & (2 * index->round - 1);
    return &index->buckets[bucket];
}

static void link_game(struct game_index *index, struct game *game)
{
    struct game **bucket = bucket_of(index, &game->id);
    game->next_in_bucket = *bucket;
    *bucket = game;
}

static bool begin_round(struct game_index *index, size_t round)
{
    struct game **buckets = realloc(index->buckets, 2 * round * sizeof(struct game *));
    if (!buckets)
        return false;
    *index = (struct game_index){buckets, round, 0, index->count};
    return true;
}

static void split_one_bucket(struct game_index *index)
{
    if (index->split == index->round && !begin_round(index, 2 * index->round))
        return; /* chains get longer, and all else works */
    struct game *game = index->buckets[index->split];
    index->buckets[index->split] = NULL;
    index->buckets[index->split + index->round] = NULL;
    index->split++;
    while (game) {
        struct game *next = game->next_in_bucket;
        link_game(index, game);
        game = next;
    }
}

bool game_index_add(struct game_index *index, struct game *game)
{
    if (!index->buckets) {
        if (!begin_round(index, FIRST_ROUND))
            return false;
        memset(index->buckets, 0, FIRST_ROUND * sizeof(struct game *));
    }
    link_game(index, game);
    if (++index->count > index->round + index->split)
        split_one_bucket(index);
    return true;
}

void game_index_remove(struct game_index *index, const struct game *game)
{
    struct game **link = bucket_of(index, &game->id);
    while (*link != game)
        link = &(*link)->next_in_bucket;
    *link = game->next_in_bucket;
    index->count--;
}

struct game *game_index_find(const struct game_index *index, const struct game_id *id)
{
    struct game *game = index->buckets ? *bucket_of(index, id) : NULL;
    while (game && memcmp(game->id.text, id->text, ID_LENGTH) != 0)
        game = game->next_in_bucket;
    return game;
}

void game_index_free(struct game_index *index)
{
    for (size_t i = 0; i < index->round + index->split; i++) {
        for (struct game *game = index->buckets[i], *next = NULL; game; game = next) {
            next = game->next_in_bucket;
            game_free(game);
        }
    }
    free(index->buckets);
    *index = (struct game_index){0};
}
