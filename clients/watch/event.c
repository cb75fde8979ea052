/* What a league's page has beside the standings: how the leading players did against each other,
 * and the latest matches with their replays. Results and replays are asked for only if they have
 * changed. */
#include "clients/watch/league.h"

#include <inttypes.h>

/* These bound the page's size, and the number of questions. A replay's size goes by its board. */
enum { MOST_CROSSED = 64, MOST_PLAYED = 20, MOST_UNPLAYED = 10, MOST_REPLAYED_SQUARES = 4000 };
enum { LISTING_LENGTH = 100, MOST_LISTINGS = 10 };

/* ---- The cross-table ---- */

static int count_crossed(const struct standings_table *table)
{
    return table->has_records ? clamp(table->count, 0, MOST_CROSSED) : 0;
}

static json_t *total_of(const struct standing *row)
{
    return json_pack("[iii]", row->wins, row->draws, row->losses);
}

static json_t *record_of(const struct event *event, const struct standing *row)
{
    return json_object_get(event->records, row->name.text);
}

/* It is 0 for no record. */
static json_int_t serial_of(const json_t *record)
{
    return json_integer_value(json_object_get(record, "serial"));
}

void event_take_record(struct event *event, const struct standing *row,
                       const struct gridfire_reply *reply)
{
    json_t *against = json_object();
    for (size_t i = 0; i < reply->row_count && i < MOST_STANDINGS; i++)
        json_object_set_new(against, value_as_name(text_of(reply->rows[i]), "against").text,
                            json_pack("[III]", gridfire_row_number(reply, i, "wins"),
                                      gridfire_row_number(reply, i, "draws"),
                                      gridfire_row_number(reply, i, "losses")));
    json_object_set_new(event->records, row->name.text,
                        json_pack("{sI so so}", "serial", ++event->serial, "total", total_of(row),
                                  "against", against));
}

static bool is_outdated(const struct event *event, const struct standing *row)
{
    const json_t *record = record_of(event, row);
    json_t *total = total_of(row);
    bool is_same = json_equal(total, json_object_get(record, "total"));
    json_decref(total);
    return !is_same || serial_of(record) <= event->doubted_serial;
}

/* Returns the player whose record has been out of date for longest, or NULL. */
static const struct standing *most_outdated(const struct event *event,
                                            const struct standings_table *table)
{
    const struct standing *found = NULL;
    for (const struct standing *row = table->rows; row < table->rows + count_crossed(table);
         row++) {
        if (is_outdated(event, row) &&
            (!found || serial_of(record_of(event, row)) < serial_of(record_of(event, found))))
            found = row;
    }
    return found;
}

static void drop_other_records(struct event *event, const struct standings_table *table)
{
    json_t *kept = json_object();
    for (int i = 0; i < count_crossed(table); i++)
        json_object_set(kept, table->rows[i].name.text, record_of(event, &table->rows[i]));
    json_decref(event->records);
    event->records = kept;
}

/* A large, busy league answers slowly, so the rest may be left for the next fetch. */
static void fetch_records(struct event *event, struct feed *feed, micros deadline)
{
    drop_other_records(event, &feed->standings);
    for (int asked = 0; asked < MOST_CROSSED && clock_now() < deadline; asked++) {
        const struct standing *row = most_outdated(event, &feed->standings);
        if (!row)
            return;
        const struct gridfire_reply *reply = gridfire_command(
            feed->server, "STANDINGS league=%s name=%s", feed->league.text, row->name.text);
        if (!feed_accepts(feed, reply))
            return;
        event_take_record(event, row, reply);
    }
}

/* Of the two players' records, the later one holds. Returns NULL if they have not met. */
static json_t *pair_of(const struct event *event, const struct standing *rows, int one, int other)
{
    bool is_turned =
        serial_of(record_of(event, &rows[other])) > serial_of(record_of(event, &rows[one]));
    const json_t *against =
        json_object_get(record_of(event, &rows[is_turned ? other : one]), "against");
    json_t *results = json_object_get(against, rows[is_turned ? one : other].name.text);
    return !results ? NULL
                    : json_pack("{si si sO sO sO}", "first", one, "second", other, "wins",
                                json_array_get(results, is_turned ? 2 : 0), "draws",
                                json_array_get(results, 1), "losses",
                                json_array_get(results, is_turned ? 0 : 2));
}

