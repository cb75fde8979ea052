/* What the files of this folder offer each other. Each uses only those that are listed before it.
 */
#ifndef SERVER_COMMANDS_INTERNAL_H
#define SERVER_COMMANDS_INTERNAL_H

#include "server/commands/commands.h"

/* ---- arguments.c: what many verbs take ---- */

/* Finds a verb in a table, in any letter case, or returns NULL. */
const struct verb *verb_find(const struct verb *verbs, struct text word);

/* Whether HELP lists the verb for that game. */
static inline bool verb_serves(const struct verb *verb, const struct game_kind *kind)
{
    return verb->game ? verb->game == kind : verb->group == FOR_A_GAME;
}

struct game_list {
    char text[MOST_KINDS * 64];
};

/* Lists the games, each after `before`, as in "NEW battleship or NEW robots". */
struct game_list games_listed(const char *before, const char *separator,
                              const char *last_separator);

/* A verb's form, such as "FIRE CELL". */
struct game_list verb_usage(const struct verb *verb);

/* The first takes one word, which may be missing, and the second takes the rest of the line. */
argument_parser parse_word, parse_all;

/* Consumes all of `rest`. Each option in `allowed` may come once, and so may each rule of `kind`
 * unless that is NULL. Anything else is ERR_SYNTAX. */
bool options_parse(struct text *rest, unsigned allowed, const struct game_kind *kind,
                   struct command_options *options, struct refusal *why);

/* This is for a verb that needs the options `subjects`. Their values may come first, without their
 * keys, and then a league comes before a name. */
bool options_parse_about(struct text *rest, unsigned subjects, unsigned allowed,
                         const struct game_kind *kind, struct command_options *options,
                         struct refusal *why);

/* Seconds since 1970 as replies have them, such as "2030-05-17T18:00:00Z". */
struct name moment_text(int64_t seconds);

/* Consumes the name of a game, its rules, and the options that `options_of` allows for it. The game
 * is then `command->options.rules.rules.kind`.
 *
 * ERR_SYNTAX comes before ERR_UNKNOWN_GAME, so the options of a game that does not exist are still
 * read, as those of the first game. A parser must therefore end with check_game_exists. */
bool parse_game_and_options(struct text *rest, unsigned (*options_of)(const struct game_kind *kind),
                            struct command *command, struct refusal *why);
bool check_game_exists(const struct command *command, struct refusal *why);

/* ---- referee.c ---- */

/* Does the games' part of commands_tick. */
void referee_tick(struct referee *referee);

/* ---- session.c: what handlers check, and how they wait ---- */

static inline struct session *session_of(struct player *player)
{
    return OWNER_OF(player, struct session, player);
}

static inline bool session_is_watching(const struct session *session)
{
    return session->is_deferred && session->extras->watching.match != 0;
}

/* Makes the extras if the session has none yet. If it cannot, it refuses and returns NULL. */
struct extras *session_extras(struct session *session, struct refusal *why);

/* What a seat's player may see of their game. The second is for the session's own seat. */
struct view view_of(struct session *session, const struct seat *seat);

static inline struct view session_view(struct session *session)
{
    return view_of(session, session->player.seat);
}

/* How long the session's game can be resumed once it is left. For a running match, that is until
 * its clock runs out. */
struct time_span time_to_resume(const struct session *session);

/* These refuse with ERR_NO_GAME, and the second also with ERR_GAME_OVER. */
bool session_check_game(const struct session *session, struct refusal *why);
bool session_check_running(const struct session *session, struct refusal *why);

/* This is the last check before any change. It refuses with ERR_STORAGE while commits fail. */
bool session_check_storage(const struct session *session, struct refusal *why);

/* Call this after a transaction of the handler's own. It refuses with ERR_STORAGE unless that was
 * `written`. If it was, the reply is held until a restart is sure to find the change. */
bool session_check_written(struct session *session, bool written, struct refusal *why);

/* Holds the session's replies back if `seat`, which may be NULL, is in a game that has changes
 * which are not stored yet. */
