<% set top = drawing.height %>
#figure(alt: << alt or "Figure" >>, <% if scale < 1 %>scale(<< scale * 100 >>%, reflow: true, <% endif %>block(width: << drawing.width >>pt, height: << top >>pt, {
<% for shape in drawing.shapes %>
  <% set kind = shape | kind %>
  <% if kind == "label" %>
  words(<< shape.at[0] >>pt, << top - shape.at[1] >>pt, << ("center" if shape.align == "centre" else shape.align) | markup >>, << shape.upwards >>, << shape.size >>pt, rgb(<< shape.colour >>))[<< shape | label_text >>]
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
