/* REVIEW. It is worked out a few shots at a time, between the other clients' turns. */
#ifndef SERVER_COMMANDS_REVIEWING_H
#define SERVER_COMMANDS_REVIEWING_H

#include "server/commands/session.h"

handler on_review;

#endif
