/* gridfire play: the options, and the loop between keys and replies. */
#include "clients/common/stop_signal.h"
#include "clients/common/subcommands.h"
#include "clients/play/client.h"
#include "clients/play/league_page.h"
#include "clients/play/own_server.h"
#include "clients/play/resuming.h"
#include "clients/play/ui.h"
#include "protocol/base/base.h"
#include "protocol/games/robots.h"

#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 100 };

/* Keys typed ahead wait this long for the reply that gives them their meaning. */
#define TYPE_AHEAD (250 * MILLISECOND)

#define KEPT_IN "Games and high scores are kept in %s"

static const char usage[] =
    "Usage: gridfire play [OPTION...]\n"
    "Battleship and Robot World on a full screen, by keys or mouse.\n\n" ADDRESS_USAGE
    "  --local       play by yourself; games are kept in ~/.local/state/gridfire\n"
    "  --no-data     with --local, keep games and scores in memory only\n"
    "  --opponents DIR  with --local, offer each NAME.conf in DIR\n"
    "  --config FILE offer this config file as the opponent 'sent', on any server\n"
    "  --name WHO    your name, for the high scores and for the other player\n"
    "  --rules TEXT  such as russian, salvo, 'size=8 touch=no' or 'size=8 robots=12'\n"
    "  --seed N      play the same game every time\n"
    "  --opponent NAME  start Battleship against this opponent\n"
    "  --room NAME   play whoever names the same room\n"
    "  --league NAME play matches in this league\n"
    "  --resume ID   take up an unfinished game\n" KEY_FILE_USAGE;

static struct name flag_name(const char *flag, const char *value)
{
    struct name name;
    if (!text_to_name(text_of(value), &name))
        errx(EXIT_USAGE, "%s takes up to %d letters and digits, with _ . or - between, not '%s'",
             flag, NAME_LIMIT, text_quote(text_of(value)).text);
    return name;
}

/* The text is for each game that has such rules: size=8 is for both. */
static void take_rules(struct choices *choices, const char *text)
{
    struct refusal why[PLAY_KINDS];
    bool taken = false;
    for (int kind = 0; kind < PLAY_KINDS; kind++) {
        struct rule_options parsed;
        if (!rule_options_parse(&parsed, kind == PLAY_ROBOTS ? &robots_kind : &battleship_kind,
                                text_of(text), &why[kind]))
            continue;
        choices->rules[kind] = parsed;
        taken = true;
    }
    if (!taken)
        errx(EXIT_USAGE, "--rules: %s",
             why[strcasestr(text, "robots") ? PLAY_ROBOTS : PLAY_BATTLESHIP].sentence);
}

static void take_option(struct ui *ui, int option)
{
    struct choices *choices = &ui->client.choices;
    ui->local |= option == 'l';
    ui->forgets_games |= option == 'M';
    choices->seeded |= option == 's';
    if (option == 'n')
        choices->player = flag_name("--name", optarg);
    else if (option == 'o')
        choices->opponent = flag_name("--opponent", optarg);
    else if (option == 'm')
        choices->room = flag_name("--room", optarg);
    else if (option == 'g')
        choices->league = flag_name("--league", optarg);
    else if (option == 'u')
        take_rules(choices, optarg);
    else if (option == 'c')
        ui->client.config.path = optarg;
    else if (option == 's')
        choices->seed = flag_number("--seed", optarg, 0, UINT64_MAX);
    else if (option == 'r' && !client_set_id(&ui->client, text_of(optarg)))
        errx(EXIT_USAGE, "'%s' is not a game's id", text_quote(text_of(optarg)).text);
}

