#include "server/session/battleship_picture.h"

#include "protocol/wire/placing.h"
#include "server/session/grid.h"
#include "server/session/match.h"

#define COLUMN_NUMBERS "   1  2  3  4  5  6  7  8  9 10"
#define SIDE_BY_SIDE "  %-38s%s"

/* One board's share of a line. */
struct half_line {
    char text[40];
};

static struct half_line board_row(const struct grid *grid, struct shot last, int row)
{
    struct half_line line = {{(char)('A' + row), ' '}};
    char *end = line.text + 2;
    for (int square = row * BOARD_SIDE; square < (row + 1) * BOARD_SIDE; square++) {
        bool latest = last.result != SHOT_NONE && last.square == square;
        *end++ = latest ? '[' : ' ';
        *end++ = grid->marks[square];
        *end++ = latest ? ']' : ' ';
    }
    if (end[-1] == ' ')
        end[-1] = '\0';
    return line;
}

static struct half_line afloat_line(const struct board *board)
{
    struct half_line line = {"Afloat: none"};
    char *end = line.text + strlen("Afloat:");
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        const char entry[] = {' ', SHIP_LETTERS[ship], '(', (char)('0' + ship_length(ship)), ')'};
        if (board_afloat(board) & ship_bit(ship)) {
            memcpy(end, entry, sizeof entry);
            end += sizeof entry;
        }
    }
    return line;
}

static void draw_boards(struct reply *reply, const struct battleship *game, enum ships_are enemy)
{
    struct grid own = grid_of(&game->own, SHIPS_SHOWN);
    struct grid target = grid_of(&game->target, enemy);
    reply_say(reply, SIDE_BY_SIDE, "   Your fleet", "   Enemy waters");
    reply_say(reply, SIDE_BY_SIDE, COLUMN_NUMBERS, COLUMN_NUMBERS);
    for (int row = 0; row < BOARD_SIDE; row++)
        reply_say(reply, SIDE_BY_SIDE, board_row(&own, game->own.last, row).text,
                  board_row(&target, game->target.last, row).text);
    reply_say(reply, SIDE_BY_SIDE,
              game->practice ? "(none, in practice)" : afloat_line(&game->own).text,
              afloat_line(&game->target).text);
    reply_say(reply, "  . water   o miss   x hit   ABFSM ship   abfsm ship hit   [ ] last shot");
}

static void tell_our_shot(struct reply *reply, struct shot shot)
{
    struct cell_name cell = square_name(shot.square);
    if (shot.result == SHOT_SUNK)
        reply_say(reply, "You fired at %s: a hit. You sank the %s!", cell.text,
                  ship_name(shot.ship));
    else
        reply_say(reply, "You fired at %s: %s", cell.text,
                  shot.result == SHOT_HIT ? "a hit!" : "a miss.");
}

/* To begin a sentence with. */
static struct name enemy_subject(const struct game *game)
{
    struct name subject = {{0}};
    memcpy(subject.text, enemy_title(game), strlen(enemy_title(game)));
    if (ascii_is_letter(subject.text[0]))
        subject.text[0] = (char)(subject.text[0] - 'a' + 'A');
    return subject;
}

static void tell_their_shot(struct reply *reply, const struct game *game)
{
    struct shot shot = game->battleship.own.last;
    struct cell_name cell = square_name(shot.square);
    struct name enemy = enemy_subject(game);
    int ship = fleet_ship_at(&game->battleship.own.fleet, shot.square);
    if (shot.result == SHOT_NONE)
        reply_say(reply, "%s has no shots left.", enemy.text);
    else if (shot.result != SHOT_MISS)
        reply_say(reply, "%s fired at %s and %s your %s!", enemy.text, cell.text,
                  shot.result == SHOT_SUNK ? "sank" : "hit", ship_name(ship));
    else if (ship != NO_SHIP)
        reply_say(reply, "%s fired at %s again, and wasted its turn.", enemy.text, cell.text);
    else
        reply_say(reply, "%s fired at %s and missed.", enemy.text, cell.text);
}

