/* Which memory the opponent `adaptive` uses for a game, and who may hear of it: HABITS and FORGET.
 *
 * A stored memory belongs to an account or to a guest. Anyone can type a guest's name, so a
 * connection has a guest's memory only if it began that memory, or has shown the id of one of its
 * games. Games with no name use what this connection's own games have taught. */
#include "server/commands/internal.h"

#include <stdlib.h>

/* ---- Whose memory it is ---- */

static bool has_name(struct habits_owner owner)
{
    return owner.name.text[0] != '\0';
}

static bool is_same_owner(struct habits_owner one, struct habits_owner other)
{
    return names_match(&one.name, &other.name) && one.tag.kind == other.tag.kind &&
           one.tag.number == other.tag.number;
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

/* Finds the stored memory that the session has under that name. If it has none, the owner that is
 * returned has no name. */
static struct habits_owner owner_named(const struct session *session, const struct name *name)
{
    if (name->text[0] != '\0' && names_match(name, login_of(session)))
        return (struct habits_owner){*name, {.kind = OWNER_ACCOUNT}};
    if (session->extras && names_match(name, &session->extras->guest.name))
        return session->extras->guest;
    return (struct habits_owner){0};
}

/* The memory of the session's login, or else the guest's memory that it has, if it has one. */
static struct habits_owner usual_owner(const struct session *session)
{
    bool is_guest = session->extras && login_of(session)->text[0] == '\0';
    return is_guest ? session->extras->guest : owner_named(session, login_of(session));
}

bool memory_is_of_guest(const struct seat *seat)
{
    if (!is_against_adaptive(seat))
        return false;
    struct habits_owner owner = habits_owner_of(game_of(seat));
    return has_name(owner) && owner.tag.kind != OWNER_ACCOUNT;
}

/* If the server is short of memory, the session just does not get it. */
void memory_take_up(struct session *session, const struct seat *seat)
{
    if (memory_is_of_guest(seat) && session_extras(session, &(struct refusal){0}))
        session->extras->guest = habits_owner_of(game_of(seat));
}

/* ---- Reading and teaching it ---- */

/* Commits early if a game has ended that the store has yet to learn from. */
static bool catch_up(struct session *session, struct refusal *why)
{
    if (session->referee->saver.has_new_scores)
        referee_commit(session->referee);
    return session_check_storage(session, why);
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

static bool find_habits(struct session *session, struct habits_owner owner,
                        const struct rules *rules, struct habits *habits, struct refusal *why)
{
    if (!has_name(owner)) {
        find_own(session, rules, habits);
        return true;
    }
    return catch_up(session, why) &&
           (habit_rows_find(session->referee->saver.store, owner, rules, habits) ||
            refuse_unreadable("memory", why));
}

static bool begin_memory(struct session *session, const struct name *name,
                         struct habits_owner *owner, struct refusal *why)
{
    *owner = (struct habits_owner){*name, {.kind = OWNER_GUEST}};
    return entropy_take(&session->referee->table.entropy, &owner->tag.number,
                        sizeof owner->tag.number) ||
           REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
}

/* NEW resigns the running game only after the new opponent has been made, which is too late for
 * that opponent to learn from it. So the game is taught to this copy of the habits now. */
static void learn_replaced_game(const struct session *session, struct habits_owner owner,
                                struct habits *habits)
{
    const struct seat *seat = session->player.seat;
    if (is_against_adaptive(seat) && !record_is_over(record_of(seat)) &&
        rules_are_equal(&record_of(seat)->rules, &habits->rules) &&
        (!has_name(owner) || is_same_owner(owner, habits_owner_of(game_of(seat)))))
        habits_learn_game(habits, record_of(seat));
}

struct opponent *memory_opponent(struct session *session, const struct name *name,
                                 const struct rules *rules, struct refusal *why)
{
    struct habits_owner owner = owner_named(session, name);
    struct habits habits;
    if ((!names_match(&owner.name, name) && !begin_memory(session, name, &owner, why)) ||
        !find_habits(session, owner, rules, &habits, why))
        return NULL;
    learn_replaced_game(session, owner, &habits);
    struct opponent *opponent = adaptive_new(&habits, owner.tag);
    if (!opponent)
        refusal_set(why, ERR_BUSY, SHORT_OF_MEMORY);
    return opponent;
}

/* If memory is short, the game is not remembered. */
void memory_note_end(struct session *session)
{
    const struct seat *seat = session->player.seat;
    struct extras *extras =
        has_ended_against_adaptive(seat) ? session_extras(session, &(struct refusal){0}) : NULL;
    if (!extras || strcmp(extras->remembered.text, seat->id.text) == 0)
        return;
    struct habits habits;
    find_own(session, &record_of(seat)->rules, &habits);
    if (!habits_learn_game(&habits, record_of(seat)) ||
        (!extras->habits && !(extras->habits = malloc(sizeof habits))))
        return;
    *extras->habits = habits;
    extras->remembered = seat->id;
}

/* ---- What it has noticed ---- */

/* Says what stands out in the habits, and returns how many observations it has filled in. */
static int tell_noticed(struct reply *reply, const struct habits *habits,
                        struct observation found[2])
{
    int count = habits_notice(habits, found);
    if (count == 0)
        reply_say(reply, NO_HABIT_YET);
    for (int i = 0; i < count; i++)
        reply_say(reply, "%s", habit_sentence(&found[i]).text);
    return count;
}

void memory_tell_noticed(struct session *session)
{
    const struct seat *seat = session->player.seat;
    if (!session->reply.human || !has_ended_against_adaptive(seat))
        return;
    const struct game *game = game_of(seat);
    struct habits habits;
    struct observation found[2];
    if (has_name(habits_owner_of(game))) {
        habits = *habits_unpacked(&game->record.rules, game->opponent->packed_habits);
        habits_learn_game(&habits, &game->record);
    } else {
        memory_note_end(session);
        find_own(session, &game->record.rules, &habits);
    }
    tell_noticed(&session->reply, &habits, found);
}

static void reply_habits(struct reply *reply, const struct habits *habits)
{
    struct observation found[2];
    int count = tell_noticed(reply, habits, found);
    for (int i = 0; i < count; i++) {
        reply_row(reply);
        reply_text(reply, "habit", habit_name(found[i].kind));
        reply_number(reply, "seen", (uint64_t)found[i].seen);
        reply_number(reply, "of", (uint64_t)found[i].out_of);
        reply_text(reply, "cell",
                   found[i].square == NO_SQUARE ? "" : square_name(found[i].square).text);
        reply_end(reply);
    }
    reply_ok(reply, "habits");
    reply_number(reply, "count", (uint64_t)count);
    reply_number(reply, "games", (uint64_t)habits_games(habits));
    reply_end(reply);
}

/* ---- HABITS and FORGET ---- */

static bool tell_habits(struct session *session, const struct command *command,
                        const struct seat *seat, struct habits_owner owner, struct refusal *why)
{
    bool is_of_game = command->options.rules.spelling.keys == 0 && seat &&
                      record_of(seat)->rules.kind == command->options.rules.rules.kind;
    const struct rules *rules =
        is_of_game ? &record_of(seat)->rules : &command->options.rules.rules;
    struct habits habits;
    if (!find_habits(session, owner, rules, &habits, why))
        return false;
    if (!has_name(owner))
        reply_say(&session->reply, "This tells only of the games on this connection.");
    else if (command->word.length > 0)
        reply_say(&session->reply, "To go on: NEW battleship opponent=adaptive name=%s",
                  owner.name.text);
    reply_habits(&session->reply, &habits);
    return true;
}

static bool check_has_memory(const struct session *session, const struct seat *seat,
                             struct refusal *why)
{
    if (!is_against_adaptive(seat) || seat->name.text[0] == '\0')
        return REFUSE(why, ERR_WRONG_GAME,
                      "give the id of a game that you played against adaptive under a name");
    return game_of(seat)->opponent->owner.kind != OWNER_ACCOUNT ||
           names_match(&seat->name, login_of(session)) ||
           REFUSE(why, ERR_DENIED, "that memory is an account's; first LOGIN NAME KEY");
}

static bool tell_habits_by_id(struct session *session, const struct command *command,
                              struct refusal *why)
{
    struct seat *seat = session_find_seat(session, command->word, why);
    if (!seat)
        return false;
    bool told = check_has_memory(session, seat, why) &&
                tell_habits(session, command, seat, habits_owner_of(game_of(seat)), why);
    if (told)
        memory_take_up(session, seat);
    game_release(game_of(seat));
    return told;
}

bool parse_habits(struct text *rest, struct command *command, struct refusal *why)
{
    struct text ahead = *rest;
    struct text first = text_take_word(&ahead);
    if (!memchr(first.start, '=', first.length)) {
        command->word = first;
        *rest = ahead;
    }
    return options_parse(rest, 0, &battleship_kind, &command->options, why);
}

bool on_habits(struct session *session, const struct command *command, struct refusal *why)
{
    const struct seat *seat = session->player.seat;
    session->was_slow = true;
    if (command->word.length > 0)
        return tell_habits_by_id(session, command, why);
    struct habits_owner owner =
        is_against_adaptive(seat) ? owner_named(session, &seat->name) : usual_owner(session);
    return tell_habits(session, command, seat, owner, why);
}

static bool forget_stored(struct session *session, struct habits_owner owner, struct refusal *why)
{
    return catch_up(session, why) &&
           session_check_written(session, habit_rows_forget(session->referee->saver.store, owner),
                                 why);
}

bool parse_forget(struct text *rest, struct command *command, struct refusal *why)
{
    return options_parse(rest, OPTION_NAME, NULL, &command->options, why);
}

bool on_forget(struct session *session, const struct command *command, struct refusal *why)
{
    bool is_named = command->options.given & OPTION_NAME;
    struct habits_owner owner =
        is_named ? owner_named(session, &command->options.player) : usual_owner(session);
    const struct name *name = &owner.name;
    if (is_named && !has_name(owner))
        return REFUSE(why, ERR_DENIED,
                      "a name alone wipes nothing; first LOGIN, or type HABITS and the id of one "
                      "of your games against adaptive");
    if (is_against_adaptive(session->player.seat) &&
        !has_ended_against_adaptive(session->player.seat))
        return REFUSE(why, ERR_NOT_READY,
                      "this game goes by what adaptive knew; finish or RESIGN it first");
    session->was_slow = true;
    if (has_name(owner) && !forget_stored(session, owner, why))
        return false;
    if (session->extras) {
        free(session->extras->habits);
        session->extras->habits = NULL;
    }
    if (name->text[0] != '\0')
        reply_say(&session->reply, "Adaptive now knows nothing of %s.", name->text);
    else
        reply_say_lines(&session->reply,
                        "Adaptive has forgotten this connection's games. For earlier ones,\n"
                        "first LOGIN, or type HABITS and the id of one of them.\n");
    reply_ok(&session->reply, "forgotten");
    reply_text(&session->reply, "name", name->text);
    reply_end(&session->reply);
    return true;
}
