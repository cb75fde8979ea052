#include "tests/support/naive_replies.h"

static char out[128 * 1024];
static size_t used;

static void PRINTF_LIKE(1, 2) say(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    used += (size_t)vsnprintf(out + used, sizeof out - used, pattern, arguments);
    va_end(arguments);
    REQUIRE(used < sizeof out);
}

static const char *finish(void)
{
    out[used] = '\0';
    used = 0;
    return out;
}

static bool list_is_bare(void)
{
    return used == 0 || out[used - 1] == '=';
}

static void item(const char *text)
{
    say("%s%s", list_is_bare() ? "" : ",", text);
}

static void end_list(const char *empty)
{
    say("%s", list_is_bare() ? empty : "");
}

static bool tells(const struct naive *game, const char *what)
{
    return naive_is(game->rules.tell, what);
}

static const char *letter(const struct naive *game, int ship)
{
    return format("%c", game->rules.letters[ship]);
}

typedef const char *describer(const struct naive *game, const struct naive_shot *shot);

static const char *cell_of(const struct naive *game, const struct naive_shot *shot)
{
    return naive_name(game, shot->cell);
}

static const char *result_of(const struct naive *game, const struct naive_shot *shot)
{
    return shot->ship == NAIVE_WATER ? "miss" : shot->sinks && !tells(game, "hit") ? "sunk" : "hit";
}

static const char *ship_of(const struct naive *game, const struct naive_shot *shot)
{
    bool is_named = shot->ship != NAIVE_WATER &&
                    (tells(game, "ship") || naive_is(result_of(game, shot), "sunk"));
    return is_named ? letter(game, shot->ship) : "-";
}

/* Those of the side's first `count` shots that are of the round. */
static void say_turn(const struct naive *game, int side, int count, int round, const char *key,
                     describer *describe)
{
    say(" %s=", key);
    for (int i = 0; i < count; i++) {
        if (game->sides[side].shots[i].round == round)
            item(describe(game, &game->sides[side].shots[i]));
    }
    end_list(describe == result_of && round > 0 ? "none" : "-");
}

static void say_enemy(const struct naive *game, int side, int round, bool is_shown)
{
    int count = is_shown ? naive_public(game, !side) : 0;
    say_turn(game, !side, count, round, "enemy", result_of);
    say_turn(game, !side, count, round, "enemy_cell", cell_of);
    say_turn(game, !side, count, round, "enemy_ship", ship_of);
}

static void say_cells(const struct naive *game, int side, int ship)
{
    say(" cells=");
    for (int cell = 0; cell < naive_cells(game) && ship != NAIVE_WATER; cell++) {
        if (game->sides[side].ship_at[cell] == ship)
            item(naive_name(game, cell));
    }
    end_list("-");
}

static void end_shot(const struct naive *game, int side, const struct naive_shot *shot)
{
    if (tells(game, "cells"))
        say_cells(game, !side, shot->sinks ? shot->ship : NAIVE_WATER);
    say("\n");
}

static void say_own(const struct naive *game, const struct naive_shot *shot)
{
    say(" cell=%s result=%s ship=%s", cell_of(game, shot), result_of(game, shot),
        ship_of(game, shot));
}

const char *naive_state(const struct naive *game, int side)
{
    if (game->reason)
        return game->sides[side].state;
    for (int ship = 0; ship < game->rules.ship_count && !game->is_practice; ship++) {
        if (!naive_is_placed(game, side, ship))
            return "placing";
    }
    return "playing";
}

const char *naive_due_key(const struct naive *game, int side)
{
    return naive_is(game->rules.turn, "salvo")
               ? format(" due=%d", game->reason ? 0 : naive_due(game, side))
               : "";
}

static void begin_salvo(const struct naive *game, int side)
{
    int hits = 0;
    for (int i = 0; i < naive_known(game, side); i++) {
        const struct naive_shot *shot = &game->sides[side].shots[i];
        if (shot->round != game->rounds)
            continue;
        hits += shot->ship != NAIVE_WATER;
        say("ROW");
        say_own(game, shot);
        end_shot(game, side, shot);
    }
    say("OK salvo hits=%d", hits);
}

const char *naive_fire_reply(const struct naive *game, int side)
{
    static const struct naive_shot no_shot = {.round = 1};
    int count = naive_known(game, side);
    bool is_forfeit = game->reason && !naive_is(game->reason, "sunk");
    bool is_salvo = naive_is(game->rules.turn, "salvo");
    const struct naive_shot *last = is_forfeit ? &no_shot : &game->sides[side].shots[count - 1];
    if (is_forfeit)
        say("OK forfeit cell=- ship=-");
    else if (is_salvo)
        begin_salvo(game, side);
    else
        say("OK %s cell=%s ship=%s", result_of(game, last), cell_of(game, last),
            ship_of(game, last));
    say_enemy(game, side, last->round, !is_forfeit);
    say(" state=%s shots=%d", naive_state(game, side), count);
    if (is_salvo)
        say("%s\n", naive_due_key(game, side));
    else
        end_shot(game, side, last);
    return finish();
}

