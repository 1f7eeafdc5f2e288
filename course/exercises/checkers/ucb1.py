"""Lesson 05: the UCB1 formula."""

from __future__ import annotations

from collections.abc import Callable
from math import inf, log, log2, log10, sqrt

from course.exercises.comparing import compare
from course.exercises.exercise import Exercise
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.sampling import ucb1


def _ucb(formula: Callable[[float, int, int, float], float]) -> tuple[Callable[..., float], ...]:
    """With the unvisited case handled, and with it forgotten."""
    return lambda t, n, whole, c: formula(t, n, whole, c) if n else inf, formula


UCB_BUGS = (
    Bug(
        "an arm that never paid counts as untried",
        "It is `visits` that tells whether an arm has been tried, not `total`.",
        (lambda t, n, whole, c: ucb1(t, n, whole, c) if t else inf,),
    ),
    Bug(
        "untried arms not first",
        "An arm with no visits has no mean, and comes before any other. Its score is `inf`.",
        (
            lambda t, n, whole, c: t / n + c * sqrt(log(whole) / n),
            lambda t, n, whole, c: ucb1(t, n, whole, c) if n else 0,
            lambda t, n, whole, c: ucb1(t, n, whole, c) if n else 1,
            lambda t, n, whole, c: ucb1(t, n, whole, c) if n else -inf,
        ),
    ),
    Bug(
        "parent's and child's visits swapped in UCB1",
        "The logarithm takes `all_visits`, and it is divided by this arm's own `visits`.",
        _ucb(lambda t, n, whole, c: t / n + c * sqrt(log(n) / whole)),
    ),
    Bug(
        "the mean is wrong",
        "The first term is `total / visits`.",
        _ucb(lambda t, n, whole, c: t + c * sqrt(log(whole) / n))
        + _ucb(lambda t, n, whole, c: t / whole + c * sqrt(log(whole) / n)),
    ),
    Bug(
        "a bracket in the wrong place",
        "The bonus is `c * sqrt(log(all_visits) / visits)`: log, then divide, then root.",
        _ucb(lambda t, n, whole, c: t / n + c * sqrt(log(whole / n)))
        + _ucb(lambda t, n, whole, c: t / n + c * sqrt(log(whole)) / n)
        + _ucb(lambda t, n, whole, c: t / n + sqrt(c * log(whole) / n)),
    ),
    Bug(
        "another logarithm",
        "ln is the natural logarithm, which Python calls `log`.",
        _ucb(lambda t, n, whole, c: t / n + c * sqrt(log10(whole) / n))
        + _ucb(lambda t, n, whole, c: t / n + c * sqrt(log2(whole) / n)),
    ),
    Bug(
        "the square root is missing",
        "The bonus is `c` times the root of `log(all_visits) / visits`.",
        _ucb(lambda t, n, whole, c: t / n + c * log(whole) / n),
    ),
)


def _examine(trial: Trial) -> str:
    tallies = [(3, 4, 10), (1, 1, 3), (0, 2, 9), (40.5, 70, 100), (1, 1, 1), (0, 0, 5), (0, 0, 0)]
    # A long run has a small bonus, and a mean that rounding would spoil.
    tallies += [(0.5, 7001, 7003), (1234.5, 2001, 1_000_003)]
    cases = [(*tally, c) for tally in tallies for c in (1, 2, 0.5, 0, sqrt(2))]
    compare(trial, cases, ucb1, UCB_BUGS)
    return f"It is right in {len(cases)} cases, untried arms included."


EXERCISE = Exercise(
    "ucb1",
    _examine,
    (ucb1,),
    (
        "Deal with `visits == 0` first, before anything divides by it.",
        "The mean is `total / visits`. `sqrt` and `log` are imported at the top of the lesson.",
    ),
    UCB_BUGS,
    by_results=True,
)
