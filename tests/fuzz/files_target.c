/* What people write for the programs: the players file, keys, rosters, class lists, config files
 * on their way to a server, rules, command lines, and the commands of bots. */
#include "clients/arena/internal.h"
#include "clients/bench/load.h"
#include "clients/check/internal.h"
#include "clients/common/config_upload.h"
#include "clients/common/credentials.h"
#include "clients/common/reply_values.h"
#include "clients/common/subcommands.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/games/robots.h"
#include "protocol/wire/framer.h"
#include "server/accounts/accounts.h"
#include "server/settings.h"
#include "tests/fuzz/mock_process.h"
#include "tests/fuzz/promises.h"
#include "tests/fuzz/scratch.h"
#include "tests/fuzz/targets.h"

#include <unistd.h>

static struct tournament tournament;

static void set_variable(const char *name, struct text value)
{
    /* Unlike setenv, putenv keeps no copy of each value that it has ever seen. */
    static char entries[2][256];
    char *entry = entries[strcmp(name, "GRIDFIRE_KEY") == 0];
    snprintf(entry, sizeof *entries, "%s=%.*s", name, (int)value.length, value.start);
    putenv(entry);
}

struct key_search {
    const char *path;
    struct credentials found;
};

static void find_key(void *argument)
{
    struct key_search *search = argument;
    search->found = credentials_find(search->path);
}

static bool find_credentials(const char *path, struct text name, struct credentials *found)
{
    struct key_search search = {.path = path};
    set_variable("GRIDFIRE_NAME", name);
    bool is_found = process_run(find_key, &search) == RETURNED;
    *found = search.found;
    return is_found;
}

/* A file that the server takes serves each of its players as a key file. */
static void read_players(struct text heading, struct text body)
{
    struct players_file file = players_file_parse(body);
    for (size_t i = 0; !file.problem && i < file.count; i++) {
        HOLDS(is_name(&file.sorted[i].name) && key_is_well_formed(text_of(file.sorted[i].key)));
        HOLDS(i == 0 || strcmp(file.sorted[i - 1].name.text, file.sorted[i].name.text) < 0);
    }
    if (!file.problem && file.count > 0) {
        const struct account *account = &file.sorted[heading.length % file.count];
        struct credentials found;
        HOLDS(find_credentials(scratch_write("players", body).text, text_of(account->name.text),
                               &found));
        HOLDS(names_match(&found.name, &account->name) && strcmp(found.key, account->key) == 0);
    }
    free(file.sorted);
}

static void check_credentials(const char *path, struct text name)
{
    struct credentials found;
    if (!find_credentials(path, name, &found))
        return;
    HOLDS(found.key[0] == '\0' || (is_name(&found.name) && key_is_well_formed(text_of(found.key))));
    HOLDS(!getenv("GRIDFIRE_KEY"));
}

static void read_key(struct text name, struct text body)
{
    check_credentials(scratch_write("key", body).text, name);
    set_variable("GRIDFIRE_KEY", body);
    check_credentials(NULL, name);
    unsetenv("GRIDFIRE_KEY");
}

static void add_roster(void *path)
{
    roster_add_file(&tournament, path, NULL);
}

static bool take_roster(struct text content)
{
    struct file_path path = scratch_write("roster.csv", content);
    tournament.bot_count = 0;
    return process_run(add_roster, path.text) == RETURNED;
}

static void add_cell(struct buffer *out, const char *cell, const char *after)
{
    HOLDS(cell[0] != '\0');
    buffer_add(out, "\"");
    for (; *cell != '\0'; cell++)
        buffer_append(out, *cell == '"' ? "\"\"" : cell, *cell == '"' ? 2 : 1);
    buffer_printf(out, "\"%s", after);
}

/* Frees the bots. */
static struct buffer roster_as_csv(void)
{
    struct buffer csv = {0};
    buffer_add(&csv, "\xEF\xBB\xBFlabel,command\r\n");
    for (int i = 0; i < tournament.bot_count; i++) {
        add_cell(&csv, tournament.bots[i].name, ",");
        add_cell(&csv, tournament.bots[i].command, "\r\n");
    }
    roster_free(&tournament);
    return csv;
}

