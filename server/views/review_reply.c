#include "server/views/review_reply.h"

#include "protocol/wire/placing.h"
#include "protocol/wire/words.h"
#include "server/views/grid.h"

#include <math.h>

static int percent_of(int32_t chance)
{
    return (chance * 100 + CERTAIN / 2) / CERTAIN;
}

static double hits_of(int64_t chances)
{
    return round(10 * (double)chances / CERTAIN) / 10 + 0.0; /* adding 0 turns -0.0 into 0.0 */
}

static void grid_before(struct grid *grid, const struct review *review, int shot)
{
    struct board board;
    uint64_t words[BOARD_WORDS];
    review_board_before(review, shot, &board, words);
    grid_of(grid, &review->rules, &board, SHIPS_HIDDEN);
}

static void write_shot(struct reply *reply, const struct review *review,
                       const struct review_summary *summary, int number)
{
    const struct reviewed_shot *judged = &review->shots[number];
    reply_row(reply);
    reply_number(reply, "shot", (uint64_t)number + 1);
    reply_text(reply, "cell", square_name(judged->shot.square).text);
    reply_text(reply, "result", result_words[judged->shot.result].text);
    reply_number(reply, "chance", (uint64_t)percent_of(judged->chance));
    reply_number(reply, "best", (uint64_t)percent_of(judged->best_chance));
    reply_text(reply, "best_cell", square_name(judged->best_square).text);
    for (int i = 0; i < summary->worst_count; i++) {
        struct grid grid;
        if (summary->worst[i] != number)
            continue;
        grid_before(&grid, review, number);
        grid_write(reply, "target", &grid);
    }
    reply_end(reply);
}

static void draw_table(struct reply *reply, const struct review *review)
{
    reply_say(reply, "  Shot  At   Result  Chance  Best");
    for (int i = 0; i < review->count; i++) {
        const struct reviewed_shot *judged = &review->shots[i];
        bool is_best = percent_of(judged->best_chance) == percent_of(judged->chance);
        reply_say(reply, "  %4d  %-3s  %-6s  %5d%%  %3d%%%s%s", i + 1,
                  square_name(judged->shot.square).text, result_words[judged->shot.result].text,
                  percent_of(judged->chance), percent_of(judged->best_chance),
                  is_best ? "" : " at ", is_best ? "" : square_name(judged->best_square).text);
    }
}

static enum style style_in_review(char mark)
{
    return mark == '*' ? STYLE_LIKELY : grid_style(mark);
}

static void draw_worst(struct reply *reply, const struct review *review, int number)
{
    const struct reviewed_shot *judged = &review->shots[number];
    struct grid grid;
    grid_before(&grid, review, number);
    grid.marked = judged->shot.square;
    grid.marks[judged->best_square] = '*';
    reply_say_in(reply, STYLE_STRONG, "Shot %d: %s had a chance of %d%%, where %s (*) had %d%%.",
                 number + 1, square_name(judged->shot.square).text, percent_of(judged->chance),
                 square_name(judged->best_square).text, percent_of(judged->best_chance));
    grid_draw(reply, &grid, style_in_review);
}

static void tell_luck(struct reply *reply, const struct review *review,
                      const struct review_summary *summary)
{
    double expected = hits_of(summary->expected);
    double luck = summary->hits - expected;
    reply_say(reply, "Your aim was worth %.1f hits in %d shot%s; the best cells were worth %.1f.",
              expected, review->count, review->count > 1 ? "s" : "", hits_of(summary->best));
    if (fabs(luck) < 0.5)
        reply_say(reply, "You made %d, so luck played next to no part.", summary->hits);
    else
        reply_say(reply, "You made %d, so luck %s %.1f of them.", summary->hits,
                  luck > 0 ? "gave you" : "cost you", fabs(luck));
}

void reply_review(struct reply *reply, const struct review *review)
{
    struct review_summary summary = review_summarize(review);
    for (int i = 0; i < review->count; i++)
        write_shot(reply, review, &summary, i);
    if (review->count == 0) {
        reply_say(reply, "You fired no shot.");
    } else if (reply->human) {
        draw_table(reply, review);
        for (int i = 0; i < summary.worst_count; i++)
            draw_worst(reply, review, summary.worst[i]);
        tell_luck(reply, review, &summary);
    }
    reply_ok(reply, "review");
    reply_number(reply, "count", (uint64_t)review->count);
    reply_number(reply, "hits", (uint64_t)summary.hits);
    buffer_printf(&reply->out, " expected=%.1f best=%.1f luck=%.1f", hits_of(summary.expected),
                  hits_of(summary.best), summary.hits - hits_of(summary.expected));
    reply_key(reply, "worst");
    for (int i = 0; i < summary.worst_count; i++)
        buffer_printf(&reply->out, "%s%d", i > 0 ? "," : "", summary.worst[i] + 1);
    reply_end_list(reply);
    reply_end(reply);
}
