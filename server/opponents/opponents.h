/* Who plays the other side. At Battleship that is a script from a config file, a strategy,
 * `adaptive`, or nobody at all in practice. In Robot World it is a script, if the game has one. */
#ifndef SERVER_OPPONENTS_OPPONENTS_H
#define SERVER_OPPONENTS_OPPONENTS_H

#include "protocol/config/config.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/games/robots.h"
#include "protocol/strategy/strategy.h"
#include "protocol/wire/wire.h"
#include "server/os/os.h"

/* ---- One opponent (opponent.c) ---- */

/* The name of a script that a client has sent with CONFIG. */
#define SENT_NAME "sent"

enum opponent_kind { OPPONENT_SCRIPT, OPPONENT_STRATEGY, OPPONENT_ADAPTIVE, OPPONENT_PRACTICE };

/* The data file has these numbers. OWNER_NAME is for a game with no name, and for a guest whose
 * memory comes from a file of version 4, which has one memory for each name. */
enum owner_kind { OWNER_NAME, OWNER_ACCOUNT, OWNER_GUEST };

/* Together with a game's name, this says which of adaptive's memories the game reads and teaches.
 */
struct owner_tag {
    enum owner_kind kind;
    /* A guest's is drawn at random, since any number of guests can take one name. */
    uint64_t number;
};

/* What a config file says, as far as a game needs it. */
struct playbook {
    bool
        is_from_file; /* This tells a file called sent.conf from a script that a client has sent. */
    struct rule_options rules;

    /* At Battleship its shots are these squares. In Robot World they are where each robot starts,
     * and then where the jumps end. */
    struct script script;

    /* Only Battleship has these. Unless the style is NULL, it lays out a new fleet for each game.
     */
    struct fleet fleet;
    const struct fleet_style *style;
};

/* An opponent never changes, so games can share it, and an edit of its file cannot touch a game
 * that is running. */
struct opponent {
    uint32_t references;
    enum opponent_kind kind;
    struct name name;
    const char *about; /* The description of one that is built in. */

    struct playbook *book; /* Only a script has this, in the same block of memory. */

    const struct strategy *strategy; /* Only a strategy has this. */

    /* Only `adaptive` has these: what it knew of the player when the game began, as habits_pack
     * wrote it in the same block of memory, and whose memory that is. */
    struct text packed_habits;
    struct owner_tag owner;
};

/* The opponents that need no file, by their number from 0. After the last comes NULL. They are
 * never freed. */
struct opponent *opponent_built_in(int number);
struct opponent *opponent_find_built_in(const struct name *name);

/* Takes a reference, and gives one back. Releasing NULL is harmless. */
struct opponent *opponent_share(struct opponent *opponent);
void opponent_release(struct opponent *opponent);

/* Whether its moves take long enough to count. */
static inline bool opponent_thinks(const struct opponent *opponent)
{
    return opponent->kind == OPPONENT_STRATEGY || opponent->kind == OPPONENT_ADAPTIVE ||
           (opponent->book && script_thinks(&opponent->book->script));
}

static inline bool opponent_fires(const struct opponent *opponent)
{
    return opponent->kind != OPPONENT_PRACTICE;
}

/* A script's fleet can be learned, and adaptive's can be taught, so beating them is no high score.
 */
static inline bool opponent_gives_scores(const struct opponent *opponent)
{
    return opponent->kind != OPPONENT_SCRIPT && opponent->kind != OPPONENT_ADAPTIVE;
}

static inline bool opponent_is_sent(const struct opponent *opponent)
{
    return opponent->book && !opponent->book->is_from_file &&
           strcmp(opponent->name.text, SENT_NAME) == 0;
}

/* The memory that one game's reference may keep alive, in bytes. */
size_t opponent_weight(const struct opponent *opponent);

/* The opponent that plays in place of a default one under rules that it cannot play, or NULL. */
struct opponent *opponent_stand_in(const struct opponent *opponent, const struct rules *rules);

