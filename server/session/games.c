#include "server/session/games.h"

#include "server/session/kind.h"
#include "server/session/ledger.h"
#include "server/session/match.h"

#include <stdlib.h>

enum { EXPIRIES_AT_A_TIME = 256 };

void games_open(struct referee *referee)
{
    list_init(&referee->games.unfinished);
    list_init(&referee->games.finished);
}

void games_close(struct referee *referee)
{
    game_index_free(&referee->games.index);
}

static void detach(struct game *game)
{
    if (game->holder)
        game->holder->game = NULL;
    game->holder = NULL;
    list_remove(&game->in_queue);
}

void games_forget(struct referee *referee, struct game *game, enum ending ending)
{
    if (game->seat && game->seat->rival)
        match_concede(referee, game, ending);
    quota_give_back(&game->quota, RESOURCE_GAMES);
    detach(game);
    game_index_remove(&referee->games.index, game);
    ledger_bury(referee, game);
}

/* Every game gets the same time to live, so a queue is in order of expiry. */
static struct game *oldest(const struct list *queue)
{
    struct list *first = list_first(queue);
    return first ? OWNER_OF(first, struct game, in_queue) : NULL;
}

static void begin_aging(struct referee *referee, struct game *game)
{
    struct game_table *table = &referee->games;
    game->expires_at = referee_play_time(referee) + referee->settings.game_ttl;
    list_append(state_is_over(game_state(game)) ? &table->finished : &table->unfinished,
                &game->in_queue);
}

void games_let_go(struct session *session)
{
    struct game *game = session->game;
    if (!game)
        return;
    detach(game);
    begin_aging(session->referee, game);
}

void games_note_end(struct referee *referee, struct game *game)
{
    quota_give_back(&game->quota, RESOURCE_GAMES);
    if (!game->holder)
        begin_aging(referee, game);
}

static void turn_out(struct session *holder)
{
    struct refusal why;
    refusal_set(&why, ERR_NO_GAME, "another connection has taken this game; RESUME takes it back");
    holder->awaits_round = false;
    reply_error(&holder->reply, &why);
    session_wake(holder);
}

void games_hold(struct session *session, struct game *game)
{
    games_let_go(session);
    if (game->holder && game->holder->awaits_round)
        turn_out(game->holder);
    detach(game);
    game->holder = session;
    session->game = game;
}

static bool draw_id(struct referee *referee, struct game_id *id)
{
    static const char alphabet[] = "0123456789abcdefghjkmnpqrstvwxyz"; /* no i, l, o or u */
    unsigned char bytes[ID_LENGTH];
    if (!entropy_take(&referee->entropy, bytes, sizeof bytes))
        return false;
    for (int i = 0; i < ID_LENGTH; i++)
        id->text[i] = alphabet[bytes[i] % (sizeof alphabet - 1)];
    id->text[ID_LENGTH] = '\0';
    return true;
}

bool games_draw_seed(struct referee *referee, struct game *draft, struct refusal *why)
{
    return entropy_take(&referee->entropy, &draft->rng.seed, sizeof draft->rng.seed) ||
           REFUSE(why, ERR_BUSY, "the system gives no random numbers; try again later");
}

bool games_check_room(const struct referee *referee, int extra, struct refusal *why)
{
    const struct list *finished = &referee->games.finished;
    const struct list *candidate = finished->next;
    for (int i = 0; i < extra; i++) {
        if (referee->games.index.count + (size_t)i < referee->settings.max_games)
            continue;
        if (candidate == finished)
            return REFUSE(why, ERR_BUSY,
                          "the server has as many games as it allows; RESUME one of yours, or try "
                          "again later");
        candidate = candidate->next;
    }
    return ledger_check(referee, why);
}

bool games_replaces_own(const struct session *session)
{
    return session->game && session->game->quota == session->quota;
}

bool games_check_quota(const struct session *session, struct refusal *why)
{
    return quota_allows(session->quota, RESOURCE_GAMES, !games_replaces_own(session)) ||
           REFUSE(why, ERR_BUSY,
                  "your address has as many running games as this server allows one address (%u); "
                  "RESUME and finish one, or try again when one has expired",
                  session->referee->quotas.limits[RESOURCE_GAMES]);
}

static struct game *add_copy(struct referee *referee, struct game *draft, int64_t number)
{
    bool durable = ledger_is_durable(referee);
    struct game *game = malloc(sizeof *game + (durable ? sizeof *game->filing : 0));
    if (game)
        *game = *draft;
    if (!game || !game_index_add(&referee->games.index, game)) {
        free(game);
        game_release_parts(draft);
        return NULL;
    }
    list_init(&game->in_queue);
    if (durable) {
        *game->filing = (struct filing){.number = number};
        list_init(&game->filing->in_unsaved);
    }
    referee->ledger.last_number = number;
    return game;
}

struct game *games_create(struct referee *referee, struct game *draft, struct refusal *why)
{
    struct game *game = NULL;
    if (draw_id(referee, &draft->id))
        game = add_copy(referee, draft, referee->ledger.last_number + 1);
    else
        game_release_parts(draft);
    if (game)
        ledger_note_change(referee, game);
    else
        refusal_set(why, ERR_BUSY, SHORT_OF_MEMORY);
    return game;
}

struct game *games_restore(struct referee *referee, struct game *draft, int64_t number)
{
    struct game *game = add_copy(referee, draft, number);
    if (game)
        begin_aging(referee, game);
    return game;
}

void games_adopt(struct session *session, struct game *game)
{
    if (session->game)
        games_forget(session->referee, session->game, ENDING_RESIGNED);
    game->quota = quota_take(session->quota, RESOURCE_GAMES);
    games_hold(session, game);
}

void games_make_way(struct referee *referee)
{
    struct game *finished = oldest(&referee->games.finished);
    if (finished && referee->games.index.count > referee->settings.max_games)
        games_forget(referee, finished, ENDING_NONE);
}

struct game *games_find_any(const struct referee *referee, struct text id)
{
    if (id.length != ID_LENGTH)
        return NULL;
    struct game_id key = {{0}};
    for (int i = 0; i < ID_LENGTH; i++)
        key.text[i] = ascii_lower(id.start[i]);
    return game_index_find(&referee->games.index, &key);
}

static bool is_alive(const struct referee *referee, const struct game *game)
{
    return game->holder || game->expires_at > referee_play_time(referee);
}

struct game *games_find(const struct referee *referee, struct text id)
{
    struct game *game = games_find_any(referee, id);
    return game && is_alive(referee, game) ? game : NULL;
}

static struct game *next_to_expire(const struct referee *referee)
{
    struct game *unfinished = oldest(&referee->games.unfinished);
    struct game *finished = oldest(&referee->games.finished);
    return !finished || (unfinished && unfinished->expires_at < finished->expires_at) ? unfinished
                                                                                      : finished;
}

micros games_next_expiry(const struct referee *referee)
{
    const struct game *game = next_to_expire(referee);
    return game ? game->expires_at : NEVER;
}

static void expire(struct referee *referee, struct game *game)
{
    /* Two sides that expire together, as after a restart, are both absent. */
    struct game *rival = game->seat ? game->seat->rival : NULL;
    if (rival && !is_alive(referee, rival)) {
        match_time_out(referee, game);
        games_forget(referee, rival, ENDING_NONE);
    }
    games_forget(referee, game, ENDING_TIMEOUT);
}

void games_expire(struct referee *referee)
{
    micros now = referee_play_time(referee);
    for (int i = 0; i < EXPIRIES_AT_A_TIME && games_next_expiry(referee) <= now; i++)
        expire(referee, next_to_expire(referee));
}
