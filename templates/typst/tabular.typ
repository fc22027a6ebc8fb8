<% set sides = {"l": "left", "c": "center", "r": "right"} %>
#align(center, text(<< size >>pt, <% if long %>block(above: 5pt, <% endif %>table(
  columns: (<% for column in columns %><< column.width + 2 * cell_padding >>pt, <% endfor %>),
<% if not columns | selectattr("wraps") | list %>
  <# Given heights spare Typst from laying out every cell twice. #>
  rows: (<% for row in header + rows + footer %><< row.strut or 1.5 * size >>pt, <% endfor %>),
<% endif %>
  align: (<% for column in columns %><< sides[column.align] | markup >> + horizon, <% endfor %>),
  <# A column that does not wrap may borrow from its padding, so that it never has to. #>
  inset: (
  <%- for column in columns %>(y: 0.25em
    <%- if column.wraps %>, x: << cell_padding - 1 >>pt
    <%- elif column.align != "c" %>, << sides[column.align] | markup >>: << cell_padding >>pt, rest: 0pt
    <%- else %>, x: 0pt<% endif %>), <% endfor %>),
  stroke: none,
<% if keys %>
  table.vline(x: << keys >>, stroke: 0.4pt),
<% endif %>
<% if header %>
  table.header(table.hline(stroke: 0.85pt), <% for row in header %><% for cell in row.cells %>[<< cell >>], <% endfor %><% endfor %>table.hline(stroke: 0.5pt)),
<% else %>
  table.hline(stroke: 0.85pt),
<% endif %>
<% for section in (rows, footer) %>
  <% if loop.last and footer %>
  table.hline(stroke: 0.5pt),
  <% endif %>
  <% for row in section %>
  <%+ for cell in row.cells %><% if row.marked %>table.cell(fill: marked)<% endif %>[<< cell >>], <% endfor +%>
  <% endfor %>
<% endfor %>
  table.hline(stroke: 0.85pt),
)))<% if long %>)<% endif %>
