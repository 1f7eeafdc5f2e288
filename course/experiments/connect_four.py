"""What our solver works out once for Connect Four, and what its report card says of our agents."""

import json
from pathlib import Path
from random import Random
from typing import Any

from course.experiments import Curves
from tictactoe import Board, audit, make_agent, solve
from tictactoe.fast.connect_four import Prover
from tictactoe.game.rules import CONNECT_FOUR
from tictactoe.judging.connect_four_card import PHASES, POSITIONS, SIGNS, SampleCard
from tictactoe.runtime.files import write_atomically
from tictactoe.search import no_idea
from tictactoe.solving.agent import BOOK, TABLE_BITS, proved_move

# What the agent may spend on a move that is not in the book: under a second.
BOOK_NODES = 1_500_000
POSITIONS_OF_EACH_LENGTH = 30


def _column(move: int) -> int:
    return (move - 1) % 7 + 1


def _save(path: Path, method: str | None, **content: object) -> None:
    stored = {"version": 1, "method": " ".join(str(method).split()), **content}
    write_atomically(path, json.dumps(stored, separators=(",", ":")) + "\n")


def opening_book() -> None:
    """For both seats, the solver's move and its value wherever a search with an empty table is
    slow, from the start and after every reply to such a move."""
    quick, thorough = Prover(bits=TABLE_BITS), Prover(bits=26)
    queue, seen, moves = ["", *"1234"], set(), {}
    for columns in queue:
        board = Board.from_columns(columns)
        if not board.moves or board.canonical()[0] in seen:
            continue
        seen.add(board.canonical()[0])
        quick.forget()
        found = proved_move(quick, board, BOOK_NODES)
        # The proof of a win covers every reply. After anything less, a reply may be hard again.
        if found and (found[1] == 1 or len(columns) > 6):
            continue
        move, _ = moves[columns] = found or proved_move(thorough, board) or (0, 0)
        queue += [f"{columns}{_column(move)}{_column(reply)}" for reply in board.play(move).moves]
    _save(BOOK, opening_book.__doc__, moves=moves)


def _careful_game(length: int, rng: Random) -> str | None:
    """Random moves, likelier near the centre, that let nobody win at once, if any do."""
    board, columns = Board(CONNECT_FOUR), ""
    while len(columns) < length:
        after = {move: board.play(move) for move in board.moves}
        safe = [m for m, then in after.items() if not any(then.play(r).winner for r in then.moves)]
        if not safe:
            return None
        move = rng.choices(safe, [4 - abs(_column(move) - 4) for move in safe])[0]
        board, columns = after[move], columns + str(_column(move))
    return columns


def card_positions() -> None:
    """Unlike positions, one from each game of careful random play, in which some move is worse
    than another. For each column, the result of playing there: + wins, = draws, - loses."""
    rng, seen, positions = Random(0), set(), dict[str, str]()
    for length in (length for lengths in PHASES.values() for length in lengths):
        wanted = len(positions) + POSITIONS_OF_EACH_LENGTH
        while len(positions) < wanted:
            if (columns := _careful_game(length, rng)) is None:
                continue
            if (board := Board.from_columns(columns)).canonical()[0] in seen:
                continue
            seen.add(board.canonical()[0])
            signs = {_column(move): SIGNS[-solve(board.play(move))] for move in board.moves}
            if len(set(signs.values())) > 1:
                positions[columns] = "".join(signs.get(column, " ") for column in range(1, 8))
    _save(POSITIONS, card_positions.__doc__, positions=positions)


def given_away(spec: str, seed: int, **options: Any) -> float:
    card: SampleCard = audit(make_agent(spec, seed, **options), CONNECT_FOUR)
    return 100 * card.overall.share


def by_depth(seed: int) -> Curves:
    """The percentage of the card's positions in which alphabeta gives away the result, by depth."""
    return {
        name: {depth: given_away(f"alphabeta:{depth}", seed, **options) for depth in range(1, 7)}
        for name, options in {"no idea": {"heuristic": no_idea}, "open lines": {}}.items()
    }


def by_iterations(seed: int) -> Curves:
    """The percentage of the card's positions in which mcts-fast and the shipped AlphaZero give
    away the result, by iterations."""
    budgets = (10, 40, 160, 1000, 10_000, 100_000)
    return {
        "MCTS": {n: given_away(f"mcts-fast:{n}", seed) for n in budgets},
        "AlphaZero": {n: given_away("alphazero", seed, simulations=n) for n in budgets[:3]},
    }
