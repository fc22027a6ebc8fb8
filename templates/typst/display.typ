<% set has_numbers = numbers | select | list %>
#block(sticky: << keep >>, spacing: << block_gap + 4.5 >>pt,
<%- if scale < 1 %> breakable: false, scale(<< scale * 100 >>%, reflow: true, block(width: << width >>pt,<% endif %>
 inset: (left: << indent >>pt),
<%- if has_numbers %> numbered(<< width - indent >>pt, gap =><% endif %> $
<% for line in lines %>
  <%+ if line.left %><< line.left >> <% endif %>& << line.right >>
  <%- if numbers[loop.index0] %> && #h(gap) "(<< numbers[loop.index0] >>)"<% endif %>
  <%- if not loop.last %> \<% endif +%>
<% endfor %>
$<% if has_numbers %>)<% endif %><% if scale < 1 %>))<% endif %>)
