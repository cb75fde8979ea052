/* The terminal, through ncurses, and the loop of a full-screen program. */
#include "clients/common/printable.h"
#include "clients/common/stop_signal.h"
#include "clients/view/view.h"

#include <curses.h>
#include <err.h>
#include <ev.h>
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

enum { DEFAULT_COLOR = -1, ESCAPE_MILLISECONDS = 50, ESCAPE = 27, CONTROL_L = 12, DELETE = 127 };
enum { WIDEST_CANVAS = 1024 };

static const struct {
    short ink, paper;
    attr_t with_color, without;
} looks[LOOK_COUNT] = {
    [LOOK_PLAIN] = {DEFAULT_COLOR, DEFAULT_COLOR, A_NORMAL, A_NORMAL},
    [LOOK_GOOD] = {COLOR_GREEN, DEFAULT_COLOR, A_BOLD, A_BOLD},
    [LOOK_BAD] = {COLOR_RED, DEFAULT_COLOR, A_BOLD, A_BOLD},
    [LOOK_NOTICE] = {COLOR_CYAN, DEFAULT_COLOR, A_BOLD, A_BOLD},
    [LOOK_HEADING] = {DEFAULT_COLOR, DEFAULT_COLOR, A_BOLD, A_BOLD},
    [LOOK_BAR] = {COLOR_BLACK, COLOR_CYAN, A_NORMAL, A_REVERSE},
    [LOOK_WATER] = {COLOR_CYAN, COLOR_BLUE, A_NORMAL, A_NORMAL},
    [LOOK_MISS] = {COLOR_WHITE, COLOR_BLUE, A_BOLD, A_NORMAL},
    [LOOK_BIG_MISS] = {COLOR_BLACK, COLOR_CYAN, A_NORMAL, A_NORMAL},
    [LOOK_SHIP] = {COLOR_BLACK, COLOR_WHITE, A_NORMAL, A_BOLD},
    [LOOK_HIT] = {COLOR_WHITE, COLOR_RED, A_BOLD, A_BOLD},
    [LOOK_CURSOR] = {COLOR_BLACK, COLOR_YELLOW, A_NORMAL, A_REVERSE},
    [LOOK_PREVIEW] = {COLOR_BLACK, COLOR_GREEN, A_NORMAL, A_REVERSE},
};

static SCREEN *terminal;
static bool in_color, in_unicode;
static int wanted_width, wanted_height;

static void choose_looks(void)
{
    const char *no_color = getenv("NO_COLOR");
    in_color = has_colors() && !(no_color && no_color[0] != '\0');
    /* A terminal too old for colour is too old for UTF-8, whatever the locale claims. */
    in_unicode = has_colors() && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    if (!in_color)
        return;
    start_color();
    use_default_colors();
    for (int style = 1; style < LOOK_COUNT; style++)
        init_pair((short)style, looks[style].ink, looks[style].paper);
}

bool canvas_open(void)
{
    setlocale(LC_CTYPE, "");
    terminal = newterm(NULL, stdout, stdin);
    if (!terminal || !tigetstr("cup")) {
        canvas_close();
        warnx("TERM names no terminal that can move its cursor; try TERM=xterm");
        return false;
    }
    cbreak();
    noecho();
    curs_set(0);
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    set_escdelay(ESCAPE_MILLISECONDS);
    mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON3_PRESSED | BUTTON3_RELEASED |
                  BUTTON4_PRESSED | BUTTON5_PRESSED,
              NULL);
    mouseinterval(0);
    choose_looks();
    return true;
}

void canvas_close(void)
{
    if (!terminal)
        return;
    endwin();
    delscreen(terminal);
    terminal = NULL;
}

void canvas_ask_for(int width, int height)
{
    wanted_width = width < WIDEST_CANVAS ? width : WIDEST_CANVAS;
    wanted_height = height;
}

void canvas_use_whole_window(void)
{
    canvas_ask_for(INT_MAX, INT_MAX);
}