/* Saved again by a spreadsheet, it has the same bots. */
static void read_roster(struct text heading, struct text body)
{
    (void)heading;
    if (!take_roster(body))
        return;
    HOLDS(tournament.bot_count > 0);
    struct buffer saved = roster_as_csv();
    HOLDS(take_roster(buffer_text(&saved)));
    struct buffer again = roster_as_csv();
    HOLDS(texts_equal(buffer_text(&saved), buffer_text(&again)));
    buffer_free(&saved);
    buffer_free(&again);
}

static void make_keys(void *code)
{
    struct arguments arguments;
    arguments_split(&arguments, text_of("-"), ' ');
    *(int *)code = keys_main(arguments.count, arguments.values);
}

/* Its names make a players file. */
static void read_class(struct text heading, struct text body)
{
    (void)heading;
    int code = EXIT_USAGE;
    struct buffer lines = {0};
    process_run_with(body, &lines, make_keys, &code);
    if (code == EXIT_SUCCESS) {
        struct players_file file = players_file_parse(buffer_text(&lines));
        HOLDS(!file.problem && file.count > 0);
        free(file.sorted);
    }
    buffer_free(&lines);
}

static void load_upload(void *argument)
{
    struct config_upload *upload = argument;
    *upload = config_upload_read(upload->path);
}

/* Each line arrives as one command, and a sound config arrives as the same one. */
static void read_upload(struct text heading, struct text body)
{
    (void)heading;
    struct file_path path = scratch_write("own.conf", body);
    struct config_upload upload = {.path = path.text};
    if (process_run(load_upload, &upload) != RETURNED)
        return;
    struct buffer arrived = {0};
    struct framer framer = {0};
    char line[LINE_LIMIT];
    int count = 0;
    for (struct text rest = buffer_text(&upload.commands); rest.length > 0;) {
        struct frame frame = framer_next(&framer, line, &rest);
        HOLDS(frame.kind == FRAME_LINE && text_is(text_take_word(&frame.text), "CONFIG"));
        if (count++ > 0)
            buffer_printf(&arrived, "%.*s\n", (int)frame.text.length, frame.text.start);
    }
    HOLDS(count == upload.command_count);
    struct config own, sent;
    if (is_config(body, &own))
        HOLDS(is_config(buffer_text(&arrived), &sent) && configs_are_equal(&own, &sent));
    buffer_free(&arrived);
    config_upload_free(&upload);
}

static void check_spelling(const struct rules *rules, struct rules_text spelled)
{
    struct rule_options again;
    struct refusal why;
    HOLDS(rule_options_parse(&again, rules->kind, text_of(spelled.text), &why));
    HOLDS(rules_are_equal(&again.rules, rules));
    HOLDS(reply_values_rules(text_of(spelled.text), rules->kind, &again));
    HOLDS(rules_are_equal(&again.rules, rules));
}

/* Every spelling gives the same rules again, and those that pass the check have a fleet. */
static void read_rules(struct text game, struct text body)
{
    const struct game_kind *kind = text_is(game, "robots") ? &robots_kind : &battleship_kind;
    struct rule_options options;
    const struct rules *rules = &options.rules;
    struct refusal why;
    if (!rule_options_parse(&options, kind, text_take_line(&body), &why) ||
        !rules_check(rules, &why)) {
        HOLDS(is_harmless(text_of(why.sentence)));
        return;
    }
    check_spelling(rules, rules_text(rules, options.spelling));
    check_spelling(rules, rules_text(rules, rules_spelling(rules)));
    struct fleet fleet = {0};
    struct rng rng = rng_start(body.length, STREAM_OWN_FLEET);
    HOLDS(kind == &robots_kind ||
          (fleet_complete(rules, &fleet, &rng) && fleet_misplaced(rules, &fleet) == NO_SHIP));
}

static void take_arena_options(void *argument)
{
    struct arguments *arguments = argument;
    tournament = (struct tournament){0};
    arena_options_read(arguments->count, arguments->values, &tournament);
    HOLDS(tournament.games > 0 && tournament.games % tournament_series_length(&tournament) == 0);
    HOLDS(tournament.bot_count >= tournament_sides(&tournament));
    HOLDS(tournament.jobs >= 1 && tournament.jobs <= JOB_LIMIT && tournament.limits.timeout > 0);
    HOLDS(tournament.robots == (tournament.rules.kind == &robots_kind));
    check_spelling(&tournament.rules, tournament_rule_options(&tournament));
    roster_free(&tournament);
}

