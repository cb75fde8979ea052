#!/usr/bin/env python3
"""A bot to copy from: gridfire arena clients/bots/hunter.py

Commands go to stdout and replies come on stdin; print anything else to stderr.
At Battleship it searches a checkerboard, and tries the neighbours of each hit.
"""

import itertools
import os
import random
import sys


def ask(command: str) -> dict[str, str]:
    """Sends a command, and returns the keys of its reply, with its word as "word"."""
    print(command, flush=True)  # unflushed, it stays in a buffer, and both sides wait
    for line in sys.stdin:
        kind, word, *keys = line.split()
        if kind == "ERR":
            sys.exit(f"hunter.py: {command}: {line.strip()}")
        if kind == "OK":
            return dict(key.split("=", 1) for key in keys) | {"word": word}
    sys.exit(0)  # the input has closed: there are no more games


def play_battleship(reply: dict[str, str]) -> None:
    if reply["state"] == "placing":
        reply = ask("PLACE random")
    untried = list(itertools.product(range(1, 11), repeat=2))  # (row, column)
    random.shuffle(untried)
    untried.sort(key=lambda cell: sum(cell) % 2)  # the next shot is the last in the list
    while reply["state"] == "playing":
        row, column = untried.pop()
        reply = ask(f"FIRE {row},{column}")
        if reply["word"] == "hit":
            around = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
            untried.sort(key=around.__contains__)


def play_robots(reply: dict[str, str]) -> None:
    """Sweeps the field, which is par."""
    cells = itertools.cycle(itertools.product(range(1, 6), repeat=2))
    while reply["state"] == "playing":
        row, column = next(cells)
        reply = ask(f"FIRE {row},{column}")


random.seed(os.environ.get("GRIDFIRE_BOT_SEED"))
while True:
    start = ask("NEW " + os.environ.get("GRIDFIRE_GAME", "battleship"))
    (play_robots if start["game"] == "robots" else play_battleship)(start)
