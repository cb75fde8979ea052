/* The reply to STATS, laid out for people or in Prometheus's text format. */
#ifndef CLIENTS_STATS_METRICS_H
#define CLIENTS_STATS_METRICS_H

#include "protocol/base/base.h"

/* `rows` is the ROW lines, each with its newline, and `totals` is the OK line. What is not a number
 * or a plain name is left out, as is what this release does not know. */
void metrics_for_people(struct buffer *out, struct text rows, struct text totals);
void metrics_for_prometheus(struct buffer *out, struct text rows, struct text totals);

#endif
