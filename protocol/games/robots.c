/* Robot World: first its rules, then how it is stored, its replies, and its pictures. */
#include "protocol/games/robots.h"

#include <inttypes.h>

const struct rules classic_robot_rules = {&robots_kind, .rows = 5, .columns = 5, .robots = 5};

const char *const outcome_words[ROBOT_OUTCOME_COUNT] = {
    [ROBOT_NO_SHOT] = "",          [ROBOT_MISS] = "miss",
    [ROBOT_JUMPED] = "jumped",     [ROBOT_TERMINATED] = "terminated",
    [ROBOT_COLLIDED] = "collided",
};

/* ---- The rules ---- */

static struct location location_of(const struct rules *rules, int index)
{
    return square_location(rules_square_numbered(rules, index));
}

static struct location pick(const struct rules *rules, struct rng *rng)
{
    return location_of(rules, rng_below(rng, rules_squares(rules)));
}

static struct location pick_other_than(const struct rules *rules, struct location here,
                                       struct rng *rng)
{
    int index = rng_below(rng, rules_squares(rules) - 1);
    return location_of(rules, index < rules_index_of(rules, square_at(here)) ? index : index + 1);
}

/* Finds the active robot at `location` among the first `count`, or returns NULL. */
static struct robot *match(struct robot robots[], int count, struct location location)
{
    for (struct robot *robot = robots; robot < robots + count; robot++) {
        if (!robot->terminated && robot->location.row == location.row &&
            robot->location.column == location.column)
            return robot;
    }
    return NULL;
}

static void unprotect(struct robot *robot)
{
    robot->protected = false;
}

static void terminate(struct robot *robot)
{
    unprotect(robot);
    robot->terminated = true;
}

void robots_deploy(const struct rules *rules, struct robot robots[], struct rng *rng)
{
    for (int deployed = 0; deployed < rules->robots;) {
        struct location location = pick(rules, rng);
        if (!match(robots, deployed, location))
            robots[deployed++] = (struct robot){.location = location, .protected = true};
    }
}

int robots_operational(const struct rules *rules, const struct robot robots[])
{
    int count = 0;
    for (int i = 0; i < rules->robots; i++)
        count += !robots[i].terminated;
    return count;
}

static struct location pick_landing(const struct rules *rules, struct location here, int planned,
                                    struct rng *rng)
{
    if (planned == NO_SQUARE || planned == square_at(here))
        return pick_other_than(rules, here, rng);
    return square_location(planned);
}

enum robot_outcome robots_fire(const struct rules *rules, struct robot robots[],
                               struct location target, int planned, struct rng *rng)
{
    struct robot *robot = match(robots, rules->robots, target);
    if (!robot)
        return ROBOT_MISS;
    if (!robot->protected) {
        terminate(robot);
        return ROBOT_TERMINATED;
    }
    unprotect(robot);
    struct location landing = pick_landing(rules, robot->location, planned, rng);
    struct robot *occupant = match(robots, rules->robots, landing);
    robot->location = landing;
    if (!occupant)
        return ROBOT_JUMPED;
    terminate(robot);
    terminate(occupant);
    return ROBOT_COLLIDED;
}

/* ---- A game's state ---- */

struct world {
    uint8_t last;    /* This is an enum robot_outcome. */
    uint8_t jumps;   /* How many have been made. Only a script needs to know. */
    int16_t planned; /* Where a script wants the next jump to end, or NO_SQUARE. */
    struct robot robots[];
};

static struct world *world_of(const struct record *record)
{
    return record->state;
}

static int active_in(const struct record *record)
{
    return robots_operational(&record->rules, world_of(record)->robots);
}

static bool check_rules(const struct rules *rules, struct refusal *why)
{
    return rules->robots <= rules_squares(rules) ||
           REFUSE(why, ERR_BAD_RULES, "%d robots do not fit on %d squares", rules->robots,
                  rules_squares(rules));
}

static struct game_size size(const struct rules *rules)
{
    size_t state = sizeof(struct world) + rules->robots * sizeof(struct robot);
    return (struct game_size){.state = (uint16_t)state, .moves = MOVES_KEPT, .round = 1};
}

