/* gridfire export: a finished game's player, as a config file on stdout. */
#include "clients/common/link.h"
#include "clients/common/subcommands.h"
#include "clients/export/export_reply.h"
#include "protocol/base/base.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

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

static void report_refusal(struct text line)
{
    if (text_is(answer_word(line), "unknown-command")) {
        warnx("this server is too old to export games: it has no EXPORT command");
        return;
    }
    char shown[256] = {0};
    for (size_t i = 0; i < line.length && i < sizeof shown - 1; i++)
        shown[i] = ascii_is_printable(line.start[i]) ? line.start[i] : '?';
    warnx("%s", shown);
}

static int report_fault(struct text line)
{
    warnx("the server sent no valid fleet and shots, at '%s'", text_quote(line).text);
    return EXIT_NO_SERVER;
}

/* Returns the exit code, and has said why if that is not 0. The rows are kept until the OK has
 * given their rules. */
static int read_reply(struct link *link, struct buffer *rows, struct exported_player *player)
{
    struct timeout timeout = timeout_start(reply_milliseconds());
    int row_count = 0;
    for (struct text line; link_read_answer_within(link, &line, &timeout) == LINK_LINE;) {
        enum answer_kind kind = answer_kind(line);
        if (kind == ANSWER_ERR) {
            report_refusal(line);
            return EXIT_REFUSED;
        }
        if (kind == ANSWER_OK)
            return export_read(player, buffer_text(rows), line, &line) ? EXIT_SUCCESS
                                                                       : report_fault(line);
        if (++row_count > MOST_SHIPS)
            return report_fault(line);
        buffer_printf(rows, "%.*s\n", (int)line.length, line.start);
    }
    warnx("%s", link->problem);
    return EXIT_NO_SERVER;
}

static int fetch(const struct address *address, const char *id, struct exported_player *player)
{
    struct link link;
    if (!link_open_script(&link, address)) {
        warnx("%s", link.problem);
        return EXIT_NO_SERVER;
    }
    link_send(&link, "EXPORT %s", id);
    struct buffer rows = {0};
    int exit_code = read_reply(&link, &rows, player);
    buffer_free(&rows);
    link_close(&link);
    return exit_code;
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
    int exit_code = fetch(&address, id, &player);
    if (exit_code != EXIT_SUCCESS)
        return exit_code;
    if (!player.in_order)
        warnx("warning: " ORDER_LOST);
    print_config(&player);
    return EXIT_SUCCESS;
}