static void say_rounds(const struct naive *game, int side, int count, int after)
{
    for (int i = 0; i < count; i++) {
        const struct naive_shot *shot = &game->sides[side].shots[i];
        if (shot->round <= after)
            continue;
        say("ROW round=%d", shot->round);
        say_own(game, shot);
        say_enemy(game, side, shot->round, i + 1 == count || shot[1].round != shot->round);
        end_shot(game, side, shot);
    }
}

const char *naive_history(const struct naive *game, int side)
{
    int count = naive_known(game, side);
    say_rounds(game, side, count, 0);
    say("OK history game=battleship state=%s shots=%d count=%d complete=yes%s\n",
        naive_state(game, side), count, count, game->rules.options);
    return finish();
}

static void say_fleet(const struct naive *game, int side, const char *ending)
{
    for (int ship = 0; ship < game->rules.ship_count; ship++) {
        say("ROW ship=%s", letter(game, ship));
        say_cells(game, side, ship);
        say("%s\n", ending);
    }
}

const char *naive_fleet(const struct naive *game, int side)
{
    say_fleet(game, side, "");
    return finish();
}

const char *naive_watch(const struct naive *game, int after)
{
    say_rounds(game, 0, naive_public(game, 0), after);
    for (int side = 0; side < 2 && game->reason; side++)
        say_fleet(game, side, side == 0 ? " player=first" : " player=second");
    say("OK watch ");
    return finish();
}

const char *naive_export(const struct naive *game, int side)
{
    say_fleet(game, side, "");
    say("OK export shots=");
    for (int i = 0; i < naive_known(game, side); i++)
        item(cell_of(game, &game->sides[side].shots[i]));
    end_list("-");
    say(" complete=yes%s\n", game->rules.options);
    return finish();
}

static void say_afloat(const struct naive *game, int side, int shots, const char *key)
{
    say(" %s=", key);
    for (int ship = 0; ship < game->rules.ship_count; ship++) {
        if (naive_floats(game, side, ship, shots))
            item(letter(game, ship));
    }
    end_list("-");
}

static void say_ships(const struct naive *game, int side, int known)
{
    say(" unplaced=");
    for (int ship = 0; ship < game->rules.ship_count && !game->is_practice; ship++) {
        if (!naive_is_placed(game, side, ship))
            item(letter(game, ship));
    }
    end_list("-");
    say_afloat(game, side, naive_public(game, !side), "afloat");
    bool is_hidden = tells(game, "hit") &&
                     !(naive_has_sunk_all(game, side) && known == game->sides[side].shot_count);
    say_afloat(game, !side, is_hidden ? 0 : known, "enemy_afloat");
    say(" sank=");
    for (const struct naive_shot *shot = game->sides[side].shots; known-- > 0; shot++) {
        if (naive_is(result_of(game, shot), "sunk"))
            item(format("%s:%s", ship_of(game, shot), cell_of(game, shot)));
    }
    end_list("-");
}

/* The side's board, after the other's first `shots` shots. */
static void say_board(const struct naive *game, int side, int shots, bool is_own)
{
    char marks[NAIVE_CELLS];
    const int *ship_at = game->sides[side].ship_at;
    for (int cell = 0; cell < naive_cells(game); cell++)
        marks[cell] =
            (char)(is_own && ship_at[cell] != NAIVE_WATER ? game->rules.letters[ship_at[cell]]
                                                          : '.');
    for (int i = 0; i < shots; i++) {
        int cell = game->sides[!side].shots[i].cell;
        int ship = ship_at[cell];
        bool is_named =
            is_own || tells(game, "ship") ||
            (tells(game, "cells") && ship != NAIVE_WATER && !naive_floats(game, side, ship, shots));
        marks[cell] = (char)(ship == NAIVE_WATER ? 'o'
                             : is_named          ? ascii_lower(game->rules.letters[ship])
                                                 : 'x');
    }
    say(is_own ? " own=" : " target=");
    for (int cell = 0; cell < naive_cells(game); cell += game->rules.columns)
        say("%s%.*s", cell > 0 ? "/" : "", game->rules.columns, &marks[cell]);
}

const char *naive_status(const struct naive *game, int side)
{
    int known = naive_known(game, side);
    int suffered = naive_public(game, !side);
    int round = known > 0 ? game->sides[side].shots[known - 1].round : 0;
    say(" shots=%d enemy_shots=%d", known, suffered);
    say_ships(game, side, known);
    say_turn(game, side, known, round, "last", result_of);
    say_turn(game, side, known, round, "last_cell", cell_of);
    say_turn(game, !side, suffered, round, "last_enemy", result_of);
    say_turn(game, !side, suffered, round, "last_enemy_cell", cell_of);
    say_board(game, side, suffered, true);
    say_board(game, !side, known, false);
    return finish();
}

const char *naive_pending(const struct naive *game, int side)
{
    for (int i = naive_known(game, side); i < game->sides[side].shot_count && !game->reason; i++)
        item(cell_of(game, &game->sides[side].shots[i]));
    end_list("-");
    return finish();
}
