#block(sticky: << keep >>, text(10pt, {
  set par(leading: 0.33em)
<% for line in lines %>
  code(<< line >>)<% if not loop.last %>; linebreak()<% endif +%>
<% endfor %>
}))
