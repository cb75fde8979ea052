/* The key that LOGIN takes. */
#ifndef PROTOCOL_WIRE_KEY_H
#define PROTOCOL_WIRE_KEY_H

#include "protocol/base/base.h"

enum { KEY_LIMIT = 128 };

#define KEY_FORM "1 to 128 characters of printable ASCII, with no blank or '#'"

static inline bool key_is_well_formed(struct text key)
{
    for (size_t i = 0; i < key.length; i++) {
        if (!ascii_is_printable(key.start[i]) || key.start[i] == ' ' || key.start[i] == '#')
            return false;
    }
    return key.length > 0 && key.length <= KEY_LIMIT;
}

#endif
