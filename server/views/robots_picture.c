#include "server/views/robots_picture.h"

#include "protocol/wire/placing.h"

#include <inttypes.h>

static char mark_at(const struct robot_world *world, int row, int column)
{
    for (int i = 0; world && i < ROBOT_COUNT; i++) {
        const struct robot *robot = &world->robots[i];
        if (!robot->terminated && robot->location.row == row && robot->location.column == column)
            return robot->protected ? 'R' : 'r';
    }
    return '.';
}

/* Shows no earlier shots, which would mislead: robots jump onto squares that were tried. */
static void draw_field(struct reply *reply, const struct robot_world *revealed)
{
    reply_say(reply, "            1  2  3  4  5");
    for (int row = 0; row < FIELD_SIDE; row++) {
        char marks[] = "  .  .  .  .  .";
        for (int column = 0; column < FIELD_SIDE; column++)
            marks[3 * column + 2] = mark_at(revealed, row, column);
        reply_say(reply, "    %c or %d%s", 'A' + row, row + 1, marks);
    }
}

static void prompt(struct reply *reply, const struct robot_world *world)
{
    int active = robots_operational(world);
    switch (robots_state(world)) {
    case STATE_WON:
        reply_say(reply, "You won! No robot is active. Your score: %" PRIu64 " shots (par is 36).",
                  world->shots);
        reply_say(reply, "Type NEW robots or NEW battleship to play again, or QUIT.");
        break;
    case STATE_LOST:
        reply_say(reply, "You resigned. Type REVEAL to see the robots, or NEW robots.");
        break;
    default:
        reply_say(reply, "%d robot%s still active. Type FIRE and a square, such as FIRE B3.",
                  active, active == 1 ? " is" : "s are");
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
    draw_field(view->reply, NULL);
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
    draw_field(reply, NULL);
    reply_say(reply, "Shot %" PRIu64 " at %s: %s", record->robots.shots, location_name(target).text,
              sentences[record->robots.last]);
    prompt(reply, &record->robots);
}

void robots_draw_revealed(const struct view *view)
{
    struct reply *reply = view->reply;
    const struct record *record = record_of(view->seat);
    draw_field(reply, &record->robots);
    reply_say(reply, "R is a protected robot, and r an unprotected one.");
    if (robots_state(&record->robots) == STATE_PLAYING)
        prompt(reply, &record->robots);
    else
        reply_say(reply, "Type NEW robots to play again.");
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
