#include "clients/connect/series.h"

#include "clients/common/reply_values.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/wire/wire.h"

#include <err.h>
#include <stdlib.h>
#include <unistd.h>

enum { FAILURES_TO_RESIGN = 2, FAILURES_TO_STOP = 3 };

static bool game_runs(const struct series *series)
{
    return series->remote.state == REMOTE_RUNNING;
}

static bool is_complete(const struct series *series)
{
    return series->is_closed || (series->wanted > 0 && series->results.games >= series->wanted);
}

static void count_if_ended(struct series *series)
{
    if (series->remote.state == REMOTE_NONE || game_runs(series) || series->is_counted)
        return;
    series->is_counted = true;
    results_so_far_add(&series->results, &series->remote);
}

static void resign(struct series *series)
{
    if (game_runs(series))
        remote_game_resign(&series->remote);
    count_if_ended(series);
}

static bool has_rules(const struct series *series)
{
    return series->rules.spelling.keys != 0;
}

/* The bot's NEW, less any rules that --rules stands in for. */
static void add_asked(const struct series *series, struct text asked, struct buffer *line)
{
    while (asked.length > 0) {
        struct text word = text_take_word(&asked);
        struct text value = word;
        const struct rule_option *rule =
            rule_option_find(series->rules.rules.kind, text_take_until(&value, '='));
        if (!has_rules(series) || !rule || value.length == 0)
            buffer_printf(line, "%s%.*s", line->length > 0 ? " " : "", TEXT_ARGUMENTS(word));
    }
}

static void add_new_line(const struct series *series, struct text asked, bool has_name,
                         struct buffer *line)
{
    const struct credentials *player = &series->uplink.credentials;
    if (series->league.text[0] != '\0')
        buffer_printf(line, "NEW battleship league=%s", series->league.text);
    else
        add_asked(series, asked, line);
    const struct rule_options *rules = has_rules(series) ? &series->rules : &series->league_rules;
    buffer_add(line, rules_text(&rules->rules, rules->spelling).text);
    if (!has_name && player->name.text[0] != '\0' && player->key[0] == '\0')
        buffer_printf(line, " name=%s", player->name.text);
}

/* True if LEAGUES gives other rules than were asked for so far. */
static bool adopt_league_rules(struct series *series)
{
    remote_game_ask(&series->remote, text_of("LEAGUES"));
    for (struct text rows = buffer_text(&series->uplink.rows); rows.length > 0;) {
        struct text row = text_take_line(&rows);
        struct rule_options found;
        if (!text_is(answer_value(row, "league"), series->league.text) ||
            !reply_values_rules(row, &battleship_kind, &found) ||
            rules_are_equal(&found.rules, &series->league_rules.rules))
            continue;
        series->league_rules = found;
        warnx("league %s plays %s, so the bot is given those rules", series->league.text,
              rules_title(&found.rules).text);
        return true;
    }
    return false;
}

static void send_new(struct series *series, const struct command *asked, struct text text)
{
    bool in_league = series->league.text[0] != '\0';
    struct buffer line = {0};
    add_new_line(series, text, !in_league && (asked->options.given & OPTION_NAME), &line);
    remote_game_new(&series->remote, buffer_text(&line));
    buffer_free(&line);
}

/* A league gets its rules from whoever comes first, so they are looked up only when refused. */
static void agree_on_rules(struct series *series, const struct command *asked, struct text text)
{
    struct uplink *uplink = &series->uplink;
    bool may_adopt = series->league.text[0] != '\0' && !has_rules(series);
    while (may_adopt && uplink_refused(uplink, ERR_WRONG_RULES)) {
        may_adopt = adopt_league_rules(series);
        send_new(series, asked, text);
    }
    if (uplink_refused(uplink, ERR_WRONG_RULES) || uplink_refused(uplink, ERR_BAD_RULES)) {
        uplink_warn(uplink, "the server will not start a game under these rules: ");
        exit(EXIT_REFUSED);
    }
}

static void ask_for_game(struct series *series, const struct command *asked, struct text text)
{
    bool in_league = series->league.text[0] != '\0';
    send_new(series, asked, text);
    agree_on_rules(series, asked, text);
    series->is_counted = false;
    series->failures_in_game = 0;
    series->is_closed = uplink_refused(&series->uplink, ERR_CLOSED);
    if (series->is_closed) {
        warnx("the league is closed");
    } else if (in_league && !game_runs(series)) {
        uplink_warn(&series->uplink, "the server will not start a league's game: ");
        exit(EXIT_REFUSED);
    }
}

/* False if there is to be no other game. A game that still runs here is an earlier process's. */
static bool begin_game(struct series *series, const struct command *command, struct text line)
{
    if (series->game.is_on)
        resign(series);
    series->game.is_on = false;
    while (!is_complete(series)) {
        bool is_resumed = game_runs(series);
        if (!is_resumed)
            ask_for_game(series, command, line);
        if (!game_runs(series))
            return !series->is_closed;
        is_resumed |= text_is(answer_value(buffer_text(&series->remote.opening), "resumed"), "yes");
        if (bot_game_begin(&series->game, attached_bot_draw_seed(), is_resumed))
            return true;
        count_if_ended(series);
    }
    return false;
}

