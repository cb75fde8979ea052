/* REVIEW: each shot of a finished game, set beside the best that the odds offered. */
#include "protocol/strategy/strategy.h"

#include "protocol/games/battleship/battleship.h"

void review_start(struct review *review, const struct record *record, int side)
{
    struct round round;
    review->rules = record->rules;
    review->fleet = battleship_board(record, !side)->fleet;
    review->count = review->done = 0;
    battleship_before_first_round(&round);
    while (battleship_next_round(record, side, &round)) {
        int at_start = review->count;
        for (int i = 0; i < round.counts[side]; i++, review->count++)
            review->shots[review->count] = (struct reviewed_shot){
                .shot = shot_as_told(&review->rules, round.shots[side][i]),
                .known = review->rules.turn == TURN_SALVO ? at_start : review->count};
    }
    knowledge_start(&review->knowledge, &review->rules);
    board_start(&review->board, &review->rules, review->words);
    review->board.fleet = review->fleet;
}

/* Works out the odds as they were when `known` shots had been answered. */
static void catch_up(struct review *review, int known)
{
    while (review->knowledge.shot_count < known) {
        board_fire(&review->board, &review->rules,
                   review->shots[review->knowledge.shot_count].shot.square);
        knowledge_learn(&review->knowledge, &review->board);
    }
    odds_work_out(&review->knowledge, &review->odds);
}

/* A shot of a salvo is compared only with the squares that the whole salvo left out, and each of
 * those is offered once. So no shot is blamed for the order in which the salvo was written. */
static void find_best(const struct review *review, struct reviewed_shot *judged)
{
    struct squares taken = review->knowledge.fired;
    for (int i = judged->known; i < review->count && review->shots[i].known == judged->known; i++) {
        squares_add(&taken, review->shots[i].shot.square);
        if (i < review->done)
            squares_add(&taken, review->shots[i].best_square);
    }
    for (int i = 0; i < rules_squares(&review->rules); i++) {
        int square = rules_square_numbered(&review->rules, i);
        if (!squares_has(&taken, square) && review->odds.of_ship[square] > judged->best_chance) {
            judged->best_chance = review->odds.of_ship[square];
            judged->best_square = square;
        }
    }
}

void review_step(struct review *review)
{
    struct reviewed_shot *judged = &review->shots[review->done];
    if (judged->known == review->done)
        catch_up(review, judged->known);
    judged->best_square = judged->shot.square;
    judged->best_chance = judged->chance = review->odds.of_ship[judged->shot.square];
    find_best(review, judged);
    review->done++;
}

static int32_t given_up(const struct review *review, int shot)
{
    return review->shots[shot].best_chance - review->shots[shot].chance;
}

static void rank_among_worst(struct review_summary *summary, const struct review *review, int shot)
{
    int place = summary->worst_count;
    for (; place > 0 && given_up(review, summary->worst[place - 1]) < given_up(review, shot);
         place--) {
        if (place < WORST_SHOTS)
            summary->worst[place] = summary->worst[place - 1];
    }
    if (place < WORST_SHOTS)
        summary->worst[place] = shot;
    summary->worst_count += summary->worst_count < WORST_SHOTS;
}

struct review_summary review_summarize(const struct review *review)
{
    struct review_summary summary = {0};
    for (int i = 0; i < review->count; i++) {
        summary.hits += review->shots[i].shot.result != SHOT_MISS;
        summary.expected += review->shots[i].chance;
        summary.best += review->shots[i].best_chance;
        if (given_up(review, i) >= CERTAIN / 100)
            rank_among_worst(&summary, review, i);
    }
    return summary;
}

void review_board_before(const struct review *review, int shot, struct board *board,
                         uint64_t *words)
{
    board_start(board, &review->rules, words);
    board->fleet = review->fleet;
    for (int i = 0; i < review->shots[shot].known; i++)
        board_fire(board, &review->rules, review->shots[i].shot.square);
}
