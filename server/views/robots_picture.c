#include "server/views/robots_picture.h"

#include "protocol/wire/placing.h"
#include "server/views/grid.h"

#include <inttypes.h>

/* A square that was fired at is empty until the next jump, which may end there. */
static void mark_shots(struct grid *field, const struct record *record)
{
    bool is_stale = false;
    for (int i = record->move_count - 1; i >= 0; i--) {
        char *mark = &field->marks[move_square(record->moves[i])];
        if (*mark == '.')
            *mark = is_stale ? '?' : move_outcome(record->moves[i]) == ROBOT_MISS ? 'o' : 'x';
        if (field->marked == NO_SQUARE)
            field->marked = move_square(record->moves[i]);
        is_stale |= move_outcome(record->moves[i]) == ROBOT_JUMPED;
    }
}

static enum style style_of(char mark)
{
    return mark == '?' ? STYLE_POSSIBLE : mark == 'r' ? STYLE_SHIP : grid_style(mark);
}

/* The usual field has room to show that a row can be named by its number too. */
static void draw_small_field(struct reply *reply, const struct grid *field)
{
    reply_say(reply, "         %s", grid_numbers(field, false).text);
    for (int row = 0; row < field->rows; row++) {
        struct grid_line line = grid_row(reply, field, row, style_of);
        reply_say(reply, "    %c or %d%.*s", 'A' + row, row + 1,
                  (int)text_trim(text_of(line.text)).length - 1, line.text + 1);
    }
}

static void draw_field(struct reply *reply, const struct record *record, bool reveals)
{
    struct grid field;
    grid_start(&field, record_rules(record));
    mark_shots(&field, record);
    for (int i = 0; reveals && i < record->robots.rules.robots; i++) {
        const struct robot *robot = &record->robots.robots[i];
        if (!robot->terminated)
            field.marks[square_at(robot->location)] = robot->protected ? 'R' : 'r';
    }
    if (field.rows < 10 && field.columns < 10)
        draw_small_field(reply, &field);
    else
        grid_draw(reply, &field, style_of);
    if (record->move_count > 0)
        reply_say(reply, "  o miss   x hit   ? tried, but a robot may have jumped there since");
}

static void prompt(struct reply *reply, const struct robot_world *world)
{
    int active = robots_operational(world);
    switch (robots_state(world)) {
    case STATE_WON:
        reply_say_in(reply, STYLE_GOOD,
                     "You won! No robot is active. Your score: %" PRIu64 " shots%s.", world->shots,
                     rules_are_equal(&world->rules, &classic_robot_rules) ? " (par is 36)" : "");
        if (!reply->play)
            reply_say(reply, "Type AGAIN to play again, NEW battleship, or QUIT.");
        break;
    case STATE_LOST:
        reply_say(reply, "You resigned. Type REVEAL to see the robots, or AGAIN.");
        break;
    default:
        reply_say(reply, "%d robot%s still active.%s", active, active == 1 ? " is" : "s are",
                  reply->play ? "" : " Type FIRE and a square, such as FIRE B3.");
    }
}

void robots_welcome(const struct view *view)
{
    if (game_of(view->seat)->spellings[FIRST_SIDE].keys != 0)
        reply_say(view->reply, "Robot World. Fewer shots is better.");
    else
        reply_say_lines(
            view->reply,
            "Robot World. Five robots hide on this field. The first hit makes one jump\n"
            "to another square, and the second terminates it. Fewer shots is better.\n");
}

void robots_draw(const struct view *view)
{
    draw_field(view->reply, record_of(view->seat), false);
    prompt(view->reply, &record_of(view->seat)->robots);
}

void robots_draw_round(const struct view *view)
{
    static const char *const sentences[] = {
        [ROBOT_MISS] = "a miss.",
        [ROBOT_JUMPED] = "a hit! The robot lost its protection and jumped away.",
        [ROBOT_TERMINATED] = "a hit! The robot is terminated.",
        [ROBOT_COLLIDED] = "a hit! The robot jumped onto another: both are terminated.",
    };
    struct reply *reply = view->reply;
    const struct record *record = record_of(view->seat);
    struct location target = move_location(record->moves[record->move_count - 1]);
    draw_field(reply, record, false);
    reply_say_in(reply, record->robots.last == ROBOT_MISS ? STYLE_PLAIN : STYLE_GOOD,
                 "Shot %" PRIu64 " at %s: %s", record->robots.shots, location_name(target).text,
                 sentences[record->robots.last]);
    prompt(reply, &record->robots);
}

void robots_draw_revealed(const struct view *view)
{
    struct reply *reply = view->reply;
    const struct record *record = record_of(view->seat);
    draw_field(reply, record, true);
    reply_say(reply, "R is a protected robot, and r an unprotected one.");
    if (robots_state(&record->robots) == STATE_PLAYING)
        prompt(reply, &record->robots);
    else if (!reply->play)
        reply_say(reply, "Type AGAIN to play again.");
}

void robots_draw_history(const struct view *view)
{
    static const char *const results[] = {
        [ROBOT_MISS] = "miss",
        [ROBOT_JUMPED] = "hit: it jumped",
        [ROBOT_TERMINATED] = "hit: terminated",
        [ROBOT_COLLIDED] = "hit: two collided",
    };
    const struct record *record = record_of(view->seat);
    int width = record_rules(record)->columns < 10 ? 2 : 3;
    reply_say(view->reply, "  Round  %-*s  Result", width, "At");
    for (size_t i = 0; i < record->move_count; i++)
        reply_say(view->reply, "  %5" PRIu64 "  %-*s  %s", record_rounds_lost(record) + i + 1,
                  width, location_name(move_location(record->moves[i])).text,
                  results[move_outcome(record->moves[i])]);
}
