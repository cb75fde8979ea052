/* The commands that only Battleship has: PLACE, EXPORT, and the advice of HINT and REVIEW. */
#include "server/commands/internal.h"

#include <math.h>
#include <stdlib.h>

/* ---- PLACE ---- */

bool parse_place(struct text *rest, struct command *command, struct refusal *why)
{
    struct text ahead = *rest;
    command->at_random = text_is(text_take_word(&ahead), "random");
    if (!command->at_random)
        return placement_parse(rest, &command->placement, why);
    *rest = ahead;
    command->afresh = text_is(text_take_word(&ahead), "all");
    if (command->afresh)
        *rest = ahead;
    return true;
}

/* Both of these return the set of ships that they have placed, which is empty for a refusal. */
static unsigned place_one(struct session *session, const struct placement *placement,
                          struct refusal *why)
{
    const struct seat *seat = session->player.seat;
    const struct rules *rules = &record_of(seat)->rules;
    struct board *board = battleship_board(record_of(seat), seat->side);
    struct fleet fleet = board->fleet;
    int ship = ship_find(rules, placement->ship_word);
    if (!place_ship(rules, &fleet, ship, placement, why) || !session_check_storage(session, why))
        return 0;
    board->fleet = fleet;
    return ship_bit(ship);
}

static unsigned place_at_random(struct session *session, bool afresh, struct refusal *why)
{
    const struct seat *seat = session->player.seat;
    if (!session_check_storage(session, why))
        return 0;
    session->was_slow = !rules_place_classically(&record_of(seat)->rules);
    unsigned ships = battleship_place_randomly(record_of(seat), seat->side, afresh);
    if (ships == 0)
        refusal_set(why, ERR_NO_ROOM,
                    "no room was found for the other ships beside those that you have placed; move "
                    "some, or start over with PLACE random all");
    return ships;
}

bool on_place(struct session *session, const struct command *command, struct refusal *why)
{
    struct seat *seat = session->player.seat;
    if (battleship_is_practice(record_of(seat)))
        return REFUSE(why, ERR_ALREADY_PLACED, "practice needs no fleet of yours; just FIRE");
    if (!battleship_may_place(record_of(seat), seat->side))
        return REFUSE(why, ERR_ALREADY_PLACED,
                      "ships cannot move after the first shot; go on with FIRE");
    unsigned ships = command->at_random ? place_at_random(session, command->afresh, why)
                                        : place_one(session, &command->placement, why);
    if (ships == 0)
        return false;
    table_note_placing(&session->referee->table, seat);
    struct view view = session_view(session);
    battleship_reply_placed(&view, ships);
    return true;
}

/* ---- EXPORT ---- */

static bool check_export(const struct seat *seat, struct refusal *why)
{
    const struct record *record = record_of(seat);
    if (record->rules.kind != &battleship_kind)
        return REFUSE(why, ERR_WRONG_GAME, "that game is %s; only Battleship has a fleet",
                      record->rules.kind->title);
    if (!record_is_over(record))
        return REFUSE(why, ERR_HIDDEN, "that game is still running; export it once it is over");
    if (fleet_unplaced(&record->rules, &battleship_board(record, seat->side)->fleet) != 0)
        return REFUSE(why, ERR_NOT_READY, "%s, so there is no fleet to export",
                      battleship_is_practice(record)
                          ? "that game was practice"
                          : "that game ended before all ships were placed");
    return true;
}

bool on_export(struct session *session, const struct command *command, struct refusal *why)
{
    session->was_slow = true;
    struct seat *seat = session_find_seat(session, command->word, why);
    if (!seat)
        return false;
    bool allowed = check_export(seat, why);
    if (allowed) {
        struct view view = view_of(session, seat);
        reply_say(view.reply, "In a shell, this makes a config file: gridfire export %s",
                  seat->id.text);
        battleship_write_export(&view);
        write_spelled_rules(&view);
        reply_end(view.reply);
    }
    game_release(game_of(seat));
    return allowed;
}

/* ---- HINT ---- */

static int percent_of(int32_t chance)
{
    return (chance * 100 + CERTAIN / 2) / CERTAIN;
}

enum { WIDEST_IN_PERCENT = 14 };

struct odds_map {
    struct grid grid;
    int percents[SQUARE_LIMIT];
    int highest;
    struct squares choices;
};

static void fill_in(struct odds_map *map, const struct rules *rules, const struct odds *odds)
{
    for (int i = 0; i < rules_squares(rules); i++) {
        int square = rules_square_numbered(rules, i);
        int percent = percent_of(odds->of_ship[square]);
        map->percents[square] = percent < 0 ? 0 : percent > 100 ? 100 : percent;
        if (map->percents[square] > map->highest)
            map->highest = map->percents[square];
    }
}

