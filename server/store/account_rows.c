/* The running games of each account, in the order in which it last played them.
 *
 * Only a player who has logged in can hold a seat whose name has an owner. So a seat is noted when
 * its holder plays it, and a game from before the name had an owner is never noted. */
#include "server/store/internal.h"

/* A change to the table `played` that waits for the commit. */
struct played {
    struct name account; /* It is empty if the game has ended. */
    struct game_id id;
};

static sqlite3_stmt *list_latest_first(struct store *store, const struct name *account)
{
    sqlite3_stmt *query = sql_statement(
        store, SQL_LIST_PLAYED, "SELECT id FROM played WHERE account = ? ORDER BY number DESC");
    sql_bind_text(query, 1, account->text);
    return query;
}

/* Most moves are in the game that is the latest already, and write nothing. Asking that first is
 * quicker than a statement that may write. */
static bool write_note(struct store *store, const struct played *note)
{
    if (note->account.text[0] == '\0')
        return stored_games_forget_played(store, &note->id);
    sqlite3_stmt *query = list_latest_first(store, &note->account);
    int status = sqlite3_step(query);
    bool is_latest =
        status == SQLITE_ROW && texts_equal(sql_column(query, 0), text_of(note->id.text));
    if (!sql_finish(store, query, status))
        return false;
    if (is_latest)
        return true;
    sqlite3_stmt *change =
        sql_statement(store, SQL_ADD_PLAYED, "REPLACE INTO played (account, id) VALUES (?, ?)");
    sql_bind_text(change, 1, note->account.text);
    sql_bind_text(change, 2, note->id.text);
    return sql_run(store, change);
}

static const struct played *note_at(const struct saver *saver, size_t index)
{
    return (const struct played *)(const void *)saver->played.bytes + index;
}

static size_t note_count(const struct saver *saver)
{
    return saver->played.length / sizeof(struct played);
}

bool account_rows_write(const struct saver *saver)
{
    for (size_t i = 0; i < note_count(saver); i++) {
        if (!write_note(saver->store, note_at(saver, i)))
            return false;
    }
    return true;
}

/* While commits fail, nothing empties the queue, so nothing is added to it. */
void saver_note_played(struct saver *saver, const struct seat *seat)
{
    if (saver->is_failing || !accounts_find(saver->unloaded.accounts, &seat->name))
        return;
    struct played note = {.id = seat->id};
    if (seat->holder && !record_is_over(record_of(seat)))
        note.account = seat->name;
    if (saver->settings.path)
        buffer_append(&saver->played, (const char *)&note, sizeof note);
    else if (!write_note(saver->store, &note))
        log_throttled(LEVEL_ERROR, "cannot note whose a game is: %s", saver->store->problem);
}

static void hear(struct listener *listener, const struct event *event)
{
    struct saver *saver = OWNER_OF(listener, struct saver, played_listener);
    bool is_move = event->kind == EVENT_PLACED || event->kind == EVENT_FIRED;
    for (int side = 0; side < game_seat_count(event->game); side++) {
        const struct seat *seat = &event->game->seats[side];
        if (!is_move || seat->holder == event->player)
            saver_note_played(saver, seat);
    }
}

void saver_follow_accounts(struct saver *saver)
{
    saver->played_listener = (struct listener){
        .hear = hear,
        .kinds = EVENT_BIT(EVENT_STARTED) | EVENT_BIT(EVENT_PLACED) | EVENT_BIT(EVENT_FIRED) |
                 EVENT_BIT(EVENT_ENDED) | EVENT_BIT(EVENT_RETIRED)};
    table_listen(saver->table, &saver->played_listener);
}

/* Copies the id to `latest` if its game still runs. It is false if the file cannot be read. */
static bool take_if_running(struct saver *saver, const struct game_id *id, struct game_id *latest)
{
    const struct seat *seat = table_find(saver->table, id);
    if (seat && !record_is_over(record_of(seat)))
        *latest = *id;
    if (!saver->settings.path || table_find_any(saver->table, id))
        return true;
    struct stored_game found;
    if (!stored_games_find_unloaded(saver->store, id, 0, &found))
        return false;
    if (!found.game)
        return true;
    if (!record_is_over(&found.game->record) && !unloaded_has_expired(&saver->unloaded, &found))
        *latest = *id;
    game_release(found.game);
    return true;
}

bool saver_find_latest(struct saver *saver, const struct name *account, struct game_id *latest)
{
    bool fine = true;
    *latest = (struct game_id){{0}};
    for (size_t i = note_count(saver); fine && latest->text[0] == '\0' && i-- > 0;) {
        if (names_match(&note_at(saver, i)->account, account))
            fine = take_if_running(saver, &note_at(saver, i)->id, latest);
    }
    sqlite3_stmt *query = list_latest_first(saver->store, account);
    int status = SQLITE_DONE;
    while (fine && latest->text[0] == '\0' && (status = sqlite3_step(query)) == SQLITE_ROW) {
        struct game_id id;
        fine = !game_id_parse(sql_column(query, 0), &id) || take_if_running(saver, &id, latest);
    }
    return sql_finish(saver->store, query, status) && fine;
}
