#include "clients/common/stop_signal.h"

#include "protocol/base/base.h"

#include <stdio.h>

volatile sig_atomic_t stop_signal;

static void note_signal(int number)
{
    stop_signal = number;
}

void stop_signal_catch(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaction(numbers[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
}

void stop_signal_obey(void)
{
    int number = stop_signal;
    if (number == 0)
        return;
    fflush(stdout);
    signal(number, SIG_DFL);
    raise(number);
}
