"""The import contracts of pyproject.toml hold, and each would notice a breach."""

import shutil
import subprocess
import sys

import pytest

from course.syllabus import CLONE

LINT = "from importlinter.cli import lint_imports; raise SystemExit(lint_imports(no_cache=True))"
LEARNERS, CIRCLES = "Learners never consult the solver", "No imports run in a circle"


def lint(folder):
    return subprocess.run([sys.executable, "-c", LINT], cwd=folder, capture_output=True, text=True)


def test_the_contracts_hold():
    result = lint(CLONE)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("file", "line", "contract"),
    [
        ("tictactoe/learning/qlearning.py", "from tictactoe.judging import solve", LEARNERS),
        ("tictactoe/neural/dqn.py", "from tictactoe import solve", LEARNERS),
        ("tictactoe/agents/base.py", "from tictactoe.fast.solver import value_of", LEARNERS),
        ("tictactoe/neural/dqn_agent.py", "from tictactoe.neural.dqn_trainer import DQN", CIRCLES),
    ],
)
@pytest.mark.slow
def test_a_breach_is_noticed(tmp_path, file, line, contract):
    for name in ("tictactoe", "widgets", "course"):
        shutil.copytree(CLONE / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(CLONE / "pyproject.toml", tmp_path)
    with (tmp_path / file).open("a", encoding="utf-8") as source:
        source.write(f"def later():\n    {line}\n")
    assert f"{contract} BROKEN" in lint(tmp_path).stdout
