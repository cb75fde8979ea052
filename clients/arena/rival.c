#include "clients/arena/rival.h"

#include "protocol/games/battleship/battleship.h"
#include "protocol/wire/wire.h"

#include <inttypes.h>

/* Beyond those that seed the bots. */
enum { LABEL_STREAM = 1001 };

bool rival_add_fleet(struct buffer *out, const struct tournament *tournament,
                     const struct fixture *fixture)
{
    const struct rules *rules = &tournament->rules;
    struct fleet fleet;
    if (!fleet_in_style(tournament->fleets, rules, fixture->series_seed,
                        tournament_place_in_series(tournament, fixture), fixture->seed, &fleet))
        return false;
    buffer_printf(out, "CONFIG clear\nCONFIG%s\n", tournament_rule_options(tournament).text);
    for (int ship = 0; ship < rules->ship_count; ship++) {
        buffer_printf(out, "CONFIG %c", ship_letters(rules)[ship]);
        for (int i = 0; i < rules->lengths[ship]; i++)
            buffer_printf(out, " %s", square_name(position_square(fleet.positions[ship], i)).text);
        buffer_add(out, "\n");
    }
    return true;
}

/* No two processes get the same, even on the same fleets, so what one saves under it is of no use
 * to another. Only --seed repeats it. */
static uint32_t label_of(const struct tournament *tournament, const struct fixture *fixture,
                         int side)
{
    uint64_t pairing =
        (uint64_t)fixture->sides[side].bot * BOT_LIMIT + (uint64_t)fixture->sides[1 - side].bot;
    uint64_t run = tournament->seeded ? LABEL_STREAM : tournament->room_key;
    return (uint32_t)siphash(fixture->series_seed, run, pairing);
}

/* A game's seed would give away the rest of its series. And against a fleet of --fleets the arena
 * places for the bot, which so plays as it does against `practice`. */
void rival_add_reply(struct buffer *out, const struct tournament *tournament,
                     const struct fixture *fixture, int side, struct text line)
{
    bool is_new = text_is(answer_word(line), "new");
    while (line.length > 0) {
        struct text word = text_take_until(&line, ' ');
        struct text value = word;
        struct text key = text_take_until(&value, '=');
        if (text_is(key, "seed"))
            word = text_of("seed=-");
        else if (tournament->fleets && text_is(word, "state=placing"))
            word = text_of("state=playing");
        else if (tournament->fleets && text_is(key, "unplaced"))
            word = text_of("unplaced=-");
        buffer_printf(out, "%.*s%s", (int)word.length, word.start, line.length > 0 ? " " : "");
    }
    if (is_new && tournament->series > 0)
        buffer_printf(out, " against=rival-%08" PRIx32, label_of(tournament, fixture, side));
}
