/* The table `archive`: the latest finished games that have left the table of games.
 *
 * An index on their random ids would cost each commit a page for each game. Instead a few bits of
 * each id are kept in memory, in the order of the rows, and searched from end to end. */
#ifndef SERVER_STORE_ARCHIVE_H
#define SERVER_STORE_ARCHIVE_H

#include "server/games/game.h"
#include "server/store/row.h"

struct archive {
    size_t limit;
    int64_t last_number;
    uint32_t (*id_hashes)[SIDE_COUNT]; /* of row N at N % limit */
};

/* Drops the rows beyond `limit`. Close it either way. */
bool archive_open(struct archive *archive, struct store *store, size_t limit);
void archive_close(struct archive *archive);

/* Both belong in a transaction. If that fails, put `last_number` back. */
bool archive_add(struct archive *archive, struct store *store, const struct row *row);
bool archive_trim(const struct archive *archive, struct store *store);

/* Leaves NULL in `*seat` if no game has that id; otherwise release its game. */
bool archive_find(const struct archive *archive, struct store *store, const struct game_id *id,
                  struct seat **seat);

#endif
