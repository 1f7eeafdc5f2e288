"""Making the clone's .venv, and mending it after an install that did not finish."""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
from pathlib import Path

# On Linux a plain torch brings gigabytes of CUDA with it.
CPU_TORCH = "torch==2.13.0+cpu"
CPU_INDEX = "https://download.pytorch.org/whl/cpu"
MUST_IMPORT = "import anywidget, graphviz, ipykernel, jupyterlab, nbval, numpy, widgets"


class SetupFailed(Exception):
    pass


def ensure(clone: Path, for_development: bool = False) -> Path:
    """The Python of a complete .venv. The stamp is written last, so that it proves completeness."""
    venv = clone / ".venv"
    python = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = venv / "course-stamp"
    recipe = _recipe(clone)
    enough = [f"{recipe} dev"] if for_development else [f"{recipe} dev", recipe]
    if python.exists() and stamp.is_file() and stamp.read_text(errors="replace") in enough:
        return python

    print("Setting up .venv. The first time takes a few minutes and about 1.5 GB.", flush=True)
    stamp.unlink(missing_ok=True)
    is_reused = _works(python, "-m", "pip", "--version")
    if not is_reused:
        _create(venv)
    _install(python, clone, for_development)
    if is_reused and not _works(python, "-I", "-c", MUST_IMPORT):
        # pip takes a package that it half unpacked for an installed one.
        print("An earlier install left .venv damaged. Building it afresh.", flush=True)
        _create(venv)
        _install(python, clone, for_development)
    _step("Checking the install", python, "-I", "-c", MUST_IMPORT)
    stamp.write_text(enough[-1])
    return python


def _recipe(clone: Path) -> str:
    # A .venv cannot be moved, so its place is part of the recipe.
    files = [(clone / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(b"\0".join([*files, os.fsencode(clone)])).hexdigest()


def _works(python: Path, *arguments: str) -> bool:
    try:
        return subprocess.run([python, *arguments], capture_output=True).returncode == 0
    except OSError:
        return False


def _create(venv: Path) -> None:
    # The base interpreter, in case this one lives in the folder that is about to be cleared.
    base = getattr(sys, "_base_executable", sys.executable)
    _step("Creating .venv", base, "-m", "venv", "--clear", venv)


def _install(python: Path, clone: Path, for_development: bool) -> None:
    pip: list[str | Path] = [python, "-m", "pip", "install", "--disable-pip-version-check"]
    if sys.platform == "linux" and not _works(python, "-m", "pip", "show", "torch"):
        for source in ([], ["--index-url", CPU_INDEX]):
            if _run("Fetching PyTorch's CPU build", [*pip, CPU_TORCH, *source]) is None:
                break
        else:
            print("The CPU build was not found, so pip will try the usual one, which is larger.")
    target = f"{clone}[dev]" if for_development else clone
    _step("Installing the course", *pip, "-c", clone / "constraints.txt", "-e", target)


def _step(what: str, *command: str | Path) -> None:
    if (complaint := _run(what, list(command))) is not None:
        raise SetupFailed(
            f"{what.lower()} failed. Its last words were:\n\n{complaint}\n\n"
            "Mend that (often it is the network or a full disk), then run the same command again."
            " It carries on from here."
        )


def _run(what: str, command: list[str | Path]) -> str | None:
    """Run a command, with a dot for each package. If it fails, return the end of its output."""
    print(what, end=" ", flush=True)
    lines = []
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as process:
        for line in process.stdout or ():
            lines.append(f"    {line.rstrip()}")
            if line.startswith(("Collecting", "Installing")):
                print(".", end="", flush=True)
    print(" no luck" if process.returncode else " done", flush=True)
    return "\n".join(lines[-12:]) if process.returncode else None
