<% if caption %>
#block(sticky: << keep >>, width: 100%, below: 5pt, align(center, text(10pt)[<< text >>]))
<% else %>
#block(sticky: << keep >>, breakable: << text.long >>, par[<< text >>])
<% endif %>
