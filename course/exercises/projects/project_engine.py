"""The stages of the Connect Four engine project."""

import tomllib
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from course.exercises.evidence import picture_of_case
from course.exercises.mistakes import Bug, Mistake
from course.exercises.projects.blunders import place, wrong_move
from course.exercises.projects.stages import Examiner, Overspent, Stage
from tictactoe.agents.base import Player
from tictactoe.agents.specs import make_agent
from tictactoe.game import Board
from tictactoe.judging.games import Game, play_game
from tictactoe.text import counted, percent

POSITIONS: dict[str, dict[str, list[int]]] = tomllib.loads(
    Path(__file__).with_name("connect_four.toml").read_text(encoding="utf-8")
)
DEFAULT_BUDGET = 20_000
# Enough for four plies, even with no pruning.
FOUR_PLIES = 3000
DEEP_BUDGET = 4000
GAME_BUDGET = 500
ONE_SQUARE_LEFT = "11111122222233333354444445555566666677777"
ALL_MOVES_LOSE = "44335"

OVER_BUDGET = Bug(
    "some calls of `play` are not counted against the budget",
    "Count every call of `play`, those for ordering moves too, and start the count afresh for each"
    " move. When none is left, give up the depth under way, and answer from the last whole one.",
)
OWN_BOARD = Bug(
    "it does not search with the board that it is given",
    "The budget counts calls of `board.play`, so new positions must come from there. You may read"
    " a board in any way that you like.",
)
ONE_SIDED = Bug(
    "some value is for one colour where it should be the mover's, or the other way round",
    "Check the scores of finished games and of the heuristic: both must be for the same player as"
    " the search expects.",
)
BLIND_TO_THE_END = Bug(
    "it overlooks the end of the game",
    "`outcome` is for the player who would move next, so a win shows as −1. Test for it before the"
    " depth limit, change its sign on the way up, and make it outweigh any guess. If all that is"
    " right, see that the answer does not come from a depth that the budget cut short.",
)
SHORT_SIGHTED = Bug(
    "the search is too shallow, or loses what it found",
    f"{FOUR_PLIES:,} nodes are enough for four plies. If it gets that deep, then suspect the window"
    " (it is passed on as −β, −α), a bound that is stored or compared as if it were a value, or an"
    " answer taken from a depth that the budget cut short.",
)
BACKWARDS_GUESS = Bug(
    "the heuristic points the wrong way, or nowhere",
    "The heuristic must be high when the position is good for the player to move in it.",
)
NEEDS_A_TABLE = Bug(
    "too many nodes go to what is already known",
    "A table saves many, if it says whether each value is exact or a bound. So does trying the best"
    " move of the last depth first.",
)
NEEDS_FORCED_MOVES = Bug(
    "it stops in the middle of a forcing line",
    "Threats can be read from the board with no call of `play`. Take a win at once, answer a threat"
    " with the block alone, skip a square below one that wins for the opponent, and let a forced"
    " move cost no depth.",
)
OUTPLAYED = Bug(
    "the heuristic is too weak for so few nodes",
    "An empty square that would make four is worth much, and more so on the right row. Step through"
    " a loss to find where it went wrong.",
)


