// A paper form, at 100 points to the inch. The scanner's marks are added afterwards.
#import "screen.typ": *
#set page(width: 850pt, height: auto, margin: 70pt)
#set text(font: d.look.body, size: 16pt, ligatures: false, top-edge: 0.7em)
#set par(leading: 11pt, spacing: 0pt)
#set block(spacing: 0pt)

#let pen = rgb("1b2f7a")
#let entry(it) = block(
  width: 100%, inset: (x: 10pt, y: 11pt), stroke: if layout-no == 1 { 1pt } else { (bottom: 1pt) },
  strut(11pt, text(font: ("Lato", "Roboto", "Source Sans Pro").at(layout-no), size: 17pt, fill: pen, it)),
)
#let signature = curve(stroke: (paint: pen, thickness: 1.5pt, cap: "round"), curve.move((0pt, 30pt)),
  ..d.strokes.map(points => curve.cubic(..points.map(((x, y)) => (x * 1pt, y * 1pt)))))
#let stamp = {
  let ink = (rgb("b3261e"), rgb("27408b"), rgb("6a2c91")).at(layout-no).transparentize(25%)
  rotate((-7deg, 5deg, -4deg).at(layout-no), box(stroke: 3pt + ink, radius: 6pt, inset: 4pt, box(stroke: 1pt + ink, radius: 3pt, inset: 13pt,
    text(font: "Roboto", size: if d.status.len() > 14 { 15pt } else { 25pt }, weight: "bold", fill: ink, upper(if d.status == "" { "Filed" } else { d.status })))))
}

#strut(790pt, {
  grid(columns: (1fr, auto), align: horizon, brand(19pt, fill: black), text(font: sans, size: 14pt, "Form " + d.reference))
  v(24pt)
  let name = text(font: sans, size: 23pt, weight: "bold", d.title)
  if layout-no == 0 { block(width: 100%, stroke: (y: 2pt), inset: (y: 18pt), name) }
  if layout-no == 1 { block(width: 100%, stroke: 2pt, inset: 18pt, align(center, name)) }
  if layout-no == 2 { block(width: 100%, stroke: (bottom: 4pt), inset: (y: 18pt), name) }
  v(20pt)
  text(size: 13pt, style: "italic", "Complete every section and keep the signed original on file.")
  v(34pt)
  contents(ruled: 1pt, shade: luma(215), value: entry)
  v(60pt)
  let over(it, label) = block(width: 100%, height: 52pt, inset: 8pt, stroke: (bottom: 1pt), align(bottom, it)) + v(12pt) + text(size: 13pt, label)
  grid(columns: (1.4fr, 1fr), column-gutter: 60pt,
    over(signature, joined(d.author.name, d.author.role)), over(text(font: "Lato", fill: pen, d.day), "Date"))
  v(40pt)
})
#block(width: 100%, height: 170pt, stroke: 1pt, inset: 16pt, {
  text(font: sans, size: 13pt, weight: "bold", "For office use only")
  place((right, center, right).at(layout-no) + bottom, pad(x: 40pt, y: 24pt, stamp))
})
