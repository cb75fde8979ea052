#include "server/views/battleship_picture.h"

#include "protocol/rules/replay.h"
#include "protocol/wire/placing.h"
#include "server/views/board_picture.h"
#include "server/views/examples.h"

#include <stdio.h>

static bool is_match(const struct view *view)
{
    return game_of(view->seat)->match != NULL;
}

/* What to call the other side in a sentence. */
static const char *enemy_title(const struct view *view)
{
    if (!is_match(view))
        return "the computer";
    const char *name = other_seat(view->seat)->name.text;
    return name[0] != '\0' ? name : "the other player";
}

static void draw_boards(const struct view *view, const struct battleship *known,
                        enum ships_are enemy)
{
    int side = view->seat->side;
    const char *footer = known->practice ? "(none, in practice)" : NULL;
    draw_two_boards(
        view->reply, &known->rules,
        (struct drawn_board[]){{"Your fleet", &known->boards[side], SHIPS_SHOWN, footer},
                               {"Enemy waters", &known->boards[!side], enemy, NULL}});
}

static void tell_our_shot(struct reply *reply, const struct rules *rules, struct shot shot)
{
    struct cell_name cell = square_name(shot.square);
    if (shot_as_told(rules, shot).ship != NO_SHIP)
        reply_say_in(reply, STYLE_GOOD, "You fired at %s: a hit. You %s!", cell.text,
                     shot_words(rules, shot).text);
    else
        reply_say_in(reply, shot.result != SHOT_MISS ? STYLE_GOOD : STYLE_PLAIN,
                     "You fired at %s: %s", cell.text,
                     shot.result != SHOT_MISS ? "a hit!" : "a miss.");
}

/* To begin a sentence with. */
static struct name enemy_subject(const struct view *view)
{
    struct name subject = {{0}};
    memcpy(subject.text, enemy_title(view), strlen(enemy_title(view)));
    subject.text[0] = ascii_upper(subject.text[0]);
    return subject;
}

static void tell_their_shot(const struct view *view)
{
    struct reply *reply = view->reply;
    const struct rules *rules = &battleship_of(view)->rules;
    const struct board *own = &battleship_of(view)->boards[view->seat->side];
    struct shot shot = own->last;
    struct cell_name cell = square_name(shot.square);
    struct name enemy = enemy_subject(view);
    int ship = fleet_ship_at(rules, &own->fleet, shot.square);
    if (shot.result == SHOT_NONE)
        reply_say(reply, "%s has no shots left.", enemy.text);
    else if (shot.result != SHOT_MISS)
        reply_say_in(reply, STYLE_BAD, "%s fired at %s and %s your %s!", enemy.text, cell.text,
                     shot.result == SHOT_SUNK ? "sank" : "hit", ship_name(rules, ship));
    else if (ship != NO_SHIP)
        reply_say(reply, "%s fired at %s again, and wasted its turn.", enemy.text, cell.text);
    else
        reply_say(reply, "%s fired at %s and missed.", enemy.text, cell.text);
}

static void tell_round(const struct view *view, const struct replay *replay)
{
    const struct battleship *game = &replay->game;
    int side = view->seat->side;
    if (game->rules.turn == TURN_SALVO)
        tell_turn(view->reply, &game->rules, "You", &replay->round, side);
    else
        tell_our_shot(view->reply, &game->rules, game->boards[!side].last);
    if (game->rules.turn != TURN_ONE)
        tell_turn(view->reply, &game->rules, enemy_subject(view).text, &replay->round, !side);
    else if (is_match(view) || (seat_state(view->seat) != STATE_WON && !game->practice))
        tell_their_shot(view);
}

static void ask_for_ship(const struct view *view)
{
    const struct rules *rules = &battleship_of(view)->rules;
    int ship = example_ship(view);
    struct example where = example_position(view, ship, "right");
    if (where.text[0] == '\0') {
        reply_say(view->reply, "Your %s has no room. Move a ship, or type PLACE random all.",
                  ship_name(rules, ship));
        return;
    }
    reply_say(view->reply, "Place your %s (%d cell%s), such as PLACE %s %s", ship_name(rules, ship),
              rules->lengths[ship], rules->lengths[ship] == 1 ? "" : "s", ship_keyword(rules, ship),
              where.text);
    reply_say(view->reply, "It can go right, down, left or up. PLACE random places all the rest.");
}

static void ask_for_shot(const struct view *view)
{
    struct reply *reply = view->reply;
    int due = battleship_shots_due(battleship_of(view), view->seat->side);
    if (battleship_may_place(battleship_of(view), view->seat->side))
        reply_say(reply, "Your fleet is ready. Until your first shot, PLACE can still move it.");
    if (due == 1)
        reply_say(reply, "Your shot: type FIRE and a cell, such as FIRE %s.",
                  example_shots(view).text);
    else
        reply_say(reply, "Your salvo: type FIRE and %d cells, such as FIRE %s", due,
                  example_shortened(example_shots(view)).text);
}

