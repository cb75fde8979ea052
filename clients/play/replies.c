/* What the client makes of each reply, and of a link that is made or lost. */
#include "clients/play/player.h"

#include <stdio.h>
#include <stdlib.h>

/* ---- Replies ---- */

/* Only an explanation: whether a win has counted is read from SCORES. */
static const char *why_unranked(const struct client *client, struct text reply)
{
    struct name opponent = value_as_name(reply, "opponent");
    const struct listed_opponent *listed = client_find_opponent(client, PLAY_BATTLESHIP, &opponent);
    bool scripted = text_is(answer_value(reply, "game"), "robots")
                        ? !name_is(&client->choices.opponents[PLAY_ROBOTS], "")
                        : listed && listed->scripted;
    return client->choices.seeded                 ? "the game had a seed"
           : scripted                             ? "the opponent was a script"
           : name_is(&opponent, ADAPTIVE_NAME)    ? "the opponent learns from you"
           : name_is(&client->choices.player, "") ? "give your name in the menu first"
                                                  : NULL;
}

static void take_new(struct client *client, struct text reply)
{
    if (!client_set_id(client, answer_value(reply, "id"))) {
        messages_add(&client->log, TONE_BAD, "The server gave the game no usable id.");
        return;
    }
    client->log = (struct messages){0};
    client->game.unranked = why_unranked(client, reply);
    client_ask_scores(client, text_is(answer_value(reply, "game"), "robots") ? PLAY_ROBOTS
                                                                             : PLAY_BATTLESHIP);
    bool resumed = text_is(answer_value(reply, "resumed"), "yes"); /* a shot may be pending */
    client_ask(client, resumed ? ASK_RESUME : ASK_STATUS, "STATUS");
}

/* Robots move, so only the latest shot is marked. STATUS does not repeat its cell. */
static void recall_robot_shot(const struct current_game *game, struct game_view *now)
{
    if (now->shots == game->view.shots + 1 && game->fired.count > 0 &&
        rules_have(&now->rules, game->fired.cells[0])) {
        struct shot shot = {(uint16_t)square_at(game->fired.cells[0]),
                            name_is(&now->last_at_robots, "miss") ? SHOT_MISS : SHOT_HIT, NO_SHIP};
        known_board_add_shot(&now->target, shot, now->shots);
    } else if (game->known && rules_are_equal(&now->rules, &game->view.rules)) {
        now->target = game->view.target;
    }
}

/* So that the next match, or a return to this one, asks for the same. */
static void choose_league_of(struct client *client, const struct game_view *match)
{
    client->choices.league = match->league;
    client->choices.rules[PLAY_BATTLESHIP] =
        (struct rule_options){match->rules, rules_spelling(&match->rules)};
}

/* A resumed game, or a script, can bring other rules than those of the table that was read. */
static bool has_own_table(const struct client *client, const struct game_view *view)
{
    return strcmp(rules_text(&view->rules, rules_spelling(&view->rules)).text,
                  client->ranked_rules[view->kind].text) != 0;
}

static void take_status(struct client *client, struct text reply)
{
    struct current_game *game = &client->game;
    struct game_view now = view_read(reply, clock_now());
    bool needs_table = !game->known && has_own_table(client, &now);
    if (now.kind == PLAY_ROBOTS)
        recall_robot_shot(game, &now);
    if (game->known)
        tell_changes(&client->log, &game->view, &now);
    else
        tell_first_view(&client->log, &now);
    if (now.shots != game->view.shots || state_is_over(now.state))
        game->hint.count = 0;
    if (is_match(&now))
        choose_league_of(client, &now);
    if (game->revealed && rules_are_equal(&now.rules, &game->view.rules))
        now.target.revealed = game->view.target.revealed;
    game->view = now;
    game->known = true;
    game->outdated = false;
    if (state_is_over(now.state) && !game->revealed) {
        client_ask(client, ASK_REVEAL, "REVEAL");
        if (!now.in_room && name_is(&now.enemy, ADAPTIVE_NAME))
            client_ask(client, ASK_HABITS, "HABITS");
        if (is_match(&now))
            client_ask_standings(client);
        client_ask_scores(client, now.kind);
    } else if (needs_table) {
        client_ask_scores(client, now.kind);
    }
}

