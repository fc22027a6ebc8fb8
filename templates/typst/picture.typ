<% set top = drawing.height %>
#figure(alt: << alt or "Figure" >>, <% if scale < 1 %>scale(<< scale * 100 >>%, reflow: true, <% endif %>block(width: << drawing.width >>pt, height: << top >>pt, {
<% for shape in drawing.shapes %>
  <% set kind = shape | kind %>
  <% if kind == "label" %>
    <% set side = ("center" if shape.align == "centre" else shape.align) | markup %>
    <% if shape.upwards %>
  upwards(<< shape.at[0] >>pt, << top - shape.at[1] >>pt, << side >>,
    <%- else %>
  place(<< side >> + horizon, dx: << shape.at[0] - drawing.width * {"left": 0, "centre": 0.5, "right": 1}[shape.align] >>pt, dy: << top / 2 - shape.at[1] >>pt,
    <%- endif %> text(<< shape.size >>pt, fill: rgb(<< shape.colour >>), top-edge: 0.8em, bottom-edge: -0.2em)[<< shape | label_text >>])
  <% else %>
  place(top + left,
    <%- if kind == "ellipse" %> dx: << shape.centre[0] - shape.radii[0] >>pt, dy: << top - shape.centre[1] - shape.radii[1] >>pt, ellipse(width: << 2 * shape.radii[0] >>pt, height: << 2 * shape.radii[1] >>pt,
    <%- elif kind == "polygon" %> polygon(<% for x, y in shape.points %>(<< x >>pt, << top - y >>pt), <% endfor %>
    <%- else %> curve(curve.move((<< shape.start[0] >>pt, << top - shape.start[1] >>pt)),
      <%- for segment in shape.segments %> curve.<% if segment | length == 1 %>line<% else %>cubic<% endif %>(
        <%- for x, y in segment %>(<< x >>pt, << top - y >>pt), <% endfor %>),
      <%- endfor %>
    <%- endif %>
    <%- if kind != "stroke" and shape.fill %> fill: rgb(<< shape.fill >>),<% endif %> stroke:
    <%- if shape.pen %> (paint: rgb(<< shape.pen.colour >>), thickness: << shape.pen.width >>pt, join: "round"<% if shape.pen.dashed %>, dash: (3pt, 2pt)<% endif %>)
    <%- else %> none<% endif %>))
  <% endif %>
<% endfor %>
}))<% if scale < 1 %>)<% endif %>