static bool is_allowed(const struct series *series, const struct command *command,
                       struct refusal *why)
{
    if (command_is(command, "LOGIN") || command_is(command, "ADMIN") ||
        command_is(command, "RESUME") || command_is(command, "EXPORT"))
        return REFUSE(why, ERR_DENIED, "%s is not for a bot under gridfire connect",
                      command->verb->name);
    if (command_is(command, "NEW") && series->league.text[0] != '\0' &&
        !text_is(command->word, "battleship"))
        return REFUSE(why, ERR_WRONG_GAME, "a league plays Battleship; send NEW battleship");
    const struct game_kind *kind = series->rules.rules.kind;
    if (command_is(command, "NEW") && has_rules(series) && kind_find(command->word) != kind)
        return REFUSE(why, ERR_WRONG_GAME, "--rules is for another game; send NEW %s", kind->name);
    bool is_move = command_is(command, "PLACE") || command_is(command, "FIRE") ||
                   command_is(command, "RESIGN");
    if (is_move && !series->game.is_on && game_runs(series))
        return REFUSE(why, ERR_NO_GAME, "you have no game; start with NEW");
    return true;
}

static bool understand(struct frame frame, struct command *command, struct refusal *why)
{
    if (frame.kind == FRAME_TOO_LONG)
        return REFUSE(why, ERR_TOO_LONG, "a line can have %d bytes at most", LINE_LIMIT);
    if (frame.kind == FRAME_NOT_UTF8)
        return REFUSE(why, ERR_SYNTAX, NOT_UTF8_SENTENCE);
    if (frame.kind != FRAME_LINE || memchr(frame.text.start, '\377', frame.text.length))
        return REFUSE(why, ERR_SYNTAX, "the line has byte 255; send ASCII or UTF-8");
    return command_parse(frame.text, command, why);
}

static void run_in_game(struct series *series, const struct command *command, struct text line)
{
    bool was_on = series->game.is_on;
    bot_game_run(&series->game, command, line);
    count_if_ended(series);
    if (was_on && !series->game.is_on) {
        series->has_played = true;
        series->failures = 0;
    }
}

static void send_reply(struct series *series)
{
    struct buffer lines = {0};
    bot_game_add_reply(&series->game, &lines);
    attached_bot_write(&series->bot, buffer_text(&lines));
    buffer_free(&lines);
}

/* False if this process of the bot is to end. */
static bool answer(struct series *series, struct frame frame)
{
    struct command command = {0};
    struct refusal why;
    bool quits = false;
    if (!understand(frame, &command, &why) || !is_allowed(series, &command, &why))
        uplink_set_reply(&series->uplink, "ERR %s %s", error_name(why.code), why.sentence);
    else if (command_is(&command, "MODE"))
        uplink_set_reply(&series->uplink, "OK mode mode=script");
    else if ((quits = command_is(&command, "QUIT")))
        uplink_set_reply(&series->uplink, "OK bye");
    else if (!command_is(&command, "NEW"))
        run_in_game(series, &command, frame.text);
    else if (!begin_game(series, &command, frame.text))
        return false;
    send_reply(series);
    return !quits;
}

/* After its last game a bot may still ask about that one, but not for ever. */
static void serve_process(struct series *series)
{
    struct frame frame;
    while (!is_complete(series)) {
        if (!attached_bot_read(&series->bot, &frame, NULL) || !answer(series, frame))
            return;
    }
    struct timeout timeout = timeout_start(SAVING_TIME / MILLISECOND);
    while (attached_bot_read(&series->bot, &frame, &timeout) && answer(series, frame))
        continue;
}

static void note_failure(struct series *series, int code)
{
    const char *when = series->game.is_on ? " in mid-game" : "";
    if (!series->game.is_on && !series->has_played)
        when = " before it had played a game";
    if (code == BOT_WAS_STOPPED)
        warnx("the bot stopped talking%s", when);
    else
        warnx("the bot exited with %d%s", code, when);
    series->failures++;
    series->failures_in_game += game_runs(series);
    if (game_runs(series) &&
        (series->failures_in_game >= FAILURES_TO_RESIGN || series->failures >= FAILURES_TO_STOP)) {
        warnx("the bot keeps failing, so this game is resigned");
        resign(series);
    }
}

int series_play(struct series *series)
{
    series->remote.uplink = &series->uplink;
    series->game.remote = &series->remote;
    series->league_rules.rules = classic_rules;
    if (series->league.text[0] != '\0' && isatty(STDERR_FILENO))
        warnx("playing in league %s; a game starts once another player is there",
              series->league.text);
    while (!is_complete(series) && series->failures < FAILURES_TO_STOP) {
        series->game.is_on = series->has_played = false;
        attached_bot_start(&series->bot);
        serve_process(series);
        if (is_complete(series))
            return EXIT_SUCCESS;
        int code = attached_bot_stop(&series->bot, SAVING_TIME);
        if (code > 0 || series->game.is_on || !series->has_played)
            note_failure(series, code);
    }
    warnx("the bot failed %d times in a row; giving up", series->failures);
    return EXIT_REFUSED;
}