/* The old connection no longer holds the game, so what has not happened by now never will. */
static bool action_has_run(enum request action, const struct game_view *before,
                           const struct game_view *now)
{
    if (state_is_over(now->state))
        return true;
    if (action == ASK_PLACE)
        return memcmp(before->own.marks.marks, now->own.marks.marks, sizeof now->own.marks.marks) !=
               0;
    return action == ASK_FIRE && now->shots != before->shots;
}

static void take_resumed(struct client *client, struct text reply)
{
    const struct game_view before = client->game.view, *now = &client->game.view;
    take_status(client, reply);
    if (action_has_run(client->action, &before, now)) {
        client->game.placements += client->action == ASK_PLACE;
        client->action = ASK_NOTHING;
    }
    client->attached = true;
    if (client->action == ASK_NOTHING && now->pending.count > 0)
        action_fire_all(client, &now->pending);
    else
        client_send_action(client);
}

/* Any other NEW would resign a match that LOGIN took up. That of its league gives its id. */
static void take_match(struct client *client, struct text reply)
{
    struct game_view view = view_read(reply, clock_now());
    client->attached = true;
    if (answer_kind(reply) == ANSWER_OK && is_match(&view) && !state_is_over(view.state)) {
        client->game = (struct current_game){0};
        choose_league_of(client, &view);
        action_join_league(client);
        return;
    }
    if (!client_awaits_league(client))
        client_ask_standings(client);
    client_send_action(client);
}

static void take_info(struct client *client, struct text reply)
{
    uint64_t seconds;
    client->move_time = (int)answer_number(reply, "move_time");
    if (text_to_number(answer_value(reply, "game_ttl"), &seconds) && seconds <= INT32_MAX)
        client->game_ttl = (micros)seconds * SECOND;
}

static void take_hint(struct client *client, struct text reply)
{
    struct current_game *game = &client->game;
    game->hint = value_as_cells(reply, "cell", &game->view.rules);
    if (game->hint.count == 0)
        return;
    game->hints++;
    messages_add(&client->log, TONE_NOTICE, "Hint: try %s.%s",
                 game->hint.count > 1 ? "the cells now marked"
                                      : cell_name(game->hint.cells[0]).text,
                 game->unranked ? "" : " With a hint, this game no longer counts as a high score.");
    if (!game->unranked)
        game->unranked = "you took a hint";
}

static void check_rank(struct client *client, const struct ranking *before,
                       const struct ranking *after)
{
    struct current_game *game = &client->game;
    int rank = ranking_entered(before, after, &client->choices.player, game->view.shots);
    game->rank_checked = true;
    if (game->unranked)
        messages_add(&client->log, TONE_PLAIN, "This win does not count as a high score: %s.",
                     game->unranked);
    else if (rank > 0)
        messages_add(&client->log, TONE_GOOD, "You have entered the high-score table, at rank %d!",
                     rank);
}

static void take_scores(struct client *client, enum play_kind kind,
                        const struct gridfire_reply *reply)
{
    const struct game_view *view = &client->game.view;
    struct ranking ranking = ranking_read(reply);
    if (view->state == STATE_WON && view->kind == kind && !view->in_room &&
        !client->game.rank_checked)
        check_rank(client, &client->rankings[kind], &ranking);
    client->rankings[kind] = ranking;
}

/* Whether the player is looking at the result of a match in a round robin that goes on. */
static bool rests_in_round_robin(const struct client *client)
{
    const struct standings_table *table = &client->standings;
    const struct game_view *view = &client->game.view;
    return state_is_over(view->state) && names_match(&view->league, &table->league) &&
           table->by_points && !name_is(&table->state, "closed") && !client_awaits_league(client);
}

/* A round robin takes a player who does not ask for the next match to be absent. */
static void tell_matches_left(struct client *client)
{
    const struct standings_table *table = &client->standings;
    int left = 0;
    for (int i = 0; i < table->count && rests_in_round_robin(client); i++) {
        if (names_match(&table->rows[i].name, &client->choices.player))
            left = table->rows[i].left;
    }
    if (left > 0 && left != client->game.matches_left)
        messages_add(&client->log, TONE_NOTICE,
                     "You have %d match%s left. Press m, or you may forfeit %s.", left,
                     left == 1 ? "" : "es", left == 1 ? "it" : "them");
    client->game.matches_left = left;
}

/* What goes before the server's sentence. */
static const char *refusal_heading(struct text reply, const char *otherwise)
{
    struct text code = answer_word(reply);
    return text_is(code, "wrong-rules") ? "Your rules differ (--rules sets them): "
           : text_is(code, "bad-rules") ? "These rules cannot be played: "
           : text_is(code, "no-room")   ? "No room (Tab picks up a ship): "
                                        : otherwise;
}

