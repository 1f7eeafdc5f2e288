"""Every diagnosis has a wrong answer that earns exactly it."""

import pytest

from course.exercises import check
from course.exercises.catalogue import EXERCISES
from tests.course.answers import edited

DRAWS = ("outcome is not None", "outcome")
MISSES_DRAWS = "`if state.outcome:` misses draws"
PLAYS_ON = ("state.outcome is not None", "state.empties == 0")
FIRST_ONLY = ("in state.moves", "in state.moves[:1]")
WINDOW = "-beta, -alpha)"

WRONG = {
    "winner": [
        ("three empty squares count as a line", 'marks == {"X"} or marks == {"O"}', "len(marks) == 1"),
        ("giving up after the first line", "    return None", "        return None"),
        ("only one player can win", ' or marks == {"O"}', ""),
        ("missing the diagonals", "rules.lines:", "rules.lines:\n        if line[1] == 5 and line[0] % 2: continue"),
        ("no line is ever found", "board[square] for", "square for"),
        ("only one square of the line is tested", "in line}", "in line[-1:]}"),
        ("asking the board", "return None", "return board.winner"),
    ],
    "count_games": [
        (MISSES_DRAWS, *DRAWS),
        ("playing on after a win", *PLAYS_ON),
        ("a finished game counts as none", "return 1", "return 0"),
        ("counting positions on the way", "return sum", "return 1 + sum"),
        ("returning inside the loop", *FIRST_ONLY),
        ("returning None", "return sum", "sum"),
        ("brackets after something that is not a function", "state.moves", "state.moves()"),
        ("playing from the wrong position", "state.play(move)", "state := state.play(move)"),
        ("something is kept between calls", "def ", "ends = []\ndef ", "return 1", "ends.append(1); return len(ends)"),
        ("recursion without end", "state.play(move)", "state"),
    ],
    "rule_player": [
        ("blocking before winning", "*wins, *blocks", "*blocks, *wins"),
        ("always playing for one mark", "board.to_move", '"X"'),
        ("a list in place of one answer", "return next(", "return wins or next("),
        ("never blocking", "*blocks, ", ""),
        ("corners before the centre", "5, 1, 3, 7, 9", "9, 7, 3, 1, 5"),
        ("playing a taken square", " if square in board.moves", ""),
    ],
    "back_up": [("choosing for the wrong player", '"B": 7', '"B": 9')],
    "min_value": [
        (MISSES_DRAWS, *DRAWS),
        ("playing on after a win", *PLAYS_ON),
        ("an outcome has the wrong sign", "-state.outcome", "state.outcome"),
        ("Min helps Max", "return min(", "return max("),
        ("the same player moves twice", "min(my_max_value", "min(my_min_value"),
        ("best value started at 0", "return min(", "return min(0, *(", "my_max_value(state.play(move)) for move in state.moves)", "my_max_value(state.play(move)) for move in state.moves))"),
        ("returning inside the loop", *FIRST_ONLY),
    ],
    "negamax": [
        (MISSES_DRAWS, *DRAWS),
        ("playing on after a win", *PLAYS_ON),
        ("a missing minus sign", "-my_negamax", "my_negamax"),
        ("best value started at 0", "max(-", "max([0] + [-", "state.moves)", "state.moves])"),
        ("returning inside the loop", *FIRST_ONLY),
        ("the outcome is negated", "return state.outcome", "return -state.outcome"),
        ("taking the worst move", "max(-my", "-max(my"),
        ("values from X's side", "return state.outcome", 'return {"X": 1, "O": -1, None: 0}[state.winner]'),
        ("returning None", "return max", "max"),
        ("calling exit()", "return max", "exit(); max"),
    ],
    "best_move": [
        ("a missing minus sign", "-negamax", "negamax"),
        ("no move when every move loses", "return max(", "return None if negamax(state) < 0 else max("),
        ("returning a place in the list, not the move", "return max(", "return state.moves.index(max(", "(move)))", "(move))))"),
        ("returning the value, not the move", "return max(", "return negamax(state)  # "),
        ("best value started at 0", "return max(", "return None if negamax(state) < 1 else max("),
    ],
    "quick_negamax": [
        (MISSES_DRAWS, *DRAWS),
        ("a missing minus sign", "-my_quick", "my_quick"),
        ("quick wins signed by whose turn it is, not by who won", "board.outcome * (", 'board.outcome * (1 if board.to_move == "X" else -1) * ('),
        ("a win on the last square counts as a draw", "(1 + board.empties)", "board.empties"),
        ("the bonus is added, not multiplied", "* (1 + board.empties)", "+ board.empties"),
        ("best value started at -1", "max(-", "max([-1] + [-", "board.moves)", "board.moves])"),
        ("all wins still count the same", "-my_quick_negamax", "-negamax"),
    ],
    "cuts": [("cutting too soon", "4, 9", "4, 2, 9"), ("a missed cut", ", 12", "")],
    "alphabeta": [
        (MISSES_DRAWS, *DRAWS),
        ("playing on after a win", *PLAYS_ON),
        ("a missing minus sign", "-my_alphabeta", "my_alphabeta"),
        ("best value started at 0", "best = -inf", "best = 0"),
        ("only the first move is tried", "alpha >= beta", "alpha <= beta"),
        ("only the first move is tried", "    return best", "        return best", "break", "return best"),
        ("window not negated or not swapped", WINDOW, "-alpha, -beta)"),
        ("window not negated or not swapped", WINDOW, "alpha, beta)"),
        ("window not negated or not swapped", WINDOW, "alpha, beta)", ">=", ">"),
        ("window not negated or not swapped", WINDOW, "beta, alpha)"),
        ("never pruning", "break", "pass"),
        ("a fresh window for each child", ", " + WINDOW, ")"),
        ("alpha never rises", "alpha = max(alpha, best)", "pass", "alpha >= beta", "best >= beta"),
        ("half of the window is dropped", WINDOW, "-inf, -alpha)"),
        ("a bound cached as exact", "def ", "seen = {}\ndef ", "    best = -inf", "    if state in seen: return seen[state]\n    best = -inf", "    return best", "    seen[state] = best\n    return best"),
    ],
    "best_moves": [
        ("a bound taken as a tie at the root", "values = {move: -alphabeta(state.play(move)) for move in state.moves}", "values = {}\n    for move in state.moves: values[move] = -alphabeta(state.play(move), -inf, -max([-inf, *values.values()]))"),
        ("a missing minus sign", "-alphabeta", "alphabeta"),
        ("only one of the best moves", "== best]", "== best][:1]"),
    ],
    "order_moves": [
        ("moves lost or repeated", "centre_first(board)", "wins + centre_first(board)"),
        ("the best moves do not come first", "not in", "in"),
        ("blind to threats", "(square not in wins, square not in blocks)", "0"),
        ("all quiet moves count alike", "centre_first(board)", "board.moves"),
    ],
    "open_lines": [
        ("blocked lines are counted", " and not theirs", "", " and not mine", ""),
        ("the opponent's lines are not subtracted", "score -=", "score +="),
        ("scoring for the wrong player", "board.to_move", '"X"'),
        ("weights off by one", " - 1]", "]"),
        ("empty lines are counted", "if mine and not", "if not"),
        ("the weights are ignored", "weights[", "WEIGHTS["),
    ],
    "depth_limited": [
        ("depth off by one", "depth == 0", "depth < 0"),
        ("depth off by one", "depth == 0", "depth <= 1"),
        ("the depth never shrinks", "depth - 1", "depth"),
        ("a guess can outrank a win", "squash(", "("),
        ("guessing about a finished game", "is not None", "is not None and depth"),
        ("the guess is negated", "squash(", "-squash("),
        ("a missing minus sign", "-my_depth", "my_depth", ", -beta, -alpha", ""),
        (MISSES_DRAWS, *DRAWS),
    ],
    "deepen": [
        ("not starting at depth 1", "range(1, ", "range("),
        ("deepening past the end of the game", "board.empties + 1", "10**9"),
        ("returning the unfinished search", "return best", "return move"),
        ("stopping with time to spare", "board.empties + 1", "board.empties"),
    ],
    "expectimax": [
        ("the opponent still plays its best", "sum(values) / len(values)", "min(values)"),
        ("a sum, not an average", " / len(values)", ""),
        ("an outcome has the wrong sign", "-state.outcome", "state.outcome"),
        ("you move at random too", "max(my_chance_value(", "sum(1 / len(state.moves) * my_chance_value("),
        ("an outcome has the wrong sign", "[my_exp", "[-my_exp", "max(my_", "max(-my_"),
    ],
    "rollout": [
        ("crediting the wrong player", "sign = -1", "sign = 1"),
        ("the score is for whoever moved last", "sign = -sign", "pass"),
        ("a draw scored as a win or a loss", ") / 2", ") // 2"),
        ("scores of 1, 0 and -1", "(1 + sign * state.outcome) / 2", "sign * state.outcome"),
        ("`while not state.outcome:` misses draws", "state.outcome is None", "not state.outcome"),
        ("chance from somewhere else", "rng.choice", "__import__('random').choice"),
        ("the moves are not random", "rng.choice(state.moves)", "state.moves[0]"),
    ],
    "flat_monte_carlo": [
        ("crediting the wrong player", "[rollout", "[1 - rollout"),
        ("the move is never played", "state.play(move)", "state"),
        ("a total, not a mean", " / rollouts", ""),
        ("too few games", " for _ in range(rollouts)]", "] * rollouts"),
    ],
    "ucb1": [
        ("unvisited children not first", "return inf", "return 0"),
        ("unvisited children not first", "return inf", "pass"),
        ("parent's and child's visits swapped in UCB1", "log(all_visits) / visits", "log(visits) / all_visits"),
        ("the total in place of the mean", "total / visits", "total"),
        ("a bracket in the wrong place", "log(all_visits) / visits", "log(all_visits / visits)"),
        ("another logarithm", "log(", "log10("),
        ("c is ignored", "c * ", ""),
    ],
    "uct": [
        ("parent's and child's visits swapped in UCB1", "child.total / child.visits + shared / sqrt(child.visits)", "ucb1(child.total, node.visits, child.visits, c)"),
        ("taking the lowest score", "-inf", "inf", "score > best", "score < best"),
        ("c is ignored", "c * ", "2**0.5 * "),
        ("returning the score, not the child", "return chosen", "return best"),
    ],
    "select": [
        ("walking past untried moves", " and not node.untried", ""),
        ("terminal nodes skipped or expanded", "node.children and ", ""),
        ("only one step down", "while ", "if "),
        ("the rule is ignored", "rule(node)", "uct(node)"),
    ],
    "expand": [
        ("terminal nodes skipped or expanded", "return node", "return None"),
        ("the new child is not returned", "return child", "return node"),
        ("the child is not linked in", "node.children.append(child)", "pass"),
        ("the child is not linked in", ", node, move)", ")"),
        ("the move stays untried", "node.untried.remove(move)", "pass"),
        ("every move is expanded", "return child", "my_expand(node, rng); return child"),
        ("the move is never played", "node.state.play(move)", "node.state"),
    ],
    "sharp_rollout": [
        ("a win is passed up", "wins or ", ""),
        ("a win is passed up", "state.to_move", '"X"'),
        ("crediting the wrong player", "sign = -1", "sign = 1"),
    ],
    "backpropagate": [
        ("the root not updated", "node is not None", "node.parent is not None"),
        ("crediting the wrong player", "1 - score", "score"),
        ("crediting the wrong player", "+= score", "+= 1 - score"),
        ("flipping with a minus sign", "1 - score", "-score"),
        ("only one node is updated", "while ", "if "),
        ("a tally is not added to", "total +=", "total ="),
    ],
    "reuse": [
        ("the old tree is not searched far enough", "nearby += child.children", "pass"),
        ("the new root still has a parent", "node.parent = None", "pass"),
        ("a tree for another position", "return Node(state)", "return root"),
    ],
}  # fmt: skip


@pytest.mark.parametrize(
    ("exercise", "bug", "changes"),
    [(name, bug, changes) for name, answers in WRONG.items() for bug, *changes in answers],
)
def test_a_wrong_answer_earns_its_diagnosis(exercise, bug, changes):
    verdict = check(exercise, edited(exercise, *changes), record=False)
    assert (verdict.status, verdict.bug) == ("wrong", bug), verdict.message


@pytest.mark.parametrize("name", EXERCISES)
def test_no_diagnosis_lacks_a_wrong_answer(name):
    assert {bug.name for bug in EXERCISES[name].bugs} <= {bug for bug, *_ in WRONG[name]}
