/* One bot's games, one after another, through as many of its processes as that takes. */
#ifndef CLIENTS_CONNECT_SERIES_H
#define CLIENTS_CONNECT_SERIES_H

#include "clients/connect/attached_bot.h"
#include "clients/connect/bot_game.h"
#include "clients/connect/results_so_far.h"

/* The caller sets the first three and the bot's command, and opens the uplink. */
struct series {
    struct name league;        /* empty: the bot's own NEW is passed on */
    uint64_t wanted;           /* how many games; 0 for no end */
    struct rule_options rules; /* for every NEW; with no spelling, the league's or the bot's own */
    struct attached_bot bot;
    struct uplink uplink;
    struct remote_game remote;
    struct bot_game game;
    struct results_so_far results;
    struct rule_options league_rules; /* as far as they are known */
    bool is_counted;                  /* the remote game is among the results */
    bool is_closed;                   /* the league is */
    bool has_played;                  /* this process of the bot has finished a game */
    int failures;                     /* since the bot last finished a game */
    int failures_in_game;
};

/* Returns the exit code, or exits with it. The bot may still be running then. */
int series_play(struct series *series);

#endif
