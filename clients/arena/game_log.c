/* What is kept of the games: all of them in the file of --log, and those that the pages replay. */
#include "clients/arena/internal.h"

#include "clients/common/whole_file.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define GIVE_UP(log, ...) (snprintf((log)->problem, sizeof(log)->problem, __VA_ARGS__), false)

/* Of a bot's failures of one kind, so many keep their evidence. */
enum { FAILURES_WITH_EVIDENCE = 3 };

/* The page replays so many of a duel's first games, whatever came of them. */
enum { DUELS_TO_REPLAY = 400 };

/* ---- The file ---- */

static bool write_all(FILE *file, struct text text)
{
    return fwrite(text.start, 1, text.length, file) == text.length && fflush(file) == 0;
}

static bool write_line(struct game_log *log, const struct tournament *tournament,
                       const struct fixture *fixture)
{
    if (!log->file)
        return true;
    struct buffer line = {0};
    json_add_line(&line, log_line_of(tournament, fixture));
    bool written = !line.failed && write_all(log->file, buffer_text(&line));
    buffer_free(&line);
    return written || GIVE_UP(log, "cannot write the log: %s", strerror(errno));
}

static bool is_stream(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && !S_ISREG(file.st_mode);
}

bool game_log_open(struct game_log *log, const char *path)
{
    log->file = fopen(path, is_stream(path) ? "ae" : "a+e");
    if (!log->file)
        return GIVE_UP(log, "%s", strerror(errno));
    if (!is_stream(path) && flock(fileno(log->file), LOCK_EX | LOCK_NB) != 0 &&
        errno == EWOULDBLOCK)
        return GIVE_UP(log, "another arena is writing to it");
    return true;
}

static bool set_aside(struct game_log *log, const char *old_path, const struct resumption *found)
{
    if (found->set_aside_count == 0)
        return true;
    FILE *old = fopen(old_path, "ae");
    bool saved = old && resumption_write_set_aside(old, found) && fflush(old) == 0 &&
                 fsync(fileno(old)) == 0;
    if (!saved)
        (void)GIVE_UP(log, "cannot move its old games to %.150s: %s", old_path, strerror(errno));
    if (old)
        fclose(old);
    return saved;
}

/* Mostly the file need only lose a torn line, or gain a last newline. */
static bool make_it_hold(struct game_log *log, const char *path, struct resumption *found)
{
    if (!found->needs_rewriting) {
        size_t length = found->whole_length;
        bool is_ended = length == 0 || found->file.start[length - 1] == '\n';
        return (ftruncate(fileno(log->file), (off_t)length) == 0 &&
                write_all(log->file, text_of(is_ended ? "" : "\n"))) ||
               GIVE_UP(log, "%s", strerror(errno));
    }
    if (!whole_file_replace_by(path, resumption_write_kept, found))
        return GIVE_UP(log, "%s", strerror(errno));
    fclose(log->file);
    return game_log_open(log, path);
}

static bool go_on_from(struct game_log *log, const char *path, struct text content,
                       struct tournament *tournament, struct seeds *seeds)
{
    char old_path[PATH_MAX + sizeof OLD_LOG_SUFFIX];
    snprintf(old_path, sizeof old_path, "%s" OLD_LOG_SUFFIX, path);
    struct resumption found = {content, .is_mapped = true, .tournament = tournament};
    bool usable = (resume_from(&found, seeds) || GIVE_UP(log, "%s", found.problem)) &&
                  set_aside(log, old_path, &found) && make_it_hold(log, path, &found);
    if (usable)
        resumption_tell(&found, old_path);
    resumption_free(&found);
    return usable;
}

bool game_log_resume(struct game_log *log, const char *path, struct tournament *tournament,
                     struct seeds *seeds)
{
    struct stat file;
    if (fstat(fileno(log->file), &file) != 0)
        return GIVE_UP(log, "%s", strerror(errno));
    if (!S_ISREG(file.st_mode) || file.st_size == 0)
        return true;
    size_t size = (size_t)file.st_size;
    if ((uint64_t)size != (uint64_t)file.st_size)
        return GIVE_UP(log, "it is too large for a 32-bit system");
    char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fileno(log->file), 0);
    if (bytes == MAP_FAILED)
        return GIVE_UP(log, "%s", strerror(errno));
    bool usable = go_on_from(log, path, (struct text){bytes, size}, tournament, seeds);
    munmap(bytes, size);
    return usable;
}

/* ---- Recording the games ---- */

/* An earlier run's moves would take too much memory, so the few that are wanted are read again. */
json_t *game_log_line(const struct game_log *log, const struct tournament *tournament,
                      const struct fixture *fixture)
{
    if (!fixture->logged)
        return log_line_of(tournament, fixture);
    char *bytes = malloc(fixture->logged_length);
    ssize_t count =
        bytes ? pread(fileno(log->file), bytes, fixture->logged_length, (off_t)fixture->logged_at)
              : -1;
    const char *start = count > 0 ? memchr(bytes, '{', (size_t)count) : NULL;
    json_t *line = start ? json_take(&(struct text){start, (size_t)(bytes + count - start)}) : NULL;
    free(bytes);
    if (!line)
        errx(EXIT_USAGE, "cannot read a game from the log again; has another program changed it?");
    return line;
}

/* The quickest win is the best game. The worst is the slowest, or in a duel the quickest loss. */
static int merit_of(const struct side_result *side)
{
    int margin = COMMANDS_PER_GAME - side->shots;
    return side->result == RESULT_WON ? margin : side->result == RESULT_LOST ? -margin : 0;
}

static void keep(struct highlight *highlight, json_t *line, int merit)
{
    json_decref(highlight->line);
    *highlight = (struct highlight){line, merit};
}

