/* What the files that set up, log and report a run share. A run goes through them in this order:
 *
 *   arena_options.c, roster.c   read the command line and the bots into a tournament
 *   game_log.c, resumption.c    restore the games of an earlier run, and record the new ones
 *   results.c                   works out the figures and ranks
 *   report_text.c               shows them to people
 *   report_data.c               writes them as JSON, as a page and as a sheet */
#ifndef CLIENTS_ARENA_INTERNAL_H
#define CLIENTS_ARENA_INTERNAL_H

#include "clients/arena/playing.h"
#include "clients/arena/tournament.h"
#include "clients/common/address.h"
#include "clients/common/json.h"
#include "protocol/games/robots.h"

#include <stdio.h>

/* ---- The command line (arena_options.c, roster.c) ----
 *
 * These exit with a message if what they are given will not do. */

/* Each path may be NULL. */
struct arena_options {
    struct arena_settings settings;
    bool json;
    const char *roster;
    const char *column;
    const char *csv;
    const char *html;
    const char *again; /* The value of --again. */
    struct address address;
};

/* Also fills in the tournament's settings and bots. */
struct arena_options arena_options_read(int argc, char **argv, struct tournament *tournament);

/* Does the same for another subcommand. */
void arena_options_of_entries(struct tournament *tournament, const struct arena_settings *settings,
                              const struct arena_entry *entries, int count);

void roster_add_entry(struct tournament *tournament, const struct arena_entry *entry);
void roster_add_command(struct tournament *tournament, const char *command);
/* `heading` picks the column of labels, and may be NULL. */
void roster_add_file(struct tournament *tournament, const char *path, const char *heading);

/* Frees what the bots hold. */
void roster_free(struct tournament *tournament);

/* ---- The format of the log (log_format.c) ---- */

/* Returns a new object that describes the game. */
json_t *log_line_of(const struct tournament *tournament, const struct fixture *fixture);

/* Sets `rules`, `series` and `fleets` in the object, for those options that were given. */
void log_line_name_options(json_t *object, const struct tournament *tournament);

/* What a line of the log is to this run. */
enum line_fit {
    LINE_FOREIGN,  /* It is from another kind of run, or from a duel of other bots. */
    LINE_DAMAGED,  /* It is not a whole game. */
    LINE_STRANGER, /* It has other rules, or is a solo game of another bot or of another game. */
    LINE_DORMANT,  /* Its bot cannot play in this run, but may be as it was in the next. */
    LINE_OUTDATED, /* A bot's program, or a limit that mattered, has changed since. */
    LINE_CURRENT,
    LINE_MOVED, /* It is current, but its bot has another `index` now. */
};

/* From LINE_OUTDATED on, `fixture` is the game, with this run's indexes. Free it in any case. */
enum line_fit log_line_read(json_t *line, const struct tournament *tournament,
                            struct fixture *fixture);

/* ---- Going on from a log (resumption.c) ---- */

/* What was found in the log of an earlier run. A class's log is too large to copy, so this only
 * points into it. */
struct resumption {
    struct text file;
    bool is_mapped; /* By mmap, so that the system can take back what has been read. */
    struct tournament *tournament;
    struct logged_line *lines; /* One for each that is kept or set aside. */
    size_t whole_length;       /* Of those together, and so without a torn last line. */
    bool needs_rewriting;      /* Otherwise the file need only be cut to that length. */
    int kept_count;
    int set_aside_count;
    bool replays[BOT_LIMIT]; /* Whether a game of that bot is outdated. */
    char problem[256];       /* Why the file is refused, as a sentence. */
};

/* Fill in the first three fields, and zero the rest. It puts the file's games into the tournament
 * as played, except those that this run cannot use. Returns false if the file is not a log of this
 * kind of run. */
bool resume_from(struct resumption *resumption, struct seeds *seeds);

/* These write the lines that this run cannot use, and those that the log is to hold. The latter is
 * a file_writer of a resumption, and tells each restored game where its line is now. */
