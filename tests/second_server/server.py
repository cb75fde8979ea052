#!/usr/bin/env python3
"""A second server for the core protocol, written from protocol/README.md alone.

    GRIDFIRE_PORT=7510 GRIDFIRE_CONFIG=fleet.cfg python3 server.py

It shares no code with gridfired, and has its own wording, ids and chance. So
a check that it fails either demands more than the core or has found a bug here.
"""

from __future__ import annotations

import contextlib
import os
import random
import re
import secrets
import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

MAX_LINE = 1024
MAX_SEED = 2**64 - 1
FIELD_SIZE = 5
BOARD_SIZE = 10
LENGTHS = {"A": 5, "B": 4, "F": 3, "S": 3, "M": 2}
LETTERS = {"carrier": "A", "battleship": "B", "frigate": "F", "submarine": "S", "minesweeper": "M"}
DIRECTIONS = {"down": (1, 0), "up": (-1, 0), "left": (0, -1), "right": (0, 1)}

Cell = tuple[int, int]  # A row and a column, both counted from 1.


class RefusedError(Exception):
    """An ERR reply. It is always raised before anything has changed."""

    def __init__(self, code: str, sentence: str) -> None:
        super().__init__(f"{code} {sentence}")


# Words and cells (sections 1 and 2)


def split_words(line: bytes) -> list[str]:
    """Returns a line's words in lower case, without its comment."""
    text = line.partition(b"#")[0].lower().decode("ascii", errors="replace")
    return re.findall(r"[^ \t]+", text)


def parse_cell(word: str) -> Cell:
    """Reads a cell, which may be off the board: that error ranks lower."""
    if word.startswith("(") and word.endswith(")"):
        word = word[1:-1]
    if match := re.fullmatch(r"([a-z]),?([0-9]+)", word):
        return ord(match[1]) - ord("a") + 1, int(match[2])
    if match := re.fullmatch(r"([0-9]+),([0-9]+)", word):
        return int(match[1]), int(match[2])
    raise RefusedError("syntax", "write a cell like B3")


def check_on_board(cell: Cell, size: int) -> None:
    row, column = cell
    if not (1 <= row <= size and 1 <= column <= size):
        raise RefusedError("off-board", f"there are only {size} rows and {size} columns")


def all_cells(size: int) -> list[Cell]:
    return [(row, column) for row in range(1, size + 1) for column in range(1, size + 1)]


def show_cell(cell: Cell | None) -> str:
    return f"{chr(ord('A') + cell[0] - 1)}{cell[1]}" if cell else "-"


def show_list(items: list[str]) -> str:
    return ",".join(items) or "-"


def show_cells(cells: list[Cell]) -> str:
    return show_list([show_cell(cell) for cell in cells])


def show_flag(flag: bool) -> str:
    return "yes" if flag else "no"


class Game:
    """What the two games have in common."""

    name: str

    def __init__(self, seed: int) -> None:
        self.id = "g" + secrets.token_hex(6)
        self.seed = seed
        self.chance = random.Random(seed)
        self.state = "playing"
        self.shots = 0
        self.holder: Session | None = None

    def is_over(self) -> bool:
        return self.state in ("won", "lost")

    def check_not_over(self) -> None:
        if self.is_over():
            raise RefusedError("game-over", "this game has ended")

    def heading(self) -> str:
        return f"game={self.name} id={self.id} state={self.state}"


# Robot World (section 4)


@dataclass
class Robot:
    cell: Cell | None  # None once it is terminated.
    protected: bool = True

    def terminate(self) -> None:
        self.cell = None
        self.protected = False


