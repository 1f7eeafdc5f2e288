"""Rank a class's engines. Their code is confined: it sees no file of yours, and no network."""

import argparse
import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

from course import commands
from course.classroom.confinement.probing import arrange
from course.classroom.submissions.files import files_in
from course.classroom.submissions.students import roll_of
from course.classroom.submissions.work import work_in
from course.classroom.tournament.entrants import FUNCTIONS, Engine, Entrant, Terms
from course.classroom.tournament.standings import Standings
from course.commands import Outputs, require_writable, say
from tictactoe.checks import seconds_allowed, whole_number
from tictactoe.console.notation import read_rules
from tictactoe.console.terminal import progress_bar
from tictactoe.game.board import Board
from tictactoe.judging.refereeing import Pairing
from tictactoe.judging.standings import Match
from tictactoe.judging.swiss import Swiss
from tictactoe.processes.isolation import in_parallel
from tictactoe.text import counted, listed

# Each opening is played from both sides.
GAMES = 2
MOST_ENTRANTS = 2000

# Each match, by its two names and how often they had met before.
Played = dict[tuple[str, str, int], Match]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m course tournament", description=__doc__)
    add = parser.add_argument
    add("download", type=Path, help="the zip or the folder, of notebooks or of Python files")
    add("--out", type=Path, default=Path("standings.html"), metavar="FILE", help="the page")
    add("--rules", default="connect4", help="connect4 (the default), 3x3 or such as 5x5:4")
    add("--rounds", type=int, default=9, metavar="N", help="default: 9")
    add("--seconds", type=float, default=0.1, help="the CPU time for a move (default: 0.1)")
    add("--openings", type=int, default=2, metavar="N", help="random moves first (default: 2)")
    add("--function", metavar="NAME", help=f"the engine's name (default: {', '.join(FUNCTIONS)})")
    add("--seed", type=int, default=0, help="for the draw and the openings (default: 0)")
    commands.add_jobs(parser)
    commands.add_unconfined(parser)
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


def _rounds(
    swiss: Swiss,
    field: dict[str, Entrant],
    start: Board,
    seed: int,
    openings: int,
    jobs: int,
    played: Played,
) -> list[list[Match]]:
    """The matches of each round, or none if an engine has fouled. No match is played twice."""

    def play(key: tuple[str, str, int]) -> Match:
        if key not in played:
            own_seed = Random(repr((seed, key))).getrandbits(40)
            played[key] = _play(
                Pairing((field[key[0]], field[key[1]]), start, own_seed, openings, None)
            )
        return played[key]

    matches: list[list[Match]] = []
    with progress_bar("Matches") as progress:
        for number in range(swiss.rounds):
            pairs = map(sorted, swiss.pair(number, GAMES))
            keys = [(a, b, swiss.met[a].count(b)) for a, b in pairs]
            matches.append([])
            for match in in_parallel(play, keys, jobs):
                swiss.add(match)
                matches[-1].append(match)
                progress(sum(map(len, matches)), swiss.rounds * len(keys))
            if any(entrant.foul for entrant in field.values()):
                return []
    return matches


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
    files = files_in(options.download, scratch, commands.with_backups(page, table))
    works = {file: work for file in files if (work := work_in(file))}
    engines = {file: ["engine"] for file, work in works.items() if terms.engine_in(work)}
    roll = roll_of(files, lambda file: engines.get(file, ()), options.download.resolve().name)
    whole_number("the number of entrants", len(roll.students), 2, MOST_ENTRANTS)
    say(f"{counted(len(roll.students), 'entrant')} ({roll.layout}).", *roll.warnings)
    say(*(f"No student's, and not entered: {file}" for file in roll.strays[:5]))

    # With numba loaded, the compiled solvers are watched too.
    modules = [Engine.__module__, "course.exercises", "numpy.random", "numba"]
    confinement = arrange(modules, [options.download], options.unconfined)
    entrants = {s.label: Entrant(s, works, terms, confinement, runs) for s in roll.students}
    with progress_bar("Trying each engine") as progress:
        for done, _ in enumerate(in_parallel(_admit, entrants.values(), jobs), 1):
            progress(done, len(entrants))
    barred: dict[str, str] = {}
    played: Played = {}
    # An engine may call the solver only late in a game. Then all is drawn again without it.
    while True:
        for name, entrant in entrants.items():
            if name not in barred and (why := entrant.foul or entrant.trouble):
                barred[name] = why
                say(f"{name} cannot play: {why}.")
        field = {name: entrant for name, entrant in entrants.items() if name not in barred}
        if len(field) < 2:
            raise ValueError("fewer than two engines can play")
        swiss = Swiss(field, rounds, Random(options.seed))
        if matches := _rounds(swiss, field, terms.start, options.seed, openings, jobs, played):
            break
    standings, outputs = Standings(swiss, matches, entrants, barred, terms, openings), Outputs()
    outputs.write(page, standings.page())
    outputs.write(table, standings.csv())
    lost = Counter(forfeit.name for each in matches for match in each for forfeit in match.forfeits)
    if lost:
        say(f"Games forfeited: {listed(f'{name} ({n})' for name, n in lost.items())}.")
    say(*standings.leaders(10), *standings.doubts())
    say(f"The standings and every game are in {page}, and also in {table}.")
    outputs.report()


def main() -> None:
    with (
        commands.options_of(_parser()) as options,
        tempfile.TemporaryDirectory() as scratch,
        ExitStack() as runs,
    ):
        contest(options, Path(scratch), runs)


if __name__ == "__main__":
    main()