bool resumption_write_set_aside(FILE *file, const struct resumption *resumption);
bool resumption_write_kept(FILE *file, void *context);

/* Says on stderr what was found. `old_path` is where the lines were set aside. */
void resumption_tell(const struct resumption *resumption, const char *old_path);

void resumption_free(struct resumption *resumption);

/* ---- The log (game_log.c) ---- */

/* Games that a later run cannot use are moved to the log's path with this after it. */
#define OLD_LOG_SUFFIX ".old"

/* A bot's best or worst game so far. */
struct highlight {
    json_t *line; /* The game as the log has it, or NULL if there is none. */
    int merit;
};

/* A bot's failures of one kind. */
struct failure_tally {
    /* As the log has it. It is kept with the highlights, and has evidence if any has. */
    json_t *first;
    int count;
    int with_evidence;
};

/* The page takes replays until they come to so many bytes. Under the classic rules, the first
 * figure is enough for a game of each of the most pairs that there can be. */
enum { ROOM_FOR_FIRST_REPLAYS = 20 * 1000 * 1000, ROOM_FOR_ALL_REPLAYS = 5 * 1000 * 1000 };

/* A zeroed log keeps nothing. */
struct game_log {
    FILE *file;
    char problem[256]; /* Why the last call failed, as a sentence. */
    int recorded;      /* How many games of the schedule have been dealt with. */
    bool keeps_highlights;
    struct highlight best[BOT_LIMIT];
    struct highlight worst[BOT_LIMIT];
    struct failure_tally failures[BOT_LIMIT][FAILURE_KIND_COUNT];
    uint8_t outcomes[PAIR_LIMIT]; /* Has a bit each if the pair has had a loss, a draw or a win. */
    size_t kept_moves;            /* The bytes of those that are kept for replays. */
};

/* Makes the file if there is none, and locks it. Close the log either way. */
bool game_log_open(struct game_log *log, const char *path);

/* Restores the file's games and their seeds. A file that holds anything else is refused, and left
 * as it is. */
bool game_log_resume(struct game_log *log, const char *path, struct tournament *tournament,
                     struct seeds *seeds);

/* Records the settled games, and frees their moves. A game waits while its seed could help a bot
 * that has yet to play with it, and while one of its bots may prove unable to start. Returns false
 * if the file cannot be written. */
bool game_log_catch_up(struct game_log *log, struct tournament *tournament);

/* Does the same once the run is over, when no game need wait. */
bool game_log_finish(struct game_log *log, struct tournament *tournament);

/* Returns a new object for a game that has kept its moves, or that an earlier run logged. */
json_t *game_log_line(const struct game_log *log, const struct tournament *tournament,
                      const struct fixture *fixture);

void game_log_close(struct game_log *log);

/* ---- Results (results.c) ----
 *
 * Every report shows these, and works out nothing itself. A figure is NAN if there are too few
 * games for it. */

#define ROBOTS_PAR 35.893

/* Only the classic Robot World has a par. */
static inline bool tournament_has_par(const struct tournament *tournament)
{
    return rules_are_equal(&tournament->rules, &classic_robot_rules);
}

enum { MOST_STAGES = 11 };

/* A range of the games of a series, counted from 1. */
struct stage {
    int first;
    int last;
    struct sample means; /* It has a value for each series. */
};

/* How a bot does as a series goes on: its score, or in a duel its share of the points. The stages
 * are games 1, 2, 3-5, 6-10, 11-20, 21-50 and so on. A last stage has all games from the 11th on,
 * unless an earlier stage is just that. */
struct learning {
    double by_game[LONGEST_SERIES];
    struct stage stages[MOST_STAGES];
    int stage_count;
};

struct tally_of_duels {
    int wins;
    int draws;
    int losses;
};

struct bot_standing {
    int rank; /* The best is 1, and equal figures share a rank. */
    int finished;
    int failed;
    int forfeited;
    int failed_uncounted; /* These were against bots that did not start. */
    /* The finished games by their length. In a duel, only wins by sinking the fleet count. */
    int games_by_shots[COMMANDS_PER_GAME + 1];

