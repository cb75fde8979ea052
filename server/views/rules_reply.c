#include "server/views/rules_reply.h"

#include "protocol/wire/rule_options.h"
#include "protocol/wire/ship_names.h"
#include "protocol/wire/words.h"
#include "server/views/paragraph.h"

static void describe_fleet(struct reply *reply, const struct rules *rules)
{
    struct paragraph ships = {.reply = reply};
    paragraph_add(&ships, "Each side hides %d ship%s:", rules->ship_count,
                  rules->ship_count == 1 ? "" : "s");
    for (int ship = 0; ship < rules->ship_count; ship++)
        paragraph_add(&ships, "%c %s (%d)%c", ship_letters(rules)[ship], ship_keyword(rules, ship),
                      rules->lengths[ship], ship + 1 < rules->ship_count ? ',' : '.');
    paragraph_end(&ships);
}

static void describe_battleship(struct reply *reply, const struct rules *rules)
{
    static const char *const touching[TOUCH_COUNT] = {
        [TOUCH_YES] = "Ships may touch, but not overlap.",
        [TOUCH_CORNERS] = "Ships may touch only at their corners.",
        [TOUCH_NO] = "Ships may not touch, even at a corner."};
    static const char *const turns[TURN_COUNT] = {
        [TURN_ONE] = "Each side has one shot a round.",
        [TURN_AGAIN] = "A hit earns another shot: your turn ends with your first miss.",
        [TURN_SALVO] = "A round has a shot for each of your ships afloat, as in FIRE A1 B2 C3."};
    static const char *const telling[TELL_COUNT] = {
        [TELL_SUNK] = "You are told hit or miss, and which ship it was once it sinks.",
        [TELL_SHIP] = "You are told which ship each hit strikes, and when it sinks.",
        [TELL_CELLS] = "You are told hit or miss, and a ship's name and cells once it sinks.",
        [TELL_HIT] = "You are told only hit or miss, and not when a ship sinks."};
    describe_fleet(reply, rules);
    reply_say(reply, "%s", touching[rules->touch]);
    if (rules->salvo > 0)
        reply_say(reply, "A round is a salvo of %d, all in one FIRE, as in FIRE A1 B2.",
                  rules->salvo);
    else
        reply_say(reply, "%s", turns[rules->turn]);
    reply_say(reply, "%s", telling[rules->tell]);
}

void describe_rules(struct reply *reply, const struct rules *rules)
{
    if (!reply->human)
        return;
    reply_say(reply, "The %s has rows A to %c, and columns 1 to %d.",
              rules->robots > 0 ? "field" : "board", 'A' + rules->rows - 1, rules->columns);
    if (rules_kind(rules) == KIND_BATTLESHIP)
        describe_battleship(reply, rules);
    else
        reply_say(reply,
                  "It hides %d robot%s. A first hit makes one jump, and a second terminates it.",
                  rules->robots, rules->robots == 1 ? "" : "s");
}

static void write_ship(struct reply *reply, const struct rules *rules, int ship)
{
    reply_row(reply);
    reply_text(reply, "ship", (char[]){ship_letters(rules)[ship], '\0'});
    reply_text(reply, "name", ship_keyword(rules, ship));
    reply_number(reply, "length", rules->lengths[ship]);
    reply_end(reply);
}

/* Every option that the game has, so that the keys are also a NEW for the same rules. */
static struct spelling full_spelling(const struct rules *rules)
{
    unsigned keys = 1U << RULE_SIZE;
    if (rules_kind(rules) == KIND_ROBOTS)
        keys |= 1U << RULE_ROBOTS;
    else
        keys |= 1U << RULE_FLEET | 1U << RULE_TOUCH | 1U << RULE_TURN | 1U << RULE_TELL;
    return (struct spelling){(uint8_t)(rules->salvo > 0 ? keys | 1U << RULE_SALVO : keys), 0};
}

void reply_rules(struct reply *reply, const struct rules *rules)
{
    for (int ship = 0; ship < rules->ship_count; ship++)
        write_ship(reply, rules, ship);
    for (int robot = 1; robot <= rules->robots; robot++) {
        reply_row(reply);
        reply_number(reply, "robot", (uint64_t)robot);
        reply_end(reply);
    }
    describe_rules(reply, rules);
    reply_say(reply, "For other rules, type HELP rules.");
    reply_ok(reply, "rules");
    reply_text(reply, "game", kind_words[rules_kind(rules)].text);
    reply_number(reply, "rows", rules->rows);
    reply_number(reply, "columns", rules->columns);
    buffer_add(&reply->out, rules_text(rules, full_spelling(rules)).text);
    reply_end(reply);
}
