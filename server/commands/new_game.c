#include "server/commands/new_game.h"

#include "server/commands/answers.h"
#include "server/commands/join_league.h"
#include "server/commands/login.h"
#include "server/commands/remembering.h"
#include "server/commands/sent_config.h"
#include "server/games/start.h"
#include "server/os/os.h"
#include "server/views/replies.h"

/* `partner` may be NULL. */
static bool check_room(struct session *session, const struct player *partner, struct refusal *why)
{
    if (!start_has_room(&session->referee->table, &session->player, partner))
        return REFUSE_AT_LIMIT(
            session, LIMIT_GAMES, why, ERR_BUSY,
            "the server has as many games as it allows; RESUME one of yours, or try "
            "again later");
    return session_check_storage(session, why);
}

static bool check_quota(const struct session *session, struct refusal *why)
{
    if (start_is_within_quota(&session->player))
        return true;
    log_throttled(LEVEL_WARNING, "refused a game: --max-games-per-address is reached");
    return REFUSE_AT_LIMIT(
        session, LIMIT_GAMES_PER_ADDRESS, why, ERR_BUSY,
        "your address has as many unfinished games as this server allows one address "
        "(%u); RESUME and RESIGN one, or try again when one has expired",
        session->referee->quotas.limits[RESOURCE_GAMES]);
}

/* The lines that made it may be gone, as after RESUME; the game has all that they said. */
static struct opponent *sent_opponent_of(const struct game *game, struct refusal *why)
{
    struct config config = {{*record_rules(&game->record), game->spellings[FIRST_SIDE]},
                            game->record.battleship.boards[SECOND_SIDE].fleet,
                            .shots.count = game->opponent->shot_count};
    memcpy(config.shots.squares, game->opponent->shots,
           config.shots.count * sizeof *config.shots.squares);
    struct opponent *opponent = opponent_new(&game->opponent->name, &config);
    if (!opponent)
        refusal_set(why, ERR_BUSY, SHORT_OF_MEMORY);
    return opponent;
}

/* Release it. NULL is a refusal. */
static struct opponent *find_opponent(struct session *session,
                                      const struct command_options *options, struct refusal *why)
{
    if (options->given & OPTION_CONFIG)
        return sent_config_read(session, why);
    if ((options->given & OPTION_REMATCH) &&
        opponent_is_sent(game_of(session->player.seat)->opponent))
        return sent_opponent_of(game_of(session->player.seat), why);
    struct opponent *opponent =
        opponents_load(&session->referee->opponents, &options->opponent, why);
    if (opponent && opponent->kind == OPPONENT_ADAPTIVE)
        return remembering_opponent(session, &options->player, &options->rules.rules, why);
    return opponent ? opponent_share(opponent) : NULL;
}

/* The script that is compiled in is only for the usual board and fleet. */
static bool needs_stand_in(const struct opponent *opponent, const struct command_options *options)
{
    return !(options->given & (OPTION_OPPONENT | OPTION_CONFIG)) &&
           strcmp(opponent->name.text, "classic") == 0 &&
           !rules_place_alike(&options->rules.rules, &classic_rules);
}

/* A script that starts with rules gives them to a NEW that names none. Release the opponent. */
static bool choose_opponent(struct session *session, const struct command_options *options,
                            struct solo_request *request, struct refusal *why)
{
    if (!(request->opponent = find_opponent(session, options, why)))
        return false;
    if (options->rules.spelling.keys == 0 && request->opponent->rules.spelling.keys == 0)
        return true;
    if (options->rules.spelling.keys == 0) {
        request->rules = &request->opponent->rules;
        return rules_check_layout(&request->rules->rules, why);
    }
    if (needs_stand_in(request->opponent, options)) {
        opponent_release(request->opponent);
        request->opponent = opponent_share(opponent_find_built_in(&(struct name){"hunter"}));
    }
    return opponent_check_fit(request->opponent, &request->rules->rules, why);
}

static bool start_requested(struct session *session, const struct solo_request *request,
                            struct refusal *why)
{
    struct table *table = &session->referee->table;
    if (!check_quota(session, why) || !check_room(session, NULL, why))
        return false;
    struct game *game = start_prepare_solo(table, request);
    if (!game)
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    start_game(table, game, (struct player *[]){&session->player}, &session->player);
    remembering_take_up(session, session->player.seat);
    return true;
}

static bool start_alone(struct session *session, enum game_kind kind,
                        const struct command_options *options, struct refusal *why)
{
    struct solo_request request = {.rules = &options->rules,
                                   .name = &options->player,
                                   .seed = options->given & OPTION_SEED ? &options->seed : NULL};
    request.ranked =
        (options->given & OPTION_NAME) && !request.seed && !session->referee->settings.debug;
    bool started = (kind != KIND_BATTLESHIP || choose_opponent(session, options, &request, why)) &&
                   start_requested(session, &request, why);
    opponent_release(request.opponent);
    return started;
}

