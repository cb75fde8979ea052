#include "server/views/battleship_picture.h"

#include "protocol/rules/replay.h"
#include "protocol/wire/placing.h"
#include "server/views/board_picture.h"

#include <stdio.h>

/* One side's share of a line. */
struct half_line {
    char text[40];
};

static const struct board *own_board(const struct view *view)
{
    return &rules_of(view)->boards[view->seat->side];
}

static const struct board *target_board(const struct view *view)
{
    return &rules_of(view)->boards[!view->seat->side];
}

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

static void draw_boards(const struct view *view, enum ships_are enemy)
{
    const char *footer = rules_of(view)->practice ? "(none, in practice)" : NULL;
    draw_two_boards(view->reply,
                    (struct drawn_board[]){{"Your fleet", own_board(view), SHIPS_SHOWN, footer},
                                           {"Enemy waters", target_board(view), enemy, NULL}});
}

static void tell_our_shot(struct reply *reply, struct shot shot)
{
    struct cell_name cell = square_name(shot.square);
    if (shot.result == SHOT_SUNK)
        reply_say_in(reply, STYLE_GOOD, "You fired at %s: a hit. You sank the %s!", cell.text,
                     ship_name(shot.ship));
    else
        reply_say_in(reply, shot.result == SHOT_HIT ? STYLE_GOOD : STYLE_PLAIN,
                     "You fired at %s: %s", cell.text,
                     shot.result == SHOT_HIT ? "a hit!" : "a miss.");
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
    struct shot shot = own_board(view)->last;
    struct cell_name cell = square_name(shot.square);
    struct name enemy = enemy_subject(view);
    int ship = fleet_ship_at(&own_board(view)->fleet, shot.square);
    if (shot.result == SHOT_NONE)
        reply_say(reply, "%s has no shots left.", enemy.text);
    else if (shot.result != SHOT_MISS)
        reply_say_in(reply, STYLE_BAD, "%s fired at %s and %s your %s!", enemy.text, cell.text,
                     shot.result == SHOT_SUNK ? "sank" : "hit", ship_name(ship));
    else if (ship != NO_SHIP)
        reply_say(reply, "%s fired at %s again, and wasted its turn.", enemy.text, cell.text);
    else
        reply_say(reply, "%s fired at %s and missed.", enemy.text, cell.text);
}

int battleship_next_ship(const struct view *view)
{
    return __builtin_ctz(battleship_unplaced(rules_of(view), view->seat->side));
}

struct position battleship_free_position(const struct view *view, int ship)
{
    int number = 0;
    while (fleet_obstacle(&own_board(view)->fleet, ship, position_numbered(ship, number)) !=
           NO_SHIP)
        number++;
    return position_numbered(ship, number);
}

int battleship_fresh_square(const struct view *view)
{
    int square = square_at((struct location){4, 4});
    while (squares_has(target_board(view)->fired, square))
        square = (square + 37) % BOARD_SQUARES; /* coprime, so it reaches every square */
    return square;
}

static void ask_for_ship(const struct view *view)
{
    struct reply *reply = view->reply;
    int ship = battleship_next_ship(view);
    struct position position = battleship_free_position(view, ship);
    reply_say(reply, "Place your %s (%d cells), such as PLACE %s %s %s", ship_name(ship),
              ship_length(ship), ship_keyword(ship), square_name(position.bow).text,
              position.step == ACROSS ? "right" : "down");
    reply_say(reply, "It can go right, down, left or up. PLACE random places all the rest.");
}

static void ask_for_shot(const struct view *view)
{
    struct reply *reply = view->reply;
    int square = battleship_fresh_square(view);
    if (battleship_may_place(rules_of(view), view->seat->side))
        reply_say(reply, "Your fleet is ready. Until your first shot, PLACE can still move it.");
    reply_say(reply, "Your shot: type FIRE and a cell, such as FIRE %s.", square_name(square).text);
}

