/* gridfire play: the options, the private server, and the loop between keys and replies. */
#include "clients/common/local_server.h"
#include "clients/common/stop_signal.h"
#include "clients/common/subcommands.h"
#include "clients/play/client.h"
#include "clients/play/league_page.h"
#include "clients/play/ui.h"
#include "protocol/base/flags.h"

#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 100 };

/* Keys typed ahead wait this long for the reply that gives them their meaning. */
#define TYPE_AHEAD (250 * MILLISECOND)

static const char usage[] =
    "Usage: gridfire play [OPTION...]\n"
    "Battleship and Robot World on a full screen, by keys or mouse.\n\n" ADDRESS_USAGE
    "  --local       start a private server, which ends with the program\n"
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
        if (!rule_options_parse(&parsed, kind == PLAY_ROBOTS ? KIND_ROBOTS : KIND_BATTLESHIP,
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
    if (ui->local && (address_is_given(&client->connector.address) || room || resume))
        errx(EXIT_USAGE, "--local starts a new, private server, so it goes with none of --host, "
                         "--port, --unix, --room and --resume");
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
                                            /* 1.0.0 took this, before there was --league. */
                                            {"l", no_argument, NULL, 'l'},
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

static bool start_private_server(struct local_server *server, const char *folder)
{
    char *installed = realpath(beside_this_program("../share/gridfire/opponents"), NULL);
    if (!folder)
        folder = installed;
    const char *options[] = {"--idle-timeout", "0", folder ? "--opponents" : NULL, folder, NULL};
    bool started = local_server_start(server, beside_this_program("gridfired"), options);
    free(installed);
    return started;
}

static bool holds_keys(const struct client *client)
{
    return client_is_busy(client) && clock_now() - client->acted_at < TYPE_AHEAD;
}

/* `server_log` is the private server's, or -1. False if that server has ended. */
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

static bool run(struct ui *ui, int server_log)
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
        if (!wait_for_events(client, server_log))
            return false;
    }
    return true;
}

static void say_how_to_resume(const struct client *client)
{
    const struct current_game *game = &client->game;
    if (game->id[0] == '\0' || state_is_over(game->view.state))
        return;
    printf("Your game is not over%s. To go on:\n  gridfire play ",
           game->view.in_room ? ", and its clock is running" : "");
    address_print_options(&client->connector.address);
    printf(" --resume %s", game->id);
    printf("%s%s\n", name_is(&client->choices.player, "") ? "" : " --name ",
           client->choices.player.text);
    if (client_has_key(client))
        puts("Log in as you did this time, with --key-file or $GRIDFIRE_KEY.");
}

static void warn_of(const struct messages *messages)
{
    for (int i = 0; i < messages->count; i++)
        warnx("%s", messages->shown[i].text);
}

static int connect_and_play(struct ui *ui, int server_log)
{
    struct client *client = &ui->client;
    if (!link_open_script(&client->link, &client->connector.address)) {
        messages_add(&client->log, TONE_BAD, "%s", client->link.problem);
        warn_of(&client->log);
        warnx("to play without a server, use --local");
        return EXIT_NO_SERVER;
    }
    stop_signal_catch();
    if (!canvas_open())
        return EXIT_USAGE;
    bool server_lasted = run(ui, server_log);
    canvas_close();
    if (!server_lasted) {
        warnx("the private server has ended");
        return EXIT_NO_SERVER;
    }
    if (client->dismissal.count > 0) {
        warn_of(&client->dismissal);
        return EXIT_REFUSED;
    }
    if (!ui->local)
        say_how_to_resume(client);
    if (client->config_refusal.length == 0)
        return EXIT_SUCCESS;
    config_upload_report_refusal(&client->config, client->config_unanswered,
                                 buffer_text(&client->config_refusal));
    return EXIT_REFUSED;
}

int play_main(int argc, char **argv)
{
    static struct ui ui = {.picked = NO_SHIP}; /* static for the sake of its connector */
    const char *folder = read_options(&ui, argc, argv);
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        errx(EXIT_USAGE, "play needs a terminal; for scripts there is 'gridfire send'");
    struct local_server server = {.log = -1};
    if (ui.local && !start_private_server(&server, folder))
        return EXIT_NO_SERVER;
    if (ui.local)
        ui.client.connector.address = server.address;
    address_complete(&ui.client.connector.address);
    int exit_code = connect_and_play(&ui, server.log);
    client_close(&ui.client);
    local_server_stop(&server, SIGTERM);
    stop_signal_obey();
    return exit_code;
}
