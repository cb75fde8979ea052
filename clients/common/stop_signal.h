/* How a full-screen program stops: it notes the signal, gives the terminal back, and then dies. */
#ifndef CLIENTS_COMMON_STOP_SIGNAL_H
#define CLIENTS_COMMON_STOP_SIGNAL_H

#include <signal.h>

/* 0 until one comes. */
extern volatile sig_atomic_t stop_signal;

void stop_signal_catch(void);

/* Dies of it, if there was one, so that the shell sees an interruption and stops a loop that runs
 * this program. */
void stop_signal_obey(void);

#endif
