#include "protocol/wire/words.h"

const struct word kind_words[] = {
    [KIND_BATTLESHIP] = WORD("battleship"), [KIND_ROBOTS] = WORD("robots")};

const struct word state_words[] = {
    [STATE_PLACING] = WORD("placing"), [STATE_PLAYING] = WORD("playing"), [STATE_WON] = WORD("won"),
    [STATE_LOST] = WORD("lost"),       [STATE_DRAW] = WORD("draw"),
};

const struct word result_words[] = {[SHOT_NONE] = WORD("none"),
                                    [SHOT_MISS] = WORD("miss"),
                                    [SHOT_HIT] = WORD("hit"),
                                    [SHOT_SUNK] = WORD("sunk")};

const struct word ending_words[] = {[ENDING_NONE] = WORD(""),
                                    [ENDING_SUNK] = WORD("sunk"),
                                    [ENDING_RESIGNED] = WORD("resigned"),
                                    [ENDING_TIMEOUT] = WORD("timeout")};

const struct word outcome_words[] = {[ROBOT_NO_SHOT] = WORD(""),
                                     [ROBOT_MISS] = WORD("miss"),
                                     [ROBOT_JUMPED] = WORD("jumped"),
                                     [ROBOT_TERMINATED] = WORD("terminated"),
                                     [ROBOT_COLLIDED] = WORD("collided")};

int word_find(struct text text, const struct word *words, int count)
{
    int place = 0;
    while (place < count && !text_is(text, words[place].text))
        place++;
    return place;
}

const struct strategy *strategy_find(struct text name)
{
    for (int i = 0; i < STRATEGY_COUNT; i++) {
        if (text_is(name, strategies[i].name))
            return &strategies[i];
    }
    return NULL;
}
