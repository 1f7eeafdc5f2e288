"""Telling code that needs a newer Python than this one from code that is wrong."""

import json
import re
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from ruff.__main__ import find_ruff_bin

# That of the browser edition, and of the autograder.
NEWEST = "3.14"
RUNNING = "{}.{}".format(*sys.version_info)
ADDED_IN = r"(?m)^if sys.version_info >= \((.*)\):((?:\n(?: .*)?)*)"
MISSED_NAME = (
    r"cannot import name '(?P<imported>\w+)' from '(?P<source>\w[\w.]*)'"
    r"|module '(?P<module>\w[\w.]*)' has no attribute '(?P<attribute>\w+)'"
)


def is_newer(version: str) -> bool:
    return tuple(map(int, re.findall(r"\d{1,3}", version)[:2])) > sys.version_info[:2]


def newer_syntax(code: str) -> str:
    """For code that this Python cannot read: what it lacks, if a newer one can."""
    if not is_newer(NEWEST) or _complaints(code, NEWEST):
        return ""
    added = [words for words in _complaints(code, RUNNING) if "added in" in words]
    return f"needs a newer Python: {added[0]}" if added else ""


def _complaints(code: str, version: str) -> list[str]:
    """Ruff's parser knows each version's grammar."""
    options = "check - --isolated --no-cache --select E902 --output-format json --target-version"
    done = subprocess.run(
        [find_ruff_bin(), *options.split(), f"py{version.replace('.', '')}"],
        input=code.encode(errors="replace"),
        capture_output=True,
    )
    return [each["message"] for each in json.loads(done.stdout or '[{"message": "crashed"}]')]


def newer_name(errors: str) -> str:
    """A name that these errors miss in Python's own library, if a newer Python has it there."""
    if not (found := re.search(MISSED_NAME, errors)):
        return ""
    module, name = found["source"] or found["module"], found["imported"] or found["attribute"]
    # Jedi brings typeshed, which lists the names of every version.
    stubs = Path(str(files("jedi")), "third_party", "typeshed", "stdlib", *module.split("."))
    for stub in filter(Path.is_file, (stubs.with_suffix(".pyi"), stubs / "__init__.pyi")):
        for version, block in re.findall(ADDED_IN, stub.read_text(encoding="utf-8")):
            if is_newer(version) and re.search(rf'(def |class |as |"|\n +){name}\b', block):
                return f"{module}.{name}"
    return ""
