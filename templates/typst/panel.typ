block(width: << width >>pt)[
<% if caption %>
  #set block(spacing: 3pt)
  #block(text(10pt)[<< caption >>])
<% endif %>
  << body | nested >>
]
