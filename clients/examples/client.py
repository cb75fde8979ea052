#!/usr/bin/env python3
"""Plays one game of Battleship, by firing wherever the server's HINT says.

    gridfire with -- python3 client.py

It finds the server by GRIDFIRE_HOST and GRIDFIRE_PORT.
"""

import os
import socket
import sys
from typing import TextIO


def command(server: TextIO, text: str) -> dict[str, str]:
    """Sends a command, and returns the keys of its OK line, whose word is "word"."""
    print(text, file=server, flush=True)
    while line := server.readline():
        if line.startswith("ERR ") or not line.strip().isprintable():
            sys.exit(f"client.py: {line.strip()!r}")
        if line.startswith("OK "):
            _, word, *keys = line.split()
            return dict(key.split("=", 1) for key in keys) | {"word": word}
    sys.exit("client.py: the server closed the connection")


def play(server: TextIO) -> None:
    command(server, "MODE script")
    command(server, "NEW battleship opponent=hunter")
    reply = command(server, "PLACE random")

    while reply["state"] == "playing":
        hint = command(server, "HINT")
        reply = command(server, f"FIRE {hint['cell']}")
        print(f"{reply['cell']}: {reply['word']}")

    print(f"{reply['state']} after {reply['shots']} shots")


host = os.environ.get("GRIDFIRE_HOST") or "127.0.0.1"
port = int(os.environ.get("GRIDFIRE_PORT") or 7510)
try:
    with socket.create_connection((host, port), timeout=10) as link, link.makefile("rw") as stream:
        play(stream)
except OSError as error:
    sys.exit(f"client.py: {host} port {port}: {error}")
