/* Play mode's menu: the games by number, and below them the other opponents by name. */
#include "server/commands/internal.h"

#include <stdio.h>

/* ---- The numbered items, which are those of each game in turn ---- */

struct choice {
    const struct game_kind *kind;
    const struct menu_item *item;
};

/* Items are numbered from 1. For any other number, the choice has no item. */
static struct choice choice_numbered(uint64_t number)
{
    for (int i = 0; game_kinds[i]; i++) {
        for (const struct menu_item *item = game_kinds[i]->menu; item->title; item++) {
            if (--number == 0)
                return (struct choice){game_kinds[i], item};
        }
    }
    return (struct choice){0};
}

unsigned menu_length(void)
{
    unsigned length = 0;
    while (choice_numbered(length + 1).item)
        length++;
    return length;
}

int play_mode_room_choice(const struct game_kind *kind)
{
    for (unsigned number = 1; number <= menu_length(); number++) {
        struct choice choice = choice_numbered(number);
        if (choice.kind == kind && !choice.item->options)
            return (int)number;
    }
    return 0;
}

static bool take_choice(struct session *session, uint64_t number, struct buffer *command)
{
    struct choice choice = choice_numbered(number);
    if (!choice.item) {
        reply_say_in(&session->reply, STYLE_BAD, "The menu goes from 1 to %u.", menu_length());
        menu_show(session);
    } else if (!choice.item->options) {
        reply_say(&session->reply, "Agree on a word with your friend. You both type it here.");
        session->extras->question = QUESTION_ROOM;
        session->extras->room_game = choice.kind;
    } else {
        buffer_printf(command, "NEW %s %s", choice.kind->name, choice.item->options);
    }
    return command->length == 0;
}

/* ---- The opponents, a page at a time ---- */

/* The menu and its prompt fit a screen of 24 lines, and so does each further page. */
enum { MENU_LINES = 23, PAGE_LINES = 18, NAME_WIDTH = 12, LINE_WIDTH = 79 };

struct page {
    struct reply *reply;
    const struct game_kind *game; /* The one whose opponents are being visited. */
    const char *sought;
    unsigned from;  /* The page has the opponents from this place in the list, */
    unsigned until; /* up to this one, which is left for the next page. */
    unsigned count; /* How many the list has had so far. */
};

/* Each opponent has one line. OPPONENTS has the whole of a description that is too long for it. */
static void say_opponent(struct reply *reply, const struct opponent_entry *entry)
{
    bool names_game = entry->game && entry->game != game_kinds[0];
    char line[LINE_WIDTH + 1];
    int length = snprintf(line, sizeof line, "  %-*s %s%s%s%s", NAME_WIDTH, entry->name,
                          entry->is_broken ? "BROKEN: " : "", names_game ? entry->game->title : "",
                          names_game && entry->about[0] != '\0' ? ": " : "", entry->about);
    if (length > LINE_WIDTH) {
        line[sizeof line - sizeof "..."] = '\0';
        stpcpy(strrchr(line, ' '), " ...");
    }
    reply_say_in(reply, entry->is_broken ? STYLE_BAD : STYLE_PLAIN, "  %.*s",
                 (int)text_trim(text_of(line)).length, line + 2);
}

static void add_to_page(void *context, const struct opponent_entry *entry)
{
    struct page *page = context;
    /* A file that has not been read is visited with each game. */
    if (!entry->game && page->game != game_kinds[0])
        return;
    if (page->sought[0] != '\0' ? !text_starts_with(text_of(entry->name), page->sought)
                                : strcmp(entry->kind, "script") != 0)
        return;
    if (page->count >= page->from && page->count < page->until)
        say_opponent(page->reply, entry);
    page->count++;
}

