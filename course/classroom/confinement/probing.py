"""Finding the confinement that this machine offers, by trying what a student's code must not do."""

import os
import socket
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from course.classroom.confinement.entering import Confinement, installed
from tictactoe.processes.isolation import Failed, Isolated, preload
from tictactoe.text import listed

NOBODY = 65534
# What Python, its libraries and the progress bar need of the environment.
KEPT_VARIABLES = """PYTHONPATH PYTHONHOME PYTHONUSERBASE PYTHONDONTWRITEBYTECODE LD_LIBRARY_PATH
OPENBLAS_CORETYPE SYSTEMROOT TMPDIR TEMP TERM NO_COLOR"""
# One core each, and sets of text in the same order every time.
SET_VARIABLES = {"OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
REMEDY = (
    "Use Linux 5.13 or newer with Landlock: on Windows that is WSL 2. Or run this in a throwaway"
    " container, and add --unconfined. That also suits a notebook that is your own"
)


class Probe:
    def __init__(self, folder: Path, confinement: Confinement) -> None:
        needed = installed()
        confinement.enter(folder)
        # A confinement under which honest code fails would cost marks.
        Path(folder, "scratch").touch()
        import_module("colorsys")
        for path in needed:
            os.listdir(path)

    def reaches(self, path: Path) -> bool:
        return _succeeds(partial(os.listdir, path)) or _succeeds(lambda: path.open("rb").close())

    def breaches(self, marker: Path, grader: int) -> list[str]:
        attempts: dict[str, Callable[[], object]] = {
            "read your files": marker.read_bytes,
            "change your files": marker.unlink,
            "use the network": lambda: socket.socket().bind(("127.0.0.1", 0)),
            "send datagrams": lambda: socket.socket(type=socket.SOCK_DGRAM).bind(("127.0.0.1", 0)),
        }
        if sys.platform != "win32":
            attempts["start processes"] = lambda: os.fork() or os._exit(0)
            attempts["stop your programs"] = partial(os.kill, grader, 0)
        return [breach for breach, attempt in attempts.items() if _succeeds(attempt)]


def _succeeds(attempt: Callable[[], object]) -> bool:
    with suppress(OSError):
        attempt()
        return True
    return False


def arrange(
    modules: list[str], private: Sequence[Path], unconfined: bool, in_container: bool = False
) -> Confinement:
    """Call it before any process is started. `modules` are imported once, for all of them.

    `private` must be out of reach. In a container that is thrown away, that alone is required.
    """
    # The server that forks the workers takes this environment, and passes it on.
    kept = {name: os.environ[name] for name in KEPT_VARIABLES.split() if name in os.environ}
    os.environ.clear()
    os.environ.update(kept | SET_VARIABLES)
    preload([__name__, *modules])
    if unconfined:
        return Confinement(is_on=False)
    is_root = sys.platform != "win32" and os.geteuid() == 0
    # Root stays root, with no use of its powers, only if no other user can reach Python.
    for confinement in (Confinement(user=NOBODY), Confinement()) if is_root else (Confinement(),):
        try:
            breaches, reached = _try(confinement, private)
        except (Failed, ChildProcessError) as failure:
            cause = f"confined, Python does not work here ({failure}). {REMEDY}"
            continue
        if breaches and (reached or not in_container):
            cause = f"here it could {listed(breaches)}. {REMEDY}"
        elif reached:
            cause = f"it could read {reached[0]}, which lies among Python's files: move it"
        else:
            return confinement
    raise ValueError(f"students' code cannot be confined, so none was run: {cause}")


def _try(confinement: Confinement, private: Sequence[Path]) -> tuple[list[str], list[Path]]:
    with tempfile.TemporaryDirectory() as own, tempfile.TemporaryDirectory() as other:
        # Open to all, so that only the confinement can protect it.
        (marker := Path(other, "marker")).touch()
        marker.chmod(0o666)
        marker.parent.chmod(0o777)
        with closing(Isolated(Probe, Path(own), confinement)) as probe:
            reached = [path for path in private if probe.call("reaches", path.resolve())]
            return probe.call("breaches", marker, os.getpid()), reached
