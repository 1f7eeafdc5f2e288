"""Lesson 09: the masked target for a batch."""

import copy
from collections.abc import Callable
from functools import partial
from math import inf
from random import Random

import torch
from torch import Tensor

from course.exercises.common.batches import same_tensor, sample_batch
from course.exercises.common.bugs import ADDS_THEIRS, BROADCAST, PAST_THE_END
from course.exercises.comparing import first_bug, outcome_of
from course.exercises.evidence import written
from course.exercises.mistakes import Bug, Mistake
from course.exercises.trial import Trial
from tictactoe.neural.dqn import Batch, masked_target


def _target(
    batch: Batch,
    next_q: Tensor,
    gamma: float,
    sign: int = -1,
    hide: Callable[[Tensor, Tensor], Tensor] = lambda q, legal: q.masked_fill(~legal, -inf),
    end: Callable[[Tensor, Tensor], Tensor] = lambda best, done: best.masked_fill(done, 0),
) -> Tensor:
    return batch.rewards + sign * gamma * end(hide(next_q, batch.legal).amax(dim=1), batch.done)


TARGET_BUGS = (
    ADDS_THEIRS.like(partial(_target, sign=1)),
    Bug(
        "occupied squares inside the max",
        "A stray 0, from a taken square or from a best that starts at 0, hides it when every real"
        " move loses.",
        (partial(_target, hide=lambda q, legal: q), partial(_target, hide=lambda q, ok: q * ok)),
    ),
    PAST_THE_END.like(partial(_target, end=lambda best, done: best)),
    Bug(
        "minus infinity times zero",
        "A finished board has no legal square, so its max is `-inf`, and `-inf * 0` is nan.",
        (partial(_target, end=lambda best, done: best * ~done),),
    ),
    Bug(
        "the mask is the wrong way round",
        "`masked_fill` fills where its mask is true, and `batch.legal` is true on the legal"
        " squares.",
        (partial(_target, hide=lambda q, legal: q.masked_fill(legal, -inf)),),
    ),
)


def examine(trial: Trial) -> str:
    batch, rng = sample_batch(), Random(0)
    next_q = torch.tensor([[rng.randint(-9, 9) / 10 for _ in range(9)] for _ in batch.moves])
    # Taken squares look tempting, and in one row every legal move loses.
    next_q[1] = -next_q[1].abs() - 1.1
    next_q[~batch.legal] = 0.95
    next_q[0, 1] = 0.99
    who = "On a batch of 5 steps, your function"
    got = trial.attempt_with(trial.function, copy.deepcopy(batch), next_q.clone(), 0.9, who=who)
    if not isinstance(got, Tensor) or got.shape != (5,):
        what = f"the shape {tuple(got.shape)}" if isinstance(got, Tensor) else written(got)
        bug = BROADCAST if isinstance(got, Tensor) and got.dim() == 2 else None
        raise Mistake(f"For 5 steps it must return a tensor of shape (5,), not {what}.", bug)
    if not same_tensor(got, wanted := masked_target(batch, next_q, 0.9)):
        trial.explaining()
        at = next(at for at in range(5) if not same_tensor(got[at], wanted[at]))
        legal = [round(q, 2) for q in next_q[at][batch.legal[at]].tolist()]
        message = (
            f"For a step with reward {batch.rewards[at]:g}, done {bool(batch.done[at])}, gamma 0.9,"
            f" and next Q-values {legal} on the legal squares and 0.95 on the others, your target"
            f" is {got[at]:.3g}, not {wanted[at]:.3g}."
        )
        case = (batch, next_q, 0.9)
        bug = first_bug(TARGET_BUGS, lambda wrong: same_tensor(got, outcome_of(wrong, case)))
        raise Mistake(message, bug)
    return (
        "It ignores taken squares, subtracts the opponent's best, and stops at the end of a game."
    )


SOLUTION = (masked_target,)
HINTS = (
    "`next_q.masked_fill(~batch.legal, -inf)` hides the illegal squares. `.amax(dim=1)` then"
    " gives each row's best.",
    "Set the best to 0 where the game is over, with `masked_fill(batch.done, 0)`.",
    "The target is `batch.rewards - gamma * best`.",
)
TRIES = 1200
