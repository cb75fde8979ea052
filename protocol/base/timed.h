/* A list in order of deadlines. */
#ifndef PROTOCOL_BASE_TIMED_H
#define PROTOCOL_BASE_TIMED_H

#include "protocol/base/clock.h"
#include "protocol/base/list.h"

struct timed {
    struct list node;
    micros deadline;
};

/* NULL if the list is empty. */
static inline struct timed *timed_first(const struct list *list)
{
    struct list *first = list_first(list);
    return first ? OWNER_OF(first, struct timed, node) : NULL;
}

static inline micros timed_next_deadline(const struct list *list)
{
    return timed_first(list) ? timed_first(list)->deadline : NEVER;
}

/* Searches from the end, so it takes one step if all in the list were allowed the same time. */
static inline void timed_schedule(struct list *list, struct timed *timed, micros deadline)
{
    list_remove(&timed->node);
    timed->deadline = deadline;
    struct list *later = list;
    while (later->previous != list &&
           OWNER_OF(later->previous, struct timed, node)->deadline > deadline)
        later = later->previous;
    list_append(later, &timed->node);
}

#endif
