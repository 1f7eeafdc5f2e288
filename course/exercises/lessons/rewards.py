"""Lesson 07: value iteration, ε-greedy, the target, and the Q update."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial
from random import Random
from statistics import fmean
from typing import Any

from course.exercises.comparing import agrees, boards, compare, outcome_of
from course.exercises.evidence import Case, picture_of_case, written
from course.exercises.exercise import Bug, Exercise, Mistake
from course.exercises.lessons.game import MISSING_DRAWS
from course.exercises.lessons.minimax import STARTS_AT_ZERO
from course.exercises.lessons.rollouts import IGNORES_RNG
from course.exercises.slips import slip_behind
from course.exercises.trial import Raised, Trial
from tictactoe.errors import explain
from tictactoe.game import Board
from tictactoe.learning import QTable, Step, World, planning, updates
from tictactoe.words import signed
from widgets.drawing.galleries import captioned, gallery
from widgets.drawing.picture import Picture

Term = Callable[[float, float, float, float], float]


def _sweeping(
    term: Term = lambda chance, reward, gamma, value: chance * (reward + gamma * value),
    pick: Callable[[list[float]], float] = max,
    look: Callable[[Any, Board], float] = lambda values, after: values.get(after, 0),
) -> Callable[..., dict[Board, float]]:
    def swept(world: World, values: planning.Values, gamma: float) -> dict[Board, float]:
        def worth(board: Board, move: int) -> float:
            outcomes = world.outcomes(board, move)
            return sum(term(p, reward, gamma, look(values, after)) for p, reward, after in outcomes)

        return {board: pick([worth(board, m) for m in board.moves]) for board in world.states}

    return swept


NO_DISCOUNT = Bug("the discount is left out", "Multiply what comes later by `gamma`.")
SWEEP_BUGS = (
    Bug(
        "the chances are ignored",
        "The chance multiplies the reward and the next value alike, so it needs brackets after it.",
        (_sweeping(lambda p, r, g, v: r + g * v), _sweeping(lambda p, r, g, v: p * r + g * v)),
    ),
    NO_DISCOUNT.like(_sweeping(lambda p, r, g, v: p * (r + v))),
    Bug(
        "the reward is discounted too",
        "The reward comes now. Only the next board's value is multiplied by `gamma`.",
        (_sweeping(lambda p, r, g, v: p * g * (r + v)),),
    ),
    Bug(
        "a finished game has no entry",
        "Nothing more can be won after the end, so use `values.get(after, 0)`.",
        (_sweeping(look=lambda values, after: values[after]),),
    ),
    Bug(
        "the next value is subtracted",
        "The opponent has already replied, so the next board is yours again. Add its value.",
        (_sweeping(lambda p, r, g, v: p * (r - g * v)),),
    ),
    Bug(
        "averaging over my own moves",
        "Average over what the world does, but choose your own move: take the `max`.",
        (_sweeping(pick=fmean), _sweeping(pick=sum)),
    ),
    STARTS_AT_ZERO.like(_sweeping(pick=lambda options: max([0, *options]))),
)


def _examine_sweep(trial: Trial) -> str:
    world, rng = World("random", Board.parse("X.O/.X./...")), Random(0)
    values = {board: rng.randint(-9, 9) / 10 for board in world.states}
    got, wanted = (
        trial.attempt(world, given := dict(values), 0.9),
        planning.sweep(world, values, 0.9),
    )
    if given != values:
        raise Mistake("Your sweep changed `values`. Leave it alone, and fill a new dict.")
    if agrees(got, wanted):
        return f"One sweep gives the right value to all {len(wanted)} states of a small world."
    alike = (
        bug
        for bug in SWEEP_BUGS
        if any(agrees(got, outcome_of(wrong, (world, values, 0.9))) for wrong in bug.versions)
    )
    bug = next(alike, None)
    if isinstance(got, Raised):
        raise Mistake(f"Your sweep raised {explain(got.error)}.", bug or slip_behind(got.error))
    if not isinstance(got, dict) or got.keys() != wanted.keys():
        raise Mistake("Return a new dict, with one value for each board in `world.states`.")
    board = next(b for b in reversed(world.states) if not agrees(got[b], wanted[b]))
    later = {move: world.outcomes(board, move) for move in board.moves}
    told = "; ".join(
        f"after {move}, "
        + " or ".join(
            f"chance {p:.2g} of reward {r:g} and value {values.get(after, 0)}"
            for p, r, after in outcomes
        )
        for move, outcomes in later.items()
    )
    shown = written(wanted[board]), written(got[board])
    message = (
        f"With gamma 0.9, your sweep gives `{board!r}` the value {shown[1]}, not {shown[0]}."
        f" What can follow: {told}."
    )
    raise Mistake(message, bug, picture_of_case((board,), *shown))


SWEEP = Exercise(
    "sweep",
    _examine_sweep,
    (planning.move_value, planning.sweep),
    (
        "In `my_move_value`, loop with `for chance, reward, after in world.outcomes(board, move)`.",
        "Each outcome adds `chance * (reward + gamma * values.get(after, 0))`.",
        "In `my_sweep`, fill a new dict. Each board gets the largest `my_move_value` of its moves.",
    ),
    SWEEP_BUGS,
)

BACKWARDS = Bug("epsilon is the wrong way round", "Explore when `rng.random() < epsilon`.")
UNSEEN = Bug(
    "unseen moves not counted as 0",
    "A row lists only the moves tried so far. Go through all the legal moves, with"
    " `row.get(move, 0)`.",
)
FIXED_TIES = Bug(
    "ties always go the same way",
    "In a new table every move ties. Pick among the best with `rng.choice`, or one square will"
    " get all the attention.",
)
WRONG_SHARE = Bug("exploring too much or too little", "Draw `rng.random()` once for each move.")


def _examine_epsilon_greedy(trial: Trial) -> str:
    board = Board.parse("X.O/.X./..O")

    def picks(row: dict[int, float], epsilon: float, times: int = 200) -> Counter[int]:
        table = QTable()
        for move, q in row.items():
            table.record(board, move, q)
        chosen = [trial.attempt(table, board, epsilon, Random(seed)) for seed in range(times)]
        for move in chosen:
            if isinstance(move, Raised):
                is_gap = isinstance(move.error, LookupError | ValueError) and len(row) < 5
                bug = UNSEEN if is_gap else slip_behind(move.error)
                raise Mistake(f"With the row {row}, it raised {explain(move.error)}.", bug)
            if move not in board.moves:
                raise trial.mistake(f"returned {written(move)}, which is not a legal move")
        if chosen[:40] != [trial(table, board, epsilon, Random(seed)) for seed in range(40)]:
            raise Mistake("With the same seed, your function picks other moves.", IGNORES_RNG)
        return Counter(chosen)

    full = {2: -0.5, 4: 0.1, 6: 0.7, 7: -0.2, 8: 0.3}
    if set(chosen := picks(full, 0)) != {6}:
        bug = BACKWARDS if set(picks(full, 1)) == {6} else None
        raise Mistake(f"With epsilon 0 and the row {full}, it plays {sorted(chosen)}, not 6.", bug)
    losing = {2: -0.5, 4: -0.1, 6: -0.7, 7: -0.2}
    if set(chosen := picks(losing, 0)) != {8}:
        message = f"With the row {losing}, the untried 8 is best, but it plays {sorted(chosen)}."
        raise Mistake(message, UNSEEN)
    if len(chosen := picks({}, 0)) < len(board.moves):
        raise Mistake(f"With an empty row, it only ever plays {sorted(chosen)}.", FIXED_TIES)
    for epsilon in (0.3, 1):
        share, wanted = 1 - picks(full, epsilon, 2000)[6] / 2000, epsilon * 0.8
        if abs(share - wanted) > 0.05:
            told = f"{share:.0%} of its moves are not the best, where about {wanted:.0%} should be"
            raise Mistake(f"With epsilon {epsilon} and five legal moves, {told}.", WRONG_SHARE)
    return "It explores as often as it should, counts untried moves as 0, and breaks ties fairly."


EPSILON_GREEDY = Exercise(
    "epsilon_greedy",
    _examine_epsilon_greedy,
    (updates.epsilon_greedy,),
    (
        "`rng.random() < epsilon` is true with chance epsilon. Then return any legal move.",
        "Otherwise find the highest `row.get(move, 0)` among `board.moves`, list the moves that"
        " have it, and let `rng.choice` pick.",
    ),
    (BACKWARDS, UNSEEN, FIXED_TIES, WRONG_SHARE, IGNORES_RNG),
)


def target_like(
    table: QTable,
    step: Step,
    gamma: float,
    sign: int,
    ended: Callable[[Board], object] = lambda after: after.outcome is not None,
    values: Callable[[dict[int, float], Board], Iterable[float]] | None = None,
    pick: Callable[[Iterable[float]], float] = max,
    discount: float | None = None,
    looks_back: bool = False,
) -> float:
    if ended(step.after):
        return step.reward
    board = step.board if looks_back else step.after
    row = table.row(board)
    best = pick(values(row, board) if values else [row.get(move, 0) for move in board.moves])
    return step.reward + sign * (discount or gamma) * best


def target_bugs(sign: int) -> tuple[Bug, ...]:
    """The slips that both targets share."""

    def like(**mistake: Any) -> Callable[..., float]:
        return partial(target_like, sign=sign, **mistake)

    return (
        Bug(
            "bootstrapping past the end",
            "There is no future after the last move. Then the target is the reward alone.",
            (like(ended=lambda after: False),),
        ),
        MISSING_DRAWS.like(like(ended=lambda after: after.outcome)),
        Bug(
            "occupied squares inside the max",
            "A stray 0, from a taken square or from starting the best at 0, hides it when every"
            " real move loses. Take the max over `step.after.moves` alone.",
            (
                like(values=lambda row, board: [0, *row.values()]),
                like(values=lambda row, board: [0, *row.values()], ended=lambda after: False),
            ),
        ),
        UNSEEN.like(
            like(values=lambda row, board: row.values()),
            like(values=lambda row, board: row.values() or [0]),
            like(values=lambda row, board: [row[move] for move in board.moves]),
        ),
        NO_DISCOUNT.like(like(discount=1)),
        Bug(
            "the max is over the squares, not their values",
            "Looping over a dict gives its keys. Look each move's value up.",
            (like(values=lambda row, board: list(row) or [0]),),
        ),
        Bug(
            "looking at the wrong board",
            "The future starts from `step.after`, not from `step.board`.",
            (like(looks_back=True),),
        ),
    )


@cache
def target_cases(plies: int) -> list[Case]:
    """Steps of one or two plies, into rows that are full, partly tried, all bad, or empty."""
    table, rng = QTable(), Random(0)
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
            table.record(after, reply, rng.randint(-9, top) / 10)
    return [(table, step, 0.9) for step in steps]


def draw_step(case: Case, expected: str, got: str) -> Picture:
    table, step, _ = case
    labels = {move: signed(q) for move, q in table.row(step.after).items()}
    parts = [
        captioned(step.board, f"board: {step.board.to_move} plays {step.move}", 132),
        captioned(step.after, "after, with its row", 132, labels=labels),
    ]
    return gallery(f"Expected {expected}, got {got}.", parts)


TARGET_BUGS = (
    *target_bugs(1),
    Bug(
        "subtracting my own value",
        "Here the opponent has already replied, so `step.after` is your turn again. Add.",
        (updates.two_player_target,),
    ),
)


def _examine_target(trial: Trial) -> str:
    compare(trial, target_cases(2), updates.one_player_target, TARGET_BUGS, draw_step)
    return f"It is right for {len(target_cases(2))} steps, last moves and untried rows included."


TARGET = Exercise(
    "one_player_target",
    _examine_target,
    (updates.one_player_target,),
    (
        "If `step.after.outcome is not None`, there is nothing to add to `step.reward`.",
        "Otherwise take `row = table.row(step.after)`, and the largest `row.get(move, 0)` over"
        " `step.after.moves`.",
    ),
    TARGET_BUGS,
)

UPDATE_BUGS = (
    Bug(
        "alpha is the wrong way round",
        "Alpha is the share of the way to go. With alpha 1 you arrive at the target.",
        (lambda old, target, alpha: target + alpha * (old - target),),
    ),
    Bug(
        "the old value is never let go",
        "Move by a share of the gap, `target - old`. Adding the target itself grows for ever.",
        (lambda old, target, alpha: old + alpha * target,),
    ),
    Bug(
        "moving away from the target",
        "The gap is `target - old`.",
        (lambda old, target, alpha: old - alpha * (target - old),),
    ),
    Bug(
        "returning only the change",
        "Add the change to the old value.",
        (lambda old, target, alpha: alpha * (target - old),),
    ),
)


def _examine_update(trial: Trial) -> str:
    pairs = [(0.2, 1), (0, 1), (0.5, -1), (-0.4, -0.4)]
    cases = [(*pair, alpha) for pair in pairs for alpha in (0.1, 0.5, 1)]
    compare(trial, cases, updates.q_update, UPDATE_BUGS)
    return "It moves the right share of the way, in either direction."


Q_UPDATE = Exercise(
    "q_update",
    _examine_update,
    (updates.q_update,),
    ("The gap is `target - old`. Add `alpha` times that gap to `old`.",),
    UPDATE_BUGS,
)
