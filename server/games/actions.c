#include "server/games/actions.h"

void table_place(struct table *table, struct seat *seat, const struct fleet *fleet)
{
    record_of(seat)->battleship.boards[seat->side].fleet = *fleet;
    table_announce(table, EVENT_PLACED, game_of(seat), seat->holder);
}

unsigned table_place_randomly(struct table *table, struct seat *seat)
{
    struct record *record = record_of(seat);
    unsigned ships =
        battleship_place_randomly(&record->battleship, seat->side, &record->streams[seat->side]);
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
    table_announce(table, EVENT_ENDED, game, cause);
}

static void fire_back(struct game *game)
{
    struct record *record = &game->record;
    if (battleship_is_over(&record->battleship))
        return;
    int square = opponent_aim(game->opponent, &record->battleship.boards[FIRST_SIDE],
                              record->streams[FIRST_SIDE].seed);
    if (square != NO_SQUARE)
        record_fire(record, SECOND_SIDE, square_location(square));
}

void table_fire(struct table *table, struct seat *seat, struct location target)
{
    struct game *game = game_of(seat);
    record_fire(&game->record, seat->side, target);
    if (game->opponent && !game->match)
        fire_back(game);
    table_announce(table, EVENT_FIRED, game, seat->holder);
    if (game->match && game->record.battleship.waiting != 0)
        return;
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
    unsigned both = side_bit(FIRST_SIDE) | side_bit(SECOND_SIDE);
    record_call_off(&game->record, both & ~(unsigned)game->record.battleship.waiting,
                    ENDING_TIMEOUT);
    end(table, game, NULL);
}
