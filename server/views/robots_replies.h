/* Robot World's OK and ROW lines. */
#ifndef SERVER_VIEWS_ROBOTS_REPLIES_H
#define SERVER_VIEWS_ROBOTS_REPLIES_H

#include "server/views/view.h"

extern const struct kind_view robots_view;

#endif
