"""The front page's opponent, which needs no Python: a table of the solver's moves."""

from tictactoe.game import Board, Rules
from tictactoe.solving.agent import SolverAgent


def perfect_play() -> dict[str, dict[str, list[int]]]:
    """O's best replies, and its winning line, in each position that X can lead it to."""
    solver, replies, wins = SolverAgent("solver"), {}, {}
    boards = [Board(Rules.in_a_row(3, 3, 3), first) for first in "XO"]
    while boards:
        board = boards.pop()
        marks = str(board).replace("/", "")
        if board.winner:
            wins[marks] = list(board.winning_lines[0])
        elif board.moves and board.to_move == "X":
            boards += map(board.play, board.moves)
        elif board.moves and marks not in replies:
            replies[marks] = solver.choices(board)
            boards += map(board.play, replies[marks])
    return {"replies": replies, "wins": wins}
