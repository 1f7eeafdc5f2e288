"""A self-contained HTML page, for worksheets, feedback and the site."""

from __future__ import annotations

from widgets.drawing.svg import escape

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
section { break-inside: avoid }
@media print { body { font-size: 11pt; padding: 0 } section img { max-height: 4.6cm; width: auto } }
"""


def page(title: str, body: str, more_style: str = "") -> str:
    """`body` is markup. `title` is text."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{escape(title)}</title>'
        f"<style>{STYLE}{more_style}</style></head>\n<body>\n{body}\n</body></html>\n"
    )