static void tell_wait(struct reply *reply, const struct command_options *options)
{
    const char *whom = options->against.text[0] != '\0' ? options->against.text : "another player";
    reply_say(reply, "Waiting up to %u seconds for %s to type:", (unsigned)options->wait, whom);
    if (options->given & OPTION_REMATCH)
        reply_say(reply, "  again");
    else if (reply->play && options->rules.spelling.keys == 0)
        reply_say(reply, "  PLAY, then 6, then %s", options->room.text);
    else
        reply_say(reply, "  NEW battleship room=%s%s", options->room.text,
                  rules_text(&options->rules.rules, options->rules.spelling).text);
}

static bool enter_room(struct session *session, const struct command_options *options,
                       struct refusal *why)
{
    struct rooms *rooms = &session->referee->rooms;
    struct room_request request = {
        options->room, options->player, options->against, (micros)options->wait * SECOND,
        false,         options->rules};
    struct player *partner = rooms_find_partner(rooms, &request);
    const struct rules *theirs =
        partner ? &partner->waiter->request.rules.rules : &request.rules.rules;
    if (!rules_are_equal(theirs, &request.rules.rules))
        return REFUSE(why, ERR_WRONG_RULES, "room %s plays %s; add that to NEW battleship room=%s",
                      request.room.text, rules_title(theirs).text, request.room.text);
    if (!check_quota(session, why) || !check_room(session, partner, why))
        return false;
    if (partner ? !rooms_pair(rooms, partner, &session->player, &request)
                : !rooms_wait(rooms, &session->player, &request))
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    if (!partner)
        tell_wait(&session->reply, options);
    if (!partner && (options->given & OPTION_REMATCH) && !session_has_running_game(session))
        answers_tell_other_player(session,
                                  "The other player wants a rematch. To accept, type again.");
    return true;
}

static bool enter_league(struct session *session, const struct command_options *options,
                         struct refusal *why)
{
    if (!league_check_name(session, options, why) || !league_check_rules(session, options, why))
        return false;
    struct seat *running = league_seat_of(session, options);
    if (running)
        return league_rejoin(session, running, why);
    return check_quota(session, why) && check_room(session, NULL, why) &&
           league_join(session, options, why);
}

static bool start(struct session *session, enum game_kind kind,
                  const struct command_options *options, struct refusal *why)
{
    if (!login_allows(session, &options->player, why))
        return false;
    if (options->rules.spelling.keys != 0 && !rules_check_layout(&options->rules.rules, why))
        return false;
    if (options->given & OPTION_LEAGUE)
        return enter_league(session, options, why);
    return options->given & OPTION_ROOM ? enter_room(session, options, why)
                                        : start_alone(session, kind, options, why);
}

bool on_new(struct session *session, const struct command *command, struct refusal *why)
{
    session->was_slow = true;
    enum game_kind kind = kind_find(command->word);
    if (kind == KIND_COUNT)
        return REFUSE(why, ERR_UNKNOWN_GAME,
                      "'%s' is not a game; type NEW battleship or NEW robots",
                      text_quote(command->word).text);
    if ((command->options.given & OPTION_NAME) || login_of(session)->text[0] == '\0')
        return start(session, kind, &command->options, why);
    struct command_options named = command->options;
    named.player = *login_of(session);
    named.given |= OPTION_NAME;
    return start(session, kind, &named, why);
}

bool on_resume(struct session *session, const struct command *command, struct refusal *why)
{
    struct table *table = &session->referee->table;
    struct game_id id;
    bool is_id = game_id_parse(command->word, &id);
    session->was_slow = true;
    if (is_id && !saver_load_game(&session->referee->saver, &id))
        return REFUSE(why, ERR_STORAGE,
                      "the server cannot read that game just now; try again soon");
    struct seat *seat = is_id ? table_find(table, &id) : NULL;
    if (!login_allows(session, seat ? &seat->name : login_of(session), why))
        return false;
    if (!seat)
        return REFUSE(why, ERR_UNKNOWN_ID,
                      "no game has that id, or it was replaced or has expired; give the id from "
                      "the reply to NEW, "
                      "or start a NEW game");
    if (game_is_frozen(game_of(seat)))
        return REFUSE(why, ERR_DENIED,
                      "the other player cannot log in, so this match waits until the server has "
                      "its players file again");
    table_hold(table, &session->player, seat);
    remembering_take_up(session, seat);
    struct view view = session_view(session);
    reply_status(&view, "resumed");
    return true;
}