static void read_arena_options(struct text heading, struct text body)
{
    (void)heading;
    struct arguments arguments;
    arguments_split(&arguments, body, '\n');
    if (!has_word(body, "-ro")) /* --roster would open any file */
        process_run_with(text_of(""), NULL, take_arena_options, &arguments);
}

static const char *find_no_data(const struct net_settings *net)
{
    (void)net;
    return NULL;
}

static void take_settings(void *argument)
{
    struct arguments *arguments = argument;
    struct settings settings =
        settings_from_command_line(arguments->count, arguments->values, find_no_data);
    const struct referee_settings *referee = &settings.referee;
    HOLDS(settings.net.addresses.port >= 0 && settings.net.addresses.port <= UINT16_MAX);
    HOLDS(settings.net.max_connections > 0 && settings.net.stall_timeout > 0);
    HOLDS(referee->move_time > 0 && referee->game_ttl >= 0 && referee->max_games > 0);
    HOLDS(referee->archive_limit <= LARGEST_ARCHIVE ||
          (referee->data_path && referee->archive_limit == NOT_GIVEN));
    HOLDS(referee->data_path || !(settings.backup_to || settings.restore_from));
    HOLDS(referee->players_path || !referee->require_login);
}

/* The server's messages repeat its operator's own words as they are. */
static void read_settings(struct text heading, struct text body)
{
    (void)heading;
    struct arguments arguments;
    arguments_split(&arguments, body, '\n');
    if (is_harmless(body))
        process_run_with(text_of(""), NULL, take_settings, &arguments);
}

/* A transcript cannot move its private server. */
static void read_server_lines(struct text heading, struct text body)
{
    (void)heading;
    struct server_options options = {0};
    struct outcome outcome = {.path = "transcript"};
    bool is_fine = true;
    for (int line = 1; is_fine && body.length > 0; line++)
        is_fine = server_options_add(&options, text_take_line(&body), line, &outcome);
    HOLDS(is_fine == (outcome.exit_code == EXIT_SUCCESS) && !options.words[options.count]);
    for (size_t i = 0; is_fine && i < options.count; i++) {
        struct text word = text_of(options.words[i]);
        struct text name = text_take_until(&word, '=');
        HOLDS(!texts_equal(name, text_of("--bind")));
        HOLDS(!texts_equal(name, text_of("--port")));
    }
    outcome_free(&outcome);
}

/* Each command must get exactly one reply, or the load would wait for ever. */
static void read_beside(struct text heading, struct text body)
{
    (void)heading;
    struct workload workload;
    if (memchr(body.start, '\0', body.length) || !workload_init_from(&workload, body))
        return;
    for (int i = 0; i < workload.length; i++) {
        struct text command = text_of(workload.commands[i]);
        HOLDS(text_without_comment(text_take_line(&command)).length > 0 && command.length == 0);
    }
}

static void find_folder(void *command)
{
    struct bot_setup setup = {.command = command};
    folder_find(&setup);
    HOLDS(!setup.folder || setup.folder[0] == '/');
    for (int i = 0; i < setup.named.count; i++)
        HOLDS(access(setup.named.items[i], F_OK) == 0);
    folder_find_crlf_script(&setup, true);
    bot_setup_free(&setup);
}

/* The heading is its command, which is read and never run. The body is its script. */
static void read_bot(struct text heading, struct text body)
{
    struct file_path script = scratch_write("bot.sh", body);
    process_run(find_folder, path_format("%.*s '%s'", TEXT_ARGUMENTS(heading), script.text).text);
}

void fuzz_files(struct text input)
{
    static const struct reader readers[] = {
        {"players", read_players},         {"key", read_key},
        {"roster", read_roster},           {"class", read_class},
        {"upload", read_upload},           {"rules", read_rules},
        {"arena", read_arena_options},     {"gridfired", read_settings},
        {"transcript", read_server_lines}, {"bot", read_bot},
        {"beside", read_beside},
    };
    run_reader(readers, COUNT_OF(readers), input);
}
