"""Questions for a trained network, chosen so that its own games have shown it the answers."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from course.exercises.projects.examiner import best_moves
from course.exercises.projects.learners import Trained
from tictactoe.game import Board, positions
from tictactoe.judging.judge import judge_from
from tictactoe.text import counted

# A move that was played so many times has shown what it leads to.
OFTEN = 6


@dataclass(frozen=True)
class Quiz:
    asked: int
    wrong: list[tuple[Board, int]]

    @classmethod
    def of(cls, trained: Trained, wrong_moves: dict[Board, list[int]]) -> Quiz:
        answers = [(board, trained.agent(board)) for board, moves in wrong_moves.items() if moves]
        return cls(len(answers), [(b, move) for b, move in answers if move in wrong_moves[b]])

    @property
    def share(self) -> float:
        return 1 - len(self.wrong) / max(1, self.asked)

    def __str__(self) -> str:
        return f"right in {self.asked - len(self.wrong)} of {counted(self.asked, 'position')}"


def blunders_in(board: Board) -> list[int]:
    best = best_moves(board, judge_from(Board()).values)
    return [move for move in board.moves if move not in best]


def on_what_it_met(trained: Trained, start: Board) -> tuple[Quiz, Quiz, Quiz]:
    """On the wins, the blocks and the forks."""

    @cache
    def shown(board: Board) -> dict[int, Board]:
        return {m: board.play(m) for m in board.moves if trained.steps[board, m] >= OFTEN}

    def wins(board: Board) -> bool:
        return any(after.winner for after in shown(board).values())

    def gifts(board: Board) -> list[int]:
        return [move for move, after in shown(board).items() if wins(after)]

    def forks(board: Board) -> bool:
        return any(0 < len(gifts(after)) == len(after.moves) for after in shown(board).values())

    blunders = {board: blunders_in(board) for board in positions(start)}
    quiet = {board: moves for board, moves in blunders.items() if not wins(board)}
    return (
        Quiz.of(trained, {board: blunders[board] for board in blunders if wins(board)}),
        Quiz.of(trained, {b: [move for move in gifts(b) if move in quiet[b]] for b in quiet}),
        Quiz.of(trained, {board: quiet[board] for board in quiet if forks(board)}),
    )


def on_what_it_never_met(trained: Trained) -> Quiz:
    met = trained.met
    return Quiz.of(trained, {b: blunders_in(b) for b in judge_from(Board()).values if b not in met})
