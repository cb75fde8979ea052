#!/usr/bin/env python3
"""Runs server.py with one of the faults in faults/ planted in it.

    gridfire conform -- python3 faulty.py NAME

With --list, it prints the name of each fault, and the check that must catch it.

A fault starts with its name and what it does. After ">" comes its check, and then its edits:

    limit-1023: A line of exactly 1,024 bytes is too long.
    > lines/longest-line
    - len(line) > MAX_LINE
    + len(line) >= MAX_LINE

The text after "-" must be in server.py exactly once. The text after "+" replaces it, indented
like the line that it is on. Either may have several lines.
"""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent


@dataclass
class Edit:
    old: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)


@dataclass
class Fault:
    check: str = ""
    edits: list[Edit] = field(default_factory=list)


def read_faults() -> dict[str, Fault]:
    faults: dict[str, Fault] = {}
    fault = Fault()
    text = "\n".join(path.read_text() for path in sorted(HERE.glob("faults/*.txt")))
    for line in text.splitlines():
        if match := re.match(r"([a-z0-9-]+): ", line):
            if match[1] in faults:
                sys.exit(f"two faults are named {match[1]}")
            fault = faults[match[1]] = Fault()
        elif line.startswith("> "):
            fault.check = line[2:]
        elif line.startswith("- "):
            if not fault.edits or fault.edits[-1].new:
                fault.edits.append(Edit())
            fault.edits[-1].old.append(line[2:])
        elif line.startswith("+ "):
            fault.edits[-1].new.append(line[2:])
        elif line and not line.startswith("#"):
            sys.exit(f"a line in faults/ means nothing: {line}")
    return faults


def plant(name: str, edits: list[Edit]) -> str:
    """Returns the server's source with the edits made. Each must fit in exactly one place."""
    source = (HERE / "server.py").read_text()
    for edit in edits:
        pattern = r"\n *".join(re.escape(line.strip()) for line in edit.old)
        places = list(re.finditer(pattern, source))
        if len(places) != 1:
            sys.exit(f"{name}: server.py has this {len(places)} times, not once: {edit.old[0]}")
        before, after = source[: places[0].start()], source[places[0].end() :]
        line = before.rpartition("\n")[2]
        indent = " " * (len(line) - len(line.lstrip()))
        source = before + f"\n{indent}".join(edit.new) + after
    return source


def main() -> None:
    faults = read_faults()
    if sys.argv[1:] == ["--list"]:
        for name, fault in faults.items():
            print(name, fault.check)
    elif len(sys.argv) == 2 and sys.argv[1] in faults:
        name = sys.argv[1]
        exec(compile(plant(name, faults[name].edits), name, "exec"), {"__name__": "__main__"})
    else:
        sys.exit("usage: faulty.py NAME, where faulty.py --list gives the names")


if __name__ == "__main__":
    main()
