"""Lesson 05: the UCB1 formula."""

from math import inf, log, sqrt

from course.exercises.comparing import compare
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.sampling import ucb1


def _swapped(total: float, visits: int, all_visits: int, c: float) -> float:
    return total / visits + c * sqrt(log(visits) / all_visits)


UCB_BUGS = (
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
        (_swapped, lambda t, n, whole, c: _swapped(t, n, whole, c) if n else inf),
    ),
)


def examine(trial: Trial) -> str:
    tallies = [(3, 4, 10), (1, 1, 3), (0, 2, 9), (40.5, 70, 100), (1, 1, 1), (0, 0, 5), (0, 0, 0)]
    # A long run has a small bonus, and a mean that rounding would spoil.
    tallies += [(0.5, 7001, 7003), (1234.5, 2001, 1_000_003)]
    cases = [(*tally, c) for tally in tallies for c in (1, 2, 0.5, 0, sqrt(2))]
    compare(trial, cases, ucb1, UCB_BUGS)
    return f"It is right in {len(cases)} cases, untried arms included."


SOLUTION = (ucb1,)
HINTS = (
    "Deal with `visits == 0` first, before anything divides by it.",
    "The mean is `total / visits`. `sqrt` and `log` are imported at the top of the lesson.",
)
BY_RESULTS = True
