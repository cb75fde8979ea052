#include "server/store/raw.h"

#include <string.h>
#include <unistd.h>

enum { HEADER_SIZE = 100, WRITE_VERSION_AT = 18, COOKIE_AT = 40, APPLICATION_ID_AT = 68 };
enum { LOG_HEADER_SIZE = 32, LOG_PAGE_SIZE_AT = 8, LOG_SALT_AT = 16, LOG_SUMS_AT = 24 };
enum { FRAME_HEADER_SIZE = 24, FRAME_SALT_AT = 8, FRAME_SUMS_AT = 16, SALT_SIZE = 8 };
enum { LOG_MAGIC = 0x377f0682, SMALLEST_PAGE = 512, LARGEST_PAGE = 65536 };
/* Each change of the schema adds one to the mark. Two random tags are this near once in 10,000. */
enum { MOST_SCHEMA_CHANGES = 80000 };

struct log_reader {
    int log;
    off_t offset;
    size_t page_size;
    uint32_t sums[2];
    uint8_t header[LOG_HEADER_SIZE];
    uint8_t frame[FRAME_HEADER_SIZE + LARGEST_PAGE];
};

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

struct file_header raw_header(int file)
{
    uint8_t bytes[HEADER_SIZE] = {0};
    ssize_t length = pread(file, bytes, sizeof bytes, 0);
    return (struct file_header){.is_empty = length == 0,
                                .is_ours = memcmp(bytes, "SQLite format 3", 16) == 0 &&
                                           memcmp(bytes + APPLICATION_ID_AT, "GRDF", 4) == 0,
                                .uses_log = bytes[WRITE_VERSION_AT] == 2,
                                .mark = big_endian(bytes + COOKIE_AT)};
}

bool raw_write_mark(int file, uint32_t mark)
{
    uint8_t bytes[] = {(uint8_t)(mark >> 24), (uint8_t)(mark >> 16), (uint8_t)(mark >> 8),
                       (uint8_t)mark};
    return pwrite(file, bytes, sizeof bytes, COOKIE_AT) == (ssize_t)sizeof bytes;
}

static uint32_t tag_of(uint32_t mark)
{
    return raw_mark_needs_log(mark) ? mark - NEEDS_LOG : mark;
}

bool raw_mark_follows(uint32_t mark, uint32_t earlier)
{
    return tag_of(mark) - tag_of(earlier) <= MOST_SCHEMA_CHANGES;
}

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

/* False where SQLite would stop too: at a torn frame, or one from before the log started over. */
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

/* A file that no server has marked has a small cookie, and so may a copy that replaces it. Beyond
 * the one that VACUUM adds, a higher cookie in the log must then come with another schema. */
static bool continues(const uint8_t *first_page, int file, uint32_t file_mark)
{
    uint32_t mark = big_endian(first_page + COOKIE_AT);
    return mark - file_mark <= 1 ||
           (raw_mark_follows(mark, file_mark) &&
            (file_mark >= LEAST_TAG || !has_same_schema(first_page, file)));
}

enum kinship raw_log_kinship(int log, int file)
{
    struct file_header header = raw_header(file);
    struct log_reader reader = {.log = log};
    if (!read_log_header(&reader) || !read_frame(&reader))
        return LOG_IS_EMPTY;
    if (!header.uses_log)
        return LOG_IS_FOREIGN;
    enum kinship kinship = LOG_IS_UNMARKED;
    do {
        if (big_endian(reader.frame) != 1)
            continue;
        if (continues(reader.frame + FRAME_HEADER_SIZE, file, header.mark))
            return LOG_IS_OWN;
        kinship = LOG_IS_FOREIGN;
    } while (read_frame(&reader));
    return kinship;
}
