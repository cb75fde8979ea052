#include "clients/connect/placed_reply.h"

#include "protocol/games/battleship/battleship.h"
#include "protocol/games/robots.h"

/* The bot's fleet may be only for show, so where its ships leave no room they are all moved. */
static unsigned place_randomly(const struct rules *rules, struct fleet *fleet, uint64_t seed)
{
    unsigned ships = fleet_unplaced(rules, fleet);
    struct rng rng = rng_start(seed, STREAM_OWN_FLEET);
    if (ships != 0 && fleet_complete(rules, fleet, &rng))
        return ships;
    *fleet = (struct fleet){0};
    fleet_complete(rules, fleet, &rng);
    return rules_all_ships(rules);
}

unsigned placed_reply_run(const struct rules *rules, struct fleet *fleet,
                          const struct command *place, uint64_t seed, struct refusal *why)
{
    if (rules->kind == &robots_kind) {
        refusal_set(why, ERR_WRONG_GAME, "Robot World has no PLACE");
        return 0;
    }
    if (place->at_random && place->afresh)
        *fleet = (struct fleet){0};
    if (place->at_random)
        return place_randomly(rules, fleet, seed);
    int ship = ship_find(rules, place->placement.ship_word);
    return place_ship(rules, fleet, ship, &place->placement, why) ? ship_bit(ship) : 0;
}

void placed_reply_add_letters(struct buffer *out, const struct rules *rules, unsigned ships)
{
    const char *separator = "";
    for (int ship = 0; ship < rules->ship_count; ship++) {
        if (ships & ship_bit(ship)) {
            buffer_printf(out, "%s%c", separator, ship_letters(rules)[ship]);
            separator = ",";
        }
    }
    buffer_add(out, ships == 0 ? "-" : "");
}

void placed_reply_add(struct buffer *out, const struct rules *rules, const struct fleet *fleet,
                      unsigned ships, int due)
{
    buffer_add(out, "OK placed ship=");
    placed_reply_add_letters(out, rules, ships);
    const char *separator = " cells=";
    for (int ship = 0; ship < rules->ship_count; ship++) {
        for (int i = 0; (ships & ship_bit(ship)) && i < rules->lengths[ship]; i++, separator = ",")
            buffer_printf(out, "%s%s", separator,
                          square_name(position_square(fleet->positions[ship], i)).text);
    }
    unsigned unplaced = fleet_unplaced(rules, fleet);
    buffer_printf(out, " state=%s unplaced=", unplaced ? "placing" : "playing");
    placed_reply_add_letters(out, rules, unplaced);
    if (rules->turn == TURN_SALVO)
        buffer_printf(out, " due=%d", due);
}

struct fleet placed_reply_fleet_of(const struct rules *rules, struct text own)
{
    struct fleet fleet = {0};
    int width = rules->columns + 1; /* with the '/' */
    for (int ship = 0; ship < rules->ship_count && (int)own.length == rules->rows * width - 1;
         ship++) {
        const char *bow = memchr(own.start, ship_letters(rules)[ship], own.length);
        if (!bow)
            continue;
        int at = (int)(bow - own.start);
        bool is_across =
            rules->lengths[ship] == 1 || (at + 1 < (int)own.length && bow[1] == bow[0]);
        fleet.positions[ship] = position_at(square_at((struct location){at / width, at % width}),
                                            is_across ? ACROSS : DOWN);
    }
    return fleet;
}
