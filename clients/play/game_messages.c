#include "clients/play/game_messages.h"

#include "protocol/games/robots.h"

#include <inttypes.h>
#include <stdio.h>

/* Longer turns are only counted, so that a round fits in the log. */
enum { MOST_LISTED = 6 };

static void tell_robot_shot(struct messages *log, const struct game_view *now)
{
    const char *outcome = name_is(&now->last_at_robots, "jumped")
                              ? "a hit! The robot lost its protection and jumped away."
                          : name_is(&now->last_at_robots, "collided")
                              ? "a hit! The robot jumped onto another: both are terminated."
                          : name_is(&now->last_at_robots, "terminated")
                              ? "a hit! The robot is terminated."
                              : "a miss.";
    messages_add(log, name_is(&now->last_at_robots, "miss") ? TONE_PLAIN : TONE_GOOD,
                 "Shot %d%s%s: %s", now->shots, now->last.count > 0 ? " at " : "",
                 now->last.count > 0 ? cell_name(now->last.cells[0]).text : "", outcome);
}

/* What one side has done since the view before. */
struct news {
    const struct rules *rules;
    const char *who, *whose; /* the shooter, and the word before a ship that it struck */
    enum tone tone;          /* of a hit */
    const struct turn_shots *turn;
    int shots; /* how many are new: the turn's last ones */
    unsigned sunk;
};

struct sentence {
    char text[4 * MESSAGE_WIDTH];
};

static PRINTF_LIKE(2, 3) void extend(struct sentence *sentence, const char *format, ...)
{
    size_t length = strlen(sentence->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence->text + length, sizeof sentence->text - length, format, arguments);
    va_end(arguments);
}

static void add_sinkings(struct sentence *sentence, const struct news *news)
{
    for (unsigned left = news->sunk; left != 0; left &= left - 1) {
        if (left == news->sunk)
            extend(sentence, " and sank %s ", news->whose);
        else
            extend(sentence, "%s", (left & (left - 1)) != 0 ? ", " : " and ");
        extend(sentence, "%s", ship_name(news->rules, first_ship_of(left)));
    }
}

/* `chart` has the letter of the ship, if the hit is to name it. */
static void add_shot(struct sentence *sentence, const struct news *news, const struct chart *chart)
{
    struct location cell = news->turn->cells[news->turn->count - 1];
    int ship = news->rules->tell == TELL_SHIP
                   ? ship_find(news->rules, (struct text){&chart->at[cell.row][cell.column], 1})
                   : NO_SHIP;
    extend(sentence, " at %s", cell_name(cell).text);
    if (news->sunk == 0 && ship != NO_SHIP)
        extend(sentence, " and hit %s %s", news->whose, ship_name(news->rules, ship));
    else if (news->sunk == 0)
        extend(sentence, ": a %s", news->turn->hit[news->turn->count - 1] ? "hit" : "miss");
}

static void add_shots(struct sentence *sentence, const struct news *news, int first, int hits)
{
    const struct turn_shots *turn = news->turn;
    if (turn->count - first > MOST_LISTED) {
        extend(sentence, " %d shots (%d hit%s)", turn->count - first, hits, hits == 1 ? "" : "s");
        return;
    }
    for (int i = first; i < turn->count; i++)
        extend(sentence, "%s %s%s", i == first ? " at" : ",", cell_name(turn->cells[i]).text,
               turn->hit[i] ? " (hit)" : "");
    if (hits == 0)
        extend(sentence, ": no hit");
}

static void tell_turn(struct messages *log, const struct news *news, const struct chart *chart)
{
    const struct turn_shots *turn = news->turn;
    int first = news->shots < turn->count ? turn->count - news->shots : 0, hits = 0;
    if (first >= turn->count)
        return;
    for (int i = first; i < turn->count; i++)
        hits += turn->hit[i];
    struct sentence sentence = {""};
    if (first == turn->count - 1)
        add_shot(&sentence, news, chart);
    else
        add_shots(&sentence, news, first, hits);
    add_sinkings(&sentence, news);
    bool good = hits > 0 || news->sunk != 0;
    messages_add(log, good ? news->tone : TONE_PLAIN, "%s fired%s%c", news->who, sentence.text,
                 good ? '!' : '.');
}

static void tell_round(struct messages *log, const struct game_view *before,
                       const struct game_view *now)
{
    unsigned sank = now->rules.tell == TELL_HIT ? 0 : before->enemy_afloat & ~now->enemy_afloat;
    tell_turn(log,
              &(struct news){&now->rules, "You", "the", TONE_GOOD, &now->last,
                             now->shots - before->shots, sank},
              &now->target);
    tell_turn(log,
              &(struct news){&now->rules, "The enemy", "your", TONE_BAD, &now->last_enemy,
                             now->enemy_shots - before->enemy_shots, before->afloat & ~now->afloat},
              &now->own);
}

static void tell_start(struct messages *log, const struct game_view *now)
{
    int ships = now->rules.ship_count, robots = now->rules.robots;
    if (robots == classic_robot_rules.robots)
        messages_add(log, TONE_PLAIN, "Five robots hide on the field. Terminate them all.");
    else if (robots > 0)
        messages_add(log, TONE_PLAIN, "Robots on the field: %d. Terminate them all.", robots);
    else if (now->in_room)
        messages_add(log, TONE_NOTICE, "You play %s. Each round, you both fire at once.",
                     now->enemy.text);
    else if (ships == classic_rules.ship_count)
        messages_add(log, TONE_PLAIN, "The enemy's five ships are in place. Sink them all.");
    else
        messages_add(log, TONE_PLAIN, "The enemy's fleet of %d is in place. Sink it.", ships);
}

static void tell_end(struct messages *log, const struct game_view *now)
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
    else if (now->shots > 0 && now->last_enemy.count > 0 && now->afloat == 0)
        messages_add(log, TONE_BAD, "You lost: %s sank your whole fleet.", now->enemy.text);
    else
        messages_add(log, TONE_BAD, "You resigned.");
}

void game_messages_begin(struct messages *log, const struct game_view *now)
{
    if (is_match(now))
        messages_add(log, TONE_NOTICE, "This is match %" PRIu64 " of league %s.", now->match,
                     now->league.text);
    if (state_is_over(now->state))
        tell_end(log, now);
    else if (now->shots > 0)
        messages_add(log, TONE_PLAIN, "The game goes on, at shot %d.", now->shots + 1);
    else
        tell_start(log, now);
}

void game_messages_update(struct messages *log, const struct game_view *before,
                          const struct game_view *now)
{
    if (before->state == STATE_PLACING && now->state == STATE_PLAYING)
        messages_add(log, TONE_PLAIN, "Your fleet is ready. It can move until your first shot.");
    if (now->kind == PLAY_ROBOTS && now->shots > before->shots)
        tell_robot_shot(log, now);
    else if (now->kind == PLAY_BATTLESHIP)
        tell_round(log, before, now);
    if (state_is_over(now->state) && !state_is_over(before->state))
        tell_end(log, now);
}
