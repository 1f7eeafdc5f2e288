"""What grading writes for each student."""

import json
import re
import textwrap

from course.classroom.grading.homework import Homework
from course.classroom.grading.marking import Works
from course.classroom.grading.marks import UNMARKED, Mark, Marked, tidy
from course.notebook import markup
from course.pages import page
from tictactoe.text import listed
from widgets.drawing.svg import escape, printable

PAGE = "feedback.html"
# The cards come from the process that ran the student's code.
INERT = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
SIGNS = {"not started": ("quiet", "○"), UNMARKED: ("quiet", "○")}


def _total(row: Marked, homework: Homework) -> str:
    told = f"{row.points} of {tidy(sum(homework.points.values()))} points"
    return f"{told}." if row.total is not None else f"{told} so far: some of it is not marked."


def _points(mark: Mark, homework: Homework) -> str:
    earned = f"{mark.points} of {tidy(homework.points[mark.exercise])}"
    return f"{mark.exercise}: {'not marked' if mark.status == UNMARKED else earned}"


def _words(mark: Mark) -> str:
    return mark.message if mark.note in mark.message else f"{mark.message} {mark.note}"


def _more_alerts(row: Marked) -> list[str]:
    """An answer's own card says if it was stopped. These are about the rest of the notebook."""
    return [alert for alert in row.alerts if alert.startswith("In ")]


def feedback_page(row: Marked, homework: Homework) -> str:
    body = f"<h1>{escape(row.student.name or row.student.label)}</h1>"
    body += f"<p><b>{_total(row, homework)}</b>"
    if row.counted:
        body += f" Marked from {escape(listed(own.path[-1] for own in row.counted))}."
    body += "</p>" + "".join(f"<p>{escape(alert)}</p>" for alert in _more_alerts(row))
    for mark in row.marks:
        body += f"<h2>{escape(_points(mark, homework))}</h2>"
        tint, sign = SIGNS.get(mark.status, ("alert", "✗"))
        body += mark.html or markup.card(tint, markup.block(f"{sign} {escape(mark.message)}"))
        if mark.html and mark.note:
            body += f"<p>{escape(mark.note)}</p>"
    style = "h2 { font-size: 1em; margin: 1.2em 0 0 }"
    return printable(page(row.student.label, body, style, INERT))


def as_plain_text(row: Marked, homework: Homework) -> str:
    parts = [_total(row, homework), *_more_alerts(row)]
    parts += [f"{_points(mark, homework)}. {_words(mark)}" for mark in row.marks]
    return "\n\n".join(textwrap.fill(printable(part), 88) for part in parts) + "\n"


def for_gradescope(row: Marked, homework: Homework) -> str:
    tests = [
        {
            "name": mark.exercise,
            "score": mark.points,
            "max_score": tidy(homework.points[mark.exercise]),
            "output": _words(mark),
        }
        for mark in row.marks
    ]
    output = " ".join([_total(row, homework), *row.alerts])
    return json.dumps({"score": row.points, "output": output, "tests": tests}, indent=1)


def own_code(row: Marked, works: Works) -> str:
    """With the helpers that it imports. The lessons' code would make any two look alike."""
    code = [statement for own in row.counted for _, statement in works[own.file].code]
    imports = " ".join(s.source for s in code if s.source.startswith(("import ", "from ")))
    for own in row.counted:
        for path, file in row.student.beside(own).items():
            if file in works and "/".join(path).removesuffix(".py") in re.findall(r"\w+", imports):
                code += [statement for _, statement in works[file].code]
    parts = [textwrap.indent(s.source, "# " * bool(s.error)) for s in code if not s.is_ours]
    return printable("\n\n\n".join(dict.fromkeys(parts)) + "\n")