class RobotWorld(Game):
    name = "robots"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.robots = [Robot(cell) for cell in self.chance.sample(all_cells(FIELD_SIZE), 5)]
        self.last = "-"

    def active(self) -> int:
        return sum(robot.cell is not None for robot in self.robots)

    def robot_at(self, cell: Cell) -> Robot | None:
        return next((robot for robot in self.robots if robot.cell == cell), None)

    def strike(self, cell: Cell) -> str:
        robot = self.robot_at(cell)
        if robot is None:
            return "miss"
        if not robot.protected:
            robot.terminate()
            return "terminated"
        landing = self.chance.choice([other for other in all_cells(FIELD_SIZE) if other != cell])
        victim = self.robot_at(landing)
        if victim is not None:
            robot.terminate()
            victim.terminate()
            return "collided"
        robot.cell = landing
        robot.protected = False
        return "jumped"

    def fire(self, cell: Cell) -> str:
        self.check_not_over()
        check_on_board(cell, FIELD_SIZE)
        self.shots += 1
        self.last = self.strike(cell)
        if self.active() == 0:
            self.state = "won"
        return (
            f"{self.last} cell={show_cell(cell)} state={self.state}"
            f" shots={self.shots} active={self.active()}"
        )

    def opening(self) -> str:
        return f"{self.heading()} active={self.active()}"

    def status(self) -> str:
        return f"{self.heading()} shots={self.shots} active={self.active()} last={self.last}"

    def reveal(self) -> list[str]:
        return [
            f"robot={number} cell={show_cell(robot.cell)} protected={show_flag(robot.protected)}"
            f" terminated={show_flag(robot.cell is None)}"
            for number, robot in enumerate(self.robots, start=1)
        ]


# Placing ships (section 5)


@dataclass
class Placement:
    """The words of a PLACE, well formed but not yet held against the rules."""

    ship: str
    cells: list[Cell]
    direction: tuple[int, int] | None = None


def parse_placement(words: list[str]) -> Placement:
    if len(words) < 2:
        raise RefusedError("syntax", "give a ship and its place, like A A1 down")
    if len(words) == 3 and words[2] in DIRECTIONS:
        return Placement(words[0], [parse_cell(words[1])], DIRECTIONS[words[2]])
    return Placement(words[0], [parse_cell(word) for word in words[1:]])


def ship_letter(word: str) -> str | None:
    return word.upper() if word.upper() in LENGTHS else LETTERS.get(word)


def run_of_cells(start: Cell, direction: tuple[int, int], length: int) -> list[Cell]:
    (row, column), (down, right) = start, direction
    return [(row + step * down, column + step * right) for step in range(length)]


def ship_cells(placement: Placement, length: int) -> list[Cell]:
    """Returns the cells that a ship would cover, from the top or the left."""
    given = placement.cells
    if placement.direction:
        given = run_of_cells(given[0], placement.direction, length)
    for cell in given:
        check_on_board(cell, BOARD_SIZE)
    rows = {row for row, _ in given}
    columns = {column for _, column in given}
    if len(rows) > 1 and len(columns) > 1:
        raise RefusedError("diagonal", "a ship lies along one row or one column")
    (top, left), (bottom, right) = min(given), max(given)
    covered = [(row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)]
    if len(given) == 2:  # These are the two ends.
        given = covered
    if len(given) != length or len(set(given)) != length:
        raise RefusedError("wrong-length", f"that ship covers {length} cells")
    if sorted(given) != covered:
        raise RefusedError("gap", "a ship is all in one piece")
    return covered


@dataclass
class Shot:
    word: str
    cell: Cell | None = None
    ship: str = "-"


