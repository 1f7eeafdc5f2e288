"""The zip in which a teaching system hands each student's feedback back."""

import io
import json
import textwrap
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path

from course.classroom.grading.feedback import PAGE, as_plain_text
from course.classroom.grading.homework import Homework
from course.classroom.grading.marks import Marked
from course.classroom.submissions.students import HandIn

LINES_A_PAGE = 60


def zipped(files: Mapping[str, bytes]) -> bytes:
    """With no dates, so that the same files give the same zip."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system, member.compress_type = 3, zipfile.ZIP_DEFLATED
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content)
    return packed.getvalue()


def _notebook(page: str, text: str) -> bytes:
    body = page.partition("<body>")[2].rpartition("</body>")[0].strip()
    # As one block of HTML, in which Markdown and MathJax find nothing of theirs.
    source = "<div>" + body.translate({ord(c): f"&#{ord(c)};" for c in "\n$\\`"}) + "</div>"
    cell = {"cell_type": "markdown", "metadata": {}, "source": source}
    return json.dumps(
        {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    ).encode()


def _pdf(page: str, text: str) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    lines = text.splitlines()
    with PdfPages(content := io.BytesIO(), metadata={"CreationDate": None}) as pdf:
        for start in range(0, len(lines), LINES_A_PAGE):
            words, sheet = "\n".join(lines[start : start + LINES_A_PAGE]), Figure((8.27, 11.69))
            sheet.text(0.08, 0.95, words, va="top", parse_math=False)
            pdf.savefig(sheet)
    return content.getvalue()


# By the ending of a name: the feedback, given its page and its text.
FORMS: dict[str, Callable[[str, str], bytes]] = {
    ".ipynb": _notebook,
    ".json": _notebook,
    ".html": lambda page, text: page.encode(),
    ".zip": lambda page, text: zipped({PAGE: page.encode()}),
    ".py": lambda page, text: textwrap.indent(text, "# ").encode(),
    ".txt": lambda page, text: text.encode(),
    ".md": lambda page, text: text.encode(),
    ".pdf": _pdf,
}


def feedback_zip(
    folder: Path, rows: list[Marked], homework: Homework, layout: str
) -> tuple[bytes, list[str]]:
    """The zip, and those who are not in it. A system knows whose a file is by its prefix."""
    files, left_out = {}, []
    for row in rows:
        # Canvas gives a text entry no number of its own, and then cannot match it.
        by_prefix = sorted(row.student.files, key=lambda own: -len(own.prefix))
        forms = [(own.prefix, _ending(own, layout)) for own in [*row.counted, *by_prefix]]
        usable = [(prefix, ending) for prefix, ending in forms if ending in FORMS]
        if forms and not usable:
            left_out.append(row.student.label)
            continue
        prefix, ending = usable[0] if usable else ("", ".html")
        prefix = prefix or row.student.label
        name = f"{prefix}feedback" if prefix.endswith(("_", " ")) else f"{prefix}_feedback"
        page = (folder / row.student.label / PAGE).read_text(encoding="utf-8")
        files[name + ending] = FORMS[ending](page, as_plain_text(row, homework))
    return zipped(files), left_out


def _ending(own: HandIn, layout: str) -> str:
    """Canvas shows the feedback under the name of the student's own file, which must open it."""
    return Path(own.path[0]).suffix.lower() if layout == "Canvas" and own.prefix else ".html"