class EngineExaminer(Examiner):
    name = "project_engine"
    parameters = ("board", "budget")
    call_seconds = 40

    def move(self, board: Board, budget: int | None = None) -> int:
        """With no budget it is called as the arena calls it."""
        most, arguments = budget or DEFAULT_BUDGET, (board, budget) if budget else (board,)
        where = f"{place(board)}, and {f'a budget of {most:,}' if budget else 'no budget given'},"
        try:
            with self.watch.counting(2 * most):
                answer = self.attempt_with(self.function, *arguments, who=f"{where} it")
        except Overspent:
            answer = None
        except Mistake as mistake:
            mistake.picture = picture_of_case((board,))
            raise
        if (plays := self.watch.plays) > most:
            told = f"{plays:,} times" if plays <= 2 * most else f"over {2 * most:,} times"
            words = f"{where} it called `play` {told}."
            raise Mistake(words, OVER_BUDGET, picture_of_case((board,)))
        return int(self.legal(answer, board, "it"))

    def budget(self) -> None:
        for columns, budget in (("", 100), ("4", 500), ("444444", 50), ("4453", None)):
            self.move(Board.from_columns(columns), budget)
        if not self.watch.plays:
            raise Mistake("In a quiet opening it never called `play`.", OWN_BOARD)
        for columns in (ONE_SQUARE_LEFT, ALL_MOVES_LOSE):
            self.move(Board.from_columns(columns), 500)

    def _solves(self, tables: list[str], budget: int, bug: Bug, spare: int = 0) -> str:
        cases = [item for table in tables for item in POSITIONS[table].items()]
        missed = []
        for columns, right_columns in cases:
            board = Board.from_columns(columns)
            right = [move for move in board.moves if (move - 1) % 7 + 1 in right_columns]
            if (move := self.move(board, budget)) not in right:
                missed.append((board, move, right))
        told = f"right in {len(cases) - len(missed)} of {len(cases)} positions"
        if len(missed) <= spare:
            return told
        board, move, right = missed[0]
        its_colour = [columns for columns, _ in cases if "XO"[len(columns) % 2] == board.to_move]
        is_one_sided = [Board.from_columns(c) for c in its_colour] == [b for b, *_ in missed]
        more = f"With {budget:,} nodes it is {told}, and needs {len(cases) - spare}."
        if is_one_sided:
            more += f" It is wrong in all those where it plays {board.to_move}, and in no other."
        sequel = play_game("alphabeta:6", "alphabeta:6", board.play(move), seed=0)
        game = Game(board, (move, *sequel.moves))
        raise wrong_move(board, move, right, ONE_SIDED if is_one_sided else bug, more, game)

    def at_once(self) -> str:
        return self._solves(["wins", "blocks"], GAME_BUDGET, BLIND_TO_THE_END)

    def four_plies(self) -> str:
        return self._solves(["traps", "escapes"], FOUR_PLIES, SHORT_SIGHTED)

    def guessing(self) -> None:
        judge = make_agent("alphabeta:2")
        ranks: dict[str, list[tuple[float, Board, int, Any]]] = {"X": [], "O": []}
        for board in map(Board.from_columns, POSITIONS["quiet"]):
            scores = judge.scores(board)
            move = self.move(board, GAME_BUDGET)
            worse = sum(value < scores.values[move] for value in scores.values.values())
            ranks[board.to_move].append((worse / (len(board.moves) - 1), board, move, scores.best))
        means = {mark: fmean(rank for rank, *_ in ranks[mark]) for mark in ranks}
        if poor := [mark for mark in means if means[mark] < 0.6]:
            _, board, move, best = min(ranks[poor[0]], key=lambda case: case[0])
            bug = ONE_SIDED if len(poor) == 1 else BACKWARDS_GUESS
            more = (
                f"That is only the guess of alphabeta:2. By that guess, its moves as {poor[0]} beat"
                f" {percent(means[poor[0]])} of the other moves on average, and need to beat 60%."
            )
            raise wrong_move(board, move, best, bug, more, Game(board, (move,)))

    def _scores_against(self, spec: str, games: int, wanted: float) -> str:
        points, losses = 0.0, []
        for number in range(games):
            rng, start = self.rng("opening", number // 2), Board.from_columns("")
            opening = Game(start, (first := rng.choice(start.moves),))
            opening = Game(start, (first, rng.choice(opening.end.moves)))
            rung = make_agent(spec, rng.getrandbits(32))
            seats: list[Player] = [partial(self.move, budget=GAME_BUDGET), rung]
            game = play_game(seats[number % 2], seats[1 - number % 2], opening.end)
            points += 0.5 if not game.end.winner else game.end.winner == "XO"[number % 2]
            if game.end.winner == "OX"[number % 2]:
                losses.append(Game(start, opening.moves + game.moves))
        told = f"{percent(round(points / games, 2))} against {spec}"
        if points < wanted * games:
            loss = min(losses, key=lambda game: len(game.moves), default=None)
            words = (
                f"With {GAME_BUDGET} nodes a move it scored {told} in {counted(games, 'game')},"
                f" and needs {percent(wanted)}."
            )
            as_whom = f" It is {loss.end.to_move} in the game below." if loss else ""
            raise Mistake(words + as_whom, OUTPLAYED, game=loss)
        return told

    def lower_rungs(self) -> str:
        return ", ".join(self._scores_against(spec, 4, 0.5) for spec in ("random", "rules"))

    def endgames(self) -> str:
        return self._solves(["endgames"], DEEP_BUDGET, NEEDS_A_TABLE, spare=2)

    def deep_wins(self) -> str:
        return self._solves(["deep"], DEEP_BUDGET, NEEDS_FORCED_MOVES, spare=2)

    def top_rung(self) -> str:
        return self._scores_against("alphabeta:4", 24, 0.5)

    stages = (
        Stage("Plays legal moves within its budget", 10, budget),
        Stage("Takes a win, and blocks one", 10, at_once),
        Stage("Sees four plies ahead", 10, four_plies),
        Stage("Guesses well where it cannot see", 10, guessing),
        Stage("Scores at least half against random and rules", 10, lower_rungs),
        Stage("Solves endgames", 20, endgames),
        Stage("Finds deep wins", 20, deep_wins),
        # A plain engine holds it by luck, in about four checks of ten.
        Stage("Holds alphabeta:4 with 500 nodes a move", 10, top_rung, opens_at=70),
    )
