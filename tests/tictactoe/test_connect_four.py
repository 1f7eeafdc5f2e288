"""The Connect Four solver, the agent that plays by it, and the report card that it labels."""

import json
from functools import cache
from itertools import product
from random import Random

import pyspiel
import pytest

from course.exercises.projects.project_engine import POSITIONS
from tictactoe import Board, Notice, Rules, TooLarge, audit, match, play_game, solve
from tictactoe.fast.connect_four import BITS, SQUARES, Prover, follow_up, shared_prover, threats
from tictactoe.game import Nim
from tictactoe.judging import Share
from tictactoe.judging.connect_four_card import stored_positions
from tictactoe.solving.agent import BOOK, book

EMPTY = Board(Rules.connect_four())
GAME = pyspiel.load_game("connect_four")


def by_open_spiel(columns):
    known = {}

    def value(state):
        if state.is_terminal():
            return -abs(int(state.returns()[0]))
        if (key := str(state)) not in known:
            known[key] = max(-value(state.child(move)) for move in state.legal_actions())
        return known[key]

    state = GAME.new_initial_state()
    for column in columns:
        state.apply_action(int(column) - 1)
    return value(state)


@cache
def late_positions():
    return [columns for columns in stored_positions() if len(columns) >= 31]


def test_every_mix_of_ideas_agrees_with_a_search_of_open_spiels_game():
    provers = [Prover(*ideas, bits=16) for ideas in product([False, True], repeat=3)]
    for columns in late_positions():
        board, value = Board.from_columns(columns), by_open_spiel(columns)
        assert [prover.value(board) for prover in provers] == [value] * 8, columns
        assert max(stored_positions()[columns].values()) == value


def test_the_follow_up_rule_never_changes_a_value():
    without, lowered = Prover(follow_up=False, bits=20), 0
    for columns, values in stored_positions().items():
        if len(columns) >= 18:
            board = Board.from_columns(columns)
            assert {m: -without.value(board.play(m)) for m in board.moves} == values, columns
            mine, theirs = (
                sum(bit for square, bit in enumerate(BITS) if marks >> square & 1)
                for marks in board.bitboards
            )
            most = follow_up(mine, mine | theirs, threats(theirs) & SQUARES & ~(mine | theirs))
            assert most >= max(values.values())
            lowered += most < 1
    assert lowered > 10


def test_it_agrees_with_the_positions_that_bitbully_labelled():
    for columns, right in (POSITIONS["deep"] | POSITIONS["endgames"]).items():
        board = Board.from_columns(columns)
        best = [m for m in board.moves if -solve(board.play(m)) == solve(board)]
        assert sorted((move - 1) % 7 + 1 for move in best) == sorted(right)


@pytest.mark.slow
def test_the_first_player_wins_and_the_book_has_the_published_first_moves():
    assert solve(EMPTY) == 1
    assert book()[EMPTY] == (39, 1)
    assert [book()[Board.from_columns(column)][1] for column in "1234567"] == [1, 1, 0, -1, 0, 1, 1]


def test_a_limit_is_kept_and_progress_is_told():
    shared_prover().forget()
    told = []
    with pytest.raises(TooLarge, match="within 500,000 nodes"):
        solve(EMPTY, nodes=500_000, progress=lambda *counts: told.append(counts))
    assert told == [(200_000, 500_000), (400_000, 500_000), (500_000, 500_000)]
    assert solve(Board.from_columns(late_positions()[0]), nodes=1) in (-1, 0, 1)


def test_an_interrupted_proof_leaves_the_table_sound():
    def interrupt(done, total):
        raise KeyboardInterrupt

    columns = next(iter(stored_positions()))
    shared_prover().forget()
    with pytest.raises(KeyboardInterrupt):
        solve(EMPTY, progress=interrupt)
    assert solve(Board.from_columns(columns)) == max(stored_positions()[columns].values())


def test_o_may_have_started_and_a_game_may_be_over():
    board = Board(Rules.connect_four(), "O")
    for column in late_positions()[0]:
        board = board.play(next(m for m in board.moves if (m - 1) % 7 + 1 == int(column)))
    assert solve(board) == by_open_spiel(late_positions()[0])
    assert solve(Board.from_columns("1212121")) == -1


@pytest.mark.parametrize("rival", ["random", "alphabeta:4", "mcts-fast:3000"])
def test_the_agent_wins_when_it_starts(rival):
    for seed, first in enumerate("XO"):
        game = play_game("solver", rival, Board(Rules.connect_four(), first), seed)
        assert game.end.winner == first


def test_one_seed_gives_one_match():
    first, again = (match("solver", "random", 2, Board.from_columns("44444433"), 3) for _ in "12")
    assert [game.moves for game in first.replays] == [game.moves for game in again.replays]


def test_the_book_is_small_and_its_moves_keep_their_values():
    assert BOOK.stat().st_size < 200_000
    assert json.loads(BOOK.read_bytes())["version"] == 1
    later = [board for board in book() if board.empties <= 35 and book()[board][1] == 1]
    for board in Random(0).sample(later, 3):
        assert solve(board.play(book()[board][0])) == -1


def test_the_agent_is_perfect_in_other_games_and_refuses_one_too_large():
    assert audit("solver").verdict == "perfect, and so unbeatable"
    assert not audit("solver", start=Nim((1, 2, 4))).blunders
    with pytest.raises(TooLarge):
        match("solver", "random", 2, Board(Rules.in_a_row(9, 9, 5)))


def test_a_card_counts_exactly_the_moves_that_lower_the_value():
    card = audit(lambda board: board.moves[0], Rules.connect_four())
    bad = {
        c for c, values in stored_positions().items() if values[min(values)] < max(values.values())
    }
    assert {blunder.columns for blunder in card.blunders} == bad
    assert (card.overall.total, [share.total for share in card.phases.values()]) == (990, [330] * 3)
    assert sum(share.count for share in card.phases.values()) == card.overall.count == len(bad)
    worst = card.blunders[0]
    assert (solve(worst.board), solve(worst.board.play(worst.played))) == (1, 1)


def test_the_solver_has_a_clean_card_and_depth_helps():
    shares = [
        audit(spec, start=EMPTY, positions=60).overall.count
        for spec in ("random", "alphabeta:4", "solver")
    ]
    assert shares[0] > shares[1] > shares[2] == 0


def test_wilsons_interval_is_as_published():
    # Newcombe, "Two-sided confidence intervals for the single proportion" (1998), table I.
    for count, total, low, high in [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611)]:
        share = Share(count, total)
        assert (share.low, share.high) == pytest.approx((low, high), abs=1e-4)


def test_options_that_do_not_apply_are_named():
    with pytest.warns(Notice, match="`positions` is for Connect Four"):
        audit("random", positions=5)
    with pytest.raises(ValueError, match="positions must be"):
        audit("random", Rules.connect_four(), positions=5000)
