from course.exercises import new_exercise
from tictactoe.game import Board, positions, winning_squares

BOARDS = [board for board in positions(Board()) if board.moves and board.empties > 4]


def threats(board):
    return [m for m in board.moves if winning_squares(board.play(m), board.to_move)]


@new_exercise(
    cases=BOARDS,
    hints=["Play each move, and count the squares on which you could then win."],
    bugs={"one threat is taken for a fork. A fork makes two at once.": threats},
    any_order=True,
)
def forks(board):
    mark = board.to_move
    return [m for m in board.moves if len(winning_squares(board.play(m), mark)) >= 2]
