#let accent = rgb("1F3A5F")
#let muted = rgb("5F6670")
#let good = rgb("1B6E35")
#let warning = rgb("9A5B00")
#let bad = rgb("B3261E")
#let marked = rgb("E4EBF4")
#let tint = rgb("F5F8FC")
#let text-width = << text_width >>pt

// The same type and spacing as LaTeX's 11pt article.
#set text(10.91pt, font: ("New Computer Modern", "Libertinus Serif"), top-edge: 0.75em, bottom-edge: -0.25em)
// This font's ligatures would join two hyphens into a dash.
#set text(ligatures: false)
#set par(leading: 0.24em, spacing: << block_gap + 2.6 >>pt)
#set block(spacing: << block_gap + 2.6 >>pt)
#set table.cell(breakable: false)
#show math.equation: set text(weight: 400, font: ("New Computer Modern Math", "New Computer Modern"))
#show math.equation.where(block: true): set align(left)
#show math.equation.where(block: true): set block(breakable: true)
#show math.equation.where(block: true): set par(leading: 0.7em)
#show heading: set text(10.91pt)
#show heading: it => it.body

#let code = text.with(0.87em, font: "DejaVu Sans Mono")
#let shrunk(factor, body) = box(scale(factor * 100%, reflow: true, box(width: auto, body)))
// Measuring is slow, so it is done only where a generous estimate is too wide.
#let fit-to(width, estimate, body) = if estimate <= width { body } else { context {
  let natural = measure(body).width
  if natural <= width { body } else { text(1em * (width / natural), body) }
} }
#let noted(line-width, width, estimate, note) = box(width: 0pt, box(width: line-width, align(right,
  text(10pt, weight: "regular", fill: muted, fit-to(width, estimate, note)))))

// `lines` makes the equation, given the space to leave before its numbers.
#let numbered(width, lines) = context lines(calc.max(0pt, width - measure(lines(0pt)).width))

// A drawing's label that reads upwards, with its `side` at (x, y), however long it is.
#let upwards(x, y, side, body) = {
  let reach = 2000pt
  let shift = if side == left { 0pt } else if side == right { reach } else { reach / 2 }
  let line = box(width: reach, height: 0pt, align(side + horizon, body))
  place(top + left, dx: x, dy: y + shift, rotate(-90deg, origin: top + left, line))
}