static enum style style_of_tenths(int tenths)
{
    return tenths >= 9 ? STYLE_LIKELY : tenths >= 6 ? STYLE_POSSIBLE : STYLE_WATER;
}

static void draw_row(struct reply *reply, const struct odds_map *map, int row)
{
    struct buffer line = {0};
    for (int square = row * ROW_STRIDE; square < row * ROW_STRIDE + map->grid.columns; square++) {
        char mark = map->grid.marks[square];
        int percent = map->percents[square];
        buffer_add(&line,
                   reply_style(reply, mark != '.' ? grid_style(mark)
                                                  : style_of_tenths(10 * percent / map->highest)));
        if (mark != '.')
            buffer_printf(&line, "   %c ", mark);
        else
            buffer_printf(&line, squares_has(&map->choices, square) ? "[%3d]" : " %3d ", percent);
    }
    reply_say(reply, "  %c%.*s%s", 'A' + row, (int)line.length, buffer_text(&line).start,
              reply_style(reply, STYLE_PLAIN));
    buffer_free(&line);
}

static void draw_numbers(struct reply *reply, int columns)
{
    struct buffer numbers = {0};
    for (int column = 1; column <= columns; column++)
        buffer_printf(&numbers, "%5d", column);
    reply_say(reply, "  %.*s", (int)numbers.length, buffer_text(&numbers).start);
    buffer_free(&numbers);
}

static void draw_percents(struct reply *reply, const struct odds_map *map)
{
    struct grid_part part = grid_part(reply, map->grid.rows);
    reply_say(reply, "The chance of a ship in each cell, in percent:");
    draw_numbers(reply, map->grid.columns);
    for (int row = part.first; row < part.end; row++)
        draw_row(reply, map, row);
    if (part.is_tall)
        draw_numbers(reply, map->grid.columns);
    grid_say_parts(reply, map->grid.rows);
}

static enum style style_with_star(char mark)
{
    return mark == '*' ? STYLE_LIKELY : grid_style(mark);
}

static enum style style_of_digit(char mark)
{
    return ascii_is_digit(mark) ? style_of_tenths(mark - '0') : style_with_star(mark);
}

static void draw_digits(struct reply *reply, struct odds_map *map, const struct rules *rules)
{
    int highest = map->highest > 0 ? map->highest : 1;
    for (int i = 0; i < rules_squares(rules); i++) {
        int square = rules_square_numbered(rules, i);
        if (squares_has(&map->choices, square))
            map->grid.marks[square] = '*';
        else if (map->grid.marks[square] == '.')
            map->grid.marks[square] = (char)('0' + 9 * map->percents[square] / highest);
    }
    map->grid.marked = NO_SQUARE;
    reply_say(reply,
              "The chance of a ship in each cell, from 0 to 9, which is %d percent:", map->highest);
    grid_draw(reply, &map->grid, style_of_digit);
}

/* The likeliest untried square that the advice leaves out, if it beats one of the advice, or else
 * NO_SQUARE. */
static int likelier_square(const struct odds_map *map, const struct rules *rules)
{
    int least_chosen = 100;
    int best = NO_SQUARE;
    for (int i = 0; i < rules_squares(rules); i++) {
        int square = rules_square_numbered(rules, i);
        int percent = map->percents[square];
        if (squares_has(&map->choices, square))
            least_chosen = percent < least_chosen ? percent : least_chosen;
        else if (map->grid.marks[square] == '.' &&
                 (best == NO_SQUARE || percent > map->percents[best]))
            best = square;
    }
    return best != NO_SQUARE && map->percents[best] > least_chosen ? best : NO_SQUARE;
}