static int granted(int wanted, int least, int window)
{
    int size = wanted < window ? wanted : window;
    return size > least ? size : least;
}

int canvas_width(void)
{
    return granted(wanted_width, CANVAS_WIDTH, COLS);
}

int canvas_height(void)
{
    return granted(wanted_height, CANVAS_HEIGHT, LINES);
}

static int top_margin(void)
{
    return (LINES - canvas_height()) / 2;
}

static int left_margin(void)
{
    return (COLS - canvas_width()) / 2;
}

bool canvas_fits(void)
{
    return LINES >= CANVAS_HEIGHT && COLS >= CANVAS_WIDTH;
}

bool canvas_begin(void)
{
    erase();
    attrset(A_NORMAL);
    if (!canvas_fits())
        mvprintw(0, 0, "Window too small.\nIt is %dx%d; Gridfire needs %dx%d.\nq quits.", COLS,
                 LINES, CANVAS_WIDTH, CANVAS_HEIGHT);
    return canvas_fits();
}

void canvas_show(void)
{
    move(LINES - 1, COLS - 1); /* for terminals that cannot hide the cursor */
    refresh();
}

static void use_look(enum look style)
{
    attr_set(in_color ? looks[style].with_color : looks[style].without,
             (short)(in_color ? style : 0), NULL);
}

int canvas_put(int y, int x, enum look style, const char *format, ...)
{
    char text[WIDEST_CANVAS + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, (size_t)canvas_width() + 1, format, arguments);
    va_end(arguments);
    use_look(style);
    if (x < canvas_width())
        mvaddnstr(top_margin() + y, left_margin() + x, text, canvas_width() - x);
    return x + (int)strlen(text);
}

/* Consumes a character, and gives what stands for it on this terminal. */
static struct text take_character(struct text *text, int *width)
{
    int32_t code;
    struct text shown = printable_take(text, &code);
    *width = code < DELETE ? 1 : in_unicode ? wcwidth((wchar_t)code) : -1;
    if (*width >= 0)
        return shown;
    *width = 1;
    return text_of("?");
}

/* How many bytes fit in so many columns. A word is cut only if it is the first. */
static size_t length_within(struct text text, int columns)
{
    size_t to_blank = 0;
    for (struct text rest = text; rest.length > 0;) {
        int width;
        size_t length = text.length - rest.length;
        if (text_peek(rest) == ' ')
            to_blank = length;
        take_character(&rest, &width);
        columns -= width;
        if (columns < 0)
            return to_blank > 0 ? to_blank : length;
    }
    return text.length;
}

void canvas_put_wrapped(int y, int x, int rows, enum look style, struct text text)
{
    int columns = canvas_width() - 1 - x;
    for (int row = y; row < y + rows && text.length > 0; row++) {
        bool is_cut = row == y + rows - 1 && length_within(text, columns) < text.length;
        struct text line = {text.start,
                            length_within(text, is_cut ? columns - (int)strlen("...") : columns)};
        text_skip(&text, line.length);
        text_skip_blanks(&text);
        int at = x;
        use_look(style);
        for (int width; line.length > 0; at += width) {
            struct text shown = take_character(&line, &width);
            mvaddnstr(top_margin() + row, left_margin() + at, shown.start, (int)shown.length);
        }
        if (is_cut)
            canvas_put(row, at, style, "...");
    }
}

void canvas_rule(int y)
{
    for (int x = 1; x < canvas_width() - 1; x++) {
        attrset(A_NORMAL);
        mvaddstr(top_margin() + y, left_margin() + x, in_unicode ? "\u2500" : "-");
    }
}

const char *canvas_dot(void)
{
    return in_unicode ? "\u00b7" : ".";
}

