#include "clients/connect/placed_reply.h"

#include "protocol/wire/placing.h"

unsigned placed_reply_run(struct fleet *fleet, const struct command *place, uint64_t seed,
                          struct refusal *why)
{
    if (!place->at_random)
        return place_ship(fleet, &place->placement, why) ? ship_bit(place->placement.ship) : 0;
    if (fleet_unplaced(fleet) == 0)
        *fleet = (struct fleet){0};
    unsigned ships = fleet_unplaced(fleet);
    struct rng rng = rng_start(seed, STREAM_OWN_FLEET);
    fleet_complete(fleet, &rng);
    return ships;
}

static void add_letters(struct buffer *out, unsigned ships)
{
    const char *separator = "";
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        if (ships & ship_bit(ship)) {
            buffer_printf(out, "%s%c", separator, SHIP_LETTERS[ship]);
            separator = ",";
        }
    }
    buffer_add(out, ships == 0 ? "-" : "");
}

void placed_reply_add(struct buffer *out, const struct fleet *fleet, unsigned ships)
{
    buffer_add(out, "OK placed ship=");
    add_letters(out, ships);
    const char *separator = " cells=";
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        for (int i = 0; (ships & ship_bit(ship)) && i < ship_length(ship); i++, separator = ",")
            buffer_printf(out, "%s%s", separator,
                          square_name(position_square(fleet->positions[ship], i)).text);
    }
    buffer_printf(out, " state=%s unplaced=", fleet_unplaced(fleet) ? "placing" : "playing");
    add_letters(out, fleet_unplaced(fleet));
}

struct fleet placed_reply_fleet_of(struct text own)
{
    struct fleet fleet = {0};
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        const char *bow = memchr(own.start, SHIP_LETTERS[ship], own.length);
        if (!bow || own.length != BOARD_SQUARES + BOARD_SIDE - 1 ||
            bow == own.start + own.length - 1)
            continue;
        int at = (int)(bow - own.start);
        fleet.positions[ship] = (struct position){(uint8_t)(at - at / (BOARD_SIDE + 1)),
                                                  bow[1] == bow[0] ? ACROSS : DOWN};
    }
    return fleet;
}