static inline void session_hold_replies(struct session *session, const struct seat *seat)
{
    session->unsaved |= seat && saver_has_changes_to(&session->referee->saver, game_of(seat));
}

/* Holds them back if a league has such changes. */
static inline void session_hold_league_replies(struct session *session)
{
    session->unsaved |= saver_has_league_changes(&session->referee->saver);
}

/* Holds them until the next commit, so that nobody is told of a result that a crash could undo. */
void session_hold_until_stored(struct session *session);

/* Does the same, and commits early if there are results that the store does not have yet. */
bool session_catch_up(struct session *session, struct refusal *why);

/* Finds a seat by its id, even if it is only in the data file or the archive. The caller must
 * release its game. If there is none, it refuses and returns NULL. */
struct seat *session_find_seat(struct session *session, struct text id, struct refusal *why);

/* Refuses with ERR_STORAGE, because the store cannot read `what`, such as "scores". */
bool refuse_unreadable(const char *what, struct refusal *why);

/* Writes an ERR, and counts it. */
void session_refuse(struct session *session, const struct refusal *why);

/* The session's login, which is empty until it has logged in. */
const struct name *login_of(const struct session *session);
bool login_is_admin(const struct session *session);

/* Whether the session may have a game under that name, which may be empty. */
bool login_allows(const struct session *session, const struct name *name, struct refusal *why);

/* The name of the session's wait or running game, or else its login. It may be empty. */
const struct name *login_name_in_use(const struct session *session);

/* A command can wait for a moment, for the next turn of the loop, or for a round of a match. Such
 * commands are answered between the players' turns, a few at a time, so that a crowd of them holds
 * nobody up. The session must have its extras. `answer` writes the reply, or defers it again. */
void defer_until(struct session *session, micros moment, deferred_answer *answer);
void defer_next_slice(struct session *session, deferred_answer *answer);
void defer_until_round(struct session *session, struct match *match, deferred_answer *answer);

/* Ends the wait of a deferred command, if there is one, with no reply. */
void session_stop_deferring(struct session *session);

/* Answers some of the deferred commands that are due. */
void deferred_tick(struct referee *referee);

/* ---- habits.c: what the opponent `adaptive` remembers of whom ---- */

argument_parser parse_habits, parse_forget;
handler on_habits, on_forget;

/* Makes `adaptive` for a new game under `name`, which may be empty. The caller must release it. If
 * it cannot, it refuses and returns NULL. */
struct opponent *memory_opponent(struct session *session, const struct name *name,
                                 const struct rules *rules, struct refusal *why);

/* Whether the seat's game uses a guest's stored memory, which its id therefore opens. */
bool memory_is_of_guest(const struct seat *seat);

/* The session has shown the seat's id, so from now on it has the guest's memory of that game. */
void memory_take_up(struct session *session, const struct seat *seat);

/* Adds the session's game to the connection's own memory, if that game has ended against `adaptive`
 * and has not been added yet. */
void memory_note_end(struct session *session);

/* After such a game, tells a person what `adaptive` has noticed. */
void memory_tell_noticed(struct session *session);

/* ---- playing.c: most commands for a game of any kind, and their replies ---- */

argument_parser parse_scores, parse_results;
handler on_status, on_rules, on_resign, on_reveal, on_history, on_scores, on_results;

/* These write whole replies about the session's game. `is_rejoined` is for a NEW that goes on with
 * a league's running match. `word` is "status" or "resumed". */
void reply_new(struct session *session, bool is_rejoined);
void reply_status(struct session *session, const char *word);

/* Adds the options that gave the rules to an OK, as this player named them. */
void write_spelled_rules(const struct view *view);

/* The player is about to get help, so a win will not count. It refuses if that cannot be stored. */
bool give_up_score(struct session *session, struct refusal *why);

/* ---- firing.c ---- */

argument_parser parse_fire;
handler on_fire;

/* Writes the whole reply to FIRE. `rank` is the place in the high scores that it has won, or 0. */
void reply_round(struct session *session, int rank);

/* ---- phrases.c: what people type in place of a command ---- */

