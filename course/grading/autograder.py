"""Write an autograder for Gradescope: one zip with the homework, the course and two scripts."""

from __future__ import annotations

import argparse
import io
import re
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import course
from course.commands import options_of, require_writable, say
from course.grading.homework import Homework, read_homework
from course.launcher.environment import CPU_INDEX, TORCH
from course.syllabus import notebooks
from tictactoe.files import write_atomically

SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
[ -f requirements.txt ] || cd source

if ! python3 -c 'import sys; assert sys.version_info >= (3, 11); import ensurepip' 2>/dev/null; then
    # The image's own Python is too old, or cannot make a venv. uv fetches one that can.
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3-pip
    python3 -m pip install --target tools uv
    tools/bin/uv python install --install-dir pythons 3.11
    python3() { "$(ls -d pythons/*/bin/python3 | head -1)" "$@"; }
fi
python3 -m venv venv
{torch}venv/bin/python -m pip install -r requirements.txt
# A fault shows now, in the build log, and not in a student's mark.
venv/bin/python -m course.grading.gradescope homework/homework.toml
"""
FETCH_TORCH = f"""\
venv/bin/python -m pip install torch=={TORCH}+cpu ||
    venv/bin/python -m pip install torch=={TORCH} --index-url {CPU_INDEX}
"""
RUN = """\
#!/usr/bin/env bash
set -euo pipefail
[ -d source ] || cd /autograder
mkdir -p results
cd source
exec venv/bin/python -m course.grading.gradescope homework/homework.toml \\
    ../submission ../results/results.json
"""
# What marking can do without, and what the course gets only by way of those.
NOT_NEEDED, ALSO_NEEDED = ("jupyterlab", "pytest", "nbval", "torch"), ["ipython", "nbformat"]


def _requirements() -> str:
    """At the versions that are installed here, so that the marks are the same."""
    wanted = [r for r in metadata.requires("tictactoe-course") or () if "extra ==" not in r]
    names = [re.split(r"[^\w-]", requirement)[0] for requirement in wanted] + ALSO_NEEDED
    installed = {found.name.lower(): found.version for found in metadata.distributions()}
    kept = [name for name in names if name not in NOT_NEEDED]
    return "".join(f"{n}=={installed[n]}\n" if n in installed else f"{n}\n" for n in kept)


def _contents(homework: Homework) -> dict[str, bytes]:
    root = Path(course.__file__).parent.parent
    paths = [
        path
        for package in ("tictactoe", "widgets", "course")
        for path in (root / package).rglob("*")
    ]
    kept = [path for path in paths if path.is_file() and "__pycache__" not in path.parts]
    contents = {path.relative_to(root).as_posix(): path.read_bytes() for path in kept}
    contents |= {f"course/lessons/{path.name}": path.read_bytes() for path in notebooks()}
    # Written afresh, for the teacher's exercises may have been in another folder.
    lines = ["version = 1", f"partial = {homework.partial}"]
    if own := homework.exercises:
        contents[f"homework/{own.name}"] = own.read_bytes()
        lines.append(f'exercises = "{own.name}"')
    lines += ["[points]", *(f'"{name}" = {points}' for name, points in homework.points.items())]
    texts = {
        "homework/homework.toml": "\n".join(lines) + "\n",
        "requirements.txt": _requirements(),
        # Loading the checks has brought in torch if any of them needs it.
        "setup.sh": SETUP.replace("{torch}", FETCH_TORCH * ("torch" in sys.modules)),
        "run_autograder": RUN,
    }
    return contents | {name: text.encode() for name, text in texts.items()}


def main() -> None:
    parser = argparse.ArgumentParser("python -m course autograder", description=__doc__)
    parser.add_argument("homework", type=Path, help="the exercises and their points, in TOML")
    parser.add_argument("--out", type=Path, default=Path("autograder.zip"), metavar="FILE")
    with options_of(parser) as options:
        homework = read_homework(options.homework)
        require_writable(options.out, [options.homework, homework.exercises or options.homework])
        homework.require_markable()
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, content in _contents(homework).items():
                member = zipfile.ZipInfo(name)
                member.create_system, member.compress_type = 3, zipfile.ZIP_DEFLATED
                member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
                archive.writestr(member, content)
        write_atomically(options.out, packed.getvalue())
        points = f"{sum(homework.points.values()):g}"
        say(f"Upload {options.out} to Gradescope, and set the autograder's points to {points}.")


if __name__ == "__main__":
    main()
