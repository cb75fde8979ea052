/* Runs bots, for the arena and for `connect`. A bot is a folder and a command. The host starts it,
 * holds it to its limits, turns what it prints into commands, and says why it has failed. What to
 * answer to a command is the caller's business.
 *
 * Nothing here calls back. The caller asks each bot for its next command, and calls host_wait when
 * none has one. Want of memory ends the program. */
#ifndef CLIENTS_HOST_HOST_H
#define CLIENTS_HOST_HOST_H

#include "protocol/base/base.h"
#include "protocol/config/config.h"
#include "protocol/games/game.h"
#include "protocol/wire/framer.h"
#include "protocol/wire/wire.h"

#include <ev.h>
#include <limits.h>
#include <sys/types.h>

/* The two arguments for a "%.*s". */
#define TEXT_ARGUMENTS(text) (int)(text).length, (text).start

/* The variable that tells every bot which game to ask for. */
#define GAME_VARIABLE "GRIDFIRE_GAME"

enum { FAILURE_LIMIT = 512 };

/* ---- A config file as a bot (config_bot.c) ---- */

/* The file is read once, so all the games of a run play the same text. */
struct config_bot {
    char path[PATH_MAX];
    struct buffer text;
    char fault[FAILURE_LIMIT]; /* Why it cannot play, fit to be shown. It is empty if it can. */
    struct config config;
    struct script script;
    int repeats; /* These shots were left out of its list. */
    uint16_t first_repeat;
};

/* Returns NULL unless `command` is the path of a NAME.conf, as seen from `folder` if that is not
 * NULL. A file that cannot be read, is broken or is for Robot World comes back with a fault. */
struct config_bot *config_bot_read(const char *command, const char *folder);

/* Whether it is a sound file that names rules. NULL is harmless here, and to config_bot_free. */
bool config_bot_has_rules(const struct config_bot *bot);

/* Whether it can play by these rules, with its fleet if it `places`. If not, it has a fault. */
bool config_bot_check(struct config_bot *bot, const struct rules *rules, bool places);

/* Says on stderr if its list repeats cells, or may run out. */
void config_bot_warn(const struct config_bot *bot, const struct rules *rules);

void config_bot_free(struct config_bot *bot);

/* ---- What a bot is (folder.c, sandbox.c) ---- */

/* Only Linux shows a process's descendants, and so their memory. */
#ifdef __linux__
#define HOST_MEASURES_MEMORY true
#else
#define HOST_MEASURES_MEMORY false
#endif

enum { MOST_FOLDER_ENTRIES = 20000, MOST_FOLDER_MEGABYTES = 256, MOST_BOT_PROCESSES = 64 };

/* The size of a file of standard error, with a last line that says that the rest was left out. */
enum { STDERR_FILE_LIMIT = 1 << 20 };

/* What bounds a bot. A built-in bot has only the limits of time and of commands. */
struct bot_limits {
    micros timeout;    /* For each command. */
    micros start_time; /* A new process has this much more for its first command. */
    micros game_time;  /* For all of a game's commands. Here and below, 0 is no limit. */
    int commands;      /* In one game. */
    int memory_mb;
    bool sandbox;
    bool is_patient; /* A late bot does not fail. It is reported on stderr, once for a process. */
};

/* A list that owns its strings. It starts zeroed. */
struct strings {
    char **items;
    int count;
};

void strings_add(struct strings *list, const char *string);
bool strings_have(const struct strings *list, const char *string);
void strings_free(struct strings *list);

struct file_path {
    char text[PATH_MAX];
};

/* The path is empty, and so names no file, if it would be too long. */
struct file_path path_format(const char *format, ...) PRINTF_LIKE(1, 2);

/* The folder of an absolute path. */
struct file_path path_parent(const char *path);

/* The absolute path with no links, as far as it exists. */
struct file_path path_real(const char *path);

/* Whether `path` is `folder` or lies below it, by their text. */
bool path_lies_in(const char *path, const char *folder);