static void start(struct record *record)
{
    robots_deploy(&record->rules, world_of(record)->robots, &record->streams[FIRST_SIDE]);
    world_of(record)->planned = NO_SQUARE;
}

static enum game_state state(const struct record *record, int side)
{
    (void)side;
    return active_in(record) == 0 ? STATE_WON : STATE_PLAYING;
}

static bool check_fire(const struct record *record, int side, const struct targets *targets,
                       int *squares, struct refusal *why)
{
    const struct rules *rules = &record->rules;
    (void)side;
    return aim_at(rules, targets->cells[0], squares, why) ||
           REFUSE(why, ERR_OFF_BOARD,
                  "that cell is off the field; rows go from A to %c (or 1 to %d), and columns "
                  "from 1 to %d",
                  'A' + rules->rows - 1, rules->rows, rules->columns);
}

static bool fire(struct record *record, int side, int square)
{
    struct world *world = world_of(record);
    enum robot_outcome outcome = robots_fire(&record->rules, world->robots, square_location(square),
                                             world->planned, &record->streams[side]);
    world->last = (uint8_t)outcome;
    if (outcome == ROBOT_JUMPED || outcome == ROBOT_COLLIDED)
        world->jumps++;
    record_add_move(record, move_of(square, side, true, (int)outcome));
    record->rounds++;
    return active_in(record) == 0;
}

/* ---- What a script decides ---- */

static bool is_scripted(const struct record *record)
{
    return record->rival == RIVAL_COMPUTER;
}

void robots_station(struct record *record, const uint16_t *squares)
{
    for (int i = 0; i < record->rules.robots; i++)
        world_of(record)->robots[i].location = square_location(squares[i]);
}

void robots_plan_jump(struct record *record, int square)
{
    world_of(record)->planned = (int16_t)square;
}

int robots_jumps_made(const struct record *record)
{
    return world_of(record)->jumps;
}

/* ---- Storing it ----
 *
 * A long game has lost its early moves, so it cannot be played again from its seed. Its snapshot
 * has each robot and then the last outcome, as in "B2+,A5,-,-,- jumped". A '+' marks a protected
 * robot, and a '-' stands for a terminated one. A scripted game adds how many jumps were made, and
 * where the next is to end, as in "jumped,1,C4". */

static void save(const struct record *record, struct stored_form *form)
{
    const struct world *world = world_of(record);
    for (int i = 0; i < record->rules.robots; i++) {
        const struct robot *robot = &world->robots[i];
        buffer_add(&form->snapshot, i > 0 ? "," : "");
        buffer_add(&form->snapshot, robot->terminated ? "-" : cell_name(robot->location).text);
        buffer_add(&form->snapshot, robot->protected ? "+" : "");
    }
    buffer_add(&form->snapshot, " ");
    buffer_add(&form->snapshot, outcome_words[world->last]);
    if (!is_scripted(record))
        return;
    buffer_add(&form->snapshot, ",");
    buffer_add_number(&form->snapshot, world->jumps);
    buffer_add(&form->snapshot, ",");
    buffer_add(&form->snapshot,
               world->planned == NO_SQUARE ? "-" : square_name(world->planned).text);
}

static bool read_plan(struct record *record, struct text text)
{
    uint64_t jumps = 0;
    struct location planned;
    if (!text_to_number(text_take_until(&text, ','), &jumps) || jumps > record->rules.robots)
        return false;
    world_of(record)->jumps = (uint8_t)jumps;
    if (!cell_parse_alone(text, &planned) || !rules_have(&record->rules, planned))
        return text_is(text, "-");
    robots_plan_jump(record, square_at(planned));
    return true;
}

