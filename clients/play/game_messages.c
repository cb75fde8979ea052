#include "clients/play/game_messages.h"

#include "protocol/wire/placement.h"

#include <inttypes.h>

static void tell_robot_shot(struct messages *log, const struct view *now)
{
    const char *outcome = name_is(&now->last, "jumped")
                              ? "a hit! The robot lost its protection and jumped away."
                          : name_is(&now->last, "collided")
                              ? "a hit! The robot jumped onto another: both are terminated."
                          : name_is(&now->last, "terminated") ? "a hit! The robot is terminated."
                                                              : "a miss.";
    messages_add(log, name_is(&now->last, "miss") ? TONE_PLAIN : TONE_GOOD, "Shot %d%s%s: %s",
                 now->shots, is_cell(now->last_cell) ? " at " : "",
                 is_cell(now->last_cell) ? cell_name(now->last_cell).text : "", outcome);
}

static void tell_own_shot(struct messages *log, const struct view *now, int sunk)
{
    struct cell_name cell = cell_name(now->last_cell);
    if (sunk != NO_SHIP)
        messages_add(log, TONE_GOOD, "You fired at %s and sank the %s!", cell.text,
                     ship_name(sunk));
    else if (name_is(&now->last, "miss"))
        messages_add(log, TONE_PLAIN, "You fired at %s: a miss.", cell.text);
    else
        messages_add(log, TONE_GOOD, "You fired at %s: a hit!", cell.text);
}

static void tell_enemy_shot(struct messages *log, const struct view *now, int sunk)
{
    struct cell_name cell = cell_name(now->last_enemy_cell);
    if (sunk != NO_SHIP)
        messages_add(log, TONE_BAD, "The enemy fired at %s and sank your %s!", cell.text,
                     ship_name(sunk));
    else if (name_is(&now->last_enemy, "miss"))
        messages_add(log, TONE_PLAIN, "The enemy fired at %s: a miss.", cell.text);
    else
        messages_add(log, TONE_BAD, "The enemy fired at %s: a hit!", cell.text);
}

static void tell_round(struct messages *log, const struct view *before, const struct view *now)
{
    if (now->kind == PLAY_ROBOTS) {
        tell_robot_shot(log, now);
        return;
    }
    if (is_cell(now->last_cell))
        tell_own_shot(log, now, first_ship_of(before->enemy_afloat & ~now->enemy_afloat));
    if (is_cell(now->last_enemy_cell))
        tell_enemy_shot(log, now, first_ship_of(before->afloat & ~now->afloat));
}

static void tell_end(struct messages *log, const struct view *now)
{
    bool timeout = name_is(&now->reason, "timeout");
    if (now->state == STATE_DRAW)
        messages_add(log, TONE_NOTICE, "A draw: %s.",
                     timeout ? "you both ran out of time" : "both fleets sank in the same round");
    else if (now->state == STATE_WON && (timeout || name_is(&now->reason, "resigned")))
        messages_add(log, TONE_GOOD, "You won: %s %s.", now->enemy.text,
                     timeout ? "ran out of time" : "resigned");
    else if (now->state == STATE_WON)
        messages_add(log, TONE_GOOD, "You won in %d shots!", now->shots);
    else if (timeout)
        messages_add(log, TONE_BAD, "You lost: you ran out of time.");
    else if (now->shots > 0 && name_is(&now->last_enemy, "sunk") && now->afloat == 0)
        messages_add(log, TONE_BAD, "You lost: %s sank your whole fleet.", now->enemy.text);
    else
        messages_add(log, TONE_BAD, "You resigned.");
}

void game_messages_begin(struct messages *log, const struct view *now)
{
    if (is_match(now))
        messages_add(log, TONE_NOTICE, "This is match %" PRIu64 " of league %s.", now->match,
                     now->league.text);
    if (state_is_over(now->state))
        tell_end(log, now);
    else if (now->shots > 0)
        messages_add(log, TONE_PLAIN, "The game goes on, at shot %d.", now->shots + 1);
    else if (now->kind == PLAY_ROBOTS)
        messages_add(log, TONE_PLAIN, "Five robots hide on the field. Terminate them all.");
    else if (now->in_room)
        messages_add(log, TONE_NOTICE, "You play %s. Each round, you both fire at once.",
                     now->enemy.text);
    else
        messages_add(log, TONE_PLAIN, "The enemy's five ships are in place. Sink them all.");
}

void game_messages_update(struct messages *log, const struct view *before, const struct view *now)
{
    if (before->state == STATE_PLACING && now->state == STATE_PLAYING)
        messages_add(log, TONE_PLAIN, "Your fleet is ready. It can move until your first shot.");
    if (now->shots > before->shots)
        tell_round(log, before, now);
    if (state_is_over(now->state) && !state_is_over(before->state))
        tell_end(log, now);
}
