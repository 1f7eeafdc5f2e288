"""Telling code that needs a newer Python than this one from code that is wrong."""

from __future__ import annotations

import json
import re
import subprocess
import sys

from ruff.__main__ import find_ruff_bin

# That of the browser edition, and of the autograder.
NEWEST = "3.14"
RUNNING = "{}.{}".format(*sys.version_info)
LACKED_NAME = (
    r"cannot import name '\w+' from '(\w+)[\w.]*'|module '(\w+)[\w.]*' has no attribute '\w+'"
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


def lacked_name(errors: str) -> str:
    """The words of any error about a name that this Python's own library does not have."""
    found = re.search(LACKED_NAME, errors)
    return found[0] if found and (found[1] or found[2]) in sys.stdlib_module_names else ""
