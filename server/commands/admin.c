/* ADMIN, the organiser's commands. None of them shows an id, a key or anything that is hidden. */
#include "server/commands/internal.h"

struct admin_action {
    const char *word;
    admin_handler *run;
    unsigned needs; /* The options that it must have, and those that it may have. */
    unsigned takes;
    bool takes_rules;
};

static const struct admin_action actions[] = {
    {"create", admin_create, OPTION_LEAGUE, OPTION_MOVE_TIME | OPTION_EACH | OPTION_UNTIL, true},
    {"resume", admin_resume, OPTION_LEAGUE, .takes = OPTION_UNTIL},
    {"pause", admin_pause, OPTION_LEAGUE, .takes_rules = true},
    {"close", admin_close, .needs = OPTION_LEAGUE},
    {"delete", admin_delete, .needs = OPTION_LEAGUE},
    {"disqualify", admin_disqualify, .needs = OPTION_LEAGUE | OPTION_NAME},
    {"reinstate", admin_reinstate, .needs = OPTION_LEAGUE | OPTION_NAME},
    {"abort", admin_abort, .needs = OPTION_MATCH},
    {"connections", admin_connections, .takes = OPTION_LIMIT | OPTION_AFTER},
    {"games", admin_games, .takes = OPTION_LIMIT | OPTION_AFTER},
    {"bars", admin_bars, .takes = OPTION_LIMIT | OPTION_AFTER},
    {"kick", admin_kick, .needs = OPTION_NAME},
    {"bar", admin_bar, .needs = OPTION_NAME},
    {"unbar", admin_unbar, .needs = OPTION_NAME},
    {"reload", .run = admin_reload},
};

bool parse_admin(struct text *rest, struct command *command, struct refusal *why)
{
    struct text word = text_take_word(rest);
    const struct admin_action *action = actions;
    while (!text_is(word, action->word)) {
        if (++action == actions + COUNT_OF(actions))
            return REFUSE(why, ERR_SYNTAX, "ADMIN has no such action; HELP admin lists them");
    }
    command->action = action;
    if (!action->needs && !action->takes && rest->length > 0)
        return REFUSE(why, ERR_SYNTAX, "ADMIN %s takes nothing more", action->word);
    bool is_by_number = action->run == admin_kick && text_starts_with(*rest, "client=");
    return options_parse_about(rest, is_by_number ? OPTION_CLIENT : action->needs, action->takes,
                               action->takes_rules ? usual_league_rules()->kind : NULL,
                               &command->options, why);
}

bool on_admin(struct session *session, const struct command *command, struct refusal *why)
{
    if (!login_is_admin(session))
        return REFUSE(why, ERR_DENIED, "that is for the organiser; first LOGIN as an admin");
    session->was_slow = true;
    return command->action->run(session, &command->options, why);
}
