#include "server/views/spectator.h"

#include "protocol/rules/replay.h"
#include "protocol/wire/placing.h"
#include "server/views/battleship_replies.h"
#include "server/views/board_picture.h"
#include "server/views/league_replies.h"

#include <inttypes.h>

/* A spectator that keeps up needs only the latest round, which takes no replay. */
static void write_rounds(struct reply *reply, const struct record *record, uint64_t after)
{
    if (after + 1 == record_rounds(record)) {
        battleship_write_past_round(reply, &record->battleship, FIRST_SIDE);
        return;
    }
    struct replay replay;
    for (replay_start(&replay, record); replay_next_round(&replay);) {
        if ((uint64_t)battleship_shots(&replay.game, FIRST_SIDE) > after)
            battleship_write_past_round(reply, &replay.game, FIRST_SIDE);
    }
}

static void tell_shot(struct reply *reply, const struct name *name, struct shot shot)
{
    if (shot.result == SHOT_SUNK)
        reply_say_in(reply, STYLE_STRONG, "%s fired at %s and sank the %s!", name->text,
                     square_name(shot.square).text, ship_name(shot.ship));
    else if (shot.result != SHOT_NONE)
        reply_say(reply, "%s fired at %s and %s.", name->text, square_name(shot.square).text,
                  shot.result == SHOT_HIT ? "hit" : "missed");
}

static void draw(struct reply *reply, const struct game *game, const struct match_summary *match)
{
    const struct board *boards = game->record.battleship.boards;
    bool is_over = record_is_over(&game->record);
    enum ships_are ships = is_over ? SHIPS_SHOWN : SHIPS_HIDDEN;
    draw_two_boards(reply, (struct drawn_board[]){{match->first.text, &boards[0], ships, NULL},
                                                  {match->second.text, &boards[1], ships, NULL}});
    tell_shot(reply, &match->first, boards[SECOND_SIDE].last);
    tell_shot(reply, &match->second, boards[FIRST_SIDE].last);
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
    if (after < match.shots)
        write_rounds(reply, &game->record, after);
    for (int side = 0; side < SIDE_COUNT && record_is_over(&game->record); side++)
        battleship_write_fleet(reply, &game->record.battleship.boards[side].fleet,
                               side == FIRST_SIDE ? "first" : "second");
    if (reply->human)
        draw(reply, game, &match);
    reply_ok(reply, "watch");
    reply_number(reply, "match", match.number);
    write_match_summary(reply, &match);
    reply_text(reply, "league", game->match->room.text);
    reply_number(reply, "count", after < match.shots ? match.shots - after : 0);
    reply_end(reply);
}
