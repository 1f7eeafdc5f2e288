"""The dashboard's settings: what is typed, what is accepted, and which preset that is."""

from dataclasses import fields
from typing import Any

from tictactoe.checks import typed_number, whole_number
from tictactoe.learning.settings import Settings
from widgets.live.screen import Control, menu, switch, text_box

AS_GIVEN, EDITED = "as given", "edited"


class Form:
    def __init__(self, settings: Settings, seed: int, fixed: dict[str, Any]) -> None:
        """No preset changes the `fixed` settings, which the reader's own functions rely on."""
        self.settings, self.seed = settings.changed(**fixed), seed
        self.names = [name for name in settings.CONTROLS if name not in fixed]
        presets = (name for name in settings.PRESETS if name != "connect4")
        self._presets = {name: settings.preset(name, **fixed) for name in presets}
        if self.settings not in self._presets.values():
            self._presets[AS_GIVEN] = self.settings
        # Each stays on show, with the reason, until it is put right. Until then nothing starts.
        self.rejected: dict[str, tuple[str, ValueError]] = {}

    def enter(self, name: str, value: Any) -> None:
        self.rejected.pop(name, None)
        try:
            if name == "preset":
                self.settings, self.rejected = self._presets.get(value, self.settings), {}
            elif name == "seed":
                self.seed = whole_number("seed", typed_number(int, "seed", value), 0, 2**63)
            else:
                kind = type(getattr(self.settings, name))
                typed = typed_number(kind, name, value) if kind in (int, float) else value
                self.settings = self.settings.changed(**{name: typed})
        except ValueError as error:
            self.rejected[name] = value, error
        for idle in self.settings.idle():
            self.rejected.pop(idle, None)

    def controls(self) -> list[Control]:
        same = [name for name, preset in self._presets.items() if preset == self.settings]
        preset = same[0] if same and not self.rejected else EDITED
        controls = [menu("preset", "Preset", dict.fromkeys([*self._presets, preset]), preset)]
        allowed = {setting.name: setting.metadata["allowed"] for setting in fields(self.settings)}
        for name in ["seed", *(name for name in self.names if name not in self.settings.idle())]:
            value = self.seed if name == "seed" else getattr(self.settings, name)
            if isinstance(value, bool):
                controls.append(switch(name, name, value))
            elif isinstance(value, str):
                controls.append(menu(name, name, allowed[name], value))
            else:
                text = str(self.rejected[name][0] if name in self.rejected else value)
                label, size = ("Seed", 4) if name == "seed" else (name, 6)
                controls.append(text_box(name, label, text, size))
        return controls

    def unseen(self) -> dict[str, Any]:
        """The settings that have no control, and differ from the defaults."""
        default = type(self.settings).preset()
        names = (setting.name for setting in fields(self.settings))
        values = {name: getattr(self.settings, name) for name in names if name not in self.names}
        return {name: value for name, value in values.items() if value != getattr(default, name)}
