"""What the course writes for other programs to open: an HTML page, and a spreadsheet's cell."""

import re

from widgets.drawing.svg import escape, printable

STYLE = """
:root { color-scheme: light dark }
body { max-width: 820px; margin: 0 auto; padding: 12px 16px 48px;
  font: 17px/1.55 system-ui, sans-serif; background: light-dark(#fff, #111);
  overflow-wrap: break-word }
img { max-width: 100%; height: auto }
a { color: light-dark(#0072b2, #56b4e9) }
code, pre { font: 0.86em/1.45 ui-monospace, "DejaVu Sans Mono", monospace }
pre, math[display=block], table { max-width: 100%; overflow-x: auto }
table { display: block; border-collapse: collapse }
td, th { padding: 4px 10px; border-bottom: 1px solid #8884; text-align: left }
.button { display: table; margin: 8px 0 12px; padding: 9px 20px; border-radius: 8px;
  font-weight: 600; background: #006a4e; color: #fff; text-decoration: none }
section { break-inside: avoid }
@media print { body { font-size: 11pt; padding: 0 } section img { max-height: 4.6cm; width: auto } }
"""
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What a spreadsheet would take for a number, a date, a time or a truth. It keeps a short integer.
_CONVERTED = rf"(?i)(?![1-9]\d{{0,14}}$)(?=.*\d)([\W\d]|[et]|[ap]m|{_MONTH})++|true|false"


def page(title: str, body: str, more_style: str = "", policy: str = "") -> str:
    """`body` is markup. `title` is text. `policy` limits what the browser lets it do."""
    limits = f'<meta http-equiv="Content-Security-Policy" content="{policy}">' * bool(policy)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'{limits}<link rel="icon" href="data:,"><title>{escape(title)}</title>'
        f"<style>{STYLE}{more_style}</style></head>\n<body>\n{body}\n</body></html>\n"
    )


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula, and may split one at a `;`."""
    cell = re.sub(r"""(^|[;\t\r\n])(?=[\s"]*[-=+@])""", r"\1'", cell)
    return printable(f"'{cell}" if cell[:1] != "'" and re.fullmatch(_CONVERTED, cell) else cell)
