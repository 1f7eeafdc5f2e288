"""What a process gives up before a student's code runs in it. It cannot take any of it back."""

import os
import sys
import sysconfig
import tempfile
import threading
from dataclasses import dataclass
from multiprocessing.context import BaseContext
from pathlib import Path

import course
import tictactoe
import widgets

if sys.platform == "linux":
    from course.classroom.confinement.linux import confine
elif sys.platform == "darwin":
    from course.classroom.confinement.macos import confine


@dataclass(frozen=True)
class Confinement:
    is_on: bool = True
    # Whom root becomes.
    user: int | None = None

    def enter(self, folder: Path) -> None:
        os.chdir(folder)
        os.environ.update(dict.fromkeys(("HOME", "TMPDIR"), str(folder)), LOGNAME="student")
        tempfile.tempdir = str(folder)
        readable = installed()
        sys.path[:] = [str(folder), *(p for p in sys.path if Path(p).resolve() in readable)]
        sys.path_importer_cache.clear()
        if sys.platform == "win32" or not self.is_on:
            return
        _let_go_of_pipes()
        # Its own locks lie in /dev/shm, and its pool of threads needs one.
        BaseContext.Lock = lambda _: threading.Lock()  # type: ignore[assignment, method-assign, return-value]
        if self.user is not None:
            for path in (folder, *folder.rglob("*")):
                os.lchown(path, self.user, self.user)
            os.setgroups([])
            os.setgid(self.user)
            os.setuid(self.user)
        confine(readable, folder)


def installed() -> set[Path]:
    """Python and its packages. Of a clone, which may hold a teacher's files, only our three."""
    # Above the standard library lie the shared libraries that came with this Python.
    stdlib = Path(sysconfig.get_path("stdlib"))
    kinds = ("site-packages", "dist-packages", "lib-dynload", "DLLs")
    packages = [entry for entry in sys.path if Path(entry).name in kinds]
    ours = [package.__path__[0] for package in (course, tictactoe, widgets)]
    folders = [stdlib, stdlib.parent, *map(Path, packages + ours)]
    return {folder.resolve() for folder in folders if folder.is_dir()}


def _let_go_of_pipes() -> None:
    """Those that multiprocessing left lead to processes that are not confined."""
    with open(os.devnull, "r+b") as nowhere:
        for name in os.listdir("/dev/fd"):
            if Path("/dev/fd", name).is_fifo():
                os.dup2(nowhere.fileno(), int(name))
