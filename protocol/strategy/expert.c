#include "protocol/strategy/expert.h"

#include "protocol/strategy/odds.h"
#include "protocol/strategy/simple.h"

/* A turn of many shots is worked out all at once, so its work is limited as a whole. */
enum { RUN_WORK = 1200000, SALVO_WORK = 2000000 };

/* These were tuned by playing games; none is sharp. */
enum {
    SCALE = 64,
    LATTICE_BONUS = 28, /* of SCALE, for a search on the lattice */
    CHASE_BONUS = 48,   /* of SCALE, for a ship that was hit before */
    LIKELY_HIT = CERTAIN * 3 / 8,
};

struct aim {
    struct clues clues;
    struct model model;
    struct squares untried, lattice;
    uint32_t salt; /* breaks ties the same way all through a game */
};

/* For the shortest ship that is more likely than not to be untouched. */
static void choose_lattice(struct aim *aim, struct rng stream)
{
    int period = 1;
    for (int i = 0; i < aim->model.group_count; i++) {
        const struct group *group = &aim->model.groups[i];
        if (group->length > 1 && group->unfound > CERTAIN / 2)
            period = group->length;
    }
    struct squares room = squares_with_room(&aim->clues.open, period);
    aim->lattice = squares_on_lattice(&room, period, stream);
}

static int64_t search_appeal(const struct aim *aim, int square)
{
    return (int64_t)aim->model.unfound[square] *
           (SCALE + (squares_has(&aim->lattice, square) ? LATTICE_BONUS : 0));
}

static uint32_t tie_break(const struct aim *aim, int square)
{
    uint32_t mixed = ((uint32_t)square + aim->salt) * UINT32_C(0x9e3779b1);
    return (mixed ^ mixed >> 15U) * UINT32_C(0x85ebca6b) >> 16U;
}

static int most_appealing(const struct aim *aim)
{
    int best = NO_SQUARE;
    int64_t best_score = -1;
    for (int row = 0; row < LARGEST_SIDE; row++) {
        for (uint32_t rest = aim->untried.rows[row]; rest != 0; rest &= rest - 1) {
            int square = square_at((struct location){row, __builtin_ctz(rest)});
            int64_t appeal = (int64_t)aim->model.wounded[square] * (SCALE + CHASE_BONUS) +
                             search_appeal(aim, square);
            int64_t score = appeal * CERTAIN + tie_break(aim, square);
            if (score > best_score) {
                best = square;
                best_score = score;
            }
        }
    }
    return best;
}

/* A cheap stand-in for working the model out again: a miss takes most from the squares nearest. */
static void dampen_around(struct aim *aim, int square)
{
    const struct rules *rules = aim->clues.rules;
    int reach = aim->model.group_count > 0 ? aim->model.groups[0].length : 0;
    struct location at = square_location(square);
    for (int distance = 1 - reach; distance < reach; distance++) {
        struct location near[] = {{at.row + distance, at.column}, {at.row, at.column + distance}};
        int kept = reach + (distance < 0 ? -distance : distance);
        for (int i = 0; i < AXES; i++) {
            if (!rules_have(rules, near[i]))
                continue;
            int32_t *unfound = &aim->model.unfound[square_at(near[i])];
            *unfound = *unfound * kept / (2 * reach);
        }
    }
}

/* The rest of a salvo is chosen as if this shot had missed, unless it may well hit. True if
 * that changes the clues. */
static bool mark_chosen(struct aim *aim, int square)
{
    struct squares one = {{0}};
    squares_add(&one, square);
    squares_drop(&aim->untried, &one);
    if (aim->model.wounded[square] + aim->model.unfound[square] >= LIKELY_HIT)
        return false;
    squares_drop(&aim->clues.open, &one);
    dampen_around(aim, square);
    return true;
}

void expert_aim_with_prior(const struct knowledge *knowledge, const struct prior *prior,
                           struct rng stream, int count, int *squares)
{
    if (knowledge->run > RUN_WORK / model_least_work(&knowledge->rules)) {
        general_hunter_aim(knowledge, stream, count, squares);
        return;
    }
    struct aim aim;
    clues_gather(&aim.clues, knowledge);
    aim.untried = squares_outside(&knowledge->rules, &knowledge->fired);
    aim.salt = (uint32_t)rng_next(&stream);
    int effort = FULL_EFFORT / (1 + knowledge->run / 2 + count / 2), work = 0;
    bool is_stale = true;
    for (int i = 0; i < count; i++) {
        if (is_stale && work < SALVO_WORK) {
            model_work_out(&aim.model, &aim.clues, prior, effort);
            choose_lattice(&aim, stream);
            work += aim.model.work;
        }
        squares[i] = most_appealing(&aim);
        is_stale = mark_chosen(&aim, squares[i]);
    }
}
