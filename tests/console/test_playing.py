import os
import re
import signal
import subprocess

import pytest

from tests.console.terminal import COMMAND, ENV, run

EVERY_SQUARE = "".join(f"{square}\n" for square in range(1, 10))


def played(out):
    return [int(square) for square in re.findall(r"plays (\d+)", out)]


def test_each_way_to_type_a_move_and_each_complaint():
    out, _ = run(
        "play -pX human -pO human",
        "\ufeff 1 \r\n1,0\r\nfive\r\n\r\n10\r\n3,0\r\n4\r\n1.0\r\n1.1\r\n2.0\r\n",
    )
    assert played(out) == [1, 4, 2, 5, 3] and out.endswith("X wins.\n") and "\x1b" not in out
    for complaint in (
        "cannot read 'five'",
        "10 is off the board",
        "3,0 is off",
        "4 is already taken",
    ):
        assert complaint in out


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("-pO hp -pX mc 100", "X (mcts:100) plays"),
        ("-pX montecarlo 20 -pO hm", "20 iterations"),
        ("-pX human -pO mm 2", "O (minimax:2) plays"),
        ("-pO minimax 3 -pX hp", "pruned none"),
        ("play -pO alphabeta", "nodes, pruned"),
        ("play -pO mcts:300 --seed 1", "visits kept from its last tree"),
        ("play -pO qlearning", "best by its Q-value: 5"),
        ("play -pO rules", "it is in the centre"),
        ("play -pO alphabeta -v", "2: lose in 3"),
        ("play -pO alphabeta --tree", "pruned: "),
        ("play -pO mcts:50 --tree", "Total score/visits"),
        ("play -pO random --tree --first o", "has no tree to show"),
    ],
)
def test_a_pairing_plays_to_the_end_and_says_why(line, says):
    out, _ = run(line, EVERY_SQUARE)
    assert says in out and re.search(r"(wins|a draw)\.\n$", out)


@pytest.mark.parametrize(
    "rules", ["1x1", "1x4", "2x2", "2x3", "3x4:line", "4x4:3", "4x4", "connect4"]
)
def test_every_size_plays(rules):
    out, _ = run(f"play -pX alphabeta:4 -pO rules -q --rules {rules} --seed 1")
    assert len(out.splitlines()) == len(played(out)) + 1


def test_a_seed_repeats_a_game():
    first, again, other = (
        run(f"play -pX random -pO mcts:9 -q --first random --seed {s}") for s in (1, 1, 2)
    )
    assert first == again != other


def test_the_menus_take_either_case_and_play_again():
    out, _ = run("--seed 1", "3\n0\nr\nnobody\nl\no\ny\nX\nN\n")
    assert "Please answer 0 or 1 or 2" in out and "no agent called 'nobody'" in out
    assert out.count("Score: X 0") == 2 and "O (qlearning)" in out and out.endswith("Goodbye.\n")


def test_without_torch_only_the_menus_fall_back_and_they_say_so():
    # -S hides every installed package, as in a bare clone.
    out, _ = run("", "1\nD\nC\n", flags=["-S"])
    assert "need PyTorch" in out and "O (rules) plays 5" in out
    assert "need PyTorch" in run("play -pO dqn", status=2, flags=["-S"])[1]
    assert "wins" in run("match qlearning mcts:5 --games 2", flags=["-S"])[0]


@pytest.mark.parametrize("line", ["--help", "play -pX alphabeta -pO mcts:50"])
def test_light_commands_import_neither_torch_nor_numba(line):
    imported = run(line, flags=["-X", "importtime"])[1]
    assert "argparse" in imported and not re.search("torch|numba|numpy", imported)


@pytest.mark.parametrize("line", ["", "play", "-auto"])
def test_the_end_of_input_says_goodbye(line):
    assert run(line)[0].endswith("Goodbye.\n")


def test_a_terminal_without_utf8():
    out, _ = run("play --tree", b"\xff\xfe\n1\n", PYTHONIOENCODING="ascii")
    assert out.isascii() and "[-inf, inf]" in out and "cannot read" in out


def test_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "solve"], stdout=writer, stderr=subprocess.PIPE, env=ENV)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


class Pty:
    def __init__(self, **env):
        self.ours, theirs = pytest.importorskip("pty").openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self.process = subprocess.Popen(COMMAND, env=ENV | {"TERM": "xterm", **env}, **streams)
        os.close(theirs)
        self.screen = ""

    def answer(self, prompt, reply=None):
        seen = ""
        while prompt not in seen:
            seen += os.read(self.ours, 4096).decode()
        self.screen += seen
        if reply is not None:
            os.write(self.ours, f"{reply}\n".encode())


def test_a_whole_game_through_the_menus_on_a_terminal():
    terminal = Pty()
    for prompt, reply in [("humans", 1), ("any spec)", "u"), ("omputer?", "h")]:
        terminal.answer(prompt, reply)
    # The rule player takes the centre, blocks on 3, and then wins on 7.
    for square in (2, 1, 9):
        terminal.answer("your move?", square)
    terminal.answer("[N]o?", "n")
    assert terminal.process.wait(60) == 0
    assert "\x1b[" in terminal.screen and "Score: X 0, O 1" in terminal.screen


def test_ctrl_c_and_no_color_on_a_terminal():
    terminal = Pty(NO_COLOR="1")
    terminal.answer("humans")
    terminal.process.send_signal(signal.SIGINT)
    terminal.answer("Goodbye")
    assert terminal.process.wait(60) == 130 and "\x1b" not in terminal.screen
