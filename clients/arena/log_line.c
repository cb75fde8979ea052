#include "clients/arena/log_line.h"

#include <limits.h>
#include <stdlib.h>

json_t *log_line_header(const struct tournament *tournament)
{
    if (!tournament->duel)
        return json_pack("{s:s}", "kind", "solo");
    json_t *names = json_array();
    for (int i = 0; i < tournament->bot_count; i++)
        json_array_append_new(names, json_of_text(text_of(tournament->bots[i].name)));
    return json_pack("{s:s, s:o}", "kind", "duel", "bots", names);
}

static json_t *describe_player(const struct tournament *tournament, const struct player *player)
{
    json_t *moves = json_array();
    for (struct text rest = buffer_text(&player->moves); rest.length > 0;)
        json_array_append_new(moves, json_of_text(text_take_until(&rest, '\n')));
    json_t *name = json_of_text(text_of(tournament->bots[player->bot].name));
    json_t *failure = player->failure ? json_of_text(text_of(player->failure)) : json_null();
    return json_pack("{s:o, s:i, s:s, s:i, s:o, s:o}", "bot", name, "index", player->bot, "result",
                     result_name(player->result), "shots", player->shots, "failure", failure,
                     "moves", moves);
}

json_t *log_line_of(const struct tournament *tournament, const struct match *match)
{
    json_t *line = log_line_header(tournament);
    json_object_set_new(line, "game", json_string(tournament_game(tournament)));
    json_object_set_new(line, "number", json_integer(match->number));
    json_object_set_new(line, "seed", json_of_seed(match->seed));
    json_t *first = describe_player(tournament, &match->sides[0]);
    if (tournament->duel)
        json_object_set_new(
            line, "sides",
            json_pack("[o, o]", first, describe_player(tournament, &match->sides[1])));
    else
        json_object_update_new(line, first);
    return line;
}

bool log_line_belongs(const json_t *line, json_t *header)
{
    const char *key;
    json_t *value;
    json_object_foreach(header, key, value)
    {
        if (!json_equal(value, json_object_get(line, key)))
            return false;
    }
    return true;
}

static bool read_player(const json_t *side, int bot_count, struct player *player)
{
    const char *result = json_string_value(json_object_get(side, "result"));
    const char *failure = json_string_value(json_object_get(side, "failure"));
    if (!result || !json_get_count(side, "index", bot_count - 1, &player->bot))
        return false;
    while (player->result < RESULT_COUNT && !text_is(text_of(result), result_name(player->result)))
        player->result++;
    if (player->result == RESULT_FAILED && failure)
        player->failure = strdup(failure);
    return player->result < RESULT_COUNT && json_is_array(json_object_get(side, "moves"));
}

static bool read_match(const json_t *line, int bot_count, struct match *match)
{
    const json_t *sides = json_object_get(line, "sides");
    return json_get_count(line, "number", INT_MAX, &match->number) && match->number > 0 &&
           json_get_seed(line, &match->seed) && json_array_size(sides) == 2 &&
           read_player(json_array_get(sides, 0), bot_count, &match->sides[0]) &&
           read_player(json_array_get(sides, 1), bot_count, &match->sides[1]) &&
           match->sides[0].bot < match->sides[1].bot;
}

bool log_line_restore(const json_t *line, struct tournament *tournament)
{
    struct match read = {.state = MATCH_PLAYED, .logged = true};
    bool whole = read_match(line, tournament->bot_count, &read);
    if (whole && read.number <= tournament->games) {
        struct match *games =
            tournament_games_between(tournament, read.sides[0].bot, read.sides[1].bot);
        struct match replaced = games[read.number - 1];
        games[read.number - 1] = read;
        read = replaced;
    }
    free(read.sides[0].failure);
    free(read.sides[1].failure);
    return whole;
}
