/* Battleship for people: both boards within 80 columns, sentences about the shots, and examples of
 * what to type next. */
#include "protocol/games/battleship/internal.h"

#include <stdio.h>

/* ---- The boards ---- */

enum { HALF_WIDTH = 38, WIDEST_SIDE_BY_SIDE = 11, SHIPS_IN_HALF = 6, LENGTHS_IN_LINE = 11 };

static void mark_ship(struct grid *grid, const struct rules *rules, const struct board *board,
                      int ship, enum ships_are ships)
{
    struct position position = board->fleet.positions[ship];
    char letter = ship_letters(rules)[ship];
    bool is_known = ships == SHIPS_SHOWN || rules->tell == TELL_SHIP ||
                    (rules->tell == TELL_CELLS && !(board->afloat & ship_bit(ship)));
    for (int i = 0; position_heading(position) != UNPLACED && i < rules->lengths[ship]; i++) {
        char *mark = &grid->marks[position_square(position, i)];
        if (*mark == 'o')
            *mark = is_known ? ascii_lower(letter) : 'x';
        else if (ships == SHIPS_SHOWN)
            *mark = letter;
    }
}

void grid_of(struct grid *grid, const struct rules *rules, const struct board *board,
             enum ships_are ships)
{
    grid_start(grid, rules);
    for (int row = 0; row < rules->rows; row++) {
        for (int square = row * ROW_STRIDE; square < row * ROW_STRIDE + rules->columns; square++) {
            if (board_was_fired_at(board, rules, square))
                grid->marks[square] = 'o';
        }
    }
    for (int ship = 0; ship < rules->ship_count; ship++)
        mark_ship(grid, rules, board, ship, ships);
    if (board->last.result != SHOT_NONE)
        grid->marked = board->last.square;
}

struct drawn_board {
    const char *title;
    const struct board *board;
    enum ships_are ships;
    const char *footer; /* If this is NULL, the footer lists the ships afloat. */
};

struct footer_line {
    char text[80];
};

/* One line of the list of the ships afloat. After the last line, it is empty. */
static struct footer_line footer_line(const struct rules *rules, const struct drawn_board *drawn,
                                      int number, int ships_in_line)
{
    struct footer_line line = {""};
    unsigned afloat = drawn->ships == SHIPS_SHOWN ? drawn->board->afloat
                                                  : board_afloat_as_told(drawn->board, rules);
    if (drawn->footer || afloat == 0) {
        snprintf(line.text, sizeof line.text, "%s",
                 number > 0      ? ""
                 : drawn->footer ? drawn->footer
                                 : "Afloat: none");
        return line;
    }
    bool is_sure = drawn->ships == SHIPS_SHOWN || rules->tell != TELL_HIT;
    int length = 0;
    for (int ship = 0, place = 0; ship < rules->ship_count; ship++) {
        if (!(afloat & ship_bit(ship)) || place++ / ships_in_line != number)
            continue;
        const char *start = length > 0   ? ""
                            : number > 0 ? "       "
                            : is_sure    ? "Afloat:"
                                         : "Fleet: ";
        length += snprintf(line.text + length, sizeof line.text - (size_t)length, "%s %c(%d)",
                           start, ship_letters(rules)[ship], rules->lengths[ship]);
    }
    return line;
}

static void say_halves(struct reply *reply, const char *left, int left_width, const char *right)
{
    size_t length = strlen(right);
    while (length > 0 && right[length - 1] == ' ')
        length--;
    reply_say(reply, "  %s%*s%.*s", left,
              length > 0 && left_width < HALF_WIDTH ? HALF_WIDTH - left_width : 0, "", (int)length,
              right);
}

