"""Saving a notebook with pictures in place of its live views.

A saved view outlives its kernel, and then shows "model not found" even beside a picture.
"""

from typing import Any

LIVE_VIEW = "application/vnd.jupyter.widget-view+json"
NO_PICTURE = "*Run this cell, and those above it, to see its widgets.*"


def drop_live_views(notebook: dict[str, Any]) -> None:
    """Only views that have a picture to fall back on: other widgets are their owner's business."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "image/svg+xml" in data or "image/png" in data:
                data.pop(LIVE_VIEW, None)


def before_save(model: dict[str, Any], **_: object) -> None:
    """Jupyter's pre-save hook."""
    if model.get("type") == "notebook" and isinstance(model.get("content"), dict):
        drop_live_views(model["content"])