class Board:
    """One side's ships, and the cells at which the other side has fired."""

    def __init__(self) -> None:
        self.ships: dict[str, list[Cell]] = {}
        self.fired_at: set[Cell] = set()

    def ship_at(self, cell: Cell) -> str | None:
        return next((ship for ship, cells in self.ships.items() if cell in cells), None)

    def unplaced(self) -> list[str]:
        return [ship for ship in LENGTHS if ship not in self.ships]

    def place(self, placement: Placement) -> str:
        ship = ship_letter(placement.ship)
        if ship is None:
            raise RefusedError("unknown-ship", "the ships are A, B, F, S and M")
        cells = ship_cells(placement, LENGTHS[ship])
        if any(self.ship_at(cell) not in (None, ship) for cell in cells):
            raise RefusedError("overlap", "another ship lies there")
        self.ships[ship] = cells
        return ship

    def place_at_random(self, chance: random.Random) -> list[str]:
        if not self.unplaced():
            self.ships.clear()
        ships = self.unplaced()
        for ship in ships:
            while ship not in self.ships:
                start = chance.choice(all_cells(BOARD_SIZE))
                with contextlib.suppress(RefusedError):
                    self.place(Placement(ship, [start], chance.choice([(0, 1), (1, 0)])))
        return ships

    def is_sunk(self, ship: str) -> bool:
        return ship in self.ships and self.fired_at.issuperset(self.ships[ship])

    def afloat(self) -> list[str]:
        return [ship for ship in LENGTHS if not self.is_sunk(ship)]

    def take_shot(self, cell: Cell) -> Shot:
        ship = None if cell in self.fired_at else self.ship_at(cell)
        self.fired_at.add(cell)
        if ship is None:
            return Shot("miss", cell)
        return Shot("sunk", cell, ship) if self.is_sunk(ship) else Shot("hit", cell)

    def mark(self, cell: Cell, for_owner: bool) -> str:
        ship = self.ship_at(cell)
        if cell not in self.fired_at:
            return ship if ship and for_owner else "."
        if ship is None:
            return "o"
        return ship.lower() if for_owner else "x"

    def picture(self, for_owner: bool) -> str:
        marks = "".join(self.mark(cell, for_owner) for cell in all_cells(BOARD_SIZE))
        return "/".join(marks[i : i + BOARD_SIZE] for i in range(0, len(marks), BOARD_SIZE))


# The config file (section 7)


def parse_config(text: bytes) -> tuple[Board, list[Cell]]:
    board = Board()
    script: list[Cell] = []
    for line in text.splitlines():
        words = split_words(line)
        if words and ship_letter(words[0]):
            if ship_letter(words[0]) in board.ships:
                raise RefusedError("bad-config", "a ship is there twice")
            board.place(parse_placement(words))
        else:
            script += [parse_cell(word) for word in words]
    for shot in script:
        check_on_board(shot, BOARD_SIZE)
    if board.unplaced():
        raise RefusedError("bad-config", "a ship is missing")
    return board, script


def read_config() -> tuple[Board, list[Cell]]:
    """Returns the computer's fleet and its shots, as the file has them now."""
    try:
        return parse_config(Path(os.environ.get("GRIDFIRE_CONFIG", "fleet.cfg")).read_bytes())
    except OSError as error:
        raise RefusedError("bad-config", "the file cannot be read") from error
    except (RefusedError, ValueError) as error:
        raise RefusedError("bad-config", f"the file has a fault ({error})") from error


# Firing at ships (section 6)