static void refuse_conflicts(const struct ui *ui, const char *folder)
{
    const struct client *client = &ui->client;
    bool room = !name_is(&client->choices.room, ""), resume = client->game.id[0] != '\0';
    bool opponent = !name_is(&client->choices.opponent, "");
    if (ui->local && (address_is_given(&client->connector.address) || room))
        errx(EXIT_USAGE, "--local has a private server, so it goes with none of --host, "
                         "--port, --unix and --room");
    if (ui->forgets_games && !ui->local)
        errx(EXIT_USAGE, "--no-data needs --local; any other server has its own options");
    if (ui->forgets_games && resume)
        errx(EXIT_USAGE, "--no-data starts with no games, so it does not go with --resume");
    if (folder && !ui->local)
        errx(EXIT_USAGE, "--opponents needs --local; any other server has its own");
    if (room && (opponent || client->choices.seeded))
        errx(EXIT_USAGE, "--room goes with neither --opponent nor --seed");
    if ((room || opponent || !name_is(&client->choices.league, "")) &&
        client->choices.rules[PLAY_ROBOTS].spelling.keys != 0 &&
        client->choices.rules[PLAY_BATTLESHIP].spelling.keys == 0)
        errx(EXIT_USAGE,
             "those rules are for Robot World, which has no --opponent, --room or --league");
    if (resume && (room || opponent))
        errx(EXIT_USAGE, "--resume goes with neither --room nor --opponent");
}

static void take_credentials(struct ui *ui, const char *key_file)
{
    struct client *client = &ui->client;
    struct name *player = &client->choices.player;
    if (ui->local && key_file)
        errx(EXIT_USAGE, "--local has no players to log in, so it does not go with --key-file");
    if (ui->local)
        unsetenv("GRIDFIRE_KEY");
    client->credentials = credentials_find(key_file);
    if (!client_has_key(client) && name_is(player, ""))
        *player = client->credentials.name;
    if (client_has_key(client) && !name_is(player, "") &&
        !names_match(player, &client->credentials.name))
        errx(EXIT_USAGE, "the key is not for the name %s; leave out --name", player->text);
}

static void check_league(const struct ui *ui)
{
    const struct client *client = &ui->client;
    const struct choices *choices = &client->choices;
    if (ui->local || !name_is(&choices->room, "") || !name_is(&choices->opponent, "") ||
        choices->seeded || client->game.id[0] != '\0')
        errx(EXIT_USAGE,
             "--league goes with none of --local, --room, --opponent, --seed and --resume");
    if (!client_has_key(client) && name_is(&choices->player, ""))
        errx(EXIT_USAGE,
             "a league needs a name: add --key-file, or --name if the server has no players file");
}

/* Returns the folder of --opponents, if any. */
static const char *read_options(struct ui *ui, int argc, char **argv)
{
    static const struct option options[] = {COMMON_OPTIONS,
                                            {"local", no_argument, NULL, 'l'},
                                            {"no-data", no_argument, NULL, 'M'},
                                            {"opponents", required_argument, NULL, 'd'},
                                            {"config", required_argument, NULL, 'c'},
                                            {"name", required_argument, NULL, 'n'},
                                            {"rules", required_argument, NULL, 'u'},
                                            {"seed", required_argument, NULL, 's'},
                                            {"opponent", required_argument, NULL, 'o'},
                                            {"room", required_argument, NULL, 'm'},
                                            {"league", required_argument, NULL, 'g'},
                                            KEY_FILE_OPTION,
                                            {"resume", required_argument, NULL, 'r'},
                                            {0}};
    const char *folder = NULL, *key_file = NULL;
    struct address *address = &ui->client.connector.address;
    for (int option; (option = next_option(argc, argv, options, usage, address)) != -1;) {
        if (option == 'd')
            folder = optarg;
        if (option == 'K')
            key_file = optarg;
        take_option(ui, option);
    }
    if (optind < argc)
        errx(EXIT_USAGE, "play takes only options, not '%s'; --help lists them",
             text_quote(text_of(argv[optind])).text);
    refuse_conflicts(ui, folder);
    take_credentials(ui, key_file);
    bool league = !name_is(&ui->client.choices.league, "");
    if (league)
        check_league(ui);
    ui->offers_leagues = league || client_has_key(&ui->client);
    if (ui->client.config.path)
        ui->client.config = config_upload_read(ui->client.config.path);
    return folder;
}

static bool holds_keys(const struct client *client)
{
    return client_is_busy(client) && clock_now() - client->acted_at < TYPE_AHEAD;
}

/* `server_log` is that of a server that this program runs, or -1. False if that server has ended.
 */
