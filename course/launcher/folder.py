"""The learner's own copy of the lessons."""

import hashlib
import json
import os
from itertools import count
from pathlib import Path

from course.syllabus import notebooks
from tictactoe.runtime.files import write_atomically

# Which edition of each lesson was copied, so that a newer one can be offered.
RECORD = ".course-copies.json"
VERSION = 1


def edition(book: Path) -> str:
    """Its text and code. Pictures that were only redrawn make no new edition."""
    sources = [cell["source"] for cell in json.loads(book.read_bytes())["cells"]]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:16]


def _editions_in(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / RECORD).read_bytes())["editions"])
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def outdated(shipped: Path, folder: Path) -> list[Path]:
    """The shipped lessons that have changed since they were copied."""
    copied = _editions_in(folder)
    return [b for b in notebooks(shipped) if b.name in copied and copied[b.name] != edition(b)]


def copy_lessons(shipped: Path, folder: Path, fresh: bool = False) -> list[Path]:
    """Copy the notebooks that `folder` lacks, and return them. Nothing there is ever replaced.

    With `fresh`, each outdated lesson also gets a new copy beside the old one.
    """
    if os.path.lexists(folder) and not folder.is_dir():
        raise ValueError(f"{str(folder)!r} is a file: --dir needs a folder")
    folder.mkdir(parents=True, exist_ok=True)
    renewed, editions, copies = outdated(shipped, folder) if fresh else [], _editions_in(folder), []
    for book in notebooks(shipped):
        if book in renewed or not os.path.lexists(folder / book.name):
            names = (book.name if n == 1 else f"{book.stem}-v{n}.ipynb" for n in count(1))
            copies.append(next(folder / n for n in names if not os.path.lexists(folder / n)))
            write_atomically(copies[-1], book.read_bytes())
            editions[book.name] = edition(book)
    if copies:
        write_atomically(folder / RECORD, json.dumps({"version": VERSION, "editions": editions}))
    return copies
