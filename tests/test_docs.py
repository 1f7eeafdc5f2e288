import doctest
import inspect
import re
from importlib import import_module

import pytest

from course.syllabus import CLONE

PACKAGES = "tictactoe", "widgets", "course"
MODULES = [
    "tictactoe",
    *(f"tictactoe.{name}" for name in ("agents", "game", "judging", "learning")),
    *(f"tictactoe.{name}" for name in ("neural", "sampling", "search")),
    "widgets",
    *(f"course.{name}" for name in ("drills", "exercises", "experiments", "overview", "questions")),
]
PAGES = [CLONE / "README.md", *sorted((CLONE / "docs").glob("*.md"))]


def test_the_python_examples_run():
    result = doctest.testfile(str(CLONE / "docs" / "python.md"), False, encoding="utf-8")
    assert result.attempted and not result.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^):#]+)[^):]*\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def exports():
    modules = map(import_module, MODULES)
    return {name: getattr(module, name) for module in modules for name in module.__all__}


def test_every_export_is_documented():
    code = " ".join(re.findall("`([^`\n]+)`", (CLONE / "docs" / "python.md").read_text("utf-8")))
    assert sorted(exports().keys() - set(re.findall(r"\w+", code))) == []


def test_what_a_public_function_returns_is_exported():
    public = exports()
    classes = {
        name
        for package in PACKAGES
        for path in (CLONE / package).rglob("*.py")
        for name in re.findall(r"(?m)^class (\w+)", path.read_text("utf-8"))
    }
    functions = [thing for thing in public.values() if inspect.isfunction(thing)]
    for kind in filter(inspect.isclass, public.values()):
        members = (getattr(m, "fget", m) for name, m in vars(kind).items() if name[0] != "_")
        functions += filter(inspect.isfunction, members)
    returned = " ".join(str(function.__annotations__.get("return")) for function in functions)
    returned = re.sub(rf"\b({'|'.join(PACKAGES)})[a-z_.]*\.", "", returned)
    assert sorted(classes.intersection(re.findall(r"[\w.]+", returned)) - public.keys()) == []


def test_the_files_that_the_manual_names_exist():
    text = (CLONE / "docs" / "architecture.md").read_text("utf-8")
    named = re.findall(r"`([a-z_]+/[a-z_/]+\.py)`", text)
    assert len(named) > 20
    assert [
        n for n in named if not ((CLONE / n).exists() or (CLONE / "tictactoe" / n).exists())
    ] == []
