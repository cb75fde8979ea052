/* The scripts of checks. A script is items with "; " between them:
 *
 *     FIRE B3            a command, whose reply the referee judges
 *     PING => OK pong    a command that the referee does not know, and the reply that it must get
 *     +STATUS            a command that is sent together with the next
 *     ~STA               bytes that are sent by themselves, with no LF added
 *     @b                 the following items use this connection; the first is a
 *     !eof               one of the moves in the table below
 *
 * {id2} is the id of the script's second NEW. trial.c has the other names in braces. */
#include "clients/conform/internal.h"

/* ---- Moves that depend on the game ---- */

/* Returns NULL once the game or the trial is over. */
static const struct refereed_game *running_game(const struct trial *trial)
{
    const struct refereed_game *game = core_referee_held(&trial->referee, trial->link);
    return trial_goes_on(trial) && game && !game->end ? game : NULL;
}

/* Fires at the first square of the set, if there is one. */
static void fire_into(struct trial *trial, uint32_t squares)
{
    if (squares != 0)
        trial_say(trial, STEP_ASK, "FIRE %s\n", field_cell_name(__builtin_ctz(squares)).text);
}

/* This ends, as only five jumps can make a square doubtful again. Any words are a command to send
 * after each shot. */
static void sweep(struct trial *trial, struct text how)
{
    for (const struct refereed_game *game; (game = running_game(trial));) {
        uint32_t squares =
            game->field.may_be_protected ? game->field.may_be_protected : game->field.may_be_bare;
        if (squares == 0)
            trial_end(trial, TEST_FAILED, "a robot is active, but every square is empty");
        fire_into(trial, squares);
        if (how.length > 0)
            trial_say(trial, STEP_ASK, "%.*s\n", (int)how.length, how.start);
    }
}

/* Starts a game, and fires at the first square of each set. */
static void replay_shots(struct trial *trial, int seed, const uint32_t *shots, int count)
{
    trial_say(trial, trial_batch(trial), "NEW robots seed=%d\n", seed);
    for (int i = 0; i < count; i++)
        trial_say(trial, trial_batch(trial), "FIRE %s\n",
                  field_cell_name(__builtin_ctz(shots[i])).text);
    trial_say(trial, STEP_AWAIT, "%s", "");
}

/* Plays each game again after every shot, and resigns it there, so that REVEAL shows what that one
 * shot did. `how` says what to aim at, if there is such a square: "bare", "protected" or "empty".
 */
static void study(struct trial *trial, struct text how)
{
    enum { MOST_SHOTS = 2 * ROBOTS };
    struct text aim = text_take_word(&how);
    uint64_t games = 1;
    text_to_number(how, &games);
    for (int seed = 1; seed <= (int)games; seed++) {
        uint32_t shots[MOST_SHOTS];
        for (int count = 0; count <= MOST_SHOTS && trial_goes_on(trial); count++) {
            replay_shots(trial, seed, shots, count);
            if (running_game(trial))
                trial_say(trial, trial_batch(trial), "RESIGN\n");
            trial_say(trial, STEP_ASK, "REVEAL\n");
            const struct refereed_game *game = core_referee_held(&trial->referee, trial->link);
            if (!trial_goes_on(trial) || game->field.active == 0 || count == MOST_SHOTS)
                break;
            uint32_t robots = game->field.surely_bare | game->field.surely_protected;
            uint32_t wanted = text_is(aim, "bare")    ? game->field.surely_bare
                              : text_is(aim, "empty") ? ~robots
                                                      : game->field.surely_protected;
            shots[count] = wanted ? wanted : robots;
        }
    }
}

/* Sends a shot at each of the first `most` squares of the set, `times` times. */
static void volley(struct trial *trial, uint32_t squares, int most, int times)
{
    for (; squares != 0 && most > 0; squares &= squares - 1, most--)
        for (int i = 0; i < times; i++)
            trial_say(trial, trial_batch(trial), "FIRE %s\n",
                      field_cell_name(__builtin_ctz(squares)).text);
}

/* Starts a game, fires at the first `most` of the squares, and gives the field after that. */
static struct field field_after(struct trial *trial, int seed, uint32_t squares, int most)
{
    trial_say(trial, trial_batch(trial), "NEW robots seed=%d\n", seed);
    volley(trial, squares, most, 1);
    trial_say(trial, trial_batch(trial), "RESIGN\n");
    trial_say(trial, STEP_ASK, "REVEAL\n");
    return trial_goes_on(trial) ? core_referee_held(&trial->referee, trial->link)->field
                                : (struct field){0};
}