/* Lists the next scripts, or the next opponents that are sought, on at most so many lines. */
static void show_page(struct session *session, unsigned lines)
{
    struct extras *extras = session->extras;
    struct page page = {&session->reply, .sought = extras->sought.text, .from = extras->listed,
                        .until = extras->listed + lines - 1};
    session->was_slow = true;
    for (int i = 0; (page.game = game_kinds[i]); i++)
        opponents_list(&session->referee->opponents, page.game, add_to_page, &page);
    if (page.count > page.until)
        reply_say(page.reply, "  And %u more: type more, or find and the start of a name.",
                  page.count - page.until);
    else if (page.count <= page.from)
        reply_say(page.reply, "  %s",
                  page.from > 0 ? "There are no more." : "No opponent's name begins so.");
    extras->listed = page.until;
    extras->question = QUESTION_MENU;
}

void menu_show(struct session *session)
{
    struct reply *reply = &session->reply;
    bool has_logins = session->referee->settings.players_path != NULL;
    bool has_game = session_has_running_game(session);
    reply_say(reply, "  %s  G R I D F I R E  %s", reply_style(reply, STYLE_MISS),
              reply_style(reply, STYLE_PLAIN));
    for (unsigned number = 1; number <= menu_length(); number++) {
        const struct menu_item *item = choice_numbered(number).item;
        reply_say(reply, "  %s%u  %-25s%s%s", reply_style(reply, STYLE_STRONG), number, item->title,
                  reply_style(reply, STYLE_PLAIN), item->remark);
    }
    reply_say_lines(reply, "\nOr type the name of an opponent:\n");
    /* This one comes first, so that no crowd of files can push it off the menu. */
    const struct opponent *adaptive = adaptive_without_memory();
    say_opponent(reply, &(struct opponent_entry){adaptive->name.text, .about = adaptive->about});
    enum { OTHER_LINES = 6 }; /* These are all but the items, the page and the two below. */
    int lines = MENU_LINES - OTHER_LINES - (int)menu_length() - has_logins - has_game;
    session->extras->sought = (struct name){""};
    session->extras->listed = 0;
    show_page(session, lines > 2 ? (unsigned)lines : 2);
    reply_say(reply, "Also: help, quit, resume ID, and for the high scores: name YOURNAME");
    if (has_logins)
        reply_say(reply, "For this server's contests: login NAME, and then leagues");
    if (has_game)
        reply_say(reply, "To go back to your game: board");
}

/* ---- What is typed at the menu ---- */

/* A file cannot take a word away from the commands. `random` is the opponent all the same, since
 * the menu has no ships to place. */
static bool is_command(const struct session *session, struct text word)
{
    struct text meaning = phrase_meaning(word);
    return !text_is(word, "random") &&
           (verb_find(session->referee->verbs, text_take_word(&meaning)) || kind_find(word) ||
            phrase_is_rematch(word));
}

/* A broken file gets its NEW too, which then says what is wrong with it. */
static void spell_opponent(struct session *session, struct text word, struct buffer *command)
{
    struct name name;
    struct refusal why;
    if (!text_to_name(word, &name) || is_command(session, word))
        return;
    session->was_slow = true;
    const struct opponent *opponent = opponents_load(&session->referee->opponents, &name, &why);
    if (!opponent && why.code == ERR_UNKNOWN_OPPONENT)
        return;
    const struct game_kind *kind =
        opponent && opponent->book ? opponent->book->rules.rules.kind : game_kinds[0];
    buffer_printf(command, "NEW %s opponent=%s", kind->name, name.text);
}

bool menu_take_line(struct session *session, struct text line, struct buffer *command)
{
    struct text rest = line;
    uint64_t number = 0;
    if (text_to_number(line, &number))
        return take_choice(session, number, command);
    if (text_is(text_take_word(&rest), "find") && text_to_name(rest, &session->extras->sought)) {
        session->extras->listed = 0;
    } else if (!text_is(line, "more")) {
        spell_opponent(session, line, command);
        return false;
    }
    show_page(session, PAGE_LINES);
    return true;
}
