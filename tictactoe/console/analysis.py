"""`audit`, `analyse` and `solve`."""

import argparse
import re
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from importlib import import_module
from typing import Any

from tictactoe import judging
from tictactoe.agents.base import Agent, Player
from tictactoe.console import art
from tictactoe.console.notation import read_spec
from tictactoe.console.playing import move_of, seated, tree_lines, tree_of
from tictactoe.console.terminal import harmless, print_json, progress_bar
from tictactoe.errors import TooLarge
from tictactoe.game.board import OTHER, Board, is_connect_four
from tictactoe.game.rules import CONNECT_FOUR
from tictactoe.game.state import require_unfinished
from tictactoe.judging.connect_four_card import SampleCard, Share
from tictactoe.judging.report_card import Seat
from tictactoe.runtime.libraries import has
from tictactoe.text import quote

LONGEST_LINE = 9


def _agent(text: str, board: Board, seed: int | None) -> Player:
    if (player := seated(read_spec(text), board, seed)) is None:
        raise ValueError(f"this needs an agent, not {quote(text)}")
    return player


def _position(options: argparse.Namespace) -> Board:
    if options.board is None:
        return Board(options.rules, options.to_move or "X")
    if re.fullmatch(r"[0-9][0-9, ]*", options.board) and (options.rules or CONNECT_FOUR).gravity:
        if options.to_move:
            raise ValueError("the columns played say whose turn it is: leave --to-move out")
        return Board.from_columns(options.board, options.rules)
    return Board.parse(options.board, options.rules, options.to_move)


def audit(options: argparse.Namespace) -> None:
    with progress_bar("Positions") as progress:
        player = _agent(options.agent, Board(options.rules), options.seed)
        if not isinstance(player, Agent):
            player = partial(move_of, player)
        card = judging.audit(
            player,
            options.rules,
            first=options.first,
            tries=options.tries,
            positions=options.positions,
            progress=progress,
        )
    card = replace(card, name=options.agent)
    if not options.json:
        return print(*map(harmless, repr(card).splitlines()), sep="\n")
    if isinstance(card, SampleCard):
        return print_json({"agent": card.name, **_sampled(card)})

    def seat(found: Seat) -> dict[str, Any]:
        loss = found.shortest_loss.moves if found.shortest_loss else None
        return {"shortest_loss": loss, "loses_to_random": float(found.loses_to_random)}

    facts = {name: getattr(card, name) for name in ("verdict", "beatable", "positions", "tries")}
    seats = {"as_x": seat(card.as_x), "as_o": seat(card.as_o)}
    print_json({"agent": card.name, **facts, "blunders": len(card.blunders), **seats})


def _sampled(card: SampleCard) -> dict[str, Any]:
    def facts(share: Share) -> dict[str, float]:
        interval = {"share": share.share, "low": share.low, "high": share.high}
        return {"positions": share.total, "blunders": share.count, **interval}

    phases = {phase: facts(share) for phase, share in card.phases.items()}
    worst = [asdict(case) for case in card.blunders[:10]]
    return {"verdict": card.verdict, **facts(card.overall), **phases, "worst": worst}


def analyse(options: argparse.Namespace) -> None:
    require_unfinished(board := _position(options))
    if options.out and options.out.suffix.lower() not in (".svg", ".dot"):
        raise ValueError(f"--out must end in .svg or .dot, not {quote(str(options.out))}")
    player = _agent(options.agent, board, options.seed)
    line = [move_of(player, board)]
    if options.out:
        if not has("anywidget"):
            raise ValueError("--out needs the course installed: run `pip install -e .`")
        import_module("widgets.display").save_tree(tree_of(player, board), options.out)

    print(art.picture(board), end="\n\n")
    reason = f": {player.why(board, line[0])}" if isinstance(player, Agent) else ""
    print(f"{board.to_move} to move. {harmless(options.agent)} plays {line[0]}{reason}.")
    tree = tree_lines(player, board) if options.tree else []
    if isinstance(player, Agent):
        scores = player.scores(board)
        print(f"\nEach move, by {scores.unit}:")
        for move, label in scores.labels.items():
            print(f"  {move:>3}  {label}{'  <- best' if move in scores.best else ''}")
    end = board.play(line[0])
    while end.moves and len(line) < LONGEST_LINE:
        line.append(move_of(player, end))
        end = end.play(line[-1])
    result = "..." if end.moves else f"({end.winner} wins)" if end.winner else "(a draw)"
    print("\nExpected line:", *line, result)
    if tree:
        print("", *tree, sep="\n")


def solve(options: argparse.Namespace) -> None:
    board = _position(options)
    has_no_limit = is_connect_four(board) and not options.nodes
    with progress_bar("Nodes") as bar:
        progress = (lambda done, _: bar(done, 0)) if has_no_limit else bar
        value = judging.solve(board, nodes=options.nodes, progress=progress)
    winner = {1: board.to_move, -1: OTHER[board.to_move], 0: None}[value]
    best = None
    with suppress(TooLarge):
        # Valuing every move costs several times more than valuing the position.
        if board.empties <= (32 if has_no_limit else 16):
            best = [move for move in board.moves if -judging.solve(board.play(move)) == value]
    if options.json:
        facts = {
            "board": str(board),
            "to_move": board.to_move,
            "winner": winner,
            "best_moves": best,
        }
        return print_json({"value": value} | facts)
    result = f"{winner} wins" if winner else "it is a draw"
    print(f"Value {value} for {board.to_move}, who is to move: with best play {result}.")
    if best:
        print("Best moves:", *best)
    if best and board.rules.gravity:
        print("Those are in columns:", *((move - 1) % board.rules.columns + 1 for move in best))
    if best is None and has_no_limit:
        print("To value each move, which takes longer, use `analyse` with `--agent solver`.")
