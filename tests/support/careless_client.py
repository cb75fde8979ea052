"""Fires four shots rightly, but for the one mistake that its argument names. It exits with 1 as
soon as a reply is not what the rules say."""

import os
import socket
import sys

MISTAKE = sys.argv[1]


class Link:
    def __init__(self) -> None:
        self.socket = socket.create_connection(("127.0.0.1", int(os.environ["GRIDFIRE_PORT"])), 30)
        self.unread = b""
        self.ask("MODE script")

    def line(self) -> str:
        if MISTAKE == "one-recv":
            return self.socket.recv(4096).decode().strip().split("\n")[-1]
        while b"\n" not in self.unread:
            if MISTAKE == "prefix" and self.unread.startswith(b"OK "):
                self.unread += b"\n"
            elif more := self.socket.recv(4096):
                self.unread += more
            else:
                raise ConnectionError
        line, _, self.unread = self.unread.partition(b"\n")
        return line.decode()

    def ask(self, command: str) -> str:
        self.socket.sendall(f"{command}\n".encode())
        while (line := self.line()).startswith("#") or not line:
            pass
        if MISTAKE != "gives-up" and line.startswith(("ERR busy ", "ERR storage ")):
            return self.ask(command)
        return line


def keys_of(reply: str, *wanted: str) -> dict[str, str]:
    keys = dict(word.split("=") for word in reply.split() if "=" in word)
    is_whole = all(keys.get(key) for key in wanted)
    if not reply.startswith("OK ") or not is_whole or (MISTAKE == "counts" and len(keys) != 4):
        sys.exit(f"a bad reply: {reply}")
    return keys


link, game = Link(), ""


def insist(command: str) -> str:
    global link
    while True:
        try:
            if not link:
                link = Link()
                if game:
                    link.ask(f"RESUME {game}")
            return link.ask(command)
        except ConnectionError:
            link = None


game = keys_of(insist("NEW robots seed=1"), "game", "id", "state", "active")["id"]
for shot in range(1, 5):
    number = "" if MISTAKE == "resends" else f" shot={shot}"
    keys = keys_of(insist(f"FIRE A{shot}{number}"), "cell", "state", "shots", "active")
    if keys["shots"] != str(shot):
        sys.exit(f"shot {shot} was counted as {keys['shots']}")
sys.exit(3 if MISTAKE == "none-but-fails" else 0)
