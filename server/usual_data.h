/* The data file of a server that is given neither --data nor --no-data. */
#ifndef SERVER_USUAL_DATA_H
#define SERVER_USUAL_DATA_H

#include "server/net/loop.h"

/* A path of its own for each address, in the user's state folder; or NULL for --port 0,
 * which is for throwaway servers. It exits, after a message, if there is no such folder. */
const char *usual_data_path(const struct net_settings *net);

#endif
