#import "paper.typ": *
#show: paper

#let word(size, fill, it) = text(font: sans, size: size, weight: "bold", fill: fill, it)

#if layout-no == 0 {
  grid(columns: (1fr, auto), align: horizon, brand(14pt), word(22pt, accent, "Memo"))
  line(length: 100%, stroke: 1.5pt + dark)
  labelled(d.routing)
  line(length: 100%, stroke: rule)
} else if layout-no == 1 {
  align(center, brand(15pt))
  align(center, word(12pt, muted, "INTEROFFICE MEMORANDUM"))
  v(6pt)
  block(stroke: (y: 1pt + dark), inset: (y: 6pt), labelled(d.routing))
} else {
  place(top + left, dx: -1in, dy: -1in, rect(width: 8.5in, height: 14pt, fill: accent))
  brand(11pt)
  par(word(28pt, dark, "Memorandum"))
  labelled(d.routing, fill: tint)
}
#v(8pt)
#contents
#block(above: 2em, breakable: false, {
  par(text(weight: "bold", d.author.name) + linebreak() + text(fill: muted, d.author.role))
})
