"""What is given is used. Where it cannot be, the call works and says so."""

import subprocess
import sys

import pytest

from tests.own_code import Pile
from tictactoe import (
    Board,
    NumberTree,
    Rules,
    audit,
    make_agent,
    match,
    play_game,
    solve,
    tournament,
)
from tictactoe.errors import Notice
from tictactoe.learning import DQNSettings, QLearning, QSettings
from tictactoe.neural import DQN, masked_target, training_step
from tictactoe.sampling import Phases, uct
from tictactoe.search import alphabeta, no_idea
from widgets import inspect_q, interval_chart, play, replay, show_mcts, show_tree

WON = Board.parse("XXX..../OOO..../" + "......./" * 4 + ".......", Rules.in_a_row(7, 7, 4))


def first(state, *_):
    return state.moves[0]


def own_reuse(root, state):
    return root


@pytest.mark.parametrize(
    ("argument", "call"),
    [
        ("heuristic", lambda: make_agent("alphabeta", heuristic=no_idea)),
        ("weights", lambda: make_agent("minimax", weights=[1])),
        ("c", lambda: make_agent("mcts", c=1, rule=lambda node: node.children[0])),
        ("reuse", lambda: make_agent("mcts", reuse=False, phases=Phases(reuse=own_reuse))),
        ("reuse", lambda: show_mcts(Board(), phases=Phases(reuse=own_reuse))),
        ("epsilon", lambda: QLearning(QSettings(epsilon=0.3))),
        ("loss_reward", lambda: QLearning(QSettings(loss_reward=-5))),
        ("held_out", lambda: QLearning(held_out=[WON])),
        ("sync_every", lambda: DQN(DQNSettings(target_network=False, sync_every=7))),
        ("epsilon_moves", lambda: DQN(DQNSettings(epsilon_moves=7))),
        ("target", lambda: DQN(target=lambda *a: masked_target(*a), step=lambda *_: 0)),
        ("tries", lambda: audit("rules", tries=3)),
        ("nodes", lambda: solve(WON, nodes=5)),
        ("jobs", lambda: match(first, "random", 2, jobs=2)),
        ("seconds", lambda: tournament(["rules", "flat:2", "mcts:10"], 2, seconds=0.02)),
        ("seed", lambda: play_game(first, first, seed=1)),
        ("seed", lambda: play(first, seed=1)),
        ("side", lambda: play("random", Pile(3), side="Z")),
        ("start", lambda: replay(play_game(first, first), Board().play(1))),
        ("step", lambda: show_tree(alphabeta, NumberTree([1, 2]), step=99)),
        ("games", lambda: inspect_q("qlearning", games=10)),
        ("truth", lambda: interval_chart({"a": (1, 1)}, "", truth={"b": 1})),
    ],
)
def test_an_argument_that_cannot_be_used_gets_one_notice(argument, call):
    with pytest.warns(Notice, match=f"`{argument}`") as caught:
        call()
    assert [notice.filename for notice in caught] == [__file__]


@pytest.mark.filterwarnings("error")
def test_those_that_can_be_used_get_none():
    tournament(["rules", "alphabeta", "mcts", first], 2, seconds=0.002)
    QLearning(QSettings.preset("classic", explore="least-tried"))
    DQN(DQNSettings.preset("classic", target_network=False))
    make_agent("alphabeta:1s", heuristic=no_idea)


def test_the_console_prints_a_notice_as_one_line():
    command = [sys.executable, "-m", "tictactoe", "audit", "rules", "--tries", "2"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stderr.startswith("Note: `tries` has no effect") and ".py" not in result.stderr


@pytest.mark.filterwarnings("error")
def test_choose_is_called_with_the_default_exploring():
    seen = set()

    def choose(table, board, epsilon, rng):
        seen.add(epsilon)
        return board.moves[0]

    assert len(QLearning(QSettings(games=9, epsilon=0.4), choose=choose).train().table) == 7
    assert seen == {0.4}


def test_c_reaches_a_rule_and_a_target_reaches_a_step():
    seen = set()

    def rule(node, c=9):
        seen.add(c)
        return uct(node, c)

    def target(*arguments):
        seen.add("target")
        return masked_target(*arguments)

    make_agent("mcts:30", c=0.3, rule=rule)(Board())
    DQN(DQNSettings(games=5, round_updates=1), target=target, step=training_step).train()
    assert seen == {0.3, "target"}


def test_a_held_out_board_is_held_out_whoever_started():
    table = QLearning(QSettings(games=200), held_out=[Board(first="O").play(5)]).train().table
    assert table.row(Board().play(5)) == {} != table.row(Board().play(1))
