"""Lesson 03: marking the cuts by hand."""

from course.exercises.evidence import written
from course.exercises.mistakes import Bug, Mistake
from course.exercises.trial import Trial
from tictactoe.checks import is_number
from tictactoe.game import NumberTree, positions
from tictactoe.search import trace
from tictactoe.search.alphabeta import alphabeta
from tictactoe.text import listed

TREE = NumberTree([[[5, 6], [7, 4]], [[3, 2], [9, 8]], [[10, 1], [11, 12]]])


def cuts() -> list[int]:
    """The leaves that alpha-beta never looks at."""
    return [4, 9, 8, 12]


TOO_EAGER = Bug(
    "cutting too soon",
    "A cut needs proof, from leaves already seen, that one player has a choice at least as good"
    " higher up.",
)
MISSED_CUT = Bug(
    "a missed cut",
    "After each leaf, the question is whether the player one level up would still let the game"
    " come here.",
)


def examine(trial: Trial) -> str:
    answer = trial()
    if not isinstance(answer, list | tuple | set) or not all(map(is_number, answer)):
        raise trial.mistake(f"returned {written(answer)}, not a list of numbers such as [5, 6]")
    nodes = trace(alphabeta, TREE).root.walk()
    seen = [int(str(node.state)) for node in nodes if node.kind == "finished"]
    parents = {
        int(str(leaf)): node.name
        for node in positions(TREE)
        for leaf in map(node.play, node.moves)
        if leaf.outcome is not None
    }
    if strangers := [number for number in answer if number not in parents]:
        raise Mistake(f"The tree has no leaf {listed(strangers, 'or')}.")
    for leaf, parent in parents.items():
        if leaf in answer and leaf in seen:
            message = f"Alpha-beta does look at {leaf}: nothing seen before it rules out {parent}."
            raise Mistake(message, TOO_EAGER)
        if leaf not in answer and leaf not in seen:
            message = f"All is right to the left of {parent}, but you skip too little from there."
            raise Mistake(message, MISSED_CUT)
    return "Those four leaves could hold any numbers at all, and A would still be worth 10."


SOLUTION = (cuts,)
HINTS = (
    "E is worth 6, so Min can hold B to 6 or less. Now F's first leaf is 7. Will Min go to F?",
    "B is worth 6, so Max is sure of 6 at A. G is worth 3. What is the most that C can be?",
    "There is one more cut, under D. It is of the same kind as the first.",
)
PUZZLE = TREE
BY_RESULTS = True
