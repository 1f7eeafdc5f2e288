"""The stages of the DQN project.

The first half trains on one endgame. Timid settings see little even of that, so the agent is asked
only what its own games have shown many times over.
"""

from collections import Counter
from functools import cache, cached_property, partial
from typing import Any

import torch

from course.exercises.mistakes import Bug, Mistake
from course.exercises.projects.examiner import (
    HELPS_THE_OPPONENT,
    PLAYS_TO_LOSE,
    Stage,
    blunder,
    place,
)
from course.exercises.projects.learners import (
    NEVER_EXPLORES,
    VALUES_DO_NOT_TRAVEL,
    LearnerExaminer,
    Trained,
)
from course.exercises.projects.quizzes import OFTEN, on_what_it_met, on_what_it_never_met
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.neural.network_trainer import one_thread
from tictactoe.text import percent

ENDGAME = Board.parse("XO./O.X/...")
GAMES = 2000
# One slip may be a fault, or too few gradient steps. A longer run decides.
SECOND_CHANCE = 5000
# Shares of a quiz.
ENOUGH, OPPOSITE = 0.9, 0.15

DOES_NOT_FIT = Bug(
    "the network does not learn from rewards",
    "Check that the network is made only once, that the winning move gets the reward, that you"
    " train that move's Q-value (squares count from 1, tensors from 0), that guesses and targets"
    " have one shape, that a finished game adds nothing to its reward, and that each step calls"
    " `zero_grad`, `backward` and `step`.",
)
STALE_TARGETS = Bug(
    VALUES_DO_NOT_TRAVEL.name,
    "The target of every earlier move is minus γ times the best Q-value of the next board. If that"
    " comes from a frozen copy, the copy needs refreshing every few hundred steps. The encoding"
    " must show whose turn it is.",
)
WINS_DO_NOT_TRAVEL = Bug(
    "dangers travel back, but wins do not",
    "After a fork, every reply is bad, so the best Q-value of the next board is below 0. That is"
    " lost if the max also covers taken squares, or if they count as 0: a large negative number"
    " hides them. It is also lost if the target network is refreshed too seldom.",
)
MEMORISES = Bug(
    "it learns boards one by one",
    "Help it to see that boards are alike: turn and flip what it has played, and write a board from"
    " the mover's side. Games are scarce and gradient steps are not, so train long on each.",
)
LEARNS_SQUARES = Bug(
    "it learns every line afresh",
    "Two in a row means the same on any line. If the input says what the lines through a square"
    " hold, one small network can score every square, with the same weights.",
)


class DQNExaminer(LearnerExaminer):
    parameters = ("start", "games", "seed")

    def __init__(self, trial: Trial, seed: int) -> None:
        super().__init__(trial, seed)
        self._endgame = cache(partial(self.train, ENDGAME))

    def chance(self, start: Any, games: int) -> int:
        return self.seed

    def train(self, start: Any, games: int) -> Trained:
        with one_thread(), torch.random.fork_rng(devices=[]):
            torch.manual_seed(self.seed)
            return super().train(start, games)

    def agent(self) -> None:
        self.learns_by_playing()
        self.require_played(self._endgame(GAMES), ENDGAME, GAMES)

    def exploring(self) -> None:
        tried = Counter[Board]()
        for (board, move), times in self._endgame(GAMES).steps.items():
            tried[board.play(move).canonical()[0]] += times
        if rare := [m for m in ENDGAME.moves if tried[ENDGAME.play(m).canonical()[0]] < OFTEN]:
            told = f"it opened with square {rare[0]} in under {OFTEN} of {GAMES:,} games"
            raise Mistake(f"{place(ENDGAME)}, {told}.", NEVER_EXPLORES)

    def _knows(self, number: int, bug: Bug) -> str:
        for games in (GAMES, SECOND_CHANCE):
            wins, blocks, _ = quizzes = on_what_it_met(self._endgame(games), ENDGAME)
            quiz, cause = quizzes[number], bug
            is_flawless = not any(each.wrong for each in quizzes)
            if is_flawless or (games == SECOND_CHANCE and quiz.share >= ENOUGH):
                return str(quiz)
            # Far below chance, it has learnt well, and learnt the opposite.
            if wins.share < OPPOSITE:
                quiz, cause = wins, PLAYS_TO_LOSE
            elif blocks.share < OPPOSITE and wins.share > 0.7:
                quiz, cause = blocks, HELPS_THE_OPPONENT
            elif wins.wrong:
                quiz, cause = wins, DOES_NOT_FIT
            elif not quiz.wrong:
                continue
            more = f"After {games:,} games it is {quiz} of this kind, all of which it met often."
            mistake = blunder(*quiz.wrong[0], cause, more)
        raise mistake

    def wins(self) -> str:
        return self._knows(0, DOES_NOT_FIT)

    def blocks(self) -> str:
        return self._knows(1, STALE_TARGETS)

    def forks(self) -> str:
        told = self._knows(2, WINS_DO_NOT_TRAVEL)
        self.require_forgets(ENDGAME)
        return told

    def _generalises(self, trained: Trained, wanted: float, bug: Bug) -> str:
        quiz = on_what_it_never_met(trained)
        told = f"right in {quiz.share:.1%} of {quiz.asked:,} new positions"
        if quiz.share < wanted:
            raise blunder(*quiz.wrong[-1], bug, f"It is {told}, and needs {percent(wanted)}.")
        return told

    @cached_property
    def _whole_game(self) -> Trained:
        return self.train(Board(), 500)

    def good(self) -> str:
        return self._generalises(self._whole_game, 0.88, MEMORISES)

    def better(self) -> str:
        return self._generalises(self._whole_game, 0.96, LEARNS_SQUARES)

    def quick(self) -> str:
        return self._generalises(self.train(Board(), 50), 0.9, LEARNS_SQUARES)

    stages = (
        Stage("Plays its games, and returns an agent", 10, agent),
        Stage("Explores", 10, exploring),
        Stage("Learns to take a win", 10, wins),
        Stage("Learns to block", 10, blocks),
        Stage("Learns to fork", 10, forks),
        Stage("After 500 games, is right in 88% of positions that it never met", 20, good),
        Stage("After 500 games, is right in 96% of them", 15, better),
        Stage("After 50 games, is right in 90% of them", 15, quick),
    )


EXAMINER = DQNExaminer
