"""`python -m course tournament`: a class's engines play Swiss rounds, and are ranked."""

from argparse import Namespace
from collections import Counter
from contextlib import ExitStack, closing
from random import Random

from course import outputs
from course.classroom.confinement import arrange
from course.classroom.entrants import FUNCTIONS, Engine, Entrant, Terms
from course.classroom.submissions.students import class_in
from course.classroom.submissions.work import Work
from course.outputs import as_csv, as_text, first_few, render, say, with_backups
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
HEADINGS = ["place", "entrant", "rating", "points", "won", "drawn", "lost", "forfeits", "could be"]


class Field:
    """The entrants, and the matches between them."""

    def __init__(self, entrants: list[Entrant], terms: Terms, seed: int, jobs: int) -> None:
        self.entrants = {entrant.name: entrant for entrant in entrants}
        self.terms, self._seed, self._jobs = terms, seed, jobs
        # Why each cannot play, of those that cannot.
        self.barred: dict[str, str] = {}
        # By the two names, and how often they had met before. No match is played twice.
        self._played: dict[tuple[str, str, int], Match] = {}

    def play(self, rounds: int) -> Swiss:
        with progress_bar("Trying each engine") as progress:
            for done, _ in enumerate(in_parallel(_admit, self.entrants.values(), self._jobs), 1):
                progress(done, len(self.entrants))
        # An engine may call the solver only late in a game. Then all is drawn again without it.
        while True:
            for name, entrant in self.entrants.items():
                if name not in self.barred and (why := entrant.foul or entrant.trouble):
                    self.barred[name] = why
                    say(f"{name} cannot play: {why}.")
            names = [name for name in self.entrants if name not in self.barred]
            if len(names) < 2:
                raise ValueError("fewer than two engines can play")
            if self._play_rounds(swiss := Swiss(names, rounds, Random(self._seed))):
                return swiss

    def _play_rounds(self, swiss: Swiss) -> bool:
        """False if an engine has fouled."""
        with progress_bar("Matches") as progress:
            for number in range(swiss.rounds):
                pairs = map(sorted, swiss.pair(number, GAMES))
                keys = [(a, b, swiss.met[a].count(b)) for a, b in pairs]
                for match in in_parallel(self._match, keys, self._jobs):
                    swiss.add(match)
                    progress(len(swiss.tournament.matches), swiss.rounds * len(keys))
                if any(self.entrants[name].foul for name in swiss.points):
                    return False
        return True

    def _match(self, key: tuple[str, str, int]) -> Match:
        if key not in self._played:
            first, second = self.entrants[key[0]], self.entrants[key[1]]
            match, seed = Match(key[:2]), Random(repr((self._seed, key))).getrandbits(40)
            pairing = Pairing((first, second), self.terms.start, seed, self.terms.openings, None)
            # A process lasts for one match, so that memory does not grow with the field.
            with closing(first), closing(second):
                for played in pairing.play(range(GAMES)):
                    match.add(played, pairing.start)
                first.trouble = second.trouble = ""  # A failed start costs this match only.
            self._played[key] = match
        return self._played[key]


def _admit(entrant: Entrant) -> None:
    with closing(entrant):
        entrant.new_game(0)


