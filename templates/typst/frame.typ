<% if long %>
#block(sticky: << keep >>, width: 100%, stroke: (y: 0.7pt + accent), inset: (y: << frame_padding >>pt))[
<% else %>
#block(sticky: << keep >>, breakable: false, spacing: << block_gap + 4 >>pt, <% if not snug %>width: 100%, <% endif %>stroke: 0.7pt + accent, fill: tint, inset: << frame_padding >>pt)[
<% endif %>
  << flow | nested >>
]
