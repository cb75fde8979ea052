/* A game as the server last described it, and what happens in it as lines of the log. */
#include "clients/common/reply_values.h"
#include "clients/play/player.h"
#include "protocol/games/robots.h"

#include <inttypes.h>
#include <stdio.h>

/* ---- Reading STATUS ---- */

int first_ship_of(unsigned ships)
{
    for (int ship = 0; ship < MOST_SHIPS; ship++) {
        if (ships & ship_bit(ship))
            return ship;
    }
    return NO_SHIP;
}

static void read_room(struct game_view *view, struct text status, micros now)
{
    view->in_room = answer_value(status, "time_left").length > 0;
    view->pending = value_as_cells(status, "pending", &view->rules);
    view->clock_ends = now + (uint32_t)answer_number(status, "time_left") * SECOND;
    view->reason = value_as_name(status, "reason");
    view->league = value_as_name(status, "league");
    view->match = answer_number(status, "match");
    view->enemy = value_as_name(status, view->in_room ? "enemy_name" : "opponent");
    if (name_is(&view->enemy, "") && view->kind == PLAY_BATTLESHIP)
        view->enemy = (struct name){"the other player"};
}

struct game_view view_read(struct text status, micros now)
{
    bool robots = text_is(answer_value(status, "game"), "robots");
    struct rules rules =
        reply_values_rules_to_show(status, robots ? &robots_kind : &battleship_kind);
    uint64_t due = answer_number(status, "due");
    int state = word_find(answer_value(status, "state"), state_words, STATE_COUNT);
    struct game_view view = {
        .kind = robots ? PLAY_ROBOTS : PLAY_BATTLESHIP,
        .rules = rules,
        .due = due < LARGEST_SALVO ? (int)due : LARGEST_SALVO,
        .enemy_shots = (int)answer_number(status, "enemy_shots"),
        .state = state < STATE_COUNT ? (enum game_state)state : STATE_PLAYING,
        .shots = (int)answer_number(status, "shots"),
        .active = (int)answer_number(status, "active"),
        .unplaced = value_as_ships(status, "unplaced", &rules),
        .last_at_robots = value_as_name(status, "last"),
    };
    known_board_read_status(&view.own, &rules, status, &status_own_keys);
    known_board_read_status(&view.target, &rules, status, &status_target_keys);
    read_room(&view, status, now);
    return view;
}

struct game_title game_title_of(const struct game_view *view)
{
    struct game_title title;
    if (is_match(view))
        snprintf(title.text, sizeof title.text, "Match %" PRIu64 " against %s in league %s",
                 view->match, view->enemy.text, view->league.text);
    else
        snprintf(title.text, sizeof title.text, "%s%s%s",
                 view->kind == PLAY_ROBOTS ? "Robot World" : "Battleship",
                 name_is(&view->enemy, "") ? "" : " against ", view->enemy.text);
    return title;
}

/* ---- The log ---- */

static void add_line(struct messages *messages, enum tone tone, struct text text)
{
    if (messages->count == MESSAGE_LINES)
        memmove(messages->shown, messages->shown + 1,
                (size_t)--messages->count * sizeof(struct message));
    struct message *line = &messages->shown[messages->count++];
    *line = (struct message){.tone = tone};
    for (size_t i = 0; i < text.length; i++)
        line->text[i] = ascii_is_printable(text.start[i]) ? text.start[i] : '?';
}

static size_t length_that_fits(struct text text)
{
    if (text.length <= MESSAGE_WIDTH)
        return text.length;
    for (size_t length = MESSAGE_WIDTH; length > 0; length--)
        if (text.start[length] == ' ')
            return length;
    return MESSAGE_WIDTH;
}

