"""From the course's address to a first move answered, beside release d6e5c21. It needs Chromium."""

import gzip
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.measuring import Result, released
from course.publishing.web.building import build
from tests.browser.lab import CHROMIUM, FLAGS, marks, settled, square
from tests.browser.lite import LiteNotebook, serving

RELEASE = "d6e5c21"
ROUNDS = 3


def _on_the_front_page(page: Page) -> None:
    page.get_by_role("button", name="square 1, empty").click()
    page.get_by_role("button", name="square 5, O").wait_for()


def _in_lesson_00(page: Page) -> None:
    """The release's front page had a picture of a board, and a link to the live one."""
    notebook = LiteNotebook(page, page.url)
    page.get_by_role("link", name="Play this lesson").click()
    notebook.wait_until_idle()
    notebook.run(1)
    square(board := settled(notebook.views.first), 1).click()
    assert "O" in marks(settled(board))


def _seconds(browser: Browser, site: Path, first_move: Callable[[Page], None]) -> float:
    with serving(site) as (url, _), browser.new_context() as context:
        page = context.new_page()
        began = time.perf_counter()
        page.goto(url, wait_until="domcontentloaded")
        first_move(page)
        return time.perf_counter() - began


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        source, old, new = (Path(scratch, name) for name in ("source", "old", "new"))
        command = [sys.executable, "-m", "course.web", "--out", str(old)]
        subprocess.run(command, cwd=released(RELEASE, source), stdout=sys.stderr, check=True)
        build(new)
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        rounds = [
            (_seconds(browser, new, _on_the_front_page), _seconds(browser, old, _in_lesson_00))
            for _ in range(ROUNDS)
        ]
        ours, theirs = map(min, zip(*rounds, strict=True))
        yield Result(
            f"From the front page's address to the first move answered, against {RELEASE}",
            f"{ours:.2f} s against {theirs:.1f} s",
            "within 1 s",
            ours <= 1,
        )
        size = len(gzip.compress((new / "index.html").read_bytes())) / 1000
        yield Result("The front page with its game, compressed", f"{size:.0f} KB")
