#include "clients/play/lessons.h"

#include "protocol/games/battleship/battleship.h"
#include "protocol/strategy/strategy.h"
#include "protocol/wire/wire.h"

static int count_in(struct text line, const char *key)
{
    return (int)(answer_number(line, key) & INT32_MAX);
}

void lessons_add_habits(struct messages *log, struct text line)
{
    struct observation found = {
        .seen = count_in(line, "seen"), .out_of = count_in(line, "of"), .square = NO_SQUARE};
    struct location cell;
    if (cell_parse_alone(answer_value(line, "cell"), &cell) && cell.row < LARGEST_SIDE &&
        cell.column < LARGEST_SIDE)
        found.square = square_at(cell);
    if (habit_find(answer_value(line, "habit"), &found.kind))
        messages_add(log, TONE_NOTICE, "%s", habit_sentence(&found).text);
    else if (answer_kind(line) == ANSWER_OK && count_in(line, "count") == 0)
        messages_add(log, TONE_PLAIN, NO_HABIT_YET);
}

/* Only the rows of the worst shots have a `target`. */
void lessons_add_review(struct messages *log, struct text line)
{
    if (answer_kind(line) == ANSWER_OK)
        messages_add(log, TONE_NOTICE,
                     "Hits: %d. Your aim was worth %s, the best aim %s, and luck %s.",
                     count_in(line, "hits"), text_quote(answer_value(line, "expected")).text,
                     text_quote(answer_value(line, "best")).text,
                     text_quote(answer_value(line, "luck")).text);
    else if (answer_value(line, "target").length > 0)
        messages_add(log, TONE_PLAIN, "Shot %d: %s had a chance of %d%%, where %s had %d%%.",
                     count_in(line, "shot"), text_quote(answer_value(line, "cell")).text,
                     count_in(line, "chance"), text_quote(answer_value(line, "best_cell")).text,
                     count_in(line, "best"));
}
