/* Finds the computer opponents that a server offers, by name: the built-in ones, the file of
 * --config, and the NAME.conf files in the folder of --opponents. A file is read when a game asks
 * for it, so an edit holds for the very next game. */
#ifndef SERVER_OPPONENTS_OPPONENTS_H
#define SERVER_OPPONENTS_OPPONENTS_H

#include "protocol/wire/config.h"
#include "protocol/wire/refusal.h"
#include "server/opponents/opponent.h"
#include "server/os/os.h"

/* The most entries of the folder that one command looks at. Any client can cause a search by asking
 * for an unknown name, and this keeps a search to about 2 ms however large the folder is. */
enum { FOLDER_LIMIT = 5000 };

/* The contents of a config file. */
struct config_file {
    bool is_missing; /* the last reading failed because there is no such file */
    size_t length;
    char bytes[CONFIG_SIZE_LIMIT + 1]; /* the extra byte reveals a file that is too large */
};

enum link_rule { FOLLOW_LINKS, REFUSE_LINKS };

/* Reads a regular file, and never waits on a pipe or a device. Returns NULL, or else what is wrong,
 * in words that do not give the path away. If the process is out of descriptors it releases
 * `spare`, which the caller should then hold again. */
const char *config_file_read(struct config_file *file, const char *path, enum link_rule links,
                             struct spare_fd *spare);

static inline struct text config_file_text(const struct config_file *file)
{
    return (struct text){file->bytes, file->length};
}

struct opponents {
    const char *config_path; /* NULL without --config */
    const char *folder;      /* NULL without --opponents */
    struct spare_fd spare;   /* lets games start when connections have taken every descriptor */
    struct config_file file; /* room for the file that is being read */

    /* The script that was loaded last. A file is parsed only if its text differs from this one's,
     * and commands that arrived together share one reading. Without either shortcut, pipelined
     * games against a file take about 15% longer. */
    struct {
        struct opponent *opponent; /* NULL before the first */
        size_t length;
        char bytes[CONFIG_SIZE_LIMIT];
        bool is_fresh; /* no input has arrived since its file was read */
    } last;
};

/* Either path may be NULL. The paths are not copied, so they must last until opponents_close. */
void opponents_open(struct opponents *opponents, const char *config_path, const char *folder);
void opponents_close(struct opponents *opponents);

/* Makes the next game read its file again. Call it between receiving commands and running them,
 * because their sender may just have edited a file, and before running commands that have waited.
 */
static inline void opponents_note_input(struct opponents *opponents)
{
    opponents->last.is_fresh = false;
}

/* Returns the name of the opponent for a game that names none. */
const char *opponents_default(const struct opponents *opponents);

/* `kind` is "script" or "strategy". */
typedef void opponents_visitor(void *context, const char *name, const char *kind);

/* Calls `visit` once for each opponent. The folder's are in alphabetical order. */
void opponents_list(struct opponents *opponents, opponents_visitor *visit, void *context);

/* Finds the opponent for a new game, or returns NULL and fills in `why`. An empty name stands for
 * the default. The result lasts only until the next call, unless the caller keeps it with
 * opponent_share. */
struct opponent *opponents_load(struct opponents *opponents, const struct name *name,
                                struct refusal *why);

#endif
