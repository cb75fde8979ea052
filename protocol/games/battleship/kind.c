/* Battleship as the server sees it: its presets and options, its stored form, what people may type
 * for short, and the table of its operations. */
#include "protocol/games/battleship/internal.h"

/* ---- Its rules ---- */

#define USUAL_BOARD &battleship_kind, .rows = 10, .columns = 10
#define USUAL_FLEET .ship_count = 5, .lengths = {5, 4, 3, 3, 2}

const struct rules classic_rules = {USUAL_BOARD, USUAL_FLEET};

static const struct rules hasbro = {USUAL_BOARD, .tell = TELL_SHIP, USUAL_FLEET};
static const struct rules salvo = {USUAL_BOARD, .turn = TURN_SALVO, .tell = TELL_SHIP, USUAL_FLEET};
static const struct rules russian = {USUAL_BOARD, .touch = TOUCH_NO, .turn = TURN_AGAIN,
                                     .ship_count = 10, .lengths = {4, 3, 3, 2, 2, 2, 1, 1, 1, 1}};
static const struct rules german = {USUAL_BOARD, .touch = TOUCH_NO, .ship_count = 10,
                                    .lengths = {5, 4, 4, 3, 3, 3, 2, 2, 2, 2}};

static const struct preset presets[] = {
    {"classic", &classic_rules}, {"hasbro", &hasbro}, {"salvo", &salvo},
    {"russian", &russian},       {"german", &german}, {0},
};

/* These are in the order of their enums. */
static const char *const touch_words[] = {"yes", "corners", "no", NULL};
static const char *const turn_words[] = {"one", "again", "salvo", NULL};
static const char *const tell_words[] = {"sunk", "ship", "cells", "hit", NULL};

/* salvo=N implies turn=salvo. */
static bool settle(struct rule_options *options, struct refusal *why)
{
    struct rules *rules = &options->rules;
    if (rules->salvo == 0)
        return true;
    if (!rule_options_have(options, "turn"))
        rules->turn = TURN_SALVO;
    return rules->turn == TURN_SALVO || REFUSE(why, ERR_SYNTAX, "salvo= goes only with turn=salvo");
}

/* The search for a layout takes a while, and the fleets of the presets are known to have one. */
static bool check_rules(const struct rules *rules, struct refusal *why)
{
    for (const struct preset *preset = presets; preset->name; preset++) {
        if (rules_place_alike(rules, preset->rules))
            return true;
    }
    if (position_count(rules, 0) == 0)
        return REFUSE(why, ERR_BAD_RULES, "a ship of length %d does not fit on a board of %dx%d",
                      rules->lengths[0], rules->columns, rules->rows);
    return rules_have_layout(rules) ||
           REFUSE(why, ERR_BAD_RULES,
                  "no way was found to fit that fleet on a board of %dx%d%s; take fewer or shorter "
                  "ships, or a larger size",
                  rules->columns, rules->rows,
                  rules->touch != TOUCH_YES ? " with its ships apart" : "");
}

/* ---- Storing it ----
 *
 * A side's fleet is stored as the ends of each ship, with a '-' for one that is not placed, as in
 * "A1:E1,B2:B5,-,-,-". All the rest follows from the moves. */

static void write_fleet(struct buffer *out, const struct rules *rules, const struct fleet *fleet)
{
    for (int ship = 0; ship < rules->ship_count; ship++) {
        struct position position = fleet->positions[ship];
        buffer_add(out, ship > 0 ? "," : "");
        if (position_heading(position) == UNPLACED) {
            buffer_add(out, "-");
            continue;
        }
        buffer_add(out, square_name(position_bow(position)).text);
        buffer_add(out, ":");
        buffer_add(out, square_name(position_square(position, rules->lengths[ship] - 1)).text);
    }
}

