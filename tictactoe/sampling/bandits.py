"""UCB1, for multi-armed bandits: slot machines that pay at unknown rates.

To balance exploring and exploiting, pull the arm with the highest mean plus a bonus for being
little tried:

    total / visits + c × √(ln(all visits) / visits)

Peter Auer, Nicolò Cesa-Bianchi and Paul Fischer, "Finite-time analysis of the multiarmed bandit
problem", Machine Learning 47 (2002). Lesson 05.
"""

from collections.abc import Callable, Collection, Sequence
from math import inf, log, sqrt
from random import Random

from tictactoe.checks import real_number, vetted, whole_number
from tictactoe.text import quote

SQRT2 = 2**0.5

# From each arm's winnings and pulls so far, the index of the arm to pull.
Strategy = Callable[[list[float], list[int]], int]


def ucb1(total: float, visits: int, all_visits: int, c: float = 2**0.5) -> float:
    """The mean so far, plus a bonus for being little tried."""
    if visits == 0:
        return inf
    return total / visits + c * sqrt(log(all_visits) / visits)


def ucb1_terms(total: float, visits: int, all_visits: int, c: float = SQRT2) -> tuple[float, float]:
    """The mean and the bonus, apart."""
    return ucb1(total, visits, all_visits, 0) if visits else 0, ucb1(0, visits, all_visits, c)


def choose_arm(totals: list[float], visits: list[int], c: float = SQRT2) -> int:
    """The index of the arm with the highest UCB1."""
    pulls = sum(visits)
    scores = [ucb1(t, n, pulls, c) for t, n in zip(totals, visits, strict=True)]
    return scores.index(max(scores))


class Bandit:
    """Arms that each pay 1 with some chance, and a tally of the pulls so far."""

    def __init__(self, chances: Sequence[float], rng: Random) -> None:
        if isinstance(chances, str) or not isinstance(chances, Collection) or len(chances) < 2:
            raise ValueError(f"a bandit needs two or more chances to pay, not {quote(chances)}")
        self.chances = [real_number("a chance", chance, 0, 1) for chance in chances]
        self.totals, self.visits, self._rng = [0.0] * len(chances), [0] * len(chances), rng

    def pull(self, arm: int) -> bool:
        if type(arm) is not int or not 0 <= arm < len(self.chances):
            arm = whole_number("an arm", arm, 0, len(self.chances) - 1)
        paid = self._rng.random() < self.chances[arm]
        self.totals[arm] += paid
        self.visits[arm] += 1
        return paid

    @property
    def regret(self) -> float:
        """How much less these pulls pay, on average, than as many pulls of the best arm."""
        best = max(self.chances)
        return sum((best - p) * n for p, n in zip(self.chances, self.visits, strict=True))


def vetted_strategy(strategy: Strategy) -> Strategy:
    def is_arm(arm: object, totals: list[float], _: list[int]) -> bool:
        return arm in range(len(totals))

    return vetted(strategy, "strategy", "the index of an arm, counted from 0", is_arm)


def regret(
    strategy: Strategy, chances: Sequence[float], pulls: int, runs: int = 1, seed: int | None = None
) -> dict[int, float]:
    """The regret after so many pulls, at about 50 points along the way, averaged over `runs`."""
    every = max(1, whole_number("pulls", pulls, 1, 1_000_000) // 50)
    rng, curve, strategy = Random(seed), {0: 0.0}, vetted_strategy(strategy)
    for _ in range(whole_number("runs", runs, 1, 100_000_000 // pulls)):
        bandit = Bandit(chances, rng)
        for pull in range(1, pulls + 1):
            bandit.pull(strategy(bandit.totals[:], bandit.visits[:]))
            if pull % every == 0 or pull == pulls:
                curve[pull] = curve.get(pull, 0) + bandit.regret / runs
    return curve
