[
<% if caption %>
  #block(below: 4pt, text(10pt)[<< caption >>])
<% endif %>
  << body | nested >>
]
