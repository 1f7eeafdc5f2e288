"""How rules, players and moves are typed."""

import re

from tictactoe.game.board import Board
from tictactoe.game.rules import Rules
from tictactoe.text import quote

HUMAN = "human"
OLDER_NAMES = {"hp": HUMAN, "hm": HUMAN, "mm": "minimax", "mc": "mcts", "montecarlo": "mcts"}


def read_rules(text: str) -> Rules:
    plain = text.lower().replace(" ", "").replace("×", "x")
    if plain in ("connect4", "connectfour", "connect-four"):
        return Rules.connect_four()
    if not (found := re.fullmatch(r"([0-9]{1,9})x([0-9]{1,9})(?::([0-9]{1,9}|line))?", plain)):
        raise ValueError(f"rules look like 3x3, 5x5:4, 3x4:line or connect4, not {quote(text)}")
    rows, columns = int(found[1]), int(found[2])
    try:
        if found[3] == "line":
            return Rules.whole_line(rows, columns)
        return Rules.in_a_row(rows, columns, int(found[3] or min(rows, columns)))
    except ValueError as error:
        raise ValueError(f"in the rules {quote(text)}, {error}") from None


def read_spec(*words: str) -> str:
    """A spec, from its own form or from an older program's name and number, such as "mc 100"."""
    if len(words) > 2:
        raise ValueError(f"a player is a name and at most one number, not {quote(' '.join(words))}")
    name, colon, rest = ":".join(word.strip() for word in words).partition(":")
    name = HUMAN if name.lower() == HUMAN else OLDER_NAMES.get(name.lower(), name)
    if name == HUMAN and colon:
        raise ValueError(f"a human takes no number, so not {quote(rest)}")
    return name + colon + rest


def read_move(text: str, board: Board) -> int:
    """A square's number, or row,column or x.y counted from 0."""
    rules = board.rules
    found = re.fullmatch(r"\(?\s*(-?[0-9]{1,9})\s*(?:([,.])\s*(-?[0-9]{1,9}))?\s*\)?", text)
    if not found:
        raise ValueError(
            f"I cannot read {quote(text)}: type a square's number, such as {board.moves[0]}"
        )
    square = int(found[1])
    if found[2]:
        row, column = (int(found[1]), int(found[3]))[:: 1 if found[2] == "," else -1]
        if not (0 <= row < rules.rows and 0 <= column < rules.columns):
            raise ValueError(
                f"{text} is off the board: rows run from 0 to {rules.rows - 1},"
                f" and columns from 0 to {rules.columns - 1}"
            )
        square = row * rules.columns + column + 1
    if not 1 <= square <= rules.size:
        raise ValueError(f"{square} is off the board: squares run from 1 to {rules.size}")
    if rules.gravity and board[square] == ".":
        square = next(move for move in board.moves if (move - square) % rules.columns == 0)
    board.play(square)
    return square