static void draw_side_by_side(struct reply *reply, const struct rules *rules,
                              const struct drawn_board *boards, const struct grid *grids)
{
    struct grid_line numbers = grid_numbers(&grids[0], false);
    reply_say(reply, "     %-*s%s", HALF_WIDTH, boards[0].title, boards[1].title);
    say_halves(reply, numbers.text, numbers.width, numbers.text);
    struct grid_part part = grid_part(reply, rules->rows);
    for (int row = part.first; row < part.end; row++) {
        struct grid_line left = grid_row(reply, &grids[0], row, grid_style);
        say_halves(reply, left.text, left.width, grid_row(reply, &grids[1], row, grid_style).text);
    }
    if (part.is_tall)
        say_halves(reply, numbers.text, numbers.width, numbers.text);
    grid_say_parts(reply, rules->rows);
    int in_line = rules->lengths[0] < 10 ? SHIPS_IN_HALF : SHIPS_IN_HALF - 1;
    for (int number = 0; number * in_line < rules->ship_count; number++) {
        struct footer_line left = footer_line(rules, &boards[0], number, in_line);
        struct footer_line right = footer_line(rules, &boards[1], number, in_line);
        if (left.text[0] != '\0' || right.text[0] != '\0')
            say_halves(reply, left.text, (int)strlen(left.text), right.text);
    }
}

static void draw_alone(struct reply *reply, const struct rules *rules,
                       const struct drawn_board *drawn, const struct grid *grid)
{
    /* A board with a footer of its own has no ships, and would push the other off the screen. */
    if (drawn->footer)
        return;
    reply_say(reply, "     %s", drawn->title);
    grid_draw(reply, grid, grid_style);
    for (int number = 0; number * LENGTHS_IN_LINE < rules->ship_count; number++) {
        struct footer_line line = footer_line(rules, drawn, number, LENGTHS_IN_LINE);
        if (line.text[0] != '\0')
            reply_say(reply, "  %s", line.text);
    }
}

/* They stand side by side, or one above the other where 80 columns are too few for that. */
static void draw_two_boards(struct reply *reply, const struct rules *rules,
                            const struct drawn_board boards[2])
{
    struct grid grids[2];
    for (int i = 0; i < 2; i++)
        grid_of(&grids[i], rules, boards[i].board, boards[i].ships);
    if (rules->columns <= WIDEST_SIDE_BY_SIDE)
        draw_side_by_side(reply, rules, boards, grids);
    for (int i = 0; i < 2 && rules->columns > WIDEST_SIDE_BY_SIDE; i++)
        draw_alone(reply, rules, &boards[i], &grids[i]);
    bool is_classic = rules_have_classic_fleet(rules);
    reply_say(reply, "  . water   o miss   x hit   %s ship   %s ship hit   %s last shot",
              is_classic ? "ABFSM" : "ABC", is_classic ? "abfsm" : "abc",
              grid_numbers(&grids[0], true).width > 1 ? ">" : "[ ]");
}

/* Of two boards that stand one above the other, only the lower may be left on the screen. That is
 * the enemy's, unless `is_about_own`. */
static void draw_boards(const struct view *view, const struct known_game *known,
                        enum ships_are ships, bool is_about_own)
{
    const struct rules *rules = &view->record->rules;
    const char *footer = battleship_is_practice(view->record) ? "(none, in practice)" : NULL;
    bool is_stacked = rules->columns > WIDEST_SIDE_BY_SIDE && !footer;
    bool is_own_last = is_stacked && is_about_own;
    struct drawn_board boards[2];
    boards[is_own_last] =
        (struct drawn_board){"Your fleet", &known->boards[view->side], SHIPS_SHOWN, footer};
    boards[!is_own_last] = (struct drawn_board){
        is_stacked ? "Enemy waters (to see your fleet, type: board mine)" : "Enemy waters",
        &known->boards[!view->side], ships, NULL};
    draw_two_boards(view->reply, rules, boards);
}

/* ---- Sentences about the shots ---- */

struct shot_words {
    char text[40];
};

