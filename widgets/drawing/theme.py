"""The palette, in a light and a dark version."""

import re
from pathlib import Path

# Okabe and Ito's colours, which stay distinct for colour-blind readers. Dark lifts them a little.
PALETTE = {
    "x": ("#0072B2", "#56B4E9"),
    "o": ("#D55E00", "#F58A3C"),
    "good": ("#00795A", "#35C9A0"),
    "alert": ("#A8367F", "#EE9BCB"),
    "ink": ("#1F2328", "#ECEEF0"),
    "soft": ("#59606A", "#AAB1BA"),
    "line": ("#878D96", "#858C96"),
    "grid": ("#D3D7DC", "#41464D"),
    "paper": ("#FFFFFF", "#111111"),
    "card": ("#FFFFFF", "#1D1F22"),
    "last": ("#FFE9A0", "#54470F"),
    "best": ("#D5F2E8", "#12402F"),
}
FROM_JUPYTER = {"ink": "--jp-ui-font-color0", "paper": "--jp-layout-color0"}

_CSS = (Path(__file__).parent / "picture.css").read_text(encoding="utf-8")
_RULES = re.findall(r"^(\.ttt(?: \.([\w-]+))?) \{ (.*) \}$", _CSS, re.MULTILINE)


def standalone_css(markup: str) -> str:
    """The rules that `markup` needs, with plain colours so that slide programs can read them."""
    used = {name for names in re.findall(r'class="([^"]*)"', markup) for name in names.split()}
    rules = [(selector, body) for selector, name, body in _RULES if not name or name in used]
    light = "".join(f"{selector}{{{_coloured(body, 0)}}}" for selector, body in rules)
    dark = "".join(
        f"{selector}{{{_coloured(body, 1)}}}" for selector, body in rules if "--" in body
    )
    return f"{light}@media (prefers-color-scheme:dark){{{dark}}}"


def _coloured(body: str, shade: int) -> str:
    return re.sub(r"var\(--(\w+)\)", lambda found: PALETTE[found[1]][shade], body)


def live_css() -> str:
    """The same rules for a live view, where they follow the page's theme as it changes."""

    def variables(shade: int) -> str:
        colours = {name: shades[shade] for name, shades in PALETTE.items()}
        colours |= {name: f"var({jp}, {colours[name]})" for name, jp in FROM_JUPYTER.items()}
        return ";".join(f"--{name}:{colour}" for name, colour in colours.items())

    dark = '[data-jp-theme-light="false"] .ttt-view, body:not([data-jp-theme-light]) .ttt-view.dark'
    return f".ttt-view{{{variables(0)}}}{dark}{{{variables(1)}}}{_CSS}"
