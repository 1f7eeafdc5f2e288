"""Answers as learners write them: mostly the solution with a few words changed."""

import linecache
import math
from dataclasses import dataclass
from functools import cache
from importlib import import_module

import numpy
import torch

import tictactoe.game
import tictactoe.learning
import tictactoe.neural
import tictactoe.sampling
import tictactoe.search
from course.exercises import python_mistakes
from course.exercises.catalogue import exercise_named
from course.exercises.common.targets import target_bugs
from course.exercises.exercise import learners_name
from course.exercises.mistakes import Bug
from tictactoe import solve


def function(exercise, source):
    namespace = {
        "np": numpy,
        "torch": torch,
        "dataclass": dataclass,
        "solve": solve,
        **vars(tictactoe.neural),
        **vars(tictactoe.learning),
        **vars(math),
        **vars(tictactoe.sampling),
        "cache": cache,
        **vars(tictactoe.game),
        **vars(tictactoe.search),
    }
    name = f"<cell {hash(source)}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    exec(compile(source, name, "exec"), namespace)
    return namespace[learners_name(exercise_named(exercise).solution[-1].__name__)]


def edited(exercise, *changes):
    """`changes` are old and new texts in turn."""
    source = exercise_named(exercise).solution_source
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, (exercise, old)
        source = source.replace(old, new)
    return function(exercise, source)


def bugs_in(module):
    """The algorithm's bugs that a file of `course.exercises` holds, alone or in a tuple."""
    values = vars(import_module(f"course.exercises.{module}")).values()
    parts = [part for value in values for part in (value if type(value) is tuple else [value])]
    return [
        part for part in parts if isinstance(part, Bug) and part is not python_mistakes.RETURNS_NONE
    ]


SHARED_BUGS = [*bugs_in("common.bugs"), *bugs_in("common.playouts"), *target_bugs(1)]
