/* gridfire play: the options, the server of --local, and the loop between keys and replies. */
#include "clients/common/local_server.h"
#include "clients/common/shell_quote.h"
#include "clients/common/stop_signal.h"
#include "clients/common/subcommands.h"
#include "clients/play/screen.h"
#include "protocol/games/robots.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- The server of --local ----
 *
 * A data file can have only one server, so the programs that run at once share it, through a socket
 * in the state folder. The one that holds a lock there runs it. When that one quits, another starts
 * it again, and all resume their games as after any drop. */

struct own_server {
    struct local_server process; /* its pid is 0 unless this program runs it */
    int lock;                    /* -1 unless the games are kept */
    char program[PATH_MAX], data[PATH_MAX];
    char opponents[PATH_MAX]; /* empty if there is no such folder */
    bool opponents_were_named;
};

#define RETRY_SECONDS 0.02

static const struct address shared_address = {.unix_path = "local.socket"};

static bool start_server(struct own_server *server)
{
    const char *options[8] = {"--idle-timeout", "0"};
    size_t count = 2;
    if (server->opponents[0] != '\0') {
        options[count++] = "--opponents";
        options[count++] = server->opponents;
    }
    if (server->lock < 0)
        return local_server_start(&server->process, server->program, options);
    unlink(shared_address.unix_path); /* a server that is dying may still listen there */
    options[count++] = "--data";
    options[count++] = server->data;
    return local_server_start_on_socket(&server->process, server->program, shared_address.unix_path,
                                        options);
}

/* A server's claim on its file outlasts the lock of a program that was killed. On macOS that server
 * even serves on. */
