/* A report as one web page, which needs no other file and no network. The page's script draws it
 * from the JSON; the types at the top of page/report.js say which keys it reads. */
#ifndef CLIENTS_COMMON_PAGE_H
#define CLIENTS_COMMON_PAGE_H

#include "clients/common/json.h"

/* Adds the page for an arena's report or a league's standings, and takes the reference. */
void page_add(struct buffer *out, json_t *report);

#endif
