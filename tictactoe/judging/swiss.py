"""Pairing a field too large for all to meet: each round, those with like scores play each other."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from random import Random

from tictactoe.judging.standings import Match, Tournament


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
        # Read its ratings only after the last round.
        self.tournament = Tournament([])

    def add(self, match: Match) -> None:
        first, second = match.names
        self.points[first] += match.wins + match.draws / 2
        self.points[second] += match.losses + match.draws / 2
        self.tournament.matches.append(match)
        self.met[first].append(second)
        self.met[second].append(first)

    def opposition(self, name: str) -> float:
        """Its opponents' points, which break ties in pairing: Buchholz's score."""
        return sum(self.points[other] for other in self.met[name])

    def ranking(self) -> list[str]:
        return sorted(self._names, key=lambda name: (-self.points[name], -self.opposition(name)))

    def ratings(self) -> dict[str, int]:
        """The strongest first. Points alone would mark down strong engines that met each other."""
        elos = {name: round(rating.elo) for name, rating in self.tournament.ratings.items()}
        ranked = sorted(self.ranking(), key=lambda name: -elos.get(name, 0))
        return {name: elos.get(name, 0) for name in ranked}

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
