"""Sliders for any function that returns a picture."""

import inspect
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from tictactoe.checks import is_number
from tictactoe.text import name_of, plain, quote
from widgets.display import picture_of
from widgets.drawing.picture import Picture, waiting
from widgets.live.screen import Screen, menu, slider
from widgets.live.view import LiveView

# Keeps an argument's name apart from the view's own actions.
PREFIX = "set_"


class Explorer(LiveView):
    _given = ("_draw", "_choices")

    def __init__(self, draw: Callable[..., object], choices: dict[str, list[Any]]) -> None:
        self._draw = draw
        self._choices = {name: _labelled(values) for name, values in choices.items()}
        parameters = inspect.signature(draw).parameters
        self._chosen = {}
        for name, options in self._choices.items():
            default = _label(parameters[name].default) if name in parameters else None
            self._chosen[name] = default if default in options else next(iter(options))
        self._picture, self._drawn_for = self._drawn(self._chosen), dict(self._chosen)
        super().__init__()

    def _drawn(self, chosen: dict[str, str]) -> Picture:
        result = self._draw(**{name: self._choices[name][label] for name, label in chosen.items()})
        if (picture := picture_of(result)) is None:
            raise ValueError(f"the function must return something to draw, not {quote(result)}")
        return picture

    def _act(self, action: str, value: Any) -> None:
        if action.startswith(PREFIX):
            self._chosen[action.removeprefix(PREFIX)] = value
            self._on_renewed()

    def _on_renewed(self) -> None:
        chosen = dict(self._chosen)

        def keep(picture: Picture) -> None:
            self._picture, self._drawn_for = picture, chosen

        self._in_background(partial(self._drawn, chosen), keep)

    def _on_failure(self) -> None:
        self._chosen = dict(self._drawn_for)

    def _screen(self) -> Screen:
        settings = []
        for name, options in self._choices.items():
            control = slider if all(map(is_number, options.values())) else menu
            label = name.replace("_", " ").capitalize() if len(name) > 1 else name
            settings.append(control(PREFIX + name, label, options, self._chosen[name]))
        return Screen(self._picture, settings)


def _label(value: object) -> str:
    if is_number(value):
        return plain(value, 6)
    return name_of(value) if callable(value) else str(value)


def _labelled(values: list[Any]) -> dict[str, Any]:
    labelled: dict[str, Any] = {}
    for value in values:
        label = _label(value)
        while label in labelled:
            label += "′"
        labelled[label] = value
    return labelled


def explore(draw: Callable[..., object], /, **choices: Iterable[Any]) -> Explorer | Picture:
    """Show `draw(...)`, with a control for each keyword, as in `explore(f, depth=range(1, 7))`.

    Numbers get a slider, and other values a menu. Each starts at the function's default.
    """
    listed = {name: list(v) if isinstance(v, Iterable) else [] for name, v in choices.items()}
    for name, values in listed.items():
        if not values:
            raise ValueError(f"{name} needs a list of values, not {quote(choices[name])}")
    try:
        return Explorer(draw, listed)
    except NotImplementedError as error:
        return waiting(error)