class Battleship(Game):
    name = "battleship"
    opponent = "captain-python"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.state = "placing"
        self.own = Board()
        self.target, self.script = read_config()
        self.enemy_shots = 0
        self.sank: list[str] = []
        self.last = Shot("-")
        self.last_enemy = Shot("-")

    def place(self, placement: Placement | None) -> str:
        """Places one ship or, with no placement, ships at random."""
        self.check_not_over()
        if self.shots > 0:
            raise RefusedError("already-placed", "the battle has begun")
        ships = [self.own.place(placement)] if placement else self.own.place_at_random(self.chance)
        if not self.own.unplaced():
            self.state = "playing"
        cells = [cell for ship in ships for cell in self.own.ships[ship]]
        return (
            f"placed ship={show_list(ships)} cells={show_cells(cells)}"
            f" state={self.state} {self.unplaced()}"
        )

    def enemy_turn(self) -> Shot:
        if self.is_over() or self.enemy_shots == len(self.script):
            return Shot("none")
        shot = self.own.take_shot(self.script[self.enemy_shots])
        self.enemy_shots += 1
        if not self.own.afloat():
            self.state = "lost"
        return shot

    def fire(self, cell: Cell) -> str:
        self.check_not_over()
        if self.state == "placing":
            raise RefusedError("not-ready", "place your fleet first")
        check_on_board(cell, BOARD_SIZE)
        if cell in self.target.fired_at:
            raise RefusedError("already-fired", "try a new cell")
        self.shots += 1
        mine = self.last = self.target.take_shot(cell)
        if mine.word == "sunk":
            self.sank.append(f"{mine.ship}:{show_cell(cell)}")
        if not self.target.afloat():
            self.state = "won"
        theirs = self.last_enemy = self.enemy_turn()
        return (
            f"{mine.word} cell={show_cell(cell)} ship={mine.ship}"
            f" enemy={theirs.word} enemy_cell={show_cell(theirs.cell)} enemy_ship={theirs.ship}"
            f" state={self.state} shots={self.shots}"
        )

    def unplaced(self) -> str:
        return f"unplaced={show_list(self.own.unplaced())}"

    def opening(self) -> str:
        return f"{self.heading()} opponent={self.opponent} {self.unplaced()}"

    def status(self) -> str:
        return (
            f"{self.heading()} opponent={self.opponent}"
            f" shots={self.shots} enemy_shots={self.enemy_shots}"
            f" {self.unplaced()} afloat={show_list(self.own.afloat())}"
            f" enemy_afloat={show_list(self.target.afloat())} sank={show_list(self.sank)}"
            f" last={self.last.word} last_cell={show_cell(self.last.cell)}"
            f" last_enemy={self.last_enemy.word} last_enemy_cell={show_cell(self.last_enemy.cell)}"
            f" own={self.own.picture(for_owner=True)} target={self.target.picture(for_owner=False)}"
        )

    def reveal(self) -> list[str]:
        return [f"ship={ship} cells={show_cells(self.target.ships[ship])}" for ship in LENGTHS]


# Commands (sections 3 and 8)

Command = Callable[[list[str]], list[str]]  # From its arguments to the lines of its reply.

KINDS: dict[str, type[RobotWorld | Battleship]] = {"robots": RobotWorld, "battleship": Battleship}

# Every game that can be resumed, by its id. They stay until the server stops.
GAMES: dict[str, RobotWorld | Battleship] = {}

# RESUME lets two connections reach one game, so one command is played at a time.
ONE_AT_A_TIME = threading.Lock()


def check_count(arguments: list[str], least: int, most: int) -> None:
    if not least <= len(arguments) <= most:
        raise RefusedError("syntax", "that is the wrong number of words")


def parse_seed(word: str) -> int:
    match = re.fullmatch(r"seed=([0-9]+)", word)
    if not match or int(match[1]) > MAX_SEED:
        raise RefusedError("syntax", f"write seed=N, with N from 0 to {MAX_SEED}")
    return int(match[1])


