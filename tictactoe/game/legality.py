"""Whether a grid of marks can arise in play, and whose turn it then is."""

from tictactoe.game.rules import Rules

# A tall Connect Four position can have too many histories to try. It is then believed.
MOST_HISTORIES = 100_000


def mover_of(cells: str, rules: Rules, claimed: str | None) -> str:
    """The side to move in `cells`, or a ValueError if no game leads there."""
    xs, os = cells.count("X"), cells.count("O")
    if abs(xs - os) > 1:
        raise _impossible(f"X has {xs} marks and O has {os}, but the players take turns")
    mover = "O" if xs > os else "X" if os > xs else claimed or "X"
    if claimed not in (None, mover):
        raise _impossible(f"X has {xs} marks and O has {os}, so {mover} moves, not {claimed}")
    last = "O" if mover == "X" else "X"

    filled = {
        mark: [line for line in rules.lines if all(cells[s - 1] == mark for s in line)]
        for mark in "XO"
    }
    if filled["X"] and filled["O"]:
        raise _impossible("both X and O have a winning line")
    if filled[mover]:
        advice = f" (if {last} started, pass to_move={last!r})" if xs == os else ""
        raise _impossible(f"{last} has moved after {mover} won{advice}")
    last_moves = set(rules.squares).intersection(*filled[last])
    if not last_moves:
        raise _impossible(f"{last} has winning lines that no single move could have finished")
    if rules.gravity:
        _check_stacking(cells, rules, last, last_moves)
    return mover


def _check_stacking(cells: str, rules: Rules, last: str, last_moves: set[int]) -> None:
    width = rules.columns
    for square in range(1, rules.size - width + 1):
        if cells[square - 1] != "." and cells[square + width - 1] == ".":
            raise _impossible(f"the mark on square {square} floats above an empty square")

    # Take the marks back, top first and in turn. A history is the set of squares left, as bits.
    full = sum(1 << square for square in rules.squares if cells[square - 1] != ".")
    stack, seen = [(full, last)], {full}
    while stack:
        left, mark = stack.pop()
        if not left or len(seen) > MOST_HISTORIES:
            return
        for column in range(1, width + 1):
            top = next((s for s in range(column, rules.size + 1, width) if left >> s & 1), None)
            if top is None or cells[top - 1] != mark or (left == full and top not in last_moves):
                continue
            if (before := left ^ 1 << top) not in seen:
                seen.add(before)
                stack.append((before, "O" if mark == "X" else "X"))
    raise _impossible("no order of alternating moves stacks the marks like this")


def _impossible(reason: str) -> ValueError:
    return ValueError(f"this position cannot arise: {reason}")
