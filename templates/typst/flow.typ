<% for block in blocks %>
<< block >>
<% endfor %>
