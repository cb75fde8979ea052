#include "clients/watch/watched_match.h"

static const struct watched_rules classic_rules = {
    .rows = 10,
    .columns = 10,
    .ship_count = 5,
    .ships = {{'A', 5}, {'B', 4}, {'F', 3}, {'S', 3}, {'M', 2}},
};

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

void watched_match_start(struct watched_match *match, struct match_listing listing)
{
    *match = (struct watched_match){.listing = listing, .rules = classic_rules};
    match->listing.rounds = 0;
    match->listing.over = false;
}

static bool read_cell(const struct watched_rules *rules, struct text text, struct cell *cell)
{
    return cell_parse_alone(text, cell) && cell->row >= 0 && cell->row < rules->rows &&
           cell->column >= 0 && cell->column < rules->columns;
}

static char read_letter(struct text text)
{
    return ascii_is_letter(text_peek(text)) ? ascii_upper(text_peek(text)) : '?';
}

static struct watched_shot read_shot(const struct watched_rules *rules, struct text cell,
                                     struct text result, struct text ship)
{
    struct watched_shot shot = {.ship = read_letter(ship)};
    if (read_cell(rules, cell, &shot.cell))
        shot.result = text_is(result, "sunk")  ? WATCHED_SUNK
                      : text_is(result, "hit") ? WATCHED_HIT
                                               : WATCHED_MISS;
    return shot;
}

static void take_ship(struct watched_match *match, struct watched_board *board, struct text line)
{
    for (struct text rest = answer_value(line, "cells"); rest.length > 0;) {
        struct cell cell;
        if (read_cell(&match->rules, text_take_until(&rest, ','), &cell))
            board->ships[cell.row][cell.column] = read_letter(answer_value(line, "ship"));
    }
}

void watched_match_take_row(struct watched_match *match, struct text line)
{
    int owner = player_of(answer_value(line, "player"));
    if (owner != NO_WINNER)
        take_ship(match, &match->boards[owner], line);
    uint64_t round = answer_number(line, "round");
    if (round == 0 || round > WATCHED_ROUND_LIMIT)
        return;
    match->boards[1].shots[round - 1] =
        read_shot(&match->rules, answer_value(line, "cell"), answer_value(line, "result"),
                  answer_value(line, "ship"));
    match->boards[0].shots[round - 1] =
        read_shot(&match->rules, answer_value(line, "enemy_cell"), answer_value(line, "enemy"),
                  answer_value(line, "enemy_ship"));
}