static bool wait_for_events(const struct client *client, int server_log)
{
    struct pollfd entries[] = {{STDIN_FILENO, holds_keys(client) ? 0 : POLLIN, 0},
                               {server_log, POLLIN, 0},
                               link_poll_entry(&client->link)};
    poll(entries, COUNT_OF(entries), TICK_MILLISECONDS);
    if (entries[0].revents & (POLLHUP | POLLERR))
        stop_signal = SIGHUP;
    char ignored[256];
    return entries[1].revents == 0 || read(server_log, ignored, sizeof ignored) != 0;
}

static void begin(struct ui *ui)
{
    struct client *client = &ui->client;
    client_begin(client);
    if (!name_is(&client->choices.league, ""))
        league_page_join(ui);
    else if (!name_is(&client->choices.room, ""))
        action_join_room(client);
    else if (!name_is(&client->choices.opponent, ""))
        action_new_game(client, PLAY_BATTLESHIP);
    if (client->config.path && name_is(&client->choices.opponent, ""))
        client->choices.opponent = (struct name){SENT_OPPONENT};
}

/* False if the server of --local has ended for good. */
static bool run(struct ui *ui, struct own_server *server)
{
    struct client *client = &ui->client;
    begin(ui);
    while (!stop_signal) {
        client_serve(client);
        for (struct input input; !ui->done && !holds_keys(client) && canvas_read(&input);)
            ui_take(ui, input);
        if (ui->done || client->config_refusal.length > 0 || client->dismissal.count > 0)
            break;
        ui_draw(ui);
        if ((client->lost && !own_server_take_over(server)) ||
            !wait_for_events(client, server->process.log))
            return false;
    }
    return true;
}

static void warn_of(const struct messages *messages)
{
    for (int i = 0; i < messages->count; i++)
        warnx("%s", messages->shown[i].text);
}

static void say_where_games_are(struct client *client, const struct own_server *server)
{
    messages_add(&client->log, TONE_PLAIN, KEPT_IN, server->data);
    if (server->process.pid == 0)
        messages_add(&client->log, TONE_PLAIN,
                     "Another 'gridfire play' is running, and you share its opponents.");
}

static int connect_and_play(struct ui *ui, struct own_server *server)
{
    struct client *client = &ui->client;
    /* A shared server may be changing hands just now, in which case the loop connects. */
    if (!link_open_script(&client->link, &client->connector.address) && !client->shares_server) {
        messages_add(&client->log, TONE_BAD, "%s", client->link.problem);
        warn_of(&client->log);
        warnx("to play without a server, use --local");
        return EXIT_NO_SERVER;
    }
    stop_signal_catch();
    if (!canvas_open())
        return EXIT_USAGE;
    bool server_lasted = run(ui, server);
    canvas_close();
    if (client->shares_server)
        printf(KEPT_IN "\n", server->data);
    if (client->dismissal.count == 0 && !ui->forgets_games)
        say_how_to_resume(client, server->opponents_were_named ? server->opponents : NULL);
    if (!server_lasted) {
        warnx("the private server has ended");
        return EXIT_NO_SERVER;
    }
    if (client->dismissal.count > 0) {
        warn_of(&client->dismissal);
        return EXIT_REFUSED;
    }
    if (client->config_refusal.length == 0)
        return EXIT_SUCCESS;
    config_upload_report_refusal(&client->config, client->config_unanswered,
                                 buffer_text(&client->config_refusal));
    return EXIT_REFUSED;
}

int play_main(int argc, char **argv)
{
    /* It is static for the sake of its connector. */
    static struct ui ui = {.picked = NO_SHIP, .client.game_ttl = NEVER};
    const char *folder = read_options(&ui, argc, argv);
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        errx(EXIT_USAGE, "play needs a terminal; for scripts there is 'gridfire send'");
    struct client *client = &ui.client;
    struct own_server server = NO_OWN_SERVER;
    client->shares_server = ui.local && !ui.forgets_games;
    if (ui.local &&
        !own_server_open(&server, client->shares_server, folder, &client->connector.address))
        return EXIT_NO_SERVER;
    if (client->shares_server)
        say_where_games_are(client, &server);
    address_complete(&client->connector.address);
    int exit_code = connect_and_play(&ui, &server);
    client_close(client);
    own_server_close(&server);
    stop_signal_obey();
    return exit_code;
}
