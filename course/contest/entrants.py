"""A student's engine: finding it among their files, and playing it from a process of its own."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from course.downloads.files import File
from course.downloads.running import Host, Run
from course.downloads.students import Student
from course.downloads.work import Work
from tictactoe.game.board import Board
from tictactoe.isolation import Failed, Isolated
from tictactoe.judging.remote import RemoteAgent, Seat
from tictactoe.plug_ins import takes
from tictactoe.words import listed

FUNCTIONS = ("my_project_engine", "agent", "engine")
# The speed that the engine project asks for, and its smallest budget.
NODES_A_SECOND, FEWEST_NODES = 5000, 50
LOADING_SECONDS = 120
# The first move may import, compile or fill a table, so it is played once before the clock starts.
FIRST_MOVE_SECONDS = 10


@dataclass(frozen=True)
class Terms:
    start: Board
    seconds: float
    functions: tuple[str, ...] = FUNCTIONS

    @property
    def budget(self) -> int:
        return max(FEWEST_NODES, round(self.seconds * NODES_A_SECOND))

    def engine_in(self, work: Work) -> str | None:
        return next((name for name in self.functions if name in work.attempted), None)


class Engine(Host, Seat):
    def seat(self, name: str, terms: Terms) -> bool:
        if not callable(function := self.namespace.get(name)):
            return False
        offered = {"budget": terms.budget, "seconds": terms.seconds}
        taken = {key: value for key, value in offered.items() if takes(function, key)}
        self.player = partial(function, **taken) if taken else function
        return True


class Entrant(RemoteAgent):
    spare = 0.5

    def __init__(
        self, student: Student, works: Mapping[File, Work], terms: Terms, runs: ExitStack
    ) -> None:
        super().__init__(student.label)
        # A search ends just after its time, so twice that is allowed.
        self.each, self._terms, self.file = 2 * terms.seconds, terms, ""
        own = {each: works[each.file] for each in student.files if each.file in works}
        if not (holders := [each for each in own if terms.engine_in(own[each])]):
            damage = " ".join(work.damage for work in own.values() if work.damage)
            self.trouble = damage.rstrip(".") or f"no file defines {listed(terms.functions, 'or')}"
            return
        # The latest attempt, and in it the file nearest the top.
        main = max(holders, key=lambda each: (each.order, -len(each.path)))
        self.file, self._work = "/".join(main.path), own[main]
        self._function = str(terms.engine_in(self._work))
        run = Run(self._work, student.beside(main), [self._function], LOADING_SECONDS, Engine)
        self._run = runs.enter_context(run)

    def start(self) -> Isolated:
        run, process = self._run, self._run.process()
        # A notebook's cells fail one at a time, but a script must load whole.
        behind = range(len(run.code)) if self._work.is_script else run.behind(self._function)
        troubles = "; ".join(run.troubles(behind)[:2])
        is_seated = process.call("seat", self._function, self._terms, seconds=LOADING_SECONDS)
        if not is_seated or (troubles and self._work.is_script):
            self.trouble = troubles or f"{self._function} is not a function"
            return process
        try:
            move = process.call("move", self._terms.start, seconds=FIRST_MOVE_SECONDS)
        except Failed as failure:
            move = str(failure)
        if isinstance(move, str):
            self.trouble = f"on its first move it {move}" + f", and {troubles}" * bool(troubles)
        return process
