#include "tests/support/naive.h"

static const struct naive_rules named[] = {
    {10, 10, 5, {5, 4, 3, 3, 2}, 0, "yes", "one", "sunk", "", ""},
    {10, 10, 5, {5, 4, 3, 3, 2}, 0, "yes", "one", "ship", "", " rules=hasbro"},
    {10, 10, 5, {5, 4, 3, 3, 2}, 0, "yes", "salvo", "ship", "", " rules=salvo"},
    {10, 10, 10, {4, 3, 3, 2, 2, 2, 1, 1, 1, 1}, 0, "no", "again", "sunk", "", " rules=russian"},
    {10, 10, 10, {5, 4, 4, 3, 3, 3, 2, 2, 2, 2}, 0, "no", "one", "sunk", "", " rules=german"},
};

static void add_option(struct naive_rules *rules, const char *text)
{
    size_t length = strlen(rules->options);
    snprintf(rules->options + length, sizeof rules->options - length, "%s", text);
}

static int draw_side(struct rng *rng)
{
    int roll = rng_below(rng, 24);
    return roll == 0 ? 26 : 5 + rng_below(rng, roll < 4 ? 22 : 4);
}

static void draw_board_and_fleet(struct naive_rules *rules, struct rng *rng)
{
    rules->columns = draw_side(rng);
    rules->rows = rng_below(rng, 3) ? draw_side(rng) : rules->columns;
    add_option(rules, format(" size=%d", rules->columns));
    add_option(rules, rules->rows == rules->columns ? "" : format("x%d", rules->rows));
    rules->ship_count = 1 + rng_below(rng, rng_below(rng, 4) ? 4 : NAIVE_SHIPS);
    int length = 1 + rng_below(rng, rules->columns);
    for (int ship = 0; ship < rules->ship_count; ship++) {
        add_option(rules, format("%s%d", ship == 0 ? " fleet=" : ",", length));
        rules->lengths[ship] = length;
        length = rng_below(rng, 2) ? length : 1 + rng_below(rng, length);
    }
}

static void draw_manner(struct naive_rules *rules, struct rng *rng)
{
    rules->touch = (const char *[]){"yes", "corners", "no"}[rng_below(rng, 3)];
    rules->turn = (const char *[]){"one", "again", "again", "salvo", "salvo"}[rng_below(rng, 5)];
    rules->tell = (const char *[]){"sunk", "ship", "cells", "hit"}[rng_below(rng, 4)];
    if (naive_is(rules->turn, "salvo") && rng_below(rng, 2))
        rules->salvo = 1 + rng_below(rng, rng_below(rng, 4) ? 6 : 50);
    add_option(rules, format(" touch=%s turn=%s", rules->touch, rules->turn));
    add_option(rules, rules->salvo ? format(" salvo=%d", rules->salvo) : "");
    add_option(rules, format(" tell=%s", rules->tell));
}

static bool is_crowded(const struct naive_rules *rules)
{
    int with_margins = 0;
    for (int ship = 0; ship < rules->ship_count; ship++)
        with_margins += 2 * (rules->lengths[ship] + 1);
    return 2 * with_margins > (rules->rows + 1) * (rules->columns + 1);
}

struct naive_rules naive_draw_rules(struct rng *rng)
{
    bool is_preset = rng_below(rng, 8) == 0;
    struct naive_rules rules = named[is_preset ? rng_below(rng, COUNT_OF(named)) : 0];
    if (!is_preset) {
        do {
            rules = named[0];
            draw_board_and_fleet(&rules, rng);
        } while (is_crowded(&rules) && rng_below(rng, 4) > 0);
        draw_manner(&rules, rng);
    }
    bool is_classic =
        rules.ship_count == 5 && !memcmp(rules.lengths, named[0].lengths, 5 * sizeof(int));
    rules.letters = is_classic ? "ABFSM" : "ABCDEFGHIJKLMNP";
    return rules;
}

void naive_start(struct naive *game, const struct naive_rules *rules)
{
    *game = (struct naive){.rules = *rules};
    for (int cell = 0; cell < NAIVE_CELLS; cell++)
        game->sides[0].ship_at[cell] = game->sides[1].ship_at[cell] = NAIVE_WATER;
}

int naive_cells(const struct naive *game)
{
    return game->rules.rows * game->rules.columns;
}

const char *naive_name(const struct naive *game, int cell)
{
    return format("%c%d", 'A' + cell / game->rules.columns, 1 + cell % game->rules.columns);
}

int naive_take_cell(const struct naive *game, const char **list)
{
    char *end = NULL;
    int row = **list - 'A';
    REQUIRE(row >= 0 && row < game->rules.rows);
    int column = (int)strtol(*list + 1, &end, 10) - 1;
    REQUIRE(column >= 0 && column < game->rules.columns);
    *list = end + (*end == ',');
    return row * game->rules.columns + column;
}

/* 0 for the same cell, 1 for one beside it, 2 for one at its corner, and else more. */
static int squared_distance(const struct naive *game, int one, int other)
{
    int down = one / game->rules.columns - other / game->rules.columns;
    int across = one % game->rules.columns - other % game->rules.columns;
    return down * down + across * across;
}

