"""Lesson 06: backpropagation."""

from itertools import product
from random import Random

from course.exercises.common.trees import MIDDLE, line_picture, line_to
from course.exercises.comparing import agrees
from course.exercises.mistakes import Bug, Mistake
from course.exercises.trial import Trial
from tictactoe.sampling import Node
from tictactoe.sampling.mcts import backpropagate, expand

ROOT_MISSED = Bug(
    "the root not updated", "The root counts too, for its visits are in every child's UCB1."
)
NOT_FLIPPED = Bug(
    "crediting the wrong player",
    "`score` belongs to the first node. Each node above it is the other player's, and gets"
    " `1 - score` of the one below.",
)
NEGATED = Bug(
    "flipping with a minus sign", "Scores run from 0 to 1, so the other side's is `1 - score`."
)


def _backing_bug(gains: list[tuple[int, float]], score: float) -> Bug | None:
    """`gains` are (visits, total), from the leaf up."""
    visits, totals = ([gain[part] for gain in gains] for part in (0, 1))
    if visits == [1] * len(gains):
        flips = all(agrees(abs(total), score) for total in totals) and min(totals) < 0
        keeps_range = all(agrees(t, score) or agrees(t, 1 - score) for t in totals)
        return NEGATED if flips else NOT_FLIPPED if keeps_range else None
    return ROOT_MISSED if visits == [1] * (len(gains) - 1) + [0] else None


def _check(trial: Trial, depth: int, score: float) -> None:
    leaf = Node(MIDDLE)
    for visits in range(9, 9 - 2 * depth, -2):
        leaf.visits, leaf.total = visits, visits // 2 - 0.5
        leaf = expand(leaf, Random(0))
    leaf.visits, leaf.total = 2, 1.5
    line = line_to(leaf)[::-1]
    before = [(node.visits, node.total) for node in line]
    trial(leaf, score)
    gains = [(n.visits - v, n.total - t) for n, (v, t) in zip(line, before, strict=True)]
    wanted = [(1, 1 - score if up % 2 else score) for up in range(len(line))]
    if not agrees(gains, wanted):
        trial.explaining()
        told = {
            node: f"should add {right[1]:g}/1, added {got[1]:g}/{got[0]:g}"
            for node, got, right in zip(line, gains, wanted, strict=True)
        }
        message = f"A score of {score} at the last of these nodes changed their tallies wrongly."
        picture = line_picture(leaf, "From the root down, as total/visits.", told.__getitem__)
        raise Mistake(message, _backing_bug(gains, score), picture)


def examine(trial: Trial) -> str:
    for depth, score in product((2, 3, 1, 0), (1, 0, 0.5, 0.75)):
        _check(trial, depth, score)
    return "Every node up to the root gains a visit, and the score flips at each level."


SOLUTION = (backpropagate,)
HINTS = (
    "Loop `while node is not None`, and end each round with `node = node.parent`.",
    "In the loop, add 1 to `node.visits` and `score` to `node.total`. Then turn the score round"
    " for the other player.",
)
