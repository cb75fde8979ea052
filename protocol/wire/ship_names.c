#include "protocol/wire/ship_names.h"

static const char *const keywords['S' - 'A' + 1] = {"carrier",
                                                    "battleship",
                                                    "cruiser",
                                                    "destroyer",
                                                    "escort",
                                                    "frigate",
                                                    "gunboat",
                                                    "hydrofoil",
                                                    "icebreaker",
                                                    "junk",
                                                    "ketch",
                                                    "launch",
                                                    "minesweeper",
                                                    "netlayer",
                                                    ['P' - 'A'] = "pinnace",
                                                    ['S' - 'A'] = "submarine"};

const char *ship_letters(const struct rules *rules)
{
    return memcmp(rules->lengths, classic_rules.lengths, 8) == 0 ? "ABFSM" : "ABCDEFGHIJKLMNP";
}

const char *ship_keyword(const struct rules *rules, int ship)
{
    return keywords[ship_letters(rules)[ship] - 'A'];
}

const char *ship_name(const struct rules *rules, int ship)
{
    return ship == CARRIER ? "aircraft carrier" : ship_keyword(rules, ship);
}

int ship_find(const struct rules *rules, struct text word)
{
    for (int ship = 0; ship < rules->ship_count; ship++) {
        const char letter[] = {ship_letters(rules)[ship], '\0'};
        if (text_is(word, letter) || text_is(word, ship_keyword(rules, ship)))
            return ship;
    }
    return NO_SHIP;
}
