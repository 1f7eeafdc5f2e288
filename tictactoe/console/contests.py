"""`match`, `tournament` and `-auto`."""

import argparse
from dataclasses import asdict
from typing import Any

from tictactoe import judging
from tictactoe.console.menus import pick_spec
from tictactoe.console.notation import HUMAN, read_spec
from tictactoe.console.terminal import harmless, print_json, progress_bar
from tictactoe.game.board import Board
from tictactoe.judging.standings import Match, Tournament
from tictactoe.text import percent


def _entrant(text: str) -> str:
    if (spec := read_spec(text)) == HUMAN:
        raise ValueError(f"{text!r} cannot enter the arena: use `tictactoe play` to play yourself")
    return spec


def _terms(options: argparse.Namespace) -> dict[str, Any]:
    names = ("games", "seed", "openings", "seconds", "jobs")
    return {"start": Board(options.rules)} | {name: getattr(options, name) for name in names}


def _as_json(result: Match) -> dict[str, Any]:
    counts = (
        "games",
        "wins",
        "draws",
        "losses",
        "score",
        "starter_wins",
        "distinct",
        "forfeit_count",
    )
    forfeits = [
        {"agent": f.name, "reason": f.reason, "moves": f.game.moves} for f in result.forfeits
    ]
    return {
        "agents": result.names,
        **{name: getattr(result, name) for name in counts},
        "forfeits": forfeits,
        "replays": [game.moves for game in result.replays],
    }


def _print_shares(counts: list[tuple[str, int]], result: Match) -> None:
    print(f"Games: {result.games:,} ({result.variety} distinct)")
    width = max(len(label) for label, _ in counts)
    for label, count in counts:
        print(f"{harmless(label) + ':':<{width + 1}} {count:>7,}  {count / result.games:6.1%}")
    _print_forfeits(result)


def _print_forfeits(result: Match) -> None:
    if result.forfeit_count:
        pair = harmless(" against ".join(result.names))
        print(
            f"Forfeits in {pair}: {result.forfeit_count:,}. First, {harmless(result.forfeits[0])}"
        )


def match(options: argparse.Namespace) -> None:
    first, second = map(_entrant, options.agents)
    with progress_bar("Games") as progress:
        result = judging.match(first, second, **_terms(options), progress=progress)
    if options.json:
        return print_json(_as_json(result))
    wins = [(f"{first} wins", result.wins), (f"{second} wins", result.losses)]
    _print_shares([*wins, ("Draws", result.draws)], result)


def auto(options: argparse.Namespace) -> None:
    start = Board(options.rules)
    spec = _entrant(options.agent) if options.agent else pick_spec("Who plays itself?", start)
    with progress_bar("Games") as progress:
        result = judging.match(spec, spec, options.games, start, options.seed, progress=progress)
    o_wins = result.games - result.draws - result.starter_wins
    _print_shares(
        [("X wins", result.starter_wins), ("O wins", o_wins), ("Draws", result.draws)], result
    )


def tournament(options: argparse.Namespace) -> None:
    specs = [_entrant(text) for text in options.agents]
    with progress_bar("Games") as progress:
        result = judging.tournament(specs, **_terms(options), progress=progress)
    if options.json:
        ratings = {name: asdict(rating) for name, rating in result.ratings.items()}
        return print_json({"ratings": ratings, "matches": [_as_json(m) for m in result.matches]})
    _print_table(result)
    print(f"Each row's score against each column, in {options.games:,} games. A draw counts half.")
    for played in result.matches:
        _print_forfeits(played)


def _print_table(result: Tournament) -> None:
    names = list(result.ratings)
    rows = [["", "Agent", "Rating", "95% interval", *(str(n + 1) for n in range(len(names)))]]
    for place, (name, rating) in enumerate(result.ratings.items(), 1):
        scores = ("-" if other == name else percent(result.score(name, other)) for other in names)
        interval = f"{rating.low:+.0f} to {rating.high:+.0f}"
        rows.append([str(place), harmless(name), f"{rating.elo:+z.0f}", interval, *scores])
    # Padded by hand, so that a tournament also runs from a bare clone, which lacks rich.
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    for row in rows:
        cells = (
            cell.ljust(w) if at == 1 else cell.rjust(w)
            for at, (cell, w) in enumerate(zip(row, widths, strict=True))
        )
        print("  ".join(cells))
