"""Players that do not search: random, and by rules of thumb."""

from collections.abc import Sequence
from functools import lru_cache

from tictactoe.agents.base import Scores, TieKnowingAgent
from tictactoe.game.board import OTHER, Board, require_board
from tictactoe.game.lines import winning_squares
from tictactoe.game.rules import Rules
from tictactoe.game.state import Move, State, unwrap
from tictactoe.text import percent


def rule_player(board: Board) -> int:
    """Win, or block, or take the centre, a corner, or whatever is left."""
    opponent = "O" if board.to_move == "X" else "X"
    wins = winning_squares(board, board.to_move)
    blocks = winning_squares(board, opponent)
    wishes = [*wins, *blocks, 5, 1, 3, 7, 9, 2, 4, 6, 8]
    return next(square for square in wishes if square in board.moves)


class RandomAgent(TieKnowingAgent):
    thinks = False

    def _choices(self, state: State) -> Sequence[Move]:
        return state.moves

    def scores(self, state: State) -> Scores:
        choices = self.choices(state)
        chances = {move: (move in choices) / len(choices) for move in state.moves}
        labels = {move: percent(chance) for move, chance in chances.items()}
        return Scores("chance of playing it", chances, labels)

    def why(self, state: State, move: Move) -> str:
        return f"picked at random from {len(state.moves)}"


@lru_cache(maxsize=32)
def centre_and_corners(rules: Rules) -> tuple[set[int], set[int]]:
    """Under gravity, the centre is all of the middle column."""
    rows, columns, size = rules.rows, rules.columns, rules.size
    middle_rows = range(rows) if rules.gravity else {(rows - 1) // 2, rows // 2}
    middle_columns = {(columns - 1) // 2, columns // 2}
    centre = {row * columns + column + 1 for row in middle_rows for column in middle_columns}
    return centre, {1, columns, size - columns + 1, size}


class RuleAgent(RandomAgent):
    """`rule_player` for any board, picking at random among the squares that a rule allows."""

    def _choices(self, state: State) -> Sequence[Move]:
        board = require_board(unwrap(state))
        centre, corners = centre_and_corners(board.rules)
        return (
            winning_squares(board, board.to_move)
            or winning_squares(board, OTHER[board.to_move])
            or [square for square in board.moves if square in centre]
            or [square for square in board.moves if square in corners]
            or board.moves
        )

    def why(self, state: State, move: Move) -> str:
        board = require_board(state)
        centre, corners = centre_and_corners(board.rules)
        reasons = {
            "it wins": move in winning_squares(board, board.to_move),
            "it blocks a win": move in winning_squares(board, OTHER[board.to_move]),
            "it is in the centre": move in centre,
            "it is a corner": move in corners,
        }
        return next((reason for reason in reasons if reasons[reason]), "nothing better was left")

    def require_suited(self, state: State) -> None:
        require_board(state)
