/* The arena, for another subcommand: it plays a list of bots on the same solo games, and says how
 * each did. It prints no report. Progress and warnings go to stderr.
 *
 *     struct arena_settings settings = arena_usual_settings();
 *     struct arena *arena = arena_play(&settings, entries, count);
 *     struct arena_result result = arena_result(arena, 0);
 *     arena_free(arena);
 *
 * A bot is known by its place in `entries`. */
#ifndef CLIENTS_ARENA_ARENA_H
#define CLIENTS_ARENA_ARENA_H

#include "clients/common/json.h"
#include "clients/host/host.h"

enum { BOT_LIMIT = 1000, JOB_LIMIT = 128, MOST_HIDDEN_PATHS = 8 };

/* ---- What is played ---- */

/* What bounds each bot. */
struct limits {
    micros timeout;
    micros start_time;
    micros game_time; /* 0 for no limit */
    int memory_mb;    /* likewise */
    bool sandbox;
    bool sandbox_given; /* By --sandbox or --no-sandbox. */
};

struct arena_settings {
    bool robots;
    const char *rules[MOST_RULE_TEXTS]; /* The texts of --rules. */
    int rule_count;
    int games; /* For each bot. With 0 it is the arena's usual number. */
    int jobs;
    bool seeded; /* Otherwise the seeds are secret. */
    uint64_t seed;
    bool fresh_seeds; /* Unless `seeded`, no game is played on a seed of an earlier run. */
    struct limits limits;
    const char *log;           /* The run goes on from it. It may be NULL. */
    const char *stderr_folder; /* With NULL, only what a failure's evidence holds is kept. */
    /* Other files and folders that no sandboxed bot may see. Those not in use are NULL. */
    const char *hidden[MOST_HIDDEN_PATHS];
};

/* Those of `gridfire arena` without options: so one job, and no sandbox, memory limit or log. */
struct arena_settings arena_usual_settings(void);

/* Rows for a table of options, which use the letters g R n s j b B t S T m. */
/* clang-format off */
#define ARENA_OPTIONS                             \
    {"game", required_argument, NULL, 'g'},       \
    {"rules", required_argument, NULL, 'R'},      \
    {"games", required_argument, NULL, 'n'},      \
    {"seed", required_argument, NULL, 's'},       \
    {"jobs", required_argument, NULL, 'j'},       \
    {"sandbox", no_argument, NULL, 'b'},          \
    {"no-sandbox", no_argument, NULL, 'B'},       \
    {"timeout", required_argument, NULL, 't'},    \
    {"start-time", required_argument, NULL, 'S'}, \
    {"game-time", required_argument, NULL, 'T'},  \
    {"memory", required_argument, NULL, 'm'}
/* clang-format on */

/* Takes one of those options with its `optarg`, or exits with a message. It ignores any other. */
void arena_take_option(struct arena_settings *settings, int option);

/* Exits with the message that arena_play would give, if so many bots cannot play by the settings.
 */
void arena_check_settings(const struct arena_settings *settings, int count);

struct arena_entry {
    const char *label;   /* The log knows a bot by it. */
    const char *command; /* As a BOT of `gridfire arena`. With a `fault` it may be NULL. */
    const char *folder;  /* Unless NULL, the command runs there. */
    /* Unless NULL, why it cannot play. It counts as a bot that did not start, and any games that it
     * has in the log stay there. */
    const char *fault;
};

/* ---- Playing ---- */

struct arena;

/* Plays what the log lacks, one bot after another, so that only about `jobs` processes run at a
 * time. A folder that the host refuses fails only its own bot. What stops the whole run ends the
 * program with a message, and so does Ctrl-C, by that signal, once the log is up to date. */
struct arena *arena_play(const struct arena_settings *settings, const struct arena_entry *entries,
                         int count);

void arena_free(struct arena *arena);

/* ---- The results. What they point to lasts as long as the arena. ----
 *
 * A game is a line of the log, for logged_game_json. It holds its SEED, which is still in use
 * without `fresh_seeds`. */

/* The games that a bot failed in one way, and the first of them. Its texts are never NULL and hold
 * no seed. The last two are printable lines, each with its newline, and may be empty. */
struct arena_failure {
    const char *kind; /* Such as "crash", "timeout" or "did not start". */
    int count;
    int number;
    const json_t *game;
    const char *reason;
    const char *lines;  /* The last that were exchanged: "> " is the bot's, and "< " a reply. */
    const char *errors; /* The end of what it wrote to standard error since its previous game. */
};

struct arena_result {
    int rank;
    bool started; /* It got as far as NEW in some game. */
    int games;    /* These are finished, failed, or forfeited once the bot was dropped. */
    int finished;
    int failed;
    int forfeited;
    int worst_finish;   /* What a failed or forfeited game is charged. */
    double score;       /* The mean shots of all its games. */
    double margin;      /* Of the score's 95% interval, or NAN if the games are too few. */
    const char *remark; /* "did not start", "dropped", "suspect" or "". */
    const json_t *best; /* Of its finished games. These are NULL if there is none. */
    const json_t *worst;
    struct arena_failure failures[FAILURE_KIND_COUNT];
    int failure_count;
};

struct arena_result arena_result(const struct arena *arena, int bot);

/* The bot at a place in the ranking, in which the best is at 0. */
int arena_bot_at(const struct arena *arena, int place);

/* Add the start of a line of the arena's sheet: the columns from `name` to `same_as`. The caller
 * adds a comma, its own columns and `remark`, and "\r\n". */
void arena_add_sheet_heading(struct buffer *out, const struct arena *arena);
void arena_add_sheet_cells(struct buffer *out, const struct arena *arena, int bot);

#endif
