"""References that share no code with the package: OpenSpiel, and brute force over plain strings."""

from functools import cache

import pyspiel
from hypothesis import strategies

from tictactoe import Board, Rules


@cache
def openspiel_positions():
    """Each of our boards, reached move for move beside OpenSpiel's state."""
    found = {Board(): pyspiel.load_game("tic_tac_toe").new_initial_state()}
    queue = [Board()]
    for board in queue:
        for action in found[board].legal_actions():
            if (after := board.play(action + 1)) not in found:
                found[after] = found[board].child(action)
                queue.append(after)
    return found


@cache
def openspiel_values():
    """For the side to move, backed up over OpenSpiel's states alone."""
    known = {}

    def for_x(state):
        if (key := str(state)) not in known:
            below = [for_x(state.child(action)) for action in state.legal_actions()]
            pick = max if state.current_player() == 0 else min
            known[key] = pick(below) if below else state.returns()[0]
        return known[key]

    pairs = openspiel_positions().items()
    return {board: for_x(state) * (1 if board.to_move == "X" else -1) for board, state in pairs}


def unfinished():
    return [board for board in openspiel_positions() if board.moves]


def brute_force(board):
    """(value, plies to the end), with the winner hurrying and the loser stalling."""
    return _brute_force(board.rules, str(board).replace("/", ""), board.to_move)


@cache
def _brute_force(rules, cells, mover):
    other = "XO".replace(mover, "")
    if any(all(cells[square - 1] == other for square in line) for line in rules.lines):
        return -1, 0
    results = [
        _brute_force(rules, cells[:at] + mover + cells[at + 1 :], other)
        for at, cell in enumerate(cells)
        if cell == "." and not (rules.gravity and cells[at + rules.columns :][:1] == ".")
    ]
    if not results:
        return 0, 0
    value, plies = min(results, key=lambda result: (result[0], -result[0] * result[1]))
    return -value, plies + 1


VARIOUS_RULES = [
    Rules.in_a_row(1, 1, 1),
    Rules.in_a_row(1, 6, 2),
    Rules.in_a_row(3, 3, 3),
    Rules.in_a_row(3, 4, 3),
    Rules.in_a_row(4, 4, 4),
    Rules.whole_line(2, 4),
    Rules.whole_line(4, 3),
    Rules.connect_four(4, 4),
    Rules.connect_four(3, 5),
]


@strategies.composite
def late_boards(draw, most_empty=8):
    """Positions of many kinds of rules, with either side first."""
    board = Board(draw(strategies.sampled_from(VARIOUS_RULES)), draw(strategies.sampled_from("XO")))
    target = draw(strategies.integers(0, most_empty))
    while board.moves and board.empties > target:
        quiet = [move for move in board.moves if not board.play(move).winner]
        board = board.play(draw(strategies.sampled_from(quiet or board.moves)))
    return board