static void tell_the_end(const struct view *view)
{
    struct reply *reply = view->reply;
    const struct battleship *rules = rules_of(view);
    const char *lapse = rules->called_off == ENDING_RESIGNED ? "resigned" : "ran out of time";
    struct name enemy = enemy_subject(view);
    enum game_state state = seat_state(view->seat);
    if (state == STATE_DRAW)
        reply_say(reply, "A draw: %s.",
                  rules->called_off ? "you both ran out of time" : "both fleets sank in one round");
    else if (state == STATE_WON && rules->called_off)
        reply_say_in(reply, STYLE_GOOD, "%s %s. You won!", enemy.text, lapse);
    else if (state == STATE_WON)
        reply_say_in(reply, STYLE_GOOD, "You won in %d shots!", target_board(view)->shot_count);
    else if (rules->called_off)
        reply_say_in(reply, STYLE_BAD, "You %s. %s won.", lapse, enemy.text);
    else
        reply_say_in(reply, STYLE_BAD, "%s won.", enemy.text);
    if (!reply->play)
        reply_say(reply, "Type REVEAL to see the enemy's ships, AGAIN for %s, or QUIT.",
                  game_is_in_league(game_of(view->seat)) ? "your next match" : "a rematch");
}

static void prompt(const struct view *view)
{
    enum game_state state = seat_state(view->seat);
    int pending = battleship_pending(rules_of(view), view->seat->side);
    if (state_is_over(state)) {
        tell_the_end(view);
        return;
    }
    if (view->reply->play)
        return; /* its prompt comes last */
    if (pending != NO_SQUARE) {
        reply_say(view->reply,
                  "Your shot at %s waits for the enemy's. Type FIRE %s to wait with it.",
                  square_name(pending).text, square_name(pending).text);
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
    if (rules_of(view)->practice)
        reply_say(reply, "Target practice: sink five ships in few shots. Nobody fires back.");
    else if (is_match(view))
        reply_say(reply, "Battleship against %s. You both fire at once.", enemy_title(view));
    else
        reply_say(reply, "Battleship against %s. Sink its five ships first!",
                  game_of(view->seat)->opponent->name.text);
}

void battleship_draw(const struct view *view)
{
    const struct battleship *rules = rules_of(view);
    draw_boards(view, view->reply->play && battleship_is_over(rules) ? SHIPS_SHOWN : SHIPS_HIDDEN);
    if (target_board(view)->shot_count > 0 && !rules->called_off) {
        tell_our_shot(view->reply, target_board(view)->last);
        if (is_match(view) || (seat_state(view->seat) != STATE_WON && !rules->practice))
            tell_their_shot(view);
    }
    prompt(view);
}

void battleship_draw_revealed(const struct view *view)
{
    draw_boards(view, SHIPS_SHOWN);
    if (!battleship_is_over(rules_of(view)))
        prompt(view);
    else if (!view->reply->play)
        reply_say(view->reply, "Type AGAIN for a rematch.");
}

void battleship_tell_wait(const struct view *view)
{
    reply_say(view->reply, "Waiting for %s's shot, up to %d seconds.", enemy_title(view),
              table_time_left(view->table, game_of(view->seat)));
}

static struct half_line shot_line(struct shot shot)
{
    struct half_line line = {"-"};
    bool sank = shot.result == SHOT_SUNK;
    if (shot.result != SHOT_NONE)
        snprintf(line.text, sizeof line.text, "%-4s%s%s", square_name(shot.square).text,
                 sank ? "sank the " : result_words[shot.result].text,
                 sank ? ship_name(shot.ship) : "");
    return line;
}

void battleship_draw_history(const struct view *view)
{
    int side = view->seat->side;
    struct replay replay;
    reply_say(view->reply, "  Round  %-32s%s", "You", enemy_subject(view).text);
    for (replay_start(&replay, record_of(view->seat)); replay_next_round(&replay);)
        reply_say(view->reply, "  %5d  %-32s%s", battleship_shots(&replay.game, side),
                  shot_line(replay.game.boards[!side].last).text,
                  shot_line(replay.game.boards[side].last).text);
}