static bool read_snapshot(struct record *record, struct text text)
{
    struct world *world = world_of(record);
    for (int i = 0; i < record->rules.robots; i++) {
        struct robot *robot = &world->robots[i];
        if (i > 0 && !text_take(&text, ','))
            return false;
        *robot = (struct robot){.terminated = text_take(&text, '-')};
        if (robot->terminated)
            continue;
        if (!cell_take(&text, &robot->location) || !rules_have(&record->rules, robot->location))
            return false;
        robot->protected = text_take(&text, '+');
    }
    struct text last = text_trim(text_take_until(&text, ','));
    world->last = (uint8_t)word_find(last, outcome_words, ROBOT_OUTCOME_COUNT);
    return world->last != ROBOT_OUTCOME_COUNT &&
           (is_scripted(record) ? read_plan(record, text) : text.length == 0);
}

static bool load(struct record *record, const struct stored_form *form, const struct move *moves,
                 int count)
{
    for (int i = 0; i < count; i++) {
        int outcome = move_outcome(moves[i]);
        if (!rules_have(&record->rules, square_location(move_square(moves[i]))) ||
            outcome == ROBOT_NO_SHOT || outcome >= ROBOT_OUTCOME_COUNT)
            return false;
        record_add_move(record, moves[i]);
    }
    record->rounds = record->rounds_lost + (uint64_t)count;
    return read_snapshot(record, buffer_text(&form->snapshot));
}

/* ---- Pictures and sentences ---- */

/* A square that was fired at is known to be empty only until the next jump, which may end there. */
static void mark_shots(struct grid *field, const struct record *record)
{
    bool is_stale = false;
    for (int i = record->move_count - 1; i >= 0; i--) {
        char *mark = &field->marks[move_square(record->moves[i])];
        if (*mark == '.')
            *mark = is_stale ? '?' : move_outcome(record->moves[i]) == ROBOT_MISS ? 'o' : 'x';
        if (field->marked == NO_SQUARE)
            field->marked = move_square(record->moves[i]);
        is_stale |= move_outcome(record->moves[i]) == ROBOT_JUMPED;
    }
}

static enum style style_of(char mark)
{
    return mark == '?' ? STYLE_POSSIBLE : mark == 'r' ? STYLE_SHIP : grid_style(mark);
}

/* The usual field has room to show that a row can be named by its number too. */
static void draw_small_field(struct reply *reply, const struct grid *field)
{
    reply_say(reply, "         %s", grid_numbers(field, false).text);
    for (int row = 0; row < field->rows; row++) {
        struct grid_line line = grid_row(reply, field, row, style_of);
        reply_say(reply, "    %c or %d%.*s", 'A' + row, row + 1,
                  (int)text_trim(text_of(line.text)).length - 1, line.text + 1);
    }
}

static void draw_field(struct reply *reply, const struct record *record, bool shows_robots)
{
    struct grid field;
    grid_start(&field, &record->rules);
    mark_shots(&field, record);
    for (int i = 0; shows_robots && i < record->rules.robots; i++) {
        const struct robot *robot = &world_of(record)->robots[i];
        if (!robot->terminated)
            field.marks[square_at(robot->location)] = robot->protected ? 'R' : 'r';
    }
    if (field.rows < 10 && field.columns < 10)
        draw_small_field(reply, &field);
    else
        grid_draw(reply, &field, style_of);
    if (record->move_count > 0)
        reply_say(reply, "  o miss   x hit   ? tried, but a robot may have jumped there since");
}

static void say_what_next(struct reply *reply, const struct record *record)
{
    int active = active_in(record);
    switch (record_state(record, FIRST_SIDE)) {
    case STATE_WON:
        reply_say_in(reply, STYLE_GOOD,
                     "You won! No robot is active. Your score: %" PRIu64 " shot%s%s.",
                     record->rounds, record->rounds == 1 ? "" : "s",
                     rules_are_equal(&record->rules, &classic_robot_rules) && !is_scripted(record)
                         ? " (par is 36)"
                         : "");
        if (!reply->play)
            reply_say(reply, "Type AGAIN to play again, NEW battleship, or QUIT.");
        break;
    case STATE_LOST:
        reply_say(reply, "You resigned. Type REVEAL to see the robots, or AGAIN.");
        break;
    default:
        reply_say(reply, "%d robot%s still active.%s", active, active == 1 ? " is" : "s are",
                  reply->play ? "" : " Type FIRE and a square, such as FIRE B3.");
    }
}

