/* A doubly linked ring whose nodes live inside their owners, so that joining one cannot fail.
 * A list is a node too: its head. */
#ifndef PROTOCOL_BASE_LIST_H
#define PROTOCOL_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct list {
    struct list *next;
    struct list *previous;
};

/* The struct of `type` that has `pointer` as its `member`. */
#define OWNER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* An empty list, or a node that is in none. */
static inline void list_init(struct list *list)
{
    list->next = list;
    list->previous = list;
}

static inline bool list_is_empty(const struct list *list)
{
    return list->next == list;
}

/* NULL if the list is empty. */
static inline struct list *list_first(const struct list *list)
{
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it does not see list_remove change the head
    return list_is_empty(list) ? NULL : list->next;
}

/* Harmless for a node that is in no list. */
static inline void list_remove(struct list *node)
{
    node->previous->next = node->next;
    node->next->previous = node->previous;
    list_init(node);
}

/* Moves `node` to the end of `list`, from wherever it was. */
static inline void list_append(struct list *list, struct list *node)
{
    list_remove(node);
    node->previous = list->previous;
    node->next = list;
    list->previous->next = node;
    list->previous = node;
}

/* Moves all of `other` to the end of `list`. */
static inline void list_append_all(struct list *list, struct list *other)
{
    if (list_is_empty(other))
        return;
    other->next->previous = list->previous;
    list->previous->next = other->next;
    other->previous->next = list;
    list->previous = other->previous;
    list_init(other);
}

#endif
