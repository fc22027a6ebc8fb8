"""Colours after Okabe and Ito, which people with any common colour blindness tell apart."""

SERIES = ("0072b2", "d55e00", "009e73", "cc79a7", "e69f00", "56b4e9", "000000")
BLUE, ACCENT = SERIES[:2]
WHITE = "ffffff"
EVIDENCE = "d0d0d0"
FAINT = "c4c4c4"
GRID = "e8e8e8"
DARK = "404040"


def series_colour(index: int) -> str:
    return SERIES[index % len(SERIES)]


def tint(colour: str, strength: float) -> str:
    """The colour mixed with white: strength 0 is white, and 1 the colour itself."""
    return bytes(round(255 - (255 - part) * strength) for part in bytes.fromhex(colour)).hex()
