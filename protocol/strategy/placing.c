/* Ways of placing a fleet that need no memory: `expert`'s, and the styles that stand for habits. */
#include "protocol/strategy/engine.h"

static int steps_from_rim(const struct rules *rules, int square)
{
    struct location at = square_location(square);
    return lesser(lesser(at.row, rules->rows - 1 - at.row),
                  lesser(at.column, rules->columns - 1 - at.column));
}

static int squares_on_rim(const struct rules *rules, struct position position, int length)
{
    int count = 0;
    for (int i = 0; i < length; i++)
        count += steps_from_rim(rules, position_square(position, i)) == 0;
    return count;
}

/* ---- How `expert` hides ---- */

/* A position that lies along the rim is 1 + RIM_WEIGHT times as likely as one inland. More would
 * make a shooter take longer, but would also be a habit that is worth learning. */
enum { RIM_WEIGHT = 3, MOST_TRIES = 200 };

static struct position draw_near_rim(const struct rules *rules, int ship, struct rng *rng)
{
    int length = rules->lengths[ship];
    for (;;) {
        struct position position = position_at_random(rules, ship, rng);
        int weight = length + RIM_WEIGHT * squares_on_rim(rules, position, length);
        if (rng_below(rng, length * (1 + RIM_WEIGHT)) < weight)
            return position;
    }
}

/* Any legal fleet can come out, but ships lean to the rim, where a shooter that expects a uniform
 * fleet looks last. A fleet that is too crowded for this is uniform. */
bool deploy_near_rim(const struct rules *rules, struct fleet *fleet, struct rng *rng)
{
    return fleet_complete_with(rules, fleet, rng, draw_near_rim, MOST_TRIES) ||
           fleet_complete(rules, fleet, rng);
}

/* ---- Styles ---- */

/* How many positions may be drawn for one fleet: in a series, and while a server's clients wait. */
enum { SERIES_DRAWS = 2000000, SCRIPT_DRAWS = 100000 };

enum { FAVOURITES = 5, GAMES_PER_SWITCH = 5, LIKING_STEPS = 1 << 20 };

struct styled_game {
    const struct rules *rules;
    uint64_t series_seed;
    int number;
    struct rng rng;
    int most_draws;
};

/* How much a style likes a position, from 0 to 1. Its chance is in proportion to that. */
typedef double liking(const struct rules *rules, struct position position, int length);

static double likes_any(const struct rules *rules, struct position position, int length)
{
    (void)rules, (void)position, (void)length;
    return 1;
}

static double likes_touching_rim(const struct rules *rules, struct position position, int length)
{
    return squares_on_rim(rules, position, length) > 0;
}

static double likes_lying_on_rim(const struct rules *rules, struct position position, int length)
{
    return squares_on_rim(rules, position, length) == length;
}

/* How many positions of a ship cover one place on a line of `line` squares. */
static int positions_over(int place, int line, int length)
{
    int most = lesser(length, line - length + 1);
    return most > 0 ? lesser(most, lesser(place + 1, line - place)) : 0;
}

static double odds_on_empty_board(const struct rules *rules, int square)
{
    struct location at = square_location(square);
    double odds = 0;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        int length = rules->lengths[ship];
        int down = length > 1 ? positions_over(at.row, rules->rows, length) : 0;
        odds += (double)(positions_over(at.column, rules->columns, length) + down) /
                position_count(rules, ship);
    }
    return odds;
}

/* The odds are taken against those of a corner, which are the lowest, so this is 1 at most. */
static double likes_low_odds(const struct rules *rules, struct position position, int length)
{
    double sum = 0;
    for (int i = 0; i < length; i++)
        sum += odds_on_empty_board(rules, position_square(position, i));
    double ratio = odds_on_empty_board(rules, 0) * length / sum;
    return ratio * ratio * ratio * ratio;
}

