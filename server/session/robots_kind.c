/* Robot World's commands and replies. */
#include "server/session/kind.h"
#include "server/session/ledger.h"
#include "server/session/robots_picture.h"
#include "server/session/scores.h"

static const char *const outcome_words[] = {
    [ROBOT_NO_SHOT] = "-",         [ROBOT_MISS] = "miss",
    [ROBOT_JUMPED] = "jumped",     [ROBOT_TERMINATED] = "terminated",
    [ROBOT_COLLIDED] = "collided",
};

static bool set_up(struct referee *referee, struct game *draft,
                   const struct command_options *options, struct refusal *why)
{
    (void)referee, (void)options, (void)why;
    draft->rng = rng_start(draft->rng.seed, STREAM_ROBOTS);
    robots_deploy(&draft->robots, &draft->rng);
    return true;
}

static enum game_state state(const struct game *game)
{
    return robots_state(&game->robots);
}

static uint64_t shots(const struct game *game)
{
    return game->robots.shots;
}

static void resign(struct referee *referee, struct game *game)
{
    (void)referee;
    game->robots.resigned = true;
}

static void write_active(struct reply *reply, const struct game *game)
{
    reply_number(reply, "active", (uint64_t)robots_operational(&game->robots));
}

static void write_status(struct reply *reply, const struct game *game)
{
    reply_number(reply, "shots", game->robots.shots);
    write_active(reply, game);
    reply_text(reply, "last", outcome_words[game->robots.last]);
}

static bool fire(struct session *session, const struct command *command, struct refusal *why)
{
    struct game *game = session->game;
    struct reply *reply = &session->reply;
    struct location target = {command->target.row, command->target.column};
    if (!location_within(target, FIELD_SIDE))
        return REFUSE(why, ERR_OFF_BOARD,
                      "that cell is off the field; rows go from A to E (or 1 to 5), and columns "
                      "from 1 to 5");
    if (!ledger_admit_change(session, why))
        return false;
    enum robot_outcome outcome = robots_fire(&game->robots, target, &game->rng);
    if (reply->human)
        robots_tell_shot(reply, game, command->target);
    scores_tell_rank(session);
    reply_ok(reply, outcome_words[outcome]);
    reply_text(reply, "cell", cell_name(command->target).text);
    write_state(reply, state(game));
    reply_number(reply, "shots", game->robots.shots);
    write_active(reply, game);
    reply_end(reply);
    return true;
}

static void reveal(struct session *session)
{
    struct reply *reply = &session->reply;
    const struct game *game = session->game;
    robots_draw_revealed(reply, game);
    for (int i = 0; i < ROBOT_COUNT; i++) {
        const struct robot *robot = &game->robots.robots[i];
        struct cell cell = {robot->location.row, robot->location.column};
        reply_row(reply);
        reply_number(reply, "robot", (uint64_t)i + 1);
        reply_text(reply, "cell", robot->terminated ? "" : cell_name(cell).text);
        reply_text(reply, "protected", robot->protected ? "yes" : "no");
        reply_text(reply, "terminated", robot->terminated ? "yes" : "no");
        reply_end(reply);
    }
}

const struct kind robots_kind = {
    .name = "robots",
    .title = "Robot World",
    .rules = "Robot World: five robots hide on five squares of a 5x5 field.\n"
             "FIRE at one square at a time, such as FIRE B3 or FIRE 2,3.\n"
             "  Each robot starts protected. A hit strips that, and it jumps to any other\n"
             "  square, even one that you have tried. A second hit terminates it.\n"
             "  If it lands on another robot, both are terminated.\n"
             "You win when none is left. Every shot counts, and fewer is better: sweeping\n"
             "the field again and again takes 36 on average, which is par.\n"
             "Type NEW robots to begin.\n",
    .to_compete = "",
    .verbs = VERBS_OF_ANY_GAME,
    .set_up = set_up,
    .state = state,
    .shots = shots,
    .resign = resign,
    .fire = fire,
    .write_new = write_active,
    .write_status = write_status,
    .reveal = reveal,
    .welcome = robots_welcome,
    .draw = robots_draw,
};
