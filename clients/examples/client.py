#!/usr/bin/env python3
"""Plays one game of Battleship, by firing wherever the server's HINT says.

    gridfire with --faults all -- python3 client.py [seed=N]

It finds the server by GRIDFIRE_HOST and GRIDFIRE_PORT, and heeds GRIDFIRE_TLS and GRIDFIRE_TLS_CA.
"""

import os
import socket
import ssl
import sys
import time

HOST = os.environ.get("GRIDFIRE_HOST") or "127.0.0.1"
PORT = int(os.environ.get("GRIDFIRE_PORT") or 7510)
TLS_CA = os.environ.get("GRIDFIRE_TLS_CA") or None
HAS_TLS = bool(TLS_CA) or (os.environ.get("GRIDFIRE_TLS") or "0") != "0"


class Server:
    """A connection that is made again when it drops, and then takes up its game."""

    game = ""
    is_ready = False

    def connect(self) -> None:
        self.link = socket.create_connection((HOST, PORT), timeout=10)
        if HAS_TLS:
            context = ssl.create_default_context(cafile=TLS_CA)
            if TLS_CA:  # It may hold the server's own certificate, whoever has signed that.
                context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
            self.link = context.wrap_socket(self.link, server_hostname=HOST)
        self.lines = self.link.makefile()
        self.exchange("MODE script")
        if self.game:
            self.exchange(f"RESUME {self.game}")
        self.is_ready = True

    def exchange(self, text: str) -> dict[str, str]:
        """Sends a command, and returns the keys of its OK line, whose word is "word"."""
        self.link.sendall(f"{text}\n".encode())
        # A line with no ending was cut short by a drop.
        while (line := self.lines.readline()).endswith("\n"):
            if line.startswith(("ERR busy ", "ERR storage ")):
                raise ConnectionError(repr(line.strip()))
            if line.startswith("ERR ") or not line.strip().isprintable():
                sys.exit(f"client.py: {line.strip()!r}")
            if line.startswith("OK "):
                _, word, *keys = line.split()
                return dict(key.split("=", 1) for key in keys) | {"word": word}
        raise ConnectionError("the server closed the connection")

    def command(self, text: str) -> dict[str, str]:
        """After any trouble it starts afresh, so the command must be safe to send twice."""
        for tries in range(20):
            time.sleep(tries / 50)
            try:
                if not self.is_ready:
                    self.connect()
                return self.exchange(text)
            except ssl.SSLCertVerificationError as error:
                sys.exit(f"client.py: {HOST} port {PORT}: {error}")
            except OSError as error:
                problem, self.is_ready = str(error), False
        sys.exit(f"client.py: {HOST} port {PORT}: {problem}")


server = Server()
server.game = server.command(" ".join(["NEW battleship opponent=hunter", *sys.argv[1:]]))["id"]
reply = server.command("PLACE random")

shots = 0
while reply["state"] == "playing":
    hint = server.command("HINT")
    shots += 1
    # With its number, a shot is played only once, however often it is sent.
    reply = server.command(f"FIRE {hint['cell']} shot={shots}")
    print(f"{reply['cell']}: {reply['word']}")

print(f"{reply['state']} after {reply['shots']} shots")
