"""What of a teacher's file goes into a student's process: a case, and the names that it asks for.

A solution never does. In its place goes a function that only reports the call.
"""

import functools
import inspect
import io
from collections.abc import Collection
from types import ModuleType
from typing import Any

import cloudpickle

from course.classroom.grading.worker import stand_in
from course.exercises import solution_calls
from course.exercises.catalogue import TEACHERS
from course.exercises.checking import judge
from course.exercises.exercise import Exercise
from course.exercises.mistakes import Function


class Sender:
    def __init__(self, module: ModuleType | None) -> None:
        self.module = module
        self._solutions: dict[int, Function] = {}
        if module:
            cloudpickle.register_pickle_by_value(module)
            for exercise in TEACHERS.values():
                self._solutions |= {id(inspect.unwrap(f)): f for f in _solutions_of(exercise)}

    @property
    def withheld(self) -> set[str]:
        return set(map(solution_calls.path_of, self._solutions.values()))

    def packed(self, value: object) -> bytes:
        _Packer(packed := io.BytesIO(), self).dump(value)
        return packed.getvalue()

    def names_for(self, words: Collection[str]) -> bytes:
        """Of the teacher's file, the public names that are among a student's words."""
        names = vars(self.module) if self.module else {}
        return self.packed(
            {
                name: value
                for name, value in names.items()
                if (name in words and not name.startswith("_")) or self.is_solution(value)
            }
        )

    def is_solution(self, value: Any) -> bool:
        return inspect.isroutine(value) and id(inspect.unwrap(value)) in self._solutions


class _Packer(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO, sender: Sender) -> None:
        super().__init__(file)
        self._sender = sender

    def reducer_override(self, value: Any) -> Any:
        module = self._sender.module
        if self._sender.is_solution(value):
            return stand_in, (solution_calls.path_of(value),)
        if module and value is module:
            return __import__, (module.__name__,)
        if module and hasattr(type(value), "cache_info") and value.__module__ == module.__name__:
            # It would be sent by its name, and its cache may hold the solution's work.
            return functools.cache, (value.__wrapped__,)
        return super().reducer_override(value)


def _solutions_of(exercise: Exercise) -> list[Function]:
    """With any helper of its own that does the whole job."""
    solution = exercise.solution[-1]
    reached = [solution]
    for function in reached:
        named = solution_calls.named_by(function).values()
        reached += [f for f in named if f.__module__ == solution.__module__ and f not in reached]
    whole = [helper for helper in reached[1:] if judge(exercise, helper).status == "passed"]
    return [solution, *whole, *filter(None, [exercise.accepted])]
