/* The operations that kind.c gathers into `battleship_kind`, and what the replies and the pictures
 * share. game.h says what each operation does. */
#ifndef PROTOCOL_GAMES_BATTLESHIP_INTERNAL_H
#define PROTOCOL_GAMES_BATTLESHIP_INTERNAL_H

#include "protocol/games/battleship/battleship.h"

/* turns.c */
struct game_size battleship_size(const struct rules *rules);
void battleship_start(struct record *record);
enum game_state battleship_state(const struct record *record, int side);
bool battleship_check_fire(const struct record *record, int side, const struct targets *targets,
                           int *squares, struct refusal *why);
bool battleship_fire(struct record *record, int side, int square);
int battleship_waiting_shots(const struct record *record, int side, int squares[LARGEST_SALVO]);
bool battleship_may_fire(const struct record *record, int side, int square);

/* replies.c */
void battleship_write_new(const struct view *view);
void battleship_write_status(const struct view *view);
void battleship_write_round(const struct view *view);
void battleship_reveal(const struct view *view);
uint64_t battleship_history(const struct view *view);
void battleship_describe(struct reply *reply, const struct rules *rules);
uint64_t battleship_watch(struct reply *reply, const struct record *record,
                          const char *const names[SIDE_COUNT], uint64_t after);

/* pictures.c */
void battleship_draw(const struct view *view, enum occasion occasion);
void battleship_prompt(const struct view *view);

/* These are the parts of REVEAL, HISTORY, RULES and WATCH that are for people. */
void battleship_draw_revealed(const struct view *view);
void battleship_draw_history(const struct view *view);
void battleship_say_rules(struct reply *reply, const struct rules *rules);
void battleship_draw_match(struct reply *reply, const struct record *record,
                           const char *const names[SIDE_COUNT]);

/* The side's shots that wait for the other player's, with `separator` between them. */
struct cell_list battleship_waiting_cells(const struct view *view, char separator);

#endif
