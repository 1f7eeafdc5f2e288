"""The learner's own copy of the lessons."""

from __future__ import annotations

import os
from pathlib import Path

from course.syllabus import notebooks
from tictactoe.files import write_atomically


def copy_lessons(shipped: Path, folder: Path) -> list[Path]:
    """Copy the notebooks that `folder` lacks, and return them. Nothing there is ever replaced."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise ValueError(f"{str(folder)!r} is a file: --dir needs a folder")
    folder.mkdir(parents=True, exist_ok=True)
    missing = [book for book in notebooks(shipped) if not os.path.lexists(folder / book.name)]
    for book in missing:
        write_atomically(folder / book.name, book.read_bytes())
    return [folder / book.name for book in missing]