/* These are enough jumps to catch a robot that stays on its square once in 25 times. */
static void hit_each_twice(struct trial *trial)
{
    for (int seed = 1; seed <= 40 && trial_goes_on(trial); seed++) {
        uint32_t start = field_after(trial, seed, 0, 0).surely_protected;
        trial_say(trial, trial_batch(trial), "NEW robots seed=%d\n", seed);
        volley(trial, start, ROBOTS, 2);
    }
}

/* Leaves two protected robots for last, in game after game, until they happen to collide. */
static void win_by_collision(struct trial *trial)
{
    for (int seed = 1; seed <= 200 && trial_goes_on(trial); seed++) {
        uint32_t start = field_after(trial, seed, 0, 0).surely_protected;
        struct field later = field_after(trial, seed, start, ROBOTS - 2);
        trial_say(trial, trial_batch(trial), "NEW robots seed=%d\n", seed);
        volley(trial, start, ROBOTS - 2, 1);
        volley(trial, later.surely_bare, ROBOTS, 1);
        volley(trial, later.surely_protected, ROBOTS, 1);
        trial_say(trial, STEP_AWAIT, "%s", "");
        const struct refereed_game *game = core_referee_held(&trial->referee, trial->link);
        if (trial_goes_on(trial) && game->end && strcmp(game->field.last, "collided") == 0)
            return;
    }
}

/* The last protected robot can collide only with a bare one. That ends over 8 games in 100, so a
 * right server gets through 200 without it less than once in 10^7 runs. */
static void land_on_bare(struct trial *trial)
{
    for (int seed = 1; seed <= 200 && trial_goes_on(trial); seed++) {
        uint32_t start = field_after(trial, seed, 0, 0).surely_protected;
        struct field end = field_after(trial, seed, start, ROBOTS);
        if (!trial_goes_on(trial) || strcmp(end.last, "collided") == 0)
            return;
    }
    trial->is_statistical |= trial_goes_on(trial);
    trial_end(trial, TEST_FAILED, "in 200 games, the last robot to jump never landed on another");
}

/* Fires at the cells of the enemy's ships, in the order of the letters, where '.' is water. A
 * number after the letters is the most shots to fire. The fleet must be known. */
static void fire_at_ships(struct trial *trial, struct text how, bool with_status)
{
    struct text letters = text_take_word(&how);
    uint64_t left = SEA_CELLS;
    if (how.length > 0)
        text_to_number(how, &left);
    for (size_t i = 0; i < letters.length; i++) {
        for (int cell = 0; cell < SEA_CELLS && left > 0 && running_game(trial); cell++) {
            const struct waters *enemy = &running_game(trial)->sea.enemy.fleet;
            if (enemy->shot[cell] ||
                (enemy->ship[cell] ? enemy->ship[cell] : '.') != letters.start[i])
                continue;
            trial_say(trial, STEP_ASK, "FIRE %s\n", sea_cell_name(cell).text);
            if (with_status)
                trial_say(trial, STEP_ASK, "STATUS\n");
            left--;
        }
    }
}

static void shell(struct trial *trial, struct text how)
{
    fire_at_ships(trial, how, false);
}

static void shell_and_look(struct trial *trial, struct text how)
{
    fire_at_ships(trial, how, true);
}

/* Fires again at the cell of the latest round: ours or, with "enemy", the enemy's. */
static void fire_again(struct trial *trial, struct text whose)
{
    const struct refereed_game *game = core_referee_held(&trial->referee, trial->link);
    if (!trial_goes_on(trial) || !game || game->sea.shots == 0)
        return;
    int cell = text_is(whose, "enemy") ? game->sea.last_enemy.cell
                                       : game->sea.told[game->sea.shots - 1].cell;
    if (cell >= 0)
        trial_say(trial, STEP_ASK, "FIRE %s\n", sea_cell_name(cell).text);
}

/* ---- Moves that only save writing ---- */

/* "1024 STATUS" sends that command with a comment that makes it so long. A CR at its end is moved
 * to the end of the line, and a '~' there leaves the line unfinished. */
static void send_padded(struct trial *trial, struct text how)
{
    uint64_t size = 0;
    text_to_number(text_take_word(&how), &size);
    char last = how.length > 0 ? how.start[how.length - 1] : '\0';
    how.length -= last == '\r' || last == '~';
    struct step step = {.kind = last == '~' ? STEP_PIECE : STEP_ASK};
    buffer_append(&step.bytes, how.start, how.length);
    buffer_add(&step.bytes, " #");
    while (step.bytes.length < size && !step.bytes.failed)
        buffer_add(&step.bytes, "x");
    buffer_add(&step.bytes, last == '~' ? "" : last == '\r' ? "\r\n" : "\n");
    trial_take_next(trial, &step);
}