static bool is_served(const char *data)
{
    struct flock claim = data_file_claim(F_WRLCK);
    int file = open(data, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_locked = fcntl(file, F_GETLK, &claim) == 0 && claim.l_type != F_UNLCK;
    close(file);
    return is_locked;
}

/* Starts the shared server unless some program runs it. Returns false if it does not start. */
static bool own_server_take_over(struct own_server *server)
{
    if (server->lock < 0 || server->process.pid != 0 || is_served(server->data))
        return true;
    if (flock(server->lock, LOCK_EX | LOCK_NB) == 0)
        return start_server(server);
    if (errno == EWOULDBLOCK)
        return true;
    warn("cannot lock %s", server->data);
    return false;
}

/* A socket's path can have only about 100 bytes, so it is named from inside its folder. */
static bool enter_state_folder(struct own_server *server)
{
    char folder[PATH_MAX];
    if (!state_folder_path("", folder) || !state_folder_path("local.db", server->data))
        return false;
    if (chdir(folder) == 0)
        server->lock = open("local.lock", O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (server->lock < 0)
        warn("cannot keep games in %s", folder);
    return server->lock >= 0;
}

static bool shared_server_answers(void)
{
    struct gridfire *probe = connection_new(&shared_address, NULL, (struct gridfire_options){0});
    bool answers = gridfire_connect(probe)->status == GRIDFIRE_CONNECTED;
    gridfire_free(probe);
    return answers;
}

/* The program that holds the lock may be just starting its server, or just stopping it. */
static bool start_or_join(struct own_server *server)
{
    micros deadline = clock_now() + reply_milliseconds() * MILLISECOND;
    while (!shared_server_answers()) {
        if (clock_now() > deadline) {
            warnx("another program holds %s, and does not answer", server->data);
            return false;
        }
        if (!own_server_take_over(server))
            return false;
        if (server->process.pid != 0)
            return true;
        ev_sleep(RETRY_SECONDS);
    }
    return true;
}

/* Starts the server or joins the running one, and gives its address. `opponents` may be NULL, for
 * the installed samples. It may change the current folder. If the state folder cannot be written,
 * the games are not kept after all. Returns false after a message. */
static bool own_server_open(struct own_server *server, bool keeps_games, const char *opponents,
                            struct address *address)
{
    snprintf(server->program, sizeof server->program, "%s", beside_this_program("gridfired"));
    server->opponents_were_named = opponents != NULL;
    if (!realpath(opponents ? opponents : installed_opponents(), server->opponents)) {
        server->opponents[0] = '\0';
        if (opponents) {
            warn("--opponents %s", opponents);
            return false;
        }
    }
    keeps_games = keeps_games && enter_state_folder(server);
    bool is_up = keeps_games ? start_or_join(server) : start_server(server);
    if (!is_up && keeps_games)
        warnx("to play without keeping games, add --no-data");
    *address = keeps_games ? shared_address : server->process.address;
    return is_up;
}

static void own_server_close(struct own_server *server)
{
    local_server_stop(&server->process, SIGTERM);
    if (server->lock >= 0)
        close(server->lock); /* only now is the data file free for the next server */
}

/* ---- What a player who quits is told about going on ---- */

static void print_quoted(const char *before, const char *word)
{
    struct buffer quoted = {0};
    shell_quote(&quoted, word);
    printf("%s%.*s", before, (int)quoted.length, buffer_text(&quoted).start);
    buffer_free(&quoted);
}

/* Whether a shell takes the word `gridfire` for this program. After `make play` it may not. */
static bool is_on_path(const char *program)
{
    const char *folders = getenv("PATH");
    for (struct text rest = text_of(folders ? folders : ""); rest.length > 0;) {
        struct text folder = text_take_until(&rest, ':');
        char path[PATH_MAX];
        struct stat found, ours;
        snprintf(path, sizeof path, "%.*s/gridfire", (int)folder.length, folder.start);
        if (stat(path, &found) == 0)
            return stat(program, &ours) == 0 && file_is_same(&found, &ours);
    }
    return false;
}

static void print_command(const struct client *client, const char *opponents)
{
    const char *program = beside_this_program("gridfire");
    if (is_on_path(program))
        printf("  gridfire");
    else
        print_quoted("  ", program);
    printf(" play ");
    if (client->shares_server)
        printf("--local");
    else
        address_print_options(&client->address);
    printf(" --resume %s", client->game.id);
    if (!name_is(&client->choices.player, ""))
        printf(" --name %s", client->choices.player.text);
    if (opponents)
        print_quoted(" --opponents ", opponents);
    putchar('\n');
}

/* Prints the command that takes up an unfinished game, or a guest's finished one against
 * `adaptive`. `opponents` is the folder of --opponents, or NULL. */
static void say_how_to_resume(const struct client *client, const char *opponents)
{
    const struct game_view *view = &client->game.view;
    micros time = client->game_ttl;
    if (view->in_room)
        time = earlier(time, view->clock_ends - clock_now());
    if (client->game.id[0] == '\0' || time <= 0)
        return;
    if (state_is_over(view->state)) {
        /* A guest's name opens no memory; only the id of a game does. */
        if (view->in_room || !name_is(&view->enemy, ADAPTIVE_NAME) ||
            name_is(&client->choices.player, "") || client_has_key(client) || time == NEVER)
            return;
        printf("To go on with what adaptive has learned of you, within %s:\n",
               time_span_of(time).text);
        print_command(client, opponents);
        return;
    }
    printf("Your game is not over%s. To go on", view->in_room ? ", and its clock is running" : "");
    if (time != NEVER)
        printf(" within %s", time_span_of(time).text);
    puts(":");
    print_command(client, opponents);
    if (client_has_key(client))
        puts("Log in as you did this time, with --key-file or $GRIDFIRE_KEY.");
}

/* ---- Options ---- */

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
    "  --opponent NAME  start a game against this opponent\n"
    "  --room NAME   play whoever names the same room\n"
    "  --league NAME play matches in this league, until it has no more for you\n"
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
        choices->opponents[PLAY_BATTLESHIP] = flag_name("--opponent", optarg);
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
    bool opponent = !name_is(&client->choices.opponents[PLAY_BATTLESHIP], "");
    if (ui->local && (address_is_given(&client->address) || room))
        errx(EXIT_USAGE, "--local has a private server, so it goes with none of --host, "
                         "--port, --unix, --tls and --room");
    if (ui->forgets_games && !ui->local)
        errx(EXIT_USAGE, "--no-data needs --local; any other server has its own options");
    if (ui->forgets_games && resume)
        errx(EXIT_USAGE, "--no-data starts with no games, so it does not go with --resume");
    if (folder && !ui->local)
        errx(EXIT_USAGE, "--opponents needs --local; any other server has its own");
    if (room && (opponent || client->choices.seeded))
        errx(EXIT_USAGE, "--room goes with neither --opponent nor --seed");
    if ((room || !name_is(&client->choices.league, "")) &&
        client->choices.rules[PLAY_ROBOTS].spelling.keys != 0 &&
        client->choices.rules[PLAY_BATTLESHIP].spelling.keys == 0)
        errx(EXIT_USAGE, "those rules are for Robot World, which has no --room or --league");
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
    if (ui->local || !name_is(&choices->room, "") ||
        !name_is(&choices->opponents[PLAY_BATTLESHIP], "") || choices->seeded ||
        client->game.id[0] != '\0')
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
    struct address *address = &ui->client.address;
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
    if (ui->client.config.path) {
        ui->client.config = config_upload_read(ui->client.config.path);
        ui->client.config_kind =
            ui->client.config.game == &robots_kind ? PLAY_ROBOTS : PLAY_BATTLESHIP;
    }
    return folder;
}

/* ---- The loop ---- */

static bool holds_keys(const struct client *client)
{
    return client_is_busy(client) && clock_now() - client->acted_at < TYPE_AHEAD;
}

struct playing {
    struct ui *ui;
    struct own_server *server;
    struct ev_loop *loop;
    ev_io server_log;
    bool server_has_ended; /* That of --local, and for good. */
};

static void on_reply(void *client, const struct gridfire_reply *reply)
{
    client_take(client, reply);
}

/* The log is read only so that the server is never held up, and so that its end is seen. */
static void on_server_log(struct ev_loop *loop, ev_io *log, int events)
{
    (void)loop, (void)events;
    char ignored[256];
    if (read(log->fd, ignored, sizeof ignored) == 0)
        OWNER_OF(log, struct playing, server_log)->server_has_ended = true;
}

/* This program may come to run the shared server at any time that the link is lost. */
static void tend_server(struct playing *playing)
{
    struct own_server *server = playing->server;
    if (playing->ui->client.lost && !own_server_take_over(server))
        playing->server_has_ended = true;
    if (server->process.pid != 0 && !ev_is_active(&playing->server_log)) {
        ev_io_init(&playing->server_log, on_server_log, server->process.log, EV_READ);
        ev_io_start(playing->loop, &playing->server_log);
    }
}

static enum after_frame play_frame(void *context)
{
    struct playing *playing = context;
    struct ui *ui = playing->ui;
    struct client *client = &ui->client;
    client_poll(client);
    last_game_follow(&ui->last_game, client);
    for (struct input input; !ui->done && !holds_keys(client) && canvas_read(&input);)
        ui_take(ui, input);
    if (!holds_keys(client))
        ui_take_pause(ui);
    if (ui->done || client->config_refusal.length > 0 || client->dismissal.count > 0 ||
        (client->farewell.count > 0 && client->asked_count == 0))
        return FRAME_LAST;
    ui_draw(ui);
    tend_server(playing);
    if (playing->server_has_ended)
        return FRAME_LAST;
    return holds_keys(client) ? FRAME_HOLD_KEYS : FRAME_TAKE_KEYS;
}

static bool skips_menu(const struct client *client)
{
    const struct choices *choices = &client->choices;
    return !name_is(&choices->league, "") || !name_is(&choices->room, "") ||
           !name_is(&choices->opponents[PLAY_BATTLESHIP], "") || client->game.id[0] != '\0';
}

static void begin(struct ui *ui)
{
    struct client *client = &ui->client;
    struct name *opponents = client->choices.opponents;
    client->given_league = client->choices.league;
    if (!name_is(&client->choices.league, ""))
        league_page_join(ui);
    else if (!name_is(&client->choices.room, ""))
        action_join_room(client);
    else
        client->awaits_opponents = !name_is(&opponents[PLAY_BATTLESHIP], "");
    ui->menu_item = ui->last_game.is_offered ? ITEM_GO_ON : ITEM_BATTLESHIP;
    if (client->config.path && !client->awaits_opponents) {
        opponents[client->config_kind] = (struct name){SENT_OPPONENT};
        ui->menu_item = client->config_kind == PLAY_ROBOTS ? ITEM_ROBOTS : ITEM_BATTLESHIP;
    }
}

/* Returns false if the server of --local has ended for good. */
static bool run(struct ev_loop *loop, struct ui *ui, struct own_server *server)
{
    struct playing playing = {.ui = ui, .server = server, .loop = loop};
    struct connection_watcher watcher;
    begin(ui);
    connection_watcher_start(&watcher, loop, ui->client.server, on_reply, &ui->client);
    canvas_run(loop, play_frame, &playing);
    connection_watcher_stop(&watcher);
    ev_io_stop(loop, &playing.server_log);
    return !playing.server_has_ended;
}

static void warn_of(const struct messages *messages)
{
    for (int i = 0; i < messages->count; i++)
        warnx("%s", messages->shown[i].text);
}

/* The standings stay on the terminal, and a deleted league has none. */
static void say_farewell(const struct client *client)
{
    const struct standings_table *table = &client->standings;
    int width = standings_name_width(table);
    for (int i = 0; i < table->count; i++) {
        const struct standing *row = &table->rows[i];
        if (i == 0)
            puts(standings_heading(table, width).text);
        puts(standings_line(table, row, width, names_match(&row->name, &client->choices.player))
                 .text);
    }
    if (standings_outlook(table).text[0] != '\0')
        puts(standings_outlook(table).text);
    for (int i = 0; i < client->farewell.count; i++)
        puts(client->farewell.shown[i].text);
}

static void say_where_games_are(struct client *client, const struct own_server *server)
{
    messages_add(&client->log, TONE_PLAIN, KEPT_IN, server->data);
    if (server->process.pid == 0)
        messages_add(&client->log, TONE_PLAIN,
                     "Another 'gridfire play' is running, and you share its opponents.");
}

static int connect_and_play(struct ev_loop *loop, struct ui *ui, struct own_server *server)
{
    struct client *client = &ui->client;
    if (!ui->forgets_games)
        last_game_open(&ui->last_game, client);
    if (!skips_menu(client))
        last_game_check(&ui->last_game, client);
    const struct gridfire_reply *first = gridfire_connect(client->server);
    /* The loop tries again if the server is only busy, or is shared and may be changing hands. */
    if (first->status == GRIDFIRE_LOST && strcmp(first->word, "busy") != 0 &&
        !client->shares_server) {
        connection_report(first);
        warnx("to play without a server, use --local");
        return EXIT_NO_SERVER;
    }
    client_take(client, first);
    stop_signal_catch();
    if (!canvas_open())
        return EXIT_USAGE;
    bool server_lasted = run(loop, ui, server);
    canvas_close();
    if (client->farewell.count > 0)
        say_farewell(client);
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
    struct ui ui = {.picked = NO_SHIP, .last_game.file = -1, .client.game_ttl = NEVER};
    const char *folder = read_options(&ui, argc, argv);
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        errx(EXIT_USAGE, "play needs a terminal; for scripts there is 'gridfire send'");
    struct client *client = &ui.client;
    struct own_server server = {.process.log = -1, .lock = -1};
    if (ui.local && !own_server_open(&server, !ui.forgets_games, folder, &client->address))
        return EXIT_NO_SERVER;
    client->shares_server = server.lock >= 0;
    if (ui.local && !ui.forgets_games && !client->shares_server) {
        ui.forgets_games = true;
        messages_add(&client->log, TONE_BAD,
                     "The state folder cannot be written, so games and scores are not kept.");
    }
    if (client->shares_server)
        say_where_games_are(client, &server);
    if (!ui.local)
        address_complete(&client->address);
    /* The default loop would take SIGCHLD, and with it the server's exit status. */
    struct ev_loop *loop = ev_loop_new(EVFLAG_AUTO);
    if (!loop)
        errx(EXIT_NO_SERVER, "cannot start an event loop");
    client_open(client);
    int exit_code = connect_and_play(loop, &ui, &server);
    client_close(client);
    last_game_close(&ui.last_game);
    ev_loop_destroy(loop);
    own_server_close(&server);
    stop_signal_obey();
    return exit_code;
}
