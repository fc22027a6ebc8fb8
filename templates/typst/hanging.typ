#block(sticky: << keep >>, width: 100%, <% if is_part %>above: << block_gap + 6.6 >>pt, <% endif %>inset: (left: << indent >>pt))[
  << flow | nested >>
]
