"""Elo ratings by the Bradley-Terry model: 400 points more means scoring 10 to 1."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log10
from random import Random
from statistics import fmean

RESAMPLES = 200
ROUNDS = 100
# Imagined wins, draws and losses in every pairing. They keep a clean sweep's rating finite.
PRIOR = 0.25

# For each pairing, the first one's wins, draws and losses.
Results = Mapping[tuple[str, str], Sequence[float]]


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


def _padded(results: Results) -> Results:
    return {pair: [count + PRIOR for count in counts] for pair, counts in results.items()}


def refitted(results: Results, start: Mapping[str, float]) -> list[dict[str, float]]:
    """The ratings again and again, from results that are redrawn at random."""
    padded, rng = _padded(results), Random(0)
    return [
        fit(
            {pair: [rng.gammavariate(n, 1) + PRIOR / 10 for n in padded[pair]] for pair in padded},
            start,
        )
        for _ in range(RESAMPLES)
    ]


def rate(results: Results) -> dict[str, Rating]:
    """The strongest first."""
    elos = fit(_padded(results), {name: 0 for pair in results for name in pair})
    refits = refitted(results, elos)
    tail, ratings = RESAMPLES // 40, {}
    for name in sorted(elos, key=lambda name: -elos[name]):
        spread = sorted(refit[name] for refit in refits)
        ratings[name] = Rating(elos[name], spread[tail], spread[-1 - tail])
    return ratings
