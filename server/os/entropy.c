#include "server/os/entropy.h"

#include <string.h>
#include <sys/random.h> /* where macOS has getentropy */
#include <unistd.h>

bool entropy_take(struct entropy *entropy, void *bytes, size_t count)
{
    if (entropy->left < count) {
        if (getentropy(entropy->pool, sizeof entropy->pool) != 0)
            return false;
        entropy->left = sizeof entropy->pool;
    }
    entropy->left -= count;
    memcpy(bytes, entropy->pool + entropy->left, count);
    return true;
}
