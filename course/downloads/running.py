"""Running a student's code in a process of its own. A statement that fails is left out."""

from __future__ import annotations
import __future__

import ast
import linecache
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from time import monotonic
from types import ModuleType
from typing import Any, Self
from unittest.mock import MagicMock

from course.downloads.files import MB, File
from course.downloads.statements import leading_to, worth_running
from course.downloads.work import Work
from course.progress import FILE_VARIABLE
from tictactoe.isolation import Failed, Isolated

STATEMENT_SECONDS = 10
IMPORT_SECONDS = 60
# Of the files beside a notebook, the smallest are laid out for it, up to this much.
MOST_BESIDE = 100 * MB


class Host:
    """The far side, where the code runs."""

    def __init__(self, folder: str, module: str) -> None:
        os.chdir(folder)
        sys.path.insert(0, folder)
        os.environ[FILE_VARIABLE] = "progress.json"
        self.namespace = vars(main := ModuleType(module))
        sys.modules[module] = main
        # So that magics, shell lines and displays do nothing.
        self.namespace |= {"get_ipython": MagicMock(), "display": lambda *_, **__: None}

    def run(self, name: str, code: str, index: int) -> Any:
        linecache.cache[name] = len(code), None, code.splitlines(keepends=True), name
        statement = ast.Module([ast.parse(code).body[index]], [])
        with suppress(NotImplementedError):
            exec(
                compile(statement, name, "exec", __future__.annotations.compiler_flag),
                self.namespace,
            )


class Run:
    """A file's code, kept ready: if its process is lost, another is brought to the same point."""

    def __init__(
        self,
        work: Work,
        beside: Mapping[tuple[str, ...], File],
        answers: list[str],
        seconds: float,
        host: type[Host],
        *arguments: Any,
    ) -> None:
        """Of `seconds`, half may go on statements that no answer needs."""
        is_kept = worth_running([statement for _, statement in work.code], answers)
        self.code = [pair for pair, kept in zip(work.code, is_kept, strict=True) if kept]
        self._needed = leading_to(answers, (statement for _, statement in self.code))
        self._work, self._seconds, self._spent = work, seconds, 0.0
        # By place in `code`: what went wrong, and what the host made of the rest.
        self.failures = {at: s.error for at, (_, s) in enumerate(self.code) if s.error}
        self.results: dict[int, Any] = {}
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        _lay_out(beside, Path(self._folder.name))
        # A script's own `if __name__ == "__main__":` is for playing it by hand.
        self._host: tuple[Any, ...] = (
            host,
            self._folder.name,
            "script" if work.is_script else "__main__",
            *arguments,
        )
        self._process: Isolated | None = None

    def process(self) -> Isolated:
        while not (self._process and self._process.is_ready):
            self._process = process = Isolated(*self._host)
            for at in range(len(self.code)):
                if process.is_ready and at not in self.failures:
                    self._run(process, at)
        return self._process

    def _run(self, process: Isolated, at: int) -> None:
        (cell, statement), began = self.code[at], monotonic()
        is_needed = statement.is_definition or statement.sets & self._needed
        if self._spent > self._seconds / (1 if is_needed else 2) and not statement.is_definition:
            self.failures[at] = "was left out, for the time had run out"
            return
        is_import = statement.source.startswith(("import ", "from "))
        seconds = IMPORT_SECONDS if is_import else STATEMENT_SECONDS
        # A cell with a syntax error is in several pieces, which need a name each.
        name = f"<cell {cell}, {hash(statement.context)}>"
        try:
            arguments = name, statement.context, statement.index
            self.results[at] = process.call(
                "run", *arguments, seconds=min(seconds, self._seconds / 4)
            )
        except Failed as failure:
            self.failures[at] = str(failure)
            self._spent += monotonic() - began

    def behind(self, name: str) -> list[int]:
        """The places of the statements that this name depends on."""
        names = leading_to([name], (statement for _, statement in self.code))
        return [at for at, (_, statement) in enumerate(self.code) if statement.sets & names]

    def troubles(self, places: Iterable[int]) -> list[str]:
        return [
            f"{self._place(self.code[at][0])} {self.failures[at]}"
            for at in places
            if at in self.failures
        ]

    def _place(self, cell: int) -> str:
        return self._work.name if self._work.is_script else f"code cell {cell}"

    def rest(self) -> None:
        """End the process. `process` starts another."""
        if self._process:
            self._process.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.rest()
        self._folder.cleanup()


def _lay_out(files: Mapping[tuple[str, ...], File], folder: Path) -> None:
    places = {path: file.location for path, file in files.items() if file.location}
    sizes = {path: places[path].stat().st_size for path in places if ".ipynb" not in path[-1]}
    room = MOST_BESIDE
    for path in sorted(sizes, key=sizes.__getitem__):
        target = folder.joinpath(*path)
        if (room := room - sizes[path]) >= 0 and target.is_relative_to(folder):
            # A name that this system cannot hold was of no use to the code either.
            with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(places[path], target)
