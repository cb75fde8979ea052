/* A run from its set-up to its results, for `gridfire arena` and for the users of arena.h. */
#include "clients/arena/internal.h"
#include "clients/common/connection.h"
#include "clients/os/process.h"

#include <err.h>
#include <signal.h>
#include <stdlib.h>

/* ---- The steps of a run ---- */

struct arena *arena_new(void)
{
    process_hide_memory(); /* or a bot could read the seeds in this process's memory */
    json_exit_without_memory();
    struct arena *arena = calloc(1, sizeof *arena);
    if (!arena)
        err(EXIT_USAGE, "cannot hold the arena");
    arena->run.tournament = &arena->tournament;
    return arena;
}

bool arena_start(struct arena *arena)
{
    arena->tournament.room_key = seed_draw();
    tournament_schedule(&arena->tournament);
    setenv(GAME_VARIABLE, tournament_game(&arena->tournament), true);
    return arena_referee_start(&arena->run.referee, &arena->options.address);
}

void arena_open_log(struct arena *arena)
{
    const char *path = arena->options.settings.log;
    if (path && !game_log_open(&arena->log, path))
        errx(EXIT_USAGE, "cannot use %s as the log: %s", path, arena->log.problem);
}

void arena_prepare_bots(struct arena *arena)
{
    const struct arena_options *options = &arena->options;
    const char *log = options->settings.log;
    char old_log[PATH_MAX + sizeof OLD_LOG_SUFFIX];
    snprintf(old_log, sizeof old_log, "%s" OLD_LOG_SUFFIX, log ? log : "");
    enum { OWN_PATHS = 6 };
    const char *paths[OWN_PATHS + MOST_HIDDEN_PATHS] = {
        log,          log ? old_log : NULL, options->roster,
        options->csv, options->html,        options->settings.stderr_folder};
    memcpy(paths + OWN_PATHS, options->settings.hidden, sizeof options->settings.hidden);
    struct lineup *lineup = &arena->run.lineup;
    lineup->stderr_folder = options->again ? NULL : options->settings.stderr_folder;
    lineup->keeps_evidence = !options->again && (log || arena->log.keeps_highlights);
    lineup_prepare(lineup, &arena->tournament, paths, COUNT_OF(paths));
}

static void go_on_from_log(struct arena *arena)
{
    const char *path = arena->options.settings.log;
    struct tournament *tournament = &arena->tournament;
    for (int i = 0; path && i < tournament->bot_count; i++)
        tournament->bots[i].program = lineup_fingerprint(&arena->run.lineup, i);
    struct seeds seeds = seeds_plan(tournament);
    bool usable = !path || game_log_resume(&arena->log, path, tournament, &seeds);
    seeds_deal(&seeds, tournament);
    if (!usable)
        errx(EXIT_USAGE, "cannot use %s as the log: %s", path, arena->log.problem);
    if (tournament->seeds_known)
        warnx("the log's seeds come from a --seed, and are no secret; to grade, start a new log");
    if (path && tournament->one_by_one && !tournament->limits.sandbox && !tournament->seeded)
        warnx("without the sandbox, a bot could read its seeds in the log of those before it");
    lineup_clear_old_errors(&arena->run.lineup, tournament);
}

/* Bots that play one by one have no games in common until the last has played. */
int arena_play_games(struct arena *arena)
{
    struct tournament *tournament = &arena->tournament;
    go_on_from_log(arena);
    int ending = run_tournament(&arena->run, &arena->log);
    tournament->interrupted = tournament->settled < tournament->fixture_count;
    if (ending != RUN_BROKEN && !(tournament->one_by_one && tournament->interrupted))
        arena->results = results_of(tournament);
    return ending;
}

/* It dies by the signal itself, so that a shell's loop stops too. */
void arena_conclude(struct arena *arena, int ending)
{
    const char *log = arena->options.settings.log;
    if (log)
        lineup_tell_of_changes(&arena->run.lineup, &arena->tournament);
    if (ending == RUN_COMPLETE)
        return;
    warnx("interrupted after %d of %d games%s", arena->tournament.settled,
          arena->tournament.fixture_count, log ? "; the same command goes on from there" : "");
    signal(ending, SIG_DFL);
    raise(ending);
}

void arena_free(struct arena *arena)
{
    arena_referee_stop(&arena->run.referee);
    game_log_close(&arena->log);
    lineup_free(&arena->run.lineup);
    roster_free(&arena->tournament);
    tournament_free(&arena->tournament);
    free(arena->results);
    free(arena);
}

/* ---- For another subcommand ---- */

struct arena *arena_play(const struct arena_settings *settings, const struct arena_entry *entries,
                         int count)
{
    struct arena *arena = arena_new();
    arena->options.settings = *settings;
    arena->log.keeps_highlights = arena->run.lineup.drops_errors = true;
    arena_options_of_entries(&arena->tournament, settings, entries, count);
    if (!arena_start(arena))
        exit(EXIT_NO_SERVER);
    arena_open_log(arena);
    arena_prepare_bots(arena);
    int ending = arena_play_games(arena);
    if (ending == RUN_BROKEN)
        exit(EXIT_NO_SERVER);
    arena_conclude(arena, ending);
    return arena;
}

static struct arena_failure failure_of(const struct failure_tally *tally, enum failure_kind kind)
{
    const json_t *evidence = json_object_get(tally->first, "evidence");
    return (struct arena_failure){
        .kind = failure_kind_name(kind),
        .count = tally->count,
        .number = (int)json_number_value(json_object_get(tally->first, "number")),
        .game = tally->first,
        .reason = json_get_words(tally->first, "failure"),
        .lines = json_get_words(evidence, "lines"),
        .errors = json_get_words(evidence, "stderr")};
}

struct arena_result arena_result(const struct arena *arena, int bot)
{
    const struct bot_standing *standing = &arena->results->bots[bot];
    struct arena_result result = {.rank = standing->rank,
                                  .started = arena->tournament.bots[bot].started,
                                  .games = arena->tournament.games,
                                  .finished = standing->finished,
                                  .failed = standing->failed,
                                  .forfeited = standing->forfeited,
                                  .worst_finish = tournament_worst_finish(&arena->tournament),
                                  .score = sample_mean(standing->score),
                                  .margin = sample_margin(standing->score),
                                  .remark = results_remark(arena->results, bot),
                                  .best = arena->log.best[bot].line,
                                  .worst = arena->log.worst[bot].line};
    for (enum failure_kind kind = 0; kind < FAILURE_KIND_COUNT; kind++) {
        const struct failure_tally *tally = &arena->log.failures[bot][kind];
        if (tally->count > 0)
            result.failures[result.failure_count++] = failure_of(tally, kind);
    }
    return result;
}

int arena_bot_at(const struct arena *arena, int place)
{
    return arena->results->best_first[place];
}

void arena_add_sheet_heading(struct buffer *out, const struct arena *arena)
{
    report_csv_heading(out, &arena->tournament);
}

void arena_add_sheet_cells(struct buffer *out, const struct arena *arena, int bot)
{
    report_csv_cells(out, arena->results, bot);
}
