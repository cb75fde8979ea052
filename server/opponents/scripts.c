/* Makes opponents from config files, and settles under which rules each can play. */
#include "server/opponents/opponents.h"

#include <stdlib.h>

struct opponent *opponent_from_playbook(const struct name *name, const struct playbook *book)
{
    struct block {
        struct opponent opponent;
        struct playbook book;
        uint16_t squares[];
    };
    size_t size = (size_t)book->script.shot_count * sizeof *book->script.shots;
    struct block *block = malloc(sizeof *block + size);
    if (!block)
        return NULL;
    block->opponent = (struct opponent){
        .references = 1, .kind = OPPONENT_SCRIPT, .name = *name, .book = &block->book};
    block->book = *book;
    block->book.script.shots = memcpy(block->squares, book->script.shots, size);
    return &block->opponent;
}

/* A stored game has its fleet in its record alone. */
struct opponent *opponent_for_rematch(const struct opponent *opponent, const struct record *record,
                                      struct spelling spelling)
{
    struct playbook book = *opponent->book;
    book.rules = (struct rule_options){record->rules, spelling};
    if (record->rules.kind == &battleship_kind)
        book.fleet = battleship_board(record, SECOND_SIDE)->fleet;
    return opponent_from_playbook(&opponent->name, &book);
}

/* ---- From the text of a file ---- */

static struct opponent *battleship_script(const struct name *name, const struct config *config)
{
    struct playbook book = {
        .rules = config->rules,
        .script = {config->shots.squares, config->shots.count, config->on_hit, config->then},
        .fleet = config->fleet,
        .style = config->style};
    return opponent_from_playbook(name, &book);
}

static struct opponent *robots_script(const struct name *name, const struct config *config)
{
    const struct robot_squares *robots = &config->robots, *jumps = &config->jumps;
    uint16_t squares[2 * MOST_ROBOTS];
    memcpy(squares, robots->squares, robots->count * sizeof *squares);
    memcpy(squares + robots->count, jumps->squares, jumps->count * sizeof *squares);
    /* A game is stored with its spelling, which must therefore say how many robots it has. */
    struct playbook book = {
        .rules = {config->rules.rules, rules_spelling(&config->rules.rules)},
        .script = {.shots = squares, .shot_count = robots->count + jumps->count}};
    return opponent_from_playbook(name, &book);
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

bool opponent_read_config(const struct name *name, struct text text, struct config *config,
                          struct refusal *why)
{
    struct complaint complaint = {name->text, why};
    return config_parse(text, config, &(struct config_listener){complain, &complaint, false});
}

struct opponent *opponent_parse(const struct name *name, struct text text, struct refusal *why)
{
    struct config config;
    if (!opponent_read_config(name, text, &config, why))
        return NULL;
    struct opponent *opponent = config.rules.rules.kind == &robots_kind
                                    ? robots_script(name, &config)
                                    : battleship_script(name, &config);
    if (!opponent)
        refusal_set(why, ERR_BUSY, SHORT_OF_MEMORY);
    return opponent;
}

/* ---- The rules of a game against it ---- */

static bool check_on_board(const struct playbook *book, const struct rules *rules, const char *what,
                           struct refusal *why)
{
    for (int i = 0; i < book->script.shot_count; i++) {
        int square = book->script.shots[i];
        if (!rules_have(rules, square_location(square)))
            return REFUSE(why, ERR_BAD_CONFIG, "its %s %s is off the board", what,
                          square_name(square).text);
    }
    return true;
}

static bool check_battleship_fits(const struct playbook *book, const struct rules *rules,
                                  struct refusal *why)
{
    const struct rules *own = &book->rules.rules;
    if (rules_place_alike(own, rules))
        return true;
    if (book->style)
        return check_on_board(book, rules, "shot at", why);
    return config_check_fit(own, &book->fleet, book->script.shots, book->script.shot_count, rules,
                            why);
}

/* The file says how many robots there are, so NEW need not. */
static bool fit_robots(const struct playbook *book, struct rule_options *rules, struct refusal *why)
{
    uint8_t robots = book->rules.rules.robots;
    if (rules->rules.robots != robots) {
        if (rule_options_have(rules, "robots"))
            return REFUSE(why, ERR_BAD_CONFIG,
                          "it has robots=%d; type NEW robots without that option", robots);
        rules->rules.robots = robots;
        rules->spelling = rules_spelling(&rules->rules);
    }
    return check_on_board(book, &rules->rules, "square", why);
}

bool opponent_agree_rules(const struct opponent *opponent, struct rule_options *rules,
                          struct refusal *why)
{
    const struct game_kind *game = opponent_game(opponent);
    const struct playbook *book = opponent->book;
    const char *name = opponent->name.text;
    if (game != rules->rules.kind)
        return REFUSE(why, ERR_BAD_CONFIG, "%s: it is for %s, not %s; type NEW %s %s=%s", name,
                      game->title, rules->rules.kind->title, game->name,
                      opponent_is_sent(opponent) ? "config" : "opponent", name);
    if (!book)
        return true;
    if (rules->spelling.keys == 0 && book->rules.spelling.keys != 0) {
        *rules = book->rules;
        return rules_check(&rules->rules, why);
    }
    struct refusal cause;
    if (game == &robots_kind ? fit_robots(book, rules, &cause)
                             : check_battleship_fits(book, &rules->rules, &cause))
        return true;
    return REFUSE(why, ERR_BAD_CONFIG, "%s: it does not fit these rules: %s%s", name,
                  cause.sentence, game == &battleship_kind ? ". opponent=hunter plays any" : "");
}
