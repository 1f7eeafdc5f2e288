"""A teacher's own exercise, from its solution, its cases and its hints."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from course.exercises.catalogue import NAMES, PROJECTS, TEACHERS
from course.exercises.checking import judge
from course.exercises.comparing import AnyOf, InAnyOrder, compare, outcome_of, plain
from course.exercises.evidence import copied
from course.exercises.exercise import Exercise
from course.exercises.mistakes import Bug, Function
from course.exercises.trial import Raised, Trial
from tictactoe.errors import explain
from tictactoe.text import counted


def new_exercise(
    cases: Iterable[object],
    hints: Iterable[str] = (),
    *,
    bugs: Mapping[str, Function] | None = None,
    any_order: bool = False,
    accepted: Function | None = None,
) -> Callable[[Function], Function]:
    """Above a function NAME, this makes it the solution for `check("NAME", my_NAME)`.

    A case is the one argument of a call, or a tuple of them all. Put the smallest first.
    `bugs` has a wrong version under each piece of advice: an answer that behaves like it gets that.
    With `any_order`, a list may come in any order. `accepted`, given a case, lists every right
    result, where there are several.
    """
    if callable(cases) or not (listed_cases := list(cases)):
        raise ValueError("an exercise needs its cases, as in @new_exercise(cases=[...])")

    def loosely(result: Any) -> Any:
        is_a_list = isinstance(plain(result), list | tuple | set | frozenset)
        return InAnyOrder(list(plain(result))) if any_order and is_a_list else result

    def version(wrong: Function) -> Function:
        return lambda *case: loosely(wrong(*copied(case)))

    known = tuple(
        Bug(name.strip(" ."), advice.strip(), version(wrong))
        for words, wrong in (bugs or {}).items()
        for name, _, advice in [words.partition(". ")]
    )

    def register(solution: Function) -> Function:
        if (name := solution.__name__) in (*NAMES, *PROJECTS):
            raise ValueError(f"the course has an exercise {name!r} already: rename the function")
        if name.startswith("my_"):
            raise ValueError(f"call the solution {name[3:]}: {name} is for a student's answer")
        takes_one = len(inspect.signature(solution).parameters) == 1
        calls = [c if type(c) is tuple and not takes_one else (c,) for c in listed_cases]
        # By the identity of the arguments, which `calls` keeps alive and which may be unhashable.
        results: dict[tuple[int, ...], object] = {}

        def wanted(*case: object) -> object:
            if (key := tuple(map(id, case))) not in results:
                result = outcome_of(accepted or solution, copied(case))
                if isinstance(result, Raised):
                    raise ValueError(f"the exercise's own solution raised {explain(result.error)}")
                results[key] = AnyOf([*map(loosely, result)]) if accepted else loosely(result)
            return results[key]

        def examine(trial: Trial) -> str:
            compare(trial, calls, wanted, known)
            return f"It is right in {counted(len(calls), 'case')}."

        steps = (hints,) if isinstance(hints, str) else tuple(hints)
        exercise = Exercise(
            name, examine, (solution,), steps, by_results=True, is_public=False, accepted=accepted
        )
        if (verdict := judge(exercise, solution)).status != "passed":
            raise ValueError(f"the solution of {name} fails its own check: {verdict.message}")
        TEACHERS[name] = exercise
        return solution

    return register