/* Writes the command that a person means by a line which is not one, and says whether it has. */
bool phrase_spell(struct session *session, struct text line, struct buffer *command);

/* The command that a line stands for if it is just a synonym, or else the line itself. */
struct text phrase_meaning(struct text line);

/* Whether the line asks for another game like the last. phrase_spell_rematch writes that NEW. */
bool phrase_is_rematch(struct text line);
void phrase_spell_rematch(const struct seat *seat, struct buffer *command);

/* Refuses a line with ERR_UNKNOWN_COMMAND, and with the best guess at what was meant. */
bool refuse_unknown_command(const struct verb *verbs, struct text line, struct refusal *why);

/* ---- display.c: what people type to change how things are shown ---- */

/* Writes the whole reply if the line is about colour or a part of the board, and says whether it
 * has. */
bool display_take_line(struct session *session, struct text line);

/* ---- menu.c: play mode's menu of games and opponents ---- */

void menu_show(struct session *session);

/* How many numbered items it has, and the number for playing that game in a room. */
unsigned menu_length(void);
int play_mode_room_choice(const struct game_kind *kind);

/* Takes a line that was typed at the menu. It is true if it has dealt with the line. Otherwise it
 * may have written the command that the line stands for. */
bool menu_take_line(struct session *session, struct text line, struct buffer *command);

/* ---- play_mode.c: its questions, and the prompt that ends each reply ---- */

/* Enters the mode, or shows the menu again. */
bool play_mode_enter(struct session *session, struct refusal *why);

/* Looks at a line before it is parsed, and is true if that has dealt with it. Otherwise `*line` is
 * to be run, and may now point into `scratch`. */
bool play_mode_take_line(struct session *session, struct text *line, struct buffer *scratch);

/* Whether to run a command now. If not, it has asked a question or said why not. It gives a NEW the
 * player's name. */
bool play_mode_allows(struct session *session, struct command *command, struct text line);

/* Says what is wanted next. In the other modes it does nothing. */
void play_mode_prompt(struct session *session);

/* A line has been dropped. If it was to be a key, the key is no longer asked for. */
void play_mode_drop_line(struct session *session);

/* ---- news.c: what a person is told, unasked, about the other player ---- */

enum news_topic {
    NEWS_OF_PARTNER = 1U << 0U, /* The other player's whereabouts may have changed. */
    NEWS_OF_END = 1U << 1U,     /* The match has been called off. */
    NEWS_OF_RULES = 1U << 2U,   /* Someone has come to the room with other rules. */
    NEWS_OF_NAMES = 1U << 3U,   /* Someone waits in the same room, and against= keeps them apart. */
    NEWS_OF_TAKEOVER = 1U << 4U, /* Another connection has resumed the person's own game. */
    NEWS_OF_ABORT = 1U << 5U,    /* The match has been aborted after its end. */
};

/* These do nothing for a script. `seat` may be NULL, or have no partner. */
void news_for_player(struct player *player, enum news_topic topic);
void news_for_partner(const struct seat *seat, enum news_topic topic);

/* The session's partner is to hear that it leaves their game on purpose. */
void news_of_quitting(const struct session *session);

/* If the session's partner is not at the game, it is to hear so, even if it has before. */
void news_afresh(struct session *session);

void news_tick(struct referee *referee);

/* ---- answers.c: replies that come when something happens ---- */

void answers_listen(struct referee *referee);

/* Sends what a session has been given outside its own turn, with the refusal unless that is NULL.
 */
void answers_finish(struct session *session, const struct refusal *why);

/* Refuses if the league has no more matches for that name, and says why. */
bool league_admits(const struct league *league, const struct name *name, struct refusal *why);

/* ---- resume.c ---- */

handler on_resume;

/* Gives the session a seat in a game that has begun already. */
void resume_seat(struct session *session, struct seat *seat);

/* Takes up the league's match that the account has left, or tells a person that a game waits. */
void resume_after_login(struct session *session);

/* ---- battleship.c: the commands that only Battleship has ---- */

argument_parser parse_place, parse_hint;
handler on_place, on_hint, on_export, on_review;