static void tell_the_end(const struct view *view)
{
    struct reply *reply = view->reply;
    const struct battleship *game = battleship_of(view);
    const char *lapse = game->called_off == ENDING_RESIGNED ? "resigned" : "ran out of time";
    struct name enemy = enemy_subject(view);
    enum game_state state = seat_state(view->seat);
    if (state == STATE_DRAW)
        reply_say(reply, "A draw: %s.",
                  game->called_off ? "you both ran out of time" : "both fleets sank in one round");
    else if (state == STATE_WON && game->called_off)
        reply_say_in(reply, STYLE_GOOD, "%s %s. You won!", enemy.text, lapse);
    else if (state == STATE_WON)
        reply_say_in(reply, STYLE_GOOD, "You won in %d shots!",
                     battleship_shots(game, view->seat->side));
    else if (game->called_off)
        reply_say_in(reply, STYLE_BAD, "You %s. %s won.", lapse, enemy.text);
    else
        reply_say_in(reply, STYLE_BAD, "%s won.", enemy.text);
    if (!reply->play)
        reply_say(reply, "Type REVEAL for the enemy's ships, REVIEW, AGAIN for %s, or QUIT.",
                  game_is_in_league(game_of(view->seat)) ? "the next" : "a rematch");
}

static void prompt(const struct view *view)
{
    enum game_state state = seat_state(view->seat);
    struct example pending = pending_shots(view, ' ');
    if (state_is_over(state)) {
        tell_the_end(view);
        return;
    }
    if (view->reply->play)
        return; /* its prompt comes last */
    if (pending.text[0] != '\0') {
        reply_say(view->reply,
                  "Your shot at %s waits for the enemy's. Type FIRE %s to wait with it.",
                  pending.text, pending.text);
        return;
    }
    if (is_match(view))
        reply_say(view->reply, "You have %d seconds to %s.",
                  table_time_left(view->table, game_of(view->seat)),
                  state == STATE_PLACING ? "place your fleet and take your first shot" : "fire");
    (state == STATE_PLACING ? ask_for_ship : ask_for_shot)(view);
}

void battleship_welcome(const struct view *view)
{
    struct reply *reply = view->reply;
    if (battleship_of(view)->practice)
        reply_say(reply, "Target practice: sink the fleet in few shots. Nobody fires back.");
    else if (is_match(view))
        reply_say(reply, "Battleship against %s. You both fire at once.", enemy_title(view));
    else
        reply_say(reply, "Battleship against %s. Sink its fleet first!",
                  game_of(view->seat)->opponent->name.text);
}

void battleship_draw(const struct view *view)
{
    const struct battleship *game = battleship_of(view);
    struct replay replay;
    replay_all(&replay, record_of(view->seat), view->seat->side);
    draw_boards(view, &replay.game,
                view->reply->play && battleship_is_over(game) ? SHIPS_SHOWN : SHIPS_HIDDEN);
    if (replay.round.number > 0 && !game->called_off)
        tell_round(view, &replay);
    prompt(view);
}

void battleship_draw_revealed(const struct view *view)
{
    struct replay replay;
    draw_boards(view, replay_as_known(&replay, record_of(view->seat), view->seat->side),
                SHIPS_SHOWN);
    if (!battleship_is_over(battleship_of(view)))
        prompt(view);
    else if (!view->reply->play)
        reply_say(view->reply, "Type AGAIN for a rematch.");
}

void battleship_tell_wait(const struct view *view)
{
    reply_say(view->reply, "Waiting for %s's shot, up to %d seconds.", enemy_title(view),
              table_time_left(view->table, game_of(view->seat)));
}

struct half_line {
    char text[48];
};

static struct half_line shot_line(const struct replay *replay, int side, int index)
{
    struct half_line line = {{index == 0 ? '-' : '\0'}};
    if (index < replay->round.counts[side]) {
        struct shot shot = replay->round.shots[side][index];
        snprintf(line.text, sizeof line.text, "%-4s%s", square_name(shot.square).text,
                 shot_words(&replay->game.rules, shot).text);
    }
    return line;
}

void battleship_draw_history(const struct view *view)
{
    const struct record *record = record_of(view->seat);
    int side = view->seat->side;
    struct replay replay;
    reply_say(view->reply, "  Round  %-32s%s", "You", enemy_subject(view).text);
    for (replay_start(&replay, record, side); replay_next_round(&replay);) {
        const int *counts = replay.round.counts;
        for (int i = 0;
             (i < counts[0] || i < counts[1]) && replay.round.number > record->unordered_rounds;
             i++)
            reply_say(view->reply, "  %5d  %-32s%s", replay.round.number,
                      shot_line(&replay, side, i).text, shot_line(&replay, !side, i).text);
    }
}
