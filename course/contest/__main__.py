"""Rank a class's engines. This runs their code with your rights, and in no sandbox."""

from __future__ import annotations

import argparse
import os
import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

from course.commands import add_jobs, options_of, require_writable, say
from course.contest.entrants import FUNCTIONS, Engine, Entrant, Terms
from course.contest.standings import Standings
from course.downloads.files import files_in
from course.downloads.students import roll_of
from course.downloads.work import work_in
from tictactoe.console.notation import read_rules
from tictactoe.console.progress import progress_bar
from tictactoe.files import write_atomically
from tictactoe.game.board import Board
from tictactoe.isolation import in_parallel, preload
from tictactoe.judging.refereeing import Pairing
from tictactoe.judging.standings import Match
from tictactoe.judging.swiss import Swiss
from tictactoe.validation import seconds_allowed, whole_number
from tictactoe.words import counted, listed

# Each opening is played from both sides.
GAMES = 2
MOST_ENTRANTS = 2000


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m course tournament", description=__doc__)
    add = parser.add_argument
    add("download", type=Path, help="the zip or the folder, of notebooks or of Python files")
    add("--out", type=Path, default=Path("standings.html"), metavar="FILE", help="the page")
    add("--rules", default="connect4", help="connect4 (the default), 3x3 or such as 5x5:4")
    add("--rounds", type=int, default=9, metavar="N", help="default: 9")
    add("--seconds", type=float, default=0.1, help="the time for a move (default: 0.1)")
    add("--openings", type=int, default=2, metavar="N", help="random moves first (default: 2)")
    add("--function", metavar="NAME", help=f"the engine's name (default: {', '.join(FUNCTIONS)})")
    add("--seed", type=int, default=0, help="for the draw and the openings (default: 0)")
    add_jobs(parser)
    return parser


def _admit(entrant: Entrant) -> None:
    with closing(entrant):
        entrant.new_game(0)


def _play(pairing: Pairing) -> Match:
    first, second = pairing.agents
    assert isinstance(first, Entrant) and isinstance(second, Entrant)
    match = Match((first.name, second.name))
    # A process lasts for one match, so that memory does not grow with the field.
    with closing(first), closing(second):
        for played in pairing.play(range(GAMES)):
            match.add(played, pairing.start)
        first.trouble = second.trouble = ""  # A failed start costs this match only.
    return match


def contest(options: argparse.Namespace, scratch: Path, runs: ExitStack) -> None:
    functions = (options.function,) if options.function else FUNCTIONS
    terms = Terms(Board(read_rules(options.rules)), seconds_allowed(options.seconds), functions)
    rounds = whole_number("--rounds", options.rounds, 1, 100)
    openings = whole_number("--openings", options.openings, 0, 400)
    jobs, page = whole_number("--jobs", options.jobs, 1, 256), options.out
    if (table := page.with_suffix(".csv")) == page:
        raise ValueError("--out names the page, as in standings.html. A CSV file goes beside it")
    for path in (page, table):
        require_writable(path, [options.download])
    files = files_in(options.download, scratch, [page, table])
    works = {file: work for file in files if (work := work_in(file))}
    engines = {file: ["engine"] for file, work in works.items() if terms.engine_in(work)}
    roll = roll_of(files, lambda file: engines.get(file, ()), options.download.resolve().name)
    whole_number("the number of entrants", len(roll.students), 2, MOST_ENTRANTS)
    say(f"{counted(len(roll.students), 'entrant')} ({roll.layout}).", *roll.warnings)
    say(*(f"No student's, and not entered: {file}" for file in roll.strays[:5]))

    preload([Engine.__module__, "course.exercises", "numpy"])
    entrants = {s.label: Entrant(s, works, terms, runs) for s in roll.students}
    with progress_bar("Trying each engine") as progress:
        for done, _ in enumerate(in_parallel(_admit, entrants.values(), jobs), 1):
            progress(done, len(entrants))
    barred = {name: entrant.trouble for name, entrant in entrants.items() if entrant.trouble}
    say(*(f"{name} cannot play: {trouble}." for name, trouble in barred.items()))
    if len(entrants) - len(barred) < 2:
        raise ValueError("fewer than two engines can play")

    rng = Random(options.seed)
    swiss, matches = (
        Swiss((n for n in entrants if n not in barred), rounds, rng),
        list[list[Match]](),
    )
    with progress_bar("Matches") as progress:
        for number in range(swiss.rounds):
            pairings = [
                Pairing(
                    (entrants[a], entrants[b]), terms.start, rng.getrandbits(40), openings, None
                )
                for a, b in swiss.pair(number, GAMES)
            ]
            matches.append([])
            for match in in_parallel(_play, pairings, jobs):
                swiss.add(match)
                matches[-1].append(match)
                progress(sum(map(len, matches)), swiss.rounds * len(pairings))
    standings = Standings(swiss, matches, entrants, barred, terms, openings)
    write_atomically(page, standings.page())
    write_atomically(table, standings.csv())
    lost = Counter(forfeit.name for each in matches for match in each for forfeit in match.forfeits)
    if lost:
        say(f"Games forfeited: {listed(f'{name} ({n})' for name, n in lost.items())}.")
    say(*standings.leaders(10), f"The standings and every game are in {page}, and also in {table}.")


def main() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    with (
        options_of(_parser()) as options,
        tempfile.TemporaryDirectory() as scratch,
        ExitStack() as runs,
    ):
        contest(options, Path(scratch), runs)


if __name__ == "__main__":
    main()