static bool read_fleet(struct text text, const struct rules *rules, struct fleet *fleet)
{
    for (int ship = 0; ship < rules->ship_count; ship++) {
        struct location ends[2];
        if (ship > 0 && !text_take(&text, ','))
            return false;
        if (text_take(&text, '-'))
            continue;
        if (!cell_take(&text, &ends[0]) || !text_take(&text, ':') || !cell_take(&text, &ends[1]) ||
            position_through(rules, ship, ends, 2, &fleet->positions[ship]) != POSITION_FINE)
            return false;
    }
    return text.length == 0 && fleet_misplaced(rules, fleet) == NO_SHIP;
}

static void save(const struct record *record, struct stored_form *form)
{
    for (int side = 0; side < SIDE_COUNT; side++)
        write_fleet(&form->sides[side], &record->rules, &battleship_board(record, side)->fleet);
}

static bool load(struct record *record, const struct stored_form *form, const struct move *moves,
                 int count)
{
    const struct rules *rules = &record->rules;
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!read_fleet(buffer_text(&form->sides[side]), rules,
                        &battleship_board(record, side)->fleet))
            return false;
    }
    /* The computer has its whole fleet from the start. */
    if (record->rival != RIVAL_PLAYER &&
        fleet_unplaced(rules, &battleship_board(record, SECOND_SIDE)->fleet) != 0)
        return false;
    return record_fire_again(record, moves, count);
}

/* ---- What people type for short ---- */

static bool starts_with_cell(struct text line)
{
    return cell_take(&line, &(struct location){0});
}

static bool starts_with_ship_and_cell(const struct rules *rules, struct text line)
{
    struct text word = text_take_word(&line);
    if (text_is(word, "aircraft"))
        word = text_take_word(&line);
    return ship_find(rules, word) != NO_SHIP && starts_with_cell(line);
}

/* Where the prompt has asked for a ship, a cell alone is the start of that answer. In any mode, it
 * is the whole answer for a ship of one cell. Otherwise a cell alone is a shot. */
static bool is_for_ship(const struct view *view, struct text line, int ship)
{
    return !cell_parse_alone(line, &(struct location){0}) || view->reply->play ||
           view->record->rules.lengths[ship] == 1;
}

/* "carrier A1 down" places that ship, "A1 down" places the next one, and "A1 B2" fires a salvo. */
static bool expand(const struct view *view, struct text line, struct buffer *command)
{
    const struct rules *rules = view ? &view->record->rules : &classic_rules;
    unsigned unplaced = view ? battleship_unplaced(view->record, view->side) : 0;
    struct text place = line;
    bool has_verb = text_is(text_take_word(&place), "place");
    if (!has_verb)
        place = line;
    if (starts_with_ship_and_cell(rules, place))
        buffer_printf(command, "PLACE %.*s", (int)place.length, place.start);
    else if (unplaced != 0 && starts_with_cell(place) &&
             is_for_ship(view, line, __builtin_ctz(unplaced)))
        buffer_printf(command, "PLACE %s %.*s", ship_keyword(rules, __builtin_ctz(unplaced)),
                      (int)place.length, place.start);
    else if (unplaced == 0 && rules->turn == TURN_SALVO && starts_with_cell(line))
        buffer_printf(command, "FIRE %.*s", (int)line.length, line.start);
    else
        return false;
    return true;
}

/* ---- The table of its operations ---- */

/* A round may have several shots, and each of them counts. */
static uint64_t score(const struct record *record)
{
    return (uint64_t)battleship_shots(record, FIRST_SIDE);
}

static const struct menu_item menu[] = {
    {"Battleship, easy", "the computer fires anywhere", "opponent=random"},
    {"Battleship, medium", "it hunts as people do", "opponent=hunter"},
    {"Battleship, hard", "it works out the odds", "opponent=expert"},
    {"Battleship, scripted", "its fleet and shots are the same each time", ""},
    {"Battleship, practice", "nobody fires back", "opponent=practice"},
    {"Battleship, two players", "against a friend on this server", NULL},
    {0},
};

