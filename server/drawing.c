/* Draws a config file as two boards, and says what the computer does beyond them. */
#include "server/drawing.h"

#include <stdio.h>

enum { SCREEN_WIDTH = 80, GAP = 4 };

/* A board whose cells are letters or numbers. */
struct picture {
    const char *title;
    int cell_width;
    char cells[SQUARE_LIMIT][8]; /* empty for water */
};

static int width_of(const struct rules *rules, const struct picture *picture)
{
    return 1 + rules->columns * picture->cell_width;
}

/* The two lines above the first row have the title and the columns' numbers. */
enum { TITLE_LINE = -2, NUMBERS_LINE = -1 };

/* Returns how many columns it has printed. */
static int print_line(const struct rules *rules, const struct picture *picture, int row)
{
    if (row == TITLE_LINE)
        return printf("%s", picture->title);
    putchar(row == NUMBERS_LINE ? ' ' : 'A' + row);
    for (int column = 0; column < rules->columns; column++) {
        if (row == NUMBERS_LINE) {
            printf("%*d", picture->cell_width, column + 1);
        } else {
            const char *cell = picture->cells[square_at((struct location){row, column})];
            printf("%*s", picture->cell_width, cell[0] != '\0' ? cell : ".");
        }
    }
    return width_of(rules, picture);
}

/* `right` may be NULL. */
static void print_beside(const struct rules *rules, const struct picture *left,
                         const struct picture *right)
{
    putchar('\n');
    for (int row = TITLE_LINE; row < rules->rows; row++) {
        int printed = print_line(rules, left, row);
        if (right) {
            printf("%*s", width_of(rules, left) + GAP - printed, "");
            print_line(rules, right, row);
        }
        putchar('\n');
    }
}

/* Either picture may be NULL. They stand side by side if the screen has room. */
static void print_pictures(const struct rules *rules, const struct picture *one,
                           const struct picture *other)
{
    if (one && other && width_of(rules, one) + GAP + width_of(rules, other) <= SCREEN_WIDTH) {
        print_beside(rules, one, other);
    } else {
        if (one)
            print_beside(rules, one, NULL);
        if (other)
            print_beside(rules, other, NULL);
    }
    putchar('\n');
}

/* Gives each square its first place in the list, and returns how many different ones there are. */
static int number_squares(struct picture *picture, const uint16_t *squares, int count)
{
    int different = 0;
    for (int i = 0; i < count; i++) {
        char *cell = picture->cells[squares[i]];
        if (cell[0] == '\0') {
            snprintf(cell, sizeof picture->cells[0], "%u", (unsigned)(uint16_t)(i + 1));
            different++;
        }
    }
    return different;
}

static const char *plural(int count)
{
    return count == 1 ? "" : "s";
}

/* ---- Battleship ---- */

static void say_how_it_fires(const struct config *config, int different)
{
    int count = config->shots.count;
    if (count > 0)
        printf("Its list has %d shot%s.\n", count, plural(count));
    if (different < count)
        printf("It wastes %d of them on cells that it has fired at.\n", count - different);
    if (config->on_hit && count > 0)
        printf("After a hit it finishes the ship as %s does, and then goes on with its list.\n",
               config->on_hit->name);
    else if (config->on_hit && config->then)
        printf("After a hit it finishes the ship as %s does.\n", config->on_hit->name);
    if (different == rules_squares(&config->rules.rules))
        return;
    if (config->then)
        printf("%s fires as %s does.\n",
               count > 0 ? "When the list runs out, it" : "It searches and", config->then->name);
    else
        puts(count > 0 ? "When the list runs out, it stops firing." : "It never fires.");
}

static void draw_battleship(const struct config *config)
{
    const struct rules *rules = &config->rules.rules;
    struct picture fleet = {.title = "Its fleet", .cell_width = 3};
    struct picture shots = {.title = "Its shots, in order",
                            .cell_width = config->shots.count < 100 ? 3 : 4};
    for (int ship = 0; ship < rules->ship_count && !config->style; ship++) {
        for (int i = 0; i < rules->lengths[ship]; i++)
            fleet.cells[position_square(config->fleet.positions[ship], i)][0] =
                ship_letters(rules)[ship];
    }
    int different = number_squares(&shots, config->shots.squares, config->shots.count);
    print_pictures(rules, config->style ? NULL : &fleet, different > 0 ? &shots : NULL);
    if (config->style)
        printf("Each game's seed gives a fleet: %s.\n", config->style->summary);
    say_how_it_fires(config, different);
}

/* ---- Robot World ---- */

static void draw_robots(const struct config *config)
{
    struct picture robots = {.title = "Its robots", .cell_width = 3};
    struct picture jumps = {.title = "Their jumps", .cell_width = 3};
    int count = config->jumps.count;
    for (int i = 0; i < config->robots.count; i++)
        robots.cells[config->robots.squares[i]][0] = 'R';
    number_squares(&jumps, config->jumps.squares, count);
    print_pictures(&config->rules.rules, &robots, count > 0 ? &jumps : NULL);
    for (int i = 0; i < count; i++) {
        int square = config->jumps.squares[i];
        printf("Jump %d lands on %s%s.\n", i + 1, square_name(square).text,
               robots.cells[square][0] != '\0' ? ", where a robot starts" : "");
    }
    if (count < config->robots.count)
        puts(count > 0 ? "Any later jump is at random." : "Every jump is at random.");
}

void draw_config(const struct config *config)
{
    const struct rules *rules = &config->rules.rules;
    if (config->about[0] != '\0')
        puts(config->about);
    if (!rules_are_equal(rules, rules->kind->presets[0].rules))
        printf("It is for %s.\n", rules_title(rules).text);
    if (rules->kind == &robots_kind)
        draw_robots(config);
    else
        draw_battleship(config);
}
