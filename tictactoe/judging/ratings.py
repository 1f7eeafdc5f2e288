"""Elo ratings by the Bradley-Terry model: 400 points more means scoring 10 to 1."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import log10
from random import Random
from statistics import fmean
from typing import TypeVar

RESAMPLES = 200
ROUNDS = 100
# Imagined wins, draws and losses in every pairing. They keep a clean sweep's rating finite.
PRIOR = 0.25

# For each pairing, the first one's wins, draws and losses.
Results = Mapping[tuple[str, str], Sequence[float]]
Number = TypeVar("Number", int, float)


@dataclass(frozen=True)
class Rating:
    """The ratings average 0. `low` to `high` is a 95% interval."""

    elo: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2


def fit(results: Results, start: Mapping[str, float]) -> dict[str, float]:
    """Newman's fixed-point iteration, which settles in a few rounds."""
    meetings: dict[str, list[tuple[str, float, float]]] = {name: [] for name in start}
    for (first, second), (wins, draws, losses) in results.items():
        meetings[first].append((second, wins + draws / 2, losses + draws / 2))
        meetings[second].append((first, losses + draws / 2, wins + draws / 2))
    strength = {name: 10 ** (elo / 400) for name, elo in start.items()}
    for _ in range(ROUNDS):
        before = dict(strength)
        for name, met in meetings.items():
            own = strength[name]
            gained = sum(won * strength[other] / (own + strength[other]) for other, won, _ in met)
            given = sum(lost / (own + strength[other]) for other, _, lost in met)
            strength[name] = gained / given
        if all(abs(strength[name] / before[name] - 1) < 1e-6 for name in strength):
            break
    elos = {name: 400 * log10(value) for name, value in strength.items()}
    return {name: elo - fmean(elos.values()) for name, elo in elos.items()}


class Ratings:
    def __init__(self, results: Results) -> None:
        padded = {pair: [count + PRIOR for count in counts] for pair, counts in results.items()}
        self._elos, rng = fit(padded, {name: 0 for pair in results for name in pair}), Random(0)
        # The ratings again and again, from results that are redrawn at random.
        redrawn = (
            {pair: [rng.gammavariate(n, 1) + PRIOR / 10 for n in padded[pair]] for pair in padded}
            for _ in range(RESAMPLES)
        )
        self._refits = [fit(counts, self._elos) for counts in redrawn]

    def by_name(self) -> dict[str, Rating]:
        """The strongest first."""
        return {
            name: Rating(self._elos[name], *_interval(refit[name] for refit in self._refits))
            for name in _ranked(self._elos)
        }

    def likely_places(self) -> dict[str, tuple[int, int]]:
        """The best and the worst place that each gets in 95% of the redrawings."""
        places = [{name: at for at, name in enumerate(_ranked(r), 1)} for r in self._refits]
        return {name: _interval(place[name] for place in places) for name in self._elos}


def _ranked(elos: Mapping[str, float]) -> list[str]:
    return sorted(elos, key=lambda name: -elos[name])


def _interval(values: Iterable[Number]) -> tuple[Number, Number]:
    spread, tail = sorted(values), RESAMPLES // 40
    return spread[tail], spread[-1 - tail]
