/* What gridfired --check --draw shows of a config file. */
#ifndef SERVER_DRAWING_H
#define SERVER_DRAWING_H

#include "protocol/config/config.h"

/* Prints the fleet and the order of the shots, or the robots and their jumps, with a sentence for
 * what no picture can show. */
void draw_config(const struct config *config);

#endif
