"""From a fresh clone, with no download cache, to a board that answers in lesson 00."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks.measuring import Result, released
from course.launcher.environment import INSTALLING
from course.syllabus import FIRST_PAGE
from tests.browser.lab import CHROMIUM, FLAGS, Notebook, settled, square

RELEASE, MOST = "d6e5c21", 0.25
PLACES = ["PIP_CACHE_DIR", "UV_CACHE_DIR", "MPLCONFIGDIR", "TICTACTOE_PROGRESS"]
PLACES += [f"JUPYTER_{kind}_DIR" for kind in ("RUNTIME", "DATA", "CONFIG")]
PLACES += [f"JUPYTERLAB_{kind}_DIR" for kind in ("SETTINGS", "WORKSPACES")]


def _address(launcher: subprocess.Popen[bytes], runtime: Path) -> str:
    while launcher.poll() is None:
        for info in runtime.glob("jpserver-*.json"):
            if (text := info.read_text()).endswith("}"):
                return str(json.loads(text)["url"])
        time.sleep(0.05)
    raise subprocess.CalledProcessError(launcher.returncode, launcher.args)


def _is_installing(process: psutil.Process) -> bool:
    try:
        return INSTALLING in process.cmdline()
    except psutil.NoSuchProcess:
        return False


def _seconds(commit: str, browser: Browser) -> tuple[float, float, float]:
    """Until the lesson is open, until its board has answered a move, and until set-up has ended."""
    with tempfile.TemporaryDirectory() as scratch:
        clone, token = released(commit, Path(scratch, "clone")), secrets.token_hex(16)
        env = os.environ | {name: str(Path(scratch, name)) for name in PLACES}
        python = getattr(sys, "_base_executable", sys.executable)
        command = [python, "-m", "course", "--no-browser", "--port=0", "--expose-app-in-browser"]
        began = time.perf_counter()
        with (
            browser.new_page() as page,
            subprocess.Popen(
                command, cwd=clone, env=env | {"JUPYTER_TOKEN": token}, stdout=sys.stderr
            ) as launcher,
        ):
            try:
                url = _address(launcher, Path(env["JUPYTER_RUNTIME_DIR"]))
                notebook = Notebook(page, url)
                page.goto(f"{url}lab/tree/{FIRST_PAGE}?token={token}")
                notebook.wait_until_idle()
                opened = time.perf_counter() - began
                page.locator(".jp-CodeCell .cm-content").first.press("Shift+Enter")
                square(notebook.views.first, 5).click()
                settled(notebook.views.first)
                answered = time.perf_counter() - began
                children = psutil.Process(launcher.pid).children()
            finally:
                launcher.terminate()
        while any(map(_is_installing, children)):
            time.sleep(0.1)
        return opened, answered, time.perf_counter() - began


def run() -> Iterator[Result]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        ours, theirs = _seconds("HEAD", browser), _seconds(RELEASE, browser)
    steps = [
        "lesson 00 open, with its kernel ready",
        "its first move answered",
        "the end of set-up, with PyTorch",
    ]
    for step, now, before in zip(steps, ours, theirs, strict=True):
        what = f"From a fresh clone to {step}"
        measured = f"{now / before:.2f} of {RELEASE}'s time ({now:.0f} s against {before:.0f} s)"
        if step == steps[0]:
            yield Result(what, measured, f"at most {MOST}", now / before <= MOST)
        else:
            yield Result(what, measured)