/* Fitted to the 56,837 fleets that people placed in cliambrown/battleship-data, which occupy a cell
 * 18.8% of the time on the rim, 16.8% one step in, and 15.4% further in. */
static double likes_as_people_do(const struct rules *rules, struct position position, int length)
{
    static const double by_steps[] = {1, 0.622, 0.388};
    double sum = 0;
    for (int i = 0; i < length; i++)
        sum += by_steps[lesser(steps_from_rim(rules, position_square(position, i)), 2)];
    return sum / length;
}

/* If a ship clashes, the whole fleet is drawn again. That makes a fleet as likely as the product of
 * the likings for its positions. */
static bool draw_fleet(const struct rules *rules, liking *likes, struct styled_game *game,
                       struct fleet *fleet)
{
    struct rng *rng = &game->rng;
    int ship = 0;
    for (int draws = 0; draws < game->most_draws && position_count(rules, 0) > 0; draws++) {
        struct position position = position_at_random(rules, ship, rng);
        if (rng_below(rng, LIKING_STEPS) >=
            LIKING_STEPS * likes(rules, position, rules->lengths[ship]))
            continue;
        fleet->positions[ship] = position;
        if (fleet_obstacle(rules, fleet, ship, position) != NO_SHIP) {
            *fleet = (struct fleet){0};
            ship = 0;
        } else if (++ship == rules->ship_count) {
            return true;
        }
    }
    return false;
}

/* `box` is the rules with a smaller board, whose top left goes at `corner`. */
static bool draw_in_box(struct styled_game *game, const struct rules *box, struct location corner,
                        struct fleet *fleet)
{
    if (!draw_fleet(box, likes_any, game, fleet))
        return false;
    for (int ship = 0; ship < box->ship_count; ship++) {
        struct position position = fleet->positions[ship];
        fleet->positions[ship] =
            position_at(position_bow(position) + square_at(corner), position_heading(position));
    }
    return true;
}

/* Leaves a margin all round, of so many tenths of the board's side and of one square at least. */
static bool draw_inland(struct styled_game *game, int tenths, struct fleet *fleet)
{
    struct rules box = *game->rules;
    struct location corner = {(box.rows * tenths + 5) / 10, (box.columns * tenths + 5) / 10};
    box.rows = (uint8_t)(box.rows - 2 * corner.row);
    box.columns = (uint8_t)(box.columns - 2 * corner.column);
    return draw_in_box(game, &box, corner, fleet);
}

static bool draw_favourite(const struct styled_game *game, int number, struct fleet *fleet)
{
    uint64_t seed = siphash(game->series_seed, 0, (uint64_t)number);
    struct rng rng = rng_start(seed, STREAM_ENEMY_FLEET);
    return fleet_complete(game->rules, fleet, &rng);
}

static bool deploy_uniform(struct styled_game *game, struct fleet *fleet)
{
    return fleet_complete(game->rules, fleet, &game->rng);
}

static bool deploy_same(struct styled_game *game, struct fleet *fleet)
{
    return draw_favourite(game, 0, fleet);
}

static bool deploy_favourites(struct styled_game *game, struct fleet *fleet)
{
    return draw_favourite(game, rng_below(&game->rng, FAVOURITES), fleet);
}

static bool deploy_tweaked(struct styled_game *game, struct fleet *fleet)
{
    if (!deploy_favourites(game, fleet))
        return false;
    fleet->positions[rng_below(&game->rng, game->rules->ship_count)] = (struct position){0};
    return deploy_uniform(game, fleet);
}

static bool deploy_edges(struct styled_game *game, struct fleet *fleet)
{
    return draw_fleet(game->rules, likes_touching_rim, game, fleet);
}

static bool deploy_centre(struct styled_game *game, struct fleet *fleet)
{
    return draw_inland(game, 1, fleet);
}

static bool deploy_hiding(struct styled_game *game, struct fleet *fleet)
{
    return draw_fleet(game->rules, likes_low_odds, game, fleet);
}

