#block(sticky: << keep >>, breakable: << text.long >>, inset: (right: << note_width >>pt), par[
  <%- if note %>#noted(<< width >>pt, << note_width >>pt, << note.width >>pt)[<< note >>]<% endif %>
  <%- if label %>#h(-<< indent >>pt)#box(width: << indent >>pt)[<< label >>]<% endif %><< text >>])