static inline const struct game_kind *opponent_game(const struct opponent *opponent)
{
    return opponent->book ? opponent->book->rules.rules.kind : &battleship_kind;
}

/* Places its fleet or its robots in a new game, whose rules it fits. */
void opponent_set_up(const struct opponent *opponent, struct record *record);

/* Takes its whole turn, if the player's is complete. The record must have room for it. */
void opponent_answer(const struct opponent *opponent, struct record *record);

/* ---- Scripts (scripts.c) ---- */

/* Makes a script with one reference and a copy of the playbook, or returns NULL if memory is short.
 */
struct opponent *opponent_from_playbook(const struct name *name, const struct playbook *book);

/* Parses the text of a config file, or refuses with its first fault. */
bool opponent_read_config(const struct name *name, struct text text, struct config *config,
                          struct refusal *why);

/* Makes a script from the text of a config file. It refuses with the first fault, and returns NULL.
 */
struct opponent *opponent_parse(const struct name *name, struct text text, struct refusal *why);

/* Makes a script for a rematch of a game against `opponent`, or returns NULL if memory is short. */
struct opponent *opponent_for_rematch(const struct opponent *opponent, const struct record *record,
                                      struct spelling spelling);

/* `rules` has those that NEW gave, and gets those of the game: a script's own hold where NEW named
 * none. It refuses an opponent that is for another game, or that cannot play under those rules. */
bool opponent_agree_rules(const struct opponent *opponent, struct rule_options *rules,
                          struct refusal *why);

/* ---- The opponent that learns (opponent.c) ---- */

/* Whose a memory is. One with an empty name belongs to a connection, and is not stored. */
struct habits_owner {
    struct name name;
    struct owner_tag tag;
};

/* This one only stands for the name `adaptive`, and remembers nothing. It is never freed. */
struct opponent *adaptive_without_memory(void);

/* Each makes `adaptive` for one game, with one reference, or returns NULL if memory is short. The
 * second does not look at the bytes, since unpacking them would slow the loading of every game. */
struct opponent *adaptive_new(const struct habits *habits, struct owner_tag owner);
struct opponent *adaptive_from_bytes(struct text packed, struct owner_tag owner);

/* Unpacks habits. They are blank if the bytes are none, or damaged, and last until the next call.
 */
const struct habits *habits_unpacked(const struct rules *rules, struct text packed);

/* Adds a finished game against `adaptive`. It is false if the player had not placed all ships. */
bool habits_learn_game(struct habits *habits, const struct record *record);

/* ---- The opponents on offer, by name (catalog.c) ----
 *
 * These are the built-in ones, the file of --config, and the NAME.conf files in the folder of
 * --opponents. A file is read when a game asks for it, so an edit holds for the very next game. */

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

/* Any client can ask for the list, so it reads only so many of the folder's files, and stops after
 * so many bytes. The files after those are listed by name alone. */
enum { LISTING_FILES = 100, LISTING_BYTES = 128 * 1024 };

/* What the list says of one opponent. It lasts only until the visitor returns. */
struct opponent_entry {
    const char *name;
    const char *kind;             /* "script" or "strategy" */
    const struct game_kind *game; /* NULL for a file that was not read */
    bool is_broken;
    const char *about; /* Its description, which may be empty, or a broken file's first fault. */
};

typedef void opponents_visitor(void *context, const struct opponent_entry *entry);

/* Calls `visit` once for each opponent of the game, and for each file that was not read. The
 * folder's are in alphabetical order. Battleship's first is its default. */
void opponents_list(struct opponents *opponents, const struct game_kind *game,
                    opponents_visitor *visit, void *context);

/* Finds the opponent for a new game, or returns NULL and fills in `why`. An empty name stands for
 * Battleship's default: the file of --config, or `classic` if there is none for that game. The
 * result lasts only until the next call, unless the caller keeps it with opponent_share. */
struct opponent *opponents_load(struct opponents *opponents, const struct name *name,
                                struct refusal *why);

#endif
