"""How numbers are set."""

from decimal import Decimal

from derive.exact.values import Exact, integer_text, terminating
from derive.notation.formulas import NEGATIVE, TIMES, Formula, Fraction, Numeral, Row, Scripts

# A decimal that would need more zeros than this to place its point takes a power of ten.
_MOST_PLACING_ZEROS = 5


def rational(size: Exact, decimal: bool) -> Formula:
    """A rational number that is not negative."""
    if size.is_Integer:
        return Numeral(integer_text(size.p))
    if decimal and (digits := terminating(size)) is not None:
        return decimal_numeral(digits)
    return Fraction(Numeral(integer_text(size.p)), Numeral(integer_text(size.q)))


def decimal_numeral(size: Decimal) -> Formula:
    """A decimal that is not negative, with all its digits."""
    power = size.adjusted()
    zeros = -power - 1 if power < 0 else power + 1 - len(size.as_tuple().digits)
    if not size or zeros <= _MOST_PLACING_ZEROS:
        return Numeral(format(size, "f"))
    digits = Numeral(format(size, "e").partition("e")[0])
    exponent = Numeral(str(power)) if power > 0 else Row((NEGATIVE, Numeral(str(-power))))
    return Row((digits, TIMES, Scripts(Numeral("10"), above=exponent)))