/* How to run one bot. The caller fills in the first part, and zeroes the rest. */
struct bot_setup {
    const char *command; /* A built-in bot, the path of an executable, or a line for the shell. */
    const char *given_folder;  /* Unless NULL, it is the folder, and the command runs there. */
    struct config_bot *config; /* What config_bot_read made of those two. The caller frees it. */
    const char *product; /* For a build: an empty folder, for what it leaves in the sandbox. */
    struct bot_limits limits;
    int stderr_file;   /* Opened with O_APPEND, or -1 for the caller's own standard error. */
    bool keeps_errors; /* The end of its standard error is kept, as evidence of a failure. */
    bool fails_alone;  /* A folder that will not do gives it a `fault`, and ends nothing. */
    char fault[FAILURE_LIMIT]; /* Unless empty, why it cannot play. It then fails every start. */

    bool is_astray; /* Its folder would have been a home folder, and that has yet to be said. */
    char *folder;   /* Absolute, with its links as they were typed. NULL if it has none. */
    struct strings named;    /* The files that the command names, likewise. */
    struct strings venvs;    /* Python's virtual environments that it names. */
    struct strings hidden;   /* The real paths of what is no part of the bot, wherever it lies. */
    struct strings contents; /* Of the folder, sorted, and relative to it. */
    uint64_t bytes;          /* That the contents take up. */
    struct buffer sandbox;   /* The arguments for bubblewrap, each ended by a NUL. */
};

/* Finds the folder of each bot of a run, and tries the sandbox of each that has one. `outputs` ends
 * with NULL, and names the run's own files and folders, which need not exist yet. No sandboxed bot
 * sees those, or another bot. What cannot be done ends the program with a message, except that a
 * refused folder is only the `fault` of a bot that `fails_alone`. */
void bot_setups_prepare(struct bot_setup *setups, int count, const char *const *outputs);

/* A hash of the command, of the folder as it is now, and of the other files that the command names.
 * Dates and the folder's place have no part in it. A folder that is too large is refused. */
uint64_t bot_fingerprint(struct bot_setup *setup);

/* Copies the contents that were listed or hashed last into the open and empty folder `target`.
 * Returns false, with errno set, if a file was left out or cut short. */
bool folder_copy(const struct bot_setup *setup, int target);

void bot_setup_free(struct bot_setup *setup);

/* ---- The built-in bots (built_in.c) ---- */

/* Returns NULL unless `name` is '@' and a strategy. */
const struct strategy *built_in_find(const char *name);

/* Whether the bot is a strategy or a config file, and so is played by this program's own code. */
bool bot_is_built_in(const struct bot_setup *setup);

/* Plays on stdin and stdout until the input closes, and returns an exit code. A game's id, if it
 * is a number, seeds its choices. Among robots, @random fires anywhere and the others sweep. The
 * rules are those that the reply to NEW ends with. It plays the file if there is one, and resigns
 * when that has no shot left.
 */
int built_in_play(const struct strategy *strategy, struct config_bot *file);

/* ---- The end of a stream of text (tail.c) ---- */

enum { TAIL_LIMIT = 4096 };

/* It starts zeroed. */
struct tail {
    uint64_t total; /* How many bytes have been added. */
    uint64_t start; /* So many of the first are no longer of interest. */
    char ring[TAIL_LIMIT];
};

/* Adds its last lines in printable form, after a line "..." if something is left out. */
void tail_show(struct buffer *out, const struct tail *tail, int most_lines);

/* ---- A bot's process (supervisor.c) ----
 *
 * A supervisor process stands between the bot and the caller. It kills all that the bot started as
 * soon as the bot ends, is stopped, or the caller dies, even by SIGKILL. */

/* How a process can end, besides with a small exit code of its own. */
enum {
    BOT_PRODUCT_NOT_KEPT = -4,
    BOT_OVER_PROCESSES = -3,
    BOT_OVER_MEMORY = -2,
    BOT_WAS_STOPPED = -1,
    BOT_NOT_EXECUTABLE = 126,
    BOT_NOT_FOUND = 127,
    BOT_SIGNALLED = 128,
};

/* How long a bot has to save and exit once its input is closed, and how long after Ctrl-C. */
#define EXIT_GRACE (5 * SECOND)
#define INTERRUPTED_GRACE (2 * SECOND)

