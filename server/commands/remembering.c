#include "server/commands/remembering.h"

#include "server/commands/login_names.h"
#include "server/opponents/beliefs.h"
#include "server/store/habit_rows.h"
#include "server/views/habits_reply.h"

#include <stdlib.h>

static struct habits_owner owner_of(const struct session *session, const struct name *name)
{
    return (struct habits_owner){name, accounts_find(&session->referee->accounts, name) != NULL};
}

/* Commits early if a game has ended that the store has yet to learn from. */
static bool catch_up(struct session *session, struct refusal *why)
{
    if (session->referee->saver.has_new_scores)
        referee_commit(session->referee);
    return session_check_storage(session, why);
}

static bool find_stored(struct session *session, const struct name *name, const struct rules *rules,
                        struct habits *habits, struct refusal *why)
{
    return catch_up(session, why) &&
           (habit_rows_find(session->referee->saver.store, owner_of(session, name), rules,
                            habits) ||
            REFUSE(why, ERR_STORAGE, "the server cannot read its memory just now; try again soon"));
}

static void find_own(const struct session *session, const struct rules *rules,
                     struct habits *habits)
{
    const struct habits *own = session->extras ? session->extras->habits : NULL;
    if (own && rules_are_equal(&own->rules, rules))
        *habits = *own;
    else
        habits_start(habits, rules);
}

struct opponent *remembering_opponent(struct session *session, const struct name *name,
                                      const struct rules *rules, struct refusal *why)
{
    struct habits habits;
    if (name->text[0] == '\0')
        find_own(session, rules, &habits);
    else if (!find_stored(session, name, rules, &habits, why))
        return NULL;
    struct opponent *opponent = adaptive_new(&habits, owner_of(session, name).is_account);
    if (!opponent)
        refusal_set(why, ERR_BUSY, SHORT_OF_MEMORY);
    return opponent;
}

static bool is_against_adaptive(const struct seat *seat)
{
    const struct opponent *opponent = seat ? game_of(seat)->opponent : NULL;
    return opponent && opponent->kind == OPPONENT_ADAPTIVE;
}

static bool has_ended_against_adaptive(const struct seat *seat)
{
    return is_against_adaptive(seat) && record_is_over(record_of(seat));
}

/* If memory is short, the game is not remembered. */
void remembering_note_end(struct session *session)
{
    const struct seat *seat = session->player.seat;
    struct extras *extras =
        has_ended_against_adaptive(seat) ? session_extras(session, &(struct refusal){0}) : NULL;
    if (!extras || strcmp(extras->remembered.text, seat->id.text) == 0)
        return;
    struct habits habits;
    find_own(session, record_rules(record_of(seat)), &habits);
    if (!habits_learn_game(&habits, record_of(seat)) ||
        (!extras->habits && !(extras->habits = malloc(sizeof habits))))
        return;
    *extras->habits = habits;
    extras->remembered = seat->id;
}

const struct noticed *remembering_notice(struct session *session, struct noticed *noticed)
{
    const struct seat *seat = session->player.seat;
    if (!session->reply.human || !has_ended_against_adaptive(seat))
        return NULL;
    const struct game *game = game_of(seat);
    struct habits habits;
    if (game->opponent->is_for_account) {
        habits = *beliefs_unpacked(record_rules(&game->record), game->opponent->beliefs);
        habits_learn_game(&habits, &game->record);
    } else {
        remembering_note_end(session);
        find_own(session, record_rules(&game->record), &habits);
    }
    *noticed = noticed_in(&habits);
    return noticed;
}

bool on_habits(struct session *session, const struct command *command, struct refusal *why)
{
    const struct seat *seat = session->player.seat;
    bool is_of_game = command->options.rules.spelling.keys == 0 && seat &&
                      record_of(seat)->kind == KIND_BATTLESHIP;
    const struct rules *rules =
        is_of_game ? record_rules(record_of(seat)) : &command->options.rules.rules;
    struct habits habits;
    session->was_slow = true;
    if (login_of(session)->text[0] == '\0')
        find_own(session, rules, &habits);
    else if (!find_stored(session, login_of(session), rules, &habits, why))
        return false;
    struct noticed noticed = noticed_in(&habits);
    if (login_of(session)->text[0] == '\0')
        reply_say(&session->reply,
                  "Without LOGIN, this tells only of the games on this connection.");
    reply_habits(&session->reply, &noticed);
    return true;
}

static const struct name *name_to_forget(const struct session *session,
                                         const struct command_options *options)
{
    if (options->given & OPTION_NAME)
        return &options->player;
    if (session->extras && session->extras->name.text[0] != '\0')
        return &session->extras->name;
    return session->player.seat ? &session->player.seat->name : &options->player;
}

static bool forget_stored(struct session *session, const struct name *name, struct refusal *why)
{
    struct saver *saver = &session->referee->saver;
    return login_allows(session, name, why) && catch_up(session, why) &&
           session_check_written(session, habit_rows_forget(saver->store, owner_of(session, name)),
                                 why);
}

bool on_forget(struct session *session, const struct command *command, struct refusal *why)
{
    const struct name *name = name_to_forget(session, &command->options);
    if (is_against_adaptive(session->player.seat) &&
        !has_ended_against_adaptive(session->player.seat))
        return REFUSE(why, ERR_NOT_READY,
                      "this game goes by what adaptive knew; finish or RESIGN it first");
    session->was_slow = true;
    if (name->text[0] != '\0' && !forget_stored(session, name, why))
        return false;
    if (session->extras) {
        free(session->extras->habits);
        session->extras->habits = NULL;
    }
    if (name->text[0] != '\0')
        reply_say(&session->reply, "Adaptive now knows nothing of %s.", name->text);
    else
        reply_say_lines(&session->reply,
                        "Adaptive has forgotten this connection's games. For those of a "
                        "name,\ntype FORGET name=WHO, after LOGIN if it has a key.\n");
    reply_ok(&session->reply, "forgotten");
    reply_text(&session->reply, "name", name->text);
    reply_end(&session->reply);
    return true;
}