/* Shows people the chance of a ship in each cell, and the advice. */
static void draw_hint(struct reply *reply, const struct board *target,
                      const struct knowledge *knowledge, const struct strategy *strategy,
                      const int *choices, int count)
{
    const struct rules *rules = &knowledge->rules;
    struct odds odds;
    struct odds_map map = {.highest = 1};
    odds_work_out(knowledge, &odds);
    grid_of(&map.grid, rules, target, SHIPS_HIDDEN);
    fill_in(&map, rules, &odds);
    for (int i = 0; i < count; i++)
        squares_add(&map.choices, choices[i]);
    int likelier = likelier_square(&map, rules);
    bool is_in_percent = rules->columns <= WIDEST_IN_PERCENT;
    if (is_in_percent)
        draw_percents(reply, &map);
    else
        draw_digits(reply, &map, rules);
    reply_say(reply, "  o miss   x hit   %s ship hit   %s %s",
              rules_have_classic_fleet(rules) ? "abfsm" : "abc", is_in_percent ? "[ ]" : "*",
              count > 1 ? "the cells of the hinted salvo" : "the hint");
    reply_say(reply, odds.chasing
                         ? "A ship that you hit may be afloat: look along the line of the hits."
                         : "Ships are likeliest where they have the most ways to fit.");
    if (likelier != NO_SQUARE)
        reply_say(reply, "%s is likelier, but %s %s.", square_name(likelier).text, strategy->name,
                  strategy == &strategies[STRATEGY_EXPERT]
                      ? "also counts how much a miss would rule out"
                      : "does not go by the odds");
    struct paragraph advice = {.reply = reply};
    paragraph_add(&advice, "To take %s's advice, type%s", strategy->name,
                  reply->play ? "" : " FIRE");
    for (int i = 0; i < count; i++)
        paragraph_add(&advice, "%s%s", square_name(choices[i]).text, i + 1 == count ? "." : "");
    paragraph_end(&advice);
}

static void give_hint(struct reply *reply, const struct record *record,
                      const struct strategy *strategy)
{
    struct knowledge knowledge;
    int choices[LARGEST_SALVO];
    int count = battleship_shots_due(record, FIRST_SIDE);
    knowledge_of(&knowledge, record, FIRST_SIDE);
    strategy->aim(&knowledge, rng_start(record->streams[FIRST_SIDE].seed, STREAM_HINTS), count,
                  choices);
    if (reply->human)
        draw_hint(reply, battleship_board(record, SECOND_SIDE), &knowledge, strategy, choices,
                  count);
    reply_ok(reply, "hint");
    reply_key(reply, "cell");
    for (int i = 0; i < count; i++)
        reply_item(reply, square_name(choices[i]).text);
    reply_end(reply);
}

bool parse_hint(struct text *rest, struct command *command, struct refusal *why)
{
    struct text name = command->word = text_take_word(rest);
    return name.length == 0 || strategy_find(name) ||
           REFUSE(why, ERR_SYNTAX, "'%s' is not a strategy; use random, hunter or expert",
                  text_quote(name).text);
}

bool on_hint(struct session *session, const struct command *command, struct refusal *why)
{
    const struct game *game = game_of(session->player.seat);
    const struct strategy *strategy =
        command->word.length > 0 ? strategy_find(command->word) : &strategies[STRATEGY_EXPERT];
    if (game->match)
        return REFUSE(why, ERR_WRONG_GAME, "there are no hints against another player; just fire");
    if (!session_check_running(session, why))
        return false;
    if (seat_state(session->player.seat) == STATE_PLACING)
        return REFUSE(why, ERR_NOT_READY, PLACE_FIRST);
    bool was_ranked = game->ranked;
    if (!give_up_score(session, why))
        return false;
    if (was_ranked)
        reply_say(&session->reply, "With a hint, this game no longer counts for the high scores.");
    session->was_slow = true;
    give_hint(&session->reply, &game->record, strategy);
    return true;
}

/* ---- REVIEW ---- */

/* Rounds a sum of chances to a tenth of a hit. Adding 0 turns -0.0 into 0.0. */
static double hits_of(int64_t chances)
{
    return round(10 * (double)chances / CERTAIN) / 10 + 0.0;
}

static void grid_before(struct grid *grid, const struct review *review, int shot)
{
    struct board board;
    uint64_t words[BOARD_WORDS];
    review_board_before(review, shot, &board, words);
    grid_of(grid, &review->rules, &board, SHIPS_HIDDEN);
}

static void write_shot(struct reply *reply, const struct review *review,
                       const struct review_summary *summary, int number)
{
    const struct reviewed_shot *judged = &review->shots[number];
    reply_row(reply);
    reply_number(reply, "shot", (uint64_t)number + 1);
    reply_text(reply, "cell", square_name(judged->shot.square).text);
    reply_text(reply, "result", result_words[judged->shot.result]);
    reply_number(reply, "chance", (uint64_t)percent_of(judged->chance));
    reply_number(reply, "best", (uint64_t)percent_of(judged->best_chance));
    reply_text(reply, "best_cell", square_name(judged->best_square).text);
    for (int i = 0; i < summary->worst_count; i++) {
        struct grid grid;
        if (summary->worst[i] != number)
            continue;
        grid_before(&grid, review, number);
        grid_write(reply, "target", &grid);
    }
    reply_end(reply);
}

