#include "clients/arena/recorder.h"

#include "clients/arena/log_line.h"

/* The quickest win is the best game. The worst is the slowest, or in a duel the quickest loss. */
static int merit_of(const struct side_result *side)
{
    int margin = COMMANDS_PER_GAME - side->shots;
    return side->result == RESULT_WON ? margin : side->result == RESULT_LOST ? -margin : 0;
}

static void keep(struct highlight *highlight, const struct tournament *tournament,
                 const struct fixture *fixture, int merit)
{
    json_decref(highlight->line);
    *highlight = (struct highlight){log_line_of(tournament, fixture), merit};
}

/* Only of games that were played to their end. */
static void note_highlights(struct game_recorder *recorder, const struct tournament *tournament,
                            const struct fixture *fixture)
{
    if (fixture->sides[0].failure || fixture->sides[1].failure)
        return;
    for (int i = 0; i < tournament_sides(tournament); i++) {
        struct highlight *best = &recorder->best[fixture->sides[i].bot];
        struct highlight *worst = &recorder->worst[fixture->sides[i].bot];
        int merit = merit_of(&fixture->sides[i]);
        if (!best->line || merit > best->merit)
            keep(best, tournament, fixture, merit);
        if (!worst->line || merit < worst->merit)
            keep(worst, tournament, fixture, merit);
    }
}

/* A bot that started in an earlier run may since have lost its interpreter, or a file. */
static bool is_to_be_logged(const struct tournament *tournament, const struct fixture *fixture)
{
    return !fixture->logged && tournament->bots[fixture->sides[0].bot].started_now &&
           tournament->bots[fixture->sides[1].bot].started_now;
}

static bool record_next(struct game_recorder *recorder, struct tournament *tournament)
{
    struct fixture *fixture = &tournament->fixtures[recorder->recorded++];
    if (fixture->state != FIXTURE_COUNTED)
        return true;
    bool stands = tournament_all_started(tournament, fixture);
    if (stands && recorder->keeps_highlights && fixture->number <= tournament_played(tournament))
        note_highlights(recorder, tournament, fixture);
    bool written =
        !is_to_be_logged(tournament, fixture) || game_log_add(&recorder->log, tournament, fixture);
    buffer_free(&fixture->sides[0].moves);
    buffer_free(&fixture->sides[1].moves);
    return written;
}

static bool may_yet_start(const struct bot *bot)
{
    return !bot->started_now && !bot->dropped && bot->false_starts < FALSE_STARTS_TO_DROP;
}

static bool must_wait(const struct tournament *tournament, const struct fixture *fixture)
{
    if (fixture->number > tournament_played(tournament))
        return true;
    return !fixture->logged && (may_yet_start(&tournament->bots[fixture->sides[0].bot]) ||
                                may_yet_start(&tournament->bots[fixture->sides[1].bot]));
}

bool game_recorder_catch_up(struct game_recorder *recorder, struct tournament *tournament)
{
    while (recorder->recorded < tournament->settled &&
           !must_wait(tournament, &tournament->fixtures[recorder->recorded])) {
        if (!record_next(recorder, tournament))
            return false;
    }
    return true;
}

bool game_recorder_finish(struct game_recorder *recorder, struct tournament *tournament)
{
    int whole_series =
        tournament->settled - tournament->settled % tournament_series_length(tournament);
    while (recorder->recorded < whole_series) {
        if (!record_next(recorder, tournament))
            return false;
    }
    return true;
}

void game_recorder_close(struct game_recorder *recorder)
{
    game_log_close(&recorder->log);
    for (int i = 0; i < BOT_LIMIT; i++) {
        json_decref(recorder->best[i].line);
        json_decref(recorder->worst[i].line);
    }
}
