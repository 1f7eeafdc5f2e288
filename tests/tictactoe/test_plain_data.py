import json
from collections import deque
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tictactoe import Board, Rules
from tictactoe.game import Nim, NumberTree
from tictactoe.processes.plain_data import Opaque, decode, encode


def sent(value, is_known=True):
    classes = {}
    data = json.loads(json.dumps(encode(value, classes)))
    return decode(data, classes if is_known else {})


atoms = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
keys = atoms | st.binary() | st.tuples(atoms, atoms) | st.frozensets(atoms)


@given(keys | st.lists(keys) | st.dictionaries(keys, st.lists(keys, max_size=2)))
def test_plain_values_arrive_whole(value):
    assert sent(value) == value and type(sent(value)) is type(value)


@pytest.mark.parametrize(
    "value",
    [
        Board(first="O"),
        Board.from_columns("4453"),
        Board(Rules(2, 2, ((1, 4),))).play(1),
        NumberTree([[1, 2.5], 3]),
        Nim((1, 2)),
        [Fraction(1, 3), Decimal("0.1"), 1j, range(2, 9, 3), deque([1]), {1, 2}],
    ],
    ids=repr,
)
def test_so_do_these(value):
    assert sent(value) == value


def test_arrays_and_their_items():
    assert sent(np.eye(2)).tolist() == [[1, 0], [0, 1]]
    assert (
        repr(sent([np.False_, np.int8(3), np.str_("X"), np.float32(0.5)])) == "[False, 3, 'X', 0.5]"
    )


def test_no_object_is_made_of_a_class_that_was_not_named():
    @dataclass
    class Own:
        size: int

    got = sent(Own(1), is_known=False)
    assert isinstance(got, Opaque) and repr(got).endswith("Own(size=1)") and got != sent(Own(1))
    assert isinstance(sent(len), Opaque)