static void draw_table(struct reply *reply, const struct review *review)
{
    reply_say(reply, "  Shot  At   Result  Chance  Best");
    for (int i = 0; i < review->count; i++) {
        const struct reviewed_shot *judged = &review->shots[i];
        bool is_best = percent_of(judged->best_chance) == percent_of(judged->chance);
        reply_say(reply, "  %4d  %-3s  %-6s  %5d%%  %3d%%%s%s", i + 1,
                  square_name(judged->shot.square).text, result_words[judged->shot.result],
                  percent_of(judged->chance), percent_of(judged->best_chance),
                  is_best ? "" : " at ", is_best ? "" : square_name(judged->best_square).text);
    }
}

static void draw_worst(struct reply *reply, const struct review *review, int number)
{
    const struct reviewed_shot *judged = &review->shots[number];
    struct grid grid;
    grid_before(&grid, review, number);
    grid.marked = judged->shot.square;
    grid.marks[judged->best_square] = '*';
    reply_say_in(reply, STYLE_STRONG, "Shot %d: %s had a chance of %d%%, where %s (*) had %d%%.",
                 number + 1, square_name(judged->shot.square).text, percent_of(judged->chance),
                 square_name(judged->best_square).text, percent_of(judged->best_chance));
    grid_draw(reply, &grid, style_with_star);
}

static void tell_luck(struct reply *reply, const struct review *review,
                      const struct review_summary *summary)
{
    double expected = hits_of(summary->expected);
    double luck = summary->hits - expected;
    reply_say(reply, "Your aim was worth %.1f hits in %d shot%s; the best cells were worth %.1f.",
              expected, review->count, review->count > 1 ? "s" : "", hits_of(summary->best));
    if (fabs(luck) < 0.5)
        reply_say(reply, "You made %d, so luck played next to no part.", summary->hits);
    else
        reply_say(reply, "You made %d, so luck %s %.1f of them.", summary->hits,
                  luck > 0 ? "gave you" : "cost you", fabs(luck));
}

static void reply_review(struct reply *reply, const struct review *review)
{
    struct review_summary summary = review_summarize(review);
    for (int i = 0; i < review->count; i++)
        write_shot(reply, review, &summary, i);
    if (review->count == 0) {
        reply_say(reply, "You fired no shot.");
    } else if (reply->human) {
        draw_table(reply, review);
        for (int i = 0; i < summary.worst_count; i++)
            draw_worst(reply, review, summary.worst[i]);
        tell_luck(reply, review, &summary);
    }
    reply_ok(reply, "review");
    reply_number(reply, "count", (uint64_t)review->count);
    reply_number(reply, "hits", (uint64_t)summary.hits);
    buffer_printf(&reply->out, " expected=%.1f best=%.1f luck=%.1f", hits_of(summary.expected),
                  hits_of(summary.best), summary.hits - hits_of(summary.expected));
    reply_key(reply, "worst");
    for (int i = 0; i < summary.worst_count; i++)
        buffer_printf(&reply->out, "%s%d", i > 0 ? "," : "", summary.worst[i] + 1);
    reply_end_list(reply);
    reply_end(reply);
}

/* A review is worked out a few shots at a time, between the turns of other clients. */
enum { CLASSIC_SHOTS_AT_A_TIME = 8 };

/* Works out the next slice, and is true once it has replied. */
static bool review_some_shots(struct session *session)
{
    struct review *review = session->extras->review;
    int allowed = rules_are_equal(&review->rules, &classic_rules) ? CLASSIC_SHOTS_AT_A_TIME : 1;
    for (; allowed > 0 && review->done < review->count; allowed--)
        review_step(review);
    if (review->done < review->count)
        return false;
    reply_review(&session->reply, review);
    free(review);
    session->extras->review = NULL;
    return true;
}

static void answer_review(struct session *session)
{
    if (review_some_shots(session))
        answers_finish(session, NULL);
    else
        defer_next_slice(session, answer_review);
}

bool on_review(struct session *session, const struct command *command, struct refusal *why)
{
    (void)command;
    const struct seat *seat = session->player.seat;
    if (!record_is_over(record_of(seat)))
        return REFUSE(why, ERR_HIDDEN, "a review comes after the game; play on, or RESIGN");
    if (record_of(seat)->rounds_lost > 0)
        return REFUSE(
            why, ERR_NOT_READY,
            "the order of this game's first shots was not kept, so it cannot be reviewed");
    if (!session_extras(session, why))
        return false;
    if (!(session->extras->review = malloc(sizeof *session->extras->review)))
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    review_start(session->extras->review, record_of(seat), seat->side);
    session->was_slow = true;
    if (!review_some_shots(session))
        defer_next_slice(session, answer_review);
    return true;
}