#define FIELD(name) offsetof(struct rules, name)

const struct game_kind battleship_kind = {
    .name = "battleship",
    .title = "Battleship",
    .summary = "hide five ships, then sink the enemy's before it sinks yours.",
    .help = "Battleship: each side hides five ships on a board of 10x10 cells.\n"
            "  A carrier (5 cells), B battleship (4), F frigate (3), S submarine (3),\n"
            "  M minesweeper (2). They lie across or down; they may touch, not overlap.\n"
            "1. Place yours, as in PLACE carrier A1 down, or all at once: PLACE random.\n"
            "2. FIRE at a cell, as in FIRE B3. You learn if it is a miss or a hit, and\n"
            "   which ship it was once all its cells are hit. Then the enemy fires back.\n"
            "3. Whoever first sinks all five ships wins.\n"
            "Type NEW battleship to begin. For a real fight add opponent=hunter or\n"
            "opponent=expert; opponent=adaptive learns your habits, and OPPONENTS lists\n"
            "them all. HINT shows where to fire, and after a game REVIEW rates your shots.\n"
            "To play a friend, you both type NEW battleship room=ANYWORD.\n"
            "For other boards, fleets and turns, such as salvo, type HELP rules.\n",
    .usage = "  NEW battleship [opponent=NAME] [seed=N] [name=WHO]\n"
             "  NEW battleship room=NAME [name=WHO] [against=WHO] [wait=S]   two players\n"
             "  NEW battleship league=NAME [name=WHO] [wait=S]   see HELP leagues\n"
             "  NEW battleship config=sent [seed=N]        against the lines of CONFIG\n",
    .shorthand = "  b3 down         place the next ship from there: across, down, left or up\n"
                 "  frigate b3 up   place or move that ship\n"
                 "  random          place all the ships that are left\n"
                 "  hint            see where ships are likely; a win is then no high score\n",
    .to_compete = "opponent=hunter",
    .menu = menu,

    .presets = presets,
    .options =
        {
            {"rules", RULE_PRESET, .example = "rules=hasbro|salvo|russian|german",
             .meaning = "as they are played there"},
            {"size", RULE_SIZE, .example = "size=8 or size=12x8",
             .meaning = "columns and rows, from 5 to 26"},
            {"fleet", RULE_LENGTHS, FIELD(ship_count), MOST_SHIPS, .example = "fleet=4,3,3,2",
             .meaning = "up to 15 ships' lengths"},
            {"touch", RULE_WORD, FIELD(touch), .words = touch_words, .example = "touch=no|corners",
             .meaning = "ships may not touch, or only there"},
            {"turn", RULE_WORD, FIELD(turn), .words = turn_words, .example = "turn=again|salvo",
             .meaning = "a hit earns a shot; or each ship afloat has one"},
            {"salvo", RULE_NUMBER, FIELD(salvo), LARGEST_SALVO, .example = "salvo=N",
             .meaning = "that many shots a round"},
            {"tell", RULE_WORD, FIELD(tell), .words = tell_words, .example = "tell=ship|cells|hit",
             .meaning = "name each hit's ship, a wreck's cells, or nothing"},
        },
    .settle = settle,
    .check_rules = check_rules,

    .size = battleship_size,
    .stream = STREAM_OWN_FLEET,
    .start = battleship_start,
    .state = battleship_state,
    .check_fire = battleship_check_fire,
    .fire = battleship_fire,
    .score = score,
    .waiting_shots = battleship_waiting_shots,
    .may_fire = battleship_may_fire,
    .watch = battleship_watch,
    .has_opponents = true,
    .has_scripts = true,
    .save = save,
    .load = load,

    .write_new = battleship_write_new,
    .write_status = battleship_write_status,
    .write_round = battleship_write_round,
    .reveal = battleship_reveal,
    .history = battleship_history,
    .describe = battleship_describe,
    .draw = battleship_draw,
    .prompt = battleship_prompt,
    .expand = expand,
};
