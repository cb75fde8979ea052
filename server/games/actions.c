#include "server/games/actions.h"

void table_place(struct table *table, struct seat *seat, const struct fleet *fleet)
{
    record_of(seat)->battleship.boards[seat->side].fleet = *fleet;
    table_recount(table, game_of(seat));
    table_announce(table, EVENT_PLACED, game_of(seat), seat->holder);
}

unsigned table_place_randomly(struct table *table, struct seat *seat, bool afresh)
{
    unsigned ships = record_place_randomly(record_of(seat), seat->side, afresh);
    table_recount(table, game_of(seat));
    if (ships != 0)
        table_announce(table, EVENT_PLACED, game_of(seat), seat->holder);
    return ships;
}

static void end(struct table *table, struct game *game, struct player *cause)
{
    if (game->match)
        list_remove(&game->match->clock.node);
    for (struct seat *seat = game->seats; seat < game->seats + game_seat_count(game); seat++) {
        quota_give_back(&seat->quota, RESOURCE_GAMES);
        if (!seat->holder)
            table_begin_aging(table, seat);
    }
    table_recount(table, game);
    table_announce(table, EVENT_ENDED, game, cause);
}

static bool is_computers_turn(const struct game *game)
{
    const struct battleship *battleship = &game->record.battleship;
    return game->opponent && !game->match && battleship->turns[FIRST_SIDE].is_complete &&
           !battleship_is_over(battleship);
}

/* The first shots of a match are judged together, so the other side's may be the hit. */
OUT_OF_LINE static void go_on_with_round(struct table *table, struct seat *seat)
{
    struct game *game = game_of(seat);
    const struct battleship *battleship = &game->record.battleship;
    bool is_first = battleship->rounds == 0 && battleship_in_flight(battleship, seat->side) == 1;
    if (battleship_waits(battleship, seat->side) &&
        !(is_first && battleship_foretold(battleship, !seat->side) > 0))
        return;
    table_start_clock(table, game);
    table_announce(table, EVENT_FORETOLD, game, seat->holder);
}

void table_fire(struct table *table, struct seat *seat, const int *squares, int count)
{
    struct game *game = game_of(seat);
    for (int i = 0; i < count; i++)
        record_fire(&game->record, seat->side, squares[i]);
    if (is_computers_turn(game))
        opponent_take_turn(game->opponent, &game->record);
    table_announce(table, EVENT_FIRED, game, seat->holder);
    if (game->match && battleship_in_flight(&game->record.battleship, seat->side) > 0) {
        go_on_with_round(table, seat);
        return;
    }
    if (game->match)
        table_start_clock(table, game);
    table_announce(table, EVENT_ROUND, game, seat->holder);
    if (record_is_over(&game->record))
        end(table, game, seat->holder);
}

void table_unrank(struct table *table, struct seat *seat)
{
    game_of(seat)->ranked = false;
    table_announce(table, EVENT_UNRANKED, game_of(seat), seat->holder);
}

void table_concede(struct table *table, struct seat *seat, enum ending ending)
{
    record_call_off(record_of(seat), side_bit(seat->side), ending);
    end(table, game_of(seat), seat->holder);
}

void table_time_out(struct table *table, struct game *game)
{
    unsigned late = 0;
    for (int side = 0; side < SIDE_COUNT; side++)
        late |= battleship_waits(&game->record.battleship, side) ? 0 : side_bit(side);
    record_call_off(&game->record, late, ENDING_TIMEOUT);
    end(table, game, NULL);
}
