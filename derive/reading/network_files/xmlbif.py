"""XMLBIF 0.3, read with expat so that lines are known and no entity is ever expanded."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from derive.errors import InputError, Location
from derive.reading.network_files.declarations import (
    Declaration,
    Entry,
    Listing,
    Table,
    Variable,
    unsupported_node,
)


@dataclass
class _Element:
    tag: str
    attributes: dict[str, str]
    location: Location
    children: list["_Element"] = field(default_factory=list)
    pieces: list[Entry] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join("".join(piece.text for piece in self.pieces).split())

    def all(self, *tags: str) -> list["_Element"]:
        return [child for child in self.children if child.tag in tags]

    def one(self, tag: str) -> "_Element":
        found = self.all(tag)
        if len(found) != 1:
            cause = f"<{self.tag}> needs one <{tag}>, but has {len(found)}."
            raise InputError(cause, self.location)
        return found[0]


def read_xmlbif(text: str, file: str) -> Iterator[Declaration]:
    root = _parse(text, file)
    if root.tag not in ("BIF", "NETWORK"):
        cause = f"this is not XMLBIF: it starts with <{root.tag}> where <BIF> should be."
        raise InputError(cause, root.location)
    # Other versions order their tables differently.
    if (version := root.attributes.get("VERSION", "0.3")) not in ("0.3", "0.30"):
        raise InputError(f"this is XMLBIF {version}. Save it as XMLBIF 0.3.", root.location)
    network = root if root.tag == "NETWORK" else root.one("NETWORK")
    yield from map(_variable, network.all("VARIABLE"))
    yield from map(_table, network.all("DEFINITION", "PROBABILITY"))


def _variable(element: _Element) -> Variable:
    name, kind = element.one("NAME").text, element.attributes.get("TYPE", "nature").lower()
    if kind not in ("nature", "chance", "discrete"):
        raise unsupported_node(name, kind, element.location)
    return Variable(name, [state.text for state in element.all("OUTCOME")], element.location)


def _table(element: _Element) -> Table:
    table = element.one("TABLE")
    listing = Listing(_entries(table), table.location, child_varies_fastest=True)
    parents = [given.text for given in element.all("GIVEN")]
    return Table(element.one("FOR").text, parents, element.location, [listing])


def _entries(table: _Element) -> list[Entry]:
    # Expat may hand over one line, and even one number, in several pieces.
    lines: dict[int, list[str]] = {}
    for piece in table.pieces:
        lines.setdefault(piece.line, []).append(piece.text)
    return [
        Entry(number, line)
        for line, pieces in lines.items()
        for number in "".join(pieces).replace(",", " ").split()
    ]


def _parse(text: str, file: str) -> _Element:
    document = text.lstrip()
    lines_skipped = text.count("\n", 0, len(text) - len(document))
    parser = expat.ParserCreate()
    open_elements = [_Element("", {}, Location(file))]

    def line() -> int:
        return parser.CurrentLineNumber + lines_skipped

    def start(tag: str, attributes: dict[str, str]) -> None:
        named = {name.upper(): value.strip() for name, value in attributes.items()}
        element = _Element(tag.rpartition(":")[2].upper(), named, Location(file, line()))
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def refuse_entity(name: str, *_: object) -> NoReturn:
        cause = f"derive does not expand XML entities. Write out the text of '{name}' instead."
        raise InputError(cause, Location(file, line()))

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda data: open_elements[-1].pieces.append(Entry(data, line()))
    parser.EntityDeclHandler = refuse_entity
    parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(document, True)
    except expat.ExpatError as error:
        cause = f"this is not valid XML: {expat.ErrorString(error.code)}."
        if error.code == expat.errors.codes[expat.errors.XML_ERROR_INVALID_TOKEN]:
            cause += " In a name, write < as &lt; and & as &amp;."
        raise InputError(cause, Location(file, error.lineno + lines_skipped)) from None
    return open_elements[0].children[0]
