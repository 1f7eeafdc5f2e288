"""Cases and wrong versions for the one-player and the two-player target."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from random import Random
from typing import Any

from course.exercises.common.bugs import PAST_THE_END, UNSEEN
from course.exercises.comparing import boards, compare
from course.exercises.evidence import Case
from course.exercises.mistakes import Bug, Function
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.learning import QTable, Step
from tictactoe.text import signed
from widgets.drawing.galleries import captioned, gallery
from widgets.drawing.picture import Picture


def target_like(
    table: QTable,
    step: Step,
    gamma: float,
    sign: int,
    ended: Callable[[Board], object] = lambda after: after.outcome is not None,
    values: Callable[[dict[int, float], Board], Iterable[float]] | None = None,
    pick: Callable[[Iterable[float]], float] = max,
    looks_back: bool = False,
) -> float:
    if ended(step.after):
        return step.reward
    board = step.board if looks_back else step.after
    row = table.row(board)
    best = pick(values(row, board) if values else [row.get(move, 0) for move in board.moves])
    return step.reward + sign * gamma * best


def target_bugs(sign: int) -> tuple[Bug, ...]:
    """The slips that both targets share."""

    def like(**mistake: Any) -> Callable[..., float]:
        return partial(target_like, sign=sign, **mistake)

    return (
        PAST_THE_END.like(like(ended=lambda after: False)),
        Bug(
            "occupied squares inside the max",
            "A stray 0, from a taken square or from starting the best at 0, hides it when every"
            " real move loses. Only the legal moves belong in the max.",
            (
                like(values=lambda row, board: [0, *row.values()]),
                like(values=lambda row, board: [0, *row.values()], ended=lambda after: False),
            ),
        ),
        UNSEEN.like(
            like(values=lambda row, board: row.values()),
            like(values=lambda row, board: row.values(), ended=lambda after: False),
            like(values=lambda row, board: row.values(), ended=lambda after: after.outcome),
            like(values=lambda row, board: row.values() or [0]),
            like(values=lambda row, board: [row[move] for move in board.moves]),
        ),
        Bug(
            "the last reward is negated",
            "`step.reward` is already for the player who made the move.",
            (lambda t, step, g: like()(t, step, g) * (1 if step.after.moves else -1),),
        ),
        Bug(
            "the max is over the squares, not their values",
            "Looping over a dict gives its keys. A row's keys are moves, and its values are Qs.",
            (like(values=lambda row, board: list(row) or [0]),),
        ),
        Bug(
            "looking at the wrong board",
            "The future starts from `step.after`, not from `step.board`.",
            (like(looks_back=True),),
        ),
    )


@cache
def _cases(plies: int) -> list[Case]:
    """Steps of one or two plies, into rows that are full, partly tried, all bad, or empty."""
    table, uneven, rng = QTable(), QTable(), Random(0)
    drawn = Board.parse("XOX/XOO/OX.")
    steps = [Step(drawn, 9, 0.0, drawn.play(9))]
    for board in (board for board in boards(6, unlike=True)[::9] if board.moves):
        after = board.play(move := rng.choice(board.moves))
        reward = float(bool(after.winner))
        if plies == 2 and after.moves:
            after = after.play(rng.choice(after.moves))
            reward = float(after.outcome or 0)
        steps.append(Step(board, move, reward if not after.moves else 0.0, after))
        top, gaps = rng.choice([9, -1]), rng.choice([0, 0, 1, 9])
        for reply in after.moves[gaps:]:
            table.record(after, reply, value := rng.randint(-9, top) / 10)
            uneven.record(after, reply, value / 7)
    # The formula holds for a reward in mid game too, though tic-tac-toe gives none.
    steps += [Step(s.board, s.move, -0.25, s.after) for s in steps[::5] if s.after.moves]
    cases = [(table, step, 0.9) for step in steps]
    # Round numbers are the easiest to read. The rest show up rounding, and a fixed γ or reward.
    cases += [(table, step, gamma) for step in steps[::7] for gamma in (0.5, 1, 0)]
    return cases + [(uneven, step._replace(reward=step.reward / 3), 0.987) for step in steps[::2]]


def _draw_step(case: Case, expected: str, got: str) -> Picture:
    table, step, _ = case
    labels = {move: signed(q) for move, q in table.row(step.after).items()}
    parts = [
        captioned(step.board, f"board: {step.board.to_move} plays {step.move}", 132),
        captioned(step.after, "after, with its row", 132, labels=labels),
    ]
    return gallery(f"Expected {expected}, got {got}.", parts)


def examine_target(trial: Trial, plies: int, reference: Function, bugs: Iterable[Bug]) -> str:
    cases = _cases(plies)
    compare(trial, cases, reference, bugs, _draw_step)
    return f"It is right in {len(cases)} cases, last moves and untried rows included."
