"""The results of a match and of a tournament. They stay the same size however long the play."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from operator import add

from tictactoe.game.state import State
from tictactoe.judging.games import Game
from tictactoe.judging.ratings import Rating, Ratings
from tictactoe.judging.refereeing import Played
from tictactoe.runtime.notebook import Pictured

KEPT = 20
MOST_FINGERPRINTS = 8192


@dataclass(frozen=True)
class Forfeit:
    name: str
    reason: str
    game: Game

    def __str__(self) -> str:
        return f"{self.name} {self.reason}"


@dataclass(repr=False)
class Match(Pictured):
    """A match's score, from the side of the first agent named."""

    names: tuple[str, str]
    wins: int = 0
    draws: int = 0
    losses: int = 0
    # Games won by whichever agent moved first.
    starter_wins: int = 0
    forfeit_count: int = 0
    # The first few of each. The first agent starts the even games, counting from 0.
    replays: list[Game] = field(default_factory=list)
    forfeits: list[Forfeit] = field(default_factory=list)
    # One in 2**_rarity of the games' fingerprints.
    _fingerprints: set[int] = field(default_factory=set)
    _rarity: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        """From 0 to 1, where a draw counts half."""
        return (self.wins + self.draws / 2) / self.games

    @property
    def distinct(self) -> int:
        """How many different games were played: exact up to 8,192, then within a few per cent."""
        return min(self.games, len(self._fingerprints) << self._rarity)

    @property
    def variety(self) -> str:
        return f"about {round(self.distinct, -2):,}" if self._rarity else f"{self.distinct:,}"

    def add(self, played: Played, start: State) -> None:
        """Count one more game. The arena calls this."""
        self.wins += played.result > 0
        self.draws += played.result == 0
        self.losses += played.result < 0
        self.starter_wins += played.result == 1 - 2 * played.starter
        self.forfeit_count += bool(played.reason)
        if len(self.replays) < KEPT:
            self.replays.append(Game(start, played.moves))
        if played.reason and len(self.forfeits) < KEPT:
            loser = self.names[played.result > 0]
            self.forfeits.append(Forfeit(loser, played.reason, Game(start, played.moves)))
        fingerprint = int.from_bytes(blake2b(repr(played.moves).encode(), digest_size=8).digest())
        if fingerprint % (1 << self._rarity) == 0:
            self._fingerprints.add(fingerprint)
        if len(self._fingerprints) > MOST_FINGERPRINTS:
            self._rarity += 1
            self._fingerprints = {f for f in self._fingerprints if f % (1 << self._rarity) == 0}

    def __repr__(self) -> str:
        return (
            f"{self.names[0]} against {self.names[1]}:"
            f" won {self.wins:,}, drew {self.draws:,}, lost {self.losses:,}"
        )


@dataclass(repr=False)
class Tournament(Pictured):
    matches: list[Match]

    def between(self, name: str, other: str) -> Match:
        for match in self.matches:
            if {name, other} == set(match.names):
                return match
        raise ValueError(
            f"{name!r} and {other!r} did not meet: the players are {list(self.ratings)}"
        )

    def score(self, name: str, other: str) -> float:
        match = self.between(name, other)
        return match.score if match.names[0] == name else 1 - match.score

    @cached_property
    def _fit(self) -> Ratings:
        results: dict[tuple[str, str], tuple[int, ...]] = defaultdict(lambda: (0, 0, 0))
        for m in self.matches:
            results[m.names] = tuple(map(add, results[m.names], (m.wins, m.draws, m.losses)))
        return Ratings(results)

    @cached_property
    def ratings(self) -> dict[str, Rating]:
        """The strongest first."""
        return self._fit.by_name()

    @cached_property
    def likely_places(self) -> dict[str, tuple[int, int]]:
        return self._fit.likely_places()

    def __repr__(self) -> str:
        return "\n".join(
            f"{name}: {r.elo:+z.0f} ± {r.margin:.0f}" for name, r in self.ratings.items()
        )
