#include "clients/bench/duel.h"

#include "protocol/games/battleship/battleship.h"
#include "protocol/wire/wire.h"

#include <unistd.h>

enum { STEP_NEW, STEP_PLACE, FIRST_SHOT };

/* Forty shots on one colour of a checkerboard, which cannot sink a ship or end the game. */
static struct cell_name target_of(int seat, int step)
{
    static const int strides[] = {1, 3, 7, 9, 11, 13, 17, 19, 21, 23};
    int index = (seat + step * strides[seat / 50 % 10]) % 50;
    int row = index / 5;
    return square_name(square_at((struct location){row, 2 * (index % 5) + (row + seat / 500) % 2}));
}

void duel_add_command(struct buffer *out, int seat, int step)
{
    if (step == STEP_NEW) {
        buffer_printf(out, "NEW battleship room=bench-%d-%d\n", (int)getpid(), seat / 2);
    } else if (step == STEP_PLACE) {
        buffer_add(out, "PLACE random\n");
    } else {
        buffer_add(out, "FIRE ");
        buffer_add(out, target_of(seat, step).text);
        buffer_add(out, "\n");
    }
}

void duel_check_reply(struct text reply, int seat, int step, struct tally *tally)
{
    if (step < FIRST_SHOT) {
        tally->errors += !text_starts_with(reply, step == STEP_NEW ? "OK new " : "OK placed ");
        return;
    }
    int rival = seat % 2 == 0 ? seat + 1 : seat - 1;
    tally->shots++;
    tally->errors += !text_is(answer_value(reply, "cell"), target_of(seat, step).text) ||
                     !text_is(answer_value(reply, "enemy_cell"), target_of(rival, step).text) ||
                     (int)answer_number(reply, "shots") != step - FIRST_SHOT + 1;
}
