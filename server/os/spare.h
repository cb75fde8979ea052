/* A descriptor held in reserve, to be given up for a moment when the process has no other. */
#ifndef SERVER_OS_SPARE_H
#define SERVER_OS_SPARE_H

#include <stdbool.h>

/* Starts zeroed, holding nothing. */
struct spare {
    int descriptor;
    bool held;
};

/* Takes a descriptor, unless one is held already or there is none to be had. */
void spare_hold(struct spare *spare);

void spare_release(struct spare *spare);

/* After a failed call: releases the descriptor if errno says that it is worth trying again. */
bool spare_rescues(struct spare *spare);

#endif
