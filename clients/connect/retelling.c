#include "clients/connect/retelling.h"

#include "clients/common/reply_values.h"
#include "clients/connect/fired_reply.h"
#include "protocol/games/battleship/battleship.h"
#include "protocol/wire/wire.h"

/* How many places for wrecks are tried, for one shot. A crowded board could take any number. */
enum { SEARCH_LIMIT = 200000 };

static void note_cells(struct retelling *retelling, struct text list, int ship)
{
    struct location cells[LARGEST_SIDE];
    int count = reply_values_cells(list, cells, LARGEST_SIDE);
    for (int i = 0, square = 0; i < count; i++) {
        if (aim_at(retelling->rules, cells[i], &square, &(struct refusal){0}))
            retelling->shots[square].ship = ship;
    }
}

void retelling_add(struct retelling *retelling, struct text line)
{
    struct location cell;
    int square = 0;
    if (!cell_parse_alone(answer_value(line, "cell"), &cell) ||
        !aim_at(retelling->rules, cell, &square, &(struct refusal){0}))
        return;
    struct text result =
        answer_kind(line) == ANSWER_ROW ? answer_value(line, "result") : answer_word(line);
    int ship = ship_find(retelling->rules, answer_value(line, "ship"));
    retelling->shots[square] = (struct retold_shot){++retelling->count, !text_is(result, "miss"),
                                                    ship, retelling->lines.length};
    buffer_printf(&retelling->lines, "%.*s\n", TEXT_ARGUMENTS(line));
    if (ship != NO_SHIP && text_is(result, "sunk")) {
        retelling->sunk |= ship_bit(ship);
        retelling->sunk_at[ship] = square;
        note_cells(retelling, answer_value(line, "cells"), ship);
    }
}

static bool could_have_sunk_at(const struct retelling *retelling, int ship, struct position where)
{
    const struct rules *rules = retelling->rules;
    int last = retelling->sunk_at[ship];
    if (!position_covers(where, rules->lengths[ship], last))
        return false;
    for (int i = 0; i < rules->lengths[ship]; i++) {
        const struct retold_shot *shot = &retelling->shots[position_square(where, i)];
        if (!shot->is_hit || shot->number > retelling->shots[last].number ||
            (rules->tell != TELL_SUNK && shot->ship != ship))
            return false;
    }
    return true;
}

/* Most rules do not tell where a sunken ship lay. This finds places that fit, from `ship` on. */
static bool locate_wrecks(const struct retelling *retelling, struct fleet *wrecks, int ship,
                          int *tries)
{
    const struct rules *rules = retelling->rules;
    if (ship == rules->ship_count)
        return true;
    if (!(retelling->sunk & ship_bit(ship)))
        return locate_wrecks(retelling, wrecks, ship + 1, tries);
    for (int number = 0; number < position_count(rules, ship) && ++*tries < SEARCH_LIMIT;
         number++) {
        struct position where = position_numbered(rules, ship, number);
        if (!could_have_sunk_at(retelling, ship, where) ||
            fleet_obstacle(rules, wrecks, ship, where) != NO_SHIP)
            continue;
        wrecks->positions[ship] = where;
        if (locate_wrecks(retelling, wrecks, ship + 1, tries))
            return true;
    }
    wrecks->positions[ship] = (struct position){0};
    return false;
}

/* If the wrecks are not found, a ship sinks where it really did. */
static int ship_sunk_by(const struct retelling *retelling, int square, struct fleet *wrecks)
{
    const struct rules *rules = retelling->rules;
    int ship = retelling->shots[square].ship;
    if (!locate_wrecks(retelling, wrecks, 0, &(int){0}))
        return ship != NO_SHIP && (retelling->sunk & ~retelling->told_sunk & ship_bit(ship)) &&
                       retelling->sunk_at[ship] == square
                   ? ship
                   : NO_SHIP;
    ship = fleet_ship_at(rules, wrecks, square);
    if (ship == NO_SHIP || (retelling->told_sunk & ship_bit(ship)))
        return NO_SHIP;
    for (int i = 0; i < rules->lengths[ship]; i++) {
        if (!squares_has(&retelling->told, position_square(wrecks->positions[ship], i)))
            return NO_SHIP;
    }
    return ship;
}

static void add_cells(struct buffer *out, int length, struct position where)
{
    for (int i = 0; position_heading(where) != UNPLACED && i < length; i++)
        buffer_printf(out, "%s%s", i == 0 ? " cells=" : ",",
                      square_name(position_square(where, i)).text);
}

static struct text line_of(const struct retelling *retelling, const struct retold_shot *shot)
{
    struct text lines = buffer_text(&retelling->lines);
    text_skip(&lines, shot->line_at);
    return text_take_line(&lines);
}

void retelling_tell(struct retelling *retelling, int square, const struct text *enemy,
                    struct buffer *out)
{
    const struct rules *rules = retelling->rules;
    const struct retold_shot *shot = &retelling->shots[square];
    squares_add(&retelling->told, square);
    retelling->told_count++;
    struct fleet wrecks = {0};
    int sunk = shot->is_hit ? ship_sunk_by(retelling, square, &wrecks) : NO_SHIP;
    int named = rules->tell == TELL_SHIP ? shot->ship : sunk;
    buffer_printf(out, "ROW cell=%s result=%s ship=%c", square_name(square).text,
                  sunk != NO_SHIP ? "sunk"
                  : shot->is_hit  ? "hit"
                                  : "miss",
                  named == NO_SHIP ? '-' : ship_letters(rules)[named]);
    fired_reply_add_enemy(out, enemy ? *enemy : line_of(retelling, shot));
    if (sunk != NO_SHIP) {
        retelling->told_sunk |= ship_bit(sunk);
        add_cells(out, rules->lengths[sunk], wrecks.positions[sunk]);
    }
    buffer_add(out, "\n");
}

void retelling_free(struct retelling *retelling)
{
    buffer_free(&retelling->lines);
}
