<# Stacks, since a grid lays out each cell twice, and the tables inside would pay for it. #>
#block(sticky: << keep >>, breakable: false, width: 100%, spacing: << block_gap + 6 >>pt, align(center + horizon, stack(
  dir: ltr,
  spacing: << 1.4 * panel_gap >>pt,
<% if picture %>
  << picture | nested >>,
<% endif %>
  stack(
    spacing: 10pt,
  <% for row in rows %>
    stack(
      dir: ltr,
      spacing: << panel_gap >>pt,
    <% for panel in row %>
      align(top, << panel | nested(3) >>),
    <% endfor %>
    ),
  <% endfor %>
  ),
)))
