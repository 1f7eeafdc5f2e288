"""One output of a notebook, which can be written again as a check goes on."""

from typing import Any

from widgets.drawing.picture import BLANK_LINE


class Card:
    def __init__(self, may_change: bool = False) -> None:
        self.may_change, self._html = may_change, ""
        self._handle: Any = None

    def show(self, text: str, html: str) -> None:
        from IPython.display import display

        bundle = {"text/plain": text, "text/html": BLANK_LINE + html}
        if self._handle is None:
            self._handle = display(bundle, raw=True, display_id=self.may_change or None)
        elif html != self._html:
            self._handle.update(bundle, raw=True)
        self._html = html