/* A tap on a touchpad brings its press and its release under one KEY_MOUSE. */
static struct input read_click(void)
{
    struct input click = {.key = INPUT_OTHER};
    for (MEVENT event; getmouse(&event) == OK;) {
        if (event.bstate & (BUTTON1_PRESSED | BUTTON3_PRESSED))
            click = (struct input){event.bstate & BUTTON1_PRESSED ? INPUT_CLICK : INPUT_RIGHT_CLICK,
                                   event.y - top_margin(), event.x - left_margin()};
        else if (event.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
            click.key = event.bstate & BUTTON4_PRESSED ? INPUT_SCROLL_UP : INPUT_SCROLL_DOWN;
    }
    return click;
}

static int translate(int code)
{
    static const int meanings[][2] = {
        {KEY_UP, INPUT_UP},
        {KEY_DOWN, INPUT_DOWN},
        {KEY_LEFT, INPUT_LEFT},
        {KEY_RIGHT, INPUT_RIGHT},
        {KEY_ENTER, INPUT_ENTER},
        {'\n', INPUT_ENTER},
        {'\t', INPUT_TAB},
        {ESCAPE, INPUT_ESCAPE},
        {DELETE, INPUT_ERASE},
        {KEY_BACKSPACE, INPUT_ERASE},
        {'\b', INPUT_ERASE},
        {KEY_PPAGE, INPUT_SCROLL_UP},
        {KEY_NPAGE, INPUT_SCROLL_DOWN},
    };
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        if (code == meanings[i][0])
            return meanings[i][1];
    }
    return code >= ' ' && code <= '~' ? code : INPUT_OTHER;
}

/* The letters of a sequence that ncurses does not know must not be taken for keys. */
static bool skip_unknown_sequence(void)
{
    int code = getch();
    if (code != '[' && code != 'O') {
        if (code != ERR)
            ungetch(code);
        return false;
    }
    do
        code = getch();
    while (code >= ' ' && code < '@');
    return true;
}

bool canvas_read(struct input *input)
{
    int code = getch();
    if (code == CONTROL_L)
        clearok(curscr, TRUE);
    if (code == KEY_MOUSE)
        *input = read_click();
    else if (code == ESCAPE && skip_unknown_sequence())
        *input = (struct input){.key = INPUT_OTHER};
    else
        *input = (struct input){.key = translate(code)};
    return code != ERR;
}

/* ---- The loop ---- */

#define TICK_SECONDS 0.05

struct frames {
    enum after_frame (*frame)(void *context);
    void *context;
    ev_prepare before_waiting;
    ev_io keys;
    ev_timer tick;
};

/* A terminal that has hung up is always readable, and is no longer a terminal. */
static void on_keys(struct ev_loop *loop, ev_io *keys, int events)
{
    (void)loop, (void)events;
    if (!isatty(keys->fd))
        stop_signal = SIGHUP;
}

/* Waking the loop is enough, since that brings a frame. */
static void on_tick(struct ev_loop *loop, ev_timer *tick, int events)
{
    (void)loop, (void)tick, (void)events;
}

static void before_waiting(struct ev_loop *loop, ev_prepare *prepare, int events)
{
    (void)events;
    struct frames *frames = OWNER_OF(prepare, struct frames, before_waiting);
    enum after_frame next = stop_signal ? FRAME_LAST : frames->frame(frames->context);
    if (next == FRAME_TAKE_KEYS)
        ev_io_start(loop, &frames->keys);
    else
        ev_io_stop(loop, &frames->keys);
    if (next == FRAME_LAST)
        ev_break(loop, EVBREAK_ONE);
}

void canvas_run(struct ev_loop *loop, enum after_frame (*frame)(void *context), void *context)
{
    struct frames frames = {.frame = frame, .context = context};
    ev_prepare_init(&frames.before_waiting, before_waiting);
    ev_io_init(&frames.keys, on_keys, STDIN_FILENO, EV_READ);
    ev_timer_init(&frames.tick, on_tick, TICK_SECONDS, TICK_SECONDS);
    ev_prepare_start(loop, &frames.before_waiting);
    ev_timer_start(loop, &frames.tick);
    ev_run(loop, 0);
    ev_prepare_stop(loop, &frames.before_waiting);
    ev_io_stop(loop, &frames.keys);
    ev_timer_stop(loop, &frames.tick);
}
