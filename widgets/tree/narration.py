"""A search told one step at a time. Every number is read from its trace."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import count
from math import inf

from tictactoe.game import Board, NumberTree
from tictactoe.search.comparing import Departure
from tictactoe.search.outline import SearchOutline, Shown, size_text
from tictactoe.search.tracing import Node
from tictactoe.words import counted
from widgets.live.screen import Step


@dataclass
class Moments:
    """The steps at which things happen to one node."""

    reached: int = 0
    settled: int = 0
    # (step, best value so far), while the node is still being searched.
    so_far: list[tuple[int, float]] = field(default_factory=list)
    focused: list[int] = field(default_factory=list)


def move_text(node: Node) -> str:
    if isinstance(node.state, NumberTree):
        return node.state.name or f"the leaf {str(node.state).replace('-', '−')}"
    return f"square {node.move}" if isinstance(node.state, Board) else f"move {node.move}"


def place_text(shown: Shown) -> str:
    if isinstance(shown.node.state, NumberTree):
        return f"at {move_text(shown.node)}"
    return f"after {move_text(shown.node)}" if shown.path else "at the top"


class Narration:
    def __init__(self, outline: SearchOutline, root: Shown) -> None:
        self.outline = outline
        self.steps: list[Step] = []
        self.moments = {shown: Moments() for shown in root.walk()}
        # When the whole search entered and left each node, whatever is folded.
        self._times: dict[Node, tuple[int, int]] = {}
        self._time(root.node, count())
        self._tell(root, [])
        self._say(root, 1e12, self._conclusion(root))

    def _time(self, node: Node, clock: count[int]) -> None:
        entered = next(clock)
        for child in node.tried:
            self._time(child, clock)
        self._times[node] = entered, next(clock)

    def _say(self, shown: Shown, order: float, sentence: str, detail: str = "") -> int:
        self.moments[shown].focused.append(len(self.steps))
        self.steps.append(Step(order, sentence, detail))
        return len(self.steps) - 1

    def _tell(self, shown: Shown, above: list[Shown]) -> None:
        moments, (entered, _) = self.moments[shown], self._times[shown.node]
        opening = f"{above[-1].mover} tries {move_text(shown.node)}" if above else "We start here"
        if not shown.children:
            sentence = f"{opening}{self._at_once(shown)}"
            moments.reached = moments.settled = self._say(shown, entered, sentence)
            return
        wish = f"{shown.mover} moves, and wants the {'highest' if shown.maximises else 'lowest'}"
        moments.reached = self._say(
            shown, entered, f"{opening}. {wish} value.", _window_detail(shown, shown.window)
        )

        tried = [child for child in shown.children if not child.pruned]
        best: float | None = None
        for child, following in zip(tried, [*tried[1:], None], strict=True):
            self._tell(child, [*above, shown])
            best, sentence = _compared(shown, child, best)
            window = following.window if following else None
            sentence += _narrowing(shown, child.window, window)
            if following is None and len(tried) == len(shown.children):
                sentence += f" That was the last move, {_settling(shown, best)}"
            order = self._times[child.node][1] + 0.3
            moments.settled = self._say(shown, order, sentence, _window_detail(shown, window))
            if best is not None:
                moments.so_far.append((moments.settled, best))

        if pruned := [child for child in shown.children if child.pruned]:
            order = self._times[tried[-1].node][1] + 0.6
            moments.settled = self._say(shown, order, *_cut(shown, above, best, len(pruned)))
            for child in pruned:
                self.moments[child].reached = self.moments[child].settled = moments.settled

    def _at_once(self, shown: Shown) -> str:
        node, value = shown.node, shown.value_text
        if node.kind == "searched":
            return f". Searching the {shown.hidden} folded away below it gives {value}."
        if node.kind == "remembered":
            return (
                f". This position has been searched before, and its value is remembered: {value}."
            )
        if node.kind == "horizon":
            return f". The search looks no further, and guesses {value}."
        if isinstance(node.state, Board):
            result = f"{node.state.winner} has won" if node.state.winner else "it is a draw"
            return f". The game is over and {result}, so its value is {value}."
        return f". The game ends there, with the value {value}."

    def _conclusion(self, root: Shown) -> str:
        line = self.outline.best_line
        sentence = f"The search is over, and the value is {root.value_text}."
        if len(line) < 2:
            return sentence
        return f"{sentence} It comes from {move_text(line[1])}, along the bold line."


def _compared(shown: Shown, child: Shown, best: float | None) -> tuple[float | None, str]:
    start, value = f"Back {place_text(shown)}:", child.value
    if value is None:
        return best, f"{start} that move returned no number."
    if best is None:
        return value, f"{start} {child.value_text} is {shown.mover}'s best so far."
    if value > best if shown.maximises else value < best:
        return (
            value,
            f"{start} {child.value_text} is better for {shown.mover} than {shown.number(best)}.",
        )
    return best, f"{start} {child.value_text} does not beat {shown.mover}'s {shown.number(best)}."


def _settling(shown: Shown, best: float | None) -> str:
    if best != shown.value:
        return f"yet the function returns {shown.value_text}, not {shown.number(best)}."
    return f"so the value here is {shown.value_text}."


def _narrowing(
    shown: Shown, before: tuple[float, float] | None, now: tuple[float, float] | None
) -> str:
    if before and now and now[0] > before[0]:
        return f" So α rises to {shown.number(now[0])}."
    if before and now and now[1] < before[1]:
        return f" So β falls to {shown.number(now[1])}."
    return ""


def _window_detail(shown: Shown, window: tuple[float, float] | None) -> str:
    if window is None:
        return ""
    high, low = ("X", "O") if shown.mover in "XO" else ("Max", "Min")
    alpha, beta = window
    floor = "nothing yet" if alpha == -inf else f"at least {shown.number(alpha)}"
    ceiling = "has set no limit yet" if beta == inf else f"can hold {high} to {shown.number(beta)}"
    return (
        f"Now α = {shown.number(alpha)}: {high} is sure of {floor}."
        f"  β = {shown.number(beta)}: {low} {ceiling}."
    )


def _cut(shown: Shown, above: list[Shown], best: float | None, skipped: int) -> tuple[str, str]:
    rest = "the last move is" if skipped == 1 else f"the other {skipped} moves are"
    if shown.window is None or best is None:
        return f"Cut: the function stops here, so {rest} never tried.", ""
    side = 1 if shown.maximises else 0
    limit = shown.window[side]
    if best < limit if shown.maximises else best > limit:
        return f"Cut: {rest} never tried, although α and β do not rule that out.", ""
    # The nearest node above that did not inherit this limit is the one that set it.
    owners = [node for node in above if node.window and node.window[side] != limit]
    where = place_text(owners[-1]) if owners else "elsewhere"
    other = above[-1].mover if above else "the opponent"
    sentence = (
        f"Cut! {shown.mover} can get {shown.number(best)} or {'more' if side else 'less'} here,"
        f" but {other} is already sure of {shown.number(limit)} {where}."
        f" {other} gains nothing by coming here, so {rest} never tried."
    )
    test = "≥ β" if side else "≤ α"
    return sentence, f"The test: best so far = {shown.number(best)} {test} = {shown.number(limit)}."


def finding(outline: SearchOutline, root: Shown) -> str:
    """The picture's title."""
    state, visited = root.node.state, outline.trace.visited
    total = size_text(state, outline.depth)
    share = f"all {total} nodes" if total == f"{visited:,}" else f"{visited:,} of {total} nodes"
    title = f"{outline.name} visits {share if visited > 1 else counted(1, 'node')}."
    line, value = outline.best_line, root.node.value
    if len(line) < 2 or value is None:
        return f"{title} The value is {root.value_text}."
    if not isinstance(state, Board) or outline.depth < state.empties:
        return f"{title} {root.mover} picks {move_text(line[1])}, for a value of {root.value_text}."
    result = "and wins" if value > 0 else "but loses" if value < 0 else "and draws"
    return f"{title} {root.mover} plays {move_text(line[1])} {result}."


def departure_text(departure: Departure, shown: Shown, reference: str) -> str:
    expected = departure.expected
    if departure.kind == "window":
        wanted = shown.window_text(shown.window_for_x(expected.window))
        difference = (
            f"has the window {shown.window_text(shown.window)}, where {reference} has {wanted}"
        )
    elif departure.kind == "value":
        wanted = shown.number(shown.for_x(expected.value))
        difference = f"gets the value {shown.number(shown.value)}, where {reference} finds {wanted}"
    elif departure.kind == "pruned":
        difference = f"is skipped, but {reference} searches it"
    else:
        difference = f"is searched, but {reference} prunes it"
    return f"First difference: the node marked ! {difference}."
