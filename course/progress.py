"""Which exercises a learner has passed, kept in a small file beside their notebooks."""

from __future__ import annotations

import json
import os
from itertools import count
from pathlib import Path
from typing import Any

from tictactoe.files import write_atomically

FILE_NAME = "course-progress.json"
FILE_VARIABLE = "TICTACTOE_PROGRESS"
VERSION = 1
LARGEST_FILE = 1_000_000


class Progress:
    """Reading and writing never raise. `trouble` says what went wrong, if anything did."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or Path(os.environ.get(FILE_VARIABLE) or FILE_NAME)
        self.trouble = ""
        self._writable = True
        self._content: dict[str, Any] = {"version": VERSION, "exercises": {}}
        try:
            self._read()
        except OSError as error:
            self._give_up(f"{self.path.name} cannot be read ({error.strerror}).")

    @property
    def statuses(self) -> dict[str, str]:
        return dict(self._content["exercises"])

    def _read(self) -> None:
        if not self.path.exists():
            return
        try:
            if self.path.stat().st_size > LARGEST_FILE:
                raise ValueError
            content = json.loads(self.path.read_bytes())
            if content["version"] > VERSION:
                self._give_up(f"{self.path.name} is from a newer course: upgrade to use it.")
                return
            if not all(isinstance(status, str) for status in content["exercises"].values()):
                raise ValueError
            self._content = content
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            self._set_aside()

    def _give_up(self, trouble: str) -> None:
        self.trouble, self._writable = trouble, False

    def _set_aside(self) -> None:
        names = (self.path.with_name(f"{self.path.stem}-damaged-{n}.json") for n in count(1))
        aside = next(name for name in names if not name.exists())
        self.path.rename(aside)
        self.trouble = (
            f"{self.path.name} was damaged, and is kept as {aside.name}."
            " Run your check cells again to restore the ticks."
        )

    def record(self, exercise: str, status: str) -> None:
        """A pass is kept for good, whatever is tried afterwards."""
        before = self.statuses.get(exercise)
        if not self._writable or status == "not started" or before in ("passed", status):
            return
        self._content["exercises"][exercise] = status
        try:
            write_atomically(self.path, json.dumps(self._content, indent=1) + "\n")
        except (OSError, ValueError):
            self._give_up(f"{self.path.name} cannot be written.")
