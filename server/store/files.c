/* The data file and its log as plain files: their names, temporary copies, and the few bytes of
 * them that we read without SQLite, by its documented file format. */
#include "server/store/internal.h"

#include "protocol/base/base.h"
#include "server/os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- Names ---- */

/* The suffixes of the files that SQLite keeps beside a database. */
static const char *const companions[] = {"-wal", "-shm", "-journal"};

struct path path_with(const char *name, const char *suffix)
{
    struct path path;
    if (snprintf(path.text, sizeof path.text, "%s%s", name, suffix) < 0)
        path.text[0] = '\0';
    return path;
}

struct path path_folder(const char *name)
{
    struct path folder = path_with(name, "");
    char *slash = strrchr(folder.text, '/');
    if (slash)
        slash[slash == folder.text] = '\0';
    return folder;
}

static struct path path_in(const char *folder, const char *name)
{
    const char *slash = strcmp(folder, "/") == 0 ? "" : "/";
    return name[0] == '/' ? path_with(name, "") : path_with(path_with(folder, slash).text, name);
}

bool path_make_absolute(const char *name, struct path *absolute)
{
    char folder[PATH_MAX] = "";
    if (name[0] != '/' && !getcwd(folder, sizeof folder))
        return false;
    *absolute = path_in(folder, name);
    return true;
}

bool path_resolve(const char *name, struct path *real)
{
    struct path absolute;
    if (!path_make_absolute(name, &absolute))
        return false;
    if (realpath(absolute.text, real->text))
        return true;
    char folder[PATH_MAX];
    if (errno != ENOENT || !realpath(path_folder(absolute.text).text, folder))
        return false;
    char target[PATH_MAX] = "";
    if (readlink(absolute.text, target, sizeof target - 1) > 0)
        return path_resolve(path_in(folder, target).text, real);
    *real = path_in(folder, strrchr(absolute.text, '/') + 1);
    return true;
}

bool path_is_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return strcmp(a, b) == 0 ||
           (stat(a, &first) == 0 && stat(b, &second) == 0 && file_is_same(&first, &second));
}

bool path_is_part_of(const char *name, const char *data)
{
    for (size_t i = 0; i < COUNT_OF(companions); i++) {
        if (path_is_same(name, path_with(data, companions[i]).text))
            return true;
    }
    return path_is_same(name, data);
}

bool path_has_log(const char *name)
{
    struct stat log;
    return stat(path_with(name, "-wal").text, &log) == 0 && log.st_size > 0;
}

bool path_remove_companions(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(companions); i++) {
        if (unlink(path_with(name, companions[i]).text) != 0 && errno != ENOENT)
            return false;
    }
    return true;
}

