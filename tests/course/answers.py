"""Answers as learners write them: mostly the solution with a few words changed."""

import math
from functools import cache

import tictactoe.game
import tictactoe.sampling
import tictactoe.search
from course.exercises.catalogue import EXERCISES


def function(exercise, source):
    namespace = {
        **vars(math),
        **vars(tictactoe.sampling),
        "cache": cache,
        **vars(tictactoe.game),
        **vars(tictactoe.search),
    }
    exec(source, namespace)
    return namespace[f"my_{EXERCISES[exercise].solution[-1].__name__}"]


def edited(exercise, *changes):
    """`changes` are old and new texts in turn."""
    source = EXERCISES[exercise].solution_source
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, (exercise, old)
        source = source.replace(old, new)
    return function(exercise, source)
