/* What a reply about a game is made from, and what each kind of game can show. A view changes
 * nothing but its reply. */
#ifndef SERVER_VIEWS_VIEW_H
#define SERVER_VIEWS_VIEW_H

#include "protocol/wire/words.h"
#include "server/games/table.h"

struct view {
    struct reply *reply;
    const struct table *table;
    const struct seat *seat; /* it shows only what this seat's player may know */
};

struct kind_view {
    const char *title;
    const char *rules;      /* lines for HELP */
    const char *to_compete; /* what NEW needs for a score, besides a name */

    /* The keys that follow game, id and state. */
    void (*write_new)(const struct view *view);
    void (*write_status)(const struct view *view);
    /* The OK of FIRE, without its ending. */
    void (*write_round)(const struct view *view);
    /* The rows of REVEAL and of HISTORY, with a picture or a table for people. */
    void (*reveal)(const struct view *view);
    uint64_t (*history)(const struct view *view); /* and how many rows it wrote */

    /* For people: how a game begins; how it stands; and how a round went. The last two end with
     * what to type next. */
    void (*welcome)(const struct view *view);
    void (*draw)(const struct view *view);
    void (*draw_round)(const struct view *view);
};

/* The options that gave the rules, as this player named them. */
static inline void write_spelled_rules(const struct view *view)
{
    struct spelling spelling = game_of(view->seat)->spellings[view->seat->side];
    if (spelling.keys != 0)
        buffer_add(&view->reply->out,
                   rules_text(record_rules(record_of(view->seat)), spelling).text);
}

static inline void write_state(const struct view *view)
{
    reply_text(view->reply, "state", state_words[seat_state(view->seat)].text);
}

#endif
