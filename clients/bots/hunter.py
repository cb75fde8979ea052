#!/usr/bin/env python3
"""A bot to copy from: gridfire arena clients/bots/hunter.py

Commands go to stdout and replies come on stdin; print anything else to stderr.
At Battleship it searches a checkerboard, and tries the neighbours of each hit.
It asks for the RULES, so it plays on any board, and fires salvos.
"""

import itertools
import os
import random
import sys


def ask(command: str) -> list[dict[str, str]]:
    """Sends a command, and returns the keys of any ROWs and of its OK, whose word is "word"."""
    print(command, flush=True)  # unflushed, it stays in a buffer, and both sides wait
    lines = []
    for line in sys.stdin:
        kind, *words = line.split()
        if kind not in ("OK", "ROW", "ERR"):
            continue
        if kind == "ERR":
            sys.exit(f"hunter.py: {command}: {line.strip()}")
        lines.append(dict(key.split("=", 1) for key in words if "=" in key) | {"word": words[0]})
        if kind != "ROW":
            return lines
    sys.exit(0)  # the input has closed: there are no more games


def play_battleship(reply: dict[str, str], untried: list[tuple[int, int]]) -> None:
    if reply["state"] == "placing":
        reply = ask("PLACE random")[-1]
    random.shuffle(untried)
    untried.sort(key=lambda cell: sum(cell) % 2)  # the next shot is the last in the list
    while reply["state"] == "playing":
        shots = [untried.pop() for _ in range(int(reply.get("due", 1)))]
        *rows, reply = ask("FIRE " + " ".join(f"{row},{column}" for row, column in shots))
        for (y, x), told in zip(shots, rows or [reply], strict=False):  # a salvo has rows
            if told.get("result", told["word"]) == "hit":
                untried.sort(key=[(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)].__contains__)


def play_robots(reply: dict[str, str], field: list[tuple[int, int]]) -> None:
    """Sweeps the field, which is par."""
    cells = itertools.cycle(field)
    while reply["state"] == "playing":
        row, column = next(cells)
        reply = ask(f"FIRE {row},{column}")[-1]


random.seed(os.environ.get("GRIDFIRE_BOT_SEED"))
while True:
    start = ask("NEW " + os.environ.get("GRIDFIRE_GAME", "battleship"))[-1]
    play = play_robots if start["game"] == "robots" else play_battleship
    rules = ask("RULES")[-1]
    rows, columns = (range(1, int(rules[key]) + 1) for key in ("rows", "columns"))
    play(start, list(itertools.product(rows, columns)))
