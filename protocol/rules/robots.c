#include "protocol/rules/robots.h"

#include <stddef.h>

static struct location location_of(const struct rules *rules, int index)
{
    return square_location(rules_square_numbered(rules, index));
}

static struct location pick(const struct rules *rules, struct rng *rng)
{
    return location_of(rules, rng_below(rng, rules_squares(rules)));
}

static struct location pick_other_than(const struct rules *rules, struct location here,
                                       struct rng *rng)
{
    int index = rng_below(rng, rules_squares(rules) - 1);
    return location_of(rules, index < rules_index_of(rules, square_at(here)) ? index : index + 1);
}

/* The active robot at `location` among the first `count`, or NULL. */
static struct robot *match(struct robot robots[], int count, struct location location)
{
    for (struct robot *robot = robots; robot < robots + count; robot++) {
        if (!robot->terminated && robot->location.row == location.row &&
            robot->location.column == location.column)
            return robot;
    }
    return NULL;
}

static void unprotect(struct robot *robot)
{
    robot->protected = false;
}

static void terminate(struct robot *robot)
{
    unprotect(robot);
    robot->terminated = true;
}

void robots_deploy(struct robot_world *world, struct rng *rng)
{
    for (int deployed = 0; deployed < world->rules.robots;) {
        struct location location = pick(&world->rules, rng);
        if (!match(world->robots, deployed, location))
            world->robots[deployed++] = (struct robot){.location = location, .protected = true};
    }
}

int robots_operational(const struct robot_world *world)
{
    int count = 0;
    for (int i = 0; i < world->rules.robots; i++)
        count += !world->robots[i].terminated;
    return count;
}

static enum robot_outcome jump(struct robot_world *world, struct robot *robot, struct rng *rng)
{
    struct location landing = pick_other_than(&world->rules, robot->location, rng);
    struct robot *occupant = match(world->robots, world->rules.robots, landing);
    robot->location = landing;
    if (!occupant)
        return ROBOT_JUMPED;
    terminate(robot);
    terminate(occupant);
    return ROBOT_COLLIDED;
}

enum robot_outcome robots_fire(struct robot_world *world, struct location target, struct rng *rng)
{
    struct robot *robot = match(world->robots, world->rules.robots, target);
    if (!robot) {
        world->last = ROBOT_MISS;
    } else if (robot->protected) {
        unprotect(robot);
        world->last = jump(world, robot, rng);
    } else {
        terminate(robot);
        world->last = ROBOT_TERMINATED;
    }
    world->shots++;
    return world->last;
}

enum game_state robots_state(const struct robot_world *world)
{
    if (world->resigned)
        return STATE_LOST;
    return robots_operational(world) == 0 ? STATE_WON : STATE_PLAYING;
}
