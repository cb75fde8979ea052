/* The terminal, as a canvas: 80x24 or more in the middle of the window, or all of it. All of
 * ncurses is behind this. */
#ifndef CLIENTS_COMMON_CANVAS_H
#define CLIENTS_COMMON_CANVAS_H

#include "protocol/base/base.h"

enum { CANVAS_WIDTH = 80, CANVAS_HEIGHT = 24 };

/* Styles only decorate: the characters alone must tell everything. */
enum look {
    LOOK_PLAIN,
    LOOK_GOOD,
    LOOK_BAD,
    LOOK_NOTICE,
    LOOK_HEADING,
    LOOK_BAR,
    LOOK_WATER,
    LOOK_MISS,
    LOOK_BIG_MISS,
    LOOK_SHIP,
    LOOK_HIT,
    LOOK_CURSOR,
    LOOK_PREVIEW,
    LOOK_COUNT,
};

/* A key is a printable ASCII character, or one of these. */
enum {
    INPUT_OTHER = 256,
    INPUT_UP,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_ENTER,
    INPUT_TAB,
    INPUT_ESCAPE,
    INPUT_ERASE,
    INPUT_CLICK,
    INPUT_RIGHT_CLICK,
    INPUT_SCROLL_UP, /* the wheel, or Page Up */
    INPUT_SCROLL_DOWN,
};

struct input {
    int key;
    int y, x; /* of a click, on the canvas */
};

/* False, with a message on stderr, if this kind of terminal will not do. */
bool canvas_open(void);
void canvas_close(void);

/* From here on the canvas is the whole window, and CANVAS_WIDTH by CANVAS_HEIGHT its least size. */
void canvas_use_whole_window(void);

/* Likewise, but it takes no more of the window than this. */
void canvas_ask_for(int width, int height);
int canvas_width(void);
int canvas_height(void);

/* Starts a frame. False if the window is too small, which the frame then says. */
bool canvas_begin(void);
void canvas_show(void);
bool canvas_fits(void);

/* Cut off at the canvas's edge. Returns the column after the text. */
int canvas_put(int y, int x, enum look style, const char *format, ...) PRINTF_LIKE(4, 5);
void canvas_rule(int y);

/* What stands for open water: one column wide. */
const char *canvas_dot(void);

/* False if no input is waiting. */
bool canvas_read(struct input *input);

#endif
