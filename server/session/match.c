#include "server/session/match.h"

#include "protocol/wire/placing.h"
#include "server/session/battleship_replies.h"
#include "server/session/games.h"
#include "server/session/handlers.h"
#include "server/session/ledger.h"

enum { OPENING_ROUNDS = 5, TIMEOUTS_AT_A_TIME = 64 };

/* The first player's seat keeps the clock for both. */
static struct seat *timekeeper(const struct game *game)
{
    return game->seat->is_first ? game->seat : game->seat->rival->seat;
}

static void start_clock(struct referee *referee, const struct game *game)
{
    bool opening = game->battleship.target.shot_count == 0;
    micros allowed = referee->settings.move_time * (opening ? OPENING_ROUNDS : 1);
    timed_schedule(&referee->clocks[opening], &timekeeper(game)->clock,
                   referee_play_time(referee) + allowed);
}

void match_join(struct referee *referee, struct game *one, struct game *other)
{
    one->seat->rival = other;
    other->seat->rival = one;
    start_clock(referee, one);
}

int match_time_left(const struct referee *referee, const struct game *game)
{
    micros left = timekeeper(game)->clock.deadline - referee_play_time(referee);
    return left > 0 ? (int)earlier((left + SECOND - 1) / SECOND, INT32_MAX) : 0;
}

bool match_check_room(const struct session *first, const struct session *second,
                      struct refusal *why)
{
    return games_check_room(first->referee, !first->game + (second && !second->game), why);
}

static struct game *create_side(struct referee *referee, const struct command_options *wish,
                                const struct command_options *rivals_wish, struct refusal *why)
{
    struct game draft = {.kind = KIND_BATTLESHIP, .player = wish->player};
    draft.battleship = (struct battleship){0};
    draft.rng = rng_start(0, STREAM_OWN_FLEET);
    if (!games_draw_seed(referee, &draft, why))
        return NULL;
    draft.seat = seat_new(&wish->room, &rivals_wish->player);
    if (!draft.seat) {
        refusal_set(why, ERR_BUSY, SHORT_OF_MEMORY);
        return NULL;
    }
    draft.opponent = opponent_share(opponent_player());
    return games_create(referee, &draft, why);
}

bool match_start(struct session *sessions[2], const struct command_options *wishes[2],
                 struct refusal *why)
{
    struct referee *referee = sessions[0]->referee;
    struct game *games[2] = {NULL, NULL};
    if (!match_check_room(sessions[0], sessions[1], why) ||
        !(games[0] = create_side(referee, wishes[0], wishes[1], why)))
        return false;
    if (!(games[1] = create_side(referee, wishes[1], wishes[0], why))) {
        games_forget(referee, games[0], ENDING_NONE);
        return false;
    }
    games[0]->seat->is_first = true;
    match_join(referee, games[0], games[1]);
    for (int side = 0; side < 2; side++)
        games_adopt(sessions[side], games[side]);
    for (int side = 0; side < 2; side++) {
        games_make_way(referee);
        announce_new_game(sessions[side]);
    }
    return true;
}

/* Answers the FIRE of whoever waits for this game's round. */
static void answer_waiting_shot(struct game *game)
{
    struct session *session = game->holder;
    if (!session || !session->awaits_round)
        return;
    session->awaits_round = false;
    battleship_reply_round(session);
    session_wake(session);
}

/* A side gets its copy of the other's fleet only when that can no longer move. */
static void close_round(struct referee *referee, struct game *sides[2])
{
    for (int side = 0; side < 2; side++) {
        sides[side]->battleship.target.fleet = sides[!side]->battleship.own.fleet;
        sides[side]->seat->pending = NO_SQUARE;
        ledger_note_change(referee, sides[side]);
    }
}

static void finish(struct referee *referee, struct game *sides[2])
{
    list_remove(&timekeeper(sides[0])->clock.node);
    for (int side = 0; side < 2; side++) {
        sides[side]->seat->rival = NULL;
        games_note_end(referee, sides[side]);
    }
    ledger_note_record(referee, sides[sides[1]->seat->is_first]);
}

static void play_round(struct referee *referee, struct game *sides[2])
{
    const int shots[] = {sides[0]->seat->pending, sides[1]->seat->pending};
    close_round(referee, sides);
    for (int side = 0; side < 2; side++) {
        battleship_fire(&sides[side]->battleship, shots[side]);
        battleship_take_fire(&sides[side]->battleship, shots[!side]);
    }
    if (state_is_over(battleship_state(&sides[0]->battleship)))
        finish(referee, sides);
    else
        start_clock(referee, sides[0]);
}

void match_fire(struct session *session, int square)
{
    struct game *game = session->game;
    struct game *rival = game->seat->rival;
    game->seat->pending = square;
    if (rival->seat->pending == NO_SQUARE) {
        session->awaits_round = true;
        reply_say(&session->reply, "Waiting for %s's shot, up to %d seconds.", enemy_title(game),
                  match_time_left(session->referee, game));
        return;
    }
    play_round(session->referee, (struct game *[]){game, rival});
    battleship_reply_round(session);
    answer_waiting_shot(rival);
}

static void call_off(struct referee *referee, struct game *sides[2], const bool at_fault[2],
                     enum ending ending)
{
    close_round(referee, sides);
    for (int side = 0; side < 2; side++) {
        enum game_state verdict = !at_fault[side]   ? STATE_WON
                                  : at_fault[!side] ? STATE_DRAW
                                                    : STATE_LOST;
        battleship_call_off(&sides[side]->battleship, verdict, ending);
    }
    finish(referee, sides);
    for (int side = 0; side < 2; side++)
        answer_waiting_shot(sides[side]);
}

void match_concede(struct referee *referee, struct game *game, enum ending ending)
{
    call_off(referee, (struct game *[]){game, game->seat->rival}, (bool[]){true, false}, ending);
}

void match_time_out(struct referee *referee, struct game *game)
{
    struct game *sides[] = {game, game->seat->rival};
    const bool late[] = {sides[0]->seat->pending == NO_SQUARE,
                         sides[1]->seat->pending == NO_SQUARE};
    call_off(referee, sides, late, ENDING_TIMEOUT);
}

void match_write_status(struct session *session)
{
    const struct game *game = session->game;
    const struct seat *seat = game->seat;
    struct reply *reply = &session->reply;
    reply_text(reply, "enemy_name", seat->enemy.text);
    reply_text(reply, "pending", seat->pending == NO_SQUARE ? "" : square_name(seat->pending).text);
    if (seat->rival)
        reply_number(reply, "time_left", (uint64_t)match_time_left(session->referee, game));
    else
        reply_text(reply, "time_left", "");
    reply_text(reply, "reason", ending_words[battleship_ending(&game->battleship)]);
}

static const struct list *next_clock(const struct referee *referee)
{
    const struct list *clocks = referee->clocks;
    return &clocks[timed_next_deadline(&clocks[1]) < timed_next_deadline(&clocks[0])];
}

micros matches_deadline(const struct referee *referee)
{
    return timed_next_deadline(next_clock(referee));
}

void matches_tick(struct referee *referee)
{
    for (int i = 0;
         i < TIMEOUTS_AT_A_TIME && matches_deadline(referee) <= referee_play_time(referee); i++) {
        struct seat *seat = OWNER_OF(timed_first(next_clock(referee)), struct seat, clock);
        match_time_out(referee, seat->rival);
    }
}
