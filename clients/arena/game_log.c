#include "clients/arena/game_log.h"

#include "clients/arena/log_line.h"
#include "clients/arena/resume.h"
#include "clients/common/whole_file.h"

#include <errno.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define GIVE_UP(log, ...) (snprintf((log)->problem, sizeof(log)->problem, __VA_ARGS__), false)

static bool write_all(FILE *file, struct text text)
{
    return fwrite(text.start, 1, text.length, file) == text.length && fflush(file) == 0;
}

bool game_log_add(struct game_log *log, const struct tournament *tournament,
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
    log->file = fopen(path, "ae");
    if (!log->file)
        return GIVE_UP(log, "%s", strerror(errno));
    if (!is_stream(path) && flock(fileno(log->file), LOCK_EX | LOCK_NB) != 0 &&
        errno == EWOULDBLOCK)
        return GIVE_UP(log, "another arena is writing to it");
    return true;
}

static bool set_aside(struct game_log *log, const char *old_path, struct text lines)
{
    if (lines.length == 0)
        return true;
    FILE *old = fopen(old_path, "ae");
    bool saved = old && write_all(old, lines) && fsync(fileno(old)) == 0;
    if (!saved)
        (void)GIVE_UP(log, "cannot move its old games to %.150s: %s", old_path, strerror(errno));
    if (old)
        fclose(old);
    return saved;
}

/* Mostly the file need only lose a torn line, or gain a last newline. */
static bool make_it_hold(struct game_log *log, const char *path, struct text now, struct text kept)
{
    size_t common = now.length < kept.length ? now.length : kept.length;
    if (memcmp(now.start, kept.start, common) == 0) {
        text_skip(&kept, common);
        return (ftruncate(fileno(log->file), (off_t)common) == 0 && write_all(log->file, kept)) ||
               GIVE_UP(log, "%s", strerror(errno));
    }
    if (!whole_file_replace(path, kept))
        return GIVE_UP(log, "%s", strerror(errno));
    game_log_close(log);
    return game_log_open(log, path);
}

static bool go_on_from(struct game_log *log, const char *path, struct text content,
                       struct tournament *tournament, struct seeds *seeds)
{
    char old_path[PATH_MAX + sizeof OLD_LOG_SUFFIX];
    snprintf(old_path, sizeof old_path, "%s" OLD_LOG_SUFFIX, path);
    struct resumption found = {0};
    bool usable =
        (resume_from(&found, content, tournament, seeds) || GIVE_UP(log, "%s", found.problem)) &&
        set_aside(log, old_path, buffer_text(&found.set_aside)) &&
        make_it_hold(log, path, content, buffer_text(&found.kept));
    if (usable)
        resumption_tell(&found, tournament, old_path);
    resumption_free(&found);
    return usable;
}

bool game_log_resume(struct game_log *log, const char *path, struct tournament *tournament,
                     struct seeds *seeds)
{
    if (is_stream(path))
        return true;
    struct buffer content = {0};
    bool usable =
        (whole_file_read(path, INT32_MAX, &content) || GIVE_UP(log, "%s", strerror(errno))) &&
        go_on_from(log, path, buffer_text(&content), tournament, seeds);
    buffer_free(&content);
    return usable;
}

void game_log_close(struct game_log *log)
{
    if (log->file)
        fclose(log->file);
    log->file = NULL;
}