/* ---- joining.c: how a player joins a league ---- */

#define LEAGUE_DELETED "the organiser has deleted league %s"

/* These are the steps of NEW with league=NAME, in order. `options` must have the player's name.
 *
 * The first two check that the name may play there, and under those rules. The third finds the seat
 * in which that name already plays in the league, or returns NULL. The player then either goes on
 * with that match, or waits to be paired. */
bool league_check_name(const struct session *session, const struct command_options *options,
                       struct refusal *why);
bool league_check_rules(const struct session *session, const struct command_options *options,
                        struct refusal *why);
struct seat *league_seat_of(const struct session *session, const struct command_options *options);
bool league_rejoin(struct session *session, struct seat *seat, struct refusal *why);
bool league_join(struct session *session, const struct command_options *options,
                 struct refusal *why);

/* Ends the wait of each player in a league with that refusal. */
void league_refuse_waiters(struct league *league, const struct refusal *why);

/* Sets a league's rules. Those who wait under other rules get ERR_WRONG_RULES. */
void league_fix_rules(struct league *league, const struct rules *rules);

/* ---- standings.c and matches.c: what anyone can see of a league ---- */

#define NO_SUCH_MATCH                                                                              \
    "no match has that number, or it is no longer kept; MATCHES league=NAME lists them"

argument_parser parse_standings, parse_matches, parse_watch;
handler on_leagues, on_standings, on_matches, on_watch;

/* Writes the keys for all that ADMIN create sets. */
void write_league_terms(struct reply *reply, const struct leagues *leagues,
                        const struct league *league);

/* Answers a WATCH that waits, with the match as it stands. */
void watch_answer_now(struct session *session);

/* ---- waits.c: a person who waits for another player ---- */

/* Call this when a command has begun to wait. */
void waits_begin(struct session *session);

/* Tells some of those who have typed meanwhile what their lines wait behind. */
void waits_tick(struct referee *referee);

/* Refuses a person's command that would give up a running game when they may not mean to. */
bool waits_allow(struct session *session, const struct command *command, struct refusal *why);

/* ---- new_game.c and opponents.c: how a session comes by a game, and by an opponent ---- */

argument_parser parse_new;
handler on_new, on_opponents, on_config;

/* A CONFIG line has been dropped, so the file that is being sent has a hole in it. */
void sent_config_note_loss(struct session *session);

/* ---- login.c ---- */

argument_parser parse_login;
handler on_login;

/* Closes another session's connection, with ERR_KICKED. */
void login_kick(struct session *session, const char *sentence);

/* Reads the players file, and closes the sessions that could not have got as far with the new one.
 * If the file is wrong, it says so in the log and is false, and the old players stay. */
bool login_read_players(struct referee *referee, struct refusal *why);

/* ---- admin_lists.c, admin_players.c and admin_leagues.c: the actions of ADMIN ---- */

/* As a handler does, it either acts and replies, or refuses. */
typedef bool admin_handler(struct session *session, const struct command_options *options,
                           struct refusal *why);

admin_handler admin_connections, admin_games, admin_bars;

/* Logs what an admin has done to `value`, and begins the OK, which the caller ends. The second
 * also names a league in the log. */
void admin_confirm(struct session *session, const char *word, const char *key, const char *value);
void admin_confirm_in(struct session *session, const struct league *league, const char *word,
                      const char *key, const char *value);

admin_handler admin_kick, admin_bar, admin_unbar, admin_reload;
admin_handler admin_create, admin_pause, admin_resume, admin_close, admin_delete, admin_disqualify,
    admin_reinstate, admin_abort;

/* ---- admin.c ---- */

argument_parser parse_admin;
handler on_admin;

/* ---- server.c: the commands about the server or the connection ---- */

argument_parser parse_mode;
handler on_mode, on_info, on_ping, on_stats, on_quit;

/* ---- help.c ---- */

handler on_help;

/* These are what HELP says of some verbs beyond their fixed details. */
void explain_new(struct session *session);
void explain_rules(struct session *session);
void explain_resume(struct session *session);
void explain_leagues(struct session *session);

#endif
