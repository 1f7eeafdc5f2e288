"""What grading writes for each student, and the zip in which their system hands it out."""

from __future__ import annotations

import io
import json
import re
import textwrap
import zipfile
from pathlib import Path

from course import markup
from course.grading.homework import Homework
from course.grading.marking import Marked, Works, tidy
from course.pages import page
from tictactoe.files import write_atomically
from tictactoe.words import listed
from widgets.drawing.svg import escape, printable

PAGE = "feedback.html"
# The cards come from the process that ran the student's code.
INERT = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
SIGNS = {"not started": ("quiet", "○")}


def feedback_page(row: Marked, homework: Homework) -> str:
    body = f"<h1>{escape(row.student.name or row.student.label)}</h1>"
    body += f"<p><b>{row.total} of {tidy(sum(homework.points.values()))} points.</b>"
    if row.counted:
        body += f" Marked from {escape(listed(own.path[-1] for own in row.counted))}."
    body += "</p>"
    for mark in row.marks:
        points = f"{mark.points} of {tidy(homework.points[mark.exercise])}"
        body += f"<h2>{escape(mark.exercise)}: {points}</h2>"
        tint, sign = SIGNS.get(mark.status, ("alert", "✗"))
        body += mark.html or markup.card(tint, markup.block(f"{sign} {escape(mark.message)}"))
        body += f"<p>{escape(mark.note)}</p>" * bool(mark.html and mark.note)
    return page(row.student.label, body, "h2 { font-size: 1em; margin: 1.2em 0 0 }", INERT)


def for_gradescope(row: Marked, homework: Homework) -> str:
    tests = [
        {
            "name": mark.exercise,
            "score": mark.points,
            "max_score": tidy(homework.points[mark.exercise]),
            "output": mark.message + f" {mark.note}" * (mark.note not in mark.message),
        }
        for mark in row.marks
    ]
    return json.dumps({"score": row.total, "tests": tests}, indent=1)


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


def write_zip(path: Path, folder: Path, rows: list[Marked]) -> None:
    """Canvas and Moodle know whose a file is by the prefix that they gave it."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for row in rows:
            # Canvas gives a text entry no number of its own, and then cannot match it.
            files = row.counted or sorted(row.student.files, key=lambda own: -len(own.prefix))
            prefix = files[0].prefix if files else ""
            prefix += "_" * prefix[-1:].isalnum()
            archive.write(
                folder / row.student.label / PAGE, (prefix or f"{row.student.label}_") + PAGE
            )
    write_atomically(path, packed.getvalue())
