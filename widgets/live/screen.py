"""Everything that a live view shows at one moment."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from tictactoe.game import Board, NumberTree, State
from widgets.drawing.picture import Picture

# A control sends its name as the action, with its new value.
Control = dict[str, Any]


def button(name: str, label: str, enabled: bool = True, primary: bool = False) -> Control:
    return {"kind": "button", "name": name, "label": label, "off": not enabled, "primary": primary}


def menu(name: str, label: str, options: Iterable[str], value: str) -> Control:
    return {"kind": "menu", "name": name, "label": label, "options": [*options], "value": value}


def slider(name: str, label: str, options: Iterable[str], value: str) -> Control:
    """A menu in the shape of a slider."""
    return menu(name, label, options, value) | {"kind": "slider"}


def switch(name: str, label: str, value: bool) -> Control:
    return {"kind": "switch", "name": name, "label": label, "value": value}


def text_box(name: str, label: str, value: str, size: int = 14) -> Control:
    return {"kind": "text", "name": name, "label": label, "value": value, "size": size}


@dataclass(frozen=True)
class Caption:
    """One stop of a stepper. `order` finds the nearest stop again when the steps change."""

    order: float
    sentence: str
    detail: str = ""


@dataclass
class Screen:
    picture: Picture
    settings: list[Control] = field(default_factory=list)
    buttons: list[Control] = field(default_factory=list)
    # With steps, the picture's title waits for the last one and `heading` stands in.
    heading: str = ""
    # For a view whose steps are taken in Python: what has just happened.
    telling: Caption | None = None
    notes: list[str] = field(default_factory=list)
    problem: str = ""
    # Stepping happens in the browser, which shows and hides the parts marked by `svg.during`.
    steps: list[Caption] = field(default_factory=list)
    first_step: int = -1
    # The stepper goes back to `first_step` whenever this changes.
    story: str = ""
    # Sent back with each click on the picture, so that a click on an old picture can be ignored.
    stamp: str = ""
    # For a picture whose hotspots stay put, so that a quick second click need not wait.
    takes_every_press: bool = False
    busy: bool = False
    # A click on the picture counts even while it is busy, and replaces that work.
    stays_open: bool = False
    # The page answers each such screen, so that work which nobody can see may be stopped.
    needs_a_watcher: bool = False
    # The picture scrolls under its `svg.pinned` part, to keep it and the latest ring on the screen.
    follows: bool = False
    # Words beside the picture, rather than above it.
    beside: bool = False

    def as_json(self) -> dict[str, Any]:
        picture = self.picture
        shown = {"picture": picture.markup(live=True), "title": picture.title}
        return asdict(self) | shown | {"legend": picture.legend}


def position_box(state: State) -> list[Control]:
    """None for someone's own game, whose text we cannot read."""
    if not isinstance(state, Board | NumberTree):
        return []
    label, text = "Position" if isinstance(state, Board) else "Tree", str(state)
    return [text_box("position", label, text, min(46, len(text) + 3))]


def typed_position(text: str, like: State) -> State:
    if not isinstance(like, Board):
        return NumberTree.parse(text)
    try:
        return Board.parse(text, like.rules)
    except ValueError:
        # A box has no way to say that O started.
        with suppress(ValueError):
            return Board.parse(text, like.rules, "O")
        raise