bool path_sync_folder(const char *name)
{
    int folder = open(path_folder(name).text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool synced = folder >= 0 && file_sync(folder);
    if (folder >= 0)
        close(folder);
    return synced;
}

bool temp_file_create(struct temp_file *temp, const char *name, const char *suffix)
{
    temp->path = path_with(name, suffix);
    temp->file = mkostemp(temp->path.text, O_CLOEXEC);
    return temp->file >= 0;
}

void temp_file_discard(struct temp_file *temp)
{
    if (temp->file < 0)
        return;
    unlink(temp->path.text);
    path_remove_companions(temp->path.text);
    close(temp->file);
}

/* ---- The file's header ---- */

enum { HEADER_SIZE = 100, WRITE_VERSION_AT = 18, COOKIE_AT = 40, APPLICATION_ID_AT = 68 };

/* SQLite adds one to the cookie at each change of the schema, so a tag may drift upwards. Two
 * random tags lie this close together once in 10,000 times. */
enum { MOST_SCHEMA_CHANGES = 80000 };

static uint32_t big_endian(const uint8_t *b)
{
    return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
}

static uint32_t little_endian(const uint8_t *b)
{
    return (uint32_t)b[3] << 24 | (uint32_t)b[2] << 16 | (uint32_t)b[1] << 8 | b[0];
}

static bool read_at(int file, void *bytes, size_t length, off_t offset)
{
    return pread(file, bytes, length, offset) == (ssize_t)length;
}

struct file_header header_read(int file)
{
    uint8_t bytes[HEADER_SIZE] = {0};
    ssize_t length = pread(file, bytes, sizeof bytes, 0);
    return (struct file_header){.is_empty = length == 0,
                                .is_ours = memcmp(bytes, "SQLite format 3", 16) == 0 &&
                                           memcmp(bytes + APPLICATION_ID_AT, "GRDF", 4) == 0,
                                .uses_log = bytes[WRITE_VERSION_AT] == 2,
                                .cookie = big_endian(bytes + COOKIE_AT)};
}

bool header_write_cookie(int file, uint32_t cookie)
{
    uint8_t bytes[] = {(uint8_t)(cookie >> 24), (uint8_t)(cookie >> 16), (uint8_t)(cookie >> 8),
                       (uint8_t)cookie};
    return pwrite(file, bytes, sizeof bytes, COOKIE_AT) == (ssize_t)sizeof bytes;
}

static uint32_t tag_of(uint32_t cookie)
{
    return cookie_needs_log(cookie) ? cookie - NEEDS_LOG : cookie;
}

bool cookie_follows(uint32_t cookie, uint32_t earlier)
{
    return tag_of(cookie) - tag_of(earlier) <= MOST_SCHEMA_CHANGES;
}

/* ---- The log. It is a header followed by frames, each of which holds one page. ---- */

enum { LOG_HEADER_SIZE = 32, LOG_PAGE_SIZE_AT = 8, LOG_SALT_AT = 16, LOG_SUMS_AT = 24 };
enum { FRAME_HEADER_SIZE = 24, FRAME_SALT_AT = 8, FRAME_SUMS_AT = 16, SALT_SIZE = 8 };
enum { LOG_MAGIC = 0x377f0682, SMALLEST_PAGE = 512, LARGEST_PAGE = 65536 };

struct log_reader {
    int log;
    off_t offset;
    size_t page_size;
    uint32_t sums[2]; /* SQLite's running checksum of all that has been read */
    uint8_t header[LOG_HEADER_SIZE];
    uint8_t frame[FRAME_HEADER_SIZE + LARGEST_PAGE];
};

static void add_to_sums(struct log_reader *reader, const uint8_t *bytes, size_t length)
{
    bool is_big = big_endian(reader->header) & 1;
    for (size_t i = 0; i < length / 4; i++) {
        uint32_t word = is_big ? big_endian(bytes + 4 * i) : little_endian(bytes + 4 * i);
        reader->sums[i % 2] += word + reader->sums[1 - i % 2];
    }
}

static bool sums_are(const struct log_reader *reader, const uint8_t *stored)
{
    return reader->sums[0] == big_endian(stored) && reader->sums[1] == big_endian(stored + 4);
}

static bool read_log_header(struct log_reader *reader)
{
    if (!read_at(reader->log, reader->header, LOG_HEADER_SIZE, 0))
        return false;
    reader->offset = LOG_HEADER_SIZE;
    reader->page_size = big_endian(reader->header + LOG_PAGE_SIZE_AT);
    add_to_sums(reader, reader->header, LOG_SUMS_AT);
    return (big_endian(reader->header) & ~1U) == LOG_MAGIC && reader->page_size >= SMALLEST_PAGE &&
           reader->page_size <= LARGEST_PAGE && sums_are(reader, reader->header + LOG_SUMS_AT);
}

/* Returns false where SQLite would stop reading too: at a frame that was only partly written, or at
 * one that is left over from before the log was restarted. */
static bool read_frame(struct log_reader *reader)
{
    size_t size = FRAME_HEADER_SIZE + reader->page_size;
    if (!read_at(reader->log, reader->frame, size, reader->offset) ||
        memcmp(reader->frame + FRAME_SALT_AT, reader->header + LOG_SALT_AT, SALT_SIZE) != 0)
        return false;
    reader->offset += (off_t)size;
    add_to_sums(reader, reader->frame, FRAME_SALT_AT);
    add_to_sums(reader, reader->frame + FRAME_HEADER_SIZE, reader->page_size);
    return sums_are(reader, reader->frame + FRAME_SUMS_AT);
}

static bool has_same_schema(const uint8_t *page, int file)
{
    uint8_t start[SMALLEST_PAGE];
    return read_at(file, start, sizeof start, 0) &&
           memcmp(start + HEADER_SIZE, page + HEADER_SIZE, sizeof start - HEADER_SIZE) == 0;
}

/* Whether this first page from the log is a later state of the file's first page.
 *
 * A file that no server has tagged has a small cookie, and so may a copy that has replaced it, so
 * being near proves nothing there. VACUUM adds one to the cookie. Any greater rise must come with
 * a change of the schema, or else the page is from another file. */
static bool continues_file(const uint8_t *first_page, int file, uint32_t file_cookie)
{
    uint32_t cookie = big_endian(first_page + COOKIE_AT);
    return cookie - file_cookie <= 1 ||
           (cookie_follows(cookie, file_cookie) &&
            (file_cookie >= LEAST_TAG || !has_same_schema(first_page, file)));
}

enum log_match log_match_file(int log, int file)
{
    struct file_header header = header_read(file);
    struct log_reader reader = {.log = log};
    if (!read_log_header(&reader) || !read_frame(&reader))
        return LOG_IS_EMPTY;
    if (!header.uses_log)
        return LOG_IS_FOREIGN;
    enum log_match match = LOG_HAS_NO_COOKIE;
    do {
        if (big_endian(reader.frame) != 1)
            continue;
        if (continues_file(reader.frame + FRAME_HEADER_SIZE, file, header.cookie))
            return LOG_IS_OWN;
        match = LOG_IS_FOREIGN;
    } while (read_frame(&reader));
    return match;
}