/* A guest can also be denied for having been disqualified, which no log-in would mend. */
static bool asks_for_login(struct text reply)
{
    return text_is(answer_word(reply), "denied") &&
           memmem(reply.start, reply.length, "LOGIN", strlen("LOGIN"));
}

/* The program ends when the league that it was started for has no more matches for the player. What
 * follows a ';' in the server's sentence is advice for those who type commands. */
static void take_league_refusal(struct client *client, struct text reply)
{
    struct text code = answer_word(reply), sentence = answer_sentence(reply);
    if (text_is(code, "no-show")) {
        action_join_league(client);
        return;
    }
    bool is_given = names_match(&client->choices.league, &client->given_league);
    if (text_is(code, "closed")) {
        struct text why = text_take_until(&sentence, ';');
        messages_add(is_given ? &client->farewell : &client->log, TONE_NOTICE,
                     "No more matches: %.*s.", (int)why.length, why.start);
    } else if (asks_for_login(reply)) {
        messages_add(&client->log, TONE_BAD, "You must log in: quit, and add --key-file FILE.");
    } else if (text_is(code, "denied") && is_given) {
        messages_add(&client->dismissal, TONE_BAD, "%.*s", (int)sentence.length, sentence.start);
    } else {
        messages_add(&client->log, TONE_BAD, "%s%.*s", refusal_heading(reply, "No match: "),
                     (int)sentence.length, sentence.start);
    }
    client_ask_standings(client);
}

static void take_refusal(struct client *client, enum request request, struct text reply)
{
    struct text sentence = answer_sentence(reply);
    bool taken = text_is(answer_word(reply), "no-game");
    if (request == ASK_BATTLESHIP_SCORES || request == ASK_ROBOT_SCORES || request == ASK_STANDINGS)
        return; /* the table says that it is not to be had */
    bool expired = text_is(answer_word(reply), "unknown-id");
    if (request == ASK_RESUME && text_is(answer_word(reply), "denied"))
        messages_add(&client->dismissal, TONE_BAD,
                     "the game needs its player's key (--key-file): %.*s", (int)sentence.length,
                     sentence.start);
    if (!taken && !expired) {
        messages_add(&client->log, TONE_BAD, "%s%.*s", refusal_heading(reply, ""),
                     (int)sentence.length, sentence.start);
        if (request == ASK_RESUME) /* the game may still be there */
            client_hang_up(client);
        return;
    }
    if (taken)
        messages_add(&client->log, TONE_BAD, "The game is gone: another connection has taken it.");
    else
        messages_add(&client->log, TONE_BAD, "The game is gone: %.*s", (int)sentence.length,
                     sentence.start);
    client->game = (struct current_game){0};
    client->action = ASK_NOTHING;
    client->attached = request != ASK_RESUME || !client_has_key(client);
    if (!client->attached)
        client_ask(client, ASK_MATCH, "STATUS");
}

static void take_revealed(struct current_game *game, const struct gridfire_reply *reply)
{
    for (size_t i = 0; i < reply->row_count; i++)
        known_board_read_piece(&game->view.target, text_of(reply->rows[i]));
    game->revealed = true;
}

/* ---- The lists of opponents ---- */

static struct listed_opponent read_opponent(struct text row, enum play_kind kind)
{
    struct listed_opponent opponent = {.name = value_as_name(row, "name"),
                                       .kind = kind,
                                       .scripted = text_is(answer_value(row, "kind"), "script"),
                                       .broken = text_is(answer_value(row, "state"), "broken")};
    answer_phrase(row, "about", opponent.about, sizeof opponent.about);
    if (opponent.about[0] == '\0')
        snprintf(opponent.about, sizeof opponent.about, "%s",
                 opponent.scripted ? "A script, from a config file." : "A player of the server's.");
    return opponent;
}

/* A row that names no game is Battleship's. One whose game is "-" may be either's. */
static bool is_for_game(struct text row, enum play_kind kind)
{
    struct text game = answer_value(row, "game");
    return kind == PLAY_BATTLESHIP || (game.length > 0 && !text_is(game, "battleship"));
}

