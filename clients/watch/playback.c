#include "clients/watch/playback.h"

#define ROUND_TIME (200 * MILLISECOND)
#define RESULT_TIME (4 * SECOND)
#define STALL_TIME (5 * SECOND)

static const struct left_match *find_left(const struct playback *playback, uint64_t number)
{
    for (unsigned age = 1; age <= playback->left_count && age <= PLAYBACK_MEMORY; age++) {
        const struct left_match *left =
            &playback->left[(playback->left_count - age) % PLAYBACK_MEMORY];
        if (left->number == number)
            return left;
    }
    return NULL;
}

static void begin(struct playback *playback, uint64_t number, micros now)
{
    playback->number = number;
    playback->round = 0;
    playback->ended = false;
    playback->moved_at = now;
}

void playback_advance(struct playback *playback, const struct match_listing *match, micros now)
{
    if (match->number != playback->number)
        begin(playback, match->number, now);
    if (match->number == 0 || playback->ended || now - playback->moved_at < ROUND_TIME)
        return;
    if (playback->round < match->rounds)
        playback->round++;
    else if (match->over)
        playback->ended = true;
    else
        return;
    playback->moved_at = now;
}

bool playback_wants_another(const struct playback *playback, micros now)
{
    return playback->number == 0 || playback->skipping ||
           now - playback->moved_at >= (playback->ended ? RESULT_TIME : STALL_TIME);
}

/* A match that was left as stalled is worth showing again once it has moved. */
static const struct match_listing *first_unseen(const struct playback *playback,
                                                const struct feed_matches *matches)
{
    for (int i = 0; i < matches->count; i++) {
        const struct match_listing *match = &matches->rows[i];
        const struct left_match *left = find_left(playback, match->number);
        if (match->number != playback->number &&
            (!left || (!left->done && (match->over || match->rounds > left->round))))
            return match;
    }
    return NULL;
}

bool playback_move_on(struct playback *playback, struct league_news *news, micros now)
{
    if (news->requested != 0 || !playback_wants_another(playback, now))
        return false;
    bool done = playback->ended || playback->skipping;
    playback->skipping = false;
    const struct match_listing *next = first_unseen(playback, &news->running);
    if (!next)
        next = first_unseen(playback, &news->latest);
    if (!next)
        return false;
    playback->left[playback->left_count++ % PLAYBACK_MEMORY] =
        (struct left_match){playback->number, playback->round, done};
    watched_match_start(&news->match, *next, &news->standings.rules);
    begin(playback, next->number, now);
    return true;
}

void playback_forget(struct playback *playback)
{
    playback->left_count = 0;
}
