"""Searches that no product of forms gives: what is read from them, and what is left unsaid."""

import random
from functools import partial
from math import inf

import pytest

from tests.oracle import brute_force, unfinished
from tests.own_code import Pile, for_x, is_high, textbook
from tests.tictactoe.test_tracing import shape, variant
from tests.widgets.pictures import words
from tictactoe import Board, NumberTree, Rules, audit, solve
from tictactoe.agents import SearchAgent
from tictactoe.errors import Notice
from tictactoe.search import alphabeta, depth_limited, negamax, open_lines, table_search, trace
from tictactoe.search.minimax import best_move
from widgets import show_tree

POSITION = Board.parse("XXO/XO./...")
BOARDS = random.Random(0).sample([board for board in unfinished() if board.empties <= 4], 25)
NEGAMAX = """
    if state.outcome is not None:
        return state.outcome
    return max(-{0}(state.play(move)) for move in state.moves)
"""


def cell(source):
    space = {"__name__": "notebook"}
    exec(compile(source, "<cell>", "exec"), space)
    return space


def told(view):
    screen = view._shown
    steps = [f"{step['sentence']} {step['detail']}" for step in screen["steps"]]
    return " ".join([screen["title"], screen["legend"], *steps])


@pytest.mark.parametrize(
    ("before", "step", "seen"),
    [
        ("n = 0", "global n; n += 1", "n"),
        ("n = {'calls': [0]}", "n['calls'][0] += 1", "n"),
        ("import numpy\nn = numpy.zeros(1, int)", "n[0] += 1", "n[0]"),
        ("from array import array\nn = array('i', [0])", "n[0] += 1", "n[0]"),
        ("class N:\n    n = 0", "N.n += 1", "N.n"),
        ("class N:\n    __slots__ = 'n',\nn = N(); n.n = 0", "n.n += 1", "n.n"),
        ("from collections import Counter\nn = Counter()", "n[state] += 1", "n"),
        ("from itertools import count\nn = count()", "next(n)", "next(n)"),
        ("", "top.n = getattr(top, 'n', 0) + 1", "top.n"),
        ("def note(n=[]):\n    n.append(1); return n", "note()", "note()"),
        ("from random import Random\nn = Random(1)", "n.random()", "n.random()"),
        ("import random\nrandom.seed(1)", "random.random()", "random.random()"),
        ("from functools import cache\nn = cache(lambda s: 0)", "n(state)", "n.cache_info()"),
        (
            "def make():\n    n = 0\n    def note():\n        nonlocal n; n += 1; return n\n"
            "    return note\nnote = make()",
            "note()",
            "note()",
        ),
    ],
)
def test_asking_leaves_no_mark(before, step, seen, capsys):
    def after(use):
        space = cell(f"{before}\ndef top(state):\n    {step}; print(1){NEGAMAX.format('top')}")
        use(space["top"])
        return eval(seen, space), capsys.readouterr().out

    assert after(lambda top: trace(top, POSITION)) == after(lambda top: top(POSITION))
    assert after(lambda top: SearchAgent(top).scores(POSITION)) == after(
        lambda top: [top(POSITION.play(move)) for move in POSITION.moves]
    )


def test_a_table_that_is_passed_in_holds_only_the_real_run():
    tables = {}, {}
    trace(partial(table_search, table=tables[0]), POSITION)
    table_search(POSITION, tables[1])
    assert tables[0] == tables[1]


def test_a_full_cache_gives_the_same_tree_and_stays_full():
    top = cell(f"import functools\n@functools.cache\ndef top(state):{NEGAMAX.format('top')}")["top"]
    first = shape(trace(top, POSITION))
    top(Board.parse("X../.O./..X"))
    size = top.cache_info().currsize
    assert shape(trace(top, POSITION)) == first and top.cache_info().currsize == size


def test_an_answer_from_an_earlier_run_is_not_called_a_cut():
    inner = f"@functools.cache\ndef inner(state):{NEGAMAX.format('inner')}"
    top = cell(f"import functools\n{inner}def top(state):{NEGAMAX.format('inner')}")["top"]
    top(POSITION)
    assert {node.kind for node in trace(top, POSITION).root.children} <= {"played", "finished"}


def test_a_returned_move_is_no_value():
    for board in BOARDS:
        found = trace(best_move, board)
        assert (found.move, found.value) == (best_move(board), brute_force(board)[0])
        assert SearchAgent(best_move)(board) == best_move(board)
    assert "+7" not in told(show_tree(best_move, POSITION))
    assert [SearchAgent(best_move)(Pile(left)) for left in (1, 2, 3, 6)] == [1, 2, 3, 2]
    assert trace(best_move, NumberTree([[3, 12], [4, 6]])).value == 4


