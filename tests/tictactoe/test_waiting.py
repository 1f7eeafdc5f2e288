"""A long wait shows how far it has got, and can be stopped."""

import threading

import pytest
from jupyter_client.manager import start_new_kernel

from tictactoe import Board, Rules
from tictactoe.fast.connect_four import NODES_A_BATCH, Prover

IMPORTS = """
from tictactoe import *
from tictactoe.runtime import progress_bar
from tictactoe.fast.connect_four import Prover
from tictactoe.learning import QLearning, QSettings
progress_bar.QUIET_SECONDS = -1
empty = Board(Rules.connect_four())
"""


@pytest.fixture(scope="module")
def run():
    manager, client = start_new_kernel(startup_timeout=300)

    def run(code, interrupt=False, by_a_person=True):
        """The text of each output as it comes, and the error that the cell ends in."""
        shown = []

        def hear(message):
            if message["msg_type"] in ("display_data", "update_display_data"):
                shown.append(message["content"]["data"].get("text/plain"))
                # The second, so that the interrupt does not land in the drawing of the first.
                if interrupt and len(shown) == 2:
                    manager.interrupt_kernel()

        options = {"allow_stdin": by_a_person, "stop_on_error": False, "timeout": 300}
        reply = client.execute_interactive(code, output_hook=hear, **options)
        return shown, reply["content"].get("ename")

    assert run(IMPORTS) == ([], None)
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "last"),
    [
        ("tournament(['random', 'rules', 'flat:1'], games=4)", "Games: 12 of 12."),
        ("audit('rules')", "Positions: 4,520 of 4,520."),
        ("QLearning(QSettings(games=300)).train()", "Games: 300 of 300."),
        (
            "from tictactoe.neural import deep_q_learning\ndeep_q_learning(Board(), 10, 0)",
            "Training steps: 4 of 4.",
        ),
    ],
)
def test_a_bar_runs_to_its_end_and_goes_and_a_script_gets_none(run, code, last):
    shown, error = run(code)
    assert shown[-2:] == [f"{last} ■ stops it.", None] and error is None
    assert run(code, by_a_person=False) == ([], None)


@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    [
        "Prover(False, False, False).value(empty, nodes=10**15)",
        "Prover(False, False, False).reaches(empty, 1, 10**15)",
        "Prover(False, False, False).move_reaching(empty, 1)",
        "Prover(True, False, False, bits=16).value(empty)",
    ],
)
def test_an_endless_search_counts_its_nodes_until_it_is_interrupted(run, code):
    shown, error = run(code, interrupt=True)
    assert shown[0].startswith("Nodes searched: ") and shown[-1] is None
    assert error == "KeyboardInterrupt"


@pytest.mark.slow
def test_solve_counts_its_nodes_with_no_total(run):
    shown, error = run("solve(empty, nodes=200_000)")
    assert (shown, error) == (["Nodes searched: 200,000. ■ stops it.", None], "TooLarge")


def test_a_stopped_search_leaves_nothing_running():
    def give_up(nodes):
        if nodes:
            raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        Prover(False, False, False, 16).value(Board(Rules.connect_four()), 10**15, give_up)
    for worker in set(threading.enumerate()) - before:
        worker.join(120)
        assert not worker.is_alive()


def test_a_search_with_no_table_spends_the_nodes_that_it_is_allowed():
    prover, told, allowed = Prover(False, False, False, 16), [], 3 * NODES_A_BATCH
    assert prover.value(Board(Rules.connect_four()), allowed, told.append) is None
    assert prover.nodes == told[-1] == allowed and told == sorted(told)
