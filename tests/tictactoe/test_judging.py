import random
from fractions import Fraction

import pytest

from tests.oracle import brute_force
from tictactoe import Board, Rules, TooLarge, audit, make_agent, match, play_game
from tictactoe.agents.simple import rule_player
from tictactoe.judging.games import Game, losing_move


def test_the_rule_player():
    card = audit("rules")
    assert (len(card.blunders), card.positions, card.verdict) == (250, 4520, "can be beaten as O")
    assert card.as_x.shortest_loss is None and card.as_x.loses_to_random == 0
    assert card.as_o.shortest_loss.end.winner == "X" and len(card.as_o.shortest_loss.moves) == 7
    assert audit(rule_player).as_o.shortest_loss.moves == (1, 5, 8, 3, 7, 4, 9)


def test_the_published_odds_of_random_play():
    card = audit("random")
    assert card.as_o.loses_to_random == Fraction(737, 1260)
    assert card.as_x.loses_to_random == Fraction(121, 420)


@pytest.mark.parametrize("first", "XO")
def test_alphabeta_is_proved_perfect(first):
    assert audit("alphabeta", first=first).verdict == "perfect, and so unbeatable"


def test_a_function_with_unknown_ties_is_never_called_unbeatable():
    agent = make_agent("alphabeta", seed=1)
    assert audit(lambda board: agent(board), tries=2).verdict.startswith("no loss found in 2 tries")


def test_an_illegal_answer_is_reported_with_its_board():
    with pytest.raises(ValueError, match=r"answered 5 in .* already taken"):
        audit(lambda board: 5)


def test_a_large_game_gets_no_card():
    with pytest.raises(TooLarge, match="play a match"):
        audit("random", Rules.in_a_row(4, 4, 4))


def test_a_match_alternates_seats():
    def lowest(board):
        return board.moves[0]

    # Whoever starts wins on 3, 5, 7.
    result = match(lowest, lowest, games=5)
    assert (result.wins, result.draws, result.losses) == (3, 0, 2)
    assert match("random", "alphabeta", games=40, seed=0).wins == 0


def test_the_losing_move_is_the_last_chance():
    rng = random.Random(0)
    games = [play_game("random", "random", seed=rng.random()) for _ in range(100)]
    for game in games:
        fatal = losing_move(game)
        assert (fatal is None) == (game.end.winner is None)
        if fatal:
            values = [brute_force(state)[0] for state in game.states[fatal.index :: 2]]
            assert values[0] >= 0 and set(values[1:]) == {-1}
    assert losing_move(Game(Board(), (1, 2, 4, 7, 5, 6, 9))).better == (5,)
