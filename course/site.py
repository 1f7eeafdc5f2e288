"""Export the lessons as linked HTML pages that need no network."""

from __future__ import annotations

import argparse
import base64
import re
from pathlib import Path
from xml.etree import ElementTree

import nbformat
from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from pygments.formatters import HtmlFormatter

from course.commands import options_of
from course.pages import page
from course.syllabus import notebooks
from tictactoe.files import write_atomically
from widgets.drawing.svg import escape, tag
from widgets.live.view import STILL

STYLE = f"""
.prompt, .anchor-link {{ display: none }}
figure {{ margin: 14px 0 }}
figcaption {{ font-size: 0.9em }}
figcaption > * {{ display: block }}
figcaption small {{ opacity: 0.8 }}
/* A picture shrinks to fit a phone. A tap gives it its full size, and it then scrolls. */
.wide {{ display: block; position: relative; overflow-x: auto }}
.wide input {{ position: absolute; opacity: 0 }}
.wide input:checked + img {{ max-width: none }}
.wide input:focus-visible + img {{ outline: 2px solid; outline-offset: -2px }}
.enlarge {{ display: none; font-size: 0.8em; opacity: 0.8 }}
@media (max-width: 600px) {{ .enlarge {{ display: block }} }}
.live {{ padding: 2px 16px; border-radius: 8px; background: #009e7318 }}
.button {{ display: inline-block; padding: 8px 18px; border-radius: 6px; font-weight: 600;
  background: #006a4e; color: #fff; text-decoration: none }}
figure > a {{ display: block; width: fit-content; font-size: 0.9em }}
.input_area pre {{ margin: 8px 0; padding: 8px 10px; border-radius: 6px; background: #8881 }}
nav {{ display: flex; flex-wrap: wrap; gap: 6px 18px; padding: 10px 0; font-size: 0.9em }}
blockquote {{ margin-left: 0; padding-left: 14px; border-left: 4px solid #8886 }}
{HtmlFormatter(style="xcode", nobackground=True).get_style_defs(".highlight")}
@media (prefers-color-scheme: dark) {{
{HtmlFormatter(style="github-dark", nobackground=True).get_style_defs(".highlight")}
}}
"""
READING_COPY = (
    "<p><i>This is a copy to read. To play the boards and do the exercises, open the course in"
    " JupyterLab.</i></p>"
)


LIVE_COPY = """<div class="live">
<p><a class="button" href="{0}">Play this lesson</a></p>
<p>Or read it here. There is nothing to install, and no account. Your work is kept in this browser
alone: choose <b>File ▸ Download</b> to keep a copy, or to hand it in.</p></div>"""
ENLARGING = """<label class="wide"><input type="checkbox" aria-label="Full size">{}</label>
<div class="enlarge">Tap the picture to enlarge it.</div>"""
PHONE_PIXELS = 360
PICTURE_PARTS = "data-title", "data-legend", "data-body", "aria-label"


def _page_name(notebook: str) -> str:
    return "index.html" if notebook.startswith("00") else notebook.replace(".ipynb", ".html")


def _image(data: str, alt: str, is_wide: bool) -> str:
    image = tag("img", src=f"data:{data}", alt=alt)
    return ENLARGING.format(image) if is_wide else image


def _figure(markup: str, live: str) -> str:
    """A stored picture, with its title and legend as text, which a narrow page can wrap."""
    root = ElementTree.fromstring(markup)
    title, legend, box, alt = map(root.attrib.__getitem__, PICTURE_PARTS)
    width, height = box.split()[2:]
    root.attrib |= {"viewBox": box, "width": width, "height": height}
    data = base64.b64encode(ElementTree.tostring(root, "utf-8")).decode()
    words = alt.removesuffix(STILL).strip()
    image = _image(f"image/svg+xml;base64,{data}", words, float(width) > PHONE_PIXELS)
    link = f'<a href="{live}">Open this live</a>' * bool(live and alt.endswith(STILL))
    caption = f"<figcaption><b>{escape(title)}</b><small>{escape(legend)}</small></figcaption>"
    return f"<figure>{caption}{image}{link}</figure>"


def _body(path: Path, live: str) -> tuple[str, str]:
    """A lesson's title, and its cells as HTML."""
    notebook, formulas = nbformat.read(path, as_version=4), list[str]()

    # nbconvert leaves formulas to MathJax, on the network. Browsers draw MathML by themselves.
    def set_aside(found: re.Match[str]) -> str:
        formulas.append(convert(found[2], display="block" if found[1] == "$$" else "inline"))
        return f"FORMULA{len(formulas) - 1}HERE"

    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "data-body" in (markup := output.get("data", {}).get("image/svg+xml", "")):
                output.data = {"text/html": _figure(markup, live)}
            elif png := output.get("data", {}).get("image/png"):
                titled = re.search(r'title\(\s*"([^"]+)', cell.source)
                alt = f"A plot. {titled[1] if titled else ''}".strip()
                output.data = {"text/html": _image(f"image/png;base64,{png}", alt, True)}
        if cell.cell_type == "markdown":
            text = re.sub(r"(\$\$?)([^$]+)\1", set_aside, cell.source)
            cell.source = re.sub(
                r"\]\((\d\d-[\w-]+\.ipynb)\)", lambda m: f"]({_page_name(m[1])})", text
            )
    html, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
    title = notebook.cells[0].source.partition("\n")[0].lstrip("# ")
    html = re.sub(r"FORMULA(\d+)HERE", lambda found: formulas[int(found[1])], html)
    # On a phone these scroll, so the keyboard must reach them.
    return title, re.sub(r'<(pre|table|math(?=[^>]*"block"))', r'<\1 tabindex="0"', html)


def export(folder: Path, live: str = "") -> list[Path]:
    """`live` is where a lesson runs, given its `{number}` and its file's `{name}`."""
    folder.mkdir(parents=True, exist_ok=True)
    addresses = {
        _page_name(path.name): live.format(number=path.name[:2], name=path.name)
        for path in notebooks()
    }
    lessons = {
        name: _body(path, addresses[name])
        for name, path in zip(addresses, notebooks(), strict=True)
    }
    names = list(lessons)
    for index, (name, (title, body)) in enumerate(lessons.items()):
        nearby = dict.fromkeys([names[0], *names[max(0, index - 1) : index + 2]])
        links = (f'<a href="{to}">{escape(lessons[to][0])}</a>' for to in nearby if to != name)
        nav = "".join(links)
        top, foot = (tag("nav", "", nav, aria_label=name) for name in ("Lessons", "Read on"))
        notice = LIVE_COPY.format(addresses[name]) if live else READING_COPY
        whole = f"{top}<main>{notice}{body}</main>{foot}"
        write_atomically(folder / name, page(title, whole, STYLE))
    return [folder / name for name in names]


def main() -> None:
    parser = argparse.ArgumentParser("python -m course site", description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("site"), help="default: site")
    with options_of(parser) as options:
        pages = export(options.out)
    print(f"Wrote {len(pages)} pages. Open {pages[0]}")


if __name__ == "__main__":
    main()
