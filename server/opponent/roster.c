#include "server/opponent/roster.h"

#include "server/base/log.h"

#include <errno.h>

/* The Makefile turns scripts/opponents/classic.conf into this list of bytes. */
static const unsigned char classic_text[] = {
#include "scripts/opponents/classic.conf.inc"
};

/* No file in the folder can take one of the protocol's own names. */
static bool is_reserved(const struct name *name)
{
    return opponent_find_built_in(name) || strcmp(name->text, "classic") == 0 ||
           strcmp(name->text, "config") == 0 || strcmp(name->text, "player") == 0;
}

struct complaint {
    const char *opponent;
    struct refusal *why;
};

static void complain(void *context, const struct config_note *note)
{
    const struct complaint *complaint = context;
    refusal_set(complaint->why, ERR_BAD_CONFIG, "%s:%d:%d: %s", complaint->opponent, note->line,
                note->column, note->sentence);
}

void roster_open(struct roster *roster, const char *config_path, const char *folder)
{
    roster->config_path = config_path;
    roster->folder = (struct folder){.path = folder};
    roster->file.is_open = false;
    roster->file_is_config = false;
    roster->last.opponent = NULL;
    roster->spare = (struct spare){0};
    spare_hold(&roster->spare);
}

void roster_close(struct roster *roster)
{
    opponent_release(roster->last.opponent);
    config_file_close(&roster->file);
    folder_close(&roster->folder);
    spare_release(&roster->spare);
}

const char *roster_default(const struct roster *roster)
{
    return roster->config_path ? "config" : "classic";
}

struct listing {
    roster_visitor *visit;
    void *context;
};

static void visit_file(void *context, const struct name *name)
{
    const struct listing *listing = context;
    if (!is_reserved(name))
        listing->visit(listing->context, name->text, "script");
}

void roster_list(struct roster *roster, roster_visitor *visit, void *context)
{
    if (roster->config_path)
        visit(context, "config", "script");
    visit(context, "classic", "script");
    for (int i = 0; opponent_built_in(i); i++)
        visit(context, opponent_built_in(i)->name.text, "strategy");
    if (roster->folder.path)
        folder_list(&roster->folder, &roster->spare, visit_file, &(struct listing){visit, context});
    spare_hold(&roster->spare);
}

static bool refuse_unknown(const struct name *name, struct refusal *why)
{
    return REFUSE(why, ERR_UNKNOWN_OPPONENT, "there is no opponent '%s'; OPPONENTS lists them",
                  name->text);
}

static bool read_config(struct roster *roster, const struct name *name, struct text *text,
                        struct refusal *why)
{
    const char *problem = NULL;
    if (strcmp(name->text, "classic") == 0) {
        *text = (struct text){(const char *)classic_text, sizeof classic_text};
        return true;
    }
    if (roster->config_path && strcmp(name->text, "config") == 0) {
        problem = roster->file_is_config ? config_file_read_again(&roster->file)
                                         : config_file_read(&roster->file, roster->config_path,
                                                            FOLLOW_LINKS, &roster->spare);
        roster->file_is_config = roster->file.is_open;
    } else {
        if (!roster->folder.path || is_reserved(name))
            return refuse_unknown(name, why);
        roster->file_is_config = false;
        problem = folder_read(&roster->folder, name, &roster->file, &roster->spare);
        if (problem && errno == ENOENT)
            return refuse_unknown(name, why);
    }
    if (problem)
        return REFUSE(why, ERR_BAD_CONFIG, "%s: its file cannot be used: %s", name->text, problem);
    *text = config_file_text(&roster->file);
    return true;
}

static bool is_last(const struct roster *roster, const struct name *name, struct text text)
{
    return roster->last.opponent && strcmp(roster->last.opponent->name.text, name->text) == 0 &&
           text.length == roster->last.text.length &&
           memcmp(text.start, roster->last.text.bytes, text.length) == 0;
}

static bool parse_as_last(struct roster *roster, const struct name *name, struct text text,
                          struct refusal *why)
{
    struct config config;
    struct complaint complaint = {name->text, why};
    if (!config_parse(text, &config, &(struct config_listener){complain, &complaint, false}))
        return false;
    struct opponent *opponent = opponent_new(name, &config.shots);
    if (!opponent)
        return REFUSE(why, ERR_BUSY, SHORT_OF_MEMORY);
    opponent_release(roster->last.opponent);
    roster->last.opponent = opponent;
    roster->last.fleet = config.fleet;
    roster->last.text.length = text.length;
    memcpy(roster->last.text.bytes, text.start, text.length);
    return true;
}

bool roster_summon(struct roster *roster, const struct name *name, uint64_t seed,
                   struct opponent **opponent, struct fleet *fleet, struct refusal *why)
{
    struct opponent *built_in = name->text[0] != '\0' ? opponent_find_built_in(name) : NULL;
    if (built_in) {
        *opponent = opponent_share(built_in);
        *fleet = opponent_deploy(built_in, seed);
        return true;
    }
    struct name wanted = *name;
    if (wanted.text[0] == '\0')
        text_to_name(text_of(roster_default(roster)), &wanted);
    struct text text;
    bool ready = read_config(roster, &wanted, &text, why) &&
                 (is_last(roster, &wanted, text) || parse_as_last(roster, &wanted, text, why));
    spare_hold(&roster->spare);
    if (ready) {
        *opponent = opponent_share(roster->last.opponent);
        *fleet = roster->last.fleet;
    } else if (why->code == ERR_BAD_CONFIG) {
        log_throttled("refused the config file of %s", why->sentence);
    }
    return ready;
}
