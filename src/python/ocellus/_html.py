"""Tables of text and thumbnails. All text is escaped here."""

import base64
import sys
import tempfile
from collections.abc import Iterable
from html import escape

from pyspark.sql import Row

CELL = "padding:4px 8px;text-align:left;vertical-align:top;overflow-wrap:anywhere"


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """The header is text, and the cells come from this module's other functions."""
    lines = ["".join(f'<th style="{CELL}">{text(name)}</th>' for name in header)]
    lines += ["".join(f'<td style="{CELL}">{cell}</td>' for cell in row) for row in rows]
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def text(value: str | None) -> str:
    if value is None:
        return '<i style="color:#888">NULL</i>'
    # Jupyter would typeset whatever stands between dollar signs.
    return f'<span class="tex2jax_ignore mathjax_ignore">{escape(value)}</span>'


def failure(reason: str) -> str:
    return f'<div style="color:#c0392b;max-width:16em">&#9888; {text(reason)}</div>'


def picture(preview: Row, scale: float = 1) -> str:
    """`preview` is a value of `img_preview`."""
    png = preview["png"]
    width = max(1, round(png_width(png) * scale))
    caption = "{width}×{height}×{channels} {depth}".format(**preview.asDict())
    return (
        '<div style="display:inline-block;vertical-align:top;margin-right:4px">'
        f'<img src="data:image/png;base64,{base64.b64encode(png).decode()}" '
        f'alt="thumbnail" style="width:{width}px;max-width:none;margin:0">'
        f'<br><small style="color:#888;white-space:nowrap">{text(caption)}</small></div>'
    )


def png_width(png: bytes) -> int:
    return int.from_bytes(png[16:20], "big")


def draw(html: str) -> None:
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        ipython.display.display_html(html, raw=True)
        return
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".html", delete=False) as page:
        page.write(f'<!doctype html><meta charset="utf-8">{html}')
    print(f"This is no notebook, so the pictures are in {page.name}")