struct bot_process {
    pid_t supervisor; /* This is 0 when there is no process. */
    int input;        /* The bot's stdin and stdout. Neither blocks. */
    int output;
    int orders; /* To the supervisor. */
    int errors; /* The bot's stderr, which only the supervisor reads. */
    bool is_pausable;
    struct shared_state *shared; /* With the supervisor. */
    struct tail last_errors;     /* With `keeps_errors`, it is filled in by bot_process_stop. */
};

/* `seed` becomes $GRIDFIRE_BOT_SEED. Returns false, with errno set, if the system refuses. */
bool bot_process_start(struct bot_process *process, const struct bot_setup *setup, uint32_t seed);

/* A sandboxed bot is paused while it is not its turn. It starts in its turn. */
void bot_process_set_turn(struct bot_process *process, bool is_its_turn);

/* What it has written to standard error so far is left out of `last_errors`. */
void bot_process_forget_errors(struct bot_process *process);

/* Closes its input, and gives it `grace` to end by itself, without waiting for that. What it prints
 * from then on is dropped. It does nothing the second time, or if there is no process. */
void bot_process_dismiss(struct bot_process *process, micros grace);

/* Whether bot_process_stop would not wait. `orders` becomes readable when that is so. */
bool bot_process_has_ended(const struct bot_process *process);

/* Dismisses it unless that was done, and waits. A `grace` of 0 kills at once in either case. It
 * returns the exit code as a shell would give it, or one of the negative codes above. */
int bot_process_stop(struct bot_process *process, micros grace);

/* ---- Building a bot (build.c) ---- */

enum { BUILD_OUTPUT_LIMIT = 1 << 20 };

/* A shell command that is run once in a folder, with no input, and within a bot's limits of memory
 * and processes. It starts zeroed, and is zeroed again by build_free. */
struct build {
    struct bot_setup setup;
    struct bot_process process;
    micros deadline;
    struct buffer output;        /* Its stdout and stderr. */
    int code;                    /* These two are set once it has ended. */
    char failure[FAILURE_LIMIT]; /* Such as "exited with 1". It is empty if all went well. */
};

/* It has `limits.timeout` in all. In the sandbox it works on a copy of the folder, which it leaves
 * in `product` if it succeeds and that is not NULL. `hidden` is as for bot_setups_prepare. */
void build_start(struct build *build, const char *command, const char *folder, const char *product,
                 struct bot_limits limits, const char *const *hidden);

/* Waits until one of those that are running has ended, and returns it; or NULL if none runs. */
struct build *builds_wait(struct build *builds, int count);

/* Adds the first and the last lines of its output, in printable form. */
void build_show_output(struct buffer *out, const struct build *build);

void build_free(struct build *build);

/* ---- The loop (bot.c) ---- */

struct host {
    struct ev_loop *loop; /* The caller may add watchers of its own. */
    ev_timer alarm;
    ev_check after_poll;
    micros wake_at;   /* The earliest deadline that bot_next has met since the last wait. */
    micros waited_at; /* When the last wait began. */
    bool is_stirred;  /* An event has come in this wait. */
};

/* It also catches SIGINT, SIGTERM and SIGHUP, unless they are ignored, as under nohup. */
void host_open(struct host *host);
void host_close(struct host *host);

/* The first of those signals to come, or 0. The same signal again ends the program at once. */
int host_interruption(void);

/* Waits until a watcher or a bot's deadline needs attention, and for 50 ms at most. */
void host_wait(struct host *host);

/* The clock that bots are timed by. It stands still whenever the program does: stopped by Ctrl-Z,
 * suspended with the machine, or waiting for a bot to exit. */
micros host_now(void);

/* Reads the texts of several --rules, each of which refines those before it. */
bool host_read_rules(struct rule_options *rules, const struct game_kind *kind,
                     const char *const *texts, int count, struct refusal *why);

enum { MOST_RULE_TEXTS = 32 };

/* ---- Talking to a bot (bot.c) ---- */

