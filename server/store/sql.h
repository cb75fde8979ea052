/* The open store and its prepared statements. */
#ifndef SERVER_STORE_SQL_H
#define SERVER_STORE_SQL_H

#include "protocol/base/base.h"
#include "server/os/os.h"
#include "server/store/paths.h"

#include <sqlite3.h>

enum { APPLICATION_ID = 0x47524446 }; /* "GRDF" */

#define SQL_NOW "strftime('%Y-%m-%dT%H:%M:%SZ', 'now')"

enum statement {
    SQL_BEGIN,
    SQL_COMMIT,
    SQL_COPY,
    SQL_ADD_GAME,
    SQL_UPDATE_GAME,
    SQL_DELETE_GAME,
    SQL_REST_GAME,
    SQL_WAKE_GAME,
    SQL_FAVOUR_OWNERS,
    SQL_FIND_RESTING,
    SQL_NEXT_IN_PLAY,
    SQL_FIND_EXPIRED,
    SQL_FIND_LEAST_WORTH,
    SQL_FIND_LATEST,
    SQL_CENSUS,
    SQL_ARCHIVE,
    SQL_TRIM_ARCHIVE,
    SQL_FIND_ARCHIVED,
    SQL_SET_BOUND,
    SQL_FIND_BOUND,
    SQL_ADD_OWNER,
    SQL_LOAD_OWNERS,
    SQL_RANK,
    SQL_ADD_SCORE,
    SQL_TRIM_SCORES,
    SQL_HAS_ROOM_FOR_SCORE,
    SQL_LIST_SCORES,
    SQL_ADD_RESULT,
    SQL_TRIM_RESULTS,
    SQL_LIST_RESULTS,
    SQL_LIST_ROOM_RESULTS,
    SQL_ADD_MATCH,
    SQL_TRIM_MATCHES,
    SQL_LIST_MATCHES,
    SQL_ADD_REPLAY,
    SQL_TRIM_REPLAYS,
    SQL_FIT_REPLAYS,
    SQL_FIND_REPLAY,
    SQL_ADD_MEETING,
    SQL_SET_LEAGUE,
    SQL_SET_LEAGUE_RULES,
    SQL_BAR,
    SQL_UNBAR,
    SQL_FIND_HABITS,
    SQL_SAVE_HABITS,
    SQL_TRIM_OWN_HABITS,
    SQL_TRIM_HABITS,
    SQL_FORGET_HABITS,
    SQL_COUNT,
};

/* See identity.h. */
enum whereabouts { IN_PLACE, MOVED, DELETED, OVERWRITTEN, LOG_LOST, INDEX_LOST };

struct identity {
    struct path given; /* absolute, but with its links */
    struct stat file;
    struct stat log;
    struct stat index;
    enum whereabouts last_seen;
};

/* See marks.h. */
struct marks {
    uint32_t latest;  /* that we have written */
    uint32_t in_file; /* as last seen */
    bool is_left_set; /* the log has yet to take back the mark that asks for it */
};

/* See checkpoints.h. */
struct checkpoints {
    int frames;      /* in the log, at our last commit */
    int written_out; /* how many of those are on their way to the disk */
    bool is_owed;    /* however short the log is */
    micros retry_at; /* after one that was held up */
    int64_t warned;  /* the log's size at the last warning, or 0 */
};

struct store {
    sqlite3 *database;
    sqlite3_stmt *statements[SQL_COUNT];
    const char *path; /* NULL in memory */
    /* SQLite keeps its log beside the file, not beside a link to it. And it cannot take an absolute
     * path for ":memory:" or a URI. */
    struct path real;
    int file; /* descriptors of our own, or -1 */
    int log;
    bool sync;
    bool is_checked;   /* page by page */
    bool is_converted; /* from an earlier format, though maybe not committed yet */
    bool is_served;    /* since store_accept */
    micros thorough_check_at;
    micros began_at;          /* the open transaction */
    struct durations commits; /* to the file */
    struct identity identity;
    struct marks marks;
    struct checkpoints checkpoints;
    char problem[2 * PATH_MAX + 256];
};

bool sql_execute(struct store *store, const char *sql);

/* Opens, unless it is open, the transaction for what a start has to write. The file is as it was
 * until store_accept commits that. */
bool sql_begin_repairs(struct store *store);

bool sql_ask_number(struct store *store, const char *sql, int *number);

/* Prepares `text` on first use. Every function below takes the NULL that a failure gives. */
sqlite3_stmt *sql_statement(struct store *store, enum statement which, const char *text);

/* Binds an empty string as NULL. The string must last until the statement is finished. */
void sql_bind_text(sqlite3_stmt *statement, int parameter, const char *text);

/* Resets the statement, and says whether its run, which ended with `status`, went well. */
bool sql_finish(struct store *store, sqlite3_stmt *statement, int status);

/* Runs a statement that gives no rows. */
bool sql_run(struct store *store, sqlite3_stmt *statement);

/* Likewise, with its first parameter. */
bool sql_run_with(struct store *store, sqlite3_stmt *statement, int64_t number);

/* Text or a blob; empty for NULL. */
struct text sql_column(sqlite3_stmt *statement, int column);

/* A value that is fit for a reply, whatever an operator has put in the column. */
struct name sql_column_word(sqlite3_stmt *statement, int column);

/* Closes the database, which undoes an open transaction. */
void sql_close(struct store *store);

/* Both note a problem, and are false. */
bool sql_fail(struct store *store);
bool store_fail(struct store *store, const char *format, ...) PRINTF_LIKE(2, 3);

/* Why the last call on the store failed. */
const char *store_problem(const struct store *store);

#endif
