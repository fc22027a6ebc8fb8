"""A figure as SVG. Labels are plain SVG text, so it also works as the source of an image."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

from msgspec import Struct

from derive.notation import formulas as f
from derive.notation.targets import to_unicode
from derive.records import replace
from derive.rendering.blocks import Figure
from derive.rendering.drawings import Ellipse, Label, Pen, Point, Polygon, Stroke
from derive.rendering.inlines import Line, Math, Text

PIXELS_PER_POINT = 1.5  # so that a 10-point label is about as large as the text of a web page

_FONTS = "'Latin Modern Roman', 'STIX Two Text', Cambria, 'Times New Roman', serif"
_ANCHORS = {"left": "start", "centre": "middle", "right": "end"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# In ems.
_BASELINE_BELOW_CENTRE = 0.32
_SCRIPT_SIZE = 0.72
_SUBSCRIPT_DROP = 0.2
_SUPERSCRIPT_DROP = -0.38


def legal_characters(text: str) -> str:
    """Without the control characters that XML and HTML forbid."""
    return _NOT_XML.sub("\ufffd", text)


def write_svg(figure: Figure) -> str:
    """On white, since the drawing's colours are chosen for paper."""
    drawing = figure.drawing
    svg = Element(
        "svg",
        {
            "xmlns": "http://www.w3.org/2000/svg",
            "width": _number(drawing.width * PIXELS_PER_POINT),
            "height": _number(drawing.height * PIXELS_PER_POINT),
            "viewBox": f"0 {_number(-drawing.height)} {_size(drawing.width, drawing.height)}",
            "role": "img",
            "aria-label": figure.alt,
            "font-family": _FONTS,
            "stroke-linejoin": "round",
            "style": "background:#fff",
        },
    )
    SubElement(svg, "title").text = figure.alt
    if drawing.image:
        box = {"y": -drawing.height, "width": drawing.width, "height": drawing.height}
        place = {name: _number(length) for name, length in box.items()}
        SubElement(svg, "image", place | {"href": drawing.image.address})
    svg.extend(_label(s) if isinstance(s, Label) else _outline(s) for s in drawing.shapes)
    return legal_characters(tostring(svg, encoding="unicode"))


def svg_address(figure: Figure) -> str:
    """A `data:` address that holds the whole picture."""
    return "data:image/svg+xml;base64," + b64encode(write_svg(figure).encode()).decode()


def _number(length: float) -> str:
    return f"{round(length, 2) + 0:g}"


def _size(across: float, down: float) -> str:
    return f"{_number(across)} {_number(down)}"


def _points(points: Iterable[Point]) -> str:
    """SVG's y runs downwards."""
    return " ".join(_size(x, -y) for x, y in points)


def _outline(shape: Ellipse | Polygon | Stroke) -> Element:
    fill = None if isinstance(shape, Stroke) else shape.fill
    paint = {"fill": f"#{fill}" if fill else "none"} | _ink(shape.pen)
    match shape:
        case Ellipse((x, y), (across, up)):
            place = {"cx": x, "cy": -y, "rx": across, "ry": up}
            return Element("ellipse", {name: _number(v) for name, v in place.items()} | paint)
        case Polygon(points):
            return Element("polygon", {"points": _points(points)} | paint)
    steps = (("L" if len(points) == 1 else "C") + _points(points) for points in shape.segments)
    return Element("path", {"d": f"M{_points([shape.start])}{''.join(steps)}"} | paint)


def _ink(pen: Pen | None) -> dict[str, str]:
    if pen is None:
        return {}
    dashes = {"stroke-dasharray": "3 3"} if pen.dashed else {}
    return {"stroke": f"#{pen.colour}", "stroke-width": _number(pen.width)} | dashes


class _Span(Struct, frozen=True):
    """Characters of one style. Size and drop are in ems of the label."""

    text: str = ""
    italic: bool = False
    bold: bool = False
    size: float = 1
    drop: float = 0


def _label(label: Label) -> Element:
    turn = " rotate(-90)" if label.upwards else ""
    element = Element(
        "text",
        {
            "transform": f"translate({_points([label.at])}){turn}",
            "y": _number(_BASELINE_BELOW_CENTRE * label.size),
            "font-size": _number(label.size),
            "text-anchor": _ANCHORS[label.align],
            "fill": f"#{label.colour}",
        },
    )
    drop = 0.0
    for span in filter(lambda span: span.text, _line_spans(label.content)):
        wanted = {
            "font-style": "italic" if span.italic else "",
            "font-weight": "bold" if span.bold else "",
            "font-size": _number(span.size * label.size) if span.size != 1 else "",
            "dy": _number((span.drop - drop) * label.size) if span.drop != drop else "",
        }
        SubElement(element, "tspan", {k: v for k, v in wanted.items() if v}).text = span.text
        drop = span.drop
    return element


def _line_spans(line: Line) -> Iterator[_Span]:
    for inline in line:
        match inline:
            case Text(text, bold, italic):
                yield _Span(text, italic, bold)
            case Math(formula):
                yield from _spans(formula, _Span())
            case _:
                yield _Span(" ")


def _spans(formula: f.Formula, style: _Span) -> Iterator[_Span]:
    match formula:
        case f.Letters(text, "italic" | "bold" as face):
            yield replace(style, text=text, italic=face == "italic", bold=face == "bold")
        case f.Operator(_, "relation" | "binary") if style.size == 1:
            yield replace(style, text=f"\u2009{to_unicode(formula)}\u2009")
        case f.Operator(text, "punctuation" | "function") if style.size == 1:
            yield replace(style, text=f"{text}\u2009")
        case f.Gap(ems) if ems < 0.5:
            yield replace(style, text="\u2009" if ems > 0 else "")
        case f.Row(items) if not f.is_tall(formula):
            for item in items:
                yield from _spans(item, style)
        case f.Fenced(opening, body, closing):
            for part in (f.Words(opening), body, f.Words(closing)):
                yield from _spans(part, style)
        case f.Scripts(base, below, above) if not f.is_tall(base):
            yield from _spans(base, style)
            for script, drop in ((below, _SUBSCRIPT_DROP), (above, _SUPERSCRIPT_DROP)):
                if script:
                    size, drop = style.size * _SCRIPT_SIZE, style.drop + style.size * drop
                    yield from _spans(script, _Span(size=size, drop=drop))
        case _:
            yield replace(style, text=to_unicode(formula))
