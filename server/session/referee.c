#include "server/session/referee.h"

#include "server/session/game_row.h"
#include "server/session/games.h"
#include "server/session/ledger.h"
#include "server/session/lobby.h"
#include "server/session/match.h"

bool referee_open(struct referee *referee, const struct referee_settings *settings, micros now)
{
    memset(referee, 0, offsetof(struct referee, opponents));
    referee->settings = *settings;
    referee->started_at = now;
    referee->now = now;
    referee->paused_at = NEVER;
    memcpy(referee->quotas.limits, settings->per_address, sizeof settings->per_address);
    games_open(referee);
    lobby_open(&referee->lobby);
    for (size_t i = 0; i < COUNT_OF(referee->clocks); i++)
        list_init(&referee->clocks[i]);
    opponents_open(&referee->opponents, settings->config_path, settings->opponents_folder);
    ledger_open(referee);
    referee->store = store_open(settings->data_path, settings->sync);
    return referee->store && (!ledger_is_durable(referee) || games_restore_all(referee));
}

void referee_close(struct referee *referee)
{
    opponents_close(&referee->opponents);
    ledger_close(referee);
    games_close(referee);
    store_close(referee->store);
}

/* Brings the pause into line with its causes. */
static void update_pause(struct referee *referee)
{
    if (referee->stopping || referee->ledger.retry_at != NEVER) {
        referee->paused_at = earlier(referee->paused_at, referee->now);
    } else if (referee->paused_at != NEVER) {
        referee->paused_for += referee->now - referee->paused_at;
        referee->paused_at = NEVER;
    }
}

void referee_begin_stopping(struct referee *referee)
{
    referee->stopping = true;
    update_pause(referee);
}

bool referee_commit(struct referee *referee)
{
    bool stored = ledger_commit(referee);
    update_pause(referee);
    return stored;
}

micros referee_deadline(const struct referee *referee)
{
    micros play = earlier(games_next_expiry(referee), matches_deadline(referee));
    bool runs = play != NEVER && referee->paused_at == NEVER;
    return earlier(runs ? play + referee->paused_for : NEVER,
                   earlier(referee->ledger.check_at, lobby_deadline(referee)));
}

void referee_tick(struct referee *referee)
{
    if (ledger_is_due_a_check(referee))
        referee_commit(referee);
    lobby_tick(referee);
    if (referee->paused_at != NEVER)
        return;
    matches_tick(referee);
    games_expire(referee);
}
