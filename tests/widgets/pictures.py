import time
from xml.etree import ElementTree


def parts(markup, step=None):
    """The elements of an SVG that a stepper would show in full at `step`."""

    def walk(element):
        first, until = element.get("data-from"), element.get("data-until")
        if step is None or first is None or int(first) <= step < float(until or "inf"):
            yield element
            for child in element:
                yield from walk(child)

    return list(walk(ElementTree.fromstring(markup)))


def words(markup, step=None):
    return [part.text for part in parts(markup, step) if part.tag.endswith("}text")]


def send(view, action, value=None, **more):
    """A press in the browser. Returns the screen once any work that it began is done."""
    view._receive(None, {"action": action, "value": value, **more})
    deadline = time.monotonic() + 60
    while view._shown["busy"]:
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return view._shown