static void say_rules(struct reply *reply, const struct rules *rules)
{
    reply_say(reply, "The field has rows A to %c, and columns 1 to %d.", 'A' + rules->rows - 1,
              rules->columns);
    reply_say(reply, "It hides %d robot%s. A first hit makes one jump, and a second terminates it.",
              rules->robots, rules->robots == 1 ? "" : "s");
}

static void welcome(const struct view *view)
{
    if (view->spelling.keys == 0) {
        reply_say_lines(
            view->reply,
            "Robot World. Five robots hide on this field. The first hit makes one jump\n"
            "to another square, and the second terminates it. Fewer shots is better.\n");
        return;
    }
    reply_say(view->reply, "Robot World. Fewer shots is better.");
    say_rules(view->reply, &view->record->rules);
}

static struct cell_name last_cell(const struct record *record)
{
    return square_name(move_square(record->moves[record->move_count - 1]));
}

static void tell_shot(struct reply *reply, const struct record *record)
{
    static const char *const sentences[] = {
        [ROBOT_MISS] = "a miss.",
        [ROBOT_JUMPED] = "a hit! The robot lost its protection and jumped away.",
        [ROBOT_TERMINATED] = "a hit! The robot is terminated.",
        [ROBOT_COLLIDED] = "a hit! The robot jumped onto another: both are terminated.",
    };
    enum robot_outcome last = world_of(record)->last;
    reply_say_in(reply, last == ROBOT_MISS ? STYLE_PLAIN : STYLE_GOOD, "Shot %" PRIu64 " at %s: %s",
                 record->rounds, last_cell(record).text, sentences[last]);
}

static void draw_revealed(struct reply *reply, const struct record *record)
{
    draw_field(reply, record, true);
    reply_say(reply, "R is a protected robot, and r an unprotected one.");
    if (!record_is_over(record))
        say_what_next(reply, record);
    else if (!reply->play)
        reply_say(reply, "Type AGAIN to play again.");
}

static void draw(const struct view *view, enum occasion occasion)
{
    if (occasion == DRAW_RESIGNED) {
        draw_revealed(view->reply, view->record);
        reply_say_in(view->reply, STYLE_BAD, "You resigned.");
        return;
    }
    if (occasion == DRAW_NEW)
        welcome(view);
    draw_field(view->reply, view->record, false);
    if (occasion == DRAW_ROUND)
        tell_shot(view->reply, view->record);
    say_what_next(view->reply, view->record);
}

static void draw_history(struct reply *reply, const struct record *record)
{
    static const char *const results[] = {
        [ROBOT_MISS] = "miss",
        [ROBOT_JUMPED] = "hit: it jumped",
        [ROBOT_TERMINATED] = "hit: terminated",
        [ROBOT_COLLIDED] = "hit: two collided",
    };
    int width = record->rules.columns < 10 ? 2 : 3;
    reply_say(reply, "  Round  %-*s  Result", width, "At");
    for (size_t i = 0; i < record->move_count; i++)
        reply_say(reply, "  %5" PRIu64 "  %-*s  %s", record->rounds_lost + i + 1, width,
                  square_name(move_square(record->moves[i])).text,
                  results[move_outcome(record->moves[i])]);
}

/* The example is the square after the last shot, so that a player who copies it sweeps the field.
 */
static void prompt(const struct view *view)
{
    const struct record *record = view->record;
    const struct rules *rules = &record->rules;
    int last = record->move_count > 0
                   ? rules_index_of(rules, move_square(record->moves[record->move_count - 1]))
                   : -1;
    reply_prompt(view->reply, "Your shot (such as %s; or help)",
                 square_name(rules_square_numbered(rules, (last + 1) % rules_squares(rules))).text);
}

/* ---- Replies ---- */

static void write_active(const struct view *view)
{
    reply_number(view->reply, "active", (uint64_t)active_in(view->record));
}