class Session:
    """One connection's mode and game. A do_ method plays a command and returns its reply."""

    def __init__(self) -> None:
        self.mode = "human"
        self.game: RobotWorld | Battleship | None = None
        self.has_quit = False

    def answer(self, line: bytes) -> list[str]:
        try:
            if len(line) > MAX_LINE:
                raise RefusedError("too-long", f"keep a line to {MAX_LINE} bytes")
            words = split_words(line)
            if not words:
                return []
            command: Command | None = getattr(self, "do_" + words[0], None)
            if command is None:
                raise RefusedError("unknown-command", "I do not know that word")
            return command(words[1:])
        except RefusedError as error:
            return [f"ERR {error}"]

    def encode(self, lines: list[str]) -> bytes:
        if self.mode == "script":
            return "".join(line + "\n" for line in lines if not line.startswith("#")).encode()
        return "".join(line + "\r\n" for line in lines).encode()

    def current_game(self) -> RobotWorld | Battleship:
        if self.game is None:
            raise RefusedError("no-game", "start one with NEW")
        return self.game

    def take(self, game: RobotWorld | Battleship) -> None:
        if self.game:
            self.game.holder = None
        if game.holder:
            game.holder.game = None
        game.holder = self
        self.game = game

    def do_mode(self, arguments: list[str]) -> list[str]:
        if arguments not in (["script"], ["human"]):
            raise RefusedError("syntax", "the modes are script and human")
        self.mode = arguments[0]
        return [f"OK mode mode={self.mode}"]

    def do_new(self, arguments: list[str]) -> list[str]:
        check_count(arguments, 1, 2)
        seed = parse_seed(arguments[1]) if len(arguments) == 2 else secrets.randbits(64)
        if arguments[0] not in KINDS:
            raise RefusedError("unknown-game", "I play robots and battleship")
        game = KINDS[arguments[0]](seed)
        if self.game:
            del GAMES[self.game.id]
        GAMES[game.id] = game
        self.take(game)
        return ["# Good luck!", f"OK new {game.opening()} server=second"]

    def do_place(self, arguments: list[str]) -> list[str]:
        placement = None if arguments == ["random"] else parse_placement(arguments)
        game = self.current_game()
        if not isinstance(game, Battleship):
            raise RefusedError("wrong-game", "robots place themselves")
        return [f"OK {game.place(placement)}"]

    def do_fire(self, arguments: list[str]) -> list[str]:
        check_count(arguments, 1, 1)
        cell = parse_cell(arguments[0])
        return ["# Boom.", f"OK {self.current_game().fire(cell)} noise=boom"]

    def do_status(self, arguments: list[str]) -> list[str]:
        check_count(arguments, 0, 0)
        return [f"OK status {self.current_game().status()} weather=calm"]

    def do_resign(self, arguments: list[str]) -> list[str]:
        check_count(arguments, 0, 0)
        game = self.current_game()
        game.check_not_over()
        game.state = "lost"
        return ["OK resigned state=lost"]

    def do_reveal(self, arguments: list[str]) -> list[str]:
        check_count(arguments, 0, 0)
        game = self.current_game()
        if not game.is_over():
            raise RefusedError("hidden", "no peeking before the end")
        rows = [f"ROW {row} game={game.name}" for row in game.reveal()]
        return [*rows, f"OK revealed seed={game.seed}"]

    def do_resume(self, arguments: list[str]) -> list[str]:
        check_count(arguments, 1, 1)
        game = GAMES.get(arguments[0])
        if game is None:
            raise RefusedError("unknown-id", "I keep no such game")
        self.take(game)
        return [f"OK resumed {game.status()} weather=calm"]

    def do_quit(self, arguments: list[str]) -> list[str]:
        check_count(arguments, 0, 0)
        self.has_quit = True
        return ["# Come back soon.", "OK bye"]


# Connections (section 1)


def read_lines(client: socket.socket) -> Iterator[bytes]:
    """Yields each line without its ending, however TCP has cut the stream."""
    pending = b""
    while data := client.recv(4096):
        *lines, pending = (pending + data).split(b"\n")
        for line in lines:
            yield line.removesuffix(b"\r")
        # Of an endless line, keep only enough to see that it is too long, even without a CR.
        pending = pending[: MAX_LINE + 2]


def serve(client: socket.socket) -> None:
    session = Session()
    client.sendall(session.encode(["# Ahoy! This is the second server.", "# Try NEW robots."]))
    for line in read_lines(client):
        with ONE_AT_A_TIME:
            reply = session.answer(line)
        client.sendall(session.encode(reply))
        if session.has_quit:
            break
    # Closing with input unread would reset the connection, which can lose the last replies.
    client.shutdown(socket.SHUT_WR)
    while client.recv(4096):
        pass


class Handler(socketserver.BaseRequestHandler):
    def handle(self) -> None:
        # A client may vanish at any moment. Its game stays in GAMES.
        with contextlib.suppress(OSError):
            self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            serve(self.request)


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128


def main() -> None:
    port = int(os.environ.get("GRIDFIRE_PORT", "7510"))
    with Server(("127.0.0.1", port), Handler) as server, contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main()
