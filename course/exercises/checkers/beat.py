"""Lesson 08: beating a given table."""

from collections.abc import Callable
from functools import cache, wraps

from course.exercises.comparing import boards
from course.exercises.evidence import picture_of_case, written
from course.exercises.mistakes import Bug, Mistake
from course.exercises.trial import Trial
from tictactoe.agents import make_agent
from tictactoe.agents.base import TieKnowingAgent
from tictactoe.agents.simple import rule_player
from tictactoe.game import Board
from tictactoe.judging import beat
from tictactoe.learning import QLearning, QSettings

NO_WIN = Bug(
    "a line that does not win",
    "The list has only your own moves, in order, and not the agent's. A draw is no win.",
)
PLAYS_ON = Bug(
    "playing on after the end",
    "Your own move can end the game, with a win or with a draw. A draw has the outcome 0, which"
    " `if` takes for false.",
)


def _only_while_running(agent: Callable[[Board], int]) -> Callable[[Board], int]:
    @wraps(agent)
    def play(board: Board) -> int:
        if board.outcome is not None:
            message = f"Your function asked the agent for a move in `{board!r}`, which is over."
            raise Mistake(message, PLAYS_ON, picture_of_case((board,)))
        return agent(board)

    return play


def _steady(name: str, agent: object) -> Callable[[Board], int]:
    assert isinstance(agent, TieKnowingAgent)

    @cache
    def play(board: Board) -> int:
        return int(agent.choices(board)[0])

    play.__name__ = name
    return play


@cache
def _opponents() -> list[Callable[[Board], int]]:
    table = QLearning(QSettings.preset("classic", games=1000), seed=0).train().agent()
    return [_steady("a_table", table), rule_player, _steady("perfect", make_agent("alphabeta"))]


def _wins(board: Board, agent: Callable[[Board], int], moves: object) -> bool:
    if not isinstance(moves, list | tuple) or not moves or moves[0] not in board.moves:
        return False
    after = board.play(moves[0])
    if after.outcome is not None:
        return bool(after.winner) and len(moves) == 1
    return _wins(after.play(agent(after)), agent, moves[1:])


def examine(trial: Trial) -> str:
    starts = [*(board for board in boards(6, unlike=True)[::5] if board.moves), Board()]
    for board in starts:
        for agent in _opponents():
            got, known = trial(board, _only_while_running(agent)), beat(board, agent)
            if got is None and known:
                raise trial.mistake(f"returned None, but {known} wins")
            if got is not None and not _wins(board, agent, got):
                raise trial.mistake(f"returned {written(got)}, which does not win", NO_WIN)
    return "It finds a win whenever there is one, and returns None against a perfect player."


SOLUTION = (beat,)
HINTS = (
    "Try each of your moves. If it wins at once, return `[move]`. If it draws, try the next.",
    "Otherwise let the agent reply, `after.play(agent(after))`, and ask your own function about"
    " that board. A finished board has no moves, so it gives None by itself.",
    "If that gives a list, return `[move] + rest`. After the loop, return None.",
)
