"""Slips in Python itself, which look the same in any exercise."""

import dis
import inspect
import re

from course.exercises.mistakes import Bug, Function

RETURNS_NONE = Bug(
    "returning None",
    "A function gives None where no `return` with an answer is reached, and a variable that"
    " starts as None keeps it until it is replaced.",
)
PRINTS = Bug("printing, not returning", "`print` only shows a value. `return` hands it back.")
LIST_FOR_ONE = Bug(
    "a list in place of one answer", "The first item is right, and the answer is that alone."
)
REMEMBERS = Bug(
    "the answer changes from call to call",
    "Asked the same thing twice, your function answered differently. A global variable keeps its"
    " value between calls.",
)
X_SIDE = Bug(
    "values from X's side",
    "Many textbooks score for X whoever is to move. Here a value belongs to the side that is"
    " about to move, so O's wins count +1 on O's turn. `state.outcome` is already that way round.",
)
O_SIDE = Bug(
    "values from O's side",
    "Here a value belongs to the side that is about to move, so X's wins count +1 on X's turn."
    " `state.outcome` is already that way round.",
)

# Patterns in an error as Python prints it, and what they point to. The first to match counts.
SYMPTOMS = {
    "^AttributeError: 'Node' object": Bug(
        "a node is not a state", "A node's position is `node.state`."
    ),
    "^AttributeError: 'Board' object": Bug(
        "a name that a board does not have",
        "A board has `to_move`, `moves`, `play(move)`, `outcome`, `winner`, `empties` and"
        " `rules.lines`. The mark on a square is `board[5]`.",
    ),
    "^KeyError: Board.parse": Bug(
        "a position that has no entry yet",
        "A dict raises KeyError for a key that it lacks. Its `get` method takes a default.",
    ),
    "there is no square 0": Bug(
        "counting squares from 0", "Squares are numbered from 1, row by row."
    ),
    "'float' object is not callable": Bug(
        "an argument is missing or out of order", "A number was called as if it were a function."
    ),
    "'int' has no len": Bug("`len` of a number", "A count, such as `board.empties`, has no `len`."),
    "Sample larger than population": Bug(
        "drawing without putting back", "`rng.sample` never repeats an item. `rng.choices` may."
    ),
    "can't convert type 'Tensor'|only for scalar outputs": Bug(
        "the loss is not one tensor number",
        "A tensor's own `.mean()` gives one number that keeps its gradient.",
    ),
    "Boolean value of Tensor": Bug(
        "`if` on a whole batch",
        "`if` takes one truth, but a batch has a flag for each step. `masked_fill` takes them all.",
    ),
    "does not require grad": Bug(
        "too much is inside `no_grad`",
        "Nothing that is worked out inside `no_grad` can be learnt from.",
    ),
    "NoneType": RETURNS_NONE,
    "^NameError|^UnboundLocalError": Bug(
        "a name that has no value yet",
        "A name may be misspelt, or the cell that sets or imports it may not have run.",
    ),
    "object is not callable": Bug(
        "brackets after something that is not a function",
        "`moves`, `outcome` and `to_move` take no brackets, and a square is `board[5]`.",
    ),
    "is already taken|: the game is over": Bug(
        "playing from the wrong position",
        "A move can be played only on the board that it was chosen for, and only while that game"
        " runs.",
    ),
}


def slip_behind(error: BaseException) -> Bug | None:
    printed = f"{type(error).__name__}: {error}"
    return next((bug for symptom, bug in SYMPTOMS.items() if re.search(symptom, printed)), None)


def ignored_argument(function: Function, given: int) -> Bug | None:
    if not inspect.isfunction(function := inspect.unwrap(function)):
        return None
    code = function.__code__
    reads = [step.argval for step in dis.get_instructions(code) if "LOAD_FAST" in step.opname]
    # From Python 3.13, one step may read two names.
    read = {name for names in reads for name in ([names] if isinstance(names, str) else names)}
    for name in code.co_varnames[: min(given, code.co_argcount)]:
        if name not in read and name not in code.co_cellvars:
            advice = f"The answer depends on `{name}`, but your function never reads it."
            return Bug(f"{name} is ignored", advice)
    return None