class Standings:
    def __init__(self, field: Field, swiss: Swiss) -> None:
        self._field, self._swiss, matches = field, swiss, swiss.tournament.matches
        self._likely = dict.fromkeys(swiss.points, (1, len(swiss.points)))
        self._likely |= swiss.tournament.likely_places
        # Each with the number of its round.
        self._matches = [(at // (len(swiss.points) // 2) + 1, m) for at, m in enumerate(matches)]
        self.forfeits = [(number, each) for number, m in self._matches for each in m.forfeits]
        self.forfeited = Counter(forfeit.name for _, forfeit in self.forfeits)
        places: dict[tuple[int, float], int] = {}
        # Under HEADINGS, by name.
        self.rows: dict[str, list[object]] = {}
        for number, (name, rating) in enumerate(swiss.ratings().items(), 1):
            place = places.setdefault((rating, swiss.points[name]), number)
            best, *_, worst = sorted([place, *self._likely[name]])
            likely = f"{best} to {worst}" if best < worst else place
            figures = [rating, f"{swiss.points[name]:g}", *self._results(name)]
            self.rows[name] = [place, name, *figures, self.forfeited[name], likely]

    def _results(self, name: str) -> list[int]:
        """Its wins, draws and losses."""
        own = [match for _, match in self._matches if name in match.names]
        wins = sum(match.wins if match.names[0] == name else match.losses for match in own)
        draws = sum(match.draws for match in own)
        return [wins, draws, GAMES * len(own) - wins - draws]

    def doubts(self) -> list[str]:
        """Whether chance, or a clock, could change the places."""
        rivals = [name for name in self.rows if self._likely[name][0] == 1]
        chance = "Chance could change the places: with other openings,"
        if rivals[1:]:
            chance += f" {first_few(rivals, 5)} could each be first."
        elif any(best < worst for best, worst in self._likely.values()):
            chance += " some below the first could differ."
        else:
            chance = "The places are too far apart for chance to be likely to change them."
        timed = [name for name in self._swiss.points if self._field.entrants[name].may_read_a_clock]
        late = sorted({each.name for _, each in self.forfeits if each.reason == Entrant.overran})
        causes = [f"{first_few(timed, 5)} may think by the clock"] if timed else []
        causes += [f"{first_few(late, 5)} ran out of time"] if late else []
        if not causes:
            return [chance, "No engine was seen to read a clock, or ran out of time."]
        return [chance, f"A clock could change them on another machine: {', and '.join(causes)}."]

    def csv(self) -> str:
        # Backwards, so that each one's first forfeit is the one that is told.
        notes = {f.name: f"In round {n} it {f.reason}." for n, f in reversed(self.forfeits)}
        notes |= {name: f"Could not play: {why}." for name, why in self._field.barred.items()}
        table: list[list[object]] = [[*HEADINGS, "file", "notes"]]
        for name in (*self.rows, *self._field.barred):
            place, _, *figures = self.rows.get(name, [""] * len(HEADINGS))
            texts = self._field.entrants[name].file, notes.get(name, "")
            table.append([place, as_text(name), *figures, *map(as_text, texts)])
        return as_csv(table)

    def page(self) -> str:
        terms, rules = self._field.terms, self._field.terms.start.rules
        record = {"columns": rules.columns, "size": rules.size, "opening": terms.openings}
        games = [game for number, match in self._matches for game in _games(number, match)]
        return render(
            "standings.html",
            swiss=self._swiss,
            terms=terms,
            doubts=self.doubts(),
            headings=HEADINGS,
            rows=self.rows.values(),
            barred=self._field.barred,
            record={**record, "games": games},
        )


def _games(number: int, match: Match) -> list[dict[str, object]]:
    """As the page replays them."""
    games, forfeits = list[dict[str, object]](), list(match.forfeits)
    for at, game in enumerate(match.replays):
        players, end = match.names[:: -1 if at % 2 else 1], game.end
        # Whoever is to move at the end has lost, on the board or by forfeit.
        winner = None if end.outcome == 0 else players[1 - len(game.moves) % 2]
        forfeit = forfeits.pop(0).reason if end.outcome is None else ""
        line = sorted({square for line in end.winning_lines for square in line})
        result = {"winner": winner, "forfeit": forfeit, "line": line}
        games.append({"round": number, "players": players, "moves": game.moves, **result})
    return games


def hold_tournament(options: Namespace) -> None:
    start, seconds = Board(read_rules(options.rules)), seconds_allowed(options.seconds)
    rounds = whole_number("--rounds", options.rounds, 1, 100)
    openings = whole_number("--openings", options.openings, 0, 400)
    terms = Terms(start, seconds, openings, (options.function,) if options.function else FUNCTIONS)
    jobs, page = whole_number("--jobs", options.jobs, 1, 256), options.out
    if (table := page.with_suffix(".csv")) == page:
        raise ValueError("--out names the page, as in standings.html. A CSV file goes beside it")
    for path in (page, table):
        outputs.require_writable(path, [options.download])

    def topics(work: Work) -> list[str]:
        return ["engine"] if terms.engine_in(work) else []

    with class_in(options.download, with_backups(page, table), topics) as roll, ExitStack() as runs:
        whole_number("the number of entrants", len(roll.students), 2, MOST_ENTRANTS)
        say(f"{counted(len(roll.students), 'entrant')} ({roll.layout}).", *roll.warnings)
        say(*(f"No student's, and not entered: {file}" for file in roll.strays[:5]))
        # With numba loaded, the compiled solvers are watched too.
        modules = [Engine.__module__, "course.exercises", "numpy.random", "numba"]
        confinement = arrange(modules, [options.download], options.unconfined)
        entrants = [Entrant(student, terms, confinement, runs) for student in roll.students]
        field = Field(entrants, terms, options.seed, jobs)
        standings = Standings(field, field.play(rounds))
    files = outputs.Outputs()
    files.write(page, standings.page())
    files.write(table, standings.csv())
    if lost := [f"{name} ({count})" for name, count in standings.forfeited.items()]:
        say(f"Games forfeited: {listed(lost)}.")
    for place, name, rating, *_ in list(standings.rows.values())[:10]:
        say(f"{place:3}  {rating:>5}  {name}")
    say(*standings.doubts(), f"The standings and every game are in {page}, and also in {table}.")
    files.report()
