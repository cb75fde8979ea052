/* A bot to copy from: cc -o hunter hunter.c && gridfire arena ./hunter
 * Commands go to stdout and replies come on stdin; print anything else to stderr.
 * At Battleship it searches a checkerboard, and tries the neighbours of each hit.
 * It plays only the classic rules; hunter.py plays any. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 10, ROBOT_SIDE = 5 };
enum mark { UNKNOWN, FIRED, HIT };

static char reply[1024];

/* Sends a command and reads its reply. Ends the bot when its input closes. */
static void ask(const char *verb, const char *argument)
{
    /* Unflushed, the command stays in the buffer, and both sides wait. */
    if (printf("%s %s\n", verb, argument) < 0 || fflush(stdout) != 0)
        exit(EXIT_FAILURE);
    if (!fgets(reply, sizeof reply, stdin))
        exit(EXIT_SUCCESS);
    if (strncmp(reply, "ERR", 3) == 0) {
        fprintf(stderr, "hunter: %s %s: %s", verb, argument, reply);
        exit(EXIT_FAILURE);
    }
}

static bool reply_has(const char *words)
{
    return strstr(reply, words) != NULL;
}

/* Both count from 1. */
static void fire(int row, int column)
{
    char cell[32];
    snprintf(cell, sizeof cell, "%d,%d", row, column);
    ask("FIRE", cell);
}

/* The board has a rim, so that every square has four neighbours. */
static int appeal(enum mark board[][SIDE + 2], int row, int column)
{
    if (board[row][column] != UNKNOWN)
        return -1;
    int hits = (board[row - 1][column] == HIT) + (board[row + 1][column] == HIT) +
               (board[row][column - 1] == HIT) + (board[row][column + 1] == HIT);
    return 2 * hits + (row + column) % 2;
}

static void play_battleship(void)
{
    enum mark board[SIDE + 2][SIDE + 2] = {{UNKNOWN}};
    if (reply_has("state=placing"))
        ask("PLACE", "random");
    while (reply_has("state=playing")) {
        int row = 1;
        int column = 1;
        for (int square = 0; square < SIDE * SIDE; square++) {
            if (appeal(board, square / SIDE + 1, square % SIDE + 1) > appeal(board, row, column)) {
                row = square / SIDE + 1;
                column = square % SIDE + 1;
            }
        }
        fire(row, column);
        board[row][column] = reply_has("OK hit") ? HIT : FIRED;
    }
}

/* Sweeps the field, which is par. */
static void play_robots(void)
{
    for (int shot = 0; reply_has("state=playing"); shot++)
        fire(shot / ROBOT_SIDE % ROBOT_SIDE + 1, shot % ROBOT_SIDE + 1);
}

int main(void)
{
    const char *game = getenv("GRIDFIRE_GAME");
    for (;;) {
        ask("NEW", game ? game : "battleship");
        if (reply_has("game=robots"))
            play_robots();
        else
            play_battleship();
    }
}
