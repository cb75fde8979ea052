#include "protocol/base/flags.h"

#include "protocol/base/text.h"
#include "protocol/base/unix_address.h"

#include <err.h>
#include <inttypes.h>

uint64_t flag_number(const char *flag, const char *value, uint64_t least, uint64_t most)
{
    uint64_t number = 0;
    if (!text_to_number(text_of(value), &number) || number < least || number > most)
        errx(EXIT_USAGE, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", flag,
             least, most, text_quote(text_of(value)).text);
    return number;
}

const char *flag_socket_path(const char *flag, const char *value)
{
    struct sockaddr_un address;
    if (!unix_address_set(&address, value))
        errx(EXIT_USAGE, "%s takes a path of 1 to %d bytes, the most that a socket's can have",
             flag, UNIX_PATH_LIMIT);
    return value;
}
