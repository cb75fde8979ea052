#include "server/opponents/opponents.h"

#include "server/opponents/adaptive.h"
#include "server/os/os.h"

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

void opponents_open(struct opponents *opponents, const char *config_path, const char *folder)
{
    opponents->config_path = config_path;
    opponents->folder = (struct folder){.path = folder};
    opponents->file.is_open = false;
    opponents->last.is_fresh = false;
    opponents->last.opponent = NULL;
    opponents->spare = (struct spare_fd){0};
    spare_fd_hold(&opponents->spare);
}

void opponents_close(struct opponents *opponents)
{
    opponent_release(opponents->last.opponent);
    config_file_close(&opponents->file);
    folder_close(&opponents->folder);
    spare_fd_release(&opponents->spare);
}

const char *opponents_default(const struct opponents *opponents)
{
    return opponents->config_path ? "config" : "classic";
}

struct listing {
    opponents_visitor *visit;
    void *context;
    bool has_adaptive;
};

static void visit_file(void *context, const struct name *name)
{
    struct listing *listing = context;
    listing->has_adaptive |= strcmp(name->text, ADAPTIVE_NAME) == 0;
    if (!is_reserved(name))
        listing->visit(listing->context, name->text, "script");
}

void opponents_list(struct opponents *opponents, opponents_visitor *visit, void *context)
{
    if (opponents->config_path)
        visit(context, "config", "script");
    visit(context, "classic", "script");
    for (int i = 0; opponent_built_in(i); i++)
        visit(context, opponent_built_in(i)->name.text, "strategy");
    struct listing listing = {visit, context, false};
    if (opponents->folder.path)
        folder_list(&opponents->folder, &opponents->spare, visit_file, &listing);
    if (!listing.has_adaptive)
        visit(context, ADAPTIVE_NAME, "strategy");
    spare_fd_hold(&opponents->spare);
}

static bool refuse_unknown(const struct name *name, struct refusal *why)
{
    for (int i = 0; i < PRESET_COUNT; i++) {
        if (text_is(text_of(name->text), presets[i].name))
            return REFUSE(why, ERR_UNKNOWN_OPPONENT,
                          "'%s' is not an opponent; for those rules, add rules=%s", name->text,
                          presets[i].name);
    }
    return REFUSE(why, ERR_UNKNOWN_OPPONENT, "'%s' is not an opponent; OPPONENTS lists them",
                  name->text);
}

static bool read_config(struct opponents *opponents, const struct name *name, struct text *text,
                        struct refusal *why)
{
    const char *problem = NULL;
    if (strcmp(name->text, "classic") == 0) {
        *text = (struct text){(const char *)classic_text, sizeof classic_text};
        return true;
    }
    if (opponents->config_path && strcmp(name->text, "config") == 0) {
        problem = config_file_read(&opponents->file, opponents->config_path, FOLLOW_LINKS,
                                   &opponents->spare);
    } else {
        if (!opponents->folder.path || is_reserved(name))
            return refuse_unknown(name, why);
        problem = folder_read(&opponents->folder, name, &opponents->file, &opponents->spare);
        if (problem && errno == ENOENT)
            return refuse_unknown(name, why);
    }
    if (problem)
        return REFUSE(why, ERR_BAD_CONFIG, "%s: its file cannot be used: %s", name->text, problem);
    *text = config_file_text(&opponents->file);
    return true;
}

static bool is_last(const struct opponents *opponents, const struct name *name, struct text text)
{
    return opponents->last.opponent &&
           strcmp(opponents->last.opponent->name.text, name->text) == 0 &&
           text.length == opponents->last.text.length &&
           memcmp(text.start, opponents->last.text.bytes, text.length) == 0;
}

static bool parse_as_last(struct opponents *opponents, const struct name *name, struct text text,
                          struct refusal *why)
{
    struct opponent *opponent = opponent_parse(name, text, why);
    if (!opponent)
        return false;
    opponent->is_from_file = true;
    opponent_release(opponents->last.opponent);
    opponents->last.opponent = opponent;
    opponents->last.text.length = text.length;
    memcpy(opponents->last.text.bytes, text.start, text.length);
    return true;
}

struct opponent *opponents_load(struct opponents *opponents, const struct name *name,
                                struct refusal *why)
{
    struct opponent *built_in = name->text[0] != '\0' ? opponent_find_built_in(name) : NULL;
    if (built_in)
        return built_in;
    struct name wanted = *name;
    if (wanted.text[0] == '\0')
        text_to_name(text_of(opponents_default(opponents)), &wanted);
    if (opponents->last.is_fresh && strcmp(opponents->last.opponent->name.text, wanted.text) == 0)
        return opponents->last.opponent;
    struct text text = {"", 0};
    bool ready =
        read_config(opponents, &wanted, &text, why) &&
        (is_last(opponents, &wanted, text) || parse_as_last(opponents, &wanted, text, why));
    spare_fd_hold(&opponents->spare);
    opponents->last.is_fresh = ready;
    if (!ready && why->code == ERR_UNKNOWN_OPPONENT && strcmp(wanted.text, ADAPTIVE_NAME) == 0)
        return adaptive_without_beliefs(); /* release 1.0.0 let a file have that name */
    if (!ready && why->code == ERR_BAD_CONFIG)
        log_throttled(LEVEL_WARNING, "refused the config file of %s", why->sentence);
    return ready ? opponents->last.opponent : NULL;
}