/* A shot with no more than the rules tell of it: "hit", "hit the frigate" or "sank the frigate". */
static struct shot_words shot_words(const struct rules *rules, struct shot shot)
{
    struct shot_words words;
    shot = shot_as_told(rules, shot);
    if (shot.ship == NO_SHIP)
        snprintf(words.text, sizeof words.text, "%s", result_words[shot.result]);
    else
        snprintf(words.text, sizeof words.text, "%s the %s",
                 shot.result == SHOT_SUNK ? "sank" : "hit", ship_name(rules, shot.ship));
    return words;
}

/* Says "Ann fired: A1 miss, B2 sank the frigate.", or nothing if the side has no shot. */
static void tell_turn(struct reply *reply, const struct rules *rules, const char *subject,
                      const struct round *round, int side)
{
    struct paragraph paragraph = {.reply = reply};
    int count = round->counts[side];
    if (count > 0)
        paragraph_add(&paragraph, "%s fired:", subject);
    for (int i = 0; i < count; i++)
        paragraph_add(&paragraph, "%s %s%c", square_name(round->shots[side][i].square).text,
                      shot_words(rules, round->shots[side][i]).text, i + 1 < count ? ',' : '.');
    paragraph_end(&paragraph);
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

/* The other side, with a capital to begin a sentence. */
static struct name enemy_subject(const struct view *view)
{
    struct name subject;
    snprintf(subject.text, sizeof subject.text, "%s", view_enemy(view));
    subject.text[0] = ascii_upper(subject.text[0]);
    return subject;
}

static void tell_their_shot(const struct view *view)
{
    struct reply *reply = view->reply;
    const struct rules *rules = &view->record->rules;
    const struct board *own = battleship_board(view->record, view->side);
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

static void tell_round(const struct view *view, const struct known_game *known)
{
    const struct record *record = view->record;
    const struct rules *rules = &record->rules;
    bool has_computer_fired =
        record->rival == RIVAL_COMPUTER && record_state(record, view->side) != STATE_WON;
    if (rules->turn == TURN_SALVO)
        tell_turn(view->reply, rules, "You", &known->round, view->side);
    else
        tell_our_shot(view->reply, rules, known->boards[!view->side].last);
    if (rules->turn != TURN_ONE)
        tell_turn(view->reply, rules, enemy_subject(view).text, &known->round, !view->side);
    else if (record->rival == RIVAL_PLAYER || has_computer_fired)
        tell_their_shot(view);
}

static void tell_the_end(const struct view *view)
{
    struct reply *reply = view->reply;
    const struct record *record = view->record;
    bool is_called_off = record_is_called_off(record);
    const char *lapse = record->ending == ENDING_RESIGNED ? "resigned" : "ran out of time";
    struct name enemy = enemy_subject(view);
    enum game_state state = record_state(record, view->side);
    int shots = battleship_shots(record, view->side);
    if (record->ending == ENDING_ABORTED)
        reply_say(reply, "The organiser has stopped this match. It counts for nobody.");
    else if (state == STATE_DRAW)
        reply_say(reply, "A draw: %s.",
                  is_called_off ? "you both ran out of time" : "both fleets sank in one round");
    else if (state == STATE_WON && is_called_off)
        reply_say_in(reply, STYLE_GOOD, "%s %s. You won!", enemy.text, lapse);
    else if (state == STATE_WON)
        reply_say_in(reply, STYLE_GOOD, "You won in %d shot%s!", shots, shots == 1 ? "" : "s");
    else if (is_called_off)
        reply_say_in(reply, STYLE_BAD, "You %s. %s won.", lapse, enemy.text);
    else
        reply_say_in(reply, STYLE_BAD, "%s won.", enemy.text);
    if (!reply->play)
        reply_say(reply, "Type REVEAL for the enemy's ships, REVIEW, AGAIN for %s, or QUIT.",
                  view->league ? "the next" : "a rematch");
}

/* ---- What to type next ----
 *
 * Each example is a move that will work, so that a newcomer can copy it. */

static int next_ship(const struct view *view)
{
    return __builtin_ctz(battleship_unplaced(view->record, view->side));
}

/* Where a ship can lie, as in "A1 down", or nothing if it has no room left. `across` is the word to
 * use for that direction. */
static struct cell_list example_position(const struct view *view, int ship, const char *across)
{
    const struct rules *rules = &view->record->rules;
    const struct fleet *fleet = &battleship_board(view->record, view->side)->fleet;
    struct cell_list example = {""};
    for (int number = 0; number < position_count(rules, ship); number++) {
        struct position position = position_numbered(rules, ship, number);
        if (fleet_obstacle(rules, fleet, ship, position) != NO_SHIP)
            continue;
        char *end = stpcpy(example.text, square_name(position_bow(position)).text);
        if (rules->lengths[ship] > 1)
            stpcpy(stpcpy(end, " "), position_heading(position) == ACROSS ? across : "down");
        break;
    }
    return example;
}

/* The cells of a whole FIRE, scattered from the middle of the board. Those of a long salvo that do
 * not fit in a sentence become "...". */
static struct cell_list example_shots(const struct view *view)
{
    /* The step is a prime above every side of a board, so it reaches every square. */
    enum { STEP = 37, LONGEST = 27 };
    const struct rules *rules = &view->record->rules;
    int squares[LARGEST_SALVO];
    int count = 0;
    int due = battleship_shots_due(view->record, view->side);
    int index = (rules->rows - 1) / 2 * rules->columns + (rules->columns - 1) / 2;
    for (int i = 0; i < rules_squares(rules) && count < due; i++) {
        squares[count] = rules_square_numbered(rules, index);
        count += !battleship_has_fired(view->record, view->side, squares[count]);
        index = (index + STEP) % rules_squares(rules);
    }
    struct cell_list cells = cell_list(squares, count, ' ');
    if (strlen(cells.text) > LONGEST) {
        cells.text[LONGEST - 3] = '\0';
        stpcpy(strrchr(cells.text, ' '), " ...");
    }
    return cells;
}

struct cell_list battleship_waiting_cells(const struct view *view, char separator)
{
    int squares[LARGEST_SALVO];
    return cell_list(squares, battleship_waiting_shots(view->record, view->side, squares),
                     separator);
}

static void ask_for_ship(const struct view *view)
{
    const struct rules *rules = &view->record->rules;
    int ship = next_ship(view);
    struct cell_list where = example_position(view, ship, "right");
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
    int due = battleship_shots_due(view->record, view->side);
    if (battleship_may_place(view->record, view->side))
        reply_say(reply, "Your fleet is ready. Until your first shot, PLACE can still move it.");
    if (due == 1)
        reply_say(reply, "Your shot: type FIRE and a cell, such as FIRE %s.",
                  example_shots(view).text);
    else
        reply_say(reply, "Your salvo: type FIRE and %d cells, such as FIRE %s", due,
                  example_shots(view).text);
}

/* Play mode asks for a move with its prompt, and not with these sentences. */
static void say_what_next(const struct view *view)
{
    enum game_state state = record_state(view->record, view->side);
    struct cell_list waiting = battleship_waiting_cells(view, ' ');
    if (state_is_over(state))
        tell_the_end(view);
    if (state_is_over(state) || view->reply->play)
        return;
    if (waiting.text[0] != '\0') {
        reply_say_wrapped(view->reply,
                          "Your shot waits for the enemy's. To wait with it, type FIRE %s",
                          waiting.text);
        return;
    }
    if (view->record->rival == RIVAL_PLAYER)
        reply_say(view->reply, "You have %d seconds to %s.", view->seconds_left,
                  state == STATE_PLACING ? "place your fleet and take your first shot" : "fire");
    if (state == STATE_PLACING)
        ask_for_ship(view);
    else
        ask_for_shot(view);
}

static void prompt_for_ship(const struct view *view, const char *clock)
{
    const struct rules *rules = &view->record->rules;
    int ship = next_ship(view);
    struct cell_list where = example_position(view, ship, "across");
    if (where.text[0] == '\0')
        reply_prompt(view->reply, "%sYour %s has no room (move a ship; or random all)", clock,
                     ship_keyword(rules, ship));
    else
        reply_prompt(view->reply, "%sYour %s, %d long (such as %s; or random)", clock,
                     ship_keyword(rules, ship), rules->lengths[ship], where.text);
}

void battleship_prompt(const struct view *view)
{
    bool is_match = view->record->rival == RIVAL_PLAYER;
    struct cell_list waiting = battleship_waiting_cells(view, ' ');
    int due = battleship_shots_due(view->record, view->side);
    char clock[32] = "";
    if (is_match)
        snprintf(clock, sizeof clock, "[%d s] ", view->seconds_left);
    if (record_state(view->record, view->side) == STATE_PLACING)
        prompt_for_ship(view, clock);
    else if (waiting.text[0] != '\0')
        reply_prompt(view->reply, "%sTo wait with your shot, type %s", clock, waiting.text);
    else if (due > 1)
        reply_prompt(view->reply, "%sYour %d shots, on one line (such as %s)", clock, due,
                     example_shots(view).text);
    else
        reply_prompt(view->reply, "%sYour shot (such as %s; or %shelp)", clock,
                     example_shots(view).text, is_match ? "" : "hint, ");
}

/* ---- Whole pictures ---- */

static void say_fleet(struct reply *reply, const struct rules *rules)
{
    struct paragraph ships = {.reply = reply};
    paragraph_add(&ships, "Each side hides %d ship%s:", rules->ship_count,
                  rules->ship_count == 1 ? "" : "s");
    for (int ship = 0; ship < rules->ship_count; ship++)
        paragraph_add(&ships, "%c %s (%d)%c", ship_letters(rules)[ship], ship_keyword(rules, ship),
                      rules->lengths[ship], ship + 1 < rules->ship_count ? ',' : '.');
    paragraph_end(&ships);
}

void battleship_say_rules(struct reply *reply, const struct rules *rules)
{
    static const char *const touching[TOUCH_COUNT] = {
        [TOUCH_YES] = "Ships may touch, but not overlap.",
        [TOUCH_CORNERS] = "Ships may touch only at their corners.",
        [TOUCH_NO] = "Ships may not touch, even at a corner."};
    static const char *const turns[TURN_COUNT] = {
        [TURN_ONE] = "Each side has one shot a round.",
        [TURN_AGAIN] = "A hit earns another shot: your turn ends with your first miss.",
        [TURN_SALVO] = "A round has a shot for each of your ships afloat, as in FIRE A1 B2 C3."};
    static const char *const telling[TELL_COUNT] = {
        [TELL_SUNK] = "You are told hit or miss, and which ship it was once it sinks.",
        [TELL_SHIP] = "You are told which ship each hit strikes, and when it sinks.",
        [TELL_CELLS] = "You are told hit or miss, and a ship's name and cells once it sinks.",
        [TELL_HIT] = "You are told only hit or miss, and not when a ship sinks."};
    reply_say(reply, "The board has rows A to %c, and columns 1 to %d.", 'A' + rules->rows - 1,
              rules->columns);
    say_fleet(reply, rules);
    reply_say(reply, "%s", touching[rules->touch]);
    if (rules->salvo > 0)
        reply_say(reply, "A round is a salvo of %d, all in one FIRE, as in FIRE A1 B2.",
                  rules->salvo);
    else
        reply_say(reply, "%s", turns[rules->turn]);
    reply_say(reply, "%s", telling[rules->tell]);
}

static void welcome(const struct view *view)
{
    struct reply *reply = view->reply;
    if (battleship_is_practice(view->record))
        reply_say(reply, "Target practice: sink the fleet in few shots. Nobody fires back.");
    else if (view->record->rival == RIVAL_PLAYER)
        reply_say(reply, "Battleship against %s. You both fire at once.", view_enemy(view));
    else
        reply_say(reply, "Battleship against %s. Sink its fleet first!", view->opponent);
    if (view->spelling.keys != 0)
        battleship_say_rules(reply, &view->record->rules);
}

/* Play mode shows the enemy's ships at the end, without waiting for REVEAL. */
void battleship_draw(const struct view *view, enum occasion occasion)
{
    const struct record *record = view->record;
    struct known_game known;
    if (occasion == DRAW_NEW)
        welcome(view);
    battleship_as_known(record, view->side, &known);
    draw_boards(view, &known,
                view->reply->play && record_is_over(record) ? SHIPS_SHOWN : SHIPS_HIDDEN,
                occasion == DRAW_OWN_SIDE || record_state(record, view->side) == STATE_PLACING);
    if (known.round.number > 0 && !record_is_called_off(record))
        tell_round(view, &known);
    say_what_next(view);
}

void battleship_draw_revealed(const struct view *view)
{
    struct known_game known;
    battleship_as_known(view->record, view->side, &known);
    draw_boards(view, &known, SHIPS_SHOWN, false);
    if (!record_is_over(view->record))
        say_what_next(view);
    else if (!view->reply->play)
        reply_say(view->reply, "Type AGAIN for a rematch.");
}

struct half_line {
    char text[48];
};

/* One side's part of a line of the history. A side with no shot in the round has a dash. */
static struct half_line shot_line(const struct rules *rules, const struct round *round, int side,
                                  int index)
{
    struct half_line line = {{index == 0 ? '-' : '\0'}};
    if (index < round->counts[side]) {
        struct shot shot = round->shots[side][index];
        snprintf(line.text, sizeof line.text, "%-4s%s", square_name(shot.square).text,
                 shot_words(rules, shot).text);
    }
    return line;
}

void battleship_draw_history(const struct view *view)
{
    const struct record *record = view->record;
    struct round round;
    reply_say(view->reply, "  Round  %-32s%s", "You", enemy_subject(view).text);
    battleship_before_first_round(&round);
    while (battleship_next_round(record, view->side, &round)) {
        if ((uint64_t)round.number <= record->rounds_lost)
            continue;
        for (int i = 0; i < round.counts[FIRST_SIDE] || i < round.counts[SECOND_SIDE]; i++)
            reply_say(view->reply, "  %5d  %-32s%s", round.number,
                      shot_line(&record->rules, &round, view->side, i).text,
                      shot_line(&record->rules, &round, !view->side, i).text);
    }
}

static void tell_spectator(struct reply *reply, const struct rules *rules, const char *name,
                           const struct round *round, int side)
{
    if (rules->turn != TURN_ONE || rules->tell == TELL_SHIP || round->counts[side] == 0) {
        tell_turn(reply, rules, name, round, side);
        return;
    }
    struct shot shot = shot_as_told(rules, round->shots[side][0]);
    if (shot.result == SHOT_SUNK)
        reply_say_in(reply, STYLE_STRONG, "%s fired at %s and sank the %s!", name,
                     square_name(shot.square).text, ship_name(rules, shot.ship));
    else
        reply_say(reply, "%s fired at %s and %s.", name, square_name(shot.square).text,
                  shot.result == SHOT_HIT ? "hit" : "missed");
}

void battleship_draw_match(struct reply *reply, const struct record *record,
                           const char *const names[SIDE_COUNT])
{
    enum ships_are ships = record_is_over(record) ? SHIPS_SHOWN : SHIPS_HIDDEN;
    struct known_game known;
    battleship_as_known(record, ONLOOKER, &known);
    draw_two_boards(reply, &record->rules,
                    (struct drawn_board[]){{names[0], &known.boards[0], ships, NULL},
                                           {names[1], &known.boards[1], ships, NULL}});
    for (int side = 0; side < SIDE_COUNT; side++)
        tell_spectator(reply, &record->rules, names[side], &known.round, side);
}