static bool deploy_apart(struct styled_game *game, struct fleet *fleet)
{
    struct rules stricter = *game->rules;
    if (stricter.touch == TOUCH_YES)
        stricter.touch = TOUCH_CORNERS;
    return draw_fleet(&stricter, likes_any, game, fleet);
}

/* The smallest square box that holds the longest ship, and that the fleet does not crowd. */
static struct rules packing_box(const struct rules *rules)
{
    int percent_full = rules->touch == TOUCH_YES ? (rules->ship_count <= 5 ? 70 : 45) : 30;
    struct rules box = *rules;
    for (int side = rules->lengths[0]; side <= LARGEST_SIDE; side++) {
        box.rows = (uint8_t)lesser(side, rules->rows);
        box.columns = (uint8_t)lesser(side, rules->columns);
        if (rules_squares(&box) * percent_full >= 100 * rules_fleet_squares(rules))
            break;
    }
    return box;
}

static bool deploy_packed(struct styled_game *game, struct fleet *fleet)
{
    struct rules box = packing_box(game->rules);
    struct location corner;
    corner.row = rng_below(&game->rng, game->rules->rows - box.rows + 1);
    corner.column = rng_below(&game->rng, game->rules->columns - box.columns + 1);
    return draw_in_box(game, &box, corner, fleet);
}

static bool deploy_switching(struct styled_game *game, struct fleet *fleet)
{
    return game->number / GAMES_PER_SWITCH % 2 == 0
               ? draw_fleet(game->rules, likes_lying_on_rim, game, fleet)
               : draw_inland(game, 2, fleet);
}

static bool deploy_human(struct styled_game *game, struct fleet *fleet)
{
    return draw_fleet(game->rules, likes_as_people_do, game, fleet);
}

const struct fleet_style fleet_styles[FLEET_STYLE_COUNT] = {
    {"uniform", "every legal fleet is as likely as any other", deploy_uniform},
    {"same", "one fleet a series", deploy_same},
    {"favourites", "one of five fleets, at random", deploy_favourites},
    {"tweaked", "a favourite with one ship moved", deploy_tweaked},
    {"edges", "every ship has a cell on the rim", deploy_edges},
    {"centre", "all within the inner 8x8 of a 10x10 board", deploy_centre},
    {"hiding", "mostly where the odds on an empty board are low", deploy_hiding},
    {"apart", "no two ships share a side", deploy_apart},
    {"packed", "all within a random box, 5x5 for the classic fleet", deploy_packed},
    {"switching", "wholly on the rim, or well inland, changing every 5 games", deploy_switching},
    {"human", "leaning to the rim as much as people do", deploy_human},
};

bool fleet_in_style(const struct fleet_style *style, const struct rules *rules,
                    uint64_t series_seed, int game, uint64_t game_seed, struct fleet *fleet)
{
    struct styled_game styled = {rules, series_seed, game, rng_start(game_seed, STREAM_ENEMY_FLEET),
                                 SERIES_DRAWS};
    *fleet = (struct fleet){0};
    return style->deploy(&styled, fleet);
}

/* All of a file's games count as one series, in which the seed is the game's number. */
void script_deploy(const struct fleet_style *style, const struct rules *rules, uint64_t game_seed,
                   struct fleet *fleet)
{
    struct styled_game styled = {rules, 0, (int)(game_seed % INT_MAX),
                                 rng_start(game_seed, STREAM_ENEMY_FLEET), SCRIPT_DRAWS};
    if (style->deploy == deploy_hiding) /* Its draws take longer as the fleet grows. */
        styled.most_draws = 4 * SCRIPT_DRAWS / rules_fleet_squares(rules);
    *fleet = (struct fleet){0};
    if (!style->deploy(&styled, fleet))
        fleet_in_style(&fleet_styles[0], rules, 0, 0, game_seed, fleet);
}