/* Suggests a command that will work, so that a newcomer can copy it. */
static void ask_for_ship(struct reply *reply, const struct battleship *game)
{
    int ship = 0;
    while (!(battleship_unplaced(game) & ship_bit(ship)))
        ship++;
    int number = 0;
    while (fleet_obstacle(&game->own.fleet, ship, position_numbered(ship, number)) != NO_SHIP)
        number++;
    struct position position = position_numbered(ship, number);
    reply_say(reply, "Place your %s (%d cells), such as PLACE %s %s %s", ship_name(ship),
              ship_length(ship), ship_keyword(ship), square_name(position.bow).text,
              position.step == ACROSS ? "right" : "down");
    reply_say(reply, "It can go right, down, left or up. PLACE random places all the rest.");
}

static void ask_for_shot(struct reply *reply, const struct battleship *game)
{
    int square = square_at((struct location){4, 4});
    while (squares_has(game->target.fired, square))
        square = (square + 37) % BOARD_SQUARES; /* coprime, so it reaches every square */
    if (battleship_may_place(game))
        reply_say(reply, "Your fleet is ready. Until your first shot, PLACE can still move it.");
    reply_say(reply, "Your shot: type FIRE and a cell, such as FIRE %s.", square_name(square).text);
}

static void tell_the_end(struct reply *reply, const struct game *game)
{
    const struct battleship *rules = &game->battleship;
    const char *lapse = rules->called_off == ENDING_RESIGNED ? "resigned" : "ran out of time";
    struct name enemy = enemy_subject(game);
    enum game_state state = battleship_state(rules);
    if (state == STATE_DRAW)
        reply_say(reply, "A draw: %s.",
                  rules->called_off ? "you both ran out of time" : "both fleets sank in one round");
    else if (state == STATE_WON && rules->called_off)
        reply_say(reply, "%s %s. You won!", enemy.text, lapse);
    else if (state == STATE_WON)
        reply_say(reply, "You won in %d shots!", rules->target.shot_count);
    else if (rules->called_off)
        reply_say(reply, "You %s. %s won.", lapse, enemy.text);
    else
        reply_say(reply, "%s won.", enemy.text);
    reply_say(reply,
              "Type REVEAL to see the enemy's ships, NEW battleship to play again, or QUIT.");
}

static void prompt(struct session *session)
{
    struct reply *reply = &session->reply;
    const struct game *game = session->game;
    enum game_state state = battleship_state(&game->battleship);
    if (state_is_over(state)) {
        tell_the_end(reply, game);
        return;
    }
    if (game->seat && game->seat->pending != NO_SQUARE) {
        struct cell_name cell = square_name(game->seat->pending);
        reply_say(reply, "Your shot at %s waits for the enemy's. Type FIRE %s to wait with it.",
                  cell.text, cell.text);
        return;
    }
    if (game->seat)
        reply_say(reply, "You have %d seconds to %s.", match_time_left(session->referee, game),
                  state == STATE_PLACING ? "place your fleet and take your first shot" : "fire");
    (state == STATE_PLACING ? ask_for_ship : ask_for_shot)(reply, &game->battleship);
}

void battleship_welcome(struct reply *reply, const struct game *game)
{
    if (game->battleship.practice)
        reply_say(reply, "Target practice: sink five ships in few shots. Nobody fires back.");
    else if (game->seat)
        reply_say(reply, "Battleship against %s. You both fire at once.", enemy_title(game));
    else
        reply_say(reply, "Battleship against %s. Sink its five ships first!",
                  game->opponent->name.text);
}

void battleship_draw(struct session *session)
{
    struct reply *reply = &session->reply;
    const struct game *game = session->game;
    const struct battleship *rules = &game->battleship;
    draw_boards(reply, rules, SHIPS_HIDDEN);
    if (rules->target.shot_count > 0 && !rules->called_off) {
        tell_our_shot(reply, rules->target.last);
        if (game->seat || (battleship_state(rules) != STATE_WON && !rules->practice))
            tell_their_shot(reply, game);
    }
    prompt(session);
}

void battleship_draw_revealed(struct session *session)
{
    const struct battleship *rules = &session->game->battleship;
    draw_boards(&session->reply, rules, SHIPS_SHOWN);
    if (state_is_over(battleship_state(rules)))
        reply_say(&session->reply, "Type NEW battleship to play again.");
    else
        prompt(session);
}