def test_a_poor_move_is_not_said_to_win():
    def worst(state):
        return min(state.moves, key=lambda move: -negamax(state.play(move)))

    screen = show_tree(worst, POSITION, compare_with=negamax)._shown
    assert screen["title"].endswith("square 6, which this tree does not prove to be best.")
    assert "returns a move that" in screen["notes"][0]


def test_only_our_own_functions_get_our_titles():
    space = cell(f"def max_value(state):{NEGAMAX.format('max_value')}")
    assert show_tree(space["max_value"], POSITION).picture().title.startswith("max_value visits")


class Undoing:
    def __call__(self, board):
        self.boards = [board]
        return self.search(-inf, inf)

    def search(self, alpha, beta):
        best = -inf
        for move in self.boards[-1].moves:
            self.boards.append(self.boards[-1].play(move))
            best = max(best, -self.search(-beta, -max(alpha, best)))
            self.boards.pop()
            if best >= beta:
                break
        return best if self.boards[-1].moves else self.boards[-1].outcome


def with_a_scorer(state, color=1):
    values = []
    for after in map(state.play, state.moves):
        is_over = after.outcome is not None
        values.append(color * for_x(after) if is_over else -with_a_scorer(after, -color))
    return max(values) if values else color * for_x(state)


def changing_its_results(state):
    best = {"score": -inf if state.moves else state.outcome, "move": None}
    for move in state.moves:
        found = changing_its_results(state.play(move))
        found.update(score=-found["score"], move=move)
        best = max(best, found, key=lambda each: each["score"])
    return best


@pytest.mark.parametrize(
    ("search", "ours"),
    [
        (Undoing(), alphabeta),
        (with_a_scorer, negamax),
        (changing_its_results, negamax),
        (lambda state: textbook(state) * 100, alphabeta),
    ],
)
def test_it_gives_our_tree(search, ours):
    def without_leaves_windows(found):
        return [row[:4] if row[1] == "finished" else row for row in shape(found)]

    for board in BOARDS:
        theirs, wanted = (without_leaves_windows(trace(f, board)) for f in (search, ours))
        assert theirs == wanted


def test_a_search_that_turns_its_boards_is_not_said_to_prune():
    def turning(state):
        state = state.canonical()[0]
        return max((-turning(state.play(move)) for move in state.moves), default=state.outcome)

    for board in [*BOARDS, Board.parse("X.X/.O./O..")]:
        assert all(
            node.is_proved and node.kind != "pruned" for node in trace(turning, board).root.walk()
        )


def test_a_move_that_is_searched_again_is_not_counted_as_another_node():
    def twice(state):
        return [negamax(state) for _ in range(2)][-1]

    assert "makes 59 visits, some of them" in show_tree(twice, POSITION).picture().title


def test_a_search_that_is_a_method_of_its_game():
    class Mine(Pile):
        def value(self):
            return max((-self.play(move).value() for move in self.moves), default=self.outcome)

    assert shape(trace(Mine.value, Mine(5))) == shape(trace(negamax, Pile(5)))


@pytest.mark.parametrize("depth", [2, 3])
def test_a_depth_under_a_top_that_returns_a_move(depth):
    def choose(state):
        guess = partial(depth_limited, depth=depth - 1, heuristic=open_lines)
        return min(state.moves, key=lambda move: guess(state.play(move)))

    for board in (Board.parse("X../.../..."), Board(Rules.connect_four())):
        found = trace(choose, board)
        assert (found.depth, found.value) == (depth, depth_limited(board, depth, open_lines))


def on_lists(board):
    def value(rows, mover):
        cells = sum(rows, [])
        if any(
            cells[a - 1] == cells[b - 1] == cells[c - 1] != "." for a, b, c in board.rules.lines
        ):
            return -1 if mover == "X" else 1
        afters = [[*cells[:at], mover, *cells[at + 1 :]] for at in range(9) if cells[at] == "."]
        below = [value([c[:3], c[3:6], c[6:]], "XO".replace(mover, "")) for c in afters]
        return (max if mover == "X" else min)(below, default=0)

    return value([list(row) for row in board.rows], board.to_move)


