#include "server/views/robots_replies.h"

#include "protocol/wire/placing.h"
#include "server/views/robots_picture.h"

static const struct robot_world *world_of(const struct view *view)
{
    return &record_of(view->seat)->robots;
}

static void write_active(const struct view *view)
{
    reply_number(view->reply, "active", (uint64_t)robots_operational(world_of(view)));
}

static void write_status(const struct view *view)
{
    reply_number(view->reply, "shots", world_of(view)->shots);
    write_active(view);
    reply_text(view->reply, "last", outcome_words[world_of(view)->last].text);
}

static void write_round(const struct view *view)
{
    const struct record *record = record_of(view->seat);
    struct move move = record->moves[record->move_count - 1];
    reply_ok(view->reply, outcome_words[move_outcome(move)].text);
    reply_text(view->reply, "cell", location_name(move_location(move)).text);
    write_state(view);
    reply_number(view->reply, "shots", record->robots.shots);
    write_active(view);
}

static void reveal(const struct view *view)
{
    struct reply *reply = view->reply;
    robots_draw_revealed(view);
    for (int i = 0; i < world_of(view)->rules.robots; i++) {
        const struct robot *robot = &world_of(view)->robots[i];
        reply_row(reply);
        reply_number(reply, "robot", (uint64_t)i + 1);
        reply_text(reply, "cell", robot->terminated ? "" : location_name(robot->location).text);
        reply_text(reply, "protected", robot->protected ? "yes" : "no");
        reply_text(reply, "terminated", robot->terminated ? "yes" : "no");
        reply_end(reply);
    }
}

static uint64_t history(const struct view *view)
{
    struct reply *reply = view->reply;
    const struct record *record = record_of(view->seat);
    for (size_t i = 0; i < record->move_count; i++) {
        reply_row(reply);
        reply_number(reply, "round", record_rounds_lost(record) + i + 1);
        reply_text(reply, "cell", location_name(move_location(record->moves[i])).text);
        reply_text(reply, "result", outcome_words[move_outcome(record->moves[i])].text);
        reply_end(reply);
    }
    if (reply->human && record->move_count > 0)
        robots_draw_history(view);
    return record->move_count;
}

const struct kind_view robots_view = {
    .title = "Robot World",
    .rules = "Robot World: five robots hide on five squares of a 5x5 field.\n"
             "FIRE at one square at a time, such as FIRE B3 or FIRE 2,3.\n"
             "  Each robot starts protected. A hit strips that, and it jumps to any other\n"
             "  square, even one that you have tried. A second hit terminates it.\n"
             "  If it lands on another robot, both are terminated.\n"
             "You win when none is left. Every shot counts, and fewer is better: sweeping\n"
             "the field again and again takes 36 on average, which is par.\n"
             "Type NEW robots to begin; add size=8 robots=12 for another field.\n",
    .to_compete = "",
    .write_new = write_active,
    .write_status = write_status,
    .write_round = write_round,
    .reveal = reveal,
    .history = history,
    .welcome = robots_welcome,
    .draw = robots_draw,
    .draw_round = robots_draw_round,
};