static json_t *all_pairs(const struct event *event, const struct standings_table *table)
{
    json_t *pairs = json_array();
    for (int one = 0; one < count_crossed(table); one++) {
        for (int other = one + 1; other < count_crossed(table); other++)
            json_array_append_new(pairs, pair_of(event, table->rows, one, other));
    }
    return pairs;
}

/* ---- A replay ----
 *
 * A match is written as a line of the arena's log, from which the page's replays are made. */

static void add_move(json_t *moves, struct buffer *move)
{
    json_array_append_new(moves, json_of_text(buffer_text(move)));
    buffer_free(move);
}

static void add_placements(json_t *moves, const struct known_board *own)
{
    const struct rules *rules = &own->rules;
    for (int ship = 0; ship < rules->ship_count; ship++) {
        struct buffer move = {0};
        buffer_printf(&move, "PLACE %c", ship_letters(rules)[ship]);
        for (int index = 0; index < rules_squares(rules); index++) {
            int square = rules_square_numbered(rules, index);
            if (own->revealed.marks[square] == ship_letters(rules)[ship])
                buffer_printf(&move, " %s", square_name(square).text);
        }
        add_move(moves, &move);
    }
}

static void add_shots(json_t *moves, const struct known_board *target)
{
    struct buffer move = {0};
    for (int i = 0; i < target->shot_count; i++) {
        const struct known_shot *shot = &target->shots[i];
        buffer_printf(&move, "%s %s", move.length == 0 ? "FIRE" : "",
                      square_name(shot->shot.square).text);
        if (target->rules.turn != TURN_SALVO || i + 1 == target->shot_count ||
            shot[1].round != shot->round)
            add_move(moves, &move);
    }
}

static json_t *logged_side(const struct watched_match *match, int side)
{
    json_t *moves = json_array();
    add_placements(moves, &match->boards[side]);
    add_shots(moves, &match->boards[!side]);
    int winner = match->listing.winner;
    enum game_state state = winner == NO_WINNER ? STATE_DRAW
                            : winner == side    ? STATE_WON
                                                : STATE_LOST;
    return json_pack("{ss ss so}", "bot", match->listing.players[side].text, "result",
                     state_words[state], "moves", moves);
}

json_t *event_read_replay(const struct gridfire_reply *reply)
{
    struct watched_match match = {0};
    match_read_rounds(&match, reply);
    const struct rules *rules = &match.boards[FIRST_SIDE].rules;
    json_t *line =
        json_pack("{ss ss ss si si s[oo]}", "kind", "duel", "game", battleship_kind.name, "rules",
                  rules_text(rules, rules_spelling(rules)).text, "number", 1, "seed", 0, "sides",
                  logged_side(&match, FIRST_SIDE), logged_side(&match, SECOND_SIDE));
    json_t *game = logged_game_json(line);
    json_decref(line);
    json_object_del(game, "seed");
    json_object_set_new(game, "number", json_of_digits(match.listing.number));
    json_object_set_new(game, "ending", json_sprintf("%s.", match_result(&match.listing).text));
    return game;
}

/* ---- The latest matches ---- */

static bool was_played(const json_t *match)
{
    return json_is_true(json_object_get(match, "played"));
}

static int count_played(const json_t *matches)
{
    int count = 0;
    for (size_t i = 0; i < json_array_size(matches); i++)
        count += was_played(json_array_get(matches, i));
    return count;
}

/* A running match leaves out its rounds, so that the page need not change with each. */
static json_t *describe_match(struct text row)
{
    struct match_listing match = match_listing_of(row);
    return json_pack("{so s[ss] ss so sb sb}", "number", json_of_digits(match.number), "players",
                     match.players[FIRST_SIDE].text, match.players[SECOND_SIDE].text, "result",
                     match.over ? match_result(&match).text : "being played", "time",
                     json_of_text(answer_value(row, "time")), "counts",
                     !text_is(answer_value(row, "counts"), "no"), "played",
                     match.over && match.rounds > 0);
}

/* Running matches and forfeits can be many, and must not crowd out those that can be replayed. */
void event_take_listing(json_t *matches, const struct gridfire_reply *reply)
{
    for (size_t i = 0; i < reply->row_count && count_played(matches) < MOST_PLAYED; i++) {
        json_t *match = describe_match(text_of(reply->rows[i]));
        int unplayed = (int)json_array_size(matches) - count_played(matches);
        if (was_played(match) || unplayed < MOST_UNPLAYED)
            json_array_append(matches, match);
        json_decref(match);
    }
}

