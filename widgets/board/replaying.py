"""What to say about a finished game on a board: each move, and the one that lost it."""

from __future__ import annotations

from tictactoe.game import Board, winning_squares
from tictactoe.judging.games import Game, LosingMove, TooFarBack, losing_move
from tictactoe.words import listed, squares
from widgets.drawing.boards import situation
from widgets.live.screen import Step


def post_mortem(game: Game) -> tuple[LosingMove | None, str]:
    """The move that lost the game, and a sentence about it."""
    try:
        fatal = losing_move(game)
    except TooFarBack as unsolved:
        return None, _as_far_as_known(game, unsolved.index)
    if fatal is None:
        return None, "With best play, it was lost from the start." if game.end.winner else ""
    loser, square = game.states[fatal.index].to_move, game.moves[fatal.index]
    rescue = f" {squares(fatal.better, 'or').capitalize()} would have saved it."
    return fatal, (
        f"{loser} lost it at move {fatal.index + 1}, on square {square} (dashed)."
        + (rescue if fatal.better else "")
    )


def _as_far_as_known(game: Game, unsolved: int) -> str:
    """A longer search might tell more, so this one's limit is never called the game's."""
    before = game.states[-3]
    if unsolved < len(game.moves) - 2:
        return (
            f"With best play, {before.to_move} had already lost before move {unsolved + 3}."
            " A quick search cannot see further back."
        )
    threats = winning_squares(before, game.end.winner)
    # Under gravity a block can itself open the winning square above it.
    if len(threats) == 1 and game.moves[-2] not in threats:
        return (
            f"{before.to_move} did not block square {threats[0]}. A quick search cannot tell"
            " whether that would have saved the game."
        )
    return "A quick search cannot tell which move lost it, on a board this large."


def steps_of(game: Game, fatal: LosingMove | None) -> list[Step]:
    states = game.states
    steps = [Step(0, f"{situation(game.start)}.")]
    for index, square in enumerate(game.moves):
        sentence = f"{states[index].to_move} plays {square}{_effect(states[index], square)}."
        if fatal and fatal.index == index:
            sentence += " This is the move that loses."
            sentence += " A ✓ marks a safe one." if fatal.better else ""
        steps.append(Step(index + 1, sentence))
    return steps


def _effect(board: Board, square: int) -> str:
    after = board.play(square)
    if after.outcome is not None:
        return " and wins" if after.winner else ", and it is a draw"
    blocks = square in winning_squares(board, after.to_move)
    threats = winning_squares(after, board.to_move)
    effect = " to block" if blocks else ""
    if threats:
        effect += f", threatening {listed(threats)}"
    return effect + (": a fork" if len(threats) > 1 else "")
