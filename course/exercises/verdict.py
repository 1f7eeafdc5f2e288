"""What `check` answers, and how a notebook shows it."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from course.exercises.card import Card
from course.exercises.exercise import Exercise
from course.exercises.fault_finding.finding import locate
from course.exercises.fault_finding.suspects import Lead
from course.exercises.mistakes import Mistake, Waste
from course.exercises.projects.staging import Project
from course.notebook import markup
from tictactoe.judging.games import Game
from tictactoe.runtime.notebook import notebook_shell
from widgets.drawing.svg import escape
from widgets.games.replay import replay

Status = Literal["not started", "wrong", "passed"]

LOOKS = {
    "not started": ("quiet", "○", "not started"),
    "wrong": ("alert", "✗", "not right yet"),
    "passed": ("good", "✓", "passed"),
}


@dataclass(repr=False)
class Verdict:
    status: Status
    _exercise: Exercise | Project
    _finding: str
    _mistake: Mistake | None = None
    _printed: str = ""
    # What the answer had taken, if a limit on its time stopped it.
    overrun: str = ""
    _lead: Lead = field(default_factory=Lead)
    _shown_in_cell: int | None = field(default=None, compare=False)

    @property
    def bug(self) -> str | None:
        """The name of the bug that a repair has proved, or else of the one that it asks about."""
        return self._mistake.bug.name if self._mistake and self._mistake.bug else None

    @property
    def lines(self) -> tuple[int, ...]:
        """Up to three suspect lines, numbered as in the learner's cell."""
        return self._lead.lines

    @property
    def score(self) -> float:
        """From 0 to 1. Only a project can earn a part."""
        return float(self.status == "passed")

    @property
    def is_wasteful(self) -> bool:
        """Whether its results are right, and it failed only for the work that they took."""
        return isinstance(self._mistake, Waste)

    @property
    def game(self) -> Game | None:
        """A game that shows the fault, for `replay`, if there is one."""
        return self._mistake.game if self._mistake else None

    @property
    def message(self) -> str:
        words = [self._finding, *self._lead.words(), *self._cause(self._mistake)]
        return " ".join(filter(None, words)).replace("`", "")

    def _cause(self, mistake: Mistake | None) -> tuple[str, ...]:
        """A heading and its advice. A bug is a fact only once its repair has worked."""
        if not (mistake and (bug := mistake.bug)):
            return ()
        if self._lead.is_proved:
            return f"Bug found: {bug.name}.", bug.advice
        # A project's advice, or a teacher's, may tell them what to do.
        is_a_lessons = isinstance(self._exercise, Exercise) and self._exercise.is_public
        advice = bug.advice if is_a_lessons or not bug.advice else f"If so: {bug.advice}"
        return f"Could this be the cause: {bug.name}?", advice

    def _evidence(self, mistake: Mistake | None, printed: str = "") -> str:
        content = markup.block(mistake.picture.image()) if mistake and mistake.picture else ""
        if printed:
            content += markup.folded("What that call printed", f"<pre>{escape(printed)}</pre>")
        content += self._lead.html()
        if cause := self._cause(mistake):
            content += markup.block("<b>{}</b> {}".format(*map(markup.prose, cause)))
        return content

    def remark(self, words: str) -> None:
        self._finding += words

    def _heading(self) -> str:
        _, sign, words = LOOKS[self.status]
        return f"{sign} {self._exercise.name}: {words}."

    def html(self) -> str:
        content = markup.block(f"<b>{self._heading()}</b> {markup.prose(self._finding)}")
        content += self._evidence(self._mistake, self._printed)
        content += "" if self.status == "passed" else self._hints()
        return markup.card(LOOKS[self.status][0], content)

    def _hints(self) -> str:
        """Each hint holds the next, so that they open one at a time."""
        if isinstance(self._exercise, Project):
            return ""
        hints = [markup.block(markup.prose(hint)) for hint in self._exercise.hints]
        hints += [self._lead.last_hint()] if self._lead.change else []
        last = f'For the solution, run `solution("{self._exercise.name}")` in a new cell.'
        content = markup.block(markup.prose(last)) if self._exercise.is_public else ""
        for number, hint in reversed(list(enumerate(hints, 1))):
            content = markup.folded(f"Hint {number} of {len(hints)}", hint + content)
        return content

    def find_the_line(self, answer: Any, card: Card | None = None) -> None:
        """Search a wrong answer's code for its fault. Meanwhile `card` shows what is known."""
        exercise, mistake = self._exercise, self._mistake
        if not (isinstance(exercise, Exercise) and mistake):
            return
        bug, mistake.bug = mistake.bug, None
        try:
            if card:
                # The search may find a better name, and the first must not mislead.
                waiting = replace(self, _lead=Lead(remark="Looking for the line…"))
                card.show(repr(waiting), waiting.html())
            self._lead = locate(exercise, answer, bug)
            bug = self._lead.bug
        finally:
            mistake.bug = bug
            if card:
                card.show(repr(self), self.html())

    def _ipython_display_(self) -> None:
        # `check` has shown it already, and it is usually the last value of its cell as well.
        if notebook_shell().execution_count != self._shown_in_cell:
            self.show(Card())

    def show(self, card: Card) -> None:
        """Put it on a card in the notebook, with any game to replay below."""
        from IPython.display import display

        self._shown_in_cell = notebook_shell().execution_count
        card.show(repr(self), self.html())
        # The card's own picture shows a single move.
        if self.game and len(self.game.moves) > 1:
            display(replay(self.game))

    def __repr__(self) -> str:
        return f"{self._heading()} {self.message}"
