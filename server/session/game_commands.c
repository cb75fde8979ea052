/* The commands that every kind of game answers in the same way. */
#include "server/session/games.h"
#include "server/session/handlers.h"
#include "server/session/ledger.h"
#include "server/session/lobby.h"
#include "server/session/match.h"
#include "server/session/scores.h"

static void draw(struct session *session)
{
    if (session->reply.human)
        kind_of(session->game)->draw(session);
}

static void write_heading(struct reply *reply, const char *word, const struct game *game)
{
    reply_ok(reply, word);
    reply_text(reply, "game", kind_of(game)->name);
    reply_text(reply, "id", game->id.text);
    write_state(reply, game_state(game));
}

void announce_new_game(struct session *session)
{
    const struct game *game = session->game;
    kind_of(game)->welcome(&session->reply, game);
    draw(session);
    write_heading(&session->reply, "new", game);
    kind_of(game)->write_new(&session->reply, game);
    reply_end(&session->reply);
}

static struct game *create_game(struct session *session, enum game_kind kind,
                                const struct command_options *options, struct refusal *why)
{
    struct referee *referee = session->referee;
    struct game draft = {
        .kind = (uint8_t)kind, .player = options->player, .rng.seed = options->seed};
    bool has_seed = options->given & OPTION_SEED;
    draft.ranked = (options->given & OPTION_NAME) && !has_seed && !referee->settings.debug;
    if ((!has_seed && !games_draw_seed(referee, &draft, why)) ||
        !kinds[kind]->set_up(referee, &draft, options, why))
        return NULL;
    if (games_check_quota(session, why) && games_check_room(referee, !session->game, why))
        return games_create(referee, &draft, why);
    game_release_parts(&draft);
    return NULL;
}

bool on_new(struct session *session, const struct command *command, struct refusal *why)
{
    session->was_slow = true;
    enum game_kind kind = kind_find(command->word);
    if (kind == KIND_COUNT)
        return REFUSE(why, ERR_UNKNOWN_GAME,
                      "there is no game '%s'; type NEW battleship or NEW robots",
                      text_quote(command->word).text);
    if (command->options.given & OPTION_ROOM)
        return games_check_quota(session, why) && lobby_enter(session, &command->options, why);
    struct game *game = create_game(session, kind, &command->options, why);
    if (!game)
        return false;
    games_adopt(session, game);
    games_make_way(session->referee);
    announce_new_game(session);
    return true;
}

bool on_place(struct session *session, const struct command *command, struct refusal *why)
{
    return kind_of(session->game)->place(session, command, why);
}

bool on_fire(struct session *session, const struct command *command, struct refusal *why)
{
    struct game *game = session->game;
    if (!kind_of(game)->fire(session, command, why))
        return false;
    if (game->quota && state_is_over(game_state(game)))
        games_note_end(session->referee, game);
    if (game->ranked && scores_count(session->referee, game))
        ledger_note_record(session->referee, game);
    return true;
}

static bool tell_status(struct session *session, const char *word)
{
    draw(session);
    write_heading(&session->reply, word, session->game);
    kind_of(session->game)->write_status(&session->reply, session->game);
    if (session->game->seat)
        match_write_status(session);
    reply_end(&session->reply);
    return true;
}

bool on_status(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command, (void)why;
    return tell_status(session, "status");
}

bool on_resume(struct session *session, const struct command *command, struct refusal *why)
{
    struct game *game = games_find(session->referee, command->word);
    if (!game)
        return REFUSE(why, ERR_UNKNOWN_ID,
                      "no game has that id, or it has expired; give the id from the reply to NEW, "
                      "or start a NEW game");
    games_hold(session, game);
    return tell_status(session, "resumed");
}

bool on_resign(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command;
    struct game *game = session->game;
    if (!ledger_admit_change(session, why))
        return false;
    kind_of(game)->resign(session->referee, game);
    games_note_end(session->referee, game);
    reply_say(&session->reply, "You resigned. Type REVEAL to see what was hidden, or NEW %s.",
              kind_of(game)->name);
    reply_ok(&session->reply, "resigned");
    write_state(&session->reply, game_state(game));
    reply_end(&session->reply);
    return true;
}

bool give_up_score(struct session *session, struct refusal *why)
{
    if (session->game->ranked && !ledger_admit_change(session, why))
        return false;
    session->game->ranked = false;
    return true;
}

bool on_reveal(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command;
    const struct game *game = session->game;
    bool may_peek = session->referee->settings.debug && !game->seat;
    if (!state_is_over(game_state(game)) && !may_peek)
        return REFUSE(why, ERR_HIDDEN, "that is secret until the game is over; play on, or RESIGN");
    if (!state_is_over(game_state(game)) && !give_up_score(session, why))
        return false;
    kind_of(game)->reveal(session);
    reply_ok(&session->reply, "revealed");
    reply_number(&session->reply, "seed", game->rng.seed);
    reply_end(&session->reply);
    return true;
}