def test_a_search_on_lists_has_no_tree_but_plays():
    view = show_tree(on_lists, POSITION, compare_with=negamax)
    assert view._shown["title"] == "We saw on_lists play no move. The function returns -1."
    assert "cannot compare" in view._shown["notes"][0] and "play(move)" in view._shown["notes"][0]
    assert not trace(on_lists, POSITION).root.is_proved
    for board in BOARDS:
        assert -brute_force(board.play(SearchAgent(on_lists)(board)))[0] == brute_force(board)[0]


def test_a_search_that_goes_on_in_lists_is_not_said_to_stop():
    view = show_tree(
        lambda board: min(board.moves, key=lambda m: on_lists(board.play(m))), POSITION
    )
    assert view._shown["title"].startswith("We saw your function visit 5 of 30 nodes. O picks")
    assert "no further" not in told(view)


def test_calls_that_we_cannot_follow_leave_the_moves_that_were_played():
    def hidden(start):
        def search(alpha, beta):
            nonlocal board
            here, best = board, -inf
            for move in here.moves:
                board = here.play(move)
                if (best := max(best, -search(-beta, -max(alpha, best)))) >= beta:
                    break
            return best if here.moves else here.outcome

        board = start
        return search(-inf, inf)

    found, ours = trace(hidden, POSITION), trace(alphabeta, POSITION)
    assert [row[:2] for row in shape(found)] == [row[:2] for row in shape(ours)]
    assert all(node.value is None for node in found.root.walk())
    assert "could not follow" in show_tree(hidden, POSITION)._shown["notes"][0]


def chances(state):
    if state.outcome is not None:
        return (for_x(state) + 1) / 2
    return (max if is_high(state) else min)(chances(state.play(move)) for move in state.moves)


def test_results_that_we_cannot_read_are_shown_as_they_came():
    view = show_tree(chances, POSITION)
    labels = words(view.picture().markup())
    assert {"0.0", "1.0"} <= set(labels) and not {"max", "min", "+1"} & set(labels)
    assert not any(word in told(view) for word in ("value", "wins", "best", "side", "prove"))
    assert "We need" in view._shown["notes"][0] and "0.0" in view.digraph().source
    with pytest.warns(Notice, match="cannot tell whose values"):
        SearchAgent(chances)(POSITION)


@pytest.mark.parametrize(
    "written", [lambda move: move - 1, lambda move: divmod(move - 1, 3), lambda move: None]
)
def test_a_move_in_another_notation_is_neither_a_move_nor_a_value(written):
    def top(state):
        return written(best_move(state)) if state.moves else -1

    screen = show_tree(top, POSITION)._shown
    assert screen["title"].endswith(f"The function returns {top(POSITION)}.")
    assert "We need a legal move" in screen["notes"][0]


def test_a_wrong_search_still_shows_its_first_difference():
    def negated(state):
        return max((-negated(state.play(m)) for m in state.moves), default=-(state.outcome or 0))

    note = show_tree(negated, POSITION, compare_with=negamax)._shown["notes"][0]
    assert "the node marked ! returns 1, where negamax returns -1." in note
    note = show_tree(variant(sign=1), POSITION, compare_with=alphabeta)._shown["notes"][0]
    assert "the node marked ! has the window [−1, ∞], where alphabeta has [+1, ∞]" in note


def test_a_search_that_only_chooses_gets_no_proof():
    def lucky(board):
        return random.choice([m for m in board.moves if -solve(board.play(m)) == solve(board)])

    start = Board.parse("X../.O./...")
    assert audit(SearchAgent(lucky), start=start).tries > 1
    assert audit(SearchAgent(lambda board: solve(board)), start=start).tries is None


def test_an_agent_tells_of_a_move_that_its_own_values_do_not_favour(recwarn):
    def with_last_move(state):
        return negamax(state), state.moves[-1] if state.moves else None

    def with_best_move(state):
        return negamax(state), best_move(state) if state.moves else None

    assert SearchAgent(with_best_move)(POSITION) == 7 and not recwarn
    agent = SearchAgent(with_last_move)
    assert agent(POSITION) == agent(POSITION) == 7
    (notice,) = recwarn
    assert "returns the move 9 for XXO/XO./..., but" in str(notice.message)
    assert "favour 7" in str(notice.message)


@pytest.mark.parametrize("written", [lambda move: move - 1, lambda move: divmod(move - 1, 3)])
def test_an_agent_says_what_a_move_must_be(written):
    def top(state):
        return written(min(state.moves, key=lambda move: negamax(state.play(move))))

    with pytest.raises(ValueError, match=r"We need a legal move, here one of \[6, 7, 8, 9\]"):
        SearchAgent(top)(POSITION)
