"""Displayed equations in the LaTeX that MathJax and KaTeX read."""

from derive.notation.breaking import break_chains
from derive.notation.targets import to_latex
from derive.rendering.blocks import Equations

_EMS = 36


def displayed_latex(equations: Equations) -> str:
    """Without the delimiters that go around it."""
    lines = break_chains(equations.chains, _EMS, equations.numbered)
    rows = [
        (to_latex(line.left) + " " if line.left else "")
        + "&" * (len(lines) > 1 or equations.numbered)
        + to_latex(line.right)
        + (
            rf" && \text{{({line.link + 1})}}"
            if equations.numbered and line.link is not None
            else ""
        )
        for line in lines
    ]
    if len(rows) == 1 and not equations.numbered:
        return rows[0]
    # A bracket right after \begin{aligned} or \\ would be read as an option.
    body = " \\\\\n".join("{}" * row.startswith("[") + row for row in rows)
    return f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}"
