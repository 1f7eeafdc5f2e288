"""Ranking 200 made-up engines on Connect Four, in nine rounds at 0.02 s a move."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Result, time_and_memory
from tests.course.classroom import lay_out, rows_of
from tests.course.project_answers import source_of

# An engine may not call the course's agents, so the strong ones are an answer to the project.
STRONG = source_of("engine_full")
# It uses all of its time, as most would, and then plays by rules of thumb, or now and then blindly.
ORDINARY = """\
import random, time
from tictactoe.game import winning_squares
def rules(board):
    own, other = (winning_squares(board, mark) for mark in sorted("XO", key=board.to_move.__ne__))
    return random.choice(own or other or board.moves)
def agent(board, seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass
    return random.choice(board.moves) if random.random() < {} else rules(board)
"""
# It avoids every square that wins or blocks.
WEAK = """\
from tictactoe.game import winning_squares
def agent(board):
    good = winning_squares(board, "X") + winning_squares(board, "O")
    return min(board.moves, key=lambda move: (move in good, -abs((move - 1) % 7 - 3), move))
"""
LATER = "import os\ndef agent(board):\n    if board.empties < 39: {}\n    return board.moves[0]\n"
FAULTS = ["while True: pass", "10 ** 10 ** 10", "os._exit(0)", "1 / 0", "return 99"]


def run() -> Iterator[Result]:
    files = {f"strong{n}.py": STRONG for n in range(5)}
    files |= {f"weak{n}.py": WEAK for n in range(5)}
    files |= {f"broken{n}.py": LATER.format(f"\n        {f}") for n, f in enumerate(FAULTS)}
    files |= {"broken5.py": "def agent(:", "broken6.py": "exit()\ndef agent(board): pass"}
    files |= {f"plain{n}.py": ORDINARY.format(n / 400) for n in range(200 - len(files))}
    with tempfile.TemporaryDirectory() as scratch:
        download, page = lay_out(Path(scratch, "engines.zip"), files), Path(scratch, "out.html")
        options = "--out", page, "--seconds", 0.02, "--rounds", 9, "--jobs", 2
        seconds, megabytes = time_and_memory("course.cli", "tournament", download, *options)
        rows = rows_of(page.with_suffix(".csv"), "entrant")
    measured = f"{seconds / 60:.1f} min, in {megabytes:.0f} MB"
    yield Result("Ranking 200 engines", measured, "at most 15 min", seconds <= 900)
    for kind, first, last in (("strong", 1, 10), ("weak", 181, 200), ("broken", 191, 200)):
        places = [place for place, name in enumerate(rows, 1) if name.startswith(kind)]
        is_met = first <= min(places) and max(places) <= last
        measured = ", ".join(map(str, places))
        yield Result(f"Places of the {kind} ones", measured, f"{first} to {last}", is_met)
    lost = sum(int(row["forfeits"]) for name, row in rows.items() if not name.startswith("broken"))
    yield Result("Games forfeited by the sound ones", str(lost), "none", not lost)
