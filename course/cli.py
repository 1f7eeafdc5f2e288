"""`python -m course` and `tictactoe-course`. Until set-up is done, only the standard library."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path

from course.launcher import environment, lab
from course.launcher.folder import copy_lessons, outdated
from course.syllabus import CLONE, SHIPPED
from tictactoe.checks import unknown_name

USAGE = """\
%(prog)s [--dir DIR] [jupyter lab options]   open the lessons in JupyterLab
       %(prog)s grade DOWNLOAD [--csv FILE]         mark a class's notebooks, or one
       %(prog)s autograder HOMEWORK --out FILE      write an autograder for Gradescope
       %(prog)s tournament DOWNLOAD --out FILE      rank a class's engines
       %(prog)s worksheets N                        write printable drills, with keys
       %(prog)s web --out DIR                       build the edition that runs in a browser
       %(prog)s site                                export the lessons as HTML
       %(prog)s test [pytest options]               run the tests
       %(prog)s refresh [NOTEBOOK...]               re-run the shipped notebooks and save them
       %(prog)s measure [EXPERIMENT...]             rebuild the results that lessons plot"""


def _open(program: str, arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(program, USAGE, allow_abbrev=False)
    parser.add_argument(
        "--dir",
        type=Path,
        default=Path("my-lessons"),
        help="your folder for the lessons (default: my-lessons). Nothing in it is overwritten.",
    )
    about = "put a new copy beside each lesson that has changed since you got it"
    parser.add_argument("--fresh", action="store_true", help=about)
    options, for_jupyter = parser.parse_known_args(arguments)
    folder = options.dir.expanduser().resolve()
    copied = copy_lessons(SHIPPED, folder, options.fresh)
    python = _python(program, environment.finish_in_background)
    print(f"Your lessons are in {folder} ({len(copied)} newly copied).")
    if newer := outdated(SHIPPED, folder):
        print(f"There are newer editions of {', '.join(book.stem for book in newer)}.")
        print("Yours are untouched. To get the new ones beside them, add --fresh.")
    print("Opening JupyterLab. To stop it, press Ctrl-C twice here.", flush=True)
    os.environ |= lab.jupyter_environment()
    return lab.run(lab.jupyter_command(python, folder, for_jupyter))


def _test(program: str, arguments: list[str]) -> int:
    if CLONE is None:
        raise ValueError("the tests are not installed with the course: run them from a clone")
    python = _python(program, environment.finish, for_development=True)
    # conftest.py makes the groups.
    on_two_cores = ["-n", "2", "--dist", "loadgroup"]
    return lab.run([python, "-m", "pytest", "--nbval", *on_two_cores, *arguments], CLONE)


def _in_environment(module: str, needs_torch: bool = True) -> Callable[[str, list[str]], int]:
    def command(program: str, arguments: list[str]) -> int:
        finish = environment.finish if needs_torch else environment.finish_in_background
        return lab.run([_python(program, finish), "-m", module, *arguments])

    return command


COMMANDS = {
    "test": _test,
    "grade": _in_environment("course.classroom.grading"),
    "autograder": _in_environment("course.classroom.grading.autograder"),
    "tournament": _in_environment("course.classroom.tournament"),
    "worksheets": _in_environment("course.drills", needs_torch=False),
    "web": _in_environment("course.publishing.web", needs_torch=False),
    "site": _in_environment("course.publishing.site", needs_torch=False),
    "refresh": _in_environment("course.publishing.refresh"),
    "measure": _in_environment("course.experiments"),
}
INSTALLED = "tictactoe-course"


def _python(program: str, finish: Callable[[Path], None], for_development: bool = False) -> str:
    if program == INSTALLED or CLONE is None:
        return sys.executable
    finish(python := environment.ensure(CLONE, for_development))
    return str(python)


def main(program: str = "python -m course") -> int:
    arguments = sys.argv[1:]
    try:
        if not arguments or arguments[0].startswith("-"):
            return _open(program, arguments)
        if arguments[0] not in COMMANDS:
            raise unknown_name("command", arguments[0], COMMANDS)
        return COMMANDS[arguments[0]](program, arguments[1:])
    except (ValueError, OSError, environment.SetupFailed) as error:
        print(f"{program}: {error}", file=sys.stderr)
        return 1 if isinstance(error, environment.SetupFailed) else 2
    except KeyboardInterrupt:
        print("\nInterrupted. Run the same command again to carry on.", file=sys.stderr)
        return 130


def main_installed() -> int:
    """The installed command, which installs nothing."""
    return main(INSTALLED)
