#block(sticky: << keep >>, breakable: false, width: 100%, spacing: << block_gap + 5 >>pt, align(center, grid(
  columns: (<% if picture %><< picture.width >>pt, <% endif %><< rows_width >>pt,),
  column-gutter: << 1.4 * panel_gap >>pt,
  align: center + horizon,
<% if picture %>
  << picture | nested >>,
<% endif %>
  stack(
    spacing: 10pt,
  <% for row in rows %>
    grid(
      columns: (<% for panel in row %><< panel.width >>pt, <% endfor %>),
      column-gutter: << panel_gap >>pt,
      align: center + top,
    <% for panel in row %>
      << panel | nested(3) >>,
    <% endfor %>
    ),
  <% endfor %>
  ),
)))
