/* What every part of both programs builds on: slices of text, growing buffers, lists, the clock,
 * and a few chores of a command-line program. Nothing here knows of games or of the protocol. */
#ifndef PROTOCOL_BASE_BASE_H
#define PROTOCOL_BASE_BASE_H

#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, first) __attribute__((format(printf, format_at, first)))

/* ---- Characters. Unlike those of <ctype.h>, these functions do not depend on the locale. ---- */

static inline char ascii_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

static inline char ascii_upper(char c)
{
    return c >= 'a' && c <= 'z' ? (char)(c - 'a' + 'A') : c;
}

static inline bool ascii_is_letter(char c)
{
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

static inline bool ascii_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool ascii_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool ascii_is_printable(char c)
{
    return c >= ' ' && c <= '~';
}

/* ---- Text ---- */

enum { NAME_LIMIT = 32, QUOTE_LIMIT = 24 };

/* A slice of bytes that something else owns. It need not end in a NUL, and a NUL inside it is a
 * byte like any other. The text_take functions consume from the front of a slice, and return what
 * they took. */
struct text {
    const char *start;
    size_t length;
};

/* The name of a player, an opponent or a room, in lower case. An empty name means that there is
 * none. */
struct name {
    char text[NAME_LIMIT + 1];
};

/* A string that text_quote has made safe to show. */
struct quote {
    char text[QUOTE_LIMIT + sizeof "..."];
};

static inline struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

/* Drops the first `count` bytes, which must be there. */
static inline void text_skip(struct text *text, size_t count)
{
    text->start += count;
    text->length -= count;
}

/* Returns the first byte, or NUL if the text is empty. */
static inline char text_peek(struct text text)
{
    return text.length > 0 ? text.start[0] : '\0';
}

static inline void text_skip_blanks(struct text *text)
{
    while (ascii_is_blank(text_peek(*text)))
        text_skip(text, 1);
}

/* Consumes `wanted` if it comes next, and says whether it did. */
static inline bool text_take(struct text *text, char wanted)
{
    if (text->length == 0 || text->start[0] != wanted)
        return false;
    text_skip(text, 1);
    return true;
}

/* Consumes the next word and the blanks around it. The word is empty if none is left. */
struct text text_take_word(struct text *rest);

/* Consumes a run of letters, which may be empty. */
struct text text_take_letters(struct text *rest);

/* Consumes everything up to and including the first `separator`, and returns what came before it.
 * If there is no separator, it takes the whole text. */
struct text text_take_until(struct text *rest, char separator);

/* Consumes a line and its LF, CR LF or CR, and returns the line without that ending. */
struct text text_take_line(struct text *rest);

/* The text without the UTF-8 byte-order mark that it may start with. */
struct text text_without_bom(struct text text);

/* The length in bytes of the odd space that the text starts with, or 0. Odd spaces are the no-break
 * spaces that come with text pasted from a web page or saved by a spreadsheet: U+00A0, U+2007 and
 * U+202F, and the single byte A0 of Latin-1. That byte also ends some UTF-8 characters, so ask only
 * where a character starts. */
size_t odd_space_length(struct text text);

/* Returns the text without the blanks at either end. */
static inline struct text text_trim(struct text text)
{
    text_skip_blanks(&text);
    while (text.length > 0 && ascii_is_blank(text.start[text.length - 1]))
        text.length--;
    return text;
}

/* Returns what comes before the line's first '#', trimmed. */
struct text text_without_comment(struct text line);

/* Whether the text starts with `prefix`, in any letter case. */
bool text_starts_with(struct text text, const char *prefix);

/* Whether two texts have the same bytes. */
static inline bool texts_equal(struct text one, struct text other)
{
    return one.length == other.length &&
           (one.length == 0 || memcmp(one.start, other.start, one.length) == 0);
}

/* Whether the text is `word`, in any letter case. */
static inline bool text_is(struct text text, const char *word)
{
    size_t i = 0;
    while (i < text.length && word[i] != '\0' && ascii_lower(text.start[i]) == ascii_lower(word[i]))
        i++;
    return i == text.length && word[i] == '\0';
}

/* Reads a number of plain digits. Returns false for a sign, a blank, an empty text or an
 * overflow. */
bool text_to_number(struct text text, uint64_t *number);

/* Reads a name of the form [A-Za-z0-9_][A-Za-z0-9_.-]{0,31}. Otherwise it returns false, and leaves
 * `name` as it was. */
bool text_to_name(struct text text, struct name *name);

static inline bool names_match(const struct name *one, const struct name *other)
{
    return strcmp(one->text, other->text) == 0;
}

static inline size_t name_hash(const struct name *name)
{
    size_t hash = 0;
    for (const char *c = name->text; *c != '\0'; c++)
        hash = hash * 31 + (unsigned char)*c;
    return hash;
}

/* Makes a stranger's text safe to show: it is cut short, and has '?' for each byte that is not
 * printable ASCII. */
struct quote text_quote(struct text text);

/* ---- Buffers ---- */

/* A growing queue of bytes. A zeroed buffer is empty and holds no memory. If memory runs out, the
 * append is lost and `failed` is set, so a writer need check only once, at the end. */
struct buffer {
    char *bytes;
    uint32_t length;
    uint32_t capacity : 31;
    bool failed : 1; /* It shares a word with the capacity, since each connection has a buffer. */
};

/* Makes room for `extra` more bytes and a NUL. If it cannot, it sets `failed` and returns false. */
bool buffer_reserve(struct buffer *buffer, size_t extra);

static inline void buffer_append(struct buffer *buffer, const char *bytes, size_t count)
{
    if (count >= buffer->capacity - buffer->length && !buffer_reserve(buffer, count))
        return;
    memcpy(buffer->bytes + buffer->length, bytes, count);
    buffer->length += (uint32_t)count;
}

static inline void buffer_add(struct buffer *buffer, const char *string)
{
    buffer_append(buffer, string, strlen(string));
}

/* Returns the contents, which are valid until the buffer next changes. */
static inline struct text buffer_text(const struct buffer *buffer)
{
    return (struct text){buffer->bytes ? buffer->bytes : "", buffer->length};
}

void buffer_add_number(struct buffer *buffer, uint64_t number);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Drops the first `count` bytes. If that empties the buffer, its memory is freed. */
void buffer_consume(struct buffer *buffer, size_t count);

/* Frees the memory, and leaves an empty buffer that can be used again. */
void buffer_free(struct buffer *buffer);

/* ---- Time ---- */

/* A length of time, or a moment on the clock of clock_now, in microseconds. */
typedef int64_t micros;

#define MILLISECOND ((micros)1000)
#define SECOND ((micros)1000000)
#define NEVER INT64_MAX

/* Reads a clock that never jumps, whatever is done to the time of day. */
static inline micros clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

static inline micros earlier(micros a, micros b)
{
    return a < b ? a : b;
}

struct time_span {
    char text[32];
};

/* Puts a length of time into words, such as "30 days". It is rounded down to one unit. */
struct time_span time_span_of(micros time);

/* ---- Lists ---- */

/* A doubly linked ring whose nodes live inside their owners, so that joining a list cannot fail.
 * The same struct is the head of a list and a node in one. Both need list_init before any other
 * use. */
struct list {
    struct list *next;
    struct list *previous;
};

/* Gives the struct of `type` whose `member` is at `pointer`. */
#define OWNER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* Makes an empty list, or a node that is in no list. */
static inline void list_init(struct list *list)
{
    list->next = list;
    list->previous = list;
}

static inline bool list_is_empty(const struct list *list)
{
    return list->next == list;
}

/* Returns the first node, or NULL if the list is empty. */
static inline struct list *list_first(const struct list *list)
{
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it does not see list_remove change the head
    return list_is_empty(list) ? NULL : list->next;
}

/* Takes the node out of its list. This is harmless if it is in none. */
static inline void list_remove(struct list *node)
{
    node->previous->next = node->next;
    node->next->previous = node->previous;
    list_init(node);
}

/* Moves `node` to the end of `list`, from wherever it was. */
static inline void list_append(struct list *list, struct list *node)
{
    list_remove(node);
    node->previous = list->previous;
    node->next = list;
    list->previous->next = node;
    list->previous = node;
}

/* Moves all of `other` to the end of `list`. */
static inline void list_append_all(struct list *list, struct list *other)
{
    if (list_is_empty(other))
        return;
    other->next->previous = list->previous;
    list->previous->next = other->next;
    other->previous->next = list;
    list->previous = other->previous;
    list_init(other);
}

/* A node of a list that is kept in order of deadlines. */
struct timed {
    struct list node;
    micros deadline;
};

/* Returns the node with the earliest deadline, or NULL if the list is empty. */
static inline struct timed *timed_first(const struct list *list)
{
    struct list *first = list_first(list);
    return first ? OWNER_OF(first, struct timed, node) : NULL;
}

/* Returns the earliest deadline, or NEVER if the list is empty. */
static inline micros timed_next_deadline(const struct list *list)
{
    return timed_first(list) ? timed_first(list)->deadline : NEVER;
}

/* Moves the node to its place for a new deadline. The search starts at the end, so it takes one
 * step if every node in the list was allowed the same time. */
static inline void timed_schedule(struct list *list, struct timed *timed, micros deadline)
{
    list_remove(&timed->node);
    timed->deadline = deadline;
    struct list *later = list;
    while (later->previous != list &&
           OWNER_OF(later->previous, struct timed, node)->deadline > deadline)
        later = later->previous;
    list_append(later, &timed->node);
}

/* ---- Hash tables ---- */

/* As with a list, the nodes live inside their owners, so that adding one cannot fail. */
struct hash_node {
    struct hash_node *next;
};

/* Gives the hash of a node's key. Its lowest bits choose the bucket. */
typedef size_t hash_function(const struct hash_node *node);

struct hash_table {
    hash_function *hash_of;
    struct hash_node **buckets; /* There is room for twice `round`. */
    size_t round; /* How many buckets this round of splits began with: a power of 2. */
    size_t split; /* How many of those have been split. */
    size_t count;
};

/* Returns false if memory is short. Close the table either way. */
bool hash_open(struct hash_table *table, hash_function *hash_of);

/* Calls `release`, unless that is NULL, for each node that is still in the table. */
void hash_close(struct hash_table *table, void (*release)(struct hash_node *node));

void hash_add(struct hash_table *table, struct hash_node *node);
void hash_remove(struct hash_table *table, struct hash_node *node);

/* Returns the first of a chain that has every node with that hash, and may have others. */
struct hash_node *hash_chain(const struct hash_table *table, size_t hash);

/* ---- A program's command line, streams and files ---- */

enum { EXIT_USAGE = 2 };

/* Returns the number that `value` spells. If it is none, or is out of range, the program prints one
 * line about `flag` and exits with EXIT_USAGE. */
uint64_t flag_number(const char *flag, const char *value, uint64_t least, uint64_t most);

/* Returns `value` if it can be the path of a Unix socket, and otherwise exits in the same way. */
const char *flag_socket_path(const char *flag, const char *value);

struct sockaddr_un;

/* Fills in the address of the Unix socket at `path`. Returns false, with errno set, if the path is
 * empty or too long for one. */
bool unix_address_set(struct sockaddr_un *address, const char *path);

/* Opens /dev/null in the place of each standard stream that is closed, or exits. Call it before
 * anything else is opened: a file or socket would get the free number, and then be read or written
 * as that stream. */
void streams_fill_closed(void);

/* Gives the path of the file `name` in the folder where games are kept by default, which is
 * $XDG_STATE_HOME/gridfire or ~/.local/state/gridfire. It makes that folder, for its owner alone.
 * Returns false, after a message on stderr, if it cannot. */
bool state_folder_path(const char *name, char path[PATH_MAX]);

/* The lock by which a server claims its data file, for fcntl. `type` is F_WRLCK or F_RDLCK. */
struct flock data_file_claim(short type);

/* Whether the two are one file, whatever names they were reached by. */
static inline bool file_is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
