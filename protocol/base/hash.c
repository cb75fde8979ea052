/* This is linear hashing: the table grows by splitting one bucket at a time, so there is never a
 * pause to move everything in it. */
#include "protocol/base/base.h"

#include <stdlib.h>

enum { FIRST_ROUND = 64 };

static struct hash_node **bucket_of(const struct hash_table *table, size_t hash)
{
    size_t bucket = hash & (table->round - 1);
    return &table->buckets[bucket < table->split ? hash & (2 * table->round - 1) : bucket];
}

static void link_node(struct hash_table *table, struct hash_node *node)
{
    struct hash_node **bucket = bucket_of(table, table->hash_of(node));
    node->next = *bucket;
    *bucket = node;
}

static bool begin_next_round(struct hash_table *table)
{
    struct hash_node **buckets = realloc(table->buckets, 4 * table->round * sizeof(void *));
    if (!buckets)
        return false;
    table->buckets = buckets;
    table->round *= 2;
    table->split = 0;
    return true;
}

/* If memory is short the chains just get longer, and everything still works. */
static void split_one_bucket(struct hash_table *table)
{
    if (table->split == table->round && !begin_next_round(table))
        return;
    struct hash_node *node = table->buckets[table->split];
    table->buckets[table->split] = NULL;
    table->buckets[table->split + table->round] = NULL;
    table->split++;
    while (node) {
        struct hash_node *next = node->next;
        link_node(table, node);
        node = next;
    }
}

bool hash_open(struct hash_table *table, hash_function *hash_of)
{
    struct hash_node **buckets = calloc((size_t)2 * FIRST_ROUND, sizeof(void *));
    *table = (struct hash_table){hash_of, buckets, .round = buckets ? FIRST_ROUND : 0};
    return buckets != NULL;
}

void hash_close(struct hash_table *table, void (*release)(struct hash_node *node))
{
    for (size_t i = 0; release && i < table->round + table->split; i++) {
        for (struct hash_node *node = table->buckets[i], *next = NULL; node; node = next) {
            next = node->next;
            release(node);
        }
    }
    free(table->buckets);
    *table = (struct hash_table){0};
}

/* Half the buckets are kept empty, since each step along a chain is likely to miss the cache. */
void hash_add(struct hash_table *table, struct hash_node *node)
{
    link_node(table, node);
    table->count++;
    for (int i = 0; i < 2 && 2 * table->count > table->round + table->split; i++)
        split_one_bucket(table);
}

void hash_remove(struct hash_table *table, struct hash_node *node)
{
    struct hash_node **link = bucket_of(table, table->hash_of(node));
    while (*link != node)
        link = &(*link)->next;
    *link = node->next;
    table->count--;
}

struct hash_node *hash_chain(const struct hash_table *table, size_t hash)
{
    return *bucket_of(table, hash);
}
