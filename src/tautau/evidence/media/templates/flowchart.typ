// Steps run down the left. A question's "Yes" goes out to a box on the right, and comes back.
#import "base.typ": *
#let dots = tiling(size: (24pt, 24pt), rect(width: 24pt, height: 24pt, fill: rgb("fbfbf9"), inset: 0pt, circle(radius: 0.9pt, fill: luma(205))))
#set page(width: 1200pt, height: auto, margin: (x: 60pt, y: 48pt), fill: if layout-no == 2 { dots } else { white })
#set text(font: sans, size: 17pt, fill: luma(25), ligatures: false, top-edge: 0.7em)
#set par(leading: 10.5pt, spacing: 0pt)
#set block(spacing: 0pt)

#let (wide, gap, side) = (520pt, 110pt, 450pt)
#let wire = 1.8pt + luma(80)
#let tip(x, y, angle) = place(dx: x, dy: y, rotate(angle, origin: top + left,
  place(dx: -11pt, dy: -6pt, polygon(fill: luma(80), (0pt, 0pt), (11pt, 6pt), (0pt, 12pt)))))
#let path(first, ..rest) = place(curve(stroke: wire, curve.move(first), ..rest.pos().map(curve.line)))
#let down(length) = block(height: length, { path((wide / 2, 0pt), (wide / 2, length - 4pt)); tip(wide / 2, length, 90deg) })
#let note(x, y, it) = place(dx: x, dy: y, text(size: 15pt, weight: "bold", fill: muted, it))
#let terminal(it) = block(width: wide, align(center, box(fill: dark, radius: 20pt, inset: (x: 40pt, y: 14pt), text(fill: white, weight: "bold", it))))
#let action(it, width) = block(
  width: width, inset: 20pt, radius: (0pt, 10pt, 3pt).at(layout-no),
  fill: (tint, white, rgb("fff3b8")).at(layout-no), stroke: (1.5pt + dark, 2pt + accent, 1pt + rgb("d9c45c")).at(layout-no),
  align(center, it),
)

#let decision(step) = context {
  let diamond = layout-no != 1
  let words = block(width: wide * if diamond { 0.54 } else { 0.76 }, align(center, text(weight: "bold", step.question)))
  let outcome = action(step.text, side)
  let (tall, other) = (measure(words).height, measure(outcome).height)
  let high = if diamond { tall * 2.2 + 60pt } else { tall + 48pt }
  let row = calc.max(high, other)
  let (mid, up, low, far) = (row / 2, (row - high) / 2, (row + high) / 2, wide + gap + side / 2)
  let corners = if diamond { ((0pt, mid), (wide / 2, up), (wide, mid), (wide / 2, low)) } else {
    ((0pt, mid), (36pt, up), (wide - 36pt, up), (wide, mid), (wide - 36pt, low), (36pt, low))
  }
  block(height: row + 40pt, {
    path((wide / 2, 0pt), (wide / 2, row + 40pt))
    place(polygon(fill: (rgb("fff4d6"), tint, tint).at(layout-no), stroke: 1.5pt + (rgb("b8860b"), dark, accent).at(layout-no), ..corners))
    place(block(width: wide, height: row, align(center + horizon, words)))
    place(dx: wide + gap, dy: (row - other) / 2, outcome)
    path((wide, mid), (wide + gap - 4pt, mid))
    tip(wide + gap, mid, 0deg)
    note(wide + 34pt, mid - 20pt, "Yes")
    note(wide / 2 - 38pt, row + 14pt, "No")
    path((far, (row + other) / 2), (far, row + 34pt), (wide / 2 + 4pt, row + 34pt))
    tip(wide / 2 + 2pt, row + 34pt, 180deg)
  })
}

#grid(columns: (1fr, auto), column-gutter: 60pt, text(size: 28pt, weight: "bold", fill: dark, d.title), brand(16pt))
#v(20pt)
#text(size: 14pt, fill: muted, joined(d.reference, d.status, d.day, "Drawn by " + d.author.name))
#v(18pt)
#line(length: 100%, stroke: 1.5pt + accent)
#v(30pt)
#terminal("Start")
#for step in d.steps {
  down(34pt)
  if step.question == "" { action(step.text, wide) } else { decision(step) }
}
#down(34pt)
#terminal("End")
