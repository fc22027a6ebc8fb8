"""Bayesian networks in other tools' formats, with every decimal kept as it was typed."""

from pathlib import Path

from derive.reading.network_files.assembly import NetworkFile, assemble
from derive.reading.network_files.bif import read_bif
from derive.reading.network_files.hugin import read_hugin
from derive.reading.network_files.xmlbif import read_xmlbif
from derive.reading.text import read_text

__all__ = ["SUFFIXES", "NetworkFile", "read_network_file"]

_READERS = {
    ".bif": read_bif,
    ".bifxml": read_xmlbif,
    ".net": read_hugin,
    ".xml": read_xmlbif,
    ".xmlbif": read_xmlbif,
}
SUFFIXES = tuple(_READERS)


def read_network_file(path: Path) -> NetworkFile:
    text = read_text(path)
    is_xml = text.lstrip().startswith("<")
    reader = read_xmlbif if is_xml else _READERS.get(path.suffix.lower(), read_bif)
    return assemble(reader(text, str(path)), str(path))
