/* Sequential probability ratio tests of "the first is no better" against "it is better by a given
 * amount", with at most 5% errors of each kind. Ask after every game; stop at the first verdict. */
#ifndef PROTOCOL_RATING_SPRT_H
#define PROTOCOL_RATING_SPRT_H

#include "protocol/rating/statistics.h"

enum sprt_verdict { SPRT_UNDECIDED, SPRT_BETTER, SPRT_NOT_BETTER };

struct sprt {
    enum sprt_verdict verdict;
    double llr;   /* the log of the likelihood ratio */
    double bound; /* the test stops when `llr` is this far from 0 */
};

/* `saved` has a value a game: the second's shots less the first's. `delta` is positive. */
struct sprt sprt_of_shots(struct sample saved, double delta);

/* `lead` has a value a game, or a series: the first's share of the points, less a half. `elo` is
 * positive. */
struct sprt sprt_of_points(struct sample lead, double elo);

#endif
