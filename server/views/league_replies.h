/* LEAGUES, STANDINGS and MATCHES. People get a table in place of the rows. */
#ifndef SERVER_VIEWS_LEAGUE_REPLIES_H
#define SERVER_VIEWS_LEAGUE_REPLIES_H

#include "protocol/wire/reply.h"
#include "server/games/standings.h"
#include "server/store/store.h"

void reply_leagues(struct reply *reply, const struct leagues *leagues);

/* `league` and `standings` are NULL if nobody has played under that name. */
void reply_standings(struct reply *reply, const struct name *name, const struct league *league,
                     const struct standings *standings);

/* `has_more` says that older ones follow these. */
void reply_matches(struct reply *reply, const struct name *league,
                   const struct match_summary *matches, int count, bool has_more);

/* The keys `state` to `reason`. */
void write_match_summary(struct reply *reply, const struct match_summary *match);

/* As "ann beat bob in 44 rounds", for people. */
void add_match_sentence(struct buffer *out, const struct match_summary *match);

#endif
