"""The one comparison of results, for our exercises and a teacher's."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest

from course.exercises import check, new_exercise
from course.exercises.catalogue import TEACHERS
from course.exercises.comparing import InAnyOrder, agrees


@dataclass
class Pair:
    name: str
    share: float


@pytest.mark.parametrize(
    ("got", "wanted"),
    [
        (np.str_("X"), "X"),
        (np.False_, False),
        (False, np.False_),
        (np.float32(0.1), 0.1),
        (np.eye(2), np.eye(2)),
        ([[1, 0], [0, 1]], np.eye(2)),
        (np.array([1, 2]), (1, 2)),
        (0.1 + 0.2, Fraction(3, 10)),
        (5_764_801.0000001, 5_764_801),
        (10**400, 10**400),
        (float("nan"), float("nan")),
        ({0.1 + 0.2}, {0.3}),
        (Pair("a", 0.1 + 0.2), Pair("a", 0.3)),
        ([(1, 0.1 + 0.2), (0, 2)], InAnyOrder([(0, 2), (1, 0.3)])),
        (np.array([2, 1]), InAnyOrder([1, 2])),
    ],
)
def test_these_agree(got, wanted):
    assert agrees(got, wanted)


@pytest.mark.parametrize(
    ("got", "wanted"),
    [
        (5_764_802, 5_764_801),
        (5_764_802.0, 5_764_801),
        (5_764_802, 5_764_801.0),
        (10**400 + 1, 10**400),
        (10**400, 0.5),
        (True, 1),
        (0, False),
        (np.ones(2), np.ones(3)),
        (np.ones((2, 1)), np.ones(2)),
        ([1, 1, 2], InAnyOrder([1, 2, 2])),
        ([1, 2, 3], InAnyOrder([1, 2])),
        (Pair("a", 0.31), Pair("a", 0.3)),
    ],
)
def test_these_do_not(got, wanted):
    assert not agrees(got, wanted)


@pytest.fixture(autouse=True)
def forget_exercises():
    yield
    TEACHERS.pop("halves", None)


def test_a_failure_never_shows_equal_numbers():
    @new_exercise(cases=[np.array([1.0, 2.0])], any_order=True)
    def halves(row):
        row /= 3
        return row

    assert check("halves", lambda row: row[::-1] * (1 / 3)).status == "passed"
    message = check("halves", lambda row: list(row / 3 + 1e-5)).message
    returned, wanted = message.split("returned ")[1].split(", but the answer is ")
    assert not wanted.startswith(returned) and "row=array([1., 2.])" in message


@pytest.mark.parametrize(
    ("result", "cause"), [(lambda n: 1 / n, "ZeroDivisionError"), (lambda n: object(), "returned")]
)
def test_an_exercise_tries_its_own_solution(result, cause):
    def halves(n):
        return result(n)

    with pytest.raises(ValueError, match=f"fails its own check.*{cause}"):
        new_exercise(cases=[1, 0])(halves)
    assert "halves" not in TEACHERS