/* Only of games that were played to their end. */
static void note_highlights(struct game_log *log, const struct tournament *tournament,
                            const struct fixture *fixture)
{
    if (fixture->sides[0].failure || fixture->sides[1].failure)
        return;
    for (int i = 0; i < tournament_sides(tournament); i++) {
        struct highlight *best = &log->best[fixture->sides[i].bot];
        struct highlight *worst = &log->worst[fixture->sides[i].bot];
        int merit = merit_of(&fixture->sides[i]);
        if (!best->line || merit > best->merit)
            keep(best, game_log_line(log, tournament, fixture), merit);
        if (!worst->line || merit < worst->merit)
            keep(worst, game_log_line(log, tournament, fixture), merit);
    }
}

/* A bot that fails every game must not fill the log with the same evidence. */
static void tally_failure(struct game_log *log, const struct tournament *tournament,
                          const struct fixture *fixture, struct side_result *side)
{
    struct failure_tally *tally = &log->failures[side->bot][side->failure_kind];
    if (log->keeps_highlights && (!tally->first || (side->evidence && tally->with_evidence == 0))) {
        json_decref(tally->first);
        tally->first = game_log_line(log, tournament, fixture);
    }
    tally->count++;
    if (side->evidence && ++tally->with_evidence > FAILURES_WITH_EVIDENCE) {
        json_decref(side->evidence);
        side->evidence = NULL;
    }
}

/* Every pair's first game comes first, and so does a bot's first failure of each kind. */
static enum replay_need note_replay(struct game_log *log, const struct tournament *tournament,
                                    const struct fixture *fixture)
{
    bool first = false;
    bool wanted = false;
    for (int i = 0; i < tournament_sides(tournament); i++) {
        const struct side_result *side = &fixture->sides[i];
        first |= side->failure && log->failures[side->bot][side->failure_kind].count == 0;
        wanted |= side->failure != NULL;
    }
    if (tournament->duel) {
        ptrdiff_t place = fixture - tournament->fixtures;
        uint8_t *seen = &log->outcomes[place / tournament_series_length(tournament) %
                                       tournament->pairing_count];
        uint8_t outcome = (uint8_t)(1 << (int)(2 * fixture_points(fixture, 0)));
        first |= *seen == 0;
        wanted |= !(*seen & outcome) || place < DUELS_TO_REPLAY;
        *seen |= outcome;
    }
    /* A replay is larger than its moves, so the page would have no room for more. */
    if (!first && (!wanted || log->kept_moves >= ROOM_FOR_ALL_REPLAYS))
        return REPLAY_NEVER;
    log->kept_moves += fixture->sides[0].moves.length + fixture->sides[1].moves.length;
    return first ? REPLAY_FIRST : REPLAY_IF_ROOM;
}

/* A bot that started in an earlier run may since have lost its interpreter, or a file. */
static bool is_to_be_logged(const struct tournament *tournament, const struct fixture *fixture)
{
    return !fixture->logged && tournament->bots[fixture->sides[0].bot].started_now &&
           tournament->bots[fixture->sides[1].bot].started_now;
}

/* Whether some bot has yet to end the game's series. One by one, only the game's own bot counts. */
static bool is_part_played(const struct tournament *tournament, const struct fixture *fixture)
{
    if (!tournament->one_by_one)
        return fixture->number > tournament_played(tournament);
    int length = tournament_series_length(tournament);
    return fixture - tournament->fixtures >= tournament->settled - tournament->settled % length;
}

static bool record_next(struct game_log *log, struct tournament *tournament)
{
    struct fixture *fixture = &tournament->fixtures[log->recorded++];
    if (fixture->state != FIXTURE_COUNTED)
        return true;
    bool stands = tournament_all_started(tournament, fixture);
    if (stands && log->keeps_highlights && !is_part_played(tournament, fixture)) {
        note_highlights(log, tournament, fixture);
        fixture->replay = note_replay(log, tournament, fixture);
    }
    for (int i = 0; i < tournament_sides(tournament); i++) {
        if (fixture->sides[i].failure)
            tally_failure(log, tournament, fixture, &fixture->sides[i]);
    }
    bool written = !is_to_be_logged(tournament, fixture) || write_line(log, tournament, fixture);
    if (fixture->replay == REPLAY_NEVER)
        fixture_free_details(fixture);
    return written;
}

static bool may_yet_start(const struct bot *bot)
{
    return !bot->started_now && !bot->dropped && bot->false_starts < FALSE_STARTS_TO_DROP;
}

static bool must_wait(const struct tournament *tournament, const struct fixture *fixture)
{
    if (is_part_played(tournament, fixture))
        return true;
    return !fixture->logged && (may_yet_start(&tournament->bots[fixture->sides[0].bot]) ||
                                may_yet_start(&tournament->bots[fixture->sides[1].bot]));
}

bool game_log_catch_up(struct game_log *log, struct tournament *tournament)
{
    while (log->recorded < tournament->settled &&
           !must_wait(tournament, &tournament->fixtures[log->recorded])) {
        if (!record_next(log, tournament))
            return false;
    }
    return true;
}

bool game_log_finish(struct game_log *log, struct tournament *tournament)
{
    int whole_series =
        tournament->settled - tournament->settled % tournament_series_length(tournament);
    while (log->recorded < whole_series) {
        if (!record_next(log, tournament))
            return false;
    }
    return true;
}

void game_log_close(struct game_log *log)
{
    if (log->file)
        fclose(log->file);
    log->file = NULL;
    for (int i = 0; i < BOT_LIMIT; i++) {
        json_decref(log->best[i].line);
        json_decref(log->worst[i].line);
        for (int kind = 0; kind < FAILURE_KIND_COUNT; kind++)
            json_decref(log->failures[i][kind].first);
    }
}
