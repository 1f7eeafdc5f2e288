"""What the search found out about a wrong answer, and how a verdict shows it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from course.exercises.mistakes import Bug
from course.notebook import markup
from widgets.drawing.picture import Picture
from widgets.drawing.svg import escape

# A line's number in its cell, its text, and whether it is marked. 0 stands for lines left out.
Row = tuple[int, str, bool]


@dataclass
class Lead:
    code: list[Row] = field(default_factory=list)
    # What is known about the marked lines, and what to think about there.
    claim: str = ""
    nudge: str = ""
    bug: Bug | None = None
    # Whether that bug's repair was tried, and the code then passed.
    is_proved: bool = False
    # The marked lines, in words.
    place: str = ""
    # The edit, as lines that begin with -, + or a space.
    change: list[str] = field(default_factory=list)
    # What else was seen, with or without a line.
    remark: str = ""
    picture: Picture | None = None

    @property
    def lines(self) -> tuple[int, ...]:
        return tuple(number for number, _, is_marked in self.code if is_marked)

    @property
    def _heading(self) -> str:
        return f"Look at {self.place}."

    def words(self) -> list[str]:
        return [self._heading, self.claim, self.nudge, self.remark] if self.lines else [self.remark]

    def html(self) -> str:
        content = ""
        if self.lines:
            words = markup.prose(f"{self.claim} {self.nudge}")
            content += markup.block(f"<b>{markup.prose(self._heading)}</b> {words}")
            width = len(str(max(number for number, *_ in self.code)))
            content += _listing(
                (f"{' ▶'[is_marked]} {number or '⋮':>{width}}  {text}", "alert" * is_marked)
                for number, text, is_marked in self.code
            )
        content += markup.block(markup.prose(self.remark)) if self.remark else ""
        return content + (markup.block(self.picture.image()) if self.picture else "")

    def last_hint(self) -> str:
        words = (
            "With this change the check passes. A search found it, so there may be a neater one."
        )
        tints = {"-": "alert", "+": "good"}
        return markup.block(words) + _listing((row, tints.get(row[0], "")) for row in self.change)


def _listing(rows: Iterable[tuple[str, str]]) -> str:
    def shown(text: str, tint: str) -> str:
        colour = f"; background-color: rgba({markup.TINTS[tint]}, 0.3)" if tint else ""
        return f'<div style="padding: 0 6px{colour}">{escape(text)}</div>'

    content = "".join(shown(*row) for row in rows)
    return f'<pre style="margin: 5px 0; background-color: transparent">{content}</pre>'
