#include "server/session/kind.h"

const struct kind *const kinds[KIND_COUNT] = {
    [KIND_BATTLESHIP] = &battleship_kind,
    [KIND_ROBOTS] = &robots_kind,
};

enum game_kind kind_find(struct text name)
{
    enum game_kind kind = 0;
    while (kind < KIND_COUNT && !text_is(name, kinds[kind]->name))
        kind++;
    return kind;
}

const struct word state_words[] = {
    [STATE_PLACING] = WORD("placing"), [STATE_PLAYING] = WORD("playing"), [STATE_WON] = WORD("won"),
    [STATE_LOST] = WORD("lost"),       [STATE_DRAW] = WORD("draw"),
};

const char *const ending_words[] = {[ENDING_NONE] = "",
                                    [ENDING_SUNK] = "sunk",
                                    [ENDING_RESIGNED] = "resigned",
                                    [ENDING_TIMEOUT] = "timeout"};

void write_state(struct reply *reply, enum game_state state)
{
    reply_text(reply, "state", state_words[state].text);
}
