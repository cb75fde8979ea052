#include "clients/play/rules_page.h"

#include "clients/play/widgets.h"
#include "protocol/games/battleship/battleship.h"

enum { TOP_ROW = PANEL_ROW + 1, SHIPS_ACROSS = 4, SHIP_WIDTH = 19, LONGEST_MENTION = 56 };

static void draw_turn(const struct rules *rules, int y)
{
    static const char *const turns[TURN_COUNT] = {
        "A turn is one shot.", "A hit earns another shot.",
        "A turn is a salvo, with a shot for each of your ships afloat."};
    if (rules->salvo > 0)
        canvas_put(y, LEFT_PANEL, LOOK_PLAIN, "A turn is a salvo of %d.", rules->salvo);
    else
        canvas_put(y, LEFT_PANEL, LOOK_PLAIN, "%s", turns[rules->turn]);
}

static void draw_battleship(const struct rules *rules, int y)
{
    static const char *const touches[TOUCH_COUNT] = {"Ships may touch.",
                                                     "Ships may touch only at a corner.",
                                                     "Ships may not touch, even at a corner."};
    static const char *const tells[TELL_COUNT] = {
        "You are told which ship has sunk.", "Every hit names its ship.",
        "You are told which ship has sunk, and where it lay.",
        "You are told of hits, but not that a ship has sunk."};
    canvas_put(y++, LEFT_PANEL, LOOK_PLAIN, "%s", touches[rules->touch]);
    draw_turn(rules, y++);
    canvas_put(y, LEFT_PANEL, LOOK_PLAIN, "%s", tells[rules->tell]);
    for (int ship = 0; ship < rules->ship_count; ship++)
        canvas_put(y + 2 + ship / SHIPS_ACROSS, LEFT_PANEL + ship % SHIPS_ACROSS * SHIP_WIDTH,
                   LOOK_PLAIN, "%c %s (%d)", ship_letters(rules)[ship], ship_keyword(rules, ship),
                   rules->lengths[ship]);
}

void rules_page_draw(const struct rules *rules)
{
    canvas_put(TOP_ROW, LEFT_PANEL, LOOK_HEADING, "The rules of this game");
    canvas_put(TOP_ROW + 2, LEFT_PANEL, LOOK_PLAIN,
               "The board has rows A to %c and columns 1 to %d.", 'A' + rules->rows - 1,
               rules->columns);
    if (rules->kind == &battleship_kind) {
        draw_battleship(rules, TOP_ROW + 3);
        return;
    }
    canvas_put(TOP_ROW + 3, LEFT_PANEL, LOOK_PLAIN, "Robots at the start: %d, all protected.",
               rules->robots);
    canvas_put(TOP_ROW + 4, LEFT_PANEL, LOOK_PLAIN,
               "A first hit makes a robot jump, and a second terminates it.");
    canvas_put(TOP_ROW + 5, LEFT_PANEL, LOOK_PLAIN,
               "If it lands on another robot, both are terminated.");
}

void rules_page_mention(const struct rules *rules, int y)
{
    struct rules_text title = rules_title(rules);
    if (rules_are_classic(rules))
        return;
    int x = canvas_put(y, LEFT_PANEL, LOOK_PLAIN, " %.*s%s  ", LONGEST_MENTION, title.text,
                       strlen(title.text) > LONGEST_MENTION ? "..." : "");
    canvas_put(y, canvas_put(y, x, LOOK_NOTICE, "i"), LOOK_PLAIN, " explains ");
}
