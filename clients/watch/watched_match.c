#include "clients/watch/watched_match.h"

#include "clients/common/reply_values.h"

static const char *const player_words[WATCHED_PLAYERS] = {"first", "second"};

static int player_of(struct text word)
{
    for (int player = 0; player < WATCHED_PLAYERS; player++) {
        if (text_is(word, player_words[player]))
            return player;
    }
    return NO_WINNER;
}

struct name watched_name(struct text line, const char *key)
{
    struct name name;
    return text_to_name(answer_value(line, key), &name) ? name : (struct name){"?"};
}

struct match_listing match_listing_read(struct text line)
{
    uint64_t rounds = answer_number(line, "shots");
    return (struct match_listing){
        .number = answer_number(line, "match"),
        .players = {watched_name(line, player_words[0]), watched_name(line, player_words[1])},
        .rounds = rounds < WATCHED_ROUND_LIMIT ? (int)rounds : WATCHED_ROUND_LIMIT,
        .over = text_is(answer_value(line, "state"), "over"),
        .winner = player_of(answer_value(line, "winner")),
        .reason = text_quote(answer_value(line, "reason")),
    };
}

void watched_match_start(struct watched_match *match, struct match_listing listing,
                         const struct rules *rules)
{
    *match = (struct watched_match){.listing = listing, .rules = *rules};
    match->listing.rounds = 0;
    match->listing.over = false;
}

static bool read_cell(struct text text, struct location *cell)
{
    return cell_parse_alone(text, cell) && (unsigned)cell->row < LARGEST_SIDE &&
           (unsigned)cell->column < LARGEST_SIDE;
}

static char read_letter(struct text text)
{
    return ascii_is_letter(text_peek(text)) ? ascii_upper(text_peek(text)) : '?';
}

/* A reply that was cut off is asked for again. */
static bool has_shot(const struct watched_board *board, struct location cell)
{
    for (int i = 0; i < board->shot_count; i++) {
        if (board->shots[i].cell.row == cell.row && board->shots[i].cell.column == cell.column)
            return true;
    }
    return false;
}

static void take_shots(struct watched_board *board, int round, struct text cells,
                       struct text results, struct text ships)
{
    while (cells.length > 0) {
        struct text result = text_take_until(&results, ',');
        struct watched_shot shot = {.result = text_is(result, "sunk")  ? WATCHED_SUNK
                                              : text_is(result, "hit") ? WATCHED_HIT
                                                                       : WATCHED_MISS,
                                    .round = round,
                                    .ship = read_letter(text_take_until(&ships, ','))};
        if (read_cell(text_take_until(&cells, ','), &shot.cell) && !has_shot(board, shot.cell))
            board->shots[board->shot_count++] = shot;
    }
}

static void take_ship(struct watched_board *board, struct text line)
{
    for (struct text rest = answer_value(line, "cells"); rest.length > 0;) {
        struct location cell;
        if (read_cell(text_take_until(&rest, ','), &cell))
            board->ships[cell.row][cell.column] = read_letter(answer_value(line, "ship"));
    }
}

void watched_match_take_row(struct watched_match *match, struct text line)
{
    int owner = player_of(answer_value(line, "player"));
    if (owner != NO_WINNER)
        take_ship(&match->boards[owner], line);
    uint64_t round = answer_number(line, "round");
    if (round == 0 || round > WATCHED_ROUND_LIMIT)
        return;
    take_shots(&match->boards[1], (int)round, answer_value(line, "cell"),
               answer_value(line, "result"), answer_value(line, "ship"));
    take_shots(&match->boards[0], (int)round, answer_value(line, "enemy_cell"),
               answer_value(line, "enemy"), answer_value(line, "enemy_ship"));
}

void watched_match_finish(struct watched_match *match, struct text line)
{
    match->listing = match_listing_read(line);
    match->rules = reply_values_rules_to_show(line, &battleship_kind);
}