/* The player's own config file comes first. */
static void read_opponents(struct client *client, enum play_kind kind,
                           const struct gridfire_reply *reply)
{
    struct opponent_list list = {calloc(reply->row_count + 1, sizeof *list.rows), 0};
    if (!list.rows)
        return;
    if (client->config.path && client->config_kind == kind)
        list.rows[list.count++] = (struct listed_opponent){.name = {SENT_OPPONENT},
                                                           .kind = kind,
                                                           .scripted = true,
                                                           .about = "Your own config file."};
    for (size_t i = 0; i < reply->row_count; i++) {
        struct listed_opponent opponent = read_opponent(text_of(reply->rows[i]), kind);
        if (is_for_game(text_of(reply->rows[i]), kind) && !name_is(&opponent.name, "") &&
            !client_is_own_config(client, &opponent.name))
            list.rows[list.count++] = opponent;
    }
    free(client->opponents[kind].rows);
    client->opponents[kind] = list;
}

/* The name of --opponent is taken for Battleship's, unless it or the rules are only Robot World's.
 */
static void play_named_opponent(struct client *client)
{
    struct name *names = client->choices.opponents, named = names[PLAY_BATTLESHIP];
    const struct rule_options *rules = client->choices.rules;
    bool robots =
        (client_find_opponent(client, PLAY_ROBOTS, &named) &&
         !client_find_opponent(client, PLAY_BATTLESHIP, &named)) ||
        (rules[PLAY_ROBOTS].spelling.keys != 0 && rules[PLAY_BATTLESHIP].spelling.keys == 0);
    client->awaits_opponents = false;
    if (robots) {
        names[PLAY_ROBOTS] = named;
        names[PLAY_BATTLESHIP] = client->default_opponent;
    }
    action_new_game(client, robots ? PLAY_ROBOTS : PLAY_BATTLESHIP);
}

/* A refusal is an empty list, since a server need not have OPPONENTS, or scripts for robots. */
static void take_opponents(struct client *client, enum play_kind kind,
                           const struct gridfire_reply *reply)
{
    struct name *chosen = &client->choices.opponents[PLAY_BATTLESHIP];
    read_opponents(client, kind, reply);
    if (kind == PLAY_BATTLESHIP)
        client->default_opponent = value_as_name(text_of(reply->line), "default");
    else if (client->awaits_opponents)
        play_named_opponent(client);
    if (name_is(chosen, "")) {
        *chosen = client->default_opponent;
        client_fit_opponent(client);
    }
}

/* ---- Any reply ---- */

static void take_success(struct client *client, enum request request,
                         const struct gridfire_reply *reply)
{
    struct text line = text_of(reply->line);
    switch (request) {
    case ASK_NEW:
        take_new(client, line);
        break;
    case ASK_PLACE:
        client->game.placements++;
        client->game.outdated = true;
        break;
    case ASK_HINT:
        take_hint(client, line);
        break;
    case ASK_RESUME:
        take_resumed(client, line);
        break;
    case ASK_STATUS:
    case ASK_POLL:
        take_status(client, line);
        break;
    case ASK_REVEAL:
        take_revealed(&client->game, reply);
        break;
    case ASK_HABITS:
        tell_habits(&client->log, reply);
        break;
    case ASK_REVIEW:
        tell_review(&client->log, reply);
        break;
    case ASK_STANDINGS:
        standings_read(&client->standings, reply);
        tell_matches_left(client);
        break;
    case ASK_INFO:
        take_info(client, line);
        break;
    case ASK_BATTLESHIP_SCORES:
    case ASK_ROBOT_SCORES:
        take_scores(client, request == ASK_ROBOT_SCORES ? PLAY_ROBOTS : PLAY_BATTLESHIP, reply);
        break;
    default: /* the STATUS behind a FIRE or a RESIGN tells all */
        client->game.outdated = true;
        break;
    }
}

static bool is_about_a_game(enum request request)
{
    return request >= ASK_PLACE && request <= ASK_REVEAL;
}

void client_take_reply(struct client *client, enum request request,
                       const struct gridfire_reply *reply)
{
    struct text line = text_of(reply->line);
    if (request == client->action)
        client->action = ASK_NOTHING;
    if (is_about_a_game(request) && client->game.id[0] == '\0')
        return; /* The player has left it. */
    if (request == ASK_MATCH)
        take_match(client, line);
    else if (request == ASK_OPPONENTS || request == ASK_ROBOT_OPPONENTS)
        take_opponents(client, request == ASK_OPPONENTS ? PLAY_BATTLESHIP : PLAY_ROBOTS, reply);
    else if (answer_kind(line) == ANSWER_OK)
        take_success(client, request, reply);
    else if (request == ASK_NEW && client->action_is_for_league)
        take_league_refusal(client, line);
    else
        take_refusal(client, request, line);
}