enum failure_kind {
    FAILURE_OTHER, /* A log of an earlier release does not say. */
    FAILURE_START, /* The host never says this, but a caller may of a bot that sent no NEW. */
    FAILURE_CRASH,
    FAILURE_EXIT,
    FAILURE_TIMEOUT,
    FAILURE_MEMORY,
    FAILURE_PROCESSES,
    FAILURE_JUNK,
    FAILURE_UNFINISHED, /* It gave the game up, or sent too many commands. */
    FAILURE_KIND_COUNT
};

/* Callers only read its fields. */
struct hosted_bot {
    struct host *host;
    const struct bot_setup *setup;
    struct bot_process process;
    uint32_t seed;      /* That the process was given. */
    uint32_t next_seed; /* For a process that starts for this game. */
    bool has_spoken;    /* The process has sent a command. */
    bool has_played;    /* It has finished a game. */
    bool was_late;      /* It has been reported as late. */

    bool is_done; /* It is to play no more games. */
    bool is_in_game;
    int commands;    /* In this game, and before its NEW. */
    micros thinking; /* In this game. */
    micros turn_began;
    micros deadline; /* For its next command. */
    char last_error[160];
    char failure[FAILURE_LIMIT];
    enum failure_kind failure_kind;
    struct tail exchange; /* This game's lines: its own after "> ", and the replies after "< ". */

    ev_io reader;
    ev_io writer;
    ev_io ending;
    bool has_closed_output;
    bool has_quit;
    struct buffer to_bot;
    struct text unread; /* In `from_bot`. */
    struct framer framer;
    char from_bot[4096];
    char line[LINE_LIMIT];
};

/* A command of the protocol. It is valid until the next call for its bot. */
struct bot_command {
    const char *verb; /* In capitals. */
    struct text line; /* Without its comment. */
    struct text game; /* The word after NEW, whose options are not checked. */
    bool is_for_play; /* It is not about reviews, memory, leagues or the server. */
};

enum bot_event {
    BOT_IS_SILENT,   /* Ask again after host_wait. */
    BOT_HAS_COMMAND, /* Ask again only when it has had the whole reply. */
    BOT_IS_NEW,      /* It ended between two games, as it may, and has been started again. */
    BOT_HAS_LEFT,    /* It ended after bot_expect_no_game. */
    BOT_HAS_FAILED,  /* Its process is gone, and `failure` says why. */
};

/* It has no process until it is told to expect a game. */
struct hosted_bot *bot_open(struct host *host, const struct bot_setup *setup);

/* Dismisses it with that `grace`, unless that was done, and says whether it has gone. If not, the
 * loop wakes when it has, and other bots can play meanwhile. */
bool bot_has_left(struct hosted_bot *bot, micros grace);

/* Gives it `grace` to end by itself, and frees it. NULL is harmless. */
void bot_close(struct hosted_bot *bot, micros grace);

/* Starts its clock for a NEW. If it needs a new process for this game, that gets `seed`. */
void bot_expect_game(struct hosted_bot *bot, uint32_t seed);

/* The caller tells it when it has accepted a NEW, and when the game is over. What the bot writes to
 * standard error from then on counts as of its next game. */
void bot_begin_game(struct hosted_bot *bot);
void bot_end_game(struct hosted_bot *bot);

/* From now on, it is not started again if it ends. */
void bot_expect_no_game(struct hosted_bot *bot);

/* Lets it wait for its next game, with no clock running. */
void bot_rest(struct hosted_bot *bot);

/* Takes its next command, and stops its clock. MODE, QUIT and bad arguments are answered here. */
enum bot_event bot_next(struct hosted_bot *bot, struct bot_command *command);

/* Sends one line of a reply. The last line starts its clock again. A game's real id would let the
 * bot take the game to another connection, so it sees `alias` in its place. */
void bot_reply(struct hosted_bot *bot, struct text line, const char *alias);
void bot_refuse(struct hosted_bot *bot, enum error_code code, const char *sentence);

/* Kills it, and puts the reason in `failure`. */
void bot_fail(struct hosted_bot *bot, enum failure_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);

static inline bool bot_command_is(const struct bot_command *command, const char *verb)
{
    return strcmp(command->verb, verb) == 0;
}

#endif
