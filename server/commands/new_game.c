#include "server/commands/new_game.h"

#include "server/games/start.h"
#include "server/os/log.h"
#include "server/views/replies.h"

/* `partner` may be NULL. */
static bool check_room(struct session *session, const struct player *partner, struct refusal *why)
{
    if (!start_has_room(&session->referee->table, &session->player, partner))
        return REFUSE(why, ERR_BUSY,
                      "the server has as many games as it allows; RESUME one of yours, or try "
                      "again later");
    return session_check_storage(session, why);
}

static bool check_quota(const struct session *session, struct refusal *why)
{
    if (start_is_within_quota(&session->player))
        return true;
    log_throttled("refused a game: --max-games-per-address is reached");
    return REFUSE(why, ERR_BUSY,
                  "your address has as many unfinished games as this server allows one address "
                  "(%u); RESUME and RESIGN one, or try again when one has expired",
                  session->referee->quotas.limits[RESOURCE_GAMES]);
}

static bool start_alone(struct session *session, enum game_kind kind,
                        const struct command_options *options, struct refusal *why)
{
    struct referee *referee = session->referee;
    struct solo_request request = {.name = &options->player,
                                   .seed = options->given & OPTION_SEED ? &options->seed : NULL};
    request.ranked = (options->given & OPTION_NAME) && !request.seed && !referee->settings.debug;
    if (kind == KIND_BATTLESHIP &&
        !(request.opponent = opponents_load(&referee->opponents, &options->opponent, why)))
        return false;
    if (!check_quota(session, why) || !check_room(session, NULL, why))
        return false;
    struct game *game = start_prepare_solo(&referee->table, &request);
    if (!game)
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    start_game(&referee->table, game, (struct player *[]){&session->player});
    return true;
}

static bool enter_room(struct session *session, const struct command_options *options,
                       struct refusal *why)
{
    struct rooms *rooms = &session->referee->rooms;
    struct room_request request = {options->room, options->player, options->against,
                                   (micros)options->wait * SECOND};
    struct player *partner = rooms_find_partner(rooms, &request);
    if (!check_quota(session, why) || !check_room(session, partner, why))
        return false;
    if (partner ? !rooms_pair(rooms, partner, &session->player, &request)
                : !rooms_wait(rooms, &session->player, &request))
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    if (!partner) {
        reply_say(&session->reply,
                  "Waiting up to %u seconds for %s to type:", (unsigned)options->wait,
                  options->against.text[0] != '\0' ? options->against.text : "another player");
        reply_say(&session->reply, "  NEW battleship room=%s", options->room.text);
    }
    return true;
}

bool on_new(struct session *session, const struct command *command, struct refusal *why)
{
    session->was_slow = true;
    enum game_kind kind = kind_find(command->word);
    if (kind == KIND_COUNT)
        return REFUSE(why, ERR_UNKNOWN_GAME,
                      "there is no game '%s'; type NEW battleship or NEW robots",
                      text_quote(command->word).text);
    return command->options.given & OPTION_ROOM
               ? enter_room(session, &command->options, why)
               : start_alone(session, kind, &command->options, why);
}

bool on_resume(struct session *session, const struct command *command, struct refusal *why)
{
    struct table *table = &session->referee->table;
    struct game_id id;
    struct seat *seat = game_id_parse(command->word, &id) ? table_find(table, &id) : NULL;
    if (!seat)
        return REFUSE(why, ERR_UNKNOWN_ID,
                      "no game has that id, or it was replaced or has expired; give the id from "
                      "the reply to NEW, "
                      "or start a NEW game");
    table_hold(table, &session->player, seat);
    struct view view = session_view(session);
    reply_status(&view, "resumed");
    return true;
}
