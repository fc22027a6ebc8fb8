#block(sticky: << keep >>, breakable: false, width: << width >>pt, height: << height >>pt, {
  let at(x, y, body) = place(top + left, dx: x * 1pt, dy: y * 1pt, body)
<% for each in outlines %>
  at(<< each.x >>, << each.y >>, << ("ellipse" if each.is_round else "rect") | markup >>(width: << each.width >>pt, height: << each.height >>pt, stroke: 0.7pt<% if each.shaded %>, fill: luma(88%)<% endif %>))
<% endfor %>
<% if codes %>
  let code(module, ..runs) = curve(stroke: module, ..runs.pos().map(((row, start, end)) => (
    curve.move((start * module, (row + 0.5) * module)), curve.line((end * module, (row + 0.5) * module)),
  )).flatten())
<% endif %>
<% for each in codes %>
  at(<< each.x >>, << each.y >>, code(<< each.module >>pt<% for row, start, end in each.runs %>,(<< row >>,<< start >>,<< end >>)<% endfor %>))
<% endfor %>
<% for each in labels %>
  at(<< each.x >>, << each.y >>, box(width: << each.width >>pt, height: << each.height >>pt, align(<< ("center" if each.align == "centre" else each.align) | markup >> + horizon, text(<< each.size >>pt, fit-to(<< each.width - 0.5 >>pt, << 1.03 * each.text.width >>pt)[<< each.text >>]))))
<% endfor %>
<% if texts | rejectattr("surely_fits") | list %>
  // Text that is taller than its place shrinks.
  let fitted(width, height, body) = context {
    let whole = block(width: width, body)
    let factor = calc.min(1, height / measure(whole).height)
    if factor < 1 { scale(factor * 100%, origin: top + left, whole) } else { whole }
  }
<% endif %>
<% for each in texts %>
  at(<< each.x >>, << each.y + (1 if each.strut else 0) >>, <% if each.surely_fits %>block(width: << each.width >>pt)<% else %>fitted(<< each.width >>pt, << each.height >>pt)<% endif %>[
    << each.flow | nested(2) >>
  ])
<% endfor %>
})