static void write_opponent(const struct view *view)
{
    if (is_scripted(view->record))
        reply_text(view->reply, "opponent", view->opponent);
}

static void write_new(const struct view *view)
{
    write_active(view);
    write_opponent(view);
}

static void write_status(const struct view *view)
{
    reply_number(view->reply, "shots", view->record->rounds);
    write_active(view);
    reply_text(view->reply, "last", outcome_words[world_of(view->record)->last]);
    write_opponent(view);
}

static void write_round(const struct view *view)
{
    reply_ok(view->reply, outcome_words[world_of(view->record)->last]);
    reply_text(view->reply, "cell", last_cell(view->record).text);
    write_state(view);
    reply_number(view->reply, "shots", view->record->rounds);
    write_active(view);
}

static void reveal(const struct view *view)
{
    struct reply *reply = view->reply;
    draw_revealed(reply, view->record);
    for (int i = 0; i < view->record->rules.robots; i++) {
        const struct robot *robot = &world_of(view->record)->robots[i];
        reply_row(reply);
        reply_number(reply, "robot", (uint64_t)i + 1);
        reply_text(reply, "cell", robot->terminated ? "" : cell_name(robot->location).text);
        reply_text(reply, "protected", robot->protected ? "yes" : "no");
        reply_text(reply, "terminated", robot->terminated ? "yes" : "no");
        reply_end(reply);
    }
}

static uint64_t history(const struct view *view)
{
    struct reply *reply = view->reply;
    const struct record *record = view->record;
    for (size_t i = 0; i < record->move_count; i++) {
        reply_row(reply);
        reply_number(reply, "round", record->rounds_lost + i + 1);
        reply_text(reply, "cell", square_name(move_square(record->moves[i])).text);
        reply_text(reply, "result", outcome_words[move_outcome(record->moves[i])]);
        reply_end(reply);
    }
    if (reply->human && record->move_count > 0)
        draw_history(reply, record);
    return record->move_count;
}

static void describe(struct reply *reply, const struct rules *rules)
{
    for (uint64_t robot = 1; robot <= rules->robots; robot++) {
        reply_row(reply);
        reply_number(reply, "robot", robot);
        reply_end(reply);
    }
    say_rules(reply, rules);
}

const struct game_kind robots_kind = {
    .name = "robots",
    .title = "Robot World",
    .summary = "shoot five hidden robots, which jump when they are first hit.",
    .help = "Robot World: five robots hide on five squares of a 5x5 field.\n"
            "FIRE at one square at a time, such as FIRE B3 or FIRE 2,3.\n"
            "  Each robot starts protected. A hit strips that, and it jumps to any other\n"
            "  square, even one that you have tried. A second hit terminates it.\n"
            "  If it lands on another robot, both are terminated.\n"
            "You win when none is left. Every shot counts, and fewer is better: sweeping\n"
            "the field again and again takes 36 on average, which is par.\n"
            "Type NEW robots to begin; add size=8 robots=12 for another field.\n",
    .usage = "  NEW robots [seed=N] [name=WHO] [opponent=NAME|config=sent]\n",
    .menu = (const struct menu_item[]){{"Robot World", "five hidden robots that jump when hit", ""},
                                       {0}},

    .presets = (const struct preset[]){{"classic", &classic_robot_rules}, {0}},
    .options =
        {
            {"size", RULE_SIZE, .example = "size=8 or size=12x8",
             .meaning = "columns and rows, from 5 to 26"},
            {"robots", RULE_NUMBER, offsetof(struct rules, robots), MOST_ROBOTS,
             .example = "robots=12", .meaning = "up to 50 robots"},
        },
    .check_rules = check_rules,

    .size = size,
    .stream = STREAM_ROBOTS,
    .start = start,
    .state = state,
    .check_fire = check_fire,
    .fire = fire,
    .has_scripts = true,
    .save = save,
    .load = load,

    .write_new = write_new,
    .write_status = write_status,
    .write_round = write_round,
    .reveal = reveal,
    .history = history,
    .describe = describe,
    .draw = draw,
    .prompt = prompt,
};
