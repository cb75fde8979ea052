#include "server/views/robots_picture.h"

#include "protocol/wire/placing.h"
#include "server/views/grid.h"

#include <inttypes.h>

struct field {
    char marks[FIELD_SIDE][FIELD_SIDE];
    int last; /* the square of the latest shot, or -1 */
};

/* A square that was fired at is empty until the next jump, which may end there. */
static struct field field_of(const struct record *record)
{
    struct field field = {.last = -1};
    memset(field.marks, '.', sizeof field.marks);
    bool is_stale = false;
    for (int i = record->move_count - 1; i >= 0; i--) {
        struct location at = move_location(record->moves[i]);
        char *mark = &field.marks[at.row][at.column];
        if (*mark == '.')
            *mark = is_stale ? '?' : move_outcome(record->moves[i]) == ROBOT_MISS ? 'o' : 'x';
        if (field.last < 0)
            field.last = at.row * FIELD_SIDE + at.column;
        is_stale |= move_outcome(record->moves[i]) == ROBOT_JUMPED;
    }
    return field;
}

static enum style style_of(char mark)
{
    return mark == '?' ? STYLE_POSSIBLE : mark == 'r' ? STYLE_SHIP : grid_style(mark);
}

static void draw_row(struct reply *reply, const struct field *field, int row)
{
    char text[128] = "";
    char *end = text;
    for (int column = 0; column < FIELD_SIDE; column++) {
        bool latest = row * FIELD_SIDE + column == field->last;
        end = put(end, reply_style(reply, style_of(field->marks[row][column])));
        *end++ = latest ? '[' : ' ';
        *end++ = field->marks[row][column];
        *end++ = latest ? ']' : ' ';
    }
    end = put(end, reply_style(reply, STYLE_PLAIN));
    reply_say(reply, "    %c or %d %.*s", 'A' + row, row + 1, (int)(end - text) - (end[-1] == ' '),
              text);
}

static void draw_field(struct reply *reply, const struct record *record, bool reveals)
{
    struct field field = field_of(record);
    for (int i = 0; reveals && i < ROBOT_COUNT; i++) {
        const struct robot *robot = &record->robots.robots[i];
        if (!robot->terminated)
            field.marks[robot->location.row][robot->location.column] = robot->protected ? 'R' : 'r';
    }
    reply_say(reply, "            1  2  3  4  5");
    for (int row = 0; row < FIELD_SIDE; row++)
        draw_row(reply, &field, row);
    if (record->move_count > 0)
        reply_say(reply, "  o miss   x hit   ? tried, but a robot may have jumped there since");
}

static void prompt(struct reply *reply, const struct robot_world *world)
{
    int active = robots_operational(world);
    switch (robots_state(world)) {
    case STATE_WON:
        reply_say_in(reply, STYLE_GOOD,
                     "You won! No robot is active. Your score: %" PRIu64 " shots (par is 36).",
                     world->shots);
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
    reply_say_lines(view->reply,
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
    reply_say(view->reply, "  Round  At  Result");
    for (size_t i = 0; i < record->move_count; i++)
        reply_say(view->reply, "  %5" PRIu64 "  %s  %s", record_rounds_lost(record) + i + 1,
                  location_name(move_location(record->moves[i])).text,
                  results[move_outcome(record->moves[i])]);
}
