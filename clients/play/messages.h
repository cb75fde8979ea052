/* The message log: the latest lines, wrapped to the screen and made of printable ASCII. */
#ifndef CLIENTS_PLAY_MESSAGES_H
#define CLIENTS_PLAY_MESSAGES_H

#include "protocol/base/base.h"

enum { MESSAGE_WIDTH = 78, MESSAGE_LINES = 5 };

enum tone { TONE_PLAIN, TONE_GOOD, TONE_BAD, TONE_NOTICE };

struct message {
    enum tone tone;
    char text[MESSAGE_WIDTH + 1];
};

/* Starts zeroed. The newest line is the last. */
struct messages {
    struct message shown[MESSAGE_LINES];
    int count;
};

/* Any byte that is not printable ASCII becomes a '?'. */
void messages_add(struct messages *messages, enum tone tone, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif
