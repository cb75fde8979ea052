/* What can be known of a field of robots from the shots so far, and from REVEAL. */
#include "clients/conform/judging.h"

enum { ALL_SQUARES = (1U << SQUARES) - 1 };

static const char *const words[] = {"miss", "jumped", "collided", "terminated"};

struct field field_start(void)
{
    return (struct field){.may_be_protected = ALL_SQUARES,
                          .fewest_protected = ROBOTS,
                          .most_protected = ROBOTS,
                          .active = ROBOTS,
                          .last = "-"};
}

struct cell_name field_cell_name(int square)
{
    return cell_name((struct location){square / FIELD_SIDE, square % FIELD_SIDE});
}

static bool is_possible(const struct field *field, uint32_t here, struct text word)
{
    bool may_jump = (field->may_be_protected & here) && field->most_protected > 0;
    if (text_is(word, "miss"))
        return !((field->surely_protected | field->surely_bare) & here) &&
               __builtin_popcount(field->may_be_protected & ~here) >= field->fewest_protected &&
               __builtin_popcount((field->may_be_protected | field->may_be_bare) & ~here) >=
                   field->active;
    if (text_is(word, "terminated"))
        return (field->may_be_bare & here) && field->active > field->fewest_protected;
    return may_jump &&
           (text_is(word, "jumped") || (text_is(word, "collided") && field->active > 1));
}

bool field_shoot(struct field *field, int square, struct text word)
{
    uint32_t here = 1U << (unsigned)square;
    if (!is_possible(field, here, word))
        return false;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_is(word, words[i]))
            field->last = words[i];
    if (text_is(word, "jumped")) {
        field->fewest_protected--;
        field->most_protected--;
        field->may_be_bare = ALL_SQUARES & ~field->surely_protected;
    } else if (text_is(word, "collided")) {
        /* Any of the others may be the one that it landed on. */
        field->active -= 2;
        field->fewest_protected -= 2;
        field->most_protected--;
        field->surely_protected = field->surely_bare = 0;
    } else if (text_is(word, "terminated"))
        field->active--;
    if (field->fewest_protected < 0)
        field->fewest_protected = 0;
    if (field->most_protected > field->active)
        field->most_protected = field->active;
    field->may_be_protected &= ~here;
    field->may_be_bare &= ~here;
    field->surely_protected &= ~here;
    field->surely_bare &= ~here;
    return true;
}

void field_want_possible(const struct field *field, int square, struct exchange *exchange)
{
    const char *before = "OK ";
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (!is_possible(field, 1U << (unsigned)square, text_of(words[i])))
            continue;
        exchange_want(exchange, "%s%s", before, words[i]);
        before = "|";
    }
    exchange_want(exchange, "%s cell=%s ...\n", before[0] == '|' ? "" : "OK *",
                  field_cell_name(square).text);
}

/* Returns the robot's square as a set, which is empty if it is terminated. */
static uint32_t read_robot(struct text row, int number, struct exchange *exchange)
{
    struct location at;
    exchange_want(exchange, "ROW robot=%d ", number);
    if (text_is(line_value(row, "terminated"), "yes")) {
        exchange_want(exchange, "cell=- protected=no terminated=yes\n");
        return 0;
    }
    if (!word_to_cell(line_value(row, "cell"), &at) || at.row < 0 || at.row >= FIELD_SIDE ||
        at.column < 0 || at.column >= FIELD_SIDE) {
        exchange_want(exchange, "cell=* protected=* terminated=*\n");
        if (text_starts_with(row, "ROW"))
            exchange_fault(exchange, "REVEAL shows an active robot on no square of the field");
        return 0;
    }
    exchange_want(exchange, "cell=%s protected=%s terminated=no\n", cell_name(at).text,
                  text_is(line_value(row, "protected"), "yes") ? "yes" : "no");
    return 1U << (unsigned)(at.row * FIELD_SIDE + at.column);
}

void field_reveal(struct field *field, struct exchange *exchange)
{
    struct text rows = buffer_text(&exchange->got), row = {0};
    uint32_t protected = 0, bare = 0;
    for (int number = 1; number <= ROBOTS; number++) {
        row = text_take_until(&rows, '\n');
        uint32_t here = read_robot(row, number, exchange);
        if (here & (protected | bare))
            exchange_fault(exchange, "REVEAL shows two robots on one square");
        *(text_is(line_value(row, "protected"), "yes") ? &protected : &bare) |= here;
    }
    if (!text_starts_with(row, "ROW"))
        return;
    int count = __builtin_popcount(protected);
    if (__builtin_popcount(protected | bare) != field->active)
        exchange_fault(exchange, "REVEAL shows another number of robots than are active");
    else if (count < field->fewest_protected || count > field->most_protected)
        exchange_fault(exchange, "REVEAL shows too %s protected robots for the shots so far",
                       count < field->fewest_protected ? "few" : "many");
    else if ((protected & ~field->may_be_protected) || (bare & ~field->may_be_bare) ||
             (field->surely_protected & ~protected) || (field->surely_bare & ~bare))
        exchange_fault(exchange, "REVEAL shows a robot where, by the seed and the shots so far, "
                                 "it cannot be");
    *field =
        (struct field){protected, bare, protected, bare, count, count, field->active, field->last};
}
