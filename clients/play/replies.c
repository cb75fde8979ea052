#include "clients/play/replies.h"

#include "clients/play/actions.h"
#include "clients/play/game_messages.h"
#include "clients/play/lessons.h"
#include "clients/play/requests.h"
#include "protocol/strategy/strategy.h"
#include "protocol/wire/wire.h"

static bool is_scripted(const struct client *client, const struct name *opponent)
{
    for (int i = 0; i < client->opponent_count; i++) {
        if (name_is(&client->opponents[i].name, opponent->text))
            return client->opponents[i].scripted;
    }
    return false;
}

/* Only an explanation: whether a win has counted is read from SCORES. */
static const char *why_unranked(const struct client *client, struct text reply)
{
    struct name opponent = value_as_name(reply, "opponent");
    return client->choices.seeded                 ? "the game had a seed"
           : is_scripted(client, &opponent)       ? "the opponent was a script"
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

/* Its STATUS does not repeat the cell. */
static void recall_robot_shot(const struct current_game *game, struct game_view *now)
{
    now->last = game->view.last;
    if (now->shots == game->view.shots + 1 && game->aimed.count > 0)
        now->last = (struct turn_shots){
            1, {game->aimed.cells[0]}, {!name_is(&now->last_at_robots, "miss")}};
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
        game_messages_update(&client->log, &game->view, &now);
    else
        game_messages_begin(&client->log, &now);
    if (now.shots != game->view.shots || state_is_over(now.state))
        game->hint.count = 0;
    if (is_match(&now))
        choose_league_of(client, &now);
    game->view = now;
    game->known = true;
    game->outdated = false;
    if (state_is_over(now.state) && !game->revealed) {
        client_ask(client, ASK_REVEAL, "REVEAL");
        if (!now.in_room && name_is(&now.enemy, ADAPTIVE_NAME))
            client_ask(client, ASK_HABITS, "HABITS");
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
        return memcmp(&before->own, &now->own, sizeof now->own) != 0;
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

static void take_standings(struct client *client, struct text reply)
{
    league_table_finish(&client->incoming_standings, reply);
    client->standings = client->incoming_standings;
    client->incoming_standings.count = 0;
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
    game->hint = value_as_aim(reply, "cell", &game->view.rules);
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

static void check_rank(struct client *client, const struct ranking *before)
{
    struct current_game *game = &client->game;
    int rank =
        ranking_entered(before, &client->incoming, &client->choices.player, game->view.shots);
    game->rank_checked = true;
    if (game->unranked)
        messages_add(&client->log, TONE_PLAIN, "This win does not count as a high score: %s.",
                     game->unranked);
    else if (rank > 0)
        messages_add(&client->log, TONE_GOOD, "You have entered the high-score table, at rank %d!",
                     rank);
}

static void take_scores(struct client *client, enum play_kind kind)
{
    const struct game_view *view = &client->game.view;
    client->incoming.known = true;
    if (view->state == STATE_WON && view->kind == kind && !view->in_room &&
        !client->game.rank_checked)
        check_rank(client, &client->rankings[kind]);
    client->rankings[kind] = client->incoming;
    client->incoming = (struct ranking){0};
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

static void take_league_refusal(struct client *client, struct text reply)
{
    struct text code = answer_word(reply), sentence = answer_sentence(reply);
    if (text_is(code, "no-show")) {
        action_join_league(client);
        return;
    }
    if (text_is(code, "closed"))
        messages_add(&client->log, TONE_NOTICE, "The league is closed: it starts no more matches.");
    else if (text_is(code, "denied") && !client_has_key(client))
        messages_add(&client->log, TONE_BAD, "You must log in: quit, and add --key-file FILE.");
    else
        messages_add(&client->log, TONE_BAD, "%s%.*s", refusal_heading(reply, "No match: "),
                     (int)sentence.length, sentence.start);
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
            client_reconnect_later(client);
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

static void take_success(struct client *client, enum request request, struct text reply)
{
    switch (request) {
    case ASK_NEW:
        take_new(client, reply);
        break;
    case ASK_PLACE:
        client->game.placements++;
        client->game.outdated = true;
        break;
    case ASK_HINT:
        take_hint(client, reply);
        break;
    case ASK_RESUME:
        take_resumed(client, reply);
        break;
    case ASK_STATUS:
    case ASK_POLL:
        take_status(client, reply);
        break;
    case ASK_REVEAL:
        client->game.revealed = true;
        break;
    case ASK_HABITS:
    case ASK_REVIEW:
        client_take_row(client, request, reply);
        break;
    case ASK_CONFIG:
        break;
    case ASK_STANDINGS:
        take_standings(client, reply);
        break;
    case ASK_INFO:
        take_info(client, reply);
        break;
    case ASK_OPPONENTS:
        if (name_is(&client->choices.opponent, "")) {
            client->choices.opponent = value_as_name(reply, "default");
            client_fit_opponent(client);
        }
        break;
    case ASK_BATTLESHIP_SCORES:
    case ASK_ROBOT_SCORES:
        take_scores(client, request == ASK_ROBOT_SCORES ? PLAY_ROBOTS : PLAY_BATTLESHIP);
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

void client_take_reply(struct client *client, enum request request, struct text reply)
{
    if (request == client->action)
        client->action = ASK_NOTHING;
    if (is_about_a_game(request) && client->game.id[0] == '\0') { /* the player has left it */
        if (request == ASK_RESUME) {
            client->attached = true;
            client_send_action(client);
        }
    } else if (request == ASK_MATCH) {
        take_match(client, reply);
    } else if (answer_kind(reply) == ANSWER_OK) {
        take_success(client, request, reply);
    } else if (request == ASK_NEW && client->action_is_for_league) {
        take_league_refusal(client, reply);
    } else {
        take_refusal(client, request, reply);
    }
}

static void take_opponent(struct client *client, struct text row)
{
    struct name name = value_as_name(row, "name");
    if (client->opponent_count < OPPONENT_LIMIT && !client_is_own_config(client, &name))
        client->opponents[client->opponent_count++] =
            (struct listed_opponent){name, text_is(answer_value(row, "kind"), "script")};
}

void client_take_row(struct client *client, enum request request, struct text row)
{
    if (request == ASK_REVEAL)
        chart_reveal(&client->game.revealed_cells, &client->game.view.rules, row);
    else if (request == ASK_BATTLESHIP_SCORES || request == ASK_ROBOT_SCORES)
        ranking_add(&client->incoming, row);
    else if (request == ASK_HABITS)
        lessons_add_habits(&client->log, row);
    else if (request == ASK_REVIEW)
        lessons_add_review(&client->log, row);
    else if (request == ASK_STANDINGS)
        league_table_add(&client->incoming_standings, row);
    else if (request == ASK_OPPONENTS)
        take_opponent(client, row);
}
