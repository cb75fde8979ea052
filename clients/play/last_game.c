/* The game that a player left unfinished, kept in the state folder for the next start.
 *
 * Each server and login has a few numbered files. A program locks one for as long as it runs, so it
 * neither overwrites the game of another program nor offers to take that away. A file holds the
 * server, the login, the id and the game's title, on a line each, or else nothing. */
#include "clients/common/printable.h"
#include "clients/play/player.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

enum { MOST_FILES = 16, RECORD_LIMIT = OWNER_LIMIT + sizeof(struct left_game) };

static void name_owner(struct last_game *last, const struct client *client)
{
    const struct address *address = &client->address;
    const char *login = client_has_key(client) ? client->credentials.name.text : "";
    char real[PATH_MAX];
    if (client->shares_server)
        snprintf(last->owner, sizeof last->owner, "local\n\n");
    else if (address->unix_path)
        snprintf(last->owner, sizeof last->owner, "%s\n%s\n",
                 realpath(address->unix_path, real) ? real : address->unix_path, login);
    else
        snprintf(last->owner, sizeof last->owner, "%s:%d\n%s\n", address->host, address->port,
                 login);
}

/* A socket's path cannot be a file's name, so the name has a hash (FNV-1a) of the owner. */
static bool name_files(struct last_game *last)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (const char *c = last->owner; *c != '\0'; c++)
        hash = (hash ^ (unsigned char)*c) * 0x100000001b3;
    char name[NAME_LIMIT];
    snprintf(name, sizeof name, "last-game-%016" PRIx64, hash);
    return state_folder_path(name, last->stem);
}

/* Returns -1 if the file cannot be had, as when another program holds it. */
static int open_and_lock(const struct last_game *last, int number, int flags)
{
    char path[sizeof last->stem + sizeof ".-2147483648"];
    snprintf(path, sizeof path, "%s.%d", last->stem, number);
    int file = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, S_IRUSR | S_IWUSR);
    if (file >= 0 && flock(file, LOCK_EX | LOCK_NB) != 0) {
        close(file);
        return -1;
    }
    return file;
}

static bool read_game(const struct last_game *last, int file, struct left_game *game)
{
    char record[RECORD_LIMIT];
    ssize_t length = pread(file, record, sizeof record, 0);
    size_t before = strlen(last->owner);
    if (length < (ssize_t)before || memcmp(record, last->owner, before) != 0)
        return false;
    struct text rest = {record + before, (size_t)length - before};
    struct text id = text_take_line(&rest);
    if (!is_game_id(id))
        return false;
    snprintf(game->id, sizeof game->id, "%.*s", (int)id.length, id.start);
    printable_copy(game->title.text, sizeof game->title.text, text_take_line(&rest));
    return true;
}

/* Takes the free file with the latest game, or with `wanted` if that is not empty. */
static void take_latest(struct last_game *last, const char *wanted)
{
    time_t latest = 0;
    last_game_close(last);
    for (int number = 0; number < MOST_FILES; number++) {
        struct left_game game;
        struct stat about;
        int file = open_and_lock(last, number, 0);
        if (file < 0)
            continue;
        if (!read_game(last, file, &game) || (wanted[0] != '\0' && strcmp(game.id, wanted) != 0) ||
            fstat(file, &about) != 0 || about.st_mtime < latest) {
            close(file);
            continue;
        }
        last_game_close(last);
        last->file = file;
        last->game = game;
        latest = about.st_mtime;
    }
}

/* A file that has a game is passed over, since a program that ran beside this one left it. */
static void take_empty(struct last_game *last)
{
    for (int number = 0; number < MOST_FILES && last->file < 0; number++) {
        struct left_game game;
        last->file = open_and_lock(last, number, O_CREAT);
        if (last->file >= 0 && read_game(last, last->file, &game) && number < MOST_FILES - 1)
            last_game_close(last);
    }
}

/* A failure costs only the offer to go on, so nobody is told. */
static void write_record(struct last_game *last, const char *record)
{
    size_t length = strlen(record);
    if (last->file >= 0 && (pwrite(last->file, record, length, 0) != (ssize_t)length ||
                            ftruncate(last->file, (off_t)length) != 0)) {
        close(last->file);
        last->file = -1;
    }
}

static void remember(struct last_game *last, const struct current_game *game)
{
    char record[RECORD_LIMIT];
    take_empty(last);
    memcpy(last->game.id, game->id, sizeof game->id);
    last->game.title = game_title_of(&game->view);
    snprintf(record, sizeof record, "%s%s\n%s\n", last->owner, game->id, last->game.title.text);
    write_record(last, record);
}

static void forget(struct last_game *last)
{
    last->game.id[0] = '\0';
    write_record(last, "");
}

void last_game_open(struct last_game *last, const struct client *client)
{
    name_owner(last, client);
    last->is_kept = name_files(last);
    if (last->is_kept)
        take_latest(last, client->game.id);
}

/* Returns true if the game has ended or expired. It only looks: a RESUME would take the game from
 * whoever holds it, and a LOGIN would take up a match, and the other player would be told of both.
 */
static bool ask_about(struct last_game *last, const struct address *address)
{
    struct gridfire *server = connection_new(address, NULL, (struct gridfire_options){0});
    const struct gridfire_reply *reply = gridfire_command(server, "HISTORY %s", last->game.id);
    bool is_gone = reply->status == GRIDFIRE_ERR && strcmp(reply->word, "unknown-id") == 0;
    last->shots = -1; /* A server need not have HISTORY. */
    if (reply->status == GRIDFIRE_OK) {
        struct game_view view = view_read(text_of(reply->line), clock_now());
        is_gone = state_is_over(view.state);
        last->shots = view.shots;
    }
    last->is_offered = !is_gone;
    if (reply->status == GRIDFIRE_OK || reply->status == GRIDFIRE_ERR)
        gridfire_command(server, "QUIT"); /* Its reply shows that the connection's place is free. */
    gridfire_free(server);
    return is_gone;
}

void last_game_check(struct last_game *last, const struct client *client)
{
    for (int i = 0; i < MOST_FILES && last->game.id[0] != '\0' && ask_about(last, &client->address);
         i++) {
        forget(last);
        take_latest(last, "");
    }
}

void last_game_follow(struct last_game *last, struct client *client)
{
    const struct current_game *game = &client->game;
    bool runs = game->known && !state_is_over(game->view.state);
    bool is_same = game->known && strcmp(last->game.id, game->id) == 0;
    if (!last->is_kept)
        return;
    if (runs && !is_same) {
        if (last->game.id[0] != '\0')
            messages_add(&client->log, TONE_PLAIN, "To go back to your last game: --resume %s",
                         last->game.id);
        remember(last, game);
    } else if (!runs && (is_same || last->is_in_play)) {
        forget(last);
    }
    last->is_in_play = runs;
    last->is_offered &= !runs && last->game.id[0] != '\0';
}

void last_game_close(struct last_game *last)
{
    if (last->file >= 0)
        close(last->file);
    last->file = -1;
    last->game.id[0] = '\0';
}