/* ---- The connection ---- */

void client_open(struct client *client)
{
    client->server = connection_new(&client->address, &client->credentials,
                                    (struct gridfire_options){.reconnect = true});
    client_forget_link(client);
}

/* The library has logged in and taken up the game, and `reply` is the server's last answer. */
static void take_link(struct client *client, const struct gridfire_reply *reply)
{
    if (client->lost && !client->shares_server)
        messages_add(&client->log, TONE_NOTICE, "Connected again.");
    client->lost = false;
    client->connected = true;
    client->attached = !client->resumes && !client_has_key(client);
    if (strcmp(reply->word, "login") == 0)
        client->choices.player = value_as_name(text_of(reply->line), "name");
    else if (client_has_key(client) && name_is(&client->choices.player, ""))
        client->choices.player = client->credentials.name;
    if (client->config.path && !client->config_is_taken)
        client_send_config(client);
    client_ask(client, ASK_INFO, "INFO");
    client_ask_opponents(client);
    client_ask_scores(client, PLAY_BATTLESHIP);
    client_ask_scores(client, PLAY_ROBOTS);
    if (client->resumes)
        client_take_reply(client, ASK_RESUME, reply);
    else if (client_has_key(client))
        client_ask(client, ASK_MATCH, "STATUS");
    else
        client_send_action(client);
}

static void take_loss(struct client *client, const struct gridfire_reply *reply)
{
    if (!client->hung_up && !client->lost && !client->shares_server)
        messages_add(&client->log, TONE_NOTICE, "Connection lost: %s", reply->sentence);
    client->lost |= !client->hung_up;
    client->hung_up = false;
    client_forget_link(client);
}

/* Only a denial is quoted, and never the name: with a file's words swapped, that is the key. */
static void take_dismissal(struct client *client, const struct gridfire_reply *reply)
{
    struct text why = answer_sentence(text_of(reply->line));
    if (strcmp(reply->word, "kicked") == 0)
        messages_add(&client->dismissal, TONE_BAD, "disconnected by the server: %.*s",
                     (int)why.length, why.start);
    else if (strcmp(reply->word, "denied") == 0)
        messages_add(&client->dismissal, TONE_BAD, "cannot log in: %.*s", (int)why.length,
                     why.start);
    else if (reply->status == GRIDFIRE_DENIED)
        messages_add(&client->dismissal, TONE_BAD, "cannot log in: ERR %s", reply->word);
    else
        messages_add(&client->dismissal, TONE_BAD, "%s", reply->sentence);
    client_forget_link(client);
}

static void take_config_reply(struct client *client, const struct gridfire_reply *reply)
{
    if (reply->status == GRIDFIRE_ERR) {
        buffer_add(&client->config_refusal, reply->line);
        client_hang_up(client);
    } else if (--client->config_unanswered == 0) {
        client->config_is_taken = true;
        client_take_request(client);
    }
}

void client_take(struct client *client, const struct gridfire_reply *reply)
{
    if (reply->status == GRIDFIRE_CONNECTED)
        take_link(client, reply);
    else if (reply->status == GRIDFIRE_LOST)
        take_loss(client, reply);
    else if (reply->status != GRIDFIRE_OK && reply->status != GRIDFIRE_ERR)
        take_dismissal(client, reply);
    else if (client->asked[0] == ASK_CONFIG)
        take_config_reply(client, reply);
    else
        client_take_reply(client, client_take_request(client), reply);
}

/* The server says nothing unasked, not even that the other player has resigned, or that a ruling
 * has given this one another match to play. */
void client_poll(struct client *client)
{
    const struct game_view *view = &client->game.view;
    if (!client->attached || client->asked_count > 0 || clock_now() < client->heard_at + SECOND)
        return;
    if (view->in_room && !state_is_over(view->state))
        client_ask(client, ASK_POLL, "STATUS");
    else if (rests_in_round_robin(client))
        client_ask_standings(client);
}

void client_close(struct client *client)
{
    gridfire_free(client->server);
    for (int kind = 0; kind < PLAY_KINDS; kind++)
        free(client->opponents[kind].rows);
    config_upload_free(&client->config);
    buffer_free(&client->config_refusal);
}