static bool is_among(const json_t *matches, const json_t *match)
{
    for (size_t i = 0; i < json_array_size(matches); i++) {
        if (json_equal(json_array_get(matches, i), match))
            return true;
    }
    return false;
}

/* A player's total can be as it was after other results, as when a league is deleted and played
 * again. So a match that is new, or has changed, makes its players' records out of date. */
static void doubt_players_of_news(struct event *event, const json_t *matches)
{
    for (size_t i = 0; i < json_array_size(matches); i++) {
        const json_t *match = json_array_get(matches, i);
        if (is_among(event->matches, match))
            continue;
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            const json_t *name = json_array_get(json_object_get(match, "players"), side);
            json_object_del(json_object_get(event->records, json_string_value(name)), "total");
        }
    }
}

static void fetch_listing(struct event *event, struct feed *feed)
{
    const char *league = feed->league.text;
    const struct gridfire_reply *reply =
        gridfire_command(feed->server, "MATCHES league=%s limit=%d", league, LISTING_LENGTH);
    json_t *matches = json_array();
    for (int asked = 1; feed_accepts(feed, reply); asked++) {
        event_take_listing(matches, reply);
        uint64_t next = answer_number(text_of(reply->line), "next");
        if (next == 0 || count_played(matches) == MOST_PLAYED || asked == MOST_LISTINGS) {
            doubt_players_of_news(event, matches);
            json_decref(event->matches);
            event->matches = json_incref(matches);
            break;
        }
        reply = gridfire_command(feed->server, "MATCHES league=%s limit=%d before=%" PRIu64, league,
                                 LISTING_LENGTH, next);
    }
    json_decref(matches);
}

static const char *number_of(const json_t *match)
{
    return json_string_value(json_object_get(match, "number"));
}

/* A replay is kept with its match as that was listed, since a ruling can change how it ended, and a
 * server without a data file uses its numbers again. Returns a new reference, or NULL. */
static json_t *find_replay(const struct event *event, struct feed *feed, json_t *match)
{
    json_t *known = json_object_get(event->replays, number_of(match));
    if (json_equal(match, json_object_get(known, "match")))
        return json_incref(known);
    if (feed->status != FEED_FINE)
        return NULL;
    const struct gridfire_reply *reply =
        gridfire_command(feed->server, "WATCH match=%s", number_of(match));
    if (reply->status == GRIDFIRE_ERR || !feed_accepts(feed, reply))
        return NULL; /* It may have been deleted since it was listed. */
    return json_pack("{sO so}", "match", match, "game", event_read_replay(reply));
}

static void fetch_replays(struct event *event, struct feed *feed)
{
    json_t *replays = json_object();
    int squares = 0;
    for (size_t i = 0; i < json_array_size(event->matches); i++) {
        json_t *match = json_array_get(event->matches, i);
        squares += was_played(match) ? rules_squares(&feed->standings.rules) : 0;
        if (was_played(match) && squares <= MOST_REPLAYED_SQUARES)
            json_object_set_new(replays, number_of(match), find_replay(event, feed, match));
    }
    json_decref(event->replays);
    event->replays = replays;
}

static json_t *matches_with_replays(const struct event *event)
{
    json_t *matches = json_array();
    for (size_t i = 0; i < json_array_size(event->matches); i++) {
        json_t *match = json_copy(json_array_get(event->matches, i));
        json_object_set(match, "game",
                        json_object_get(json_object_get(event->replays, number_of(match)), "game"));
        json_array_append_new(matches, match);
    }
    return matches;
}

/* ---- The whole ---- */

void event_free(struct event *event)
{
    json_decref(event->records);
    json_decref(event->matches);
    json_decref(event->replays);
    *event = (struct event){0};
}

void event_doubt(struct event *event)
{
    event->doubted_serial = event->serial;
}

void event_fetch(struct event *event, struct feed *feed, micros deadline)
{
    if (!names_match(&event->league, &feed->league))
        event_free(event);
    event->league = feed->league;
    if (feed->league.text[0] == '\0')
        return;
    fetch_listing(event, feed);
    fetch_replays(event, feed);
    if (feed->status == FEED_FINE)
        fetch_records(event, feed, deadline);
}

json_t *event_report(const struct event *event, const struct standings_table *table)
{
    json_t *report = standings_report(table);
    json_object_set_new(report, "crossed", json_integer(count_crossed(table)));
    json_object_set_new(report, "pairs", all_pairs(event, table));
    json_object_set_new(report, "latest", matches_with_replays(event));
    return report;
}
