"""Write printable worksheets that all differ, each with its answer key."""

import argparse
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from random import Random

from course.commands import options_of
from course.drills.problems import KINDS, Problem
from course.pages import page
from tictactoe.checks import whole_number
from tictactoe.runtime.files import write_atomically
from widgets.drawing.svg import escape


def distinct_problems(kind: str, seed: int) -> Iterator[Problem]:
    seen = set()
    for number in count():
        problem = KINDS[kind](Random(f"{seed} {kind} {number}"))
        if problem.identity not in seen:
            seen.add(problem.identity)
            yield problem


def _sheet(title: str, problems: list[Problem], is_key: bool) -> str:
    body = f"<h2>{title}</h2>" + ("" if is_key else f"<p>Name: {'_' * 30}</p>")
    for number, problem in enumerate(problems, 1):
        picture = problem.solved if is_key and problem.solved else problem.draw(lambda *_: "")
        blanks = " &emsp; ".join(f"{name} = ______" for name in problem.blanks)
        answer = f"<b>{escape(problem.working)}</b>" if is_key else blanks
        task = f"<p>{number}. {escape(problem.task)}</p>"
        body += f"<section>{task}{picture.image()}<p>{answer}</p></section>"
    return page(title, body)


def write_worksheets(folder: Path, sheets: int, kinds: list[str], seed: int) -> None:
    numbers = range(1, whole_number("the number of worksheets", sheets, 1, 5000) + 1)
    paths = {
        (n, k): folder / f"{'key' if k else 'sheet'}-{n:02}.html"
        for n in numbers
        for k in (False, True)
    }
    if taken := [path for path in paths.values() if path.exists()]:
        raise ValueError(f"{str(taken[0])!r} already exists: choose another --out")
    folder.mkdir(parents=True, exist_ok=True)
    sources = {kind: distinct_problems(kind, seed) for kind in kinds}
    for number in numbers:
        problems = [next(sources[kind]) for kind in kinds]
        for is_key, name in ((False, "Worksheet"), (True, "Key to worksheet")):
            write_atomically(paths[number, is_key], _sheet(f"{name} {number}", problems, is_key))


def main() -> None:
    parser = argparse.ArgumentParser("python -m course worksheets", description=__doc__)
    parser.add_argument("sheets", type=int, metavar="N", help="how many to write")
    parser.add_argument("--out", type=Path, default=Path("worksheets"), help="default: worksheets")
    parser.add_argument("--seed", type=int, default=0, help="another seed gives another set")
    about = "the problems on each sheet, repeats allowed (default: one of each)"
    parser.add_argument("--kinds", nargs="+", choices=list(KINDS), default=list(KINDS), help=about)
    with options_of(parser) as options:
        write_worksheets(options.out, options.sheets, options.kinds, options.seed)
    print(f"Wrote {options.sheets} worksheets and their keys to {options.out}")


if __name__ == "__main__":
    main()
