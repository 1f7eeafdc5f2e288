"""Bugs that several exercises name. Each exercise adds its own wrong versions."""

from course.exercises.mistakes import Bug

WRONG_WINDOW = Bug(
    "window not negated or not swapped",
    "For the opponent every number has the other sign, and your floor is their ceiling.",
)
BROADCAST = Bug(
    "a (B,1) against (B) broadcast",
    "A column of B numbers combined with a row of B numbers silently makes B × B of them. A"
    " tensor's `.shape` tells which it is.",
)
NO_MINUS = Bug(
    "a missing minus sign",
    "The next state's value belongs to the opponent, who moves there. Yours is minus that.",
)
UNSEEN = Bug(
    "unseen moves not counted as 0",
    "A row lists only the moves tried so far. Every other legal move is worth 0.",
)
IGNORES_RNG = Bug(
    "chance from somewhere else",
    "A seed repeats a run only if all its chance comes from the `rng` that was passed in.",
)
OUTCOME_SIGN = Bug(
    "an outcome has the wrong sign",
    "`state.outcome` is the result for the player to move, but both functions report Max's."
    " On Min's turn those two are opposite, and on Max's they are the same.",
)
MOVES_TWICE = Bug(
    "the same player moves twice", "After Min's move it is Max's turn, and after Max's it is Min's."
)
PAST_THE_END = Bug(
    "bootstrapping past the end",
    "There is no future after the last move. Then the target is the reward alone.",
)
ADDS_THEIRS = Bug(
    "adding the opponent's value",
    "`step.after` is the opponent's turn, so its best Q is what they gain and you lose.",
)
EXPANDS_THE_END = Bug(
    "finished games skipped or expanded",
    "A finished game has no untried moves and no children, so there is nowhere to go from it.",
)
BLOCKS_FIRST = Bug(
    "blocking before winning", "If you can win now, the opponent's threat no longer matters."
)
ONE_MARK = Bug(
    "always playing for one mark",
    "The player is `board.to_move`, which may be X or O. The opponent is the other one.",
)
UNMAPPED_MOVE = Bug(
    "symmetric board with an unmapped move", "When the board turns, the move turns with it."
)
NOT_TURNED = Bug("the board is not turned", "The answer holds the turned board.")
NEVER_PLAYED = Bug(
    "the move is never played", "A move's rollouts start from the position after it."
)
