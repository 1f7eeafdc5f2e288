"""Starting JupyterLab, or another program that takes over the terminal."""

import os
import subprocess
from pathlib import Path

from course.syllabus import FIRST_PAGE


def jupyter_command(python: str, folder: Path, options: list[str]) -> list[str]:
    """Our settings, less those that `options` gives: Jupyter refuses one given twice."""
    given = {option.partition("=")[0].rpartition(".")[2].lstrip("-") for option in options}
    settings = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.root_dir": str(folder),
        "LabApp.default_url": f"/lab/tree/{FIRST_PAGE}",
        "ContentsManager.pre_save_hook": "course.stills.before_save",
    }
    ours = [f"--{key}={value}" for key, value in settings.items() if key.split(".")[1] not in given]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and not given & {"allow-root", "allow_root"}:
        ours.append("--allow-root")
    return [python, "-m", "jupyterlab", *ours, *options]


def jupyter_environment() -> dict[str, str]:
    """Adds the defaults in labconfig/, which keep JupyterLab's offer of news off the first page."""
    folders = [os.environ.get("JUPYTER_CONFIG_PATH", ""), str(Path(__file__).parent)]
    startup = os.environ.get("PYTHONSTARTUP") or str(Path(__file__).with_name("startup.py"))
    return {"JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, folders)), "PYTHONSTARTUP": startup}


def run(command: list[str], folder: Path | None = None) -> int:
    """Become `command` where the system allows it, so that Ctrl-C and signals reach it directly."""
    if folder:
        os.chdir(folder)
    if os.name == "posix":
        os.execv(command[0], command)
    with subprocess.Popen(command) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:
                continue  # The program got it too, and decides for itself.
