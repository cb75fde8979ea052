#include "server/views/spectator.h"

#include "protocol/wire/placing.h"
#include "server/views/battleship_replies.h"
#include "server/views/board_picture.h"
#include "server/views/league_replies.h"
#include "server/views/round_replies.h"

#include <inttypes.h>

static void tell_round(struct reply *reply, const struct replay *replay, const char *name, int side)
{
    const struct rules *rules = &replay->game.rules;
    if (rules->turn != TURN_ONE || rules->tell == TELL_SHIP || replay->round.counts[side] == 0) {
        tell_turn(reply, rules, name, &replay->round, side);
        return;
    }
    struct shot shot = shot_as_told(rules, replay->round.shots[side][0]);
    if (shot.result == SHOT_SUNK)
        reply_say_in(reply, STYLE_STRONG, "%s fired at %s and sank the %s!", name,
                     square_name(shot.square).text, ship_name(rules, shot.ship));
    else
        reply_say(reply, "%s fired at %s and %s.", name, square_name(shot.square).text,
                  shot.result == SHOT_HIT ? "hit" : "missed");
}

static void draw(struct reply *reply, const struct replay *replay,
                 const struct match_summary *match)
{
    const struct battleship *game = &replay->game;
    bool is_over = record_is_over(replay->record);
    enum ships_are ships = is_over ? SHIPS_SHOWN : SHIPS_HIDDEN;
    draw_two_boards(reply, &game->rules,
                    (struct drawn_board[]){{match->first.text, &game->boards[0], ships, NULL},
                                           {match->second.text, &game->boards[1], ships, NULL}});
    tell_round(reply, replay, match->first.text, FIRST_SIDE);
    tell_round(reply, replay, match->second.text, SECOND_SIDE);
    struct buffer sentence = {0};
    add_match_sentence(&sentence, match);
    reply_say(reply, "Match %" PRIu64 ": %.*s.", match->number, (int)sentence.length,
              buffer_text(&sentence).start);
    buffer_free(&sentence);
    if (!is_over && !reply->play)
        reply_say(reply, "For the next round, type WATCH match=%" PRIu64 " after=%" PRIu64 ".",
                  match->number, match->shots);
}

void reply_watch(struct reply *reply, const struct game *game, uint64_t after)
{
    struct match_summary match = match_summary_of(game);
    const struct rules *rules = record_rules(&game->record);
    struct replay replay;
    uint64_t count = 0;
    for (replay_start(&replay, &game->record, ONLOOKER); replay_next_round(&replay);) {
        if ((uint64_t)replay.round.number > after)
            count += (uint64_t)write_round_rows(reply, &replay, FIRST_SIDE);
    }
    for (int side = 0; side < SIDE_COUNT && record_is_over(&game->record); side++)
        battleship_write_fleet(reply, rules, &game->record.battleship.boards[side].fleet,
                               side == FIRST_SIDE ? "first" : "second");
    if (reply->human)
        draw(reply, &replay, &match);
    reply_ok(reply, "watch");
    reply_number(reply, "match", match.number);
    write_match_summary(reply, &match);
    reply_text(reply, "league", game->match->room.text);
    reply_number(reply, "count", count);
    buffer_add(&reply->out, rules_text(rules, rules_spelling(rules)).text);
    reply_end(reply);
}