void messages_add(struct messages *messages, enum tone tone, const char *format, ...)
{
    char whole[MESSAGE_WIDTH * (MESSAGE_LINES - 1)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(whole, sizeof whole, format, arguments);
    va_end(arguments);
    for (struct text rest = text_of(whole); rest.length > 0; text_skip_blanks(&rest)) {
        size_t length = length_that_fits(rest);
        add_line(messages, tone, (struct text){rest.start, length});
        text_skip(&rest, length);
    }
}

/* ---- A round in words ---- */

/* Longer turns are only counted, so that a round fits in the log. */
enum { MOST_LISTED = 6 };

static void tell_robot_shot(struct messages *log, const struct game_view *now)
{
    const char *outcome = name_is(&now->last_at_robots, "jumped")
                              ? "a hit! The robot lost its protection and jumped away."
                          : name_is(&now->last_at_robots, "collided")
                              ? "a hit! The robot jumped onto another: both are terminated."
                          : name_is(&now->last_at_robots, "terminated")
                              ? "a hit! The robot is terminated."
                              : "a miss.";
    messages_add(log, name_is(&now->last_at_robots, "miss") ? TONE_PLAIN : TONE_GOOD,
                 "Shot %d%s%s: %s", now->shots, now->target.shot_count > 0 ? " at " : "",
                 now->target.shot_count > 0 ? square_name(now->target.shots[0].shot.square).text
                                            : "",
                 outcome);
}

/* What one side has done since the view before. */
struct news {
    const struct known_board *board; /* the one that it fired at */
    const char *who, *whose;         /* the shooter, and the word before a ship that it struck */
    enum tone tone;                  /* of a hit */
    int shots;                       /* how many are new: the turn's last ones */
    unsigned sunk;
};

struct sentence {
    char text[4 * MESSAGE_WIDTH];
};

static PRINTF_LIKE(2, 3) void extend(struct sentence *sentence, const char *format, ...)
{
    size_t length = strlen(sentence->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence->text + length, sizeof sentence->text - length, format, arguments);
    va_end(arguments);
}

static void add_sinkings(struct sentence *sentence, const struct news *news)
{
    for (unsigned left = news->sunk; left != 0; left &= left - 1) {
        if (left == news->sunk)
            extend(sentence, " and sank %s ", news->whose);
        else
            extend(sentence, "%s", (left & (left - 1)) != 0 ? ", " : " and ");
        extend(sentence, "%s", ship_name(&news->board->rules, first_ship_of(left)));
    }
}

/* The mark has the letter of the ship, if the hit is to name it. */
static void add_shot(struct sentence *sentence, const struct news *news)
{
    const struct known_board *board = news->board;
    struct shot shot = board->shots[board->shot_count - 1].shot;
    int ship = board->rules.tell == TELL_SHIP
                   ? ship_find(&board->rules, (struct text){&board->marks.marks[shot.square], 1})
                   : NO_SHIP;
    extend(sentence, " at %s", square_name(shot.square).text);
    if (news->sunk == 0 && ship != NO_SHIP)
        extend(sentence, " and hit %s %s", news->whose, ship_name(&board->rules, ship));
    else if (news->sunk == 0)
        extend(sentence, ": a %s", shot.result == SHOT_MISS ? "miss" : "hit");
}

static void add_shots(struct sentence *sentence, const struct news *news, int first, int hits)
{
    const struct known_board *board = news->board;
    if (board->shot_count - first > MOST_LISTED) {
        extend(sentence, " %d shots (%d hit%s)", board->shot_count - first, hits,
               hits == 1 ? "" : "s");
        return;
    }
    for (int i = first; i < board->shot_count; i++)
        extend(sentence, "%s %s%s", i == first ? " at" : ",",
               square_name(board->shots[i].shot.square).text,
               board->shots[i].shot.result != SHOT_MISS ? " (hit)" : "");
    if (hits == 0)
        extend(sentence, ": no hit");
}

static void tell_turn(struct messages *log, const struct news *news)
{
    const struct known_board *board = news->board;
    int first = news->shots < board->shot_count ? board->shot_count - news->shots : 0, hits = 0;
    if (first >= board->shot_count)
        return;
    for (int i = first; i < board->shot_count; i++)
        hits += board->shots[i].shot.result != SHOT_MISS;
    struct sentence sentence = {""};
    if (first == board->shot_count - 1)
        add_shot(&sentence, news);
    else
        add_shots(&sentence, news, first, hits);
    add_sinkings(&sentence, news);
    bool good = hits > 0 || news->sunk != 0;
    messages_add(log, good ? news->tone : TONE_PLAIN, "%s fired%s%c", news->who, sentence.text,
                 good ? '!' : '.');
}

static void tell_round(struct messages *log, const struct game_view *before,
                       const struct game_view *now)
{
    unsigned sank = now->rules.tell == TELL_HIT ? 0 : before->target.afloat & ~now->target.afloat;
    tell_turn(log, &(struct news){&now->target, "You", "the", TONE_GOOD, now->shots - before->shots,
                                  sank});
    tell_turn(log, &(struct news){&now->own, "The enemy", "your", TONE_BAD,
                                  now->enemy_shots - before->enemy_shots,
                                  before->own.afloat & ~now->own.afloat});
}

static void tell_start(struct messages *log, const struct game_view *now)
{
    int ships = now->rules.ship_count, robots = now->rules.robots;
    if (robots == classic_robot_rules.robots)
        messages_add(log, TONE_PLAIN, "Five robots hide on the field. Terminate them all.");
    else if (robots > 0)
        messages_add(log, TONE_PLAIN, "Robots on the field: %d. Terminate them all.", robots);
    else if (now->in_room)
        messages_add(log, TONE_NOTICE, "You play %s. Each round, you both fire at once.",
                     now->enemy.text);
    else if (ships == classic_rules.ship_count)
        messages_add(log, TONE_PLAIN, "The enemy's five ships are in place. Sink them all.");
    else
        messages_add(log, TONE_PLAIN, "The enemy's fleet of %d is in place. Sink it.", ships);
}

static void tell_end(struct messages *log, const struct game_view *now)
{
    bool timeout = name_is(&now->reason, "timeout");
    if (is_aborted(now))
        messages_add(log, TONE_NOTICE,
                     "The organiser has aborted this match: it counts for nobody.");
    else if (now->state == STATE_DRAW)
        messages_add(log, TONE_NOTICE, "A draw: %s.",
                     timeout ? "you both ran out of time" : "both fleets sank in the same round");
    else if (now->state == STATE_WON && (timeout || name_is(&now->reason, "resigned")))
        messages_add(log, TONE_GOOD, "You won: %s %s.", now->enemy.text,
                     timeout ? "ran out of time" : "resigned");
    else if (now->state == STATE_WON)
        messages_add(log, TONE_GOOD, "You won in %d shots!", now->shots);
    else if (timeout)
        messages_add(log, TONE_BAD, "You lost: you ran out of time.");
    else if (now->shots > 0 && now->own.shot_count > 0 && now->own.afloat == 0)
        messages_add(log, TONE_BAD, "You lost: %s sank your whole fleet.", now->enemy.text);
    else
        messages_add(log, TONE_BAD, "You resigned.");
}

void tell_first_view(struct messages *log, const struct game_view *now)
{
    if (is_match(now))
        messages_add(log, TONE_NOTICE, "This is match %" PRIu64 " of league %s.", now->match,
                     now->league.text);
    if (state_is_over(now->state))
        tell_end(log, now);
    else if (now->shots > 0)
        messages_add(log, TONE_PLAIN, "The game goes on, at shot %d.", now->shots + 1);
    else
        tell_start(log, now);
}

void tell_changes(struct messages *log, const struct game_view *before, const struct game_view *now)
{
    if (before->state == STATE_PLACING && now->state == STATE_PLAYING)
        messages_add(log, TONE_PLAIN, "Your fleet is ready. It can move until your first shot.");
    if (now->kind == PLAY_ROBOTS && now->shots > before->shots)
        tell_robot_shot(log, now);
    else if (now->kind == PLAY_BATTLESHIP)
        tell_round(log, before, now);
    if (state_is_over(now->state) && !state_is_over(before->state))
        tell_end(log, now);
}

/* ---- After the game ---- */

static int count_in(struct text line, const char *key)
{
    return (int)(answer_number(line, key) & INT32_MAX);
}

void tell_habits(struct messages *log, const struct gridfire_reply *reply)
{
    for (size_t i = 0; i < reply->row_count; i++) {
        struct text row = text_of(reply->rows[i]);
        struct observation found = {
            .seen = count_in(row, "seen"), .out_of = count_in(row, "of"), .square = NO_SQUARE};
        struct location cell;
        if (cell_parse_alone(answer_value(row, "cell"), &cell) &&
            (unsigned)cell.row < LARGEST_SIDE && (unsigned)cell.column < LARGEST_SIDE)
            found.square = square_at(cell);
        if (habit_find(answer_value(row, "habit"), &found.kind))
            messages_add(log, TONE_NOTICE, "%s", habit_sentence(&found).text);
    }
    if (reply->row_count == 0)
        messages_add(log, TONE_PLAIN, NO_HABIT_YET);
}

/* Only the rows of the worst shots have a `target`. */
void tell_review(struct messages *log, const struct gridfire_reply *reply)
{
    for (size_t i = 0; i < reply->row_count; i++) {
        struct text row = text_of(reply->rows[i]);
        if (answer_value(row, "target").length > 0)
            messages_add(log, TONE_PLAIN, "Shot %d: %s had a chance of %d%%, where %s had %d%%.",
                         count_in(row, "shot"), text_quote(answer_value(row, "cell")).text,
                         count_in(row, "chance"), text_quote(answer_value(row, "best_cell")).text,
                         count_in(row, "best"));
    }
    struct text line = text_of(reply->line);
    messages_add(log, TONE_NOTICE, "Hits: %d. Your aim was worth %s, the best aim %s, and luck %s.",
                 count_in(line, "hits"), text_quote(answer_value(line, "expected")).text,
                 text_quote(answer_value(line, "best")).text,
                 text_quote(answer_value(line, "luck")).text);
}

struct ranking ranking_read(const struct gridfire_reply *reply)
{
    struct ranking ranking = {.known = true};
    for (size_t i = 0; i < reply->row_count && i < RANKING_SIZE; i++) {
        struct text row = text_of(reply->rows[i]);
        ranking.rows[ranking.count++] = (struct ranking_row){
            value_as_name(row, "name"), value_as_name(row, "date"), count_in(row, "shots")};
    }
    return ranking;
}

static int rank_of(const struct ranking *ranking, const struct name *player, int shots)
{
    for (int i = 0; i < ranking->count; i++) {
        if (name_is(&ranking->rows[i].name, player->text) && ranking->rows[i].shots == shots)
            return i + 1;
    }
    return 0;
}

int ranking_entered(const struct ranking *before, const struct ranking *after,
                    const struct name *player, int shots)
{
    if (!before->known || rank_of(before, player, shots) > 0)
        return 0;
    return rank_of(after, player, shots);
}
