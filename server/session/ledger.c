#include "server/session/ledger.h"

#include "server/os/log.h"
#include "server/session/game_row.h"
#include "server/session/scores.h"

#define RETRY_INTERVAL (SECOND / 4)
#define CHECK_INTERVAL SECOND

void ledger_open(struct referee *referee)
{
    list_init(&referee->ledger.unsaved);
    referee->ledger.retry_at = NEVER;
    referee->ledger.check_at = ledger_is_durable(referee) ? referee->now + CHECK_INTERVAL : NEVER;
}

static struct game *game_of(struct list *node)
{
    return OWNER_OF(OWNER_OF(node, struct filing, in_unsaved), struct game, filing);
}

static void clear_unsaved(struct ledger *ledger)
{
    for (struct list *first; (first = list_first(&ledger->unsaved));) {
        struct game *game = game_of(first);
        list_remove(first);
        if (game->filing->forgotten)
            game_free(game);
    }
    ledger->has_records = false;
}

void ledger_close(struct referee *referee)
{
    if (referee->ledger.retry_at != NEVER && !list_is_empty(&referee->ledger.unsaved))
        log_line("the last changes could not be stored; none of them was answered");
    clear_unsaved(&referee->ledger);
}

bool ledger_check(const struct referee *referee, struct refusal *why)
{
    return referee->ledger.retry_at == NEVER ||
           REFUSE(why, ERR_STORAGE,
                  "the server cannot save games just now, so nothing can change; try again soon");
}

void ledger_note_change(struct referee *referee, struct game *game)
{
    if (ledger_is_durable(referee))
        list_append(&referee->ledger.unsaved, &game->filing->in_unsaved);
}

void ledger_note_record(struct referee *referee, struct game *game)
{
    if (ledger_is_durable(referee)) {
        ledger_note_change(referee, game);
        game->filing->owes_record = true;
        referee->ledger.has_records = true;
    } else if (!scores_store_record(referee->store, game)) {
        log_throttled("lost a score or a result: %s", store_problem(referee->store));
    }
}

void ledger_bury(struct referee *referee, struct game *game)
{
    if (!ledger_is_durable(referee)) {
        game_free(game);
        return;
    }
    game->filing->forgotten = true;
    if (list_is_empty(&game->filing->in_unsaved)) /* else its record keeps its turn */
        ledger_note_change(referee, game);
}

static bool write_game(struct store *store, const struct game *game)
{
    if (game->filing->owes_record && !scores_store_record(store, game))
        return false;
    if (game->filing->forgotten)
        return store_delete_game(store, game->filing->number);
    struct game_row row = game_row_of(game);
    return store_save_game(store, &row);
}

static bool write_all(struct referee *referee)
{
    struct list *unsaved = &referee->ledger.unsaved;
    bool written = store_begin(referee->store);
    for (struct list *node = unsaved->next; written && node != unsaved; node = node->next)
        written = write_game(referee->store, game_of(node));
    if (!store_end(referee->store, written))
        return false;
    /* If the commit is not confirmed, the games are written again. Their records must not be. */
    for (struct list *node = unsaved->next; node != unsaved; node = node->next)
        game_of(node)->filing->owes_record = false;
    return true;
}

static void note_failure(struct referee *referee)
{
    struct ledger *ledger = &referee->ledger;
    ledger->retry_at = referee->now + RETRY_INTERVAL;
    ledger->check_at = ledger->retry_at;
    log_throttled("cannot write to %s, and will keep trying: %s", referee->settings.data_path,
                  store_problem(referee->store));
}

static void note_recovery(struct referee *referee)
{
    log_line("writing to %s works again", referee->settings.data_path);
    referee->ledger.retry_at = NEVER;
}

bool ledger_commit(struct referee *referee)
{
    struct ledger *ledger = &referee->ledger;
    bool failing = ledger->retry_at != NEVER;
    bool all_stored = list_is_empty(&ledger->unsaved);
    if ((failing || all_stored) && referee->now < ledger->check_at)
        return all_stored;
    if (!(all_stored || write_all(referee)) || !store_confirm(referee->store, referee->now)) {
        note_failure(referee);
        return all_stored;
    }
    ledger->check_at = referee->now + CHECK_INTERVAL;
    if (failing)
        note_recovery(referee);
    clear_unsaved(ledger);
    return true;
}

bool ledger_is_due_a_check(const struct referee *referee)
{
    const struct ledger *ledger = &referee->ledger;
    return referee->now >= ledger->check_at &&
           (ledger->retry_at == NEVER || list_is_empty(&ledger->unsaved));
}

void ledger_commit_records(struct referee *referee)
{
    if (referee->ledger.has_records)
        referee_commit(referee);
}
