"""Questions with feedback on every answer. They are plain HTML, so they work with no kernel."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import ascii_lowercase

from course.notebook import markup
from tictactoe.checks import unknown_name
from widgets.drawing.picture import BLANK_LINE

__all__ = ["Question", "question"]


@dataclass(frozen=True)
class Choice:
    answer: str
    feedback: str
    right: bool = False


@dataclass(frozen=True, repr=False)
class Question:
    ask: str
    choices: tuple[Choice, ...]

    def _repr_html_(self) -> str:
        content = markup.block(f"<b>{markup.prose(self.ask)}</b> Click your answer.")
        for choice in self.choices:
            tint, opening = ("good", "✓ Yes.") if choice.right else ("alert", "✗ No.")
            feedback = markup.block(f"<b>{opening}</b> {markup.prose(choice.feedback)}")
            content += markup.folded(markup.prose(choice.answer), markup.card(tint, feedback))
        return BLANK_LINE + markup.card("quiet", content)

    def __repr__(self) -> str:
        answers = (f"({ascii_lowercase[at]}) {c.answer}" for at, c in enumerate(self.choices))
        return "\n".join([self.ask, *answers])


@cache
def all_questions() -> dict[str, Question]:
    return {
        name: Question(entry["ask"], tuple(Choice(**choice) for choice in entry["choices"]))
        for path in sorted(Path(__file__).parent.glob("*.toml"))
        for name, entry in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


def question(name: str) -> Question:
    if name not in all_questions():
        raise unknown_name("question", name, all_questions())
    return all_questions()[name]
