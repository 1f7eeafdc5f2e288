"""Pairing a field too large for all to meet: each round, those with like scores play each other."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from random import Random

from tictactoe.judging.ratings import RESAMPLES, fit, refitted
from tictactoe.judging.standings import Match

# An imagined draw in each match, of this weight, keeps a clean sweep's rating finite.
PRIOR = 0.2


class Swiss:
    def __init__(self, names: Iterable[str], rounds: int, rng: Random) -> None:
        self._names = list(names)
        rng.shuffle(self._names)
        size = len(self._names)
        self._all_meet = rounds >= size - 1 + size % 2
        self.rounds = size - 1 + size % 2 if self._all_meet else rounds
        # A win is 1 and a draw a half. A round that is sat out counts as drawn.
        self.points: dict[str, float] = dict.fromkeys(self._names, 0)
        self.met: dict[str, list[str]] = defaultdict(list)
        self.rests: Counter[str] = Counter()
        self._results: dict[tuple[str, str], tuple[float, ...]] = defaultdict(lambda: (0, PRIOR, 0))

    def add(self, match: Match) -> None:
        first, second = match.names
        self.points[first] += match.wins + match.draws / 2
        self.points[second] += match.losses + match.draws / 2
        wins, draws, losses = self._results[first, second]
        self._results[first, second] = wins + match.wins, draws + match.draws, losses + match.losses
        self.met[first].append(second)
        self.met[second].append(first)

    def opposition(self, name: str) -> float:
        """Its opponents' points, which break ties in pairing: Buchholz's score."""
        return sum(self.points[other] for other in self.met[name])

    def ranking(self) -> list[str]:
        return sorted(self._names, key=lambda name: (-self.points[name], -self.opposition(name)))

    def ratings(self) -> dict[str, int]:
        """The strongest first. Points alone would mark down strong engines that met each other."""
        elos = fit(self._results, {name: 0 for pair in self._results for name in pair})
        rounded = {name: round(elos.get(name, 0)) for name in self.ranking()}
        return dict(sorted(rounded.items(), key=lambda item: -item[1]))

    def likely_places(self) -> dict[str, tuple[int, int]]:
        """The best and the worst that each gets in 95% of redrawings of the results."""
        places, ratings = defaultdict(list), self.ratings()
        for refit in refitted(
            self._results, {name: ratings[name] for name in self.met if self.met[name]}
        ):
            for place, name in enumerate(sorted(refit, key=lambda name: -refit[name]), 1):
                places[name].append(place)
        tail, size = RESAMPLES // 40, len(ratings)
        ranges = {name: (sorted(p)[tail], sorted(p)[-1 - tail]) for name, p in places.items()}
        return dict.fromkeys(ratings, (1, size)) | ranges

    def pair(self, number: int, games: int) -> list[tuple[str, str]]:
        """The pairs of a round, counted from 0, in which each plays a match of `games`."""
        pairs = self._round_a_circle(number) if self._all_meet else self._by_score()
        for name in set(self._names).difference(*pairs):
            self.points[name] += games / 2
            self.rests[name] += 1
        return pairs

    def _round_a_circle(self, number: int) -> list[tuple[str, str]]:
        circle = self._names[: self.rounds]
        circle = circle[number:] + circle[:number]
        pairs = [(circle[at], circle[-at]) for at in range(1, len(circle) // 2 + 1)]
        return pairs + [(circle[0], last) for last in self._names[self.rounds :]]

    def _by_score(self) -> list[tuple[str, str]]:
        waiting, pairs = self.ranking(), list[tuple[str, str]]()
        if len(waiting) % 2:
            waiting.remove(min(reversed(waiting), key=lambda name: self.rests[name]))
        while waiting:
            name = waiting.pop(0)
            other = min(waiting, key=lambda other: other in self.met[name])
            waiting.remove(other)
            pairs.append((name, other))
            if other in self.met[name]:
                self._swap_last(pairs)
        return pairs

    def _swap_last(self, pairs: list[tuple[str, str]]) -> None:
        """Two who have met change partners with the nearest pair that allows it."""
        name, other = pairs[-1]
        for at in reversed(range(len(pairs) - 1)):
            for first, second in (pairs[at], pairs[at][::-1]):
                if first not in self.met[name] and second not in self.met[other]:
                    pairs[at], pairs[-1] = (first, name), (second, other)
                    return
