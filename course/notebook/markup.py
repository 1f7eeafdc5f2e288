"""HTML for verdicts and questions. It keeps to what JupyterLab shows in an untrusted notebook."""

import re

from widgets.drawing.svg import escape

# Translucent, so that they sit on either theme.
TINTS = {"good": "0, 158, 115", "alert": "204, 121, 167", "quiet": "135, 141, 150"}


def prose(words: str) -> str:
    """Text made safe, with `backticks` as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(words))


def block(content: str) -> str:
    return f'<div style="margin: 5px 0">{content}</div>'


def card(tint: str, content: str) -> str:
    colour = TINTS[tint]
    return (
        f'<div style="max-width: 780px; margin: 4px 0; padding: 4px 12px;'
        f' border-left: 4px solid rgb({colour}); background-color: rgba({colour}, 0.1)">'
        f"{content}</div>"
    )


def folded(summary: str, content: str) -> str:
    # The margin leaves room on the screen for what the keyboard is about to open.
    style = "cursor: pointer; scroll-margin-bottom: 8em"
    return block(f'<details><summary style="{style}">{summary}</summary>{content}</details>')
