"""What it says about a mistake that some kind of edit mends it. No nudge gives the answer."""

from course.exercises.mistakes import Bug

SIGN = "Think about the sign here. Whose value is it, and which way should it count?"
TEST = "Try this test by hand on the case above. Is it true just when you mean it to be?"
PICK = "This picks one out of several. Is it the one that you mean?"
FORMULA = "Work this out by hand, in the order that Python does, and hold it against the lesson."
VARIABLE = "Say what each name here holds at this moment. Is each the one that you mean?"
NUMBER = "Check each constant on this line. Would it be right in the simplest case of all?"
CALL = "What exactly does this give, and is that what is needed here?"
PLACE = "When does this run, and how often? Check its indentation, and the lines around it."
EXTRA = "What would go wrong without this?"
MISSING = "Something is missing around here. Go through the case above by hand."
OTHER = "Work out by hand what this gives in the case above, and what it should give."

MISSING_DRAWS = Bug(
    "`if state.outcome:` misses draws",
    "A draw's outcome is 0, which `if` treats as false, just like None. Test `is not None`.",
)
NO_WINNER = Bug(
    "a draw is taken for an unfinished game",
    "A draw has no `winner`, and is over all the same. Ask whether `outcome` is None.",
)
FALSY = Bug(
    "0 is taken for None",
    "`if` treats 0, a draw's value, as false, and an empty list too. Compare with `is None`.",
)
PLAYING_ON = Bug(
    "playing on after a win",
    "A game also ends when someone wins, with squares still empty. Test `state.outcome`.",
)
STARTS_AT_ZERO = Bug(
    "best value started at 0",
    "If every move loses, none beats 0. Start from a value worse than any real one, such as"
    " `-inf` (or `inf` for Min).",
)
STARTS_TOO_WELL = Bug(
    "the best so far starts too well",
    "Some real value fails to beat the one that you start from. Start from a value worse than any"
    " real one, such as `-inf` (or `inf` for Min).",
)
RETURNS_IN_LOOP = Bug(
    "returning inside the loop", "The loop never gets past its first round. Return after it."
)
OVERWRITES = Bug(
    "a running total is overwritten",
    "Each round throws away what the rounds before it found. Add to the total, with `+=`.",
)
ONLY_ONCE = Bug(
    "one step where many are needed",
    "An `if` runs its block once at most. To go on until its test fails, it takes `while`.",
)
SHARED_DEFAULT = Bug(
    "a default that is shared between calls",
    "A list or a dict in the `def` line is made once, and keeps what every earlier call put in"
    " it. Make it inside the function.",
)
NOT_CALLED = Bug("a method is never called", "Without brackets after it, it does nothing.")
RESULT_DROPPED = Bug(
    "a result is thrown away", "What that call returns is needed, and is not kept."
)
CHANGED_IN_LOOP = Bug(
    "a variable is changed inside the loop",
    "The next round then starts from the changed value. Give the new value a name of its own.",
)
FIRST_VALUE_LOST = Bug(
    "the loop changes a variable that is needed after it",
    "What follows the loop needs the value from before it. Let the loop work on a copy.",
)
NOT_RESET = Bug(
    "a variable runs on from round to round",
    "It is set once, before the loop, but each round needs a fresh start.",
)
NOT_UPDATED = Bug(
    "the best so far is never updated",
    "When you find something better, note its value too, or all that follows is held against the"
    " value that you began with.",
)
