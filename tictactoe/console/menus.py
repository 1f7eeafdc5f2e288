"""The menus that `tictactoe` opens with."""

import argparse
import random
from collections import Counter

from tictactoe.agents.base import Player
from tictactoe.agents.specs import LEARNERS
from tictactoe.console import art
from tictactoe.console.notation import HUMAN, read_spec
from tictactoe.console.playing import Seats, play_one, seated
from tictactoe.console.terminal import ask, choose, harmless
from tictactoe.game.board import Board

MENU = {
    "R": ("random", "plays anywhere"),
    "U": ("rules", "wins, blocks, takes the centre"),
    "A": ("alphabeta", "searches ahead"),
    "M": ("mcts", "plays thousands of random games"),
    **{learner.menu[0]: (name, learner.menu[1]) for name, learner in LEARNERS.items()},
}
STAND_IN = "rules"


def pick_spec(question: str, start: Board) -> str:
    print()
    for key, (spec, words) in MENU.items():
        print(f"  [{key}] {spec:<10} {words}")

    def read(answer: str) -> str:
        spec = MENU[answer.upper()][0] if answer.upper() in MENU else read_spec(answer)
        if spec in ("", HUMAN):
            raise ValueError(f"please answer one of {', '.join(MENU)}, or a spec such as mcts:500")
        if spec == "alphabeta" and start.rules.size > 16:
            spec = "alphabeta:1s"
        try:
            seated(spec, start, None)
        except (ValueError, ImportError) as error:
            if spec.partition(":")[0] not in LEARNERS:
                raise
            print(f"  {harmless(error)}.\n  So {STAND_IN} will play instead.")
            return STAND_IN
        return spec

    return ask(f"{question} (a letter, or any spec)", read)


def menus(options: argparse.Namespace) -> None:
    rng, empty = random.Random(options.seed), Board(options.rules)

    def agent(question: str) -> Player | None:
        return seated(pick_spec(question, empty), empty, rng.getrandbits(64))

    print(art.title())
    humans = choose("\nHow many humans are playing: 0, 1 or 2?", {"0": 0, "1": 1, "2": 2})
    seats: Seats = {"X": agent("Who plays X?") if humans == 0 else None}
    seats["O"] = agent("Who plays O?") if humans < 2 else None
    results = Counter[str | None]()
    while True:
        if humans == 1:
            starters = {"H": "X", "C": "O"}
            first = choose("You are X. Who starts: [H]uman or [C]omputer?", starters, "H")
        else:
            first = choose("Who starts: X or O?", {"X": "X", "O": "O"}, "X")
        results[play_one(seats, Board(options.rules, first)).winner] += 1
        print(f"Score: X {results['X']}, O {results['O']}, drawn {results[None]}.")
        if not choose("\nPlay again: [Y]es or [N]o?", {"Y": True, "N": False}):
            print("Goodbye.")
            return
