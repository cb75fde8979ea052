/* Reads a log back: its games go into the tournament as played, but for those that this run cannot
 * use, which are sorted out. */
#ifndef CLIENTS_ARENA_RESUME_H
#define CLIENTS_ARENA_RESUME_H

#include "clients/arena/seeds.h"

/* Starts zeroed. */
struct resumption {
    struct buffer kept;      /* what the log is to hold */
    struct buffer set_aside; /* the lines that leave it */
    int kept_count;
    int set_aside_count;
    bool replays[BOT_LIMIT]; /* a game of that bot is outdated */
    char problem[256];       /* why the file is refused, as a sentence */
};

bool resume_from(struct resumption *resumption, struct text file, struct tournament *tournament,
                 struct seeds *seeds);

/* Says on stderr what was found. `old_path` is where the lines were set aside. */
void resumption_tell(const struct resumption *resumption, const struct tournament *tournament,
                     const char *old_path);

void resumption_free(struct resumption *resumption);

#endif