    struct sample score; /* The mean of each solo series, with the worst finish for a failure. */
    struct sample shots; /* The mean of its finished games alone. */
    double median, best, worst;
    double move_milliseconds;
    bool suspect;

    struct tally_of_duels duels;
    struct rating rating;

    struct learning learning; /* This is filled in only with --series. */
};

enum { NOBODY = -1 };

struct comparison {
    struct pairing bots;
    double difference;           /* The first bot's score or rating, less the second's. */
    double margin;               /* Half of this one difference's 95% interval. */
    double p;                    /* It has Holm's correction for all the comparisons. */
    int better;                  /* A bot, or NOBODY if the two cannot be told apart. */
    struct tally_of_duels duels; /* These are the first bot's. */
};

struct results {
    const struct tournament *tournament;
    struct bot_standing bots[BOT_LIMIT];
    int best_first[BOT_LIMIT];
    bool alike[BOT_LIMIT][BOT_LIMIT]; /* The two were compared, and cannot be told apart. */
    int comparison_count;
    struct comparison comparisons[];
};

/* The caller frees the results. If memory is short, the program exits. */
struct results *results_of(const struct tournament *tournament);

/* Returns the next game after `previous` that `bot` failed and that counts, or NULL. To get the
 * first, pass NULL. */
const struct fixture *results_next_failure(const struct results *results, int bot,
                                           const struct fixture *previous);

/* Returns a word or two that must be read beside the bot's figures, such as "dropped", or "". */
const char *results_remark(const struct results *results, int bot);

/* Adds the ranks that the bot cannot be told apart from, such as "1-3,5", if there are any. */
void results_add_same_as(struct buffer *out, const struct results *results, int bot);

static inline const struct side_result *side_of(const struct fixture *fixture, int bot)
{
    return &fixture->sides[fixture->sides[0].bot != bot];
}

static inline int opponent_of(const struct fixture *fixture, int bot)
{
    return fixture->sides[fixture->sides[0].bot == bot].bot;
}

/* ---- Reports (report_text.c, report_data.c) ---- */

/* `stderr_folder` is that of --stderr, or NULL. */
void report_text(struct buffer *out, const struct results *results, const char *stderr_folder);

/* Adds one line. */
void report_json(struct buffer *out, const struct results *results);

void report_html(struct buffer *out, const struct results *results, const struct game_log *log);
void report_csv(struct buffer *out, const struct results *results);

/* The lines of that sheet, up to the comma before the remark. */
void report_csv_heading(struct buffer *out, const struct tournament *tournament);
void report_csv_cells(struct buffer *out, const struct results *results, int index);

/* A progress bar, which is drawn only if standard error is a terminal. */
struct progress {
    micros next_drawing; /* This is NEVER if there is no terminal. */
};

struct progress progress_start(void);

/* Draws the bar, but at most ten times a second. */
void progress_draw(struct progress *progress, int done, int total);
void progress_erase(const struct progress *progress);

/* ---- A whole run (engine.c) ---- */

struct arena {
    struct arena_options options;
    struct tournament tournament;
    struct arena_run run;
    struct game_log log;
    struct results *results; /* This is NULL until the run is over, and if it has none to report. */
};

/* The caller fills in `options` and `tournament`, and then calls the functions below in order. */
struct arena *arena_new(void);

/* Draws up the games and starts the referee. If that fails, it has said why. */
bool arena_start(struct arena *arena);

/* These two exit with a message if they fail. */
void arena_open_log(struct arena *arena);
void arena_prepare_bots(struct arena *arena);

/* Plays what the log lacks, and works out the results. It returns as run_tournament does. */
int arena_play_games(struct arena *arena);

/* Warns of bots that have changed, and dies of the signal if `ending` is one. */
void arena_conclude(struct arena *arena, int ending);

#endif
