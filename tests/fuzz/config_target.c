/* A config is refused with a printable note just when it is not a legal fleet and shots. */
#include "protocol/wire/config.h"
#include "tests/fuzz/targets.h"

static void count_fault(void *faults, const struct config_note *note)
{
    HOLDS(note->line >= 1 && note->column >= 1);
    for (const char *c = note->sentence; *c != '\0'; c++)
        HOLDS(*c >= ' ' && *c <= '~');
    *(int *)faults += !note->is_warning;
}

static void check_is_legal(const struct config *config)
{
    int occupied = 0;
    for (int square = 0; square < BOARD_SQUARES; square++)
        occupied += fleet_ship_at(&config->fleet, square) != NO_SHIP;
    HOLDS(occupied == FLEET_SQUARES);
    for (int ship = 0; ship < SHIP_COUNT; ship++) {
        struct position position = config->fleet.positions[ship];
        HOLDS(position.step == DOWN || position.bow % BOARD_SIDE + ship_length(ship) <= BOARD_SIDE);
    }
    HOLDS(config->shots.count <= BOARD_SQUARES);
    for (int i = 0; i < config->shots.count; i++)
        HOLDS(config->shots.squares[i] < BOARD_SQUARES);
}

void fuzz_config(struct text input)
{
    struct config configs[2];
    int faults[2] = {0, 0};
    for (int thorough = 0; thorough < 2; thorough++) {
        struct config_listener listener = {count_fault, &faults[thorough], thorough};
        HOLDS(config_parse(input, &configs[thorough], &listener) == (faults[thorough] == 0));
    }
    HOLDS(faults[0] == (faults[1] > 0));
    if (faults[0] == 0) {
        HOLDS(memcmp(&configs[0], &configs[1], sizeof configs[0]) == 0);
        check_is_legal(&configs[0]);
    }
}
