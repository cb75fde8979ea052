/* How a session comes by a game and by an opponent: NEW and CONFIG. */
#include "server/commands/internal.h"

/* ---- CONFIG, which sends a config file a line at a time ---- */

#define TOO_LARGE                                                                                  \
    SENT_NAME ": too large; a config file can have 64 KiB at most. CONFIG clear starts over"

/* The file's line is all that follows the verb and one blank. It keeps its comment and its indent,
 * so that a message about it gives the right column. */
static struct text line_of_file(struct text line)
{
    text_skip_blanks(&line);
    text_take_letters(&line);
    if (ascii_is_blank(text_peek(line)))
        text_skip(&line, 1);
    return line;
}

static bool add_line(struct extras *extras, struct text line, struct refusal *why)
{
    struct buffer *config = &extras->config;
    /* Once a line has been refused, later ones are too, or the file would have a hole in it. */
    extras->config_overflowed |= config->length + line.length > CONFIG_SIZE_LIMIT;
    if (extras->config_overflowed)
        return REFUSE(why, ERR_BAD_CONFIG, TOO_LARGE);
    if (!buffer_reserve(config, line.length + 1))
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    buffer_append(config, line.start, line.length);
    buffer_add(config, "\n");
    extras->config_lines++;
    return true;
}

bool on_config(struct session *session, const struct command *command, struct refusal *why)
{
    struct extras *extras = session_extras(session, why);
    if (!extras)
        return false;
    if (text_is(command->word, "clear")) {
        buffer_free(&extras->config);
        extras->config_lines = 0;
        extras->config_overflowed = false;
    } else if (!add_line(extras, line_of_file(command->line), why)) {
        return false;
    }
    if (session->reply.play)
        reply_say(&session->reply,
                  "Your config file has %u lines; NEW battleship config=sent plays it.",
                  extras->config_lines);
    reply_ok(&session->reply, "config");
    reply_number(&session->reply, "lines", extras->config_lines);
    reply_number(&session->reply, "bytes", extras->config.length);
    reply_end(&session->reply);
    return true;
}

void sent_config_note_loss(struct session *session)
{
    struct refusal ignored;
    if (session_extras(session, &ignored))
        session->extras->config.failed = true;
}

/* Makes the opponent of config=sent, to be released. If it cannot, it refuses and returns NULL. */
static struct opponent *sent_config_read(const struct session *session, struct refusal *why)
{
    const struct extras *extras = session->extras;
    if (extras && extras->config_overflowed)
        refusal_set(why, ERR_BAD_CONFIG, TOO_LARGE);
    else if (extras && extras->config.failed)
        refusal_set(why, ERR_BAD_CONFIG,
                    SENT_NAME ": one of its lines was refused; CONFIG clear starts over");
    else if (!extras || extras->config_lines == 0)
        refusal_set(why, ERR_BAD_CONFIG,
                    SENT_NAME
                    ": this connection has sent no lines; send each as CONFIG and the line");
    else /* We added the last line ending, which may be one byte past the limit. */
        return opponent_parse(&(struct name){SENT_NAME},
                              (struct text){extras->config.bytes, extras->config.length - 1}, why);
    return NULL;
}

/* ---- NEW ---- */

/* Refuses if the table has no room for the game. `partner` may be NULL. */
static bool check_space(struct session *session, const struct player *partner, struct refusal *why)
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

/* Rebuilds a sent script from the game itself, since the CONFIG lines may be gone after RESUME.
 */
static struct opponent *sent_opponent_of(const struct game *game, struct refusal *why)
{
    struct opponent *opponent =
        opponent_for_rematch(game->opponent, &game->record, game->spellings[FIRST_SIDE]);
    if (!opponent)
        refusal_set(why, ERR_BUSY, SHORT_OF_MEMORY);
    return opponent;
}

/* The caller must release the opponent. If there is none, it refuses and returns NULL. */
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
    if (opponent && opponent->kind == OPPONENT_ADAPTIVE && options->rules.rules.kind->has_opponents)
        return memory_opponent(session, &options->player, &options->rules.rules, why);
    return opponent ? opponent_share(opponent) : NULL;
}

/* A script may change `rules`. The caller must release the opponent, even after a refusal. */
static bool choose_opponent(struct session *session, const struct command_options *options,
                            struct opponent **opponent, struct rule_options *rules,
                            struct refusal *why)
{
    bool is_named = options->given & (OPTION_OPPONENT | OPTION_CONFIG);
    if (!is_named && !rules->rules.kind->has_opponents)
        return true;
    if (!(*opponent = find_opponent(session, options, why)))
        return false;
    struct opponent *stand_in = is_named ? NULL : opponent_stand_in(*opponent, &rules->rules);
    if (stand_in) {
        opponent_release(*opponent);
        *opponent = opponent_share(stand_in);
    }
    return opponent_agree_rules(*opponent, rules, why);
}

static bool start_requested(struct session *session, const struct solo_request *request,
                            struct refusal *why)
{
    struct table *table = &session->referee->table;
    if (!check_quota(session, why) || !check_space(session, NULL, why))
        return false;
    struct game *game = start_prepare_solo(table, request);
    if (!game)
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    start_game(table, game, (struct player *[]){&session->player}, &session->player);
    memory_take_up(session, session->player.seat);
    return true;
}