static int nearest_other_ship(const struct naive *game, int side, int ship, int bow, int step)
{
    int nearest = 3;
    for (int cell = 0; cell < naive_cells(game); cell++) {
        int there = game->sides[side].ship_at[cell];
        for (int i = 0; there != NAIVE_WATER && there != ship && i < game->rules.lengths[ship];
             i++) {
            int distance = squared_distance(game, cell, bow + i * step);
            nearest = distance < nearest ? distance : nearest;
        }
    }
    return nearest;
}

const char *naive_place(struct naive *game, int side, int ship, int bow, bool down)
{
    const struct naive_rules *rules = &game->rules;
    int step = down ? rules->columns : 1;
    if (rules->lengths[ship] >
        (down ? rules->rows - bow / step : rules->columns - bow % rules->columns))
        return "off-board";
    int nearest = nearest_other_ship(game, side, ship, bow, step);
    if (nearest == 0)
        return "overlap";
    if ((nearest == 1 && !naive_is(rules->touch, "yes")) ||
        (nearest == 2 && naive_is(rules->touch, "no")))
        return "touching";
    int *ship_at = game->sides[side].ship_at;
    for (int cell = 0; cell < naive_cells(game); cell++)
        ship_at[cell] = ship_at[cell] == ship ? NAIVE_WATER : ship_at[cell];
    for (int i = 0; i < rules->lengths[ship]; i++)
        ship_at[bow + i * step] = ship;
    return NULL;
}

bool naive_is_placed(const struct naive *game, int side, int ship)
{
    for (int cell = 0; cell < naive_cells(game); cell++) {
        if (game->sides[side].ship_at[cell] == ship)
            return true;
    }
    return false;
}

bool naive_floats(const struct naive *game, int side, int ship, int shots)
{
    int hits = 0;
    for (int i = 0; i < shots; i++)
        hits += game->sides[!side].shots[i].ship == ship;
    return hits < game->rules.lengths[ship];
}

static int count_afloat(const struct naive *game, int side, int shots)
{
    int count = 0;
    for (int ship = 0; ship < game->rules.ship_count; ship++)
        count += naive_floats(game, side, ship, shots);
    return count;
}

bool naive_has_fired(const struct naive *game, int side, int cell)
{
    for (int i = 0; i < game->sides[side].shot_count; i++) {
        if (game->sides[side].shots[i].cell == cell)
            return true;
    }
    return false;
}

int naive_due(const struct naive *game, int side)
{
    if (!naive_is(game->rules.turn, "salvo"))
        return 1;
    int suffered = game->is_match ? naive_public(game, !side) : game->sides[!side].shot_count;
    int due = game->rules.salvo ? game->rules.salvo : count_afloat(game, side, suffered);
    int left = naive_cells(game) - naive_public(game, side);
    return due < left ? due : left;
}

void naive_fire(struct naive *game, int side, int cell)
{
    int ship = naive_has_fired(game, side, cell) ? NAIVE_WATER : game->sides[!side].ship_at[cell];
    int count = ++game->sides[side].shot_count;
    REQUIRE(count <= naive_cells(game));
    struct naive_shot *shot = &game->sides[side].shots[count - 1];
    *shot = (struct naive_shot){.cell = cell, .round = game->rounds + 1, .ship = ship};
    shot->sinks = ship != NAIVE_WATER && !naive_floats(game, !side, ship, count);
    shot->ends_fleet = shot->sinks && naive_has_sunk_all(game, side);
}

bool naive_turn_is_over(const struct naive *game, int side)
{
    int count = game->sides[side].shot_count;
    int taken = count - naive_public(game, side);
    if (taken == 0 || !naive_is(game->rules.turn, "again"))
        return taken == naive_due(game, side);
    const struct naive_shot *last = &game->sides[side].shots[count - 1];
    return last->ship == NAIVE_WATER || last->ends_fleet;
}

bool naive_has_sunk_all(const struct naive *game, int side)
{
    return count_afloat(game, !side, game->sides[side].shot_count) == 0;
}

void naive_end_round(struct naive *game)
{
    game->rounds++;
    if (naive_has_sunk_all(game, 0) || naive_has_sunk_all(game, 1))
        naive_call_off(game, naive_has_sunk_all(game, 1), naive_has_sunk_all(game, 0), "sunk");
}

void naive_call_off(struct naive *game, bool first_loses, bool second_loses, const char *reason)
{
    game->sides[0].state = first_loses ? (second_loses ? "draw" : "lost") : "won";
    game->sides[1].state = second_loses ? (first_loses ? "draw" : "lost") : "won";
    game->reason = reason;
}

int naive_public(const struct naive *game, int side)
{
    int count = game->sides[side].shot_count;
    while (count > 0 && game->sides[side].shots[count - 1].round > game->rounds)
        count--;
    return count;
}

int naive_known(const struct naive *game, int side)
{
    bool fleets_are_fixed = !game->is_match || game->sides[!side].shot_count > 0;
    if (!naive_is(game->rules.turn, "again") || !fleets_are_fixed)
        return naive_public(game, side);
    return game->sides[side].shot_count - naive_turn_is_over(game, side);
}
