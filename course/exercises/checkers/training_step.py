"""Lesson 09: one training step."""

import warnings
from collections.abc import Callable
from copy import deepcopy
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor, nn

from course.exercises.common.batches import same_tensor, sample_batch
from course.exercises.common.bugs import BROADCAST
from course.exercises.comparing import first_bug
from course.exercises.evidence import written
from course.exercises.mistakes import Bug, Mistake
from course.exercises.trial import Trial
from tictactoe.neural.dqn import Batch, make_network, masked_target, training_step

LEAKS = Bug(
    "gradients through the target", "The target is a fixed goal, so no gradient flows through it."
)
SYNCS = Bug(
    "target synced each step",
    "A step leaves `frozen` alone. The trainer copies the weights now and then.",
)
STILL = Bug(
    "the weights never move",
    "A step clears the gradients, works out new ones, and moves the weights, in that order.",
)


def _step(
    network: nn.Module,
    frozen: nn.Module,
    optimiser: torch.optim.Optimizer,
    batch: Batch,
    gamma: float,
    guess: Callable[[Tensor, Tensor], Tensor] = lambda q, moves: q.gather(1, moves[:, None])[:, 0],
    clears: bool = True,
    asks_frozen: bool = True,
    loss: Callable[[Tensor], Tensor] = lambda gaps: (gaps**2).mean(),
) -> None:
    next_q = (frozen if asks_frozen else network)(batch.afters).detach()
    gaps = guess(network(batch.boards), batch.moves) - masked_target(batch, next_q, gamma)
    if clears:
        optimiser.zero_grad()
    loss(gaps).backward()  # type: ignore[no-untyped-call]
    optimiser.step()


STEP_BUGS = (
    BROADCAST.like(partial(_step, guess=lambda q, moves: q.gather(1, moves[:, None]))),
    Bug(
        "targets from the wrong network",
        "The next boards are scored by `frozen`, so that the goal holds still.",
        (partial(_step, asks_frozen=False),),
    ),
    Bug(
        "old gradients pile up",
        "`backward` adds to the gradients that are there, until they are cleared.",
        (partial(_step, clears=False),),
    ),
    Bug(
        "learning about the wrong move",
        "Only the move that was played is trained. `batch.moves` already counts from 0.",
        (
            partial(_step, guess=lambda q, moves: q.amax(dim=1)),
            partial(_step, guess=lambda q, moves: q[torch.arange(len(moves)), moves - 1]),
        ),
    ),
    Bug(
        "a sum, not a mean",
        "A sum grows with the batch, and so would each step.",
        (partial(_step, loss=lambda gaps: (gaps**2).sum()),),
    ),
    Bug(
        "the differences are not squared one by one",
        "Differences that are averaged before they are squared can cancel.",
        (partial(_step, loss=Tensor.mean), partial(_step, loss=lambda gaps: gaps.mean() ** 2)),
    ),
    STILL.like(lambda *_: None),
)


def _weights(network: nn.Module) -> Tensor:
    return nn.utils.parameters_to_vector(network.parameters()).detach()


@cache
def _start() -> tuple[nn.Module, nn.Module, Batch]:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        return make_network(), make_network(), sample_batch()


def _two_steps(step: Callable[..., Any]) -> tuple[nn.Module, nn.Module, list[Any]]:
    network, frozen, batch = deepcopy(_start())
    optimiser = torch.optim.SGD(network.parameters(), lr=0.5)
    with warnings.catch_warnings(action="ignore"):
        return network, frozen, [step(network, frozen, optimiser, batch, 0.9) for _ in range(2)]


def _guesses(network: nn.Module) -> Tensor:
    batch = _start()[2]
    guesses: Tensor = network(batch.boards)[torch.arange(len(batch.moves)), batch.moves]
    return guesses


def _in_numbers(theirs: nn.Module, right: nn.Module) -> str:
    network, frozen, batch = _start()
    rows = _guesses(network), masked_target(batch, frozen(batch.afters), 0.9)
    began, targets, got, wanted = (
        f"`{' '.join(f'{q:+.2f}' for q in row.tolist())}`"
        for row in (*rows, _guesses(theirs), _guesses(right))
    )
    return (
        f"In a batch of five, the Q-values of the moves played begin as {began}, and their targets"
        f" are {targets}. Two of your steps take them to {got}, and two right ones to {wanted}."
    )


def _check(trial: Trial, right: nn.Module, right_loss: float) -> None:
    network, frozen, (_, loss) = _two_steps(partial(trial.attempt_with, trial.function))
    if not same_tensor(_weights(frozen), _weights(_start()[1])):
        raise Mistake("Your step changed the frozen network.", SYNCS)
    if any(weight.grad is not None for weight in frozen.parameters()):
        raise Mistake("After your step, the frozen network has gradients.", LEAKS)
    if not same_tensor(weights := _weights(network), _weights(right)):
        trial.explaining()
        bug = first_bug(
            STEP_BUGS, lambda wrong: same_tensor(weights, _weights(_two_steps(wrong)[0]))
        )
        raise Mistake(_in_numbers(network, right), bug)
    loss = loss.item() if isinstance(loss, Tensor) and loss.numel() == 1 else loss
    if not isinstance(loss, float) or abs(loss - right_loss) > 1e-4:
        told = f"Now return the loss, which was {right_loss:.4f}, and not {written(loss)}."
        raise Mistake(f"The weights are right. {told}")


def examine(trial: Trial) -> str:
    right, _, (_, right_loss) = _two_steps(training_step)
    trial.require(_check, trial, right, right_loss)
    return "Two of your steps move every weight just as ours do, and leave the frozen copy alone."


SOLUTION = (training_step,)
HINTS = (
    "Inside `with torch.no_grad():`, get the targets from"
    " `masked_target(batch, frozen(batch.afters), gamma)`.",
    "`network(batch.boards)` has a row for each step. With"
    " `rows = torch.arange(len(batch.moves))`, index it by `[rows, batch.moves]`.",
    "The loss is `((guesses - targets) ** 2).mean()`. Then come the three lines from the small"
    " example, and `return loss.item()`.",
)
TRIES = 700
