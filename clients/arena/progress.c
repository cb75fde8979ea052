#include "clients/arena/progress.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BAR_WIDTH = 40 };

struct progress progress_start(void)
{
    return (struct progress){isatty(STDERR_FILENO) ? 0 : NEVER};
}

void progress_draw(struct progress *progress, int done, int total)
{
    if (progress->next_drawing == NEVER || clock_now() < progress->next_drawing)
        return;
    progress->next_drawing = clock_now() + SECOND / 10;
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '#', (size_t)(BAR_WIDTH * done / total));
    fprintf(stderr, "[%-*s] %d/%d games\r", BAR_WIDTH, bar, done, total);
}

void progress_erase(const struct progress *progress)
{
    if (progress->next_drawing != NEVER)
        fprintf(stderr, "%*s\r", 2 * BAR_WIDTH - 1, "");
}
