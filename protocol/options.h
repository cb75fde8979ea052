/* The KEY=VALUE words that follow a command's arguments. */
#ifndef PROTOCOL_OPTIONS_H
#define PROTOCOL_OPTIONS_H

#include "protocol/command.h"

/* Consumes all of `rest`. Each option in `allowed` may come once; the rest are ERR_SYNTAX. */
bool options_parse(struct text *rest, unsigned allowed, struct command_options *options,
                   struct refusal *why);

#endif