/* The file starts with 20 KB of comments. */
static void write_long_config(struct trial *trial, struct text rest)
{
    struct step step = {.kind = STEP_CONFIG};
    for (int i = 0; i < 300; i++)
        buffer_printf(&step.bytes, "# %064d\n", i);
    buffer_append(&step.bytes, rest.start, rest.length);
    trial_take_next(trial, &step);
}

static void send_bytewise(struct trial *trial, struct text line)
{
    for (size_t i = 0; i < line.length; i++)
        trial_say(trial, STEP_PIECE, "%c", line.start[i]);
    trial_say(trial, STEP_ASK, "\n");
}

static void send_nul(struct trial *trial, struct text unused)
{
    (void)unused;
    struct step step = {.kind = STEP_ASK, .pattern = text_of("ERR * ...")};
    buffer_append(&step.bytes, "zz\0zz\n", 6);
    trial_take_next(trial, &step);
}

static void play_item(struct trial *trial, struct text item);

/* "20 STATUS" is that item twenty times. */
static void repeat(struct trial *trial, struct text how)
{
    uint64_t count = 0;
    text_to_number(text_take_word(&how), &count);
    for (; count > 0; count--)
        play_item(trial, how);
}

/* The item is left out after LOGIN, which is beyond the core and may give it another meaning. */
static void as_guest(struct trial *trial, struct text item)
{
    if (trial->subject->credentials.key[0] == '\0')
        play_item(trial, item);
}

static const struct {
    const char *name;
    void (*with_words)(struct trial *trial, struct text how);
    void (*alone)(struct trial *trial);
    enum step_kind kind; /* if there is neither */
} moves[] = {
    {"await", .kind = STEP_AWAIT},
    {"eof", .kind = STEP_EOF},
    {"drop", .kind = STEP_DROP},
    {"reset", .kind = STEP_RESET},
    {"config", .kind = STEP_CONFIG},
    {"no-config", .kind = STEP_NO_CONFIG},
    {"long-config", .with_words = write_long_config},
    {"sweep", .with_words = sweep},
    {"study", .with_words = study},
    {"shell", .with_words = shell},
    {"shell-and-look", .with_words = shell_and_look},
    {"again", .with_words = fire_again},
    {"pad", .with_words = send_padded},
    {"bytewise", .with_words = send_bytewise},
    {"nul", .with_words = send_nul},
    {"times", .with_words = repeat},
    {"as-guest", .with_words = as_guest},
    {"hit-each-twice", .alone = hit_each_twice},
    {"win-by-collision", .alone = win_by_collision},
    {"land-on-bare", .alone = land_on_bare},
    {"count-starts", .alone = chance_of_starts},
    {"count-jumps", .alone = chance_of_jumps},
    {"count-jumps-after-misses", .alone = chance_after_misses},
    {"count-collisions", .alone = chance_of_collisions},
    {"count-seeds", .alone = chance_of_drawn_seeds},
    {"count-new-fleets", .alone = chance_of_new_fleets},
    {"count-fleets", .alone = chance_of_fleets},
};

static void play_move(struct trial *trial, struct text item)
{
    struct text name = text_take_until(&item, ' ');
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        if (!text_is(name, moves[i].name))
            continue;
        if (moves[i].with_words)
            moves[i].with_words(trial, item);
        else if (moves[i].alone)
            moves[i].alone(trial);
        else
            trial_say(trial, moves[i].kind, "%.*s", (int)item.length, item.start);
        return;
    }
    trial_end(trial, TEST_ERRED, "the check has an unknown move");
}

/* Consumes up to and including `separator`, and returns what came before it. */
static struct text take_before(struct text *rest, const char *separator)
{
    const char *found = memmem(rest->start, rest->length, separator, strlen(separator));
    struct text before = {rest->start, found ? (size_t)(found - rest->start) : rest->length};
    text_skip(rest, before.length + (found ? strlen(separator) : 0));
    return before;
}

static void play_item(struct trial *trial, struct text item)
{
    if (text_take(&item, '@'))
        trial->link = text_peek(item) - 'a';
    else if (text_take(&item, '!'))
        play_move(trial, item);
    else {
        struct step step = {.kind = text_take(&item, '+')   ? STEP_HOLD
                                    : text_take(&item, '~') ? STEP_PIECE
                                                            : STEP_ASK};
        struct text line = take_before(&item, " => ");
        step.pattern = item;
        buffer_append(&step.bytes, line.start, line.length);
        buffer_add(&step.bytes, step.kind == STEP_PIECE ? "" : "\n");
        trial_take_next(trial, &step);
    }
}

void script_play(struct trial *trial, const char *script)
{
    trial->referee.minds_ids = strstr(script, "RESUME") != NULL;
    for (struct text rest = text_of(script); rest.length > 0 && trial_goes_on(trial);)
        play_item(trial, take_before(&rest, "; "));
}