static bool start_alone(struct session *session, const struct command_options *options,
                        struct refusal *why)
{
    struct rule_options rules = options->rules;
    struct solo_request request = {.rules = &rules,
                                   .name = &options->player,
                                   .seed = options->given & OPTION_SEED ? &options->seed : NULL};
    request.ranked =
        (options->given & OPTION_NAME) && !request.seed && !session->referee->settings.debug;
    bool started = choose_opponent(session, options, &request.opponent, &rules, why) &&
                   start_requested(session, &request, why);
    opponent_release(request.opponent);
    return started;
}

static void tell_wait(struct reply *reply, const struct command_options *options)
{
    const struct game_kind *kind = options->rules.rules.kind;
    const char *whom = options->against.text[0] != '\0' ? options->against.text : "another player";
    reply_say(reply, "Waiting up to %u seconds for %s to type:", (unsigned)options->wait, whom);
    if (options->given & OPTION_REMATCH)
        reply_say(reply, "  again");
    else if (reply->play && options->rules.spelling.keys == 0)
        reply_say(reply, "  PLAY, then %d, then %s", play_mode_room_choice(kind),
                  options->room.text);
    else
        reply_say(reply, "  NEW %s room=%s%s", kind->name, options->room.text,
                  rules_text(&options->rules.rules, options->rules.spelling).text);
}

static bool enter_room(struct session *session, const struct command_options *options,
                       struct refusal *why)
{
    struct rooms *rooms = &session->referee->rooms;
    struct room_request request = {.room = options->room,
                                   .name = options->player,
                                   .against = options->against,
                                   .patience = (micros)options->wait * SECOND,
                                   .rules = options->rules};
    struct player *partner = rooms_find_partner(rooms, &request);
    const struct rules *theirs =
        partner ? &partner->waiter->request.rules.rules : &request.rules.rules;
    if (!rules_are_equal(theirs, &request.rules.rules)) {
        news_for_player(partner, NEWS_OF_RULES);
        return REFUSE(why, ERR_WRONG_RULES, "room %s plays %s; to join, type NEW %s room=%s%s",
                      request.room.text, rules_title(theirs).text, theirs->kind->name,
                      request.room.text, rules_text(theirs, rules_spelling(theirs)).text);
    }
    if (!check_quota(session, why) || !check_space(session, partner, why))
        return false;
    if (partner ? !rooms_pair(rooms, partner, &session->player, &request)
                : !rooms_wait(rooms, &session->player, &request))
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    if (!partner)
        tell_wait(&session->reply, options);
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
    return check_quota(session, why) && check_space(session, NULL, why) &&
           league_join(session, options, why);
}

static bool start(struct session *session, const struct command_options *options,
                  struct refusal *why)
{
    if (!login_allows(session, &options->player, why))
        return false;
    if (!rules_check(&options->rules.rules, why))
        return false;
    if (options->given & OPTION_LEAGUE)
        return enter_league(session, options, why);
    return options->given & OPTION_ROOM ? enter_room(session, options, why)
                                        : start_alone(session, options, why);
}

static unsigned options_of_new(const struct game_kind *kind)
{
    unsigned allowed = OPTION_SEED | OPTION_NAME;
    if (kind_has_two_sides(kind))
        allowed |= OPTION_ROOM | OPTION_AGAINST | OPTION_WAIT;
    if (kind->has_opponents)
        allowed |= OPTION_LEAGUE;
    if (kind->has_scripts)
        allowed |= OPTION_OPPONENT | OPTION_CONFIG;
    return allowed;
}

static bool check_go_together(const struct command_options *options, struct refusal *why)
{
    const struct game_kind *kind = options->rules.rules.kind;
    unsigned given = options->given;
    if (kind_has_two_sides(kind) && !kind->has_opponents && !(given & OPTION_ROOM))
        return REFUSE(why, ERR_SYNTAX, "%s needs two players; add room=NAME", kind->title);
    if (given & OPTION_LEAGUE)
        return (given & ~(unsigned)(OPTION_LEAGUE | OPTION_NAME | OPTION_WAIT)) == 0 ||
               REFUSE(why, ERR_SYNTAX,
                      "the league chooses your opponent; add only name=, wait= and its rules");
    if ((given & OPTION_ROOM) && (given & (OPTION_SEED | OPTION_OPPONENT)))
        return REFUSE(why, ERR_SYNTAX,
                      "room= goes with neither seed= nor opponent=; leave them out");
    if ((given & OPTION_CONFIG) && (given & (OPTION_ROOM | OPTION_OPPONENT)))
        return REFUSE(why, ERR_SYNTAX, "config= is the opponent; leave out opponent= and room=");
    if (!(given & OPTION_ROOM) && (given & (OPTION_AGAINST | OPTION_WAIT)))
        return REFUSE(why, ERR_SYNTAX, "against= and wait= are for two players; add room=NAME");
    return true;
}

bool parse_new(struct text *rest, struct command *command, struct refusal *why)
{
    return parse_game_and_options(rest, options_of_new, command, why) &&
           check_go_together(&command->options, why) && check_game_exists(command, why);
}

bool on_new(struct session *session, const struct command *command, struct refusal *why)
{
    session->was_slow = true;
    if ((command->options.given & OPTION_NAME) || login_of(session)->text[0] == '\0')
        return start(session, &command->options, why);
    struct command_options named = command->options;
    named.player = *login_of(session);
    named.given |= OPTION_NAME;
    return start(session, &named, why);
}
