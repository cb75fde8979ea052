/* gridfire export: a finished game's player, as a config file on stdout. The reply is read into
 * values first, so that none of the server's own text reaches the file. */
#include "clients/common/connection.h"
#include "clients/common/printable.h"
#include "clients/common/reply_values.h"
#include "clients/common/subcommands.h"
#include "protocol/base/base.h"
#include "protocol/config/config.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Reading the reply ---- */

struct exported_player {
    struct config config;
    bool in_order; /* The server kept the order of the shots. */
};

static bool read_row(struct config *config, const struct gridfire_reply *reply, size_t row)
{
    const struct rules *rules = &config->rules.rules;
    struct placement placement = {.ship_word = text_of(gridfire_row_get(reply, row, "ship"))};
    int ship = ship_find(rules, placement.ship_word);
    if (ship == NO_SHIP || !(fleet_unplaced(rules, &config->fleet) & ship_bit(ship)))
        return false;
    placement.cell_count = reply_values_cells(text_of(gridfire_row_get(reply, row, "cells")),
                                              placement.cells, LARGEST_SIDE);
    struct refusal why;
    return placement.cell_count == rules->lengths[ship] &&
           place_ship(rules, &config->fleet, ship, &placement, &why);
}

static bool read_shots(const struct rules *rules, struct text list, struct shot_list *shots)
{
    struct location cells[MOST_SQUARES];
    int count = text_is(list, "-") ? 0 : reply_values_cells(list, cells, rules_squares(rules));
    for (int i = 0; i < count; i++) {
        int square = 0;
        struct refusal why;
        if (!aim_at(rules, cells[i], &square, &why))
            return false;
        shots->squares[shots->count++] = (uint16_t)square;
    }
    return count >= 0;
}

static bool read_last(struct exported_player *player, const struct gridfire_reply *reply)
{
    struct config *config = &player->config;
    const char *complete = gridfire_get(reply, "complete");
    player->in_order = strcmp(complete, "yes") == 0;
    return strcmp(reply->word, "export") == 0 &&
           (player->in_order || strcmp(complete, "no") == 0) &&
           reply_values_rules(text_of(reply->line), &battleship_kind, &config->rules) &&
           read_shots(&config->rules.rules, text_of(gridfire_get(reply, "shots")), &config->shots);
}

/* Returns the line at fault, or NULL if the reply gives a whole fleet that its rules allow. */
static const char *read_player(struct exported_player *player, const struct gridfire_reply *reply)
{
    if (!read_last(player, reply))
        return reply->line;
    for (size_t row = 0; row < reply->row_count; row++) {
        if (!read_row(&player->config, reply, row))
            return reply->rows[row];
    }
    bool is_whole = fleet_unplaced(&player->config.rules.rules, &player->config.fleet) == 0;
    return is_whole ? NULL : reply->line;
}

/* ---- The command ---- */

enum { ID_LIMIT = 64 };

#define ORDER_LOST                                                                                 \
    "The server did not keep the order of these shots, so it may not be the player's."

static const char usage[] =
    "Usage: gridfire export [OPTION...] ID\n"
    "Prints the fleet and the shots of the player with this id, in a finished game of\n"
    "Battleship, as a config file to play against. Exits 0 if it did, 1 if the server\n"
    "refused, and 2 if it could not talk to the server.\n\n" ADDRESS_USAGE;

static void print_square(int square, char after)
{
    struct cell_name name = square_name(square);
    printf("(%c,%s)%c", name.text[0], name.text + 1, after);
}

static void print_ship(const struct rules *rules, int ship, struct position position)
{
    int length = rules->lengths[ship];
    printf("%c ", ship_letters(rules)[ship]);
    for (int i = 0; i < length; i++)
        print_square(position_square(position, i), i + 1 < length ? ' ' : '\n');
}

/* The id stays out of it: the file is for passing on, and the id is the key to the game. */
static void print_config(const struct exported_player *player)
{
    const struct config *config = &player->config;
    const struct rules *rules = &config->rules.rules;
    if (config->rules.spelling.keys != 0)
        printf("%s\n\n", &rules_text(rules, config->rules.spelling).text[1]);
    puts("# A player's fleet and shots, from a finished game of Battleship.\n");
    for (int ship = 0; ship < rules->ship_count; ship++)
        print_ship(rules, ship, config->fleet.positions[ship]);
    printf("\n# %s\n", !player->in_order         ? ORDER_LOST
                       : config->shots.count > 0 ? "The shots, in order."
                                                 : "The player fired no shot.");
    for (int i = 0; i < config->shots.count; i++)
        print_square(config->shots.squares[i], '\n');
    if (fflush(stdout) != 0 || ferror(stdout))
        err(EXIT_USAGE, "cannot write the config file");
}

/* Returns the exit code, and has said why if that is not 0. */
static int fetch(struct gridfire *server, const char *id, struct exported_player *player)
{
    const struct gridfire_reply *reply = gridfire_command(server, "EXPORT %s", id);
    if (reply->status == GRIDFIRE_ERR) {
        printable_warn("%s", reply->line);
        return EXIT_REFUSED;
    }
    if (reply->status != GRIDFIRE_OK)
        return connection_report(reply);
    const char *at_fault = read_player(player, reply);
    if (!at_fault)
        return EXIT_SUCCESS;
    warnx("the server sent no valid fleet and shots, at '%s'", text_quote(text_of(at_fault)).text);
    return EXIT_NO_SERVER;
}

static bool is_id(struct text id)
{
    for (size_t i = 0; i < id.length; i++) {
        if (!ascii_is_letter(id.start[i]) && !ascii_is_digit(id.start[i]))
            return false;
    }
    return id.length > 0 && id.length <= ID_LIMIT;
}

/* Returns the id. */
static const char *read_arguments(int argc, char **argv, struct address *address)
{
    static const struct option options[] = {COMMON_OPTIONS, {0}};
    next_option(argc, argv, options, usage, address);
    if (argc - optind != 1)
        errx(EXIT_USAGE, "export takes the id of one game; --help says more");
    if (!is_id(text_of(argv[optind])))
        errx(EXIT_USAGE, "'%s' is not a game's id, which is one word of letters and digits",
             text_quote(text_of(argv[optind])).text);
    address_complete(address);
    return argv[optind];
}

int export_main(int argc, char **argv)
{
    struct address address = {0};
    const char *id = read_arguments(argc, argv, &address);
    struct exported_player player = {0};
    struct gridfire *server = connection_new(&address, NULL, (struct gridfire_options){0});
    int exit_code = fetch(server, id, &player);
    gridfire_free(server);
    if (exit_code != EXIT_SUCCESS)
        return exit_code;
    if (!player.in_order)
        warnx("warning: " ORDER_LOST);
    print_config(&player);
    return EXIT_SUCCESS;
}
