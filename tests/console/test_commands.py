import json
import re
import shlex
import signal
import subprocess

import pytest

from course.syllabus import CLONE
from tests.console.terminal import COMMAND, ENV, run
from tests.widgets.pictures import words
from tictactoe import make_agent

MINE = """
def agent(board):
    print("thinking")
    return board.moves[0]

def broken(board):
    raise RuntimeError("[red]oops\\x1b[2J")
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    return tmp_path


def test_match():
    result = json.loads(run("match random alphabeta --games 30 --seed 1 --json")[0])
    assert (result["games"], result["wins"], result["draws"] + result["losses"]) == (30, 0, 30)
    out, err = run("match rules rules --games 40")
    assert re.match(r"Games: 40 \(\d+ distinct\)", out) and "40 of 40" in err


@pytest.mark.parametrize(
    ("line", "typed", "games"), [("-auto", "R\n", 50), ("-auto 8 --agent mc:5", "", 8)]
)
def test_auto(line, typed, games):
    out, _ = run(line, typed)
    counts = re.findall(r"(?m)^(X wins|O wins|Draws): +(\d+) +[\d.]+%", out)
    assert len(counts) == 3 and sum(int(count) for _, count in counts) == games


def test_a_tournament_with_own_agents_is_the_same_on_two_cores(folder):
    line = "tournament random mine.py:agent mine:broken rules --games 10 --seed 1 --openings 1"
    one, two = (run(f"{line} --json --jobs {jobs}", cwd=folder)[0] for jobs in (1, 2))
    assert one == two and list(json.loads(one)["ratings"])[-1] == "mine:broken"
    table, _ = run(line, cwd=folder)
    assert (
        "95% interval" in table
        and "RuntimeError: [red]oops?[2J" in table
        and "thinking" not in table
    )


def test_audit(folder):
    assert "Blunders in 250 of 4,520" in run("audit rules")[0]
    card = json.loads(run("audit mine.py:agent --json", cwd=folder)[0])
    assert card["beatable"] and card["agent"] == "mine.py:agent"


@pytest.mark.parametrize("agent", ["minimax", "alphabeta", "alphabeta:0.05s", "mcts:200"])
def test_analyse(agent, tmp_path):
    for name in ("tree.svg", "tree.dot"):
        out, _ = run(
            f"analyse xxo/xo-/--- --agent {agent} --tree --out {name} --seed 1", cwd=tmp_path
        )
    assert "Expected line: 7 (O wins)" in out and "─ 7: XXO/XO./O.." in out
    assert words((tmp_path / "tree.svg").read_text(encoding="utf-8"))
    assert (tmp_path / "tree.dot").read_text(encoding="utf-8").startswith("digraph")


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("", 0),
        ("XO./.../...", 1),
        ("XO./.../... --to-move O", 0),
        ("XXX/OO./...", -1),
        ("--rules 4x4:3", 1),
        ("----x----", 0),
    ],
)
def test_solve(line, value):
    assert json.loads(run(f"solve {line} --json")[0])["value"] == value


@pytest.mark.parametrize(
    ("learner", "options"),
    [
        ("qlearning", "--preset classic --alpha 0.5 --symmetry"),
        ("dqn", "--round-games 20 --no-symmetry"),
        ("alphazero", "--simulations 2 --round-updates 2 --no-symmetry"),
    ],
)
def test_train_and_resume(learner, options, tmp_path):
    out, err = run(f"train {learner} --games 40 --seed 1 --out model {options}", cwd=tmp_path)
    assert "after 40 games" in out and "Blunders in" in out and "40 of 40" in err
    before = (tmp_path / "model").read_bytes()
    assert "--force" in run(f"train {learner} --out model", status=2, cwd=tmp_path)[1]
    assert (tmp_path / "model").read_bytes() == before
    assert "after 60 games" in run(f"train {learner} --resume model --games 60", cwd=tmp_path)[0]
    settings = make_agent(f"{learner}:{tmp_path / 'model'}").settings
    assert settings.alpha == 0.5 if learner == "qlearning" else not settings.symmetry


@pytest.mark.parametrize(
    "line",
    [
        "train qlearning --games 900000000 --out model",
        "train dqn --games 900000000 --out model",
        "match random mcts:50 --games 90000000 --jobs 2",
    ],
)
def test_ctrl_c_ends_long_work_and_keeps_the_model(line, tmp_path):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = subprocess.Popen([*COMMAND, *line.split()], env=ENV, cwd=tmp_path, **pipes)
    assert "Games:" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=120)
    assert process.returncode == 130 and "Traceback" not in err
    if line.startswith("train"):
        assert "--resume model" in out
        assert run(f"play -pX {line.split()[1]}:model -pO random -q", cwd=tmp_path)[0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mach", "did you mean 'match'"),
        ("play -pO alfabeta", "did you mean 'alphabeta'"),
        ("play -pO mc many", "not 'many'"),
        ("play -pO minimax --rules 4x4", "too large for minimax"),
        ("play -pO qlearning --rules 3x4", "tictactoe train qlearning"),
        ("play -pO qlearning:gone.json", "'gone.json' does not exist"),
        ("play --rules 20x20", "'20x20', rows must be"),
        ("play --rules big", "not 'big'"),
        ("play --first Z", "'Z'"),
        ("play -pX mine.py:broken", "RuntimeError"),
        ("match random", "required"),
        ("match random human", "cannot enter"),
        ("match random rules --games 0", "not 0"),
        ("match random rules --games ten", "not 'ten'"),
        ("match random mine.py:agnet", "did you mean 'agent'"),
        ("match random gone.py:agent", "no file 'gone.py'"),
        ("match random qlerning:table", "did you mean 'qlearning'"),
        ("tournament random", "from 2 to"),
        ("-auto -3 --agent random", "not -3"),
        ("audit random --rules 4x4", "at most 12"),
        ("analyse XXX/.../...", "cannot arise"),
        ("analyse XXX/OO./...", "game is over"),
        ("analyse X../.../... --out tree.png", ".svg or .dot"),
        ("solve --rules 7x7:5", "out of"),
        ("train qlearning --alpha 2", "alpha must be"),
        ("train qlearning --out gone/model.json", "cannot write"),
    ],
)
def test_bad_usage_gets_one_line_that_names_the_cause(line, cause, folder):
    _, err = run(line, status=2, cwd=folder)
    assert cause in err and err.count("\n") == 1


@pytest.mark.parametrize(
    "command",
    ["", "play", "match", "tournament", "train", "train dqn", "audit", "analyse", "solve"],
)
def test_help_gives_examples(command):
    assert "examples:\n  tictactoe" in run(f"{command} --help")[0]


def test_the_manuals_examples_print_what_it_shows(tmp_path):
    page = (CLONE / "docs" / "console.md").read_text(encoding="utf-8")
    (tmp_path / "mine.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    examples = re.findall(r"(?ms)^\$ tictactoe ([^\n]*)\n(.*?)(?=^\$ |^```)", page)
    assert len(examples) > 5
    for line, shown in examples:
        pattern = ".*".join(map(re.escape, shown.split("…\n")))
        assert re.fullmatch(pattern, out := run(shlex.split(line), cwd=tmp_path)[0], re.DOTALL), out


def test_connect_four_by_its_columns():
    assert json.loads(run("solve 3444442234 --json")[0])["winner"] == "O"
    card = json.loads(run("audit random --rules connect4 --positions 30 --seed 1 --json")[0])
    assert card["positions"] == 30 and card["low"] < card["blunders"] / 30 < card["high"]
    assert "solver plays 39" in run("analyse 223355667 --agent solver")[0]
